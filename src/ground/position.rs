//! `[start]` and `[goal]`: the values that they give to cells.

use std::collections::HashMap;

use super::declare::{Mark, Meaning, Shows, World, coordinate, layers, map, names, settings};
use super::expr::{Checker, Context, Item, Place, blame};
use super::{Res, Stop};
use crate::diagnostic::{Code, Mistake, Span, counted, listed, suggest};
use crate::model::{BlockId, Cell, CellId, Position, Term, Value};
use crate::spec::{Constant, Field, Given, Named, looks_like_move};
use crate::syntax::{Expr, Form};

/// How a cell came by its value. A later one is laid over an earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// The board's `fill`, or a value for a whole layer.
    Fill,
    Map,
    Group,
    Key,
}

#[derive(Clone, Copy)]
struct Placed {
    /// `None` for a `?`.
    value: Option<Value>,
    source: Source,
    span: Span,
}

struct Placer<'w> {
    world: &'w World<'w>,
    is_goal: bool,
    cells: Vec<Option<Placed>>,
}

/// Whether a piece or a variable has this name, and so keeps it as its key in the start and the goal.
pub(super) fn has_own_key(world: &World, key: &str) -> bool {
    use Meaning::{Broken, Group, Variable};
    let meaning = world.names.get(key).map(|(meaning, _)| meaning);
    matches!(meaning, Some(Meaning::Value(Value::Piece(_)) | Variable(..) | Group(_) | Broken))
}

/// The value that a table gives to each cell, with where it says so.
pub(super) fn placed<'w>(
    world: &'w World<'w>,
    table: &'w Field<Named<Constant>>,
    is_goal: bool,
    cells: usize,
) -> Option<Vec<Option<(Value, Span)>>> {
    let mut placer = Placer { world, is_goal, cells: vec![None; cells] };
    let mut is_sound = !matches!(table, Field::Invalid(_));
    let places_nothing = |key: &str| match key {
        "maximize" | "minimize" | "anywhere" => is_goal && !has_own_key(world, key),
        "then" => !is_goal,
        "moves" => !is_goal && !has_own_key(world, key),
        _ => key == "when",
    };
    // The map comes first, so that a piece laid over a block is noticed.
    let (map, others): (Vec<_>, Vec<_>) = table.entries().partition(|(key, _)| *key == "map");
    for (key, field) in map.into_iter().chain(others).filter(|(key, _)| !places_nothing(key)) {
        is_sound &=
            world.settle(field.given().ok_or(Stop::Reported).and_then(|given| placer.key(key, given))).is_some();
    }
    is_sound.then(|| placer.cells.into_iter().map(|placed| Some((placed?.value?, placed?.span))).collect())
}

/// The start before its calls and its scramble.
pub(super) fn drawn(world: &World, cells: &[Cell]) -> Option<Position> {
    let given = placed(world, &world.spec.puzzle.start, false, cells.len())?;
    let values = given.into_iter().zip(cells).map(|(given, cell)| given.map_or(cell.domain.at(0), |(value, _)| value));
    Some(Position(values.collect()))
}

/// Reports the first part of the start's `when` that fails.
pub(super) fn blame_start(world: &World, start: &Position) -> Res<()> {
    let table = &world.spec.puzzle.start;
    let when = table.entry("when").and_then(Field::given).ok_or(Stop::Reported)?;
    let (mut evaluator, expr, _) = settings::prepare(world, &when.value, Context::Elsewhere, Checker::condition)?;
    for part in expr.conjuncts() {
        let condition = evaluator.condition(part)?;
        if !condition.holds(start) {
            let drawn = table.entry("map").and_then(Field::given).map_or(when.key, |map| map.span);
            let mistake = Mistake::new(Code::ForbiddenStart, drawn, "the rules are not meant for this start")
                .label(evidence(world, first_failure(&condition, start), start))
                .also(part.span, "this must hold at the start");
            return Err(mistake.help("change the start; or, to play it all the same, set `start.when = true`").into());
        }
    }
    Ok(())
}

/// The innermost part of a condition that is enough to make it fail.
fn first_failure<'t>(condition: &'t Term, position: &Position) -> &'t Term {
    let parts = if let Term::And(_) = condition { condition.operands() } else { &[] };
    parts.iter().find(|part| !part.holds(position)).map_or(condition, |part| first_failure(part, position))
}

