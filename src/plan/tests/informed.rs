//! Forces each heuristic, each pruning and each informed search on, and holds it to the interpreter.

use super::*;
use crate::heuristic::{Abstraction, ByExchanges, Heuristic};
use crate::testing::oracle::puzzle;

/// IDA* takes exponential time in a space with many routes, so a test gives it only so many nodes.
const PATIENCE: u64 = 4000;

fn abstraction<'t, S: Packed>(view: &View<'t, S>) -> Option<&'t Abstraction> {
    view.task.heuristics().unwrap().map(|heuristics| heuristics.abstraction())
}

/// The heuristic of each level that is quick to build.
pub fn heuristics<S: Packed>(abstraction: &Abstraction, view: &View<S>) -> Vec<Heuristic> {
    let levels = (0..).take_while(|&level| abstraction.entries(level).is_some_and(|entries| entries <= 1 << 14));
    levels.map(|level| abstraction.heuristic(level, view.task.budget).unwrap()).collect()
}

/// Each position's least cost to a goal.
pub fn costs_to_goal(truth: &Truth) -> Vec<Option<u128>> {
    let mut costs: Vec<_> = truth.is_goal.iter().map(|&is_goal| is_goal.then_some(0)).collect();
    loop {
        let before = costs.clone();
        for (from, moves) in truth.moves.iter().enumerate().rev().filter(|&(from, _)| !truth.is_goal[from]) {
            costs[from] = moves.iter().filter_map(|&(to, cost)| Some(costs[to]? + u128::from(cost))).min();
        }
        if costs == before {
            return costs;
        }
    }
}

/// As [`check`], with many more of the specs that have tokens.
fn check_tokens(least: usize, check: impl Fn(&Sample) -> bool) {
    let kinds: [(crate::testing::oracle::Generator, u64); 7] = [
        (permutations, 24),
        (pushers, 12),
        (counters, 8),
        (toggles, 3),
        (blocks, 3),
        (random_spec, 24),
        (crate::testing::random::rules, 40),
    ];
    let applied: usize = kinds.into_iter().map(|(generator, seeds)| for_samples(generator, seeds, &check)).sum();
    assert!(applied >= least, "only {applied} specs reached the code under test");
}

#[test]
fn no_heuristic_is_above_the_true_distance_or_calls_a_living_position_dead() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> bool {
        let Some(abstraction) = abstraction(view) else { return false };
        let (heuristics, costs) = (heuristics(abstraction, view), costs_to_goal(truth));
        for (place, position) in truth.depths.keys().enumerate() {
            let Some((cost, moves)) = costs[place].zip(truth.to_goal[place]) else { continue };
            for (level, heuristic) in heuristics.iter().enumerate() {
                let left = heuristic.distance(packed(view, position).words());
                assert!(
                    left.is_some_and(|left| left.0 <= cost && left.1 <= moves),
                    "{left:?} at {level}: {position:?}"
                );
            }
        }
        heuristics.len() > 1 && truth.best.is_some()
    }
    check_tokens(12, |sample| on_view!(sample, 2, |view| compare(&view, &sample.truth)));
}

#[test]
fn the_transitions_without_dead_positions_keep_every_move_that_can_still_win() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> bool {
        let Some(table) = abstraction(view).and_then(|abstraction| abstraction.pruned(view.task.budget).unwrap())
        else {
            return false;
        };
        let pruned = Generator::<S>::new(table.into(), view.task.budget).unwrap();
        let states: Vec<S> = truth.depths.keys().map(|position| packed(view, position)).collect();
        for (place, state) in states.iter().enumerate() {
            let kept = successors(&pruned.moves(AtGoal::Stop, view.task.budget), state);
            assert_eq!(pruned.is_goal(state), truth.is_goal[place]);
            assert!(
                truth.moves[place].iter().all(|&(to, _)| truth.to_goal[to].is_none() || kept.contains(&states[to]))
            );
            assert!(kept.is_subset(&successors(&view.generator.moves(AtGoal::Stop, view.task.budget), state)));
        }
        true
    }
    check_tokens(3, |sample| on_view!(sample, 1, |view| compare(&view, &sample.truth)));
}

#[test]
fn the_goals_listed_by_tokens_include_every_goal_that_play_reaches() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> Option<()> {
        let listed = view.task.goal_candidates().unwrap()?;
        let mut goals = truth.depths.keys().zip(&truth.is_goal).filter(|(_, is_goal)| **is_goal);
        assert!(goals.all(|(goal, _)| listed.contains(&view.generator.unpack(&packed(view, goal)))));
        Some(())
    }
    check_tokens(15, |sample| on_view!(sample, 1, |view| compare(&view, &sample.truth)).is_some());
}

