//! Works out which pieces travelled in a move, so that pictures can draw arrows and the page can glide them.
//!
//! A position says only what each cell holds. The instance says more: a slide or a copied cell is a journey for
//! certain, and a constant written in one cell and gone from another is taken for one.

use crate::model::{CellId, Model, Position, Reader, Step, Term, Value};

/// What one move, or the first steps of a chain, did.
pub struct Motion<'a> {
    pub before: &'a Position,
    pub after: &'a Position,
    /// The board cells that each travelling piece stood on, in order; for a block, its anchors.
    pub journeys: Vec<Vec<CellId>>,
}

impl<'a> Motion<'a> {
    pub fn of(model: &Model, before: &'a Position, chain: &'a [Step]) -> Self {
        let mut motion = Self::at_rest(before);
        for step in chain {
            motion.advance(model, step);
        }
        motion
    }

    pub fn at_rest(position: &'a Position) -> Self {
        Self { before: position, after: position, journeys: Vec::new() }
    }

    /// Adds the next step of a chain, and gives its hops.
    pub fn advance(&mut self, model: &Model, step: &'a Step) -> Vec<(CellId, CellId)> {
        let hops = hops(model, self.after, step);
        let resumed: Vec<_> = hops
            .iter()
            .map(|(from, _)| self.journeys.iter().position(|journey| journey.last() == Some(from)))
            .collect();
        for (&(from, to), resumed) in hops.iter().zip(resumed) {
            match resumed {
                Some(journey) => self.journeys[journey].push(to),
                None => self.journeys.push(vec![from, to]),
            }
        }
        self.after = &step.position;
        hops
    }

    pub fn changed(&self, cell: CellId) -> bool {
        self.before.cell(cell) != self.after.cell(cell)
    }
}

/// Where pieces went in one step. No two hops share a start or an end.
fn hops(model: &Model, before: &Position, step: &Step) -> Vec<(CellId, CellId)> {
    let Some(board) = &model.board else { return Vec::new() };
    let after = &step.position;
    let is_piece = |cell: CellId, value: Value| cell.index() < board.spots.len() && value != model.empty();
    let instance = &model.instances[step.instance.index()];
    let writes: Vec<_> = instance.writes.iter().filter(|write| write.when.holds(before)).collect();

    let mut hops: Vec<_> = step
        .stepped
        .filter(|&(from, to)| is_piece(from, before.cell(from)) && is_piece(to, after.cell(to)))
        .into_iter()
        .collect();
    // The written cells whose pieces are not yet accounted for.
    let mut left: Vec<CellId> = writes.iter().map(|write| write.cell).collect();
    left.retain(|&cell| is_piece(cell, before.cell(cell)) && hops.iter().all(|hop| hop.0 != cell));
    let arrivals = writes.iter().filter(|write| is_piece(write.cell, after.cell(write.cell)));
    let arrivals: Vec<_> = arrivals.filter(|write| hops.iter().all(|hop| hop.1 != write.cell)).collect();

    for write in &arrivals {
        if let Term::Cell(from) = write.value
            && let Some(place) = left.iter().position(|&cell| cell == from && cell != write.cell)
        {
            hops.push((left.remove(place), write.cell));
        }
    }
    for write in arrivals.iter().filter(|write| write.value.constant().is_some()) {
        let (to, value) = (write.cell, after.cell(write.cell));
        let gone = |cell: CellId| before.cell(cell) == value && after.cell(cell) != value;
        // The farthest, since a peg that jumps and the peg that it takes both leave their holes.
        let farthest = (0..left.len()).filter(|&place| gone(left[place])).max_by_key(|&place| {
            let name = |cell: CellId| model.cells[cell.index()].name.as_str();
            let order =
                |cell| instance.args().enumerate().filter(|(_, arg)| *arg == name(cell)).map(|(at, _)| at).last();
            (order(left[place]).zip(order(to)).map(|(a, b)| a.abs_diff(b)), left[place].index().abs_diff(to.index()))
        });
        if let Some(place) = farthest.filter(|_| before.cell(to) != value) {
            hops.push((left.remove(place), to));
        }
    }
    hops
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::Spec;

    /// The journeys of each step from the start, on a line that begins as `map`.
    fn journeys(map: &str, rule: &str) -> Vec<Vec<(usize, usize)>> {
        let spec = format!(
            "board.shape = 'line'\npieces = {{ peg = 'o', box = 'b' }}\nstart.map = '{map}'\nmoves.go = '{rule}'"
        );
        let puzzle = spec.parse::<Spec>().unwrap().compile().unwrap();
        let model = puzzle.model();
        let hops =
            |step| hops(model, &model.start, &step).iter().map(|hop| (hop.0.index(), hop.1.index())).sorted().collect();
        model.steps(&model.start).map(hops).collect()
    }

    #[test]
    fn the_peg_that_jumps_travels_and_the_one_that_it_takes_does_not() {
        assert_eq!(journeys("oo.oo", "peg peg empty -> empty empty peg"), [[(0, 2)], [(4, 2)]]);
    }

    #[test]
    fn a_push_moves_both_pieces() {
        assert_eq!(journeys("ob.", "peg box empty -> empty peg box"), [[(0, 1), (1, 2)]]);
    }

    #[test]
    fn a_rotation_carries_even_pieces_that_look_alike() {
        assert_eq!(journeys("oob", "rotate(cells)"), [[(0, 1), (1, 2), (2, 0)]]);
    }

    #[test]
    fn lights_that_toggle_go_nowhere() {
        assert_eq!(journeys("b.", "toggle(cells)"), [[]]);
    }
}
