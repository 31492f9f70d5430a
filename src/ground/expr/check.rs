//! The first pass: resolves each name in place, and checks kinds.

use std::collections::HashMap;

use super::{Evaluator, Item, Kind, Sorts};
use crate::diagnostic::{Code, Problem, Span};
use crate::ground::declare::World;
use crate::ground::limits::past;
use crate::ground::{Res, Stop};
use crate::model::Term;
use crate::syntax::{Clause, Comparison, Expr, Form, Local, MAX_NESTING, Name, Referent, Sign};

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Goal,
    Elsewhere,
}

struct Binding {
    name: Box<str>,
    kind: Kind,
    /// The binding of the same name that it hides.
    hides: Option<usize>,
    /// How many `for` names are in scope, this one included.
    loops: usize,
}

pub(crate) struct Checker<'w> {
    pub(crate) world: &'w World<'w>,
    context: Context,
    /// How many cells the pattern has matched, and their kind.
    pub(crate) matched: (usize, Kind),
    scope: Vec<Binding>,
    visible: HashMap<Box<str>, usize>,
    globals: Vec<Item>,
    resolved: HashMap<Box<str>, (usize, Kind)>,
    failure: Option<Stop>,
}

impl<'w> Checker<'w> {
    pub(crate) fn new(world: &'w World<'w>, context: Context) -> Self {
        let (visible, resolved, matched) = (HashMap::new(), HashMap::new(), (0, Kind::UNKNOWN));
        Self { world, context, matched, scope: Vec::new(), visible, globals: Vec::new(), resolved, failure: None }
    }