#[test]
fn ida_finds_the_first_best_solution_with_the_largest_databases() {
    fn is_by_exchanges<S: Packed>(view: &View<S>, heuristic: &Heuristic) -> bool {
        ByExchanges::<S, 8>::new(view.generator, heuristic, &view.start).is_some()
    }
    let by_exchanges = for_samples(permutations, 60, |Sample { puzzle, .. }| {
        let mut is_by_exchanges_now = false;
        let put = |question: &mut Question| {
            let task = &question.task;
            let heuristics = task.heuristics()?.ok_or(Limit::Nodes)?;
            while heuristics.next_entries().is_some_and(|entries| entries <= 1 << 14) {
                heuristics.improve(task.budget)?;
            }
            is_by_exchanges_now = at_width!(task, |view| is_by_exchanges(&view, heuristics.best()));
            force(question, &["ida"]).verdict()
        };
        let limits = Limits { nodes: Some(PATIENCE), ..threads(2) };
        let Ok(Verdict::Solved { solution, .. }) = ask(puzzle, solve(Search::Auto, false, None), &limits, put).result
        else {
            return false;
        };
        assert_eq!(Some(solution), super::strategies::first_shortest(puzzle));
        is_by_exchanges_now
    });
    assert!(by_exchanges >= 2, "only {by_exchanges} specs reached the code under test");
}

#[test]
fn astar_and_ida_find_a_best_solution_and_keep_to_a_bound_on_moves() {
    check_tokens(30, |Sample { puzzle, truth, .. }| {
        let limits = Limits { nodes: Some(5 * PATIENCE), ..threads(2) };
        [Search::Astar, Search::Ida].into_iter().all(|search| {
            let within =
                |max_moves| ask(puzzle, solve(search, false, max_moves), &limits, |question| question.verdict()).result;
            let Ok(verdict) = within(None) else { return false };
            assert_eq!(length_and_cost(&verdict), truth.best, "{search:?}");
            let Some(fewest) = truth.to_goal[0].filter(|&fewest| fewest > 0) else { return true };
            let Ok(verdict) = within(Some(fewest)).inspect_err(|stopped| assert_eq!(stopped.limit, Limit::Nodes))
            else {
                return false;
            };
            assert_eq!(length_and_cost(&verdict).map(|found| found.1), Some(fewest), "{search:?}");
            assert!(matches!(verdict, Verdict::Solved { best: false, .. }) || length_and_cost(&verdict) == truth.best);
            for verdict in (fewest + 1..fewest + 4).filter_map(|most| within(Some(most)).ok()) {
                assert!(
                    matches!(verdict, Verdict::Solved { best: false, .. }) || length_and_cost(&verdict) == truth.best
                );
            }
            within(Some(fewest - 1)).unwrap_err().limit == Limit::Moves
        })
    });
}

const SOKOBAN: &str = r#"
    board = { shape = "grid" }
    pieces = { man = "@", box = "$" }
    start.map = ["....", ".$$.", "@...", "...."]
    goal.box = "[a1, d1]"
    moves.walk = "man empty -> empty man"
    moves.push = "man box empty -> empty man box"
"#;

fn solved(puzzle: &Puzzle, search: Search, any: bool) -> (Option<(u128, u64)>, Stats) {
    let answer = puzzle.solve(SolveOptions { search, any, max_moves: None }, &threads(1));
    (length_and_cost(&answer.result.unwrap()), answer.stats)
}

#[test]
fn ida_leaves_moves_that_cost_nothing_to_astar() {
    let puzzle = puzzle(&SOKOBAN.replace("empty man\"", "empty man cost 0\""));
    let (found, stats) = solved(&puzzle, Search::Ida, false);
    assert_eq!((found, stats.search), (Truth::of(puzzle.model()).unwrap().best, "astar"));
}

#[test]
fn a_goal_of_being_stuck_still_sees_the_moves_to_dead_positions() {
    // After one push the box can be pushed again, though only to where it is dead.
    let puzzle = puzzle(
        r#"
        board = { shape = "line", size = 4 }
        pieces = { man = "@", box = "$" }
        start.map = "@$.."
        goal = { box = 2, when = "stuck" }
        moves.push = "man box empty -> empty man box"
        "#,
    );
    assert_eq!(solved(&puzzle, Search::Astar, false).0, None);
}

