//! Tiles, pancakes and rotations: moves that only carry values from cell to cell.

use itertools::Itertools;

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;

pub fn draft(dice: &mut Dice) -> Draft {
    let board = Board::any(dice, 4..=8);
    let size = board.len();
    let has_gap = dice.chance(40);
    let mut draft = match dice.below(10) {
        0 | 1 => Draft::on(&board, &["red", "green", "blue"]),
        kinds => {
            let mut draft = Draft::on(&board, &[]);
            draft.family(if kinds < 4 { dice.roll(2..=size - 1) } else { size - usize::from(has_gap) });
            draft
        }
    };
    let pieces = draft.contents[1..].iter().cycle().take(size - usize::from(has_gap));
    let sorted = pieces.cloned().sorted().chain(has_gap.then(|| "empty".into())).collect_vec();
    let order = if dice.chance(30) { (0..size).collect() } else { dice.distinct(size, size) };
    draft.start(&order.into_iter().map(|place| &sorted[place]).collect_vec());

    if has_gap {
        draft.steps = true;
        draft.rule(dice.pick(&[
            "piece empty -> empty $1",
            "empty piece -> $2 empty",
            "for c in cells, n in neighbors(c) if n == empty do swap(c, n)",
        ]));
        if dice.chance(25) {
            draft.rule(dice.pick(&["piece piece empty -> empty _ $1", "piece piece empty -> empty $1 $2"]));
        }
    }
    for _ in 0..if has_gap { usize::from(dice.chance(15)) } else { dice.roll(1..=3) } {
        draft.steps = false;
        let rule = shuffle(dice, &draft, &board);
        draft.rule(rule);
    }

    let glyph = |content: &String| if content == "empty" { ".".into() } else { content[..1].to_owned() };
    draft.goal("map", sorted.iter().map(glyph).join(" "));
    if draft.has_family {
        draft.goal("when", format!("all(cells[i] <= cells[i + 1] for i in 0..{})", size - 2));
    }
    draft
}

/// A move with no condition. Some of these cannot be undone in one move.
fn shuffle(dice: &mut Dice, draft: &Draft, board: &Board) -> String {
    let cells = draft.any_cells(dice, board, None);
    let cycles = dice.distinct(6, board.len());
    let (one, other) = cycles.split_at(cycles.len() / 2);
    let (one, other) = (board.list(one), board.list(other));
    match dice.below(11) {
        0 | 1 => "for k in 2..len(cells) do reverse(cells[0..k - 1])".into(),
        2 => format!("for i in 0..len(cells) - {0} do reverse(cells[i..i + {0} - 1])", dice.roll(2..=4)),
        3 => format!("rotate({cells})"),
        4 => format!("for k in [1, -1] do rotate({cells}, k)"),
        5 => format!("for k in [1, -1] do rotate({one}, k), rotate({other}, k)"),
        6 => format!("reverse({cells})"),
        7 if board.is_grid => "for r in rows + cols, k in [1, -1] do rotate(r, k)".into(),
        8 => dice.pick(&["_ _ -> $2 $1", "_ _ _ -> $2 $3 $1", "_ _ _ -> $3 _ $1"]).into(),
        9 => format!("for c in {cells} do swap(c, cells[0])"),
        _ => "for k in [1, -1] do rotate(cells, k)".into(),
    }
}
