//! Turns the model's instances into transitions, over every value that the cells are declared to hold.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Change, Codes, Guard, Layout, Transition};
use crate::model::{BlockId, CellId, CellKind, Domain, InstanceId, Model, Slide, Term, Value, Write};
use crate::runtime::{Budget, Limit};

/// An instance becomes at most this many transitions by cases. Past that, its residue is cheaper than more transitions.
const MOST_CASES: usize = 64;
/// All instances together get about this many cases.
const CASE_BUDGET: usize = 1 << 18;
/// A condition on more cells than this is never taken apart by cases.
const WIDEST_SPLIT: usize = 12;

/// The declared values of each cell. With blocks, these are the values of canonical positions.
pub fn layout(model: &Model) -> Layout {
    let kinds = model.blocks.iter().map(|block| block.kind).unique().map(Value::Block);
    let with_blocks = (!model.blocks.is_empty())
        .then(|| Domain::of(model.cells[0].domain.values().chain([Value::Covered]).chain(kinds).collect()));
    Layout::new(model.cells.iter().map(|cell| match (cell.kind, &with_blocks) {
        (CellKind::Board, Some(domain)) => domain.clone(),
        _ => cell.domain.clone(),
    }))
}

/// `None` if the model has no goal, or it is found never to hold.
pub fn goal(model: &Model, layout: &Layout) -> Option<Guard> {
    let goal = model.goal.as_ref()?;
    let mut guard = Guard { tests: Vec::new(), residue: vec![goal.when.clone()] };
    let mut anchored: Vec<BlockId> = Vec::new();
    for &(cell, value) in goal.placed.iter().sorted() {
        let canonical = match value {
            Value::Block(block) if anchored.contains(&block) => Value::Covered,
            Value::Block(block) => {
                anchored.push(block);
                value
            }
            _ => value,
        };
        guard.require(cell, layout[cell].code_of(canonical)?, layout)?;
    }
    guard.settled(layout)
}

/// The transitions of every instance, in instance order.
pub fn transitions(model: &Model, layout: &Layout, budget: &Budget) -> Result<Vec<Transition>, Limit> {
    let most_cases = (CASE_BUDGET / model.instances.len().max(1)).min(MOST_CASES);
    let mut transitions = Vec::new();
    for instance in model.instance_ids() {
        for draft in drafts(model, instance, layout) {
            budget.poll()?;
            let Some(transition) = draft.settled(layout) else { continue };
            transitions.try_reserve(MOST_CASES).or(Err(Limit::Memory))?;
            let (before, mut allowance) =
                (transitions.len(), Allowance { tries: 4 * most_cases, transitions: most_cases.max(1) });
            if by_cases(&transition, layout, &mut allowance, &mut transitions).is_none() {
                transitions.truncate(before);
                transitions.push(transition);
            }
        }
    }
    Ok(transitions)
}

/// The instance with everything still in the residue: once for each piece that may step, or place that its block may
/// leave.
fn drafts(model: &Model, id: InstanceId, layout: &Layout) -> Vec<Transition> {
    let instance = &model.instances[id.index()];
    let mut base = Transition {
        instance: id,
        guard: Guard { tests: Vec::new(), residue: vec![instance.guard.clone()] },
        changes: Vec::new(),
        residue: instance.writes.clone(),
        cost: instance.cost.clone(),
        stepped: None,
    };
    if base.guard.range(&instance.cost, layout).may_be_no_number() {
        base.guard.residue.push(Term::sum([instance.cost.clone()]).has_value());
    }
    if let Some(slide) = instance.slide {
        // Look-alike blocks have the same moves, so the first of each kind stands for all.
        let anchors = model.cell_ids().filter(|_| model.blocks[slide.block.index()].kind == slide.block);
        return anchors.filter_map(|anchor| slid(&base, slide, anchor, model, layout)).collect();
    }
    let mut drafts = Vec::new();
    for stepper in &instance.steppers {
        let mut draft = Transition { stepped: Some((stepper.from, stepper.to)), ..base.clone() };
        draft.guard.residue.push(stepper.when.clone());
        drafts.push(draft);
        base.guard.residue.push(stepper.when.clone().negated());
    }
    drafts.push(base);
    drafts
}

