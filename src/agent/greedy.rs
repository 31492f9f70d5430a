//! A greedy search over macro moves, after the feature space search of Shoham and Schaeffer (2020).
//!
//! Of a position's children, the best that lowers each feature and the best that frees another token are *advised*. Any
//! other is a detour, and waits longer.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::buckets::Buckets;
use super::cells::{Cell, Cells};
use super::corral::forced_fence;
use super::dead::{Patterns, has_frozen_token};
use super::entry_bytes;
use super::features::Features;
use super::game::Game;
use super::side::Side;
use super::style::Style;
use super::tokens::Position;
use super::tour::{Stop, Tour};
use crate::runtime::{Budget, Charge, Limit};
use crate::search::{Turn, lineage};

/// A large open board would give a position many thousands of children. There a tour is cut short, and once so many
/// children include one that packs a token, the other tokens are left alone.
const MOST_STOPS: usize = 512;
const ENOUGH_CHILDREN: usize = 256;
const FEWEST_WORDS_FOR_ENOUGH: usize = 16;
/// The noise in scores is below this when unpacking. A new packing order helps most if it is very different from the last.
const ORDER_NOISE: u32 = 1100;

pub enum Aim<const N: usize> {
    /// Win the game, along this packing order.
    Win(Vec<Position<N>>),
    /// Clear the board of a backward game, in which a token may vanish wherever one of its kind starts.
    Unpack,
}

/// A macro move from a numbered position.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub parent: u32,
    pub from: u16,
    pub to: u16,
    pub lands: u16,
    vanishes: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    priority: i32,
    detours: u16,
    link: Link,
}

struct Child {
    link: Link,
    counts: [u8; Features::COUNTS],
    score: i32,
    frees_another: bool,
    is_dead: bool,
    is_advised: bool,
}

/// A search arrives when its best position meets its aim, or is the one with this number in the search that faces it.
pub type Arrival = Option<usize>;

/// What the searches of one side share.
pub struct Ground<'a, const N: usize> {
    pub side: Side<'a, N>,
    patterns: Patterns<'a, N>,
    tour: Tour<'a, N>,
    children: Vec<Child>,
    scored: u64,
}

impl<'a, const N: usize> Ground<'a, N> {
    pub fn new(game: Game<N>, budget: &'a Budget) -> Result<Self, Limit> {
        let (side, tour) = (Side::new(game, budget)?, Tour::of_at_most(MOST_STOPS, budget)?);
        Ok(Self { side, patterns: Patterns::new(budget), tour, children: Vec::new(), scored: 0 })
    }

    /// The floods made and the children scored, which take about as long as each other.
    pub fn effort(&self) -> u64 {
        self.side.floods() + self.scored
    }
}

pub struct Greedy<'a, const N: usize> {
    aim: Aim<N>,
    style: Style,
    /// The positions that it has expanded. The first is the start.
    expanded: IndexMap<Position<N>, Link, FixedState>,
    open: Buckets<'a, Waiting>,
    /// For each number of stages to come, the cells that have held a token.
    visited: Vec<Cells<N>>,
    /// The lowest score so far, and the number of its position.
    best: (i32, usize),
    budget: &'a Budget,
    charge: Charge<'a>,
}

impl<'a, const N: usize> Greedy<'a, N> {
    pub fn new(aim: Aim<N>, style: Style, budget: &'a Budget) -> Self {
        let (expanded, open) = (IndexMap::default(), Buckets::new(budget));
        let visited = vec![Cells::NONE; 1 << u8::BITS];
        Self { aim, style, expanded, open, visited, best: (i32::MAX, 0), budget, charge: budget.no_charge() }
    }

    /// Whether it drops only children that are dead, so that running dry is a proof.
    pub fn is_complete(&self) -> bool {
        !self.style.is_selective
    }

    pub fn lowest_score(&self) -> i32 {
        self.best.0
    }

    pub fn best(&self) -> usize {
        self.best.1
    }

    /// The positions from the start to a numbered one, each with the move that led to it.
    pub fn line_to(&self, last: usize) -> Vec<(Position<N>, Link)> {
        let entries = self.lineage(last).filter_map(|number| self.expanded.get_index(number));
        entries.map(|(position, link)| (*position, *link)).collect()
    }

    fn lineage(&self, last: usize) -> impl Iterator<Item = usize> {
        lineage(last, |number| self.expanded[number].parent as usize)
    }

