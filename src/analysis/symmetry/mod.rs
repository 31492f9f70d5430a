//! The ways of renaming cells and values that leave a puzzle as it was.
//!
//! They come from the transitions, not from the board's shape, so a graph, equal jugs, spare pegs and colours are all
//! one case. The table is written as a graph ([`encode`]), and a [`search`] finds generators of its automorphisms.
//! A position is then brought to the canonical form of its class in one of two ways:
//!
//! | way | suits | takes |
//! |---|---|---|
//! | [`Orbits`] | a few mirrors, times any number of interchangeable [`parts`] | a sort for each mirror |
//! | [`MinimalImages`] | every group | microseconds or more |

mod encode;
mod graph;
mod interchangeable;
mod minimal;
mod orbits;
mod parts;
mod permutation;
mod priority;
mod quotient;
mod search;
mod sorter;
mod subgroup;
#[cfg(test)]
mod tests;
mod unanchored;

use std::sync::Arc;

use num_bigint::BigUint;

pub use self::graph::DescriptionGraph;
use self::minimal::MinimalImages;
pub use self::orbits::Orbits;
use self::permutation::Facts;
pub use self::permutation::Symmetry;
pub use self::quotient::{Classes, Quotient};
pub use self::search::{Chain, automorphisms};
pub use self::subgroup::Subgroup;
use self::unanchored::Unanchored;
use crate::model::Model;
use crate::runtime::{Fuel, Limit};
use crate::table::{Code, Layout, Table};

/// A group of symmetries, known by its generators.
#[derive(Clone)]
pub struct Group {
    facts: Arc<Facts>,
    chain: Chain,
    /// With blocks, the facts are those of this table.
    unanchored: Option<Arc<Unanchored>>,
}

impl Group {
    /// Fuel that finds a cube's 48 symmetries, and takes some ten milliseconds at most.
    pub const QUICK_LOOK: u64 = 1 << 23;

    /// The symmetries of a table; given a position, only those that leave it as it is. If the fuel falls short, they
    /// are a subgroup. Blocks have mirror images only in a group that keeps a position.
    pub fn of(table: &Table, fixing: Option<&[Code]>, fuel: &Fuel) -> Self {
        let unanchored = fixing.and_then(|_| Unanchored::of(&table.layout));
        let rewritten = unanchored.as_ref().zip(fixing).map(|(unanchored, start)| unanchored.table(table, start));
        let (table, fixing) = rewritten.as_ref().map_or((table, fixing), |table| (table, Some(&table.start)));
        let (facts, mut chain) = (Facts::of(&table.layout), Chain::default());
        if let Some(graph) = encode::graph(table, &facts, fixing, fuel) {
            search::automorphisms(&graph, facts.len(), &mut chain, fuel);
        }
        Self { facts, chain, unanchored: unanchored.map(Arc::new) }
    }

    /// Every symmetry of the rules as written that keeps the start, unless the fuel falls short.
    ///
    /// The compiler takes a move apart by cases in the order of its cells, and that order can hide a symmetry. So
    /// this reads the moves whole.
    pub fn as_written(model: &Model, layout: &Layout, start: &[Code], fuel: &Fuel) -> Result<Self, Limit> {
        let group = Self::of(&Table::undivided(model, layout, fuel.budget())?, Some(start), fuel);
        fuel.limit().map(|()| group)
    }

    /// How many symmetries there are, the identity included.
    pub fn order(&self) -> BigUint {
        self.chain.levels.iter().map(|level| BigUint::from(level.orbit)).product()
    }

    pub fn generators(&self) -> impl Iterator<Item = Symmetry> {
        self.chain.generators.iter().map(|images| Symmetry::new(images.clone(), &self.facts))
    }

    /// The cells and codes that its symmetries speak of: the table's, and more cells for any blocks.
    pub fn layout(&self) -> &Layout {
        &self.facts.layout
    }

    /// The layout of the table that it was found for.
    fn packing(&self) -> &Layout {
        self.unanchored.as_ref().map_or(self.layout(), |unanchored| &unanchored.old)
    }
}
