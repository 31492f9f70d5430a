//! The instances of one move or rule: each choice of `for` values and matched cells, and what it comes to.

use indexmap::IndexSet;

use super::effects::Draft;
use super::{Body, Checked, runs};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::expr::{Choosing, Evaluator, Item, Key, List};
use crate::ground::{Res, Stop};
use crate::model::{CallId, EntryId, Instance, Phrase, Term, Value};
use crate::syntax::{Clause, Expr, Words};

/// Naming so many members takes more steps than the rest of an ordinary instance.
const LONG_LIST: u64 = 100;

/// Calls, each as its rule and its arguments. One with an argument that has no value has `None`.
pub(super) type Called = IndexSet<(EntryId, Option<Vec<Key>>), foldhash::fast::RandomState>;

impl Body {
    /// Visits each choice that constant conditions leave standing, with its conditions on the position.
    pub(super) fn each<'w>(
        &self,
        evaluator: &mut Evaluator<'w>,
        choosing: Choosing,
        mut visit: impl FnMut(&mut Evaluator<'w>, &[Term]) -> Res<bool>,
    ) -> Res<()> {
        let (tree, mut guard) = (&self.tree, Vec::new());
        let mut standing = |evaluator: &mut Evaluator<'w>, clauses: &[Term]| {
            guard.clear();
            guard.extend_from_slice(clauses);
            for condition in &tree.conditions {
                if !evaluator.require(condition, &mut guard)? {
                    return Ok(true);
                }
            }
            match visit(evaluator, &guard) {
                Err(Stop::NoValue) => Ok(true),
                outcome => outcome,
            }
        };
        evaluator.each(&tree.clauses, choosing, &mut |evaluator, clauses| {
            let Some(pattern) = &tree.pattern else { return standing(evaluator, clauses) };
            let (world, runs) = (evaluator.world, runs::runs(evaluator, pattern, tree.conditions.first())?);
            world.effort.repeat(runs.len() as u64, pattern.span, |run| {
                evaluator.matched.clear();
                evaluator.matched.extend(runs[run as usize].iter().map(|&cell| world.place_of(cell)));
                standing(evaluator, clauses)
            })
        })
    }

    /// The instance for the present choice, unless constants rule it out. It has no words yet.
    #[inline]
    pub(super) fn instance(
        &self,
        evaluator: &mut Evaluator,
        guard: &[Term],
        called: &mut Called,
    ) -> Res<Option<Instance>> {
        let tree = &self.tree;
        let mut draft = Draft::new(self.metric, guard.len() + tree.pattern.as_ref().map_or(0, |it| it.left.len()));
        if let Some(pattern) = &tree.pattern {
            draft.pattern(evaluator, pattern)?;
        }
        draft.guard.extend_from_slice(guard);
        for effect in &tree.effects {
            draft.effect(evaluator, effect, &Term::TRUE)?;
        }
        draft.pattern_steppers(evaluator, &self.steps);
        let Some(mut instance) = draft.finish(evaluator, self.entry, self.key)? else { return Ok(None) };
        if let Some((span, amount)) = &tree.cost {
            instance.cost = cost(evaluator, amount, *span)?;
        }
        let mut calls = Vec::with_capacity(self.callees.len());
        for (call, &rule) in tree.calls.iter().zip(&self.callees) {
            let keys: Vec<Option<Key>> =
                call.arguments.iter().flatten().map(|expr| argument(evaluator, expr)).collect::<Res<_>>()?;
            calls.push(CallId::new(called.insert_full((rule, keys.into_iter().collect())).0));
        }
        instance.calls = calls.into();
        Ok(Some(instance))
    }

    /// Gives an instance of a move what a step is printed with. `words` is only a buffer.
    pub(super) fn add_words(&self, evaluator: &mut Evaluator, instance: &mut Instance, words: &mut String) -> Res<()> {
        let world = evaluator.world;
        words.clear();
        for (place, choice) in evaluator.choices().enumerate() {
            instance.block_args |= u64::from(matches!(choice, Item::Block(_))) << place;
            words.push(' ');
            words.push_str(&world.item_name(choice, self.key).map_err(|stop| with_naming_help(stop, choice))?);
        }
        for &place in &evaluator.matched {
            words.push(' ');
            words.push_str(&world.item_name(&Item::Place(place), self.key)?);
        }
        instance.words = words.as_str().into();
        if let Some((span, say)) = &self.tree.say {
            instance.say = say.iter().map(|words| phrase(evaluator, words, *span)).collect::<Res<_>>()?;
        }
        Ok(())
    }

    /// The part of it to point at when it has too many instances.
    pub(super) fn widest(&self) -> Span {
        let list = |clause: &Clause| if let Clause::For(binding) = clause { Some(binding.list.span) } else { None };
        let lists = self.tree.clauses.iter().filter_map(list);
        lists.chain(self.tree.pattern.as_ref().map(|pattern| pattern.span)).reduce(Span::to).unwrap_or(self.key)
    }
}

