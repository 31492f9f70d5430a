//! A proof as data, complete enough for a script to check it again.

use serde::Serialize;

use super::value_name;
use crate::analysis::linear::{Entry, LinearForm};
use crate::analysis::proof::{Argument, Slot};
use crate::model::{CellId, Model, Value};
use crate::plan::Reason;

#[derive(Serialize)]
pub struct Certificate<'a> {
    #[serde(flatten)]
    kind: Kind<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conserved: Option<Conserved<'a>>,
    /// Whether it holds only for the values that play can bring to each cell.
    narrowed: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Kind<'a> {
    Invariant(Bound<'a>),
    Pagoda(Bound<'a>),
    Modular { modulus: u32, sums: Vec<Vec<Weight<'a>>>, start: Vec<i128>, goals: Vec<Vec<i128>> },
    Congruence { cells: Vec<Class<'a>> },
    Parity { groups: Vec<Vec<&'a str>>, gap: Option<String>, marked: Vec<&'a str>, start: u64, goals: Vec<u64> },
    Twists { slots: Vec<Vec<&'a str>>, start: u64, goal: u64 },
    Exchanges { kinds: Vec<Vec<Vec<&'a str>>>, needed: u64 },
    Placing { wanted: Vec<Wanted<'a>>, ways: u64 },
}

#[derive(Serialize)]
struct Bound<'a> {
    sum: Vec<Weight<'a>>,
    start: i128,
    least_goal: i128,
    greatest_goal: i128,
}

#[derive(Serialize)]
struct Conserved<'a> {
    sum: Vec<Weight<'a>>,
    total: i128,
}

#[derive(Serialize)]
struct Weight<'a> {
    cell: &'a str,
    /// Without one, the weight multiplies the number in the cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    weight: i64,
}

#[derive(Serialize)]
struct Class<'a> {
    cell: &'a str,
    remainder: i128,
    modulus: i128,
}

#[derive(Serialize)]
struct Wanted<'a> {
    cell: &'a str,
    values: Vec<String>,
}

impl<'a> Certificate<'a> {
    /// `None` if the reason is no proof.
    pub fn of(model: &'a Model, reason: &Reason) -> Option<Self> {
        let Reason::Proof(proof) = reason else { return None };
        let name = |cell: &CellId| model.cells[cell.index()].name.as_str();
        let weight = |(&entry, &weight): (&Entry, &i64)| Weight {
            cell: name(&entry.cell()),
            value: if let Entry::Holds(cell, value) = entry { Some(value_name(model, cell, value)) } else { None },
            weight,
        };
        let weights = |sum: &LinearForm| sum.0.iter().map(weight).collect();
        let bound = |sum, start, goals: (i128, i128)| Bound {
            sum: weights(sum),
            start,
            least_goal: goals.0,
            greatest_goal: goals.1,
        };
        let count = |&(pairs, on_mark): &(u64, bool)| pairs + u64::from(on_mark);
        let named = |slots: &Vec<Slot>| slots.iter().map(|slot| slot.iter().map(name).collect()).collect();
        let want = |(cell, values): &(CellId, Vec<Value>)| Wanted {
            cell: name(cell),
            values: values.iter().map(|&value| value_name(model, *cell, value)).collect(),
        };
        let kind = match proof.argument() {
            Argument::Constant { sum, start, goals } => Kind::Invariant(bound(sum, *start, *goals)),
            Argument::Falling { sum, start, goals } => Kind::Pagoda(bound(sum, *start, *goals)),
            Argument::Remainders { sums, modulus, start, goals, .. } => {
                let rests =
                    |totals: &Vec<i128>| totals.iter().map(|total| total.rem_euclid((*modulus).into())).collect();
                let sums = sums.iter().map(weights).collect();
                Kind::Modular { modulus: *modulus, sums, start: rests(start), goals: goals.iter().map(rests).collect() }
            }
            Argument::Multiples(classes) => Kind::Congruence {
                cells: classes
                    .iter()
                    .map(|(cell, class)| Class { cell: name(cell), remainder: class.rest, modulus: class.step })
                    .collect(),
            },
            Argument::Parity { parity, start, goals } => Kind::Parity {
                groups: parity.groups.iter().map(|group| group.iter().map(name).collect()).collect(),
                gap: parity.gap.as_ref().map(|(gap, _)| value_name(model, parity.groups[0][0], *gap)),
                marked: parity.gap.iter().flat_map(|(_, marked)| marked).map(name).collect(),
                start: count(start),
                goals: goals.iter().map(count).collect(),
            },
            Argument::Twists { slots, start, goal } => Kind::Twists { slots: named(slots), start: *start, goal: *goal },
            Argument::Exchanges { kinds, needed, .. } => {
                Kind::Exchanges { kinds: kinds.iter().map(named).collect(), needed: *needed }
            }
            Argument::Placing { wanted, ways } => {
                Kind::Placing { wanted: wanted.iter().map(want).collect(), ways: *ways }
            }
        };
        let conserved = proof.conserved().map(|(sum, total)| Conserved { sum: weights(sum), total: *total });
        Some(Self { kind, conserved, narrowed: proof.is_narrowed() })
    }
}
