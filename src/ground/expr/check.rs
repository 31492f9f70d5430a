//! The first pass: resolves each name in place, and checks kinds.

use std::collections::HashMap;

use itertools::Itertools;

use super::definitions::View;
use super::reuse::Use;
use super::{Evaluator, Item, Kind, Sorts, advice, blame, builtins};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::declare::{World, names};
use crate::ground::{Res, Stop};
use crate::model::Term;
use crate::syntax::{Binding, Clause, Expr, Form, Local, MAX_NESTING, Name, Referent};

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Goal,
    Elsewhere,
}

pub(super) struct Bound {
    name: Box<str>,
    kind: Kind,
    /// The binding of the same name that it hides.
    hides: Option<usize>,
    /// Whether a `for` names it, and no `let`.
    pub(super) is_chosen: bool,
    /// How many `for` names are in scope, this one included.
    loops: usize,
    /// What was more likely meant, should its kind be refused.
    advice: Option<String>,
}

pub(crate) struct Checker<'w> {
    pub(crate) world: &'w World<'w>,
    context: Context,
    /// How many cells the pattern has matched, and their kind.
    pub(crate) matched: (usize, Kind),
    pub(super) scope: Vec<Bound>,
    /// Each use so far, in the order met.
    pub(super) uses: Vec<Use>,
    pub(super) view: View,
    /// How many levels of the tree lie above the expression in hand.
    pub(super) depth: usize,
    globals: Vec<Item>,
    resolved: HashMap<Box<str>, (usize, Kind)>,
    failure: Option<Stop>,
}

impl<'w> Checker<'w> {
    pub(crate) fn new(world: &'w World<'w>, context: Context) -> Self {
        Self {
            world,
            context,
            matched: (0, Kind::UNKNOWN),
            scope: Vec::new(),
            uses: Vec::new(),
            view: View::default(),
            depth: 0,
            globals: Vec::new(),
            resolved: HashMap::new(),
            failure: None,
        }
    }

