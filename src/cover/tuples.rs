//! Applies a condition on several cells at the nodes of a search.
//!
//! Where the ways to fill its cells are few, those that meet it are listed, and an option lives only while one of them
//! has its value. A weighted sum drops the values that would put it out of bounds. Otherwise interval arithmetic tells when
//! it can no longer be met.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::bits::{Bits, Mask};
use super::derive::{Cover, Test};
use super::node::Node;
use crate::model::{CellId, Range, Term, Value};
use crate::runtime::{Budget, Fuel, Limit, Threshold};
use crate::table::{Code, Guard, Linear};

/// The most ways that are tried for one condition, enough for six cells of a sudoku; and the most cells.
const MOST_TRIED: Threshold<usize> = Threshold { usual: 1 << 17, shrunk: 40 };
const MOST_CELLS: usize = 12;
/// For listing the ways of all the conditions: a second or so.
const FUEL: u64 = 1 << 28;

pub struct Check {
    term: Term,
    must_hold: bool,
    /// In cell order.
    slots: Vec<Slot>,
    /// How many ways meet it, if they are listed.
    listed: Option<usize>,
    /// If it only bounds the sum of the endings' weights, as a cryptarithm does.
    sum: Option<RangeInclusive<i64>>,
}

/// A cell that the term reads, and that an option may fill.
struct Slot {
    cell: CellId,
    writers: Mask,
    endings: Vec<Ending>,
}

/// A value that a cell may end with.
struct Ending {
    value: Value,
    /// `None` for the blank that it starts with.
    writers: Option<Mask>,
    /// The listed ways that have it.
    ways: Bits,
    weight: i64,
}

impl Slot {
    fn possible<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Ending> {
        let is_filled = node.taken.meets(&self.writers);
        let deciding = if is_filled { &node.taken } else { &node.live };
        self.endings.iter().filter(move |it| it.writers.as_ref().map_or(!is_filled, |writers| deciding.meets(writers)))
    }
}

impl Check {
    /// The checks of a cover's tests, from a start that leaves these options.
    pub fn all(cover: &Cover, start: &[Code], live: &Bits, budget: &Budget) -> Result<Vec<Self>, Limit> {
        let (fuel, mut checks) = (Fuel::new(FUEL, budget), Vec::new());
        for test in &cover.tests {
            budget.poll()?;
            let (term, must_hold, is_needed) = match test {
                Test::Holds(term) => (term.clone(), true, true),
                Test::Fails(term) => (term.clone(), false, true),
                Test::Repeats(term) => (term.clone(), true, false),
                Test::LastMove(cells) => (last_move(cells, cover, start, live), true, false),
            };
            let mut check = Self::new(&term, must_hold, cover, start, live);
            check.list(cover, live, &fuel);
            if is_needed || check.listed.is_some() {
                checks.push(check);
            }
        }
        fuel.limit().map(|()| checks)
    }

    fn new(term: &Term, must_hold: bool, cover: &Cover, start: &[Code], live: &Bits) -> Self {
        let options = &cover.options;
        let at_start = |cell: CellId| options.layout[cell].value_of(start[cell.index()]);
        let term = term.given(&|cell| (!live.meets(&options.writers[cell.index()])).then(|| at_start(cell)));
        let linear = Linear::of(&term, &options.layout).filter(|_| must_hold);
        let weight = |cell: CellId, value| {
            let (_, by_code) = linear.as_ref()?.weights.iter().find(|(weighed, _)| *weighed == cell)?;
            Some(by_code[options.layout[cell].code_of(value)? as usize])
        };
        let slot = |cell: CellId| {
            let (field, writers) = (&options.layout[cell], options.writers[cell.index()].clone());
            let written =
                field.codes().map(|code| (field.value_of(code), Mask::from_iter(options.writing((cell, code)))));
            let written = written.filter(|(_, writers)| live.meets(writers)).map(|(value, it)| (value, Some(it)));
            let blank = (!cover.is_required[cell.index()]).then(|| (at_start(cell), None));
            let endings = written.chain(blank).map(|(value, writers)| Ending {
                value,
                writers,
                ways: Bits::none(0),
                weight: weight(cell, value).unwrap_or(0),
            });
            Slot { cell, writers, endings: endings.collect() }
        };
        let sum = linear.as_ref().map(|linear| linear.least..=linear.most);
        Self { slots: term.cells().into_iter().map(slot).collect(), term, must_hold, listed: None, sum }
    }

