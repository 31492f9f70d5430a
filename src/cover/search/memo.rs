//! Counts by remembering how many solutions each remainder has: its live options, open items and sums.
//!
//! Remainders recur where the covered part has a short border, as in a tiling. So this takes the items in an order that
//! keeps the border short, rather than the scarcest first. A key is the whole remainder, never a hash of it.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use num_bigint::BigUint;

use super::Lane;
use crate::cover::node::Node;
use crate::cover::problem::{Branching, Problem};
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit};

/// It pays once a search without it would have had this many times as many nodes, each of them cheaper.
const LEAST_GAIN: f64 = 32.0;
/// If it does not pay when it has so many entries, it is given up.
const MOST_ON_TRIAL: usize = 1 << 18;
/// Looking a node up and storing it, in nanoseconds; and the bytes of an entry besides its key and digits.
const ENTRY_WORK: u64 = 200;
const ENTRY_BYTES: u64 = 160;

/// The solutions below a node, and the nodes that finding them would take with nothing remembered.
#[derive(Clone, Default)]
struct Tally {
    solutions: BigUint,
    nodes: f64,
}

struct Frame {
    remainder: Box<[u64]>,
    /// The next one last.
    children: Vec<Node>,
    tally: Tally,
}

/// The tallies by remainder, in many tables so that none takes long to grow.
#[derive(Default)]
struct Known {
    shards: Vec<HashMap<Box<[u64]>, Tally>>,
    len: usize,
}

impl Known {
    fn shard(&mut self, remainder: &[u64]) -> &mut HashMap<Box<[u64]>, Tally> {
        const SHARDS: usize = 64;
        self.shards.resize_with(SHARDS, HashMap::default);
        &mut self.shards[FixedState::default().hash_one(remainder) as usize % SHARDS]
    }
}

impl Drop for Known {
    /// Freeing millions of keys would hold up a search that has been told to stop.
    fn drop(&mut self) {
        if self.len > MOST_ON_TRIAL {
            let shards = std::mem::take(&mut self.shards);
            let _ = std::thread::Builder::new().spawn(move || drop(shards));
        }
    }
}

pub struct Memo {
    /// The last one is being counted, if there are frames.
    roots: Lane,
    frames: Vec<Frame>,
    items: Vec<usize>,
    known: Known,
    total: BigUint,
    bytes: u64,
    work: u64,
    /// The nodes that it has met, and those that they stand for.
    nodes: f64,
    plain_nodes: f64,
}

impl Memo {
    pub fn new(problem: &Problem, root: &Node, roots: Lane) -> Self {
        Self {
            roots,
            frames: Vec::new(),
            items: outward(problem, root),
            known: Known::default(),
            total: BigUint::ZERO,
            bytes: 0,
            work: 0,
            nodes: 0.0,
            plain_nodes: 0.0,
        }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn pays(&self) -> bool {
        self.plain_nodes > LEAST_GAIN * self.nodes
    }

    pub fn is_hopeless(&self) -> bool {
        self.known.len > MOST_ON_TRIAL && !self.pays()
    }

    /// Does about so much more work. Gives the count once it is done.
    pub fn advance(&mut self, problem: &Problem, work: u64, budget: &Budget) -> Result<Option<BigUint>, Limit> {
        let held = budget.charge(self.bytes);
        if held.is_err() {
            // What is forgotten can be counted again.
            self.known.shards.clear();
            (self.known.len, self.bytes) = (0, 0);
        }
        let (until, mut meter) = (self.work + work, budget.meter());
        while self.work <= until {
            let next = match self.frames.last_mut() {
                Some(frame) => frame.children.pop(),
                None if let Some((root, _)) = self.roots.last() => Some(root.clone()),
                None => return Ok(Some(self.total.clone())),
            };
            let tally = match next {
                Some(node) => {
                    meter.tick()?;
                    self.enter(problem, node)
                }
                None => self.frames.pop().map(|frame| self.store(frame)),
            };
            let Some(Tally { solutions, nodes }) = tally else { continue };
            if let Some(frame) = self.frames.last_mut() {
                frame.tally.solutions += solutions;
                frame.tally.nodes += nodes;
            } else if let Some((_, weight)) = self.roots.pop() {
                self.total += solutions * weight;
            }
        }
        Ok(None)
    }

    /// A node's tally, if that is known. Otherwise it begins on the node's children.
    fn enter(&mut self, problem: &Problem, mut node: Node) -> Option<Tally> {
        self.nodes += 1.0;
        self.plain_nodes += 1.0;
        let settled = Level::best().run(
            #[inline(always)]
            || problem.settle(&mut node, &mut self.work),
        );
        let branching = match settled {
            None => return Some(Tally { solutions: BigUint::ZERO, nodes: 1.0 }),
            Some(Branching::Solved) => return Some(Tally { solutions: 1u8.into(), nodes: 1.0 }),
            Some(other) => {
                self.items.iter().find(|&&item| node.open.has(item)).map_or(other, |&it| Branching::Item(it))
            }
        };
        self.work += ENTRY_WORK;
        let remainder = problem.remainder(&node);
        if let Some(tally) = self.known.shard(&remainder).get(&remainder) {
            self.plain_nodes += tally.nodes;
            return Some(tally.clone());
        }
        let mut children = Vec::new();
        problem.children(&node, branching, &mut children);
        self.frames.push(Frame { remainder, children, tally: Tally { solutions: BigUint::ZERO, nodes: 1.0 } });
        None
    }

    fn store(&mut self, Frame { remainder, tally, .. }: Frame) -> Tally {
        self.bytes += ENTRY_BYTES + size_of_val(&*remainder) as u64 + tally.solutions.bits() / 8;
        self.known.len += 1;
        self.known.shard(&remainder).insert(remainder, tally.clone());
        tally
    }
}

/// The open items, breadth first from the scarcest: on a board, in diagonals from a corner.
fn outward(problem: &Problem, root: &Node) -> Vec<usize> {
    let (cliques, mut unseen, mut order) = (&problem.cover.cliques, root.open.clone(), Vec::new());
    let mut scarcest_first: Vec<usize> = root.open.iter().collect();
    scarcest_first.sort_by_cached_key(|&item| root.live.count_in(cliques.mask(item)));
    for seed in scarcest_first {
        let mut waiting = VecDeque::from([seed]);
        while let Some(item) = waiting.pop_front() {
            if unseen.has(item) {
                unseen.remove(item);
                order.push(item);
                let beside = root.live.among(cliques.mask(item)).flat_map(|option| cliques.of_option(option));
                waiting.extend(beside.map(|&clique| clique as usize).filter(|&clique| unseen.has(clique)));
            }
        }
    }
    order
}
