//! Searches a plain problem below a node that has few live options, which is where nearly all nodes are.
//!
//! It numbers those options afresh, so that a set of them is a few words that fit in registers. It does so again when
//! few of those are left. The tree is the one that [`Problem::settle`](crate::cover::Problem::settle) would make.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::walk::{Halt, Walk};
use crate::cover::derive::Cliques;
use crate::cover::problem::Node;
use crate::runtime::Threshold;
use crate::runtime::cpu::ones_in;

/// The most live options that it takes.
pub const MOST: Threshold<usize> = Threshold { usual: 512, shrunk: 12 };
/// What a node costs besides its items, in nanoseconds.
const NODE_WORK: u64 = 20;

pub fn knob(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |it| it.parse().unwrap())
}
static AGAIN: std::sync::LazyLock<[usize; 9]> =
    std::sync::LazyLock::new(|| [0, 0, knob("K2", 0), 0, knob("K4", 64), 0, 0, 0, knob("K8", 128)]);

/// The buffers of one thread.
#[derive(Default)]
pub struct Scratch {
    /// The open items of each node on the way down, one list after another.
    items: Vec<u32>,
    /// The options taken on the way down.
    path: Vec<u32>,
    /// For each clique, the last node that took an option of it.
    covered_at: Vec<u64>,
    node: u64,
    /// Room for the cliques' sets, one for each numbering.
    spare_masks: Vec<Vec<u64>>,
    /// The nodes that were left when the work was spent, the next one first.
    left: Vec<Node>,
}

type Set<const W: usize> = [u64; W];

/// A node whose children are being tried.
struct Frame<const W: usize> {
    live: Set<W>,
    untried: Set<W>,
    items: Range<usize>,
    depth: usize,
}

/// The cliques over some options, which are known by their places among those.
struct Numbering<'a, const W: usize> {
    options: &'a [u32],
    masks: &'a [Set<W>],
    cliques: &'a Cliques,
}

/// Searches below a settled node, branching first on this item. Gives the nodes that are left, the next one first.
pub fn search(walk: &mut Walk, base: &Node, item: usize) -> Result<Vec<Node>, Halt> {
    let scratch = &mut walk.scratch;
    scratch.covered_at.resize(walk.problem.cover.cliques.len(), 0);
    scratch.path.clear();
    scratch.items.clear();
    base.open.iter().for_each(|item| scratch.items.push(item as u32));
    let (items, mut options) = (0..scratch.items.len(), Vec::with_capacity(MOST.usual));
    base.live.iter().for_each(|option| options.push(option as u32));
    renumbered(walk, base, &options, items, item)?;
    Ok(std::mem::take(&mut walk.scratch.left))
}

fn renumbered(walk: &mut Walk, base: &Node, options: &[u32], items: Range<usize>, item: usize) -> Result<(), Halt> {
    let mut words = walk.scratch.spare_masks.pop().unwrap_or_default();
    let level = walk.level;
    let result = level.run(
        #[inline(always)]
        || match options.len() {
            0..=64 => at_width::<1>(walk, base, options, &mut words, items, item),
            65..=128 => at_width::<2>(walk, base, options, &mut words, items, item),
            129..=256 => at_width::<4>(walk, base, options, &mut words, items, item),
            _ => at_width::<8>(walk, base, options, &mut words, items, item),
        },
    );
    walk.scratch.spare_masks.push(words);
    result
}

