//! Holds each pruning and both searches to the plain interpreter, on random specs.

use std::rc::Rc;
use std::time::Duration;

use itertools::Itertools;

use super::cells::Cells;
use super::dead::{Patterns, has_frozen_token};
use super::game::Game;
use super::legwork::Legwork;
use super::matching::Matching;
use super::side::{FAR, Side};
use super::tokens::{Position, Tokens};
use super::{Move, Reading, Solver};
use crate::model::{AtGoal, Model};
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit, Limits, Tuning};
use crate::search::{Distance, Turn};
use crate::testing::oracle::{Sample, for_samples, puzzle, shrunk, table};
use crate::testing::random::agents;

const SEEDS: u64 = 120;

fn read(model: &Model) -> Option<Rc<Reading>> {
    let table = table(model);
    Reading::of(&table, &table.start, model, &shrunk()).unwrap().map(Rc::new)
}

/// Counts the positions of random specs for which a check says that it applied. It is given the fewest moves to a goal.
fn count_positions(mut check: impl FnMut(&mut Side<4>, &Position<4>, Option<u64>) -> bool) -> usize {
    let (budget, mut applied) = (shrunk(), 0);
    for_samples(agents, SEEDS, |Sample { puzzle, truth, .. }| {
        let (model, table) = (puzzle.model(), table(puzzle.model()));
        for (position, &to_goal) in truth.depths.keys().zip(&truth.to_goal).step_by(1 + truth.depths.len() / 24) {
            let codes = table.layout.codes(position).unwrap();
            let Some(reading) = Reading::of(&table, &codes, model, &budget).unwrap() else { break };
            let game = Game::of(&reading, Level::best());
            let start = game.position(game.start, game.begins);
            applied += usize::from(check(&mut Side::new(game, &budget).unwrap(), &start, to_goal));
        }
        true
    });
    applied
}

#[test]
fn no_pruning_drops_a_position_that_has_a_solution() {
    let budget = shrunk();
    let (mut frozen, mut fenced, mut unmatched, mut walked) = (0, 0, 0, 0);
    let solvable = count_positions(|side, position, to_goal| {
        let is_frozen = has_frozen_token(side, position);
        let is_fenced = Patterns::new(&budget).has_dead_fence(side, position).unwrap();
        let pushes = Matching::new(side).unwrap().pushes(&position.tokens);
        let legwork = Legwork::new(&side.game, &budget).unwrap();
        let legwork = legwork.moves(&position.tokens, side.game.begins.first().unwrap());
        if let Some(moves) = to_goal {
            assert!(u64::from(legwork) <= moves, "{position:?}");
            walked += usize::from(Some(legwork) > pushes);
            assert!(!is_frozen && !is_fenced, "{position:?}");
            assert!(pushes.is_some_and(|pushes| u64::from(pushes) <= moves), "{position:?}");
        }
        frozen += usize::from(is_frozen);
        fenced += usize::from(is_fenced);
        unmatched += usize::from(pushes.is_none());
        to_goal.is_some()
    });
    let counts = [solvable, frozen, fenced, unmatched, walked];
    assert!(counts.iter().all(|&count| count >= 20), "too few positions reached the code under test: {counts:?}");
}

/// Runs a solver a step at a time.
fn find(solver: &mut dyn Solver) -> Option<Vec<Move>> {
    loop {
        match solver.run(0).unwrap() {
            Turn::Found(moves) => return Some(moves),
            Turn::Exhausted => return None,
            Turn::Paused => {}
        }
    }
}

/// The distance of what a solver finds.
fn play(model: &Model, reading: &Reading, mut solver: Box<dyn Solver + '_>) -> Option<Distance> {
    let distance = replay(model, reading, &find(&mut *solver)?);
    assert!(solver.lower_bound() <= distance);
    Some(distance)
}

/// Plays a solution on the interpreter, and gives its distance.
fn replay(model: &Model, reading: &Reading, moves: &[Move]) -> Distance {
    let table = table(model);
    let path = reading.positions(&table.layout, &table.start, moves).map(|it| table.layout.position(&it)).collect_vec();
    assert!(model.is_goal(&path[moves.len()]));
    let cost = |(from, to)| {
        let made = model.moves(from, AtGoal::PlayOn).into_iter().filter(|made| &made.position == to);
        u128::from(made.map(|made| made.cost).min().expect("the interpreter allows each move"))
    };
    (path.iter().tuple_windows().map(cost).sum(), moves.len() as u64)
}

