//! Answers by the bitmap sweep. Each method gives `None` if the sweep does not fit the transitions or the memory.

use std::ops::ControlFlow;

use super::count::{Listing, Walk, best_ways};
use super::explore::looks_back;
use super::job::Job;
use super::solve::Found;
use super::{Exploration, ExploreOptions, Reason};
use crate::analysis::{Quotient, Symmetries, Symmetry};
use crate::model::{AtGoal, CellId, Metric};
use crate::runtime::Limit;
use crate::runtime::cpu::Level;
use crate::search::Bidirectional;
use crate::successors::{Generator, Packed};
use crate::sweep::Declined;
use crate::sweep::bitmap::{self, Among, Sweep, Tally, Winning};
use crate::sweep::ranked::Multiset;
use crate::table::{Guard, Layout, Table};

/// One position at a time costs about as much as this many bits of a sweep, in a well-filled bitmap.
const BITS_FOR_A_NODE: f64 = 8192.0;
/// Setting a sweep up costs about as much as this many nodes.
const SET_UP: u64 = 1 << 14;

/// In a bitmap any emptier, a block would hold too few positions to be worth moving whole.
const MOST_BITS_A_POSITION: f64 = 128.0;

/// The most goals that are listed one by one.
const MOST_GOALS: u64 = 1 << 16;
/// In a space whose layers average fewer positions than this, a sweep would move nearly empty blocks.
const THIN_LAYER: u64 = 1 << 10;

/// Whether a breadth-first search that has come so far should hand over to a sweep.
pub fn is_ripe(due_at: u64, depth: u64, positions: u64) -> bool {
    positions > due_at && positions > THIN_LAYER * depth
}

