//! Builds moves from pest's pairs.

use pest::iterators::Pairs;

use super::expression::{first, innermost};
use super::{
    Action, Builder, Call, Clause, Effect, Expr, Form, Local, Move, Pair, Pattern, Rule, Sign, Slot, Verb, Words,
};
use crate::diagnostic::{Code, Mistake, Span, counted};

const EFFECTS_COME_FIRST: &str = "effects come first, with commas between them, as in `x += 1, y = 0 then fall`";

impl Builder<'_> {
    pub(super) fn move_of(&mut self, pairs: Pairs<Rule>) -> Move {
        let mut built = Move::default();
        let (mut cost_at, mut say_at) = (None, None);
        for pair in pairs {
            let past_body = built.pattern.is_some() || !built.effects.is_empty();
            let has_trailer = !built.conditions.is_empty() || cost_at.or(say_at).is_some();
            match pair.as_rule() {
                Rule::pattern => built.pattern = Some(self.pattern(pair)),
                Rule::call if has_trailer => {
                    let message = "a call cannot follow a move's `if`, `cost` or `say`";
                    let help = "write the calls first, as in `... then fall if ...`; for a call that is only \
                        sometimes made, put the condition in its rule";
                    self.mistakes.push(Mistake::new(Code::BadCall, self.span(&pair), message).help(help));
                }
                Rule::call => built.calls.extend(self.call(pair)),
                Rule::action | Rule::repeated if !built.calls.is_empty() => self.effect_after_call(&pair),
                Rule::action | Rule::repeated => built.effects.push(self.effect(pair)),
                Rule::cost => {
                    let (keyword, amount) = self.only_once(pair, &mut cost_at);
                    let amount = self.expr(amount);
                    built.cost = Some((keyword.to(amount.span), amount));
                }
                Rule::say => {
                    let (keyword, text) = self.only_once(pair, &mut say_at);
                    built.say = Some((keyword, text.into_inner().filter_map(|part| self.words(part)).collect()));
                }
                _ => match self.clause(pair, 0) {
                    Some(Clause::If(condition)) if past_body => built.conditions.push(condition),
                    clause => built.clauses.extend(clause),
                },
            }
        }
        let is_alone = built.pattern.is_none() && built.effects.len() == 1;
        let body = built.effects.pop_if(|effect| is_alone && matches!(effect.action, Action::Stray(_)));
        if let Some(Effect { action: Action::Stray(call), .. }) = body {
            built.calls.insert(0, call);
        }
        built
    }

    pub(super) fn calls_of(&mut self, pairs: Pairs<Rule>) -> Move {
        let mut built = Move::default();
        for pair in pairs {
            match pair.as_rule() {
                Rule::action | Rule::repeated if !built.calls.is_empty() => self.effect_after_call(&pair),
                Rule::action => built.calls.extend(self.called(pair)),
                Rule::call => built.calls.extend(self.call(pair)),
                _ => {}
            }
        }
        built
    }

    /// `then` and a call.
    fn call(&mut self, pair: Pair) -> Option<Call> {
        self.called(pair.into_inner().nth(1).expect("something follows `then`"))
    }

    /// What stands where only a call can.
    fn called(&mut self, action: Pair) -> Option<Call> {
        let inner = innermost(first(action.clone()));
        let is_assignment = action.clone().into_inner().nth(1).is_some();
        if is_assignment || inner.as_rule() != Rule::named || Verb::named(first(inner.clone()).as_str()).is_some() {
            let mistake = Mistake::new(Code::BadCall, self.span(&action), "only the call of a rule can stand here");
            self.mistakes.push(mistake.help(EFFECTS_COME_FIRST));
            return None;
        }
        Some(Call { is_in_body: false, ..self.named_call(inner) })
    }

    fn effect_after_call(&mut self, effect: &Pair) {
        let mistake = Mistake::new(Code::BadCall, self.span(effect), "only `then` and another call can follow a call");
        self.mistakes.push(mistake.help(EFFECTS_COME_FIRST));
    }

    fn named_call(&mut self, named: Pair) -> Call {
        let (name, span) = (first(named.clone()), self.span(&named));
        let any_number = (0, usize::MAX, "");
        let arguments: Option<Vec<Expr>> =
            named.into_inner().nth(1).and_then(|list| self.arguments(name.as_str(), any_number, list, span));
        Call { name: Local { text: name.as_str().into(), span: self.span(&name) }, arguments, is_in_body: true, span }
    }

    /// The keyword of a `cost` or a `say`, and what follows it.
    fn only_once<'p>(&mut self, pair: Pair<'p>, earlier: &mut Option<Span>) -> (Span, Pair<'p>) {
        let keyword = first(pair.clone());
        let span = self.span(&keyword);
        if let Some(earlier) = earlier.replace(span) {
            let mistake = Mistake::new(Code::Syntax, span, format!("a move has only one `{}`", keyword.as_str()));
            self.mistakes.push(mistake.label("the second").also(earlier, "the first"));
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
            self.mistakes.push(Mistake::new(Code::BadPattern, span, message).help(help));
        }
        Pattern { left, right, along, span }
    }

    fn slot(&mut self, pair: Pair) -> Slot {
        let atoms: Vec<Pair> = pair.into_inner().step_by(2).collect();
        let span = self.span(&atoms[0]).to(self.span(&atoms[atoms.len() - 1]));
        let anything = atoms.iter().any(|atom| atom.as_rule() == Rule::wildcard);
        if anything && atoms.len() > 1 {
            self.mistakes.push(Mistake::new(Code::BadPattern, span, "`_` matches anything, so it stands alone"));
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
            _ => self.verb(innermost(first(pair))),
        }
    }

    fn verb(&mut self, pair: Pair) -> Effect {
        let mut parts = pair.clone().into_inner();
        let (name, arguments) = (parts.next().filter(|_| pair.as_rule() == Rule::named), parts.next());
        match (name.map(|name| Verb::named(name.as_str())), arguments) {
            (Some(Some(verb)), Some(arguments)) => {
                let span = self.span(&first(pair)).to(self.span(&arguments));
                let arguments = self.arguments(verb.word(), verb.signature(), arguments, span);
                Effect { action: arguments.map_or(Action::Invalid, |arguments| Action::Call(verb, arguments)), span }
            }
            (Some(None), _) => Effect { span: self.span(&pair), action: Action::Stray(self.named_call(pair)) },
            _ => {
                let expr = self.expr(pair);
                if !matches!(expr.form, Form::Invalid) {
                    self.mistakes.push(changes_nothing(expr.span));
                }
                Effect { action: Action::Invalid, span: expr.span }
            }
        }
    }
}

/// The error for a value that stands in place of an effect.
pub(crate) fn changes_nothing(span: Span) -> Mistake {
    let help = "an effect is `x = e`, `x += e`, `x -= e`, or a call such as `swap(a, b)`; a pattern has `->`";
    Mistake::new(Code::Syntax, span, "this changes nothing").help(help)
}
