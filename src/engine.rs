//! The searches without a spec, over a state type of your own.
//!
//! Give a [`Problem`] a start, a goal test and a successor function. Each search returns an [`Answer`] whose result
//! is a path, or `None` once every state that can be reached has been tried, or what was known when one of the
//! [`Limits`] stopped it.
//!
//! ```
//! use puzzlespec::engine::Problem;
//! use puzzlespec::{Limit, Limits};
//!
//! // From 1 to 10, by adding one or doubling.
//! let problem = Problem::new(1u64, |&n| n == 10, |&n| [n + 1, 2 * n]);
//! let path = problem.breadth_first(&Limits::default()).result?.expect("adding one gets there");
//! assert_eq!(path.states, [1, 2, 4, 5, 10]);
//!
//! // No search can show that counting up never reaches 0, so this one stops without a verdict.
//! let endless = Problem::new(1u64, |&n| n == 0, |&n| [n + 1]);
//! let limits = Limits { nodes: Some(1000), ..Limits::default() };
//! assert_eq!(endless.depth_first(&limits).result.unwrap_err().limit, Limit::Nodes);
//! # Ok::<(), puzzlespec::Stopped>(())
//! ```

use std::hash::Hash;

use crate::model::Cost;
use crate::plan::{Answer, Stats, Stopped};
use crate::runtime::{Budget, Limits};
use crate::search::{AStar, Order, Space, Textbook, Turn};

/// Hands over each state one move away, with the move's cost.
type Successors<'a, S> = dyn Fn(&S, &mut dyn FnMut(S, u64)) + 'a;

/// A start, a goal test and a successor function.
///
/// Both functions must give the same result whenever they are given the same state. The searches run on the
/// calling thread, and keep every state that they meet.
pub struct Problem<'a, S> {
    start: S,
    rules: Rules<'a, S>,
}

struct Rules<'a, S> {
    is_goal: Box<dyn Fn(&S) -> bool + 'a>,
    successors: Box<Successors<'a, S>>,
    heap_bytes: usize,
}

/// A way from the start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path<S> {
    /// The start, then the state after each move. Only the last is a goal.
    pub states: Vec<S>,
    /// The sum of its moves' costs. Where several moves join two states, the cheapest counts.
    pub cost: Cost,
}

impl<S> Path<S> {
    /// How many moves it has.
    pub fn moves(&self) -> usize {
        self.states.len().saturating_sub(1)
    }
}

impl<'a, S: Clone + Eq + Hash> Problem<'a, S> {
    /// A problem in which every move costs 1. `successors` gives the states one move away, in the order to try them.
    pub fn new<I: IntoIterator<Item = S>>(
        start: S,
        is_goal: impl Fn(&S) -> bool + 'a,
        successors: impl Fn(&S) -> I + 'a,
    ) -> Self {
        Self::with_costs(start, is_goal, move |state| successors(state).into_iter().map(|next| (next, 1)))
    }

    /// A problem whose `successors` gives each state with the cost of the move to it, which may be 0.
    pub fn with_costs<I: IntoIterator<Item = (S, u64)>>(
        start: S,
        is_goal: impl Fn(&S) -> bool + 'a,
        successors: impl Fn(&S) -> I + 'a,
    ) -> Self {
        let successors = move |state: &S, each: &mut dyn FnMut(S, u64)| {
            successors(state).into_iter().for_each(|(next, cost)| each(next, cost));
        };
        Self { start, rules: Rules { is_goal: Box::new(is_goal), successors: Box::new(successors), heap_bytes: 0 } }
    }

    /// Says how many bytes a typical state owns on the heap, so that [`Limits::memory`] counts them too.
    #[must_use]
    pub fn heap_bytes(mut self, bytes: usize) -> Self {
        self.rules.heap_bytes = bytes;
        self
    }

    /// Finds some path, as `--search dfs` does: the open list is a stack, and a state's first successor comes off
    /// first.
    pub fn depth_first(&self, limits: &Limits) -> Answer<Option<Path<S>>> {
        self.textbook("dfs", Order::DepthFirst, limits)
    }

    /// Finds a path with the fewest moves, whatever they cost, as `--search bfs` does.
    pub fn breadth_first(&self, limits: &Limits) -> Answer<Option<Path<S>>> {
        self.textbook("bfs", Order::BreadthFirst, limits)
    }

    /// Finds a path of the least cost and, among those, the fewest moves.
    ///
    /// That holds so long as `estimate` never exceeds the least cost from a state to a goal. `|_| 0` always will do.
    pub fn a_star(&self, estimate: impl Fn(&S) -> u64, limits: &Limits) -> Answer<Option<Path<S>>> {
        self.answer("astar", limits, |budget| {
            let heuristic = Box::new(|state: &S| Some((estimate(state).into(), 0)));
            let mut search = AStar::new(&self.rules, self.start.clone(), heuristic, None, budget)?;
            let turn = search.run(&self.rules, None, u64::MAX);
            let turn = turn.map_err(|limit| Stopped { at_least: search.lower_bound().0, ..limit.into() })?;
            Ok(matches!(turn, Turn::Found(_)).then(|| search.path()))
        })
    }

    fn textbook(&self, name: &'static str, order: Order, limits: &Limits) -> Answer<Option<Path<S>>> {
        self.answer(name, limits, |budget| {
            let mut search = Textbook::new(order, &self.rules, self.start.clone(), None, budget)?;
            match search.run(&self.rules, u64::MAX) {
                Ok(Turn::Found(states)) => Ok(Some(states)),
                Ok(_) => Ok(None),
                Err(limit) => Err(Stopped { none_within: search.fewest_moves().checked_sub(1), ..limit.into() }),
            }
        })
    }

    fn answer(
        &self,
        search: &'static str,
        limits: &Limits,
        run: impl FnOnce(&Budget) -> Result<Option<Vec<S>>, Stopped>,
    ) -> Answer<Option<Path<S>>> {
        let budget = Budget::new(limits);
        let result = run(&budget).map(|found| found.map(|states| self.priced(states)));
        Answer {
            result,
            stats: Stats { search, expanded: budget.expanded(), largest_open: None, elapsed: budget.elapsed() },
        }
    }

    fn priced(&self, states: Vec<S>) -> Path<S> {
        let cheapest = |pair: &[S]| {
            let mut costs = Vec::new();
            self.rules.successors(&pair[0], &mut |next, cost| costs.extend((next == pair[1]).then_some(cost)));
            Cost::from(costs.into_iter().min().expect("the successor function gives the same states every time"))
        };
        Path { cost: states.windows(2).map(cheapest).sum(), states }
    }
}

impl<S: Clone + Eq + Hash> Space for Rules<'_, S> {
    type State = S;

    fn successors(&self, state: &S, each: &mut dyn FnMut(S, u64)) {
        (self.successors)(state, each);
    }

    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }

    fn heap_bytes(&self) -> usize {
        self.heap_bytes
    }
}
