//! Several pattern databases, read together.
//!
//! A database's index is a sum of one weight for each place taken, so slices of the packed position give the indexes of
//! four databases at once. Four more lanes give the same for the position's mirror image, which is as far from a goal
//! and may be judged better.
//!
//! ```text
//! lanes: | database 0 | 1 | 2 | 3 | the same four, for the mirror image |
//! ```

use itertools::Itertools;

use super::cost_partition::CostPartition;

use super::pattern::{self, DEAD};
use crate::analysis::tokens::{Kind, Place, Tokens};
use crate::analysis::{Symmetry, sum_over};
use crate::runtime::{Budget, Limit, Storage, Zeros};
use crate::successors::Slices;
use crate::table::Layout;

/// The databases in one bank.
pub const BANK: usize = 4;

type Lanes = [u32; 2 * BANK];

fn add(one: Lanes, other: Lanes) -> Lanes {
    std::array::from_fn(|lane| one[lane].wrapping_add(other[lane]))
}

pub struct Databases {
    /// A zero for the lanes that have no database, then the databases.
    distances: Storage<u8>,
    /// For each bank: where its databases start, and the weights.
    banks: Vec<(Lanes, Slices<Lanes>)>,
    adds_up: bool,
    /// The bound at an average position.
    pub mean: f64,
    pub is_mirrored: bool,
}

impl Databases {
    pub fn build(
        groups: &[Vec<usize>],
        mirror: Option<&Symmetry>,
        partition: &CostPartition,
        layout: &Layout,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let sizes = groups.iter().map(|group| pattern::size(group, partition)).collect_vec();
        let len = u32::try_from(1 + sizes.iter().sum::<usize>()).or(Err(Limit::Memory))?;
        let mut distances = Zeros::new(len as usize, budget)?;
        let mut rest = &mut distances[1..];
        let databases = sizes.iter().map(|&size| rest.split_off_mut(..size).expect("the sizes add up")).zip(groups);
        let fill = |(database, group): (&mut [u8], &Vec<usize>)| {
            pattern::fill(database, group, partition, budget).map(|()| super::mean(database))
        };
        let means = budget.share(databases.collect(), true, fill)?;

        let mut start = 1;
        let bank = |groups: &[Vec<usize>]| {
            let (mut starts, mut weights) = ([0; 2 * BANK], Vec::new());
            for (lane, group) in groups.iter().enumerate() {
                (starts[lane], starts[BANK + lane]) = (start, if mirror.is_some() { start } else { 0 });
                let mut stride = 1;
                for places in group.iter().map(|&kind| &partition.tokens.kinds[kind].places) {
                    for (digit, &(cell, code)) in (0..).zip(places) {
                        let only = |lane: usize| std::array::from_fn(|at| if at == lane { digit * stride } else { 0 });
                        weights.push(((cell, code), only(lane)));
                        // Weighing a place's image looks up the position under the inverse symmetry.
                        weights.extend(mirror.map(|mirror| (mirror.image(cell, code), only(BANK + lane))));
                    }
                    stride *= places.len() as u32;
                }
                start += stride;
            }
            (starts, sum_over(weights, layout, [0; 2 * BANK], add))
        };
        let adds_up = partition.most_moved == 1;
        Ok(Self {
            banks: groups.chunks(BANK).map(bank).collect(),
            distances: distances.released(),
            mean: if adds_up { means.iter().sum() } else { means.into_iter().fold(0.0, f64::max) },
            adds_up,
            is_mirrored: mirror.is_some(),
        })
    }

    pub fn bytes(&self) -> u64 {
        self.distances.len() as u64
    }

    pub fn distances(&self) -> &[u8] {
        &self.distances
    }

    /// A position's index in every lane of every bank.
    pub fn indexes(&self, words: &[u64]) -> Vec<u32> {
        self.banks.iter().flat_map(|(starts, weights)| weights.fold(words, *starts, add)).collect()
    }

    /// A function from a position to its bound, or to `None` if it is dead.
    #[inline(always)]
    pub fn reader(&self) -> impl Fn(&[u64]) -> Option<u32> {
        let distances: &[u8] = &self.distances;
        #[inline(always)]
        move |words| {
            let (mut direct, mut mirrored, mut most) = (0, 0, 0);
            for (starts, weights) in &self.banks {
                let found = weights.fold(words, *starts, add).map(|index| u32::from(distances[index as usize]));
                direct += found[..BANK].iter().sum::<u32>();
                mirrored += found[BANK..].iter().sum::<u32>();
                most = found.into_iter().fold(most, u32::max);
            }
            (most != u32::from(DEAD)).then_some(if self.adds_up { direct.max(mirrored) } else { most })
        }
    }
}

/// The symmetry that deals the tokens into the most different groups, if any does.
pub fn mirror<'a>(symmetries: &'a [Symmetry], groups: &[Vec<usize>], tokens: &Tokens) -> Option<&'a Symmetry> {
    let parted = |symmetry: &Symmetry| {
        // The databases know only positions with these tokens, so each kind must become one like it.
        let home = |&(cell, code): &Place| Some(tokens.home(symmetry.image(cell, code))?.0);
        let image = |kind: &Kind| {
            let image = kind.places.iter().map(home).all_equal_value().ok()??;
            let like = &tokens.kinds[image];
            (like.tokens == kind.tokens && like.places.len() == kind.places.len()).then_some(image)
        };
        let images: Vec<usize> = tokens.kinds.iter().map(image).collect::<Option<_>>()?;
        let group_of = |kind: usize| groups.iter().position(|group| group.contains(&images[kind]));
        let pairs = groups.iter().flat_map(|group| group.iter().array_combinations());
        Some(pairs.filter(|&[&one, &other]| group_of(one).is_none() || group_of(one) != group_of(other)).count())
    };
    let scored = symmetries.iter().filter_map(|symmetry| Some((parted(symmetry)?, symmetry)));
    scored.filter(|&(parted, _)| parted > 0).max_by_key(|&(parted, _)| parted).map(|(_, symmetry)| symmetry)
}
