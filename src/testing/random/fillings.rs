//! Puzzles whose moves fill blanks: tilings, numbers that may not repeat, and pieces that may not attack.

use itertools::Itertools;

use super::dice::Dice;
use super::draft::{Draft, line};
use crate::model::{Model, Position};

pub fn spec(seed: u64) -> String {
    let dice = &mut Dice::new(seed);
    loop {
        let mut draft = dice.pick::<fn(&mut Dice) -> Draft>(&[tiling, numbers, attackers])(dice);
        draft.set("ordered", dice.chance(25));
        let spec = draft.text() + &dice.pick(&draft.goals);
        // The start may be forbidden.
        if super::try_ground(&spec).is_ok_and(|model| is_small(&model)) {
            return spec;
        }
    }
}

/// Whether a rough count of the positions is one that the interpreter is quick with.
fn is_small(model: &Model) -> bool {
    let first_moves = |position: &Position| model.steps(position).map(|step| step.position).unique().count();
    (2..=30).contains(&first_moves(&model.start))
}

/// A grid, and its number of cells.
fn grid(dice: &mut Dice, sizes: &[(usize, usize)]) -> (Draft, usize) {
    let (mut draft, (rows, cols)) = (Draft::default(), dice.pick(sizes));
    draft.set("board.shape", "grid");
    draft.set("board.rows", rows as i64);
    draft.set("board.cols", cols as i64);
    (draft, rows * cols)
}

fn some_cells(dice: &mut Dice, count: usize, cells: usize) -> String {
    format!("[{}]", dice.distinct(count, cells).iter().map(|cell| format!("@{cell}")).join(", "))
}

fn tiling(dice: &mut Dice) -> Draft {
    const SHAPES: [&[&str]; 4] = [&["c"], &["c", "c + d"], &["c", "c + d", "c + e"], &["c", "c + d", "c - d"]];
    let (mut draft, cells) = grid(dice, &[(2, 3), (2, 4), (2, 5), (3, 3), (3, 4)]);
    draft.set("pieces.tile", "o");
    let given = dice.pick(&[0, 0, 0, 1, 2]);
    if given > 0 {
        draft.set("start.tile", some_cells(dice, given, cells));
    }
    let lay = |shape: &[&str], condition: &str, effect: &str| {
        let squares = format!("let squares = [{}] if all(x == empty for x in squares)", shape.join(", "));
        format!("for c in cells, d, e in orthogonal if d != -e {squares}{condition} do squares = tile{effect}")
    };
    draft.goal("fill", "tile");
    draft.goal("when", "count(empty) == 0");
    match dice.below(6) {
        // Each piece once, with about the board's area.
        0 | 1 => {
            let (mut area, mut pieces) = (given, 0);
            while area < cells {
                let shape = SHAPES[dice.roll(1..=3).min(cells - area - dice.below(2).min(cells - area))];
                draft.rule(lay(shape, &format!(" and not used[{pieces}]"), &format!(", used[{pieces}] = true")));
                (area, pieces) = (area + shape.len(), pieces + 1);
            }
            draft.group("used", vec![false, true], &vec![false; pieces]);
            draft.goal("when", "all(used)");
        }
        // A stock of each of two pieces.
        2 => {
            let stock = [dice.roll(0..=3), dice.roll(1..=3)];
            draft.group("left", "0..3", &stock);
            for (piece, shape) in SHAPES[2..].iter().enumerate() {
                let condition = if dice.chance(50) { format!(" and left[{piece}] > 0") } else { String::new() };
                draft.rule(lay(shape, &condition, &format!(", left[{piece}] -= 1")));
            }
            draft.goal("when", "left[0] == 0 and left[1] == 0");
        }
        3 => {
            let condition = [" if empty not in cells[0..$1.index - 1]", " if $1.col == 0 or $1 + west != empty", ""];
            draft.rule(format!("empty empty -> tile tile along [east, south]{}", dice.pick(&condition)));
            draft.goal("when", format!("count(tile) == {}", given + 2 * dice.roll(1..=3)));
        }
        4 => draft.rule(lay(dice.pick(&SHAPES[1..]), "", "")),
        // Solutions of different lengths.
        _ => {
            draft.rule(lay(dice.pick(&SHAPES[..2]), "", ""));
            draft.rule(lay(dice.pick(&SHAPES[2..]), "", ""));
        }
    }
    draft
}

