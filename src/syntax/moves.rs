//! Builds moves from pest's pairs.

use pest::iterators::Pairs;

use super::expression::{first, innermost};
use super::{Action, Builder, Clause, Effect, Form, Move, Pair, Pattern, Rule, Sign, Slot, Verb, Words};
use crate::diagnostic::{Code, Problem, Span, counted, suggest};

impl Builder<'_> {
    pub(super) fn move_of(&mut self, pairs: Pairs<Rule>) -> Move {
        let mut built = Move::default();
        let (mut cost_at, mut say_at) = (None, None);
        for pair in pairs {
            let past_body = built.pattern.is_some() || !built.effects.is_empty();
            match pair.as_rule() {
                Rule::pattern => built.pattern = Some(self.pattern(pair)),
                Rule::action | Rule::repeated => built.effects.push(self.effect(pair)),
                Rule::cost => {
                    let (keyword, amount) = self.only_once(pair, &mut cost_at);
                    let amount = self.expr(amount);
                    built.cost = Some((keyword.to(amount.span), amount));
                }
                Rule::say => {
                    let (_, text) = self.only_once(pair, &mut say_at);
                    built.say = text.into_inner().filter_map(|part| self.words(part)).collect();
                }
                _ => match self.clause(pair, 0) {
                    Some(Clause::If(condition)) if past_body => built.conditions.push(condition),
                    clause => built.clauses.extend(clause),
                },
            }
        }
        built
    }

    /// The keyword of a `cost` or a `say`, and what follows it.
    fn only_once<'p>(&mut self, pair: Pair<'p>, earlier: &mut Option<Span>) -> (Span, Pair<'p>) {
        let keyword = first(pair.clone());
        let span = self.span(&keyword);
        if let Some(earlier) = earlier.replace(span) {
            let problem = Problem::new(Code::Syntax, span, format!("a move has only one `{}`", keyword.as_str()));
            self.problems.push(problem.label("the second").also(earlier, "the first"));
        }
        (span, pair.into_inner().nth(1).expect("something follows the keyword"))
    }

    fn words(&mut self, pair: Pair) -> Option<Words> {
        Some(match pair.as_rule() {
            Rule::words => Words::Text(pair.as_str().replace("\r\n", " ").replace('\n', " ")),
            Rule::brace => Words::Text(pair.as_str()[1..].into()),
            Rule::hole => Words::Value(self.expr(first(pair))),
            _ => return None,
        })
    }

    fn pattern(&mut self, pair: Pair) -> Pattern {
        let (mut left, mut right, mut along) = (Vec::new(), Vec::new(), None);
        let mut side = &mut left;
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::item => side.push(self.slot(part)),
                Rule::arrow => side = &mut right,
                Rule::expr => along = Some(self.expr(part)),
                _ => {}
            }
        }
        let span = left[0].span.to(right[right.len() - 1].span);
        if left.len() != right.len() {
            let (items, others) = (counted(left.len(), "item"), right.len());
            let message = format!("the left side of this pattern has {items}, and the right side has {others}");
            let help = "give each cell an item on both sides; `_` leaves a cell as it is";
            self.problems.push(Problem::new(Code::BadPattern, span, message).help(help));
        }
        Pattern { left, right, along, span }
    }

    fn slot(&mut self, pair: Pair) -> Slot {
        let atoms: Vec<Pair> = pair.into_inner().step_by(2).collect();
        let span = self.span(&atoms[0]).to(self.span(&atoms[atoms.len() - 1]));
        let anything = atoms.iter().any(|atom| atom.as_rule() == Rule::wildcard);
        if anything && atoms.len() > 1 {
            self.problems.push(Problem::new(Code::BadPattern, span, "`_` matches anything, so it stands alone"));
        }
        Slot { choices: atoms.into_iter().filter(|_| !anything).map(|atom| self.expr(atom)).collect(), span }
    }

    fn effect(&mut self, pair: Pair) -> Effect {
        let span = self.span(&pair);
        let parts: Vec<Pair> = pair.clone().into_inner().collect();
        match &parts[..] {
            [_, inner, clauses @ ..] if pair.as_rule() == Rule::repeated => {
                let inner = Box::new(self.effect(inner.clone()));
                let clauses = clauses.iter().filter_map(|clause| self.clause(clause.clone(), 1)).collect();
                Effect { action: Action::Each(inner, clauses), span }
            }
            [target, operator, value] => {
                let sign = match operator.as_rule() {
                    Rule::increase => Some(Sign::Plus),
                    Rule::decrease => Some(Sign::Minus),
                    _ => None,
                };
                let (target, value) = (self.expr(target.clone()), self.expr(value.clone()));
                Effect { span: target.span.to(value.span), action: Action::Assign(target, sign, value) }
            }
            _ => self.call(innermost(first(pair))),
        }
    }

    fn call(&mut self, pair: Pair) -> Effect {
        let mut parts = pair.clone().into_inner();
        let (Rule::named, Some(name), Some(arguments)) = (pair.as_rule(), parts.next(), parts.next()) else {
            let expr = self.expr(pair);
            if !matches!(expr.form, Form::Invalid) {
                let help =
                    "an effect is `x = e`, `x += e`, `x -= e`, or a call such as `swap(a, b)`; a pattern has `->`";
                self.problems.push(Problem::new(Code::Syntax, expr.span, "this changes nothing").help(help));
            }
            return Effect { action: Action::Invalid, span: expr.span };
        };
        let span = self.span(&name).to(self.span(&arguments));
        let Some(verb) = Verb::named(name.as_str()) else {
            let problem =
                Problem::new(Code::UnknownName, self.span(&name), format!("there is no effect `{}`", name.as_str()));
            self.problems.push(problem.help(suggest(name.as_str(), "effects", Verb::WORDS.iter().copied())));
            return Effect { action: Action::Invalid, span };
        };
        let arguments = self.arguments(verb.word(), verb.signature(), arguments, span);
        Effect { action: arguments.map_or(Action::Invalid, |arguments| Action::Call(verb, arguments)), span }
    }
}
