//! A structure built up from leaves, in which equal parts are one node.
//!
//! A node is its edges in any order, so a renaming of the leaves decides what becomes of every node. That makes
//! checking a renaming exact and quick, and leaves a search only the leaves to choose among. A general graph
//! library would treat every node as a choice, and could not be bounded in steps.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

/// A leaf's place among the leaves, or the number of leaves plus a node's place among the nodes.
pub type Part = u32;

/// What a part is to the node that holds it, then the part.
pub type Edge = (u32, Part);

/// What each leaf becomes.
pub type Automorphism = Box<[Part]>;

pub fn identity(leaves: usize) -> Automorphism {
    (0..leaves as Part).collect()
}

pub struct DescriptionGraph {
    leaves: usize,
    /// Each node's sorted edges. A node comes after its parts, and the last is the whole.
    nodes: IndexSet<Vec<Edge>, FixedState>,
    edges: usize,
}

/// Scrambles a number, so that sums of scrambled numbers stand for sets. The steps are SplitMix64's.
pub fn mix(number: u64) -> u64 {
    let number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

fn through(role: u32, colour: u64) -> u64 {
    mix(colour.wrapping_add((u64::from(role) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

impl DescriptionGraph {
    pub fn new(leaves: usize) -> Self {
        Self { leaves, nodes: IndexSet::default(), edges: 0 }
    }

    pub fn leaves(&self) -> usize {
        self.leaves
    }

    /// The steps in one pass over it.
    pub fn size(&self) -> u64 {
        (self.leaves + self.nodes.len() + self.edges) as u64
    }

    pub fn node(&mut self, mut edges: Vec<Edge>) -> Part {
        edges.sort_unstable();
        let count = edges.len();
        let (place, is_new) = self.nodes.insert_full(edges);
        self.edges += if is_new { count } else { 0 };
        (self.leaves + place) as Part
    }

    /// Whether a renaming turns every node into a node, and the whole into itself.
    pub fn is_kept_by(&self, renaming: &[Part]) -> bool {
        let (mut images, mut renamed) = (renaming.to_vec(), Vec::new());
        for edges in &self.nodes {
            renamed.clear();
            renamed.extend(edges.iter().map(|&(role, part)| (role, images[part as usize])));
            renamed.sort_unstable();
            let Some(place) = self.nodes.get_index_of(&renamed) else { return false };
            images.push((self.leaves + place) as Part);
        }
        images.last().is_none_or(|&whole| whole as usize == images.len() - 1)
    }

    /// Mixes into each leaf's colour the colours of all that shares a node with it.
    /// Leaves that a renaming can exchange without changing any colour still have equal colours afterwards.
    pub fn recolour(&self, colours: &mut [u64]) {
        let mut all = Vec::with_capacity(self.leaves + self.nodes.len());
        all.extend_from_slice(colours);
        for edges in &self.nodes {
            let parts = edges.iter().map(|&(role, part)| through(role, all[part as usize]));
            all.push(parts.fold(0, u64::wrapping_add));
        }
        for (place, edges) in self.nodes.iter().enumerate().rev() {
            let holder = !all[self.leaves + place];
            for &(role, part) in edges {
                all[part as usize] = all[part as usize].wrapping_add(through(role, holder));
            }
        }
        colours.copy_from_slice(&all[..self.leaves]);
    }
}
