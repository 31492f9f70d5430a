//! Checks parity arguments. Exchanging two of a list of different values changes its pairs out of order by an odd
//! number.

use itertools::Itertools;

use super::{Argument, Proof};
use crate::analysis::flow::moved_values;
use crate::analysis::linear::{Case, Goals};
use crate::model::{CellId, Position, Reader, Value};
use crate::runtime::Fuel;
use crate::table::{Layout, Table, Transition};

/// A count: the pairs out of order in each group of cells, and 1 more while the gap is on a marked cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parity {
    /// Each in cell order.
    pub groups: Vec<Vec<CellId>>,
    /// A value of the first group, and the marked cells, in order.
    pub gap: Option<(Value, Vec<CellId>)>,
}

/// A transition, read as moving values from cell to cell.
pub struct Shuffle<'a> {
    transition: &'a Transition,
    layout: &'a Layout,
    /// From and to, sorted. A change that moves no value is left out.
    pub moves: Vec<(CellId, CellId)>,
}

impl<'a> Shuffle<'a> {
    pub fn of(transition: &'a Transition, layout: &'a Layout) -> Self {
        Self { transition, layout, moves: moved_values(transition, layout) }
    }

    /// Whether it makes an odd number of exchanges in a group. `None` if it does more there than rearrange.
    pub fn is_odd_on(&self, group: &[CellId]) -> Option<bool> {
        let is_member = |cell: &CellId| group.binary_search(cell).is_ok();
        let changed = self.transition.changes.iter().map(|&(cell, _)| cell).filter(is_member).collect_vec();
        let (sources, targets): (Vec<_>, Vec<_>) = self.moves.iter().copied().filter(|(_, to)| is_member(to)).unzip();
        if sources != changed || self.transition.residue.iter().any(|write| is_member(&write.cell)) {
            return None;
        }
        let places = targets.iter().map(|to| changed.binary_search(to).ok()).collect::<Option<_>>()?;
        Some(exchanges_in(places) % 2 == 1)
    }

    /// Each way in which it may take a value that a group holds just once: from where, and to where.
    pub fn ways_of(&self, value: Value, group: &[CellId]) -> Vec<(CellId, CellId)> {
        let (guard, layout) = (&self.transition.guard, self.layout);
        let may_hold = |cell: &CellId| layout[*cell].code_of(value).is_some_and(|code| guard.allows(*cell, code));
        let tested = guard.tests.iter().filter(|(cell, codes)| codes.len() == 1 && group.binary_search(cell).is_ok());
        let places = match tested.map(|&(cell, _)| cell).find(may_hold) {
            Some(cell) => vec![cell],
            None => group.iter().copied().filter(may_hold).collect(),
        };
        // A copy out of the group is no move of the value.
        let to = |from| {
            self.moves.iter().find(|way| way.0 == from && group.binary_search(&way.1).is_ok()).map_or(from, |way| way.1)
        };
        places.into_iter().map(|from| (from, to(from))).collect()
    }
}

/// The fewest exchanges that make a permutation.
pub fn exchanges_in(mut permutation: Vec<usize>) -> u64 {
    let mut exchanges = 0;
    for place in 0..permutation.len() {
        while permutation[place] != place {
            let home = permutation[place];
            permutation.swap(place, home);
            exchanges += 1;
        }
    }
    exchanges
}

/// What some cells hold.
pub fn held(cells: &[CellId], position: &Position) -> Vec<Value> {
    cells.iter().map(|&cell| position.cell(cell)).collect()
}

/// The [`arrangement`] of each group.
pub fn arrangements(groups: &[Vec<CellId>], case: &Case, layout: &Layout, start: &Position) -> Option<Vec<Vec<Value>>> {
    groups.iter().map(|group| arrangement(group, case, layout, start)).collect()
}

/// What a group holds at a goal, if the case leaves at most one of its cells open and asks for the start's values.
pub fn arrangement(group: &[CellId], case: &Case, layout: &Layout, start: &Position) -> Option<Vec<Value>> {
    let known = group.iter().map(|&cell| Some(layout[cell].value_of(case.guard.known(cell, layout)?))).collect_vec();
    let placed = known.iter().flatten().sorted().collect_vec();
    let held = held(group, start).into_iter().sorted().collect_vec();
    let spare = held.iter().copied().find(|value| placed.binary_search(&value).is_err());
    let values: Vec<Value> = known.iter().map(|value| value.or(spare)).collect::<Option<_>>()?;
    values.iter().sorted().eq(&held).then_some(values)
}

/// How many pairs are out of order.
pub fn inversions(values: &[Value], fuel: &Fuel) -> Option<u64> {
    fuel.spend(values.len() * (16 + values.len() / 16))?;
    let (mut earlier, mut pairs) = (Vec::new(), 0);
    for value in values {
        let place = earlier.partition_point(|&other| other <= value);
        pairs += (earlier.len() - place) as u64;
        earlier.insert(place, value);
    }
    Some(pairs)
}

/// The claim that no move changes whether a count is odd, and that no goal agrees with the start on that.
pub fn parity(parity: Parity, table: &Table, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let (Parity { groups, gap }, layout) = (&parity, &table.layout);
    let is_marked = |cell: CellId| gap.as_ref().is_some_and(|(_, marked)| marked.binary_search(&cell).is_ok());
    let count = |values: Vec<Vec<Value>>| {
        let pairs = values.iter().map(|values| inversions(values, fuel)).sum::<Option<u64>>()?;
        let Some((gap, _)) = gap else { return Some((pairs, false)) };
        Some((pairs, is_marked(groups[0][values.first()?.iter().position(|value| value == gap)?])))
    };
    let at_start = groups.iter().map(|group| held(group, start)).collect_vec();
    if !groups.iter().all(|group| group.is_sorted()) || !at_start.iter().all(|values| values.iter().all_unique()) {
        return None;
    }
    let at_start = count(at_start)?;

    for transition in table.transitions.iter() {
        fuel.spend(32 * (2 + transition.changes.len()) * groups.len())?;
        let shuffle = Shuffle::of(transition, layout);
        let is_odd = groups.iter().try_fold(false, |is_odd, group| Some(is_odd ^ shuffle.is_odd_on(group)?))?;
        let keeps = match gap {
            None => !is_odd,
            Some((gap, _)) => {
                shuffle.ways_of(*gap, &groups[0]).iter().all(|&(from, to)| is_odd == (is_marked(from) != is_marked(to)))
            }
        };
        if !keeps {
            return None;
        }
    }
    let at_goal = |case| count(arrangements(groups, case, layout, start)?);
    let goals: Vec<_> = goals.0.iter().map(at_goal).collect::<Option<_>>()?;
    let is_odd = |&(pairs, on_mark): &(u64, bool)| (pairs % 2 == 1) != on_mark;
    if goals.iter().any(|goal| is_odd(goal) == is_odd(&at_start)) {
        return None;
    }
    Some(Proof::new(Argument::Parity { parity, start: at_start, goals: goals.into_iter().unique().collect() }))
}
