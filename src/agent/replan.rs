//! A* for a shorter way through a stretch of a solution, in which a few tokens are free and the rest move as they did.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use itertools::Itertools;

use super::cells::{Cell, Cells};
use super::entry_bytes;
use super::queue::{Length, Queue};
use super::reading::{Costs, Move};
use super::side::{FAR, Side};
use super::tokens::Tokens;
use crate::runtime::{Budget, Limit};
use crate::search::lineage;

/// A search gives up after so many nodes.
const PATIENCE: usize = 1 << 15;

/// Pushes of one token with no walk between.
pub struct Line<'m> {
    pub pushes: &'m [Move],
    pub is_free: bool,
}

pub struct Stretch<'m, const N: usize> {
    /// Where the tokens stand before its moves.
    pub tokens: Tokens<N>,
    pub moves: &'m [Move],
    pub lines: Vec<Line<'m>>,
    /// The cells in which the agent may end.
    pub ends: Cells<N>,
}

/// A time between the lines that are kept.
#[derive(Clone, Copy)]
struct Stage<'m, const N: usize> {
    /// The tokens that are not free.
    kept: Cells<N>,
    /// The line that comes next, if any; where the agent goes for it; and the cells that it needs vacant.
    line: &'m [Move],
    stands: Cells<N>,
    swept: Cells<N>,
    /// What is left once the agent is there, were the free tokens gone.
    pushes: u32,
    walks: u32,
}

/// A stage, the free tokens, and the agent's cell.
type Key<const N: usize> = (usize, Tokens<N>, Cell);

/// How a node was reached: by a push of a free token, or else by its parent's line.
#[derive(Clone, Copy)]
struct Node {
    length: Length,
    parent: usize,
    push: Option<Move>,
}

pub struct Replanner<'a, const N: usize> {
    pub side: Side<'a, N>,
    costs: Costs,
    walks_to: Vec<u16>,
    nodes_reached: u64,
    budget: &'a Budget,
}

impl<'a, const N: usize> Replanner<'a, N> {
    pub fn new(side: Side<'a, N>, costs: Costs, budget: &'a Budget) -> Self {
        Self { side, costs, walks_to: vec![0; 64 * N], nodes_reached: 0, budget }
    }

    pub fn work(&self) -> u64 {
        self.side.floods() * self.side.work_a_flood() + 100 * self.nodes_reached
    }

