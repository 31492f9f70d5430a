//! Plays a move on two stacks of unknown pieces (symbolic execution).
//!
//! Sound: a trial assumes only what a guard demands, and a call may carry out any of its rules or none. So whatever a
//! move does to real stacks without holes, some trial ends the same way.

use smallvec::SmallVec;

use super::{EMPTY, MOST_HEIGHT, Pour, Stacks};
use crate::model::{CallId, CellId};
use crate::runtime::Fuel;
use crate::table::{Change, Guard, Table, Transition};

/// A code; or from `UNKNOWN` on, the name of a piece whose code is not known.
type Piece = u16;
const UNKNOWN: Piece = 1 << 8;
const NONE: Piece = EMPTY as Piece;
/// A cascade that may take more steps is not followed.
const MOST_STEPS: usize = 4 * MOST_HEIGHT;

type Pair = [[Piece; MOST_HEIGHT]; 2];

/// Pieces that are known to be equal have the same name.
#[derive(Clone)]
struct Trial {
    before: Pair,
    now: Pair,
}

impl Trial {
    fn new(heights: [usize; 2]) -> Self {
        let mut before = [[NONE; MOST_HEIGHT]; 2];
        let cells = before.iter_mut().zip(heights).flat_map(|(stack, height)| &mut stack[..height]);
        cells.zip(UNKNOWN..).for_each(|(cell, name)| *cell = name);
        Self { before, now: before }
    }

    /// `None` if they cannot be equal.
    fn equate(&mut self, one: Piece, other: Piece) -> Option<()> {
        let (kept, lost) = (one.min(other), one.max(other));
        if kept != lost {
            (kept != NONE && lost >= UNKNOWN).then_some(())?;
            for pair in [&mut self.before, &mut self.now] {
                pair.as_flattened_mut()
                    .iter_mut()
                    .for_each(|piece| *piece = if *piece == lost { kept } else { *piece });
            }
        }
        Some(())
    }
}

/// Follows one move.
struct Player<'a> {
    shape: &'a Stacks,
    table: &'a Table,
    transition: usize,
    /// The stacks that it may change.
    pair: [usize; 2],
    fuel: &'a Fuel<'a>,
}

/// `None` if some move may do anything but pour.
pub fn pours(shape: &Stacks, table: &Table, fuel: &Fuel) -> Option<Vec<Pour>> {
    let mut pours = Vec::new();
    for (transition, body) in table.transitions.iter().enumerate() {
        let [one, other] = match changed_stacks(body, shape, table, fuel)?[..] {
            [] => continue,
            [one, other] => [one, other],
            _ => return None,
        };
        let player = Player { shape, table, transition, pair: [one, other], fuel };
        for first in player.heights(one, &body.guard) {
            for second in player.heights(other, &body.guard) {
                player.play(&Trial::new([first, second]), body, &body.calls, &[], 0, &mut pours)?;
            }
        }
    }
    Some(pours)
}

/// The stacks that a move and its calls change. `None` if they change any other cell, or compute a value.
fn changed_stacks(body: &Transition, shape: &Stacks, table: &Table, fuel: &Fuel) -> Option<SmallVec<[usize; 2]>> {
    let (mut stacks, mut calls) = (SmallVec::new(), SmallVec::<[CallId; 4]>::from_slice(&body.calls));
    let mut add = |body: &Transition| {
        fuel.spend(8 + body.changes.len())?;
        for (cell, _) in &body.changes {
            let (stack, _) = shape.level(*cell)?;
            if !stacks.contains(&stack) {
                stacks.push(stack);
            }
        }
        body.residue.is_empty().then_some(())
    };
    add(body)?;
    let mut done = 0;
    while let Some(&call) = calls.get(done) {
        for rule in &table.rules[call.index()] {
            add(&rule.body)?;
            for call in &rule.calls {
                fuel.spend(calls.len())?;
                if !calls.contains(call) {
                    calls.push(*call);
                }
            }
        }
        done += 1;
    }
    Some(stacks)
}

