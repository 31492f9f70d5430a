//! The first pass over a move or a rule: its names and kinds, and what the `piece` metric asks of it.

use super::calls;
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::declare::World;
use crate::ground::expr::{Checker, Context, Evaluator, Kind, Sorts, blame};
use crate::ground::{Res, Stop};
use crate::syntax::{Action, Effect, Expr, Form, Move, Pattern, Verb, Words};

/// What checking a call needs to know of its two ends.
#[derive(Default)]
pub(super) struct Signature {
    pub(super) for_names: Vec<(Box<str>, Kind)>,
    /// The kinds of each of its calls' arguments.
    pub(super) arguments: Vec<Vec<Kind>>,
}

pub(super) fn check<'w>(world: &'w World<'w>, tree: &mut Move) -> Res<(Evaluator<'w>, Signature)> {
    let (mut checker, mut signature) = (Checker::new(world, Context::Elsewhere), Signature::default());
    checker.within(&mut tree.clauses, |checker| {
        signature.for_names = checker.for_names();
        if let Some(written) = &mut tree.pattern {
            pattern(checker, written);
        }
        for change in &mut tree.effects {
            effect(checker, change);
        }
        for call in &mut tree.calls {
            signature.arguments.push(call.arguments.iter_mut().flatten().map(|expr| checker.expr(expr)).collect());
        }
        for condition in &mut tree.conditions {
            checker.condition(condition);
        }
        if let Some((_, cost)) = &mut tree.cost {
            checker.number(cost);
        }
        for words in tree.say.iter_mut().flat_map(|(_, say)| say) {
            if let Words::Value(expr) = words {
                checker.expr(expr);
            }
        }
    });
    Ok((checker.finish()?, signature))
}

pub(super) fn suits_a_rule(tree: &Move) -> Res<()> {
    let (span, message, help) = if let Some((span, _)) = tree.cost {
        (span, "a rule has no cost", "a move with all its calls costs what the move says")
    } else if let Some((span, _)) = tree.say {
        (span, "a rule has no `say`", "a move with all its calls is one step, in the move's words")
    } else if let Some(call) = tree.calls.first().filter(|call| call.is_in_body) {
        let help = "give it a pattern or an effect, or make its calls where it is called";
        (call.span, "a rule applies only if its body changes the position, so its body cannot be a call", help)
    } else {
        return Ok(());
    };
    Err(Mistake::new(Code::BadCall, span, message).help(help).into())
}

fn pattern(checker: &mut Checker, pattern: &mut Pattern) {
    let board_cell = checker.world.board_cell_kind();
    let cell = match pattern.along.as_mut().map(|along| (checker.expr(along), along)) {
        None => checker.world.board(pattern.span).map_or_else(|stop| checker.fail(stop), |_| board_cell),
        Some((kind, _)) if kind.unknown => kind,
        Some((kind, _)) if kind.depth < 2 && kind.plain.meets(Sorts::DIRECTION) => board_cell,
        Some((kind, along)) if kind.depth == 2 => checker.as_cells(along, kind, 2).member().member(),
        Some((kind, along)) if kind.depth == 1 => checker.fail(blame::not_lines(checker.world, along)),
        Some((kind, along)) => checker.wrong(along, kind, "a direction, a list of directions or a list of lines"),
    };
    checker.matched = (pattern.left.len(), cell);
    let on_the_left: Vec<String> = pattern.left.iter().map(|slot| checker.world.quote(slot.span)).collect();
    for (is_right, side) in [(false, &mut pattern.left), (true, &mut pattern.right)] {
        for slot in side {
            let kinds: Vec<Kind> = slot.choices.iter_mut().map(|choice| checker.expr(choice)).collect();
            if is_right && (kinds.len() > 1 || kinds.iter().any(|kind| !kind.unknown && kind.plain == Sorts::CLASS)) {
                let text = checker.world.quote(slot.span);
                let message = format!("`{text}` does not say which piece to put here");
                let help = match on_the_left.iter().position(|left| *left == text).map(|place| place + 1) {
                    Some(place) => format!("write `${place}`, for the piece that `{text}` matched on the left"),
                    None => "write `$1` for what the first matched cell held, `$2` for the second, and so on".into(),
                };
                checker.fail(Mistake::new(Code::BadPattern, slot.span, message).help(help));
                continue;
            }
            for (choice, kind) in slot.choices.iter().zip(kinds) {
                if !cell.unknown && !checker.may_be_held(kind, cell.held) {
                    checker.wrong(choice, kind, &cell.held.describe());
                }
            }
        }
    }
}

