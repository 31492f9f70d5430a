//! Works a loop out once for each choice of the names that it uses, and not once for each instance.
//!
//! In `for c in cells, v in 1..9 if count(empty, row(c)) > 1`, nine instances share each count. Lifting it out of the
//! loop over `v` would evaluate it where an `if` rules it out, so instead its results are remembered.

use foldhash::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::{Checker, Evaluator, Item, Kind, Place, Point};
use crate::ground::Res;
use crate::model::{Term, Value};
use crate::syntax::{Expr, Form};

/// Remembering costs about as much as this many steps.
const LEAST_STEPS: u64 = 32;
/// Past this many parts in all, the results so far are forgotten.
const MOST_PARTS: u64 = 1 << 18;

/// The value of a name, where it is quick to compare.
#[derive(PartialEq, Eq, Hash)]
enum Choice {
    Value(Value),
    Place(Place),
    Direction(Point),
}

impl Choice {
    fn of(item: &Item) -> Option<Self> {
        match *item {
            Item::Value(Term::Const(value)) => Some(Self::Value(value)),
            Item::Place(place) => Some(Self::Place(place)),
            Item::Direction(by) => Some(Self::Direction(by)),
            _ => None,
        }
    }
}

/// By the expression's address, which is boxed and outlives its evaluator's work, and the values of its names.
type Key = (*const Expr, SmallVec<[Choice; 4]>);

#[derive(Default)]
pub(super) struct Results {
    known: HashMap<Key, Item>,
    parts: u64,
}

/// Something that an expression uses, and that changes from one instance to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Local(usize),
    Matched,
}

impl Checker<'_> {
    /// Checks an expression, and marks it if some loop round it makes no difference to it.
    pub(super) fn reusable(&mut self, expr: &mut Expr) -> Kind {
        let before = self.uses.len();
        let kind = self.form(expr);
        let uses = &self.uses[before..];
        let outer = |slot: &usize| *slot < self.scope.len();
        let slots = uses.iter().filter_map(|used| if let Use::Local(slot) = *used { Some(slot) } else { None });
        let slots: Vec<usize> = slots.filter(outer).unique().collect();
        let loops_used = slots.iter().filter(|&&slot| self.scope[slot].is_chosen).count();
        if !uses.contains(&Use::Matched) && (self.matched.0 > 0 || loops_used < self.loops()) {
            let inner = Expr { form: std::mem::replace(&mut expr.form, Form::Invalid), span: expr.span };
            expr.form = Form::Reused(Box::new(inner), slots);
        }
        kind
    }
}

impl Evaluator<'_> {
    pub(super) fn reused(&mut self, expr: &Expr, slots: &[usize]) -> Res<Item> {
        let Some(choices) = slots.iter().map(|&slot| Choice::of(&self.locals[slot])).collect() else {
            return self.item(expr);
        };
        let key = (std::ptr::from_ref(expr), choices);
        if let Some(item) = self.results.known.get(&key) {
            return self.spend(item.weight(), expr.span).map(|()| item.clone());
        }
        let before = self.world.effort.spent();
        let item = self.item(expr)?;
        let steps = self.world.effort.spent() - before;
        if steps >= LEAST_STEPS {
            if self.results.parts > MOST_PARTS {
                self.results = Results::default();
            }
            // A list weighs 1, however long it is. It cannot have more parts than it took steps.
            self.results.parts += if let Item::List(_) = item { steps } else { item.weight() };
            self.results.known.insert(key, item.clone());
        }
        Ok(item)
    }
}
