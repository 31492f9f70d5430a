//! A table as `rules.js` reads it, with the words of each move.

use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::pool::Pool;
use super::terms::{Terms, written};
use crate::model::{BlockId, CallId, CellId, InstanceId, Metric, Model, Phrase, Value};
use crate::notation::{Direction, Gestures, turn_caption};
use crate::report::words::plain;
use crate::runtime::{Budget, Limit};
use crate::table::{self, Change, Code, Table};

/// The script's `Table`. Cells, terms, domains and lists of codes are given by their places.
#[derive(Default, Serialize)]
pub struct Rules {
    terms: Terms,
    /// The lists of codes that tests allow and that changes map to.
    codes: Pool,
    /// Each cell's domain.
    cells: Vec<usize>,
    start: Vec<Code>,
    moves: Vec<Transition>,
    calls: Vec<Vec<Transition>>,
    goal: Option<Guard>,
    forbids: Vec<usize>,
    score: Option<usize>,
    /// Whether steps in a row by one piece are one move.
    chains: bool,
    /// Each block, and the first that looks like it.
    kinds: Vec<[Json; 2]>,
    /// Those of the moves' instances that have a transition.
    instances: Vec<Instance>,
    #[serde(skip)]
    places: HashMap<InstanceId, usize>,
}

/// Each cell that is tested with the codes that it may hold, and the conditions that must hold too.
#[derive(Serialize)]
struct Guard(Vec<[usize; 2]>, Vec<usize>);

#[derive(Serialize)]
struct Transition {
    guard: Guard,
    /// Each cell, with its new code, its map, or its source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sets: Vec<[usize; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    maps: Vec<[usize; 2]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    copies: Vec<[usize; 2]>,
    /// Each cell, with its value and its condition.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    writes: Vec<[usize; 3]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    calls: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stepped: Option<[usize; 2]>,
    cost: usize,
    /// 0 in a rule, where it means nothing.
    instance: usize,
}

/// Its words, as texts and terms; the cells that it names; and its direction, as a row and a column.
#[derive(Serialize)]
struct Instance(Vec<Json>, Vec<usize>, Option<(i32, i32)>);

impl Rules {
    pub fn of(model: &Model, table: &Table, budget: &Budget) -> Result<Self, Limit> {
        let mut rules = Self { start: table.start.clone(), chains: model.metric == Metric::Piece, ..Self::default() };
        rules.cells = table.layout.fields().iter().map(|field| rules.terms.domain(model, &field.values)).collect();
        let gestures = Gestures::new(model);
        for (turn, transition) in table.transitions.iter().enumerate() {
            budget.poll_at(turn)?;
            let instance = rules.instance(model, &gestures, transition.instance);
            let written = Transition { instance, ..rules.transition(model, transition, &transition.calls) };
            rules.moves.push(written);
        }
        for call in table.rules.iter() {
            budget.poll()?;
            let written = call.iter().map(|rule| rules.transition(model, &rule.body, &rule.calls)).collect();
            rules.calls.push(written);
        }
        rules.goal = table.goal.as_ref().map(|goal| rules.guard(model, goal));
        rules.forbids = table.forbids.iter().map(|forbid| rules.terms.add(model, forbid)).collect();
        rules.score = model.objective().map(|objective| rules.terms.add(model, &objective.term));
        let kinds = model.blocks.iter().enumerate().map(|(place, block)| [BlockId::new(place), block.kind]);
        rules.kinds = kinds.map(|pair| pair.map(|block| written(model, Value::Block(block)))).collect();
        Ok(rules)
    }

    /// The place of an instance that applies somewhere.
    pub fn place_of(&self, instance: InstanceId) -> usize {
        self.places[&instance]
    }

    fn instance(&mut self, model: &Model, gestures: &Gestures, id: InstanceId) -> usize {
        *self.places.entry(id).or_insert_with(|| {
            let instance = &model.instances[id.index()];
            let phrase = |phrase: &Phrase| match phrase {
                Phrase::Text(text) => plain(text).into(),
                Phrase::Value(term) => self.terms.add(model, term).into(),
            };
            let words = match &*instance.say {
                [] => vec![plain(&turn_caption(model, id).unwrap_or_else(|| model.instance_name(id))).into()],
                say => say.iter().map(phrase).collect(),
            };
            let cells = gestures.cells(instance).into_iter().map(CellId::index).collect();
            self.instances.push(Instance(words, cells, Gestures::named_way(instance).map(Direction::signs)));
            self.instances.len() - 1
        })
    }

    fn guard(&mut self, model: &Model, guard: &table::Guard) -> Guard {
        let tests = guard.tests.iter().map(|(cell, codes)| [cell.index(), self.codes.add(json!(codes[..]))]);
        Guard(tests.collect(), guard.residue.iter().map(|condition| self.terms.add(model, condition)).collect())
    }

    fn transition(&mut self, model: &Model, transition: &table::Transition, calls: &[CallId]) -> Transition {
        let (mut sets, mut maps, mut copies, mut writes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (cell, change) in &transition.changes {
            match change {
                Change::Set(code) => sets.push([cell.index(), *code as usize]),
                Change::Map(map) => maps.push([cell.index(), self.codes.add(json!(map[..]))]),
                Change::Copy(source) => copies.push([cell.index(), source.index()]),
            }
        }
        for write in &transition.residue {
            writes.push([write.cell.index(), self.terms.add(model, &write.value), self.terms.add(model, &write.when)]);
        }
        Transition {
            guard: self.guard(model, &transition.guard),
            sets,
            maps,
            copies,
            writes,
            calls: calls.iter().map(|call| call.index()).collect(),
            stepped: transition.stepped.map(|(from, to)| [from.index(), to.index()]),
            cost: self.terms.add(model, &transition.cost),
            instance: 0,
        }
    }
}
