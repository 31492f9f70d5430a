//! The weights to be found, and the forms in them that transitions and goals give.

use foldhash::HashMap;
use itertools::Itertools;

use super::goals::Progress;
use super::incidence::{Amounts, Choice};
use super::{Case, Echelon, Entry, Form, Goals, Incidence, LinearForm};
use crate::model::{Position, Value};
use crate::runtime::Fuel;

/// A sum of independent choices, each of one form.
pub type Spread = Vec<Vec<Form>>;

/// The unknowns are the weights, then a multiplier for each condition of each of the goal's cases.
pub struct Unknowns<'a> {
    incidence: &'a Incidence,
    of_entry: HashMap<Entry, usize>,
    pub weights: usize,
}

impl<'a> Unknowns<'a> {
    /// One weight for each group of entries, leaving out what the incidence matrix does not follow.
    fn new<G: IntoIterator<Item = Entry>>(incidence: &'a Incidence, groups: impl IntoIterator<Item = G>) -> Self {
        let mut unknowns = Self { incidence, of_entry: HashMap::default(), weights: 0 };
        for group in groups {
            let (before, weight) = (unknowns.of_entry.len(), unknowns.weights);
            unknowns
                .of_entry
                .extend(group.into_iter().filter(|&entry| incidence.follows(entry)).map(|entry| (entry, weight)));
            unknowns.weights += usize::from(unknowns.of_entry.len() > before);
        }
        unknowns
    }

