//! Deserializes the tree into the spec's types, and carries on past mistakes.
//!
//! serde stops at the first error, in words of its own. This deserializer instead notes an unknown key and skips it,
//! and lets each [`Field`] fail alone, so that one run finds every mistake.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::keys::{GOAL_HELP, unknown_key};
use super::tree::{Data, Entry, Node};
use crate::diagnostic::{Code, Diagnostics, Mistake, Span, closest};

/// A key's value, if the key is there.
#[derive(Debug, Default)]
pub(crate) enum Field<T> {
    #[default]
    Absent,
    /// The value is of the wrong type, which has been reported.
    Invalid(Span),
    Given(Given<T>),
}

#[derive(Debug)]
pub(crate) struct Given<T> {
    pub(crate) key: Span,
    pub(crate) span: Span,
    pub(crate) value: T,
}

impl<T> Field<T> {
    pub(crate) fn given(&self) -> Option<&Given<T>> {
        if let Self::Given(given) = self { Some(given) } else { None }
    }

    pub(crate) fn get(&self) -> Option<&T> {
        self.given().map(|given| &given.value)
    }

    /// The key's span, if it is there.
    pub(crate) fn key(&self) -> Option<Span> {
        match self {
            Self::Absent => None,
            Self::Invalid(key) | Self::Given(Given { key, .. }) => Some(*key),
        }
    }
}

/// The name by which a type asks for a key's span, its value's span and the value, and a mistake there is noted.
const FIELD: &str = "$field";
/// The same, where a mistake passes to the field around it.
pub(super) const SPANNED: &str = "$spanned";

pub(super) struct FieldVisitor<T>(pub(super) PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for FieldVisitor<T> {
    type Value = (Span, Span, Option<T>);

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value with its spans")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
        let mut span = || parts.next_element::<Span>().map(Option::unwrap_or_default);
        Ok((span()?, span()?, parts.next_element()?))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Field<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (key, span, value) = deserializer.deserialize_tuple_struct(FIELD, 3, FieldVisitor(PhantomData))?;
        Ok(value.map_or(Self::Invalid(key), |value| Self::Given(Given { key, span, value })))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected {expected}")]
pub(super) struct Mismatch {
    expected: String,
    /// The innermost value at fault, and what it is.
    found: Option<(Span, &'static str)>,
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(expected: T) -> Self {
        Self { expected: expected.to_string(), found: None }
    }

    fn invalid_type(_: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::custom(expected)
    }
}

/// What reading found wrong.
#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) mistakes: Vec<Mistake>,
    /// Whether a key was skipped that may have declared something.
    pub(super) skipped: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) node: &'a Node,
    pub(super) name: &'a str,
    pub(super) key: Span,
    pub(super) findings: &'a RefCell<Findings>,
}

impl<'a> Reader<'a> {
    fn blame<T>(self, result: Result<T, Mismatch>) -> Result<T, Mismatch> {
        result
            .map_err(|error| Mismatch { found: error.found.or(Some((self.node.span, self.node.describe()))), ..error })
    }

    fn entries(self, entries: Vec<(&'a str, &'a Entry)>) -> Entries<'a> {
        Entries { entries: entries.into_iter(), next: self }
    }

    fn note(self, Mismatch { expected, found }: Mismatch) {
        let (span, found) = found.unwrap_or((self.node.span, self.node.describe()));
        let message = match found {
            "a fraction" | "a date" => format!("`{}` cannot take {found}", self.name),
            _ => format!("`{}` takes {expected}", self.name),
        };
        let mistake = Mistake::new(Code::BadValue, span, message);
        let mut findings = self.findings.borrow_mut();
        findings.skipped |= expected == "a table";
        let help = match (self.name, found) {
            ("moves", "a number") => Some("the length of a best solution is `expect.moves`"),
            ("goal", "a string") => Some(GOAL_HELP),
            ("jugs", "an array" | "a number") => {
                Some("each jug needs a name: write `jugs = { small = 3, large = 5 }`, or those two under `[jugs]`")
            }
            ("pieces", "an array" | "a string") => {
                Some("each piece has a name and a glyph: write `peg = \"o\"` under `[pieces]`")
            }
            ("moves", "an array" | "a string") => Some("each move has a name: write `jump = \"...\"` under `[moves]`"),
            ("start", "a string" | "an array") => Some("the start's picture is `start.map`"),
            (_, "a fraction") => Some("numbers are whole: scale the puzzle up so that no fraction is needed"),
            (_, "an array") if expected == "a table" => {
                Some("a table's header has single brackets, and each of its entries is `name = value`")
            }
            _ => None,
        };
        findings.mistakes.push(mistake.label(format!("this is {found}")).maybe_help(help));
    }
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.blame(match &self.node.data {
            Data::Number(number) => visitor.visit_i64(*number),
            Data::Float(number) => visitor.visit_f64(*number),
            Data::Bool(truth) => visitor.visit_bool(*truth),
            Data::Text(text) => visitor.visit_borrowed_str(text),
            Data::Date => visitor.visit_unit(),
            Data::Array(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(|node| Self { node, ..self })))
            }
            Data::Table(table) => {
                visitor.visit_map(self.entries(table.iter().map(|(key, entry)| (&**key, entry)).collect()))
            }
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let Some(table) = self.node.table() else { return self.blame(Err(de::Error::custom("a table"))) };
        let mut known: Vec<(&str, &Entry)> = Vec::with_capacity(table.len());
        for (key, entry) in table {
            if keys.contains(&&**key) {
                known.push((key, entry));
                continue;
            }
            // A slip is read as the key that was meant, so that it causes no further errors.
            let is_free = |meant: &&str| !table.contains_key(*meant) && known.iter().all(|(key, _)| key != meant);
            let meant = closest(key, keys.iter().copied()).filter(is_free);
            known.extend(meant.map(|meant| (meant, entry)));
            let mut findings = self.findings.borrow_mut();
            findings.skipped |= meant.is_none();
            if findings.mistakes.len() < Diagnostics::MOST {
                findings.mistakes.push(unknown_key(key, entry, (self.name, self.node), keys));
            }
        }
        visitor.visit_map(self.entries(known))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_seq(Parts {
            reader: self,
            spans: [self.key, self.node.span].into_iter(),
            recovers: name == FIELD,
        })
    }

    /// Lets a type that is a table or something else learn which, and still be read as a struct.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Mismatch> {
        if self.node.table().is_some() { visitor.visit_newtype_struct(self) } else { visitor.visit_some(self) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple map
        enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Mismatch> for Reader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Entries<'a> {
    entries: std::vec::IntoIter<(&'a str, &'a Entry)>,
    next: Reader<'a>,
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Mismatch> {
        let Some((name, Entry { key, node })) = self.entries.next() else { return Ok(None) };
        self.next = Reader { node, name, key: *key, ..self.next };
        seed.deserialize(name.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        seed.deserialize(self.next)
    }
}

/// A key's span, its value's span, and then the value.
struct Parts<'a> {
    reader: Reader<'a>,
    spans: std::array::IntoIter<Span, 2>,
    recovers: bool,
}

impl<'de> de::SeqAccess<'de> for Parts<'de> {
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Mismatch> {
        if let Some(span) = self.spans.next() {
            return seed.deserialize(SeqDeserializer::new([span.start, span.end].into_iter())).map(Some);
        }
        match seed.deserialize(self.reader) {
            Err(mismatch) if self.recovers => {
                self.reader.note(mismatch);
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}