    /// The second pass, if the first found nothing wrong.
    pub(crate) fn finish(self) -> Res<Evaluator<'w>> {
        self.failure.map_or(Ok(Evaluator::new(self.world, self.globals)), Err)
    }

    pub(crate) fn fail(&mut self, stop: impl Into<Stop>) -> Kind {
        match stop.into() {
            Stop::Error(problem) => self.world.report(*problem),
            needs @ Stop::Needs(..) if !matches!(self.failure, Some(Stop::Needs(..))) => self.failure = Some(needs),
            _ => {}
        }
        self.failure.get_or_insert(Stop::Reported);
        Kind::UNKNOWN
    }

    pub(crate) fn wrong(&mut self, expr: &Expr, kind: Kind, wanted: &str) -> Kind {
        let problem = self.world.wrong_kind(expr, &kind.describe(), wanted);
        let help = match wanted {
            "a condition" if kind.is_list() => Some("write `all(...)` or `any(...)` around a list of conditions"),
            "a condition" => Some("compare it, as in `x > 0` or `c == peg`"),
            "a list" if kind.may_be(Sorts::NUMBER) => Some("the numbers below n are `0..n - 1`"),
            "a number" if kind.is_cell() && kind.may_be(Sorts::PIECE) => Some("a cell's own number is `c.index`"),
            "a value" if kind.may_be(Sorts::CLASS) => Some("name one piece, or copy it from a cell"),
            _ => None,
        };
        self.fail(problem.maybe_help(help))
    }

    pub(crate) fn expect(&mut self, expr: &mut Expr, sorts: Sorts, wanted: &str) -> Kind {
        let kind = self.expr(expr);
        if kind.may_be(sorts) { kind } else { self.wrong(expr, kind, wanted) }
    }

    pub(crate) fn condition(&mut self, expr: &mut Expr) -> Kind {
        self.expect(expr, Sorts::BOOL, "a condition");
        Kind::BOOL
    }

    pub(crate) fn number(&mut self, expr: &mut Expr) -> Kind {
        self.expect(expr, Sorts::NUMBER, "a number");
        Kind::NUMBER
    }

    /// Checks a list, and gives the kind of its members.
    pub(crate) fn members(&mut self, expr: &mut Expr) -> Kind {
        let kind = self.expr(expr);
        if kind.unknown || kind.depth > 0 { kind.member() } else { self.wrong(expr, kind, "a list") }
    }

    /// Checks cells that stand at most `depth` lists deep, where a number is a board cell.
    pub(crate) fn cells(&mut self, expr: &mut Expr, depth: u8) -> Kind {
        let kind = self.expr(expr);
        self.as_cells(expr, kind, depth)
    }

    pub(crate) fn as_cells(&mut self, expr: &Expr, kind: Kind, depth: u8) -> Kind {
        let numbered = kind.plain.meets(Sorts::NUMBER);
        if !kind.unknown && (kind.depth > depth || kind.held == Sorts::NONE && !numbered) {
            return self.wrong(expr, kind, if depth == 0 { "a cell" } else { "a cell or a list of cells" });
        }
        Kind {
            plain: Sorts::NONE,
            held: if numbered { kind.held | self.world.board_cell_kind().held } else { kind.held },
            ..kind
        }
    }

    /// Checks clauses, and then something within their scope.
    pub(crate) fn within<T>(&mut self, clauses: &mut [Clause], inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        for clause in clauses {
            match clause {
                Clause::If(condition) => _ = self.condition(condition),
                Clause::Let(local, value) => {
                    let kind = self.expr(value);
                    self.bind(local, kind, 0);
                }
                Clause::For(locals, list) => {
                    let (kind, first) = (self.members(list), self.scope.len());
                    for local in locals {
                        if self.visible.get(&local.text).is_some_and(|&slot| slot >= first) {
                            self.fail(Problem::new(
                                Code::DuplicateName,
                                local.span,
                                format!("this `for` names `{}` twice", local.text),
                            ));
                        }
                        self.bind(local, kind, 1);
                    }
                }
            }
        }
        let result = inner(self);
        for Binding { name, hides, .. } in self.scope.drain(outer..).rev() {
            match hides {
                Some(slot) => self.visible.insert(name, slot),
                None => self.visible.remove(&name),
            };
        }
        result
    }

    fn bind(&mut self, local: &Local, kind: Kind, more_loops: usize) {
        let loops = self.scope.last().map_or(0, |binding| binding.loops) + more_loops;
        if loops == MAX_NESTING + 1 && more_loops > 0 {
            self.fail(past(local.span, "these `for` names are nested more deeply", "64"));
        }
        let hides = self.visible.insert(local.text.clone(), self.scope.len());
        self.scope.push(Binding { name: local.text.clone(), kind, hides, loops });
    }

    fn name(&mut self, name: &mut Name, span: Span) -> Kind {
        if let Some(&slot) = self.visible.get(&name.text) {
            name.referent = Referent::Local(slot);
            return self.scope[slot].kind;
        }
        let (global, kind) = match self.resolved.get(&name.text) {
            Some(&known) => known,
            None => {
                let kind = match self.world.lookup(&name.text, span) {
                    Ok(Some((Item::Value(Term::Stuck), _))) if self.context != Context::Goal => {
                        let problem = Problem::new(Code::Unavailable, span, "`stuck` can be used only in a goal");
                        self.fail(problem.help("whether a move applies would depend on itself; test the cells instead"))
                    }
                    Ok(Some((item, kind))) => {
                        self.globals.push(item);
                        kind
                    }
                    // What was not read may have declared it.
                    Ok(None) if self.world.may_lack_names() => self.fail(Stop::Reported),
                    Ok(None) => self.fail(self.world.unknown_name(
                        &name.text,
                        span,
                        self.scope.iter().map(|binding| &*binding.name),
                    )),
                    Err(stop) => self.fail(stop),
                };
                *self.resolved.entry(name.text.clone()).or_insert((self.globals.len().saturating_sub(1), kind))
            }
        };
        name.referent = Referent::Global(global);
        kind
    }

    pub(crate) fn expr(&mut self, expr: &mut Expr) -> Kind {
        let span = expr.span;
        match &mut expr.form {
            Form::Invalid => self.fail(Stop::Reported),
            Form::Number(_) => Kind::NUMBER,
            Form::Bool(_) => Kind::BOOL,
            Form::Name(name) => self.name(name, span),
            Form::Matched(place) => self.matched_cell(*place, span),
            Form::List(members) => {
                let kind = members.iter_mut().map(|member| self.expr(member)).reduce(Kind::join);
                self.list_of(kind.unwrap_or(Kind::UNKNOWN), span)
            }
            Form::Each(member, clauses) => {
                let kind = self.within(clauses, |checker| checker.expr(member));
                self.list_of(kind, span)
            }
            Form::If(parts) => self.choice(parts, span),
            Form::Or(parts) | Form::And(parts) => parts.iter_mut().fold(Kind::BOOL, |_, part| self.condition(part)),
            Form::Not(operand) => self.condition(operand),
            Form::Compare(first, rest) => self.comparison(first, rest),
            Form::In(sides) => self.membership(sides, span),
            Form::Is(sides) => self.identity(sides, 0),
            Form::IsIn(sides) => self.identity(sides, 1),
            Form::Range(ends) => ends.iter_mut().fold(Kind::NUMBER, |_, end| self.number(end)).list(),
            Form::Sum(first, rest) => self.sum(first, rest),
            Form::Product(first, rest) => {
                let factors = std::iter::once(&mut **first).chain(rest.iter_mut().map(|(_, factor)| factor));
                factors
                    .map(|factor| self.quantity(factor))
                    .reduce(|a, b| if a == Kind::NUMBER { b } else { a })
                    .unwrap_or_default()
            }
            Form::Negate(operand) => self.quantity(operand),
            Form::At(operand) => self.cells(operand, u8::MAX),
            Form::Attribute(owner, attribute) => self.attribute(owner, *attribute),
            Form::Index(parts) => {
                let (member, index) = (self.members(&mut parts[0]), self.expr(&mut parts[1]));
                match index.depth {
                    // Picking one by its place would tell apart blocks that the position does not.
                    _ if member.plain.meets(Sorts::BLOCK) => {
                        let problem = Problem::new(Code::BadBlock, span, "a block cannot be picked by its place");
                        self.fail(problem.help("choose among them with `for b in blocks if ...`"))
                    }
                    _ if index.unknown => Kind { unknown: true, ..member.list() },
                    0 if index.may_be(Sorts::NUMBER) => member,
                    1 if index.member().may_be(Sorts::NUMBER) => member.list(),
                    _ => self.wrong(&parts[1], index, "a number"),
                }
            }
            Form::Call(function, arguments) => self.call(*function, arguments, span),
        }
    }

    fn matched_cell(&mut self, place: usize, span: Span) -> Kind {
        let message = match self.matched.0 {
            length if (1..=length).contains(&place) => return self.matched.1,
            0 => "this names a cell of a pattern, and no pattern comes before it".into(),
            length => format!("the pattern's cells are `$1` to `${length}`"),
        };
        self.fail(Problem::new(Code::BadPattern, span, message))
    }

    pub(super) fn list_of(&mut self, member: Kind, span: Span) -> Kind {
        if member.plain.meets(Sorts::BLOCK) {
            let problem = Problem::new(Code::BadBlock, span, "a list cannot hold blocks");
            return self.fail(problem.help("choose among them with `for b in blocks if ...`"));
        }
        if usize::from(member.depth) >= MAX_NESTING {
            return self.fail(past(span, "these lists are nested more deeply", "64"));
        }
        member.list()
    }

    fn choice(&mut self, [condition, then, otherwise]: &mut [Expr; 3], span: Span) -> Kind {
        self.condition(condition);
        let (a, b) = (self.expr(then), self.expr(otherwise));
        let either_cell = a.may_be_cell() && b.may_be_cell();
        if a.unknown
            || b.unknown
            || a.depth == b.depth && (a.depth > 0 || either_cell || self.world.comparable(a.sorts(), b.sorts()))
        {
            return a.join(b);
        }
        let problem = Problem::new(Code::WrongKind, span, "the two branches of this `if` are of different kinds");
        self.fail(problem.also(then.span, a.describe()).also(otherwise.span, b.describe()))
    }

    /// A number, or a direction.
    fn quantity(&mut self, expr: &mut Expr) -> Kind {
        let kind = self.expect(expr, Sorts::NUMBER | Sorts::DIRECTION, "a number");
        match (kind.may_be(Sorts::NUMBER), kind.may_be(Sorts::DIRECTION)) {
            (true, false) => Kind::NUMBER,
            (false, true) => Kind::DIRECTION,
            _ => Kind::UNKNOWN,
        }
    }

    fn sum(&mut self, first: &mut Expr, rest: &mut [(Sign, Expr)]) -> Kind {
        let mut total = self.expr(first);
        for (sign, term) in rest {
            let kind = self.expr(term);
            total = if total.unknown || kind.unknown {
                Kind { unknown: true, ..total.join(kind) }
            } else if total.is_list() && *sign == Sign::Plus {
                if kind.is_list() { total.join(kind) } else { self.wrong(term, kind, "a list") }
            } else if kind.may_be(Sorts::DIRECTION) && (total.may_be_cell() || total.may_be(Sorts::DIRECTION)) {
                if kind == Kind::DIRECTION { total } else { Kind::UNKNOWN }
            } else if !total.may_be(Sorts::NUMBER) {
                self.wrong(first, total, "a number")
            } else if !kind.may_be(Sorts::NUMBER) {
                self.wrong(term, kind, "a number")
            } else {
                Kind::NUMBER
            };
        }
        total
    }

    fn comparison(&mut self, first: &mut Expr, rest: &mut [(Comparison, Expr)]) -> Kind {
        let mut left = (self.expr(first), &*first);
        for (comparison, right) in rest {
            let right = (self.expr(right), &*right);
            if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                self.alike(left, right, "compared");
            } else if let Some((kind, expr)) = [left, right].into_iter().find(|(kind, _)| !kind.may_be(Sorts::NUMBER)) {
                self.wrong(expr, kind, "a number");
                break;
            }
            left = right;
        }
        Kind::BOOL
    }

    /// Checks that two things can be compared, or the second assigned to the first.
    pub(crate) fn alike(&mut self, (a, left): (Kind, &Expr), (b, right): (Kind, &Expr), verb: &str) {
        if a.unknown || b.unknown || a.depth == 0 && b.depth == 0 && self.world.comparable(a.sorts(), b.sorts()) {
            return;
        }
        let help = if a.is_list() || b.is_list() {
            Some(format!("lists cannot be {verb}: take them member by member, with `for`"))
        } else if [(a, b), (b, a)]
            .iter()
            .any(|(cell, other)| cell.is_cell() && cell.may_be(Sorts::PIECE) && other.may_be(Sorts::NUMBER))
        {
            Some("`==` asks what a cell holds; `c is 4` asks which cell it is".into())
        } else if [(a, b), (b, a)].iter().any(|(number, other)| *number == Kind::NUMBER && other.may_be(Sorts::PIECE)) {
            Some("board cell 4 is written `@4`, and `count(peg)` is how many cells hold a piece".into())
        } else {
            None
        };
        self.fail(self.world.mismatch((left, &a.describe()), (right, &b.describe()), verb).maybe_help(help));
    }

    fn membership(&mut self, [value, list]: &mut [Expr; 2], span: Span) -> Kind {
        let (kind, member) = (self.expr(value), self.members(list));
        if kind.is_cell() && member.is_cell() {
            let (value, list) = (self.world.quote(value.span), self.world.quote(list.span));
            let problem =
                Problem::new(Code::Ambiguous, span, "this `in` could ask about the place, or about what it holds");
            self.fail(problem.help(format!(
                "write `{value} is in {list}` for the place, or `any({value} == x for x in {list})` for what it holds"
            )));
        } else {
            self.alike((kind, value), (member, list), "compared");
        }
        Kind::BOOL
    }

    fn identity(&mut self, [left, right]: &mut [Expr; 2], depth: u8) -> Kind {
        for (side, depth) in [(left, None), (right, Some(depth))] {
            let kind = self.expr(side);
            let numbered = depth.is_some() && kind.plain.meets(Sorts::NUMBER);
            if kind.unknown || kind.depth <= depth.unwrap_or(0) && (numbered || kind.held != Sorts::NONE) {
                continue;
            }
            let problem = self.world.wrong_kind(side, &kind.describe(), "a cell");
            self.fail(problem.help("`is` and `is in` ask about places; `==` and `in` ask about values"));
            break;
        }
        Kind::BOOL
    }
}
