//! Rules out most of a long table's transitions at once, before the finder reads their bands.
//!
//! | test | suits |
//! |---|---|
//! | what every transition of a band needs of one cell | transitions in the order of the cell that they fill |
//! | whether any transition's rarest piece is where it needs it | a few walkers on a large board |
//! | a sum that many transitions compare, read once | `if c.transition == count(queen)` |
//!
//! It only passes on fewer transitions to be tested, so how well it guesses cannot change an answer.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::condition::Sum;
use super::finder::{BAND, Finder};
use super::slices::Slices;
use crate::model::{CellId, Value};
use crate::runtime::cpu::ones;
use crate::runtime::{Budget, Limit, Threshold, Tuning};
use crate::table::{Change, Codes, Table, Transition};

/// The finder reads fewer bands than this as fast as they could be screened.
const FEWEST_BANDS: Threshold<usize> = Threshold { usual: 4, shrunk: 1 };
/// A sum is read for every position, so it must stand in for the tests of at least this many transitions.
const FEWEST_SHARING: Threshold<usize> = Threshold { usual: 8, shrunk: 1 };
/// Making the list of transitions takes about as long as this many reads.
const OVERHEAD: usize = 16;

/// A set of transitions for each band.
pub type Transitions = SmallVec<[u64; 16]>;

pub struct Screen {
    bands: usize,
    /// One for each 64 bands, or else none.
    gates: Vec<Gate>,
    sums: Vec<(Arc<Slices<i64>>, Vec<Bound>)>,
}

/// Two sets of bands: those whose common tests pass, and those with a transition whose rarest test does.
struct Gate {
    sets: Slices<[u64; 2]>,
    /// Before any cell is read.
    first: [u64; 2],
}

/// Some transitions of one band, which need a sum to be in a range.
struct Bound {
    range: RangeInclusive<i64>,
    band: usize,
    transitions: u64,
}

fn join(a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
    [a[0] & b[0], a[1] | b[1]]
}

/// How many cells hold each value at the start, for the values that no transition is seen to make more of.
fn scarce_values(table: &Table) -> HashMap<Value, usize> {
    let layout = &table.layout;
    let mut growing = HashSet::default();
    for transition in table.transitions.iter() {
        let value = |cell: &CellId, code| layout[*cell].value_of(code);
        let taken =
            transition.changes.iter().filter_map(|(cell, _)| Some(value(cell, transition.guard.known(*cell, layout)?)));
        let mut taken = taken.collect_vec();
        for (cell, change) in &transition.changes {
            let &Change::Set(code) = change else { continue };
            match taken.iter().position(|&old| old == value(cell, code)) {
                Some(place) => _ = taken.swap_remove(place),
                None => _ = growing.insert(value(cell, code)),
            }
        }
    }
    let held = layout.fields().iter().zip(&table.start).map(|(field, &code)| field.value_of(code));
    held.filter(|value| !growing.contains(value)).counts().into_iter().collect()
}

impl Gate {
    fn new(transitions: &[Transition], scarce: &HashMap<Value, usize>, table: &Table) -> Self {
        let layout = &table.layout;
        let all = u64::MAX >> (BAND - transitions.len().div_ceil(BAND));
        let (mut first, mut sets) = ([all, 0], BTreeMap::<CellId, Vec<[u64; 2]>>::new());
        let mut change = |cell: CellId, change: &dyn Fn(u32, &mut [u64; 2])| {
            let sets = sets.entry(cell).or_insert_with(|| layout[cell].codes().map(|_| [all, 0]).collect());
            (0..).zip(sets).for_each(|(code, sets)| change(code, sets));
        };
        let is_narrow = |test: &&(CellId, Codes)| layout[test.0].is_narrow();
        let frequency = |(cell, codes): &(CellId, Codes)| -> Option<usize> {
            codes.iter().map(|&code| scarce.get(&layout[*cell].value_of(code))).sum()
        };
        for (band, transitions) in transitions.chunks(BAND).enumerate() {
            for (cell, _) in transitions[0].guard.tests.iter().filter(is_narrow) {
                if transitions.iter().all(|transition| transition.guard.test(*cell).is_some()) {
                    let is_barred = |code| !transitions.iter().any(|transition| transition.guard.allows(*cell, code));
                    change(*cell, &|code, sets| sets[0] &= !(u64::from(is_barred(code)) << band));
                }
            }
            for transition in transitions {
                let scarce =
                    transition.guard.tests.iter().filter(is_narrow).filter_map(|test| Some((frequency(test)?, test)));
                match scarce.min_by_key(|&(frequency, _)| frequency) {
                    Some((_, (cell, codes))) => {
                        change(*cell, &|code, sets| sets[1] |= u64::from(codes.contains(&code)) << band);
                    }
                    None => first[1] |= 1 << band,
                }
            }
        }
        let fields = sets.into_iter().map(|(cell, sets)| (&layout[cell], sets)).collect_vec();
        // On a huge board, tables by the byte would each hold their one busy entry in the same set of the cache.
        let slice_bits = if layout.words() <= 8 { 8 } else { 4 };
        Self { sets: Slices::new(&fields, slice_bits, [all, 0], join), first }
    }

    fn open_bands(&self, words: &[u64]) -> u64 {
        let [common, rarest] = self.sets.read(words).fold(self.first, join);
        common & rarest
    }
}

