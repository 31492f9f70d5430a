//! The built-in functions.

use itertools::Itertools;

use super::{Evaluator, Item, List, Place, Sorts, blame};
use crate::diagnostic::{Code, Span};
use crate::ground::declare::steps;
use crate::ground::limits::{MAX_MEMBERS, too_many_members};
use crate::ground::{Res, Stop};
use crate::model::{Binary, CellId, Term, Unary};
use crate::syntax::{Attribute, Expr, Form, Function, Sign};

/// A sum in the making. Its constants are added at once, so that a long loop of them takes no memory.
#[derive(Default)]
struct Summands {
    constant: i64,
    terms: Vec<(Sign, Term)>,
}

impl Summands {
    /// Gives true, as a visit does that wants more.
    fn add(&mut self, evaluator: &Evaluator, term: Term) -> Res<bool> {
        match term.constant().and_then(|value| self.constant.checked_add(value.number()?)) {
            Some(constant) => self.constant = constant,
            None => evaluator.world.effort.push(&mut self.terms, (Sign::Plus, term))?,
        }
        Ok(true)
    }

    fn total(mut self, evaluator: &Evaluator, span: Span) -> Res<Term> {
        self.terms.insert(0, (Sign::Plus, Term::number(self.constant)));
        evaluator.total(self.terms, span)
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, function: Function, arguments: &[Expr], span: Span) -> Res<Item> {
        let first = &arguments[0];
        let term = match function {
            Function::Count => self.count(first, arguments.get(1), span)?,
            Function::Any | Function::All => self.quantifier(first, function == Function::Any)?,
            Function::Sum => {
                let mut sum = Summands::default();
                self.each_member(first, &mut |evaluator, condition, item, expr| {
                    let number = evaluator.read_as(item, expr, Sorts::NUMBER)?;
                    sum.add(evaluator, Term::choice(condition, number, Term::number(0)))
                })?;
                sum.total(self, span)?
            }
            Function::Min | Function::Max => self.extreme(arguments, function == Function::Max, span)?,
            Function::Abs => self.number(first).and_then(|number| self.unary(Unary::Abs, number, span))?,
            Function::Len => {
                Term::number(i64::try_from(self.list(first)?.len()).map_err(|_| too_many_members(first.span))?)
            }
            Function::Row | Function::Col | Function::Neighbors => return self.around(function, first, span),
            Function::Ray => return self.ray(first, &arguments[1], span),
            Function::Leaps => return self.leaps(first, &arguments[1], span),
            Function::Subsets => return self.subsets(first, &arguments[1], span),
            Function::Where => unreachable!("the first pass allows `where` only before an attribute"),
        };
        Ok(Item::Value(term))
    }

    fn both(&self, condition: Term, term: Term, span: Span) -> Res<Term> {
        if condition.is_true() {
            return Ok(term);
        }
        self.pay_to_join([&condition, &term], span).map(|()| Term::and([condition, term]))
    }

    fn count(&mut self, counted: &Expr, among: Option<&Expr>, span: Span) -> Res<Term> {
        let mut sum = Summands::default();
        let mut tally = |evaluator: &Self, condition, item, expr: &Expr| {
            let holds = evaluator.both(condition, evaluator.read_as(item, expr, Sorts::BOOL)?, span)?;
            sum.add(evaluator, Term::unary(Unary::Count, holds))
        };
        let item = if let Form::Each(..) = counted.unmarked().form { None } else { Some(self.item(counted)?) };
        match item {
            None => self.each_member(counted, &mut tally)?,
            Some(Item::List(list)) => {
                for item in self.unrolled(&list, span)? {
                    tally(self, Term::TRUE, item, counted)?;
                }
            }
            Some(value) => {
                let places = match among {
                    Some(cells) => self.places(cells)?,
                    None => self.world.board(span)?.board.cells().map(Place::Board).collect(),
                };
                self.spend(places.len() as u64 * 4, span)?;
                let whole = Expr { form: Form::Invalid, span };
                for place in places {
                    let holds = self.equal((Item::Place(place), among.unwrap_or(&whole)), (value.clone(), counted))?;
                    sum.add(self, Term::unary(Unary::Count, holds))?;
                }
            }
        }
        sum.total(self, span)
    }

    fn quantifier(&mut self, list: &Expr, any: bool) -> Res<Term> {
        let mut terms = Vec::new();
        let walked = self.each_member(list, &mut |evaluator, condition, item, expr| {
            let term = evaluator.read_as(item, expr, Sorts::BOOL)?;
            let term = if any || condition.is_true() {
                evaluator.both(condition, term, list.span)?
            } else {
                evaluator.pay_to_join([&condition, &term], list.span)?;
                Term::or([condition.negated(), term])
            };
            evaluator.gather(&mut terms, term, any)
        });
        match walked {
            // The members before the one with no value may still decide.
            Err(Stop::NoValue) => terms.push(Term::Undefined),
            walked => walked?,
        }
        self.connect(terms, any, list.span)
    }

    fn extreme(&mut self, arguments: &[Expr], greatest: bool, span: Span) -> Res<Term> {
        let mut members = Vec::new();
        if let [list] = arguments {
            self.each_member(list, &mut |evaluator, condition, item, expr| {
                let member = (condition, evaluator.read_as(item, expr, Sorts::NUMBER)?);
                evaluator.world.effort.push(&mut members, member).map(|()| true)
            })?;
        } else {
            members = arguments.iter().map(|argument| Ok((Term::TRUE, self.number(argument)?))).collect::<Res<_>>()?;
        }
        self.extreme_of(members, greatest, span)
    }