#[inline(always)]
fn at_width<const W: usize>(
    walk: &mut Walk,
    base: &Node,
    options: &[u32],
    words: &mut Vec<u64>,
    items: Range<usize>,
    item: usize,
) -> Result<(), Halt> {
    let cliques = &walk.problem.cover.cliques;
    words.clear();
    words.resize(W * cliques.len(), 0);
    let (masks, mut live) = (words.as_chunks_mut::<W>().0, [0; W]);
    for (place, &option) in options.iter().enumerate() {
        let (word, bit) = (place / 64 % W, 1 << (place % 64));
        live[word] |= bit;
        for &clique in cliques.of_option(option as usize) {
            masks[clique as usize][word] |= bit;
        }
    }
    walk.work += (4 * options.len() + W * cliques.len() / 8) as u64;
    let numbering = Numbering { options, masks, cliques };
    let again = AGAIN[W];

    let mut frames = Vec::with_capacity(16);
    frames.push(Frame { live, untried: masks[item], items, depth: walk.scratch.path.len() });
    while let Some(frame) = frames.last_mut() {
        let Some(place) = first(&frame.untried) else {
            frames.pop();
            continue;
        };
        frame.untried[place / 64 % W] &= !(1 << (place % 64));
        walk.scratch.path.truncate(frame.depth);
        if walk.is_spent() {
            walk.scratch.leave(base, options[place], cliques);
            continue;
        }
        walk.meter.tick()?;
        let (mut live, mut items) = (frame.live, frame.items.clone());
        walk.scratch.node += 1;
        walk.work += NODE_WORK;
        numbering.take(place, &mut live, &mut walk.scratch);
        let Some(item) = numbering.settle(&mut live, &mut items, &mut walk.scratch, &mut walk.work) else { continue };
        if items.is_empty() {
            let path = std::mem::take(&mut walk.scratch.path);
            walk.solved(|| {
                let mut taken = base.taken.clone();
                path.iter().for_each(|&option| taken.insert(option as usize));
                taken
            })?;
            walk.scratch.path = path;
        } else if W > 1 && count(&live) as usize <= again {
            let mut fewer = Vec::with_capacity(again);
            ones_in(live).for_each(|place| fewer.push(options[place]));
            renumbered(walk, base, &fewer, items, item)?;
        } else {
            frames.push(Frame { live, untried: and(&live, &masks[item]), items, depth: walk.scratch.path.len() });
        }
    }
    Ok(())
}

impl Scratch {
    /// Keeps for later the node that the path and one more option lead to.
    #[cold]
    fn leave(&mut self, base: &Node, option: u32, cliques: &Cliques) {
        let mut node = base.with(option as usize, cliques);
        self.path.iter().for_each(|&option| node.take(option as usize, cliques));
        self.left.push(node);
    }
}

impl<const W: usize> Numbering<'_, W> {
    #[inline(always)]
    fn take(&self, place: usize, live: &mut Set<W>, scratch: &mut Scratch) {
        let option = self.options[place];
        scratch.path.push(option);
        for &clique in self.cliques.of_option(option as usize) {
            scratch.covered_at[clique as usize] = scratch.node;
            let mask = &self.masks[clique as usize];
            *live = std::array::from_fn(|word| live[word] & !mask[word]);
        }
    }

    /// Takes every option that is forced, and lists the items that are still open after the parent's. Gives the
    /// scarcest of them, which means nothing if there are none; or `None` at a dead end.
    #[inline(always)]
    fn settle(
        &self,
        live: &mut Set<W>,
        items: &mut Range<usize>,
        scratch: &mut Scratch,
        work: &mut u64,
    ) -> Option<usize> {
        let own = items.end;
        if scratch.items.len() < own + items.len() {
            scratch.items.resize(own + items.len(), 0);
        }
        loop {
            *work += (items.len() * (W + 2) / 4) as u64;
            let (mut scarcest, mut end, mut has_taken) = (u64::MAX, own, false);
            for place in items.clone() {
                let item = scratch.items[place];
                let options = and(live, &self.masks[item as usize]);
                // Which items are covered is as good as random, so it takes no branch on that.
                let is_open = scratch.covered_at[item as usize] != scratch.node;
                let count = select_unpredictable(is_open, count(&options), u32::MAX);
                if count <= 1 {
                    self.take(first(&options)?, live, scratch);
                    has_taken = true;
                    continue;
                }
                scarcest = scarcest.min(u64::from(count) << 32 | u64::from(item));
                scratch.items[end] = item;
                end += usize::from(is_open);
            }
            *items = own..end;
            if !has_taken {
                return Some(scarcest as u32 as usize);
            }
        }
    }
}

#[inline(always)]
fn and<const W: usize>(a: &Set<W>, b: &Set<W>) -> Set<W> {
    std::array::from_fn(|word| a[word] & b[word])
}

#[inline(always)]
fn count<const W: usize>(set: &Set<W>) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

#[inline(always)]
fn first<const W: usize>(set: &Set<W>) -> Option<usize> {
    let mut first = usize::MAX;
    for word in (0..W).rev() {
        first = select_unpredictable(set[word] != 0, 64 * word + set[word].trailing_zeros() as usize, first);
    }
    (first != usize::MAX).then_some(first)
}
