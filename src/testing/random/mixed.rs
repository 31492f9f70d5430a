//! Puzzles of no family at all: random patterns, effects and conditions on a board, on variables, or on both.

use itertools::Itertools;

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;

/// The variables that hold no numbers, each with its values.
pub type Switches = Vec<(&'static str, Vec<&'static str>)>;

pub fn draft(dice: &mut Dice) -> Draft {
    let (mut draft, switches) = declarations(dice);
    draft.steps = draft.board.is_some() && dice.chance(30);
    for _ in 0..dice.roll(1..=4) {
        let Parts { body, condition, .. } = any_move(dice, &draft, &switches);
        draft.rule(body + &condition);
    }
    draft
}

pub fn declarations(dice: &mut Dice) -> (Draft, Switches) {
    let mut draft = if dice.chance(80) { with_board(dice) } else { Draft::default() };
    let switches = declare_variables(dice, &mut draft);
    (draft, switches)
}

/// A move, parted where its calls would go.
pub struct Parts {
    pub body: String,
    pub condition: String,
    /// A board cell that it has bound.
    pub here: Option<&'static str>,
}

fn with_board(dice: &mut Dice) -> Draft {
    let (pieces, tiles, most): (&[&str], _, _) = dice.pick(&[
        (&["red"][..], 0, 10),
        (&["red", "blue"], 0, 7),
        (&["red", "blue"], 0, 6),
        (&[], 3, 5),
        (&["red"], 2, 5),
    ]);
    let board = Board::any(dice, 3..=most);
    let mut draft = Draft::on(&board, pieces);
    if tiles > 0 {
        draft.family(tiles);
    }
    let contents = draft.contents.clone();
    draft.start(&board.paint(dice, &contents.iter().map(String::as_str).collect_vec()));
    draft
}

fn declare_variables(dice: &mut Dice, draft: &mut Draft) -> Switches {
    let percent = if draft.board.is_some() { 15 } else { 50 };
    if draft.board.is_none() || dice.chance(30) {
        draft.set("params.most", dice.roll(2..=6) as i64);
        draft.number("score", dice.pick(&["0..most", "-2..most", "[0, 1, most + 1]", "[2, 0, 1]"]), 0);
    }
    if dice.chance(percent) {
        draft.jug("pail", dice.roll(2..=5), dice.below(3));
    }
    if dice.chance(percent) {
        draft.group("dial", "0..2", &[dice.below(3), dice.below(3)]);
    }
    let mut switches = Switches::new();
    if dice.chance(percent) {
        draft.variable("mode", vec!["calm", "busy", "late"], "busy");
        switches.push(("mode", vec!["calm", "busy", "late"]));
    }
    if dice.chance(percent) {
        draft.variable("flag", vec![false, true], "false");
        switches.push(("flag", vec!["false", "true"]));
    }
    if draft.board.is_some() && !draft.has_family && dice.chance(percent) {
        draft.variable("hand", vec!["empty", "red"], "empty");
        switches.push(("hand", vec!["empty", "red"]));
    }
    switches
}

/// A move whose parts write different cells: one part for the board, and at most one for each variable.
pub fn any_move(dice: &mut Dice, draft: &Draft, switches: &Switches) -> Parts {
    let (mut clauses, mut parts, mut here) = (Vec::new(), Vec::new(), None);
    let mut bound = None;
    if let Some(board) = &draft.board {
        if dice.chance(55) {
            parts.push(pattern(dice, draft, board));
            here = Some("$1");
        } else {
            clauses.push(format!(
                "for c in {}",
                if dice.chance(70) { "cells".into() } else { draft.any_cells(dice, board, None) }
            ));
            parts.push(board_effect(dice, draft, board, &mut clauses));
            (here, bound) = (Some("c"), Some("c"));
        }
    }
    let mut amount = dice.roll(1..=2).to_string();
    if dice.chance(20) {
        clauses.push(format!("let n = {}", draft.any_number(dice, 1, bound)));
        amount = "n".into();
    }
    if dice.chance(20) {
        clauses.push(format!("if {}", draft.condition(dice, 1, bound)));
    }
    for number in &draft.numbers {
        if parts.is_empty() || dice.chance(35) {
            let effect = match dice.below(6) {
                0 => format!("toggle({number})"),
                1 => format!("{number} = {}", draft.any_number(dice, 1, here)),
                2 => format!("{number} = ({number} + {}) % 3", draft.any_number(dice, 1, here)),
                3 => format!("{number} -= {amount}"),
                _ => format!("{number} += {amount}"),
            };
            parts.push(perhaps_conditional(dice, draft, effect, here));
        }
    }
    for (name, values) in switches {
        if dice.chance(40) {
            let effect = match (*name, here) {
                ("flag", _) if dice.chance(40) => format!("flag = {}", draft.condition(dice, 0, here)),
                ("hand", Some(here)) if dice.chance(60) => format!("hand = {here}"),
                _ if dice.chance(30) => format!("{name} = {}", dice.pick(values)),
                _ => format!("toggle({name})"),
            };
            parts.push(perhaps_conditional(dice, draft, effect, here));
        }
    }
    let condition = if dice.chance(25) { format!(" if {}", draft.condition(dice, 1, here)) } else { String::new() };
    Parts { body: format!("{} do {}", clauses.join(" "), parts.join(", ")).trim_start().into(), condition, here }
}

