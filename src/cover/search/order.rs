//! Finds an order in which the interpreter allows a set of moves. Mostly the first move that applies will always do.

use foldhash::HashSet;

use crate::cover::bits::Bits;
use crate::model::{InstanceId, Model, Position};
use crate::runtime::{Budget, Limit};

/// A set with more dead ends than this counts as a lack of memory, which leaves the question to other methods.
const MOST_DEAD_ENDS: usize = 1 << 16;
/// About what one of the interpreter's steps costs.
const STEP_WORK: u64 = 500;

pub fn legal(
    model: &Model,
    start: &Position,
    moves: &[InstanceId],
    work: &mut u64,
    budget: &Budget,
) -> Result<Option<Vec<InstanceId>>, Limit> {
    let mut charge = budget.charge((moves.len() * size_of_val(start.values())) as u64)?;
    let (mut unplayed, mut dead_ends) = (Bits::of(0..moves.len(), moves.len()), HashSet::default());
    // Each move played so far, with the position after it; and the next move to try.
    let (mut line, mut next) = (Vec::<(usize, Position)>::new(), 0);
    for turn in 1.. {
        budget.poll_at(turn)?;
        if line.len() == moves.len() {
            break;
        }
        let Some(tried) = (next..moves.len()).find(|&place| unplayed.has(place)) else {
            let Some((last, _)) = line.pop() else { return Ok(None) };
            if dead_ends.len() == MOST_DEAD_ENDS {
                return Err(Limit::Memory);
            }
            charge.add(48 + moves.len() as u64 / 8)?;
            dead_ends.insert(unplayed.clone());
            unplayed.insert(last);
            next = last + 1;
            continue;
        };
        *work += STEP_WORK;
        unplayed.remove(tried);
        match model.apply(line.last().map_or(start, |(_, position)| position), moves[tried]) {
            Ok(step) if !dead_ends.contains(&unplayed) => {
                line.push((tried, step.position));
                next = 0;
            }
            _ => {
                unplayed.insert(tried);
                next = tried + 1;
            }
        }
    }
    Ok(Some(line.into_iter().map(|(place, _)| moves[place]).collect()))
}
