//! The words for proofs about whole pieces.

use itertools::Itertools;

use super::{Explanation, MOST_NAMED, listed, marks, name, value_name};
use crate::analysis::proof::Slot;
use crate::diagnostic::{counted, grouped};
use crate::model::{CellId, Model, Reader, Value};

/// `(1, 2), (3, 4) and (5, 6)`. A reader cannot check the proof without all of them.
fn slots_named(model: &Model, slots: &[Slot]) -> String {
    let slot = |slot: &Slot| match &slot[..] {
        [cell] => name(model, *cell),
        cells => format!("({})", cells.iter().map(|&cell| name(model, cell)).format(", ")),
    };
    listed(slots.iter().map(slot), "and")
}

pub fn twists(model: &Model, slots: &[Slot], start: u64, goal: u64) -> Explanation {
    let (size, mut labels) = (slots[0].len(), vec![String::new(); model.cells.len()]);
    for (twist, cell) in slots.iter().flat_map(|slot| slot.iter().enumerate()) {
        labels[cell.index()] = twist.to_string();
    }
    let values = slots.iter().flatten().map(|&cell| (model.start.cell(cell), cell)).sorted();
    let order = values.map(|(value, cell)| value_name(model, cell, value)).unique().join(", ");
    let numbers = listed((0..size).map(|twist| twist.to_string()), "and");
    let paragraphs = vec![
        format!(
            "The values in each of these lists of cells move together, as one piece: {}.",
            slots_named(model, slots)
        ),
        format!(
            "Number the cells of each list {numbers}. A piece's twist is the number of the cell that holds its earliest \
             value, the order being {order}."
        ),
        format!("Every move changes the total of the twists by a multiple of {size}, or not at all."),
        format!("At the start it is {start}, and at the goal {goal}. Their difference is no multiple of {size}."),
    ];
    Explanation { labels, paragraphs }
}

pub fn exchanges(model: &Model, kinds: &[Vec<Slot>], needed: u64) -> Explanation {
    let kinds = kinds.iter().map(|slots| slots_named(model, slots)).join("; and at ");
    let paragraphs = vec![
        format!("Whole pieces stand at {kinds}."),
        "Every move comes to an even number of exchanges of two such pieces.".into(),
        format!("To bring them all to their places takes {}, which is an odd number.", counted(needed, "exchange")),
    ];
    Explanation { labels: Vec::new(), paragraphs }
}

pub fn placing(model: &Model, wanted: &[(CellId, Vec<Value>)], ways: u64) -> Explanation {
    let need = |(cell, values): &(CellId, Vec<Value>)| {
        let values = match values.len() {
            ..=MOST_NAMED => listed(values.iter().map(|&value| value_name(model, *cell, value)), "or"),
            count => format!("one of {count} values"),
        };
        format!("{values} in {}", name(model, *cell))
    };
    let paragraphs = vec![
        format!("The goal needs {}.", listed(wanted.iter().map(need), "and")),
        format!(
            "Moves only carry values from cell to cell. The ways in which they can bring the start's values there \
             number {}, and none of them gives that.",
            grouped(ways)
        ),
    ];
    Explanation { labels: marks(model, &wanted.iter().map(|(cell, _)| *cell).collect_vec()), paragraphs }
}
