//! Writes a goal, in one of the ways that the language allows, from a position that can be reached or nearly so.

use itertools::Itertools;

use super::dice::Dice;
use super::draft::{Draft, line};
use crate::model::{CellId, CellKind, Model, Position, Value};

/// `reached` is in breadth-first order.
pub fn write(dice: &mut Dice, draft: &Draft, model: &Model, reached: &[Position]) -> String {
    if !draft.goals.is_empty() && dice.chance(30) {
        return dice.pick(&draft.goals);
    }
    let mut target = far_position(dice, draft, reached).values().to_vec();
    let spoilt = dice.chance(65);
    if !model.blocks.is_empty() && dice.chance(85) {
        return place_block(dice, model, &target, spoilt);
    }
    // Many changes lead to another position that can be reached, so try a few.
    for _ in 0..if spoilt { 4 } else { 0 } {
        if reached.iter().any(|position| position.values() == target) {
            spoil(dice, model, &mut target);
        }
    }
    let goal = Target { model, values: target };
    match dice.below(20) {
        _ if !model.blocks.is_empty() => goal.when(dice, 4),
        0 => line("goal.when", format!("stuck and {}", draft.condition(dice, 0, None))),
        1 => line("goal.when", format!("{} and not ({})", draft.condition(dice, 2, None), dice.pick(&draft.facts))),
        2..=4 => goal.when(dice, 4),
        5 | 6 => goal.when(dice, usize::MAX),
        7 | 8 => goal.map(dice, 35) + &goal.when(dice, 1),
        9..=12 => goal.pieces(dice) + &goal.variables(),
        _ => goal.map(dice, 0) + &goal.variables(),
    }
}

/// A position from the farther half; where the board's mirror keeps some of those, often one of them.
fn far_position<'a>(dice: &mut Dice, draft: &Draft, reached: &'a [Position]) -> &'a Position {
    let far = reached[reached.len() / 2..].iter().collect_vec();
    let mirror = draft.board.as_ref().map(|board| board.mirror()).unwrap_or_default();
    let is_symmetric = |position: &&Position| {
        mirror.iter().enumerate().all(|(cell, &image)| position.values()[cell] == position.values()[image])
    };
    let symmetric = far.iter().copied().filter(is_symmetric).collect_vec();
    let choices = if !symmetric.is_empty() && dice.chance(60) { symmetric } else { far };
    dice.pick(&choices)
}

/// Exchanges two values or changes one, which breaks most invariants.
fn spoil(dice: &mut Dice, model: &Model, values: &mut [Value]) {
    let cell = dice.below(values.len());
    let domain = &model.cells[cell].domain;
    let others =
        (0..values.len()).filter(|&other| model.cells[other].domain == *domain && values[other] != values[cell]);
    let others = others.collect_vec();
    if !others.is_empty() && dice.chance(60) {
        values.swap(cell, dice.pick(&others));
    } else if let Some(place) = domain.place_of(values[cell]) {
        values[cell] = domain.at((place + 1) % domain.len());
    }
}

/// Asks for one block, by its letter or in a map: where it stands in `target`, or else anywhere that it fits.
fn place_block(dice: &mut Dice, model: &Model, target: &[Value], anywhere: bool) -> String {
    let board = model.board.as_ref().expect("blocks stand on a board");
    let index = dice.below(model.blocks.len());
    let block = &model.blocks[index];
    let cover = |anchor| block.shape.iter().map(|&by| board.offset(anchor, by)).collect::<Option<Vec<_>>>();
    let stands = |cell: &CellId| matches!(target[cell.index()], Value::Block(id) if id.index() == index);
    let places = board.cells().filter_map(cover).filter(|cells| anywhere || cells.iter().all(stands)).collect_vec();
    let cells = dice.pick(&places);
    if dice.chance(50) {
        return line(&format!("goal.{}", block.letter), model.cells[cells[0].index()].name.as_str());
    }
    line("goal.map", board.cells().map(|cell| if cells.contains(&cell) { block.letter } else { '?' }).join(" "))
}

struct Target<'a> {
    model: &'a Model,
    values: Vec<Value>,
}

impl Target<'_> {
    fn board_size(&self) -> usize {
        self.model.board.as_ref().map_or(0, |board| board.spots.len())
    }

    /// What the cell holds, as an expression. No expression names a block.
    fn spell(&self, cell: usize) -> Option<String> {
        Some(match self.values[cell] {
            Value::Empty => "empty".into(),
            Value::Number(number) => number.to_string(),
            Value::Bool(truth) => truth.to_string(),
            Value::Piece(piece) => self.model.pieces[piece.index()].name.clone(),
            Value::Symbol(symbol) => self.model.symbols[symbol.index()].clone(),
            Value::Block(_) | Value::Covered | Value::Outside => return None,
        })
    }

    /// The board as a map, in which each cell has a chance of `free` in 100 to be left open.
    fn map(&self, dice: &mut Dice, free: u32) -> String {
        let mut entries = self.values[..self.board_size()].iter().map(|value| match value {
            _ if dice.chance(free) => "?".into(),
            Value::Piece(piece) => self.model.pieces[piece.index()].glyph.clone(),
            Value::Number(number) => number.to_string(),
            _ => ".".into(),
        });
        if self.board_size() == 0 { String::new() } else { line("goal.map", entries.join(" ")) }
    }

    /// The cells of each named piece, and perhaps that the rest are empty.
    fn pieces(&self, dice: &mut Dice) -> String {
        if self.model.family.is_some() || self.board_size() == 0 {
            return self.map(dice, 20);
        }
        let mut lines = String::new();
        for piece in &self.model.pieces {
            let cells = (0..self.board_size()).filter(|&cell| self.spell(cell).as_ref() == Some(&piece.name));
            let cells = cells.map(|cell| self.model.cells[cell].name.as_str()).collect_vec();
            if !cells.is_empty() {
                lines += &line(&format!("goal.{}", piece.name), cells);
            }
        }
        if lines.is_empty() || dice.chance(50) { lines + &line("goal.fill", "empty") } else { lines }
    }

    /// Every jug and variable, each group as one entry.
    fn variables(&self) -> String {
        let is_alone =
            |&cell: &usize| !self.model.groups.iter().any(|group| group.members.contains(&CellId::new(cell)));
        let alone = (self.board_size()..self.values.len())
            .filter(is_alone)
            .filter_map(|cell| Some(line(&format!("goal.{}", self.model.cells[cell].name), self.spell(cell)?)));
        let groups = self.model.groups.iter().map(|group| {
            let values = group.members.iter().filter_map(|member| self.spell(member.index()));
            line(&format!("goal.{}", group.name), values.collect_vec())
        });
        alone.chain(groups).collect()
    }

    /// A condition on at most this many cells, those that differ from the start first.
    fn when(&self, dice: &mut Dice, most: usize) -> String {
        let mut cells = dice.distinct(self.values.len(), self.values.len());
        cells.sort_by_key(|&cell| self.values[cell] == self.model.start.values()[cell]);
        let tests = cells.into_iter().take(most).sorted().map(|cell| {
            let name = match self.model.cells[cell].kind {
                CellKind::Board => &format!("cells[{cell}]"),
                CellKind::Layer => &format!("floor[{}]", cell - self.board_size()),
                CellKind::Jug | CellKind::Variable => &self.model.cells[cell].name,
            };
            self.spell(cell).map_or_else(|| format!("{name} != empty"), |value| format!("{name} == {value}"))
        });
        line("goal.when", tests.collect_vec().join(" and "))
    }
}
