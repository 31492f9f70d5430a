//! Deals some of a level's pieces, blocks, regions or layers anew over its board.
//!
//! A deal is a level as a `MapWriter` takes it, so pieces, layers and regions are all values in *planes* of one list.

use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use crate::Diagnostic;
use crate::cli::failure::usage;
use crate::cli::levels::paste;
use crate::diagnostic::suggest;
use crate::model::{Board, CellId, Model, Value};
use crate::table::UnionFind;

pub type Deal = Vec<Value>;

/// One thing that is dealt.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Token {
    /// Where its plane begins in a deal.
    plane: usize,
    /// What it shares with the tokens that it can be exchanged with.
    kind: Value,
    value: Value,
    /// What its plane holds where it has no token.
    blank: Value,
}

pub struct Dealer<'a> {
    model: &'a Model,
    board: &'a Board,
    /// Like ones stand together.
    tokens: Vec<Token>,
    /// The model's own level, and the same with every token lifted.
    pub own: Deal,
    cleared: Deal,
    /// The cells that a token may be dealt to.
    open: Vec<CellId>,
}

impl<'a> Dealer<'a> {
    /// `is_space` tells the cells that the map leaves blank.
    pub fn new(names: &[String], model: &'a Model, is_space: &[bool]) -> Result<Self, Diagnostic> {
        let (board, own) = (model.board.as_ref().expect("it has a map"), paste::level(model, &model.start));
        let named = named_tokens(model, board, &own);
        if let Some(name) = names.iter().find(|name| named.iter().all(|(known, _)| known != *name)) {
            let known = named.iter().map(|(name, _)| name.as_str()).unique().collect_vec();
            let help =
                if known.is_empty() { "draw some pieces in `[start]`".into() } else { suggest(name, "names", known) };
            return Err(usage(format!("`--shuffle`: the start has no `{name}` to deal"), help));
        }
        let kinds = named.iter().filter(|(name, _)| names.contains(name)).map(|(_, token)| *token).sorted().dedup();
        let (mut tokens, mut cleared) = (Vec::new(), own.clone());
        for token in kinds {
            let held = cleared[token.plane..][..board.spots.len()].iter_mut().filter(|value| **value == token.value);
            let cells = held.map(|value| *value = token.blank).count();
            tokens.extend(std::iter::repeat_n(token, if let Value::Block(_) = token.value { 1 } else { cells }));
        }
        // The blank inside of a bend in a level's outer wall is a part of the board that play never enters.
        let mut rooms = UnionFind::new(board.spots.len());
        board.links.iter().for_each(|[a, b]| rooms.join(a.index(), b.index()));
        let used = board.cells().filter(|cell| !is_space[cell.index()]).map(|cell| rooms.first(cell.index()));
        let used = used.sorted().dedup().collect_vec();
        let open = board.cells().filter(|cell| used.binary_search(&rooms.first(cell.index())).is_ok()).collect();
        Ok(Self { model, board, tokens, own, cleared, open })
    }

    /// Whether the deals differ in their regions, and so perhaps in their moves and their goals.
    pub fn deals_regions(&self) -> bool {
        self.tokens.iter().any(|token| token.plane >= self.model.cells.len())
    }

    /// Whether it might have dealt this: a position, or a whole level.
    pub fn could_deal(&self, level: &[Value]) -> bool {
        let mut changed = level.iter().zip(&self.cleared).positions(|(value, cleared)| value != cleared);
        let is_token_at = |slot: usize| {
            let plane = self.tokens.iter().rfind(|token| token.plane <= slot);
            plane.is_some_and(|token| {
                self.cleared[slot] == token.blank && self.open.binary_search(&CellId::new(slot - token.plane)).is_ok()
            })
        };
        let dealt = |level: &[Value]| {
            let dealt = level.iter().zip(&self.cleared).filter(|(value, cleared)| value != cleared);
            dealt.map(|(value, _)| *value).sorted_unstable().collect_vec()
        };
        changed.all(is_token_at) && dealt(level) == dealt(&self.own[..level.len()])
    }

    /// Hands over every deal once, until `each` breaks off. False if it did, or if that takes more than `steps`.
    pub fn each(&self, mut steps: usize, each: &mut dyn FnMut(&Deal) -> ControlFlow<()>) -> bool {
        // Each token so far has a place among the open cells, and like tokens stand in that order.
        let (mut deal, mut places, mut next) = (self.cleared.clone(), Vec::<usize>::new(), 0);
        let runs = self.tokens.chunk_by(|a, b| (a.plane, a.kind) == (b.plane, b.kind));
        let like_ones_after = runs.flat_map(|run| (0..run.len()).rev()).collect_vec();
        while let Some(fewer) = steps.checked_sub(1) {
            steps = fewer;
            let (depth, token) = (places.len(), self.tokens[places.len()]);
            if next + like_ones_after[depth] < self.open.len() {
                let Some(slots) = self.room(&deal, token, self.open[next]) else {
                    next += 1;
                    continue;
                };
                slots.iter().for_each(|&slot| deal[slot] = token.value);
                places.push(next);
                next = if like_ones_after[depth] > 0 { next + 1 } else { 0 };
                if places.len() < self.tokens.len() {
                    continue;
                } else if each(&deal).is_break() {
                    return false;
                }
            }
            let Some(place) = places.pop() else { return true };
            let token = self.tokens[places.len()];
            self.slots(token, self.open[place]).into_iter().flatten().for_each(|slot| deal[slot] = token.blank);
            next = place + 1;
        }
        false
    }

