//! Writes a table as a diagram whose leaves are the codes of its cells.
//!
//! Sound: each node's meaning follows from its edges alone, so a renaming that keeps the diagram keeps the puzzle.
//! The less a node says of how it was spelled, the more symmetries show.

use std::mem::{Discriminant, discriminant};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::Symmetry;
use super::graph::{DescriptionGraph, Edge, Part};
use crate::model::{Binary, CellId, Domain, Term, Unary, Value};
use crate::table::{Change, Code, Guard, Layout, Table, Transition};

/// Writing an edge takes as long as this many steps of the search.
const STEPS_TO_WRITE: u64 = 16;
/// An instance's transitions are written one combination of values at a time if there are no more than this.
const MOST_COMBINATIONS: u64 = 256;

/// A leaf for each code of a narrow cell, and one for a wide cell as a whole.
pub struct Leaves {
    /// Where each cell's leaves start, and where the last one's end.
    starts: Vec<Part>,
}

impl Leaves {
    pub fn of(layout: &Layout) -> Self {
        let mut starts = vec![0];
        for field in layout.fields() {
            starts.push(starts[starts.len() - 1] + if field.is_narrow() { field.values.len() as Part } else { 1 });
        }
        Self { starts }
    }

    pub fn len(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }

    fn leaf(&self, cell: CellId, code: Code) -> Part {
        self.starts[cell.index()] + code
    }

    /// A renaming that keeps each cell's leaves together, as cells and codes.
    pub fn symmetry(&self, renaming: &[Part], layout: &Layout) -> Symmetry {
        let image = |cell: CellId, code: Code| renaming[self.leaf(cell, code) as usize];
        let owner = |leaf: Part| CellId::new(self.starts.partition_point(|&start| start <= leaf) - 1);
        let cells = layout.cells().map(|cell| owner(image(cell, 0))).collect_vec();
        let codes = layout.cells().zip(&cells).map(|(cell, &target)| {
            let codes = layout[cell].codes().take_while(|_| layout[cell].is_narrow());
            codes.map(|code| image(cell, code) - self.leaf(target, 0)).collect()
        });
        Symmetry { codes: codes.collect(), cells }
    }
}

/// What a part is to the node that holds it.
#[derive(PartialEq, Eq, Hash)]
enum Role {
    /// A cell's code; the codes of a cell that never changes, or of a wide one, carry what tells them apart.
    Code,
    Fixed(CellId),
    Wide(Domain),
    Cell,
    Transition,
    Goal,
    Forbid,
    /// With the code, if the leaf is a wide cell.
    Start(Option<Code>),
    Allows(Option<Code>),
    Sets(Option<Code>),
    Requires,
    /// A pair: where one code is held before, the other is held after.
    Carries,
    From,
    To,
    Cost,
    Write,
    When,
    /// A term's value where this code is held, or wherever the part is no code.
    Gives(Option<Value>),
    Stuck,
    /// A pair of codes whose values are equal.
    Match(Binary),
    /// With its place, if the order matters.
    Operand(Operator, Option<usize>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Operator {
    Unary(Unary),
    Binary(Binary),
    Other(Discriminant<Term>),
}

struct Encoder<'a> {
    layout: &'a Layout,
    leaves: &'a Leaves,
    graph: DescriptionGraph,
    roles: IndexSet<Role, FixedState>,
    edges_left: u64,
}

/// `None` if writing it takes more than so many steps.
pub fn graph(table: &Table, leaves: &Leaves, fixing: Option<&[Code]>, steps: u64) -> Option<DescriptionGraph> {
    let layout = &table.layout;
    let (graph, edges_left) = (DescriptionGraph::new(leaves.len()), steps / STEPS_TO_WRITE);
    let mut encoder = Encoder { layout, leaves, graph, roles: IndexSet::default(), edges_left };
    let mut whole = Vec::new();
    for cell in layout.cells() {
        whole.push(encoder.edge(Role::Cell, |encoder| encoder.cell(cell))?);
        if let Some(codes) = fixing {
            whole.push(encoder.code(Role::Start, cell, codes[cell.index()])?);
        }
    }
    for transitions in table.transitions.chunk_by(|a, b| a.instance == b.instance) {
        for transition in combinations(transitions, layout).as_deref().unwrap_or(transitions) {
            whole.push(encoder.edge(Role::Transition, |encoder| encoder.transition(transition))?);
        }
    }
    for forbid in &table.forbids {
        whole.push(encoder.edge(Role::Forbid, |encoder| encoder.term(forbid))?);
    }
    if let Some(goal) = &table.goal {
        let tests = encoder.guard(goal)?;
        whole.push(encoder.edge(Role::Goal, |encoder| Some(encoder.set(tests)))?);
    }
    encoder.set(whole);
    Some(encoder.graph)
}

/// An instance's transitions with every cell decided that they test differently. The compiler takes cases in the order
/// of the cells, so the transitions of two mirrored instances need not mirror each other, but these do.
fn combinations(transitions: &[Transition], layout: &Layout) -> Option<Vec<Transition>> {
    (transitions.len() > 1).then_some(())?;
    let tested =
        transitions.iter().flat_map(|transition| &transition.guard.tests).map(|(cell, _)| *cell).sorted().dedup();
    let cells = tested
        .filter(|&cell| !transitions.iter().map(|transition| transition.guard.test(cell)).all_equal())
        .collect_vec();
    let fit =
        |product: u64, cell: &CellId| Some(product * layout[*cell].values.len()).filter(|&n| n <= MOST_COMBINATIONS);
    cells.iter().try_fold(1, fit)?;
    let split = |transitions: Vec<Transition>, cell: CellId| {
        transitions.iter().flat_map(|transition| transition.split_on(cell, layout)).collect()
    };
    Some(
        cells
            .into_iter()
            .fold(transitions.to_vec(), split)
            .into_iter()
            .filter_map(|transition| transition.settled(layout))
            .collect(),
    )
}

impl Encoder<'_> {
    fn edge(&mut self, role: Role, part: impl FnOnce(&mut Self) -> Option<Part>) -> Option<Edge> {
        self.edges_left = self.edges_left.checked_sub(1)?;
        Some((self.roles.insert_full(role).0 as u32, part(self)?))
    }