#[test]
fn transitions_that_commute_are_tried_in_both_orders_where_a_forbid_allows_only_one() {
    let puzzle = puzzle(
        r#"
        vars = { a = "0..1", b = "0..1" }
        goal = { a = 1, b = 1 }
        forbid.early = "a > b"
        moves = { first = "a = 1", second = "b = 1" }
        "#,
    );
    assert_eq!(solved(&puzzle, Search::Ida, false).0, Some((2, 2)));
}

#[test]
fn any_solution_of_a_five_by_five_sliding_puzzle_takes_few_nodes() {
    let puzzle = puzzle(
        r#"
        board = { shape = "grid", size = 5 }
        pieces.tile = { numbers = "1..24" }
        start.map = [14, 5, 9, 2, 18, 8, 23, 19, 12, 17, 15, 0, 10, 20, 4, 6, 11, 21, 1, 7, 24, 3, 16, 22, 13]
        goal.when = "all(c == c.index for c in cells)"
        moves.slide = "tile empty -> empty $1"
        "#,
    );
    let (found, stats) = solved(&puzzle, Search::Auto, true);
    // Its best solution has 95 moves: Korf and Felner, Disjoint pattern database heuristics (2002), number 1.
    assert!(found.is_some_and(|(_, moves)| moves >= 95) && stats.expanded < 1_000_000, "{found:?} {stats:?}");
}

#[test]
fn no_search_calls_a_solution_best_where_the_bound_on_moves_hid_a_cheaper_one() {
    let puzzle = puzzle(
        "vars = { x = '0..5', y = '0..1' }\ngoal.when = 'x == 5 or y == 1'\n\
         moves = { walk = 'x += 1', fly = 'y = 1 cost 10' }",
    );
    for search in [Search::Auto, Search::Bfs, Search::Dfs, Search::Astar, Search::Ida] {
        for most in 1..=6 {
            let options = SolveOptions { search, any: false, max_moves: Some(most) };
            let Verdict::Solved { solution, best } = puzzle.solve(options, &threads(1)).result.unwrap() else {
                panic!("flying solves it")
            };
            let finds_cheapest = !matches!(search, Search::Bfs | Search::Dfs);
            assert_eq!(best, finds_cheapest && most >= 5, "{search:?} within {most}");
            assert!(!finds_cheapest || solution.cost() == if most >= 5 { 5 } else { 10 });
        }
    }
}

#[test]
fn ida_within_a_bound_gives_one_verdict_for_any_number_of_threads() {
    // Each piece keeps to its colour, and more of them stand on one than the goal has room for.
    let puzzle = puzzle(
        "board = { shape = 'grid', size = 4 }\npieces.q = 'q'\nstart.q = ['a1', 'c1', 'b1']\n\
         goal.q = ['b1', 'd1', 'a2']\nmoves.step = 'q empty -> empty q along diagonal'",
    );
    for count in [1, 3] {
        let put = |question: &mut Question| force(question, &["bfs", "ida"]).verdict();
        let found = ask(&puzzle, solve(Search::Ida, false, Some(40)), &threads(count), put);
        assert!(
            matches!(found.result, Ok(Verdict::Unsolvable(Reason::Proof(_)))),
            "a stop at the bound looks for a proof"
        );
    }
}

#[test]
fn the_stickers_of_a_cube_get_databases_of_its_corners() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> u64 {
        let heuristic = heuristics(abstraction(view).unwrap(), view).pop().unwrap();
        let bounds = truth.depths.keys().map(|position| heuristic.distance(packed(view, position).words()).unwrap().1);
        bounds.zip(&truth.to_goal).inspect(|(bound, left)| assert!(Some(*bound) <= **left)).map(|pair| pair.0).sum()
    }
    let spec = crate::Spec::open("puzzles/twisting/pocket-cube.toml").unwrap().set("turns", "[2]");
    let puzzle = spec.compile().unwrap();
    let sample = Sample { text: String::new(), truth: Truth::of(puzzle.model()).unwrap(), puzzle };
    // Half turns reach 24 positions, and where three corners stand all but decides which.
    let exact: u64 = sample.truth.to_goal.iter().flatten().sum();
    assert_eq!(on_view!(sample, 1, |view| compare(&view, &sample.truth)), exact);

    let scrambled = crate::Spec::open("puzzles/twisting/scrambled-cube.toml").unwrap().compile().unwrap();
    let (found, stats) = solved(&scrambled, Search::Ida, false);
    assert!(found == Some((9, 9)) && stats.expanded < 200_000, "{found:?} {stats:?}");
}