    /// `where(VALUE).row`, `.col` or `.index`. The first cell in reading order has the least index and the least row.
    pub(super) fn first_holder(&mut self, held: &Expr, attribute: Attribute, span: Span) -> Res<Term> {
        let (value, board) = (self.item(held)?, self.world.board(span)?);
        if attribute != Attribute::Index {
            board.need_lattice(span)?;
        }
        self.spend(board.board.spots.len() as u64 * 4, span)?;
        let (width, whole) = (i64::from(board.board.extent.1), Expr { form: Form::Invalid, span });
        let member = |cell| {
            let number = match (attribute, board.point(cell)) {
                (Attribute::Row, (row, _)) => row,
                (Attribute::Col, (row, col)) => row * width + col,
                _ => board.number(cell),
            };
            Ok((self.equal((Item::cell(cell), &whole), (value.clone(), held))?, Term::number(number)))
        };
        let least = self.extreme_of(board.board.cells().map(member).collect::<Res<_>>()?, false, span)?;
        Ok(if attribute == Attribute::Col {
            Term::binary(Binary::Remainder, least, Term::number(width))
        } else {
            least
        })
    }

    /// The least or the greatest of some numbers, each of which takes part only where its condition holds.
    fn extreme_of(&self, members: Vec<(Term, Term)>, greatest: bool, span: Span) -> Res<Term> {
        // A member that its condition leaves out stands as a number that cannot win.
        let bounds = members.iter().filter_map(|(_, term)| self.range(term).numbers);
        let losing = if greatest { bounds.map(|(least, _)| least).min() } else { bounds.map(|(_, most)| most).max() };
        let losing = Term::number(losing.unwrap_or(0) as i64);
        self.pay_to_join(members.iter().flat_map(|(condition, term)| [condition, term]), span)?;
        let some = Term::or(members.iter().map(|(condition, _)| condition.clone()));
        let terms =
            members.into_iter().map(|(condition, term)| Term::choice(condition, term, losing.clone())).collect();
        Ok(self.first_copy(Term::choice(
            some,
            if greatest { Term::max(terms) } else { Term::min(terms) },
            Term::Undefined,
        )))
    }

    fn around(&mut self, function: Function, cell: &Expr, span: Span) -> Res<Item> {
        let cell = match self.place(cell)? {
            Place::Board(cell) => cell,
            Place::Off(_) => return Err(Stop::NoValue),
            member => return Err(self.wrong(cell, &Item::Place(member), "a board cell")),
        };
        let board = self.world.board(span)?;
        let cells: &[CellId] = match function {
            Function::Row => &board.rows_or_cols(true, span)?[board.point(cell).0 as usize],
            Function::Col => &board.rows_or_cols(false, span)?[board.point(cell).1 as usize],
            _ => &self.world.lines(span)?.neighbors[cell.index()],
        };
        self.spend(cells.len() as u64, span).map(|()| Item::cells(cells.iter().copied()))
    }

    fn ray(&mut self, from: &Expr, direction: &Expr, span: Span) -> Res<Item> {
        let start = self.place(from)?;
        let by = match self.item(direction)? {
            Item::Direction(by) => by,
            other => return Err(self.wrong(direction, &other, "a direction")),
        };
        let cells = steps::ray(self.world, self.on_lattice(&Item::Place(start), from)?, by, span)?;
        self.spend(cells.len() as u64, span).map(|()| Item::cells(cells))
    }

    fn leaps(&mut self, a: &Expr, b: &Expr, span: Span) -> Res<Item> {
        self.world.board(span)?.need_grid("leaps", span)?;
        let (a, b) = (self.integer(a)?.saturating_abs(), self.integer(b)?.saturating_abs());
        let signed = [(a, b), (b, a)].into_iter().flat_map(|(a, b)| [(a, b), (a, -b), (-a, b), (-a, -b)]);
        Ok(Item::list(signed.sorted().dedup().map(Item::Direction)))
    }

    fn subsets(&mut self, list: &Expr, sizes: &Expr, span: Span) -> Res<Item> {
        let members = self.list(list).and_then(|members| self.unrolled(&members, list.span))?;
        let wanted = self.item(sizes).and_then(|item| self.one_or_more(item, sizes.span))?;
        let wanted: Vec<i64> = wanted.into_iter().map(|size| self.as_integer(size, sizes)).collect::<Res<_>>()?;
        if let Some(size) = wanted.iter().find(|size| **size < 0) {
            let message = format!("a subset cannot have {size} members");
            return Err(blame::value(self.world, Code::OutOfRange, sizes, message).into());
        }
        let all = members.len() as u64;
        let wanted: Vec<u64> = wanted.into_iter().map(i64::unsigned_abs).filter(|&size| size <= all).collect();
        let (mut count, mut steps) = (0, 0u64);
        for &size in &wanted {
            let choose =
                |ways: u64, taken| Some(ways * (all - taken) / (taken + 1)).filter(|&ways| ways <= MAX_MEMBERS);
            let ways = (0..size.min(all - size)).try_fold(1, choose).filter(|ways| count + ways <= MAX_MEMBERS);
            let ways = ways.ok_or_else(|| {
                too_many_members(span).label(format!("{all} members have too many subsets of {size}"))
            })?;
            (count, steps) = (count + ways, steps.saturating_add(ways * (size + 4)));
        }
        self.spend(steps, span)?;
        let subsets = wanted.into_iter().flat_map(|size| members.iter().cloned().combinations(size as usize));
        let mut lists = Vec::with_capacity(count as usize);
        for subset in subsets {
            self.spend(1, span)?;
            lists.push(Item::List(List::of(subset)));
        }
        Ok(Item::List(List::of(lists)))
    }
}
