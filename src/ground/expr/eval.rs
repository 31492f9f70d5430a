//! The second pass: evaluates an expression for one choice of the `for` names, folding what is constant.

use super::reuse::Memo;
use super::{Item, List, Place, Sorts, advice, blame};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::declare::World;
use crate::ground::limits::{MAX_MEMBERS, MAX_PARTS, too_many_members};
use crate::ground::{Res, Stop};
use crate::model::{BlockId, CellId, Term, Value};
use crate::syntax::{Expr, Form, Name, Referent};

pub(crate) struct Evaluator<'w> {
    pub(crate) world: &'w World<'w>,
    globals: Vec<Item>,
    /// The values of the `for` and `let` names in scope.
    pub(super) locals: Vec<Item>,
    /// The places in `locals` of the `for` names, and where each is written.
    pub(super) chosen: Vec<(usize, Span)>,
    /// The cells that the pattern has matched.
    pub(crate) matched: Vec<Place>,
    /// Where the blocks stand that a rule has chosen.
    pub(crate) anchors: Vec<(BlockId, CellId)>,
    pub(super) memo: Memo,
}

impl<'w> Evaluator<'w> {
    pub(super) fn new(world: &'w World<'w>, globals: Vec<Item>) -> Self {
        Self {
            world,
            globals,
            locals: Vec::new(),
            chosen: Vec::new(),
            matched: Vec::new(),
            anchors: Vec::new(),
            memo: Memo::default(),
        }
    }

