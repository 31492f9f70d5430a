//! Rigid blocks of assorted shapes, with walls, and sometimes a loose piece among them.

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;

/// Each shape's cells, as rows and columns.
const SHAPES: [&[(usize, usize)]; 11] = [
    &[(0, 0)],
    &[(0, 0)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (0, 1), (0, 2)],
    &[(0, 0), (0, 1), (1, 0), (1, 1)],
    &[(0, 0), (1, 0), (1, 1)],
    &[(0, 1), (1, 0), (1, 1)],
    &[(0, 0), (0, 2)],
];

pub fn draft(dice: &mut Dice) -> Draft {
    let (rows, cols) = dice.pick(&[(2, 4), (3, 3), (3, 4), (4, 3), (4, 4), (4, 5)]);
    let mut board = Board::grid(rows, cols).with("blocks", true);
    let mut grid = vec![vec!["empty"; cols]; rows];
    if rows > 2 && dice.chance(25) {
        // Never in the top left corner, where the first block then always has room.
        let col = dice.below(cols);
        for col in [col, cols - 1 - col] {
            board.rows[rows - 1][col] = false;
            grid[rows - 1][col] = "#";
        }
    }
    lay_blocks(dice, &mut grid);
    let mut picture: Vec<&str> = grid.concat().into_iter().filter(|&entry| entry != "#").collect();
    let loose = picture.iter().position(|&entry| entry == "empty").filter(|_| dice.chance(20));
    let mut draft = Draft::on(&board, if loose.is_some() { &["man"] } else { &[] });
    if let Some(cell) = loose {
        picture[cell] = "man";
        draft.rule(dice.pick(&["man empty -> empty man", "man _ empty -> empty _ man", "man _ -> $2 man"]));
    }
    draft.start(&picture);
    draft.steps = true;
    draft.rule(dice.pick(&[
        "for b in blocks, d in directions do slide(b, d)",
        "for b in blocks, d in directions do slide(b, d)",
        "for b in blocks, d in b.axis do slide(b, d)",
        "for b in blocks, d in [east, south, west] do slide(b, d)",
        "for b in blocks, d in directions if b.width * b.height < 4 do slide(b, d)",
    ]));
    draft.goal("when", "all(c == empty for c in rows[0])");
    draft
}

/// Lays at least one block, and often each one's mirror image too.
fn lay_blocks(dice: &mut Dice, grid: &mut [Vec<&'static str>]) {
    let (rows, cols) = (grid.len(), grid[0].len());
    let mut letters = ["A", "B", "C", "D", "E", "F", "G", "H", "I"].into_iter();
    let mirrored = dice.chance(50);
    for attempt in 0..dice.roll(4..=14) {
        let shape = dice.pick(&SHAPES);
        let (top, left) = if attempt == 0 { (0, 0) } else { (dice.below(rows), dice.below(cols)) };
        if shape.iter().any(|&(row, col)| top + row >= rows || left + col >= cols) {
            continue;
        }
        for flipped in [false, true].into_iter().take(1 + usize::from(mirrored)) {
            let cells =
                shape.iter().map(|&(row, col)| (top + row, if flipped { cols - 1 - left - col } else { left + col }));
            if cells.clone().all(|(row, col)| grid[row][col] == "empty")
                && let Some(letter) = letters.next()
            {
                cells.for_each(|(row, col)| grid[row][col] = letter);
            }
        }
    }
}
