//! Checks claims about weighted sums.

use itertools::Itertools;

use super::{Argument, Proof};
use crate::analysis::linear::{Goals, Incidence, LinearForm};
use crate::model::Position;
use crate::runtime::Fuel;

/// Keeps every total far from overflow.
const HEAVIEST: u64 = 1 << 32;

/// For each transition, for each of its independent choices, what each option adds to the sum.
pub fn changes(sum: &LinearForm, incidence: &Incidence, fuel: &Fuel) -> Option<Vec<Vec<Vec<i128>>>> {
    sum.0.iter().all(|(&entry, weight)| incidence.follows(entry) && weight.unsigned_abs() <= HEAVIEST).then_some(())?;
    fuel.spend(32 * incidence.effects.iter().flatten().map(Vec::len).sum::<usize>())?;
    let added =
        |amounts: &[(_, i64)]| amounts.iter().map(|&(entry, amount)| sum.weight(entry) * i128::from(amount)).sum();
    let effects = incidence.effects.iter();
    Some(
        effects
            .map(|effect| effect.iter().map(|choice| choice.iter().map(|amounts| added(amounts)).collect()).collect())
            .collect(),
    )
}

/// The most that any transition adds to the sum, or 0.
fn greatest_rise(sum: &LinearForm, incidence: &Incidence, fuel: &Fuel) -> Option<i128> {
    let rise = |transition: &Vec<Vec<i128>>| transition.iter().filter_map(|choice| choice.iter().max()).sum();
    Some(changes(sum, incidence, fuel)?.iter().map(rise).fold(0, i128::max))
}

/// The least total of any goal, if no move raises the sum.
pub fn floor(sum: &LinearForm, incidence: &Incidence, goals: &Goals, fuel: &Fuel) -> Option<i128> {
    (greatest_rise(sum, incidence, fuel)? == 0).then_some(())?;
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
    (greatest_rise(&sum, incidence, fuel)? == 0 && greatest_rise(&sum.negated(), incidence, fuel)? == 0)
        .then_some(Conserved { sum, total, goals })
}

/// The claim that no move raises a sum, or that none changes it, and that so no goal can be reached.
pub fn bound(sum: LinearForm, incidence: &Incidence, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    (greatest_rise(&sum, incidence, fuel)? == 0).then_some(())?;
    let is_constant = greatest_rise(&sum.negated(), incidence, fuel)? == 0;
    let (start, goals) = (sum.total(start), goals.span(&sum, incidence, fuel)?);
    (start < goals.0 || is_constant && start > goals.1).then(|| {
        Proof::new(if is_constant {
            Argument::Constant { sum, start, goals }
        } else {
            Argument::Falling { sum, start, goals }
        })
    })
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
        changes(sum, incidence, fuel)?.iter().all(keeps).then_some(())?;
    }
    let start = sums.iter().map(|sum| sum.total(start)).collect_vec();
    let at_goals = goals.remainders(&sums, modulus, incidence, fuel)?;
    let at_goals = at_goals.iter().map(|rests| rests.iter().map(|&rest| i128::from(rest)).collect_vec()).collect_vec();
    (!at_goals.contains(&start.iter().map(|&total| rest(total)).collect())).then_some(())?;

    let only_total = |sum| goals.span(sum, incidence, fuel).filter(|span| span.0 == span.1).map(|span| span.0);
    let exact: Option<Vec<i128>> = sums.iter().map(only_total).collect();
    let (is_exact, goals) = (exact.is_some(), exact.map_or(at_goals, |totals| vec![totals]));
    Some(Proof::new(Argument::Remainders { sums, modulus, start, goals, is_exact }))
}
