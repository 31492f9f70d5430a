//! `anywhere` in `[goal]`: a picture that may lie at any place on the board, but not turned.

use itertools::Itertools;

use super::declare::{Mark, Shows, World, layers, map};
use super::expr::Place;
use super::{Res, position};
use crate::diagnostic::{Code, Mistake};
use crate::model::{CellId, Shape, Term, Value};
use crate::spec::{Constant, Given};

/// What the picture asks of one place.
enum Wanted<'a> {
    NoCell,
    /// The value of the cell, and that of each layer that its glyph names.
    Holding(Value, &'a [(usize, Value)]),
}

/// The key, unless a piece or a variable has its name, or `false` has removed it.
pub(super) fn given<'s>(world: &World<'s>) -> Option<&'s Given<Constant>> {
    world.spec.puzzle.goal.entry("anywhere")?.standing().filter(|_| !position::has_own_key(world, "anywhere"))
}

/// The condition that the picture lies somewhere, and the same in words.
pub(super) fn condition(world: &World) -> Res<Option<(Term, String)>> {
    let Some(given) = given(world) else { return Ok(None) };
    let geometry = world.board(given.key)?;
    if geometry.board.shape == Shape::Graph {
        let mistake =
            Mistake::new(Code::Unavailable, given.key, "a graph has no rows or columns to move a picture along");
        return Err(mistake.help("write the condition in `when`").into());
    }
    let map = map::read(world, &given.value, Shows::Shape)?;
    let mut wanted = Vec::new();
    for (spot, entry) in map.draw()? {
        wanted.push(match entry.mark {
            Mark::Free => continue,
            Mark::Outside => (spot, Wanted::NoCell),
            Mark::Value(value) => {
                position::in_range(world, CellId::new(0), value, entry.span)?;
                (spot, Wanted::Holding(value, map::layers_of(world, entry)))
            }
            Mark::Block(_) => {
                let mistake = Mistake::new(Code::BadBlock, entry.span, "`anywhere` cannot place a block");
                return Err(mistake.help("make its cells pieces, or place it in the goal's `map`").into());
            }
            Mark::Unknown => return Err(map::unknown_entry(world, entry)),
        });
    }
    let Some(&(anchor, _)) = wanted.iter().find(|(_, wanted)| matches!(wanted, Wanted::Holding(..))) else {
        return Err(Mistake::new(Code::BadMap, given.span, "this picture shows no cell").into());
    };
    let mut ways = Vec::new();
    'places: for cell in geometry.board.cells() {
        world.effort.spend(4 * wanted.len() as u64, given.span)?;
        let ((row, col), mut tests) = (geometry.point(cell), Vec::new());
        for (spot, wanted) in &wanted {
            match (geometry.place_at((row + i64::from(spot.0 - anchor.0), col + i64::from(spot.1 - anchor.1))), wanted)
            {
                (Place::Board(cell), Wanted::Holding(value, layers)) => {
                    tests.push(Term::cell_holds(cell, *value));
                    tests.extend(
                        layers.iter().map(|&(layer, value)| Term::cell_holds(layers::cell(world, layer, cell), value)),
                    );
                }
                (Place::Off(_), Wanted::NoCell) => {}
                _ => continue 'places,
            }
        }
        ways.push(Term::and(tests));
    }
    let rows = map.rows().map(|row| row.iter().map(|entry| &entry.text).join(" ")).join(" / ");
    Ok(Some((Term::or(ways), format!("the shape {rows} lies anywhere"))))
}
