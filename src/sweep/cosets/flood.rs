//! The layers of a coset sweep: each block that is not full takes in what its changed neighbours hold.
//!
//! A block holds every position met so far, not only the newest, so the depth of a position is the layer at which
//! its bit appears. There are two copies of each block. A layer reads the copies that the last one wrote, and
//! writes the others; a thread writes only the blocks of its own task, so nothing needs a lock.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::{Itertools, izip};

use super::factor::{Edge, Edges};
use super::labels::{Direction, Labels};
use super::{Address, Cosets};
use crate::runtime::cpu::{self, ones_in};
use crate::runtime::{Limit, List, Threshold, Zeros};
use crate::sweep::scatter;

/// Words in the blocks of one task: enough to repay handing it out, few enough to share a layer evenly.
const TASK_WORDS: Threshold<usize> = Threshold { usual: 1 << 15, shrunk: 8 };
/// A layer with fewer positions than this stays on one thread.
const FEWEST_SHARED: Threshold<u64> = Threshold { usual: 1 << 12, shrunk: 0 };

/// How far ahead to start loading blocks, once a side has more words than a cache holds.
const AHEAD_WORDS: usize = 256;
const CACHED_WORDS: usize = 1 << 17;
const LINE_WORDS: usize = 8;

#[derive(Clone, Copy, Default)]
struct Filling {
    /// How many positions the block holds. If none, neither copy is read.
    count: u32,
    /// The copy that is up to date.
    side: u8,
}

/// What a layer writes beside its copies, and the next one reads.
struct Side<'a> {
    changed: List<'a, bool>,
    /// The blocks that have a neighbour among the changed.
    due: List<'a, AtomicBool>,
}

pub struct Flood<'a> {
    cosets: &'a Cosets<'a>,
    direction: Direction,
    /// The edges that lead into each block.
    pub arrivals: Edges<'a>,
    labels: Labels<'a>,
    /// Every block's first copy, then every block's second.
    words: Zeros<'a, u64>,
    sides: [Side<'a>; 2],
    /// The side that the last layer wrote.
    last: usize,
    fillings: List<'a, Filling>,
    /// How many positions the last layer has.
    layer: u64,
    /// The first position of the deepest layer.
    pub farthest: Address,
}

/// One pass over the blocks, as all threads see it.
struct Pass<'p> {
    /// Words in a block.
    words: usize,
    /// The side that it writes.
    side: u8,
    sources: &'p Edges<'p>,
    targets: &'p Edges<'p>,
    labels: &'p Labels<'p>,
    old: &'p [u64],
    was_changed: &'p [bool],
    is_due: &'p [AtomicBool],
    will_be_due: &'p [AtomicBool],
}

/// One thread's run of blocks.
struct Task<'t> {
    first: usize,
    new: &'t mut [u64],
    changed: &'t mut [bool],
    fillings: &'t mut [Filling],
    found: Found,
}

#[derive(Clone, Copy, Default)]
struct Found {
    count: u64,
    first: Option<Address>,
}

impl<'a> Flood<'a> {
    /// A sweep from the start.
    pub fn new(cosets: &'a Cosets<'a>) -> Result<Self, Limit> {
        let (blocks, budget) = (cosets.blocks.len(), cosets.budget);
        let side = || {
            let mut due = List::new(budget);
            due.reserve(blocks)?.resize_with(blocks, AtomicBool::default);
            Ok(Side { changed: List::filled(false, blocks, budget)?, due })
        };
        let mut flood = Self {
            cosets,
            direction: Direction::Forward,
            arrivals: cosets.blocks.edges.reversed(budget)?,
            labels: Labels::new(cosets, Direction::Forward)?,
            words: Zeros::new(2 * blocks * cosets.block_words(), budget)?,
            sides: [side()?, side()?],
            last: 0,
            fillings: List::filled(Filling::default(), blocks, budget)?,
            layer: 1,
            farthest: Address { block: 0, bit: cosets.bits.start },
        };
        let (first, start) = (&mut flood.sides[0], cosets.bits.start);
        flood.words[start / 64] = 1 << (start % 64);
        flood.fillings[0].count = 1;
        first.changed[0] = true;
        for edge in cosets.blocks.edges.of(0) {
            first.due[edge.end as usize].store(true, Relaxed);
        }
        Ok(flood)
    }

