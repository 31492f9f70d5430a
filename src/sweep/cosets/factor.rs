//! Splits a space in two: where the pieces of some colours stand, and the order of all the others.
//!
//! A placement of the tracked colours leaves some places open, and numbers them as its *slots*. A position is a
//! placement and a colour for each slot. A move leads to another placement and permutes the slots, in a way that
//! does not depend on what is in them: that permutation is the edge's *label*. The labels are the moves of a smaller
//! puzzle on the slots, which can be split in its turn.

use std::hash::{Hash, Hasher};

use foldhash::HashMap;
use itertools::Itertools;

use crate::runtime::cpu::Level;
use crate::runtime::{Budget, Limit, List};
use crate::sweep::permutations::{Colour, Colours, MOST_PLACES};

/// What a placement has at a place: a slot's number, or a tracked colour counted from `TRACKED`.
pub type Token = u8;
pub const TRACKED: Token = MOST_PLACES as Token;

/// The label that leaves every slot alone.
pub const IDENTITY: u32 = 0;

/// Once it has so many labels, a trial takes those of one placement in so many.
const ENOUGH_LABELS: usize = 1 << 10;
const SAMPLE_EVERY: usize = 31;

/// How a placement numbers its slots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    /// As the move that first reaches it leaves them. The smaller puzzle then has only the orders that play can
    /// reach, so parity and twist invariants come free.
    AsReached,
    /// In the order of their places. Then moves have few different labels.
    ByPlace,
}

/// What to split off, and how.
#[derive(Clone, Copy)]
pub struct Cut {
    pub tracked: Colours,
    pub numbering: Numbering,
    /// Past either of these the split stops at [`Limit::Memory`].
    pub most_placements: usize,
    pub most_edges: usize,
    /// Whether only the number of placements and a sample of the labels are wanted.
    pub is_trial: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Edge {
    /// The placement at its other end.
    pub end: u32,
    pub label: u32,
}

/// A list of edges for each placement.
pub struct Edges<'a> {
    /// Those of a placement run from its start to the next one's.
    starts: List<'a, u32>,
    edges: List<'a, Edge>,
}

impl<'a> Edges<'a> {
    #[inline(always)]
    pub fn of(&self, placement: usize) -> &[Edge] {
        &self.edges[self.starts[placement] as usize..self.starts[placement + 1] as usize]
    }

    /// The same edges, each listed at its other end, by label.
    pub fn reversed(&self, budget: &'a Budget) -> Result<Self, Limit> {
        let mut starts = List::filled(0, self.starts.len(), budget)?;
        // A counting sort: each start begins at the end of its list, and moves down as the list is filled.
        for edge in self.edges.iter() {
            starts[edge.end as usize] += 1;
        }
        for placement in 1..starts.len() {
            starts[placement] += starts[placement - 1];
        }
        let mut edges = List::filled(Edge::default(), self.edges.len(), budget)?;
        for placement in (0..starts.len() - 1).rev() {
            for edge in self.of(placement) {
                starts[edge.end as usize] -= 1;
                edges[starts[edge.end as usize] as usize] = Edge { end: placement as u32, label: edge.label };
            }
        }
        for &[start, end] in starts.array_windows() {
            edges[start as usize..end as usize].sort_unstable_by_key(|edge| edge.label);
        }
        Ok(Self { starts, edges })
    }
}

/// A puzzle to be split. Moves and labels give the place that each place takes its content from.
pub struct Whole<'w> {
    pub start: &'w [Colour],
    pub moves: Vec<&'w [u8]>,
    /// For each move, if any has a guard: the tokens that some places must hold, one bit each.
    pub tests: Vec<Vec<(usize, u128)>>,
}

pub struct Factor<'a> {
    places: usize,
    /// Each placement's tokens, in breadth-first order unless they have been sorted.
    tokens: List<'a, Token>,
    /// The start's placement.
    pub start: usize,
    /// In the order of the moves that apply.
    pub edges: Edges<'a>,
    labels: List<'a, u8>,
    pub label_count: usize,
    /// The colour in each slot at the start.
    pub rest: Vec<Colour>,
}

