//! Checks arguments about cells whose values moves only carry about, such as the stickers of a cube.
//!
//! It reads the instances as they were written. Their conditions are left out, which only adds moves.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::parity::{exchanges_in, held};
use super::{Argument, Proof};
use crate::model::{CellId, Instance, Model, Position, Reader, Term, Value};
use crate::runtime::Fuel;
use crate::table::Table;

/// The cells on which one piece can stand, in order round it.
pub type Slot = Vec<CellId>;

/// The cell whose value an instance leaves in this one, if there is always such a cell.
fn source(instance: &Instance, cell: CellId) -> Option<CellId> {
    if !instance.calls.is_empty() || instance.slide.is_some() {
        return None;
    }
    let Some(write) = instance.writes.iter().find(|write| write.cell == cell) else { return Some(cell) };
    match write.value {
        Term::Cell(source) if write.when == Term::TRUE => Some(source),
        _ => None,
    }
}

/// For each slot, the slot whose piece an instance brings there, and the cells that it comes from. `None` unless the
/// instance only rearranges whole pieces.
fn arrivals(instance: &Instance, slots: &[Slot], fuel: &Fuel) -> Option<Vec<(usize, Slot)>> {
    fuel.spend(slots.iter().map(|slot| slot.len() * (8 + instance.writes.len() / 4) + slots.len()).sum())?;
    let arrival = |slot: &Slot| {
        let sources: Slot = slot.iter().map(|&cell| source(instance, cell)).collect::<Option<_>>()?;
        let from = slots.iter().position(|other| other.contains(&sources[0]))?;
        sources.iter().sorted().eq(slots[from].iter().sorted()).then_some((from, sources))
    };
    let arrivals: Vec<_> = slots.iter().map(arrival).collect::<Option<_>>()?;
    arrivals.iter().map(|(from, _)| from).all_unique().then_some(arrivals)
}

/// The start, with what every goal has in these slots. `None` if they overlap, or the goal leaves a cell of theirs open.
fn at_goal<'s>(slots: impl Iterator<Item = &'s Slot> + Clone, table: &Table, start: &Position) -> Option<Position> {
    if slots.clone().any(Vec::is_empty) || !slots.clone().flatten().all_unique() {
        return None;
    }
    let mut position = start.clone();
    for &cell in slots.flatten() {
        position.0[cell.index()] = table.layout[cell].value_of(table.goal.as_ref()?.known(cell, &table.layout)?);
    }
    Some(position)
}

/// The total of how far along each slot its least value stands. `None` if a slot has that value twice.
pub fn total_twist(slots: &[Slot], position: &Position) -> Option<u64> {
    let twist = |slot: &Slot| {
        let least = slot.iter().map(|&cell| position.cell(cell)).min()?;
        Some(slot.iter().positions(|&cell| position.cell(cell) == least).exactly_one().ok()? as u64)
    };
    slots.iter().map(twist).sum()
}

/// The claim that no move changes the remainder of the total twist by the size of a slot, and that the goal has another.
pub fn twists(slots: Vec<Slot>, model: &Model, table: &Table, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let size = slots.iter().map(Vec::len).all_equal_value().ok()?;
    let (start, goal) = (total_twist(&slots, start)?, total_twist(&slots, &at_goal(slots.iter(), table, start)?)?);
    if start.abs_diff(goal).is_multiple_of(size as u64) {
        return None;
    }
    for instance in model.instances.iter() {
        let turn = |(from, sources): (usize, Slot)| {
            let round = || slots[from].iter().cycle();
            (0..size).find(|&turn| round().skip(turn).take(size).eq(&sources))
        };
        let total: usize = arrivals(instance, &slots, fuel)?.into_iter().map(turn).sum::<Option<_>>()?;
        if !total.is_multiple_of(size) {
            return None;
        }
    }
    Some(Proof::new(Argument::Twists { slots, start, goal }))
}

/// The fewest exchanges of two pieces that bring each to its slot in the goal. `None` unless the two positions have the
/// same pieces, all different. A piece is known by its values, in any order.
pub fn exchanges_between(kinds: &[Vec<Slot>], position: &Position, goal: &Position) -> Option<u64> {
    let piece = |slot: &Slot, position: &Position| held(slot, position).into_iter().sorted().collect_vec();
    let within = |slots: &Vec<Slot>| {
        let mut homes: HashMap<_, _> = slots.iter().map(|slot| piece(slot, goal)).zip(0..).collect();
        Some(exchanges_in(slots.iter().map(|slot| homes.remove(&piece(slot, position))).collect::<Option<_>>()?))
    };
    kinds.iter().map(within).sum()
}

/// The claim that every move makes an even number of exchanges among these kinds of piece, and that the goal needs an
/// odd number.
pub fn exchanges(kinds: Vec<Vec<Slot>>, model: &Model, table: &Table, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let goal = at_goal(kinds.iter().flatten(), table, start)?;
    let needed = exchanges_between(&kinds, start, &goal).filter(|needed| needed % 2 == 1)?;
    for instance in model.instances.iter() {
        let within = |slots: &Vec<Slot>| {
            Some(exchanges_in(arrivals(instance, slots, fuel)?.into_iter().map(|(from, _)| from).collect()))
        };
        if kinds.iter().map(within).sum::<Option<u64>>()? % 2 == 1 {
            return None;
        }
    }
    Some(Proof::new(Argument::Exchanges { kinds, needed, goal }))
}

/// The claim that no sequence of moves brings to these cells what the goal wants in all of them. It lists every way in
/// which their values can come from the start's cells.
pub fn placing(cells: Vec<CellId>, model: &Model, table: &Table, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let (layout, goal) = (&table.layout, table.goal.as_ref()?);
    let allowed =
        |cell: CellId| Some((cell, goal.test(cell)?.iter().map(|&code| layout[cell].value_of(code)).collect()));
    let wanted: Vec<(CellId, Vec<Value>)> = cells.iter().filter_map(|&cell| allowed(cell)).collect();
    let first = wanted.iter().map(|(cell, _)| *cell).collect_vec();
    let (mut seen, mut waiting) = (HashSet::from_iter([first.clone()]), vec![first]);
    while let Some(sources) = waiting.pop() {
        fuel.hold(2 * (size_of_val(&sources) + size_of_val(&sources[..])))?;
        if sources.iter().zip(&wanted).all(|(&cell, (_, values))| values.contains(&start.cell(cell))) {
            return None;
        }
        for instance in model.instances.iter() {
            fuel.spend(16 + sources.len() * instance.writes.len() / 4)?;
            let earlier: Vec<CellId> = sources.iter().map(|&cell| source(instance, cell)).collect::<Option<_>>()?;
            if !seen.contains(&earlier) {
                seen.insert(earlier.clone());
                waiting.push(earlier);
            }
        }
    }
    Some(Proof::new(Argument::Placing { wanted, ways: seen.len() as u64 }))
}
