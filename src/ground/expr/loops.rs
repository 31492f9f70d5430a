//! Runs `for`, `let` and `if` clauses: of a move, of a repeated effect, or of a list.

use super::{Evaluator, Item, List};
use crate::diagnostic::{Code, Problem, Span, clipped, counted, listed};
use crate::ground::limits::{MAX_MEMBERS, MAX_NAMED_TERM, past, too_many_members};
use crate::ground::rules::rules_out;
use crate::ground::{Res, Stop};
use crate::model::{Term, Value};
use crate::syntax::{Binding, Clause, Expr, Form, Local};

/// Called for each choice that constants leave standing, with the conditions on the position that the clauses put on
/// it. Gives whether to go on.
type Visit<'a, 'w> = &'a mut dyn FnMut(&mut Evaluator<'w>, &[Term]) -> Res<bool>;

struct Walk<'a, 'w> {
    conditions: Vec<Term>,
    /// In a move, a choice with no value is only left out. Elsewhere the whole has none.
    in_move: bool,
    visit: Visit<'a, 'w>,
}

impl<'w> Evaluator<'w> {
    pub(crate) fn each(&mut self, clauses: &[Clause], visit: Visit<'_, 'w>) -> Res<()> {
        self.walk(clauses, &mut Walk { conditions: Vec::new(), in_move: false, visit }).map(drop)
    }

    pub(crate) fn each_instance(&mut self, clauses: &[Clause], visit: Visit<'_, 'w>) -> Res<()> {
        self.walk(clauses, &mut Walk { conditions: Vec::new(), in_move: true, visit }).map(drop)
    }

    /// The values of the `for` names in scope.
    pub(crate) fn choices(&self) -> impl Iterator<Item = &Item> {
        self.chosen.iter().map(|&(slot, _)| &self.locals[slot])
    }

    fn walk(&mut self, clauses: &[Clause], walk: &mut Walk<'_, 'w>) -> Res<bool> {
        let marks = (self.locals.len(), walk.conditions.len());
        let outcome = match self.clauses(clauses, walk) {
            Err(Stop::NoValue) if walk.in_move => Ok(true),
            Err(Stop::Error(problem)) => Err(self.with_choices(*problem).into()),
            outcome => outcome,
        };
        self.locals.truncate(marks.0);
        walk.conditions.truncate(marks.1);
        outcome
    }

    /// Names the choice that caused an error, unless a loop further in has.
    fn with_choices(&self, problem: Problem) -> Problem {
        const LEAD: &str = "when ";
        if self.chosen.is_empty()
            || problem.message.starts_with(LEAD)
            || matches!(problem.code, Code::Limit | Code::NotConstant)
        {
            return problem;
        }
        let named = self.chosen.iter().filter_map(|&(slot, span)| {
            Some(format!("`{}` is {}", self.world.quote(span), self.world.item_name(&self.locals[slot], span).ok()?))
        });
        Problem { message: format!("{LEAD}{}, {}", listed(named, "and"), problem.message), ..problem }
    }

