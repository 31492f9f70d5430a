//! The syntax tree of a move or an expression. Sums, chains and lists are flat, so its depth is bounded by nesting.

use std::cmp::Ordering;

use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) form: Form,
    pub(crate) span: Span,
}

impl Expr {
    /// Itself, without the mark that resolving may have put round it.
    pub(crate) fn unmarked(&self) -> &Self {
        if let Form::Reused(inner, _) = &self.form { inner } else { self }
    }

    /// The conditions that `and` joins in it.
    pub(crate) fn conjuncts(&self) -> &[Self] {
        if let Form::And(parts) = &self.form { parts } else { std::slice::from_ref(self) }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Number(i64),
    Bool(bool),
    Name(Name),
    /// `$n`, counted from 1.
    Matched(usize),
    List(Vec<Expr>),
    /// `[e for ...]`, or the bare `e for ...` in a call.
    Each(Box<Expr>, Vec<Clause>),
    If(Box<[Expr; 3]>),
    Or(Vec<Expr>),
    And(Vec<Expr>),
    Not(Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// `a in b`.
    In(Box<[Expr; 2]>),
    /// `a is b`.
    Is(Box<[Expr; 2]>),
    /// `a is in b`.
    IsIn(Box<[Expr; 2]>),
    Range(Box<[Expr; 2]>),
    Sum(Box<Expr>, Vec<(Sign, Expr)>),
    Product(Box<Expr>, Vec<(Scale, Expr)>),
    Negate(Box<Expr>),
    At(Box<Expr>),
    Attribute(Box<Expr>, Attribute),
    /// `c.floor`. Resolving fills in the layer's place among the variables.
    Layer(Box<Expr>, Local, usize),
    Index(Box<[Expr; 2]>),
    Call(Function, Vec<Expr>),
    /// A call of a function that is not built in. Resolving puts its definition in its place.
    Use(Local, Vec<Expr>),
    /// Put in by resolving, round costly work that needs only these of the `for` and `let` names in scope.
    Reused(Box<Expr>, Vec<usize>),
    /// Stands for a mistake that has been reported, so that the rest can still be checked.
    Invalid,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: Box<str>,
    pub(crate) referent: Referent,
}

/// What a name stands for. The parser leaves it `Unresolved`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Referent {
    Unresolved,
    /// The `for` or `let` name at this place among those in scope.
    Local(usize),
    /// An entry in the table of other names that resolving builds.
    Global(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// Whether it holds of two numbers that stand in this order.
    pub(crate) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Plus,
    Minus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    Times,
    Over,
    Modulo,
}

/// Declares a closed set of words.
macro_rules! words {
    ($name:ident: $($variant:ident = $word:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($variant),* }

        impl $name {
            pub(crate) const WORDS: &[&str] = &[$($word),*];

            pub(crate) fn named(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)* _ => None }
            }

            pub(crate) fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }
    };
}

words!(Attribute: Index = "index", Row = "row", Col = "col", Capacity = "capacity", Values = "values",
    Width = "width", Height = "height", Axis = "axis");
words!(Function: Count = "count", Any = "any", All = "all", Sum = "sum", Min = "min", Max = "max", Abs = "abs",
    Len = "len", Row = "row", Col = "col", Neighbors = "neighbors", Ray = "ray", Leaps = "leaps", Subsets = "subsets",
    Where = "where");
words!(Verb: Swap = "swap", Rotate = "rotate", Reverse = "reverse", Toggle = "toggle", Slide = "slide");

impl Function {
    /// The least and most arguments, and how a call is written.
    pub(super) fn signature(self) -> (usize, usize, &'static str) {
        match self {
            Self::Count => (1, 2, "`count(VALUE)`, `count(VALUE, CELLS)` or `count(CONDITION for x in LIST)`"),
            Self::Any => (1, 1, "`any(CONDITION for x in LIST)`"),
            Self::All => (1, 1, "`all(CONDITION for x in LIST)`"),
            Self::Sum => (1, 1, "`sum(LIST)` or `sum(NUMBER for x in LIST)`"),
            Self::Min => (1, usize::MAX, "`min(a, b)` or `min(LIST)`"),
            Self::Max => (1, usize::MAX, "`max(a, b)` or `max(LIST)`"),
            Self::Abs => (1, 1, "`abs(NUMBER)`"),
            Self::Len => (1, 1, "`len(LIST)`"),
            Self::Row => (1, 1, "`row(CELL)`"),
            Self::Col => (1, 1, "`col(CELL)`"),
            Self::Neighbors => (1, 1, "`neighbors(CELL)`"),
            Self::Ray => (2, 2, "`ray(CELL, DIRECTION)`"),
            Self::Leaps => (2, 2, "`leaps(1, 2)`"),
            Self::Subsets => (2, 2, "`subsets(LIST, SIZE)`"),
            Self::Where => (1, 1, "`where(VALUE).row`, `.col` or `.index`"),
        }
    }
}

impl Verb {
    /// The least and most arguments, and how a call is written.
    pub(super) fn signature(self) -> (usize, usize, &'static str) {
        match self {
            Self::Swap => (2, 2, "`swap(CELL, CELL)`"),
            Self::Rotate => (1, 2, "`rotate([a, b, c])` or `rotate([a, b, c], PLACES)`"),
            Self::Reverse => (1, 1, "`reverse([a, b, c])`"),
            Self::Toggle => (1, 1, "`toggle(CELL)` or `toggle([a, b, c])`"),
            Self::Slide => (2, 2, "`slide(BLOCK, DIRECTION)`"),
        }
    }
}

/// A name that a `for` or a `let` introduces, or that a call gives.
#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub(crate) text: Box<str>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub(crate) names: Vec<Local>,
    /// Whether the names stand in brackets, and so take one member apart. Otherwise each takes a different member.
    pub(crate) unpacks: bool,
    pub(crate) list: Expr,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For(Binding),
    Let(Local, Expr),
    If(Expr),
}

#[derive(Debug, Default)]
pub(crate) struct Move {
    pub(crate) clauses: Vec<Clause>,
    pub(crate) pattern: Option<Pattern>,
    pub(crate) effects: Vec<Effect>,
    /// A body that is a call comes first.
    pub(crate) calls: Vec<Call>,
    /// The `if`s after the body.
    pub(crate) conditions: Vec<Expr>,
    /// With the span of the whole `cost ...`.
    pub(crate) cost: Option<(Span, Expr)>,
    /// With the span of the word `say`.
    pub(crate) say: Option<(Span, Vec<Words>)>,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) name: Local,
    /// `None` if it has no brackets.
    pub(crate) arguments: Option<Vec<Expr>>,
    /// Whether it stands where an effect could, and not after `then`.
    pub(crate) is_in_body: bool,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Pattern {
    pub(crate) left: Vec<Slot>,
    pub(crate) right: Vec<Slot>,
    pub(crate) along: Option<Expr>,
    pub(crate) span: Span,
}

/// One item of a pattern.
#[derive(Debug)]
pub(crate) struct Slot {
    /// What `|` joins. `_` has none.
    pub(crate) choices: Vec<Expr>,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Effect {
    pub(crate) action: Action,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Action {
    /// `target = value`; with a sign, `+=` or `-=`.
    Assign(Expr, Option<Sign>, Expr),
    Call(Verb, Vec<Expr>),
    Each(Box<Effect>, Vec<Clause>),
    /// A name that is no effect's, in a body that has more to it.
    Stray(Call),
    /// As [`Form::Invalid`].
    Invalid,
}

/// A part of a `say`.
#[derive(Debug)]
pub(crate) enum Words {
    Text(String),
    Value(Expr),
}
