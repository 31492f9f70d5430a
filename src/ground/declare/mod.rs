//! Everything that a spec declares: its names, params, board, pieces, jugs and variables.
//!
//! These may use one another in any order. Each is tried, and one that needs another waits for it: nothing recurses,
//! so a chain of any length is safe, and whatever still waits at the end is in a cycle.
//!
//! [`World`] holds the results and answers questions about them. Each module here builds one part, by plain functions.

mod board;
mod definitions;
mod geometry;
mod glyphs;
pub(super) mod layers;
mod lines;
pub(super) mod map;
pub(super) mod names;
mod naming;
mod order;
mod pieces;
pub(super) mod settings;
pub(super) mod steps;
pub(super) mod variables;
mod walls;

use std::cell::{Cell, RefCell};

use indexmap::{IndexMap, IndexSet};

use super::effort::Effort;
use super::expr::{Interner, Item, Kind, Place, Sorts};
use super::{Res, Stop};
use crate::diagnostic::{Code, Diagnostics, Mistake, Span, clipped};
use crate::model::{Binary, Block, CellId, Domain, Piece, Range, Rgb, Term, Unary, Value};
use crate::runtime::Budget;
use crate::spec::{Constant, Field, Merged, types};
use definitions::Definition;
pub(super) use geometry::{COMPASS, Geometry, coordinate};
use glyphs::Glyphs;
pub(super) use lines::{Lines, Neighbors, Paths, board_cells};
pub(super) use map::{Mark, Shows};
pub(super) use order::Part;
pub(super) use settings::optional;
use variables::{Declared, Variable};
use walls::Walls;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Param(usize),
    /// A piece or a symbol.
    Value(Value),
    Family,
    /// A jug or a variable, and which member of it.
    Variable(usize, usize),
    /// A group of variables, or a layer.
    Group(usize),
    Definition(usize),
    Region(usize),
    GraphCell(usize),
    /// Its declaration has a mistake, which has been reported.
    Broken,
}

#[derive(Default)]
enum Slot<T> {
    #[default]
    Pending,
    Failed,
    Ready(T),
}

impl<T> Slot<T> {
    fn get(&self, part: Part, span: Span) -> Res<&T> {
        match self {
            Self::Pending => Err(Stop::Needs(part, span)),
            Self::Failed => Err(Stop::Reported),
            Self::Ready(value) => Ok(value),
        }
    }
}

pub(super) struct Param<'s> {
    pub(super) name: &'s str,
    pub(super) field: &'s Field<Constant>,
    pub(super) used: Cell<bool>,
    value: Slot<(Item, Kind)>,
}

/// What a cell can hold: the values, their bounds and their sorts.
pub(super) struct Holder {
    pub(super) domain: Domain,
    pub(super) range: Range,
    pub(super) sorts: Sorts,
}

pub(super) struct FamilyKeys<'s> {
    pub(super) name: &'s str,
    pub(super) key: Span,
    pub(super) color: Option<Rgb>,
    pub(super) numbers: &'s Field<Constant>,
    /// How many named pieces are declared before it.
    place: usize,
}

pub(super) struct World<'s> {
    pub(super) spec: &'s Merged,
    pub(super) effort: Effort<'s>,
    pub(super) interner: Interner,
    mistakes: RefCell<IndexSet<Mistake>>,
    pub(super) names: IndexMap<&'s str, (Meaning, Span), foldhash::fast::RandomState>,
    pub(super) params: Vec<Param<'s>>,
    pub(super) pieces: Vec<Piece>,
    pub(super) family: Option<FamilyKeys<'s>>,
    pub(super) symbols: Vec<String>,
    pub(super) definitions: Vec<Definition<'s>>,
    /// The definitions that have parameters.
    pub(super) functions: IndexMap<&'s str, usize>,
    /// For each value of a layer, that layer's place among the variables, and the symbol.
    layer_values: IndexMap<&'s str, (usize, Value)>,
    has_bad_name: bool,
    glyphs: Glyphs<'s>,
    /// Whether all of the family's numbers are below 10. Unknown if they depend on the board.
    single_digits: Option<bool>,
    /// The jugs, then the variables and groups, then the layers.
    variables: Vec<Declared<'s>>,
    board: Slot<Geometry>,
    walls: Slot<Walls>,
    /// While the walls are read, steps pass through them, so that `[c, c + east]` can name one.
    placing_walls: Cell<bool>,
    lines: Slot<Lines>,
    /// What a board cell can hold, and the family's numbers.
    contents: Slot<(Holder, Option<Domain>)>,
    /// Once every size is known: for each cell off the board, its variable.
    owners: Option<Vec<u32>>,
}

