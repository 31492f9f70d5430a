//! Ordered subgoals: solves a very large board one cell at a time (Korf, "Macro-operators: a weak method for learning",
//! 1985).
//!
//! A search of whole positions is lost on such a board. But where moves only shuffle values ([`shuffles`]), bringing one
//! value to its cell is a small search ([`fetch`]). The cell is then *locked*: no later move may touch it. Where that
//! leaves no way, as at the end of a row, the nearest locked cells are opened, and their values must come back. Where
//! that fails too, as it may among walls, [`conjugates`] take the long way.
//!
//! A *round* may still end in a position that only far changes would mend: two look-alike tiles may have to change
//! places, or the gap to go round a torus. The next round then begins again with other choices and more patience.
//!
//! It proves nothing, and its solutions are not short.

mod conjugates;
mod fetch;
mod play;
mod shuffles;

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use itertools::Itertools;

pub use self::shuffles::Shuffles;

use self::play::{Play, Try};
use self::shuffles::FAR;
use crate::model::CellId;
use crate::runtime::{Budget, Limit};
use crate::search::Turn;
use crate::table::{Code, Guard};

/// Before a conjugate is tried, and after. The last cells of a board have no spare value for one.
const NARROW_TRIES: [Try; 3] = [(0, 1), (1, 8), (2, 16)];
const WIDE_TRIES: [Try; 3] = [(3, 32), (5, 64), (8, 128)];
/// The values that each later round first moves at random.
const STIRRED: usize = 4;
const ROUNDS: u32 = 16;
/// Patience doubles after this many rounds.
const ROUNDS_A_DOUBLING: u32 = 3;

pub struct Subgoals<'a> {
    shuffles: Shuffles<'a>,
    goal: &'a Guard,
    start: &'a [Code],
    round: u32,
    /// The subgoals that are left in this round, the next last.
    agenda: Vec<CellId>,
    play: Play<'a>,
    budget: &'a Budget,
}

