//! Expands the moves, and then each call that their instances make, and each call that those make.
//!
//! A rule is expanded once for each list of arguments that it is called with, and only then. So a call has few
//! instances to try, and a rule over a wide range of arguments costs only what is used of it.

use indexmap::IndexSet;

use super::instances::Called;
use super::{Body, Checked, Program};
use crate::diagnostic::Code;
use crate::ground::declare::World;
use crate::ground::expr::{Choosing, Evaluator};
use crate::ground::limits::{MAX_INSTANCES, too_many_instances};
use crate::ground::{Res, Stop};
use crate::model::{Call, CallId, Instance};
use crate::runtime::prepare_large_heap;

/// After each so many instances of one move, its loops' progress forecasts their number.
const FORECAST_EVERY: u64 = 50_000;

/// So many instances of one move show whether it will have `MANY`, which take over ten megabytes with their tables.
const SAMPLE: u64 = 256;
const MANY: u64 = 12_000;

#[derive(Default)]
pub(crate) struct Expansion {
    pub(crate) instances: Vec<Instance>,
    pub(crate) calls: Vec<Call>,
    /// The calls of the start's `then`.
    pub(crate) opening: Box<[CallId]>,
    /// The parts of all the guards.
    pub(crate) steps_to_try: u64,
}

struct Expander<'w> {
    world: &'w World<'w>,
    /// Every call met so far, in the order of their ids.
    called: Called,
    built: u64,
    guard_parts: u64,
    is_past_limit: bool,
    words: String,
}

impl<'w> Program<'w> {
    /// An error in a move or a rule is reported once, and the others go on.
    pub(crate) fn expand(&mut self) -> Expansion {
        let mut expander = Expander {
            world: self.world,
            called: IndexSet::default(),
            built: 0,
            guard_parts: 0,
            is_past_limit: false,
            words: String::new(),
        };
        let (mut expansion, mut opening) = (Expansion::default(), Vec::new());
        for checked in &mut self.moves {
            expander.expand(checked, Choosing::Move, &mut expansion.instances);
        }
        expansion.instances.shrink_to_fit();
        expander.expand(&mut self.opening, Choosing::Move, &mut opening);
        expansion.opening = opening.pop().map(|only| only.calls).unwrap_or_default();
        while let Some((rule, arguments)) = expander.called.get_index(expansion.calls.len()).cloned() {
            let mut instances = Vec::new();
            if let Some(arguments) = &arguments {
                expander.expand(&mut self.rules[rule.index()], Choosing::Rule(arguments), &mut instances);
            }
            instances.shrink_to_fit();
            if self.world.effort.push(&mut expansion.calls, Call { rule, instances }).is_err() {
                break;
            }
        }
        Expansion { steps_to_try: expander.guard_parts, ..expansion }
    }
}

impl<'w> Expander<'w> {
    /// Adds the instances of a move or a rule. One that fails is taken away, so that it fails only once.
    fn expand(&mut self, checked: &mut Option<Checked<'w>>, choosing: Choosing, instances: &mut Vec<Instance>) {
        let Some(Checked { body, evaluator, .. }) = checked.as_mut().filter(|_| !self.is_past_limit) else { return };
        let (effort, before, mut is_counted) = (&self.world.effort, self.built, false);
        let expanded = body.each(evaluator, choosing, |evaluator, guard| {
            let Some(mut instance) = body.instance(evaluator, guard, &mut self.called)? else { return Ok(true) };
            if let Choosing::Move = choosing {
                body.add_words(evaluator, &mut instance, &mut self.words)?;
            }
            self.guard_parts += instance.guard.size() as u64;
            effort.push(instances, instance)?;
            self.built += 1;
            if self.built > MAX_INSTANCES {
                return Err(too_many_instances(body.widest()).into());
            }
            let own = self.built - before;
            if own == SAMPLE && own as f64 / effort.progress() > MANY as f64 {
                prepare_large_heap(effort.budget);
            }
            // Too many would fill the memory before they met the limit, so they are counted first.
            if own.is_multiple_of(FORECAST_EVERY) && !is_counted {
                let room = MAX_INSTANCES - before;
                is_counted = own as f64 / effort.progress() > room as f64;
                if is_counted {
                    effort.trial(|| count(body, evaluator.fresh(), choosing, room))?;
                }
            }
            Ok(true)
        });
        self.is_past_limit |= matches!(&expanded, Err(Stop::Error(mistake)) if mistake.code == Code::Limit);
        if self.world.settle(expanded).is_none() {
            *checked = None;
        }
    }
}

/// Fails if there are more choices than there is room for.
fn count(body: &Body, mut evaluator: Evaluator, choosing: Choosing, mut room: u64) -> Res<()> {
    body.each(&mut evaluator, choosing, |_, _| {
        room = room.checked_sub(1).ok_or_else(|| too_many_instances(body.widest()))?;
        Ok(true)
    })
}
