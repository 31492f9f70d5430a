//! Checks claims about weighted sums.

use itertools::Itertools;

use super::{Argument, Proof};
use crate::analysis::linear::{Amounts, Goals, Incidence, LinearForm};
use crate::model::Position;
use crate::runtime::Fuel;

/// Keeps every total far from overflow.
const HEAVIEST: u64 = 1 << 32;

/// For each transition, for each of its independent choices, what each option adds to the sum.
pub fn changes(sum: &LinearForm, incidence: &Incidence, fuel: &Fuel) -> Option<Vec<Vec<Vec<i128>>>> {
    if sum.0.iter().any(|(&entry, weight)| !incidence.follows(entry) || weight.unsigned_abs() > HEAVIEST) {
        return None;
    }
    fuel.spend(32 * incidence.effects.iter().flatten().map(Vec::len).sum::<usize>())?;
    let added = |amounts: &Amounts| amounts.iter().map(|&(entry, amount)| sum.weight(entry) * i128::from(amount)).sum();
    let options = |choice: &Vec<_>| choice.iter().map(added).collect();
    Some(incidence.effects.iter().map(|effect| effect.iter().map(options).collect()).collect())
}

/// Whether no transition can add to the sum.
fn never_rises(sum: &LinearForm, incidence: &Incidence, fuel: &Fuel) -> Option<bool> {
    let rise = |transition: &Vec<Vec<i128>>| transition.iter().filter_map(|choice| choice.iter().max()).sum::<i128>();
    Some(changes(sum, incidence, fuel)?.iter().all(|transition| rise(transition) <= 0))
}

/// The least total of any goal, if no move raises the sum.
pub fn floor(sum: &LinearForm, incidence: &Incidence, goals: &Goals, fuel: &Fuel) -> Option<i128> {
    if !never_rises(sum, incidence, fuel)? {
        return None;
    }
    Some(goals.span(sum, incidence, fuel)?.0)
}

/// A total that no move changes, and the goals that have it.
pub struct Conserved {
    sum: LinearForm,
    total: i128,
    pub goals: Goals,
}

impl Conserved {
    /// The proof against all goals, from one against those that have this total.
    pub fn leading_to(&self, proof: Proof) -> Proof {
        Proof { conserved: Some((self.sum.clone(), self.total)), ..proof }
    }
}

/// The claim that no move changes a sum, and that this decides cells that the goal leaves open.
pub fn conserved(
    sum: LinearForm,
    incidence: &Incidence,
    goals: &Goals,
    start: &Position,
    fuel: &Fuel,
) -> Option<Conserved> {
    let total = sum.total(start);
    let goals = goals.with_total(&sum, total, incidence, fuel)?;
    let is_constant = never_rises(&sum, incidence, fuel)? && never_rises(&sum.negated(), incidence, fuel)?;
    is_constant.then_some(Conserved { sum, total, goals })
}

/// The claim that no move raises a sum, or that none changes it, and that so no goal can be reached.
pub fn bound(sum: LinearForm, incidence: &Incidence, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    if !never_rises(&sum, incidence, fuel)? {
        return None;
    }
    let is_constant = never_rises(&sum.negated(), incidence, fuel)?;
    let (start, goals) = (sum.total(start), goals.span(&sum, incidence, fuel)?);
    if is_constant {
        (start < goals.0 || start > goals.1).then(|| Proof::new(Argument::Constant { sum, start, goals }))
    } else {
        (start < goals.0).then(|| Proof::new(Argument::Falling { sum, start, goals }))
    }
}

/// The claim that no move changes the remainders of these sums, and that no goal has the same as the start.
pub fn remainders(
    sums: Vec<LinearForm>,
    modulus: u32,
    incidence: &Incidence,
    goals: &Goals,
    start: &Position,
    fuel: &Fuel,
) -> Option<Proof> {
    let rest = |total: i128| total.rem_euclid(modulus.into());
    let keeps = |transition: &Vec<Vec<i128>>| {
        transition.iter().all(|choice| choice.iter().map(|&added| rest(added)).all_equal())
            && rest(transition.iter().map(|choice| choice[0]).sum()) == 0
    };
    for sum in &sums {
        if !changes(sum, incidence, fuel)?.iter().all(keeps) {
            return None;
        }
    }
    let start = sums.iter().map(|sum| sum.total(start)).collect_vec();
    let at_goals = goals.remainders(&sums, modulus, incidence, fuel)?;
    let at_goals = at_goals.iter().map(|rests| rests.iter().map(|&rest| i128::from(rest)).collect_vec()).collect_vec();
    if at_goals.contains(&start.iter().map(|&total| rest(total)).collect()) {
        return None;
    }

    let only_total = |sum| goals.span(sum, incidence, fuel).filter(|span| span.0 == span.1).map(|span| span.0);
    let exact: Option<Vec<i128>> = sums.iter().map(only_total).collect();
    let (is_exact, goals) = (exact.is_some(), exact.map_or(at_goals, |totals| vec![totals]));
    Some(Proof::new(Argument::Remainders { sums, modulus, start, goals, is_exact }))
}
