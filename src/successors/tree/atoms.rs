//! Takes guards apart into the simple tests that a tree can branch on.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use crate::model::{Binary, CellId, Term, Value};
use crate::runtime::{Budget, Limit, Threshold};
use crate::successors::finder::Untested;
use crate::table::{Code, Guard, Layout};

/// A test that rules out at most this many codes becomes an atom for each.
const MOST_EXCLUDED: u64 = 3;
/// A term is worked out for the tree only if it stands in for the tests of this many guards.
const FEWEST_SHARING: Threshold<usize> = Threshold { usual: 8, shrunk: 2 };

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Atom {
    /// A cell has this code, or has not.
    Code(CellId, Code, bool),
    /// Two cells have the same code, or have not.
    Same(CellId, CellId, bool),
    /// The term at this place in the list has this value.
    Gives(usize, Value),
}

pub type AtomId = u32;

pub struct Atoms {
    pub distinct: IndexSet<Atom, FixedState>,
    /// Each guard's atoms, one guard after another, and where each guard's end.
    pub listed: Vec<AtomId>,
    pub ends: Vec<usize>,
    /// With the number of guards that compare each.
    pub terms: IndexMap<Term, usize, FixedState>,
    pub untested: Untested,
}

/// A condition as a term and the value that it must have.
fn as_equation(condition: &Term) -> (&Term, Value) {
    if let Term::Binary(Binary::Equal, pair) = condition
        && let [term, Term::Const(value)] | [Term::Const(value), term] = &**pair
    {
        return (term, *value);
    }
    (condition, Value::Bool(true))
}

/// A condition as an atom that a probe can test.
fn as_probed(condition: &Term, layout: &Layout) -> Option<Atom> {
    if let Some((a, b, are_equal)) = layout.comparison(condition) {
        return Some(Atom::Same(a.min(b), a.max(b), are_equal));
    }
    let Term::Binary(Binary::NotEqual, pair) = condition else { return None };
    let [Term::Cell(cell), Term::Const(value)] = **pair else { return None };
    let code = layout[cell].code_of(value).filter(|_| layout[cell].bits > 0 && value != Value::Covered)?;
    Some(Atom::Code(cell, code, false))
}

impl Atoms {
    pub fn of(guards: &[&Guard], layout: &Layout, budget: &Budget) -> Result<Self, Limit> {
        let mut terms: IndexMap<Term, usize, FixedState> = IndexMap::default();
        for (place, condition) in guards.iter().flat_map(|guard| &guard.residue).enumerate() {
            budget.poll_at(place)?;
            if as_probed(condition, layout).is_none() {
                *terms.entry(as_equation(condition).0.clone()).or_default() += 1;
            }
        }
        terms.retain(|_, sharing| *sharing >= budget.threshold(FEWEST_SHARING));

        let (mut distinct, mut listed, mut ends, mut untested) =
            (IndexSet::default(), Vec::new(), Vec::new(), Vec::new());
        let mut own = Vec::new();
        for (place, guard) in guards.iter().enumerate() {
            budget.poll_at(place)?;
            let mut add = |atom| own.push(distinct.insert_full(atom).0 as AtomId);
            let mut left = Guard::default();
            for (cell, codes) in &guard.tests {
                if let [code] = codes[..] {
                    add(Atom::Code(*cell, code, true));
                } else if layout[*cell].values.len() - codes.len() as u64 <= MOST_EXCLUDED {
                    let excluded = layout[*cell].codes().filter(|code| codes.binary_search(code).is_err());
                    excluded.for_each(|code| add(Atom::Code(*cell, code, false)));
                } else {
                    left.tests.push((*cell, codes.clone()));
                }
            }
            for condition in &guard.residue {
                let (term, value) = as_equation(condition);
                match as_probed(condition, layout).or_else(|| Some(Atom::Gives(terms.get_index_of(term)?, value))) {
                    Some(atom) => add(atom),
                    None => left.residue.push(condition.clone()),
                }
            }
            own.sort_unstable();
            listed.extend(own.drain(..).dedup());
            ends.push(listed.len());
            if left != Guard::default() {
                untested.push((place, left));
            }
        }
        Ok(Self { distinct, listed, ends, terms, untested })
    }

    /// For each atom, a guess at the share of positions that fail it. A value is taken to be about as common in any
    /// cell as it is among the cells of a typical position.
    pub fn failure_rates(&self, typical: &[u64], layout: &Layout) -> Vec<f32> {
        /// How many cells the belief that all values are alike is worth.
        const PRIOR: f32 = 4.0;
        let (mut holding, mut cells, mut outcomes) =
            (HashMap::<Value, f32>::default(), 0.0, vec![1.0; self.terms.len()]);
        for field in layout.fields().iter().filter(|field| field.bits > 0) {
            *holding.entry(field.value_of(field.get(typical))).or_default() += 1.0;
            cells += 1.0;
        }
        for atom in &self.distinct {
            if let Atom::Gives(term, _) = atom {
                outcomes[*term] += 1.0;
            }
        }
        let even = |cell: CellId| 1.0 / layout[cell].values.len() as f32;
        let failing = |equal: f32, is_equal: bool| if is_equal { 1.0 - equal } else { equal };
        let rate = |atom: &Atom| match *atom {
            Atom::Code(cell, code, is_equal) => {
                let holding = holding.get(&layout[cell].value_of(code)).unwrap_or(&0.0);
                failing((holding + PRIOR * even(cell)) / (cells + PRIOR), is_equal)
            }
            Atom::Same(cell, _, is_equal) => failing(even(cell), is_equal),
            Atom::Gives(term, _) => 1.0 - 1.0 / outcomes[term],
        };
        self.distinct.iter().map(rate).collect()
    }
}
