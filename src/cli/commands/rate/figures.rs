//! Finds a level's figures. Each search has the limits to itself, so one that is out of reach costs no other.

use itertools::Itertools;
use serde::Serialize;

use super::spare;
use crate::plan::Hazards;
use crate::{Answer, Cost, ExploreOptions, Limit, Limits, Puzzle, Solution, Spec, Verdict};

pub const COLUMNS: [&str; 8] = ["moves", "cost", "solutions", "positions", "lost", "first_trap", "spare", "luck"];

/// For each column, whether its figure has been looked for.
pub type Known = [bool; COLUMNS.len()];

/// The figures that are found together, from the cheapest to the dearest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Length,
    Solutions,
    Space,
    Spare,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Length, Self::Solutions, Self::Space, Self::Spare];
    /// That of each column.
    pub const OF: [Self; COLUMNS.len()] = {
        use Stage::{Length, Solutions, Space, Spare};
        [Length, Length, Solutions, Space, Space, Space, Spare, Space]
    };
}

/// A column's place.
pub fn column(name: &str) -> Option<usize> {
    COLUMNS.iter().position(|column| column.eq_ignore_ascii_case(name))
}

/// A space of up to this many positions is written out at once. A larger one is counted first, by whatever is fastest.
const SMALL: u64 = 100_000;

#[derive(Clone, Default, Serialize)]
pub struct Figures {
    pub moves: Option<u64>,
    pub cost: Option<Cost>,
    pub solutions: Option<String>,
    pub positions: Option<u64>,
    pub lost: Option<u64>,
    pub first_trap: Option<u64>,
    pub spare: Option<u64>,
    pub luck: Option<f64>,
    /// The columns that are null because of a limit, and not because the level has no such figure.
    pub out_of_reach: Vec<&'static str>,
    #[serde(skip)]
    pub expanded: u64,
    #[serde(skip)]
    pub starved: bool,
    #[serde(skip)]
    pub best: Option<Solution>,
    #[serde(skip)]
    pub known: Known,
}

impl Figures {
    pub fn of(spec: &Spec, puzzle: &Puzzle, limits: &Limits) -> Self {
        let mut figures = Self::default();
        Stage::ALL.into_iter().for_each(|stage| figures.find(stage, spec, puzzle, limits));
        figures
    }

    /// Adds the figures of a stage, unless they are known. The length must come first.
    pub fn find(&mut self, stage: Stage, spec: &Spec, puzzle: &Puzzle, limits: &Limits) {
        let columns = || Stage::OF.iter().positions(move |own| *own == stage);
        if columns().all(|column| self.known[column]) {
            return;
        }
        columns().for_each(|column| self.known[column] = true);
        match (stage, self.best.clone()) {
            (Stage::Length, _) => self.length(puzzle, limits),
            (Stage::Space, _) => self.space(puzzle, limits),
            (_, None) => {}
            (Stage::Solutions, Some(_)) => {
                self.solutions = self.take(puzzle.count_best(limits)).map(|count| count.solutions.to_string());
                self.out_of_reach.extend(self.solutions.is_none().then_some("solutions"));
            }
            (Stage::Spare, Some(best)) => {
                self.spare = spare::count(spec, puzzle, &best, limits, self);
                self.out_of_reach.extend(self.spare.is_none().then_some("spare"));
            }
        }
        self.out_of_reach.sort_by_key(|name| column(name));
    }

    /// In the order of `COLUMNS`.
    pub fn values(&self) -> [Option<f64>; 8] {
        let [moves, positions, lost, first_trap, spare] =
            [self.moves, self.positions, self.lost, self.first_trap, self.spare].map(|count| Some(count? as f64));
        let solutions = self.solutions.as_ref().and_then(|count| count.parse().ok());
        [moves, self.cost.map(|cost| cost as f64), solutions, positions, lost, first_trap, spare, self.luck]
    }

    /// An answer's result, with its work added to the level's.
    pub fn take<T>(&mut self, answer: Answer<T>) -> Option<T> {
        self.expanded += answer.stats.expanded;
        answer.result.inspect_err(|stop| self.starved |= stop.limit == Limit::Memory).ok()
    }

    fn length(&mut self, puzzle: &Puzzle, limits: &Limits) {
        match self.take(puzzle.best_within(None, limits)) {
            Some(Verdict::Unsolvable(_)) => self.solutions = Some("0".into()),
            Some(Verdict::Solved { solution, best: true }) => {
                (self.moves, self.cost) = (Some(solution.moves() as u64), Some(solution.cost()));
                self.best = Some(solution);
            }
            _ => self.out_of_reach.extend(["moves", "cost", "solutions", "spare"]),
        }
    }

    fn space(&mut self, puzzle: &Puzzle, limits: &Limits) {
        let if_small = Limits { nodes: Some(limits.nodes.map_or(SMALL, |nodes| nodes.min(SMALL))), ..limits.clone() };
        let mut hazards = self.take(puzzle.hazards(&if_small));
        if hazards.is_none() {
            self.positions =
                self.take(puzzle.explore(ExploreOptions::default(), limits)).map(|space| space.positions());
            hazards = self.positions.and_then(|_| self.take(puzzle.hazards(limits)));
        }
        if let Some(Hazards { positions, lost, first_trap, luck }) = hazards {
            (self.positions, self.lost, self.first_trap, self.luck) = (Some(positions), Some(lost), first_trap, luck);
            return;
        }
        let winning = ExploreOptions { winning: true, ..ExploreOptions::default() };
        self.lost = self.positions.and_then(|_| self.take(puzzle.explore(winning, limits))?.lost());
        self.out_of_reach.extend(self.positions.is_none().then_some("positions"));
        self.out_of_reach.extend(self.lost.is_none().then_some("lost"));
        self.out_of_reach.extend((self.lost != Some(0)).then_some("first_trap"));
        self.out_of_reach.push("luck");
    }
}
