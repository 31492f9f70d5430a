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
    /// Takes a position to where the calls end, and gives whether they do.
    pub(super) fn cascade(&self, state: &mut S, calls: &[CallId], budget: Option<&Budget>) -> Result<bool, Limit> {
        // The calls to make after `calls`, the first last.
        let (mut calls, mut later) = (calls, SmallVec::<[CallId; 16]>::new());
        // The state after the last power of two of steps. Meeting it again shows a loop, as in Brent's algorithm.
        let (mut checkpoint, mut steps) = (None::<(S, Vec<CallId>)>, 0u64);
        while let Some(call) = calls.split_off_first().copied().or_else(|| later.pop()) {
            let Some(rule) = self.apply_first_rule(call, state) else { continue };
            let own_calls = &self.table.rules[call.index()][rule].calls;
            if !own_calls.is_empty() {
                std::mem::replace(&mut calls, own_calls).iter().rev().for_each(|&call| later.push(call));
            }
            steps += 1;
            if steps < FIRST_CHECKPOINT {
                continue;
            }
            let pending = || later.iter().chain(calls.iter().rev()).copied();
            if checkpoint
                .as_ref()
                .is_some_and(|(earlier, calls)| state == earlier && pending().eq(calls.iter().copied()))
            {
                return Ok(false);
            }
            if steps == MAX_CASCADE {
                return Err(Limit::Cascade);
            }
            if steps.is_power_of_two() {
                checkpoint = Some((state.clone(), pending().collect()));
            }
            if let Some(budget) = budget {
                budget.poll_at(steps as usize)?;
            }
        }
        Ok(true)
    }

    /// Gives which of the call's rules it applied, if any.
    #[inline(always)]
    fn apply_first_rule(&self, call: CallId, state: &mut S) -> Option<usize> {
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
        let (rule, next) = first?;
        *state = next;
        Some(rule)
    }
}
