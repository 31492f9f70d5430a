//! The plain interpreter: tries every instance in turn, on unpacked positions.

use std::collections::{HashSet, VecDeque};

use indexmap::IndexMap;

use super::{
    BlockId, Cascade, CellId, Domain, Instance, InstanceId, Metric, Model, Position, Reader, Slide, Value, Write,
};

/// One instance, applied.
#[derive(Clone, Debug)]
pub struct Step {
    pub instance: InstanceId,
    pub position: Position,
    pub cost: u64,
    /// Where the piece that stepped stood before and after; for a block, its anchor.
    pub stepped: Option<(CellId, CellId)>,
}

/// One move under the puzzle's metric: a step, or a chain of steps by one piece.
#[derive(Clone, Debug)]
pub struct Move {
    pub steps: Vec<InstanceId>,
    pub position: Position,
    pub cost: u64,
}

/// Why an instance does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Its guard does not hold.
    Condition,
    NoValue,
    OutOfRange(CellId, Value),
    /// It would write a cell that a block covers.
    Covered(CellId),
    /// The block would enter a cell that is not empty, or leave the board.
    Blocked(Option<CellId>),
    /// The forbid at this place in the model's list holds of the result.
    Forbidden(usize),
    NoChange,
    /// Its calls meet the same position again, with the same calls still to make.
    NeverSettles,
    /// Its calls carry out [`MAX_CASCADE`](super::MAX_CASCADE) instances, so whether it applies is not known.
    Endless,
}

/// Whether play goes on past a goal. It does when exploring; a solution ends at the first that it meets, unless
/// the puzzle has an objective.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtGoal {
    Stop,
    PlayOn,
}

/// A block's anchor before and after a slide.
pub(super) type Slid = (CellId, CellId);

struct GoalReader<'a>(&'a Model, &'a Position);

impl Reader for GoalReader<'_> {
    fn cell(&self, cell: CellId) -> Value {
        self.1.cell(cell)
    }

    fn stuck(&self) -> bool {
        let Self(model, position) = self;
        model.instance_ids().all(|id| model.apply(position, id).is_err_and(|refusal| refusal != Refusal::Endless))
    }
}

impl Write {
    /// The value that it puts in its cell, or `None` where its condition leaves the cell alone.
    #[inline]
    pub fn value_from(&self, before: &impl Reader, domain: &Domain) -> Result<Option<Value>, Refusal> {
        if self.when.eval(before).ok_or(Refusal::NoValue)? == Value::Bool(false) {
            return Ok(None);
        }
        if before.cell(self.cell).as_read() == Value::Covered {
            return Err(Refusal::Covered(self.cell));
        }
        let value = self.value.eval(before).ok_or(Refusal::NoValue)?;
        if value == Value::Covered || !domain.contains(value) {
            return Err(Refusal::OutOfRange(self.cell, value));
        }
        Ok(Some(value))
    }
}

impl Model {
    pub fn apply(&self, before: &Position, id: InstanceId) -> Result<Step, Refusal> {
        let instance = &self.instances[id.index()];
        let (mut position, slid) = self.body(before, instance)?;
        let cost = instance.cost.eval_number(before).ok_or(Refusal::NoValue)?.unsigned_abs();
        let is_same = if instance.calls.is_empty() {
            slid.is_none_or(|(from, to)| from == to)
                && instance.writes.iter().all(|write| position.cell(write.cell) == before.cell(write.cell))
        } else {
            position = Cascade::new(self, position, &instance.calls).finish()?;
            self.canonical(&position) == self.canonical(before)
        };
        if is_same {
            return Err(Refusal::NoChange);
        }
        if let Some(forbid) = self.forbids.iter().position(|forbid| forbid.condition.holds(&position)) {
            return Err(Refusal::Forbidden(forbid));
        }
        let stepper = instance.steppers.iter().find(|stepper| stepper.when.holds(before));
        Ok(Step { instance: id, position, cost, stepped: slid.or(stepper.map(|stepper| (stepper.from, stepper.to))) })
    }

    /// The position after an instance's body, and the anchor before and after of the block that it slid.
    pub fn body(&self, before: &Position, instance: &Instance) -> Result<(Position, Option<Slid>), Refusal> {
        let is_anchored = |&(block, cell): &(BlockId, CellId)| {
            before.cell(cell) == Value::Block(block) && !before.0[..cell.index()].contains(&Value::Block(block))
        };
        if !instance.anchors.iter().all(is_anchored) || !instance.guard.holds(before) {
            return Err(Refusal::Condition);
        }
        let mut position = before.clone();
        let slid = instance.slide.map(|slide| self.slide(&mut position, slide)).transpose()?;
        for write in &instance.writes {
            if let Some(value) = write.value_from(before, &self.cells[write.cell.index()].domain)? {
                position.0[write.cell.index()] = value;
            }
        }
        Ok((position, slid))
    }

