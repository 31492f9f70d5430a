//! Greedy best-first search, which finds a solution where play has dead ends and the goal says little of the way there.
//!
//! It begins with the goal's own guidance and no analysis. If that is not enough, it sorts interchangeable parts, and in
//! the end it runs beside other rounds that have the best guide and other seeds. Every round does the same work on any
//! number of threads, and the first in the list that has a solution gives it.

use super::incumbents::{self, share_for_incumbents};
use super::prelude::*;
use crate::analysis::{Orbits, Quotient};
use crate::guidance::{Features, Guide};
use crate::plan::task::symmetry;
use crate::search::{self, Novelty, Turn};

/// Breadth-first search has so many nodes to itself, since its solution is the better.
const NODES_FOR_BREADTH: u64 = 1 << 9;
/// It reads each transition for its guide, and may have to make a generator for the table's own layout.
const SETUP_EACH_TRANSITION: Work = 500;
/// Where moves can be undone, beams find far shorter solutions. They are given at most this long to do so.
const MOST_WAIT: Work = 32_000_000;
/// Elsewhere, when any solution will do, it is the likeliest to find one. So it has eight times its share at first.
const HEAD_START: Work = 64_000_000;
const HEAD_START_SHARE: f64 = 1.0 / 8.0;
/// Scoring a child and recording its features take about this much for each cell.
const WORK_EACH_CELL: Work = 12;
/// The first round runs alone for so many nodes. Then come the others: whether each asks for novelty.
const NODES_ALONE: Threshold<u64> = Threshold { usual: 1 << 15, shrunk: 8 };
const LATER_ROUNDS: [bool; 3] = [false, true, true];

pub struct Greedy;

impl Strategy for Greedy {
    fn name(&self) -> &'static str {
        "greedy"
    }

    fn serves(&self, query: &Query) -> bool {
        query.is_auto()
    }

    fn setup(&self, task: &Task) -> Work {
        let own = SETUP_EACH_TRANSITION * task.table.transitions.len() as Work;
        incumbents::delayed(task, task.costs.hashed(NODES_FOR_BREADTH).max(own).min(task.costs.analysis))
    }

    fn least_bid(&self, task: &Task, known: &Known) -> Work {
        incumbents::least_bid(task, known)
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        Declined::FixedLength.unless(task.fixed_length().is_none())?;
        let is_reversible = incumbents::moves_always_apply(task) || task.compiled.is_reversible(task.budget)?;
        let wait = if is_reversible { (4 * task.costs.heuristic()).min(MOST_WAIT) } else { 0 };
        at_width!(task, |view| Ok(Box::new(Searching { view, wait, parts: None, rounds: Vec::new(), spent: 0 })))
    }
}

struct Searching<'t, S: Packed> {
    view: View<'t, S>,
    /// The work that it leaves to the beams.
    wait: Work,
    /// Once it has looked for interchangeable parts.
    parts: Option<Option<Orbits<S>>>,
    rounds: Vec<search::Greedy<'t, S>>,
    spent: Work,
}

impl<'t, S: Packed> Searching<'t, S> {
    fn orbits(&self) -> Option<&Orbits<S>> {
        self.parts.as_ref()?.as_ref()
    }

    fn node(&self) -> Work {
        let task = self.view.task;
        task.costs.hashed_node + WORK_EACH_CELL * task.table.layout.fields().len() as Work
    }

    fn add_round(&mut self, guide: Guide<'t>, asks_for_novelty: bool) -> Result<(), Limit> {
        let (task, classes) = (self.view.task, Quotient::new(self.view.moves(), self.orbits()));
        let score = Box::new(move |state: &S| guide.score(state.words()));
        let mut round = search::Greedy::new(&classes, classes.class(&self.view.start), score, task.budget)?;
        round.seed = self.rounds.len();
        if asks_for_novelty {
            let families =
                if self.orbits().is_some() { task.compiled.parts(task.budget)?.families() } else { Vec::new() };
            let features = Features::new(&task.table.layout, &families);
            let words = features.words();
            let describe = Box::new(move |state: &S, set: &mut [u64]| features.add(state.words(), set));
            round.novelty = Some(Novelty::new(words, describe, task.budget));
        }
        self.rounds.push(round);
        Ok(())
    }

    /// Takes up each analysis that its work has come to be worth.
    fn improve(&mut self) -> Result<(), Limit> {
        let task = self.view.task;
        let has_run_alone = self.spent >= task.budget.threshold(NODES_ALONE) * self.node();
        if self.parts.is_none() && (has_run_alone || self.spent >= 2 * symmetry::setup_for_parts(task)) {
            self.parts = Some(symmetry::sorted_parts(&self.view)?);
            if self.orbits().is_some() {
                self.rounds.clear();
            }
        }
        if self.rounds.is_empty() {
            self.add_round(task.quick_guide()?, true)?;
        } else if self.rounds.len() == 1 && has_run_alone && self.spent >= task.costs.heuristic() {
            for asks_for_novelty in LATER_ROUNDS {
                self.add_round(task.guide()?, asks_for_novelty)?;
            }
        }
        Ok(())
    }
}

impl<S: Packed> Run for Searching<'_, S> {
    fn name(&self) -> &'static str {
        "greedy"
    }

    fn forecast(&self, known: &Known) -> Forecast {
        let (task, next) = (self.view.task, self.spent + self.node());
        let ahead = if task.query.is_any() && self.wait == 0 { next.min(HEAD_START) } else { 0 };
        let bid = (self.wait + next - ahead) as f64 + ahead as f64 * HEAD_START_SHARE;
        incumbents::forecast(task, known, next, share_for_incumbents(task) * bid / next as f64)
    }

    fn step(&mut self, until: Work, known: &mut Known) -> Result<Step, Limit> {
        /// A shorter turn is not worth sharing among threads.
        const LEAST_SHARED: u64 = 1 << 10;
        // Its solutions are long, so it is unlikely to better one that a beam has found.
        if known.incumbent.is_some() {
            return Ok(Step::Retired);
        }
        self.improve()?;
        let (budget, count) = (self.view.task.budget, self.rounds.len() as u64);
        let nodes = (until.saturating_sub(self.spent) / self.node() / count).max(1);
        self.spent += nodes * count * self.node();
        let orbits = self.parts.as_ref().and_then(Option::as_ref);
        let classes = Quotient::new(self.view.moves(), orbits);
        let run = |round: &mut search::Greedy<S>| round.run(&classes, round.expanded() + nodes);
        let turns = budget.share(self.rounds.iter_mut().collect(), nodes >= LEAST_SHARED, run)?;
        match turns.into_iter().find(|turn| !matches!(turn, Turn::Paused)) {
            Some(Turn::Found(path)) => {
                let expanded = self.rounds.drain(..).map(|round| round.expanded()).sum();
                incumbents::offer_classes(&self.view, orbits, path, expanded, known).map(|()| Step::Retired)
            }
            Some(_) => Ok(Step::EXHAUSTED),
            None => Ok(Step::Paused),
        }
    }
}
