//! The kinds of value that the spec's keys take, and their JSON Schemas.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::reader::{Field, FieldVisitor, Given, SPANNED};
use crate::diagnostic::Span;

/// Any value but a table. A string is an expression, a map or a name, as its key decides.
#[derive(Debug)]
pub(crate) struct Constant {
    pub(crate) literal: Literal,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Literal {
    Number(i64),
    Bool(bool),
    Text(String),
    Array(Vec<Constant>),
}

impl Constant {
    pub(crate) fn text(&self) -> Option<&str> {
        if let Literal::Text(text) = &self.literal { Some(text) } else { None }
    }

    pub(crate) fn items(&self) -> Option<&[Constant]> {
        if let Literal::Array(items) = &self.literal { Some(items) } else { None }
    }
}

impl<'de> Deserialize<'de> for Constant {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (_, span, literal) = deserializer.deserialize_tuple_struct(SPANNED, 3, FieldVisitor(PhantomData))?;
        Ok(Self { literal: literal.ok_or_else(|| de::Error::custom("a value"))?, span })
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Literal;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("whole numbers, booleans, strings, or arrays of them")
            }

            fn visit_i64<E>(self, number: i64) -> Result<Literal, E> {
                Ok(Literal::Number(number))
            }

            fn visit_bool<E>(self, truth: bool) -> Result<Literal, E> {
                Ok(Literal::Bool(truth))
            }

            fn visit_str<E>(self, text: &str) -> Result<Literal, E> {
                Ok(Literal::Text(text.into()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Literal, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Literal::Array)
            }
        }
        deserializer.deserialize_any(Any)
    }
}

impl Field<Constant> {
    /// The key, unless `false` has removed it.
    pub(crate) fn standing(&self) -> Option<&Given<Constant>> {
        self.given().filter(|given| !matches!(given.value.literal, Literal::Bool(false)))
    }
}

/// A table whose keys the spec's author chooses, in the order written.
#[derive(Debug)]
pub(crate) struct Named<T>(Vec<(String, Field<T>)>);

impl<T> Field<Named<T>> {
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Field<T>)> + Clone {
        self.get().into_iter().flat_map(Named::entries)
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Field<T>> {
        self.entries().find(|(own, _)| *own == key).map(|(_, field)| field)
    }
}

impl<T> Named<T> {
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Field<T>)> + Clone {
        self.0.iter().map(|(name, field)| (name.as_str(), field))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Named<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a table")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut table: A) -> Result<Named<T>, A::Error> {
                std::iter::from_fn(|| table.next_entry().transpose()).collect::<Result<_, _>>().map(Named)
            }
        }
        deserializer.deserialize_map(Entries(PhantomData))
    }
}

/// A value with a short form, and a long one that is a table.
#[derive(Debug)]
pub(crate) enum OrTable<S, T> {
    Short(S),
    Table(T),
}

impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for OrTable<S, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<S, T>(PhantomData<(S, T)>);
        impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for Either<S, T> {
            type Value = OrTable<S, T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a value or a table")
            }

            fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<Self::Value, D::Error> {
                S::deserialize(value).map(OrTable::Short)
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, table: D) -> Result<Self::Value, D::Error> {
                T::deserialize(table).map(OrTable::Table)
            }
        }
        deserializer.deserialize_newtype_struct("OrTable", Either(PhantomData))
    }
}

/// A place in pictures.
#[derive(Clone, Copy, Debug, JsonSchema)]
pub(crate) struct Point(pub(crate) f64, pub(crate) f64);

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::<f64>::deserialize(deserializer).as_deref() {
            Ok(&[x, y]) if x.is_finite() && y.is_finite() => Ok(Self(x, y)),
            _ => Err(de::Error::custom("an array of `[x, y]` pairs of numbers")),
        }
    }
}

macro_rules! inline_schema {
    ($type:ty $(where $($parameter:ident),*)?, |$generator:pat_param| $schema:expr) => {
        impl$(<$($parameter: JsonSchema),*>)? JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

pub(super) use inline_schema;

inline_schema!(Field<T> where T, |generator| generator.subschema_for::<T>());
inline_schema!(Named<T> where T, |generator| {
    json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
});
inline_schema!(OrTable<S, T> where S, T, |generator| {
    json_schema!({ "anyOf": [generator.subschema_for::<S>(), generator.subschema_for::<T>()] })
});
inline_schema!(Constant, |_| json_schema!({ "type": ["integer", "boolean", "string", "array"] }));
