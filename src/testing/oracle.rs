//! The right answers for a small puzzle, from the plain interpreter and the slowest methods that will do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, OnceLock};

use indexmap::IndexMap;
use num_bigint::BigUint;

use crate::model::{AtGoal, Cost, Model, Position};
use crate::runtime::{Budget, Tuning};
use crate::table::Table;
use crate::{Exploration, Limits, Puzzle, Spec};

/// A random spec with more positions than this is passed over.
const MOST_POSITIONS: usize = 3000;

pub struct Truth {
    /// Every position that can be reached, in canonical form and breadth-first order, with its depth.
    pub depths: IndexMap<Position, u64>,
    pub is_goal: Vec<bool>,
    /// Each position's moves in a solution, as the place that each leads to and its cost. A goal has none.
    pub moves: Vec<Vec<(usize, u64)>>,
    /// Each position's fewest moves to a goal.
    pub to_goal: Vec<Option<u64>>,
    pub by_depth: Vec<u64>,
    pub dead_ends: u64,
    /// The cost and moves of a best solution.
    pub best: Option<(Cost, u64)>,
    pub solutions: BigUint,
    /// The sequences of steps to a first goal, unless a position can recur.
    pub all: Option<BigUint>,
}

/// One random spec, compiled, with its right answers.
pub struct Sample {
    pub text: String,
    pub puzzle: Puzzle,
    pub truth: Truth,
}

/// Makes a spec from a seed.
pub type Generator = fn(u64) -> String;

/// A sample once it has been made, or `None` if it has too many positions.
type Slot = OnceLock<Option<Sample>>;

pub fn puzzle(text: &str) -> Puzzle {
    text.parse::<Spec>().and_then(|spec| spec.compile()).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"))
}

/// A budget with no limits, under which small puzzles take the paths of large ones.
pub fn shrunk() -> Budget {
    Budget::tuned(&threads(1), Tuning::Shrunk)
}

/// The table over every value that the cells are declared to hold.
pub fn declared(model: &Model) -> Table {
    Table::of(model, &shrunk()).unwrap()
}

/// The table that searches use.
pub fn table(model: &Model) -> Table {
    declared(model).narrowed(&shrunk()).unwrap()
}

pub fn threads(count: usize) -> Limits {
    Limits { threads: Some(count), ..Limits::default() }
}

/// Runs a check on the specs that a generator makes from the first seeds, and shows the spec that fails it.
/// Gives how many of the checks said that they applied. `SOLVE_SEEDS=N` tries N times as many.
pub fn for_samples(generator: Generator, seeds: u64, mut check: impl FnMut(&Sample) -> bool) -> usize {
    struct Shown<'a>(u64, &'a str);
    impl Drop for Shown<'_> {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("# seed {}\n{}", self.0, self.1);
            }
        }
    }
    let times: u64 = std::env::var("SOLVE_SEEDS").map_or(1, |times| times.parse().expect("SOLVE_SEEDS is a number"));
    let applies = |&seed: &u64| {
        // Making a sample costs more than most checks of it, so all tests share one.
        static SAMPLES: Mutex<BTreeMap<(usize, u64), &Slot>> = Mutex::new(BTreeMap::new());
        let slot =
            *SAMPLES.lock().unwrap().entry((generator as usize, seed)).or_insert_with(|| Box::leak(Box::default()));
        let sample = slot.get_or_init(|| {
            let text = generator(seed);
            let puzzle = puzzle(&text);
            Truth::of(puzzle.model()).map(|truth| Sample { text, puzzle, truth })
        });
        sample.as_ref().is_some_and(|sample| {
            let _shown = Shown(seed, &sample.text);
            check(sample)
        })
    };
    (0..seeds * times).filter(applies).count()
}

