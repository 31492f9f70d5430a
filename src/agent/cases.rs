//! Takes a transition apart into walks and pushes, by playing it, calls and all, on everything that it could meet.
//!
//! It is played with no place known. When it asks for one, it is played again for each thing that the place can hold.

use itertools::Itertools;
use smallvec::SmallVec;

use super::legend::{Content, Legend, Place, Written};
use super::reading::Move;
use crate::model::{CallId, CellId};
use crate::runtime::Fuel;
use crate::table::{Change, Code, Table, Transition};

/// A push names the places that the agent and the token leave and enter. Its rules may look at a few more.
const MOST_PLACES: usize = 6;
/// Calls that carry out more instances than this may never settle.
const MOST_CALLS: usize = 64;

pub struct Cases<'a> {
    pub table: &'a Table,
    pub legend: &'a Legend,
    pub fuel: &'a Fuel<'a>,
}

/// The places that are taken to be known, with what each holds before the move; and their codes as it goes on.
#[derive(Clone, Default)]
struct Case<'a> {
    before: SmallVec<[(&'a Place, Content); MOST_PLACES]>,
    codes: Written,
}

/// Why a transition cannot be played to its end.
enum Halt<'a> {
    Asks(&'a Place),
    Unreadable,
}

impl Case<'_> {
    fn code(&self, id: CellId) -> Option<Code> {
        self.codes.iter().find(|known| known.0 == id).map(|known| known.1)
    }

    fn admits(&self, content: Content) -> bool {
        content != Content::Agent || self.before.iter().all(|known| known.1 != Content::Agent)
    }
}

impl<'a> Cases<'a> {
    /// `None` if some case is neither a walk nor a push, or depends on a place that it does not use.
    pub fn of(&self, transition: &Transition) -> Option<Vec<Move>> {
        self.within(transition, &Case::default())
    }

    fn within(&self, transition: &Transition, case: &Case<'a>) -> Option<Vec<Move>> {
        let mut played = case.clone();
        let place = match self.play(transition, &mut played) {
            Ok(()) if played.codes == case.codes => return Some(Vec::new()),
            Ok(()) => return Some(vec![self.made(&played)?]),
            Err(Halt::Asks(place)) if case.before.len() < MOST_PLACES => place,
            Err(_) => return None,
        };
        let mut branches = SmallVec::<[_; 4]>::new();
        for (content, codes) in self.legend.contents(place, &self.table.layout).filter(|it| case.admits(it.0)) {
            let mut narrower = case.clone();
            narrower.before.push((place, content));
            narrower.codes.extend(codes);
            branches.push((content, self.within(transition, &narrower)?));
        }
        // A move that does not use the place has its agent elsewhere, and must not mind what else is there.
        let moves = || branches.iter().flat_map(|(_, moves)| moves);
        let is_in_all =
            |made| branches.iter().all(|(content, moves)| *content == Content::Agent || moves.contains(made));
        moves().all(|made| made.uses(place.bit) || is_in_all(made)).then(|| moves().copied().unique().collect())
    }

    /// Leaves the case as it is if the transition does not apply.
    fn play(&self, transition: &Transition, case: &mut Case) -> Result<(), Halt<'a>> {
        if !self.carry_out(transition, case)? {
            return Ok(());
        }
        let mut pending: Vec<CallId> = transition.calls.iter().rev().copied().collect();
        for _ in 0..MOST_CALLS {
            let Some(call) = pending.pop() else { return Ok(()) };
            let before = case.codes.clone();
            for rule in &self.table.rules[call.index()] {
                if self.carry_out(&rule.body, case)? && case.codes != before {
                    pending.extend(rule.calls.iter().rev());
                    break;
                }
            }
        }
        Err(Halt::Unreadable)
    }

    /// Makes a body's changes if its tests hold, and gives whether they do. It asks for no place if one is sure to fail.
    fn carry_out(&self, body: &Transition, case: &mut Case) -> Result<bool, Halt<'a>> {
        self.fuel.spend(8).ok_or(Halt::Unreadable)?;
        let read = |id| case.code(id).map_or_else(|| self.legend.place_of(id).map_or(Ok(0), Err), Ok);
        let may_hold = |id| match read(id) {
            Ok(code) => body.guard.allows(id, code),
            Err(place) => self.legend.contents(place, &self.table.layout).any(|(content, codes)| {
                case.admits(content) && codes.iter().all(|&(id, code)| body.guard.allows(id, code))
            }),
        };
        if !body.guard.tests.iter().all(|test| may_hold(test.0)) {
            return Ok(false);
        }
        if !body.guard.residue.is_empty() || !body.residue.is_empty() {
            return Err(Halt::Unreadable);
        }
        body.guard.tests.iter().try_for_each(|test| read(test.0).map(drop)).map_err(Halt::Asks)?;
        let mut codes = case.codes.clone();
        for (id, change) in &body.changes {
            let old = read(*id).map_err(Halt::Asks)?;
            let new = match change {
                Change::Set(new) => *new,
                Change::Map(map) => map[old as usize],
                Change::Copy(source) => read(*source).map_err(Halt::Asks)?,
            };
            codes.iter_mut().filter(|known| known.0 == *id).for_each(|known| known.1 = new);
        }
        case.codes = codes;
        Ok(true)
    }

    /// The walk or push that a case has been played to.
    fn made(&self, case: &Case) -> Option<Move> {
        let mut changes = SmallVec::<[_; MOST_PLACES]>::new();
        for &(place, before) in &case.before {
            let after = self.legend.content(place, &self.table.layout, |id| case.code(id).unwrap_or(0))?;
            if before != after || before == Content::Agent {
                changes.push((place.bit, [before, after]));
            }
        }
        let find = |time: usize| {
            let agent = changes.iter().filter(|it| it.1[time] == Content::Agent).exactly_one().ok()?.0;
            let tokens = changes.iter().filter_map(|(cell, contents)| match contents[time] {
                Content::Token(kind) => Some((kind, *cell)),
                _ => None,
            });
            Some((agent, tokens.at_most_one().ok()?))
        };
        let ((stands, lifted), (lands, dropped)) = (find(0)?, find(1)?);
        let token = match (lifted, dropped) {
            (None, None) => None,
            (Some((kind, from)), Some((same, to))) if kind == same => Some((kind, from, to)),
            _ => return None,
        };
        Some(Move { agent: (stands, lands), token })
    }
}
