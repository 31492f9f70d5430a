//! `[moves]`, `[rules]` and the start's calls: each is parsed and checked, and then expanded into instances.

mod calls;
mod check;
mod effects;
mod expand;
mod instances;
mod pattern;
mod runs;

use super::declare::{World, settings};
use super::expr::Evaluator;
use super::{Res, Stop};
use crate::diagnostic::Span;
use crate::model::{EntryId, Metric};
use crate::spec::{Field, Named};
use crate::syntax::{Builder, Move};
use check::Signature;
pub(super) use expand::Expansion;

/// A move, a rule or the start's `then`, parsed and checked.
pub(super) struct Checked<'w> {
    body: Body,
    evaluator: Evaluator<'w>,
    signature: Signature,
}

/// All that is the same for each of its instances.
struct Body {
    entry: EntryId,
    key: Span,
    tree: Move,
    metric: Metric,
    /// Where in its pattern a piece may step from and to, the first end first.
    steps: Vec<(usize, usize)>,
    /// The rule that each of its calls names.
    callees: Vec<EntryId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Move(Metric),
    Rule,
    Start,
}

/// Everything that acts in a puzzle. What has a mistake is `None`.
pub(super) struct Program<'w> {
    world: &'w World<'w>,
    pub(super) moves: Vec<Option<Checked<'w>>>,
    pub(super) rules: Vec<Option<Checked<'w>>>,
    opening: Option<Checked<'w>>,
}

impl<'w> Program<'w> {
    pub(super) fn check(world: &'w World<'w>, metric: Metric) -> Self {
        let puzzle = &world.spec.puzzle;
        let table = |entries: &Field<Named<String>>, role| {
            let check = |(entry, (_, field)): (usize, (&str, &Field<String>))| {
                let given = field.given()?;
                world.settle(Checked::new(world, (EntryId::new(entry), role), given.key, (&given.value, given.span)))
            };
            entries.entries().enumerate().map(check).collect()
        };
        let opening = world
            .settle(calls::opening(world))
            .flatten()
            .and_then(|(key, text)| world.settle(Checked::new(world, (EntryId::new(0), Role::Start), key, text)));
        let (moves, rules) = (table(&puzzle.moves, Role::Move(metric)), table(&puzzle.rules, Role::Rule));
        let mut program = Self { world, moves, rules, opening };
        program.link();
        program
    }
}

impl<'w> Checked<'w> {
    fn new(world: &'w World<'w>, (entry, role): (EntryId, Role), key: Span, (text, span): (&str, Span)) -> Res<Self> {
        let build: fn(Builder) -> _ =
            if role == Role::Start { |builder| builder.whole_calls() } else { |builder| builder.whole_move() };
        let (tree, is_sound) = settings::parse(world, text, span, build);
        let mut tree = tree.ok_or(Stop::Reported)?;
        let (evaluator, signature) = check::check(world, &mut tree)?;
        if !is_sound {
            return Err(Stop::Reported);
        }
        let steps = tree.pattern.as_ref().map(pattern::steps).unwrap_or_default();
        let callees = calls::callees(world, &tree)?;
        match role {
            Role::Move(Metric::Piece) => check::suits_piece_metric(world, &tree, !steps.is_empty(), key)?,
            Role::Rule => check::suits_a_rule(&tree)?,
            Role::Move(Metric::Step) | Role::Start => {}
        }
        let metric = if let Role::Move(metric) = role { metric } else { Metric::Step };
        Ok(Self { body: Body { entry, key, tree, metric, steps, callees }, evaluator, signature })
    }
}
