//! Two-bit breadth-first search (Korf, "Minimizing disk I/O in two-bit breadth-first search", 2008), where the
//! positions can be numbered with few gaps.
//!
//! It takes one position at a time, so it fits any rules: forbids, chains, further variables, guards that compare
//! pieces. There is no queue and no hash table. A position is unmet, in this layer, in the next, or done, and it is
//! unpacked from its rank when its turn comes. Threads only ever set bits, so their order cannot show.
//!
//! The whole array is taken at once, so it pays only where a good part of the ranks can be reached.

mod ranking;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub use self::ranking::Ranking;
use crate::runtime::cpu;
use crate::runtime::{Budget, Limit, List, Threshold, Zeros};
use crate::search::{Census, Children, Frontier, Parents, Shared};
use crate::successors::Packed;
use crate::sweep::scatter;
use crate::table::{Code, Layout};

/// A word holds this many positions: one bit of each in its low half, the other in its high half.
/// A position has neither until it is met, one while it waits in a layer of that parity, and then both.
const HALF: u32 = 32;
const BOTH: u64 = 1 << HALF | 1;
/// A page has 2 to this power of words. A layer looks only at the pages that it has positions in.
const PAGE_SHIFT: Threshold<u32> = Threshold { usual: 6, shrunk: 0 };
/// Pages in one thread's task.
const TASK: Threshold<usize> = Threshold { usual: 16, shrunk: 2 };
/// A layer with fewer positions than this stays on one thread.
const FEWEST_SHARED: Threshold<u64> = Threshold { usual: 1 << 12, shrunk: 0 };
/// The fewest positions that are expanded together, so that the words of their children are loaded together.
const BATCH: usize = 24;

pub struct Ranked<'a, S: Packed> {
    space: &'a Shared<'a, S>,
    ranking: &'a Ranking<'a>,
    layout: &'a Layout,
    budget: &'a Budget,
    marks: Zeros<'a, u64>,
    /// The pages of the last layer, in order.
    pages: List<'a, u32>,
    /// Whether a page is listed for the next layer.
    is_listed: List<'a, AtomicBool>,
    /// The shift of the half that marks the last layer.
    half: u32,
    layer: u64,
    /// These count the layers that have been expanded.
    goals: u64,
    dead_ends: u64,
    /// The first position of the deepest of those.
    farthest: S,
}

/// What one task found.
#[derive(Default)]
struct Found {
    new: u64,
    goals: u64,
    dead_ends: u64,
    pages: Vec<u32>,
}

/// One layer in the making, as all threads see it.
struct Pass<'p, S> {
    space: &'p Shared<'p, S>,
    ranking: &'p Ranking<'p>,
    budget: &'p Budget,
    marks: &'p [AtomicU64],
    is_listed: &'p [AtomicBool],
    half: u32,
}

/// The ranks that a word has waiting in one half.
fn waiting(index: usize, word: u64, half: u32) -> impl Iterator<Item = u64> {
    let bits = (word >> half & !(word >> (HALF - half))) as u32;
    cpu::ones(u64::from(bits)).map(move |bit| index as u64 * u64::from(HALF) + bit as u64)
}

/// A rank's word, and its bit in each half.
fn place(rank: u64) -> (usize, u64) {
    ((rank / u64::from(HALF)) as usize, rank % u64::from(HALF))
}

fn words(page: u32, budget: &Budget) -> std::ops::Range<usize> {
    let shift = budget.threshold(PAGE_SHIFT);
    (page as usize) << shift..(page as usize + 1) << shift
}

impl<'a, S: Packed> Ranked<'a, S> {
    pub fn new(
        space: &'a Shared<'a, S>,
        start: S,
        ranking: &'a Ranking,
        layout: &'a Layout,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let page_words = words(0, budget).len();
        let pages =
            usize::try_from(ranking.len.div_ceil(u64::from(HALF) * page_words as u64)).or(Err(Limit::Memory))?;
        let mut marks = Zeros::new(pages.saturating_mul(page_words), budget)?;
        let mut is_listed = List::new(budget);
        is_listed.reserve(pages)?.resize_with(pages, AtomicBool::default);
        let mut ranks = Vec::new();
        ranking.rank(std::slice::from_ref(&start), &mut ranks);
        let (word, bit) = place(ranks[0]);
        marks[word] = 1 << bit;
        let pages = List::filled((word / page_words) as u32, 1, budget)?;
        Ok(Self {
            space,
            ranking,
            layout,
            budget,
            marks,
            pages,
            is_listed,
            half: 0,
            layer: 1,
            goals: 0,
            dead_ends: 0,
            farthest: start,
        })
    }
}

