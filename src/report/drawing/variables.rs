//! Sorts the cells off the board by how they are best shown.
//!
//! A variable whose values are a few symbols nearly always says where something is: a bank, a peg, a room. So those
//! that share their symbols are shown as tokens standing in places, which is how people draw such puzzles by hand.

use indexmap::IndexMap;

use crate::model::{CellId, CellKind, Domain, Model, River, Value};

/// Past these, a list of values reads better than tokens in places.
const MOST_PLACES: u64 = 8;
const MOST_TOKENS: usize = 32;

#[derive(Default)]
pub struct Variables<'a> {
    /// Each jug with its capacity.
    pub jugs: Vec<(CellId, i64)>,
    pub token_sets: Vec<TokenSet<'a>>,
    pub readouts: Vec<Readout<'a>>,
}

/// Variables that range over the same few symbols.
pub struct TokenSet<'a> {
    pub places: &'a Domain,
    pub tokens: Vec<Token<'a>>,
    pub is_river: bool,
}

pub struct Token<'a> {
    pub cell: CellId,
    pub member: Option<Member<'a>>,
    /// Whether the cell counts the members of its group that are in the first place.
    pub is_counted: bool,
}

/// A variable of a group whose members are numbered, not named; or one of those that a variable counts.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub group: &'a str,
    pub index: usize,
}

/// A variable, or a numbered group, shown as its name and its values.
pub struct Readout<'a> {
    pub name: &'a str,
    pub cells: Vec<CellId>,
}

impl<'a> Variables<'a> {
    /// The counts of a `river` become tokens too, unless they would be too many.
    pub fn new(model: &'a Model, river: Option<&'a River>) -> Self {
        let members = members(model);
        let of_kind = |kind| model.cell_ids().filter(move |cell| model.cells[cell.index()].kind == kind);
        let domain = |cell: CellId| &model.cells[cell.index()].domain;

        let mut token_sets: IndexMap<&Domain, Vec<Token>> = IndexMap::new();
        for cell in of_kind(CellKind::Variable).filter(|&cell| names_places(domain(cell))) {
            token_sets.entry(domain(cell)).or_default().push(Token {
                cell,
                member: members[cell.index()],
                is_counted: false,
            });
        }
        if let Some(river) = river {
            let counted = river.counts.iter().flat_map(|(group, cell)| {
                let token = move |index| Token { cell: *cell, member: Some(Member { group, index }), is_counted: true };
                (0..domain(*cell).len() as usize - 1).map(token)
            });
            token_sets[&river.banks].extend(counted.take(MOST_TOKENS));
        }
        token_sets.retain(|_, tokens| (2..=MOST_TOKENS).contains(&tokens.len()));

        let mut readouts: IndexMap<&str, Vec<CellId>> = IndexMap::new();
        let is_token = |cell: CellId| token_sets.values().flatten().any(|token| token.cell == cell);
        for cell in of_kind(CellKind::Variable).filter(|&cell| !is_token(cell)) {
            let name = members[cell.index()].map_or(model.cells[cell.index()].name.as_str(), |member| member.group);
            readouts.entry(name).or_default().push(cell);
        }
        let set = |(places, tokens)| TokenSet { places, tokens, is_river: river.is_some_and(|it| it.banks == *places) };
        Self {
            jugs: of_kind(CellKind::Jug).map(|jug| (jug, domain(jug).as_range().map_or(0, |(_, most)| most))).collect(),
            token_sets: token_sets.into_iter().map(set).collect(),
            readouts: readouts.into_iter().map(|(name, cells)| Readout { name, cells }).collect(),
        }
    }
}

fn names_places(domain: &Domain) -> bool {
    (2..=MOST_PLACES).contains(&domain.len()) && domain.values().all(|value| matches!(value, Value::Symbol(_)))
}

fn members(model: &Model) -> Vec<Option<Member<'_>>> {
    let mut members = vec![None; model.cells.len()];
    for group in &model.groups {
        for (index, cell) in group.members.iter().enumerate() {
            // Only a numbered member's name, `disc[0]`, can hold a bracket.
            if model.cells[cell.index()].name.ends_with(']') {
                members[cell.index()] = Some(Member { group: &group.name, index });
            }
        }
    }
    members
}
