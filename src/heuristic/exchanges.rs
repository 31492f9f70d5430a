//! The tree that IDA* searches where each transition only exchanges a piece with a known value, and the databases add
//! up.
//!
//! A transition then changes one index of the databases and one of their mirror image's, by amounts that depend only on
//! the piece. So a node carries its indexes, and judging a child takes one or two look-ups and no position. Half of the
//! children are cut off without ever being made. This is several times as fast as running the generator and reading
//! each child afresh.

use std::hint::select_unpredictable;

use itertools::Itertools;

use super::Heuristic;
use super::databases::{BANK, Databases};
use crate::analysis::MovePruning;
use crate::model::CellId;
use crate::runtime::cpu;
use crate::search::Distance;
use crate::search::ida::{Branch, Tree};
use crate::successors::{Generator, Packed, word};
use crate::table::{Change, Field, Layout, Table, Transition};

/// With more transitions than this to try after some transition, the generator's way of finding transitions is faster.
const MOST_FOLLOWERS: usize = 8;
/// What is added to the bound where a transition does not apply.
const REFUSED: u16 = u16::MAX;

/// One transition, as what it must read of a position.
#[derive(Clone, Copy, Default)]
struct Exchange {
    /// The known cell: `word & mask == want`.
    mask: u64,
    want: u64,
    /// The word of the known cell, and of the piece's.
    words: [u16; 2],
    piece_shift: u8,
    piece_mask: u8,
    /// The number of its outcome for code 0.
    first: u16,
}

/// What one transition does to the indexes for one piece: directly, and in the mirror.
#[derive(Clone, Copy)]
struct Shift {
    by: [u32; 2],
    lanes: [u8; 2],
    penalty: u16,
}

/// What one transition does to the position for one piece.
#[derive(Clone, Copy, Default)]
struct Flip {
    bits: [u64; 2],
    words: [u16; 2],
    transition: u16,
}

#[derive(Clone)]
pub struct Indexed<S, const LANES: usize> {
    pub state: S,
    indexes: [u32; LANES],
    distances: [u8; LANES],
    /// The distances added up: directly, and in the mirror.
    sums: [u16; 2],
    /// The transition that led here; at the root, the number of transitions.
    transition: u16,
}

/// A child that is being judged, and has not been made.
#[derive(Clone, Copy, Default)]
struct Child {
    parent: u32,
    outcome: u16,
    /// Its distance in the database that changes on each side.
    found: [u8; 2],
    /// On the side in hand: its entry in that database, and the sum of the other distances.
    index: u32,
    others: u32,
}

/// The transitions compiled for one heuristic.
pub struct Exchanges {
    /// By outcome. Number 0 is that of every transition that does not apply.
    shifts: Vec<Shift>,
    flips: Vec<Flip>,
    /// The transitions to try after each transition, all padded to one length so that the loop over them is foreseen;
    /// then all transitions.
    followers: Vec<Box<[Exchange]>>,
}

