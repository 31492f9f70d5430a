//! Chooses the pattern that tells the most positions apart, for a price.
//!
//! A subgroup of the symmetries divides a database's entries by its order, but allows only the marks that it keeps. So
//! for each subgroup a small beam search puts such *features* together, some in the rows and some in the columns.

use itertools::{Itertools, iproduct};

use super::coloured::Coloured;
use super::database::{MOST_COLUMNS, MOST_ROWS};
use super::keys::{Marks, Weights};
use super::sizes::Sizes;
use super::symmetries::{Symmetries, Symmetry};
use crate::group::scatter;
use crate::runtime::{Budget, Limit};
use crate::table::UnionFind;

/// The nanoseconds that it takes to fill an entry, and to look a placement up.
pub const ENTRY_PRICE: f64 = 6.0;
const KEY_PRICE: f64 = 50.0;
const BEAM: usize = 6;
/// The most ways of marking one orbit of colours that are tried.
const MOST_SYSTEMS: usize = 32;
/// Views that together tell this many times more positions apart than one does are as good as independent. They then
/// save as much as a database that is larger by the fourth root of this.
const INDEPENDENT: f64 = 4096.0;

/// A scattered number for each colour, which is the same for those that look alike. To join patterns, add them.
pub type Labels = Vec<u64>;

pub struct Pattern<'a> {
    pub rows: Marks,
    pub columns: Marks,
    /// They keep both of those.
    pub symmetries: &'a Symmetries,
    pub labels: Labels,
    /// The larger, the fewer nodes a search should take.
    pub merit: f64,
    pub price: u64,
}

/// Marks for one orbit of colours under a subgroup, which the subgroup only exchanges.
struct Feature {
    /// Its first colour.
    orbit: usize,
    labels: Labels,
    /// What all views of it show together.
    in_all_views: Labels,
}

#[derive(Clone)]
struct Draft {
    /// The labels of the rows and of the columns, and their placements.
    sides: [(Labels, f64); 2],
    in_all_views: Labels,
    /// A bit for the orbit of each of its features.
    orbits: u128,
    merit: f64,
    price: f64,
}

pub struct Chooser {
    pub symmetries: Symmetries,
    subgroups: Vec<Symmetries>,
    pub sizes: Sizes,
}

impl Chooser {
    pub fn new(puzzle: &Coloured, symmetries: Symmetries) -> Self {
        Self { subgroups: symmetries.subgroups(), symmetries, sizes: Sizes::of(puzzle) }
    }

