//! Restates a puzzle of look-alike stickers by where each of its pieces stands.
//!
//! A pattern database cannot follow one white sticker among nine, but it can follow the white, red and green corner
//! (Korf, "Finding optimal solutions to Rubik's Cube using pattern databases", 1997). So the heuristics are derived
//! from a second table, with a cell for each piece that holds the place of one of its stickers.
//!
//! Sound: each transition moves the pieces as the original does, and applies everywhere.

use itertools::Itertools;

use crate::analysis::Flow;
use crate::analysis::flow::Carry;
use crate::analysis::pieces::{Pieces, Signature};
use crate::model::{CellId, Domain, Term, Value};
use crate::table::{Change, Code, Field, Guard, Layout, Table, Transition};

/// Pieces are found among the pairs of cells, for each transition.
const MOST_CELLS: usize = 128;
const MOST_PAIRS: usize = 1 << 20;
/// The cells of one piece index a table.
const MOST_PIECE_BITS: u32 = 12;

/// A position of the second table. Each of at most 64 pieces takes at most 7 bits.
pub type PieceWords = [u64; 8];

/// A word of the second table's position, and some bits for it.
type Gain = (u8, u64);

/// A place where a piece's sticker can stand.
struct Stand {
    place: usize,
    /// The code that each place of the piece then shows, unless one of them cannot.
    shown: Option<Vec<(usize, Code)>>,
}

pub struct ByPiece {
    pub table: Table,
    /// The sticker by which each piece is followed. Starts with the same stickers give the same table.
    pub stickers: Vec<Signature<Value>>,
    /// For the cells of each place where a piece can stand, by their codes: a word, and the bits that it gains.
    readers: Vec<(Vec<Field>, Vec<Gain>)>,
}

impl ByPiece {
    /// `None` unless the transitions always apply and only move values about, and that tells some look-alikes apart.
    pub fn of(table: &Table, flow: &Flow, start: &[Code]) -> Option<Self> {
        let (layout, goal, cells) = (&table.layout, table.goal.as_ref()?, table.layout.live_cells().collect_vec());
        let permutations = permutations(table, flow, &cells)?;
        let pieces = Pieces::of(cells.len(), &permutations);

        // A piece is followed by its least sticker, wherever it stands.
        let field = |place: usize| &layout[cells[place]];
        let signature = |place| pieces.signature(place, |other| field(other).value_of(start[cells[other].index()]));
        let counts = (0..cells.len()).map(signature).counts();
        let bits = |slot: &[usize]| slot.iter().map(|&place| field(place).bits).sum::<u32>();
        let slots = (0..cells.len()).map(|place| pieces.places(place)).unique();
        let slots = slots.filter(|slot| slot.len() > 1 && bits(slot) <= MOST_PIECE_BITS).collect_vec();
        let stickers = slots.iter().filter_map(|slot| slot.iter().map(|&place| signature(place)).min());
        let stickers = stickers.filter(|sticker| counts[sticker] == 1).sorted().collect_vec();
        if stickers.len() < 2 {
            return None;
        }

        let stand = |sticker, place| {
            let coded = |(other, value)| Some((other, field(other).code_of(value)?));
            Some(Stand { place, shown: pieces.placed(sticker, place)?.into_iter().map(coded).collect() })
        };
        let stands_of = |sticker| (0..cells.len()).filter_map(|place| stand(sticker, place)).collect();
        let stands: Vec<Vec<Stand>> = stickers.iter().map(stands_of).collect();
        let by_piece = Layout::new(stands.iter().map(|stands| Domain::range(0, stands.len() as i64 - 1)));
        let mut readers = Vec::new();
        for slot in &slots {
            let mut entries = vec![(0, 0); 1 << bits(slot)];
            for (stands, piece) in stands.iter().zip(by_piece.fields()) {
                for (code, stand) in (0..).zip(stands).filter(|(_, stand)| slot.contains(&stand.place)) {
                    let Some(shown) = &stand.shown else { continue };
                    let index =
                        shown.iter().sorted_unstable().fold(0, |index, &(at, code)| index << field(at).bits | code);
                    entries[index as usize] = (piece.word as u8, piece.placed(code));
                }
            }
            readers.push((slot.iter().map(|&place| field(place).clone()).collect(), entries));
        }

        let mut wanted = Guard::default();
        for (piece, stands) in by_piece.cells().zip(&stands) {
            let is_goal = |shown: &Vec<(usize, Code)>| shown.iter().all(|&(at, code)| goal.allows(cells[at], code));
            let allowed = stands.iter().positions(|stand| stand.shown.as_ref().is_some_and(is_goal));
            wanted.restrict(piece, allowed.map(|code| code as Code).collect(), &by_piece)?;
        }
        let moved = |(original, from): (&Transition, &Vec<u8>)| {
            let changes = by_piece.cells().zip(stands.iter().map(|stands| change(stands, from))).collect();
            let cost = Term::number(super::least_cost(original, layout) as i64);
            Transition { changes, cost, ..Transition::of(original.instance) }.normalised(&by_piece)
        };
        let transitions = table.transitions.iter().zip(&permutations).filter_map(moved).collect();
        let table =
            Table { layout: by_piece, goal: Some(wanted), forbids: Vec::new(), ..table.with_transitions(transitions) };
        let mut restated = Self { table, stickers, readers };
        restated.table.start = restated.table.layout.unpack(&restated.read(&layout.packed(start)));
        Some(restated)
    }

    /// Where the pieces stand in a packed position of the original table.
    #[inline]
    pub fn read(&self, words: &[u64]) -> PieceWords {
        let mut pieces = PieceWords::default();
        for (fields, entries) in &self.readers {
            let (word, bits) =
                entries[fields.iter().fold(0, |index, field| index << field.bits | field.get(words)) as usize];
            pieces[usize::from(word) % pieces.len()] |= bits;
        }
        pieces
    }
}

/// For each transition, the place that each place takes its value from. A place is an index into `cells`.
fn permutations(table: &Table, flow: &Flow, cells: &[CellId]) -> Option<Vec<Vec<u8>>> {
    let layout = &table.layout;
    let keeps_values = |carry: &Carry| {
        carry.pairs().all(|(old, new)| layout[carry.from].value_of(old) == layout[carry.to].value_of(new))
    };
    let is_small = cells.len() <= MOST_CELLS && cells.len().pow(2) * flow.transitions.len() <= MOST_PAIRS;
    let is_followed = cells.iter().all(|cell| flow.is_followed[cell.index()]);
    let is_free = table.transitions.iter().all(|transition| transition.guard.tests.is_empty()) && !table.has_rules();
    if !(is_small && is_followed && is_free && flow.transitions.iter().flatten().all(keeps_values)) {
        return None;
    }
    let place_of = |cell: CellId| cells.partition_point(|&other| other < cell);
    let sources = |carries: &Vec<Carry>| {
        let mut from = (0..cells.len() as u8).collect_vec();
        for carry in carries {
            from[place_of(carry.to)] = place_of(carry.from) as u8;
        }
        from
    };
    Some(flow.transitions.iter().map(sources).collect())
}

/// What a permutation does to the cell of a piece with these stands.
fn change(stands: &[Stand], from: &[u8]) -> Change {
    let next = |old: &Stand| stands.iter().position(|new| usize::from(from[new.place]) == old.place);
    Change::Map(stands.iter().filter_map(next).map(|code| code as Code).collect())
}
