//! Forces each search on, in every shape, on spaces small enough for the plain interpreter.

use itertools::{Itertools, iproduct};

use super::*;
use crate::plan::scheduler::strategy::{Prepared, Strategy};
use crate::plan::strategies::cosets;
use crate::plan::task::Task;
use crate::sweep::cosets::Bounds;
use crate::testing::oracle::puzzle;

/// From blocks of two positions to one block for all; the last has lanes too long to shuffle.
static SHAPES: [Shaped; 5] = [
    Shaped(Bounds { block: 2, lane: 2, fewest: 1 }),
    Shaped(Bounds { block: 24, lane: 6, fewest: 1 }),
    Shaped(Bounds { block: 128, lane: 128, fewest: 1 }),
    Shaped(Bounds { block: 8192, lane: 128, fewest: 1 }),
    Shaped(Bounds { block: 128, lane: 24, fewest: 25 }),
];

fn options(looks_back: bool) -> ExploreOptions {
    ExploreOptions { winning: looks_back, hardest: looks_back, ..ExploreOptions::default() }
}

fn sample(text: &str) -> Sample {
    let puzzle = puzzle(text);
    Sample { text: text.into(), truth: Truth::of(puzzle.model()).expect("the space is small"), puzzle }
}

/// Gives whether the search ran at all.
fn all_are_right(found: &[Exploration], sample: &Sample) -> bool {
    assert!(found.iter().all_equal(), "threads or vectors changed the answer");
    found.first().inspect(|first| sample.truth.assert_explored(sample.puzzle.model(), first)).is_some()
}

/// The coset sweep with blocks of some other size.
struct Shaped(Bounds);

impl Strategy for Shaped {
    fn name(&self) -> &'static str {
        "cosets"
    }

    fn serves(&self, _: &Query) -> bool {
        true
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        cosets::prepare(task, self.0)
    }
}

fn sweeps_rightly(sample: &Sample) -> bool {
    let sweep = |shaped: &'static Shaped, level, count, looks_back| {
        let put = |question: &mut Question| {
            (question.task.level, question.strategies) = (level, vec![shaped as &dyn Strategy]);
            question.exploration()
        };
        ask(&sample.puzzle, Query::Explore(options(looks_back)), &threads(count), put).result.ok()
    };
    let fits = |&shaped: &&'static Shaped| {
        let runs = Level::available().into_iter().map(|level| (level, 1)).chain([(Level::best(), 3)]);
        let found = runs.filter_map(|(level, count)| {
            sweep(shaped, level, count, true).or_else(|| sweep(shaped, level, count, false))
        });
        let put = |question: &mut Question| {
            question.strategies = vec![shaped as &dyn Strategy];
            question.count(false)
        };
        if let Ok(Count { best, solutions, .. }) = ask(&sample.puzzle, Query::Count, &threads(2), put).result {
            assert_eq!(
                (best.map(|(moves, cost)| (cost, moves)), &solutions),
                (sample.truth.best, &sample.truth.solutions)
            );
        }
        all_are_right(&found.collect_vec(), sample)
    };
    SHAPES.iter().filter(fits).count() > 0
}

#[test]
fn the_coset_sweep_agrees_with_the_interpreter() {
    assert!(for_samples(permutations, 16, sweeps_rightly) + for_samples(toggles, 4, sweeps_rightly) >= 5);
}

fn assert_swept(text: &str) {
    assert!(sweeps_rightly(&sample(text)), "the sweep declined:\n{text}");
}

const TILES: &str = r#"
    board.shape = "grid"
    pieces.tile.numbers = "1..5"
    start.map = [[0, 1, 2], [3, 4, 5]]
"#;

#[test]
fn a_slide_is_recognised_however_it_is_spelled() {
    for slide in [
        "tile empty -> empty $1",
        "_ empty -> $2 $1",
        "for n in 1..5 do n empty -> empty n",
        "for c in cells, n in neighbors(c) if c == empty do swap(c, n)",
        "for c in cells, n in neighbors(c) if c > 0 and n == 0 do n = c, c = 0",
        "for c in cells, n in neighbors(c) if c * n == 0 do swap(c, n)",
        "for c in cells, n in neighbors(c) if n == 0 do n += c, c -= c",
    ] {
        assert_swept(&format!("{TILES}moves.slide = '{slide}'"));
    }
}

#[test]
fn every_kind_of_goal_is_counted() {
    let goals = [
        "a1 == 3",
        "a1 != 3 and c2 > 1",
        "a1 + c2 == 5",
        "a1 / b1 > 1",
        "all(cells[i] < cells[i + 1] for i in 0..4)",
        "count(c == c.index for c in cells) >= 3",
        "stuck",
        "not stuck and b2 == 1",
        "stuck or a1 < b1",
    ];
    // The second has dead ends: the gap only ever goes east or south.
    let moves = ["tile empty -> empty $1", "empty tile -> $2 empty along [east, south]", "_ _ _ -> $2 $3 $1"];
    for (goal, step) in iproduct!(goals, moves) {
        assert_swept(&format!("{TILES}goal.when = '{goal}'\nmoves.step = '{step}'"));
    }
}

#[test]
fn look_alike_pieces_are_counted_once() {
    for map in ["RRRGGGBB", "RRGGBBY", "RGBYRR", ".RG.BYR"] {
        assert_swept(&format!(
            r#"
            board.shape = "line"
            pieces = {{ red = "R", green = "G", blue = "B", yellow = "Y" }}
            start.map = "{map}"
            goal.red = 0
            moves.flip = "for k in 2..len(cells) do reverse(cells[0..k - 1])"
            "#
        ));
    }
}

#[test]
fn twists_are_swept() {
    assert_swept(
        r#"
        vars.stack = { count = 4, values = "-4..4" }
        start.stack = [1, 2, 3, 4]
        goal.when = "stack[0] == -1 and stack[3] > 0"
        moves.flip = "for k in 1..4 do (stack[i] = -stack[k - 1 - i] for i in 0..k - 1)"
        "#,
    );
    assert_swept(
        r#"
        vars.corner = { count = 4, values = "0..3" }
        vars.twist = { count = 4, values = "0..2" }
        start.corner = "0..3"
        goal.twist = 0
        moves.turn = """
            for a in 0..1 let b = a + 1 let c = a + 2
            do rotate([corner[a], corner[b], corner[c]]),
               twist[b] = (twist[a] + 1) % 3, twist[c] = (twist[b] + 2) % 3, twist[a] = twist[c]
        """
        "#,
    );
}

#[test]
fn the_pocket_cube_is_swept_and_a_small_space_is_not() {
    let explore = |text: &str| puzzle(text).explore(ExploreOptions::default(), &Limits::default());
    let cube = explore(include_str!("../../../puzzles/twisting/pocket-cube.toml"));
    // OEIS A079761.
    let by_depth = [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644];
    assert_eq!((cube.stats.search, cube.result.unwrap().by_depth), ("cosets", by_depth.into()));
    assert_eq!(explore(&format!("{TILES}moves.slide = 'tile empty -> empty $1'")).stats.search, "bfs");
}
