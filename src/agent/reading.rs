//! Reads a table as one agent, vacant cells and tokens, if that is all there is to it.
//!
//! Each transition is tried on everything that its cells could hold. Every case must be a walk or a push that wants
//! nothing but the agent, its token, and room for both. So taking another token away never forbids a move, which all
//! of the tests for dead positions rely on.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;
use smallvec::SmallVec;

use super::cells::{Cell, MOST_WORDS};
use super::tokens::{Kind, MOST_KINDS, MOST_MIXED_TOKENS};
use crate::model::{Board, CellId, Metric, Position, Value};
use crate::table::{Change, Code, Guard, Layout, Table, Transition};

/// A push names the cells that the agent and the token leave and enter.
const MOST_CELLS_A_MOVE: usize = 4;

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Agent,
    Vacant,
    Token(Kind),
}

/// What the table's cells and values stand for.
struct Legend {
    /// The cells that can change, in order, each with its bit.
    floor: Vec<(CellId, Cell)>,
    agent: Value,
    vacant: Value,
    kinds: Vec<Value>,
}

impl Reading {
    /// The board only helps to number the cells.
    pub fn of(table: &Table, start: &[Code], board: Option<&Board>) -> Option<Self> {
        if table.has_rules() || !table.forbids.is_empty() || table.metric != Metric::Step {
            return None;
        }
        // A walk exchanges the agent's value with that of a vacant cell.
        let layout = &table.layout;
        let (a, b) = table.transitions.iter().find_map(|walk| match (&walk.changes[..], walk.guard.tests.len()) {
            (&[(a, Change::Set(x)), (b, Change::Set(y))], 2) => Some((layout[a].value_of(x), layout[b].value_of(y))),
            _ => None,
        })?;
        let start = layout.position(start);
        [(a, b), (b, a)].into_iter().find_map(|(agent, vacant)| {
            let held = layout.live_cells().map(|cell| start.values()[cell.index()]);
            held.clone().filter(|&value| value == agent).exactly_one().ok()?;
            let kinds = held.filter(|&value| value != agent && value != vacant).unique().collect();
            Self::with(Legend { floor: numbered(layout, board), agent, vacant, kinds }, table, &start)
        })
    }

    fn with(legend: Legend, table: &Table, start: &Position) -> Option<Self> {
        let (mut agent, mut tokens) = (0, Vec::new());
        for &(id, cell) in &legend.floor {
            match legend.content(start.values()[id.index()])? {
                Content::Agent => agent = cell,
                Content::Token(kind) => tokens.push((cell, kind)),
                Content::Vacant => {}
            }
        }
        let kinds = legend.kinds.len();
        let fits = kinds == 1 || (2..=MOST_KINDS).contains(&kinds) && tokens.len() <= MOST_MIXED_TOKENS;
        if !fits || legend.floor.iter().any(|&(id, cell)| cell >= 64 * MOST_WORDS || !table.layout[id].is_narrow()) {
            return None;
        }
        let goal = legend.goal(table.goal.as_ref()?, &table.layout, &tokens)?;
        let mut cases = Vec::new();
        for transition in table.transitions.iter() {
            legend.add_cases(transition, &table.layout, &mut cases)?;
        }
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
        self.legend.floor.iter().map(|&(_, cell)| cell)
    }

    /// The bits that a set of cells needs.
    pub(super) fn span(&self) -> usize {
        self.floor().max().map_or(0, |last| last + 1)
    }

    /// The start, and the position after each move.
    pub fn positions(&self, layout: &Layout, start: &[Code], moves: &[Move]) -> impl Iterator<Item = Vec<Code>> {
        let mut places = vec![0; self.span()];
        self.legend.floor.iter().for_each(|&(id, cell)| places[cell] = id.index());
        let mut position = layout.position(start);
        let later = moves.iter().map(move |made| {
            let values = &mut position.0;
            values[places[made.agent.0]] = self.legend.vacant;
            if let Some((_, from, to)) = made.token {
                values.swap(places[from], places[to]);
            }
            values[places[made.agent.1]] = self.legend.agent;
            layout.codes(&position).expect("each move is a case of a transition")
        });
        std::iter::once(start.to_vec()).chain(later)
    }
}

/// Gives each cell that can change a bit, so that like moves have like offsets: by rows, or by columns if that is shorter.
fn numbered(layout: &Layout, board: Option<&Board>) -> Vec<(CellId, Cell)> {
    let spots: Option<Vec<_>> = layout.live_cells().map(|cell| board?.spots.get(cell.index()).copied()).collect();
    let Some(spots) = spots else { return layout.live_cells().zip(0..).collect() };
    let by_rows = |spots: Vec<(i32, i32)>| {
        let (left, right) = spots.iter().map(|spot| spot.1).minmax().into_option().unwrap_or_default();
        let place = |&(row, column): &(i32, i32)| i64::from(row) * i64::from(right - left + 1) + i64::from(column);
        let first = spots.iter().map(place).min().unwrap_or(0);
        spots.iter().map(|spot| (place(spot) - first) as Cell).collect_vec()
    };
    let columns = by_rows(spots.iter().map(|&(row, column)| (column, row)).collect());
    let cells = std::cmp::min_by_key(by_rows(spots), columns, |cells| cells.iter().max().copied());
    layout.live_cells().zip(cells).collect()
}

