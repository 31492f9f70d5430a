//! Runs `for`, `let` and `if` clauses: of a move, of a repeated effect, or of a list.

use super::list::Indexes;
use super::{Evaluator, Item, Key, List, Makeup, Match, advice};
use crate::diagnostic::{Code, Mistake, Span, clipped, counted, listed};
use crate::ground::limits::{MAX_MEMBERS, MAX_NAMED_TERM, too_many_members};
use crate::ground::{Res, Stop};
use crate::model::{CellId, Term, Value};
use crate::syntax::{Binding, Clause, Expr, Form, Local, Name, Referent};

/// Called for each choice that constants leave standing, with the conditions on the position that the clauses put on
/// it. Gives whether to go on.
type Visit<'a, 'w> = &'a mut dyn FnMut(&mut Evaluator<'w>, &[Term]) -> Res<bool>;

/// What some clauses choose.
#[derive(Clone, Copy)]
pub(crate) enum Choosing<'a> {
    /// The members of a list, or the rounds of an effect. If one has no value, the whole has none.
    Members,
    /// The instances of a move. One with no value is only left out.
    Move,
    /// The instances of a rule, whose first `for` names these arguments fix.
    Rule(&'a [Key]),
}

struct Walk<'a, 'w> {
    conditions: Vec<Term>,
    choosing: Choosing<'a>,
    visit: Visit<'a, 'w>,
}

impl<'a> Walk<'a, '_> {
    fn makes_instances(&self) -> bool {
        !matches!(self.choosing, Choosing::Members)
    }

    /// The arguments for the `for` names that follow so many.
    fn arguments_after(&self, names: usize) -> &'a [Key] {
        if let Choosing::Rule(arguments) = self.choosing { arguments.get(names..).unwrap_or_default() } else { &[] }
    }
}

/// Whether constants show that a condition never holds. Folding leaves a constant only at the end of an `and`.
pub(crate) fn rules_out(condition: &Term) -> bool {
    matches!(condition.conjuncts().last(), Some(Term::Const(_) | Term::Undefined))
}