#[test]
fn the_searches_find_a_solution_exactly_when_there_is_one_and_astar_finds_a_best() {
    let (budget, mut solved, mut with_rules) = (shrunk(), 0, 0);
    let applied = for_samples(agents, SEEDS, |Sample { puzzle, truth, .. }| {
        let Some(reading) = read(puzzle.model()) else { return false };
        for level in Level::available() {
            let any = super::any(Rc::clone(&reading), level, &budget);
            assert_eq!(play(puzzle.model(), &reading, any).is_some(), truth.best.is_some());
        }
        if let Some(best) = super::best(Rc::clone(&reading), Level::best(), &budget).unwrap() {
            assert_eq!(play(puzzle.model(), &reading, best), truth.best);
        }
        with_rules += usize::from(puzzle.model().has_calls());
        solved += usize::from(truth.best.is_some());
        true
    });
    assert!(solved >= 20 && applied - solved >= 5, "{solved} of {applied} specs had a solution");
    assert!(with_rules >= 3, "only {with_rules} specs had rules");
}

#[test]
fn each_shortening_is_a_shorter_solution() {
    let (budget, mut shortened) = (shrunk(), 0);
    for_samples(agents, SEEDS, |Sample { puzzle, .. }| {
        let Some(reading) = read(puzzle.model()).filter(|reading| reading.costs.is_some()) else { return false };
        let Some(moves) = find(&mut *super::any(Rc::clone(&reading), Level::best(), &budget)) else { return false };
        let mut distance = replay(puzzle.model(), &reading, &moves);
        let mut shortener = super::shorter(Rc::clone(&reading), moves, Level::best(), &budget).unwrap();
        while let Some(moves) = find(&mut *shortener) {
            let before = std::mem::replace(&mut distance, replay(puzzle.model(), &reading, &moves));
            assert!(distance < before);
            shortened += 1;
        }
        true
    });
    assert!(shortened >= 5, "only {shortened} solutions were shortened");
}

#[test]
fn the_lanes_find_the_same_solution_on_any_number_of_threads() {
    let puzzle = puzzle(&warehouse("-------\n-$#$-$-\n--$@#--\n-#-$-#.\n---....\n", ""));
    let reading = read(puzzle.model()).unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let budget = Budget::tuned(&Limits { threads: Some(threads), ..Limits::default() }, Tuning::Shrunk);
        let mut solver = super::any(Rc::clone(&reading), Level::best(), &budget);
        (find(&mut *solver).unwrap(), solver.work())
    });
    replay(puzzle.model(), &reading, &one.0);
    assert!(one == three);
}

fn warehouse(map: &str, more: &str) -> String {
    format!(
        r#"
        board.shape = "grid"
        pieces = {{ man = "@", box = "$" }}
        legend = {{ "-" = "empty", "." = "empty on target" }}
        start.map = """\n{map}"""
        goal.box = "target"
        moves.walk = "man empty -> empty man"
        moves.push = "man box empty -> empty man box"
        {more}
        "#
    )
}

