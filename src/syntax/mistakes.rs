//! Says why a string does not parse, in the writer's terms.
//!
//! pest knows only where it stopped and which rules it tried. Most slips are habits from other languages, so the
//! token at that place usually says more than the rules do.

use std::ops::Range;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::{KEYWORDS, MAX_NESTING, Rule, in_word, is_name, too_deep};
use crate::diagnostic::{Code, Mistake, Span, closest, listed};

type Locate<'a> = &'a dyn Fn(Range<usize>) -> Span;

/// Spellings from elsewhere, longest first, with what to write instead.
const HABITS: &[(&[&str], &str)] = &[
    (&["==="], "write `==`"),
    (&["!==", "<>", "≠", "/=", "~="], "write `!=`"),
    (&["-->", "=>", "→", "⇒"], "a pattern's arrow is `->`, and \"at least\" is `>=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["≥"], "write `>=`"),
    (&["...", "..=", "..<", "…"], "write `a..b`, which includes both ends"),
    (&["&&", "&", "∧"], "write `and`"),
    (&["||", "∨"], "write `or`"),
    (&["|"], "write `or` between conditions, or `x in [a, b]` for one of several values"),
    (&["!", "~", "¬"], "write `not`"),
    (&["++"], "write `+= 1`"),
    (&["**", "^"], "there are no powers: write the product out"),
    (&["//"], "`/` already rounds down, and a comment starts with `#`"),
    (&["*=", "%="], "write it out, as in `x = x * 2`"),
    (&[":="], "write `=`"),
    (&["×", "·"], "write `*`"),
    (&["−", "–", "—"], "write the plain minus sign, `-`"),
    (&["“", "”", "‘", "’"], "these are curly quotes; a `say` takes straight ones, and a name takes none"),
    (&[";"], "put commas between effects"),
    (&["?"], "write `if c then a else b`; in a pattern, `_` matches anything"),
    (&["{", "}"], "a list takes square brackets, and a move's effects follow `do`"),
];

/// Pairs up the brackets, and refuses deep nesting before the parser recurses into it.
pub(super) fn check_brackets(text: &str, locate: Locate) -> Result<(), Mistake> {
    let mut open: Vec<(usize, char)> = Vec::new();
    // The character that ends the comment or quotation that we are in.
    let mut skipping = None;
    let unclosed = |(at, opener): (usize, char)| {
        let mistake = Mistake::new(Code::Syntax, locate(at..at + 1), format!("this `{opener}` is never closed"));
        mistake.help(format!("add a `{}`", if opener == '(' { ')' } else { ']' }))
    };
    // How many prefix operators stand in a row. The builder counts exactly; this only spares it millions of them.
    let mut prefixes = 0;
    for (at, character) in text.char_indices() {
        prefixes = match character {
            _ if skipping.is_some() => prefixes,
            '-' | '@' => prefixes + 1,
            'n' if text[at..].strip_prefix("not").is_some_and(|rest| rest.starts_with(char::is_whitespace)) => {
                prefixes + 1
            }
            'o' | 't' if text[..at].ends_with(if character == 'o' { "n" } else { "no" }) => prefixes,
            _ if character.is_whitespace() => prefixes,
            _ => 0,
        };
        match (skipping, character) {
            _ if prefixes > 64 * MAX_NESTING => return Err(too_deep(locate(at..at + 1))),
            (Some(end), _) => skipping = Some(end).filter(|&end| end != character),
            (None, '#') => skipping = Some('\n'),
            (None, '\'' | '"') => skipping = Some(character),
            (None, '(' | '[') if open.len() == MAX_NESTING => return Err(too_deep(locate(at..at + 1))),
            (None, '(' | '[') => open.push((at, character)),
            (None, ')' | ']') => match (open.pop(), character) {
                (Some((_, '(')), ')') | (Some((_, '[')), ']') => {}
                (Some(opener), _) => return Err(unclosed(opener).also(locate(at..at + 1), "this does not match it")),
                (None, _) => {
                    return Err(Mistake::new(
                        Code::Syntax,
                        locate(at..at + 1),
                        format!("this `{character}` closes nothing"),
                    ));
                }
            },
            _ => {}
        }
    }
    // An open quotation hides the brackets after it, and is the mistake to report.
    open.pop().filter(|_| matches!(skipping, None | Some('\n'))).map(unclosed).map_or(Ok(()), Err)
}

/// Where the parser stopped, and what it could have taken there.
struct Stop<'a> {
    before: &'a str,
    rest: &'a str,
    tried: &'a [Rule],
    in_move: bool,
}

