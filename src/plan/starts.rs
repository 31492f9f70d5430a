//! Many starts that share one board, rules and goal. Their space is searched once, and not once for each.
//!
//! The table is not narrowed, since that keeps only what one start can reach.

use std::sync::Arc;

use super::task::compiled::{AnyWidth, Generators, each_width};
use super::task::view;
use crate::analysis::{Classes, Flow, Group, Potential, Sums, Tokens, goal_candidates};
use crate::model::{AtGoal, Metric, Model, Position};
use crate::runtime::{Budget, Fuel, Limit, List, Threshold};
pub use crate::search::Solutions;
use crate::search::{Predecessors, Space, retrograde};
use crate::successors::{Packed, Wide};
use crate::table::{Code, Table};

/// Each of these takes a second or two.
const MOST_MOVES: usize = 1 << 23;
const MOST_POSITIONS: Threshold<usize> = Threshold { usual: 1 << 20, shrunk: 1 << 9 };
const MOST_GOALS: Threshold<usize> = Threshold { usual: 1 << 16, shrunk: 1 << 6 };

/// Hands over each start.
pub type EachStart<'a> = dyn FnMut(&Position) -> Result<(), Limit> + 'a;

pub struct SharedSpace<'a> {
    model: &'a Model,
    table: Arc<Table>,
    generators: AnyWidth,
    budget: &'a Budget,
}

/// Some starts that have a solution.
pub struct Solvable<'a> {
    pub solutions: List<'a, Solutions>,
    /// Each one's words in turn.
    words: List<'a, u64>,
}

impl<'a> SharedSpace<'a> {
    /// The model's own start plays no part but as a sample of the others. It must have no objective.
    pub fn new(model: &'a Model, budget: &'a Budget) -> Result<Self, Limit> {
        let table = Arc::new(Table::of(model, budget)?);
        Ok(Self { model, generators: AnyWidth::new(&table, None, budget)?, table, budget })
    }

    /// All the solvable ones among some different starts, unless they lead to too many positions.
    pub fn among(&self, starts: &dyn Fn(&mut EachStart) -> Result<(), Limit>) -> Result<Option<Solvable<'a>>, Limit> {
        let solvable = each_width!(&self.generators, |generators| self.search_among(generators, starts));
        self.budget.poisoned().map_or(solvable, Err)
    }

    /// The starts that a search from the goals meets, if the moves can be reversed and the goals are few. It may miss
    /// some: it ends when it has grown large, and takes only goals with the pieces of the model's start.
    pub fn near_goals(&self, is_start: &dyn Fn(&Position) -> bool) -> Result<Option<Solvable<'a>>, Limit> {
        if self.table.metric == Metric::Piece || self.table.has_rules() {
            return Ok(None);
        }
        each_width!(&self.generators, |generators| self.search_backward(generators, is_start))
    }

    pub fn position(&self, solvable: &Solvable, place: usize) -> Position {
        self.read(&solvable.words[place * self.table.layout.words()..])
    }

    fn read(&self, words: &[u64]) -> Position {
        view::position(&self.table.layout.unpack(words), &self.table, self.model)
    }

    fn none_solvable(&self) -> Solvable<'a> {
        Solvable { solutions: List::new(self.budget), words: List::new(self.budget) }
    }

    fn add(&self, solvable: &mut Solvable, words: &[u64], solutions: Solutions) -> Result<(), Limit> {
        solvable.words.reserve(words.len())?.extend(&words[..self.table.layout.words()]);
        solvable.solutions.push(solutions)
    }

    fn search_among<S: Packed>(
        &self,
        generators: &Generators<S>,
        each_start: &dyn Fn(&mut EachStart) -> Result<(), Limit>,
    ) -> Result<Option<Solvable<'a>>, Limit> {
        let space = generators.forward.moves(AtGoal::Stop, self.budget);
        let mut starts = List::owning(space.heap_bytes(), self.budget);
        each_start(&mut |start| starts.push(generators.forward.pack(&codes(start, &self.table, self.model))))?;
        let Some((_, graph)) = Predecessors::of(&space, &starts, AtGoal::Stop, MOST_MOVES, self.budget)? else {
            return Ok(None);
        };
        let mut solvable = self.none_solvable();
        retrograde(&graph, graph.goals.clone(), self.budget, &mut |&id, solutions| {
            if let Some(start) = starts.get(id as usize) {
                self.add(&mut solvable, start.words(), solutions)?;
            }
            Ok(true)
        })?;
        Ok(Some(solvable))
    }

    fn search_backward<S: Packed>(
        &self,
        generators: &Generators<S>,
        is_start: &dyn Fn(&Position) -> bool,
    ) -> Result<Option<Solvable<'a>>, Limit> {
        let (table, budget, forward) = (&*self.table, self.budget, &generators.forward);
        let Some(backward) = generators.backward(budget)? else { return Ok(None) };
        let tokens = Flow::of(table, budget)?.map(|flow| Tokens::of(flow.into(), &table.layout, &table.start));
        let Some(goals) = goal_candidates(table, tokens.as_ref(), budget.threshold(MOST_GOALS), budget)? else {
            return Ok(None);
        };
        let goals = goals.iter().map(|goal| forward.pack(goal));
        let goals = goals.filter(|goal| forward.is_goal(goal) && !forward.is_forbidden(goal)).collect();
        // Where each move takes a peg, say, no start lies deeper than the model's own.
        let length = Potential::of(table, &Sums::of(table), budget)?.and_then(|it| it.steps_to_goal(&table.start));
        let (mut solvable, mut met) = (self.none_solvable(), 0);
        retrograde(&backward.single_steps(budget), goals, budget, &mut |state, solutions| {
            if is_start(&self.read(state.words())) {
                self.add(&mut solvable, state.words(), solutions)?;
            }
            met += 1;
            Ok(met < budget.threshold(MOST_POSITIONS) && length.is_none_or(|length| solutions.distance.1 <= length))
        })?;
        Ok(Some(solvable))
    }
}

fn codes(start: &Position, table: &Table, model: &Model) -> Vec<Code> {
    view::codes(start, table, model).expect("a start's values are in range")
}

/// The classes of starts under the symmetries of the rules and the goal, such as an exchange of two tubes.
pub struct StartClasses<'a> {
    model: &'a Model,
    table: Table,
    classes: Classes<Wide>,
}

impl<'a> StartClasses<'a> {
    pub fn new(model: &'a Model, budget: &Budget) -> Result<Self, Limit> {
        let table = Table::undivided(model, &Table::of(model, budget)?.layout, budget)?;
        let group = Group::of(&table, None, &Fuel::new(Group::QUICK_LOOK, budget));
        Ok(Self { model, classes: Classes::of(&group, budget)?, table })
    }

    /// What a start has in common with the others of its class, and with no more.
    pub fn of(&self, start: &Position, budget: &Budget) -> Result<Vec<u64>, Limit> {
        let mut class = [Wide::pack(&codes(start, &self.table, self.model), &self.table.layout)];
        match &self.classes {
            Classes::Orbits(orbits) => class[0] = orbits.canonical(&class[0]),
            Classes::Searched(images) => Fuel::unlimited(budget, |fuel| images.lower(&mut class, fuel))?,
        }
        Ok(class[0].words().to_vec())
    }
}
