//! `LIST[i]`: a member picked at once where the index is constant, and otherwise a look-up that play carries out.

use super::compare::between;
use super::{Evaluator, Item, List, Sorts, blame};
use crate::diagnostic::Code;
use crate::ground::Res;
use crate::ground::limits::{MAX_MEMBERS, too_many_members};
use crate::model::{Binary, Term};
use crate::syntax::Expr;

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn index(&mut self, parts @ [list, index]: &[Expr; 2]) -> Res<Item> {
        let (members, chosen) = (self.list(list)?, self.item(index)?);
        let pick = |item| match self.read(item, index)? {
            term @ (Term::Const(_) | Term::Undefined) => self.member(&members, Item::Value(term), parts),
            term => self.look_up(&members, self.read_as(Item::Value(term), index, Sorts::NUMBER)?, parts),
        };
        match chosen {
            Item::List(places) => {
                self.unrolled(&places, index.span)?.into_iter().map(pick).collect::<Res<Vec<_>>>().map(Item::list)
            }
            place => pick(place),
        }
    }

    fn member(&self, members: &List, place: Item, [list, index]: &[Expr; 2]) -> Res<Item> {
        let place = self.as_integer(place, index)?;
        let member = u64::try_from(place).ok().filter(|&place| place < members.len()).map(|place| members.at(place));
        member.ok_or_else(|| {
            let has = members.len().checked_sub(1).map_or("is empty".into(), |last| format!("has indexes 0 to {last}"));
            let message = format!("this index is {place}, and `{}` {has}", self.world.quote(list.span));
            let mistake = blame::value(self.world, Code::OutOfRange, index, message);
            mistake.help("indexes count from 0; an `if` on constants, to the left, can rule this one out").into()
        })
    }

    /// The value of the member at a place that depends on the position. It has none where that is out of range.
    fn look_up(&self, members: &List, place: Term, [list, index]: &[Expr; 2]) -> Res<Item> {
        if members.len() > MAX_MEMBERS {
            return Err(too_many_members(list.span).into());
        }
        let range = self.range(&place);
        let (least, most) = range.numbers.unwrap_or((0, -1));
        let (first, last) = (least.max(0) as i64, most.min(i128::from(members.len()) - 1) as i64);
        let mut values: Vec<Term> = Vec::new();
        for member in (first..=last).map(|at| members.at(at as u64)) {
            if !matches!(member, Item::Value(_) | Item::Place(_)) {
                return Err(self.not_constant(index, &place));
            }
            // Each value comes with a test of the place.
            self.spend(5, index.span)?;
            let value = self.read(member, list)?;
            self.must_be_alike((values.first().unwrap_or(&value), list), (&value, list), "mixed")?;
            values.push(value);
        }
        self.pay_to_join(&values, list.span)?;
        let found = halved(&place, first, &values);
        self.must_be_shallow(&found, index.span)?;
        if (least, most) == (first.into(), last.into()) && !range.may_be_no_number() {
            return Ok(Item::Value(found));
        }
        Ok(Item::Value(Term::choice(between(place, first, last), found, Term::Undefined)))
    }
}

/// Chooses among the values from `first` on by halves, since a chain of `if`s would be as deep as the list is long.
fn halved(place: &Term, first: i64, values: &[Term]) -> Term {
    if values.len() <= 1 {
        return values.first().cloned().unwrap_or(Term::Undefined);
    }
    let (low, high) = values.split_at(values.len() / 2);
    let middle = first + low.len() as i64;
    let is_low = Term::binary(Binary::Less, place.clone(), Term::number(middle));
    Term::choice(is_low, halved(place, first, low), halved(place, middle, high))
}