impl<'s> World<'s> {
    pub(super) fn new(spec: &'s Merged, budget: &'s Budget) -> Self {
        let mut world = Self {
            spec,
            effort: Effort::new(budget),
            interner: Interner::default(),
            mistakes: RefCell::new(spec.mistakes.iter().cloned().collect()),
            names: IndexMap::default(),
            params: Vec::new(),
            pieces: Vec::new(),
            family: None,
            symbols: Vec::new(),
            definitions: Vec::new(),
            functions: IndexMap::new(),
            layer_values: IndexMap::new(),
            has_bad_name: false,
            glyphs: Glyphs::default(),
            single_digits: None,
            variables: Vec::new(),
            board: Slot::Pending,
            walls: Slot::Pending,
            placing_walls: Cell::new(false),
            lines: Slot::Pending,
            contents: Slot::Pending,
            owners: None,
        };
        names::declare_all(&mut world);
        order::resolve(&mut world);
        world.owners = world.settle(variables::lay_out(&world));
        world
    }

    pub(super) fn report(&self, mistake: Mistake) {
        if !self.is_full() {
            self.mistakes.borrow_mut().insert(mistake);
        }
    }

    /// Whether all the work so far has gone well.
    pub(super) fn is_sound(&self) -> bool {
        self.is_laid_out() && self.mistakes.borrow().is_empty() && self.effort.stopped().is_none()
    }

    /// Whether there are as many errors as one run reports.
    pub(super) fn is_full(&self) -> bool {
        self.mistakes.borrow().len() >= Diagnostics::MOST
    }

    pub(super) fn take_mistakes(&self) -> Vec<Mistake> {
        self.mistakes.take().into_iter().collect()
    }

    /// Reports a failure, so that work can go on with something else.
    pub(super) fn settle<T>(&self, result: Res<T>) -> Option<T> {
        if let Err(Stop::Error(mistake)) = result {
            self.report(*mistake);
            return None;
        }
        result.ok()
    }

    /// The error for a key that is needed, unless it may be among those that could not be read.
    pub(super) fn missing(&self, span: Span, message: impl Into<String>, help: &str) -> Stop {
        if self.spec.incomplete {
            Stop::Reported
        } else {
            Mistake::new(Code::MissingKey, span, message).help(help).into()
        }
    }