/// The transition that slides a block from one anchor, if it fits the board before and after.
fn slid(base: &Transition, slide: Slide, anchor: CellId, model: &Model, layout: &Layout) -> Option<Transition> {
    let board = model.board.as_ref().filter(|board| anchor.index() < board.spots.len())?;
    let footprint = |anchor: CellId| -> Option<Vec<CellId>> {
        model.blocks[slide.block.index()].shape.iter().map(|&by| board.offset(anchor, by)).collect()
    };
    let (before, after) = (footprint(anchor)?, footprint(board.offset(anchor, slide.by)?)?);
    let code = |cell: CellId, footprint: &[CellId]| {
        layout[cell].code_of(match footprint.binary_search(&cell) {
            Ok(0) => Value::Block(slide.block),
            Ok(_) => Value::Covered,
            Err(_) => model.empty(),
        })
    };
    let mut transition = Transition { stepped: Some((anchor, after[0])), ..base.clone() };
    for &cell in before.iter().merge(&after).dedup() {
        transition.guard.require(cell, code(cell, &before)?, layout)?;
        transition.changes.push((cell, Change::Set(code(cell, &after)?)));
    }
    Some(transition)
}

/// What taking one transition apart may still use.
struct Allowance {
    tries: usize,
    /// Cases that have yet to be taken apart count too, so that a hopeless split stops early.
    transitions: usize,
}

/// Adds transitions that together equal this one and have less residue, by trying each value of the cells that it
/// reads. Gives up when the allowance runs out.
fn by_cases(
    transition: &Transition,
    layout: &Layout,
    allowance: &mut Allowance,
    transitions: &mut Vec<Transition>,
) -> Option<()> {
    let Some(cell) = most_read(transition, layout) else {
        transitions.push(transition.clone());
        return Some(());
    };
    // Values that leave the same transition behind stay together, so that `!=` costs one transition and not one for
    // each value.
    let mut cases: IndexMap<Transition, Codes, foldhash::fast::FixedState> = IndexMap::default();
    for code in Some(transition.guard.allowed(cell, layout)).filter(|codes| codes.len() <= MOST_CASES)? {
        allowance.tries = allowance.tries.checked_sub(1)?;
        let mut case = transition.clone();
        case.guard.require(cell, code, layout)?;
        let Some(mut case) = case.settled(layout) else { continue };
        case.guard.tests.retain(|(tested, _)| *tested != cell);
        cases.entry(case).or_default().push(code);
        (cases.len() <= allowance.transitions).then_some(())?;
    }
    allowance.transitions = allowance.transitions + 1 - cases.len();
    for (mut case, codes) in cases {
        case.guard.restrict(cell, codes, layout)?;
        by_cases(&case, layout, allowance, transitions)?;
    }
    Some(())
}

/// The undecided cell that the most parts of the residue read, of those parts that cases can remove.
fn most_read(transition: &Transition, layout: &Layout) -> Option<CellId> {
    let read_by = |write: &Write| [write.value.cells(), write.when.cells()].concat();
    let parts = transition.guard.residue.iter().map(Term::cells).chain(transition.residue.iter().map(read_by));
    let removable =
        parts.filter(|cells| cells.len() <= WIDEST_SPLIT && cells.iter().all(|&cell| layout[cell].is_narrow()));
    let undecided = removable.flatten().filter(|&cell| transition.guard.known(cell, layout).is_none());
    undecided.sorted().dedup_with_count().min_by_key(|&(count, _)| std::cmp::Reverse(count)).map(|(_, cell)| cell)
}
