//! The keys of a spec. Their doc comments are what an editor shows, through the JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reader::Field;
use super::schema::{Amount, Case, Condition, Drawing, Goal, MoveText, Removable, Start, labels, metric, shape};
use super::values::{Constant, Named, OrTable, Point};

pub(crate) const SHAPES: &[&str] = &["line", "grid", "triangle", "hexagon", "graph"];
pub(crate) const METRICS: &[&str] = &["step", "piece"];
pub(crate) const LABELS: &[&str] = &["numbers", "coordinates"];

/// A puzzle for `solve`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "Puzzle")]
pub(crate) struct TopLevel {
    /// The title; in a case, its unique name.
    pub(crate) name: Field<String>,
    /// The rules in prose.
    pub(crate) about: Field<String>,
    /// Where the puzzle or its figures come from.
    pub(crate) source: Field<String>,
    /// A `.toml` file, relative to this one, that this file overlays.
    #[serde(rename = "extends")]
    _extends: Field<String>,
    /// What counts as one move: each `step` (the default), or a run of steps by one `piece`.
    #[schemars(schema_with = "metric")]
    pub(crate) metric: Field<String>,
    /// False if solutions that make the same moves, in any order, and end in the same position count as one.
    pub(crate) ordered: Field<bool>,
    /// True if the file is no puzzle itself, only the rules for its cases.
    #[serde(rename = "template")]
    _template: Field<bool>,
    /// A text file, relative to this one, each of whose levels is a case; or a table, for a database.
    pub(crate) levels: Field<OrTable<String, Levels>>,
    /// Named constants: numbers, booleans, arrays, or constant expressions in strings.
    pub(crate) params: Field<Named<Constant>>,
    /// For each `--set` key, the question that `--ask` puts.
    pub(crate) ask: Field<Named<OrTable<String, Named<String>>>>,
    /// The board.
    pub(crate) board: Field<Board>,
    /// What a board cell can hold besides `empty`: each name with its glyph, or a table.
    pub(crate) pieces: Field<Named<OrTable<String, Piece>>>,
    /// Further glyphs for maps, such as `x = "outside"` or `"*" = "box on target"`.
    pub(crate) legend: Field<Named<Constant>>,
    /// Each jug's name and capacity.
    #[schemars(with = "Field<Named<Amount>>")]
    pub(crate) jugs: Field<Named<Constant>>,
    /// Each variable's name and values, or a group of variables.
    pub(crate) vars: Field<Named<OrTable<Constant, Group>>>,
    /// Each layer's name and values. It gives every board cell `c` a second cell, such as `c.floor`.
    #[schemars(with = "Field<Named<Vec<String>>>")]
    pub(crate) layers: Field<Named<Constant>>,
    /// Names for expressions, which may read the position; and functions, under keys such as `"gap(a, b)"`.
    pub(crate) define: Field<Named<Constant>>,
    /// Where play begins. What is not given is `empty`, or a variable's first value.
    #[schemars(with = "Field<Start>")]
    pub(crate) start: Field<Named<Constant>>,
    /// Where play ends. What is not given is free.
    #[schemars(with = "Field<Goal>")]
    pub(crate) goal: Field<Named<Constant>>,
    /// Each move's name and rule, such as `peg peg empty -> empty empty peg`. `false` removes an inherited move.
    #[schemars(with = "Field<Named<MoveText>>")]
    pub(crate) moves: Field<Named<String>>,
    /// What the world does by itself: each rule's name and text. A move calls one with `then`. `false` removes an inherited rule.
    #[schemars(with = "Field<Named<MoveText>>")]
    pub(crate) rules: Field<Named<String>>,
    /// Named conditions: no move may end in a position where one holds. `false` removes an inherited one.
    #[schemars(with = "Field<Named<Condition>>")]
    pub(crate) forbid: Field<Named<Constant>>,
    /// What pictures show besides the cells: boxes, tubes or a river.
    pub(crate) picture: Field<Picture>,
    /// Hints for the search, which change only its order.
    pub(crate) search: Field<Search>,
    /// What `solve check` must find.
    pub(crate) expect: Field<Expect>,
    /// Variants of the puzzle, each with a `name` and the keys that it changes.
    #[serde(rename = "cases")]
    #[schemars(with = "Field<Vec<Case>>")]
    _cases: Field<Vec<Constant>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Levels {
    /// The file, relative to this one. `--levels` replaces it.
    pub(crate) file: Field<String>,
    /// The fields of each line, such as `"{moves} {map}"`: `map`, `name`, a param, a key of `[expect]`, or `_`.
    pub(crate) line: Field<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Board {
    /// The board's shape.
    #[schemars(schema_with = "shape")]
    pub(crate) shape: Field<String>,
    /// The cells of a line, the side of a square grid or of a hexagon, or the rows of a triangle.
    #[schemars(with = "Field<Removable<Amount>>")]
    pub(crate) size: Field<Constant>,
    /// The rows of a grid.
    #[schemars(with = "Field<Removable<Amount>>")]
    pub(crate) rows: Field<Constant>,
    /// The columns of a grid.
    #[schemars(with = "Field<Removable<Amount>>")]
    pub(crate) cols: Field<Constant>,
    /// The cells of a graph: how many, or an array of their names.
    pub(crate) cells: Field<Constant>,
    /// Draws the board, in place of its size. Any character is a cell; space and `#` are none.
    #[schemars(with = "Field<Removable<Drawing>>")]
    pub(crate) map: Field<Constant>,
    /// The number of the first cell; 0 by default.
    #[schemars(with = "Field<Removable<Amount>>")]
    pub(crate) first: Field<Constant>,
    /// How output names cells.
    #[schemars(schema_with = "labels")]
    pub(crate) labels: Field<String>,
    /// Joins the opposite edges of a line or a grid.
    #[schemars(with = "Field<Condition>")]
    pub(crate) wrap: Field<Constant>,
    /// Gives a grid the four diagonal directions too.
    #[schemars(with = "Field<Condition>")]
    pub(crate) diagonals: Field<Constant>,
    /// Reads each capital letter in the start's map as a rigid block.
    pub(crate) blocks: Field<bool>,
    /// The jump lines: arrays of cells, each next to the one before.
    pub(crate) lines: Field<Constant>,
    /// Pairs of cells; every path along them is a line.
    pub(crate) edges: Field<Constant>,
    /// Pairs of cells, side by side on a grid, with a thin wall between them.
    pub(crate) walls: Field<Constant>,
    /// Where a graph's cells stand in pictures: `[x, y]` for each.
    #[schemars(with = "Field<Removable<Vec<Point>>>")]
    pub(crate) at: Field<Vec<Point>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Piece {
    /// The character that stands for it in maps.
    pub(crate) glyph: Field<String>,
    /// A CSS colour name, or `#rrggbb`.
    pub(crate) color: Field<String>,
    /// Makes it a family of numbered pieces, such as `"1..15"`.
    pub(crate) numbers: Field<Constant>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Group {
    /// How many members the group has.
    #[schemars(with = "Field<Amount>")]
    pub(crate) count: Field<Constant>,
    /// The names of its members, in place of a count.
    pub(crate) names: Field<Constant>,
    /// The values that each member can hold.
    pub(crate) values: Field<Constant>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Picture {
    /// Groups of board cells to outline: a list of lists of cells, or a table of labels and their cells.
    pub(crate) boxes: Field<OrTable<Constant, Named<Constant>>>,
    /// Upright runs of a grid's cells to draw as tubes, such as `"cols"`; or a table of labels and their cells.
    pub(crate) tubes: Field<OrTable<Constant, Named<Constant>>>,
    /// True for water between a variable's two symbols; or a table of names, each with the variable that counts them on the first bank.
    pub(crate) river: Field<OrTable<bool, Named<Constant>>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Search {
    /// A number for each position; depth-first search tries higher values first.
    #[schemars(with = "Field<Amount>")]
    pub(crate) prefer: Field<Constant>,
    /// A guess at the cost still to pay, for `--search astar`, `greedy` and `ida`. `false` removes an inherited one.
    #[schemars(with = "Field<Removable<Amount>>")]
    pub(crate) estimate: Field<Constant>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Expect {
    /// Whether there is a solution; true is assumed if there is a goal.
    #[schemars(with = "Field<Condition>")]
    pub(crate) solvable: Field<Constant>,
    /// The score of a best solution, where the goal has `maximize` or `minimize`.
    #[schemars(with = "Field<Amount>")]
    pub(crate) score: Field<Constant>,
    /// The moves of a best solution.
    #[schemars(with = "Field<Amount>")]
    pub(crate) moves: Field<Constant>,
    /// The cost of a best solution.
    #[schemars(with = "Field<Amount>")]
    pub(crate) cost: Field<Constant>,
    /// How many best solutions there are; a string, if too large for TOML.
    #[schemars(with = "Field<Amount>")]
    pub(crate) solutions: Field<Constant>,
    /// How many positions can be reached, playing on past goals.
    #[schemars(with = "Field<Amount>")]
    pub(crate) positions: Field<Constant>,
    /// The most moves that any of those positions needs.
    #[schemars(with = "Field<Amount>")]
    pub(crate) depth: Field<Constant>,
}
