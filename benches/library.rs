//! Asks one question through the library, so that `survey.py` can time it as a whole process.
//!
//! Usage: `library solve|count|explore|step FILE`.

use std::collections::HashSet;
use std::error::Error;
use std::hint::black_box;

use puzzlespec::{ExploreOptions, Limits, Puzzle, SolveOptions, Spec};

/// Stepping goes through the plain interpreter, so it visits only a sample of a large space.
const STEPS: usize = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [question, file] = &arguments[..] else {
        eprintln!("run benches/survey.py, which calls this program");
        return Ok(());
    };
    let puzzle = Spec::open(file)?.compile()?;
    let limits = Limits::default();
    match question.as_str() {
        "solve" => drop(black_box(puzzle.solve(SolveOptions::default(), &limits))),
        "count" => drop(black_box(puzzle.count(&limits))),
        "explore" => drop(black_box(puzzle.explore(ExploreOptions::default(), &limits))),
        "step" => step(&puzzle),
        other => return Err(format!("there is no question `{other}`").into()),
    }
    Ok(())
}

fn step(puzzle: &Puzzle) {
    let mut open = vec![puzzle.start().clone()];
    let mut seen = HashSet::new();
    while let Some(position) = open.pop().filter(|_| seen.len() < STEPS) {
        if seen.insert(position.clone()) {
            open.extend(puzzle.moves(&position).into_iter().map(|legal| legal.position));
        }
    }
}
