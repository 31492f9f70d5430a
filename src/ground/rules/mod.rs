//! Expands each move into its instances.

mod check;
mod effects;
mod pattern;
mod runs;

use super::declare::World;
use super::expr::{Evaluator, Item, Place};
use super::limits::{MAX_INSTANCES, too_many_instances};
use super::{Res, Stop};
use crate::diagnostic::{Code, Problem, Span};
use crate::model::{EntryId, Instance, Metric, Phrase, Term};
use crate::spec::Given;
use crate::syntax::{Clause, Move, Words};
use effects::Draft;

/// Once this many instances are built, the rest are counted first: too many would fill the memory before the limit.
const COUNT_FROM: usize = 50_000;

/// A move that has been parsed and checked.
pub(super) struct Checked<'w> {
    rule: EntryId,
    key: Span,
    tree: Move,
    evaluator: Evaluator<'w>,
    metric: Metric,
    /// Where in its pattern a piece may step from and to, the first end first.
    steps: Vec<(usize, usize)>,
}

impl<'w> Checked<'w> {
    pub(super) fn new(world: &'w World<'w>, rule: EntryId, given: &Given<String>, metric: Metric) -> Res<Self> {
        let (tree, is_sound) = world.parse(&given.value, given.span, |builder| builder.whole_move());
        let mut tree = tree.ok_or(Stop::Reported)?;
        let evaluator = check::check(world, &mut tree)?;
        if !is_sound {
            return Err(Stop::Reported);
        }
        let steps = tree.pattern.as_ref().map(pattern::steps).unwrap_or_default();
        if metric == Metric::Piece {
            check::suits_piece_metric(world, &tree, !steps.is_empty(), given.key)?;
        }
        Ok(Self { rule, key: given.key, tree, evaluator, metric, steps })
    }

    /// Why it has no instance, if that is for want of a long enough line.
    pub(super) fn lacks_line(&mut self) -> Option<usize> {
        let pattern = self.tree.pattern.as_ref()?;
        let mut found = false;
        let looked = self.evaluator.each_instance(&self.tree.clauses, &mut |evaluator, _| {
            found = !runs::runs(evaluator, pattern)?.is_empty();
            Ok(!found)
        });
        (looked.is_ok() && !found && self.tree.clauses.is_empty()).then_some(pattern.left.len())
    }

    /// Visits each choice of `for` values and matched cells that constant conditions leave standing.
    fn each(&mut self, mut visit: impl FnMut(&mut Evaluator<'w>, &Move, Vec<Term>) -> Res<bool>) -> Res<()> {
        let (tree, key) = (&self.tree, self.key);
        let mut standing = |evaluator: &mut Evaluator<'w>, clauses: &[Term]| {
            let mut guard = Vec::new();
            for condition in &tree.conditions {
                let term = evaluator.condition(condition)?;
                if rules_out(&term) {
                    return Ok(true);
                }
                guard.push(term);
            }
            guard.insert(0, evaluator.all_of(clauses, key)?);
            match visit(evaluator, tree, guard) {
                Err(Stop::NoValue) => Ok(true),
                outcome => outcome,
            }
        };
        self.evaluator.each_instance(&tree.clauses, &mut |evaluator, clauses| {
            let Some(pattern) = &tree.pattern else { return standing(evaluator, clauses) };
            let (world, runs) = (evaluator.world, runs::runs(evaluator, pattern)?);
            world.effort.repeat(runs.len() as u64, pattern.span, |run| {
                evaluator.matched.clone_from(&runs[run as usize]);
                standing(evaluator, clauses)
            })
        })
    }

    /// The part of it to point at when it has too many instances.
    fn widest(&self) -> Span {
        let lists = self
            .tree
            .clauses
            .iter()
            .filter_map(|clause| if let Clause::For(binding) = clause { Some(binding.list.span) } else { None });
        lists.chain(self.tree.pattern.as_ref().map(|pattern| pattern.span)).reduce(Span::to).unwrap_or(self.key)
    }
}

/// Whether constants show that a condition never holds.
pub(super) fn rules_out(condition: &Term) -> bool {
    condition.conjuncts().iter().any(|part| matches!(part, Term::Const(_) | Term::Undefined))
}

