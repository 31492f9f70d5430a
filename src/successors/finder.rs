//! Finds the transitions that may apply to a position, by bands or by a decision tree, whichever is quicker; or
//! those of stacks by their tops.

use std::ops::Range;
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::bands::{BAND, Bands};
use super::condition::{Compiler, Condition, Subject};
use super::packed::Packed;
use super::tops::Tops;
use super::tree::{Found, Tree};
use crate::model::Term;
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit, Threshold};
use crate::search::{Arrival, Origin, Parents};
use crate::table::stacks::Stacks;
use crate::table::{Guard, Layout, Table};

/// Bands that take no more reads than this are as quick as any tree.
const FEW_READS: Threshold<usize> = Threshold { usual: 40, shrunk: 0 };
/// A tree is taken if it makes fewer reads than the bands, times this.
const TREE_FAVOUR: Threshold<usize> = Threshold { usual: 1, shrunk: 1000 };
/// So few of a rule's guards are tried one by one. A puzzle may have very many such rules, each with its arguments.
const MOST_TRIED: Threshold<usize> = Threshold { usual: 4, shrunk: 1 };
/// What it takes to ask a transition for a condition, besides the condition.
const ASKING: usize = 6;

/// A condition is asked by the band if so many of its guards have it.
const FEWEST_SHARING: Threshold<u32> = Threshold { usual: 4, shrunk: 2 };

/// A batch of so many positions is read a slice at a time, if there are at most so many bands.
const FEWEST_TOGETHER: usize = 4;
const MOST_BANDS_TOGETHER: usize = 32;

pub struct Finder {
    /// None if there is an index.
    bands: Bands,
    /// For each band, or for none.
    shared: Box<[Box<[SharedCondition]>]>,
    index: Option<Box<Index>>,
}

/// A condition, and the set of a band's guards that have it. It is asked once for them all.
type SharedCondition = (Arc<Condition>, u64);

/// What finds the transitions of a large table without a look at each.
enum Index {
    Tree(Tree),
    Tops(Tops),
}

impl Index {
    #[inline(never)]
    fn find(&self, subject: &Subject) -> Found {
        match self {
            Self::Tree(tree) => tree.find(subject, |_| ()),
            Self::Tops(tops) => tops.find(subject),
        }
    }
}

/// What a finder leaves untested of some guards, each with its place among them, in order.
pub type Untested = Vec<(usize, Guard)>;

impl Finder {
    /// It is tuned for positions like `typical`.
    pub fn new(
        guards: &[&Guard],
        typical: &[u64],
        compiler: &mut Compiler,
        budget: &Budget,
    ) -> Result<(Self, Untested), Limit> {
        let layout = compiler.layout;
        let is_wide = |(cell, _): &&_| !layout[*cell].is_narrow();
        let passes = |guard: &Guard| {
            guard.tests.iter().all(|test| is_wide(&test) || test.1.contains(&layout[test.0].get(typical)))
        };
        let asked = guards.iter().filter(|guard| passes(guard)).map(|guard| {
            let is_asked = !guard.residue.is_empty() || guard.tests.iter().any(|test| is_wide(&test));
            usize::from(is_asked) * ASKING + guard.residue.first().map_or(0, |term| term.size() / 4)
        });
        let by_bands = Bands::bytes_read(guards, layout) + guards.len().div_ceil(BAND) + asked.sum::<usize>();
        if by_bands > budget.threshold(FEW_READS) {
            let (tree, untested) = Tree::new(guards, typical, compiler, budget)?;
            let mut by_tree = 0;
            let found = tree.find(&Subject::plain(typical, layout), |reads| by_tree += reads);
            let is_found =
                |place: usize| found.iter().any(|&(band, set)| band == place / BAND && set >> (place % BAND) & 1 != 0);
            by_tree += ASKING * untested.iter().filter(|(place, _)| is_found(*place)).count();
            if by_tree < by_bands * budget.threshold(TREE_FAVOUR) {
                return Ok((Self::indexed(Index::Tree(tree)), untested));
            }
        }
        budget.poll()?;
        Ok(Self::banded(guards, compiler, budget))
    }

    fn banded(guards: &[&Guard], compiler: &mut Compiler, budget: &Budget) -> (Self, Untested) {
        let (layout, mut shared, mut untested) = (compiler.layout, Vec::new(), Vec::new());
        for (band, guards) in guards.chunks(BAND).enumerate() {
            let mut sharing = IndexMap::<&Term, u64, FixedState>::default();
            for (place, guard) in guards.iter().enumerate() {
                for condition in &guard.residue {
                    *sharing.entry(condition).or_default() |= 1 << place;
                }
            }
            sharing.retain(|_, set| set.count_ones() >= budget.threshold(FEWEST_SHARING));
            for (place, guard) in guards.iter().enumerate() {
                let left = Guard {
                    tests: guard.tests.iter().filter(|(cell, _)| !layout[*cell].is_narrow()).cloned().collect(),
                    residue: guard.residue.iter().filter(|term| !sharing.contains_key(term)).cloned().collect(),
                };
                if left != Guard::default() {
                    untested.push((band * BAND + place, left));
                }
            }
            shared.push(sharing.into_iter().map(|(term, set)| (compiler.condition(term), set)).collect());
        }
        (Self { bands: compiler.bands(guards), shared: shared.into(), index: None }, untested)
    }

