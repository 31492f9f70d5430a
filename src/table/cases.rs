//! Takes a transition apart by the values of the cells that its residue reads, until it has none.

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Itertools;

use super::settle::is_long;
use super::{Codes, Layout, Transition};
use crate::model::{CellId, Term, Write};
use crate::runtime::{Budget, Limit, Threshold};

/// An instance becomes at most this many transitions. Past that, its residue is cheaper than more transitions.
const MOST_CASES: usize = 64;
/// All instances together get about this many cases.
const CASE_BUDGET: usize = 1 << 18;
/// A condition on more cells than this is never taken apart.
const WIDEST_SPLIT: usize = 12;
/// Among more instances than this, a test that two cells are equal does not become a transition for each value...
const MOST_SPLIT_BY_VALUE: Threshold<usize> = Threshold { usual: 256, shrunk: 16 };
/// ...unless the cells have at most this many.
const FEW_VALUES: u64 = 3;
/// After so many instances of one form have had too many cases, and none has had few enough, the rest are not tried.
const MOST_FAILURES: usize = 16;

pub struct Splitter<'a> {
    layout: &'a Layout,
    most_cases: usize,
    keeps_comparisons: bool,
    /// For each form, the failures so far; or `None` once there has been a success.
    failures: HashMap<Form, Option<usize>>,
    budget: &'a Budget,
}

/// The codes of the first cell to be decided, and then the size of each part of the residue.
type Form = Vec<usize>;

/// What taking one transition apart may still use.
struct Allowance {
    tries: usize,
    /// Cases that have yet to be taken apart count too, so that a hopeless split stops early.
    transitions: usize,
}

impl<'a> Splitter<'a> {
    pub fn new(instances: usize, layout: &'a Layout, budget: &'a Budget) -> Self {
        let most_cases = (CASE_BUDGET / instances.max(1)).min(MOST_CASES);
        let keeps_comparisons = instances > budget.threshold(MOST_SPLIT_BY_VALUE);
        Self { layout, most_cases, keeps_comparisons, failures: HashMap::default(), budget }
    }

    /// Adds a transition's cases, unless it has none or too many. Gives whether it did.
    pub fn add_cases(&mut self, transition: &Transition, into: &mut Vec<Transition>) -> Result<bool, Limit> {
        let Some(cell) = self.most_read(transition) else { return Ok(false) };
        self.budget.poll()?;
        let parts = transition.guard.residue.iter().chain(transition.residue.iter().map(|write| &write.value));
        let form: Form =
            [transition.guard.allowed(cell, self.layout).len()].into_iter().chain(parts.map(Term::size)).collect();
        let (before, failures) = (into.len(), self.failures.get(&form).copied().unwrap_or(Some(0)));
        let mut allowance = Allowance { tries: 4 * self.most_cases, transitions: self.most_cases.max(1) };
        // The few instances of a small table are all tried, since one that is left whole may decide how it is searched.
        let is_hopeless = self.keeps_comparisons && failures >= Some(MOST_FAILURES);
        let is_split = !is_hopeless && self.split(transition, cell, &mut allowance, into).is_some();
        self.failures.insert(form, failures.filter(|_| !is_split).map(|failures| failures + 1));
        if !is_split {
            into.truncate(before);
        }
        Ok(is_split)
    }

    /// Adds transitions that together equal this one and have less residue. Gives up when the allowance runs out.
    fn split(
        &self,
        whole: &Transition,
        cell: CellId,
        allowance: &mut Allowance,
        into: &mut Vec<Transition>,
    ) -> Option<()> {
        let layout = self.layout;
        // Values that leave the same transition behind stay together, so that `!=` costs one and not one for each.
        let mut cases: IndexMap<Transition, Codes, foldhash::fast::FixedState> = IndexMap::default();
        let allowed = whole.guard.allowed(cell, layout);
        if allowed.len() > MOST_CASES {
            return None;
        }
        for code in allowed {
            allowance.tries = allowance.tries.checked_sub(1)?;
            let mut case = whole.clone();
            case.guard.require(cell, code, layout)?;
            let Some(mut case) = case.settled(layout) else { continue };
            case.guard.tests.retain(|(tested, _)| *tested != cell);
            cases.entry(case).or_default().push(code);
            if cases.len() > allowance.transitions {
                return None;
            }
        }
        allowance.transitions = allowance.transitions + 1 - cases.len();
        let (mut open, mut next_tries) = (Vec::new(), 0);
        for (mut case, codes) in cases {
            case.guard.restrict(cell, codes, layout)?;
            let next = self.most_read(&case);
            next_tries += next.map_or(0, |next| case.guard.allowed(next, layout).len());
            if next_tries > allowance.tries {
                return None;
            }
            open.push((case, next));
        }
        for (case, next) in open {
            match next {
                Some(cell) => self.split(&case, cell, allowance, into)?,
                None => into.push(case),
            }
        }
        Some(())
    }

    /// The undecided cell that the most parts of the residue read, of those parts that cases can remove.
    fn most_read(&self, transition: &Transition) -> Option<CellId> {
        let (layout, guard) = (self.layout, &transition.guard);
        if guard.residue.is_empty() && transition.residue.is_empty() {
            return None;
        }
        let is_kept = |condition: &Term| {
            self.keeps_comparisons
                && layout.comparison(condition).is_some_and(|(cell, ..)| layout[cell].values.len() > FEW_VALUES)
        };
        let conditions = guard.residue.iter().filter(|term| !is_long(term) && !is_kept(term)).map(Term::cells);
        let read_by = |write: &Write| [write.value.cells(), write.when.cells()].concat();
        let writes = transition.residue.iter().filter(|write| !write.is_long()).map(read_by);
        let is_removable =
            |cells: &Vec<CellId>| cells.len() <= WIDEST_SPLIT && cells.iter().all(|&cell| layout[cell].is_narrow());
        let read = conditions.chain(writes).filter(is_removable).flatten();
        let undecided = read.filter(|&cell| guard.known(cell, layout).is_none());
        undecided.sorted().dedup_with_count().min_by_key(|&(count, _)| std::cmp::Reverse(count)).map(|(_, cell)| cell)
    }
}