impl<'a> Factor<'a> {
    pub fn new(whole: &Whole, cut: Cut, level: Level, budget: &'a Budget) -> Result<Self, Limit> {
        let mut factor = Self {
            places: whole.start.len(),
            tokens: List::new(budget),
            start: 0,
            edges: Edges { starts: List::filled(0, 1, budget)?, edges: List::new(budget) },
            labels: List::new(budget),
            label_count: 0,
            rest: Vec::new(),
        };
        for &colour in whole.start {
            let is_tracked = cut.tracked >> colour & 1 != 0;
            factor.tokens.push(if is_tracked { TRACKED + colour } else { factor.rest.len() as Token })?;
            if !is_tracked {
                factor.rest.push(colour);
            }
        }
        level.run(
            #[inline(always)]
            || match factor.places {
                ..=16 => factor.search::<16>(whole, cut, level, budget),
                17..=32 => factor.search::<32>(whole, cut, level, budget),
                _ => factor.search::<MOST_PLACES>(whole, cut, level, budget),
            },
        )?;
        Ok(factor)
    }

    #[inline(always)]
    fn search<const N: usize>(&mut self, whole: &Whole, cut: Cut, level: Level, budget: &Budget) -> Result<(), Limit> {
        let (places, slots) = (self.places, self.rest.len());
        let moves: Vec<[u8; N]> = whole.moves.iter().map(|from| padded(from)).collect();
        let placement_of = |tokens: &[Token; N]| Key::<N>(std::array::from_fn(|at| tokens[at].max(TRACKED - 1)));
        let slot_places = |tokens: &[Token; N]| {
            let mut found = [0; 2 * MOST_PLACES];
            (0..places).for_each(|place| found[usize::from(tokens[place])] = place as u8);
            padded::<N>(&found[..slots])
        };
        // A hash table is under half full at worst, and holds its old entries too while it grows.
        let (mut charge, entry_bytes) = (budget.no_charge(), 4 * size_of::<([u8; N], u32, [u8; N])>() as u64);
        let first = padded(&self.tokens);
        let mut placements = HashMap::<_, _>::from_iter([(placement_of(&first), (0, slot_places(&first)))]);
        self.labels.reserve(slots)?.extend(0..slots as u8);
        let identity = padded::<N>(&self.labels);
        let mut labels = HashMap::<_, _>::from_iter([(Key(identity), IDENTITY)]);

        let mut charged = 0;
        while self.len() < placements.len() {
            if self.len().is_multiple_of(64) {
                budget.poll()?;
                let entries = (placements.len() + labels.len()) as u64;
                charge.add((entries - std::mem::replace(&mut charged, entries)) * entry_bytes)?;
            }
            let tokens = padded::<N>(self.tokens(self.len()));
            let is_left_out = cut.is_trial && labels.len() > ENOUGH_LABELS && !self.len().is_multiple_of(SAMPLE_EVERY);
            let edges = self.edges.edges.reserve(moves.len())?;
            let new_tokens = self.tokens.reserve(moves.len() * places)?;
            for (index, from) in moves.iter().enumerate() {
                let passes = |&(place, allowed): &(usize, u128)| allowed >> tokens[place] & 1 != 0;
                if !whole.tests.get(index).is_none_or(|tests| tests.iter().all(passes)) {
                    continue;
                }
                let (moved, count) = (level.pick(&tokens, from), placements.len() as u32);
                let (end, places_of_slots) = *placements.entry(placement_of(&moved)).or_insert_with(|| {
                    let mut numbered = moved;
                    if cut.numbering == Numbering::ByPlace {
                        let open = numbered[..places].iter_mut().filter(|token| **token < TRACKED);
                        open.zip(0..).for_each(|(token, slot)| *token = slot);
                    }
                    new_tokens.extend_from_slice(&numbered[..places]);
                    (count, slot_places(&numbered))
                });
                let (from, fresh) = (level.pick(&moved, &places_of_slots), labels.len() as u32);
                let label = if slots == 0 || is_left_out || from == identity {
                    IDENTITY
                } else {
                    *labels.entry(Key(from)).or_insert(fresh)
                };
                if label == fresh {
                    self.labels.reserve(slots)?.extend_from_slice(&from[..slots]);
                }
                edges.push(Edge { end, label });
            }
            if edges.len() > cut.most_edges || placements.len() > cut.most_placements {
                return Err(Limit::Memory);
            }
            self.edges.starts.push(u32::try_from(edges.len()).or(Err(Limit::Memory))?)?;
        }
        self.label_count = labels.len();
        Ok(())
    }

