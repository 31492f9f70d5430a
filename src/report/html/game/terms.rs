//! Terms and values as `terms.js` reads them. A term that many share is written once.

use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::pool::Pool;
use crate::model::{Binary, Domain, Model, Term, Unary, Value};

#[derive(Default, Serialize)]
pub struct Terms {
    /// Each after its operands.
    nodes: Vec<Json>,
    domains: Pool,
    #[serde(skip)]
    places: HashMap<Term, usize>,
    #[serde(skip)]
    domain_places: HashMap<Domain, usize>,
}

/// A truth as itself, a number as its digits, and anything else as its kind and its name.
pub fn written(model: &Model, value: Value) -> Json {
    let kind = match value {
        Value::Bool(truth) => return truth.into(),
        Value::Number(number) => return number.to_string().into(),
        Value::Empty => "empty",
        Value::Piece(_) => "piece",
        Value::Symbol(_) => "symbol",
        Value::Block(_) => "block",
        Value::Covered => "covered",
        Value::Outside => "outside",
    };
    format!("{kind}:{}", model.value_name(value)).into()
}

impl Terms {
    pub fn domain(&mut self, model: &Model, domain: &Domain) -> usize {
        *self.domain_places.entry(domain.clone()).or_insert_with(|| {
            self.domains.add(match domain.as_range() {
                Some((least, _)) => json!({ "least": least.to_string(), "count": domain.len() }),
                None => domain.values().map(|value| written(model, value)).collect(),
            })
        })
    }

    pub fn add(&mut self, model: &Model, term: &Term) -> usize {
        if let Some(&place) = self.places.get(term) {
            return place;
        }
        let operands: Vec<usize> = term.operands().iter().map(|operand| self.add(model, operand)).collect();
        let mut node = vec![operator(term).into(), operands.into()];
        match term {
            Term::Const(value) => node.push(written(model, *value)),
            Term::Cell(cell) => node.push(cell.index().into()),
            Term::Unary(Unary::Next(domain), _) => node.push(self.domain(model, domain).into()),
            _ => {}
        }
        self.places.insert(term.clone(), self.nodes.len());
        self.nodes.push(Json::Array(node));
        self.nodes.len() - 1
    }
}

fn operator(term: &Term) -> &'static str {
    match term {
        Term::Const(_) => "const",
        Term::Undefined => "undefined",
        Term::Cell(_) => "cell",
        Term::Stuck => "stuck",
        Term::Unary(Unary::Not, _) => "not",
        Term::Unary(Unary::Negate, _) => "negate",
        Term::Unary(Unary::Abs, _) => "abs",
        Term::Unary(Unary::Count, _) => "count",
        Term::Unary(Unary::IsFamily, _) => "family",
        Term::Unary(Unary::IsPiece, _) => "piece",
        Term::Unary(Unary::Next(_), _) => "next",
        Term::Binary(Binary::Equal, _) => "==",
        Term::Binary(Binary::NotEqual, _) => "!=",
        Term::Binary(Binary::Less, _) => "less",
        Term::Binary(Binary::LessOrEqual, _) => "at most",
        Term::Binary(Binary::Subtract, _) => "-",
        Term::Binary(Binary::Multiply, _) => "*",
        Term::Binary(Binary::Divide, _) => "/",
        Term::Binary(Binary::Remainder, _) => "%",
        Term::If(_) => "if",
        Term::And(_) => "and",
        Term::Or(_) => "or",
        Term::Sum(_) => "sum",
        Term::Min(_) => "min",
        Term::Max(_) => "max",
    }
}
