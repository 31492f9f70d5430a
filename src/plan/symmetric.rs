//! Decides when a search goes over to classes of positions, and counts classes when that is the question.
//!
//! Every search starts plain, so a small puzzle pays nothing. One that has grown large looks for symmetries once,
//! and carries on from where it is with one position for each class.

use std::cell::Cell;
use std::sync::OnceLock;

use itertools::Itertools;

use super::job::Job;
use super::solve::Found;
use crate::analysis::{Effort, Orbits, Quotient, Symmetries, Unanchored};
use crate::model::{AtGoal, CellId};
use crate::runtime::Limit;
use crate::search::{Arrival, Outcome, Space};
use crate::successors::Packed;

/// A search meets this many positions before it looks for symmetries, which then takes a small part of its time.
const LARGE: u64 = if cfg!(test) { 3 } else { 1 << 15 };
/// The positions whose classes are measured, to see whether the symmetries do anything to those that play reaches.
const SAMPLE: usize = 64;
/// Making and storing a child takes about as long as this many reads of a table, besides those that find its
/// transition.
const READS_TO_STORE: usize = 24;
/// The images of blocks are dear, so more than mirrors do not pay.
const FOR_BLOCKS: Effort = Effort { most: 4, ..Effort::FOR_SPEED };
/// `show --table` spells out this many symmetries, and this many changes in each.
const MOST_SHOWN: usize = 8;

/// One search's classes, under the symmetries that keep the start.
pub struct Folding<'a, S: Packed> {
    job: &'a Job<'a, S>,
    orbits: OnceLock<Orbits<S>>,
    has_looked: Cell<bool>,
    /// Whether the search leaves out one order of moves that do not overlap, which it cannot do once it has folded.
    skips: bool,
}

impl<S: Packed> Folding<'_, S> {
    /// A space that folds when this does.
    pub fn of<P: Space<State = S>>(&self, space: P) -> Quotient<'_, P> {
        Quotient::new(space, &self.orbits)
    }

    pub fn orbits(&self) -> Option<&Orbits<S>> {
        self.orbits.get()
    }

    /// Folds, if the symmetries pay. A breadth-first search may do so only between two layers.
    pub fn fold(&self) {
        if !self.has_looked.replace(true)
            && let Some(orbits) = self.job.orbits_that_pay(self.skips)
        {
            self.orbits.get_or_init(|| orbits);
        }
    }

    /// The same, once the search has met enough positions.
    pub fn fold_past(&self, positions: u64) -> Option<&Orbits<S>> {
        if positions >= LARGE {
            self.fold();
        }
        self.orbits()
    }

    /// Folds a search that is about to run from both ends, and leaves one goal of each class.
    pub fn fold_with(&self, goals: &mut Vec<S>) {
        // A goal that was only listed may have blocks that are not whole, and then it has no mirror image.
        if self.job.model.blocks.is_empty() {
            self.fold();
            goals.retain(|goal| self.orbits().is_none_or(|orbits| orbits.canonical(goal) == *goal));
        }
        self.has_looked.set(true);
    }

    /// For counting ways: each position itself at first, and once many have been met, the one that stands for its
    /// class.
    ///
    /// If a position led to another of its class, that one would lead on to a third, and so in the end back to the
    /// first. So two of a class are on one line of play only where a position can truly recur.
    pub fn classes(&self) -> impl Fn(S) -> S {
        let met = Cell::new(0);
        move |state| self.fold_past(met.replace(met.get() + 1)).map(|orbits| orbits.canonical(&state)).unwrap_or(state)
    }
}