impl<S: Packed> Job<'_, S> {
    /// How many nodes a plain search should try first: few enough to add little to a sweep that follows, and
    /// enough that a space too sparse to fill the bitmap ends by then.
    pub fn nodes_worth_a_sweep(&self) -> u64 {
        const MOST: f64 = (1 << 22) as f64;
        SET_UP + (bitmap::rough_bits(self.table()) / BITS_FOR_A_NODE / 8.0).min(MOST) as u64
    }

    /// The same for a search for one solution. From both ends that meets so few positions that it may go on until it
    /// has cost as much as a whole sweep, which moves about this many bits in the time of a node.
    pub fn nodes_before_a_sweep(&self, from_both_ends: bool) -> u64 {
        const BITS_A_NODE: f64 = 32.0;
        const MOST: f64 = (1 << 26) as f64;
        let whole = if from_both_ends { (bitmap::rough_bits(self.table()) / BITS_A_NODE).min(MOST) as u64 } else { 0 };
        whole.max(16 * self.nodes_worth_a_sweep())
    }

    /// False if there are too few positions, reachable or not.
    pub fn may_repay_a_sweep(&self) -> bool {
        bitmap::rough_bits(self.table()) > (16 * SET_UP) as f64
    }

    /// The sweep of single steps.
    pub fn sweep(&self, level: Level) -> Result<Sweep, Declined> {
        if self.generator.is_stuck(&self.start) {
            return Err("the start has no move".into());
        }
        let too_few = |stock: Multiset| stock.bound as f64 * MOST_BITS_A_POSITION < bitmap::rough_bits(self.table());
        if Multiset::of(self.table(), &self.start_codes()).is_ok_and(too_few) {
            return Err("the pieces have too few orders to fill a bitmap".into());
        }
        Sweep::new(self.table(), &self.start_codes(), level, self.budget)
    }

    /// The sweep, if its depths are the puzzle's.
    pub fn sweep_of_moves(&self, level: Level) -> Result<Sweep, Declined> {
        if self.table().metric == Metric::Piece {
            Err("its layers are single steps, not chains".into())
        } else {
            self.sweep(level)
        }
    }

    fn with_sweep<T>(&self, work: impl FnOnce() -> Result<T, Limit>) -> Result<Option<T>, Limit> {
        self.method.set("sweep");
        self.budget.trial(u64::MAX, work)
    }

    /// Given symmetries, which must leave the start as it is, it counts classes.
    pub fn swept_exploration(
        &self,
        sweep: &Sweep,
        options: ExploreOptions,
        symmetries: Option<&Symmetries>,
    ) -> Result<Option<Exploration>, Limit> {
        self.with_sweep(|| {
            let others = symmetries.iter().flat_map(|symmetries| &symmetries.elements()[1..]);
            let unchanged: Vec<_> = others.map(|symmetry| unchanged_by(symmetry, &self.table().layout)).collect();
            let tally = Tally::of_classes(sweep, &unchanged, self.budget)?;
            let reached = sweep.reach(&tally, self.budget)?;
            let mut exploration =
                self.exploration(reached.by_depth.clone(), sweep.census(&reached, &tally, self.budget)?);
            exploration.symmetries = symmetries.map(|symmetries| symmetries.len() as u64);
            if looks_back(options) {
                let Winning { len, hardest, .. } = sweep.winning(&reached, &tally, self.budget)?;
                exploration.winning = options.winning.then_some(len);
                let hardest = hardest.filter(|_| options.hardest);
                exploration.hardest =
                    hardest.map(|(codes, moves)| (self.position(&self.generator.pack(&codes)), moves));
            }
            Ok(exploration)
        })
    }

    /// The first best solution in instance order. Costs must be equal.
    pub fn swept_solution(&self, max_moves: Option<u64>) -> Result<Option<Found<S>>, Limit> {
        let mut first = None;
        let mut keep = |path: &[S]| {
            first = Some((path.to_vec(), true));
            ControlFlow::Break(())
        };
        let Ok(sweep) = self.sweep_of_moves(Level::best()) else { return Ok(None) };
        let walked = self.on_swept_ways(&sweep, &mut Listing(self.budget, &mut keep), max_moves)?;
        Ok(walked.map(|_| first.ok_or(Reason::Exhausted)))
    }

    /// Walks the best ways, as [`Job::on_best_ways`] does. Costs must be equal.
    pub fn on_swept_ways<W: Walk<S>>(
        &self,
        sweep: &Sweep,
        walk: &mut W,
        max_moves: Option<u64>,
    ) -> Result<Option<Option<W::Output>>, Limit> {
        let space = self.generator.moves(AtGoal::Stop, self.budget);
        let mut walked = None;
        let prepared = self.with_sweep(|| {
            // Where depth follows from the position, every way to a goal is a best one, and no layer need be kept.
            if let Some(length) = self.only_length() {
                let (reached, best, orbits) =
                    (sweep.reach(&Tally::PLAIN, self.budget)?, self.after(length), self.orbits_of_start());
                // From the goals, all that was reached is winning, so there is no need to sweep back first.
                let backward =
                    (W::EITHER_WAY && reached.goals.len() <= MOST_GOALS).then(|| self.toward_start()).flatten();
                walked = Some(if let Some(backward) = backward {
                    let goals = sweep.codes(&reached.goals).map(|codes| self.generator.pack(&codes)).collect();
                    walk.walk(
                        &Among { space: &backward.single_steps(self.budget), sweep, bitmap: &reached.positions },
                        goals,
                        best,
                        Some(&orbits),
                    )
                } else {
                    let winning = sweep.winning(&reached, &Tally::PLAIN, self.budget)?;
                    walk.walk(
                        &Among { space: &space, sweep, bitmap: &winning.positions },
                        vec![self.start.clone()],
                        best,
                        Some(&orbits),
                    )
                });
            } else if let Some(layers) = sweep.shortest_ways(max_moves, self.budget)? {
                let distances: Vec<_> = (0..layers.len() as u64).map(|depth| self.after(depth)).collect();
                let distance = |state: &S| sweep.layer_of(&layers, state.words()).map(|depth| distances[depth]);
                let best = self.after(layers.len() as u64 - 1);
                walked = Some(walk.walk(
                    &best_ways(&space, &distance, best),
                    vec![self.start.clone()],
                    best,
                    Some(&self.orbits_of_start()),
                ));
            }
            Ok(())
        })?;
        // A walk may have handed solutions over already, so one that runs out of memory is not tried another way.
        prepared.map(|()| walked.transpose()).transpose()
    }

    /// The fewest moves, searched among the positions from which steps can still reach a goal.
    pub fn shortest_among_winning(&self, max_moves: Option<u64>) -> Result<Option<Found<S>>, Limit> {
        // Without a measure, moves can usually be undone and nearly every position is winning.
        let Some(sweep) = &self.measure().and_then(|_| self.sweep(Level::best()).ok()) else {
            return Ok(None);
        };
        self.with_sweep(|| {
            let winning = sweep.winning(&sweep.reach(&Tally::PLAIN, self.budget)?, &Tally::PLAIN, self.budget)?;
            let space = self.generator.moves(AtGoal::Stop, self.budget);
            let orbits = self.orbits_of_start().into();
            let space = Quotient::new(Among { space: &space, sweep, bitmap: &winning.positions }, &orbits);
            let outcome = Bidirectional::new(&space, self.start.clone(), max_moves, self.budget)?.run(u64::MAX)?;
            self.found_in(&space, outcome)
        })
    }

    /// The generator whose moves run backward, and whose only goal is the start.
    fn toward_start(&self) -> Option<Generator<S>> {
        let (layout, mut start) = (&self.table().layout, Guard::default());
        layout.cells().zip(self.start_codes()).try_for_each(|(cell, code)| start.require(cell, code, layout))?;
        Generator::new(Table { goal: Some(start), ..self.table().reversed(self.budget).ok()?? }.into(), self.budget)
            .ok()
    }
}

/// For each cycle of cells that a symmetry has, the ways to fill it that the symmetry leaves unchanged, as packed bits.
fn unchanged_by(symmetry: &Symmetry, layout: &Layout) -> Vec<Vec<u64>> {
    let cycle = |first, code| {
        std::iter::successors(Some((first, code)), move |&(cell, code)| {
            Some(symmetry.image(cell, code)).filter(|image| image.0 != first)
        })
    };
    let firsts = layout.live_cells().filter(|&first| cycle(first, 0).all(|(cell, _)| cell >= first));
    let fillings = |first: CellId| {
        let closes =
            |&code: &_| cycle(first, code).last().is_some_and(|(last, left)| symmetry.image(last, left).1 == code);
        layout[first]
            .codes()
            .filter(closes)
            .map(|code| cycle(first, code).map(|(cell, code)| layout[cell].placed(code)).sum())
            .collect()
    };
    firsts.map(fillings).collect()
}