    /// Lists the ways to meet it, unless they are too many to find.
    fn list(&mut self, cover: &Cover, live: &Bits, fuel: &Fuel) -> Option<()> {
        if !(1..=MOST_CELLS).contains(&self.slots.len()) {
            return None;
        }
        let mut lister = Lister {
            check: self,
            cover,
            ranges: self.slots.iter().map(|slot| range_of(slot.endings.iter().map(|ending| ending.value))).collect(),
            picked: Vec::new(),
            ways: Vec::new(),
            tries: fuel.budget().threshold(MOST_TRIED),
            fuel,
        };
        lister.extend(live)?;
        let (ways, width) = (lister.ways, self.slots.len());
        let count = ways.len() / width;
        fuel.hold(self.slots.iter().map(|slot| slot.endings.len() * count / 8).sum())?;
        for (place, slot) in self.slots.iter_mut().enumerate() {
            slot.endings.iter_mut().for_each(|ending| ending.ways = Bits::none(count));
            for (way, picked) in ways.chunks(width).enumerate() {
                slot.endings[picked[place]].ways.insert(way);
            }
        }
        self.listed = Some(count);
        Some(())
    }

    /// Whether any of these options fills one of its cells.
    pub fn reads(&self, options: &Bits) -> bool {
        self.slots.iter().any(|slot| options.meets(&slot.writers))
    }

    /// Drops the options that no way has. `None` if it can no longer be met. It is exact once no option is live.
    pub fn narrow(&self, node: &mut Node, work: &mut u64) -> Option<()> {
        *work += self.slots.iter().map(|slot| 8 * slot.endings.len() as u64).sum::<u64>();
        let Some(count) = self.listed else {
            if let Some(bounds) = &self.sum {
                return self.keep_within(bounds, node);
            }
            *work += 16 * self.term.size() as u64;
            return self.may_be_met(node).then_some(());
        };
        let (mut ways, mut of_slot) = (None::<Bits>, Bits::none(count));
        for slot in &self.slots {
            *work += (slot.endings.len() * count / 128) as u64;
            of_slot.clear();
            slot.possible(node).for_each(|ending| of_slot.unite(&ending.ways));
            ways.get_or_insert_with(|| of_slot.clone()).intersect(&of_slot);
        }
        let ways = ways.filter(|ways| !ways.is_empty())?;
        for ending in self.slots.iter().flat_map(|slot| &slot.endings) {
            if let Some(writers) = &ending.writers
                && node.live.meets(writers)
                && !ending.ways.overlaps(&ways)
            {
                node.live.remove_all(writers);
            }
        }
        Some(())
    }

    fn keep_within(&self, bounds: &RangeInclusive<i64>, node: &mut Node) -> Option<()> {
        let span = |slot: &Slot| slot.possible(node).map(|ending| ending.weight).minmax().into_option();
        let spans: Vec<_> = self.slots.iter().map(span).collect::<Option<_>>()?;
        let (least, most) = spans.iter().fold((0, 0), |total, span| (total.0 + span.0, total.1 + span.1));
        let may_fit = |least, most| least <= *bounds.end() && most >= *bounds.start();
        for (slot, own) in self.slots.iter().zip(spans) {
            let misfits =
                slot.endings.iter().filter(|it| !may_fit(least - own.0 + it.weight, most - own.1 + it.weight));
            misfits.filter_map(|ending| ending.writers.as_ref()).for_each(|writers| node.live.remove_all(writers));
        }
        may_fit(least, most).then_some(())
    }