    /// About how many deals there are, from the room that each token has in one of them.
    pub fn rough_count(&self) -> f64 {
        let (mut deal, mut rng, mut logarithm) = (self.cleared.clone(), Rng::with_seed(0), 0.0);
        for run in self.tokens.chunk_by(|a, b| (a.plane, a.kind) == (b.plane, b.kind)).rev() {
            for (dealt, &token) in run.iter().enumerate() {
                let rooms = self.drop_anywhere(&mut deal, token, &mut rng).unwrap_or(1);
                logarithm += (rooms as f64 / (dealt + 1) as f64).ln();
            }
        }
        logarithm.exp()
    }

    /// `None` if the blocks that came first leave no room for another.
    pub fn random(&self, rng: &mut Rng) -> Option<Deal> {
        let mut deal = self.cleared.clone();
        // Blocks come last in the list, and are the hardest to fit.
        self.tokens.iter().rev().try_for_each(|&token| self.drop_anywhere(&mut deal, token, rng).map(drop))?;
        Some(deal)
    }

    /// A deal in which one token has moved, and any that stood in its way.
    pub fn nudged(&self, deal: &Deal, rng: &mut Rng) -> Option<Deal> {
        let (mut deal, token) = (deal.clone(), *rng.choice(&self.tokens)?);
        let plane = token.plane..token.plane + self.board.spots.len();
        let from = rng.choice(plane.clone().filter(|&slot| deal[slot] == token.value).collect_vec())?;
        let is_allowed = |anchor: &&CellId| self.room(&self.cleared, token, **anchor).is_some();
        let to = self.slots(token, *rng.choice(self.open.iter().filter(is_allowed).collect_vec())?)?;
        let mut lift = |slot: usize| {
            let lifted = *self.tokens.iter().find(|it| it.plane == token.plane && it.value == deal[slot])?;
            let cells = if let Value::Block(_) = lifted.value { plane.clone() } else { slot..slot + 1 };
            deal[cells].iter_mut().filter(|value| **value == lifted.value).for_each(|value| *value = token.blank);
            Some(lifted)
        };
        lift(from);
        let evicted = to.iter().filter_map(|&slot| lift(slot)).collect_vec();
        to.iter().for_each(|&slot| deal[slot] = token.value);
        evicted.into_iter().try_for_each(|token| self.drop_anywhere(&mut deal, token, rng).map(drop))?;
        Some(deal)
    }

    /// Gives how many places it had to choose from.
    fn drop_anywhere(&self, deal: &mut Deal, token: Token, rng: &mut Rng) -> Option<usize> {
        let rooms = self.open.iter().filter_map(|&anchor| self.room(deal, token, anchor)).collect_vec();
        rng.choice(&rooms)?.iter().for_each(|&slot| deal[slot] = token.value);
        Some(rooms.len())
    }

    /// The slots of a token whose first cell is `anchor`, if they are all free.
    fn room(&self, deal: &Deal, token: Token, anchor: CellId) -> Option<SmallVec<[usize; 4]>> {
        self.slots(token, anchor).filter(|slots| slots.iter().all(|&slot| deal[slot] == token.blank))
    }

    fn slots(&self, token: Token, anchor: CellId) -> Option<SmallVec<[usize; 4]>> {
        let Value::Block(block) = token.value else { return Some(smallvec![token.plane + anchor.index()]) };
        self.model.blocks[block.index()].shape.iter().map(|&by| Some(self.board.offset(anchor, by)?.index())).collect()
    }
}

/// Each sort of token that the level has, under each name that `--shuffle` knows it by.
fn named_tokens(model: &Model, board: &Board, level: &[Value]) -> Vec<(String, Token)> {
    let held = |plane: usize, blank: Value| {
        let values = level[plane..][..board.spots.len()].iter().copied().filter(move |value| *value != blank);
        values.unique().map(move |value| Token { plane, kind: value, value, blank })
    };
    let mut named = Vec::new();
    for mut token in held(0, model.empty()) {
        match (token.value, &model.family) {
            (Value::Block(block), _) => {
                token.kind = Value::Block(model.blocks[block.index()].kind);
                named.push(("blocks".into(), token));
            }
            (Value::Number(_), Some(family)) => named.push((family.name.clone(), token)),
            _ => {}
        }
        named.push((model.value_name(token.value).into(), token));
    }
    for layer in model.layers() {
        let first = layer.members[0].index();
        for token in held(first, model.cells[first].domain.at(0)) {
            named.extend([(layer.name.clone(), token), (model.value_name(token.value).into(), token)]);
        }
    }
    for (place, (name, _)) in board.regions.iter().enumerate() {
        let plane = model.cells.len() + place * board.spots.len();
        named.extend(held(plane, Value::Bool(false)).map(|token| (name.clone(), token)));
    }
    named
}
