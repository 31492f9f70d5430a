//! A cover from one start, and what follows at a node of its search without branching.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Cache;
use super::bits::Bits;
use super::derive::{Cover, Origin, Supply, Waste};
use super::node::Node;
use super::tuples::Check;
use crate::model::{Model, Position};
use crate::runtime::{Budget, Limit};
use crate::table::Code;

/// What a node costs besides its items, and what looking at one option of a sum does, in nanoseconds.
const NODE_WORK: u64 = 100;
const WEIGHT_WORK: u64 = 3;

/// What a settled node is split by.
#[derive(Clone, Copy)]
pub enum Branching {
    /// Nothing: it is a solution.
    Solved,
    /// Which option of this item is taken.
    Item(usize),
    /// Whether this option is.
    Option(usize),
}

/// What the options must still add to a sum: from `need` to `room`.
#[derive(Clone, Copy)]
struct Bounds {
    sum: usize,
    need: i64,
    room: i64,
}

pub struct Problem {
    pub(super) cover: Arc<Cover>,
    pub(super) start: Position,
    /// `None` if counting shows that there is no solution.
    pub(super) root: Option<Node>,
    /// The sums that the items do not see to.
    bounds: Vec<Bounds>,
    checks: Vec<Check>,
    length: u64,
    /// Where solutions differ in length: the most moves that one could have. The last of the bounds is then the waste.
    longest: Option<u64>,
}

impl Problem {
    /// `None` unless the moves only fill blanks, and either every solution has as many or each fills a required cell.
    pub fn of(model: &Model, start: &Position, cache: &Cache, budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(cover) = cache.cover(model, budget)? else { return Ok(None) };
        let Some(codes) = cover.options.layout.codes(start) else { return Ok(None) };
        let (start, bounds, checks) = (start.clone(), Vec::new(), Vec::new());
        let mut problem = Self { cover, start, root: None, bounds, checks, length: 0, longest: None };
        let Some((root, length)) = problem.counted(&codes) else { return Ok(Some(problem)) };
        let Some(length) = length.or_else(|| problem.shortest(&codes)) else { return Ok(None) };
        problem.checks = Check::all(&problem.cover, &codes, &root.live, budget)?;
        Ok(Some(Self { root: Some(root), length, ..problem }))
    }

    /// Asks for solutions of the fewest moves that could fill the required cells, and gives that number.
    fn shortest(&mut self, start: &[Code]) -> Option<u64> {
        let Waste { filled, sum } = self.cover.waste.as_ref()?;
        let (blank, lightest) = (filled.most - filled.total_at(start), filled.weights.iter().map(|it| it.1).min()?);
        let length = (blank + filled.heaviest - 1) / filled.heaviest;
        let waste = length * filled.heaviest - blank;
        self.bounds.push(Bounds { sum: *sum, need: waste, room: waste });
        self.longest = Some((blank / lightest) as u64);
        Some(length as u64)
    }

    /// Asks for solutions of one move more, if there could be any.
    pub(super) fn lengthen(&mut self) -> Option<()> {
        if self.length >= self.longest? {
            return None;
        }
        let (waste, more) = (self.bounds.last_mut()?, self.cover.waste.as_ref()?.filled.heaviest);
        (self.length, waste.need, waste.room) = (self.length + 1, waste.need + more, waste.room + more);
        Some(())
    }

    /// Whether the solutions that it asks for are all that the puzzle has, and in every order.
    pub fn is_whole(&self) -> bool {
        self.is_order_free() && self.longest.is_none()
    }

    /// The moves of every solution that it asks for.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// What each move costs.
    pub fn cost(&self) -> u64 {
        self.cover.options.cost
    }

    /// Whether every order of a solution's moves is legal.
    pub fn is_order_free(&self) -> bool {
        self.cover.is_order_free
    }

    /// The orders of a solution's moves, legal or not.
    pub fn orders(&self) -> BigUint {
        (1..=self.length).product()
    }

    /// Whether its items and cliques say all that it asks.
    pub(super) fn is_plain(&self) -> bool {
        self.bounds.is_empty() && self.checks.is_empty()
    }

    /// Whether a set of options is a solution whenever it meets the items, the cliques and the sums.
    pub(super) fn has_only_sums(&self) -> bool {
        self.checks.is_empty() && self.is_order_free()
    }

