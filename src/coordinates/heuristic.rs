//! The databases that a price buys, and the views under which each is read.

use std::sync::Arc;

use itertools::Itertools;

use super::choice::{Chooser, Pattern, in_view, joined};
use super::coloured::{Colour, Coloured};
use super::coordinate::Coordinate;
use super::database::{Database, Entry};
use super::keys::Key;
use super::symmetries::Symmetry;
use crate::group::scatter;
use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit};

/// Each view costs every node a little, and helps less than the last. With too few, another database is built.
pub const MOST_VIEWS: usize = 8;
const FEWEST_VIEWS: usize = 3;
/// The greatest of several readings is about this many times one.
const GAIN_BY_VIEWS: f64 = 1.1;

/// A database, as it is read for the image of a position under a symmetry.
pub struct View {
    pub database: Arc<Database>,
    symmetry: Symmetry,
    /// For each coordinate: the colours that become its marked ones, each with what it becomes.
    sources: [Vec<(Colour, Colour)>; 2],
}

#[derive(Default)]
pub struct Heuristic {
    pub views: Vec<View>,
    /// What it is thought to have cost, in nanoseconds.
    pub price: u64,
    pub bytes: u64,
    merit: f64,
}

impl Heuristic {
    /// About how many moves it gives an average position.
    pub fn mean(&self) -> f64 {
        GAIN_BY_VIEWS * self.views.iter().map(|view| view.database.mean).fold(0.0, f64::max)
    }

    /// One whose databases each cost at most this price, unless that would be little better.
    pub fn improved(
        &self,
        puzzle: &Coloured,
        chooser: &Chooser,
        price: u64,
        level: Level,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let (mut new, mut known, mut charge) = (Self::default(), vec![0; puzzle.places()], budget.no_charge());
        let whole = chooser.sizes.placements(scatter);
        while new.views.len() < FEWEST_VIEWS && chooser.sizes.placements(|colour| known[colour]) < 0.99 * whole {
            let Some(pattern) = chooser.pattern(puzzle, &known, price, budget)? else { break };
            let Pattern { labels, merit, price, .. } = &pattern;
            if new.views.is_empty() && *merit < 2.0 * self.merit {
                break;
            }
            let Some(database) = Database::build(puzzle, &pattern, level, budget)?.map(Arc::new) else { break };
            charge.add(database.bytes())?;
            new.price += price;
            new.bytes += database.bytes();
            new.merit = new.merit.max(*merit);
            for symmetry in chooser.views(labels, MOST_VIEWS - new.views.len()) {
                known = joined(&known, &in_view(labels, symmetry, new.views.len()));
                new.views.push(View::new(database.clone(), symmetry));
            }
        }
        Ok(if new.views.is_empty() { None } else { Some(new) })
    }
}

impl View {
    fn new(database: Arc<Database>, symmetry: &Symmetry) -> Self {
        let back = symmetry.colours.inverse();
        let sources =
            |coordinate: &Coordinate| coordinate.marked.iter().map(|&colour| (back[colour], colour)).collect_vec();
        Self { sources: [&database.rows, &database.columns].map(sources), database, symmetry: symmetry.clone() }
    }

    /// `None` if the position leads to no goal.
    pub fn find(&self, colours: &[Colour]) -> Option<Entry> {
        self.database.find(self.database.keys(colours.iter().copied().zip(0..).map(|one| self.symmetry.image(one))))
    }

    /// The keys of a position's inverse, where [`Coloured::has_inverses`]. There each sticker is named by its place in
    /// the goal, and the inverse exchanges its name and its place.
    #[inline(always)]
    pub fn inverse_keys(&self, colours: &[Colour]) -> [Key; 2] {
        let sticker =
            |&(source, colour): &(Colour, Colour)| (colour, self.symmetry.places[colours[usize::from(source)]]);
        let (Database { rows, columns, .. }, [of_rows, of_columns]) = (&*self.database, &self.sources);
        [
            rows.coming(rows.weights.key(of_rows.iter().map(sticker))),
            columns.coming(columns.weights.key(of_columns.iter().map(sticker))),
        ]
    }

    #[inline(always)]
    pub fn after(&self, entry: Entry, turn: u8) -> Entry {
        self.database.after(entry, self.symmetry.turns[turn])
    }
}