    fn board_keys(&self) -> Option<&'s types::Board> {
        self.spec.puzzle.board.get()
    }

    pub(super) fn has_blocks(&self) -> bool {
        self.board_keys().is_some_and(|board| board.blocks.get() == Some(&true))
    }

    pub(super) fn board(&self, span: Span) -> Res<&Geometry> {
        match self.spec.puzzle.board {
            Field::Absent if !self.spec.incomplete => {
                let mistake = Mistake::new(Code::Unavailable, span, "this needs a board, and the puzzle has none");
                Err(mistake.help("add a `[board]` with a `shape`").into())
            }
            _ => self.board.get(Part::Board, span),
        }
    }

    /// The board, if there is one and it has been built.
    pub(super) fn geometry(&self) -> Option<&Geometry> {
        if let Slot::Ready(geometry) = &self.board { Some(geometry) } else { None }
    }

    pub(super) fn lines(&self, span: Span) -> Res<&Lines> {
        self.board(span).and_then(|_| self.lines.get(Part::Lines, span))
    }

    pub(super) fn blocks(&self, span: Span) -> Res<&[Block]> {
        let board = self.board(span)?;
        let mistake = || {
            Mistake::new(Code::Unavailable, span, "this board has no blocks").help("add `blocks = true` to `[board]`")
        };
        Ok(board.blocks.as_deref().ok_or_else(mistake)?)
    }

    pub(super) fn contents(&self, span: Span) -> Res<&(Holder, Option<Domain>)> {
        self.contents.get(Part::Contents, span)
    }

    pub(super) fn param(&self, param: usize, span: Span) -> Res<&(Item, Kind)> {
        self.params[param].used.set(true);
        self.params[param].value.get(Part::Param(param), span)
    }

    pub(super) fn variable(&self, variable: usize, span: Span) -> Res<&Variable> {
        self.variables[variable].value.get(Part::Variable(variable), span)
    }

    pub(super) fn holder_of(&self, place: Place, span: Span) -> Res<&Holder> {
        match place {
            Place::Member(variable, _) => Ok(&self.variable(variable as usize, span)?.holder),
            _ => Ok(&self.contents(span)?.0),
        }
    }

    pub(super) fn is_laid_out(&self) -> bool {
        self.owners.is_some()
    }

    pub(super) fn board_len(&self) -> usize {
        self.geometry().map_or(0, |geometry| geometry.board.spots.len())
    }

    /// The cell at a place, unless that is off the board.
    pub(super) fn cell_id(&self, place: Place) -> Option<CellId> {
        match place {
            Place::Board(cell) => Some(cell),
            Place::Member(variable, member) => {
                Some(CellId::new(self.variables[variable as usize].first.get() + member as usize))
            }
            Place::Off(_) => None,
        }
    }

    pub(super) fn place_of(&self, cell: CellId) -> Place {
        let owners = self.owners.as_ref().expect("cells are read only once they are laid out");
        cell.index().checked_sub(self.board_len()).map_or(Place::Board(cell), |off_board| {
            let variable = owners[off_board];
            Place::Member(variable, (cell.index() - self.variables[variable as usize].first.get()) as u32)
        })
    }

    #[inline]
    pub(super) fn holder(&self, cell: CellId) -> &Holder {
        if let (Slot::Ready((contents, _)), true) = (&self.contents, cell.index() < self.board_len()) {
            return contents;
        }
        self.holder_of(self.place_of(cell), Span::default()).expect("a cell that is laid out has its values")
    }

    pub(super) fn range(&self, term: &Term) -> Range {
        term.range(&|cell| self.holder(cell).range)
    }

    pub(super) fn empty(&self) -> Value {
        if self.family.is_some() { Value::Number(0) } else { Value::Empty }
    }

    pub(super) fn board_cell_kind(&self) -> Kind {
        Kind::cell(if self.family.is_some() { Sorts::PIECE | Sorts::NUMBER } else { Sorts::PIECE })
    }

    /// What else `outside` may stand in for: a layer, of a place off the board, holds it too.
    pub(super) fn layer_sorts(&self) -> Sorts {
        if self.layer_values.is_empty() { Sorts::NONE } else { Sorts::SYMBOL }
    }

    /// The sorts of value that a term can give.
    pub(super) fn sorts(&self, term: &Term) -> Sorts {
        match term {
            Term::Const(Value::Outside) => self.board_cell_kind().held | self.layer_sorts(),
            Term::Const(value) if *value == self.empty() => self.board_cell_kind().held,
            Term::Const(value) => Sorts::of(*value),
            Term::Undefined | Term::Unary(Unary::Next(_), _) => Sorts::VALUE,
            Term::Cell(cell) => self.holder(*cell).sorts,
            Term::If(parts) => self.sorts(&parts[1]) | self.sorts(&parts[2]),
            Term::Stuck
            | Term::And(_)
            | Term::Or(_)
            | Term::Unary(Unary::Not | Unary::IsFamily | Unary::IsPiece, _) => Sorts::BOOL,
            Term::Binary(Binary::Equal | Binary::NotEqual | Binary::Less | Binary::LessOrEqual, _) => Sorts::BOOL,
            _ => Sorts::NUMBER,
        }
    }

    pub(super) fn comparable(&self, a: Sorts, b: Sorts) -> bool {
        let tests = |class: Sorts, other: Sorts| class.meets(Sorts::CLASS) && other.meets(self.board_cell_kind().held);
        a.meets(b.without(Sorts::BLOCK | Sorts::CLASS)) || tests(a, b) || tests(b, a)
    }

    /// `None` where there are none to heed.
    pub(super) fn walls(&self, span: Span) -> Res<Option<&Walls>> {
        let heeded = self.board_keys().is_some_and(|keys| keys.walls.key().is_some()) && !self.placing_walls.get();
        heeded.then(|| self.walls.get(Part::Walls, span)).transpose()
    }

    /// Whether a name that nothing has may be one whose declaration was refused.
    pub(super) fn may_lack_names(&self) -> bool {
        self.spec.incomplete || self.has_bad_name || self.is_full()
    }

    /// Some of the spec's text, short enough for a message.
    pub(super) fn quote(&self, span: Span) -> String {
        let text = clipped(self.spec.sources.text(span).trim_matches('"'), 60);
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
