//! `--where`: a condition on a row's figures, written as the spec's own conditions are.

use super::figures::COLUMNS;
use crate::diagnostic::{Code, Mistake, Source, Sources, Span, suggest};
use crate::syntax::{Builder, Comparison, Expr, Form, Scale, Sign};
use crate::{Diagnostic, Diagnostics};

pub struct Condition {
    tree: Expr,
    sources: Sources,
}

/// A row's figures, in the order of `COLUMNS`.
type Row<'a> = &'a [Option<f64>];

impl Condition {
    pub fn parse(text: &str) -> Result<Self, Diagnostics> {
        let (mut sources, mut mistakes) = (Sources::default(), Vec::new());
        let whole = sources.add(Source::new("--where", text));
        let tree = Builder::new(&disguised(text), &|bytes| whole.part(bytes), &mut mistakes).whole_expression();
        if !mistakes.is_empty() {
            return Err(Diagnostics(mistakes.into_iter().map(|mistake| sources.error(mistake)).collect()));
        }
        let condition = Self { tree, sources };
        // No part is passed over on any row, so this meets every mistake.
        condition.truth(&condition.tree, &[None; COLUMNS.len()])?;
        Ok(condition)
    }

    pub fn holds(&self, row: Row) -> bool {
        self.truth(&self.tree, row).is_ok_and(|truth| truth)
    }

    fn truth(&self, expr: &Expr, row: Row) -> Result<bool, Diagnostic> {
        let each = |parts: &[Expr]| parts.iter().map(|part| self.truth(part, row)).collect::<Result<Vec<_>, _>>();
        Ok(match &expr.form {
            Form::Bool(truth) => *truth,
            Form::And(parts) => !each(parts)?.contains(&false),
            Form::Or(parts) => each(parts)?.contains(&true),
            Form::Not(inner) => !self.truth(inner, row)?,
            Form::Compare(first, rest) => {
                let (mut left, mut holds) = (self.number(first, row)?, true);
                for (comparison, right) in rest {
                    let right = self.number(right, row)?;
                    holds &= compare(*comparison, left, right);
                    left = right;
                }
                holds
            }
            Form::In(sides) if let Form::Range(ends) = &sides[1].form => {
                let (figure, least, most) =
                    (self.number(&sides[0], row)?, self.number(&ends[0], row)?, self.number(&ends[1], row)?);
                compare(Comparison::AtMost, least, figure) && compare(Comparison::AtMost, figure, most)
            }
            _ => {
                return Err(self.mistake(
                    Code::WrongKind,
                    expr.span,
                    "this is no condition",
                    "compare the columns, as in `solutions == 1 and moves >= 20`",
                ));
            }
        })
    }

    /// `None` is null, and so is any sum with one.
    fn number(&self, expr: &Expr, row: Row) -> Result<Option<f64>, Diagnostic> {
        Ok(match &expr.form {
            Form::Number(_) => self.sources.text(expr.span).replace('_', "").parse().ok(),
            Form::Name(name) if &*name.text == "null" => None,
            Form::Name(name) => match COLUMNS.iter().position(|column| column.eq_ignore_ascii_case(&name.text)) {
                Some(column) => row[column],
                None => {
                    let (message, help) = (
                        format!("there is no column `{}`", self.sources.text(expr.span)),
                        suggest(&name.text, "columns", COLUMNS),
                    );
                    return Err(self.mistake(Code::UnknownName, expr.span, &message, &help));
                }
            },
            Form::Negate(inner) => self.number(inner, row)?.map(|number| -number),
            Form::Sum(first, rest) => self.fold(first, rest, row, |sign, sum, term| match sign {
                Sign::Plus => sum + term,
                Sign::Minus => sum - term,
            })?,
            Form::Product(first, rest) => self.fold(first, rest, row, |scale, product, factor| match scale {
                Scale::Times => product * factor,
                Scale::Over => product / factor,
                Scale::Modulo => product.rem_euclid(factor),
            })?,
            _ => {
                return Err(self.mistake(
                    Code::WrongKind,
                    expr.span,
                    "this is no number",
                    "use columns, numbers and `+ - * / %`",
                ));
            }
        })
    }

    fn fold<O: Copy>(
        &self,
        first: &Expr,
        rest: &[(O, Expr)],
        row: Row,
        apply: fn(O, f64, f64) -> f64,
    ) -> Result<Option<f64>, Diagnostic> {
        let mut result = self.number(first, row)?;
        for (operator, operand) in rest {
            result = result.zip(self.number(operand, row)?).map(|(left, right)| apply(*operator, left, right));
        }
        Ok(result.filter(|result| result.is_finite()))
    }

    fn mistake(&self, code: Code, span: Span, message: &str, help: &str) -> Diagnostic {
        self.sources.error(Mistake::new(code, span, message).help(help))
    }
}

/// Null equals only null, and is neither less nor more than anything.
fn compare(comparison: Comparison, left: Option<f64>, right: Option<f64>) -> bool {
    match (comparison, left.zip(right)) {
        (Comparison::Equal, _) => left == right,
        (Comparison::NotEqual, _) => left != right,
        (_, both) => both.is_some_and(|(left, right)| comparison.holds(left.total_cmp(&right))),
    }
}

/// The text as the parser can take it, at the same length. To the language `cost` is a keyword, so it gets a capital;
/// and `luck` needs fractions, so a decimal point becomes one more digit, and each number is read from the real text.
fn disguised(text: &str) -> String {
    let text = text.replace("cost", "Cost");
    let is_digit_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_point = |at: usize| at > 0 && is_digit_at(at - 1) && is_digit_at(at + 1);
    text.char_indices().map(|(at, character)| if character == '.' && is_point(at) { '0' } else { character }).collect()
}
