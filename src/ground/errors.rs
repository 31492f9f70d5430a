//! Turns the mistakes that grounding has found into the errors that the user sees.

use super::Halt;
use super::declare::World;
use crate::diagnostic::{Diagnostics, Mistake, Span};
use crate::spec::{Field, Merged, Named, stray};

pub(super) fn halt(world: &World, mistakes: Vec<Mistake>) -> Halt {
    world.effort.stopped().map_or_else(|| Halt::Invalid(report(world, mistakes)), Halt::Stopped)
}

/// The errors in the order of their places, each as the user can best act on it.
pub(super) fn report(world: &World, mut mistakes: Vec<Mistake>) -> Diagnostics {
    let (spec, puzzle) = (world.spec, &world.spec.puzzle);
    let all_strays = [
        strays(spec, &puzzle.params, "params"),
        strays(spec, &puzzle.define, "define"),
        strays(spec, &puzzle.layers, "layers"),
        strays(spec, &puzzle.legend, "legend"),
        strays(spec, &puzzle.jugs, "jugs"),
        strays(spec, &puzzle.start, "start"),
        strays(spec, &puzzle.goal, "goal"),
        strays(spec, &puzzle.forbid, "forbid"),
        strays(spec, &puzzle.moves, "moves"),
        strays(spec, &puzzle.rules, "rules"),
        strays(spec, &puzzle.pieces, "pieces"),
        strays(spec, &puzzle.vars, "vars"),
    ];
    // A key of the file that landed under a header fails as whatever that table holds, which would be baffling.
    for (entry, misplaced) in all_strays.into_iter().flatten() {
        if mistakes.iter().any(|mistake| entry.contains(mistake.span())) {
            mistakes.retain(|mistake| !entry.contains(mistake.span()));
            mistakes.push(misplaced);
        }
    }
    assert!(!mistakes.is_empty(), "whatever fails in silence follows an error");
    mistakes.sort_by_key(|mistake| mistake.span().start);
    mistakes.dedup_by_key(|mistake| (mistake.span(), mistake.code));
    let in_case = |mistake: Mistake| {
        let touches = |whole: Span| mistake.labels.iter().any(|(span, _)| whole.contains(*span));
        match (spec.case, spec.level) {
            (Some((name, whole)), _) if touches(whole) => mistake.also(name, "in this case"),
            // A level can be what makes the spec wrong, by lacking a block or a cell that the goal names.
            (_, Some((head, whole))) if !touches(whole) => mistake.also(head, "with this level"),
            _ => mistake,
        }
    };
    Diagnostics(mistakes.into_iter().map(|mistake| spec.sources.error(in_case(mistake))).collect())
}

/// The entries of a table that look like keys of the file, each with its span and the error that says so.
fn strays<T>(spec: &Merged, table: &Field<Named<T>>, name: &str) -> Vec<(Span, Mistake)> {
    let misplaced = |(key, field): (&str, &Field<T>)| {
        let (span, value) = (field.key()?, field.given().map(|given| given.span));
        Some((span.to(value.unwrap_or(span)), stray(key, span, value.map(|value| spec.sources.text(value)), name)?))
    };
    table.entries().filter_map(misplaced).collect()
}