    /// Expands one position at most. `facing` is a search in the other direction.
    pub fn advance(&mut self, ground: &mut Ground<N>, facing: Option<&Self>) -> Result<Turn<Arrival>, Limit> {
        if self.expanded.is_empty() {
            let game = &ground.side.game;
            return self.expand(game.position(game.start, game.begins), Waiting::default(), ground, facing);
        }
        let Some(bucket) = self.open.take_turn(self.style.favour) else { return Ok(Turn::Exhausted) };
        let mut drawn = 0;
        while let Some(waiting) = self.open.pop(bucket) {
            let position = self.after(waiting.link, &ground.side);
            if !self.expanded.contains_key(&position) && !self.is_dead(&position, ground)? {
                return self.expand(position, waiting, ground, facing);
            }
            drawn += 1;
            self.budget.poll_at(drawn)?;
        }
        Ok(Turn::Paused)
    }

    fn after(&self, link: Link, side: &Side<N>) -> Position<N> {
        let (parent, _) = self.expanded.get_index(link.parent as usize).expect("a parent has been expanded");
        let (from, to) = (link.from.into(), link.to.into());
        let tokens = if link.vanishes { parent.tokens.without(from) } else { parent.tokens.moved(from, to) };
        side.game.position(tokens, Cells::one(link.lands.into()))
    }

    fn is_dead(&self, position: &Position<N>, ground: &mut Ground<N>) -> Result<bool, Limit> {
        match self.aim {
            Aim::Win(_) => ground.patterns.is_dead(&ground.side, position),
            Aim::Unpack => Ok(has_frozen_token(&ground.side, position)),
        }
    }

    fn features(&self, position: &Position<N>, side: &mut Side<N>) -> Result<Features, Limit> {
        match &self.aim {
            Aim::Win(order) => Features::of(side, order, position, &self.style),
            Aim::Unpack => Ok(Features::of_unpacking(side, position, &self.style)),
        }
    }

    fn expand(
        &mut self,
        position: Position<N>,
        came: Waiting,
        ground: &mut Ground<N>,
        facing: Option<&Self>,
    ) -> Result<Turn<Arrival>, Limit> {
        self.charge.add(entry_bytes::<Position<N>, Link>())?;
        let (number, _) = self.expanded.insert_full(position, came.link);
        let met = facing.and_then(|facing| facing.expanded.get_index_of(&position));
        let is_there = match self.aim {
            Aim::Win(_) => ground.side.game.is_won(&position),
            Aim::Unpack => ground.side.game.misplaced(&position.tokens).is_empty(),
        };
        if is_there || met.is_some() {
            self.best = (0, number);
            return Ok(Turn::Found(met.filter(|_| !is_there)));
        }
        let features = self.features(&position, &mut ground.side)?;
        self.best = self.best.min((features.score(&self.style), number));

        // A bucket is for all the counts but the blockers.
        let counts @ [key @ .., _] = features.counts();
        let [stages, ..] = counts;
        let mut children = std::mem::take(&mut ground.children);
        if let Some(link) = self.add_children(&position, (number, stages), ground, facing, &mut children)? {
            return self.expand(self.after(link, &ground.side), Waiting { link, ..came }, ground, facing);
        }
        ground.scored += children.len() as u64;
        for (feature, &count) in counts.iter().enumerate() {
            self.advise(&mut children, ground, |child| child.counts[feature] < count)?;
        }
        self.advise(&mut children, ground, |child| child.frees_another)?;

        // Children wait by their parent's features, so that one which looks worse for a move still gets its turn.
        children.retain(|child| !child.is_dead);
        let likes_novelty = self.style.likes_novelty && matches!(self.aim, Aim::Win(_));
        let visited = &mut self.visited[usize::from(stages)];
        *visited |= position.tokens.cells;
        let waiting = children.drain(..).map(|child| {
            let is_novel = likes_novelty && !visited.has(child.link.to.into());
            let detours = came.detours.saturating_add((!child.is_advised && !is_novel).into());
            let priority = self.style.toll.saturating_mul(detours.into()).saturating_add(child.score);
            Waiting { priority, detours, link: child.link }
        });
        self.open.add(key, waiting)?;
        ground.children = children;
        Ok(Turn::Paused)
    }

