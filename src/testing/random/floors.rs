//! A walker on a layer of floor that wears out, is painted or is switched, with conditions that are definitions.

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;

pub fn draft(dice: &mut Dice) -> Draft {
    let size = dice.roll(4..=8);
    let board = Board::any_grid(dice, size);
    let mut draft = Draft::on(&board, &["man", "crate"]);
    let pieces = &["man", "crate"][..dice.roll(1..=2)];
    draft.start(&board.scatter(dice, pieces));
    draft.set("layers.floor", vec!["solid", "thin", "hole"]);
    draft.set("start.thin", board.list(&dice.distinct(2, board.len())));
    draft.set("define.\"bears(c)\"", "c.floor not in [hole, outside]");
    draft.set("define.holes", "count(hole, floor)");
    let wear = dice.pick(&[
        ", toggle($1.floor) if bears($2)",
        ", $2.floor = thin if holes == 0",
        ", swap($1.floor, $2.floor)",
        " then crumble($1) if bears($2)",
    ]);
    draft.set("rules.crumble", "for c in cells if c.floor == thin do c.floor = hole");
    draft.rule(format!("man empty -> empty man{wear}"));
    draft.rule("man crate empty -> empty man crate, $3.floor = solid");
    draft.rule("for c in cells, d in directions if c == man and not bears(c + d) do swap(c, c + 2 * d)");
    draft.goal("when", format!("holes == {}", dice.roll(1..=3)));
    draft.goal("anywhere", dice.pick(&[vec!["mc"], vec!["m?", "?c"], vec!["#m."], vec!["c", "m"]]));
    draft
}