    fn may_be_met(&self, node: &Node) -> bool {
        let values = self.slots.iter().map(|slot| slot.possible(node).map(|it| it.value).collect_vec()).collect_vec();
        if values.iter().all(|values| values.len() == 1) {
            return self.is_met(|slot| values[slot][0]);
        }
        let ranges = values.iter().map(|values| range_of(values.iter().copied())).collect_vec();
        !values.iter().any(Vec::is_empty) && self.is_within(|slot| ranges[slot])
    }

    fn is_met(&self, value: impl Fn(usize) -> Value) -> bool {
        self.term.holds(&|cell| value(self.slot_of(cell))) == self.must_hold
    }

    /// Whether it may be met by values in these ranges.
    fn is_within(&self, range: impl Fn(usize) -> Range) -> bool {
        let range = self.term.range(&|cell| range(self.slot_of(cell)));
        if self.must_hold { range.may_be_true } else { range != Range::of(Value::Bool(true)) }
    }

    fn slot_of(&self, cell: CellId) -> usize {
        self.slots.partition_point(|slot| slot.cell < cell)
    }
}

fn range_of(values: impl Iterator<Item = Value>) -> Range {
    values.map(Range::of).fold(Range::default(), Range::join)
}

/// Finds the ways to meet a check, by backtracking through its slots.
struct Lister<'a> {
    check: &'a Check,
    cover: &'a Cover,
    /// What each slot may hold.
    ranges: Vec<Range>,
    /// The ending of each of the first slots.
    picked: Vec<usize>,
    ways: Vec<usize>,
    tries: usize,
    fuel: &'a Fuel<'a>,
}

impl Lister<'_> {
    /// Lists the ways that begin with the endings picked, which leave these options.
    fn extend(&mut self, live: &Bits) -> Option<()> {
        let (slots, cliques) = (&self.check.slots, &self.cover.cliques);
        for (place, ending) in slots[self.picked.len()].endings.iter().enumerate() {
            if ending.writers.as_ref().is_some_and(|writers| !live.meets(writers)) {
                continue;
            }
            self.tries = self.tries.checked_sub(1)?;
            self.fuel.spend(8 + self.check.term.size())?;
            self.picked.push(place);
            let value = |slot: usize| slots[slot].endings[self.picked[slot]].value;
            let range = |slot| if slot < self.picked.len() { Range::of(value(slot)) } else { self.ranges[slot] };
            if self.picked.len() == slots.len() {
                if self.check.is_met(value) {
                    self.ways.extend(&self.picked);
                }
            } else if self.check.is_within(range) {
                let mut rest = live.clone();
                if let Ok(only) = ending.writers.iter().flat_map(|writers| live.among(writers)).exactly_one() {
                    cliques.around(only).for_each(|mask| rest.remove_all(mask));
                    // It may fill another of the cells too.
                    rest.insert(only);
                }
                self.extend(&rest)?;
            }
            self.picked.pop();
        }
        Some(())
    }
}

/// The condition that no option filled any of some cells, or that one could have been the last to.
fn last_move(cells: &[CellId], cover: &Cover, start: &[Code], live: &Bits) -> Term {
    let (options, layout) = (&cover.options, &cover.options.layout);
    let at_start = |cell: CellId| layout[cell].value_of(start[cell.index()]);
    let is_inside = |guard: &&Term| {
        guard.cells().iter().all(|cell| cells.contains(cell)) && !Guard::default().range(guard, layout).may_lack_value
    };
    let was_last = |option: usize| {
        let option = &options.all[option];
        let own = option.writes.iter().filter(|write| cells.contains(&write.0));
        let before = |cell| option.writes.iter().any(|write| write.0 == cell).then(|| at_start(cell));
        let guards = option.residue.iter().map(|&guard| &options.residue[guard as usize]).filter(is_inside);
        let written = own.map(|&(cell, code)| Term::cell_holds(cell, layout[cell].value_of(code)));
        Term::and(written.chain(guards.map(|guard| guard.given(&before))))
    };
    let untouched = Term::and(cells.iter().map(|&cell| Term::cell_holds(cell, at_start(cell))));
    let writers = cells.iter().flat_map(|cell| live.among(&options.writers[cell.index()])).unique();
    Term::or(writers.map(was_last).chain([untouched]))
}
