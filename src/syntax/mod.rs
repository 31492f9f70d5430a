//! DSL text to a syntax tree.

mod expression;
mod mistakes;
mod moves;
mod names;
mod tree;

use std::ops::Range;

use pest::Parser;
use pest::iterators::Pairs;

use crate::diagnostic::{Code, Mistake, Span};
use grammar::{Grammar, Rule};
pub(crate) use moves::changes_nothing;
pub(crate) use names::{KEYWORDS, check_name, in_word, is_name, unknown_attribute, unknown_function};
pub(crate) use tree::*;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/moves.pest"]
    pub(super) struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The deepest nesting in an expression.
pub(crate) const MAX_NESTING: usize = 64;

/// Builds the tree of one string. A mistake that leaves the rest readable is noted, and the tree still built.
pub(crate) struct Builder<'a> {
    text: &'a str,
    /// Where some bytes of the string stand in its file.
    locate: &'a dyn Fn(Range<usize>) -> Span,
    mistakes: &'a mut Vec<Mistake>,
    nesting: usize,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(text: &'a str, locate: &'a dyn Fn(Range<usize>) -> Span, mistakes: &'a mut Vec<Mistake>) -> Self {
        Self { text, locate, mistakes, nesting: 0 }
    }

    pub(crate) fn whole_expression(mut self) -> Expr {
        let pair = self.parse(Rule::whole_expression).and_then(|mut pairs| pairs.next());
        let expr = pair.map(|pair| self.expr(pair));
        expr.unwrap_or_else(|| Expr { form: Form::Invalid, span: (self.locate)(0..self.text.len()) })
    }

    pub(crate) fn whole_move(mut self) -> Option<Move> {
        self.parse(Rule::whole_move).map(|pairs| self.move_of(pairs))
    }

    /// Calls alone, as a move that has nothing else.
    pub(crate) fn whole_calls(mut self) -> Option<Move> {
        self.parse(Rule::whole_calls).map(|pairs| self.calls_of(pairs))
    }

    fn parse(&mut self, rule: Rule) -> Option<Pairs<'a, Rule>> {
        let parsed = mistakes::check_brackets(self.text, self.locate).and_then(|()| {
            Grammar::parse(rule, self.text).map_err(|error| mistakes::explain(self.text, rule, &error, self.locate))
        });
        parsed.map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    /// The span of a token. A larger pair may end with white space, so its span comes from its parts.
    fn span(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        (self.locate)(start..start + pair.as_str().trim_end().len())
    }

    fn invalid(&mut self, mistake: Mistake) -> Expr {
        let span = mistake.span();
        // Every branch at the limit of nesting is past it, and one word of that is enough.
        if mistake.code != Code::Limit || self.mistakes.last().is_none_or(|last| last.code != Code::Limit) {
            self.mistakes.push(mistake);
        }
        Expr { form: Form::Invalid, span }
    }
}

fn too_deep(span: Span) -> Mistake {
    Mistake::past(span, "this expression is nested more deeply", MAX_NESTING)
        .help("name some of its parts with `let` or as params")
}
