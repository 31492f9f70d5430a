//! Checks claims about weighted sums.

use itertools::Itertools;

use super::{Argument, Proof};
use crate::analysis::linear::{Goals, Incidence, LinearForm};
use crate::model::Position;
use crate::runtime::Fuel;

/// Keeps every total far from overflow.
const HEAVIEST: u64 = 1 << 32;

/// For each transition, for each of its independent choices, what each option adds to the sum.
pub fn changes(tally: &LinearForm, incidence: &Incidence, fuel: &Fuel) -> Option<Vec<Vec<Vec<i128>>>> {
    tally
        .0
        .iter()
        .all(|(&entry, weight)| incidence.follows(entry) && weight.unsigned_abs() <= HEAVIEST)
        .then_some(())?;
    fuel.spend(32 * incidence.effects.iter().flatten().map(Vec::len).sum::<usize>())?;
    let added =
        |amounts: &[(_, i64)]| amounts.iter().map(|&(entry, amount)| tally.weight(entry) * i128::from(amount)).sum();
    let effects = incidence.effects.iter();
    Some(
        effects
            .map(|effect| effect.iter().map(|choice| choice.iter().map(|amounts| added(amounts)).collect()).collect())
            .collect(),
    )
}

/// The most that any transition adds to the sum, or 0.
fn greatest_rise(tally: &LinearForm, incidence: &Incidence, fuel: &Fuel) -> Option<i128> {
    let rise = |transition: &Vec<Vec<i128>>| transition.iter().filter_map(|choice| choice.iter().max()).sum();
    Some(changes(tally, incidence, fuel)?.iter().map(rise).fold(0, i128::max))
}

/// The least total of any goal, if no move raises the sum.
pub fn floor(tally: &LinearForm, incidence: &Incidence, goals: &Goals, fuel: &Fuel) -> Option<i128> {
    (greatest_rise(tally, incidence, fuel)? == 0).then_some(())?;
    Some(goals.span(tally, incidence, fuel)?.0)
}

/// A total that no move changes, and the goals that have it.
pub struct Conserved {
    tally: LinearForm,
    total: i128,
    pub goals: Goals,
}

impl Conserved {
    /// The proof against all goals, from one against those that have this total.
    pub fn leading_to(&self, proof: Proof) -> Proof {
        Proof { conserved: Some((self.tally.clone(), self.total)), ..proof }
    }
}

/// The claim that no move changes a sum, and that this decides cells that the goal leaves open.
pub fn conserved(
    tally: LinearForm,
    incidence: &Incidence,
    goals: &Goals,
    start: &Position,
    fuel: &Fuel,
) -> Option<Conserved> {
    let total = tally.total(start);
    let goals = goals.with_total(&tally, total, incidence, fuel)?;
    (greatest_rise(&tally, incidence, fuel)? == 0 && greatest_rise(&tally.negated(), incidence, fuel)? == 0)
        .then_some(Conserved { tally, total, goals })
}

/// The claim that no move raises a sum, or that none changes it, and that so no goal can be reached.
pub fn bound(tally: LinearForm, incidence: &Incidence, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    (greatest_rise(&tally, incidence, fuel)? == 0).then_some(())?;
    let is_constant = greatest_rise(&tally.negated(), incidence, fuel)? == 0;
    let (start, goals) = (tally.total(start), goals.span(&tally, incidence, fuel)?);
    (start < goals.0 || is_constant && start > goals.1).then(|| {
        Proof::new(if is_constant {
            Argument::Constant { tally, start, goals }
        } else {
            Argument::Falling { tally, start, goals }
        })
    })
}

/// The claim that no move changes the remainders of these sums, and that no goal has the same as the start.
pub fn remainders(
    tallies: Vec<LinearForm>,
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
    for tally in &tallies {
        changes(tally, incidence, fuel)?.iter().all(keeps).then_some(())?;
    }
    let start = tallies.iter().map(|tally| tally.total(start)).collect_vec();
    let at_goals = goals.remainders(&tallies, modulus, incidence, fuel)?;
    let at_goals = at_goals.iter().map(|rests| rests.iter().map(|&rest| i128::from(rest)).collect_vec()).collect_vec();
    (!at_goals.contains(&start.iter().map(|&total| rest(total)).collect())).then_some(())?;

    let only_total = |tally| goals.span(tally, incidence, fuel).filter(|span| span.0 == span.1).map(|span| span.0);
    let exact: Option<Vec<i128>> = tallies.iter().map(only_total).collect();
    let (is_exact, goals) = (exact.is_some(), exact.map_or(at_goals, |totals| vec![totals]));
    Some(Proof::new(Argument::Remainders { tallies, modulus, start, goals, is_exact }))
}
