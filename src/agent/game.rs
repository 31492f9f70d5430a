//! The puzzle on sets of cells, forward or backward in time.

use itertools::Itertools;

use super::cells::{Cell, Cells};
use super::reading::{Move, Reading};
use super::tokens::{Kind, Position, Tokens};
use super::walks::Walks;
use crate::runtime::cpu::Level;

/// The pushes that are alike but for where the token stands. Offsets count from there.
#[derive(Clone, Copy)]
pub struct Push<const N: usize> {
    pub from: Cells<N>,
    pub to: isize,
    /// The agent's cell before and after.
    pub stands: isize,
    pub lands: isize,
}

impl<const N: usize> Push<N> {
    /// Adds it to a list in which no two have the same offsets.
    pub fn merge_into(self, pushes: &mut Vec<Self>) {
        match pushes.iter_mut().find(|it| (it.to, it.stands, it.lands) == (self.to, self.stands, self.lands)) {
            Some(alike) => alike.from |= self.from,
            None => pushes.push(self),
        }
    }

    fn reversed(&self) -> Self {
        let Self { from, to, stands, lands } = *self;
        Self { from: from.shifted(to), to: -to, stands: lands - to, lands: stands - to }
    }

    /// The tokens that it can move.
    #[inline(always)]
    pub fn movable(&self, tokens: Cells<N>, reach: Cells<N>) -> Cells<N> {
        let movable = (tokens & self.from & reach.shifted(-self.stands)) - tokens.shifted(-self.to);
        if self.lands == 0 { movable } else { movable - tokens.shifted(-self.lands) }
    }

    /// Where the agent stands, where the token ends and where the agent does, for a token in this cell.
    #[inline(always)]
    pub fn cells(&self, from: Cell) -> (Cell, Cell, Cell) {
        (from.wrapping_add_signed(self.stands), from.wrapping_add_signed(self.to), from.wrapping_add_signed(self.lands))
    }

    #[inline(always)]
    pub fn of(&self, kind: Kind, from: Cell) -> Move {
        let (stands, to, lands) = self.cells(from);
        Move { agent: (stands, lands), token: Some((kind, from, to)) }
    }
}

#[derive(Clone)]
pub struct Game<const N: usize> {
    pub floor: Cells<N>,
    pub walks: Walks<N>,
    /// The walks, and the agent's part in each push. Whatever leaves tokens out must use these, since the agent could
    /// have got somewhere by pushing one of them.
    pub strides: Walks<N>,
    /// For each kind of token, its pushes, and the cells in which a goal may have it.
    pub pushes: Vec<Vec<Push<N>>>,
    pub rests: Vec<Cells<N>>,
    pub start: Tokens<N>,
    /// The tokens that every goal has.
    pub wanted: Tokens<N>,
    /// The cells in which the agent may begin and end.
    pub begins: Cells<N>,
    pub ends: Cells<N>,
    pub level: Level,
}

impl<const N: usize> Game<N> {
    pub fn of(reading: &Reading, level: Level) -> Self {
        let Reading { moves, goal, .. } = reading;
        let mut pushes = vec![Vec::new(); goal.rests.len()];
        for (agent, (kind, from, to)) in moves.iter().filter_map(|it| Some((it.agent, it.token?))) {
            let [to, stands, lands] = [to, agent.0, agent.1].map(|cell| cell as isize - from as isize);
            Push { from: Cells::one(from), to, stands, lands }.merge_into(&mut pushes[kind]);
        }
        let walks = moves.iter().filter(|it| it.token.is_none()).map(|it| it.agent).collect_vec();
        let strides = moves.iter().map(|it| it.agent).collect_vec();
        Self {
            floor: reading.floor().collect(),
            walks: Walks::new(&walks, level),
            strides: Walks::new(&strides, level),
            pushes,
            rests: goal.rests.iter().map(|cells| cells.iter().copied().collect()).collect(),
            start: Tokens::of(&reading.tokens),
            wanted: Tokens::of(&goal.wanted),
            begins: Cells::one(reading.agent),
            ends: goal.ends.iter().copied().collect(),
            level,
        }
    }

    /// The game from the wanted tokens back to the start. It is exact only if the goal [places all](Self::places_all).
    pub fn reversed(&self) -> Self {
        Self {
            walks: self.walks.reversed(),
            strides: self.strides.reversed(),
            pushes: self.pushes.iter().map(|pushes| pushes.iter().map(Push::reversed).collect()).collect(),
            rests: (0..self.rests.len()).map(|kind| self.start.of_kind(kind)).collect(),
            start: self.wanted,
            wanted: self.start,
            begins: self.ends,
            ends: self.begins,
            ..*self
        }
    }

    /// Whether the goal says where every token stands.
    pub fn places_all(&self) -> bool {
        self.wanted.cells.len() == self.start.cells.len()
    }

    pub fn position(&self, tokens: Tokens<N>, agent: Cells<N>) -> Position<N> {
        Position { tokens, reach: self.walks.flood(agent, tokens.cells) }
    }

    /// The tokens that stand where no goal has them.
    #[inline]
    pub fn misplaced(&self, tokens: &Tokens<N>) -> Cells<N> {
        match self.rests[..] {
            [rests] => tokens.cells - rests,
            _ => tokens.cells.iter().filter(|&cell| !self.rests[tokens.kind(cell)].has(cell)).collect(),
        }
    }

    /// Whether walks alone lead to a goal.
    pub fn is_won(&self, Position { tokens, reach }: &Position<N>) -> bool {
        tokens.includes(&self.wanted) && self.misplaced(tokens).is_empty() && reach.meets(self.ends)
    }
}
