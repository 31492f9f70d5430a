//! Takes a value to a cell that no small search can reach, such as one in a corridor, by a conjugate.
//!
//! With no regard for the locks, it gathers the value, the one now in the cell, a spare one and a gap in a square of four
//! cells. There it moves the first to the place of the second. Then it undoes the gathering, move by move. That puts
//! everything back but those three (Kornhauser, Miller and Spirakis, "Coordinating pebble motion on graphs", 1984).

use std::cmp::Reverse;

use itertools::Itertools;

use super::play::{Play, Try};
use super::shuffles::Shuffles;
use crate::model::CellId;
use crate::runtime::Limit;
use crate::table::Code;

/// Little is locked, but a value in a corridor gets out only by long ways round.
const TRIES: [Try; 3] = [(0, 64), (1, 64), (3, 128)];

/// The transitions that do it, if they are found. Neither cell may be locked, or hold a scarce value.
pub fn find(shuffles: &Shuffles, play: &Play, source: CellId, home: CellId) -> Result<Option<Vec<u32>>, Limit> {
    let Some(square) = roomiest_square(shuffles, home) else { return Ok(None) };
    let nearest = |play: &Play, is_scarce: bool, but: &[CellId]| {
        let fits = |cell: &CellId| {
            !play.is_locked[cell.index()]
                && shuffles.is_scarce(play.position[cell.index()]) == is_scarce
                && !but.contains(cell)
        };
        shuffles.cells().filter(fits).min_by_key(|&cell| shuffles.distance(cell, square[0]))
    };
    let (Some(spare), Some(gap)) = (nearest(play, false, &[source, home]), nearest(play, true, &[])) else {
        return Ok(None);
    };

    let mut aside = play.aside();
    for (origin, corner) in [source, home, spare, gap].into_iter().zip(square) {
        let now = shuffles.follow(origin, &aside.path);
        // Among look-alike values, another may have taken this one's place.
        if aside.is_locked[now.index()] || !aside.run(shuffles, &[(now, corner)], &TRIES)? {
            return Ok(None);
        }
        aside.is_locked[corner.index()] = true;
    }
    let Some(undoing) = undoing(shuffles, &aside.path, aside.position.clone()) else { return Ok(None) };
    let errands = [(shuffles.follow(source, &aside.path), shuffles.follow(home, &aside.path)), (square[3], square[3])];
    aside.is_locked.iter_mut().for_each(|is_locked| *is_locked = !*is_locked);
    if !aside.run(shuffles, &errands, &TRIES[..1])? {
        return Ok(None);
    }
    // The undoing is sure to apply only if each cell has a value of the same class as before.
    let (path, mut position) = ([&aside.path[..], &undoing].concat(), play.position.clone());
    for &transition in &path {
        if !shuffles.applies(transition, &position) {
            return Ok(None);
        }
        shuffles.apply(transition, &mut position);
    }
    let keeps = |cell: CellId| !play.is_locked[cell.index()] || position[cell.index()] == play.position[cell.index()];
    Ok((position[home.index()] == play.position[source.index()] && shuffles.cells().all(keeps)).then_some(path))
}

/// Of the rings of four cells with the most neighbours, the nearest. Its first and last corners are opposite.
fn roomiest_square(shuffles: &Shuffles, near: CellId) -> Option<[CellId; 4]> {
    let squares = shuffles.cells().flat_map(|first| {
        shuffles.sources(first).iter().array_combinations().filter_map(move |[&one, &other]| {
            let closes = |last: &&CellId| **last != first && shuffles.sources(other).contains(last);
            Some([first, one, other, *shuffles.sources(one).iter().find(closes)?])
        })
    });
    let room = |square: &[CellId; 4]| square.iter().map(|&corner| shuffles.sources(corner).len()).sum::<usize>();
    squares.min_by_key(|square| (Reverse(room(square)), shuffles.distance(near, square[0])))
}

/// The transitions that lead back along a path from the position where it ends.
fn undoing(shuffles: &Shuffles, path: &[u32], mut position: Vec<Code>) -> Option<Vec<u32>> {
    let back = |&transition: &u32| {
        let carries = &shuffles.all[transition as usize].carries;
        let reversed = carries.iter().map(|&(from, to)| (to, from)).sorted().collect_vec();
        let undoes =
            |&&back: &&u32| shuffles.all[back as usize].carries == reversed && shuffles.applies(back, &position);
        let back = *carries.iter().flat_map(|&(from, _)| shuffles.triggered(from)).find(undoes)?;
        shuffles.apply(back, &mut position);
        Some(back)
    };
    path.iter().rev().map(back).collect()
}