    /// Stops at a child that the facing search has expanded, and gives the move to it.
    fn add_children(
        &self,
        parent: &Position<N>,
        (number, stages): (usize, u8),
        Ground { side, tour, .. }: &mut Ground<N>,
        facing: Option<&Self>,
        children: &mut Vec<Child>,
    ) -> Result<Option<Link>, Limit> {
        let Position { tokens, reach } = *parent;
        let open_exits = self.open_exits(number);
        let could_move: Vec<_> = side.all_pushes.iter().map(|push| push.movable(tokens.cells, reach)).collect();
        let fence =
            if self.is_complete() || matches!(self.aim, Aim::Unpack) { None } else { forced_fence(side, parent) };
        let movable = side.movable(tokens.cells, reach) & fence.unwrap_or(tokens.cells);
        let may_stop = N >= FEWEST_WORDS_FOR_ENOUGH && !self.is_complete();
        // If some tokens may be left alone, the misplaced ones go first.
        let first = if may_stop { movable & side.game.misplaced(&tokens) } else { movable };
        for from in first.iter().chain((movable - first).iter()) {
            if may_stop && children.len() >= ENOUGH_CHILDREN && children.iter().any(|it| it.counts[0] < stages) {
                break;
            }
            let (kind, others) = (tokens.kind(from), tokens.without(from));
            tour.make(&side.game.walks, &side.pushes[kind], Cells::one(from), (reach, number > 0), others.cells)?;
            let exits = side.game.rests[kind] & open_exits;
            let missed = exits - tour.cells;
            for stop in &tour.stops[1..] {
                let stays = Position { tokens: others.with(stop.cell, kind), reach: stop.reach };
                let may_vanish = exits.has(stop.cell);
                for &vanishes in if may_vanish { &[false, true][..] } else { &[false] } {
                    let child = if vanishes { side.game.position(others, stop.reach) } else { stays };
                    let [from_cell, to, lands] = [from, stop.cell, stop.lands].map(|cell| cell as u16);
                    let link = Link { parent: number as u32, from: from_cell, to, lands, vanishes };
                    if self.expanded.contains_key(&child) {
                        continue;
                    }
                    if facing.is_some_and(|facing| facing.expanded.contains_key(&child)) {
                        return Ok(Some(link));
                    }
                    let features = self.features(&child, side)?;
                    let score = features.score(&self.style) + self.bias(link, stop, &side.distances[kind], missed);
                    let gained = child.reach - reach - Cells::one(from);
                    let frees_another = !gained.is_empty()
                        && (side.all_pushes.iter().zip(&could_move))
                            .any(|(push, &could)| push.movable(child.tokens.cells, gained).meets(others.cells - could));
                    let counts = features.counts();
                    children.push(Child { link, counts, score, frees_another, is_dead: false, is_advised: false });
                }
            }
        }
        Ok(None)
    }

    /// The cells on which a token may vanish after a numbered position, if one of its kind starts there.
    fn open_exits(&self, number: usize) -> Cells<N> {
        match self.aim {
            Aim::Win(_) => Cells::NONE,
            Aim::Unpack if !self.style.uses_starts_once => !Cells::NONE,
            Aim::Unpack => {
                let links = self.lineage(number).map(|ancestor| self.expanded[ancestor]);
                !links.filter(|link| link.vanishes).map(|link| link.to.into()).collect::<Cells<N>>()
            }
        }
    }

    /// What a move adds to its child's score: noise, and when unpacking a preference for the token that can reach the
    /// most start cells, and then for the nearest.
    fn bias(&self, link: Link, stop: &Stop<N>, distances: &[u16], missed: Cells<N>) -> i32 {
        let most = if matches!(self.aim, Aim::Unpack) { ORDER_NOISE } else { self.style.most_noise };
        let noise = |of: u64| self.style.noise(of, most);
        let distance = |cell: Cell| i32::from(distances[cell]);
        let from = distance(link.from.into());
        match self.aim {
            Aim::Win(_) => noise(u64::from(link.parent) << 32 | u64::from(link.from) << 16 | u64::from(link.to)),
            Aim::Unpack if link.vanishes => {
                let missed = self.style.per_start_missed * missed.len() as i32;
                noise(link.from.into()) + missed + 4 * from - stop.pushes as i32 / 4
            }
            Aim::Unpack => noise(link.from.into()) + distance(stop.cell) - from,
        }
    }

    /// Advises the best living child of those that qualify. Others are tested for death only when their turn comes.
    fn advise(
        &self,
        children: &mut [Child],
        ground: &mut Ground<N>,
        qualifies: impl Fn(&Child) -> bool,
    ) -> Result<(), Limit> {
        while let Some(best) = children.iter_mut().filter(|it| !it.is_dead && qualifies(it)).min_by_key(|it| it.score) {
            best.is_dead = !best.is_advised && self.is_dead(&self.after(best.link, &ground.side), ground)?;
            if !best.is_dead {
                best.is_advised = true;
                break;
            }
        }
        Ok(())
    }
}