impl<S: Packed> Job<'_, S> {
    /// Not folded yet.
    pub fn folding(&self) -> Folding<'_, S> {
        Folding { job: self, orbits: OnceLock::new(), has_looked: false.into(), skips: false }
    }

    /// The same, for a breadth-first search that keeps only the first way to each position.
    pub fn folding_for_first_ways(&self) -> Folding<'_, S> {
        Folding { skips: true, ..self.folding() }
    }

    /// Folded by every symmetry that can be found, whether or not that pays.
    pub fn folded(&self) -> Folding<'_, S> {
        let (symmetries, unanchored) = self.symmetries(Effort::THOROUGH);
        Folding {
            job: self,
            orbits: self.orbits(&symmetries, unanchored).into(),
            has_looked: true.into(),
            skips: false,
        }
    }

    /// The symmetries that keep the start. With blocks, they are those of the table that comes with them.
    pub fn symmetries(&self, effort: Effort) -> (Symmetries, Option<Unanchored<'_>>) {
        let (start, unanchored) = (self.start_codes(), Unanchored::of(self.table()));
        let symmetries = match unanchored.as_ref().map(|unanchored| unanchored.table(&start)) {
            Some(table) => Symmetries::within(&table, Some(&table.start), effort),
            None => Symmetries::within(self.table(), Some(&start), effort),
        };
        (symmetries, unanchored)
    }

    fn orbits(&self, symmetries: &Symmetries, unanchored: Option<Unanchored>) -> Orbits<S> {
        unanchored.map_or_else(|| Orbits::new(symmetries, &self.table().layout), |table| table.orbits(symmetries))
    }

    /// The classes under the symmetries that keep the start, and so each set that a sweep makes.
    pub fn orbits_of_start(&self) -> Orbits<S> {
        let (symmetries, unanchored) = self.symmetries(Effort::FOR_SPEED);
        self.orbits(&symmetries, unanchored)
    }

    fn orbits_that_pay(&self, skips: bool) -> Option<Orbits<S>> {
        let (symmetries, unanchored) =
            self.symmetries(if self.model.blocks.is_empty() { Effort::FOR_SPEED } else { FOR_BLOCKS });
        (symmetries.len() > 1).then_some(())?;
        let (table, sample) = (self.table(), self.wander().take(SAMPLE).collect_vec());
        // Each child costs more by its images, and there are fewer children by the size of a class.
        let children: usize = sample.iter().map(|(_, choices)| choices).sum();
        let plain =
            (READS_TO_STORE + 4 * table.layout.words() + table.transitions.len() * SAMPLE / 4 / children.max(1)) as u64;
        let folded = plain + Orbits::<S>::reads(symmetries.len(), &table.layout);
        let plain = if skips { (plain as f64 * self.unskipped_share(&sample)) as u64 } else { plain };
        (folded < plain * symmetries.len() as u64).then_some(())?;
        let orbits = self.orbits(&symmetries, unanchored);
        let sizes: u64 = sample.iter().map(|(state, _)| orbits.weight(&orbits.canonical(state))).sum();
        (folded * (SAMPLE as u64) < plain * sizes).then_some(orbits)
    }

    /// The share of its work that a search still does if it skips. A first way tends to end with a late transition.
    fn unskipped_share(&self, sample: &[(S, usize)]) -> f64 {
        /// A parent takes about as long as this many children.
        const PARENT: usize = 3;
        let space = self.generator.moves(AtGoal::PlayOn, self.budget);
        let family = |state: &S, arrival| {
            let (mut children, mut arrivals) = (Vec::new(), Vec::new());
            space.new_children(state, arrival, &mut children, &mut arrivals);
            children.into_iter().zip(arrivals).collect_vec()
        };
        let (mut kept, mut all) = (PARENT, PARENT);
        for (last, arrival) in sample.iter().filter_map(|(state, _)| family(state, Arrival::default()).pop()) {
            kept += PARENT + family(&last, arrival).len();
            all += PARENT + family(&last, Arrival::default()).len();
        }
        kept as f64 / all as f64
    }

    /// What a breadth-first search through classes has shown, with its path made of real moves.
    pub fn found_in<P: Space<State = S>>(&self, space: &Quotient<P>, outcome: Outcome<S>) -> Result<Found<S>, Limit> {
        let Outcome::Path(classes) = outcome else { return Ok(self.found(outcome)) };
        let path = space.lift(classes).ok_or_else(|| self.budget.spoiled().expect("a class has its members' moves"))?;
        Ok(self.found(Outcome::Path(path)))
    }

    /// An aimless line of play, the same on every run, that begins again at a dead end.
    /// Each position comes with the number of steps that it was chosen among.
    fn wander(&self) -> impl Iterator<Item = (S, usize)> {
        (0usize..).scan(self.start.clone(), |state, step| {
            let mut options = Vec::new();
            self.generator.single_steps(self.budget).successors(state, &mut |next, _| options.push(next));
            let choices = options.len();
            let choice = (step * step * 7919 / 61).checked_rem(choices);
            *state = choice.map_or_else(|| self.start.clone(), |choice| options.swap_remove(choice));
            Some((state.clone(), choices))
        })
    }

    /// For `show --table`: how many symmetries there are, and what the first few do.
    pub fn symmetry_facts(&self) -> Vec<Vec<String>> {
        let (symmetries, unanchored) = self.symmetries(Effort::THOROUGH);
        let layout = unanchored.as_ref().map_or(&self.table().layout, Unanchored::layout);
        let summary = match (symmetries.len(), symmetries.is_whole()) {
            (1, _) => "none found that keeps the rules, the start and the goal".into(),
            (count, true) => format!("{count} keep the rules, the start and the goal, the identity included"),
            (count, false) => format!("at least {count} keep the rules, the start and the goal"),
        };
        let described = symmetries.elements().iter().skip(1).take(MOST_SHOWN).map(|symmetry| {
            let change = |cell: CellId| {
                let (target, field) = (symmetry.cells[cell.index()], &layout[cell]);
                let renamed = field.codes().zip(&symmetry.codes[cell.index()]).filter_map(|(code, &image)| {
                    let values = [field.value_of(code), layout[target].value_of(image)];
                    (values[0] != values[1]).then(|| values.map(|value| self.model.value_name(value)).join(" as "))
                });
                let (from, to) = (&self.model.cells[cell.index()].name, &self.model.cells.get(target.index())?.name);
                match listed(renamed) {
                    renamed if renamed.is_empty() => (cell != target).then(|| format!("{from} to {to}")),
                    renamed if cell == target => Some(format!("{from} ({renamed})")),
                    renamed => Some(format!("{from} to {to} ({renamed})")),
                }
            };
            vec![String::new(), listed(self.model.cell_ids().filter_map(change))]
        });
        std::iter::once(vec!["symmetries".into(), summary]).chain(described).collect()
    }
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let shown = items.by_ref().take(MOST_SHOWN).join(", ");
    if items.next().is_some() { shown + ", ..." } else { shown }
}