impl<'a> Subgoals<'a> {
    /// The goal must have no residue.
    pub fn new(shuffles: Shuffles<'a>, goal: &'a Guard, start: &'a [Code], budget: &'a Budget) -> Self {
        let play = Play::new(start, 1, budget);
        let mut subgoals = Self { shuffles, goal, start, round: 0, agenda: Vec::new(), play, budget };
        subgoals.agenda = subgoals.agenda();
        subgoals
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    /// Works on the next subgoal. It is exhausted when it gives up, which proves nothing.
    pub fn advance(&mut self) -> Result<Turn<()>, Limit> {
        self.budget.poll()?;
        let Some(cell) = self.agenda.pop() else { return Ok(Turn::Found(())) };
        if self.achieve(cell)? {
            self.play.is_locked[cell.index()] = true;
        } else if self.round + 1 < ROUNDS {
            self.round += 1;
            self.play = Play::new(self.start, 1 << (self.round / ROUNDS_A_DOUBLING), self.budget);
            self.agenda = self.agenda();
            self.stir()?;
        } else {
            return Ok(Turn::Exhausted);
        }
        Ok(Turn::Paused)
    }

    /// The start, and the position after each move so far. A move that exchanges look-alike values changes nothing.
    pub fn positions(&self) -> impl Iterator<Item = Vec<Code>> {
        let later = self.play.path.iter().scan(self.start.to_vec(), |position, &transition| {
            self.shuffles.apply(transition, position);
            Some(position.clone())
        });
        std::iter::once(self.start.to_vec()).chain(later)
    }

    /// A number that differs from round to round, to break ties by.
    fn luck(&self, cell: CellId) -> u64 {
        if self.round == 0 { 0 } else { FixedState::default().hash_one((self.round, cell)) }
    }

    /// Takes a few values to cells chosen by luck. Ties alone would seldom send the gap another way round a torus.
    fn stir(&mut self) -> Result<(), Limit> {
        let cells = self.shuffles.cells().k_smallest_by_key(2 * STIRRED, |&cell| self.luck(cell));
        for (source, home) in cells.tuples().filter(|&(source, home)| self.shuffles.distance(source, home) < FAR) {
            self.play.run(&self.shuffles, &[(source, home)], &NARROW_TRIES[..1])?;
        }
        Ok(())
    }

    /// The farthest cell from where play must end goes first, so that the rest stay joined. But a cell that is left as a
    /// blind alley comes next, before it can trap a value that is wanted elsewhere.
    fn agenda(&self) -> Vec<CellId> {
        let (shuffles, goal) = (&self.shuffles, self.goal);
        let is_for_scarce =
            |&cell: &CellId| goal.test(cell).is_some_and(|codes| codes.iter().all(|&code| shuffles.is_scarce(code)));
        let is_untested = |&cell: &CellId| goal.test(cell).is_none();
        let cells = || shuffles.cells().rev();
        let last = cells().find(is_for_scarce).or(cells().find(is_untested)).or(cells().next());
        let last = last.expect("some cell can change");
        let tested = goal.tests.iter().map(|(cell, _)| *cell);
        let mut waiting = tested.sorted_by_key(|&cell| (shuffles.distance(cell, last), self.luck(cell))).collect_vec();
        let (mut order, mut is_done) = (Vec::new(), vec![false; self.start.len()]);
        while let Some(cell) = waiting.pop() {
            if std::mem::replace(&mut is_done[cell.index()], true) {
                continue;
            }
            order.push(cell);
            let ways_in = |cell: CellId| shuffles.sources(cell).iter().filter(|from| !is_done[from.index()]).count();
            let is_blind = |&&next: &&CellId| next != last && !is_untested(&next) && ways_in(next) == 1;
            waiting.extend(shuffles.sources(cell).iter().filter(is_blind));
        }
        order.reverse();
        order
    }

    /// Makes the moves that give a cell a value that the goal allows, and leave the locked cells as they are. Gives
    /// whether it found any.
    fn achieve(&mut self, cell: CellId) -> Result<bool, Limit> {
        Ok(self.by_search(cell, &NARROW_TRIES)? || self.by_conjugate(cell)? || self.by_search(cell, &WIDE_TRIES)?)
    }

    fn by_search(&mut self, cell: CellId, tries: &[Try]) -> Result<bool, Limit> {
        if self.goal.allows(cell, self.play.position[cell.index()]) {
            return Ok(true);
        }
        let Some(source) = self.source_for(cell) else { return Ok(false) };
        self.play.run(&self.shuffles, &[(source, cell)], tries)
    }

    fn by_conjugate(&mut self, cell: CellId) -> Result<bool, Limit> {
        let is_scarce = |play: &Play, cell: CellId| self.shuffles.is_scarce(play.position[cell.index()]);
        // A gap cannot be exchanged, so any neighbour fills it first.
        let may_fill = |&&next: &&CellId| !self.play.is_locked[next.index()] && !is_scarce(&self.play, next);
        if is_scarce(&self.play, cell)
            && let Some(&next) = self.shuffles.sources(cell).iter().find(may_fill)
        {
            self.play.run(&self.shuffles, &[(next, cell)], &NARROW_TRIES)?;
        }
        let is_movable =
            |&source: &CellId| source != cell && !is_scarce(&self.play, source) && !is_scarce(&self.play, cell);
        let Some(source) = self.source_for(cell).filter(is_movable) else { return Ok(false) };
        let Some(path) = conjugates::find(&self.shuffles, &self.play, source, cell)? else { return Ok(false) };
        self.play.make(&self.shuffles, &path).map(|()| true)
    }

    /// The nearest cell that is not locked and whose value would do; in later rounds, perhaps the next nearest.
    fn source_for(&self, cell: CellId) -> Option<CellId> {
        let distance = |&source: &CellId| self.shuffles.distance(source, cell);
        let would_do = |source: &CellId| {
            !self.play.is_locked[source.index()]
                && self.goal.allows(cell, self.play.position[source.index()])
                && distance(source) < FAR
        };
        let sources = self.shuffles.cells().filter(would_do);
        sources.k_smallest_by_key(1 + self.luck(cell) as usize % 2, |source| (distance(source), *source)).last()
    }
}
