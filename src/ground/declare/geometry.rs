//! The board as rules see it: numbers, coordinates, directions, rows and columns.

use std::cell::OnceCell;
use std::fmt::Write;

use crate::diagnostic::{Code, Mistake, Span, listed};
use crate::ground::Res;
use crate::ground::expr::{Place, Point};
use crate::model::{Block, Board, CellId, Shape};

/// A grid's directions: the orthogonal ones, then the diagonal ones.
pub(crate) const COMPASS: [(&str, Point); 8] = [
    ("north", (-1, 0)),
    ("east", (0, 1)),
    ("south", (1, 0)),
    ("west", (0, -1)),
    ("northeast", (-1, 1)),
    ("southeast", (1, 1)),
    ("southwest", (1, -1)),
    ("northwest", (-1, -1)),
];

/// The triangular lattice's directions. A line has the first two.
const TRIANGULAR: [(&str, Point); 6] = [
    ("east", (0, 1)),
    ("west", (0, -1)),
    ("northeast", (-1, 0)),
    ("northwest", (-1, -1)),
    ("southeast", (1, 1)),
    ("southwest", (1, 0)),
];

pub(crate) struct Geometry {
    /// Its links and walls are still to come.
    pub(crate) board: Board,
    pub(crate) labels: Vec<String>,
    pub(crate) blocks: Option<Vec<Block>>,
    pub(super) first: i64,
    pub(super) diagonals: bool,
    /// The key of the board's own `lines` or `edges`.
    pub(super) own_lines: Option<Span>,
    pub(super) rows_and_cols: OnceCell<[Vec<Vec<CellId>>; 2]>,
}

/// The row and column that a coordinate such as `d4` names, in any letter case.
pub(crate) fn coordinate(name: &str) -> Option<Point> {
    let (letters, digits) = name.split_at(name.find(|character: char| !character.is_ascii_alphabetic())?);
    let column =
        letters.bytes().try_fold(0i64, |column, letter| column.checked_mul(26)?.checked_add(i64::from(letter & 31)))?;
    Some((digits.parse::<i64>().ok()?.checked_sub(1)?, column - 1))
}

pub(super) fn coordinate_name((row, column): Point) -> String {
    let mut name = String::with_capacity(8);
    for place in std::iter::successors(Some(column), |column| (*column >= 26).then(|| column / 26 - 1)) {
        name.insert(0, char::from(b'a' + (place % 26) as u8));
    }
    write!(name, "{}", row + 1).expect("a string takes any text");
    name
}

impl Geometry {
    pub(crate) fn point(&self, cell: CellId) -> Point {
        let (row, col) = self.board.spots[cell.index()];
        (row.into(), col.into())
    }

    fn cell_at(&self, (row, col): Point) -> Option<CellId> {
        self.board.cell_at((row.try_into().ok()?, col.try_into().ok()?))
    }

    /// The place at a point, wrapped if the board wraps.
    pub(crate) fn place_at(&self, (row, col): Point) -> Place {
        let (rows, cols) = self.board.extent;
        let point =
            if self.board.wrap { (row.rem_euclid(rows.into()), col.rem_euclid(cols.into())) } else { (row, col) };
        self.cell_at(point).map_or(Place::Off(Some(point)), Place::Board)
    }

    /// The cell that a coordinate or a graph's name stands for.
    pub(crate) fn drawn_cell(&self, point: Point, span: Span) -> Res<CellId> {
        let missing = || {
            let (rows, cols) = self.board.extent;
            let corner = coordinate_name((i64::from(rows) - 1, i64::from(cols) - 1));
            let help = format!(
                "a coordinate is a column letter and then a row number, from `a1` to `{corner}`; `solve show` labels the board"
            );
            Mistake::new(Code::UnknownCell, span, "the board has no cell here").help(help)
        };
        Ok(self.cell_at(point).ok_or_else(missing)?)
    }

    pub(crate) fn number(&self, cell: CellId) -> i64 {
        self.first + cell.index() as i64
    }

    pub(crate) fn numbered(&self, number: i64) -> Option<CellId> {
        usize::try_from(number.checked_sub(self.first)?)
            .ok()
            .filter(|&index| index < self.board.spots.len())
            .map(CellId::new)
    }

    pub(crate) fn numbering(&self) -> String {
        format!("this board has cells {} to {}", self.first, self.first + (self.board.spots.len() as i64 - 1))
    }

    pub(crate) fn need_lattice(&self, span: Span) -> Res<()> {
        if self.board.shape == Shape::Graph {
            return Err(Mistake::new(Code::Unavailable, span, "a graph has no rows or columns").into());
        }
        Ok(())
    }

    pub(crate) fn need_grid(&self, name: &str, span: Span) -> Res<()> {
        self.directions(span)?;
        if self.board.shape != Shape::Grid {
            let mistake = Mistake::new(Code::Unavailable, span, format!("`{name}` needs a `grid`"));
            return Err(mistake.help("`directions` lists this board's own").into());
        }
        Ok(())
    }

    pub(crate) fn rows_or_cols(&self, rows: bool, span: Span) -> Res<&[Vec<CellId>]> {
        self.need_lattice(span)?;
        let both = self.rows_and_cols.get_or_init(|| {
            let mut both = [self.board.extent.0, self.board.extent.1].map(|count| vec![Vec::new(); count as usize]);
            for (cell, &(row, col)) in self.board.cells().zip(&self.board.spots) {
                both[0][row as usize].push(cell);
                both[1][col as usize].push(cell);
            }
            both
        });
        Ok(&both[usize::from(!rows)])
    }

    pub(super) fn lattice_directions(&self) -> &'static [(&'static str, Point)] {
        match self.board.shape {
            Shape::Line => &TRIANGULAR[..2],
            Shape::Grid if self.diagonals => &COMPASS,
            Shape::Grid => &COMPASS[..4],
            Shape::Triangle | Shape::Hexagon => &TRIANGULAR,
            Shape::Graph => &[],
        }
    }

    pub(crate) fn directions(&self, span: Span) -> Res<&'static [(&'static str, Point)]> {
        let mistake = match (self.board.shape, self.own_lines) {
            (Shape::Graph, _) => Mistake::new(Code::Unavailable, span, "a graph has no directions"),
            (_, Some(key)) => {
                Mistake::new(Code::Unavailable, span, "this board gives its own lines, so it has no directions")
                    .also(key, "given here")
            }
            _ => return Ok(self.lattice_directions()),
        };
        Err(mistake.help("give `along` a list of lines, or use `neighbors(c)`").into())
    }

    pub(crate) fn direction(&self, name: &str, span: Span) -> Res<Point> {
        let directions = self.directions(span)?;
        let missing = || {
            let help = match self.board.shape {
                Shape::Grid => "add `diagonals = true` to `[board]`".into(),
                _ => format!("its directions are {}", listed(directions.iter().map(|(name, _)| name), "and")),
            };
            Mistake::new(Code::Unavailable, span, format!("this board has no direction `{name}`")).help(help)
        };
        Ok(directions.iter().find(|(known, _)| *known == name).ok_or_else(missing)?.1)
    }

    pub(crate) fn direction_name(&self, by: Point) -> String {
        let known = if self.board.shape == Shape::Grid { &COMPASS } else { self.lattice_directions() };
        known
            .iter()
            .find(|(_, known)| *known == by)
            .map_or_else(|| format!("({},{})", by.0, by.1), |(name, _)| name.to_string())
    }
}