fn numbers(dice: &mut Dice) -> Draft {
    let (mut draft, cells) = grid(dice, &[(1, 4), (2, 2), (2, 3), (2, 3), (3, 3)]);
    let most = if cells == 4 { 4 } else { 3 };
    draft.family(most);
    let given = if cells == 9 { dice.roll(3..=4) } else { dice.below(2) };
    for (number, cells) in
        dice.distinct(given, cells).into_iter().into_group_map_by(|cell| cell % 3 + 1).iter().sorted()
    {
        draft.set(&format!("start.{number}"), format!("[{}]", cells.iter().map(|cell| format!("@{cell}")).join(", ")));
    }
    let (mut guard, mut goal) = (String::new(), String::from("empty not in cells"));
    let lines = format!("for k in 1..{most} for line in rows + cols");
    match dice.below(7) {
        0 | 1 => guard += " and n not in row(c) + col(c)",
        2 => guard += " and count(n, row(c)) < 2 and n not in col(c)",
        3 => draft.set("forbid.twice", format!("any(count(k, line) > 1 {lines})")),
        4 => draft.set("forbid.beside", "any(c != empty and c in neighbors(c) for c in cells)"),
        5 => goal += " and all(c != x for c in cells for x in neighbors(c))",
        _ => guard += " and all(x == empty or x != n and x != n + 1 for x in neighbors(c))",
    }
    for name in ["first", "second"].into_iter().take(dice.below(3)) {
        let (cage, total) = (some_cells(dice, 3, cells), dice.roll(4..=8));
        let outside = format!("all(c is not x for x in {cage})");
        let [a, b] = [(); 2].map(|()| format!("@{}", dice.below(cells)));
        match dice.below(9) {
            0 => goal += &format!(" and sum({cage}) == {total}"),
            1 if total % 2 == 0 => goal += &format!(" and {a} <= {b}"),
            1 => goal += &format!(" and sum({cage}) + {a} {} 3 * {b} + 1", if total == 5 { "==" } else { "<" }),
            2 => goal += &format!(" and {a} * {b} + max({cage}) != {total}"),
            3 => guard += &format!(" and ({outside} or sum({cage}) + n <= {total})"),
            4 => guard += &format!(" and ({outside} or count(empty, {cage}) > 1 or sum({cage}) + n == {total})"),
            5 => draft.set(&format!("forbid.{name}"), format!("empty not in {cage} and sum({cage}) != {total}")),
            6 => draft.set(&format!("forbid.{name}"), format!("sum({cage}) {} {total}", dice.pick(&[">", "=="]))),
            7 => draft.set(&format!("forbid.{name}"), format!("{a} / {b} == 1 or sum({cage}) == {total}")),
            _ => draft.set(&format!("forbid.{name}"), format!("{a} > {b}")),
        }
    }
    draft.rule(format!("for c in cells, n in 1..{most} if c == empty{guard} do c = n"));
    draft.goals.push(line("goal.when", goal));
    draft
}

fn attackers(dice: &mut Dice) -> Draft {
    let (mut draft, cells) = grid(dice, &[(2, 4), (3, 3), (3, 4), (4, 4), (4, 4)]);
    draft.set("board.diagonals", true);
    draft.set("pieces.man", "m");
    if dice.chance(25) {
        let given = dice.roll(1..=2);
        draft.set("start.man", some_cells(dice, given, cells));
    }
    let attacked = dice.pick(&[
        "[x for d in directions for x in ray(c, d)]",
        "[x for d in orthogonal for x in ray(c, d)]",
        "[x for d in [east, west, south, northeast, southwest] for x in ray(c, d)]",
        "neighbors(c)",
    ]);
    if dice.chance(30) {
        draft.set("forbid.attack", format!("any(c == man and man in {attacked} for c in cells)"));
        draft.rule("empty -> man");
    } else {
        draft.rule(format!("for c in cells if man not in {attacked} do c = man cost {}", dice.below(3)));
    }
    for count in 2..=4 {
        draft.goal("when", format!("count(man) == {count}"));
    }
    draft.goal("when", "all(count(man, line) == 1 for line in rows)");
    draft.goal("when", format!("count(man) == 3 and count(man, {}) >= 1", some_cells(dice, 4, cells)));
    draft.goal("when", format!("count(man) == 3 and man in {} and @0 == empty", some_cells(dice, 4, cells)));
    draft
}
