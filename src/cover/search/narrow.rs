//! Searches a plain problem below a node that has few live options, which is where nearly all nodes are.
//!
//! It numbers those options afresh, so that a set of them is a few words that fit in registers. It may do so again when
//! few of those are left. The tree is the one that [`Problem::settle`](crate::cover::Problem::settle) would make.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::walk::{Halt, Walk};
use crate::cover::derive::Cliques;
use crate::cover::node::Node;
use crate::runtime::Threshold;
use crate::runtime::cpu::ones_in;

/// The most live options that it takes.
pub const MOST: Threshold<usize> = Threshold { usual: 512, shrunk: 12 };
/// What a node costs besides its items, in nanoseconds.
const NODE_WORK: u64 = 40;

/// The buffers of one thread.
#[derive(Default)]
pub struct Scratch {
    /// The open items of each node on the way down, one list after another.
    items: Vec<u32>,
    /// The options taken before the latest numbering.
    path: Vec<u32>,
    /// Room for the cliques' sets, one for each numbering.
    spare_masks: Vec<Vec<u64>>,
    /// The nodes that were left when the work was spent, the next one first.
    left: Vec<Node>,
}

type Set<const W: usize> = [u64; W];

/// A node, in one numbering.
#[derive(Clone, Copy)]
struct Sets<const W: usize> {
    live: Set<W>,
    taken: Set<W>,
}

/// A node whose children are being tried.
struct Frame<const W: usize> {
    sets: Sets<W>,
    untried: Set<W>,
    items: Range<usize>,
}

/// The cliques over some options, which are known by their places among those.
struct Numbering<'a, const W: usize> {
    options: &'a [u32],
    masks: &'a [Set<W>],
    cliques: &'a Cliques,
}

/// Searches below a settled node, branching first on this item. Gives the nodes that are left, the next one first.
pub fn search(walk: &mut Walk, base: &Node, item: usize) -> Result<Vec<Node>, Halt> {
    let items = &mut walk.scratch.items;
    items.clear();
    base.open.iter().for_each(|item| items.push(item as u32));
    let (items, mut options) = (0..items.len(), Vec::with_capacity(MOST.usual));
    base.live.iter().for_each(|option| options.push(option as u32));
    renumbered(walk, base, &options, items, item)?;
    Ok(std::mem::take(&mut walk.scratch.left))
}

fn renumbered(walk: &mut Walk, base: &Node, options: &[u32], items: Range<usize>, item: usize) -> Result<(), Halt> {
    let (level, mut words) = (walk.level, walk.scratch.spare_masks.pop().unwrap_or_default());
    macro_rules! at {
        ($width:literal) => {
            level.run(
                #[inline(always)]
                || {
                    Numbering::<$width>::new(options, &mut words, &walk.problem.cover.cliques)
                        .search(walk, base, items, item)
                },
            )
        };
    }
    let result = match options.len() {
        0..=64 => at!(1),
        65..=128 => at!(2),
        129..=256 => at!(4),
        _ => at!(8),
    };
    walk.scratch.spare_masks.push(words);
    result
}

impl<'a, const W: usize> Numbering<'a, W> {
    #[inline(always)]
    fn new(options: &'a [u32], words: &'a mut Vec<u64>, cliques: &'a Cliques) -> Self {
        words.clear();
        words.resize(W * cliques.len(), 0);
        let masks = words.as_chunks_mut::<W>().0;
        for (place, &option) in options.iter().enumerate() {
            for &clique in cliques.of_option(option as usize) {
                masks[clique as usize][place / 64 % W] |= 1 << (place % 64);
            }
        }
        Self { options, masks, cliques }
    }

