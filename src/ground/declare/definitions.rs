//! `[define]`: names for expressions, and functions.

use std::cell::Cell;

use itertools::Itertools;

use super::names::key;
use super::{Meaning, World, names, settings};
use crate::diagnostic::{Code, Mistake, Span};
use crate::syntax::{Expr, Form, Function, Local, Verb, check_name};

pub(crate) struct Definition<'s> {
    pub(crate) name: &'s str,
    pub(crate) key: Span,
    /// `None` if its key has no brackets.
    parameters: Option<Vec<Local>>,
    /// As it was parsed, with no name resolved.
    pub(crate) body: Expr,
    pub(crate) used: Cell<bool>,
}

impl Definition<'_> {
    pub(crate) fn parameters(&self) -> &[Local] {
        self.parameters.as_deref().unwrap_or_default()
    }
}

/// A key's name, and its parameters.
fn signature(key: &str, span: Span) -> Result<(&str, Option<Vec<Local>>), Mistake> {
    let Some((name, rest)) = key.split_once('(') else { return Ok((key, None)) };
    let (name, help) = (name.trim(), "write, say, `\"gap(a, b)\" = \"abs(a.row - b.row)\"`");
    let Some(list) = rest.trim_end().strip_suffix(')') else {
        return Err(Mistake::new(Code::BadName, span, "this key's bracket is not closed").help(help));
    };
    let parameters = list.split(',').map(str::trim).filter(|_| !list.trim().is_empty()).collect_vec();
    parameters.iter().chain([&name]).try_for_each(|name| check_name(name, span))?;
    if let Some(twice) = parameters.iter().duplicates().next() {
        return Err(Mistake::new(Code::DuplicateName, span, format!("two parameters are called `{twice}`")));
    } else if Function::named(name).is_some() || Verb::named(name).is_some() {
        let mistake = Mistake::new(Code::BadName, span, format!("`{name}(...)` is built in, so it cannot be defined"));
        return Err(mistake.help(format!("choose another name, such as `my_{name}`")));
    }
    Ok((name, Some(parameters.into_iter().map(|text| Local { text: text.into(), span }).collect())))
}

pub(super) fn declare(world: &mut World) {
    let mut keys = foldhash::HashMap::default();
    for (written, field) in world.spec.puzzle.define.entries() {
        let (key, place) = (key(field), world.definitions.len());
        let Some((name, parameters)) = world.settle(signature(written, key).map_err(Into::into)) else {
            world.has_bad_name = true;
            continue;
        };
        if let Some(first) = keys.insert(name, key) {
            let mistake = Mistake::new(Code::DuplicateName, key, format!("`{name}` is defined twice"));
            world.report(mistake.also(first, "first here").help("a name has one definition, whatever its parameters"));
        }
        match parameters {
            Some(_) => drop(world.functions.insert(name, place)),
            None => names::declare(world, name, key, Meaning::Definition(place)),
        }
        let body =
            field.get().map_or(Expr { form: Form::Invalid, span: key }, |body| settings::tree(world, body, &mut true));
        world.definitions.push(Definition { name, key, parameters, body, used: Cell::new(false) });
    }
}
