//! Reads the value of a key: a string is parsed, and anything else is already its own tree.

use super::{World, names};
use crate::diagnostic::{Code, Mistake, Span, suggest};
use crate::ground::expr::{Checker, Context, Evaluator, Kind, blame};
use crate::ground::{Res, Stop};
use crate::spec::{Constant, Field, Given, Literal, Offsets};
use crate::syntax::{Builder, Expr, Form};

pub(crate) fn offsets(world: &World, text: &str, span: Span) -> Offsets {
    Offsets::new(text, world.spec.sources.text(span), span)
}

/// Parses a string. Gives the tree, and whether it is free of mistakes.
pub(crate) fn parse<T: Send + 'static>(world: &World, text: &str, span: Span, build: fn(Builder) -> T) -> (T, bool) {
    /// A shorter string is parsed in a few hundredths of a second.
    const LONG: usize = 1 << 15;
    /// The parser holds two tokens for each level of precedence of each operand.
    const BYTES_PER_CHARACTER: u64 = 512;
    let parsed = move |text: &str, offsets: Offsets| {
        let mut mistakes = Vec::new();
        (build(Builder::new(text, &|bytes| offsets.span(bytes), &mut mistakes)), mistakes)
    };
    let offsets = offsets(world, text, span);
    let (tree, mistakes) = if text.len() < LONG {
        parsed(text, offsets)
    } else {
        let (has_room, text) = (world.effort.make_room(text.len() as u64 * BYTES_PER_CHARACTER), text.to_string());
        let finished = has_room.and_then(|()| world.effort.wait_for(move || parsed(&text, offsets)));
        // After a stop nothing is reported, so any tree will do.
        finished.unwrap_or_else(|_| parsed("", Offsets::new("", "", span)))
    };
    let is_sound = mistakes.is_empty();
    mistakes.into_iter().for_each(|mistake| world.report(mistake));
    (tree, is_sound)
}

pub(super) fn tree(world: &World, constant: &Constant, is_sound: &mut bool) -> Expr {
    let form = match &constant.literal {
        Literal::Number(number) => Form::Number(*number),
        Literal::Bool(truth) => Form::Bool(*truth),
        Literal::Array(items) => Form::List(items.iter().map(|item| tree(world, item, is_sound)).collect()),
        Literal::Text(text) => {
            let (expr, parsed) = parse(world, text, constant.span, |builder| builder.whole_expression());
            *is_sound &= parsed;
            return expr;
        }
    };
    Expr { form, span: constant.span }
}

/// Parses and checks a value, ready to be evaluated.
pub(crate) fn prepare<'w>(
    world: &'w World<'w>,
    constant: &Constant,
    context: Context,
    check: fn(&mut Checker<'w>, &mut Expr) -> Kind,
) -> Res<(Evaluator<'w>, Expr, Kind)> {
    // A declaration is read again after each wait, so reading it is paid for.
    world.effort.spend(u64::from(constant.span.end - constant.span.start), constant.span)?;
    let mut is_sound = true;
    let mut expr = tree(world, constant, &mut is_sound);
    let mut checker = Checker::new(world, context);
    let kind = check(&mut checker, &mut expr);
    let evaluator = checker.finish()?;
    if is_sound { Ok((evaluator, expr, kind)) } else { Err(Stop::Reported) }
}

/// Evaluates a constant.
pub(crate) fn read<T>(
    world: &World,
    constant: &Constant,
    take: impl FnOnce(&mut Evaluator, &Expr, Kind) -> Res<T>,
) -> Res<T> {
    let (mut evaluator, expr, kind) = prepare(world, constant, Context::Elsewhere, Checker::expr)?;
    take(&mut evaluator, &expr, kind).map_err(|stop| match stop {
        Stop::NoValue => Mistake::new(Code::BadValue, expr.span, "this has no value")
            .help("it divides by zero, takes `min` or `max` of nothing, or asks about a place off the board")
            .into(),
        stop => stop,
    })
}

/// Evaluates a constant in which only cells fit.
pub(crate) fn read_cells<T>(
    world: &World,
    constant: &Constant,
    take: impl FnOnce(&mut Evaluator, &Expr) -> Res<T>,
) -> Res<T> {
    read(world, constant, |evaluator, expr, _| {
        names::refuse_hidden_cell(world, expr).and_then(|()| take(evaluator, expr))
    })
}

/// A number of at least `least`, which `judge` may still refuse.
pub(crate) fn amount(
    world: &World,
    given: &Given<Constant>,
    least: i64,
    judge: impl FnOnce(i64) -> Option<Mistake>,
) -> Res<i64> {
    read(world, &given.value, |evaluator, expr, _| {
        let number = evaluator.integer(expr)?;
        let mistake = if number < least {
            let message = format!("`{}` must be at least {least}, and this is {number}", world.quote(given.key));
            Some(Mistake::new(Code::OutOfRange, expr.span, message))
        } else {
            judge(number)
        };
        mistake.map_or(Ok(number), |mistake| Err(blame::via_param(world, mistake, expr).into()))
    })
}

pub(crate) fn truth(world: &World, given: &Given<Constant>) -> Res<bool> {
    read(world, &given.value, |evaluator, expr, _| {
        let item = evaluator.item(expr)?;
        evaluator
            .as_constant(item.clone(), expr)?
            .boolean()
            .ok_or_else(|| evaluator.wrong(expr, &item, "`true` or `false`"))
    })
}

/// Which of some fixed words a key holds, in any letter case.
pub(crate) fn word(
    world: &World,
    field: &Field<String>,
    plural: &str,
    words: &[&'static str],
) -> Res<Option<&'static str>> {
    let Some(given) = optional(field)? else { return Ok(None) };
    let word = words.iter().find(|word| word.eq_ignore_ascii_case(given.value.trim())).ok_or_else(|| {
        let meant = match given.value.to_lowercase().as_str() {
            "square" | "rectangle" if words.contains(&"grid") => "did you mean `grid`?".into(),
            "ring" | "circle" if words.contains(&"line") => "a ring is a `line` with `wrap = true`".into(),
            _ => suggest(&given.value, plural, words.iter().copied()),
        };
        Mistake::new(Code::BadValue, given.span, format!("`{}` cannot be `{}`", world.quote(given.key), given.value))
            .help(meant)
    })?;
    Ok(Some(word))
}

/// A key that may be left out.
pub(crate) fn optional<T>(field: &Field<T>) -> Res<Option<&Given<T>>> {
    if let Field::Invalid(_) = field { Err(Stop::Reported) } else { Ok(field.given()) }
}