/// The gates, if they would save more reads at the start than they take.
fn gates(table: &Table, finder: &Finder, budget: &Budget) -> Result<Vec<Gate>, Limit> {
    if table.transitions.len().div_ceil(BAND) < budget.threshold(FEWEST_BANDS) {
        return Ok(Vec::new());
    }
    let (scarce, start) = (scarce_values(table), table.layout.packed(&table.start));
    let gate = |transitions| budget.poll().map(|_| Gate::new(transitions, &scarce, table));
    let gates: Vec<Gate> = table.transitions.chunks(BAND * BAND).map(gate).try_collect()?;
    let open = gates.iter().map(|gate| gate.open_bands(&start)).collect_vec();
    let saved = finder.reads().enumerate().filter(|(band, _)| open[band / BAND] >> (band % BAND) & 1 == 0);
    let taken: usize = gates.iter().map(|gate| gate.sets.reads()).sum();
    let pays = saved.map(|(_, reads)| reads).sum::<usize>() > 2 * taken + OVERHEAD;
    Ok(if pays || budget.tuning() == Tuning::Shrunk { gates } else { Vec::new() })
}

impl Screen {
    /// `sums` are those that each transition bounds. `None` if screening would not pay.
    pub fn new<'a>(
        table: &Table,
        finder: &Finder,
        sums: impl Iterator<Item = (usize, &'a Sum)>,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let mut shared = IndexMap::<_, (_, IndexMap<_, u64>)>::new();
        for (transition, Sum { weights, range }) in sums {
            let (_, bounds) = shared.entry(Arc::as_ptr(weights)).or_insert_with(|| (weights.clone(), IndexMap::new()));
            *bounds.entry((range.clone(), transition / BAND)).or_default() |= 1 << (transition % BAND);
        }
        shared.retain(|_, (_, bounds)| {
            bounds.values().flat_map(|&transitions| ones(transitions)).count() >= budget.threshold(FEWEST_SHARING)
        });
        let bound = |((range, band), transitions)| Bound { range, band, transitions };
        let sums = shared.into_values().map(|(weights, bounds)| (weights, bounds.into_iter().map(bound).collect()));
        let screen = Self {
            bands: table.transitions.len().div_ceil(BAND),
            gates: gates(table, finder, budget)?,
            sums: sums.collect(),
        };
        Ok(Some(screen).filter(|screen| !screen.gates.is_empty() || !screen.sums.is_empty()))
    }

    /// Every transition that applies, and some others.
    #[inline(never)]
    pub fn transitions(&self, words: &[u64]) -> Transitions {
        let mut list: Transitions = smallvec![if self.gates.is_empty() { u64::MAX } else { 0 }; self.bands];
        let transitions = &mut list[..];
        for (gate, transitions) in self.gates.iter().zip(transitions.chunks_mut(BAND)) {
            ones(gate.open_bands(words)).for_each(|band| transitions[band] = u64::MAX);
        }
        for (weights, bounds) in &self.sums {
            let sum: i64 = weights.read(words).sum();
            for bound in bounds {
                transitions[bound.band] &= !(u64::from(!bound.range.contains(&sum)) * bound.transitions);
            }
        }
        list
    }

    /// The reads of tables that [`Screen::transitions`] takes.
    pub fn reads(&self) -> usize {
        let sums = self.sums.iter().map(|(weights, bounds)| weights.reads() + bounds.len());
        OVERHEAD + self.gates.iter().map(|gate| gate.sets.reads()).chain(sums).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::successors::{Generator, Packed, Wide};
    use crate::testing::oracle;

    /// Plays a game by the interpreter, which the generator must match. Gives the most transitions that the screen let
    /// through.
    fn most_let_through(text: &str) -> (u32, usize) {
        let puzzle = oracle::puzzle(text);
        let (model, mut dice) = (puzzle.model(), fastrand::Rng::with_seed(1));
        let generator = Generator::<Wide>::new(oracle::table(model).into(), &oracle::shrunk()).unwrap();
        let pack = |position: &_| generator.pack(&generator.table().layout.codes(position).unwrap());
        let (mut position, mut most) = (model.start.clone(), 0);
        for _ in 0..30 {
            let (steps, mut made) = (model.steps(&position).map(|step| step.position).collect_vec(), Vec::new());
            generator.steps(&pack(&position), |_, next, _| {
                made.push(next);
                true
            });
            assert_eq!(made, steps.iter().map(pack).collect_vec());
            let transitions = generator.finder.screen.as_ref().unwrap().transitions(pack(&position).words());
            most = most.max(transitions.iter().map(|transitions| transitions.count_ones()).sum());
            position = dice.choice(steps).unwrap_or_else(|| model.start.clone());
        }
        (most, generator.table().transitions.len())
    }

    #[test]
    fn each_test_keeps_every_move_and_rules_out_most_transitions() {
        let board = |size| format!("board = {{ shape = 'grid', size = {size} }}\n");
        for text in [
            board(34) + "pieces.man = 'm'\nstart.man = 1040\nmoves.walk = 'man empty -> empty man'",
            board(6)
                + "pieces.digit.numbers = '1..12'\n\
                   moves.put = 'for c in cells, v in 1..12 if c == empty and empty not in cells[0..c.index - 1] do c = v'",
            board(9)
                + "pieces.rook = 'r'\nmoves.put = 'for c in cells if c.row == count(rook) and c == empty do c = rook'",
        ] {
            let (most, transitions) = most_let_through(&text);
            assert!(2 * most as usize <= transitions + BAND, "{most} of {transitions}\n{text}");
        }
    }
}
