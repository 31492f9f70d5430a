//! Peg solitaire and its relatives.

use super::board::Board;
use super::dice::Dice;
use super::draft::{Draft, line};

const JUMP: &str = "peg peg empty -> empty empty peg";

const OTHER_JUMPS: [&str; 6] = [
    "peg peg empty -> empty _ peg",
    "peg peg peg empty -> empty empty empty peg",
    "peg peg peg empty -> empty _ empty peg",
    "peg empty empty -> empty peg peg",
    "peg empty -> empty peg",
    "peg _ empty -> empty empty peg",
];

const COLOURED_JUMPS: [&str; 6] = [
    "piece piece empty -> empty empty $1",
    "peg|king peg empty -> empty empty $1",
    "piece $1 empty -> empty empty $1",
    "peg king empty -> empty peg peg",
    "king piece empty -> empty empty king",
    "peg peg empty -> empty empty king",
];

/// The plain jump again, on boards that have directions.
const RESPELLED: [&str; 3] = [
    "for d in directions do peg peg empty -> empty empty peg along d",
    "for c in cells, d in directions if c == peg and c + d == peg and c + 2 * d == empty \
     do swap(c, c + 2 * d), c + d = empty",
    "for c in cells, d in directions if c == empty and c + d == peg and c + 2 * d == peg \
     do toggle([c, c + d, c + 2 * d])",
];

pub fn draft(dice: &mut Dice) -> Draft {
    let coloured = dice.chance(30);
    let board = Board::any(dice, if coloured { 6..=10 } else { 7..=15 });
    let mut draft = Draft::on(&board, if coloured { &["peg", "king"] } else { &["peg"] });
    let mut picture = match coloured {
        true => board.paint(dice, &["peg", "peg", "king"]),
        false if dice.chance(60) => vec!["peg"; board.len()],
        false => board.paint(dice, &["peg", "peg", "peg", "empty"]),
    };
    let on_axis = (0..board.len()).filter(|&cell| board.mirror()[cell] == cell).collect::<Vec<_>>();
    let hole = if !on_axis.is_empty() && dice.chance(60) { dice.pick(&on_axis) } else { dice.below(board.len()) };
    picture[hole] = "empty";
    draft.start(&picture);

    let jump = match dice.below(10) {
        _ if coloured => dice.pick(&COLOURED_JUMPS),
        0..=3 if !board.directions.is_empty() => dice.pick(&RESPELLED),
        4 => "empty peg peg -> peg empty empty",
        _ => JUMP,
    };
    draft.steps = !jump.contains("toggle") && !jump.ends_with("king");
    draft.rule(jump);
    if coloured && dice.chance(50) {
        draft.rule(JUMP);
    } else if dice.chance(20) {
        let other = dice.pick(&OTHER_JUMPS);
        let way = if board.directions.is_empty() || dice.chance(50) { "" } else { " along east" };
        draft.rule(format!("{other}{way}"));
    }

    draft.goal("when", "count(piece) == 1");
    draft.goal("when", format!("count(peg) <= {}", dice.roll(1..=2)));
    draft.goal("when", format!("stuck and count(peg) == {}", dice.roll(2..=4)));
    draft.goals.push(line("goal.fill", "empty") + &line("goal.peg", board.label(hole)));
    draft
}
