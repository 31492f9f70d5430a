//! The gap heuristic for [`Stacks`] whose goal wants neighbours to be equal: it counts the runs of like pieces that
//! must still be poured.
//!
//! Sound: in a goal no stack is mixed. So every run but a stack's lowest must move, and so must the lowest runs of a
//! colour in all but as many stacks as it can fill. A pour takes like pieces from the top of one stack, so it is the
//! first to move pieces of one run at most.

use foldhash::HashSet;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use crate::model::{CellId, Term};
use crate::runtime::Fuel;
use crate::table::stacks::{EMPTY, Stacks};
use crate::table::{Bits, Code, Guard, Layout, Table};

pub struct Runs {
    cells: Vec<Vec<Bits>>,
    /// For each length, the fewest pours that move such a run.
    pours: Vec<u32>,
    /// For each code, the most stacks that hold it in a goal.
    homes: Vec<u32>,
}

impl Runs {
    /// For the positions that play reaches from `start`. `None` if the goal may allow a mixed stack.
    pub fn of(stacks: &Stacks, table: &Table, start: &[Code], fuel: &Fuel) -> Option<Self> {
        if stacks.has_hole(start) {
            return None;
        }
        let (layout, goal) = (&table.layout, table.goal.as_ref()?);
        let tallest = stacks.cells.iter().max_by_key(|stack| stack.len())?;
        // Most goals say the same of every stack.
        let (mut known, mut lowest) = (HashSet::default(), tallest.len());
        for (stack, cells) in stacks.cells.iter().enumerate() {
            let demand = (demand(goal, stacks, stack, tallest, fuel)?, cells.len());
            if !known.contains(&demand) {
                lowest = lowest.min(least_height(&demand.0, &tallest[..cells.len()], layout, fuel)?);
                known.insert(demand);
            }
        }
        let mut pieces = vec![0; layout[tallest[0]].values.len() as usize];
        for cell in stacks.cells.iter().flatten() {
            pieces[start[cell.index()] as usize] += 1;
        }
        let most = u32::from(stacks.pours.iter().map(|pour| pour.pieces).max()?);
        let bits = |stack: &Vec<CellId>| stack.iter().map(|&cell| Bits::of(&layout[cell])).collect();
        Some(Self {
            cells: stacks.cells.iter().map(bits).collect(),
            pours: (0..=tallest.len() as u32).map(|length| length.div_ceil(most)).collect(),
            homes: pieces.iter().map(|pieces| pieces / lowest as u32).collect(),
        })
    }

    /// No goal is fewer moves away.
    #[inline]
    pub fn moves(&self, words: &[u64]) -> u32 {
        // For each code: the pours of its lowest runs together, and of the longest.
        let (mut total, mut lowest): (u32, SmallVec<[(u32, u32); 32]>) = (0, smallvec![(0, 0); self.homes.len()]);
        for cells in &self.cells {
            let codes = cells.iter().map(|cell| cell.get(words)).take_while(|&code| code != EMPTY);
            for (place, (length, code)) in codes.dedup_with_count().enumerate() {
                let pours = self.pours[length];
                if place == 0 {
                    let (all, most) = &mut lowest[code as usize];
                    (*all, *most) = (*all + pours, pours.max(*most));
                } else {
                    total += pours;
                }
            }
        }
        // Of a colour's lowest runs, one may stay for each home.
        let homeless = lowest.iter().zip(&self.homes).map(|(&(all, most), homes)| all.saturating_sub(homes * most));
        total + homeless.sum::<u32>()
    }
}

/// What a goal says of one stack alone, as if it said it of the cells `onto`.
fn demand(goal: &Guard, stacks: &Stacks, stack: usize, onto: &[CellId], fuel: &Fuel) -> Option<Guard> {
    let moved = |cell| stacks.level(cell).filter(|&(own, _)| own == stack).map(|(_, level)| onto[level]);
    let tests = goal.tests.iter().filter_map(|(cell, codes)| Some((moved(*cell)?, codes.clone())));
    let mut demand = Guard { tests: tests.sorted().collect(), residue: Vec::new() };
    for condition in &goal.residue {
        fuel.spend(4 * condition.size())?;
        if !condition.mentions_stuck() && condition.cells().into_iter().all(|cell| moved(cell).is_some()) {
            demand.residue.push(condition.substitute(&|leaf| match leaf {
                Term::Cell(cell) => moved(*cell).map(Term::Cell),
                _ => None,
            }));
        }
    }
    Some(demand)
}

/// The fewest pieces that a stack which is not empty may hold under a demand. `None` if they may differ.
fn least_height(demand: &Guard, cells: &[CellId], layout: &Layout, fuel: &Fuel) -> Option<usize> {
    let size: usize = demand.residue.iter().map(Term::size).sum();
    let given = |guard: &Guard, cell, code| {
        fuel.spend(32 * (1 + size))?;
        let mut guard = guard.clone();
        Some(guard.require(cell, code, layout).and_then(|()| guard.settled(layout)))
    };
    let mut least = cells.len();
    for colour in layout[cells[0]].codes().filter(|&code| code != EMPTY) {
        // The demand where the stack begins with `height` pieces of this colour. A mixed stack has a first other piece.
        let mut uniform = given(demand, cells[0], colour)?;
        for (height, &cell) in cells.iter().enumerate().skip(1) {
            let Some(guard) = uniform else { break };
            for other in guard.allowed(cell, layout).into_iter().filter(|&code| code != colour) {
                if given(&guard, cell, other)?.is_some() {
                    if other != EMPTY {
                        return None;
                    }
                    least = least.min(height);
                }
            }
            uniform = given(&guard, cell, colour)?;
        }
    }
    Some(least)
}
