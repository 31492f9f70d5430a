//! Forces each estimate, each pruning and each informed search on, and holds it to the interpreter.

use super::*;
use crate::heuristic::{Abstraction, Heuristic};
use crate::plan::informed::trees::ByTransitions;
use crate::search::ida::{self, Round};
use crate::search::{AStar, Order};
use crate::testing::oracle::puzzle;

/// IDA* takes exponential time in a space with many routes, so a test gives it only so many nodes.
const PATIENCE: u64 = 4000;

fn study<S: Packed>(job: &Job<S>) -> Option<Abstraction> {
    Abstraction::new(job.table(), job.tokens()?, job.budget).unwrap()
}

/// The estimate of each rung that is quick to build.
fn estimates<S: Packed>(study: &Abstraction, job: &Job<S>) -> Vec<Heuristic> {
    let rungs = (0..).take_while(|&rung| study.entries(rung).is_some_and(|entries| entries <= 1 << 14));
    rungs.map(|rung| study.heuristic(rung, job.budget).unwrap()).collect()
}

/// The first way of the fewest moves in instance order, by the textbook search.
fn first_shortest<S: Packed>(job: &Job<S>) -> Option<Vec<S>> {
    job.textbook(Order::BreadthFirst, None, None).unwrap().ok().map(|(path, _)| path)
}

/// Each position's least cost to a goal.
fn costs_to_goal(truth: &Truth) -> Vec<Option<u128>> {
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
    let kinds: [(crate::testing::oracle::Generator, u64); 6] =
        [(permutations, 24), (pushers, 12), (counters, 8), (toggles, 3), (blocks, 3), (random_spec, 24)];
    let applied: usize = kinds.into_iter().map(|(generator, seeds)| for_samples(generator, seeds, &check)).sum();
    assert!(applied >= least, "only {applied} specs reached the code under test");
}

#[test]
fn no_estimate_is_above_the_true_distance_or_calls_a_living_position_dead() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) -> bool {
        let Some(study) = study(job) else { return false };
        let (estimates, costs) = (estimates(&study, job), costs_to_goal(truth));
        for (place, position) in truth.depths.keys().enumerate() {
            let Some((cost, moves)) = costs[place].zip(truth.to_goal[place]) else { continue };
            for (rung, estimate) in estimates.iter().enumerate() {
                let left = estimate.distance(packed(job, position).words());
                assert!(left.is_some_and(|left| left.0 <= cost && left.1 <= moves), "{left:?} at {rung}: {position:?}");
            }
        }
        estimates.len() > 1 && truth.best.is_some()
    }
    check_tokens(12, |sample| on_job!(sample, 2, |job| compare(&job, &sample.truth)));
}

#[test]
fn the_transitions_without_dead_positions_keep_every_move_that_can_still_win() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) -> bool {
        let Some(table) = study(job).and_then(|study| study.pruned(job.budget).unwrap()) else { return false };
        let pruned = Generator::<S>::new(table.into(), job.budget).unwrap();
        let states: Vec<S> = truth.depths.keys().map(|position| packed(job, position)).collect();
        for (place, state) in states.iter().enumerate() {
            let kept = successors(&pruned.moves(AtGoal::Stop, job.budget), state);
            assert_eq!(pruned.is_goal(state), truth.is_goal[place]);
            assert!(
                truth.moves[place].iter().all(|&(to, _)| truth.to_goal[to].is_none() || kept.contains(&states[to]))
            );
            assert!(kept.is_subset(&successors(&job.generator.moves(AtGoal::Stop, job.budget), state)));
        }
        true
    }
    check_tokens(3, |sample| on_job!(sample, 1, |job| compare(&job, &sample.truth)));
}

#[test]
fn the_goals_listed_by_tokens_include_every_goal_that_play_reaches() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) -> Option<()> {
        let listed = job.tokens()?.goal_candidates(job.table().goal.as_ref()?, &job.table().layout, 500)?;
        let mut goals = truth.depths.keys().zip(&truth.is_goal).filter(|(_, is_goal)| **is_goal);
        assert!(goals.all(|(goal, _)| listed.contains(&job.generator.unpack(&packed(job, goal)))));
        Some(())
    }
    check_tokens(15, |sample| on_job!(sample, 1, |job| compare(&job, &sample.truth)).is_some());
}

#[test]
fn ida_finds_the_first_best_solution_with_any_estimate_and_any_number_of_threads() {
    fn compare<S: Packed>(job: &Job<S>) -> Option<()> {
        let study = study(job).filter(|_| job.table().metric == crate::model::Metric::Step)?;
        let first = first_shortest(job)?;
        for estimate in estimates(&study, job).iter().rev() {
            let tree = ByTransitions {
                budget: job.budget,
                generator: job.generator,
                estimate,
                move_pruning: study.move_pruning()?,
            };
            let mut bound = (0, 0);
            let path = loop {
                let round = || ida::round(&tree, tree.root(job.start.clone()), bound, job.budget);
                match job.budget.trial(PATIENCE, round).unwrap()?.map(|node| node.state) {
                    Round::Path(path) => break path,
                    Round::Beyond(next) => bound = next.expect("there is a solution"),
                }
            };
            assert_eq!(path, first);
        }
        Some(())
    }
    check_tokens(15, |sample| [1, 3].map(|threads| on_job!(sample, threads, |job| compare(&job))) == [Some(()); 2]);
}