fn effect(checker: &mut Checker, change: &mut Effect) {
    match &mut change.action {
        Action::Invalid => _ = checker.fail(Stop::Reported),
        Action::Stray(call) => _ = checker.fail(calls::stray(checker.world, call)),
        Action::Each(inner, clauses) => checker.within(clauses, |checker| effect(checker, inner)),
        Action::Assign(target, sign, value) => {
            let (cells, kind) = (written(checker, target), checker.expr(value));
            let (cell, kind) = (cells.member(), if cells.depth > 0 || cells.unknown { kind.member() } else { kind });
            if sign.is_none() {
                let kind = checker.require(value, kind, Sorts::VALUE, "a value");
                checker.alike((cell, target), (kind, value), "assigned");
            } else if cell.may_be(Sorts::NUMBER) {
                checker.require(value, kind, Sorts::NUMBER, "a number");
            } else {
                checker.wrong(target, cell, "a number");
            }
        }
        Action::Call(verb, arguments) => match (verb, &mut arguments[..]) {
            (Verb::Swap, [a, b]) => {
                let kinds = (checker.cells(a, 0), checker.cells(b, 0));
                checker.alike((kinds.0, a), (kinds.1, b), "swapped");
            }
            (Verb::Slide, [block, direction]) => {
                checker.expect(block, Sorts::BLOCK, "a block");
                checker.expect(direction, Sorts::DIRECTION, "a direction");
            }
            (_, arguments) => {
                checker.cells(&mut arguments[0], 1);
                if let Some(places) = arguments.get_mut(1) {
                    checker.number(places);
                }
            }
        },
    }
}

/// Checks the left of an `=`: a cell, or a list of them.
fn written(checker: &mut Checker, target: &mut Expr) -> Kind {
    let kind = checker.expr(target);
    if kind.depth <= 1 && kind.member().may_be_cell() || kind.unknown {
        return kind;
    }
    let message = format!("`{}` is {}, and only a cell can be set", checker.world.quote(target.span), kind.describe());
    let help = match target.form {
        Form::Number(number) => format!("board cell {number} is written `@{number}`"),
        _ => "params and `let` names never change; declare what does in `[vars]`".into(),
    };
    checker.fail(Mistake::new(Code::WrongKind, target.span, message).help(help))
}

fn moves_a_piece(effect: &Effect) -> bool {
    match &effect.action {
        Action::Each(inner, _) => moves_a_piece(inner),
        action => matches!(action, Action::Call(Verb::Swap | Verb::Slide, _)),
    }
}

pub(super) fn suits_piece_metric(world: &World, tree: &Move, pattern_steps: bool, key: Span) -> Res<()> {
    let mistake = if let Some((span, _)) = tree.cost {
        Mistake::new(Code::PieceMetric, span, "a move cannot have a cost when the metric is `piece`")
            .help("each chain of steps costs 1; take the cost out, or use `metric = \"step\"`")
    } else if let Some(call) = tree.calls.first() {
        Mistake::new(Code::PieceMetric, call.span, "a move cannot call a rule when the metric is `piece`")
            .help("a rule may move the piece that stepped, or any other; use `metric = \"step\"`")
    } else if !pattern_steps && !tree.effects.iter().any(moves_a_piece) {
        let message = format!("the metric is `piece`, and no piece steps in `{}`", world.quote(key));
        Mistake::new(Code::PieceMetric, key, message)
            .help("write it as a `slide`, a `swap`, or a pattern that puts the piece at one end in another cell")
    } else {
        return Ok(());
    };
    let metric = world.spec.puzzle.metric.given().expect("`piece` is not the default");
    Err(mistake.also(metric.span, "the metric").into())
}
