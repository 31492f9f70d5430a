//! Changes `[expect]` tables in the text of a spec, and not a byte of the rest.
//!
//! A TOML editor would regroup dotted keys and change the line ends. So the text is spliced at the parser's spans, and
//! then read again to make sure that it means just what was intended.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

#[derive(Clone)]
pub struct Amendment {
    pub key: &'static str,
    /// `None` takes the key out.
    pub value: Option<Value>,
}

/// The text with the amendments of the file's own puzzle and of its cases. A level that has no case yet is given one.
/// `None` if that cannot be done in the file's layout.
pub fn amend(text: &str, amended: &[(Option<&str>, &[Amendment])]) -> Option<String> {
    let top = DeTable::parse(text).ok()?.into_inner();
    let cases = top.get("cases").and_then(|cases| cases.get_ref().as_array()).map_or(&[][..], |cases| cases);
    let named = cases
        .iter()
        .enumerate()
        .filter_map(|(place, case)| Some((case.get_ref().get("name")?.get_ref().as_str()?, place)));
    let places: HashMap<&str, usize> = named.collect();
    let mut editor = Editor { text, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" }, splices: Vec::new() };
    let mut intended: Table = text.parse().ok()?;

    for &(case, amendments) in amended {
        let Some(name) = case else {
            let first_case = cases.first().map(Spanned::span).filter(|span| text[span.clone()].starts_with("[["));
            editor.own(&top, first_case.map_or(text.len(), |header| header.start), amendments);
            apply(&mut intended, amendments)?;
            continue;
        };
        let intended_cases = intended.entry("cases").or_insert(Value::Array(Vec::new())).as_array_mut()?;
        let place = if let Some(&place) = places.get(name) {
            editor.case(&cases[place], amendments)?;
            place
        } else {
            editor.new_case(name, amendments);
            intended_cases.push(Table::from_iter([("name".into(), name.into())]).into());
            intended_cases.len() - 1
        };
        apply(intended_cases[place].as_table_mut()?, amendments)?;
    }
    Some(editor.finish()).filter(|edited| edited.parse::<Table>().is_ok_and(|edited| edited == intended))
}

fn apply(puzzle: &mut Table, amendments: &[Amendment]) -> Option<()> {
    let expect = puzzle.entry("expect").or_insert(Table::new().into()).as_table_mut()?;
    for Amendment { key, value } in amendments {
        match value {
            Some(value) => expect.insert((*key).into(), value.clone()),
            None => expect.remove(*key),
        };
    }
    Some(())
}

/// Each amendment that gives a value, as `key = value`.
fn entries<'a>(amendments: impl IntoIterator<Item = &'a Amendment>) -> impl Iterator<Item = String> {
    amendments.into_iter().filter_map(|Amendment { key, value }| Some(format!("{key} = {}", value.as_ref()?)))
}

struct Editor<'a> {
    text: &'a str,
    line_end: &'static str,
    /// Some bytes, and what takes their place.
    splices: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    fn own(&mut self, top: &DeTable, before: usize, amendments: &[Amendment]) {
        if let Some(expect) = top.get("expect") {
            return self.existing(expect, amendments);
        }
        let last = self.last_value(top, true, before);
        self.add_lines(last, ["".into(), "[expect]".into()].into_iter().chain(entries(amendments)));
    }

    fn case(&mut self, case: &Spanned<DeValue>, amendments: &[Amendment]) -> Option<()> {
        let keys = case.get_ref().as_table()?;
        let last = self.last_value(keys, false, usize::MAX);
        match keys.get("expect") {
            Some(expect) => self.existing(expect, amendments),
            None if self.begins(case, '{') => {
                self.splices.push((last..last, format!(", expect = {{ {} }}", entries(amendments).join(", "))));
            }
            None => self.add_lines(last, entries(amendments).map(|entry| format!("expect.{entry}"))),
        }
        Some(())
    }

    fn new_case(&mut self, name: &str, amendments: &[Amendment]) {
        let heading = ["".into(), "[[cases]]".into(), format!("name = {}", Value::from(name))];
        self.add_lines(
            self.text.len(),
            heading.into_iter().chain(entries(amendments).map(|entry| format!("expect.{entry}"))),
        );
    }

    fn existing(&mut self, expect: &Spanned<DeValue>, amendments: &[Amendment]) {
        let Some(keys) = expect.get_ref().as_table() else { return };
        let added = amendments.iter().filter(|amendment| !keys.contains_key(amendment.key));
        let amendment_of = |key: &str| amendments.iter().find(|amendment| amendment.key == key);
        let keeps_its_keys = added.clone().next().is_none() && amendments.iter().all(|it| it.value.is_some());
        if self.begins(expect, '{') && !keeps_its_keys {
            let kept = keys.iter().filter_map(|(key, value)| match amendment_of(key.get_ref()) {
                Some(amendment) => entries([amendment]).next(),
                None => Some(self.text[key.span().start..value.span().end].into()),
            });
            return self.splices.push((expect.span(), format!("{{ {} }}", kept.chain(entries(added)).join(", "))));
        }
        for (key, value) in keys {
            match amendment_of(key.get_ref()).map(|amendment| &amendment.value) {
                Some(Some(new)) => self.splices.push((value.span(), new.to_string())),
                Some(None) => self
                    .splices
                    .push((self.line_start(key.span().start)..self.next_line(value.span().end), String::new())),
                None => {}
            }
        }
        // A new key is written as the last one is: under the header, or behind the same dots.
        let last = keys.iter().max_by_key(|(_, value)| value.span().end);
        let prefix = last.map_or("", |(key, _)| &self.text[self.line_start(key.span().start)..key.span().start]);
        let after = last.map_or(expect.span().end, |(_, value)| value.span().end);
        self.add_lines(after, entries(added).map(|entry| format!("{prefix}{entry}")));
    }

    /// Where the last of a table's values that begin `before` some byte ends. Those under other headers count only if
    /// `under_headers`.
    fn last_value(&self, table: &DeTable, under_headers: bool, before: usize) -> usize {
        let ends = table.values().filter(|value| value.span().start < before).map(|value| match value.get_ref() {
            DeValue::Table(_) if self.begins(value, '[') && !under_headers => 0,
            DeValue::Table(inner) if self.begins(value, '[') => {
                value.span().end.max(self.last_value(inner, true, before))
            }
            DeValue::Table(inner) if !self.begins(value, '{') => self.last_value(inner, under_headers, before),
            _ => value.span().end,
        });
        ends.max().unwrap_or(0)
    }

    fn begins(&self, value: &Spanned<DeValue>, mark: char) -> bool {
        self.text[value.span()].starts_with(mark)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn next_line(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |end| at + end + 1)
    }

    /// Adds lines below the one that holds the byte `after`.
    fn add_lines(&mut self, after: usize, lines: impl Iterator<Item = String>) {
        let at = self.next_line(after);
        self.splices.extend(lines.map(|line| (at..at, line + self.line_end)));
    }

    fn finish(mut self) -> String {
        self.splices.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let (mut edited, mut done) = (String::new(), 0);
        for (bytes, new) in &self.splices {
            edited += &self.text[done.min(bytes.start)..bytes.start];
            // The file's last line may have no end yet.
            if new.ends_with('\n') && !edited.is_empty() && !edited.ends_with('\n') {
                edited += self.line_end;
            }
            edited += new;
            done = done.max(bytes.end);
        }
        edited + &self.text[done..]
    }
}
