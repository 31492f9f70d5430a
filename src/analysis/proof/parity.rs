//! Finds parity arguments where moves only rearrange values that are all different (Johnson and Story,
//! "Notes on the 15 puzzle", 1879).
//!
//! Each group of cells that exchange values has a parity. Which groups to count, and on which cells a tracked value
//! (the gap) counts as one more exchange, are the unknowns of equations modulo 2.

use itertools::Itertools;

use super::check::{self, Shuffle};
use super::{Parity, Proof};
use crate::analysis::linear::{Echelon, Form, Goals};
use crate::model::{CellId, Position, Reader, Value};
use crate::runtime::Fuel;
use crate::table::{Table, UnionFind};

pub fn find(table: &Table, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let layout = &table.layout;
    fuel.spend(table.transitions.iter().map(|transition| 32 * (2 + transition.changes.len())).sum())?;
    let shuffles = table.transitions.iter().map(|transition| Shuffle::of(transition, layout)).collect_vec();
    let mut classes = UnionFind::new(layout.fields().len());
    shuffles.iter().flat_map(|shuffle| &shuffle.moves).for_each(|(from, to)| classes.join(from.index(), to.index()));
    let groups = layout.cells().into_group_map_by(|cell| classes.first(cell.index())).into_values().sorted();
    let is_countable = |group: &Vec<CellId>| {
        group.len() > 1
            && group.iter().map(|&cell| start.cell(cell)).all_unique()
            && fuel.spend(8 * shuffles.len()).is_some()
            && shuffles.iter().all(|shuffle| shuffle.is_odd_on(group).is_some())
            && goals.0.iter().all(|case| check::arrangement(group, case, layout, start).is_some())
    };
    let groups = groups.filter(is_countable).collect_vec();
    groups.first()?;

    // The gap, if there is one, is a value that the first move looks for.
    let tested = table.transitions.first()?.guard.tests.iter().filter(|(_, codes)| codes.len() == 1);
    let gaps = tested.filter_map(|(cell, codes)| {
        let (group, value) = (groups.iter().position(|group| group.contains(cell))?, layout[*cell].value_of(codes[0]));
        groups[group].iter().any(|&cell| start.cell(cell) == value).then_some((group, value))
    });
    let finder = Finder { table, goals, start, fuel, shuffles: &shuffles, groups: &groups };
    [None]
        .into_iter()
        .chain(gaps.map(Some).take(2))
        .find_map(|gap| check::parity(finder.solve(gap)?, table, goals, start, fuel))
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
        let form = |values: Vec<Vec<Value>>| -> Option<Form> {
            let odd = values.iter().map(|values| Some((check::inversions(values, fuel)? % 2) as i64));
            let place =
                gap.and_then(|(group, gap)| Some(groups[group][values[group].iter().position(|&value| value == gap)?]));
            (cells..)
                .zip(odd)
                .map(|(group, odd)| Some((group, odd?)))
                .chain(place.map(|cell| Some((cell.index(), 1))))
                .collect()
        };
        let at_goal = |case| {
            form(
                groups
                    .iter()
                    .map(|group| check::arrangement(group, case, &table.layout, start))
                    .collect::<Option<_>>()?,
            )
        };
        let first = at_goal(&goals.0[0])?;
        goals.0[1..].iter().try_for_each(|case| equations.equate(&at_goal(case)?, &first, fuel))?;
        let tracked = |cell: &CellId| gap.is_some_and(|(group, _)| groups[group].binary_search(cell).is_ok());
        table
            .layout
            .cells()
            .filter(|cell| !tracked(cell))
            .try_for_each(|cell| equations.add(&[(cell.index(), 1)], fuel))?;

        let at_start = form(groups.iter().map(|group| group.iter().map(|&cell| start.cell(cell)).collect()).collect())?;
        let solution = equations.simplest(&[first, at_start].concat(), cells + groups.len(), fuel)?;
        let counted = (0..groups.len()).filter(|group| solution[cells + group] != 0);
        // The gap's group comes first.
        let counted = counted.sorted_by_key(|&group| gap.is_none_or(|gap| gap.0 != group));
        let marked = table.layout.cells().filter(|cell| solution[cell.index()] != 0).collect();
        Some(Parity {
            groups: counted.map(|group| groups[group].clone()).collect(),
            gap: gap.map(|(_, value)| (value, marked)),
        })
    }
}