impl Truth {
    pub fn of(model: &Model) -> Option<Self> {
        let mut depths = IndexMap::from([(model.canonical(&model.start), 0)]);
        let mut lettered = vec![model.start.clone()];
        let mut next = 0;
        while let Some(position) = lettered.get(next).cloned() {
            for made in model.moves(&position, AtGoal::PlayOn) {
                let depth = depths[next] + 1;
                depths.entry(model.canonical(&made.position)).or_insert_with(|| {
                    lettered.push(made.position);
                    depth
                });
            }
            next += 1;
            (depths.len() <= MOST_POSITIONS).then_some(())?;
        }
        let place = |position: &Position| depths.get_index_of(&model.canonical(position)).expect("it was reached");
        let is_goal: Vec<bool> = lettered.iter().map(|position| model.is_goal(position)).collect();
        let unless_goal = |place: usize| Some(&lettered[place]).filter(|_| !is_goal[place]).into_iter();
        let moves: Vec<Vec<_>> = (0..depths.len())
            .map(|from| {
                unless_goal(from)
                    .flat_map(|at| model.moves(at, AtGoal::Stop))
                    .map(|made| (place(&made.position), made.cost))
                    .collect()
            })
            .collect();
        let steps: Vec<BTreeSet<_>> = (0..depths.len())
            .map(|from| unless_goal(from).flat_map(|at| model.steps(at)).map(|step| place(&step.position)).collect())
            .collect();

        let mut by_depth = vec![0; depths[depths.len() - 1] as usize + 1];
        depths.values().for_each(|&depth| by_depth[depth as usize] += 1);
        let (best, solutions) = best_solutions(&moves, &is_goal);
        Some(Self {
            to_goal: to_goal(&moves, &is_goal),
            dead_ends: (0..depths.len()).filter(|&place| !is_goal[place] && steps[place].is_empty()).count() as u64,
            all: all_ways(&steps, &is_goal),
            depths,
            is_goal,
            moves,
            by_depth,
            best,
            solutions,
        })
    }

    pub fn goals(&self) -> u64 {
        self.is_goal.iter().filter(|&&is_goal| is_goal).count() as u64
    }

    /// Checks every figure that an exploration gives.
    pub fn assert_explored(&self, model: &Model, found: &Exploration) {
        assert_eq!((&found.by_depth, found.goals, found.dead_ends), (&self.by_depth, self.goals(), self.dead_ends));
        assert_eq!(self.depths[&model.canonical(&found.farthest)], found.depth());
        if let Some(winning) = found.winning {
            assert_eq!(winning, self.to_goal.iter().flatten().count() as u64);
            assert_eq!(found.hardest.as_ref().map(|hardest| hardest.1), self.to_goal.iter().flatten().copied().max());
        }
        if let Some((position, moves)) = &found.hardest {
            assert_eq!(
                self.depths.get_index_of(&model.canonical(position)).and_then(|place| self.to_goal[place]),
                Some(*moves)
            );
        }
    }
}

fn to_goal(moves: &[Vec<(usize, u64)>], is_goal: &[bool]) -> Vec<Option<u64>> {
    let mut known: Vec<_> = is_goal.iter().map(|&is_goal| is_goal.then_some(0)).collect();
    loop {
        let before = known.clone();
        for from in (0..moves.len()).rev().filter(|&from| !is_goal[from]) {
            known[from] = moves[from].iter().filter_map(|&(to, _)| known[to]).min().map(|least| least + 1);
        }
        if known == before {
            return known;
        }
    }
}

fn best_solutions(moves: &[Vec<(usize, u64)>], is_goal: &[bool]) -> (Option<(Cost, u64)>, BigUint) {
    let mut settled = vec![false; moves.len()];
    let mut ways = BTreeMap::from([(((0, 0), 0), BigUint::from(1u8))]);
    let (mut best, mut solutions) = (None, BigUint::ZERO);
    while let Some((((cost, length), place), count)) = ways.pop_first() {
        if std::mem::replace(&mut settled[place], true) {
            continue;
        }
        if is_goal[place] && *best.get_or_insert((cost, length)) == (cost, length) {
            solutions += &count;
        }
        for &(to, more) in &moves[place] {
            *ways.entry(((cost + Cost::from(more), length + 1), to)).or_default() += &count;
        }
    }
    (best, solutions)
}

/// Counts from the ends backward. The start is never counted exactly when it can reach a cycle.
fn all_ways(steps: &[BTreeSet<usize>], is_goal: &[bool]) -> Option<BigUint> {
    let mut ways: Vec<Option<BigUint>> = is_goal.iter().map(|&is_goal| is_goal.then(|| 1u8.into())).collect();
    loop {
        let mut changed = false;
        for from in (0..steps.len()).rev() {
            if ways[from].is_none() {
                ways[from] = steps[from].iter().map(|&to| ways[to].as_ref()).sum();
                changed |= ways[from].is_some();
            }
        }
        if !changed {
            return ways.swap_remove(0);
        }
    }
}
