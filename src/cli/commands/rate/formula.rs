//! `--where` and `--best`: a condition or a number over a row's figures, written as the spec's own are.

use itertools::Itertools;

use super::figures::{COLUMNS, Known, column};
use crate::diagnostic::{Code, Mistake, Source, Sources, Span, suggest};
use crate::syntax::{Builder, Comparison, Expr, Form, Scale, Sign};
use crate::{Diagnostic, Diagnostics};

/// A condition, or a number.
pub struct Formula {
    tree: Expr,
    sources: Sources,
}

/// A row's figures, in the order of `COLUMNS`.
type Row<'a> = &'a [Option<f64>];

impl Formula {
    pub fn condition(text: &str) -> Result<Self, Diagnostics> {
        let formula = Self::parse("--where", text)?;
        // No part is passed over on any row, so this meets every mistake.
        formula.gap_of(&formula.tree, true, &[None; COLUMNS.len()], &[true; COLUMNS.len()])?;
        Ok(formula)
    }

    pub fn score(text: &str) -> Result<Self, Diagnostics> {
        let formula = Self::parse("--best", text)?;
        formula.number(&formula.tree, &[None; COLUMNS.len()])?;
        Ok(formula)
    }

    fn parse(flag: &str, text: &str) -> Result<Self, Diagnostics> {
        let (mut sources, mut mistakes) = (Sources::default(), Vec::new());
        let whole = sources.add(Source::new(flag, text));
        let tree = Builder::new(&disguised(text), &|bytes| whole.part(bytes), &mut mistakes).whole_expression();
        if !mistakes.is_empty() {
            return Err(Diagnostics(mistakes.into_iter().map(|mistake| sources.error(mistake)).collect()));
        }
        Ok(Self { tree, sources })
    }

    pub fn holds(&self, row: Row) -> bool {
        self.gap(row, &[true; COLUMNS.len()]) == 0.0
    }

    /// How far a row is from meeting the condition. It is 0 if it does, or may once the other figures are known.
    pub fn gap(&self, row: Row, known: &Known) -> f64 {
        self.gap_of(&self.tree, true, row, known).expect("the condition has been checked")
    }

    pub fn value(&self, row: Row) -> Option<f64> {
        self.number(&self.tree, row).expect("the number has been checked")
    }

    /// The places of the columns that it reads.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.columns_of(&self.tree)
    }

    fn columns_of(&self, expr: &Expr) -> impl Iterator<Item = usize> {
        self.sources.text(expr.span).split(|it: char| !it.is_alphanumeric() && it != '_').filter_map(column)
    }

    /// How far a part is from having the `wanted` truth.
    fn gap_of(&self, expr: &Expr, wanted: bool, row: Row, known: &Known) -> Result<f64, Diagnostic> {
        let each = |parts: &[Expr]| parts.iter().map(|part| self.gap_of(part, wanted, row, known)).try_collect();
        let joined = |needs_all: bool, gaps: Vec<f64>| match needs_all {
            true => gaps.into_iter().sum(),
            false => gaps.into_iter().fold(f64::INFINITY, f64::min),
        };
        Ok(match &expr.form {
            Form::Bool(truth) => f64::from(*truth != wanted),
            Form::And(parts) => joined(wanted, each(parts)?),
            Form::Or(parts) => joined(!wanted, each(parts)?),
            Form::Not(inner) => self.gap_of(inner, !wanted, row, known)?,
            _ if self.columns_of(expr).any(|column| !known[column]) => 0.0,
            Form::Compare(first, rest) => {
                let (mut left, mut gaps) = (self.number(first, row)?, Vec::new());
                for (comparison, right) in rest {
                    let right = self.number(right, row)?;
                    gaps.push(gap(*comparison, wanted, left, right));
                    left = right;
                }
                joined(wanted, gaps)
            }
            Form::In(sides) if let Form::Range(ends) = &sides[1].form => {
                let (figure, least, most) =
                    (self.number(&sides[0], row)?, self.number(&ends[0], row)?, self.number(&ends[1], row)?);
                let gaps = [(least, figure), (figure, most)].map(|(a, b)| gap(Comparison::AtMost, wanted, a, b));
                joined(wanted, gaps.into())
            }
            _ => {
                let help = "compare the columns, as in `solutions == 1 and moves >= 20`";
                return Err(self.mistake(Code::WrongKind, expr.span, "this is no condition", help));
            }
        })
    }

    /// `None` is null, and so is any sum with one.
    fn number(&self, expr: &Expr, row: Row) -> Result<Option<f64>, Diagnostic> {
        Ok(match &expr.form {
            Form::Number(_) => self.sources.text(expr.span).replace('_', "").parse().ok(),
            Form::Name(name) if &*name.text == "null" => None,
            Form::Name(name) => match column(&name.text) {
                Some(column) => row[column],
                None => {
                    let message = format!("there is no column `{}`", self.sources.text(expr.span));
                    let help = suggest(&name.text, "columns", COLUMNS);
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
                let help = "use columns, numbers and `+ - * / %`";
                return Err(self.mistake(Code::WrongKind, expr.span, "this is no number", help));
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

/// 0 if a comparison has the `wanted` truth; or else up to 1, by how much its sides differ.
fn gap(comparison: Comparison, wanted: bool, left: Option<f64>, right: Option<f64>) -> f64 {
    match left.zip(right) {
        _ if compare(comparison, left, right) == wanted => 0.0,
        Some((left, right)) => ((left - right).abs() / (left.abs() + right.abs() + 1.0)).max(f64::EPSILON),
        None => 1.0,
    }
}

/// Null equals only null, and is neither less nor more than anything.
fn compare(comparison: Comparison, left: Option<f64>, right: Option<f64>) -> bool {
    match (comparison, left.zip(right)) {
        (Comparison::Equal, _) => left == right,
        (Comparison::NotEqual, _) => left != right,
        (_, both) => {
            both.and_then(|(left, right)| left.partial_cmp(&right)).is_some_and(|order| comparison.holds(order))
        }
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