/// The instances of all the moves, in order. An error in a move is reported once, and the other moves go on.
pub(super) fn expand<'w>(world: &'w World<'w>, moves: &mut [Checked<'w>]) -> Vec<Instance> {
    let mut instances = Vec::new();
    if !world.effort.trial(|| build(world, moves, &mut instances, COUNT_FROM)) {
        instances.clear();
        if world.settle(world.effort.trial(|| count(moves))).is_some() {
            build(world, moves, &mut instances, usize::MAX);
        }
    }
    instances
}

/// Gives false if it stopped at `most`.
fn build<'w>(world: &'w World<'w>, moves: &mut [Checked<'w>], instances: &mut Vec<Instance>, most: usize) -> bool {
    for checked in moves {
        let (rule, metric, steps) = (checked.rule, checked.metric, checked.steps.clone());
        world.settle(checked.each(|evaluator, tree, guard| {
            if let Some(built) = instance(evaluator, tree, Draft::new(guard, metric), rule, &steps)? {
                world.effort.push(instances, built)?;
            }
            Ok(instances.len() < most)
        }));
        if instances.len() >= most {
            return false;
        }
    }
    true
}

fn count(moves: &mut [Checked]) -> Res<()> {
    let mut count = 0;
    for checked in moves {
        let widest = checked.widest();
        checked.each(|_, _, _| {
            count += 1;
            Ok(count <= MAX_INSTANCES)
        })?;
        if count > MAX_INSTANCES {
            return Err(too_many_instances(widest).into());
        }
    }
    Ok(())
}

fn instance(
    evaluator: &mut Evaluator,
    tree: &Move,
    mut draft: Draft,
    rule: EntryId,
    steps: &[(usize, usize)],
) -> Res<Option<Instance>> {
    let world = evaluator.world;
    if let Some(pattern) = &tree.pattern {
        draft.pattern(evaluator, pattern)?;
    }
    for effect in &tree.effects {
        draft.effect(evaluator, effect, &Term::TRUE)?;
    }
    draft.pattern_steppers(evaluator, steps);
    let Some((guard, writes, slide, steppers)) = draft.finish(world)? else { return Ok(None) };
    let cost = tree.cost.as_ref().map_or(Ok(Term::number(1)), |(span, cost)| {
        let term = evaluator.number(cost)?;
        match world.range(&term).numbers {
            Some((least @ ..0, _)) => {
                let help = "a cost is judged from all that its cells can hold, whatever the conditions; write `max(0, ...)` or `abs(...)`";
                Err(Stop::from(Problem::new(Code::NegativeCost, *span, format!("this cost can be {least}, and a cost is never negative")).help(help)))
            }
            _ if term == Term::Undefined => Err(Stop::NoValue),
            _ => Ok(term),
        }
    })?;
    let span = tree
        .effects
        .first()
        .map(|effect| effect.span)
        .or(tree.pattern.as_ref().map(|pattern| pattern.span))
        .unwrap_or_default();
    let mut args: Vec<String> = evaluator.choices().map(|item| world.item_name(item, span)).collect::<Res<_>>()?;
    args.extend(evaluator.matched.iter().map(|&place: &Place| world.place_name(place)));
    let say = tree.say.iter().map(|words| phrase(evaluator, words, span)).collect::<Res<_>>()?;
    Ok(Some(Instance {
        entry: rule,
        words: args.iter().flat_map(|arg| [" ", arg]).collect(),
        anchors: Box::default(),
        calls: Box::default(),
        guard,
        writes,
        slide,
        cost,
        say,
        steppers,
    }))
}

fn phrase(evaluator: &mut Evaluator, words: &Words, span: Span) -> Res<Phrase> {
    let world = evaluator.world;
    Ok(match words {
        Words::Text(text) => evaluator.spend(text.len() as u64 / 16, span).map(|()| Phrase::Text(text.clone()))?,
        Words::Value(expr) => match evaluator.item_or_nothing(expr)? {
            Item::Value(term) => Phrase::Value(term),
            Item::List(list) => Phrase::Text(world.member_names(&list, expr.span)?.join(", ")),
            item => Phrase::Text(world.item_name(&item, expr.span)?),
        },
    })
}
