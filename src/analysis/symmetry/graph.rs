//! The problem description graph (Pochter, Zohar and Rosenschein, 2011): nodes built up from facts, in which equal
//! parts are one node.
//!
//! A node is its edges in any order, so a permutation of the facts decides what becomes of every node. That makes
//! checking a permutation exact and quick, and leaves a search only the facts to choose among. A general graph
//! library would treat every node as a choice, and could not be stopped at a limit.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::permutation::Fact;
use crate::runtime::Fuel;

/// A leaf, or the number of leaves plus a node's place among the nodes.
pub type Vertex = u32;

/// What a vertex is to the node that holds it, then the vertex.
pub type Edge = (u32, Vertex);

pub struct DescriptionGraph {
    /// The facts, and then the calls.
    leaves: usize,
    /// Each node's sorted edges. A node comes after its parts, and the last is the whole.
    nodes: IndexSet<Vec<Edge>, FixedState>,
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
        Self { leaves, nodes: IndexSet::default() }
    }

    pub fn leaves(&self) -> usize {
        self.leaves
    }

    pub fn node(&mut self, mut edges: Vec<Edge>, fuel: &Fuel) -> Option<Vertex> {
        /// What the set and a colouring take for a node, besides its edges.
        const BYTES_EACH: usize = 96;
        edges.sort_unstable();
        let bytes = BYTES_EACH + edges.capacity() * size_of::<Edge>();
        let (place, is_new) = self.nodes.insert_full(edges);
        if is_new {
            fuel.hold(bytes)?;
        }
        Some((self.leaves + place) as Vertex)
    }

    /// Whether a permutation turns every node into a node, and the whole into itself.
    pub fn is_kept_by(&self, permutation: &[Fact], fuel: &Fuel) -> Option<bool> {
        let (mut images, mut renamed) = (permutation.to_vec(), Vec::new());
        for edges in &self.nodes {
            let is_fixed = edges.iter().all(|&(_, part)| images[part as usize] == part);
            fuel.spend((1 + edges.len()) * if is_fixed { 1 } else { 8 })?;
            if is_fixed {
                images.push(images.len() as Vertex);
                continue;
            }
            renamed.clear();
            renamed.extend(edges.iter().map(|&(role, part)| (role, images[part as usize])));
            renamed.sort_unstable();
            let Some(place) = self.nodes.get_index_of(&renamed) else { return Some(false) };
            images.push((self.leaves + place) as Vertex);
        }
        Some(images.last().is_none_or(|&whole| whole as usize == images.len() - 1))
    }

    /// Mixes into each fact's colour the colours of all that shares a node with it.
    /// Facts that an automorphism can exchange without changing any colour still have equal colours afterwards.
    pub fn recolour(&self, colours: &mut [u64], fuel: &Fuel) -> Option<()> {
        let mut all = Vec::with_capacity(self.leaves + self.nodes.len());
        all.extend_from_slice(colours);
        for edges in &self.nodes {
            fuel.spend(2 + 2 * edges.len())?;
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
        Some(())
    }
}