    /// Each value of each cell that has a choice, but for the first `skip`.
    fn holdings(incidence: &'a Incidence, skip: usize) -> impl Iterator<Item = (Value, Entry)> + 'a {
        let narrow = incidence.layout.live_cells().filter(|&cell| incidence.layout[cell].is_narrow());
        narrow.flat_map(move |cell| {
            incidence.layout[cell].values.values().skip(skip).map(move |value| (value, Entry::Holds(cell, value)))
        })
    }

    /// Every sum that the incidence matrix follows, up to a constant.
    pub fn general(incidence: &'a Incidence) -> Self {
        let unlisted =
            incidence.layout.live_cells().filter(|&cell| !incidence.follows(Entry::Holds(cell, Value::Empty)));
        let entries = Self::holdings(incidence, 1).map(|(_, entry)| entry).chain(unlisted.map(Entry::Number));
        Self::new(incidence, entries.map(|entry| [entry]))
    }

    /// The sums that can be looked up value by value.
    pub fn listed(incidence: &'a Incidence) -> Self {
        Self::new(incidence, Self::holdings(incidence, 1).map(|(_, entry)| [entry]))
    }

    /// For each of the first few values, its entry in every cell.
    fn by_value(incidence: &'a Incidence) -> impl Iterator<Item = Vec<Entry>> {
        const MOST_VALUES: usize = 6;
        let values = Self::holdings(incidence, 1).chain(Self::holdings(incidence, 0)).map(|(value, _)| value).unique();
        let entries =
            |value| Self::holdings(incidence, 0).filter(|(held, _)| *held == value).map(|(_, entry)| entry).collect();
        values.take(MOST_VALUES).map(entries)
    }

    fn numbers(incidence: &'a Incidence) -> impl Iterator<Item = Entry> {
        incidence.layout.live_cells().map(Entry::Number)
    }

    /// Kinds of sum that a person takes in at a glance, the plainest first: how many cells hold a value, wherever
    /// they are; a multiple of each cell's number; a weight for each cell that holds one value.
    pub fn plain(incidence: &'a Incidence) -> impl Iterator<Item = Self> {
        let counts = Self::by_value(incidence).map(|entries| Self::new(incidence, [entries]));
        let numbers = std::iter::once_with(|| Self::new(incidence, Self::numbers(incidence).map(|entry| [entry])));
        let placed =
            Self::by_value(incidence).map(|entries| Self::new(incidence, entries.into_iter().map(|entry| [entry])));
        counts.chain(numbers).chain(placed).filter(|unknowns| unknowns.weights > 0)
    }

    /// The total of all numbers, and how many cells hold each of a few values.
    pub fn totals(incidence: &'a Incidence) -> impl Iterator<Item = LinearForm> {
        let groups = [Self::numbers(incidence).collect()].into_iter().chain(Self::by_value(incidence));
        groups.map(|entries| Self::new(incidence, [entries]).sum(&[1])).filter(|sum| !sum.0.is_empty())
    }

    pub fn sum(&self, solution: &[i64]) -> LinearForm {
        let weights = self.of_entry.iter().map(|(&entry, &weight)| (entry, solution[weight]));
        LinearForm(weights.filter(|&(_, weight)| weight != 0).collect())
    }

    fn form(&self, amounts: impl IntoIterator<Item = (Entry, i64)>) -> Form {
        amounts.into_iter().filter_map(|(entry, amount)| Some((*self.of_entry.get(&entry)?, amount))).collect()
    }

    /// What each transition adds to the sum.
    pub fn effects(&self, fuel: &Fuel) -> Option<Vec<Spread>> {
        let spread = |effect: &Vec<Choice>| {
            fuel.spend(24 * effect.iter().map(Vec::len).sum::<usize>())?;
            let form = |amounts: &Amounts| self.form(amounts.iter().copied());
            Some(effect.iter().map(|choice| choice.iter().map(form).dedup().collect()).collect())
        };
        self.incidence.effects.iter().map(spread).collect()
    }

    /// For each multiplier, whether its condition is an equation. Otherwise it is an upper bound.
    pub fn multipliers(goals: &Goals) -> impl Iterator<Item = bool> {
        goals.0.iter().flat_map(|case| &case.conditions).map(|sum| sum.least == sum.most)
    }

    /// For each case: the sum at a goal, less the sum at `start`, plus each multiplier times the excess of its
    /// condition's sum over its bound.
    pub fn gaps(&self, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Vec<Spread>> {
        let mut first = self.weights;
        let gap = |case: &Case| {
            let multipliers = first..first + case.conditions.len();
            first = multipliers.end;
            let mut spread =
                vec![vec![multipliers.clone().zip(&case.conditions).map(|(by, sum)| (by, -sum.most)).collect()]];
            for cell in self.incidence.layout.live_cells() {
                let choice = case.choice(cell, self.incidence);
                fuel.spend(48 * choice.len())?;
                let form = |(value, adds): (Value, Progress)| {
                    let before = self.incidence.amounts(cell, start.values()[cell.index()], -1);
                    let mut form = self.form(self.incidence.amounts(cell, value, 1).chain(before));
                    form.extend(multipliers.clone().zip(adds));
                    form
                };
                spread.push(choice.into_iter().map(form).dedup().collect());
            }
            Some(spread)
        };
        goals.0.iter().map(gap).collect()
    }
}

impl Echelon {
    /// Requires that a spread comes to the same whatever is chosen, and gives that.
    fn fix(&mut self, spread: &Spread, fuel: &Fuel) -> Option<Form> {
        for choice in spread {
            for form in &choice[1..] {
                self.equate(form, &choice[0], fuel)?;
            }
        }
        Some(spread.iter().flat_map(|choice| &choice[0]).copied().collect())
    }

    /// Requires that two forms are equal.
    pub fn equate(&mut self, a: &[(usize, i64)], b: &[(usize, i64)], fuel: &Fuel) -> Option<()> {
        let difference: Form = a.iter().copied().chain(b.iter().map(|&(unknown, factor)| (unknown, -factor))).collect();
        self.add(&difference, fuel)
    }

    /// Requires that each of the spreads always comes to `value`.
    pub fn fix_at(&mut self, spreads: &[Spread], value: &[(usize, i64)], fuel: &Fuel) -> Option<()> {
        for spread in spreads {
            let form = self.fix(spread, fuel)?;
            self.equate(&form, value, fuel)?;
        }
        Some(())
    }

    /// Requires that the gap is the same at every goal, and gives it.
    pub fn fix_gaps(&mut self, gaps: &[Spread], goals: &Goals, weights: usize, fuel: &Fuel) -> Option<Form> {
        // A sum that is only bounded may differ from goal to goal, so no multiple of it can be used.
        for (multiplier, is_equation) in (weights..).zip(Unknowns::multipliers(goals)) {
            if !is_equation {
                self.add(&[(multiplier, 1)], fuel)?;
            }
        }
        let gap = self.fix(gaps.first()?, fuel)?;
        self.fix_at(&gaps[1..], &gap, fuel).map(|()| gap)
    }
}
