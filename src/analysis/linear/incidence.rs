//! The incidence matrix, as of a Petri net (Murata, 1989): what each transition does to any weighted sum, before the
//! weights are known.
//!
//! A transition's effect is a sum of independent choices: one for the old value of each cell that matters, and one for
//! each part of its arithmetic. Conditions that span several cells, and forbids, are left out. That allows more effects
//! than there are, so whatever holds for all of them holds for every move.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::Entry;
use crate::analysis::flow;
use crate::model::{CellId, Term, Value, Write};
use crate::runtime::Fuel;
use crate::table::{Affine, Change, Guard, Layout, Table, Transition};

/// How much each entry changes by.
pub type Amounts = SmallVec<[(Entry, i64); 2]>;
/// Exactly one of these happens. A long run of numbers is stood for by its first two and its last: a linear function
/// is constant on the run, or within bounds, if it is so on those.
pub type Choice = Vec<Amounts>;

/// No number or factor in the arithmetic is larger, so that no total can overflow.
const LARGEST: i128 = 1 << 40;
/// The steps that it takes to note one entry.
const STEPS_EACH: usize = 24;

pub struct Incidence {
    pub layout: Layout,
    /// For each cell, whether its values are followed one by one.
    listed: Vec<bool>,
    /// For each cell, whether it only holds numbers of a modest size.
    numeric: Vec<bool>,
    /// Sorted and distinct, so that the order and spelling of the moves leave no trace.
    pub effects: Vec<Vec<Choice>>,
}

