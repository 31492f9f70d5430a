//! Lights Out and its relatives.

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;

pub fn draft(dice: &mut Dice) -> Draft {
    let (colours, cells) = dice.pick(&[(2, 4..=12), (2, 6..=12), (3, 4..=7), (4, 3..=6)]);
    let contents = &["empty", "red", "green", "blue"][..colours];
    let board = Board::any(dice, cells);
    let numbered = dice.chance(20);
    let mut draft = Draft::on(&board, if numbered { &[] } else { &contents[1..] });
    if numbered {
        draft.family(colours - 1);
    }
    let choices = if numbered { &["empty", "1", "2", "3"][..colours] } else { contents };
    let picture = if dice.chance(40) { vec![choices[1]; board.len()] } else { board.paint(dice, choices) };
    draft.start(&picture);

    let pressed = match dice.below(8) {
        0 => "neighbors(c)".into(),
        1 if board.is_grid => "row(c) + [x for x in col(c) if x is not c]".into(),
        2 if !board.directions.is_empty() => "[c, c + east]".into(),
        3 => draft.any_cells(dice, &board, Some("c")),
        _ => "[c] + neighbors(c)".into(),
    };
    let buttons = if dice.chance(25) { draft.any_cells(dice, &board, None) } else { "cells".into() };
    // A press that depends on its light no longer commutes with the others.
    let only = if dice.chance(15) { dice.pick(&[" if c == empty", " if c != empty"]) } else { "" };
    let effect = match numbered {
        true => format!("(x = (x + 1) % {colours} for x in {pressed})"),
        false => format!("toggle({pressed})"),
    };
    draft.rule(format!("for c in {buttons}{only} do {effect}"));
    if dice.chance(25) {
        draft.rule(format!("toggle({})", draft.any_cells(dice, &board, None)));
    }

    draft.goal("fill", "empty");
    draft.goal("when", "count(empty) == len(cells)");
    draft.goal("when", "all(c == cells[0] for c in cells) and cells[0] != ".to_owned() + picture[0]);
    draft
}
