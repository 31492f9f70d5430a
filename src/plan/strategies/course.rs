//! `--search iddfs`, `ucs` and `greedy`, as a course teaches them. `auto` never picks one.

use super::prelude::*;
use crate::search::{AStar, Estimator, Order, Textbook, Turn};

pub struct Course;

impl Strategy for Course {
    fn name(&self) -> &'static str {
        "a course's searches"
    }

    fn serves(&self, query: &Query) -> bool {
        matches!(query.search(), Some(Search::Iddfs | Search::Ucs | Search::Greedy))
    }

    fn prepare<'t>(&self, task: &'t Task) -> Prepared<'t> {
        let search = task.query.search().expect("it serves only named searches");
        let run = move |known: &mut Known| {
            at_width!(leanest, task, |view| {
                let path = if search == Search::Iddfs { deepen(&view, known) } else { best_first(&view, known) }?;
                path.map_or(Ok(Step::EXHAUSTED), |path| Ok(Step::Done(Outcome::Solved(view.solution(&path)?))))
            })
        };
        Ok(once(search.name(), |_| 0, run))
    }
}

/// Depth-first search within 0 moves, then 1, and so on. A round that ends shows that no solution is that short.
fn deepen<S: Packed>(view: &View<S>, known: &mut Known) -> Result<Option<Vec<S>>, Limit> {
    let (task, moves) = (view.task, view.moves());
    let mut tracer = view.tracer();
    for depth in 0..=task.query.max_moves().unwrap_or(u64::MAX) {
        let mut round = Textbook::new(Order::DepthFirst, &moves, view.start(), Some(depth), task.budget)?;
        tracer.iter_mut().for_each(|tracer| tracer.begin_round(depth));
        (round.tracer, round.prefer) = (tracer, view.preference());
        let turn = round.run(&moves, u64::MAX);
        known.note_open_list(round.largest_open);
        match turn {
            Ok(Turn::Found(path)) => return Ok(Some(path)),
            Ok(_) => return Ok(None),
            Err(Limit::Moves) => known.raise_moves(depth + 1),
            Err(limit) => return Err(limit),
        }
        tracer = round.tracer;
    }
    Err(Limit::Moves)
}

/// Uniform-cost search is A* with no heuristic, and greedy search is A* that looks at nothing else.
fn best_first<S: Packed>(view: &View<S>, known: &mut Known) -> Result<Option<Vec<S>>, Limit> {
    let (task, moves, generator) = (view.task, view.moves(), view.generator);
    let is_greedy = task.query.search() == Some(Search::Greedy);
    let heuristic: Estimator<S> = match view.estimator() {
        Some(estimate) => Box::new(estimate),
        None if is_greedy && let Some(heuristics) = task.heuristics()? => {
            Box::new(|state| generator.laid_out(state, |words| heuristics.best().distance(words)))
        }
        None => Box::new(|_| Some((0, 0))),
    };
    let mut search = AStar::new(&moves, view.start(), heuristic, task.query.max_moves(), task.budget)?;
    (search.tracer, search.is_greedy) = (view.tracer(), is_greedy);
    let turn = search.run(&moves, None, u64::MAX);
    known.note_open_list(search.largest_open);
    known.raise_moves(task.fixed_length().unwrap_or(0));
    if !is_greedy {
        known.raise_distance(search.lower_bound());
    }
    Ok(matches!(turn?, Turn::Found(_)).then(|| search.path()))
}