impl<'w> Evaluator<'w> {
    pub(crate) fn each<'a>(&mut self, clauses: &[Clause], choosing: Choosing<'a>, visit: Visit<'a, 'w>) -> Res<()> {
        self.walk(clauses, &mut Walk { conditions: Vec::new(), choosing, visit }).map(drop)
    }

    /// Adds what a move's `if` asks of the position, part by part. Gives false if constants rule the instance out.
    pub(crate) fn require(&mut self, condition: &Expr, guard: &mut Vec<Term>) -> Res<bool> {
        for part in condition.conjuncts() {
            match self.condition(part)? {
                Term::Const(Value::Bool(true)) => {}
                term if rules_out(&term) => return Ok(false),
                term => guard.push(term),
            }
        }
        Ok(true)
    }

    /// The values of the `for` names in scope.
    pub(crate) fn choices(&self) -> impl Iterator<Item = &Item> {
        self.chosen.iter().map(|&(slot, _)| &self.locals[slot])
    }

    fn walk(&mut self, clauses: &[Clause], walk: &mut Walk<'_, 'w>) -> Res<bool> {
        let marks = (self.locals.len(), walk.conditions.len());
        let outcome = match self.clauses(clauses, walk) {
            Err(Stop::NoValue) if walk.makes_instances() => Ok(true),
            Err(Stop::Error(mistake)) => Err(self.with_choices(*mistake).into()),
            outcome => outcome,
        };
        self.locals.truncate(marks.0);
        walk.conditions.truncate(marks.1);
        outcome
    }

    /// Names the choice that caused an error, unless a loop further in has.
    fn with_choices(&self, mistake: Mistake) -> Mistake {
        const LEAD: &str = "when ";
        if self.chosen.is_empty()
            || mistake.message.starts_with(LEAD)
            || matches!(mistake.code, Code::Limit | Code::NotConstant)
        {
            return mistake;
        }
        let named = self.chosen.iter().filter_map(|&(slot, span)| {
            Some(format!("`{}` is {}", self.world.quote(span), self.world.item_name(&self.locals[slot], span).ok()?))
        });
        Mistake { message: format!("{LEAD}{}, {}", listed(named, "and"), mistake.message), ..mistake }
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
                Clause::If(condition) if walk.makes_instances() => {
                    if !self.require(condition, &mut walk.conditions)? {
                        return Ok(true);
                    }
                }
                Clause::If(condition) => match self.condition(condition)? {
                    Term::Const(Value::Bool(true)) => {}
                    Term::Const(_) => return Ok(true),
                    Term::Undefined if walk.conditions.is_empty() => return Err(Stop::NoValue),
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
            let fixed = walk.arguments_after(self.chosen.len());
            let candidates = fixed.first().map(|key| members.find(key, Match::Head));
            return self.rounds(&members, candidates, list.span, |evaluator, index| {
                let parts = evaluator.parts(members.at(index), binding)?;
                if parts.iter().zip(fixed).any(|(part, key)| part.key().as_ref() != Some(key)) {
                    return Ok(true);
                }
                let taken = names.iter().zip(parts.iter());
                evaluator.choosing(taken, (list, walk.makes_instances()), |evaluator| evaluator.walk(rest, walk))
            });
        }
        // Setting a list sets all of its cells, so a binding that lacks its brackets passes the first pass.
        let lacks_brackets = || match members.iter().next() {
            Some(Item::List(first)) => names.len() > 1 && first.len() == names.len() as u64,
            _ => false,
        };
        match self.choose_from(names, (&members, list), &mut Vec::new(), rest, walk) {
            Err(Stop::Error(mistake))
                if matches!(mistake.code, Code::DoubleWrite | Code::WrongKind) && lacks_brackets() =>
            {
                Err(mistake.help(advice::unpacking(world, binding)).into())
            }
            outcome => outcome,
        }
    }

    /// A member taken apart, with one part for each name.
    fn parts(&self, member: Item, Binding { names, list, .. }: &Binding) -> Res<List> {
        match member {
            Item::List(parts) if parts.len() == names.len() as u64 => {
                self.spend(parts.len(), list.span).map(|()| parts)
            }
            Item::Value(Term::Undefined) => Ok(List::of(vec![member; names.len()])),
            _ => {
                let (member, count) = (self.world.item_name(&member, list.span)?, names.len());
                let message = format!("`{}` is no list of {count}, so it cannot be unpacked", clipped(&member, 60));
                let mistake = Mistake::new(Code::WrongKind, list.span, message).label("one of these");
                Err(mistake.also(names[0].span.to(names[count - 1].span), counted(count, "name")).into())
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
        let candidates = match walk.arguments_after(self.chosen.len()).first() {
            Some(key) => Some(members.find(key, Match::Whole)),
            None if others.is_empty() => self.narrowed(members, rest),
            None => None,
        };
        let is_rule = matches!(walk.choosing, Choosing::Rule(_));
        let mut round = |evaluator: &mut Self, index| {
            if taken.contains(&index) {
                return Ok(true);
            }
            evaluator.choosing([(local, members.at(index))], (list, walk.makes_instances()), |evaluator| {
                if others.is_empty() {
                    return evaluator.walk(rest, walk);
                }
                taken.push(index);
                let outcome = evaluator.choose_from(others, (members, list), taken, rest, walk);
                taken.pop();
                outcome
            })
        };
        match members.iter().next() {
            Some(Item::Block(_)) if is_rule && candidates.is_none() => self.by_anchor(members, list.span, round),
            _ => self.rounds(members, candidates, list.span, &mut round),
        }
    }

    /// Runs a round for the index of each member, or only for those of some candidates.
    fn rounds(
        &mut self,
        members: &List,
        candidates: Option<Indexes>,
        span: Span,
        mut round: impl FnMut(&mut Self, u64) -> Res<bool>,
    ) -> Res<bool> {
        let (world, rounds) = (self.world, candidates.as_ref().map_or(members.len(), |some| some.len() as u64));
        let index = |done: u64| candidates.as_ref().map_or(done, |some| some[done as usize]);
        world.effort.repeat(rounds, span, |done| round(self, index(done)))
    }

    /// The only members that `for x in LIST` need try, if `if x is in CELLS` follows it, and CELLS does not use x.
    /// So `for a, b in cells if b is in neighbors(a)` takes time for the pairs that it keeps, and not for all.
    fn narrowed(&mut self, members: &List, rest: &[Clause]) -> Option<Indexes> {
        let Some(Clause::If(condition)) = rest.first() else { return None };
        let Form::IsIn(sides) = &condition.unmarked().conjuncts()[0].unmarked().form else { return None };
        let slot = self.locals.len();
        let is_it =
            |expr: &Expr| matches!(expr.form, Form::Name(Name { referent: Referent::Local(own), .. }) if own == slot);
        let ignores_it = match &sides[1].form {
            Form::Reused(_, slots) => !slots.contains(&slot),
            Form::Name(_) => !is_it(&sides[1]),
            _ => false,
        };
        if !is_it(&sides[0]) || !ignores_it || !matches!(members.makeup(), Makeup::Places) {
            return None;
        }
        // A stand-in keeps the names inside CELLS in their slots. If it fails, the plain loop says why.
        self.locals.push(Item::Value(Term::Undefined));
        let cells = self.list(&sides[1]);
        self.locals.pop();
        let cells = self.unless_limit(cells).filter(|cells| cells.len() < members.len())?;
        let cells = self.as_places(&Item::List(cells), &sides[1]);
        let found = |place| members.find(&Key::Place(place), Match::Whole);
        let mut candidates: Indexes = self.unless_limit(cells)?.into_iter().flat_map(found).collect();
        candidates.sort_unstable();
        candidates.dedup();
        Some(candidates)
    }

    /// Forgets a failure that will be met again. The limit on steps is met only once.
    fn unless_limit<T>(&self, result: Res<T>) -> Option<T> {
        match result {
            Err(Stop::Error(mistake)) if mistake.code == Code::Limit => self.world.settle(Err(Stop::Error(mistake))),
            result => result.ok(),
        }
    }

    /// A rule takes blocks in the order in which they stand at the call. So it has an instance for each cell on which
    /// each block may begin, and those are in a fixed order.
    fn by_anchor(
        &mut self,
        blocks: &List,
        span: Span,
        mut round: impl FnMut(&mut Self, u64) -> Res<bool>,
    ) -> Res<bool> {
        let world = self.world;
        let (board, shapes) = (&world.board(span)?.board, world.blocks(span)?);
        world.effort.repeat(board.spots.len() as u64 * blocks.len(), span, |done| {
            let (anchor, index) = (CellId::new((done / blocks.len()) as usize), done % blocks.len());
            let Item::Block(block) = blocks.at(index) else { return round(self, index) };
            // One block has one place, and two have two.
            let clashes = self.anchors.iter().any(|&(other, at)| (other == block) != (at == anchor));
            if clashes || board.footprint(&shapes[block.index()], anchor).is_none() {
                return Ok(true);
            }
            self.anchors.push((block, anchor));
            let outcome = round(self, index);
            self.anchors.pop();
            outcome
        })
    }

    fn must_be_small(&self, term: &Term, span: Span) -> Res<()> {
        if term.size() > MAX_NAMED_TERM {
            return Err(Mistake::past(span, "written out in full, this has more parts", MAX_NAMED_TERM).into());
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
                if self.range(term).may_lack_value {
                    conditions.push(term.clone().has_value());
                }
            }
            Item::List(list @ List::Items(members)) if !matches!(expr.form, Form::Name(_)) && list.is_mixed() => {
                self.spend(members.len() as u64, expr.span)?;
                members.iter().try_for_each(|member| self.define(member, expr, conditions))?;
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn built_list(&mut self, member: &Expr, clauses: &[Clause], span: Span) -> Res<Item> {
        let mut members = Vec::new();
        self.each(clauses, Choosing::Members, &mut |evaluator, conditions| {
            if !conditions.is_empty() {
                let help =
                    "a list's length is constant; `count`, `any`, `all`, `sum`, `min` and `max` take any condition";
                let message = "which members this list has depends on the position";
                return Err(Mistake::new(Code::NotConstant, span, message).help(help).into());
            }
            if members.len() as u64 == MAX_MEMBERS {
                return Err(too_many_members(span).into());
            }
            let item = evaluator.item_or_nothing(member)?;
            evaluator.world.effort.push(&mut members, item)?;
            Ok(true)
        })?;
        Ok(Item::List(List::of(members)))
    }

    /// Hands over each member of a list, with the condition under which it is one.
    pub(super) fn each_member(
        &mut self,
        list: &Expr,
        take: &mut dyn FnMut(&Self, Term, Item, &Expr) -> Res<bool>,
    ) -> Res<()> {
        if let Form::Each(member, clauses) = &list.unmarked().form {
            return self.each(clauses, Choosing::Members, &mut |evaluator, conditions| {
                let (condition, item) =
                    (evaluator.all_of(conditions, member.span)?, evaluator.item_or_nothing(member)?);
                take(evaluator, condition, item, member)
            });
        }
        let members = self.list(list)?;
        let round = |index| take(self, Term::TRUE, members.at(index), list);
        self.world.effort.repeat(members.len(), list.span, round).map(drop)
    }

    pub(crate) fn all_of(&self, conditions: &[Term], span: Span) -> Res<Term> {
        match conditions {
            [] => Ok(Term::TRUE),
            [only] => Ok(only.clone()),
            _ => self.pay_to_join(conditions, span).map(|()| Term::and(conditions.iter().cloned())),
        }
    }
}