    /// The root with its items, and the length if that is fixed. `None` if there is no solution.
    fn counted(&mut self, start: &[Code]) -> Option<(Node, Option<u64>)> {
        let Cover { options, cliques, sums, .. } = &*self.cover;
        let mut root = Node::new(self.cover.viable.clone(), options.len(), cliques);
        for (cell, &code) in start.iter().enumerate() {
            root.live.remove_all(&self.cover.ruled_out[cell][code as usize]);
            let clashes = &self.cover.clashes[cell][code as usize];
            if clashes.iter().any(|&(other, code)| start[other.index()] == code) {
                return None;
            }
        }
        let mut all = Vec::with_capacity(sums.len());
        for (place, sum) in sums.iter().enumerate() {
            let total = sum.total_at(start);
            if total > sum.most && sum.origin != Origin::Guard {
                return None;
            }
            let room = (sum.most - total).max(0);
            if room < sum.heaviest {
                sum.weights.iter().filter(|weight| weight.1 > room).for_each(|weight| root.live.remove(weight.0));
            }
            all.push(Bounds { sum: place, need: sum.least - total, room });
        }
        // Options that are dropped after this can only leave an item with none, which is a dead end.
        let (mut has_live, mut length) = (Bits::none(cliques.len()), None);
        cliques.masks().enumerate().for_each(|(clique, mask)| has_live.insert_if(clique, root.live.meets(mask)));
        for (sum, bounds @ Bounds { need, room, .. }) in sums.iter().zip(all) {
            let has_every_move = sum.weights.len() == options.len();
            let mut is_met = sum.origin == Origin::Implied;
            for parts in &sum.partitions {
                let capacity: i64 = parts.iter().map(|part| i64::from(has_live.has(part.clique)) * part.heaviest).sum();
                if capacity < need {
                    return None;
                }
                is_met |= capacity <= room && (capacity == need || need <= 0);
                if capacity == need {
                    let mut items = 0;
                    for part in parts {
                        let is_item = has_live.has(part.clique);
                        root.open.insert_if(part.clique, is_item);
                        root.live.remove_all(&part.lighter);
                        items += u64::from(is_item);
                    }
                    if has_every_move {
                        length.get_or_insert(items);
                    }
                }
            }
            if length.is_none()
                && has_every_move
                && sum.least == sum.most
                && let Some(weight) = sum.even_weight()
            {
                if need % weight != 0 {
                    return None;
                }
                length = Some(u64::try_from(need / weight).ok()?);
            }
            if !is_met {
                self.bounds.push(bounds);
            }
        }
        if let Some(Supply { cells, demands }) = &self.cover.supply {
            let demand: usize = demands.iter().filter(|demand| root.open.has(demand.0)).map(|demand| demand.1).sum();
            let cells = cells.iter().filter(|&&cell| has_live.has(cell));
            let spare = cells.clone().count().checked_sub(demand)?;
            if spare == 0 {
                cells.for_each(|&cell| root.open.insert(cell));
            }
        }
        Some((root, length))
    }

    /// Takes every option that is forced, and drops those that the sums and tests rule out. `None` at a dead end.
    ///
    /// Where it ends does not depend on the order of its steps. Among the scarcest items it picks the first.
    #[inline(always)]
    pub(super) fn settle(&self, node: &mut Node, work: &mut u64) -> Option<Branching> {
        *work += NODE_WORK;
        loop {
            let scarcest = node.take_forced(&self.cover.cliques, work)?;
            if self.is_plain() {
                return Some(scarcest.map_or(Branching::Solved, Branching::Item));
            }
            let size = |node: &Node| (node.live.len(), node.open.len());
            let before = size(node);
            let tightest = self.narrow(node, work)?;
            if size(node) == before {
                let option = || tightest.or(node.live.iter().next()).map_or(Branching::Solved, Branching::Option);
                return Some(scarcest.map_or_else(option, Branching::Item));
            }
        }
    }

    /// Applies each sum and test once. Gives an option of the sum that has the least to spare, if one still needs any.
    fn narrow(&self, node: &mut Node, work: &mut u64) -> Option<Option<usize>> {
        let mut tightest = None;
        for bounds in &self.bounds {
            let sum = &self.cover.sums[bounds.sum];
            let added = node.added_to(sum);
            for parts in &sum.partitions {
                *work += WEIGHT_WORK * sum.weights.len() as u64;
                let spare = node.keep_within(parts, bounds.need - added, bounds.room - added)?;
                if bounds.need > added && tightest.is_none_or(|(least, _)| spare < least) {
                    tightest = Some((spare, sum));
                }
            }
        }
        if !self.checks.is_empty() {
            // After the first time, a test is applied only if one of its options has been lost since.
            let mut lost = node.checked.replace(node.live.clone());
            if let Some(lost) = &mut lost {
                lost.subtract(&node.live);
            }
            for check in self.checks.iter().filter(|check| lost.as_ref().is_none_or(|lost| check.reads(lost))) {
                check.narrow(node, work)?;
            }
        }
        Some(tightest.and_then(|(_, sum)| sum.weights.iter().map(|weight| weight.0).find(|&it| node.live.has(it))))
    }

    /// A settled node's children, the last first.
    pub(super) fn children(&self, node: &Node, branching: Branching, into: &mut Vec<Node>) {
        let (cliques, first) = (&self.cover.cliques, into.len());
        match branching {
            Branching::Solved => {}
            Branching::Item(item) => into.extend(node.live.among(cliques.mask(item)).map(|it| node.with(it, cliques))),
            Branching::Option(option) => {
                let mut without = node.clone();
                without.live.remove(option);
                into.extend([node.with(option, cliques), without]);
            }
        }
        into[first..].reverse();
    }

    /// All that the rest of the search depends on, where there are only sums.
    pub(super) fn remainder(&self, node: &Node) -> Box<[u64]> {
        let added = self.bounds.iter().map(|bounds| node.added_to(&self.cover.sums[bounds.sum]) as u64);
        node.live.words().iter().chain(node.open.words()).copied().chain(added).collect()
    }
}
