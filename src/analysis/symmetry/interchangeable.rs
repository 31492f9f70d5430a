//! The interchangeable parts of a table, whatever its start: tubes, columns, free cells.
//!
//! Exchanging parts renames no values, so the graph needs only a leaf for each cell. That is what makes it quick for a
//! table of thousands of transitions.

use itertools::Itertools;

use super::parts::Tiers;
use super::permutation::{Facts, identity};
use super::search::{self, Chain};
use super::{Group, Subgroup, Symmetry, encode};
use crate::model::CellId;
use crate::runtime::Fuel;
use crate::table::{Field, Table};

/// Two parts are a mirror, which the other symmetries serve better.
const FEWEST_PARTS: usize = 3;

impl Subgroup {
    /// Every order of the parts that can be exchanged cell for cell. If the fuel falls short, it has fewer.
    pub fn of_parts(table: &Table, fuel: &Fuel) -> Self {
        let (facts, mut generators) = (Facts::of_whole_cells(&table.layout), Vec::new());
        // A block's cells mean something only together.
        if !table.layout.fields().iter().any(Field::may_be_covered)
            && let Some(graph) = encode::graph(table, &facts, None, fuel)
        {
            search::exchanges(&graph, facts.len(), FEWEST_PARTS, &mut generators, fuel);
        }
        let families = Tiers::new(&generators, &facts, fuel).next().unwrap_or_default();
        let listed = vec![Symmetry::new(identity(facts.len()), &facts)];
        // Sorting needs only the group's facts.
        Self { group: Group { facts, chain: Chain::default(), unanchored: None }, families, listed }
    }

    /// The cells of each part of each family.
    pub fn families(&self) -> Vec<Vec<Vec<CellId>>> {
        let cells = |part: &Vec<_>| part.iter().map(|&fact| self.group.facts.cell(fact)).dedup().collect();
        self.families.iter().map(|family| family.iter().map(cells).collect()).collect()
    }
}