impl Player<'_> {
    /// The heights of a stack that a guard's tests allow.
    fn heights(&self, stack: usize, guard: &Guard) -> std::ops::RangeInclusive<usize> {
        let (mut least, mut most) = (0, self.shape.cells[stack].len());
        for (cell, codes) in &guard.tests {
            match self.shape.level(*cell) {
                Some((own, level)) if own == stack && codes[0] != EMPTY => least = least.max(level + 1),
                Some((own, level)) if own == stack && codes.len() == 1 => most = most.min(level),
                _ => {}
            }
        }
        least..=most
    }

    /// Which of the pair a cell is in, and its level.
    fn place(&self, cell: CellId) -> Option<(usize, usize)> {
        let (stack, level) = self.shape.level(cell)?;
        Some((self.pair.iter().position(|&own| own == stack)?, level))
    }

    fn piece(&self, trial: &Trial, cell: CellId) -> Option<Piece> {
        self.place(cell).map(|(side, level)| trial.now[side][level])
    }

    /// The trial with what a guard tells of its pieces, or `None` if the guard cannot hold.
    fn assuming(&self, trial: &Trial, guard: &Guard) -> Option<Trial> {
        let passes = |piece: Piece, codes: &[u32]| match piece {
            UNKNOWN.. => codes != [EMPTY],
            code => codes.contains(&code.into()),
        };
        let mut tests = guard.tests.iter();
        tests.all(|(cell, codes)| self.piece(trial, *cell).is_none_or(|piece| passes(piece, codes))).then_some(())?;
        let mut trial = trial.clone();
        for (cell, codes) in &guard.tests {
            if let (Some(piece @ UNKNOWN..), [code] | [EMPTY, code]) = (self.piece(&trial, *cell), &codes[..]) {
                trial.equate(piece, *code as Piece)?;
            }
        }
        for (one, other, are_equal) in guard.residue.iter().filter_map(|term| self.table.layout.comparison(term)) {
            match self.piece(&trial, one).zip(self.piece(&trial, other)) {
                Some((one, other)) if are_equal => trial.equate(one, other)?,
                Some((one, other)) if one == other => return None,
                _ => {}
            }
        }
        Some(trial)
    }

    /// Makes a body's changes if it may apply, then its calls, then the `later` ones. Adds each way that this may end.
    fn play(
        &self,
        trial: &Trial,
        body: &Transition,
        calls: &[CallId],
        later: &[CallId],
        steps: usize,
        pours: &mut Vec<Pour>,
    ) -> Option<()> {
        self.fuel.spend(8)?;
        let Some(mut trial) = self.assuming(trial, &body.guard) else { return Some(()) };
        (steps < MOST_STEPS).then_some(())?;
        self.fuel.spend(32 + later.len())?;
        let mut after = trial.now;
        for (cell, change) in &body.changes {
            let (side, level) = self.place(*cell)?;
            after[side][level] = match change {
                Change::Set(code) => *code as Piece,
                Change::Copy(source) => self.piece(&trial, *source)?,
                Change::Map(_) => return None,
            };
        }
        // A rule that changes nothing does not apply.
        if steps > 0 && after == trial.now {
            return Some(());
        }
        trial.now = after;
        let pending = [calls, later].concat();
        for (place, call) in pending.iter().enumerate() {
            for rule in &self.table.rules[call.index()] {
                self.play(&trial, &rule.body, &rule.calls, &pending[place + 1..], steps + 1, pours)?;
            }
        }
        if trial.now != trial.before {
            self.fuel.hold(size_of::<Pour>())?;
            pours.push(self.pour(&trial)?);
        }
        Some(())
    }

    /// The pour that a trial has made, if that is all that it did.
    fn pour(&self, Trial { before, now }: &Trial) -> Option<Pour> {
        let height = |stack: &[Piece; MOST_HEIGHT]| stack.iter().take_while(|&&piece| piece != NONE).count();
        let from = usize::from(height(&now[0]) > height(&before[0]));
        let (high, left, low) = (height(&before[from]), height(&now[from]), height(&before[1 - from]));
        let poured = before[from].get(left..high)?;
        let piece = *poured.first().filter(|&first| poured.iter().all(|piece| piece == first))?;
        let mut expected = *before;
        expected[from][left..high].fill(NONE);
        expected[1 - from].get_mut(low..low + poured.len())?.fill(piece);
        (expected == *now).then(|| Pour {
            transition: self.transition as u32,
            stacks: [self.pair[from] as u8, self.pair[1 - from] as u8],
            heights: [high as u8, low as u8],
            pieces: poured.len() as u8,
            may_mix: low > 0 && before[1 - from][low - 1] != piece,
        })
    }
}