    /// The second pass, if the first found nothing wrong.
    pub(crate) fn finish(self) -> Res<Evaluator<'w>> {
        self.failure.map_or(Ok(Evaluator::new(self.world, self.globals)), Err)
    }

    pub(crate) fn fail(&mut self, stop: impl Into<Stop>) -> Kind {
        match stop.into() {
            Stop::Error(mistake) => self.world.report(self.advised(*mistake)),
            needs @ Stop::Needs(..) if !matches!(self.failure, Some(Stop::Needs(..))) => self.failure = Some(needs),
            _ => {}
        }
        self.failure.get_or_insert(Stop::Reported);
        Kind::UNKNOWN
    }

    fn advised(&self, mistake: Mistake) -> Mistake {
        let mut blamed = mistake.labels.iter().filter(|_| mistake.code == Code::WrongKind);
        let advice =
            blamed.find_map(|(span, _)| self.scope[*self.view.locals.get(&*self.world.quote(*span))?].advice.clone());
        mistake.maybe_help(advice)
    }

    pub(crate) fn wrong(&mut self, expr: &Expr, kind: Kind, wanted: &str) -> Kind {
        let mistake = blame::wrong_kind(self.world, expr, &kind.describe(), wanted);
        self.fail(mistake.maybe_help(advice::instead(self.world, expr, kind, wanted)))
    }

    pub(crate) fn expect(&mut self, expr: &mut Expr, sorts: Sorts, wanted: &str) -> Kind {
        let kind = self.expr(expr);
        self.require(expr, kind, sorts, wanted)
    }

    pub(crate) fn require(&mut self, expr: &Expr, kind: Kind, sorts: Sorts, wanted: &str) -> Kind {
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
        if let Err(stop) = names::refuse_hidden_cell(self.world, expr) {
            return self.fail(stop);
        }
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
                    self.bind(local, kind, false);
                }
                Clause::For(binding) => self.binding(binding),
            }
        }
        let result = inner(self);
        for Bound { name, hides, .. } in self.scope.drain(outer..).rev() {
            match hides {
                Some(slot) => self.view.locals.insert(name, slot),
                None => self.view.locals.remove(&name),
            };
        }
        result
    }

    fn binding(&mut self, binding: &mut Binding) {
        let (mut kind, first) = (self.members(&mut binding.list), self.scope.len());
        if binding.unpacks && !kind.unknown && kind.depth == 0 {
            let mistake = self.wrong_members(&binding.list, kind, "a list of lists");
            kind = self.fail(mistake.help("names in brackets take one member apart; without them, each is a member"));
        }
        let advice = (binding.names.len() > 1 && !binding.unpacks && kind.is_list())
            .then(|| advice::unpacking(self.world, binding));
        for local in &binding.names {
            if self.view.locals.get(&local.text).is_some_and(|&slot| slot >= first) {
                let message = format!("this `for` names `{}` twice", local.text);
                self.fail(Mistake::new(Code::DuplicateName, local.span, message));
            }
            self.bind(local, if binding.unpacks { kind.member() } else { kind }, true).advice.clone_from(&advice);
        }
    }

    pub(super) fn bind(&mut self, local: &Local, kind: Kind, is_chosen: bool) -> &mut Bound {
        let loops = self.loops() + usize::from(is_chosen);
        if loops == MAX_NESTING + 1 && is_chosen {
            self.fail(Mistake::past(local.span, "these `for` names are nested more deeply", MAX_NESTING));
        }
        let hides = self.view.locals.insert(local.text.clone(), self.scope.len());
        self.scope.push_mut(Bound { name: local.text.clone(), kind, hides, is_chosen, loops, advice: None })
    }

    /// The `for` names in scope, in order, with their kinds.
    pub(crate) fn for_names(&self) -> Vec<(Box<str>, Kind)> {
        self.scope.iter().filter(|bound| bound.is_chosen).map(|bound| (bound.name.clone(), bound.kind)).collect()
    }

    pub(super) fn loops(&self) -> usize {
        self.scope.last().map_or(0, |bound| bound.loops)
    }

    fn name(&mut self, name: &mut Name, span: Span) -> Kind {
        if let Some(&slot) = self.view.locals.get(&name.text) {
            name.referent = Referent::Local(slot);
            self.uses.push(Use::Local(slot));
            return self.scope[slot].kind;
        }
        let (global, kind) = match self.resolved.get(&name.text) {
            Some(&known) => known,
            None => {
                let kind = match builtins::lookup(self.world, &name.text, span) {
                    Ok(Some((Item::Value(Term::Stuck), _))) if self.context != Context::Goal => {
                        let mistake = Mistake::new(Code::Unavailable, span, "`stuck` can be used only in a goal");
                        self.fail(mistake.help("whether a move applies would depend on itself; test the cells instead"))
                    }
                    Ok(Some((item, kind))) => {
                        self.globals.push(item);
                        kind
                    }
                    // What was not read may have declared it.
                    Ok(None) if self.world.may_lack_names() => self.fail(Stop::Reported),
                    Ok(None) => {
                        let locals = self.view.locals.iter().sorted_by_key(|(_, slot)| **slot).map(|(name, _)| &**name);
                        let otherwise = self.missing_parameter(&name.text);
                        self.fail(advice::unknown_name(self.world, &name.text, span, locals, otherwise))
                    }
                    Err(stop) => self.fail(stop),
                };
                *self.resolved.entry(name.text.clone()).or_insert((self.globals.len().saturating_sub(1), kind))
            }
        };
        name.referent = Referent::Global(global);
        kind
    }

    pub(crate) fn expr(&mut self, expr: &mut Expr) -> Kind {
        if let Some(kind) = self.substitute(expr, &mut Self::expr) {
            return kind;
        }
        self.depth += 1;
        let first_use = self.uses.len();
        let kind = self.form(expr);
        self.mark_for_reuse(expr, kind, first_use);
        self.depth -= 1;
        kind
    }

    fn form(&mut self, expr: &mut Expr) -> Kind {
        let span = expr.span;
        match &mut expr.form {
            Form::Invalid => self.fail(Stop::Reported),
            Form::Reused(..) => unreachable!("an expression is checked once"),
            Form::Use(..) => unreachable!("a definition has been put in its place"),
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
            Form::Or(parts) | Form::And(parts) => {
                for part in parts {
                    self.condition(part);
                }
                Kind::BOOL
            }
            Form::Not(operand) => self.condition(operand),
            Form::Compare(first, rest) => self.comparison(first, rest),
            Form::In(sides) => self.membership(sides, span),
            Form::Is(sides) => self.identity(sides, 0),
            Form::IsIn(sides) => self.identity(sides, 1),
            Form::Range(ends) => {
                self.number(&mut ends[0]);
                self.number(&mut ends[1]).list()
            }
            Form::Sum(first, rest) => self.sum(first, rest),
            Form::Product(first, rest) => self.product(first, rest),
            Form::Negate(operand) => self.quantity(operand),
            Form::At(operand) => self.cells(operand, u8::MAX),
            Form::Attribute(owner, attribute) => self.attribute(owner, *attribute),
            Form::Layer(owner, name, variable) => self.layer(owner, name, variable),
            Form::Index(parts) => self.index(parts, span),
            Form::Call(function, arguments) => self.call(*function, arguments, span),
        }
    }

    fn matched_cell(&mut self, place: usize, span: Span) -> Kind {
        self.uses.push(Use::Matched);
        let message = match self.matched.0 {
            _ if self.view.usage.is_some() => "a definition does not see a pattern's cells: pass it this one".into(),
            length if (1..=length).contains(&place) => return self.matched.1,
            0 => "this names a cell of a pattern, and no pattern comes before it".into(),
            length => format!("the pattern's cells are `$1` to `${length}`"),
        };
        self.fail(Mistake::new(Code::BadPattern, span, message))
    }

    /// Whether something is one value that can be compared with what some cells hold.
    pub(crate) fn may_be_held(&self, kind: Kind, held: Sorts) -> bool {
        kind.unknown || kind.depth == 0 && self.world.comparable(kind.sorts(), held)
    }

    /// The error for a list whose members are of this kind.
    pub(super) fn wrong_members(&self, list: &Expr, member: Kind, wanted: &str) -> Mistake {
        blame::wrong_kind(self.world, list, &format!("a list in which each member is {}", member.describe()), wanted)
    }

    pub(super) fn list_of(&mut self, member: Kind, span: Span) -> Kind {
        if member.plain.meets(Sorts::BLOCK) {
            let mistake = Mistake::new(Code::BadBlock, span, "a list cannot hold blocks");
            return self.fail(mistake.help("choose among them with `for b in blocks if ...`"));
        }
        if usize::from(member.depth) >= MAX_NESTING {
            return self.fail(Mistake::past(span, "these lists are nested more deeply", MAX_NESTING));
        }
        member.list()
    }
}
