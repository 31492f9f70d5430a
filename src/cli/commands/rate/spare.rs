//! Counts the pieces that a level does not need: those that can each be taken away with the best cost unchanged.

use super::figures::Figures;
use crate::cli::work::allowance::Allowance;
use crate::ground::Halt;
use crate::model::{Block, BlockId, CellId, Model, Position, Reader, Term, Value};
use crate::spec::Set;
use crate::{Limit, Limits, Puzzle, Solution, Spec, Verdict};

/// `None` if a limit leaves any piece in doubt.
pub fn count(spec: &Spec, puzzle: &Puzzle, best: &Solution, limits: &Limits, figures: &mut Figures) -> Option<u64> {
    let (model, allowance) = (puzzle.model(), Allowance::start(limits));
    let cells = model.board.iter().flat_map(|board| board.cells());
    let pieces = cells
        .filter(|&cell| !matches!(model.start.cell(cell), Value::Block(_)) && model.start.cell(cell) != model.empty());
    let without_pieces = pieces.map(|cell| Ok(without_piece(model, cell)));
    let without_blocks = model.blocks.iter().map(|block| without_block(spec, model, block, &allowance.left()));

    // Where cost is moves, a longer solution is of no interest.
    let is_uniform = model.instances.iter().all(|instance| instance.cost == Term::Const(Value::Number(1)));
    let max_moves = (is_uniform && model.objective().is_none()).then(|| best.moves() as u64);
    let mut spare = 0;
    for thinned in without_pieces.chain(without_blocks) {
        let Some(thinned) = thinned.ok()? else { continue };
        let thinned = spec.puzzle(thinned);
        let answer = thinned.best_within(max_moves, &allowance.left());
        let is_longer = answer.result.as_ref().is_err_and(|stop| stop.limit == Limit::Moves);
        match figures.take(answer) {
            Some(Verdict::Solved { solution, best: true }) => {
                spare += u64::from((solution.cost(), solution.score()) == (best.cost(), best.score()));
            }
            Some(Verdict::Unsolvable(_)) => {}
            None if is_longer => {}
            _ => return None,
        }
    }
    Some(spare)
}

fn without_piece(model: &Model, cell: CellId) -> Option<Model> {
    let mut thinned = model.clone();
    thinned.start.0[cell.index()] = model.empty();
    allowed(thinned)
}

/// The moves are made for each block of the map, so the map is drawn again. `None` if the spec needs the block, as its
/// goal may.
fn without_block(spec: &Spec, model: &Model, block: &Block, limits: &Limits) -> Result<Option<Model>, Limit> {
    let Some(map) = spec.merged().ok().and_then(|merged| merged.written("start.map")) else { return Ok(None) };
    let map = map.replace(block.letter, ".");
    let value = if map.starts_with('[') { map } else { toml::Value::from(map).to_string() };
    match spec.with([Set { flag: "rate", key: "start.map".into(), value }]).ground(limits) {
        Ok(grounded) => Ok(with_start_of(model, grounded.model)),
        Err(Halt::Invalid(_)) => Ok(None),
        Err(Halt::Stopped(limit)) => Err(limit),
    }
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
    Some(thinned).filter(|thinned| thinned.cells.len() == whole.cells.len()).and_then(allowed)
}

/// `None` if its start is forbidden.
fn allowed(model: Model) -> Option<Model> {
    model.forbids.iter().all(|forbid| !forbid.condition.holds(&model.start)).then_some(model)
}
