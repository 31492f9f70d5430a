//! Ordered subgoals on boards of many shapes. Every solution is replayed on the interpreter as it is made.

use itertools::Itertools;

use super::*;
use crate::testing::oracle::puzzle;

/// Tiles on a board with `#` for walls and `.` for gaps, in `kinds` numbers, scrambled by a random walk.
fn tiles(shape: &[&str], wrap: bool, kinds: usize) -> Puzzle {
    let spec = |start: &[usize], goal: &[usize]| {
        let map = |numbers: &[usize]| {
            let mut numbers = numbers.iter();
            let mut entry = |glyph| if glyph == '#' { "#".into() } else { numbers.next().unwrap().to_string() };
            shape.iter().map(|row| row.chars().map(&mut entry).join(" ")).collect_vec()
        };
        puzzle(&format!(
            "board = {{ shape = 'grid', wrap = {wrap} }}\npieces.tile.numbers = '1..{kinds}'\n\
             start.map = {:?}\ngoal.map = {:?}\nmoves.slide = 'tile empty -> empty $1'",
            map(start),
            map(goal),
        ))
    };
    let glyphs = shape.concat().replace('#', "");
    let mut numbers = (1..=kinds).cycle();
    let goal = glyphs.chars().map(|glyph| if glyph == '.' { 0 } else { numbers.next().unwrap() }).collect_vec();
    let (solved, mut dice) = (spec(&goal, &goal), fastrand::Rng::with_seed(1));
    let mut position = solved.model().start.clone();
    for _ in 0..400 {
        position = dice.choice(solved.model().steps(&position).collect_vec()).unwrap().position;
    }
    spec(&position.values().iter().map(|value| value.number().unwrap() as usize).collect_vec(), &goal)
}

#[test]
fn subgoals_solve_boards_of_any_shape() {
    let boards: [(&[&str], bool, usize); 7] = [
        (&["ooooo", "ooooo", "oo.oo", "ooooo", "ooooo"], false, 24),
        (&["oooooooo", "ooooooo."], false, 15),
        (&["ooooo", "ooooo", "oooo."], true, 14),
        (&["oooooo", "oooooo", "oo##oo", "oooooo", "ooooo."], false, 27),
        (&["ooooo", "o###o", "ooooo", "ooooo", "oooo."], false, 21),
        (&["oooo", "oooo", "oooo", "ooo."], false, 14),
        (&[".oooo", "ooooo", "oo.oo", "oooo."], false, 3),
    ];
    for (shape, wrap, kinds) in boards {
        let put = |question: &mut Question| force(question, &["subgoals"]).verdict();
        let found = ask(&tiles(shape, wrap, kinds), solve(Search::Auto, true, None), &threads(1), put).result;
        assert!(matches!(found, Ok(Verdict::Solved { best: false, .. })), "{shape:?}");
    }
}

#[test]
fn a_search_for_the_best_solution_of_a_large_board_is_stopped_with_one_in_hand() {
    let puzzle = tiles(&["ooooooo", "ooooooo", "ooooooo", "ooooooo", "oooooo."], false, 34);
    let put = |question: &mut Question| force(question, &["subgoals", "bfs"]).verdict();
    let limits = Limits { nodes: Some(60_000), ..threads(1) };
    let stop = ask(&puzzle, solve(Search::Auto, false, None), &limits, put).result.unwrap_err();
    assert!(stop.solution.is_some() && stop.none_within.is_some());
}
