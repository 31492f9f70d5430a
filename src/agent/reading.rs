//! Reads a table as one agent, vacant cells and tokens, if that is all there is to it.
//!
//! Every case of every transition must be a walk or a push that wants nothing but the agent, its token, and room for
//! both. So taking another token away never forbids a move, which all of the tests for dead positions rely on.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::cases::Cases;
use super::cells::Cell;
use super::legend::{Content, Legend};
use super::tokens::{Kind, MOST_MIXED_TOKENS};
use super::walks::offsets;
use crate::model::{Metric, Model};
use crate::runtime::{Budget, Fuel, Limit};
use crate::table::{Code, Guard, Layout, Table};

/// About half a second, which only rules that search the whole board can use up.
const FUEL: u64 = 1 << 27;
/// A move is made from every cell at once by a shift for each offset. On a graph with no pattern to its edges those are
/// so many that a search over single moves is far quicker.
const MOST_OFFSETS: usize = 64;

/// One case of a transition: the cells that the agent leaves and enters, and those of the token if one moves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    pub(super) agent: (Cell, Cell),
    pub(super) token: Option<(Kind, Cell, Cell)>,
}

#[derive(Clone, Copy)]
pub struct Costs {
    pub walk: u32,
    pub push: u32,
}

#[derive(Default)]
pub(super) struct Goal {
    /// The cells that must hold a token.
    pub wanted: Vec<(Cell, Kind)>,
    /// For each kind, the cells that may hold it.
    pub rests: Vec<Vec<Cell>>,
    /// The cells that may hold the agent.
    pub ends: Vec<Cell>,
}

pub struct Reading {
    legend: Legend,
    pub(super) agent: Cell,
    pub(super) tokens: Vec<(Cell, Kind)>,
    /// In instance order.
    pub(super) moves: IndexSet<Move, FixedState>,
    /// `None` unless all walks cost the same, and all pushes too.
    pub costs: Option<Costs>,
    pub(super) goal: Goal,
}

impl Move {
    pub(super) fn uses(&self, cell: Cell) -> bool {
        self.steps().any(|(from, to)| cell == from || cell == to)
    }

    /// The cells that the agent leaves and enters, and then those of the token if one moves.
    fn steps(&self) -> impl Iterator<Item = (Cell, Cell)> + use<> {
        std::iter::once(self.agent).chain(self.token.map(|(_, from, to)| (from, to)))
    }
}

impl Reading {
    /// The model only says which cells are layers of one place, and helps to number the places.
    pub fn of(table: &Table, start: &[Code], model: &Model, budget: &Budget) -> Result<Option<Self>, Limit> {
        if !table.forbids.is_empty() || table.metric != Metric::Step {
            return Ok(None);
        }
        let fuel = Fuel::new(FUEL, budget);
        let reading = Legend::candidates(table, start, model).find_map(|it| Self::with(it, table, start, &fuel));
        fuel.limit().map(|()| reading)
    }

    fn with(legend: Legend, table: &Table, start: &[Code], fuel: &Fuel) -> Option<Self> {
        let (mut cases, reader) = (Vec::new(), Cases { table, legend: &legend, fuel });
        let goal = table.goal.as_ref().filter(|goal| goal.residue.is_empty())?;
        for transition in table.transitions.iter() {
            let cost = transition.constant_cost()?;
            cases.extend(reader.of(transition)?.into_iter().map(|case| (case, cost)));
        }
        let (mut agent, mut tokens) = (0, Vec::new());
        for place in &legend.places {
            match legend.content(place, &table.layout, |id| start[id.index()])? {
                Content::Agent => agent = place.bit,
                Content::Token(kind) => tokens.push((place.bit, kind)),
                Content::Vacant => {}
            }
        }
        let has_walks = cases.iter().any(|(case, _)| case.token.is_none());
        let is_regular = offsets(&cases.iter().flat_map(|(case, _)| case.steps()).collect_vec()).len() <= MOST_OFFSETS;
        if !has_walks || !is_regular || legend.kinds() > 1 && tokens.len() > MOST_MIXED_TOKENS {
            return None;
        }
        let goal = Goal::of(goal, &legend, &table.layout, &tokens)?;
        let cost = |of_pushes: bool| {
            let mut costs = cases.iter().filter(|(case, _)| case.token.is_some() == of_pushes).map(|&(_, cost)| cost);
            u32::try_from(costs.all_equal_value().ok()?).ok()
        };
        let costs = cost(false).zip(cost(true)).map(|(walk, push)| Costs { walk, push });
        Some(Self { legend, agent, tokens, moves: cases.into_iter().map(|(case, _)| case).collect(), costs, goal })
    }

