//! Holds each pruning and both searches to the plain interpreter, on random specs.

use std::rc::Rc;

use itertools::Itertools;

use super::cells::Cells;
use super::dead::{Patterns, has_frozen_token};
use super::game::Game;
use super::matching::{Matching, least_assignment};
use super::side::Side;
use super::tokens::Position;
use super::{Reading, Solver};
use crate::model::{AtGoal, Model};
use crate::runtime::cpu::Level;
use crate::search::{Distance, Turn};
use crate::testing::oracle::{Sample, for_samples, puzzle, shrunk, table};
use crate::testing::random::agents;

const SEEDS: u64 = 120;

fn read(model: &Model) -> Option<Rc<Reading>> {
    let table = table(model);
    Reading::of(&table, &table.start, model.board.as_ref()).map(Rc::new)
}

/// Counts the positions of random specs for which a check says that it applied. It is given the fewest moves to a goal.
fn count_positions(mut check: impl FnMut(&mut Side<4>, &Position<4>, Option<u64>) -> bool) -> usize {
    let mut applied = 0;
    for_samples(agents, SEEDS, |Sample { puzzle, truth, .. }| {
        let (model, table) = (puzzle.model(), table(puzzle.model()));
        for (position, &to_goal) in truth.depths.keys().zip(&truth.to_goal).step_by(1 + truth.depths.len() / 24) {
            let codes = table.layout.codes(position).unwrap();
            let Some(reading) = Reading::of(&table, &codes, model.board.as_ref()) else { break };
            let game = Game::of(&reading, Level::best());
            let start = game.position(game.start, game.begins);
            applied += usize::from(check(&mut Side::new(game), &start, to_goal));
        }
        true
    });
    applied
}

#[test]
fn no_pruning_drops_a_position_that_has_a_solution() {
    let budget = shrunk();
    let (mut frozen, mut fenced, mut unmatched) = (0, 0, 0);
    let solvable = count_positions(|side, position, to_goal| {
        let is_frozen = has_frozen_token(side, position);
        let is_fenced = Patterns::new(&budget).has_dead_fence(side, position).unwrap();
        let pushes = Matching::new(side).pushes(&position.tokens);
        if let Some(moves) = to_goal {
            assert!(!is_frozen && !is_fenced, "{position:?}");
            assert!(pushes.is_some_and(|pushes| u64::from(pushes) <= moves), "{position:?}");
        }
        frozen += usize::from(is_frozen);
        fenced += usize::from(is_fenced);
        unmatched += usize::from(pushes.is_none());
        to_goal.is_some()
    });
    let counts = [solvable, frozen, fenced, unmatched];
    assert!(counts.iter().all(|&count| count >= 20), "too few positions reached the code under test: {counts:?}");
}

/// Runs a solver a step at a time, plays what it finds on the interpreter, and gives the distance of that.
fn play(model: &Model, reading: &Reading, mut solver: Box<dyn Solver + '_>) -> Option<Distance> {
    let moves = loop {
        match solver.run(0).unwrap() {
            Turn::Found(moves) => break moves,
            Turn::Exhausted => return None,
            Turn::Paused => {}
        }
    };
    let table = table(model);
    let path =
        reading.positions(&table.layout, &table.start, &moves).map(|it| table.layout.position(&it)).collect_vec();
    assert!(model.is_goal(&path[moves.len()]));
    let cost = |(from, to)| {
        let made = model.moves(from, AtGoal::PlayOn).into_iter().filter(|made| &made.position == to);
        u128::from(made.map(|made| made.cost).min().expect("the interpreter allows each move"))
    };
    let distance = (path.iter().tuple_windows().map(cost).sum(), moves.len() as u64);
    assert!(solver.lower_bound() <= distance);
    Some(distance)
}

#[test]
fn the_searches_find_a_solution_exactly_when_there_is_one_and_astar_finds_a_best() {
    let (budget, mut solved) = (shrunk(), 0);
    let applied = for_samples(agents, SEEDS, |Sample { puzzle, truth, .. }| {
        let Some(reading) = read(puzzle.model()) else { return false };
        for level in Level::available() {
            let any = super::any(Rc::clone(&reading), level, &budget).unwrap();
            assert_eq!(play(puzzle.model(), &reading, any).is_some(), truth.best.is_some());
        }
        if let Some(best) = super::best(Rc::clone(&reading), Level::best(), &budget).unwrap() {
            assert_eq!(play(puzzle.model(), &reading, best), truth.best);
        }
        solved += usize::from(truth.best.is_some());
        true
    });
    assert!(solved >= 20 && applied - solved >= 5, "{solved} of {applied} specs had a solution");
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
        r#"forbid.corner = "cells[0] == man and cells[1] == box""#,
        r#"goal.when = "cells[0] == man or cells[5] == man""#,
    ] {
        assert!(!is_read(more), "{more}");
    }
}

#[test]
fn rows_longer_than_a_word_are_crossed() {
    let row = |middle: &str| format!("{0}{middle}{0}\n", "-".repeat(33));
    let puzzle = puzzle(&warehouse(&[row("-@-"), row("-$-"), row("--."), row("---")].concat(), "board.wrap = true"));
    let (model, budget) = (puzzle.model(), shrunk());
    let reading = read(model).unwrap();
    assert!(play(model, &reading, super::any(Rc::clone(&reading), Level::best(), &budget).unwrap()).is_some());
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
fn the_least_assignment_is_the_least_of_all() {
    let mut dice = fastrand::Rng::with_seed(0);
    for _ in 0..300 {
        let columns = dice.usize(1..=5);
        let rows = dice.usize(0..=columns);
        let costs = (0..rows * columns).map(|_| dice.i32(0..12)).collect_vec();
        let sum = |taken: Vec<usize>| taken.iter().enumerate().map(|(row, column)| costs[row * columns + column]).sum();
        assert_eq!(Some(least_assignment(&costs, columns)), (0..columns).permutations(rows).map(sum).min());
    }
}
