//! Counts the pieces that a level does not need: those that can each be taken away with the best cost unchanged.

use super::figures::Figures;
use crate::cli::levels::{counts_only_moves, paste};
use crate::cli::work::allowance::Allowance;
use crate::ground::{self, Halt};
use crate::model::{BlockId, CellId, Model, Position, Reader, Value};
use crate::{Limit, Limits, Puzzle, Solution, Spec, Verdict};

/// `None` if any piece is left in doubt, as by a limit.
pub fn count(spec: &Spec, puzzle: &Puzzle, best: &Solution, limits: &Limits, figures: &mut Figures) -> Option<u64> {
    let (model, allowance) = (puzzle.model(), Allowance::start(limits));
    // Where cost is moves, a longer solution is of no interest.
    let max_moves = counts_only_moves(model).then(|| best.moves() as u64);
    let mut is_as_good = |thinned: Model| {
        if thinned.forbids.iter().any(|forbid| forbid.condition.holds(&thinned.start)) {
            return Some(false);
        }
        let answer = spec.puzzle(thinned).best_within(max_moves, &allowance.left());
        let is_longer = answer.result.as_ref().is_err_and(|stop| stop.limit == Limit::Moves);
        match figures.take(answer) {
            Some(Verdict::Solved { solution, best: true }) => {
                Some((solution.cost(), solution.score()) == (best.cost(), best.score()))
            }
            Some(Verdict::Unsolvable(_)) => Some(false),
            None if is_longer => Some(false),
            _ => None,
        }
    };

    let mut spare = 0;
    for cell in model.board.iter().flat_map(|board| board.cells()) {
        let value = model.start.cell(cell);
        if value != model.empty() && !matches!(value, Value::Block(_)) {
            spare += u64::from(is_as_good(without_piece(model, cell))?);
        }
    }
    for thinned in without_each_block(spec, model, &allowance.left())? {
        match thinned.ground(&allowance.left()) {
            Ok(grounded) => {
                spare += u64::from(with_start_of(model, grounded.model).map_or(Some(false), &mut is_as_good)?)
            }
            // The spec needs the block, as its goal may.
            Err(Halt::Invalid(_)) => {}
            Err(Halt::Stopped(_)) => return None,
        }
    }
    Some(spare)
}

fn without_piece(model: &Model, cell: CellId) -> Model {
    let mut thinned = model.clone();
    thinned.start.0[cell.index()] = model.empty();
    thinned
}

/// The moves are made for each block of the map, so the map is drawn again. `None` if the glyphs cannot draw it.
fn without_each_block(spec: &Spec, model: &Model, limits: &Limits) -> Option<Vec<Spec>> {
    if model.blocks.is_empty() {
        return Some(Vec::new());
    }
    let writer = ground::map_writer(&spec.merged().ok()?, model)?;
    let drawn = paste::level(model, &spec.ground(limits).ok()?.opening.drawn);
    let without = |block: usize| {
        let lifted = Value::Block(BlockId::new(block));
        let level: Vec<Value> =
            drawn.iter().map(|&value| if value == lifted { model.empty() } else { value }).collect();
        Some(paste::redrawn(spec, model, &writer.map(model, &level)?))
    };
    (0..model.blocks.len()).map(without).collect()
}

/// A new map discards the rest of the start, such as a scramble, so the start is copied, less the block that is gone.
fn with_start_of(whole: &Model, mut thinned: Model) -> Option<Model> {
    let values = whole.start.values().iter().map(|&value| match value {
        Value::Block(block) => {
            let same = thinned.blocks.iter().position(|other| other.letter == whole.blocks[block.index()].letter);
            same.map_or(whole.empty(), |place| Value::Block(BlockId::new(place)))
        }
        other => other,
    });
    thinned.start = Position(values.collect());
    (thinned.cells.len() == whole.cells.len()).then_some(thinned)
}