    /// The stages, and the free tokens before and after the stretch.
    fn stages<'m>(&mut self, stretch: &Stretch<'m, N>) -> (Vec<Stage<'m, N>>, [Tokens<N>; 2]) {
        let (mut before, mut after) = (Tokens::NONE, Tokens::NONE);
        let pushed = |line: &Line<'m>| line.pushes.iter().filter_map(|push| push.token);
        for (kind, from, to) in stretch.lines.iter().filter(|line| line.is_free).flat_map(pushed) {
            if !after.cells.has(from) {
                (before, after) = (before.with(from, kind), after.with(from, kind));
            }
            after = after.moved(from, to);
        }
        let (mut stages, mut kept) = (Vec::new(), stretch.tokens.cells - before.cells);
        for line in stretch.lines.iter().filter(|line| !line.is_free) {
            let swept = pushed(line).map(|(.., to)| to).chain(line.pushes.iter().map(|push| push.agent.1)).collect();
            let stands = Cells::one(line.pushes[0].agent.0);
            stages.push(Stage { kept, line: line.pushes, stands, swept, pushes: 0, walks: 0 });
            pushed(line).for_each(|(_, from, to)| kept = kept.moved(from, to));
        }
        stages.push(Stage { kept, line: &[], stands: stretch.ends, swept: Cells::NONE, pushes: 0, walks: 0 });
        for index in (1..stages.len()).rev() {
            let (next, stage) = (stages[index], &mut stages[index - 1]);
            let lands = stage.line[stage.line.len() - 1].agent.1;
            let reached = self.side.game.walks.measure(lands, next.kept, next.stands, &mut self.walks_to);
            let walks = reached.iter().map(|cell| self.walks_to[cell]).min().unwrap_or(0);
            (stage.pushes, stage.walks) = (next.pushes + stage.line.len() as u32, next.walks + u32::from(walks));
        }
        (stages, [before, after])
    }

    /// The pushes of a way that is shorter than the stretch's own, and leaves the tokens as that does.
    pub fn better(&mut self, stretch: &Stretch<N>) -> Result<Option<Vec<Move>>, Limit> {
        let ((stages, [before, after]), costs) = (self.stages(stretch), self.costs);
        let mut distances = vec![Vec::new(); self.side.pushes.len()];
        for kind in after.cells.iter().map(|cell| after.kind(cell)).unique() {
            distances[kind] = self.side.distances_to(kind, after.of_kind(kind))?;
        }
        let pushes = stretch.lines.iter().map(|line| line.pushes.len() as u32).sum();
        let (mut to_beat, mut last) = (costs.after((0, 0), stretch.moves.len() as u32 - pushes, pushes), None);
        // A free token's pushes may also save walks, so this can be too high. That loses less than it gains in speed.
        let estimate = |(stage, free, _): &Key<N>, length| {
            let own: u32 = free.cells.iter().map(|cell| u32::from(distances[free.kind(cell)][cell])).sum();
            let Stage { pushes, walks, .. } = stages[*stage];
            (own < FAR.into()).then(|| costs.after(length, walks, pushes + own))
        };

        let mut nodes = IndexMap::<Key<N>, Node, FixedState>::default();
        let (mut open, mut charge, mut children) = (Queue::new(self.budget), self.budget.no_charge(), Vec::new());
        nodes.insert((0, before, stretch.moves[0].agent.0), Node { length: (0, 0), parent: 0, push: None });
        open.push((0, 0), (0, (0, 0)))?;
        let mut meter = self.budget.meter();
        while let Some((_, (parent, length))) = open.pop().filter(|next| next.0 < to_beat && nodes.len() < PATIENCE) {
            let Some((&(index, free, agent), _)) = nodes.get_index(parent).filter(|it| it.1.length == length) else {
                continue;
            };
            meter.tick()?;
            let (stage, tokens) = (&stages[index], stages[index].kept | free.cells);
            let own = free.cells.iter().flat_map(|from| self.side.pushes_of(free.kind(from), from, tokens));
            children.extend(own);
            let sought = stage.stands | children.iter().map(|push| push.agent.0).collect();
            let reached = self.side.game.walks.measure(agent, tokens, sought - tokens, &mut self.walks_to);
            let walk_to = |cells: Cells<N>| (cells & reached).iter().map(|cell| u32::from(self.walks_to[cell])).min();
            let onward = walk_to(stage.stands).filter(|_| !stage.swept.meets(free.cells));
            let onward = onward.map(|walks| costs.after(length, walks, stage.line.len() as u32));
            if let Some(length) = onward.filter(|&length| stage.line.is_empty() && free == after && length < to_beat) {
                (to_beat, last) = (length, Some(parent));
            }
            let by_line =
                stage.line.last().zip(onward).map(|(push, length)| ((index + 1, free, push.agent.1), length, None));
            let by_push = children.drain(..).filter(|push| reached.has(push.agent.0)).filter_map(|push| {
                let ((_, from, to), walks) = (push.token?, self.walks_to[push.agent.0].into());
                Some(((index, free.moved(from, to), push.agent.1), costs.after(length, walks, 1), Some(push)))
            });
            for (key, length, push) in by_push.chain(by_line) {
                self.nodes_reached += 1;
                let Some(estimate) = estimate(&key, length).filter(|&estimate| estimate < to_beat) else { continue };
                if nodes.get(&key).is_none_or(|known| length < known.length) {
                    charge.add(entry_bytes::<Key<N>, Node>())?;
                    open.push(estimate, (nodes.insert_full(key, Node { length, parent, push }).0, length))?;
                }
            }
        }
        let Some(last) = last else { return Ok(None) };
        let mut pushes = Vec::new();
        for node in lineage(last, |node| nodes[node].parent).skip(1) {
            let ((stage, ..), node) = nodes.get_index(node).expect("the node has been reached");
            match node.push {
                Some(push) => pushes.push(push),
                None => pushes.extend(stages[stage - 1].line),
            }
        }
        Ok(Some(pushes))
    }
}
