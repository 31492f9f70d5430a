//! A proof in the puzzle's own terms: a label on some cells, and a few sentences that a person can check by hand.

mod json;
mod pieces;
mod sums;

use itertools::Itertools;

pub use self::json::Certificate;
use self::sums::Sums;
use super::words::plain;
use crate::analysis::linear::{Entry, LinearForm};
use crate::analysis::proof::{Argument, Class, Parity, Proof};
use crate::diagnostic::{counted, grouped};
use crate::model::{CellId, CellKind, Model, Reader, Value};
use crate::plan::{Reason, Stopped, Verdict};

/// The label of a cell that is only marked.
const MARK: &str = "x";
/// More cells or values than this are not named one by one.
const MOST_NAMED: usize = 20;

pub struct Explanation {
    /// For each of the model's cells. An empty label is none.
    pub labels: Vec<String>,
    pub paragraphs: Vec<String>,
}

impl Explanation {
    pub fn of(model: &Model, proof: &Proof) -> Self {
        let mut explanation = match proof.argument() {
            Argument::Constant { sum, start, goals } => {
                Sums::of(model, std::slice::from_ref(sum)).constant(*start, *goals)
            }
            Argument::Falling { sum, start, goals } => Sums::falling(model, sum, *start, *goals),
            Argument::Remainders { sums, modulus, start, goals, is_exact } => {
                Sums::of(model, sums).remainders(*modulus, start, goals, *is_exact)
            }
            Argument::Multiples(classes) => multiples(model, classes),
            Argument::Parity { parity: claim, start, goals } => parity(model, claim, *start, goals),
            Argument::Twists { slots, start, goal } => pieces::twists(model, slots, *start, *goal),
            Argument::Exchanges { kinds, needed, .. } => pieces::exchanges(model, kinds, *needed),
            Argument::Placing { wanted, ways } => pieces::placing(model, wanted, *ways),
        };
        if let Some((sum, total)) = proof.conserved() {
            explanation.paragraphs.insert(0, conserved(model, sum, *total));
        }
        if proof.is_narrowed() {
            let assumed = "This leaves out the values that no play can bring to a cell, and the moves that need them; \
                           `solve show --table` lists those that remain.";
            explanation.paragraphs.push(assumed.into());
        }
        explanation
    }
}

/// The labels to draw with a verdict, if it has a proof that needs any.
pub fn labels(model: &Model, result: &Result<Verdict, Stopped>) -> Option<Vec<String>> {
    let Ok(Verdict::Unsolvable(Reason::Proof(proof))) = result else { return None };
    Some(Explanation::of(model, proof).labels).filter(|labels| labels.iter().any(|label| !label.is_empty()))
}

/// Why there is no solution, when a cell can never hold any of the values that the goal allows there.
pub fn out_of_reach(model: &Model, cell: CellId, values: &[Value]) -> String {
    let needed = match values {
        [_, .., last] if values.len() > MOST_NAMED => {
            format!("one of {} values, such as {}", values.len(), value_name(model, cell, *last))
        }
        _ => listed(values.iter().map(|&value| value_name(model, cell, value)), "or"),
    };
    let place = if model.cells[cell.index()].kind == CellKind::Board { "cell " } else { "" };
    format!("The goal needs {place}{} to be {needed}, and no sequence of moves can make it so.", name(model, cell))
}

fn name(model: &Model, cell: CellId) -> String {
    plain(&model.cells[cell.index()].name).into()
}

fn value_name(model: &Model, cell: CellId, value: Value) -> String {
    let name = if model.is_empty(cell, value) { "empty".into() } else { plain(&model.value_name(value)).into() };
    // A proof is of canonical positions, where a block stands on its first cell, and for all that look like it.
    let block = match value {
        Value::Block(block) => block,
        Value::Covered => return "a part of a block other than its first cell".into(),
        _ => return name,
    };
    let has_look_alike = model.blocks.iter().filter(|other| other.kind == block).count() > 1;
    let which = if has_look_alike { format!("a block like {name}") } else { name };
    if model.blocks[block.index()].shape.len() > 1 { format!("the first cell of {which}") } else { which }
}

/// `a, b and c`. Unlike a message's list it is never cut short, as a proof is checked against all of it.
fn listed(items: impl IntoIterator<Item = String>, last: &str) -> String {
    match &items.into_iter().collect_vec()[..] {
        [rest @ .., end] if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        few => few.concat(),
    }
}

/// The cells' names, or how many they are.
fn named(model: &Model, cells: &[CellId]) -> String {
    match cells.len() {
        ..=MOST_NAMED => listed(cells.iter().map(|&cell| name(model, cell)), "and"),
        count => counted(count, "cell"),
    }
}

fn odd_or_even(total: i128) -> &'static str {
    if total % 2 == 0 { "even" } else { "odd" }
}

fn is_whole_board(model: &Model, cells: &[CellId]) -> bool {
    model.board.as_ref().is_some_and(|board| board.cells().eq(cells.iter().copied()))
}

fn marks(model: &Model, cells: &[CellId]) -> Vec<String> {
    let mut labels = vec![String::new(); model.cells.len()];
    for cell in cells {
        labels[cell.index()] = MARK.into();
    }
    labels
}

