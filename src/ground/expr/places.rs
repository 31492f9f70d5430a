//! Cells as places: numbers that stand for cells, and what a cell or a block knows of itself.

use super::{Evaluator, Item, List, Place, Point, blame};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::declare::{COMPASS, variables};
use crate::ground::{Res, Stop};
use crate::model::{Term, Value};
use crate::syntax::{Attribute, Expr, Form, Function};

impl Evaluator<'_> {
    /// An item where only a cell makes sense, so that a number is one.
    pub(crate) fn as_place(&self, item: &Item, expr: &Expr) -> Res<Place> {
        match item {
            Item::Place(place) => Ok(*place),
            &Item::Value(Term::Const(Value::Number(number))) => {
                let board = self.world.board(expr.span)?;
                let missing = || {
                    blame::value(self.world, Code::UnknownCell, expr, format!("there is no cell {number}"))
                        .help(board.numbering())
                };
                Ok(Place::Board(board.numbered(number).ok_or_else(missing)?))
            }
            other => Err(self.wrong(expr, other, "a cell")),
        }
    }

    pub(crate) fn place(&mut self, expr: &Expr) -> Res<Place> {
        self.item(expr).and_then(|item| self.as_place(&item, expr))
    }

    /// One cell, or a list of them.
    pub(crate) fn places(&mut self, expr: &Expr) -> Res<Vec<Place>> {
        match &expr.form {
            // Taken apart here, so that an error points at the one member.
            Form::List(members) => members.iter().map(|member| self.place(member)).collect(),
            _ => self.item(expr).and_then(|item| self.as_places(&item, expr)),
        }
    }

    pub(crate) fn as_places(&self, item: &Item, expr: &Expr) -> Res<Vec<Place>> {
        let Item::List(list) = item else { return Ok(vec![self.as_place(item, expr)?]) };
        let places: Vec<Place> = list.iter().map(|member| self.as_place(&member, expr)).collect::<Res<_>>()?;
        self.spend(places.len() as u64, expr.span).map(|()| places)
    }

    /// A list of lines, each a list of cells.
    pub(crate) fn lines(&mut self, expr: &Expr) -> Res<Vec<(Vec<Place>, Span)>> {
        match &expr.form {
            Form::List(lines) if lines.iter().all(|line| matches!(line.form, Form::List(_))) => {
                lines.iter().map(|line| Ok((self.places(line)?, line.span))).collect()
            }
            _ => self.list(expr).and_then(|lines| self.as_lines(&lines, expr)),
        }
    }

    pub(crate) fn as_lines(&self, lines: &List, expr: &Expr) -> Res<Vec<(Vec<Place>, Span)>> {
        self.spend(lines.len().min(1 << 16), expr.span)?;
        let line = |line: Item| match line {
            Item::List(_) => Ok((self.as_places(&line, expr)?, expr.span)),
            _ => Err(blame::not_lines(self.world, expr).into()),
        };
        lines.iter().map(line).collect()
    }

    /// `@`.
    pub(super) fn at(&self, item: Item, expr: &Expr) -> Res<Item> {
        self.spend(1, expr.span)?;
        match item {
            Item::List(list) => {
                list.iter().map(|member| self.at(member, expr)).collect::<Res<Vec<_>>>().map(Item::list)
            }
            _ => self.as_place(&item, expr).map(Item::Place),
        }
    }

    /// A place to step from: on the board or off it, but no jug or variable.
    pub(super) fn on_lattice(&self, item: &Item, expr: &Expr) -> Res<Place> {
        match item {
            &Item::Place(place @ (Place::Board(_) | Place::Off(_))) => Ok(place),
            other => Err(self.wrong(expr, other, "a board cell")),
        }
    }

    /// The cell that a layer has for a place. Of a place off the board, it is that place.
    #[inline(never)]
    pub(super) fn layer(&mut self, owner: &Expr, variable: usize) -> Res<Item> {
        let item = self.item(owner)?;
        Ok(Item::Place(match self.on_lattice(&item, owner)? {
            Place::Board(cell) => Place::Member(variable as u32, cell.index() as u32),
            off => off,
        }))
    }

    #[inline(never)]
    pub(super) fn attribute(&mut self, owner: &Expr, attribute: Attribute, span: Span) -> Res<Item> {
        if let Form::Call(Function::Where, arguments) = &owner.form {
            return self.first_holder(&arguments[0], attribute, span).map(Item::Value);
        }
        let (item, world) = (self.item(owner)?, self.world);
        Ok(match (&item, attribute) {
            (Item::Value(_), _) => return Err(self.wrong(owner, &item, "a cell")),
            (Item::Place(Place::Off(_)), _) => return Err(Stop::NoValue),
            (&Item::Place(Place::Board(cell)), Attribute::Index) => Item::number(world.board(span)?.number(cell)),
            (&Item::Place(Place::Board(cell)), Attribute::Row | Attribute::Col) => {
                let board = world.board(span)?;
                board.need_lattice(span)?;
                Item::number(if attribute == Attribute::Row { board.point(cell).0 } else { board.point(cell).1 })
            }
            (&Item::Place(Place::Member(variable, member)), Attribute::Index) => {
                match variables::index_of(world, variable, member) {
                    Some(index) => Item::number(index.into()),
                    None => return Err(self.lacks(owner, "a variable in no group", attribute, span)),
                }
            }
            (&Item::Place(place @ Place::Member(..)), Attribute::Capacity) => {
                match world.holder_of(place, span)?.range.numbers {
                    Some((_, most)) => Item::number(most as i64),
                    None => return Err(self.lacks(owner, "a variable that holds no numbers", attribute, span)),
                }
            }
            (&Item::Place(place), Attribute::Values) => {
                let domain = &world.holder_of(place, span)?.domain;
                match domain.as_range() {
                    Some((least, most)) => Item::List(List::range(least, most)),
                    None => self.spend(domain.len(), span).map(|()| Item::list(domain.values().map(Item::of)))?,
                }
            }
            (Item::Block(block), Attribute::Width | Attribute::Height | Attribute::Axis) => {
                let shape = &world.blocks(span)?[block.index()].shape;
                self.spend(shape.len() as u64, span)?;
                let cols = || shape.iter().map(|spot| i64::from(spot.1));
                let width = cols().max().unwrap_or(0) - cols().min().unwrap_or(0) + 1;
                let height = shape.last().map_or(0, |spot| i64::from(spot.0)) + 1;
                let is_along = |(rows, _): &Point| if *rows == 0 { width >= height } else { height >= width };
                match attribute {
                    Attribute::Width => Item::number(width),
                    Attribute::Height => Item::number(height),
                    _ => Item::list(COMPASS[..4].iter().map(|&(_, by)| by).filter(is_along).map(Item::Direction)),
                }
            }
            _ => return Err(self.lacks(owner, item.describe(), attribute, span)),
        })
    }

    fn lacks(&self, owner: &Expr, what: &str, attribute: Attribute, span: Span) -> Stop {
        let message = format!("`{}` is {what}, which has no `.{}`", self.world.quote(owner.span), attribute.word());
        Mistake::new(Code::WrongKind, span, message).into()
    }
}
