//! The totals that a weighted sum can have at a goal, however many goals there are.
//!
//! The goal is taken apart into cases, each a set of values for every cell and a bound on a sum or two. What does
//! not fit that form, such as `stuck`, is dropped, so the cases hold every goal and perhaps more.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Entry, Incidence, LinearForm};
use crate::model::{CellId, Term, Value};
use crate::runtime::Fuel;
use crate::table::{Codes, Guard, Layout, Linear, Table};

const MOST_CASES: usize = 1 << 12;
/// Each further condition multiplies the work of finding totals.
const MOST_CONDITIONS: usize = 2;

#[derive(Clone)]
pub struct Case {
    /// Only its tests count.
    pub guard: Guard,
    pub conditions: Vec<Linear>,
}

pub struct Goals(pub Vec<Case>);

/// How far each condition's sum has come.
pub type Progress = [i64; MOST_CONDITIONS];
/// The remainder of each of several sums.
pub type Remainders = SmallVec<[u32; 4]>;

impl Goals {
    pub fn of(table: &Table, fuel: &Fuel) -> Option<Self> {
        let layout = &table.layout;
        let (mut open, mut cases) = (Vec::from_iter(table.goal.clone()), Vec::new());
        while let Some(guard) = open.pop() {
            fuel.spend(steps_to_settle(&guard))?;
            fuel.hold(size_of::<(CellId, Codes)>() * guard.tests.len())?;
            let room = MOST_CASES.saturating_sub(open.len() + cases.len());
            if let Some((place, alternatives)) = split(&guard, layout).filter(|split| split.1.len() <= room) {
                let mut rest = guard;
                rest.residue.remove(place);
                for alternative in alternatives.into_iter().rev() {
                    fuel.spend(steps_to_settle(&rest))?;
                    let mut case = rest.clone();
                    case.residue.push(alternative);
                    open.extend(case.settled(layout));
                }
            } else {
                let conditions = guard.residue.iter().filter_map(|condition| Linear::of(condition, layout));
                cases.push(Case { conditions: conditions.take(MOST_CONDITIONS).collect(), guard });
            }
        }
        Some(Self(cases))
    }

    /// The goals at which a sum has a given total. `None` unless that decides more of their cells.
    pub fn with_total(&self, sum: &LinearForm, total: i128, incidence: &Incidence, fuel: &Fuel) -> Option<Self> {
        let cells = sum.0.keys().map(|entry| entry.cell()).sorted().dedup().collect_vec();
        let mut cases = self.0.clone();
        for Case { guard, .. } in &mut cases {
            for sign in [1, -1] {
                // If the total is the least that the cells can make, each must make its least.
                let lightest = |&cell: &CellId| {
                    let values = incidence.samples(guard, cell);
                    fuel.spend(32 * values.len())?;
                    Some((cell, values.into_iter().min_set_by_key(|&value| sign * sum.of(cell, value))))
                };
                let lightest: Vec<_> = cells.iter().map(lightest).collect::<Option<_>>()?;
                if lightest.iter().map(|(cell, values)| sum.of(*cell, values[0])).sum::<i128>() == total {
                    for (cell, values) in lightest {
                        let codes = values.into_iter().filter_map(|value| incidence.layout[cell].code_of(value));
                        guard.restrict(cell, codes.collect(), &incidence.layout)?;
                    }
                }
            }
        }
        cases.iter().zip(&self.0).any(|(new, old)| new.guard.tests != old.guard.tests).then_some(Self(cases))
    }

