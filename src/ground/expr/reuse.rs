//! Works things out once, where many instances need them alike. The instances then share one term.
//!
//! In `for c in cells, v in 1..9 if count(empty, row(c)) > 1`, nine instances share each count. Lifting it out of the
//! loop over `v` would evaluate it where an `if` rules it out, so instead its results are remembered.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use smallvec::SmallVec;

use super::list::ListKey;
use super::{Checker, Evaluator, Item, Key, Kind};
use crate::ground::Res;
use crate::model::{Range, Term};
use crate::syntax::{Expr, Form};

/// Remembering costs about as much as this many steps.
pub(super) const LEAST_STEPS: u64 = 32;
/// Past this many parts in all, the results so far are forgotten.
const MOST_PARTS: u64 = 1 << 20;
/// An entry of the table takes as much memory as this many parts.
const ENTRY_PARTS: u64 = 8;
/// A shorter list that is written out is built anew each time, so that an error can point at one member.
const LONG_LIST: usize = 16;

/// An expression's address, which is boxed and outlives its evaluator's work, and the values of its names.
type Occasion = (*const Expr, SmallVec<[Key; 3]>);

#[derive(Default)]
pub(super) struct Memo {
    results: HashMap<Occasion, Item>,
    /// The lists in those occasions. Many may share one, and its parts count once.
    lists: HashSet<Rc<ListKey>>,
    parts: u64,
    /// The ranges of large terms.
    ranges: RefCell<HashMap<Term, Range>>,
}

impl Memo {
    fn remember(&mut self, occasion: Occasion, item: Item, steps: u64) {
        if self.parts > MOST_PARTS {
            self.results.clear();
            self.lists.clear();
            self.parts = 0;
        }
        for key in &occasion.1 {
            if let Key::List(list) = key
                && self.lists.insert(Rc::clone(list))
            {
                self.parts += list.members.len() as u64;
            }
        }
        // It cannot have more parts of its own than it took steps.
        self.parts += ENTRY_PARTS
            + steps.min(match &item {
                Item::Value(term) => term.size() as u64,
                Item::List(list) => list.len().saturating_mul(4),
                _ => 1,
            });
        self.results.insert(occasion, item);
    }
}

/// Something that an expression uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Local(usize),
    Matched,
    /// Work that grows with a list, or arithmetic that leaves a term.
    Work,
}

impl Checker<'_> {
    pub(super) fn note_arithmetic(&mut self, operand: Kind) {
        if operand.is_cell() {
            self.uses.push(Use::Work);
        }
    }

    /// Marks an expression that has been checked, if it is costly and some loop round it makes no difference to it.
    /// Its uses are those from `first_use` on.
    pub(super) fn mark_for_reuse(&mut self, expr: &mut Expr, kind: Kind, first_use: usize) {
        match &expr.form {
            Form::Number(_) | Form::Bool(_) | Form::Name(_) | Form::Matched(_) | Form::Reused(..) | Form::Invalid => {
                return;
            }
            _ if self.loops() == 0 && self.matched.0 == 0 => return,
            Form::List(members) if members.len() < LONG_LIST => return,
            Form::Call(..) | Form::In(_) | Form::Index(_) => self.uses.push(Use::Work),
            _ if kind.is_list() => self.uses.push(Use::Work),
            _ => {}
        }
        let uses = &self.uses[first_use..];
        if !uses.contains(&Use::Work) || uses.contains(&Use::Matched) {
            return;
        }
        let slots = uses.iter().filter_map(|used| if let Use::Local(slot) = *used { Some(slot) } else { None });
        let slots: Vec<usize> = slots.filter(|&slot| slot < self.scope.len()).unique().collect();
        let loops_used = slots.iter().filter(|&&slot| self.scope[slot].is_chosen).count();
        if self.matched.0 > 0 || loops_used < self.loops() {
            let inner = Expr { form: std::mem::replace(&mut expr.form, Form::Invalid), span: expr.span };
            expr.form = Form::Reused(Box::new(inner), slots);
        }
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn reused(&mut self, expr: &Expr, slots: &[usize]) -> Res<Item> {
        // Comparing lists of lists could take longer than the work that it saves.
        if slots.iter().any(|&slot| matches!(&self.locals[slot], Item::List(list) if list.is_mixed())) {
            return self.item(expr);
        }
        let Some(keys) = slots.iter().map(|&slot| self.locals[slot].key()).collect() else { return self.item(expr) };
        let occasion = (std::ptr::from_ref(expr), keys);
        if let Some(item) = self.memo.results.get(&occasion) {
            return self.spend(1, expr.span).map(|()| item.clone());
        }
        let before = self.world.effort.spent();
        let item = self.item(expr)?;
        let steps = self.world.effort.spent() - before;
        if steps >= LEAST_STEPS || matches!(&item, Item::Value(term) if term.size() > 1) {
            self.memo.remember(occasion, item.clone(), steps);
        }
        Ok(item)
    }

    /// The copy of a term that has been judged before, if there is one. Two copies take long to compare.
    pub(super) fn first_copy(&self, term: Term) -> Term {
        self.range(&term);
        self.memo.ranges.borrow().get_key_value(&term).map_or(term, |(first, _)| first.clone())
    }

    /// What a term may give. A large one that many instances share is judged once.
    pub(crate) fn range(&self, term: &Term) -> Range {
        if (term.size() as u64) < LEAST_STEPS {
            return self.world.range(term);
        }
        let known = self.memo.ranges.borrow().get(term).copied();
        known.unwrap_or_else(|| {
            let range = term.range_from(&|operand| self.range(operand));
            self.memo.ranges.borrow_mut().insert(term.clone(), range);
            range
        })
    }
}
