//! Carries out the calls that follow a move's body, one instance at a time.

use super::interpreter::Slid;
use super::{CallId, Instance, Model, Position, Refusal};

/// The most instances that the calls of one move may carry out.
pub const MAX_CASCADE: u64 = 1_000_000;

/// Calls in progress.
pub struct Cascade<'m> {
    model: &'m Model,
    now: State,
    /// The state after the last power of two of instances. Meeting it again shows a loop, as in Brent's algorithm.
    checkpoint: State,
    carried_out: u64,
    /// The instance carried out last, and the anchor before and after of the block that it slid.
    pub last: Option<(&'m Instance, Option<Slid>)>,
}

#[derive(Clone, PartialEq)]
struct State {
    position: Position,
    /// The calls still to make, the next one last.
    pending: Vec<CallId>,
}

impl<'m> Cascade<'m> {
    pub fn new(model: &'m Model, position: Position, calls: &[CallId]) -> Self {
        let now = State { position, pending: calls.iter().rev().copied().collect() };
        Self { model, checkpoint: now.clone(), now, carried_out: 0, last: None }
    }

    pub fn position(&self) -> &Position {
        &self.now.position
    }

    /// Carries out one more instance. Gives false once every call has been made.
    pub fn advance(&mut self) -> Result<bool, Refusal> {
        while let Some(call) = self.now.pending.pop() {
            let before = &self.now.position;
            let first = self.model.calls[call.index()].instances.iter().find_map(|instance| {
                let (after, slid) = self.model.body(before, instance).ok()?;
                (after != *before).then_some((instance, after, slid))
            });
            let Some((instance, after, slid)) = first else { continue };
            self.last = Some((instance, slid));
            self.now.position = after;
            self.now.pending.extend(instance.calls.iter().rev());
            self.carried_out += 1;
            if self.now == self.checkpoint {
                return Err(Refusal::NeverSettles);
            }
            if self.carried_out == MAX_CASCADE {
                return Err(Refusal::Endless);
            }
            if self.carried_out.is_power_of_two() {
                self.checkpoint = self.now.clone();
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// The position in which the calls end.
    pub fn finish(mut self) -> Result<Position, Refusal> {
        while self.advance()? {}
        Ok(self.now.position)
    }
}