/// What the cells of a condition hold at the start, if they are few.
pub(super) fn evidence(world: &World, condition: &Term, start: &Position) -> String {
    let holds =
        |cell: CellId| format!("`{}` is {}", world.cell_name(cell), world.value_name(start.values()[cell.index()]));
    match condition.cells() {
        cells if (1..=6).contains(&cells.len()) => {
            format!("at the start, {}", listed(cells.into_iter().map(holds), "and"))
        }
        _ => String::new(),
    }
}

pub(super) fn in_range(world: &World, cell: CellId, value: Value, span: Span) -> Result<Value, Mistake> {
    let domain = &world.holder(cell).domain;
    if domain.contains(value) {
        return Ok(value);
    }
    let name = match world.place_of(cell) {
        Place::Board(_) => "a board cell".into(),
        place => format!("`{}`", world.place_name(place)),
    };
    let mistake = Mistake::new(Code::OutOfRange, span, format!("{name} cannot hold `{}`", world.value_name(value)));
    Err(mistake.help(format!("it holds {}", world.domain_name(domain))))
}

impl<'w> Placer<'w> {
    fn key(&mut self, key: &str, given: &'w Given<Constant>) -> Res<()> {
        let world = self.world;
        let block = world
            .blocks(given.key)
            .ok()
            .and_then(|blocks| blocks.iter().position(|block| key.chars().eq([block.letter])));
        match (key, world.names.get(key).map(|(meaning, _)| *meaning), block, key.parse()) {
            ("map", ..) => self.map(given),
            ("fill", ..) => self.fill(given),
            ("empty", ..) => self.piece(world.empty(), None, given),
            _ if let Some((layer, value)) = layers::value(world, key) => self.piece(value, Some(layer), given),
            (_, Some(Meaning::Value(piece @ Value::Piece(_))), ..) => self.piece(piece, None, given),
            (_, Some(Meaning::Variable(variable, member)), ..) => self.variable(variable, Some(member), given),
            (_, Some(Meaning::Group(variable)), ..) => self.variable(variable, None, given),
            (_, Some(Meaning::Broken), ..) => Err(Stop::Reported),
            (_, _, Some(block), _) => self.block(BlockId::new(block), given),
            (.., Ok(number)) if world.family.is_some() => self.piece(Value::Number(number), None, given),
            _ => match self.member(key) {
                Some((variable, member)) => self.variable(variable, Some(member), given),
                None => Err(self.unknown(key, given)),
            },
        }
    }

    /// The group and the member that a key such as `disc[0]` names.
    fn member(&self, key: &str) -> Option<(usize, usize)> {
        let (group, index) = key.strip_suffix(']')?.split_once('[')?;
        let (&(Meaning::Group(variable), span), member) = (self.world.names.get(group)?, index.parse().ok()?) else {
            return None;
        };
        (member < self.world.variable(variable, span).ok()?.count).then_some((variable, member))
    }

    fn unknown(&self, key: &str, given: &Given<Constant>) -> Stop {
        let (world, table) = (self.world, if self.is_goal { "goal" } else { "start" });
        let can_be_key = |meaning: &Meaning| {
            matches!(meaning, Meaning::Value(Value::Piece(_)) | Meaning::Variable(..) | Meaning::Group(_))
        };
        let names = world.names.iter().filter(|(_, (meaning, _))| can_be_key(meaning)).map(|(name, _)| *name);
        let fixed = ["fill", "map", "empty"]
            .into_iter()
            .chain(self.is_goal.then_some("anywhere"))
            .filter(|_| world.board_len() > 0)
            .chain(["when"]);
        let fixed =
            fixed.chain(if self.is_goal { &["maximize", "minimize"][..] } else { &["then", "moves"] }.iter().copied());
        let is_cell = coordinate(key).is_some() || key.parse::<i64>().is_ok();
        let help = match world.names.get(key) {
            _ if world.may_lack_names() => return Stop::Reported,
            Some((Meaning::Family, _)) => "a family does not say which number goes where: draw a `map`".into(),
            Some((Meaning::Param(_), _)) => format!("`{key}` is a param, and gets its value in `[params]`"),
            Some((Meaning::Definition(_), _)) if self.is_goal => {
                format!("`{key}` is a definition: write `when = \"{key} == {}\"`", world.quote(given.span))
            }
            Some((Meaning::Definition(_), _)) => format!("`{key}` is a definition: give the cell by its own name"),
            _ if given.value.text().is_some_and(looks_like_move) => "a move belongs under `[moves]`".into(),
            _ if self.is_goal
                && let Some(piece) = names::singular(world, key) =>
            {
                format!("to say how many are left, write `when = \"count({piece}) == {}\"`", world.quote(given.span))
            }
            meaning if world.board_len() > 0 && (is_cell || matches!(meaning, Some((Meaning::GraphCell(_), _)))) => {
                format!("the piece comes first, as in `PIECE = \"{key}\"`")
            }
            _ => suggest(key, "keys", names.chain(fixed)),
        };
        Mistake::new(Code::UnknownKey, given.key, format!("`{table}` has no key `{key}`")).help(help).into()
    }