    /// A move's place in instance order.
    pub(super) fn rank(&self, made: &Move) -> usize {
        self.moves.get_index_of(made).expect("each move is a case of a transition")
    }

    pub(super) fn floor(&self) -> impl Iterator<Item = Cell> {
        self.legend.places.iter().map(|place| place.bit)
    }

    pub fn cells_a_token(&self) -> f64 {
        self.legend.places.len() as f64 / self.tokens.len() as f64
    }

    /// The bits that a set of cells needs.
    pub(super) fn span(&self) -> usize {
        self.floor().max().map_or(0, |last| last + 1)
    }

    /// The start, and the position after each move.
    pub fn positions(&self, layout: &Layout, start: &[Code], moves: &[Move]) -> impl Iterator<Item = Vec<Code>> {
        let mut numbers = vec![0; self.span()];
        self.floor().enumerate().for_each(|(number, cell)| numbers[cell] = number);
        let mut position = start.to_vec();
        let later = moves.iter().map(move |made| {
            let mut put = |content: Content, cell: Cell| {
                let mut contents = self.legend.contents(&self.legend.places[numbers[cell]], layout);
                // A place that can never be vacant is entered by the same move.
                let Some((_, codes)) = contents.find(|(known, _)| *known == content) else { return };
                codes.into_iter().for_each(|(id, code)| position[id.index()] = code);
            };
            made.steps().for_each(|(from, _)| put(Content::Vacant, from));
            if let Some((kind, _, to)) = made.token {
                put(Content::Token(kind), to);
            }
            put(Content::Agent, made.agent.1);
            position.clone()
        });
        std::iter::once(start.to_vec()).chain(later)
    }
}

impl Goal {
    /// `None` unless each cell that may not be vacant wants just one thing, of which there is enough.
    fn of(guard: &Guard, legend: &Legend, layout: &Layout, tokens: &[(Cell, Kind)]) -> Option<Self> {
        let (mut goal, mut exits) = (Self { rests: vec![Vec::new(); legend.kinds()], ..Self::default() }, Vec::new());
        for place in &legend.places {
            let (cell, is_free) = (place.bit, place.ids.iter().all(|&id| guard.test(id).is_none()));
            let allowed = legend.contents(place, layout).filter(|it| it.1.iter().all(|&(id, c)| guard.allows(id, c)));
            let allowed = allowed.map(|(content, _)| content).collect_vec();
            match allowed[..] {
                _ if is_free || allowed.contains(&Content::Vacant) => {}
                [Content::Agent] => exits.push(cell),
                [Content::Token(kind)] => goal.wanted.push((cell, kind)),
                _ => return None,
            }
            for content in allowed {
                match content {
                    Content::Agent => goal.ends.push(cell),
                    Content::Token(kind) => goal.rests[kind].push(cell),
                    Content::Vacant => {}
                }
            }
        }
        if let Some(exit) = exits.into_iter().at_most_one().ok()? {
            goal.ends = vec![exit];
        }
        for (kind, rests) in goal.rests.iter_mut().enumerate() {
            let of_kind = |all: &[(Cell, Kind)]| all.iter().filter(|it| it.1 == kind).map(|it| it.0).collect_vec();
            let wanted = of_kind(&goal.wanted);
            let spare = of_kind(tokens).len().checked_sub(wanted.len())?;
            if spare == 0 {
                *rests = wanted;
            }
        }
        Some(goal)
    }
}