    fn link(&mut self, role: Role, part: Part) -> Option<Edge> {
        self.edge(role, |_| Some(part))
    }

    fn node(&mut self, parts: impl IntoIterator<Item = (Role, Part)>) -> Option<Part> {
        let edges = parts.into_iter().map(|(role, part)| self.link(role, part)).collect::<Option<_>>()?;
        Some(self.graph.node(edges))
    }

    /// A node in which saying a thing twice says no more.
    fn set(&mut self, edges: Vec<Edge>) -> Part {
        self.graph.node(edges.into_iter().sorted_unstable().dedup().collect())
    }

    fn code(&mut self, role: fn(Option<Code>) -> Role, cell: CellId, code: Code) -> Option<Edge> {
        match self.layout[cell].is_narrow() {
            true => self.link(role(None), self.leaves.leaf(cell, code)),
            false => self.link(role(Some(code)), self.leaves.leaf(cell, 0)),
        }
    }

    fn cell(&mut self, cell: CellId) -> Option<Part> {
        let (field, first) = (&self.layout[cell], self.leaves.leaf(cell, 0));
        match field.bits {
            0 => self.node([(Role::Fixed(cell), first)]),
            _ if field.is_narrow() => self.node(field.codes().map(|code| (Role::Code, first + code))),
            _ => self.node([(Role::Wide(field.values.clone()), first)]),
        }
    }

    fn guard(&mut self, guard: &Guard) -> Option<Vec<Edge>> {
        let tests = guard.tests.iter().flat_map(|(cell, codes)| codes.iter().map(|&code| (*cell, code)));
        let mut edges: Vec<Edge> =
            tests.map(|(cell, code)| self.code(Role::Allows, cell, code)).collect::<Option<_>>()?;
        for condition in &guard.residue {
            edges.push(self.edge(Role::Requires, |encoder| encoder.term(condition))?);
        }
        Some(edges)
    }