    #[inline(always)]
    fn search(&self, walk: &mut Walk, base: &Node, items: Range<usize>, item: usize) -> Result<(), Halt> {
        walk.work += (6 * self.options.len() + W * self.masks.len() / 8) as u64;
        let live =
            std::array::from_fn(|word| !u64::MAX.unbounded_shl(self.options.len().saturating_sub(64 * word) as u32));
        let mut frames = Vec::with_capacity(16);
        frames.push(Frame { sets: Sets { live, taken: [0; W] }, untried: self.masks[item], items });
        while let Some(frame) = frames.last_mut() {
            let (place, items) = (first(frame.untried), frame.items.clone());
            let sets = self.with(frame.sets, place);
            frame.untried = zip(frame.untried, sets.taken, |untried, taken| untried & !taken);
            if is_empty(frame.untried) {
                frames.pop();
            }
            if walk.is_spent() {
                let node = self.node(base, &walk.scratch.path, sets.taken);
                walk.scratch.left.push(node);
                continue;
            }
            walk.meter.tick()?;
            let Some((sets, items, item)) = self.settle(sets, items, &mut walk.scratch.items, &mut walk.work) else {
                continue;
            };
            if items.is_empty() {
                walk.solved(|walk| self.node(base, &walk.scratch.path, sets.taken).taken)?;
            } else if W == 4 && count(sets.live) <= 64 {
                // At other widths it costs more than it saves, on queens, pentominoes and sudokus alike.
                let depth = walk.scratch.path.len();
                ones_in(sets.taken).for_each(|place| walk.scratch.path.push(self.options[place]));
                let mut fewer = Vec::with_capacity(64);
                ones_in(sets.live).for_each(|place| fewer.push(self.options[place]));
                renumbered(walk, base, &fewer, items, item)?;
                walk.scratch.path.truncate(depth);
            } else {
                frames.push(Frame { sets, untried: zip(sets.live, self.masks[item], |a, b| a & b), items });
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn with(&self, Sets { live, taken }: Sets<W>, place: usize) -> Sets<W> {
        let mut rivals = [0; W];
        for &clique in self.cliques.of_option(self.options[place] as usize) {
            rivals = zip(rivals, self.masks[clique as usize], |a, b| a | b);
        }
        let own = std::array::from_fn(|word| u64::from(word == place / 64) << (place % 64));
        Sets { live: zip(live, rivals, |live, rivals| live & !rivals), taken: zip(taken, own, |a, b| a | b) }
    }

    /// Takes every option that is forced, and lists the items that are still open after the parent's. Gives the
    /// scarcest of them, which means nothing if there are none; or `None` at a dead end.
    #[inline(always)]
    fn settle(
        &self,
        mut sets: Sets<W>,
        mut open: Range<usize>,
        items: &mut Vec<u32>,
        work: &mut u64,
    ) -> Option<(Sets<W>, Range<usize>, usize)> {
        let own = open.end;
        if items.len() < own + open.len() {
            items.resize(own + open.len(), 0);
        }
        let items = &mut items[..];
        *work += NODE_WORK;
        loop {
            if W == 8 {
                // Most nodes are dead ends, and on wide sets that is far quicker to see than to count.
                let left = zip(sets.live, sets.taken, |a, b| a | b);
                let has_any = |&item: &u32| !is_empty(zip(left, self.masks[item as usize], |a, b| a & b));
                if !items[open.clone()].iter().all(has_any) {
                    return None;
                }
            }
            *work += (open.len() * (W + 2) / 2) as u64;
            let (mut scarcest, mut end, mut has_taken) = (u64::MAX, own, false);
            for place in open {
                let (item, mask) = (items[place], self.masks[items[place] as usize]);
                let options = zip(sets.live, mask, |a, b| a & b);
                // Which items are covered is as good as random, so it takes no branch on that.
                let is_open = is_empty(zip(sets.taken, mask, |a, b| a & b));
                let count = select_unpredictable(is_open, count(options), u32::MAX);
                if count <= 1 {
                    if count == 0 {
                        return None;
                    }
                    (sets, has_taken) = (self.with(sets, first(options)), true);
                    continue;
                }
                scarcest = scarcest.min(u64::from(count) << 32 | u64::from(item));
                items[end] = item;
                end += usize::from(is_open);
            }
            open = own..end;
            if !has_taken {
                return Some((sets, open, scarcest as u32 as usize));
            }
        }
    }

    /// The whole node that has the options of a path and these.
    #[inline(never)]
    fn node(&self, base: &Node, path: &[u32], taken: Set<W>) -> Node {
        let mut node = base.clone();
        let options = path.iter().copied().chain(ones_in(taken).map(|place| self.options[place]));
        options.for_each(|option| node.take(option as usize, self.cliques));
        node
    }
}

#[inline(always)]
fn zip<const W: usize>(mut a: Set<W>, b: Set<W>, join: impl Fn(u64, u64) -> u64) -> Set<W> {
    for word in 0..W {
        a[word] = join(a[word], b[word]);
    }
    a
}

#[inline(always)]
fn is_empty<const W: usize>(set: Set<W>) -> bool {
    set.iter().fold(0, |any, word| any | word) == 0
}

#[inline(always)]
fn count<const W: usize>(set: Set<W>) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

/// The least member of a set that has one.
#[inline(always)]
fn first<const W: usize>(set: Set<W>) -> usize {
    let mut first = 0;
    for word in (0..W).rev() {
        first = select_unpredictable(set[word] != 0, 64 * word + set[word].trailing_zeros() as usize, first);
    }
    first
}
