//! Puts a definition's expression in the place of each use, and each argument in the place of its parameter.
//!
//! It is done while names are resolved, so the second pass never meets a definition. A substituted expression is
//! resolved among the names that were in view where it was written, so none of them is captured by a nearer `for`.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::{Checker, Context, Kind};
use crate::diagnostic::{Code, Mistake, Span, clipped, counted};
use crate::ground::declare::{Meaning, World};
use crate::ground::{Res, Stop};
use crate::syntax::{Attribute, Expr, Form, Function, MAX_NESTING, unknown_function};

/// A definition is not put in below this many levels of a tree, which keeps every walk of it within the stack.
const DEEPEST_USE: usize = 2 * MAX_NESTING;
/// A few lines can double a tree past any memory, so each byte that is put in costs this many steps.
const STEPS_PER_BYTE: u64 = 16;

/// The names that an expression sees, besides those declared.
#[derive(Clone, Default)]
pub(super) struct View {
    /// The place in the scope of each `for` and `let` name.
    pub(super) locals: HashMap<Box<str>, usize>,
    /// The use whose definition it is a part of.
    pub(super) usage: Option<Rc<Usage>>,
}

pub(super) struct Usage {
    definition: usize,
    /// Each argument, and whether the definition has read it.
    arguments: Vec<(Expr, Cell<bool>)>,
    caller: View,
}

type Check<'a, 'w> = &'a mut dyn FnMut(&mut Checker<'w>, &mut Expr) -> Kind;

/// Checks each definition by itself, used or not, with parameters that may be anything.
pub(crate) fn check_definitions(world: &World) {
    for (place, definition) in world.definitions.iter().enumerate() {
        let mut checker = Checker::new(world, Context::Goal);
        for parameter in definition.parameters() {
            checker.bind(parameter, Kind::UNKNOWN, false);
        }
        checker.view.usage = Some(Rc::new(Usage { definition: place, arguments: Vec::new(), caller: View::default() }));
        let mut body = definition.body.clone();
        match body.form {
            Form::Call(Function::Where, _) => checker.attribute(&mut body, Attribute::Index),
            _ => checker.expr(&mut body),
        };
    }
}

impl<'w> Checker<'w> {
    /// If an expression is a parameter or a use of a definition, replaces it with what it stands for, and checks that.
    pub(super) fn substitute(&mut self, expr: &mut Expr, check: Check<'_, 'w>) -> Option<Kind> {
        let (world, span) = (self.world, expr.span);
        let found = match &mut expr.form {
            Form::Name(name) if world.definitions.is_empty() || self.view.locals.contains_key(&name.text) => {
                return None;
            }
            Form::Name(name) => match (self.argument(&name.text), world.names.get(&*name.text)) {
                (Some((argument, view)), _) => {
                    *expr = argument;
                    return Some(self.check_in(view, expr, check));
                }
                (None, Some(&(Meaning::Definition(definition), _))) => self.enter(definition, Vec::new(), span),
                _ => return None,
            },
            Form::Use(name, arguments) => function(world, &name.text, name.span)
                .and_then(|definition| self.enter(definition, std::mem::take(arguments), span)),
            _ => return None,
        };
        let usage = match found {
            Ok(usage) => usage,
            Err(stop) => return Some(self.fail(stop)),
        };
        *expr = world.definitions[usage.definition].body.clone();
        let kind = self.check_in(View { locals: HashMap::new(), usage: Some(usage.clone()) }, expr, check);
        // From here on, what is wrong with the whole is wrong with this use of it.
        expr.span = span;
        for (unread, _) in usage.arguments.iter().filter(|(_, is_read)| !is_read.get()) {
            self.check_in(usage.caller.clone(), &mut unread.clone(), &mut Self::expr);
        }
        Some(kind)
    }

    fn check_in(&mut self, view: View, expr: &mut Expr, check: Check<'_, 'w>) -> Kind {
        let bytes = u64::from(expr.span.end - expr.span.start);
        if self.depth > DEEPEST_USE {
            let mistake =
                Mistake::past(expr.span, "with its definitions written out, this is nested more deeply", DEEPEST_USE);
            return self.fail(mistake);
        } else if let Err(stop) = self.world.effort.spend(STEPS_PER_BYTE * (bytes + 1), expr.span) {
            return self.fail(stop);
        }
        let outer = std::mem::replace(&mut self.view, view);
        self.depth += 1;
        let kind = check(self, expr);
        self.depth -= 1;
        self.view = outer;
        kind
    }

    /// The argument for a parameter, and the names that it sees.
    fn argument(&self, name: &str) -> Option<(Expr, View)> {
        let usage = self.view.usage.as_ref()?;
        let parameters = self.world.definitions[usage.definition].parameters();
        let (argument, is_read) = usage.arguments.get(parameters.iter().position(|it| &*it.text == name)?)?;
        is_read.set(true);
        Some((argument.clone(), usage.caller.clone()))
    }

    fn enter(&self, place: usize, arguments: Vec<Expr>, span: Span) -> Res<Rc<Usage>> {
        let definition = &self.world.definitions[place];
        definition.used.set(true);
        let outward = std::iter::successors(self.view.usage.as_ref(), |usage| usage.caller.usage.as_ref());
        let open = outward.map(|usage| usage.definition).collect_vec();
        if let Some(last) = open.iter().position(|&other| other == place) {
            return Err(cycle(self.world, open[..=last].iter().rev().copied().collect()));
        } else if arguments.len() != definition.parameters().len() {
            let message = format!("`{}` cannot take {}", definition.name, counted(arguments.len(), "argument"));
            let mistake = Mistake::new(Code::Arguments, span, message).also(definition.key, "defined here");
            return Err(mistake.help(format!("write `{}`", self.world.quote(definition.key))).into());
        }
        let arguments = arguments.into_iter().map(|argument| (argument, Cell::new(false))).collect();
        Ok(Rc::new(Usage { definition: place, arguments, caller: self.view.clone() }))
    }

    /// Help for a name that nothing has, inside a definition.
    pub(super) fn missing_parameter(&self, name: &str) -> Option<String> {
        let definition = &self.world.definitions[self.view.usage.as_ref()?.definition];
        let parameters = definition.parameters().iter().map(|parameter| &*parameter.text).chain([name]).join(", ");
        Some(format!(
            "a definition does not see the `for` names round its use; to be given one, write `\"{}({parameters})\"` as its key",
            definition.name
        ))
    }
}

/// The error for definitions that each use the next. It is the same from wherever the cycle is entered.
fn cycle(world: &World, mut places: Vec<usize>) -> Stop {
    let first = places.iter().position_min().unwrap_or(0);
    places.rotate_left(first);
    let route = places.iter().chain(&places[..1]).map(|&place| world.definitions[place].name).join(" -> ");
    let first = &world.definitions[places[0]];
    Mistake::new(Code::Cycle, first.key, format!("`{}` depends on itself: {}", first.name, clipped(&route, 200)))
        .help("a definition stands for its expression, so it cannot recur; for what repeats, write a rule that calls itself")
        .into()
}

fn function(world: &World, name: &str, span: Span) -> Res<usize> {
    let mistake = match (world.functions.get(name), world.names.get(name)) {
        (Some(&definition), _) => return Ok(definition),
        _ if world.may_lack_names() => return Err(Stop::Reported),
        (_, Some((Meaning::Definition(_), _))) => {
            Mistake::new(Code::Arguments, span, format!("`{name}` has no parameters")).help("leave the brackets out")
        }
        _ => unknown_function(name, span, world.functions.keys().copied()),
    };
    Err(mistake.into())
}