/// Where a cell's old value has an effect.
enum Use<'a> {
    /// It leaves its own cell.
    Out,
    Change(CellId, &'a Change),
    /// A write that reads nothing else.
    Write(&'a Write),
    /// It is added, so many times, to the number in a cell.
    Scaled(CellId, i64),
}

impl Incidence {
    pub fn of(table: &Table, fuel: &Fuel) -> Option<Self> {
        let layout = &table.layout;
        let is_modest = |value: Value| value.number().is_some_and(|number| i128::from(number).abs() <= LARGEST);
        let numeric = layout.fields().iter().map(|field| match field.values.as_range() {
            Some((least, most)) => is_modest(Value::Number(least)) && is_modest(Value::Number(most)),
            None => field.is_narrow() && field.values.values().all(is_modest),
        });
        let listed = layout.fields().iter().map(|field| field.is_narrow()).collect();
        let mut incidence = Self { layout: layout.clone(), listed, numeric: numeric.collect(), effects: Vec::new() };
        for write in table.transitions.iter().flat_map(|transition| &transition.residue) {
            fuel.spend(STEPS_EACH * write.value.size())?;
            incidence.listed[write.cell.index()] &= incidence.only_source(write).is_some();
        }
        incidence.effects =
            table.transitions.iter().map(|transition| incidence.effect(transition, fuel)).collect::<Option<_>>()?;
        incidence.effects.sort_unstable();
        incidence.effects.dedup();
        Some(incidence)
    }

    /// Whether the incidence matrix accounts for this entry. A sum may count no other.
    pub fn follows(&self, entry: Entry) -> bool {
        match entry {
            Entry::Holds(cell, _) => self.listed[cell.index()],
            Entry::Number(cell) => self.numeric[cell.index()],
        }
    }

    /// The values that a guard allows in a cell; of a wide cell, those that stand for the run.
    pub fn samples(&self, guard: &Guard, cell: CellId) -> Vec<Value> {
        let field = &self.layout[cell];
        match field.is_narrow() || guard.test(cell).is_some() {
            true => guard.allowed(cell, &self.layout).into_iter().map(|code| field.value_of(code)).collect(),
            false => [0, 1, field.values.len() - 1].map(|place| field.values.at(place)).into(),
        }
    }

    /// The entries that a value in a cell makes, each so many times.
    pub fn amounts(&self, cell: CellId, value: Value, times: i64) -> impl Iterator<Item = (Entry, i64)> + use<> {
        let holds = self.listed[cell.index()].then_some((Entry::Holds(cell, value), times));
        let number = value.number().filter(|_| self.numeric[cell.index()]);
        holds.into_iter().chain(number.map(|number| (Entry::Number(cell), number * times)))
    }

    /// The one cell that a write reads, if the write can be tried on each of its values.
    fn only_source(&self, write: &Write) -> Option<CellId> {
        flow::source_of(write).filter(|&source| self.layout[source].is_narrow())
    }

    /// The choices that one transition makes.
    fn effect(&self, transition: &Transition, fuel: &Fuel) -> Option<Vec<Choice>> {
        let mut uses: BTreeMap<CellId, Vec<Use>> = BTreeMap::new();
        let mut parts: IndexMap<Term, Amounts> = IndexMap::new();
        let mut choices: Vec<Choice> = Vec::new();
        for (cell, change) in &transition.changes {
            uses.entry(*cell).or_default().push(Use::Out);
            let source = if let Change::Copy(source) = change { source } else { cell };
            uses.entry(*source).or_default().push(Use::Change(*cell, change));
        }
        for write in &transition.residue {
            let (cell, number) = (write.cell, Entry::Number(write.cell));
            let one_of =
                |amounts: Vec<i64>| amounts.into_iter().map(|by| [(number, by)].into_iter().collect()).collect();
            let any_number = || self.run(&Term::Cell(cell), &Guard::default()).map(one_of);
            if let Some(source) = self.only_source(write) {
                uses.entry(source).or_default().push(Use::Write(write));
            } else if !self.numeric[cell.index()] {
                continue;
            } else {
                match Affine::of(&write.value).filter(|sum| self.is_modest(sum, &transition.guard)) {
                    Some(sum) if write.when == Term::TRUE => {
                        choices.push(one_of(vec![sum.constant]));
                        for (part, factor) in sum.parts {
                            match part {
                                Term::Cell(source) if self.numeric[source.index()] => {
                                    uses.entry(source).or_default().push(Use::Scaled(cell, factor));
                                }
                                part => parts.entry(part).or_default().push((number, factor)),
                            }
                        }
                    }
                    // It adds a constant or nothing, so the old number stays.
                    Some(sum) if sum.parts == [(Term::Cell(cell), 1)] => {
                        choices.push(one_of(vec![0, sum.constant]));
                        continue;
                    }
                    _ => choices.push(any_number()?),
                }
            }
            uses.entry(cell).or_default().push(Use::Out);
        }
        for (part, factors) in parts {
            let scaled = |by: i64| factors.iter().map(|&(entry, factor)| (entry, factor * by)).collect();
            choices.push(self.run(&part, &transition.guard)?.into_iter().map(scaled).collect());
        }
        for (cell, uses) in uses {
            let values = self.samples(&transition.guard, cell);
            fuel.spend(STEPS_EACH * (2 + values.len()) * uses.len())?;
            fuel.hold(size_of::<Amounts>() * values.len() * uses.len())?;
            choices.push(values.into_iter().filter_map(|value| self.consequence(cell, value, &uses)).collect());
        }
        // A transition with an empty choice never applies.
        Some(if choices.iter().any(Vec::is_empty) { Vec::new() } else { tidied(choices) })
    }

    /// The numbers that stand for all that a term may give. `None` if it may give a huge one, or none.
    fn run(&self, term: &Term, guard: &Guard) -> Option<Vec<i64>> {
        let (least, most) = guard.range(term, &self.layout).numbers?;
        (least >= -LARGEST && most <= LARGEST).then(|| [least, most.min(least + 1), most].map(|n| n as i64).into())
    }

    fn is_modest(&self, sum: &Affine, guard: &Guard) -> bool {
        let fits = |number: i64, factor: i64| (i128::from(number) * i128::from(factor)).abs() <= LARGEST;
        let part_fits = |(part, factor): &(Term, i64)| {
            self.run(part, guard).is_some_and(|run| run.into_iter().all(|number| fits(number, *factor)))
        };
        fits(sum.constant, 1) && sum.parts.iter().all(part_fits)
    }

    /// What follows from a cell's old value, or `None` if the transition does not apply with it.
    fn consequence(&self, cell: CellId, old: Value, uses: &[Use]) -> Option<Amounts> {
        let mut amounts = Amounts::new();
        for usage in uses {
            let (to, new, times) = match *usage {
                Use::Out => (cell, old, -1),
                Use::Change(to, Change::Copy(_)) => (to, old, 1),
                Use::Change(to, Change::Set(code)) => (to, self.layout[to].value_of(*code), 1),
                Use::Change(to, Change::Map(map)) => {
                    (to, self.layout[to].value_of(map[self.layout[to].code_of(old)? as usize]), 1)
                }
                Use::Write(write) => {
                    let fits = |new: &Value| self.layout[write.cell].values.contains(*new);
                    (write.cell, write.value.eval(&|_| old).filter(fits)?, 1)
                }
                Use::Scaled(to, factor) => {
                    amounts.push((Entry::Number(to), factor * old.number()?));
                    continue;
                }
            };
            amounts.extend(self.amounts(to, new, times));
        }
        Some(amounts)
    }
}

/// The same choices in one order, with those that leave no choice joined into the first.
fn tidied(choices: Vec<Choice>) -> Vec<Choice> {
    let merged = |mut amounts: Amounts| -> Amounts {
        amounts.sort_unstable();
        let sums = amounts.into_iter().coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
        sums.filter(|&(_, amount)| amount != 0).collect()
    };
    let (mut certain, mut open) = (Amounts::new(), Vec::new());
    for choice in choices {
        let choice: Choice = choice.into_iter().map(merged).sorted_unstable().dedup().collect();
        match &choice[..] {
            [only] => certain.extend_from_slice(only),
            _ => open.push(choice),
        }
    }
    open.sort_unstable();
    open.insert(0, vec![merged(certain)]);
    open
}