/// The sum counts one value in every cell, or adds up all numbers.
fn conserved(model: &Model, sum: &LinearForm, total: i128) -> String {
    let what = match sum.0.keys().next() {
        Some(&Entry::Holds(cell, value)) => format!("how many cells {}", holding(model, cell, value)),
        _ => format!("the total of {}", named(model, &sum.0.keys().map(|entry| entry.cell()).collect_vec())),
    };
    format!("No move changes {what}. It is always {}, which decides what the goal leaves open.", grouped(total))
}

/// `hold peg`, or `are empty`.
fn holding(model: &Model, cell: CellId, value: Value) -> String {
    if model.is_empty(cell, value) { "are empty".into() } else { format!("hold {}", value_name(model, cell, value)) }
}

fn multiples(model: &Model, classes: &[(CellId, Class)]) -> Explanation {
    let describe = |class: Class| match (class.rest, class.step) {
        (rest, 0) => grouped(rest),
        (rest, 2) => format!("an {} number", odd_or_even(rest)),
        (0, step) => format!("a multiple of {}", grouped(step)),
        (rest, step) => format!("{} more than a multiple of {}", grouped(rest), grouped(step)),
    };
    let claims = classes.iter().map(|(_, class)| *class).unique().map(|class| {
        let cells = classes.iter().filter(|claim| claim.1 == class).map(|claim| claim.0).collect_vec();
        format!("{} {} {}", named(model, &cells), if cells.len() == 1 { "holds" } else { "each hold" }, describe(class))
    });
    let goal = model.goal.as_ref().expect("a proof is about a goal");
    let placed =
        goal.placed.iter().find(|&&(cell, value)| classes.iter().any(|claim| claim.0 == cell && !claim.1.holds(value)));
    let ending = match (placed, &goal.when_text) {
        (Some(&(cell, value)), _) => {
            format!("The goal needs {} in {}.", value_name(model, cell, value), name(model, cell))
        }
        (None, when) => {
            format!("The goal, `{}`, holds for no such numbers.", plain(when.as_deref().unwrap_or("when").trim()))
        }
    };
    let paragraphs = vec![
        format!("At the start, {}.", claims.format("; ")),
        "From such numbers every move makes only such numbers, so that stays true.".into(),
        ending,
    ];
    Explanation { labels: Vec::new(), paragraphs }
}

fn parity(model: &Model, parity: &Parity, start: (u64, bool), goals: &[(u64, bool)]) -> Explanation {
    let read = |group: &Vec<CellId>| {
        if is_whole_board(model, group) {
            "the board row by row".into()
        } else if group.len() > MOST_NAMED {
            format!("the {} from {} on", named(model, group), name(model, group[0]))
        } else {
            named(model, group)
        }
    };
    let cells = || parity.groups.iter().flatten().copied();
    let canonical = model.canonical(&model.start);
    let held = cells().map(|cell| (canonical.cell(cell), cell));
    let order = if cells().all(|cell| model.start.cell(cell).number().is_some()) {
        let has_gap = cells().any(|cell| model.is_empty(cell, model.start.cell(cell)));
        if has_gap { ", taking empty as 0".into() } else { String::new() }
    } else {
        let values = held.sorted().map(|(value, cell)| value_name(model, cell, value)).unique();
        format!(", the order being {}", values.format(", "))
    };
    let groups = parity.groups.iter().map(read).join("; then read ");
    let each = if parity.groups.len() > 1 { " within each list" } else { "" };
    let mut count = format!("Read {groups}, and count the pairs that are out of order{each}{order}.");
    let moves = match &parity.gap {
        None => "Every move comes to an even number of exchanges, so it changes that count by an even number.".into(),
        Some((gap, marked)) => {
            let cell = parity.groups[0][0];
            let is_gap = model.is_empty(cell, *gap) && model.cells[cell.index()].kind == CellKind::Board;
            let gap = if is_gap { "the gap".into() } else { value_name(model, cell, *gap) };
            count += &format!(" Add 1 if {gap} is on a marked cell ({}).", named(model, marked));
            format!(
                "A move changes the pairs by an odd number just when it takes {gap} onto or off the marked cells, \
                 so it changes the total by an even number."
            )
        }
    };
    let total = |(pairs, on_mark): (u64, bool)| match parity.gap {
        None => grouped(pairs),
        Some(_) => format!("{} + {}", grouped(pairs), u8::from(on_mark)),
    };
    let at_start = i128::from(start.0) + i128::from(start.1);
    let at_goal = match goals {
        [only] => format!("At the goal it is {}, which is {}.", total(*only), odd_or_even(at_start + 1)),
        _ => format!("At every goal it is {}.", odd_or_even(at_start + 1)),
    };
    Explanation {
        labels: parity.gap.as_ref().map_or(Vec::new(), |(_, marked)| marks(model, marked)),
        paragraphs: vec![
            count,
            moves,
            format!("At the start it is {}, which is {}. {at_goal}", total(start), odd_or_even(at_start)),
        ],
    }
}
