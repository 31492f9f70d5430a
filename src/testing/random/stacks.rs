//! Tubes to be sorted: poured by the piece or by the run, with or without rules. Some have a twist that spoils their
//! reading as stacks, their heuristic or their symmetry.

use itertools::Itertools;

use super::dice::Dice;
use super::draft::line;

const TOP: &str = "a == tile and a + east != tile";
const FITS: &str = "b == empty and (b + west == outside or b + west == a)";

pub fn spec(dice: &mut Dice) -> String {
    let (tubes, height, colours) = dice.pick(&[(3, 2, 2), (4, 2, 2), (4, 2, 3), (3, 3, 2), (3, 4, 2), (4, 3, 2)]);
    let pieces =
        dice.distinct(colours * height, colours * height).into_iter().map(|piece| 1 + piece as i64 / height as i64);
    let mut map = pieces.pad_using(tubes * height, |_| 0).chunks(height).into_iter().map(Vec::from_iter).collect_vec();
    if dice.chance(8) {
        map[tubes - 1][1] = std::mem::take(&mut map[0][height - 1]);
    }
    let mut spec = line("board.shape", "grid") + &line("pieces.tile.numbers", format!("1..{colours}"));
    spec += &line("start.map", map);

    let cost = dice.pick(&["", "", "", "", " cost 2", " cost b.col", " cost 1 + b.row"]);
    let single = |fits: &str| format!("for a, b in cells if a.row != b.row and {TOP} and {fits} do swap(a, b){cost}");
    let double = |alike: &str| {
        format!(
            "for a, b in cells if a.row != b.row and a.col > 0 and b.col < {height} - 1 and {TOP} and {FITS} and {alike} \
             do swap(a, b), swap(a + west, b + east)"
        )
    };
    let rule = |fits: &str| {
        let body = format!("for x, y in 0..{tubes} - 1, a in rows[x], b in rows[y] if {TOP} and {fits} do swap(a, b)");
        line("moves.pour", format!("for x, y in 0..{tubes} - 1 if x != y do drip(x, y)"))
            + &line("rules.drip", format!("{body} then drip(x, y)"))
    };
    let anywhere = "b == empty and b + west != empty";
    spec += &match dice.below(10) {
        0..=1 => line("moves.one", single(FITS)),
        2 => line("moves.one", single(anywhere)),
        3..=4 => line("moves.one", single(FITS)) + &line("moves.two", double("a + west == a")),
        5 => line("moves.one", single(FITS)) + &line("moves.two", double("true")),
        6..=8 => rule(FITS),
        _ => rule(anywhere),
    };
    if dice.chance(10) {
        spec += &line("forbid.spill", format!("rows[{tubes} - 1][0] == 1"));
    }
    let goals = [
        "all(c == tube[0] for tube in rows for c in tube)".into(),
        "all(c + west in [c, outside] for c in cells)".into(),
        format!("all(count(c == k for c in tube) in [0, {height}] for tube in rows for k in 1..{colours})"),
        "all(c == empty or c + west in [c, outside] for c in cells)".into(),
        "all(c == 1 for c in rows[0]) and all(c == tube[0] for tube in rows for c in tube)".into(),
        "any(all(c == 1 for c in tube) for tube in rows)".into(),
    ];
    spec + &line("goal.when", dice.pick(&goals))
}
