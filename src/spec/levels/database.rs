//! A file with a level on each line, among fields that `levels.line` names.

use super::{Alphabet, Key, Level, Line, is_remark, start_map};
use crate::diagnostic::{Code, Mistake, Span, bytes_of, suggest};
use crate::spec::Offsets;
use crate::spec::keys::keys_of;
use crate::spec::tree::TomlTable;
use crate::spec::types::Expect;

#[derive(PartialEq, Eq)]
enum Column {
    Key(Key),
    Name,
    Ignored,
}

/// `levels.line`, such as `{moves} {map} {positions}`.
pub(in crate::spec) struct Format {
    /// What stands before the first field. Here and below, white space round it is left out.
    opening: String,
    /// Each field, and what stands after it.
    columns: Vec<(Column, String)>,
    span: Span,
}

impl Format {
    /// `written` is the source's text at `span`.
    pub(in crate::spec) fn new(
        text: &str,
        written: &str,
        span: Span,
        params: Option<&TomlTable>,
    ) -> Result<Self, Mistake> {
        let offsets = Offsets::new(text, written, span);
        let malformed = |message: &str| {
            Mistake::new(Code::BadValue, span, message)
                .help("write, say, `line = \"{moves} {map}\"` or `\"{map},{_}\"`")
        };
        let mut parts = text.split('{');
        let mut format = Self { opening: parts.next().unwrap_or_default().trim().into(), columns: Vec::new(), span };
        let mut is_parted = true;
        for part in parts {
            let (name, after) = part.split_once('}').ok_or_else(|| malformed("a `{` here is never closed"))?;
            let column = column(name.trim(), offsets.span(bytes_of(name, text)), params)?;
            if !is_parted {
                return Err(malformed("two fields here have nothing between them"));
            } else if column != Column::Ignored && format.columns.iter().any(|(earlier, _)| *earlier == column) {
                return Err(malformed(&format!("the field `{name}` is given twice")));
            }
            is_parted = !after.is_empty();
            format.columns.push((column, after.trim().into()));
        }
        if format.columns.is_empty() { Err(malformed("`line` names no field")) } else { Ok(format) }
    }

    fn map_column(&self) -> Option<usize> {
        self.columns.iter().position(|(column, _)| matches!(column, Column::Key(("start", _))))
    }

    /// The text of each field. The `wide` one takes what the others leave, so it may hold their separators.
    fn split<'t>(&self, text: &'t str, wide: usize) -> Option<Vec<&'t str>> {
        let closing = &self.columns.last()?.1;
        let mut rest = text.trim().strip_prefix(&self.opening)?.strip_suffix(closing)?.trim();
        let mut fields = vec![""; self.columns.len()];
        for (place, (_, after)) in self.columns[..wide].iter().enumerate() {
            let parted = if after.is_empty() { rest.split_once(char::is_whitespace) } else { rest.split_once(after) };
            (fields[place], rest) = parted.map(|(field, rest)| (field, rest.trim_start()))?;
        }
        for place in (wide + 1..self.columns.len()).rev() {
            let before = &self.columns[place - 1].1;
            let parted =
                if before.is_empty() { rest.rsplit_once(char::is_whitespace) } else { rest.rsplit_once(before) };
            (rest, fields[place]) = parted.map(|(rest, field)| (rest.trim_end(), field))?;
        }
        fields[wide] = rest;
        let unquoted = |field: &'t str| field.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(field);
        Some(fields.into_iter().map(|field| unquoted(field.trim())).collect())
    }
}

fn column(name: &str, span: Span, params: Option<&TomlTable>) -> Result<Column, Mistake> {
    let (expected, params) = (keys_of::<Expect>(), params.into_iter().flat_map(TomlTable::keys).map(|param| &**param));
    Ok(match name {
        "map" => Column::Key(start_map()),
        "name" => Column::Name,
        "_" => Column::Ignored,
        _ if params.clone().any(|param| param == name) => Column::Key(("params", name.into())),
        _ => match name.strip_prefix("expect.").unwrap_or(name) {
            key if expected.contains(&key) => Column::Key(("expect", key.into())),
            _ => {
                let known = ["map", "name", "_"].into_iter().chain(params).chain(expected.iter().copied());
                let mistake = Mistake::new(Code::UnknownKey, span, format!("a level has no field `{name}`"));
                return Err(mistake.help(suggest(name, "fields", known)));
            }
        },
    })
}

pub(super) fn levels(lines: &[Line], alphabet: &Alphabet, format: &Format) -> Result<Vec<Level>, Mistake> {
    let map = format.map_column();
    let name = format.columns.iter().position(|(column, _)| *column == Column::Name);
    // A map that is written with spaces needs the room; so may a name.
    let wide = map.filter(|_| alphabet.by_word).or(name).unwrap_or(format.columns.len() - 1);
    let mut levels = Vec::new();
    for line in lines.iter().filter(|line| !line.text.is_empty() && !is_remark(line.text, alphabet)) {
        let fields = format.split(line.text, wide);
        let drawn = fields.as_ref().zip(map).map(|(fields, map)| fields[map]);
        let is_map = |text: &str| match alphabet.size {
            Some(_) => alphabet.is_whole(text),
            None => alphabet.tally(text).is_near() && text.contains(|it| it != '#' && it != ' '),
        };
        let is_comment = line.text.trim_start().starts_with('#') && !drawn.is_some_and(is_map);
        if is_comment || levels.is_empty() && is_heading(line.text, drawn, alphabet) {
            continue;
        }
        let Some(fields) = fields.filter(|_| drawn != Some("")) else {
            let mistake = Mistake::new(Code::BadMap, line.span, "this line does not have the fields of a level");
            return Err(mistake.also(format.span, "they are named here").help("a comment begins with `#` or `;`"));
        };
        let mut level = Level { title: None, head: line.span, span: line.span, values: Vec::new() };
        for ((column, _), field) in format.columns.iter().zip(fields).filter(|(_, field)| !field.is_empty()) {
            match column {
                Column::Key(key) => level.values.push((key.clone(), line.part(field).span)),
                Column::Name => level.title = Some(line.part(field).span),
                Column::Ignored => {}
            }
        }
        levels.push(level);
    }
    Ok(levels)
}

/// Whether a line above the first level is prose or the names of the columns, and no level with a slip.
fn is_heading(text: &str, drawn: Option<&str>, alphabet: &Alphabet) -> bool {
    let (whole, map) = (alphabet.tally(text), alphabet.tally(drawn.unwrap_or(text)));
    let has_figures = text.contains(|it: char| it.is_ascii_digit());
    map.glyphs < map.strangers && whole.glyphs < whole.strangers && (drawn.is_some() || !has_figures)
}
