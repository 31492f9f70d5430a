//! Small spaces whose positions stay wide however well they are packed: every cell changes, and takes many values.

use itertools::Itertools;

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;

pub fn draft(dice: &mut Dice) -> Draft {
    dice.pick(&[carousel, stripes, rope, registers])(dice)
}

/// Two rings of distinct tiles, which turn apart or change places.
fn carousel(dice: &mut Dice) -> Draft {
    let half = dice.pick(&[9, 10, 14, 16]);
    let board = Board::grid(2, half);
    let mut draft = Draft::on(&board, &[]);
    draft.family(2 * half);
    draft.start(&dice.distinct(2 * half, 2 * half).iter().map(|tile| (tile + 1).to_string()).collect_vec());
    draft.rule(format!("for k in {} do rotate(rows[0], k)", dice.pick(&["[1]", "[1, -1]", "[2, 3]"])));
    draft.rule(dice.pick(&["reverse(cells)", "(swap(c, c + south) for c in rows[0])", "rotate(rows[1], 2)"]));
    draft
}

/// Many lights on a few switches.
fn stripes(dice: &mut Dice) -> Draft {
    let board = Board::grid(dice.roll(4..=7), dice.pick(&[17, 20, 33]));
    let mut draft = Draft::on(&board, &["light"]);
    draft.start(&board.paint(dice, &["empty", "light"]));
    let only = if dice.chance(40) { format!(" if {}", draft.condition(dice, 1, None)) } else { String::new() };
    draft.rule("for r in rows do toggle(r)");
    draft.rule(format!("toggle({}){only}", dice.pick(&["cols[0]", "cols[15] + cols[16]", "cells[60..66]"])));
    draft.goal("fill", "empty");
    draft
}

/// A walker who pays out a rope along a line, and can take it in again.
fn rope(dice: &mut Dice) -> Draft {
    let board = Board::line(dice.pick(&[34, 45, 66, 70]));
    let mut draft = Draft::on(&board, &["man", "rope"]);
    let mut picture = vec!["empty"; board.len()];
    picture[dice.below(4)] = "man";
    draft.start(&picture);
    draft.steps = true;
    draft.rule("man empty -> rope man");
    draft.rule(dice.pick(&["man rope -> empty man", "man empty empty -> rope rope man along east"]));
    draft.goal("when", "count(empty) < 4");
    draft
}

/// Large numbers that move in large steps.
fn registers(dice: &mut Dice) -> Draft {
    let mut draft = Draft::default();
    let step = 8_388_593;
    let starts = (0..dice.pick(&[3, 4, 6, 7])).map(|_| dice.below(step)).collect_vec();
    draft.group("register", format!("0..{}", 2 * step - 1), &starts);
    draft.rule(dice.pick(&[
        format!("for r in register do r = (r + {step}) % {}", 2 * step),
        format!("for r in register do r += {step}"),
        format!("register[0] = {} - register[0]", 2 * step - 1),
    ]));
    draft.rule(dice.pick(&["rotate(register)", "reverse(register)", "rotate(register) if register[0] < register[1]"]));
    draft
}