    /// An evaluator of the same expressions, with no name chosen yet.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(self.world, self.globals.clone())
    }

    #[inline]
    pub(crate) fn spend(&self, steps: u64, span: Span) -> Res<()> {
        self.world.effort.spend(steps, span)
    }

    /// Pays for putting terms into one sum or connective, which takes over the operands of those that are like it.
    pub(crate) fn pay_to_join<'t>(&self, terms: impl IntoIterator<Item = &'t Term>, span: Span) -> Res<()> {
        let (mut steps, mut size) = (0, 0);
        for term in terms {
            if let Term::And(parts) | Term::Or(parts) | Term::Sum(parts) = term {
                steps += parts.len() as u64;
            }
            size += term.size() as u64;
        }
        if size > MAX_PARTS {
            return Err(Mistake::past(span, "written out in full, this has more parts", MAX_PARTS).into());
        }
        self.spend(steps, span)
    }

    pub(crate) fn negated(&self, condition: Term, span: Span) -> Res<Term> {
        self.pay_to_join([&condition], span).map(|()| condition.negated())
    }

    /// Most expressions are leaves, which take neither a call nor a step.
    #[inline(always)]
    pub(crate) fn item(&mut self, expr: &Expr) -> Res<Item> {
        match expr.form {
            Form::Number(number) => Ok(Item::number(number)),
            Form::Name(_) => Ok(self.named(expr).expect("the first pass resolves every name").copy()),
            Form::Matched(place) => Ok(Item::Place(self.matched[place - 1])),
            _ => self.operation(expr),
        }
    }

    #[inline(never)]
    fn operation(&mut self, expr: &Expr) -> Res<Item> {
        let span = expr.span;
        if let Some((value, steps)) = self.short_constant(expr) {
            return self.spend(steps, span).map(|()| Item::of(value));
        }
        let operators = match &expr.form {
            Form::List(parts) | Form::Or(parts) | Form::And(parts) => parts.len(),
            Form::Sum(_, rest) => rest.len(),
            Form::Product(_, rest) => rest.len(),
            Form::Compare(_, rest) => rest.len(),
            Form::Call(_, arguments) => arguments.len(),
            _ => 1,
        };
        self.spend(operators as u64, span)?;
        match &expr.form {
            Form::Number(_) | Form::Name(_) | Form::Matched(_) => self.item(expr),
            Form::Bool(truth) => Ok(Item::of(Value::Bool(*truth))),
            Form::List(members) => self.written_list(members),
            Form::Each(member, clauses) => self.built_list(member, clauses, span),
            Form::If(parts) => self.choice(parts),
            Form::Or(parts) => self.connective(parts, true, span).map(Item::Value),
            Form::And(parts) => self.connective(parts, false, span).map(Item::Value),
            Form::Not(operand) => self.condition(operand).and_then(|term| self.negated(term, span)).map(Item::Value),
            Form::Compare(first, rest) => self.comparison(first, rest).map(Item::Value),
            Form::In(sides) => self.membership(sides).map(Item::Value),
            Form::Is(sides) | Form::IsIn(sides) => self.identity(sides),
            Form::Range(ends) => self.numbers(ends),
            Form::Sum(first, rest) => self.sum(first, rest),
            Form::Product(first, rest) => self.product(first, rest),
            Form::Negate(operand) => self.negation(operand, span),
            Form::At(operand) => self.item(operand).and_then(|item| self.at(item, operand)),
            Form::Attribute(owner, attribute) => self.attribute(owner, *attribute, span),
            Form::Layer(owner, _, variable) => self.layer(owner, *variable),
            Form::Index(parts) => self.index(parts),
            Form::Call(function, arguments) => self.call(*function, arguments, span),
            Form::Reused(inner, slots) => self.reused(inner, slots),
            Form::Invalid | Form::Use(..) => Err(Stop::Reported),
        }
    }

    /// The value of a name that stands for a constant one.
    #[inline]
    pub(crate) fn named_value(&self, expr: &Expr) -> Option<Value> {
        if let Item::Value(Term::Const(value)) = self.named(expr)? { Some(*value) } else { None }
    }

    /// What an expression stands for, if it is a name.
    #[inline]
    pub(crate) fn named(&self, expr: &Expr) -> Option<&Item> {
        match expr.form {
            Form::Name(Name { referent: Referent::Local(slot), .. }) => Some(&self.locals[slot]),
            Form::Name(Name { referent: Referent::Global(slot), .. }) => Some(&self.globals[slot]),
            _ => None,
        }
    }

    /// As [`Self::item`], where having no value is the value of a term instead of the end of the instance.
    #[inline(always)]
    pub(crate) fn item_or_nothing(&mut self, expr: &Expr) -> Res<Item> {
        match self.item(expr) {
            Err(Stop::NoValue) => Ok(Item::Value(Term::Undefined)),
            result => result,
        }
    }

    #[cold]
    pub(crate) fn wrong(&self, expr: &Expr, item: &Item, wanted: &str) -> Stop {
        match item {
            Item::Value(Term::Undefined) => Stop::NoValue,
            Item::Value(term) if term.constant().is_none() => self.not_constant(expr, term),
            _ => blame::wrong_kind(self.world, expr, item.describe(), wanted).into(),
        }
    }

    pub(super) fn not_constant(&self, expr: &Expr, term: &Term) -> Stop {
        self.reads_position(expr, advice::each_value(self.world, expr, term))
    }

    #[cold]
    fn reads_position(&self, expr: &Expr, help: impl Into<String>) -> Stop {
        let message =
            format!("`{}` depends on the position, and here a constant is needed", self.world.quote(expr.span));
        Mistake::new(Code::NotConstant, expr.span, message).help(help).into()
    }

    /// An item used as a value: a cell is what it holds.
    #[inline]
    pub(crate) fn read(&self, item: Item, expr: &Expr) -> Res<Term> {
        match item {
            Item::Value(term) => Ok(term),
            Item::Place(_) if !self.world.is_laid_out() => {
                let help =
                    "a cell used as a value is what it holds; `x.capacity`, `x.values` and `c.index` are constant";
                Err(self.reads_position(expr, help))
            }
            Item::Place(place) => Ok(self.world.cell_id(place).map_or(Term::Const(Value::Outside), Term::Cell)),
            other => Err(self.wrong(expr, &other, "a value")),
        }
    }

    pub(crate) fn read_as(&self, item: Item, expr: &Expr, sorts: Sorts) -> Res<Term> {
        let term = self.read(item, expr)?;
        match self.world.sorts(&term) {
            found if self.world.comparable(found, sorts) => Ok(term),
            found => Err(blame::wrong_kind(self.world, expr, &found.describe(), &sorts.describe()).into()),
        }
    }

    #[inline]
    pub(crate) fn term(&mut self, expr: &Expr) -> Res<Term> {
        if let Some(value) = self.named_value(expr) {
            return Ok(Term::Const(value));
        }
        self.item_or_nothing(expr).and_then(|item| self.read(item, expr))
    }

    pub(crate) fn condition(&mut self, expr: &Expr) -> Res<Term> {
        match self.item_or_nothing(expr)? {
            Item::Value(Term::Const(Value::Bool(truth))) => Ok(Term::Const(Value::Bool(truth))),
            item => self.read_as(item, expr, Sorts::BOOL),
        }
    }

    pub(crate) fn number(&mut self, expr: &Expr) -> Res<Term> {
        self.item_or_nothing(expr).and_then(|item| self.read_as(item, expr, Sorts::NUMBER))
    }

    pub(crate) fn as_constant(&self, item: Item, expr: &Expr) -> Res<Value> {
        match self.read(item, expr)? {
            Term::Const(value) => Ok(value),
            Term::Undefined => Err(Stop::NoValue),
            term => Err(self.not_constant(expr, &term)),
        }
    }

    #[inline]
    pub(crate) fn as_integer(&self, item: Item, expr: &Expr) -> Res<i64> {
        if let Some(number) = item.constant_number() {
            return Ok(number);
        }
        match self.as_constant(item, expr)? {
            Value::Number(number) => Ok(number),
            Value::Outside => Err(Stop::NoValue),
            other => Err(self.wrong(expr, &Item::of(other), "a number")),
        }
    }

    pub(crate) fn integer(&mut self, expr: &Expr) -> Res<i64> {
        self.item(expr).and_then(|item| self.as_integer(item, expr))
    }

    pub(crate) fn list(&mut self, expr: &Expr) -> Res<List> {
        match self.item(expr)? {
            Item::List(list) => Ok(list),
            other => Err(self.wrong(expr, &other, "a list")),
        }
    }

    /// The members of a list, paid for.
    pub(crate) fn unrolled(&self, list: &List, span: Span) -> Res<Vec<Item>> {
        if list.len() > MAX_MEMBERS {
            return Err(too_many_members(span).into());
        }
        self.spend(list.len(), span).map(|()| list.iter().collect())
    }

    /// One item, or the members of a list.
    pub(crate) fn one_or_more(&self, item: Item, span: Span) -> Res<Vec<Item>> {
        if let Item::List(list) = &item { self.unrolled(list, span) } else { Ok(vec![item]) }
    }

    #[inline(never)]
    fn choice(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Res<Item> {
        match self.condition(condition)? {
            Term::Const(Value::Bool(truth)) => self.item(if truth { then } else { otherwise }),
            Term::Undefined => Err(Stop::NoValue),
            test => {
                let mut branch = |expr| match self.item_or_nothing(expr)? {
                    item @ (Item::Value(_) | Item::Place(_)) => self.read(item, expr),
                    _ => Err(self.not_constant(condition, &test)),
                };
                let (then, otherwise) = (branch(then)?, branch(otherwise)?);
                Ok(Item::Value(Term::choice(test, then, otherwise)))
            }
        }
    }

    #[inline(never)]
    fn written_list(&mut self, members: &[Expr]) -> Res<Item> {
        let mut items = Vec::with_capacity(members.len());
        for member in members {
            items.push(self.item_or_nothing(member)?);
        }
        Ok(Item::List(List::of(items)))
    }

    #[inline(never)]
    fn numbers(&mut self, [least, most]: &[Expr; 2]) -> Res<Item> {
        Ok(Item::List(List::range(self.integer(least)?, self.integer(most)?)))
    }
}