    fn put(&mut self, cell: CellId, placed: Placed) -> Res<()> {
        let world = self.world;
        if let Some(earlier) = self.cells[cell.index()] {
            let covers = matches!(earlier.value, Some(Value::Block(_))) && placed.source > Source::Fill;
            if let Some((a, b)) =
                earlier.value.zip(placed.value).filter(|(a, b)| a != b && (covers || earlier.source == placed.source))
            {
                let (name, a, b) = (world.cell_name(cell), world.value_name(a), world.value_name(b));
                let message = format!("cell {name} cannot hold both `{a}` and `{b}`");
                let mistake = Mistake::new(Code::DoubleWrite, placed.span, message);
                return Err(mistake.label(format!("`{b}` here")).also(earlier.span, format!("`{a}` here")).into());
            } else if earlier.source > placed.source {
                return Ok(());
            }
        }
        self.cells[cell.index()] = Some(placed);
        Ok(())
    }

    fn value_for(&self, cell: CellId, value: Value, expr: &Expr) -> Res<Value> {
        Ok(in_range(self.world, cell, value, expr.span)
            .map_err(|mistake| blame::via_param(self.world, mistake, expr))?)
    }

    fn fill(&mut self, given: &Given<Constant>) -> Res<()> {
        let board = &self.world.board(given.key)?.board;
        let value = settings::read(self.world, &given.value, |evaluator, expr, _| {
            let value = evaluator.item(expr).and_then(|item| evaluator.as_constant(item, expr))?;
            self.value_for(CellId::new(0), value, expr)
        })?;
        board
            .cells()
            .try_for_each(|cell| self.put(cell, Placed { value: Some(value), source: Source::Fill, span: given.span }))
    }

    fn map(&mut self, given: &'w Given<Constant>) -> Res<()> {
        let world = self.world;
        let geometry = world.board(given.key)?;
        let blocks = geometry.blocks.as_deref().unwrap_or_default();
        let letters: HashMap<char, BlockId> = blocks.iter().map(|block| (block.letter, block.kind)).collect();
        let mut drawn: Vec<Vec<(CellId, Span)>> = vec![Vec::new(); blocks.len()];
        let map = map::read(world, &given.value, Shows::Contents)?;
        for (cell, entry) in geometry.board.cells().zip(map.fit(&geometry.board.spots, false)?) {
            let value = match entry.mark {
                Mark::Value(value) => Some(in_range(self.world, cell, value, entry.span)?),
                Mark::Free if self.is_goal => None,
                Mark::Block(letter) => {
                    let unknown =
                        || Mistake::new(Code::BadBlock, entry.span, format!("the start has no block `{letter}`"));
                    let block = *letters.get(&letter).ok_or_else(unknown)?;
                    drawn[block.index()].push((cell, entry.span));
                    Some(Value::Block(block))
                }
                _ => return Err(map::unknown_entry(world, entry)),
            };
            let placed = Placed { value, source: Source::Map, span: entry.span };
            self.put(cell, placed)?;
            for &(layer, value) in map::layers_of(world, entry) {
                self.put(layers::cell(world, layer, cell), Placed { value: Some(value), ..placed })?;
            }
        }
        for (block, drawn) in blocks.iter().zip(drawn).filter(|(_, drawn)| !drawn.is_empty()) {
            if geometry
                .board
                .footprint(block, drawn[0].0)
                .is_none_or(|cells| !cells.iter().eq(drawn.iter().map(|(cell, _)| cell)))
            {
                let message = format!("block `{}` has another shape here than at the start", block.letter);
                let help = "a block keeps its shape and never turns; `?` stands for a cell that may hold anything";
                return Err(Mistake::new(Code::BadBlock, drawn[0].1, message).help(help).into());
            }
        }
        Ok(())
    }