    fn transition(&mut self, transition: &Transition) -> Option<Part> {
        let (layout, leaves) = (self.layout, self.leaves);
        let mut edges = self.guard(&transition.guard)?;
        for &(cell, ref change) in &transition.changes {
            let (source, map) = match change {
                Change::Set(code) => {
                    edges.push(self.code(Role::Sets, cell, *code)?);
                    continue;
                }
                Change::Map(map) => (cell, Some(map)),
                Change::Copy(source) => (*source, None),
            };
            let codes =
                if layout[cell].is_narrow() { transition.guard.allowed(source, layout) } else { [0][..].into() };
            for code in codes {
                let after = leaves.leaf(cell, map.map_or(code, |map| map[code as usize]));
                let pair = self.node([(Role::From, leaves.leaf(source, code)), (Role::To, after)])?;
                edges.push(self.link(Role::Carries, pair)?);
            }
        }
        for write in &transition.residue {
            // Reading the cell that it writes ties each of that cell's codes to its value.
            let (target, value) = (self.term(&Term::Cell(write.cell))?, self.term(&write.value)?);
            let (cell, when) = (self.cell(write.cell)?, self.term(&write.when)?);
            let write = self.node([(Role::Cell, cell), (Role::To, target), (Role::From, value), (Role::When, when)])?;
            edges.push(self.link(Role::Write, write)?);
        }
        if let Some((from, to)) = transition.stepped {
            edges.push(self.edge(Role::From, |encoder| encoder.cell(from))?);
            edges.push(self.edge(Role::To, |encoder| encoder.cell(to))?);
        }
        edges.push(self.edge(Role::Cost, |encoder| encoder.term(&transition.cost))?);
        Some(self.set(edges))
    }

    fn term(&mut self, term: &Term) -> Option<Part> {
        let (layout, leaves) = (self.layout, self.leaves);
        let is_listed = |cell: CellId| layout[cell].is_narrow() && layout[cell].bits > 0;
        let mut only = None;
        if reads_one_cell(term, layout, &mut only) {
            let value = |code| term.eval(&|cell| layout[cell].value_of(if Some(cell) == only { code } else { 0 }));
            let Some(cell) = only else {
                let nothing = self.node([])?;
                return self.node([(Role::Gives(value(0)), nothing)]);
            };
            self.edges_left = self.edges_left.checked_sub(term.size() as u64 * layout[cell].values.len() / 4)?;
            return self.node(layout[cell].codes().map(|code| (Role::Gives(value(code)), leaves.leaf(cell, code))));
        }
        match term {
            Term::Cell(wide) => self.cell(*wide),
            Term::Stuck => self.node([]).and_then(|nothing| self.node([(Role::Stuck, nothing)])),
            // Two cells are equal whatever their values are called, so long as both are renamed alike.
            Term::Binary(test @ (Binary::Equal | Binary::NotEqual), pair)
                if let [Term::Cell(a), Term::Cell(b)] = **pair
                    && is_listed(a)
                    && is_listed(b)
                    && !layout[a].may_be_covered() =>
            {
                let mut matches = vec![(Role::Match(*test), self.node([])?)];
                for code in layout[a].codes() {
                    let Some(same) = layout[b].code_of(layout[a].value_of(code)) else { continue };
                    let pair = self.node([leaves.leaf(a, code), leaves.leaf(b, same)].map(|leaf| (Role::To, leaf)))?;
                    matches.push((Role::Match(*test), pair));
                }
                self.node(matches)
            }
            _ => self.operation(term),
        }
    }

    fn operation(&mut self, term: &Term) -> Option<Part> {
        let has_value = |operand: &Term| !Guard::default().range(operand, self.layout).may_lack_value;
        let commutes = match term {
            Term::Sum(_) | Term::Min(_) | Term::Max(_) => true,
            Term::Binary(operator, _) => matches!(operator, Binary::Equal | Binary::NotEqual | Binary::Multiply),
            // An operand with no value fails the whole only if it is reached.
            Term::And(operands) | Term::Or(operands) => operands.iter().all(has_value),
            _ => false,
        };
        let operator = match term {
            Term::Unary(operator, _) => Operator::Unary(operator.clone()),
            Term::Binary(operator, _) => Operator::Binary(*operator),
            _ => Operator::Other(discriminant(term)),
        };
        let edges = term.operands().iter().enumerate().map(|(place, operand)| {
            self.edge(Role::Operand(operator.clone(), (!commutes).then_some(place)), |encoder| encoder.term(operand))
        });
        let edges = edges.collect::<Option<_>>()?;
        Some(self.graph.node(edges))
    }
}

/// Whether all that a term reads, besides cells that never change, is at most one narrow cell.
fn reads_one_cell(term: &Term, layout: &Layout, only: &mut Option<CellId>) -> bool {
    match term {
        Term::Stuck => false,
        Term::Cell(cell) if layout[*cell].bits > 0 => layout[*cell].is_narrow() && only.get_or_insert(*cell) == cell,
        _ => term.operands().iter().all(|operand| reads_one_cell(operand, layout, only)),
    }
}
