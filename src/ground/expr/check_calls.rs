//! The kinds of the built-in functions and attributes.

use super::reuse::Use;
use super::{Checker, Kind, Sorts, blame};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::declare::layers;
use crate::syntax::{Attribute, Expr, Form, Function, Local};

impl Checker<'_> {
    pub(super) fn attribute(&mut self, owner: &mut Expr, attribute: Attribute) -> Kind {
        if let Some(kind) = self.substitute(owner, &mut |checker, owner| checker.attribute(owner, attribute)) {
            return kind;
        }
        if let (Form::Call(Function::Where, arguments), Attribute::Row | Attribute::Col | Attribute::Index) =
            (&mut owner.form, attribute)
        {
            let (kind, held) = (self.expr(&mut arguments[0]), self.world.board_cell_kind().held);
            if !self.may_be_held(kind, held) {
                self.wrong(&arguments[0], kind, &held.describe());
            }
            self.uses.push(Use::Work);
            return Kind::NUMBER;
        }
        match attribute {
            Attribute::Width | Attribute::Height | Attribute::Axis => {
                self.expect(owner, Sorts::BLOCK, "a block");
                if attribute == Attribute::Axis { Kind::DIRECTION.list() } else { Kind::NUMBER }
            }
            _ => match self.expr(owner) {
                kind if !kind.may_be_cell() => self.wrong(owner, kind, "a cell"),
                kind if attribute == Attribute::Values => {
                    Kind { unknown: kind.unknown, ..Kind::plain(kind.held) }.list()
                }
                kind if attribute == Attribute::Capacity && !kind.may_be(Sorts::NUMBER) => {
                    self.wrong(owner, kind, "a jug or a variable that holds numbers")
                }
                _ => Kind::NUMBER,
            },
        }
    }

    pub(super) fn layer(&mut self, owner: &mut Expr, name: &Local, variable: &mut usize) -> Kind {
        let kind = self.expr(owner);
        match layers::named(self.world, &name.text, name.span) {
            Ok(_) if !kind.may_be_cell() || !kind.may_be(Sorts::PIECE) => {
                self.wrong(owner, kind, "a cell of the board")
            }
            Ok(layer) => {
                *variable = layer;
                Kind::cell(Sorts::SYMBOL)
            }
            Err(stop) => self.fail(stop),
        }
    }

    fn list_holding(&mut self, list: &mut Expr, sorts: Sorts, wanted: &str) {
        let member = self.members(list);
        if !member.may_be(sorts) {
            self.fail(self.wrong_members(list, member, wanted));
        }
    }

    fn count(&mut self, counted: &mut Expr, among: Option<&mut Expr>) {
        let (kind, is_alone) = (self.expr(counted), among.is_none());
        let cells = among.map_or(self.world.board_cell_kind(), |cells| self.cells(cells, 1));
        if kind.is_list() && is_alone {
            if !kind.member().may_be(Sorts::BOOL) {
                let mistake = blame::wrong_kind(self.world, counted, "a list of other things", "a list of conditions");
                let help =
                    "the length of a list is `len(LIST)`; `count(VALUE, CELLS)` counts the cells that hold a value";
                self.fail(mistake.help(help));
            }
        } else if !cells.unknown && !self.may_be_held(kind, cells.held) {
            let mistake = blame::wrong_kind(self.world, counted, &kind.describe(), &cells.held.describe());
            self.fail(mistake.help("write `count(VALUE)`, `count(VALUE, CELLS)` or `count(CONDITION for x in LIST)`"));
        }
    }

    pub(super) fn call(&mut self, function: Function, arguments: &mut [Expr], span: Span) -> Kind {
        match (function, arguments) {
            (Function::Count, [counted, among @ ..]) => {
                self.count(counted, among.first_mut());
                Kind::NUMBER
            }
            (Function::Any | Function::All, [list]) => {
                self.list_holding(list, Sorts::BOOL, "a list of conditions");
                Kind::BOOL
            }
            (Function::Sum | Function::Min | Function::Max, [list]) => {
                self.list_holding(list, Sorts::NUMBER, "a list of numbers");
                Kind::NUMBER
            }
            (Function::Where, arguments) => {
                let held = self.world.quote(arguments[0].span);
                let message = "`where(...)` is no cell: it has only a `.row`, a `.col` and an `.index`";
                let help = format!("to act on the cell, use a pattern, or `for c in cells if c == {held}`");
                self.fail(Mistake::new(Code::NotConstant, span, message).help(help))
            }
            (Function::Len, [list]) => {
                self.members(list);
                Kind::NUMBER
            }
            (Function::Row | Function::Col | Function::Neighbors | Function::Ray, [cell, direction @ ..]) => {
                self.cells(cell, 0);
                for direction in direction {
                    self.expect(direction, Sorts::DIRECTION, "a direction");
                }
                self.world.board_cell_kind().list()
            }
            (Function::Subsets, [list, sizes]) => {
                let (member, kind) = (self.members(list), self.expr(sizes));
                if !kind.member().may_be(Sorts::NUMBER) {
                    self.wrong(sizes, kind, "a number");
                }
                self.list_of(member.list(), span)
            }
            (_, numbers) => {
                for number in numbers {
                    self.number(number);
                }
                if function == Function::Leaps { Kind::DIRECTION.list() } else { Kind::NUMBER }
            }
        }
    }
}