    /// The positions of a block that it has met.
    pub fn met(&self, block: usize) -> Option<&[u64]> {
        let (Filling { count, side }, words) = (self.fillings[block], self.cosets.block_words());
        (count > 0).then(|| &self.words[(usize::from(side) * self.fillings.len() + block) * words..][..words])
    }

    /// The blocks that the last layer added to.
    pub fn changed(&self) -> impl Iterator<Item = usize> {
        self.sides[self.last].changed.iter().positions(|&is_changed| is_changed)
    }

    /// Forgets all but some positions, which become the first layer of a sweep against the moves. Gives how many.
    ///
    /// Each task makes its own `select`, which is given a block and the positions met there, and sets the bits
    /// of those to keep. It says whether it set any.
    pub fn keep_only<F>(&mut self, select: impl Fn() -> F + Sync) -> Result<u64, Limit>
    where
        F: FnMut(usize, &[u64], &mut [u64]) -> bool,
    {
        self.direction = Direction::Backward;
        // This pass reads every block, so it is always worth sharing between threads.
        self.layer = u64::MAX;
        self.pass(|pass, task| {
            let (mut select, mut kept) = (select(), vec![0; pass.words]);
            for index in 0..task.fillings.len() {
                if task.fillings[index].count > 0 {
                    let is_any = select(task.first + index, task.held(pass, index), &mut kept);
                    task.fillings[index].count = 0;
                    if is_any {
                        task.new[index * pass.words..][..pass.words].copy_from_slice(&kept);
                        kept.fill(0);
                        task.record(pass, index, &kept);
                    }
                }
            }
        })
    }

    /// Call this after [`Flood::keep_only`], before any further layer.
    pub fn reverse_moves(&mut self) -> Result<(), Limit> {
        self.labels = Labels::new(self.cosets, Direction::Backward)?;
        Ok(())
    }

    /// Runs every task, and makes what they wrote the last layer.
    fn pass(&mut self, work: impl Fn(&Pass, &mut Task) + Sync) -> Result<u64, Limit> {
        let (cosets, words) = (self.cosets, self.cosets.block_words());
        let [old, new] = self.sides.get_disjoint_mut([self.last, 1 - self.last]).expect("there are two sides");
        let (low, high) = self.words.split_at_mut(self.fillings.len() * words);
        let (old_words, new_words) = if self.last == 0 { (low, high) } else { (high, low) };
        let (sources, targets) = match self.direction {
            Direction::Forward => (&self.arrivals, &cosets.blocks.edges),
            Direction::Backward => (&cosets.blocks.edges, &self.arrivals),
        };
        self.last = 1 - self.last;
        new.changed.fill(false);
        new.due.iter_mut().for_each(|due| *due.get_mut() = false);
        let pass = Pass {
            words,
            side: self.last as u8,
            sources,
            targets,
            labels: &self.labels,
            old: old_words,
            was_changed: &old.changed,
            is_due: &old.due,
            will_be_due: &new.due,
        };
        let blocks = cosets.budget.threshold(TASK_WORDS).div_ceil(words);
        let parts =
            (new_words.chunks_mut(blocks * words), new.changed.chunks_mut(blocks), self.fillings.chunks_mut(blocks));
        let tasks = izip!((0..).step_by(blocks), parts.0, parts.1, parts.2)
            .map(|(first, new, changed, fillings)| Task { first, new, changed, fillings, found: Found::default() });
        let found =
            cosets.budget.share(tasks.collect(), self.layer > cosets.budget.threshold(FEWEST_SHARED), |mut task| {
                work(&pass, &mut task);
                Ok(task.found)
            })?;
        self.farthest = found.iter().find_map(|found| found.first).unwrap_or(self.farthest);
        self.layer = found.iter().map(|found| found.count).sum();
        Ok(self.layer)
    }

