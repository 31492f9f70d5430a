//! The right answers for a small puzzle, from the plain interpreter and the slowest methods that will do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, OnceLock};

use indexmap::{IndexMap, IndexSet};
use num_bigint::BigUint;

use crate::model::{AtGoal, Cost, Metric, Model, Move, Position};
use crate::runtime::{Budget, Tuning};
use crate::table::Table;
use crate::{Exploration, Limits, Puzzle};

/// A random spec with more positions than this is passed over.
const MOST_POSITIONS: usize = 3000;

pub struct Truth {
    /// Every position that can be reached, in canonical form and breadth-first order, with its depth.
    pub depths: IndexMap<Position, u64>,
    pub is_goal: Vec<bool>,
    /// Each position's moves in a solution, as the place that each leads to and its cost. A goal has none, unless
    /// the puzzle has an objective.
    pub moves: Vec<Vec<(usize, u64)>>,
    /// Each position's fewest moves to a goal.
    pub to_goal: Vec<Option<u64>>,
    pub by_depth: Vec<u64>,
    pub dead_ends: u64,
    /// The cost and moves of a best solution.
    pub best: Option<(Cost, u64)>,
    /// Its score, if the puzzle has an objective.
    pub score: Option<i64>,
    /// Under `ordered = false`, those that make the same moves and end in the same position count once.
    pub solutions: BigUint,
    /// The sequences of steps to a first goal, or with an objective to any, unless a position can recur. Every order
    /// counts here.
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
    Puzzle::new(super::random::ground(text), Default::default())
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
        let mut made: Vec<Vec<Move>> = Vec::new();
        while let Some(position) = lettered.get(made.len()) {
            let (onward, depth) = (model.moves(position, AtGoal::PlayOn), depths[made.len()] + 1);
            for Move { position, .. } in &onward {
                depths.entry(model.canonical(position)).or_insert_with(|| {
                    lettered.push(position.clone());
                    depth
                });
            }
            made.push(onward);
            (depths.len() <= MOST_POSITIONS).then_some(())?;
        }
        let place = |position: &Position| depths.get_index_of(&model.canonical(position)).expect("it was reached");
        let is_goal: Vec<bool> = lettered.iter().map(|position| model.is_goal(position)).collect();
        let is_end: Vec<bool> = is_goal.iter().map(|&is_goal| is_goal && model.objective().is_none()).collect();
        let unless_goal = |place: usize| Some(&lettered[place]).filter(|_| !is_end[place]).into_iter();
        // In a solution a chain stops at a goal. A single step is the same either way.
        for (from, onward) in made.iter_mut().enumerate() {
            if is_end[from] || model.metric == Metric::Piece {
                *onward = unless_goal(from).flat_map(|at| model.moves(at, AtGoal::Stop)).collect();
            }
        }
        let moves: Vec<Vec<_>> =
            made.iter().map(|onward| onward.iter().map(|made| (place(&made.position), made.cost)).collect()).collect();
        let steps: Vec<BTreeSet<_>> = (0..depths.len())
            .map(|from| unless_goal(from).flat_map(|at| model.steps(at)).map(|step| place(&step.position)).collect())
            .collect();

