//! What to write instead, in the user's own names, where an expression is refused.

use itertools::Itertools;

use super::builtins::{BUILT_IN, built_in_names};
use super::{Kind, Sorts, builtins};
use crate::diagnostic::{Code, Mistake, Span, clipped, closest};
use crate::ground::declare::{Meaning, World, names};
use crate::model::{CellId, Term, Value};
use crate::spec::Constant;
use crate::syntax::{Binding, Expr, Form, Function, is_name};

const STORED_DIRECTION: &str = "a cell cannot hold a direction. Give it symbols, and pair them with directions: \
    `for [f, d] in [[up, north], [down, south]] if facing == f`";

/// Help for an expression of one kind, where another is wanted.
pub(super) fn instead(world: &World, expr: &Expr, kind: Kind, wanted: &str) -> Option<String> {
    let text = world.quote(expr.span);
    let is_piece = kind.held == Sorts::NONE && kind.may_be(Sorts::PIECE | Sorts::CLASS);
    Some(match wanted {
        "a condition" if kind.is_list() => "write `all(...)` or `any(...)` around a list of conditions".into(),
        "a condition" => "compare it, as in `x > 0` or `c == peg`".into(),
        "a list" if kind.may_be(Sorts::CLASS) => match world.family.as_ref().filter(|family| family.name == text) {
            Some(family) => {
                format!("list its numbers, as in `for v in {}`", world.quote(family.numbers.given()?.span))
            }
            None => list_of_pieces(world),
        },
        "a list" if is_piece => format!("for the cells that hold it, write `for c in cells if c == {text}`"),
        "a list" if kind.may_be(Sorts::NUMBER) => "the numbers below n are `0..n - 1`".into(),
        "a number" if kind.is_cell() && kind.may_be(Sorts::PIECE) => "a cell's own number is `c.index`".into(),
        "a number" if !kind.is_list() && kind.may_be(Sorts::BOOL) => format!("write `(if {text} then 1 else 0)`"),
        "a value" if kind.may_be(Sorts::DIRECTION) => STORED_DIRECTION.into(),
        _ if kind.is_cell() && wanted.starts_with("a direction") => STORED_DIRECTION.into(),
        "a value" if kind.may_be(Sorts::CLASS) => "name one piece, or copy it from a cell".into(),
        _ if is_piece && wanted.starts_with("a cell") => {
            format!("a piece is what a cell holds: find its cell with `for c in cells if c == {text}`, and use `c`")
        }
        _ => return None,
    })
}

fn list_of_pieces(world: &World) -> String {
    let pieces = world.pieces.iter().map(|piece| &piece.name).join(", ");
    match &*pieces {
        "" => "all that a cell can hold, with `empty`, is `c.values`".into(),
        _ => format!("list the pieces by name: `[{}]`", clipped(&pieces, 60)),
    }
}

/// Help for `for a, b in LIST` over lists, where `for [a, b]` may have been meant.
pub(super) fn unpacking(world: &World, binding: &Binding) -> String {
    let (names, list) = (binding.names.iter().map(|name| &name.text).join(", "), world.quote(binding.list.span));
    let count = binding.names.len();
    format!(
        "`for {names}` picks {count} different members of `{list}`; to take one apart, write `for [{names}] in {list}`"
    )
}

/// Help for `expr`, which is `term` and so reads the position, where a constant is needed.
pub(super) fn each_value(world: &World, expr: &Expr, term: &Term) -> String {
    let cell = match (term, &expr.unmarked().form) {
        // A `for` name stands for a different cell in each instance, so the text says it best.
        (Term::Cell(_), Form::Name(_) | Form::Matched(_) | Form::Index(_)) => world.quote(expr.span),
        _ => first_read(term).map_or("x".into(), |cell| world.cell_name(cell)),
    };
    format!(
        "lists, directions and targets are constant: write `for v in {cell}.values if {cell} == v`, and use `v` for `{cell}`"
    )
}

fn is_unknown(world: &World, word: &str, span: Span) -> bool {
    is_name(word) && !world.may_lack_names() && matches!(builtins::lookup(world, word, span), Ok(None))
}

