//! Reads the value of a key: a string is parsed, and anything else is already its own tree.

use super::{Meaning, World};
use crate::diagnostic::{Code, Mistake, Span, clipped, suggest};
use crate::ground::expr::{Checker, Context, Evaluator, Kind};
use crate::ground::{Res, Stop};
use crate::spec::{Constant, Field, Given, Literal, Offsets};
use crate::syntax::{Builder, Expr, Form, Referent};

impl<'s> World<'s> {
    pub(crate) fn offsets(&self, text: &str, span: Span) -> Offsets {
        Offsets::new(text, self.spec.sources.text(span), span)
    }

    /// Parses a string. Gives the tree, and whether it is free of mistakes.
    pub(crate) fn parse<T>(&self, text: &str, span: Span, build: impl FnOnce(Builder) -> T) -> (T, bool) {
        // The parser holds two tokens for each level of precedence of each operand.
        const BYTES_PER_CHARACTER: u64 = 512;
        let has_room = text.len() < 1 << 12 || self.effort.make_room(text.len() as u64 * BYTES_PER_CHARACTER).is_ok();
        let (offsets, mut mistakes) = (self.offsets(text, span), Vec::new());
        let readable = if has_room && self.effort.stopped().is_none() { text } else { "" };
        let tree = build(Builder::new(readable, &|bytes| offsets.span(bytes), &mut mistakes));
        let is_sound = mistakes.is_empty();
        mistakes.into_iter().for_each(|mistake| self.report(mistake));
        (tree, is_sound)
    }

    pub(super) fn tree(&self, constant: &Constant, is_sound: &mut bool) -> Expr {
        let form = match &constant.literal {
            Literal::Number(number) => Form::Number(*number),
            Literal::Bool(truth) => Form::Bool(*truth),
            Literal::Array(items) => Form::List(items.iter().map(|item| self.tree(item, is_sound)).collect()),
            Literal::Text(text) => {
                let (expr, parsed) = self.parse(text, constant.span, |builder| builder.whole_expression());
                *is_sound &= parsed;
                return expr;
            }
        };
        Expr { form, span: constant.span }
    }

    /// Parses and checks a value, ready to be evaluated.
    pub(crate) fn prepare<'w>(
        &'w self,
        constant: &Constant,
        context: Context,
        check: fn(&mut Checker<'w>, &mut Expr) -> Kind,
    ) -> Res<(Evaluator<'w>, Expr, Kind)> {
        // A declaration is read again after each wait, so reading it is paid for.
        self.effort.spend(u64::from(constant.span.end - constant.span.start), constant.span)?;
        let mut is_sound = true;
        let mut expr = self.tree(constant, &mut is_sound);
        let mut checker = Checker::new(self, context);
        let kind = check(&mut checker, &mut expr);
        let evaluator = checker.finish()?;
        if is_sound { Ok((evaluator, expr, kind)) } else { Err(Stop::Reported) }
    }

    /// Evaluates a constant.
    pub(crate) fn setting<T>(
        &self,
        constant: &Constant,
        read: impl FnOnce(&mut Evaluator, &Expr, Kind) -> Res<T>,
    ) -> Res<T> {
        let (mut evaluator, expr, kind) = self.prepare(constant, Context::Elsewhere, Checker::expr)?;
        read(&mut evaluator, &expr, kind).map_err(|stop| match stop {
            Stop::NoValue => Mistake::new(Code::BadValue, expr.span, "this has no value")
                .help("it divides by zero, takes `min` or `max` of nothing, or asks about a place off the board")
                .into(),
            stop => stop,
        })
    }

    /// Evaluates a constant in which only cells fit.
    pub(crate) fn cell_setting<T>(
        &self,
        constant: &Constant,
        read: impl FnOnce(&mut Evaluator, &Expr) -> Res<T>,
    ) -> Res<T> {
        self.setting(constant, |evaluator, expr, _| self.refuse_hidden_cell(expr).and_then(|()| read(evaluator, expr)))
    }

    /// A number of at least `least`, which `judge` may still refuse.
    pub(crate) fn amount(
        &self,
        given: &Given<Constant>,
        least: i64,
        judge: impl FnOnce(i64) -> Option<Mistake>,
    ) -> Res<i64> {
        self.setting(&given.value, |evaluator, expr, _| {
            let number = evaluator.integer(expr)?;
            let mistake = if number < least {
                let message = format!("`{}` must be at least {least}, and this is {number}", self.quote(given.key));
                Some(Mistake::new(Code::OutOfRange, expr.span, message))
            } else {
                judge(number)
            };
            mistake.map_or(Ok(number), |mistake| Err(self.via_param(mistake, expr).into()))
        })
    }

    pub(crate) fn truth(&self, given: &Given<Constant>) -> Res<bool> {
        self.setting(&given.value, |evaluator, expr, _| {
            let item = evaluator.item(expr)?;
            evaluator
                .as_constant(item.clone(), expr)?
                .boolean()
                .ok_or_else(|| evaluator.wrong(expr, &item, "`true` or `false`"))
        })
    }

    /// Which of some fixed words a key holds, in any letter case.
    pub(crate) fn word(
        &self,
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
            Mistake::new(Code::BadValue, given.span, format!("`{}` cannot be `{}`", self.quote(given.key), given.value))
                .help(meant)
        })?;
        Ok(Some(word))
    }

    /// Some of the spec's text, short enough for a message.
    pub(crate) fn quote(&self, span: Span) -> String {
        let text = clipped(self.spec.sources.text(span).trim_matches('"'), 60);
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// An error in the value of an expression.
    pub(crate) fn blame(&self, code: Code, expr: &Expr, message: String) -> Mistake {
        self.via_param(Mistake::new(code, expr.span, message), expr)
    }

    /// Where the expression at fault is just a param, it is the param's value that wants changing.
    pub(crate) fn via_param(&self, mut mistake: Mistake, expr: &Expr) -> Mistake {
        if let Form::Name(name) = &expr.form
            && let (Referent::Global(_), Some(&(Meaning::Param(param), _))) =
                (name.referent, self.names.get(&*name.text))
            && let Some(given) = self.params[param].field.given()
        {
            mistake.labels[0].0 = given.span;
            return mistake.also(expr.span, format!("`{}` is used here", name.text));
        }
        mistake
    }

    pub(crate) fn wrong_kind(&self, expr: &Expr, found: &str, wanted: &str) -> Mistake {
        self.blame(
            Code::WrongKind,
            expr,
            format!("`{}` is {found}, and here {wanted} is needed", self.quote(expr.span)),
        )
    }

    pub(crate) fn mismatch(&self, (left, a): (&Expr, &str), (right, b): (&Expr, &str), verb: &str) -> Mistake {
        let message = match verb {
            "assigned" => format!("{b} cannot be assigned to {a}"),
            _ => format!("{a} cannot be {verb} with {b}"),
        };
        Mistake::new(Code::WrongKind, right.span, message).label(b).also(left.span, a)
    }

    pub(crate) fn not_lines(&self, expr: &Expr) -> Mistake {
        Mistake::new(Code::WrongKind, expr.span, "here a list of lines is needed, each of them a list of cells")
            .help(format!("one line needs its own brackets: `[{}]`", self.quote(expr.span)))
    }
}

/// A key that may be left out.
pub(crate) fn optional<T>(field: &Field<T>) -> Res<Option<&Given<T>>> {
    if let Field::Invalid(_) = field { Err(Stop::Reported) } else { Ok(field.given()) }
}