    /// The least and the greatest total. `None` also if there is no goal.
    pub fn span(&self, sum: &LinearForm, incidence: &Incidence, fuel: &Fuel) -> Option<(i128, i128)> {
        let widen = |spans: &mut Vec<(i128, i128)>| {
            *spans = Vec::from_iter(spans.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))));
        };
        let add = |span: &(i128, i128), cell, value| (span.0 + sum.of(cell, value), span.1 + sum.of(cell, value));
        let mut spans = self.totals(std::slice::from_ref(sum), (0, 0), add, widen, incidence, fuel)?;
        widen(&mut spans);
        spans.pop()
    }

    /// Every way in which the remainders of some sums may come out together.
    pub fn remainders(
        &self,
        sums: &[LinearForm],
        modulus: u32,
        incidence: &Incidence,
        fuel: &Fuel,
    ) -> Option<Vec<Remainders>> {
        // The samples of a wide cell miss some remainders.
        let is_free =
            |cell| !incidence.layout[cell].is_narrow() && self.0.iter().any(|case| case.guard.test(cell).is_none());
        if sums.iter().flat_map(|sum| sum.0.keys()).any(|entry| is_free(entry.cell())) {
            return None;
        }
        let add = |so_far: &Remainders, cell, value| {
            let totals = sums.iter().zip(so_far).map(|(sum, &rest)| i128::from(rest) + sum.of(cell, value));
            totals.map(|total| total.rem_euclid(modulus.into()) as u32).collect()
        };
        let distinct = |all: &mut Vec<Remainders>| {
            all.sort_unstable();
            all.dedup();
        };
        let mut all = self.totals(sums, sums.iter().map(|_| 0).collect(), add, distinct, incidence, fuel)?;
        distinct(&mut all);
        Some(all)
    }

    /// Adds up cell by cell, keeping apart only what the conditions can tell apart.
    fn totals<T: Clone>(
        &self,
        sums: &[LinearForm],
        zero: T,
        add: impl Fn(&T, CellId, Value) -> T,
        shrink: impl Fn(&mut Vec<T>),
        incidence: &Incidence,
        fuel: &Fuel,
    ) -> Option<Vec<T>> {
        let mut all = Vec::new();
        for case in &self.0 {
            let counted = sums.iter().flat_map(|sum| sum.0.keys().copied().map(Entry::cell));
            let bounded = case.conditions.iter().flat_map(|sum| sum.weights.iter().map(|(cell, _)| *cell));
            let cells: BTreeSet<CellId> = counted.chain(bounded).collect();
            let choices: Vec<_> = cells.into_iter().map(|cell| (cell, case.choice(cell, incidence))).collect();
            // What the cells still to come can add to each condition's sum, at least and at most.
            let span = |choice: &[(Value, Progress)], sum: usize| {
                choice.iter().fold((i64::MAX, i64::MIN), |span, (_, by)| (span.0.min(by[sum]), span.1.max(by[sum])))
            };
            let mut to_come: [(i64, i64); MOST_CONDITIONS] = std::array::from_fn(|sum| {
                choices.iter().map(|(_, choice)| span(choice, sum)).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
            });
            let mut reached = BTreeMap::from([(Progress::default(), vec![zero.clone()])]);
            for (cell, choice) in &choices {
                for (sum, rest) in to_come.iter_mut().enumerate() {
                    let (least, most) = span(choice, sum);
                    *rest = (rest.0 - least, rest.1 - most);
                }
                let mut next: BTreeMap<Progress, Vec<T>> = BTreeMap::new();
                for (progress, totals) in &reached {
                    fuel.spend(16 * choice.len() * (2 + totals.len() * sums.len()))?;
                    for (value, by) in choice {
                        let progress: Progress = std::array::from_fn(|sum| progress[sum] + by[sum]);
                        let mut bounds = case.conditions.iter().zip(progress).zip(to_come);
                        let may_hold = bounds.all(|((sum, so_far), (least, most))| {
                            so_far + least <= sum.most && so_far + most >= sum.least
                        });
                        if may_hold {
                            let added = totals.iter().map(|total| add(total, *cell, *value));
                            next.entry(progress).or_default().extend(added);
                        }
                    }
                }
                next.values_mut().for_each(&shrink);
                reached = next;
            }
            all.extend(reached.into_values().flatten());
        }
        Some(all)
    }
}

impl Case {
    /// Each value that a cell may hold, with what it adds to the sum of each condition.
    pub fn choice(&self, cell: CellId, incidence: &Incidence) -> Vec<(Value, Progress)> {
        let adds = |sum: &Linear, value| {
            let place = sum.weights.binary_search_by_key(&cell, |(cell, _)| *cell).ok()?;
            Some(sum.weights[place].1[incidence.layout[cell].code_of(value)? as usize])
        };
        let progress =
            |value| std::array::from_fn(|sum| self.conditions.get(sum).and_then(|sum| adds(sum, value)).unwrap_or(0));
        incidence.samples(&self.guard, cell).into_iter().map(|value| (value, progress(value))).collect()
    }
}

fn steps_to_settle(guard: &Guard) -> usize {
    64 + 4 * guard.tests.len() + 32 * guard.residue.iter().map(Term::size).sum::<usize>()
}

/// The place of a condition in the residue, and simpler ones of which one holds wherever it does.
fn split(guard: &Guard, layout: &Layout) -> Option<(usize, Vec<Term>)> {
    const FEW_VALUES: u64 = 8;
    guard.residue.iter().enumerate().find_map(|(place, condition)| match (condition, &condition.cells()[..]) {
        (Term::Or(terms), _) => Some((place, terms.to_vec())),
        // Such as `a == b`, which settles once one of its cells is known.
        (_, &[cell, _]) if layout[cell].values.len() <= FEW_VALUES && !layout[cell].may_be_covered() => {
            let values = guard.allowed(cell, layout).into_iter().map(|code| layout[cell].value_of(code));
            let given = |value| condition.given(&|read| (read == cell).then_some(value));
            Some((place, values.map(|value| Term::and([Term::cell_holds(cell, value), given(value)])).collect()))
        }
        _ => None,
    })
}