impl<S: Packed> Frontier for Ranked<'_, S> {
    fn farthest(&self) -> Vec<Code> {
        self.layout.unpack(self.farthest.words())
    }

    fn census(&mut self) -> Result<Census, Limit> {
        Ok(Census { goals: self.goals, dead_ends: self.dead_ends })
    }

    /// Every move must have an inverse, since it goes on by the same moves.
    fn turn_back(&mut self) -> Result<(), Limit> {
        let (space, ranking) = (self.space, self.ranking);
        let task_words = self.budget.threshold(TASK) << self.budget.threshold(PAGE_SHIFT);
        let tasks = self.marks.chunks_mut(task_words).enumerate().collect();
        let counts = self.budget.share(tasks, true, |(task, words): (usize, &mut [u64])| {
            let mut cursor = ranking.cursor();
            for (index, word) in (task * task_words..).zip(words.iter_mut()) {
                let goals = waiting(index, *word >> HALF, 0).filter(|&rank| space.is_goal(cursor.position(rank)));
                *word = goals.fold(0, |word, rank| word | 1 << place(rank).1);
            }
            Ok(scatter::count(words) as u64)
        })?;
        (self.half, self.layer) = (0, counts.iter().sum());
        for page in 0..self.is_listed.len() as u32 {
            if self.marks[words(page, self.budget)].iter().any(|&word| word != 0) {
                self.pages.push(page)?;
            }
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<u64, Limit> {
        let Self { space, ranking, budget, half, .. } = *self;
        budget.spend(self.layer)?;
        let mut first_page = self.pages.iter().take(1).flat_map(|&page| words(page, self.budget));
        if let Some(rank) = first_page.find_map(|index| waiting(index, self.marks[index], half).next()) {
            self.farthest.clone_from(ranking.cursor().position(rank));
        }
        let pass =
            Pass { space, ranking, budget, marks: cpu::atomics(&mut self.marks), is_listed: &self.is_listed, half };
        let found = budget.share(
            self.pages.chunks(budget.threshold(TASK)).collect(),
            self.layer > budget.threshold(FEWEST_SHARED),
            |pages| pass.expand(pages),
        )?;

        self.pages.truncate(0);
        (self.half, self.layer) = (HALF - half, 0);
        for Found { new, goals, dead_ends, pages } in found {
            self.layer += new;
            self.goals += goals;
            self.dead_ends += dead_ends;
            self.pages.reserve(pages.len())?.extend(pages);
        }
        self.pages.sort_unstable();
        self.pages.iter().for_each(|&page| *self.is_listed[page as usize].get_mut() = false);
        Ok(self.layer)
    }
}

impl<S: Packed> Pass<'_, S> {
    fn expand(&self, pages: &[u32]) -> Result<Found, Limit> {
        let (mut found, mut parents, mut children, mut ranks) =
            (Found::default(), Vec::<S>::new(), Children::default(), Vec::new());
        let mut expand = |parents: &mut Vec<S>| {
            self.space.expand(&Parents { lists_stuck: true, ..Parents::plain(parents) }, &mut children);
            found.goals += parents.iter().filter(|state| self.space.is_goal(state)).count() as u64;
            found.dead_ends +=
                children.stuck.iter().filter(|&&place| !self.space.is_goal(&parents[place as usize])).count() as u64;
            self.admit(&mut children.states, &mut ranks, &mut found);
            children.clear();
            parents.clear();
            self.budget.poll()
        };
        let mut cursor = self.ranking.cursor::<S>();
        for index in pages.iter().flat_map(|&page| words(page, self.budget)) {
            let mut done = 0;
            for rank in waiting(index, self.marks[index].load(Relaxed), self.half) {
                parents.push(cursor.position(rank).clone());
                done |= BOTH << place(rank).1;
            }
            if done != 0 {
                self.marks[index].fetch_or(done, Relaxed);
            }
            if parents.len() >= BATCH {
                expand(&mut parents)?;
            }
        }
        expand(&mut parents)?;
        Ok(found)
    }

    /// Puts the children that are new in the next layer.
    #[inline]
    fn admit(&self, children: &mut Vec<S>, ranks: &mut Vec<u64>, found: &mut Found) {
        self.ranking.rank(children, ranks);
        children.clear();
        ranks.iter().for_each(|&rank| cpu::prefetch(&self.marks[place(rank).0]));
        cpu::retain_unpredictable(ranks, 0, |_, &rank| {
            let (word, bit) = place(rank);
            self.marks[word].load(Relaxed) & BOTH << bit == 0
        });
        for (word, bit) in ranks.iter().map(|&rank| place(rank)) {
            let mark = 1 << (bit + u64::from(HALF - self.half));
            found.new += u64::from(self.marks[word].fetch_or(mark, Relaxed) & mark == 0);
            let page = word >> self.budget.threshold(PAGE_SHIFT);
            let is_listed = &self.is_listed[page];
            if !is_listed.load(Relaxed) && !is_listed.swap(true, Relaxed) {
                found.pages.push(page as u32);
            }
        }
    }
}
