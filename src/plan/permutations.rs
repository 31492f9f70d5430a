//! Explores a space whose moves carry pieces about: by the coset sweep, or else by ranks.

use std::ops::Deref;

use super::explore::{looking_back, looks_back};
use super::job::Job;
use super::swept::is_ripe;
use super::{Exploration, ExploreOptions};
use crate::model::AtGoal;
use crate::runtime::Limit;
use crate::runtime::cpu::Level;
use crate::search::layers;
use crate::successors::Packed;
use crate::sweep::cosets::{Bounds, Cosets, Flood, Shape};
use crate::sweep::permutations::Permutations;
use crate::sweep::ranked::{Multiset, Ranked, Ranking};
use crate::sweep::{Census, Declined};

/// The plain search finishes a space smaller than this before the tables of the others are made.
pub const FEWEST_SWEPT: u64 = 1 << 12;
const FEWEST_RANKED: u64 = 1 << 16;
/// Once one rank in this many has been met, the next layer's hash table would outgrow two bits for every rank.
const RANKS_A_NODE: u64 = 256;
/// Where a bit for every packed position costs at most this many bits a rank, the plain search's bitmap does as well.
const PLAIN_BITS_A_RANK: f64 = 4.0;

/// Whether a breadth-first search that has come so far should hand over to the ranked one.
pub fn is_dense(stock: &impl Deref<Target = Option<Multiset>>, depth: u64, positions: u64) -> bool {
    is_ripe(FEWEST_RANKED, depth, positions)
        && stock.as_ref().is_some_and(|stock| positions > stock.bound / RANKS_A_NODE)
}

impl<S: Packed> Job<'_, S> {
    /// What `show --table` says of the two searches.
    pub fn permutation_facts(&self) -> [(&'static str, String); 2] {
        let options = ExploreOptions::default();
        let cosets = self.cosets(options).map(|(_, Shape { blocks, lanes, bits, .. })| {
            format!("used to explore, as blocks x lanes x bits = {blocks} x {lanes} x {bits}")
        });
        let ranks = self.stock(options).map(|Multiset { bound, .. }| {
            let due = FEWEST_RANKED.max(bound / RANKS_A_NODE);
            format!("two bits for each of {bound} orders; explores past {due} positions if no sweep does")
        });
        let or_why = |fit: Result<String, Declined>| fit.unwrap_or_else(|Declined(why)| format!("does not fit: {why}"));
        [("coset sweep", or_why(cosets)), ("ranking", or_why(ranks))]
    }

    /// The puzzle as the coset sweep takes it.
    pub fn cosets(&self, options: ExploreOptions) -> Result<(Permutations, Shape), Declined> {
        counts_positions(options)?;
        if self.table().layout.fields().iter().any(|field| field.may_be_covered()) {
            return Err("blocks reach too few of the orders of their cells".into());
        }
        let puzzle = Permutations::of(self.table(), &self.start_codes())?;
        if looks_back(options) {
            self.can_return(&puzzle)?;
        }
        let shape = Shape::of(&puzzle, Bounds::default(), Level::best(), self.budget)?;
        if shape.positions() < 4 * FEWEST_SWEPT {
            return Err("the space is too small to repay its tables".into());
        }
        self.has_room(shape.positions() / 4).map(|()| (puzzle, shape))
    }

    /// The pieces whose orders the ranked search numbers.
    pub fn stock(&self, options: ExploreOptions) -> Result<Multiset, Declined> {
        counts_positions(options)?;
        let stock = Multiset::of(self.table(), &self.start_codes())?;
        if stock.bound <= 4 * FEWEST_RANKED {
            return Err("the space is too small to repay its tables".into());
        }
        if f64::from(self.table().layout.bits()).exp2() <= PLAIN_BITS_A_RANK * stock.bound as f64 {
            return Err("a packed position is already a good index".into());
        }
        if looks_back(options) {
            self.reversible()?;
        }
        self.has_room(stock.bound / 4).map(|()| stock)
    }

    /// A permutation that always applies is undone by making it again and again.
    pub fn can_return(&self, puzzle: &Permutations) -> Result<(), Declined> {
        if puzzle.moves.iter().all(|step| step.tests.is_empty()) { Ok(()) } else { self.reversible() }
    }

    pub fn reversible(&self) -> Result<(), Declined> {
        self.is_reversible().then_some(()).ok_or("a move may lead where there is no way back".into())
    }

    fn has_room(&self, bytes: u64) -> Result<(), Declined> {
        self.budget
            .charge(bytes)
            .map(drop)
            .or(Err("two bits for each position are more than the memory allowed".into()))
    }

    pub fn sweep_cosets(
        &self,
        puzzle: &Permutations,
        shape: Shape,
        level: Level,
        options: ExploreOptions,
    ) -> Result<Exploration, Limit> {
        self.method.set("cosets");
        let cosets = Cosets::new(puzzle, shape, &self.table().layout, level, self.budget)?;
        let mut flood = Flood::new(&cosets)?;
        let by_depth = layers::sizes(&mut flood, self.budget)?;
        let exploration = self.exploration(by_depth, cosets.census(&mut flood, self.generator)?);
        looking_back(exploration, options, || {
            let (depth, mut codes) = (flood.depth_back()?, Vec::new());
            cosets.codes(flood.farthest, &mut codes);
            Ok((self.position(&self.generator.pack(&codes)), depth))
        })
    }

    pub fn search_ranks(&self, stock: &Multiset, options: ExploreOptions) -> Result<Exploration, Limit> {
        self.method.set("ranked");
        let ranking = Ranking::new(stock, &self.table().layout, self.budget)?;
        let space = self.generator.moves(AtGoal::PlayOn, self.budget);
        let mut search = Ranked::new(&space, self.start.clone(), &ranking, self.budget)?;
        let by_depth = layers::sizes(&mut search, self.budget)?;
        let farthest = self.generator.unpack(&search.farthest);
        let exploration =
            self.exploration(by_depth, Census { goals: search.goals, dead_ends: search.dead_ends, farthest });
        looking_back(exploration, options, || {
            let depth = search.depth_from_goals()?;
            Ok((self.position(&search.farthest), depth))
        })
    }
}

fn counts_positions(options: ExploreOptions) -> Result<(), Declined> {
    if options.symmetry { Err("it does not count up to symmetry".into()) } else { Ok(()) }
}
