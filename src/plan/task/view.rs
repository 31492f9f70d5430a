//! A task at the width of its positions. Strategies are the same for every width; their runs are made for one.

use super::Task;
use super::compiled::Generators;
use crate::model::{AtGoal, Model, Position, Solution};
use crate::plan::query::Query;
use crate::plan::{TraceNode, TraceStep};
use crate::runtime::{Limit, List};
use crate::search::{Listed, Space, Tracer};
use crate::successors::{Generator, Moves, Packed};
use crate::table::{Code, Table};

#[derive(Clone)]
pub struct View<'t, S: Packed> {
    pub task: &'t Task<'t>,
    pub generators: &'t Generators<S>,
    pub generator: &'t Generator<S>,
    pub start: S,
}

/// Evaluates an expression with a task's [`View`], or returns the limit that stops its generators from being made.
/// A closure could not be generic over the width. The expression is compiled three times, so keep it short.
///
/// Positions are as the table lays them out. With `leanest` first they may be stored in fewer words, which only
/// [`Generator::laid_out`] can read.
macro_rules! at_width {
    ($task:expr, |$view:ident| $body:expr) => {
        $crate::plan::task::view::at_width!(laid_out, $task, |$view| $body)
    };
    ($storage:ident, $task:expr, |$view:ident| $body:expr) => {
        $crate::plan::task::compiled::each_width!($task.compiled.$storage($task.budget)?, |generators| {
            let $view = $crate::plan::task::view::View::new($task, generators);
            $body
        })
    };
}
pub(in crate::plan) use at_width;

impl<'t, S: Packed> View<'t, S> {
    pub fn new(task: &'t Task, generators: &'t Generators<S>) -> Self {
        Self { task, generators, generator: &generators.forward, start: generators.forward.pack(&task.start) }
    }

    pub fn start(&self) -> S {
        self.start.clone()
    }

    /// The moves that a solution can make.
    pub fn moves(&self) -> Moves<'t, S> {
        self.moves_of(self.generator)
    }

    /// The same with another generator, such as one without dead ends.
    pub fn moves_of<'g>(&self, generator: &'g Generator<S>) -> Moves<'g, S>
    where
        't: 'g,
    {
        let cut_offs = self.task.analyses.cut_offs.get();
        generator.moves(AtGoal::Stop, self.task.budget).avoiding(cut_offs.map(|cut_offs| cut_offs as _))
    }

    /// The generator that makes no moves to dead positions, if any are found.
    pub fn without_dead_ends(&self) -> Result<Option<Generator<S>>, Limit> {
        let table = self.task.without_dead_ends()?;
        table.map_or(Ok(None), |table| self.generator.for_table(table.clone(), self.task.budget))
    }

    /// Every goal, if they are few.
    pub fn goals(&self) -> Result<Option<Vec<S>>, Limit> {
        let is_goal = |state: &S| self.generator.is_goal(state) && !self.generator.is_forbidden(state);
        let goals =
            |all: &[Vec<Code>]| all.iter().filter_map(|codes| self.generator.try_pack(codes)).filter(is_goal).collect();
        Ok(self.task.goal_candidates()?.map(goals))
    }

    /// Packs a line of play, as far as its first goal. A step that changes nothing is left out.
    pub fn path(&self, positions: &mut dyn Iterator<Item = Vec<Code>>) -> Result<List<'t, S>, Limit> {
        let mut path = List::owning(self.moves().heap_bytes(), self.task.budget);
        for codes in positions {
            self.task.budget.poll_at(path.len() + 1)?;
            let state = self.generator.pack(&codes);
            let is_goal = self.generator.is_goal(&state);
            if path.last() != Some(&state) {
                path.push(state)?;
            }
            if is_goal {
                break;
            }
        }
        Ok(path)
    }

    /// The solution that passes through these positions.
    pub fn solution(&self, path: &[S]) -> Result<Solution, Limit> {
        super::replay::Replay { budget: self.task.budget, model: self.task.model, generator: self.generator }
            .solution(self.task.origin, path)
    }

    /// What shows a search's lists to the caller, if that was asked for.
    pub fn tracer(&self) -> Option<Tracer<'t, S>> {
        let Query::Solve(_, Some(trace)) = self.task.query else { return None };
        let (task, generator) = (self.task, self.generator);
        let shown = move |state: &S| position(&generator.unpack(state), task.table, task.model);
        let parts = move |Listed { state, parent, costs }: Listed<S>| {
            (shown(state), TraceNode { parent: parent.map(shown), costs })
        };
        Some(Tracer::new(trace.steps, move |taken, open, closed, depth_limit| {
            let ((taken, taken_node), (open, open_nodes)) = (parts(taken), open.into_iter().map(parts).unzip());
            let closed = closed.iter().map(shown).collect();
            (trace.each)(TraceStep { taken, open, closed, taken_node, open_nodes, depth_limit });
        }))
    }
}

/// The model's position with these codes. Look-alike blocks take their letters in reading order.
pub fn position(codes: &[Code], table: &Table, model: &Model) -> Position {
    model.lettered(&table.layout.position(codes))
}

/// `None` if the position holds a value that play from the table's start cannot put there.
pub fn codes(position: &Position, table: &Table, model: &Model) -> Option<Vec<Code>> {
    if model.blocks.is_empty() { table.layout.codes(position) } else { table.layout.codes(&model.canonical(position)) }
}