        let mut by_depth = vec![0; depths[depths.len() - 1] as usize + 1];
        depths.values().for_each(|&depth| by_depth[depth as usize] += 1);
        let distances = distances(&moves);
        // The least of these is the best: the score as a loss, then the cost, then the moves.
        let rank = |place: usize| {
            let loss = match (model.objective(), model.score(&lettered[place])) {
                (Some(objective), Some(score)) if objective.maximize => -i128::from(score),
                (_, score) => score.unwrap_or(0).into(),
            };
            Some((loss, distances[place].filter(|_| is_goal[place])?))
        };
        let best = (0..depths.len()).filter_map(rank).min();
        let ends: Vec<usize> = (0..depths.len()).filter(|&place| best.is_some() && rank(place) == best).collect();
        let mut identities = IndexSet::new();
        let label = |from: usize, nth: usize| {
            identities.insert_full(model.move_identity(made[from][nth].steps[0], &lettered[from])).0
        };
        let solutions = match model.ordered {
            true => count_sequences(&moves, &distances, &ends),
            false => count_multisets(&moves, &distances, &ends, label)?,
        };
        Some(Self {
            to_goal: to_goal(&moves, &is_goal),
            dead_ends: (0..depths.len()).filter(|&place| !is_goal[place] && steps[place].is_empty()).count() as u64,
            all: all_ways(&steps, &is_goal),
            depths,
            is_goal,
            moves,
            by_depth,
            best: best.map(|(_, distance)| distance),
            score: ends.first().and_then(|&end| model.score(&lettered[end])),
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

/// The least cost from the start, and then the fewest moves.
type Distance = Option<(Cost, u64)>;

fn distances(moves: &[Vec<(usize, u64)>]) -> Vec<Distance> {
    let mut distances = vec![None; moves.len()];
    let mut open = BTreeSet::from([((0, 0), 0)]);
    while let Some(((cost, length), place)) = open.pop_first() {
        if distances[place].is_none() {
            distances[place] = Some((cost, length));
            open.extend(moves[place].iter().map(|&(to, more)| ((cost + Cost::from(more), length + 1), to)));
        }
    }
    distances
}

/// Each move on a best way from the start, as where from, which of its moves, and where to. The nearer come first.
fn best_moves(moves: &[Vec<(usize, u64)>], distances: &[Distance]) -> Vec<(usize, usize, usize)> {
    let mut best = Vec::new();
    for (from, (cost, length)) in distances.iter().enumerate().filter_map(|(from, distance)| Some((from, (*distance)?)))
    {
        for (nth, &(to, more)) in moves[from].iter().enumerate() {
            if distances[to] == Some((cost + Cost::from(more), length + 1)) {
                best.push((from, nth, to));
            }
        }
    }
    best.sort_by_key(|&(from, ..)| distances[from]);
    best
}

fn count_sequences(moves: &[Vec<(usize, u64)>], distances: &[Distance], ends: &[usize]) -> BigUint {
    let mut ways = vec![BigUint::ZERO; moves.len()];
    ways[0] = 1u8.into();
    for (from, _, to) in best_moves(moves, distances) {
        ways[to] = &ways[to] + &ways[from];
    }
    ends.iter().map(|&end| &ways[end]).sum()
}

/// Counts the best solutions by the moves that they make, in any order. `None` if there are too many to list.
fn count_multisets(
    moves: &[Vec<(usize, u64)>],
    distances: &[Distance],
    ends: &[usize],
    mut label: impl FnMut(usize, usize) -> usize,
) -> Option<BigUint> {
    let mut ways: Vec<BTreeSet<Vec<usize>>> = vec![BTreeSet::new(); moves.len()];
    ways[0].insert(Vec::new());
    let mut room: usize = 100 * MOST_POSITIONS;
    for (from, nth, to) in best_moves(moves, distances) {
        let label = label(from, nth);
        room = room.checked_sub(ways[from].len())?;
        for mut way in ways[from].clone() {
            way.insert(way.partition_point(|&other| other < label), label);
            ways[to].insert(way);
        }
    }
    Some(ends.iter().map(|&end| ways[end].len()).sum::<usize>().into())
}

/// Counts from the ends backward. The start is never counted exactly when it can reach a cycle.
fn all_ways(steps: &[BTreeSet<usize>], is_goal: &[bool]) -> Option<BigUint> {
    let mut ways: Vec<Option<BigUint>> = vec![None; steps.len()];
    loop {
        let mut changed = false;
        for from in (0..steps.len()).rev() {
            if ways[from].is_none() {
                let onward: Option<BigUint> = steps[from].iter().map(|&to| ways[to].as_ref()).sum();
                ways[from] = onward.map(|onward| onward + u8::from(is_goal[from]));
                changed |= ways[from].is_some();
            }
        }
        if !changed {
            return ways.swap_remove(0);
        }
    }
}
