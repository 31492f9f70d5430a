//! The kinds of the operators.

use super::{Checker, Kind, Sorts, blame};
use crate::diagnostic::{Code, Mistake, Span};
use crate::syntax::{Comparison, Expr, Scale, Sign};

impl Checker<'_> {
    pub(super) fn choice(&mut self, [condition, then, otherwise]: &mut [Expr; 3], span: Span) -> Kind {
        self.condition(condition);
        let (a, b) = (self.expr(then), self.expr(otherwise));
        let either_cell = a.may_be_cell() && b.may_be_cell();
        if a.unknown
            || b.unknown
            || a.depth == b.depth && (a.depth > 0 || either_cell || self.world.comparable(a.sorts(), b.sorts()))
        {
            return a.join(b);
        }
        let mistake = Mistake::new(Code::WrongKind, span, "the two branches of this `if` are of different kinds");
        self.fail(mistake.also(then.span, a.describe()).also(otherwise.span, b.describe()))
    }

    /// A number, or a direction.
    pub(super) fn quantity(&mut self, expr: &mut Expr) -> Kind {
        let kind = self.expect(expr, Sorts::NUMBER | Sorts::DIRECTION, "a number");
        self.note_arithmetic(kind);
        match (kind.may_be(Sorts::NUMBER), kind.may_be(Sorts::DIRECTION)) {
            (true, false) => Kind::NUMBER,
            (false, true) => Kind::DIRECTION,
            _ => Kind::UNKNOWN,
        }
    }

    pub(super) fn sum(&mut self, first: &mut Expr, rest: &mut [(Sign, Expr)]) -> Kind {
        let mut total = self.expr(first);
        for (sign, term) in rest {
            let kind = self.expr(term);
            total = if total.unknown || kind.unknown {
                Kind { unknown: true, ..total.join(kind) }
            } else if total.is_list() && *sign == Sign::Plus {
                if kind.is_list() { total.join(kind) } else { self.wrong(term, kind, "a list") }
            } else if kind.may_be(Sorts::DIRECTION) && (total.may_be_cell() || total.may_be(Sorts::DIRECTION)) {
                if kind == Kind::DIRECTION { total } else { Kind::UNKNOWN }
            } else if !total.may_be(Sorts::NUMBER) {
                self.wrong(first, total, "a number")
            } else if !kind.may_be(Sorts::NUMBER) {
                self.wrong(term, kind, "a number")
            } else {
                self.note_arithmetic(total);
                self.note_arithmetic(kind);
                Kind::NUMBER
            };
        }
        total
    }

    /// It is a direction if some factor is.
    pub(super) fn product(&mut self, first: &mut Expr, rest: &mut [(Scale, Expr)]) -> Kind {
        let mut product = self.quantity(first);
        for (_, factor) in rest {
            let kind = self.quantity(factor);
            if product == Kind::NUMBER {
                product = kind;
            }
        }
        product
    }

    pub(super) fn index(&mut self, [list, index]: &mut [Expr; 2], span: Span) -> Kind {
        let (member, kind) = (self.members(list), self.expr(index));
        // Picking one by its place would tell apart blocks that the position does not.
        if member.plain.meets(Sorts::BLOCK) {
            let mistake = Mistake::new(Code::BadBlock, span, "a block cannot be picked by its place");
            return self.fail(mistake.help("choose among them with `for b in blocks if ...`"));
        }
        match kind.depth {
            _ if kind.unknown => Kind { unknown: true, ..member.list() },
            0 if kind.may_be(Sorts::NUMBER) => member,
            1 if kind.member().may_be(Sorts::NUMBER) => member.list(),
            _ => self.wrong(index, kind, "a number"),
        }
    }

    pub(super) fn comparison(&mut self, first: &mut Expr, rest: &mut [(Comparison, Expr)]) -> Kind {
        let mut left = (self.expr(first), &*first);
        for (comparison, right) in rest {
            let right = (self.expr(right), &*right);
            if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                self.alike(left, right, "compared");
            } else if let Some((kind, expr)) = [left, right].into_iter().find(|(kind, _)| !kind.may_be(Sorts::NUMBER)) {
                self.wrong(expr, kind, "a number");
                break;
            }
            left = right;
        }
        Kind::BOOL
    }

    /// Checks that two things can be compared, or the second assigned to the first.
    pub(crate) fn alike(&mut self, (a, left): (Kind, &Expr), (b, right): (Kind, &Expr), verb: &str) {
        if a.unknown || b.unknown || b.depth == 0 && self.may_be_held(a, b.sorts()) {
            return;
        }
        let help = if a.is_list() || b.is_list() {
            Some("lists cannot be compared: take them member by member, with `for`")
        } else if [(a, b), (b, a)]
            .iter()
            .any(|(cell, other)| cell.is_cell() && cell.may_be(Sorts::PIECE) && other.may_be(Sorts::NUMBER))
        {
            Some("`==` asks what a cell holds; `c is 4` asks which cell it is")
        } else if [(a, b), (b, a)].iter().any(|(number, other)| *number == Kind::NUMBER && other.may_be(Sorts::PIECE)) {
            Some("board cell 4 is written `@4`, and `count(peg)` is how many cells hold a piece")
        } else {
            None
        };
        self.fail(blame::mismatch((left, &a.describe()), (right, &b.describe()), verb).maybe_help(help));
    }

    pub(super) fn membership(&mut self, [value, list]: &mut [Expr; 2], span: Span) -> Kind {
        let (kind, member) = (self.expr(value), self.members(list));
        if kind.is_cell() && member.is_cell() {
            let (value, list) = (self.world.quote(value.span), self.world.quote(list.span));
            let mistake =
                Mistake::new(Code::Ambiguous, span, "this `in` could ask about the place, or about what it holds");
            self.fail(mistake.help(format!(
                "write `{value} is in {list}` for the place, or `any({value} == x for x in {list})` for what it holds"
            )));
        } else {
            self.alike((kind, value), (member, list), "compared");
        }
        Kind::BOOL
    }

    pub(super) fn identity(&mut self, [left, right]: &mut [Expr; 2], depth: u8) -> Kind {
        // Only on the right may a number stand for a cell.
        for (side, depth, may_be_number) in [(left, 0, false), (right, depth, true)] {
            let kind = self.expr(side);
            let is_numbered = may_be_number && kind.plain.meets(Sorts::NUMBER);
            if kind.unknown || kind.depth <= depth && (is_numbered || kind.held != Sorts::NONE) {
                continue;
            }
            let mistake = blame::wrong_kind(self.world, side, &kind.describe(), "a cell");
            self.fail(mistake.help("`is` and `is in` ask about places; `==` and `in` ask about values"));
            break;
        }
        Kind::BOOL
    }
}
