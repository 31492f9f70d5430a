//! The mistakes that any expression can make, each pointed at the text that wants changing.

use crate::diagnostic::{Code, Mistake};
use crate::ground::declare::{Meaning, World};
use crate::syntax::{Expr, Form, Referent};

/// An error in the value of an expression.
pub(crate) fn value(world: &World, code: Code, expr: &Expr, message: String) -> Mistake {
    via_param(world, Mistake::new(code, expr.span, message), expr)
}

/// Where the expression at fault is just a param, it is the param's value that wants changing.
pub(crate) fn via_param(world: &World, mut mistake: Mistake, expr: &Expr) -> Mistake {
    if let Form::Name(name) = &expr.form
        && let (Referent::Global(_), Some(&(Meaning::Param(param), _))) = (name.referent, world.names.get(&*name.text))
        && let Some(given) = world.params[param].field.given()
    {
        mistake.labels[0].0 = given.span;
        return mistake.also(expr.span, format!("`{}` is used here", name.text));
    }
    mistake
}

pub(crate) fn wrong_kind(world: &World, expr: &Expr, found: &str, wanted: &str) -> Mistake {
    value(world, Code::WrongKind, expr, format!("`{}` is {found}, and here {wanted} is needed", world.quote(expr.span)))
}

pub(crate) fn mismatch((left, a): (&Expr, &str), (right, b): (&Expr, &str), verb: &str) -> Mistake {
    let message = match verb {
        "assigned" => format!("{b} cannot be assigned to {a}"),
        _ => format!("{a} cannot be {verb} with {b}"),
    };
    Mistake::new(Code::WrongKind, right.span, message).label(b).also(left.span, a)
}

pub(crate) fn not_lines(world: &World, expr: &Expr) -> Mistake {
    Mistake::new(Code::WrongKind, expr.span, "here a list of lines is needed, each of them a list of cells")
        .help(format!("one line needs its own brackets: `[{}]`", world.quote(expr.span)))
}