    fn indexed(index: Index) -> Self {
        Self { bands: Bands::default(), shared: Box::default(), index: Some(Box::new(index)) }
    }

    pub fn of_stacks(stacks: &Stacks, table: &Table) -> (Self, Untested) {
        let (tops, untested) = Tops::new(stacks, table);
        (Self::indexed(Index::Tops(tops)), untested)
    }

    /// The same as [`Finder::new`] for the guards of one call.
    pub fn for_rule(
        guards: &[&Guard],
        typical: &[u64],
        compiler: &mut Compiler,
        budget: &Budget,
    ) -> Result<(Self, Untested), Limit> {
        if guards.len() > budget.threshold(MOST_TRIED) {
            return Self::new(guards, typical, compiler, budget);
        }
        let bands = Bands::new(&vec![&Guard::default(); guards.len()], compiler.layout, 0);
        Ok((
            Self { bands, shared: Box::default(), index: None },
            guards.iter().map(|&guard| guard.clone()).enumerate().collect(),
        ))
    }

    /// The reads of tables that it takes for one position.
    pub fn reads(&self, subject: &Subject) -> usize {
        let shared = self.shared.iter().flatten().map(|(condition, _)| ASKING + condition.reads());
        let mut reads = self.bands.reads() + shared.sum::<usize>();
        match self.index.as_deref() {
            Some(Index::Tree(tree)) => _ = tree.find(subject, |more| reads += more),
            Some(Index::Tops(tops)) => reads += tops.reads(),
            None => {}
        }
        reads
    }

    /// Adds the transitions of several positions to a list, each as the arrival of its step.
    /// `among(place, n)` is the set of those from `64 * n` on that are wanted for the position at that place.
    #[inline(always)]
    pub fn find_all<S: Packed>(
        &self,
        parents: &Parents<S>,
        layout: &Layout,
        among: impl Fn(usize, usize) -> u64,
        found: &mut Vec<Origin>,
    ) {
        let (states, bands) = (parents.states, self.bands.len());
        if states.len() >= FEWEST_TOGETHER && (1..=MOST_BANDS_TOGETHER).contains(&bands) {
            let mut sets = Vec::with_capacity(bands * states.len());
            for band in 0..bands {
                sets.extend((0..states.len()).map(|place| among(place, band)));
                let sets = &mut sets[band * states.len()..];
                self.bands.narrow(band, states, sets);
                for (condition, sharing) in self.shared_in(band) {
                    condition.narrow(states, layout, *sharing, sets);
                }
            }
            return list_members(&sets, parents.first..parents.first + states.len() as u32, found);
        }
        for (place, state) in states.iter().enumerate() {
            let add = |transition| {
                found.push(Origin { parent: parents.first + place as u32, arrival: Arrival::step(transition) });
                true
            };
            self.find(&Subject::plain(state.words(), layout), |band| among(place, band), add);
        }
    }

    /// Hands over the transitions in order, until `each` wants no more, and gives whether it got to the end.
    /// `among(n)` is the set of those from `64 * n` on that are wanted.
    #[inline(always)]
    pub fn find(&self, subject: &Subject, among: impl Fn(usize) -> u64, mut each: impl FnMut(usize) -> bool) -> bool {
        let found: Option<Found> = self.index.as_deref().map(|index| index.find(subject));
        let found = found.as_deref();
        for index in 0..found.map_or(self.bands.len(), <[_]>::len) {
            let (band, mut transitions) = match found {
                Some(found) => found[index],
                None => (index, self.bands.passing(index, subject.words)),
            };
            transitions &= among(band);
            for (condition, sharing) in self.shared_in(band) {
                if transitions & sharing != 0 && !condition.holds(subject) {
                    transitions &= !sharing;
                }
            }
            while transitions != 0 {
                if !each(band * BAND + transitions.trailing_zeros() as usize) {
                    return false;
                }
                transitions &= transitions - 1;
            }
        }
        true
    }

    #[inline(always)]
    fn shared_in(&self, band: usize) -> &[SharedCondition] {
        self.shared.get(band).map_or(&[], |shared| shared)
    }
}

/// Lists sets of transitions parent by parent. They are given band by band.
pub fn list_members(sets: &[u64], parents: Range<u32>, found: &mut Vec<Origin>) {
    /// So many members are written whether or not a set has them, since its size is hard to predict.
    const AT_ONCE: usize = 4;
    Level::best().run(
        #[inline(always)]
        || {
            let (mut next, count) = (found.len(), sets.iter().map(|set| set.count_ones() as usize).sum::<usize>());
            found.resize(next + count + AT_ONCE, Origin::default());
            let list = &mut found[..];
            for (place, parent) in parents.clone().enumerate() {
                let (mut index, mut first) = (place, 0);
                while let Some(&(mut set)) = sets.get(index) {
                    let end = next + set.count_ones() as usize;
                    loop {
                        for member in &mut list[next..next + AT_ONCE] {
                            *member = Origin { parent, arrival: Arrival::step(first + set.trailing_zeros() as usize) };
                            set &= set.wrapping_sub(1);
                        }
                        next += AT_ONCE;
                        if next >= end {
                            break;
                        }
                    }
                    (next, index, first) = (end, index + parents.len(), first + BAND);
                }
            }
            found.truncate(next);
        },
    );
}
