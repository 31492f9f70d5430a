//! Tells whether one level is another that has been turned, mirrored or recoloured.
//!
//! The two may have different boards, so neither's own symmetries can say. Their pictures must match; and since gravity
//! makes a level on its head a new one, the interpreter then plays them side by side. That is a sample where the space is
//! large, so it serves a warning and the choice of new levels, and never an answer.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::{HashMap, HashSet, quality::FixedState};
use itertools::Itertools;

use super::{AtGoal, Board, CellId, Model, Position, Reader, Shape, Spot, Value};
use crate::runtime::Budget;

/// Two levels are played side by side in this many positions.
const POSITIONS_COMPARED: usize = 400;

/// The board's cells in reading order, with their spots from the top left corner.
type Orientation = Vec<(Spot, CellId)>;

/// The board after each of its lattice's turns and mirrors, the first as it is.
fn orientations(board: &Board) -> impl Iterator<Item = Orientation> {
    let is_slanted = matches!(board.shape, Shape::Triangle | Shape::Hexagon);
    let (slant, turns) = if is_slanted { (1, 6) } else { (0, 4) };
    (0..turns).cartesian_product([false, true]).map(move |(turns, is_mirrored)| {
        let image = |&(row, col): &Spot| {
            let spot = (row, if is_mirrored { slant * row - col } else { col });
            (0..turns).fold(spot, |(row, col), _| (col, slant * col - row))
        };
        let mut cells = board.spots.iter().map(image).zip(board.cells()).collect_vec();
        let corner =
            cells.iter().fold((i32::MAX, i32::MAX), |(top, left), ((row, col), _)| (top.min(*row), left.min(*col)));
        cells.iter_mut().for_each(|(spot, _)| *spot = (spot.0 - corner.0, spot.1 - corner.1));
        cells.sort_unstable();
        cells
    })
}

/// Whether a level is the same with another name for this value.
fn is_renamable(value: Value) -> bool {
    matches!(value, Value::Piece(_) | Value::Block(_))
}

/// A hash that a position shares with its turned, mirrored and recoloured forms. `layers` is how many the puzzle has.
pub fn fingerprint(board: &Board, values: &[Value], layers: usize) -> u64 {
    let cells = board.spots.len();
    let (variables, layers) = values[cells..].split_at(values.len() - cells * (1 + layers));
    let of = |orientation: Orientation| {
        let (mut hasher, mut names) = (FixedState::default().build_hasher(), Vec::new());
        variables.hash(&mut hasher);
        for (spot, cell) in orientation {
            let value = values[cell.index()];
            if is_renamable(value) && !names.contains(&value) {
                names.push(value);
            }
            // A value that can be renamed is known only by its order of first appearance.
            (spot, names.iter().position(|name| *name == value).ok_or(value)).hash(&mut hasher);
            layers.iter().skip(cell.index()).step_by(cells).for_each(|value| value.hash(&mut hasher));
            board.regions.iter().for_each(|(_, region)| region.binary_search(&cell).is_ok().hash(&mut hasher));
        }
        hasher.finish()
    };
    // The least of several hashes is no longer even in its high bits.
    FixedState::default().hash_one(orientations(board).map(of).min())
}

/// The cell and the value that one level has for each of another's.
struct Renaming {
    cells: Vec<CellId>,
    values: HashMap<Value, Value>,
}

impl Renaming {
    fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    fn position(&self, position: &Position) -> Position {
        let mut image = position.clone();
        self.cells.iter().zip(position.values()).for_each(|(cell, &value)| image.0[cell.index()] = self.value(value));
        image
    }
}

impl Model {
    /// Whether this is the other level in another orientation or in other colours. Their specs must differ only in where
    /// things stand. False once the budget is spent.
    pub fn is_like(&self, other: &Self, budget: &Budget) -> bool {
        let (Some(board), Some(upright)) = (&self.board, other.board.iter().flat_map(orientations).next()) else {
            return false;
        };
        if Arc::ptr_eq(&self.instances, &other.instances) && self.start == other.start {
            let same = Renaming { cells: self.cell_ids().collect(), values: HashMap::default() };
            if self.has_goal_of(other, &same) {
                return true;
            }
        }
        let mut renamings = orientations(board).filter_map(|turned| self.renaming(&turned, other, &upright));
        renamings.any(|renaming| self.has_goal_of(other, &renaming) && self.plays_as(other, &renaming, budget))
    }

    /// What takes this start to the other's, if their pictures match.
    fn renaming(&self, turned: &Orientation, other: &Self, upright: &Orientation) -> Option<Renaming> {
        let has_same_spots = turned.iter().map(|(spot, _)| spot).eq(upright.iter().map(|(spot, _)| spot));
        if !has_same_spots || self.cells.len() != other.cells.len() {
            return None;
        }
        let mut renaming = Renaming { cells: self.cell_ids().collect(), values: HashMap::default() };
        for (&(_, from), &(_, to)) in turned.iter().zip(upright) {
            renaming.cells[from.index()] = to;
            for layer in self.layers() {
                renaming.cells[layer.members[from.index()].index()] = layer.members[to.index()];
            }
            let (old, new) = (self.start.cell(from), other.start.cell(to));
            if is_renamable(old) && std::mem::discriminant(&old) == std::mem::discriminant(&new) {
                renaming.values.insert(old, new);
            }
        }
        (renaming.values.values().all_unique() && renaming.position(&self.start) == other.start).then_some(renaming)
    }

    /// A sample of play may meet no goal, so the goals are compared as they are written.
    fn has_goal_of(&self, other: &Self, renaming: &Renaming) -> bool {
        let (Some(goal), Some(theirs)) = (&self.goal, &other.goal) else {
            return self.goal.is_none() && other.goal.is_none();
        };
        let cell = |cell: CellId| renaming.cells[cell.index()];
        let placed = goal.placed.iter().map(|&(at, value)| (cell(at), renaming.value(value)));
        goal.when_text == theirs.when_text
            && self.objective().map(|it| (&it.text, it.maximize)) == other.objective().map(|it| (&it.text, it.maximize))
            && placed.sorted().eq(theirs.placed.iter().copied())
            && goal.when.cells().into_iter().map(cell).sorted().eq(theirs.when.cells().into_iter().sorted())
    }

    fn plays_as(&self, other: &Self, renaming: &Renaming, budget: &Budget) -> bool {
        let (mut open, mut seen) = (VecDeque::from([self.start.clone()]), HashSet::default());
        for turn in 0..POSITIONS_COMPARED {
            // From the two ends in turn, to look both near and far.
            let Some(position) = (if turn % 2 == 0 { open.pop_front() } else { open.pop_back() }) else { break };
            let (image, moves) = (renaming.position(&position), self.moves(&position, AtGoal::PlayOn));
            let ours = moves.iter().map(|made| (other.canonical(&renaming.position(&made.position)), made.cost));
            let theirs = other.moves(&image, AtGoal::PlayOn);
            if budget.poll().is_err()
                || (self.is_goal(&position), self.score(&position)) != (other.is_goal(&image), other.score(&image))
                || !ours.sorted().eq(theirs.iter().map(|made| (other.canonical(&made.position), made.cost)).sorted())
            {
                return false;
            }
            open.extend(moves.into_iter().map(|made| made.position).filter(|next| seen.insert(self.canonical(next))));
        }
        true
    }
}
