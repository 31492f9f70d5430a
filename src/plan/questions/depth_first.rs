//! `--all --search dfs`: the solutions that any listing gives, found by plain backtracking and in the order of `prefer`.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::Question;
use crate::model::Solution;
use crate::plan::outcomes::best_paths;
use crate::plan::query::Query;
use crate::plan::scheduler::known::distance;
use crate::plan::scheduler::strategy::{Outcome, Step};
use crate::plan::task::view::at_width;
use crate::plan::{Answer, Listed, Puzzle, SolveOptions, Verdict};
use crate::runtime::{Limit, Limits};
use crate::search::{Bound, backtrack};

impl Puzzle {
    /// As [`Puzzle::solutions`], by a depth-first search. With an objective or `ordered = false` it is that very method.
    pub fn solutions_depth_first(
        &self,
        max_moves: Option<u64>,
        limits: &Limits,
        each: &mut dyn FnMut(&Solution) -> ControlFlow<()>,
    ) -> Answer<Listed> {
        if !self.model().ordered || self.model().objective().is_some() {
            return self.solutions(max_moves, limits, each);
        }
        let (first, each) =
            (SolveOptions { any: max_moves.is_some(), max_moves, ..Default::default() }, RefCell::new(each));
        self.ask(Query::Solve(first, None), limits, |question| list(question, &|solution| each.borrow_mut()(solution)))
    }

    /// Whether `auto` relies on depth-first search, as it does where every solution has the same length.
    pub(crate) fn suits_depth_first(&self, limits: &Limits) -> bool {
        let query = Query::Solve(SolveOptions::default(), None);
        self.ask(query, limits, |question| Ok(question.task.fixed_length().is_some())).result.unwrap_or(true)
    }
}

/// Depth-first search cannot tell how long a best solution is, so the question itself is answered first.
fn list(question: &mut Question, each: &dyn Fn(&Solution) -> ControlFlow<()>) -> Result<Listed, Limit> {
    let bound = match question.verdict()? {
        Verdict::Solved { solution, .. } => {
            question.task.query.max_moves().map_or(Bound::Best(distance(&solution)), Bound::Moves)
        }
        Verdict::Unsolvable(reason) => return Ok(Listed { solutions: 0, unsolvable: Some(reason) }),
    };
    let task = &question.task;
    task.method.set("dfs");
    let step = at_width!(leanest, task, |view| {
        let prefer = view.preference();
        best_paths::list(
            &view,
            |found| backtrack(&view.moves(), view.start(), bound, prefer.as_deref(), task.budget, found),
            each,
        )
    });
    let solutions = if let Step::Done(Outcome::Listed(solutions)) = step? { solutions } else { 0 };
    Ok(Listed { solutions, unsolvable: None })
}