pub(super) fn explain(text: &str, rule: Rule, error: &Error<Rule>, locate: Locate) -> Mistake {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let ErrorVariant::ParsingError { positives: tried, .. } = &error.variant else {
        // The parser ran short of stack.
        return too_deep(locate(0..text.len()));
    };
    let in_move = rule != Rule::whole_expression;
    if text.trim().is_empty() {
        let message = if in_move { "this move is empty" } else { "this expression is empty" };
        let inside = locate(0..text.len());
        return Mistake::new(Code::Syntax, inside, message);
    }
    let stop = Stop { before: text[..at].trim_end(), rest: &text[at..], tried, in_move };
    let (length, message, help) = stop.diagnose();
    let bytes = if length == 0 { stop.before.len() - stop.last().len()..stop.before.len() } else { at..at + length };
    Mistake::new(Code::Syntax, locate(bytes), message).maybe_help(help)
}

impl Stop<'_> {
    /// The word or sign at which it stopped.
    fn token(&self) -> &str {
        let word = self.rest.find(|character| !in_word(character)).unwrap_or(self.rest.len());
        let sign =
            ["==", "!=", "<=", ">=", "+=", "-=", "->", ".."].into_iter().find(|sign| self.rest.starts_with(sign));
        sign.unwrap_or(&self.rest[..if word > 0 { word } else { self.rest.ceil_char_boundary(1) }])
    }

    /// The word or sign before that.
    fn last(&self) -> &str {
        let word = self.before.trim_end_matches(in_word).len();
        let sign = self.before.trim_end_matches(['=', '!', '<', '>', '-', '+', '.']).len();
        &self.before[word.min(sign).min(self.before.floor_char_boundary(self.before.len().saturating_sub(1)))..]
    }

    fn tried(&self, rule: Rule) -> bool {
        self.tried.contains(&rule)
    }

    fn wants_value(&self) -> bool {
        use Rule::{action, comparison, conjunction, expr, negation, operand, product, range, sum};
        [action, expr, conjunction, negation, comparison, range, sum, product, operand]
            .into_iter()
            .any(|rule| self.tried(rule))
    }

    /// Whether what came before ends as `x = 0 and y` does.
    fn follows_an_effect_and(&self) -> bool {
        let words = self.before.split_whitespace().rev().take_while(|word| !["if", "let"].contains(word));
        self.tried(Rule::EOI) && words.skip_while(|word| *word != "and").any(|word| ["=", "+=", "-="].contains(&word))
    }

    /// The length of the offending token (0 for the one before), the message and the help.
    fn diagnose(&self) -> (usize, String, Option<String>) {
        let token = self.token();
        if self.tried(Rule::unquote) && token.is_empty() {
            return (
                0,
                "the text of this `say` is never closed".into(),
                Some("end it with the quote that began it".into()),
            );
        }
        if let Some(dots) = ["...", "..", "…"].into_iter().find(|dots| self.rest.starts_with(dots))
            && self.tried(Rule::item)
        {
            let help = "for a run of any length, write `for c in cells, d in directions, k in 1..len(ray(c, d))`, \
                and test the cells on the way with `all(c + i * d == empty for i in 1..k)`";
            return (dots.len(), "a pattern has a fixed number of items".into(), Some(help.into()));
        }
        let habit = HABITS
            .iter()
            .find_map(|(signs, help)| Some((signs.iter().find(|sign| self.rest.starts_with(**sign))?, help)));
        if let Some((sign, help)) = habit.filter(|_| token != "!=") {
            return (sign.len(), format!("`{sign}` has no meaning here"), Some(help.to_string()));
        }
        let (message, help) = self.slip(token).unwrap_or_else(|| {
            let wanted = self.wanted();
            let message = match token {
                "" => format!("{wanted} must follow this"),
                _ => format!("expected {wanted}, and found `{token}`"),
            };
            (message, self.hint(token))
        });
        (token.len(), message, help)
    }

    /// A mistake that the token gives away.
    fn slip(&self, token: &str) -> Option<(String, Option<String>)> {
        let (message, help) = match token {
            _ if self.last() == "then" && self.tried(Rule::action) => {
                ("the name of a rule must follow `then`", "declare the rule in `[rules]`, and call it as `then NAME`")
            }
            "=" | "+=" | "-=" if self.in_move && self.follows_an_effect_and() => {
                ("`and` joins conditions, not effects", "put commas between effects")
            }
            "=" if self.tried(Rule::equal) => ("`=` sets a cell, and here a value is needed", "compare with `==`"),
            "==" | "!=" | "<" | "<=" | ">" | ">=" if self.tried(Rule::increase) => (
                "this compares, and here an effect is needed",
                "set a cell with `=`; a condition goes after `if`, as in `if x > 0 do x -= 1`",
            ),
            "'" | "\"" if self.wants_value() || self.tried(Rule::item) => {
                ("quotes stand only after `say`", "write a name without them")
            }
            "->" if !self.in_move => {
                ("a pattern can stand only in `[moves]` or `[rules]`", "compare cells instead, as in `a1 == peg`")
            }
            "->" if self.before.contains("->") => ("a move has only one pattern", "write another move for the second"),
            "->" => (
                "what stands before this arrow is no pattern",
                "a pattern comes first in its move, and its items are pieces, `empty` or `_`, with only spaces between",
            ),
            "_" if self.wants_value() => ("`_` stands only in a pattern", "name a cell or a value"),
            _ if self.last() == "." && token.starts_with(|first: char| first.is_ascii_digit()) => {
                ("numbers are whole", "scale the puzzle up so that no fraction is needed")
            }
            _ if KEYWORDS.contains(&token) && self.tried(Rule::binding) => {
                ("a word of the language cannot be a name", "choose another")
            }
            _ => return None,
        };
        Some((message.into(), Some(help.into())))
    }

    fn wanted(&self) -> String {
        let names = [
            (Rule::DO, "`do`"),
            (Rule::THEN, "`then`"),
            (Rule::ELSE, "`else`"),
            (Rule::arrow, "`->`"),
            (Rule::set, "`=`"),
            (Rule::close, "`)`"),
            (Rule::close_square, "`]`"),
            (Rule::close_brace, "`}`"),
            (Rule::text, "a text in single quotes"),
        ];
        let mut wanted: Vec<&str> =
            names.into_iter().filter(|(rule, _)| self.tried(*rule)).map(|(_, name)| name).collect();
        if self.tried(Rule::action) {
            wanted = vec!["a pattern or an effect"];
        } else if self.wants_value() {
            wanted = vec!["a value"];
        } else if self.tried(Rule::IN) && !self.tried(Rule::equal) {
            wanted.push("`in`");
        } else if self.tried(Rule::EOI) && wanted.is_empty() {
            wanted.push(if self.in_move { "a comma or the end of the move" } else { "an operator or the end" });
        } else if wanted.is_empty() {
            wanted.push(if self.tried(Rule::item) { "a piece, `empty` or `_`" } else { "a name" });
        }
        listed(wanted, "or")
    }

    fn hint(&self, token: &str) -> Option<String> {
        let is_word = token.starts_with(in_word);
        let help = match token {
            "else" if !self.tried(Rule::THEN) => "a choice of values is written `if c then a else b`",
            "if" if !self.in_move => "a choice of values is written `if c then a else b`",
            "for" | "let" if self.tried(Rule::EOI) && self.in_move => {
                "clauses come first, as in `for x in LIST do ...`; one effect repeats as `(EFFECT for x in LIST)`"
            }
            "for" if self.tried(Rule::EOI) => "put this in `all(...)`, `any(...)`, `count(...)` or square brackets",
            "then" | ":" if self.tried(Rule::DO) => "write `do` before a move's effects",
            "and" if self.in_move && self.tried(Rule::comma) => "put commas between effects",
            "where" | "when" | "unless" => "a condition starts with `if`",
            "mod" => "write `%`",
            "to" => "a range is written `a..b`, and a pattern with `->`",
            "," if self.in_move && self.tried(Rule::FOR) && !self.tried(Rule::DO) => {
                "brackets repeat one effect: write `(EFFECT for x in LIST)` for each, with commas between them"
            }
            "," if self.tried(Rule::DO) => "each `let` and `if` is a clause of its own, with no comma before it",
            "," if !self.in_move => "a list takes square brackets, and conditions are joined by `and`",
            "." if self.tried(Rule::item) => "an empty cell is `empty` in a pattern",
            "=" | "+=" | "-=" if self.before.contains("->") => "put a comma between a pattern and each effect",
            _ if token.starts_with(|first: char| first.is_ascii_digit()) && token.contains(char::is_alphabetic) => {
                "a name cannot start with a digit, and a product needs its `*`"
            }
            _ => {
                let first = self.before.split(|character| !in_word(character)).find(|word| !word.is_empty());
                let keyword = |word: &str| closest(word, KEYWORDS.iter().copied());
                let alike = |word: &str| keyword(word).filter(|keyword| keyword.eq_ignore_ascii_case(word));
                if let Some(keyword) = [token, self.last()].into_iter().chain(first).find_map(alike) {
                    return Some(format!("keywords are lower case: write `{keyword}`"));
                } else if let Some(keyword) = keyword(token).filter(|_| !KEYWORDS.contains(&token)) {
                    return Some(format!("did you mean `{keyword}`?"));
                } else if self.tried(Rule::DO) && !self.wants_value() {
                    "write `do` between a move's clauses and its pattern or effects"
                } else if self.tried(Rule::ELSE) {
                    "a choice of values needs both branches: `if c then a else b`"
                } else if self.tried(Rule::arrow) {
                    "a pattern is written `peg peg empty -> empty empty peg`"
                } else if is_word && self.tried(Rule::EOI) && !self.in_move {
                    let joined = format!("{}_{token}", self.last());
                    let name = if is_name(&joined) {
                        format!(", and a name has no spaces: `{joined}`")
                    } else {
                        String::new()
                    };
                    return Some(format!(
                        "a string here is an expression: a list takes square brackets and commas{name}"
                    ));
                } else {
                    return None;
                }
            }
        };
        Some(help.into())
    }
}