#[test]
fn ida_by_exchanges_finds_the_first_best_solution() {
    fn compare<S: Packed>(job: &Job<S>) -> Option<()> {
        let (study, first) = (study(job)?, first_shortest(job)?);
        let solve = |estimate: &Heuristic| {
            let mut moves = 0;
            loop {
                let round = || job.by_exchanges::<8>(estimate, moves).transpose();
                match job.budget.trial(PATIENCE, round).unwrap()?? {
                    Round::Path(path) => return Some(path),
                    Round::Beyond(next) => moves = next.expect("there is a solution").1,
                }
            }
        };
        let paths = estimates(&study, job).iter().filter_map(solve).collect::<Vec<_>>();
        assert!(paths.iter().all(|path| *path == first));
        (!paths.is_empty()).then_some(())
    }
    let applied = for_samples(permutations, 60, |sample| on_job!(sample, 2, |job| compare(&job)).is_some());
    assert!(applied >= 2, "only {applied} specs reached the code under test");
}

#[test]
fn each_search_of_the_race_finds_the_first_best_solution() {
    fn compare<S: Packed>(job: &Job<S>) -> Option<()> {
        (job.table().goal.is_some() && !job.generator.is_goal(&job.start)).then_some(())?;
        let (first, study) = (first_shortest(job), study(job)?);
        let path_of = |outcome| job.found(outcome).ok().map(|(path, _)| path);
        let space = job.generator.moves(AtGoal::Stop, job.budget);
        for estimate in estimates(&study, job).iter().filter(|_| job.table().has_equal_costs()) {
            let left = |state: &S| estimate.distance(state.words());
            let mut search = AStar::new(&space, job.start.clone(), left, None, job.budget).unwrap();
            let mut turns = (0..).map(|turn| search.run(1 << turn).unwrap());
            assert_eq!(path_of(turns.find(|outcome| !matches!(outcome, Outcome::Paused))?), first);
        }
        let ((generator, mut goals), folding) = (job.backward(500)?, job.folding());
        let classes = folding.of(job.generator.moves(AtGoal::Stop, job.budget));
        let reversed = folding.of(generator.moves(AtGoal::PlayOn, job.budget));
        if job.model.blocks.is_empty() {
            folding.fold_with(&mut goals);
            let mut search = Bidirectional::new(&classes, job.start.clone(), None, job.budget).unwrap();
            search.add_backward(&reversed, goals).unwrap();
            assert_eq!(path_of(search.run_for(u64::MAX, &space, &|state| classes.class(state)).unwrap()), first);
        }
        Some(())
    }
    check_tokens(15, |sample| on_job!(sample, 2, |job| compare(&job)).is_some());
}

#[test]
fn the_race_gives_the_same_answer_whatever_ran_before() {
    fn race<S: Packed>(job: &Job<S>, any: bool, max_moves: Option<u64>) -> Result<Option<Solution>, Limit> {
        let found = job.race(SolveOptions { search: Search::Auto, any, max_moves }, 1)?;
        Ok(found.ok().map(|(path, _)| job.replay(&path)))
    }
    check_tokens(30, |sample| {
        let fewest = sample.truth.to_goal[0];
        if sample.puzzle.compiled(&crate::testing::oracle::shrunk()).unwrap().no_goal.is_some() || fewest == Some(0) {
            return false;
        }
        let shown = [1, 3, 1].map(|threads| on_job!(sample, threads, |job| race(&job, false, None)).unwrap());
        assert!(shown[0] == shown[1] && shown[1] == shown[2]);
        assert_eq!(shown[0].as_ref().map(|solution| solution.moves() as u64), fewest);
        assert_eq!(on_job!(sample, 1, |job| race(&job, true, None)).unwrap().is_some(), fewest.is_some());
        if let Some(fewest) = fewest {
            assert_eq!(on_job!(sample, 1, |job| race(&job, false, Some(fewest))).unwrap(), shown[0]);
            assert_eq!(on_job!(sample, 1, |job| race(&job, true, Some(fewest - 1))), Err(Limit::Moves));
        }
        true
    });
}

#[test]
fn astar_and_ida_find_a_best_solution_and_keep_to_a_bound_on_moves() {
    check_tokens(30, |Sample { puzzle, truth, .. }| {
        let limits = Limits { nodes: Some(5 * PATIENCE), ..threads(2) };
        [Search::Astar, Search::Ida].into_iter().all(|search| {
            let within = |max_moves| puzzle.solve(SolveOptions { search, any: false, max_moves }, &limits).result;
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

#[test]
fn counting_with_estimates_changes_no_count() {
    check_tokens(30, |sample| {
        let count = on_job!(sample, 1, |job| job.on_cheapest_ways(&mut Counting(job.budget), &job.folding()).unwrap());
        assert_eq!(count, sample.truth.best.map(|best| (sample.truth.solutions.clone(), best)));
        count.is_some()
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
        let found = answer!(puzzle, &puzzle.model.start, &threads(count), |job| job.ida(Some(40)).map(|_| ()));
        assert_eq!(found.result.unwrap_err().limit, Limit::Moves);
    }
}
