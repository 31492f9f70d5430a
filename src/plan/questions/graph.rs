//! The graph of positions, for drawing. It is small, so the model itself makes it, with the user's block letters.

use indexmap::IndexMap;

use super::Question;
use crate::model::AtGoal;
use crate::plan::{Graph, Verdict};
use crate::runtime::Limit;

/// `None` if there are more than `most` positions. The question must ask for a best solution.
pub fn of(question: &mut Question, most: usize) -> Result<Option<Graph>, Limit> {
    let (model, origin) = (question.task.model, question.task.origin);
    let mut positions = IndexMap::from([(model.canonical(origin), origin.clone())]);
    let (mut moves, mut from) = (Vec::new(), 0);
    while let Some((_, position)) = positions.get_index(from) {
        question.task.budget.spend(1)?;
        for made in model.moves(&position.clone(), AtGoal::PlayOn) {
            let entry = positions.entry(model.canonical(&made.position));
            let to = entry.index();
            entry.or_insert_with(|| made.position.clone());
            moves.push((from, to, made));
        }
        if positions.len() > most {
            return Ok(None);
        }
        from += 1;
    }
    let mut best_path = Vec::new();
    if let Verdict::Solved { solution, .. } = question.verdict()? {
        let ends = solution
            .walk(model)
            .filter_map(|mut chain| positions.get_index_of(&model.canonical(&chain.pop()?.position)));
        best_path.extend(std::iter::once(0).chain(ends));
    }
    Ok(Some(Graph { positions: positions.into_values().collect(), moves, best_path }))
}