fn perhaps_conditional(dice: &mut Dice, draft: &Draft, effect: String, here: Option<&str>) -> String {
    if dice.chance(80) { effect } else { format!("({effect} for once in [0] if {})", draft.condition(dice, 0, here)) }
}

fn pattern(dice: &mut Dice, draft: &Draft, board: &Board) -> String {
    let length = dice.pick(&[1, 2, 2, 2, 3, 3]).max(1 + usize::from(draft.steps));
    let mut left = (1..=length).map(|place| left_item(dice, draft, place, length)).collect_vec();
    let mut right = match dice.chance(40) {
        true => dice.distinct(length, length).iter().map(|from| format!("${}", from + 1)).collect_vec(),
        false => (0..length).map(|_| right_item(dice, draft, length)).collect(),
    };
    if draft.steps {
        left[0] = if dice.chance(50) { "piece".into() } else { dice.pick(&draft.contents[1..]) };
        right[0] = if dice.chance(70) { "empty".into() } else { format!("${length}") };
        right[length - 1] = "$1".into();
    }
    let along = match dice.below(8) {
        0 if length > 1 && !board.directions.is_empty() => format!(" along {}", dice.pick(board.directions)),
        1 if length > 1 && board.is_grid => {
            format!(" along {}", dice.pick(&["rows", "cols", "diagonal", "leaps(1, 2)"]))
        }
        2 if length > 1 => {
            let mut line = dice.distinct(4, board.len());
            line.extend(dice.chance(50).then_some(line[0]));
            format!(" along [{}]", board.list(&line))
        }
        _ => String::new(),
    };
    format!("{} -> {}{along}", left.join(" "), right.join(" "))
}

fn left_item(dice: &mut Dice, draft: &Draft, place: usize, length: usize) -> String {
    match dice.below(10) {
        0 | 1 => "_".into(),
        2 => "piece".into(),
        3 if draft.has_family => "tile".into(),
        4 => dice.distinct(2, draft.contents.len()).iter().map(|&content| &draft.contents[content]).join("|"),
        5 if place == length && place > 1 => "$1".into(),
        _ => dice.pick(&draft.contents),
    }
}

fn right_item(dice: &mut Dice, draft: &Draft, length: usize) -> String {
    match dice.below(6) {
        0 => "_".into(),
        1 => format!("${}", dice.roll(1..=length)),
        _ => dice.pick(&draft.contents),
    }
}

/// An effect around the bound cell `c`, which may need a further clause.
fn board_effect(dice: &mut Dice, draft: &Draft, board: &Board, clauses: &mut Vec<String>) -> String {
    let (cells, content) = (draft.any_cells(dice, board, Some("c")), dice.pick(&draft.contents));
    match if draft.steps { dice.below(2) } else { dice.below(10) } {
        0 if !board.directions.is_empty() => {
            clauses.push("for d in directions".into());
            format!("swap(c, c + {}d)", dice.pick(&["", "2 * ", "-"]))
        }
        0 | 1 => {
            clauses.push(format!("for to in {cells} if to == {content}"));
            "swap(c, to)".into()
        }
        2 => format!("toggle({cells})"),
        3 => format!("rotate({cells}, {})", dice.pick(&[1, 2, -1])),
        4 => format!("reverse({cells})"),
        5 => format!("{cells} = {content}"),
        6 => format!("(toggle(x) for x in {cells} if {})", draft.condition(dice, 0, Some("x"))),
        7 if draft.has_family => format!("c += {}", dice.pick(&["1", "-1", "cells[0]"])),
        8 => format!("c = (if {} then {content} else cells[0])", draft.condition(dice, 0, Some("c"))),
        _ => format!("(x = c for x in {cells} if x is not c), toggle(c)"),
    }
}
