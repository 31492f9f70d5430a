//! Forces the search on coordinates, and holds it and its databases to plain searches.

use indexmap::IndexMap;
use itertools::{Itertools, iproduct};

use super::*;
use crate::plan::strategies::coordinates::restated;
use crate::testing::oracle::puzzle;

const LINE: &str = "board.shape = 'line'\n";
const TORUS: &str = r#"
    board.shape = "grid"
    moves.shift = "for r in rows + cols, k in [1, -1] do rotate(r, k)"
"#;
const TILES: &str = "pieces.tile.numbers = '1..6'\nstart.map = '1 2 3 4 5 6'\n";
const LETTERS: &str = "pieces = { red = 'R', green = 'G', blue = 'B', white = 'W' }\n";

/// Tips that turn alone, many symmetries, several goals, moves with no way back, look-alikes, twisted values, and pieces
/// with two stickers.
fn specs() -> [String; 8] {
    let sorted = "goal.map = '1 2 3 4 5 6'\n";
    [
        format!(
            "{LINE}{LETTERS}start.map = 'RGBRGBRGB'\ngoal.map = 'RGBRGBRGB'
             moves.one = 'for i in [0, 3, 6], k in [1, -1] do rotate(cells[i..i + 2], k)'"
        ),
        format!(
            "{TORUS}pieces.tile.numbers = '1..6'\nstart.map = [[1, 2, 3], [4, 5, 6]]\ngoal.map = [[1, 2, 3], [4, 5, 6]]"
        ),
        format!(
            "{LINE}{TILES}goal.when = 'any(all(cells[(i + k) % 6] == i + 1 for i in 0..5) for k in 0..5)'
             moves.swap = 'for i in 0..5 do swap(cells[i], cells[(i + 1) % 6])'"
        ),
        format!("{LINE}{TILES}{sorted}moves = {{ turn = 'rotate(cells)', three = 'rotate(cells[0..2])' }}"),
        format!("{LINE}{TILES}{sorted}moves.flip = 'for i in 0..3, k in [1, 2] do reverse(cells[i..i + k])'"),
        format!("{TORUS}{LETTERS}start.map = \"RRGG\\nBBWR\"\ngoal.map = \"RRGG\\nBBWR\""),
        "vars.stack = { count = 4, values = '-4..4' }
         start.stack = [1, 2, 3, 4]
         goal.stack = [1, 2, 3, 4]
         moves.flip = 'for k in 1..4 do (stack[i] = -stack[k - 1 - i] for i in 0..k - 1)'"
            .into(),
        format!(
            "{LINE}{LETTERS}start.map = 'RGGBBWWR'\ngoal.map = 'RGGBBWWR'
             moves.flip = 'for i in [0, 2, 4, 6] do reverse([cells[(i + j) % 8] for j in 0..3])'"
        ),
    ]
}

/// Gives whether the search ran to its end.
fn finds_the_first_best(puzzle: &Puzzle, start: &Position, count: usize) -> bool {
    let verdict = |search, names: &[&str]| {
        let budget = Budget::tuned(&Limits { nodes: Some(20_000), ..threads(count) }, Tuning::Shrunk);
        puzzle.ask_from(start, solve(search, false, None), &budget, |question| {
            if !names.is_empty() {
                force(question, names);
            }
            Ok(match question.verdict()? {
                Verdict::Solved { solution, best } => Some((solution, best)),
                Verdict::Unsolvable(_) => None,
            })
        })
    };
    let found = verdict(Search::Auto, &["coordinates"]);
    let (Ok(solution), "coordinates") = (found.result, found.stats.search) else { return false };
    assert_eq!(solution, verdict(Search::Bfs, &[]).result.unwrap());
    true
}

#[test]
fn the_search_on_coordinates_gives_the_first_best_solution() {
    for text in specs() {
        let (puzzle, mut random) = (puzzle(&text), fastrand::Rng::with_seed(1));
        let model = puzzle.model();
        let mut position = model.start.clone();
        for count in [1, 3].repeat(4) {
            assert!(finds_the_first_best(&puzzle, &position, count), "{text}");
            for _ in 0..15 {
                let instance = random.choice(model.instance_ids().collect_vec()).unwrap();
                position = model.apply(&position, instance).map_or(position, |step| step.position);
            }
        }
    }
    let check = |Sample { puzzle, .. }: &Sample| finds_the_first_best(puzzle, &puzzle.model().start, 2);
    let applied = for_samples(permutations, 40, check) + for_samples(toggles, 12, check);
    assert!(applied >= 3, "only {applied} specs reached the code under test");
}

#[test]
fn no_view_of_a_database_is_above_the_true_distance() {
    let (mut by_class, mut in_views, mut inverted) = (0, 0, 0);
    for (text, price) in iproduct!(specs(), [1 << 12, 1 << 14, 1 << 16]) {
        let put = |question: &mut Question| {
            let Ok((cached, _)) = restated(&question.task) else { panic!("it declined:\n{text}") };
            Ok((cached.heuristic(price, question.task.level, question.task.budget)?.0, cached))
        };
        let (heuristic, cached) =
            ask(&puzzle(&text), solve(Search::Auto, false, None), &threads(2), put).result.unwrap();
        let (puzzle, mut done) = (&cached.puzzle, 0);
        let has_inverses = puzzle.has_inverses();
        let mut distances: IndexMap<Vec<u8>, u8> = puzzle.goals.iter().map(|goal| (goal.clone(), 0)).collect();
        while let Some((colours, distance)) = distances.get_index(done).map(|(colours, &far)| (colours.clone(), far)) {
            for to in &puzzle.turns {
                distances
                    .entry(to.images().iter().map(|&to| colours[usize::from(to)]).collect())
                    .or_insert(distance + 1);
            }
            for view in &heuristic.views {
                let inverse = has_inverses.then(|| view.database.find(view.inverse_keys(&colours)));
                for entry in [view.find(&colours)].into_iter().chain(inverse) {
                    assert!(view.database.distance(*view.database.stored(entry.unwrap())) <= distance, "{text}");
                }
            }
            done += 1;
        }
        by_class += usize::from(heuristic.views.iter().any(|view| view.database.symmetries.len() > 1));
        in_views += usize::from(!heuristic.views.iter().map(|view| &raw const *view.database).all_unique());
        inverted += usize::from(has_inverses && !heuristic.views.is_empty());
    }
    assert!(by_class.min(in_views).min(inverted) >= 3, "only {by_class}, {in_views} and {inverted} applied");
}