impl Legend {
    /// `None` for a value that the start lacks. Walks and pushes make nothing new, so no cell ever holds it.
    fn content(&self, value: Value) -> Option<Content> {
        match value {
            _ if value == self.agent => Some(Content::Agent),
            _ if value == self.vacant => Some(Content::Vacant),
            _ => self.kinds.iter().position(|&kind| kind == value).map(Content::Token),
        }
    }

    fn cell(&self, id: CellId) -> Option<Cell> {
        Some(self.floor[self.floor.binary_search_by_key(&id, |&(id, _)| id).ok()?].1)
    }

    /// Adds each case with its cost. `None` if some case is neither a walk nor a push.
    fn add_cases(&self, transition: &Transition, layout: &Layout, cases: &mut Vec<(Move, u64)>) -> Option<()> {
        let Transition { guard, changes, .. } = transition;
        let mut ids: SmallVec<[CellId; 8]> = guard.tests.iter().map(|test| test.0).collect();
        for (id, change) in changes {
            ids.push(*id);
            ids.extend(if let Change::Copy(source) = change { Some(*source) } else { None });
        }
        ids.sort_unstable();
        ids.dedup();
        if !transition.is_plain() || ids.len() > MOST_CELLS_A_MOVE {
            return None;
        }
        let cells: SmallVec<[Cell; 4]> = ids.iter().map(|&id| self.cell(id)).collect::<Option<_>>()?;
        let content = |id: CellId, code| self.content(layout[id].value_of(code));
        let held = |&id: &CellId| guard.allowed(id, layout).into_iter().filter_map(move |c| Some((c, content(id, c)?)));
        for case in ids.iter().map(held).multi_cartesian_product() {
            let before: SmallVec<[Content; 4]> = case.iter().map(|&(_, content)| content).collect();
            if before.iter().filter(|&&content| content == Content::Agent).count() > 1 {
                continue;
            }
            let after = ids.iter().zip(&case).map(|(&id, &(code, old))| match transition.change(id) {
                None => Some(old),
                Some(Change::Set(new)) => content(id, *new),
                Some(Change::Map(map)) => content(id, map[code as usize]),
                Some(Change::Copy(source)) => Some(before[ids.binary_search(source).ok()?]),
            });
            let after: SmallVec<[Content; 4]> = after.collect::<Option<_>>()?;
            if before != after {
                cases.push((Move::between(&cells, &before, &after)?, transition.constant_cost()?));
            }
        }
        Some(())
    }

    /// `None` unless each cell that may not be vacant wants just one thing, of which there is enough.
    fn goal(&self, guard: &Guard, layout: &Layout, tokens: &[(Cell, Kind)]) -> Option<Goal> {
        guard.residue.is_empty().then_some(())?;
        let (mut goal, mut exits) = (Goal { rests: vec![Vec::new(); self.kinds.len()], ..Goal::default() }, Vec::new());
        for &(id, cell) in &self.floor {
            let codes = guard.allowed(id, layout);
            let allowed = codes.iter().filter_map(|&code| self.content(layout[id].value_of(code))).collect_vec();
            match allowed[..] {
                _ if guard.test(id).is_none() || allowed.contains(&Content::Vacant) => {}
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
            if of_kind(tokens).len().checked_sub(wanted.len())? == 0 {
                *rests = wanted;
            }
        }
        Some(goal)
    }
}

impl Move {
    fn between(cells: &[Cell], before: &[Content], after: &[Content]) -> Option<Self> {
        let find = |contents: &[Content]| {
            let placed = || cells.iter().copied().zip(contents);
            let agent = placed().filter(|(_, content)| **content == Content::Agent).exactly_one().ok()?.0;
            let tokens = placed().filter_map(|(cell, content)| match content {
                Content::Token(kind) => Some((*kind, cell)),
                _ => None,
            });
            Some((agent, tokens.at_most_one().ok()?))
        };
        let ((stands, lifted), (lands, dropped)) = (find(before)?, find(after)?);
        let token = match (lifted, dropped) {
            (None, None) => None,
            (Some((kind, from)), Some((same, to))) if kind == same && from != to => Some((kind, from, to)),
            _ => return None,
        };
        let is_used = |&cell| cell == stands || cell == lands || token.is_some_and(|it| cell == it.1 || cell == it.2);
        cells.iter().all(is_used).then_some(Self { agent: (stands, lands), token })
    }
}
