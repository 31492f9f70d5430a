//! Sorts the transitions by what they do, putting together again an instance that the compiler took apart by cases.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Origin, origins};
use crate::model::{CellId, Value};
use crate::sweep::Declined;
use crate::table::{Code, Guard, Layout, Table, Transition};

/// The cells that a transition writes, in order, each with the origin of its new value.
pub type Action = Vec<(CellId, Origin)>;

/// Each different thing that the transitions do, and the guards under which they do it.
pub fn actions(table: &Table) -> Result<IndexMap<Action, Vec<&Guard>>, Declined> {
    let layout = &table.layout;
    let mut actions: IndexMap<Action, Vec<&Guard>> = IndexMap::new();
    for cases in table.transitions.chunk_by(|a, b| a.instance == b.instance) {
        if cases.iter().any(|transition| !transition.guard.residue.is_empty()) {
            return Err("a row's condition compares cells".into());
        }
        let own = |transition: &Transition| {
            origins(transition, layout).into_iter().map(|(cell, origin)| Some((cell, origin?))).collect()
        };
        let each: Vec<Action> = (cases.iter().map(own).collect::<Option<_>>())
            .or_else(|| Some(vec![common_action(cases, layout)?; cases.len()]))
            .filter(|each| each.iter().flatten().all(|(cell, _)| layout[*cell].bits > 0))
            .ok_or("a row does more than move values about")?;
        each.into_iter()
            .zip(cases)
            .for_each(|(action, transition)| actions.entry(action).or_default().push(&transition.guard));
    }
    Ok(actions)
}

/// One action that does what each of these transitions does, where that transition applies.
fn common_action(cases: &[Transition], layout: &Layout) -> Option<Action> {
    let traced = cases.iter().map(|transition| (transition, origins(transition, layout))).collect_vec();
    let written = traced.iter().flat_map(|(_, origins)| origins).map(|(cell, _)| *cell).sorted().dedup().collect_vec();
    let origin = |cell: CellId, source: CellId| {
        let field = &layout[source];
        let mut turn = vec![None; field.values.len() as usize];
        for (transition, origins) in &traced {
            for code in transition.guard.allowed(source, layout) {
                let value = after(transition, origins, cell, (source, code), layout)?;
                (*turn[code as usize].get_or_insert(value) == value).then_some(())?;
            }
        }
        let turn = field.values.values().zip(turn).map(|(own, turned)| turned.unwrap_or(own)).collect_vec();
        turn.iter().all_unique().then(|| Origin::turning(source, turn, layout))
    };
    let action = written.iter().map(|&cell| Some((cell, written.iter().find_map(|&source| origin(cell, source))?)));
    action.collect::<Option<Action>>().filter(|action| action.iter().map(|(_, origin)| origin.cell).all_unique())
}

/// What a transition leaves in a cell, if it is enough to know the code that one cell held.
fn after(
    transition: &Transition,
    origins: &[(CellId, Option<Origin>)],
    cell: CellId,
    (source, code): (CellId, Code),
    layout: &Layout,
) -> Option<Value> {
    if let Some(known) = transition.known_after(cell, layout) {
        return Some(layout[cell].value_of(known));
    }
    let unwritten = Some(Origin { cell, turn: None });
    let origin = origins.iter().find(|(written, _)| *written == cell).map_or(&unwritten, |(_, origin)| origin);
    let turn = &origin.as_ref().filter(|origin| origin.cell == source)?.turn;
    Some(turn.as_ref().map_or_else(|| layout[source].value_of(code), |turn| turn[code as usize]))
}
