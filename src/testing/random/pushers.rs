//! A few pieces on a larger board: Sokoban, knights, tours and sliding robots.

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;

pub fn draft(dice: &mut Dice) -> Draft {
    let mut draft = dice.pick(&[sokoban, sokoban, knights, knights, tour, robots])(dice);
    draft.steps = true;
    draft
}

fn sokoban(dice: &mut Dice) -> Draft {
    let board = Board::any(dice, 8..=20);
    let mut draft = Draft::on(&board, &["man", "box"]);
    let boxes = dice.roll(1..=3);
    draft.start(&board.scatter(dice, &["man", "box", "box", "box"][..=boxes]));
    draft.rule("man empty -> empty man");
    draft.rule("man box empty -> empty man box");
    if dice.chance(25) {
        draft.rule(dice.pick(&["box man empty -> empty box man", "man box box empty -> empty man _ box"]));
    }
    draft.goal("box", board.list(&dice.distinct(boxes, board.len())));
    draft
}

/// One agent with tokens of one or two kinds, which it moves in any of several ways, on floors that may be one-way.
pub fn agent(dice: &mut Dice) -> Draft {
    let size = dice.roll(9..=16);
    let board = if dice.chance(50) { Board::any_grid(dice, size) } else { Board::any(dice, 7..=12) };
    let mut draft = Draft::on(&board, &["man", "box", "keg"]);
    let tokens =
        dice.pick(&[&["box"][..], &["box", "box"], &["box", "keg"], &["box", "box", "box"], &["box", "keg", "box"]]);
    draft.start(&board.scatter(dice, &[&["man"], tokens].concat()));
    let (walk, push) = dice.pick(&[(1, 1), (1, 1), (0, 1), (0, 1), (2, 1), (1, 0)]);
    if board.is_grid && dice.chance(20) {
        // The last way is no push, since the token glides on for as long as there is room.
        let (on, then) =
            dice.pick(&[("== box", ""), ("== piece", ""), ("== piece", ""), ("== piece", " then shove(c + d, d)")]);
        let each = "for c in cells, d in orthogonal if c + d";
        draft.set("rules.shove", format!("{each} {on} and c + 2 * d == empty do swap(c + d, c + 2 * d){then}"));
        draft.set("rules.step", format!("{each} == empty do swap(c, c + d)"));
        draft.rule("for d in orthogonal do man -> _ then shove($1, d) then step($1, d)");
        return draft;
    }
    if board.is_grid && dice.chance(25) {
        let way = dice.pick(&["[north, east, south]", "[south, east]", "leaps(1, 2)"]);
        draft.rule(format!("man empty -> empty man along {way} cost {walk}"));
    } else if board.is_grid && dice.chance(25) {
        draft.rule(format!(
            "for c in cells, d in orthogonal if c == man and c + d == empty do swap(c, c + d) cost {walk}"
        ));
    } else {
        draft.rule(format!("man empty -> empty man cost {walk}"));
    }
    let ways = [
        "man box|keg empty -> empty man $2",
        "box|keg man empty -> empty $1 man",
        "man box|keg empty -> man empty $2",
        "man box empty -> empty man box",
        "man keg -> keg man",
    ];
    let first = if dice.chance(60) { 0 } else { dice.below(4) };
    for way in [first].into_iter().chain(dice.chance(30).then(|| dice.below(5)).filter(|&way| way != first)) {
        draft.rule(format!("{} cost {push}", ways[way]));
    }
    draft
}

fn knights(dice: &mut Dice) -> Draft {
    let size = dice.roll(9..=16);
    let board = Board::any_grid(dice, size);
    let mut draft = Draft::on(&board, &["white", "black"]);
    let pieces = &["white", "black", "black", "white"][..dice.roll(2..=4)];
    draft.start(&board.scatter(dice, pieces));
    let way = dice.pick(&["leaps(1, 2)", "leaps(1, 2)", "diagonal", "leaps(0, 2) + diagonal", "[south, east]"]);
    draft.rule(format!("piece empty -> empty $1 along {way}"));
    if dice.chance(30) {
        draft.rule("white black -> empty white along orthogonal");
        draft.goal("when", "count(black) == 0");
    }
    draft
}

fn tour(dice: &mut Dice) -> Draft {
    let board = Board::any(dice, 6..=12);
    let mut draft = Draft::on(&board, &["man", "trail"]);
    draft.start(&board.scatter(dice, &["man"]));
    let way = if board.is_grid && dice.chance(40) { " along leaps(1, 2)" } else { "" };
    draft.rule(format!("man empty -> trail man{way}"));
    draft.goal("when", "count(empty) == 0");
    draft.goal("when", "stuck");
    draft
}

fn robots(dice: &mut Dice) -> Draft {
    let size = dice.roll(9..=20);
    let board = Board::any_grid(dice, size);
    let mut draft = Draft::on(&board, &["red", "helper"]);
    let robots = &["red", "helper", "helper"][..dice.roll(2..=3)];
    draft.start(&board.scatter(dice, robots));
    draft.rule(
        "for c in cells, d in orthogonal, k in 1..3 if c == piece and c + (k + 1) * d != empty \
         and all(c + i * d == empty for i in 1..k) do swap(c, c + k * d)",
    );
    draft.goal("red", board.label(dice.below(board.len())));
    draft
}
