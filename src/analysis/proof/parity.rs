//! Finds parity arguments where moves only rearrange values that are all different (Johnson and Story,
//! "Notes on the 15 puzzle", 1879).
//!
//! Each group of cells that exchange values has a parity. Which groups to count, and on which cells a tracked value
//! (the gap) counts as one more exchange, are the unknowns of equations modulo 2.

use itertools::Itertools;

use super::check::{self, Shuffle};
use super::{Parity, Proof};
use crate::analysis::linear::{Echelon, Form, Goals};
use crate::model::{CellId, Position, Value};
use crate::runtime::Fuel;
use crate::table::{Table, UnionFind};

pub fn find(table: &Table, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let layout = &table.layout;
    fuel.spend(table.transitions.iter().map(|transition| 32 * (2 + transition.changes.len())).sum())?;
    let shuffles = table.transitions.iter().map(|transition| Shuffle::of(transition, layout)).collect_vec();
    let mut classes = UnionFind::new(layout.fields().len());
    for (from, to) in shuffles.iter().flat_map(|shuffle| &shuffle.moves) {
        classes.join(from.index(), to.index());
    }
    let groups = layout.cells().into_group_map_by(|cell| classes.first(cell.index())).into_values().sorted_unstable();
    let is_countable = |group: &Vec<CellId>| {
        group.len() > 1
            && check::held(group, start).iter().all_unique()
            && fuel.spend(8 * shuffles.len()).is_some()
            && shuffles.iter().all(|shuffle| shuffle.is_odd_on(group).is_some())
            && goals.0.iter().all(|case| check::arrangement(group, case, layout, start).is_some())
    };
    let groups = groups.filter(is_countable).collect_vec();
    if groups.is_empty() {
        return None;
    }

    // The gap, if there is one, is a value that the first move looks for.
    let tested = table.transitions.first()?.guard.tests.iter().filter(|(_, codes)| codes.len() == 1);
    let gaps = tested.filter_map(|(cell, codes)| {
        let (group, value) = (groups.iter().position(|group| group.contains(cell))?, layout[*cell].value_of(codes[0]));
        check::held(&groups[group], start).contains(&value).then_some((group, value))
    });
    let finder = Finder { table, goals, start, fuel, shuffles: &shuffles, groups: &groups };
    let mut tries = [None].into_iter().chain(gaps.map(Some).take(2));
    tries.find_map(|gap| check::parity(finder.solve(gap)?, table, goals, start, fuel))
}

struct Finder<'a> {
    table: &'a Table,
    goals: &'a Goals,
    start: &'a Position,
    fuel: &'a Fuel<'a>,
    shuffles: &'a [Shuffle<'a>],
    groups: &'a [Vec<CellId>],
}

impl Finder<'_> {
    /// The unknowns are whether each cell is marked, then whether each group counts.
    fn solve(&self, gap: Option<(usize, Value)>) -> Option<Parity> {
        let Self { table, goals, start, fuel, shuffles, groups } = *self;
        let cells = table.layout.fields().len();
        let mut equations = Echelon::new(cells + groups.len(), 2);
        for shuffle in shuffles {
            let odd: Form = (cells..)
                .zip(groups)
                .map(|(group, members)| (group, (shuffle.is_odd_on(members) == Some(true)).into()))
                .collect();
            let Some((group, value)) = gap else {
                equations.add(&odd, fuel)?;
                continue;
            };
            for (from, to) in shuffle.ways_of(value, &groups[group]) {
                equations.equate(&odd, &[(from.index(), 1), (to.index(), 1)], fuel)?;
            }
        }
        // The count, where the groups hold these values.
        let count = |values: Vec<Vec<Value>>| {
            let mut form = Form::new();
            for (group, values) in (cells..).zip(&values) {
                form.push((group, (check::inversions(values, fuel)? % 2) as i64));
            }
            if let Some((group, gap)) = gap
                && let Some(place) = values[group].iter().position(|&value| value == gap)
            {
                form.push((groups[group][place].index(), 1));
            }
            Some(form)
        };
        let at_goal = |case| count(check::arrangements(groups, case, &table.layout, start)?);
        let first = at_goal(&goals.0[0])?;
        for case in &goals.0[1..] {
            equations.equate(&at_goal(case)?, &first, fuel)?;
        }
        // Only cells of the gap's group can be marked.
        for cell in table.layout.cells() {
            if gap.is_none_or(|(group, _)| groups[group].binary_search(&cell).is_err()) {
                equations.add(&[(cell.index(), 1)], fuel)?;
            }
        }

        let at_start = count(groups.iter().map(|group| check::held(group, start)).collect())?;
        let solution = equations.simplest(&[first, at_start].concat(), cells + groups.len(), fuel)?;
        let counted = (0..groups.len()).filter(|group| solution[cells + group] != 0);
        let (with_gap, others): (Vec<_>, Vec<_>) = counted.partition(|&group| gap.is_some_and(|gap| gap.0 == group));
        let marked = table.layout.cells().filter(|cell| solution[cell.index()] != 0).collect();
        Some(Parity {
            groups: with_gap.into_iter().chain(others).map(|group| groups[group].clone()).collect(),
            gap: gap.map(|(_, value)| (value, marked)),
        })
    }
}