    /// Sorts the placements by what they have at the places that the fewest moves touch. Most moves then take a run of
    /// placements to a few runs.
    pub fn sort(&mut self, whole: &Whole, budget: &'a Budget) -> Result<(), Limit> {
        let touching = |place: usize| whole.moves.iter().filter(|from| usize::from(from[place]) != place).count();
        let places = (0..self.places).map(|place| (touching(place), place)).sorted_unstable().collect_vec();
        let key = |&placement: &usize| places.iter().map(|&(_, place)| self.tokens(placement)[place]).collect_vec();
        let order = (0..self.len()).sorted_by_cached_key(key).collect_vec();
        let mut numbers = vec![0; self.len()];
        (0..).zip(&order).for_each(|(number, &old)| numbers[old] = number);
        let mut tokens = List::new(budget);
        let mut sorted = Edges { starts: List::filled(0, 1, budget)?, edges: List::new(budget) };
        for (turn, old) in order.into_iter().enumerate() {
            budget.poll_at(turn)?;
            let edges = self.edges.of(old).iter().map(|&edge| Edge { end: numbers[edge.end as usize], ..edge });
            sorted.edges.reserve(edges.len())?.extend(edges);
            sorted.starts.push(sorted.edges.len() as u32)?;
            tokens.reserve(self.places)?.extend(self.tokens(old));
        }
        (self.tokens, self.edges, self.start) = (tokens, sorted, numbers[self.start] as usize);
        Ok(())
    }

    /// How many placements there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.edges.starts.len() - 1
    }

    #[inline]
    pub fn tokens(&self, placement: usize) -> &[Token] {
        &self.tokens[placement * self.places..][..self.places]
    }

    /// A token of the puzzle that this one is the rest of, with what a placement here adds to it.
    #[inline]
    pub fn resolve(&self, placement: usize, outer: Token) -> Token {
        if outer < TRACKED { self.tokens[placement * self.places + usize::from(outer)] } else { outer }
    }

    /// The colours that a slot may hold.
    pub fn untracked(&self) -> Colours {
        self.rest.iter().fold(0, |set, colour| set | 1 << colour)
    }

    /// The smaller puzzle, on the slots.
    pub fn inner(&self) -> Whole<'_> {
        let slots = self.rest.len();
        let moves = (0..self.label_count).map(|label| &self.labels[label * slots..][..slots]).collect();
        Whole { start: &self.rest, moves, tests: Vec::new() }
    }
}

/// The tokens that may stand for one of the allowed colours, where slots hold the untracked ones.
pub fn tokens_for(allowed: Colours, untracked: Colours) -> u128 {
    u128::from(allowed) << TRACKED | if allowed & untracked == 0 { 0 } else { u64::MAX.into() }
}

/// An array that hashes in a step for each 16 bytes.
#[derive(PartialEq, Eq)]
struct Key<const N: usize>([u8; N]);

impl<const N: usize> Hash for Key<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.as_chunks().0.iter().for_each(|&part| hasher.write_u128(u128::from_ne_bytes(part)));
    }
}

/// Filled out with its first item. Picking from one such array by another gives a third.
#[inline(always)]
fn padded<const N: usize>(items: &[u8]) -> [u8; N] {
    let mut array = [items.first().copied().unwrap_or(0); N];
    array[..items.len()].copy_from_slice(items);
    array
}
