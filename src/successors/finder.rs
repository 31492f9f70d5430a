//! Finds the transitions that may apply to a position, by bands or by a decision tree, whichever is quicker.

use super::bands::{BAND, Bands};
use super::condition::{Compiler, Subject};
use super::tree::{Found, Tree};
use crate::runtime::{Budget, Limit, Threshold};
use crate::table::Guard;

/// Bands that take no more reads than this are as quick as any tree.
const FEW_READS: Threshold<usize> = Threshold { usual: 40, shrunk: 0 };
/// A tree is taken if it makes fewer reads than the bands, times this.
const TREE_FAVOUR: Threshold<usize> = Threshold { usual: 1, shrunk: 1000 };
/// So few of a rule's guards are tried one by one. A puzzle may have very many such rules, each with its arguments.
const MOST_TRIED: Threshold<usize> = Threshold { usual: 4, shrunk: 1 };
/// What it takes to ask a transition for a condition, besides the condition.
const ASKING: usize = 6;

pub struct Finder {
    /// None if there is a tree.
    bands: Bands,
    tree: Option<Box<Tree>>,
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
                return Ok((Self { bands: Bands::default(), tree: Some(Box::new(tree)) }, untested));
            }
        }
        budget.poll()?;
        let left = |guard: &&Guard| Guard {
            tests: guard.tests.iter().filter(is_wide).cloned().collect(),
            residue: guard.residue.clone(),
        };
        let untested = guards.iter().map(left).enumerate().filter(|(_, left)| *left != Guard::default());
        Ok((Self { bands: compiler.bands(guards), tree: None }, untested.collect()))
    }

    /// The same for the guards of one call.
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
        Ok((Self { bands, tree: None }, guards.iter().map(|&guard| guard.clone()).enumerate().collect()))
    }

    /// The reads of tables that it takes for one position.
    pub fn reads(&self, subject: &Subject) -> usize {
        let mut reads = self.bands.reads();
        if let Some(tree) = &self.tree {
            tree.find(subject, |more| reads += more);
        }
        reads
    }

    /// Hands over the transitions in order, until `each` wants no more, and gives whether it got to the end.
    /// `among(n)` is the set of those from `64 * n` on that are wanted.
    #[inline(always)]
    pub fn find(&self, subject: &Subject, among: impl Fn(usize) -> u64, mut each: impl FnMut(usize) -> bool) -> bool {
        let found: Option<Found> = self.tree.as_ref().map(|tree| tree.find(subject, |_| ()));
        let found = found.as_deref();
        for index in 0..found.map_or(self.bands.len(), <[_]>::len) {
            let (band, mut transitions) = match found {
                Some(found) => found[index],
                None => (index, self.bands.passing(index, subject.words)),
            };
            transitions &= among(band);
            while transitions != 0 {
                if !each(band * BAND + transitions.trailing_zeros() as usize) {
                    return false;
                }
                transitions &= transitions - 1;
            }
        }
        true
    }
}
