//! Random boards of every shape. Each knows a mirror of itself, so that starts and goals can be symmetric.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use itertools::Itertools;
use toml::Value;

use super::dice::Dice;

#[derive(Clone, Default)]
pub struct Board {
    /// The entries of `[board]`.
    pub keys: Vec<(&'static str, Value)>,
    /// For each row, which of its places are cells. A graph is one row.
    pub rows: Vec<Vec<bool>>,
    pub directions: &'static [&'static str],
    pub is_grid: bool,
    first: usize,
    named: bool,
}

const TRIANGULAR: &[&str] = &["east", "west", "northeast", "northwest", "southeast", "southwest"];

impl Board {
    /// A board of any shape, with a number of cells in this range.
    pub fn any(dice: &mut Dice, cells: RangeInclusive<usize>) -> Self {
        loop {
            let size = dice.roll(cells.clone());
            let mut board = match dice.below(15) {
                0 => Self::line(size),
                1 => Self::line(size).with("wrap", true),
                2..=5 => Self::any_grid(dice, size),
                6..=9 => Self::triangle(dice.roll(2..=5)),
                10..=12 => Self::hexagon(dice.roll(2..=3)),
                _ => Self::graph(dice, size),
            };
            if !board.named && !board.directions.is_empty() && dice.chance(15) {
                board.first = 1;
                board = board.with("first", 1).with("labels", dice.pick(&["numbers", "coordinates"]));
            }
            if cells.contains(&board.len()) {
                return board;
            }
        }
    }

    pub fn line(size: usize) -> Self {
        Self::of("line", [size], &["east", "west"]).with("size", size as i64)
    }

    pub fn grid(rows: usize, cols: usize) -> Self {
        let board = Self::of("grid", vec![cols; rows], &["north", "east", "south", "west"]);
        Self { is_grid: true, ..board }.with("rows", rows as i64).with("cols", cols as i64)
    }

    /// A grid of about this many cells, which may wrap, have diagonals or lack some cells.
    pub fn any_grid(dice: &mut Dice, size: usize) -> Self {
        let rows = dice.roll(2..=size.isqrt().max(2));
        let cols = size.div_ceil(rows).max(2);
        let mut board = Self::grid(rows, cols);
        // On a narrower torus two steps lead back to the same cell, which a move would then write twice.
        if rows > 2 && dice.chance(20) {
            board = board.with("wrap", true);
        }
        if rows > 2 && dice.chance(35) {
            let (row, col) = (dice.below(rows), dice.below(cols));
            board.rows[row][col] = false;
            board.rows[row][cols - 1 - col] = false;
        }
        if dice.chance(15) { board.with("diagonals", true) } else { board }
    }

    fn triangle(size: usize) -> Self {
        Self::of("triangle", 1..=size, TRIANGULAR).with("size", size as i64)
    }

    fn hexagon(size: usize) -> Self {
        Self::of("hexagon", (size..2 * size).chain((size..2 * size - 1).rev()), TRIANGULAR).with("size", size as i64)
    }

    /// A path or a loop through every cell, and a few more lines or edges.
    fn graph(dice: &mut Dice, size: usize) -> Self {
        let mut board = Self { named: dice.chance(30), ..Self::of("graph", [size], &[]) };
        let (key, length) = dice.pick(&[("edges", 2), ("lines", 3)]);
        let mut paths = vec![(0..size).chain(dice.chance(50).then_some(0)).collect_vec()];
        for _ in 0..dice.roll(1..=2) {
            let path = dice.distinct(length, size);
            if dice.chance(75) {
                paths.push(path.iter().map(|cell| size - 1 - cell).collect());
            }
            paths.push(path);
        }
        if key == "edges" {
            let edges = paths.iter().flat_map(|path| path.windows(2)).map(|edge| edge.iter().copied().sorted());
            paths = edges.map(Vec::from_iter).collect::<BTreeSet<_>>().into_iter().collect();
        }
        let paths = paths.iter().map(|path| path.iter().map(|&cell| board.label(cell)).collect_vec()).collect_vec();
        let names = (0..size).map(|cell| board.label(cell)).collect_vec();
        board.keys.push(("cells", if board.named { names.into() } else { (size as i64).into() }));
        board.with(key, paths)
    }

    fn of(shape: &str, rows: impl IntoIterator<Item = usize>, directions: &'static [&'static str]) -> Self {
        let rows = rows.into_iter().map(|length| vec![true; length]).collect();
        Self { rows, directions, ..Self::default() }.with("shape", shape)
    }

    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.keys.push((key, value.into()));
        self
    }

    pub fn len(&self) -> usize {
        self.rows.iter().flatten().filter(|&&is_cell| is_cell).count()
    }

    /// How the spec names a cell where only cells make sense.
    pub fn label(&self, cell: usize) -> String {
        if self.named { format!("node_{cell}") } else { (cell + self.first).to_string() }
    }

    /// A list of cells, for use anywhere in an expression.
    pub fn list(&self, cells: &[usize]) -> String {
        let at = if self.named { "" } else { "@" };
        format!("{at}[{}]", cells.iter().map(|&cell| self.label(cell)).join(", "))
    }

    /// Each cell's image when every row is reversed.
    pub fn mirror(&self) -> Vec<usize> {
        let mut images = Vec::new();
        for row in &self.rows {
            let cells = images.len()..images.len() + row.iter().filter(|&&is_cell| is_cell).count();
            images.extend(cells.rev());
        }
        images
    }

    /// One of `choices` on each cell. Most such pictures are symmetric, and some miss that by one cell.
    pub fn paint<'a>(&self, dice: &mut Dice, choices: &[&'a str]) -> Vec<&'a str> {
        let mut picture = (0..self.len()).map(|_| dice.pick(choices)).collect_vec();
        if dice.chance(70) {
            for (cell, image) in self.mirror().into_iter().enumerate() {
                picture[image] = picture[cell];
            }
        }
        if dice.chance(20) {
            picture[dice.below(self.len())] = dice.pick(choices);
        }
        picture
    }

    /// These pieces on an otherwise empty board, often with the first on the mirror's axis and the rest in pairs.
    pub fn scatter<'a>(&self, dice: &mut Dice, pieces: &[&'a str]) -> Vec<&'a str> {
        let mut cells = dice.distinct(self.len(), self.len());
        if dice.chance(60) {
            let mirror = self.mirror();
            let axis = cells.iter().copied().find(|&cell| mirror[cell] == cell).filter(|_| pieces.len() % 2 == 1);
            let pairs = cells.iter().filter(|&&cell| mirror[cell] != cell).flat_map(|&cell| [cell, mirror[cell]]);
            cells = axis.into_iter().chain(pairs).chain(cells.iter().copied()).unique().collect();
        }
        let mut picture = vec!["empty"; self.len()];
        cells.into_iter().zip(pieces).for_each(|(cell, piece)| picture[cell] = piece);
        picture
    }
}
