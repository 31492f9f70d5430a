//! Finds where the order of a rule's instances matters.
//!
//! A call carries out the first instance that applies, and a mirror reverses the order of the cells. So gravity would
//! have no mirror image, were it not that things which fall side by side land alike in any order.

use itertools::Itertools;

use crate::analysis::flow;
use crate::model::{CallId, CellId};
use crate::runtime::Fuel;
use crate::table::{Change, Codes, Rule, Transition};

/// The pairs of a call's transitions whose order may decide what the call does, the earlier first.
///
/// Sound: order cannot matter between two that never both apply. Nor can it at all if the call only repeats itself
/// until nothing applies, and any two that may both apply leave each other's cells alone: every order then ends in
/// the same position, after as many steps (Newman's diamond property, 1942).
pub fn priorities(call: CallId, rules: &[Rule], fuel: &Fuel) -> Option<Vec<[usize; 2]>> {
    let cells = rules.iter().map(|rule| written_and_used(&rule.body)).collect_vec();
    let disturbs =
        |one: usize, other: usize| cells[one].0.iter().any(|cell| cells[other].1.binary_search(cell).is_ok());
    let may_both_apply = |&[one, other]: &[usize; 2]| {
        let allows =
            |(cell, codes): &(CellId, Codes)| codes.iter().any(|&code| rules[other].body.guard.allows(*cell, code));
        rules[one].body.guard.tests.iter().all(allows)
    };
    let mut is_confluent = rules.iter().all(|rule| *rule.calls == [call]);
    let mut pairs = Vec::new();
    for pair @ [one, other] in (0..rules.len()).array_combinations() {
        fuel.spend(8 * cells[one].1.len())?;
        if may_both_apply(&pair) {
            is_confluent = is_confluent && !disturbs(one, other) && !disturbs(other, one);
            fuel.hold(2 * size_of_val(&pair))?;
            pairs.push(pair);
        }
    }
    Some(if is_confluent { Vec::new() } else { pairs })
}

/// The cells that a transition writes; and in order, all that it reads or writes.
fn written_and_used(transition: &Transition) -> (Vec<CellId>, Vec<CellId>) {
    let Transition { guard, changes, residue, .. } = transition;
    let written = flow::written(transition).collect_vec();
    let mut used = written.clone();
    used.extend(guard.tests.iter().map(|(cell, _)| cell));
    used.extend(guard.residue.iter().flat_map(|term| term.cells()));
    used.extend(residue.iter().flat_map(|write| write.cells()));
    for (_, change) in changes {
        if let Change::Copy(source) = change {
            used.push(*source);
        }
    }
    used.sort_unstable();
    (written, used)
}