/// The error for values given as `"a..z"`.
pub(crate) fn letter_range(world: &World, values: &Constant) -> Option<Mistake> {
    let (first, last) = values.text()?.split_once("..")?;
    let is_letter = |end: &str| end.chars().count() == 1 && is_unknown(world, end, values.span);
    (is_letter(first) && is_letter(last)).then(|| {
        let message = format!("`{first}` and `{last}` name nothing, and only numbers make a range");
        let help = format!("declare each letter in an array: `[\"{first}\", ..., \"{last}\"]`");
        Mistake::new(Code::UnknownName, values.span, message).help(help)
    })
}

/// One error for an array of words that name nothing, which would otherwise get one each.
pub(crate) fn plain_words(world: &World, constant: &Constant) -> Option<Mistake> {
    let items = constant.items().filter(|items| items.len() > 1)?;
    let is_unknown = |word: &&str| is_unknown(world, word, constant.span);
    let words: Vec<&str> = items.iter().map(|item| item.text().filter(is_unknown)).collect::<Option<_>>()?;
    let message = format!("there is no name `{}`, nor any other in this list", words[0]);
    Some(Mistake::new(Code::UnknownName, items[0].span, message).help(format!(
        "a string here is an expression, not text. Declare these among a variable's values, or declare their \
         letters there and spell each word as `\"{}\"`",
        spelled(words[0])
    )))
}

/// `otherwise` is the help for a name that resembles nothing.
pub(super) fn unknown_name<'a>(
    world: &'a World,
    name: &str,
    span: Span,
    locals: impl Iterator<Item = &'a str>,
    otherwise: Option<String>,
) -> Mistake {
    let known = locals.chain(world.names.keys().copied()).chain(built_in_names());
    let glyph_of = world.pieces.iter().find(|piece| piece.glyph == name);
    let is_block = world.blocks(span).is_ok_and(|blocks| blocks.iter().any(|block| name.chars().eq([block.letter])));
    let is_symbol =
        |letter: char| matches!(world.names.get(&*letter.to_string()), Some((Meaning::Value(Value::Symbol(_)), _)));
    let help = match (glyph_of, closest(name, known)) {
        (Some(piece), _) => format!("`{name}` is a glyph, for maps; elsewhere write its piece, `{}`", piece.name),
        _ if is_block => "rules reach blocks only through `for b in blocks`; a goal places one as `A = \"b4\"`".into(),
        _ if let Some(piece) = names::singular(world, name) => {
            format!("how many there are is `count({piece})`, and one of them is `{piece}`")
        }
        _ if world.functions.contains_key(name) => format!("`{name}` is a function: write `{name}(...)`"),
        _ if name == "pieces" => list_of_pieces(world),
        (_, other) if name.chars().all(is_symbol) && other.is_none_or(|other| BUILT_IN.contains(&other)) => {
            format!("a word is a list of its letters: `{}`", spelled(name))
        }
        (_, Some(other)) => format!("did you mean `{other}`?"),
        _ if Function::named(name).is_some() => format!("`{name}` is a function: write `{name}(...)`"),
        _ => match name {
            "up" | "down" | "left" | "right" if world.board(span).is_ok() => {
                "the directions are `north`, `south`, `west` and `east`"
            }
            "hole" | "blank" | "gap" | "space" | "none" | "nothing" => "a cell with no piece holds `empty`",
            "board" => "the list of the board's cells is `cells`",
            _ => otherwise
                .as_deref()
                .unwrap_or("declare it in `[params]`, `[pieces]`, `[jugs]` or `[vars]`, or with `for` or `let`"),
        }
        .into(),
    };
    Mistake::new(Code::UnknownName, span, format!("there is no name `{name}`")).help(help)
}

fn spelled(word: &str) -> String {
    format!("[{}]", clipped(word, 20).chars().join(", "))
}

/// The cell that decides first, which in a look-up is its index.
fn first_read(term: &Term) -> Option<CellId> {
    if let Term::Cell(cell) = term { Some(*cell) } else { term.operands().iter().find_map(first_read) }
}
