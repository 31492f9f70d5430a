//! Lists solutions as a course does: depth first, undoing the last move wherever a line ends.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::index::{Id, Index};
use super::textbook::Preference;
use super::{Distance, Space, State};
use crate::runtime::{Budget, Limit, List};

/// Which solutions to list. None repeats a position.
#[derive(Clone, Copy)]
pub enum Bound {
    /// The best ones, which are this long.
    Best(Distance),
    Moves(u64),
}

/// No way to a position that is this long, or longer, is worth following.
const UNBOUNDED: Distance = (u128::MAX, 0);

/// Hands over each solution's positions until `each` wants no more, and gives how many there were. Children are tried in
/// the space's order, the most preferred first.
pub fn backtrack<S: State>(
    space: &dyn Space<State = S>,
    start: S,
    bound: Bound,
    prefer: Option<&Preference<S>>,
    budget: &Budget,
    each: &mut dyn FnMut(&[S]) -> ControlFlow<()>,
) -> Result<u64, Limit> {
    let (mut index, mut meter) = (Index::starting(space, start, budget)?, budget.meter());
    let mut too_long = List::filled(UNBOUNDED, 1, budget)?;
    // Each position of the line, with the number of solutions when it was entered; and each to try, with its distance.
    let (mut line, mut stack) = (List::<(Id, Distance, u64)>::new(budget), List::filled((0, (0, 0)), 1, budget)?);
    let (mut listed, mut children) = (0, Vec::new());
    while let Some((id, distance)) = stack.pop() {
        while line.len() as u64 > distance.1 {
            let (left, (cost, moves), before) = line.pop().expect("the line is not empty");
            // Sound: each part of a best solution is a best way to its end, so a position that gave none at some distance
            // gives none at that or more, and one that gave some gives none at more.
            too_long[left] = match bound {
                Bound::Best(_) => (cost, moves + u64::from(listed > before)),
                Bound::Moves(_) => UNBOUNDED,
            };
        }
        let is_within = match bound {
            Bound::Best(best) => distance <= best,
            Bound::Moves(most) => distance.1 <= most,
        };
        if !is_within || distance >= too_long[id] {
            continue;
        }
        line.push((id, distance, listed))?;
        too_long[id] = distance;
        if space.is_goal(&index[id]) {
            listed += 1;
            if each(&line.iter().map(|&(id, ..)| index[id].clone()).collect_vec()).is_break() {
                break;
            }
            continue;
        }
        meter.tick()?;
        // Instances that lead to one position are one move, the cheapest.
        space.successors(&index[id], &mut |child, cost| match children.iter_mut().find(|(other, _)| *other == child) {
            Some((_, least)) => *least = cost.min(*least),
            None => children.push((child, cost)),
        });
        if let Some(prefer) = prefer {
            children.sort_by_cached_key(|(child, _)| Reverse(prefer(child)));
        }
        children.reverse();
        index.add_all(&mut children, |child, is_new, cost| {
            if is_new {
                too_long.push(UNBOUNDED)?;
            }
            stack.push((child, (distance.0 + u128::from(cost), distance.1 + 1)))
        })?;
    }
    Ok(listed)
}