    /// The best pattern to read beside those that show the `known` labels.
    pub fn pattern(
        &self,
        puzzle: &Coloured,
        known: &Labels,
        price: u64,
        budget: &Budget,
    ) -> Result<Option<Pattern<'_>>, Limit> {
        let (mut best, mut merit) = (None, 0.0);
        for symmetries in &self.subgroups {
            if price as f64 / ENTRY_PRICE * symmetries.len() as f64 * gain(INDEPENDENT) < merit {
                break;
            }
            let drafts = self.drafts(puzzle, symmetries, known, price as f64, budget)?;
            for draft in drafts.into_iter().sorted_by(|one, other| other.merit.total_cmp(&one.merit)) {
                let [rows, columns] = draft.sides.each_ref().map(|(labels, _)| marks(labels));
                if draft.merit > merit && [&rows, &columns].iter().all(|marks| Weights::new(puzzle, marks).is_some()) {
                    let (labels, price) = (joined(&draft.sides[0].0, &draft.sides[1].0), draft.price as u64);
                    merit = draft.merit;
                    best = Some(Pattern { rows, columns, symmetries, labels, merit, price });
                }
            }
        }
        Ok(best)
    }

    /// At most so many symmetries that give different views of a pattern, the least alike first.
    pub fn views(&self, labels: &Labels, most: usize) -> Vec<&Symmetry> {
        let size = self.sizes.placements(|colour| labels[colour]);
        // Each with its labels, and the logarithm of how much it adds to those that are chosen.
        let mut left = self.symmetries.all.iter().map(|view| (view, in_view(labels, view, 0), 0.0)).rev().collect_vec();
        let mut views = Vec::new();
        while views.len() < most
            && let Some(best) = left.iter().position_max_by(|one, other| f64::total_cmp(&one.2, &other.2))
        {
            let (view, seen, _) = left.remove(best);
            views.push(view);
            left.retain_mut(|(_, labels, novelty)| {
                let more = self.sizes.placements(|colour| labels[colour] ^ seen[colour].rotate_left(32)) / size;
                *novelty += more.ln();
                more > 1.5
            });
        }
        views
    }

    /// Every draft that the beam has held.
    fn drafts(
        &self,
        puzzle: &Coloured,
        subgroup: &Symmetries,
        known: &Labels,
        most_price: f64,
        budget: &Budget,
    ) -> Result<Vec<Draft>, Limit> {
        let (turns, order) = (puzzle.turns.len() as f64, subgroup.len() as f64);
        let price = |rows: f64, columns: f64| {
            let keys = rows * (1.0 + turns / order) + columns * (turns + order) / 2.0;
            let fits = rows <= MOST_ROWS as f64 && columns <= MOST_COLUMNS as f64;
            Some(ENTRY_PRICE * rows / order * columns + KEY_PRICE * keys).filter(|&price| fits && price <= most_price)
        };
        let size = |one: &Labels, other: &Labels| self.sizes.placements(|at| one[at].wrapping_add(other[at]));
        let blank = vec![0; puzzle.places()];
        let known_size = size(known, &blank);
        let features = self.features(puzzle, subgroup, |labels| price(size(labels, &blank), 1.0).is_some());
        let extended = |(draft, feature, side): (&Draft, &Feature, usize)| {
            if draft.orbits >> feature.orbit & 1 == 1 {
                return None;
            }
            let mut sizes = draft.sides.each_ref().map(|(_, size)| *size);
            sizes[side] = size(&draft.sides[side].0, &feature.labels);
            let price = price(sizes[0], sizes[1])?;
            let mut sides = draft.sides.clone();
            sides[side] = (joined(&sides[side].0, &feature.labels), sizes[side]);
            let in_all_views = joined(&draft.in_all_views, &feature.in_all_views);
            let own_size = size(&sides[0].0, &sides[1].0);
            let merit = own_size * gain(size(&in_all_views, known) / own_size.max(known_size));
            let orbits = draft.orbits | 1 << feature.orbit;
            (merit > 1.01 * draft.merit).then_some(Draft { sides, in_all_views, orbits, merit, price })
        };
        let sides = [(); 2].map(|()| (blank.clone(), 1.0));
        let mut beam = vec![Draft { sides, in_all_views: blank.clone(), orbits: 0, merit: 1.0, price: 0.0 }];
        let mut drafts = Vec::new();
        while !beam.is_empty() {
            budget.poll()?;
            // Among equals the cheaper wins, and then the one with the earlier colours, which tend to be neighbours.
            let rank = |draft: &Draft| ((-100.0 * draft.merit.ln()) as i64, (100.0 * draft.price.ln()) as i64);
            let longer = iproduct!(&beam, &features, 0..2).filter_map(extended).sorted_by_cached_key(rank);
            beam = longer.dedup_by(|one, other| rank(one) == rank(other)).take(BEAM).collect();
            drafts.extend(beam.iter().cloned());
        }
        Ok(drafts)
    }

    fn features(&self, puzzle: &Coloured, subgroup: &Symmetries, fits: impl Fn(&Labels) -> bool) -> Vec<Feature> {
        let mut features = Vec::new();
        for &first in puzzle.first_goal().iter().sorted().dedup() {
            let images = subgroup.all.iter().map(|symmetry| symmetry.colours[first].into());
            let orbit: Vec<usize> = images.sorted().dedup().collect();
            if orbit[0] != usize::from(first) {
                continue;
            }
            for blocks in block_systems(&orbit, subgroup) {
                let mut labels = vec![0; puzzle.places()];
                orbit.iter().zip(blocks).for_each(|(&colour, block)| labels[colour] = scatter((block, 0u64)));
                if fits(&labels) {
                    let views = self.symmetries.all.iter().zip(1..).map(|(view, salt)| in_view(&labels, view, salt));
                    let in_all_views = views.reduce(|all, one| joined(&all, &one)).expect("there is the identity");
                    features.push(Feature { orbit: orbit[0], labels, in_all_views });
                }
            }
        }
        features
    }
}

/// What a database gains by its other views, if they tell so many times more positions apart.
fn gain(more: f64) -> f64 {
    more.min(INDEPENDENT).powf(0.25) * more.powf(1.0 / 64.0)
}

/// Partitions of an orbit that the subgroup keeps, each as the first colour of every colour's block.
fn block_systems(orbit: &[usize], subgroup: &Symmetries) -> Vec<Vec<usize>> {
    let (mut systems, mut done) = (vec![vec![orbit[0]; orbit.len()], orbit.to_vec()], 1);
    while done < systems.len() && systems.len() < MOST_SYSTEMS {
        for other in systems[done].clone().into_iter().unique().skip(1) {
            let mut blocks = UnionFind::new(subgroup.all[0].colours.len());
            orbit.iter().zip(&systems[done]).for_each(|(&colour, &block)| blocks.join(colour, block));
            for images in subgroup.all.iter().map(|symmetry| symmetry.colours.images()) {
                blocks.join(images[orbit[0]].into(), images[other].into());
            }
            let coarser = orbit.iter().map(|&colour| blocks.first(colour)).collect();
            if !systems.contains(&coarser) {
                systems.push(coarser);
            }
        }
        done += 1;
    }
    systems.dedup();
    systems
}

/// The labels that a view gives the colours, scattered anew for each `salt`.
pub fn in_view(labels: &Labels, view: &Symmetry, salt: usize) -> Labels {
    view.colours.images().iter().map(|&image| scatter((salt, labels[usize::from(image)]))).collect()
}

pub fn joined(one: &Labels, other: &Labels) -> Labels {
    one.iter().zip(other).map(|(one, other)| one.wrapping_add(*other)).collect()
}

fn marks(labels: &Labels) -> Marks {
    let different = [0].iter().chain(labels).unique().collect_vec();
    labels.iter().map(|label| different.iter().position(|other| *other == label).unwrap_or(0) as u8).collect()
}
