//! Carries out the calls that follow a move's body. Each call finds its first transition as the moves are found.

use smallvec::SmallVec;

use super::Compiled;
use super::condition::Subject;
use super::packed::Packed;
use crate::model::{CallId, MAX_CASCADE};
use crate::runtime::{Budget, Limit};

/// Nearly every cascade is over before this many steps, and so pays nothing for the search for a loop.
const FIRST_CHECKPOINT: u64 = 64;

impl<S: Packed> Compiled<S> {
    /// The position in which the calls end, or `None` if they never settle.
    pub(super) fn cascade(&self, mut state: S, calls: &[CallId], budget: Option<&Budget>) -> Result<Option<S>, Limit> {
        let mut pending: SmallVec<[CallId; 16]> = calls.iter().rev().copied().collect();
        // The state after the last power of two of steps. Meeting it again shows a loop, as in Brent's algorithm.
        let (mut checkpoint, mut steps) = (None, 0u64);
        while let Some(call) = pending.pop() {
            let Some((rule, next)) = self.first_rule(call, &state) else { continue };
            state = next;
            for &call in self.table.rules[call.index()][rule].calls.iter().rev() {
                pending.push(call);
            }
            steps += 1;
            if steps < FIRST_CHECKPOINT {
                continue;
            }
            if checkpoint.as_ref().is_some_and(|(earlier, calls)| state == *earlier && pending == *calls) {
                return Ok(None);
            }
            if steps == MAX_CASCADE {
                return Err(Limit::Cascade);
            }
            if steps.is_power_of_two() {
                checkpoint = Some((state.clone(), pending.clone()));
            }
            if let Some(budget) = budget {
                budget.poll_at(steps as usize)?;
            }
        }
        Ok(Some(state))
    }

    #[inline(always)]
    fn first_rule(&self, call: CallId, state: &S) -> Option<(usize, S)> {
        let (rules, layout, mut first) = (&self.rules[call.index()], &self.table.layout, None);
        rules.finder.find(
            &Subject::plain(state.words(), layout),
            |_| u64::MAX,
            |rule| {
                let next = rules.actions[rule].apply(state, layout).filter(|(next, _)| next != state);
                first = next.map(|(next, _)| (rule, next));
                first.is_none()
            },
        );
        first
    }
}
