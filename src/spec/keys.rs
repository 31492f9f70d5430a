//! Which table each key belongs in, for telling a slip from a key under the wrong header.

use serde::de::{Deserialize, Deserializer, Error, Visitor, value};

use super::tree::{Entry, Node};
use super::types::{Board, Expect, Picture, Search, TopLevel};
use crate::diagnostic::{Code, Mistake, Span, closest, suggest};

/// The keys that only a file can have.
pub(super) const NOT_IN_CASES: &[&str] = &["extends", "template", "cases", "levels"];

/// The file's keys that are no tables, and so must stand above the first header.
pub(crate) const PLAIN_KEYS: &[&str] =
    &["name", "about", "source", "extends", "metric", "ordered", "template", "levels"];

/// The keys of a struct, as its `Deserialize` announces them.
pub(super) fn keys_of<'de, T: Deserialize<'de>>() -> &'static [&'static str] {
    struct Probe<'a>(&'a mut &'static [&'static str]);
    impl<'de> Deserializer<'de> for Probe<'_> {
        type Error = value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(Error::custom("only the keys are wanted"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            keys: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = keys;
            self.deserialize_any(visitor)
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
            map enum identifier ignored_any newtype_struct tuple_struct
        }
    }
    let mut keys: &[&str] = &[];
    let _ = T::deserialize(Probe(&mut keys));
    keys
}

/// The error for a key of the file that stands under a table's header.
pub(crate) fn below_a_header(key: &str, span: Span, table: &str) -> Mistake {
    Mistake::new(Code::MisplacedKey, span, format!("written here, `{key}` is part of `[{table}]`"))
        .help("move it to the top of the file, above the first table")
}

pub(super) const GOAL_HELP: &str =
    "write the header `[goal]`, and under it `when = \"CONDITION\"` for a condition, or `map = \"...\"` for a picture";

/// The error for a key under a table's header that belongs elsewhere, if it is one. `text` is its value.
pub(crate) fn stray(key: &str, span: Span, text: Option<&str>, table: &str) -> Option<Mistake> {
    let is_goal = |text: &str| text.contains(['=', '<', '>', '\n']) || text.contains(" in ") || table == "board";
    match key {
        _ if PLAIN_KEYS.contains(&key) => Some(below_a_header(key, span, table)),
        "goal" if text.is_some_and(is_goal) => Some(below_a_header(key, span, table).help(GOAL_HELP)),
        _ => None,
    }
}

/// The error for a key that `table` does not have. The file itself is the table with no name.
pub(super) fn unknown_key(key: &str, entry: &Entry, (table, node): (&str, &Node), keys: &[&str]) -> Mistake {
    let is_table = entry.node.table().is_some();
    let may_stray = !table.is_empty() && closest(key, keys.iter().copied()).is_none();
    if let Some(mistake) = stray(key, entry.key, entry.node.text(), table).filter(|_| may_stray) {
        return mistake;
    }
    let homes = [
        ("board", keys_of::<Board>()),
        ("expect", keys_of::<Expect>()),
        ("picture", keys_of::<Picture>()),
        ("search", keys_of::<Search>()),
        ("goal", &["when", "maximize", "minimize"]),
        ("start", &["fill", "empty", "then"]),
    ];
    let message = match table {
        "" if is_table => format!("there is no table `{key}`"),
        "" => format!("a spec has no key `{key}`"),
        _ => format!("`{table}` has no key `{key}`"),
    };
    let declares = |home: &&str| node.get(home).is_some_and(|names| names.get(key).is_some());
    let fixed = homes.into_iter().find(|(_, keys)| keys.contains(&key)).map(|(home, _)| home);
    let rule = entry.node.text().filter(|text| looks_like_move(text)).map(|_| "moves");
    if let Some(home) = ["params", "jugs", "moves"].into_iter().find(declares).or(fixed).or(rule).filter(|_| !is_table)
    {
        let help = format!("`{key}` belongs under `[{home}]`; in a case, write `{home}.{key}`");
        return Mistake::new(Code::MisplacedKey, entry.key, message).help(help);
    }
    let synonym = match key {
        "title" => "name",
        "description" => "about",
        "variables" => "vars",
        "definitions" | "defines" | "functions" | "macros" => "define",
        "parameters" | "constants" => "params",
        "actions" => "moves",
        "initial" | "init" => "start",
        "target" | "end" => "goal",
        "width" | "columns" => "cols",
        "height" => "rows",
        "type" | "kind" => "shape",
        "symbol" | "char" => "glyph",
        "steps" | "length" => "moves",
        "states" => "positions",
        _ => "",
    };
    let help = if keys.contains(&synonym) {
        format!("did you mean `{synonym}`?")
    } else {
        suggest(key, "keys", keys.iter().copied())
    };
    Mistake::new(Code::UnknownKey, entry.key, message).help(help)
}

pub(crate) fn looks_like_move(text: &str) -> bool {
    text.contains("->") || text.split_whitespace().any(|word| word == "do")
}

pub(super) fn is_top_key(key: &str) -> bool {
    keys_of::<TopLevel>().contains(&key)
}
