//! Beam search: breadth first, keeping only the most promising positions of each layer.
//!
//! It proves nothing about length. Depth-first search can spend hours under one early mistake, and best-first search
//! drowns in the plateau around one nearly solved position. A beam carries many different positions along, and a wider
//! one gets past more.

use super::index::{Index, lineage};
use super::{Children, Parents, Space, State, Turn};
use crate::runtime::{Budget, Limit, List};

/// Layers that may pass without a better score, besides as many as it took to reach the best.
const PATIENCE: u64 = 64;
/// Parents that are expanded together.
const BATCH: usize = 32;

pub struct Beam<'a, S> {
    /// The positions kept of each layer.
    pub width: usize,
    /// Without a bound, it gives up once its scores stop falling.
    pub max_moves: Option<u64>,
    /// The lower the more promising, and `None` only where no goal can be reached.
    pub score: &'a dyn Fn(&S) -> Option<i64>,
}

/// Breaks ties in a fixed but scattered order. Taking the first met would fill the beam with near twins, and it then
/// needs to be up to sixteen times as wide on the English peg board.
fn scrambled(id: usize) -> u64 {
    (id as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<S: State> Beam<'_, S> {
    /// Gives what it came to, and the least score that it met. It pauses, rather than finds nothing within its bound,
    /// if it had to leave a position out. The start must be no goal.
    pub fn run(&self, space: &dyn Space<State = S>, start: S, budget: &Budget) -> Result<(Turn<Vec<S>>, i64), Limit> {
        let (mut kept, mut kept_parents) = (Index::starting(space, start, budget)?, List::filled(0, 1, budget)?);
        let (mut layer, mut is_whole, mut least, mut least_at) = (0..1, true, i64::MAX, 0);
        let (mut meter, mut made, mut batch) = (budget.meter(), Children::default(), Vec::new());
        for depth in 0..self.max_moves.unwrap_or(u64::MAX) {
            if layer.is_empty() {
                break;
            }
            if self.max_moves.is_none() && depth > 2 * least_at + PATIENCE {
                return Ok((Turn::Paused, least));
            }
            let (mut children, mut parents) = (Index::new(space, 2 * layer.len(), budget)?, List::new(budget));
            while !layer.is_empty() {
                let (first, count) = (layer.start, meter.take(layer.len().min(BATCH))?);
                layer.start += count;
                space.expand(&Parents::plain(&kept[first..layer.start]), &mut made);
                batch
                    .extend(made.states.drain(..).zip(made.origins.drain(..).map(|from| first + from.parent as usize)));
                children.add_all(&mut batch, |_, is_new, parent| if is_new { parents.push(parent) } else { Ok(()) })?;
            }
            let mut ranked = List::new(budget);
            for (id, child) in children.iter().enumerate().filter(|(_, child)| kept.find(child).is_none()) {
                if space.is_goal(child) {
                    let earlier = lineage(parents[id], |place| kept_parents[place]).map(|place| kept[place].clone());
                    return Ok((Turn::Found(earlier.chain([child.clone()]).collect()), least));
                }
                meter.tick()?;
                (self.score)(child).map_or(Ok(()), |score| ranked.push((score, scrambled(id), id)))?;
            }
            if ranked.len() > self.width {
                ranked.select_nth_unstable(self.width);
                ranked.truncate(self.width);
                is_whole = false;
            }
            ranked.sort_unstable();
            if let Some(&(score, ..)) = ranked.first().filter(|best| best.0 < least) {
                (least, least_at) = (score, depth);
            }
            layer = kept.len()..kept.len() + ranked.len();
            let mut chosen = ranked.iter().map(|&(.., id)| (children[id].clone(), parents[id])).collect();
            kept.add_all(&mut chosen, |_, _, parent| kept_parents.push(parent))?;
        }
        Ok((if is_whole { Turn::Exhausted } else { Turn::Paused }, least))
    }
}