    fn block(&mut self, id: BlockId, given: &Given<Constant>) -> Res<()> {
        let block = &self.world.blocks(given.key)?[id.index()];
        let bad = |span, message: &str, help: &str| {
            Mistake::new(Code::BadBlock, span, format!("block `{}` {message}", block.letter)).help(help)
        };
        if !self.is_goal {
            return Err(bad(given.key, "starts where the map draws it", "move it in the map").into());
        }
        let anchor = settings::read_cells(self.world, &given.value, |evaluator, expr| evaluator.place(expr))?;
        let cells = if let Place::Board(anchor) = anchor {
            self.world.board(given.key)?.board.footprint(block, anchor)
        } else {
            None
        };
        let cells = cells.ok_or_else(|| {
            let help = "name the block's first cell in reading order: its top left one";
            bad(given.span, "does not fit on the board there", help)
        })?;
        let value = Some(Value::Block(id));
        let elsewhere = |(index, placed): (usize, &Option<Placed>)| {
            placed.filter(|placed| placed.value == value && cells.binary_search(&CellId::new(index)).is_err())
        };
        if let Some(other) = self.cells.iter().enumerate().find_map(elsewhere) {
            return Err(bad(given.span, "is placed twice", "keep one of the two")
                .also(other.span, "the map puts it here")
                .into());
        }
        cells.into_iter().try_for_each(|cell| self.put(cell, Placed { value, source: Source::Key, span: given.span }))
    }

    /// Puts a value on some board cells, or on a layer's cells for them.
    fn piece(&mut self, value: Value, layer: Option<usize>, given: &Given<Constant>) -> Res<()> {
        let world = self.world;
        let target = |cell| layer.map_or(cell, |layer| layers::cell(world, layer, cell));
        world.board(given.key)?;
        in_range(world, target(CellId::new(0)), value, given.key)?;
        for place in settings::read_cells(self.world, &given.value, |evaluator, expr| evaluator.places(expr))? {
            let Place::Board(cell) = place else {
                let message = "a piece stands on a cell of the board, and this is none";
                return Err(Mistake::new(Code::UnknownCell, given.span, message).into());
            };
            self.put(target(cell), Placed { value: Some(value), source: Source::Key, span: given.span })?;
        }
        Ok(())
    }

    /// Gives a value to one member, or to the whole group.
    fn variable(&mut self, variable: usize, member: Option<usize>, given: &Given<Constant>) -> Res<()> {
        let world = self.world;
        let members = member.map_or(0..world.variable(variable, given.key)?.count, |member| member..member + 1);
        let source = match member {
            Some(_) => Source::Key,
            None if layers::is_layer(world, variable) => Source::Fill,
            None => Source::Group,
        };
        settings::read(world, &given.value, |evaluator, expr, _| {
            let item = evaluator.item(expr)?;
            let list = if let (Item::List(list), None) = (&item, member) { Some(list) } else { None };
            if let Some(list) = list.filter(|list| list.len() != members.len() as u64) {
                let message =
                    format!("this group has {}, and this list has {}", counted(members.len(), "member"), list.len());
                return Err(blame::value(world, Code::BadValue, expr, message)
                    .help("give one value for each member, or one for all")
                    .into());
            }
            for index in members {
                let cell = world.cell_id(Place::Member(variable as u32, index as u32)).expect("a variable is a cell");
                let expr = if let (Form::List(parts), Some(_)) = (&expr.form, list) { &parts[index] } else { expr };
                let value =
                    evaluator.as_constant(list.map_or_else(|| item.clone(), |list| list.at(index as u64)), expr)?;
                self.put(cell, Placed { value: Some(self.value_for(cell, value, expr)?), source, span: expr.span })?;
            }
            Ok(())
        })
    }
}
