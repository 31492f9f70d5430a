//! Works out which pieces travelled in a step.
//!
//! A position says only what each cell holds. The instance says more: a slide or a copied cell is a journey for
//! certain, and a constant written in one cell and gone from another is taken for one.

use itertools::Itertools;

use crate::model::{Cascade, CellId, Instance, Model, Position, Reader, Step, Term, Value};

/// A position that a step passes through or ends in, and where pieces went to make it.
pub struct Frame {
    pub position: Position,
    pub hops: Vec<(CellId, CellId)>,
}

/// A move's steps, with those in which a block slides on in one direction taken together.
pub fn runs<'a>(model: &'a Model, chain: &'a [Step]) -> impl Iterator<Item = &'a [Step]> {
    chain.chunk_by(|a, b| a.instance == b.instance && model.instances[a.instance.index()].slide.is_some())
}

/// A step's body, and each instance that its calls carry out. After `most` of them it cuts to the end.
pub fn frames(model: &Model, before: &Position, step: &Step, most: usize) -> Vec<Frame> {
    let (instance, hops) = (&model.instances[step.instance.index()], hops(model, before, step));
    if instance.calls.is_empty() {
        return vec![Frame { position: step.position.clone(), hops }];
    }
    let (mut now, _) = model.body(before, instance).expect("the step applies");
    let mut frames = Vec::new();
    if now != *before {
        frames.push(Frame { position: now.clone(), hops });
    }
    let mut cascade = Cascade::new(model, now.clone(), &instance.calls);
    while cascade.advance() == Ok(true) {
        if frames.len() >= most {
            frames.push(Frame { position: step.position.clone(), hops: Vec::new() });
            break;
        }
        let (instance, slid) = cascade.last.expect("it has advanced");
        let hops = body_hops(model, instance, &now, cascade.position(), slid);
        now.clone_from(cascade.position());
        frames.push(Frame { position: now.clone(), hops });
    }
    frames
}

/// Where pieces went in a step's body, before any of its calls. No two hops share a start or an end.
pub(super) fn hops(model: &Model, before: &Position, step: &Step) -> Vec<(CellId, CellId)> {
    let instance = &model.instances[step.instance.index()];
    if instance.calls.is_empty() {
        return body_hops(model, instance, before, &step.position, step.stepped);
    }
    let (after, slid) = model.body(before, instance).expect("the step applies");
    body_hops(model, instance, before, &after, slid)
}

fn body_hops(
    model: &Model,
    instance: &Instance,
    before: &Position,
    after: &Position,
    stepped: Option<(CellId, CellId)>,
) -> Vec<(CellId, CellId)> {
    let Some(board) = &model.board else { return Vec::new() };
    let is_piece = |cell: CellId, value: Value| cell.index() < board.spots.len() && value != model.empty();
    let writes: Vec<_> = instance.writes.iter().filter(|write| write.when.holds(before)).collect();

    let mut hops: Vec<_> = stepped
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
    // How far apart two cells are among the instance's arguments, and failing that in the board's own order.
    let distance = |a: CellId, b: CellId| {
        let place = |cell: CellId| instance.args().positions(|arg| arg == model.cells[cell.index()].name).last();
        (place(a).zip(place(b)).map(|(a, b)| a.abs_diff(b)), a.index().abs_diff(b.index()))
    };
    for write in arrivals.iter().filter(|write| write.value.constant().is_some()) {
        let (to, value) = (write.cell, after.cell(write.cell));
        let gone = |cell: CellId| before.cell(cell) == value && after.cell(cell) != value;
        // The farthest, since a peg that jumps and the peg that it takes both leave their holes.
        let farthest =
            (0..left.len()).filter(|&place| gone(left[place])).max_by_key(|&place| distance(left[place], to));
        if let Some(place) = farthest.filter(|_| before.cell(to) != value) {
            hops.push((left.remove(place), to));
        }
    }
    hops
}

#[cfg(test)]
mod tests {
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
