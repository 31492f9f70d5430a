//! Sorts the transitions by what they do, putting together again an instance that the compiler took apart by cases.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::analysis::Flow;
use crate::analysis::flow::Carry;
use crate::model::{CellId, Value};
use crate::runtime::Budget;
use crate::sweep::Declined;
use crate::table::{Code, Layout, Table, Transition};

/// The cell that a written value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub cell: CellId,
    /// If the value changes on its way: what it becomes, for each code of that cell.
    pub turn: Option<Vec<Value>>,
}

/// The cells that a transition writes, in order, each with the origin of its new value.
pub type Action = Vec<(CellId, Origin)>;

type Case<'a> = (&'a Transition, &'a Vec<Carry>);

/// Each different thing that the transitions do, and the transitions that do it.
pub fn actions<'t>(
    table: &'t Table,
    flow: &Flow,
    budget: &Budget,
) -> Result<IndexMap<Action, Vec<&'t Transition>>, Declined> {
    if flow.is_exact.contains(&false) {
        return Err(Declined::NotPermutations);
    }
    let mut actions: IndexMap<Action, Vec<&Transition>> = IndexMap::new();
    let all = table.transitions.iter().zip(&flow.transitions).collect_vec();
    for cases in all.chunk_by(|a, b| a.0.instance == b.0.instance) {
        budget.poll()?;
        let common = common_action(cases, &table.layout);
        for &case in cases {
            let action = common.clone().or_else(|| common_action(&[case], &table.layout));
            actions.entry(action.ok_or(Declined::NotPermutations)?).or_default().push(case.0);
        }
    }
    Ok(actions)
}

/// One action that does what each of these transitions does, where that transition applies.
fn common_action(cases: &[Case], layout: &Layout) -> Option<Action> {
    let carries = || cases.iter().flat_map(|(_, carries)| *carries);
    let moving = carries().filter(|carry| carry.pairs().any(|pair| carry.moves(pair)));
    let written = moving.map(|carry| carry.to).sorted().dedup().collect_vec();
    let origin = |cell: CellId, source: CellId| {
        let field = &layout[source];
        let mut turn = vec![None; field.values.len() as usize];
        for &case in cases {
            for code in case.0.guard.allowed(source, layout) {
                let value = layout[cell].value_of(after(case, cell, (source, code), layout)?);
                if *turn[code as usize].get_or_insert(value) != value {
                    return None;
                }
            }
        }
        let turn = field.values.values().zip(turn).map(|(own, turned)| turned.unwrap_or(own)).collect_vec();
        let is_turned = !field.values.values().eq(turn.iter().copied());
        turn.iter().all_unique().then(|| Origin { cell: source, turn: is_turned.then_some(turn) })
    };
    let action = written.iter().map(|&cell| {
        let likeliest = carries().find(|carry| carry.to == cell).map(|carry| carry.from);
        Some((cell, likeliest.iter().chain(&written).find_map(|&source| origin(cell, source))?))
    });
    action.collect::<Option<Action>>().filter(|action| action.iter().map(|(_, origin)| origin.cell).all_unique())
}

/// What a transition leaves in a cell, if it is enough to know the code that one cell held.
fn after((transition, carries): Case, cell: CellId, (source, code): (CellId, Code), layout: &Layout) -> Option<Code> {
    transition.known_after(cell, layout).or_else(|| match carries.iter().find(|carry| carry.to == cell) {
        Some(carry) => carry.image.get(code as usize).copied().flatten().filter(|_| carry.from == source),
        None => (source == cell).then_some(code),
    })
}
