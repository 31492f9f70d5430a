//! Pieces with somewhere to go: some that slide until they are stopped, and some that leave a trail.

use itertools::Itertools;

use super::board::Board;
use super::dice::Dice;
use super::draft::{Draft, line};

/// The slide is spelled with conditions, or with a rule of one kind or another.
pub fn sliders(dice: &mut Dice) -> Draft {
    let size = dice.roll(9..=14);
    let board = Board::any_grid(dice, size);
    let mut draft = Draft::on(&board, &["red", "blue"]);
    let pieces = &["red", "blue", "blue"][..dice.roll(2..=3)];
    draft.start(&board.scatter(dice, pieces));
    draft
        .set("rules.glide", "for c in cells, d in orthogonal if c + d == empty do swap(c, c + d) then glide(c + d, d)");
    draft.set("rules.roll", "for d in orthogonal do red empty -> empty red along d then roll(d)");
    let moves: &[&str] = dice.pick(&[
        &["for c in cells, d in orthogonal, k in 1..3 \
           if c == piece and c + (k + 1) * d != empty and all(c + i * d == empty for i in 1..k) do swap(c, c + k * d)"]
            [..],
        &["piece empty -> empty $1"],
        &["for c in cells, d in orthogonal if c == piece do glide(c, d)"],
        &["for d in orthogonal do piece empty -> empty $1 along d then glide($2, d)"],
        &["for d in orthogonal do roll(d)", "blue empty -> empty blue"],
        &["for d in orthogonal do blue empty -> empty blue along d then roll(d)"],
        &["for d in orthogonal do piece empty -> empty $1 along d then glide($2, d) then roll(d)"],
    ]);
    moves.iter().for_each(|text| draft.rule(*text));
    draft.goal("anywhere", dice.pick(&[vec!["rb"], vec!["r?", "?b"], vec!["b", "r"], vec!["r.b"]]));
    let [one, other, third] = [0; 3].map(|_| dice.below(board.len()));
    draft.goal("when", format!("cells[{one}] == red and cells[{other}] == blue or cells[{third}] == red"));
    draft.goal("when", format!("cells[{one}] == red and cells[{other}] == blue"));
    draft
}

/// A tour, or two lines that must each join a pair of cells.
pub fn paths(dice: &mut Dice) -> Draft {
    let board = Board::any(dice, 7..=12);
    let mut draft = Draft::on(&board, &["red", "blue", "trail", "flag"]);
    let (cell, filled) = (format!("cells[{}]", dice.below(board.len())), "count(empty) == 0");
    let (pieces, ending, wishes): (&[&str], _, _) = match dice.below(5) {
        0 => (&["red"], None, vec![filled.into(), format!("{filled} and {cell} == red")]),
        1 => (&["red"], None, vec![format!("{filled} and red in neighbors({cell})"), format!("{cell} == trail")]),
        2 => (&[], Some("empty -> red if count(red) == 0 and count(blue) == 0"), vec![filled.into()]),
        3 => (&["red", "blue", "flag"], Some("red flag -> trail trail"), vec![format!("{filled} and count(red) == 0")]),
        _ => {
            let joined = "count(red) == 0";
            (
                &["red", "red", "blue"],
                Some("red red -> trail trail"),
                vec![joined.into(), format!("{filled} and {joined}")],
            )
        }
    };
    draft.start(&board.scatter(dice, pieces));
    draft.steps = ending.is_none();
    draft.rule(dice.pick(&["red|blue empty -> trail $1", "red empty -> trail red"]));
    ending.into_iter().for_each(|text| draft.rule(text));
    draft.goals = wishes.into_iter().map(|wish: String| line("goal.when", wish)).collect_vec();
    draft
}