/// The field whose value the transition knows, and the other.
fn two_cells<'a>(transition: &Transition, layout: &'a Layout) -> Option<[(CellId, &'a Field); 2]> {
    let [one, other] = transition.changes.iter().map(|(cell, _)| *cell).collect_array()?;
    let is_local = |cell| cell == one || cell == other;
    let reads_others =
        transition.changes.iter().any(|(_, change)| matches!(change, Change::Copy(cell) if !is_local(*cell)));
    let fits = transition.is_plain() && !reads_others && transition.guard.tests.iter().all(|(cell, _)| is_local(*cell));
    let cells = if transition.guard.known(one, layout).is_some() { [one, other] } else { [other, one] };
    (fits && cells.iter().all(|&cell| layout[cell].is_narrow())).then(|| cells.map(|cell| (cell, &layout[cell])))
}

impl Exchanges {
    /// `None` unless every transition has this form.
    pub fn of(table: &Table, databases: &Databases, move_pruning: &MovePruning) -> Option<Self> {
        let (layout, transitions) = (&table.layout, &table.transitions);
        if !table.forbids.is_empty() {
            return None;
        }
        let refusal = Shift { by: [0; 2], lanes: [0, BANK as u8], penalty: REFUSED };
        let (mut shifts, mut flips, mut exchanges) = (vec![refusal], vec![Flip::default()], Vec::new());
        for (number, transition) in transitions.iter().enumerate() {
            let [(known, known_field), (piece, piece_field)] = two_cells(transition, layout)?;
            let (known_code, words) =
                (transition.guard.known(known, layout)?, [known_field, piece_field].map(|field| field.word as u16));
            exchanges.push(Exchange {
                mask: known_field.mask(),
                want: known_field.placed(known_code),
                words,
                piece_shift: piece_field.shift as u8,
                piece_mask: (piece_field.mask() >> piece_field.shift) as u8,
                first: shifts.len().try_into().ok()?,
            });
            for code in piece_field.codes() {
                let before = |cell| if cell == known { known_code } else { code };
                let after = |cell| match transition.change(cell)? {
                    Change::Set(code) => Some(*code),
                    Change::Map(map) => Some(map[before(cell) as usize]),
                    Change::Copy(source) => Some(before(*source)),
                };
                let (old, new) = ([known_code, code], [after(known)?, after(piece)?]);
                let bits = [known_field.placed(old[0] ^ new[0]), piece_field.placed(old[1] ^ new[1])];
                flips.push(Flip { bits, words, transition: number as u16 });
                let indexes = |codes: [u32; 2]| {
                    let mut words = vec![0; layout.words()];
                    known_field.set(&mut words, codes[0]);
                    piece_field.set(&mut words, codes[1]);
                    databases.indexes(&words)
                };
                let applies = transition.guard.allows(piece, code) && old != new;
                shifts.push(if applies { shift(&indexes(old), &indexes(new), refusal)? } else { refusal });
            }
        }
        u16::try_from(shifts.len()).ok()?;

        let after = |transition: usize| {
            (0..transitions.len()).filter(move |next| move_pruning.after(transition)[next / 64] >> (next % 64) & 1 != 0)
        };
        let most = (0..transitions.len())
            .map(|transition| after(transition).count())
            .max()
            .filter(|&most| most <= MOST_FOLLOWERS)?;
        let never = Exchange { want: 1, ..Exchange::default() };
        let padded =
            |transition: usize| after(transition).map(|next| exchanges[next]).pad_using(most, |_| never).collect();
        Some(Self { shifts, flips, followers: (0..=transitions.len()).map(padded).collect() })
    }
}

/// 0 for a lane that reads the position itself, and 1 for one that reads its mirror image.
fn side_of(lane: usize) -> usize {
    lane / BANK % 2
}

/// The difference of two sets of indexes, if it is in one lane of each side at most.
fn shift(before: &[u32], after: &[u32], none: Shift) -> Option<Shift> {
    let mut shift = Shift { penalty: 0, ..none };
    for side in 0..2 {
        let changed = (0..before.len()).filter(|&lane| side_of(lane) == side && before[lane] != after[lane]);
        if let Some(lane) = changed.at_most_one().ok()? {
            (shift.lanes[side], shift.by[side]) = (lane.try_into().ok()?, after[lane].wrapping_sub(before[lane]));
        }
    }
    Some(shift)
}

pub struct ByExchanges<'a, S: Packed, const LANES: usize> {
    generator: &'a Generator<S>,
    exchanges: &'a Exchanges,
    databases: &'a Databases,
}

impl<'a, S: Packed, const LANES: usize> ByExchanges<'a, S, LANES> {
    /// The tree and its root, if the transitions have this form and the databases have this many lanes.
    pub fn new(generator: &'a Generator<S>, heuristic: &'a Heuristic, state: &S) -> Option<(Self, Indexed<S, LANES>)> {
        let (exchanges, databases) = heuristic.exchanges.as_ref().zip(heuristic.databases.as_ref())?;
        let indexes: [u32; LANES] = databases.indexes(state.words()).try_into().ok()?;
        let distances = indexes.map(|index| databases.distances()[index as usize]);
        let sum = |side| (0..LANES).filter(|&lane| side_of(lane) == side).map(|lane| u16::from(distances[lane])).sum();
        let transition = generator.table().transitions.len() as u16;
        Some((
            Self { generator, exchanges, databases },
            Indexed { state: state.clone(), indexes, distances, sums: [0, 1].map(sum), transition },
        ))
    }
}

