//! Builds expressions from pest's pairs.

use itertools::Itertools;

use super::{
    Attribute, Binding, Builder, Clause, Comparison, Expr, Form, Function, Local, MAX_NESTING, Name, Pair, Referent,
    Rule, Scale, Sign, Verb, check_name, too_deep,
};
use crate::diagnostic::{Code, Mistake, Span, counted};

pub(super) fn first(pair: Pair) -> Pair {
    pair.into_inner().next().expect("the grammar gives this rule a part")
}

/// The pair itself, or the one inside it that does the work, since every level of precedence leaves a pair.
pub(super) fn innermost(mut pair: Pair) -> Pair {
    use Rule::{comparison, conjunction, expr, negation, operand, product, range, sum};
    while matches!(pair.as_rule(), expr | conjunction | negation | comparison | range | sum | product | operand)
        && pair.clone().into_inner().nth(1).is_none()
    {
        pair = first(pair);
    }
    pair
}

impl Builder<'_> {
    pub(super) fn expr(&mut self, pair: Pair) -> Expr {
        let pair = innermost(pair);
        let form = match pair.as_rule() {
            Rule::expr => return self.connective(pair, Form::Or),
            Rule::conjunction => return self.connective(pair, Form::And),
            Rule::negation | Rule::operand => return self.operand(pair),
            Rule::comparison => return self.comparison(pair),
            Rule::sum => return self.chain(pair, sign, Form::Sum),
            Rule::product => return self.chain(pair, scale, Form::Product),
            Rule::range | Rule::conditional => return self.fixed_parts(pair),
            Rule::named => return self.named(pair),
            Rule::list => match self.members(pair.clone()) {
                (mut members, clauses) if !clauses.is_empty() => Form::Each(Box::new(members.remove(0)), clauses),
                (members, _) => Form::List(members),
            },
            _ => return self.token(&pair),
        };
        Expr { form, span: self.span(&pair) }
    }

    fn token(&mut self, pair: &Pair) -> Expr {
        let (text, span) = (pair.as_str(), self.span(pair));
        let form = match pair.as_rule() {
            Rule::boolean => Form::Bool(text == "true"),
            Rule::matched => Form::Matched(text[1..].parse().unwrap_or(usize::MAX)),
            Rule::number => match text.replace('_', "").parse() {
                Ok(number) => Form::Number(number),
                Err(_) => {
                    return self.invalid(Mistake::new(Code::Overflow, span, "this number does not fit in 64 bits"));
                }
            },
            _ => Form::Name(Name { text: text.into(), referent: Referent::Unresolved }),
        };
        Expr { form, span }
    }

    /// An expression that stands so many levels further in.
    fn nested(&mut self, levels: usize, pair: Pair) -> Expr {
        if self.nesting + levels > MAX_NESTING {
            return self.invalid(too_deep(self.span(&pair)));
        }
        self.nesting += levels;
        let expr = self.expr(pair);
        self.nesting -= levels;
        expr
    }

    fn connective(&mut self, pair: Pair, form: fn(Vec<Expr>) -> Form) -> Expr {
        let parts: Vec<Expr> = pair.into_inner().step_by(2).map(|part| self.expr(part)).collect();
        Expr { span: parts[0].span.to(parts[parts.len() - 1].span), form: form(parts) }
    }

    fn chain<T>(&mut self, pair: Pair, operator: fn(Rule) -> T, form: fn(Box<Expr>, Vec<(T, Expr)>) -> Form) -> Expr {
        let head = self.expr(first(pair.clone()));
        let parts = pair.into_inner().skip(1).tuples();
        let rest: Vec<_> =
            parts.map(|(sign, part): (Pair, Pair)| (operator(sign.as_rule()), self.expr(part))).collect();
        Expr { span: head.span.to(rest[rest.len() - 1].1.span), form: form(Box::new(head), rest) }
    }

    fn fixed_parts(&mut self, pair: Pair) -> Expr {
        let parts: Vec<Pair> = pair.into_inner().collect();
        if let [low, _, high] = &parts[..] {
            let ends = [low, high].map(|end| self.expr(end.clone()));
            return Expr { span: ends[0].span.to(ends[1].span), form: Form::Range(Box::new(ends)) };
        }
        let branches = [1, 3, 5].map(|part| self.nested(1, parts[part].clone()));
        Expr { span: self.span(&parts[0]).to(branches[2].span), form: Form::If(Box::new(branches)) }
    }

    fn comparison(&mut self, pair: Pair) -> Expr {
        let parts: Vec<Pair> = pair.clone().into_inner().collect();
        let has = |rule| parts.iter().any(|part| part.as_rule() == rule);
        let form = match (has(Rule::IS), has(Rule::IN)) {
            (false, false) => return self.chain(pair, comparison, Form::Compare),
            (false, true) => Form::In,
            (true, false) => Form::Is,
            (true, true) => Form::IsIn,
        };
        let sides = parts.iter().filter(|part| part.as_rule() == Rule::range);
        let sides: Vec<Expr> = sides.map(|side| self.expr(side.clone())).collect();
        let span = sides[0].span.to(sides[sides.len() - 1].span);
        let Ok(sides) = <[Expr; 2]>::try_from(sides) else {
            let mistake = Mistake::new(Code::Syntax, span, "`in` and `is` do not chain");
            return self.invalid(mistake.help("join the tests with `and`"));
        };
        let test = Expr { form: form(Box::new(sides)), span };
        if has(Rule::NOT) { Expr { form: Form::Not(Box::new(test)), span } } else { test }
    }

    /// Prefix operators, what they apply to, and its attributes and indexes.
    fn operand(&mut self, pair: Pair) -> Expr {
        let parts: Vec<Pair> = pair.into_inner().collect();
        let is_prefix = |part: &&Pair| matches!(part.as_rule(), Rule::NOT | Rule::minus | Rule::at);
        let (prefixes, rest) = parts.split_at(parts.iter().take_while(is_prefix).count());
        let (primary, suffixes) = rest.split_at(if rest[0].as_rule() == Rule::open { 3 } else { 1 });
        if self.nesting + prefixes.len() + suffixes.len() > MAX_NESTING {
            let past = prefixes.iter().chain(suffixes).nth(MAX_NESTING - self.nesting);
            return self.invalid(too_deep(self.span(past.unwrap_or(&primary[0]))));
        }
        let levels = prefixes.len() + suffixes.len().saturating_sub(1);
        let mut expr = match primary {
            [open, inner, close] => {
                Expr { span: self.span(open).to(self.span(close)), ..self.nested(levels + 1, inner.clone()) }
            }
            _ => self.nested(levels, primary[0].clone()),
        };
        for suffix in suffixes {
            let span = expr.span.to(self.span(suffix));
            let inner = suffix.clone().into_inner().nth(1).expect("a suffix has a sign and a body");
            expr = match (suffix.as_rule(), Attribute::named(inner.as_str())) {
                (Rule::index, _) => Expr { form: Form::Index(Box::new([expr, self.nested(levels + 1, inner)])), span },
                (_, Some(attribute)) => Expr { form: Form::Attribute(Box::new(expr), attribute), span },
                (_, None) => {
                    let layer = Local { text: inner.as_str().into(), span: self.span(&inner) };
                    Expr { form: Form::Layer(Box::new(expr), layer, 0), span }
                }
            };
        }
        prefixes.iter().rev().fold(expr, |expr, prefix| {
            let form = match prefix.as_rule() {
                Rule::NOT => Form::Not,
                Rule::minus => Form::Negate,
                _ => Form::At,
            };
            Expr { span: self.span(prefix).to(expr.span), form: form(Box::new(expr)) }
        })
    }

    fn named(&mut self, pair: Pair) -> Expr {
        let name = first(pair.clone());
        let Some(arguments) = pair.into_inner().nth(1) else { return self.token(&name) };
        let span = self.span(&name).to(self.span(&arguments));
        let Some(function) = Function::named(name.as_str()) else {
            let name = Local { text: name.as_str().into(), span: self.span(&name) };
            if let Some(verb) = Verb::named(&name.text) {
                let mistake =
                    Mistake::new(Code::Syntax, name.span, format!("`{}` is an effect, so it has no value", name.text));
                return self.invalid(mistake.help(match verb {
                    Verb::Reverse => "to read a list backward, index it from its end: `list[len(list) - 1 - i]`",
                    _ => "effects stand after `do`, with commas between them",
                }));
            }
            let arguments = self.arguments(&name.text, (0, usize::MAX, ""), arguments, span).unwrap_or_default();
            return Expr { form: Form::Use(name, arguments), span };
        };
        let arguments = self.arguments(function.word(), function.signature(), arguments, span);
        Expr { form: arguments.map_or(Form::Invalid, |arguments| Form::Call(function, arguments)), span }
    }

    pub(super) fn arguments(
        &mut self,
        name: &str,
        (least, most, usage): (usize, usize, &str),
        pair: Pair,
        call: Span,
    ) -> Option<Vec<Expr>> {
        let (mut arguments, clauses) = self.members(pair);
        if let Some(Clause::For(Binding { list: last, .. }) | Clause::If(last)) = clauses.last() {
            let span = arguments[0].span.to(last.span);
            arguments = vec![Expr { form: Form::Each(Box::new(arguments.remove(0)), clauses), span }];
        }
        if (least..=most).contains(&arguments.len()) {
            return Some(arguments);
        }
        let message = format!("`{name}` cannot take {}", counted(arguments.len(), "argument"));
        self.mistakes.push(Mistake::new(Code::Arguments, call, message).help(format!("write {usage}")));
        None
    }

    /// What stands between brackets: some expressions, or one with its clauses.
    fn members(&mut self, pair: Pair) -> (Vec<Expr>, Vec<Clause>) {
        let (mut members, mut clauses) = (Vec::new(), Vec::new());
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::expr => members.push(self.nested(1, part)),
                _ => clauses.extend(self.clause(part, 1)),
            }
        }
        (members, clauses)
    }

    /// The clause that a pair is, if it is one.
    pub(super) fn clause(&mut self, pair: Pair, levels: usize) -> Option<Clause> {
        let rule = pair.as_rule();
        let mut parts = matches!(rule, Rule::binding | Rule::definition | Rule::filter).then(|| pair.into_inner())?;
        let expr = self.nested(levels, parts.next_back()?);
        let unpacks = parts.peek().is_some_and(|first| first.as_rule() != Rule::name);
        let mut locals: Vec<Local> = Vec::new();
        for name in parts.filter(|part| part.as_rule() == Rule::name) {
            let local = Local { text: name.as_str().into(), span: self.span(&name) };
            self.mistakes.extend(check_name(&local.text, local.span).err());
            locals.push(local);
        }
        Some(match rule {
            Rule::binding => Clause::For(Binding { names: locals, unpacks, list: expr }),
            Rule::definition => Clause::Let(locals.pop()?, expr),
            _ => Clause::If(expr),
        })
    }
}

fn sign(rule: Rule) -> Sign {
    if rule == Rule::plus { Sign::Plus } else { Sign::Minus }
}

fn scale(rule: Rule) -> Scale {
    match rule {
        Rule::times => Scale::Times,
        Rule::over => Scale::Over,
        _ => Scale::Modulo,
    }
}

fn comparison(rule: Rule) -> Comparison {
    match rule {
        Rule::equal => Comparison::Equal,
        Rule::not_equal => Comparison::NotEqual,
        Rule::less => Comparison::Less,
        Rule::at_most => Comparison::AtMost,
        Rule::greater => Comparison::Greater,
        _ => Comparison::AtLeast,
    }
}
