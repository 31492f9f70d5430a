//! The stable name of each kind of mistake. `docs/diagnostics.md` has an example of every one.

use std::fmt;

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A kind of mistake. Scripts may rely on its name, so one is never renamed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, such as `solve::unknown_name`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!("solve::", $name),)*
                }
            }
        }
    };
}

codes! {
    /// A file cannot be read or written.
    Io = "io",
    /// A file is not text.
    Encoding = "encoding",
    /// A file is not TOML.
    Toml = "toml",
    /// A table has no such key.
    UnknownKey = "unknown_key",
    /// A key stands under the wrong table.
    MisplacedKey = "misplaced_key",
    /// A key that is needed is not there.
    MissingKey = "missing_key",
    /// Two keys exclude each other.
    ConflictingKeys = "conflicting_keys",
    /// A key cannot take this value.
    BadValue = "bad_value",
    /// An overlay removes what is not there, or adds a name that looks like a slip.
    BadOverlay = "bad_overlay",
    /// A file or a constant depends on itself.
    Cycle = "cycle",
    /// A move or an expression cannot be parsed.
    Syntax = "syntax",
    /// This cannot be a name.
    BadName = "bad_name",
    /// A name is declared twice.
    DuplicateName = "duplicate_name",
    /// Nothing has this name.
    UnknownName = "unknown_name",
    /// The board has no such cell.
    UnknownCell = "unknown_cell",
    /// Something built in has no meaning in this puzzle, or in this place.
    Unavailable = "unavailable",
    /// Numbers, booleans, pieces, symbols, cells or lists are mixed up.
    WrongKind = "wrong_kind",
    /// A function has too few or too many arguments.
    Arguments = "arguments",
    /// A spelling could be read in two ways.
    Ambiguous = "ambiguous",
    /// Something that must be constant reads a cell.
    NotConstant = "not_constant",
    /// An index or a value is out of range.
    OutOfRange = "out_of_range",
    /// Arithmetic can pass 64 bits.
    Overflow = "overflow",
    /// A glyph is not one character, or has two meanings.
    BadGlyph = "bad_glyph",
    /// A map does not fit its board, or holds something that is no glyph.
    BadMap = "bad_map",
    /// A block is misplaced or misused.
    BadBlock = "bad_block",
    /// A pattern's sides do not fit each other.
    BadPattern = "bad_pattern",
    /// A move, a start or a goal gives one cell two values.
    DoubleWrite = "double_write",
    /// A call is out of its place, or its rules never settle.
    BadCall = "bad_call",
    /// A cost can be negative.
    NegativeCost = "negative_cost",
    /// A move does not suit the `piece` metric.
    PieceMetric = "piece_metric",
    /// A forbid holds at the start.
    ForbiddenStart = "forbidden_start",
    /// The spec is past one of the language's limits.
    Limit = "limit",
    /// A warning: a move can never apply.
    DeadMove = "dead_move",
    /// A warning: nothing calls a rule, or it can never apply.
    DeadRule = "dead_rule",
    /// A warning: the goal can never hold.
    DeadGoal = "dead_goal",
    /// A warning: a forbid can never hold.
    DeadForbid = "dead_forbid",
    /// A warning: nothing uses a param.
    UnusedParam = "unused_param",
    /// A warning: nothing uses a definition.
    UnusedDefinition = "unused_definition",
    /// A warning: a piece is never on the board.
    UnusedPiece = "unused_piece",
    /// A warning: the start is already a goal.
    StartIsGoal = "start_is_goal",
    /// A warning: no move is legal at the start.
    StuckStart = "stuck_start",
    /// A warning: the goal has a piece that the start lacks and no move makes.
    MissingPiece = "missing_piece",
    /// A warning of `check`: a level is another, turned, mirrored or recoloured.
    SameLevel = "same_level",
    /// `generate` found no level that meets its condition.
    NoLevel = "no_level",
    /// A warning: the search that was asked for does not read a key.
    IgnoredKey = "ignored_key",
    /// The command line is wrong.
    Usage = "usage",
    /// The command needs a goal, and the puzzle has none.
    NoGoal = "no_goal",
    /// A figure in `[expect]` is not the one found.
    Expectation = "expectation",
    /// A search stopped at a limit before it could test an expectation.
    Stopped = "stopped",
    /// A move in a solution does not apply.
    IllegalMove = "illegal_move",
    /// A solution does not end at a goal, or can be beaten.
    BadSolution = "bad_solution",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