    /// What a step that applies passes through: the position after its body, if that changed it, and after each
    /// instance that its calls carry out. A step without calls has no frames.
    pub fn frames(&self, before: &Position, id: InstanceId) -> Vec<Position> {
        let instance = &self.instances[id.index()];
        if instance.calls.is_empty() {
            return Vec::new();
        }
        let Ok((after, _)) = self.body(before, instance) else { return Vec::new() };
        let mut frames = if after == *before { Vec::new() } else { vec![after.clone()] };
        let mut cascade = Cascade::new(self, after, &instance.calls);
        while cascade.advance() == Ok(true) {
            frames.push(cascade.position().clone());
        }
        frames
    }

    /// Moves the block, and gives its anchor before and after.
    fn slide(&self, position: &mut Position, slide: Slide) -> Result<Slid, Refusal> {
        let board = self.board.as_ref().expect("blocks stand on a board");
        let block = Value::Block(slide.block);
        let from: Vec<CellId> = board.cells().filter(|&cell| position.cell(cell) == block).collect();
        for cell in &from {
            position.0[cell.index()] = self.empty();
        }
        let mut to = Vec::new();
        for &cell in &from {
            let entered = board.offset(cell, slide.by).ok_or(Refusal::Blocked(None))?;
            if position.cell(entered) != self.empty() {
                return Err(Refusal::Blocked(Some(entered)));
            }
            position.0[entered.index()] = block;
            to.push(entered);
        }
        Ok((from[0], to[0]))
    }

    /// Every instance that applies, in instance order.
    pub fn steps(&self, position: &Position) -> impl Iterator<Item = Step> {
        self.instance_ids().filter_map(|instance| self.apply(position, instance).ok())
    }

    /// The moves from a position: one for each position that they lead to, the cheapest and then the first.
    pub fn moves(&self, position: &Position, at_goal: AtGoal) -> Vec<Move> {
        let candidates = match self.metric {
            Metric::Step => self
                .steps(position)
                .map(|step| Move { steps: vec![step.instance], position: step.position, cost: step.cost })
                .collect(),
            Metric::Piece => self.chains(position, at_goal),
        };
        let mut moves: IndexMap<Position, Move> = IndexMap::new();
        for candidate in candidates {
            let end = self.canonical(&candidate.position);
            if moves.get(&end).is_none_or(|known| candidate.cost < known.cost) {
                moves.insert(end, candidate);
            }
        }
        moves.shift_remove(&self.canonical(position));
        moves.into_values().collect()
    }

    /// Every chain of steps by one piece, shortest first.
    fn chains(&self, position: &Position, at_goal: AtGoal) -> Vec<Move> {
        let mut chains = Vec::new();
        let mut seen = HashSet::new();
        let mut open: VecDeque<_> = self.steps(position).map(|step| (Vec::new(), step)).collect();
        while let Some((mut steps, step)) = open.pop_front() {
            let landed = step.stepped.map(|(_, to)| to);
            if !seen.insert((step.position.clone(), landed)) {
                continue;
            }
            steps.push(step.instance);
            let plays_on = at_goal == AtGoal::PlayOn || self.at_goal() == AtGoal::PlayOn;
            if landed.is_some() && (plays_on || !self.is_goal(&step.position)) {
                let onward = self.steps(&step.position).filter(|next| next.stepped.map(|(from, _)| from) == landed);
                open.extend(onward.map(|next| (steps.clone(), next)));
            }
            chains.push(Move { steps, position: step.position, cost: 1 });
        }
        chains
    }

    pub fn is_goal(&self, position: &Position) -> bool {
        self.goal.as_ref().is_some_and(|goal| {
            goal.placed.iter().all(|&(cell, value)| position.cell(cell) == value)
                && goal.when.holds(&GoalReader(self, position))
        })
    }

    /// The objective's number in a position, if the puzzle has an objective and the number a value.
    pub fn score(&self, position: &Position) -> Option<i64> {
        self.objective()?.term.eval_number(&GoalReader(self, position))
    }

    /// The form in which positions that differ only by exchanging look-alike blocks are equal: each block's
    /// anchor holds its kind, and its other cells hold `Covered`.
    pub fn canonical(&self, position: &Position) -> Position {
        let mut anchored = vec![false; self.blocks.len()];
        let values = position.0.iter().map(|&value| match value {
            Value::Block(block) if std::mem::replace(&mut anchored[block.index()], true) => Value::Covered,
            Value::Block(block) => Value::Block(self.blocks[block.index()].kind),
            other => other,
        });
        Position(values.collect())
    }

    /// A position with the given canonical form. Look-alike blocks take their letters in reading order.
    pub fn lettered(&self, canonical: &Position) -> Position {
        let mut position = canonical.clone();
        let mut unplaced: Vec<BlockId> = (0..self.blocks.len()).map(BlockId::new).collect();
        for anchor in self.cell_ids() {
            let (Value::Block(kind), Some(board)) = (canonical.cell(anchor), &self.board) else { continue };
            let next = unplaced.iter().position(|block| self.blocks[block.index()].kind == kind);
            let block = unplaced.remove(next.expect("moves keep the number of blocks of each kind"));
            for cell in board.footprint(&self.blocks[block.index()], anchor).into_iter().flatten() {
                position.0[cell.index()] = Value::Block(block);
            }
        }
        position
    }
}
