//! The blank margin of a grid's map, where a space is a glyph.
//!
//! Round a walled level it is nothing, and round an open one it is sky. So a space there is a cell if play could reach it.

use super::{Entry, MAX_ENTRIES, Map, Mark};
use crate::ground::Res;
use crate::ground::limits::too_many_cells;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Square {
    Space,
    Wall,
    Reached,
}

/// Pads the rows to the widest, and keeps each space that orthogonal steps join to a glyph without crossing a `#`.
pub(super) fn add(map: &mut Map, space: Mark) -> Res<()> {
    let width = map.width;
    if map.rows.len() * width > 4 * MAX_ENTRIES {
        return Err(too_many_cells(map.span).into());
    }
    let mut squares = vec![vec![Square::Space; width]; map.rows.len()];
    let mut open = Vec::new();
    for (row, entries) in map.rows.iter().enumerate() {
        for entry in entries.iter().filter(|entry| entry.text != " " && entry.column < width) {
            let is_wall = entry.mark == Mark::Outside || entry.text == "#";
            squares[row][entry.column] = if is_wall { Square::Wall } else { Square::Reached };
            if !is_wall {
                open.push((row, entry.column));
            }
        }
    }
    while let Some((row, column)) = open.pop() {
        let around =
            [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)];
        for (row, column) in around {
            if let Some(square @ Square::Space) = squares.get_mut(row).and_then(|squares| squares.get_mut(column)) {
                *square = Square::Reached;
                open.push((row, column));
            }
        }
    }
    for (entries, squares) in map.rows.iter_mut().zip(squares) {
        let drawn = entries.first().zip(entries.last()).map_or(0..0, |(first, last)| first.column..last.column + 1);
        let span = entries.first().zip(entries.last()).map_or(map.span, |(first, last)| first.span.to(last.span));
        let sky = (0..width).filter(|column| squares[*column] == Square::Reached && !drawn.contains(column));
        entries.extend(sky.map(|column| Entry { text: " ".into(), mark: space, span, column, in_margin: true }));
        entries.sort_by_key(|entry| entry.column);
    }
    Ok(())
}
