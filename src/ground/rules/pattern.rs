//! A pattern on one run of cells: its left side as conditions, its right side as writes, and the piece that steps.

use super::effects::Draft;
use crate::ground::Res;
use crate::ground::expr::{Evaluator, Item};
use crate::model::Term;
use crate::syntax::{Expr, Form, Pattern};

/// For the first end and then the last, the nearest other place to which the right side moves what stands there.
pub(super) fn steps(pattern: &Pattern) -> Vec<(usize, usize)> {
    let last = pattern.left.len() - 1;
    let step = |from: usize| {
        let left = if let [only] = &pattern.left[from].choices[..] { Some(&only.form) } else { None };
        if matches!(left, Some(Form::Name(name)) if &*name.text == "empty") {
            return None;
        }
        let takes_it = |to: &usize| match (pattern.right[*to].choices.first().map(|choice| &choice.form), left) {
            (Some(Form::Matched(place)), _) => *place == from + 1,
            (Some(Form::Name(put)), Some(Form::Name(held))) => put.text == held.text,
            (Some(Form::Number(put)), Some(Form::Number(held))) => put == held,
            _ => false,
        };
        (0..=last).filter(|to| *to != from).filter(takes_it).min_by_key(|to| to.abs_diff(from)).map(|to| (from, to))
    };
    [0, last].into_iter().filter_map(step).collect()
}

impl Draft {
    pub(super) fn pattern(&mut self, evaluator: &mut Evaluator, pattern: &Pattern) -> Res<()> {
        let whole = Expr { form: Form::Invalid, span: pattern.span };
        for (index, (left, right)) in pattern.left.iter().zip(&pattern.right).enumerate() {
            let place = evaluator.matched[index];
            let mut holds = |choice| {
                if let Some(test) = evaluator.named_value(choice).and_then(|value| evaluator.board_test(place, value)) {
                    return Ok(test);
                }
                let item = evaluator.item_or_nothing(choice)?;
                evaluator.equal((Item::Place(place), &whole), (item, choice))
            };
            match &left.choices[..] {
                [] => {}
                [only] => self.guard.push(holds(only)?),
                several => self.guard.push(Term::or(several.iter().map(holds).collect::<Res<Vec<_>>>()?)),
            }
            if let Some(put) = right.choices.first() {
                let value = evaluator.term(put)?;
                self.assign(evaluator, (place, &whole), (value, put), &Term::TRUE, right.span)?;
            }
        }
        Ok(())
    }

    pub(super) fn pattern_steppers(&mut self, evaluator: &Evaluator, steps: &[(usize, usize)]) {
        for &(from, to) in steps {
            self.stepper(evaluator.world, evaluator.matched[from], evaluator.matched[to], &Term::TRUE);
        }
    }
}