#[test]
fn a_move_that_needs_more_than_room_is_declined() {
    let is_read = |more| read(puzzle(&warehouse("------\n-@$$--\n---..-\n", more)).model()).is_some();
    assert!(is_read(""));
    assert!(is_read(r#"moves.pull = "box man empty -> empty box man""#));
    for more in [
        r#"moves.both = "man box box empty -> empty man _ box""#,
        r#"moves.vault = "man box empty -> empty box man""#,
        r#"moves.run = "man empty empty -> empty empty man""#,
        r#"moves.roll = "box empty -> empty box""#,
        r#"moves.burn = "man box -> empty man""#,
        r#"moves.shove = "man box empty -> empty man box then roll"
           rules.roll = "box empty -> empty box along east""#,
        r#"forbid.corner = "cells[0] == man and cells[1] == box""#,
        r#"goal.when = "cells[0] == man or cells[5] == man""#,
    ] {
        assert!(!is_read(more), "{more}");
    }
}

#[test]
fn a_graph_whose_edges_have_no_pattern_is_declined() {
    let is_read = |chords: usize| {
        let edges = (1..100).map(|cell| [cell - 1, cell]).chain((2..).take(chords).map(|cell| [0, cell])).collect_vec();
        let spec = format!(
            "board = {{ shape = 'graph', cells = 100, edges = {edges:?} }}\npieces = {{ man = '@', box = '$' }}\n\
             start = {{ man = 0, box = 5 }}\ngoal.box = 9\n\
             moves = {{ walk = 'man empty -> empty man', swap = 'man box -> box man' }}"
        );
        read(puzzle(&spec).model()).is_some()
    };
    assert!(is_read(10) && !is_read(90));
}

#[test]
fn measuring_a_large_board_stops_at_a_limit() {
    let floor = format!("{}\n", "-".repeat(16)).repeat(8);
    let puzzle = puzzle(&warehouse(&format!("{floor}-------@$.------\n{floor}"), ""));
    let game = Game::<8>::of(&read(puzzle.model()).unwrap(), Level::best());
    let budget = Budget::new(&Limits { time: Some(Duration::ZERO), ..Limits::default() });
    assert!(matches!(Side::new(game, &budget), Err(Limit::Time)));
}

#[test]
fn a_push_is_read_however_it_is_spelled() {
    let budget = shrunk();
    let fewest_moves = |text: &str| {
        let puzzle = puzzle(text);
        let reading = read(puzzle.model()).unwrap();
        play(puzzle.model(), &reading, super::best(Rc::clone(&reading), Level::best(), &budget).unwrap().unwrap())
    };
    let board = r#"
        board.shape = "grid"
        start.map = ["------", "-@$$--", "---..-"]
        legend."-" = "empty"
        legend."." = "empty on target"
        pieces.man = "@"
    "#;
    let with_rules = r#"
        pieces.box = "$"
        goal.box = "target"
        moves.go = "for d in directions do man -> _ then shove($1, d) then step($1, d)"
        rules.shove = "for c in cells, d in directions if c + d == box and c + 2 * d == empty do swap(c + d, c + 2 * d)"
        rules.step = "for c in cells, d in directions if c + d == empty do swap(c, c + d)"
    "#;
    let in_a_layer = r#"
        layers.load = ["bare", "crate"]
        legend."$" = "empty on crate"
        goal.crate = "target"
        moves.walk = "man empty -> empty man if $2.load == bare"
        moves.push = "man empty empty -> empty man empty, swap($2.load, $3.load) if $2.load == crate and $3.load == bare"
    "#;
    let plain = fewest_moves(&warehouse("------\n-@$$--\n---..-\n", ""));
    assert!(plain.is_some());
    assert_eq!(fewest_moves(&format!("{board}{with_rules}")), plain);
    assert_eq!(fewest_moves(&format!("{board}{in_a_layer}")), plain);
}

#[test]
fn rows_longer_than_a_word_are_crossed() {
    let row = |middle: &str| format!("{0}{middle}{0}\n", "-".repeat(33));
    let puzzle = puzzle(&warehouse(&[row("-@-"), row("-$-"), row("--."), row("---")].concat(), "board.wrap = true"));
    let (model, budget) = (puzzle.model(), shrunk());
    let reading = read(model).unwrap();
    assert!(play(model, &reading, super::any(Rc::clone(&reading), Level::best(), &budget)).is_some());
    // A push south, two steps round the box, and a push east.
    let best = super::best(Rc::clone(&reading), Level::best(), &budget).unwrap().unwrap();
    assert_eq!(play(model, &reading, best), Some((4, 4)));
}

#[test]
fn a_shift_adds_its_offset_to_each_cell() {
    for (cell, by) in [0, 63, 64, 130, 255].into_iter().cartesian_product(-255..=255) {
        assert_eq!(Cells::<4>::one(cell).shifted(by), Cells::one(cell.wrapping_add_signed(by) % 256));
    }
}

#[test]
fn a_matching_that_is_kept_stays_the_cheapest_of_all() {
    let puzzle = puzzle(&warehouse("-.----\n-@$$-.\n-$#-$-\n---.--\n------\n", ""));
    let (game, budget) = (Game::<4>::of(&read(puzzle.model()).unwrap(), Level::best()), shrunk());
    let mut side = Side::new(game, &budget).unwrap();
    let (floor, wanted, mut tokens) = (side.game.floor, side.game.wanted, side.game.start);
    let distances = wanted.cells.iter().map(|cell| side.distances_to(0, Cells::one(cell)).unwrap()).collect_vec();
    let cheapest = |tokens: &Tokens<4>| {
        let sum = |cells: Vec<usize>| cells.iter().zip(&distances).map(|(&cell, to)| u32::from(to[cell])).sum();
        tokens.cells.iter().permutations(distances.len()).map(sum).min().filter(|&sum: &u32| sum < FAR.into())
    };
    let (mut matching, mut dice, mut alive) = (Matching::new(&mut side).unwrap(), fastrand::Rng::with_seed(0), 0);
    for _ in 0..500 {
        assert_eq!(matching.pushes(&tokens), cheapest(&tokens));
        let [from, to] = [tokens.cells, floor - tokens.cells].map(|it| dice.choice(it.iter().collect_vec()).unwrap());
        tokens = tokens.moved(from, to);
        if let Some(pushes) = cheapest(&tokens) {
            assert!(matching.pushes_after(0, from, to).is_some_and(|bound| bound <= pushes));
            alive += 1;
        }
    }
    assert!(alive >= 20);
}