impl Checked<'_> {
    /// The length of its pattern, if it has no instance for want of so long a line.
    pub(crate) fn lacks_line(&mut self) -> Option<usize> {
        let pattern = self.body.tree.pattern.as_ref().filter(|_| self.body.tree.clauses.is_empty())?;
        let runs = self.evaluator.world.effort.trial(|| runs::runs(&mut self.evaluator, pattern, None));
        runs.is_ok_and(|runs| runs.is_empty()).then_some(pattern.left.len())
    }

    /// Visits a rule's instances, whatever its arguments, until a visit gives false. Gives whether it saw them all.
    pub(crate) fn survey(&mut self, mut visit: impl FnMut(&Instance) -> bool) -> bool {
        let (body, effort, mut saw_all) = (&self.body, &self.evaluator.world.effort, true);
        let look = |evaluator: &mut Evaluator, guard: &[Term]| {
            saw_all = body.instance(evaluator, guard, &mut Called::default())?.is_none_or(|instance| visit(&instance));
            Ok(saw_all)
        };
        effort.trial(|| body.each(&mut self.evaluator, Choosing::Rule(&[]), look)).is_ok() && saw_all
    }
}

/// Where the steps run out on naming a long list, says how to keep it out of the names.
fn with_naming_help(stop: Stop, choice: &Item) -> Stop {
    match (stop, choice) {
        (Stop::Error(mistake), Item::List(list)) if mistake.code == Code::Limit && list.len() >= LONG_LIST => {
            let help = format!(
                "each instance's name spells out its `for` values, and one is a list of {}; \
                choose that with `let`, as in `for n in 0..1 let ground = [mud, ice][n]`",
                list.len()
            );
            mistake.help(help).into()
        }
        (stop, _) => stop,
    }
}

fn cost(evaluator: &mut Evaluator, amount: &Expr, span: Span) -> Res<Term> {
    let term = evaluator.number(amount)?;
    if let Term::Const(Value::Number(0..)) = term {
        return Ok(term);
    }
    match evaluator.range(&term).numbers {
        Some((least @ ..0, _)) => {
            let message = format!("this cost can be {least}, and a cost is never negative");
            let help = "a cost is judged from all that its cells can hold, whatever the conditions; \
                write `max(0, ...)` or `abs(...)`";
            Err(Mistake::new(Code::NegativeCost, span, message).help(help).into())
        }
        _ if term == Term::Undefined => Err(Stop::NoValue),
        _ => Ok(term),
    }
}

/// `None` if it has no value.
fn argument(evaluator: &mut Evaluator, expr: &Expr) -> Res<Option<Key>> {
    let item = evaluator.item_or_nothing(expr)?;
    must_be_constant(evaluator, &item, expr).map(|()| item.key())
}

fn must_be_constant(evaluator: &Evaluator, argument: &Item, expr: &Expr) -> Res<()> {
    evaluator.spend(1, expr.span)?;
    match argument {
        Item::Value(Term::Const(_) | Term::Undefined) => Ok(()),
        Item::Value(_) => {
            let message =
                format!("`{}` depends on the position, and an argument is constant", evaluator.world.quote(expr.span));
            let help = "pass the cells, and read them in the rule; or try each value: `for v in x.values if x == v`";
            Err(Mistake::new(Code::NotConstant, expr.span, message).help(help).into())
        }
        Item::List(list @ List::Items(members)) if list.is_mixed() => {
            members.iter().try_for_each(|member| must_be_constant(evaluator, member, expr))
        }
        _ => Ok(()),
    }
}

fn phrase(evaluator: &mut Evaluator, words: &Words, span: Span) -> Res<Phrase> {
    let world = evaluator.world;
    Ok(match words {
        Words::Text(text) => evaluator.spend(text.len() as u64 / 16, span).map(|()| Phrase::Text(text.clone()))?,
        Words::Value(expr) => match evaluator.item_or_nothing(expr)? {
            Item::Value(term) => Phrase::Value(term),
            Item::List(list) => Phrase::Text(world.member_names(&list, expr.span)?.join(", ")),
            item => Phrase::Text(world.item_name(&item, expr.span)?.into()),
        },
    })
}
