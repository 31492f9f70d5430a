//! The JSON Schema for editors, and the narrower types that it gives to keys whose strings are expressions.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::keys::NOT_IN_CASES;
use super::types::{LABELS, METRICS, SHAPES, TopLevel};
use super::values::{Constant, inline_schema};

/// The JSON Schema of a spec, in draft 7, which editors' TOML support reads.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<TopLevel>().to_value();
    let mut keys = schema["properties"].clone();
    keys.as_object_mut().expect("a struct has properties").retain(|key, _| !NOT_IN_CASES.contains(&key.as_str()));
    schema["properties"]["cases"]["items"] =
        json!({ "type": "object", "properties": keys, "required": ["name"], "additionalProperties": false });
    schema
}

/// One of some fixed words: listed, for completion, and matched in any letter case.
fn word(words: &[&str]) -> Schema {
    let any_case =
        |word: &&str| word.chars().map(|letter| format!("[{letter}{}]", letter.to_ascii_uppercase())).collect();
    let pattern = format!("^({})$", words.iter().map(any_case).collect::<Vec<String>>().join("|"));
    json_schema!({ "type": "string", "anyOf": [{ "enum": words }, { "pattern": pattern }] })
}

pub(super) fn shape(_: &mut SchemaGenerator) -> Schema {
    word(SHAPES)
}

pub(super) fn metric(_: &mut SchemaGenerator) -> Schema {
    word(METRICS)
}

pub(super) fn labels(_: &mut SchemaGenerator) -> Schema {
    word(LABELS)
}

fn position(generator: &mut SchemaGenerator, more: Vec<(&str, Value)>) -> Schema {
    let mut keys = json!({
        "fill": { "type": ["string", "integer"], "description": "What every board cell holds that is not otherwise given." },
        "map": { "type": ["string", "array"], "description": "The board as a picture. `.` is empty, `#` is no cell, and `?` in a goal is anything." },
    });
    more.into_iter().for_each(|(key, schema)| keys[key] = schema);
    json_schema!({ "type": "object", "properties": keys, "additionalProperties": generator.subschema_for::<Constant>() })
}

pub(super) enum Amount {}
/// An overlay may set it to `false`.
pub(super) struct Removable<T>(PhantomData<T>);
pub(super) enum Condition {}
pub(super) enum Drawing {}
pub(super) enum MoveText {}
pub(super) enum Start {}
pub(super) enum Goal {}
/// Filled in by [`schema`], from the puzzle's own keys.
pub(super) enum Case {}

inline_schema!(Amount, |_| json_schema!({ "type": ["integer", "string"] }));
inline_schema!(Condition, |_| json_schema!({ "type": ["boolean", "string"] }));
inline_schema!(Drawing, |_| json_schema!({ "type": ["string", "array"] }));
inline_schema!(Removable<T> where T, |generator| json_schema!({ "anyOf": [generator.subschema_for::<T>(), { "enum": [false] }] }));
inline_schema!(MoveText, |generator| generator.subschema_for::<Removable<String>>());
inline_schema!(Case, |_| json_schema!({}));
inline_schema!(Start, |generator| {
    let when = json!({ "type": ["string", "boolean"], "description": "What the rules take for granted of a start. Any other is refused." });
    let then = json!({ "type": ["string", "boolean"], "description": "Calls of rules that are made once, before play. `false` removes them." });
    let mut moves = generator.subschema_for::<Constant>().to_value();
    moves["description"] = "Moves to play before the puzzle begins, as `solve verify` reads them: \"R U F'\".".into();
    position(generator, vec![("when", when), ("then", then), ("moves", moves)])
});
inline_schema!(Goal, |generator| {
    let when = json!({ "type": ["string", "boolean"], "description": "A condition that must hold as well." });
    let objective = |best: &str| json!({ "description": format!("A number that ranks the goals: a best solution ends where it is {best}. `false` removes it.") });
    let anywhere = json!({ "description": "A picture that must lie somewhere on the board, moved but not turned. `false` removes it." });
    position(
        generator,
        vec![
            ("when", when),
            ("anywhere", anywhere),
            ("maximize", objective("greatest")),
            ("minimize", objective("least")),
        ],
    )
});