    fn clauses(&mut self, clauses: &[Clause], walk: &mut Walk<'_, 'w>) -> Res<bool> {
        for (done, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::For(binding) => return self.binding(binding, &clauses[done + 1..], walk),
                Clause::Let(_, value) => {
                    let item = self.item(value)?;
                    self.define(&item, value, &mut walk.conditions)?;
                    self.locals.push(item);
                }
                Clause::If(condition) => match self.condition(condition)? {
                    Term::Const(Value::Bool(true)) => {}
                    Term::Const(_) => return Ok(true),
                    Term::Undefined if walk.conditions.is_empty() => return Err(Stop::NoValue),
                    term if walk.in_move && rules_out(&term) => {
                        return Ok(true);
                    }
                    term => walk.conditions.push(term),
                },
            }
        }
        (walk.visit)(self, &walk.conditions)
    }

    fn binding(&mut self, binding: &Binding, rest: &[Clause], walk: &mut Walk<'_, 'w>) -> Res<bool> {
        let (world, Binding { names, unpacks, list }) = (self.world, binding);
        let members = self.list(list)?;
        if *unpacks {
            return world.effort.repeat(members.len(), list.span, |index| {
                let parts = self.parts(members.at(index), binding)?;
                self.choosing(names.iter().zip(parts), (list, walk.in_move), |evaluator| evaluator.walk(rest, walk))
            });
        }
        // Setting a list sets all of its cells, so a binding that lacks its brackets passes the first pass.
        let lacks_brackets = || matches!(members.iter().next(), Some(Item::List(first)) if names.len() > 1 && first.len() == names.len() as u64);
        match self.choose_from(names, (&members, list), &mut Vec::new(), rest, walk) {
            Err(Stop::Error(problem))
                if matches!(problem.code, Code::DoubleWrite | Code::WrongKind) && lacks_brackets() =>
            {
                Err(problem.help(world.unpacking(binding)).into())
            }
            outcome => outcome,
        }
    }

    /// A member taken apart, with one part for each name.
    fn parts(&self, member: Item, Binding { names, list, .. }: &Binding) -> Res<Vec<Item>> {
        match &member {
            Item::List(parts) if parts.len() == names.len() as u64 => self.unrolled(parts, list.span),
            Item::Value(Term::Undefined) => Ok(vec![member; names.len()]),
            _ => {
                let (member, count) = (self.world.item_name(&member, list.span)?, names.len());
                let message = format!("`{}` is no list of {count}, so it cannot be unpacked", clipped(&member, 60));
                let problem = Problem::new(Code::WrongKind, list.span, message).label("one of these");
                Err(problem.also(names[0].span.to(names[count - 1].span), counted(count, "name")).into())
            }
        }
    }

    /// Goes on with some `for` names bound to what they take from a list.
    fn choosing<'l>(
        &mut self,
        taken: impl IntoIterator<Item = (&'l Local, Item)>,
        (list, in_move): (&Expr, bool),
        go_on: impl FnOnce(&mut Self) -> Res<bool>,
    ) -> Res<bool> {
        let marks = (self.locals.len(), self.chosen.len());
        let bound = taken.into_iter().try_for_each(|(local, item)| {
            match &item {
                Item::Value(Term::Const(_) | Term::Undefined) => {}
                Item::Value(term) if in_move => return Err(self.not_constant(list, term)),
                Item::Value(term) => self.must_be_small(term, list.span)?,
                _ => {}
            }
            self.chosen.push((self.locals.len(), local.span));
            self.locals.push(item);
            Ok(())
        });
        let outcome = bound.and_then(|()| go_on(self));
        self.locals.truncate(marks.0);
        self.chosen.truncate(marks.1);
        outcome
    }

    /// Gives each name a different member, in every way.
    fn choose_from(
        &mut self,
        locals: &[Local],
        (members, list): (&List, &Expr),
        taken: &mut Vec<u64>,
        rest: &[Clause],
        walk: &mut Walk<'_, 'w>,
    ) -> Res<bool> {
        let Some((local, others)) = locals.split_first() else { return self.walk(rest, walk) };
        let world = self.world;
        world.effort.repeat(members.len(), list.span, |index| {
            if taken.contains(&index) {
                return Ok(true);
            }
            self.choosing([(local, members.at(index))], (list, walk.in_move), |evaluator| {
                if others.is_empty() {
                    return evaluator.walk(rest, walk);
                }
                taken.push(index);
                let outcome = evaluator.choose_from(others, (members, list), taken, rest, walk);
                taken.pop();
                outcome
            })
        })
    }

    fn must_be_small(&self, term: &Term, span: Span) -> Res<()> {
        if term.size() > MAX_NAMED_TERM {
            return Err(past(span, "written out in full, this has more parts", "500,000 for a named value").into());
        }
        self.must_be_shallow(term, span)
    }

    /// Requires that what a `let` names has a value.
    fn define(&self, item: &Item, expr: &Expr, conditions: &mut Vec<Term>) -> Res<()> {
        match item {
            Item::Value(Term::Const(_)) => {}
            Item::Value(Term::Undefined) => return Err(Stop::NoValue),
            Item::Value(term) => {
                self.must_be_small(term, expr.span)?;
                if self.world.range(term).may_lack_value {
                    conditions.push(self.copy(term, expr.span)?.has_value());
                }
            }
            Item::List(List::Items(members)) if !matches!(expr.form, Form::Name(_)) => {
                self.spend(members.len() as u64, expr.span)?;
                members.iter().try_for_each(|member| self.define(member, expr, conditions))?;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn built_list(&mut self, member: &Expr, clauses: &[Clause], span: Span) -> Res<Item> {
        let mut members = Vec::new();
        self.each(clauses, &mut |evaluator, conditions| {
            if !conditions.is_empty() {
                let help =
                    "a list's length is constant; `count`, `any`, `all`, `sum`, `min` and `max` take any condition";
                let message = "which members this list has depends on the position";
                return Err(Problem::new(Code::NotConstant, span, message).help(help).into());
            }
            if members.len() as u64 == MAX_MEMBERS {
                return Err(too_many_members(span).into());
            }
            let item = evaluator.item_or_nothing(member)?;
            evaluator.world.effort.push(&mut members, item)?;
            Ok(true)
        })?;
        Ok(Item::list(members))
    }

    /// Hands over each member of a list, with the condition under which it is one.
    pub(super) fn each_member(
        &mut self,
        list: &Expr,
        take: &mut dyn FnMut(&Self, Term, Item, &Expr) -> Res<bool>,
    ) -> Res<()> {
        if let Form::Each(member, clauses) = &list.form {
            return self.each(clauses, &mut |evaluator, conditions| {
                let (condition, item) =
                    (evaluator.all_of(conditions, member.span)?, evaluator.item_or_nothing(member)?);
                take(evaluator, condition, item, member)
            });
        }
        let members = self.list(list)?;
        let round = |index| {
            let member = members.at(index);
            self.spend(member.weight(), list.span).and_then(|()| take(self, Term::TRUE, member, list))
        };
        self.world.effort.repeat(members.len(), list.span, round).map(drop)
    }

    pub(crate) fn all_of(&self, conditions: &[Term], span: Span) -> Res<Term> {
        self.spend(conditions.iter().map(Term::size).sum::<usize>() as u64, span)?;
        Ok(if conditions.is_empty() { Term::TRUE } else { Term::and(conditions.iter().cloned()) })
    }
}