    /// Makes the next layer, and gives its size.
    pub fn advance(&mut self) -> Result<u64, Limit> {
        let Cosets { level, budget, lanes, bits, .. } = self.cosets;
        budget.spend(self.layer)?;
        let full = (lanes.len() * bits.len()) as u32;
        self.pass(|pass, task| {
            level.run(
                #[inline(always)]
                || task.pull(pass, full),
            );
        })
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn old(&self, block: usize) -> &[u64] {
        &self.old[block * self.words..][..self.words]
    }
}

impl Task<'_> {
    /// The up-to-date copy of one of its blocks.
    #[inline(always)]
    fn held<'s>(&'s self, pass: &'s Pass, index: usize) -> &'s [u64] {
        if self.fillings[index].side == pass.side {
            &self.new[index * pass.words..][..pass.words]
        } else {
            pass.old(self.first + index)
        }
    }

    #[inline(always)]
    fn pull(&mut self, pass: &Pass, full: u32) {
        let mut edges = Vec::new();
        for (index, block) in (self.first..).enumerate().take(self.fillings.len()) {
            if pass.is_due[block].load(Relaxed) && self.fillings[index].count < full {
                let live = pass.sources.of(block).iter().filter(|edge| pass.was_changed[edge.end as usize]);
                edges.extend(live.map(|edge| (index, *edge)));
            }
        }
        let mut coming = edges.iter().skip(AHEAD_WORDS.div_ceil(pass.words)).filter(|_| pass.old.len() > CACHED_WORDS);
        let (mut before, mut joined) = (Vec::new(), Vec::new());
        for edges in edges.chunk_by(|a, b| a.0 == b.0) {
            let index = edges[0].0;
            let (filling, words) = (self.fillings[index], &mut self.new[index * pass.words..][..pass.words]);
            if filling.count == 0 {
                words.fill(0);
            } else if filling.side != pass.side {
                words.copy_from_slice(pass.old(self.first + index));
            }
            if self.found.first.is_none() {
                words.clone_into(&mut before);
            }
            // Blocks that come by the same label are joined first, and shuffled once.
            for alike in edges.chunk_by(|a, b| a.1.label == b.1.label) {
                for (_, later) in coming.by_ref().take(alike.len()) {
                    pass.old(later.end as usize).iter().step_by(LINE_WORDS).for_each(cpu::prefetch);
                }
                let Edge { end, label } = alike[0].1;
                let mut from = pass.old(end as usize);
                if alike.len() > 1 {
                    from.clone_into(&mut joined);
                    for (_, edge) in &alike[1..] {
                        joined.iter_mut().zip(pass.old(edge.end as usize)).for_each(|(word, more)| *word |= more);
                    }
                    from = &joined;
                }
                pass.labels.add(words, from, label);
            }
            self.record(pass, index, &before);
        }
    }

    /// Takes note of a block's new copy if it has grown. What it held `before` is needed until one has.
    #[inline(always)]
    fn record(&mut self, pass: &Pass, index: usize, before: &[u64]) {
        let (block, words) = (self.first + index, &self.new[index * pass.words..][..pass.words]);
        let count = scatter::count(words) as u32;
        if count == self.fillings[index].count {
            return;
        }
        if self.found.first.is_none() {
            let fresh = words.iter().zip(before).map(|(now, before)| now & !before);
            self.found.first = ones_in(fresh).next().map(|bit| Address { block, bit });
        }
        self.found.count += u64::from(count - self.fillings[index].count);
        (self.fillings[index], self.changed[index]) = (Filling { count, side: pass.side }, true);
        for edge in pass.targets.of(block) {
            // Reading first keeps the threads from taking the line from one another.
            let due = &pass.will_be_due[edge.end as usize];
            if !due.load(Relaxed) {
                due.store(true, Relaxed);
            }
        }
    }
}