impl<S: Packed, const LANES: usize> Tree for ByExchanges<'_, S, LANES> {
    type Node = Indexed<S, LANES>;
    type Position = S;
    type Cost = ();

    #[inline(always)]
    fn way(node: &Self::Node) -> (&S, ()) {
        (&node.state, ())
    }

    fn expand(
        &self,
        parents: &[Branch<Self::Node>],
        first: u32,
        moves: u64,
        bound: Distance,
        children: &mut Vec<Branch<Self::Node>>,
    ) -> Option<Distance> {
        let (Exchanges { shifts, flips, followers }, distances) = (self.exchanges, self.databases.distances());
        let (shifts, flips, followers) = (&shifts[..], &flips[..], &followers[..]);
        // A child stays if its bound is below this.
        let too_far = bound.1.saturating_sub(moves).min(REFUSED.into()) as u32;
        // The look-ups miss the cache, so a whole batch is asked for before any is read.
        let ask = |node: &Self::Node, child: Child, side: usize| {
            let shift = &shifts[usize::from(child.outcome)];
            let lane = usize::from(shift.lanes[side]) % LANES;
            let index = node.indexes[lane].wrapping_add(shift.by[side]);
            cpu::prefetch(&distances[index as usize]);
            let others = u32::from(node.sums[side]) - u32::from(node.distances[lane]) + u32::from(shift.penalty);
            Child { index, others, ..child }
        };
        // Whether a child stays cannot be predicted, so it is always written and only the count depends on it.
        let mut kept = vec![Child::default(); parents.len() * followers[usize::from(parents[0].0.transition)].len()];
        let (mut count, mut least_excess) = (0, u32::MAX);
        for (parent, (node, _)) in (0..).zip(parents) {
            let read = |index: u16| word(node.state.words(), index.into());
            for exchange in &followers[usize::from(node.transition)] {
                let piece = (read(exchange.words[1]) >> exchange.piece_shift) as u8 & exchange.piece_mask;
                let applies = read(exchange.words[0]) & exchange.mask == exchange.want;
                let outcome = select_unpredictable(applies, exchange.first + u16::from(piece), 0);
                kept[count] = ask(node, Child { parent, outcome, ..Child::default() }, 0);
                count += usize::from(applies);
            }
        }
        let mut cut_off = |kept: &mut Vec<Child>, side: usize| {
            let (children, mut count) = (&mut kept[..], 0);
            for place in 0..children.len() {
                let child = children[place];
                let distance = distances[child.index as usize];
                let left = child.others + u32::from(distance);
                least_excess = least_excess.min(left.wrapping_sub(too_far));
                children[count] = child;
                children[count].found[side] = distance;
                count += usize::from(left < too_far);
            }
            kept.truncate(count);
        };
        kept.truncate(count);
        cut_off(&mut kept, 0);
        // Only what is left needs the mirror's look-up.
        kept.iter_mut().for_each(|child| *child = ask(&parents[child.parent as usize].0, *child, 1));
        cut_off(&mut kept, 1);
        children.extend(kept.iter().map(|child| (parents[child.parent as usize].0.clone(), first + child.parent)));
        for ((node, _), child) in children.iter_mut().zip(&kept) {
            let (shift, flip) = (&shifts[usize::from(child.outcome)], &flips[usize::from(child.outcome)]);
            for (side, distance) in child.found.into_iter().enumerate() {
                let lane = usize::from(shift.lanes[side]) % LANES;
                node.indexes[lane] = node.indexes[lane].wrapping_add(shift.by[side]);
                node.sums[side] = node.sums[side] - u16::from(node.distances[lane]) + u16::from(distance);
                node.distances[lane] = distance;
                node.state.words_mut()[usize::from(flip.words[side])] ^= flip.bits[side];
            }
            node.transition = flip.transition;
        }
        let left = too_far.checked_add(least_excess).filter(|&left| left < REFUSED.into())?;
        Some((0, moves + 1 + u64::from(left)))
    }

    fn is_goal(&self, node: &Self::Node) -> bool {
        self.generator.is_goal(&node.state)
    }

    fn heap_bytes(&self) -> usize {
        S::heap_bytes(self.generator.table().layout.words())
    }
}
