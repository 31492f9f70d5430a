//! Says why a text is not TOML. The parser's errors after a first are mostly its echoes, so few are kept.

use std::ops::Range;

use super::tree::too_deep;
use crate::diagnostic::{Code, Mistake, Span};

const CURLY: [char; 5] = ['“', '”', '„', '‘', '’'];

pub(super) fn explain(text: &str, whole: Span, errors: &[toml::de::Error]) -> Vec<Mistake> {
    let mut errors: Vec<_> = errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
    errors.sort_by_key(|(bytes, _)| bytes.start);
    let mut mistakes = Vec::new();
    let mut next_line = 0;
    for (bytes, message) in errors {
        let at = text.floor_char_boundary(bytes.start);
        if at < next_line {
            continue;
        }
        let start = text[..at].rfind('\n').map_or(0, |before| before + 1);
        let end = text[at..].find('\n').map_or(text.len(), |after| at + after);
        next_line = end + 1;
        let line = Line { text: text[start..end].trim_end(), span: whole.part(start..end) };
        match line.slip(message, whole.part(bytes.clone())) {
            Some(mistake) => mistakes.push(mistake),
            None if mistakes.is_empty() => return vec![unexplained(text, whole, bytes, message)],
            None => break,
        }
    }
    mistakes
}

struct Line<'a> {
    text: &'a str,
    span: Span,
}

impl Line<'_> {
    /// A mistake that stays within its line, so that the lines after it can be trusted.
    fn slip(&self, message: &str, at: Span) -> Option<Mistake> {
        let mistake = |bytes, message: &str| Mistake::new(Code::Toml, self.span.part(bytes), message);
        let indent = self.text.len() - self.text.trim_start().len();
        if message.starts_with("duplicate key") {
            return Some(
                Mistake::new(Code::Toml, at, "this key is given twice").help("keep one of the two, or rename one"),
            );
        }
        if let Some(first) = self.text.find(CURLY).filter(|&first| !self.text[..first].contains(['"', '\''])) {
            let last = self.text.rfind(CURLY)?;
            let mistake = mistake(
                first..self.text.ceil_char_boundary(last + 1),
                "these are curly quotes, and TOML needs straight ones",
            );
            return Some(mistake.help(format!("write `{}`", self.text.trim().replace(CURLY, "\""))));
        }
        if let Some(at) = self.text.find('\r') {
            let mistake = mistake(at..at + 1, "this line ends in a lone carriage return, which TOML does not take");
            return Some(mistake.help("save the file with LF or CRLF line ends"));
        }
        let odd_space = |character: char| character.is_whitespace() && !character.is_ascii() || character == '\u{200b}';
        if let Some((at, space)) =
            self.text.match_indices(odd_space).next().filter(|(at, _)| !self.text[..*at].contains(['"', '\'']))
        {
            let mistake = mistake(at..at + space.len(), "this is not a plain space, though it looks like one");
            return Some(mistake.help("text copied from a web page often has these; type a space in its place"));
        }
        if self.text[indent..].starts_with("```") {
            return Some(
                mistake(indent..self.text.len(), "this is a Markdown fence, and no part of the spec")
                    .help("delete the line"),
            );
        }
        if self.text[indent..].starts_with("//") || self.text[indent..].starts_with(';') {
            return Some(mistake(indent..self.text.len(), "a comment starts with `#`"));
        }
        let split = self.text.find(['=', ':'])?;
        let (key, value) = (self.text[..split].trim(), self.text[split + 1..].trim_start());
        if key.is_empty() || key.contains(['"', '\'', '[', '{']) {
            return None;
        }
        if self.text[split..].starts_with(':') {
            return Some(
                mistake(split..split + 1, "TOML puts `=` between a key and its value")
                    .help(format!("write `{key} = ...`")),
            );
        }
        if key.contains(|character: char| !character.is_ascii_alphanumeric() && !"_-.".contains(character)) {
            let mistake = mistake(indent..indent + key.len(), "a key with spaces, signs or accents needs quotes");
            return Some(mistake.help(format!("write `\"{key}\" = ...`")));
        }
        if value.is_empty() || value.starts_with(['"', '\'', '[', '{', '#']) {
            return None;
        }
        let start = self.text.len() - value.len();
        let value = value.split(" #").next()?.trim_end();
        if toml::de::DeValue::parse(value).is_ok() {
            return None;
        }
        let mended = match value.to_lowercase().as_str() {
            "true" | "yes" => "true".into(),
            "false" | "no" => "false".into(),
            _ if value.split(',').all(|part| part.trim().parse::<i64>().is_ok()) && value.contains(',') => {
                format!("[{value}]")
            }
            _ => format!("\"{value}\""),
        };
        Some(
            mistake(start..start + value.len(), &format!("`{value}` is not a TOML value"))
                .help(format!("write `{key} = {mended}`")),
        )
    }
}

fn unexplained(text: &str, whole: Span, bytes: Range<usize>, message: &str) -> Mistake {
    let at = whole.part(bytes.clone());
    let before = &text[..text.floor_char_boundary(bytes.start)];
    let opened = |quotes: &str, from: Option<usize>| from.map_or(at, |from| whole.part(from..from + quotes.len()));
    let multi_line = if message.contains("literal") { "'''" } else { "\"\"\"" };
    let (span, message, help) = match message {
        _ if message.contains("recurs") => {
            return too_deep(at);
        }
        _ if message.starts_with("invalid multi-line") && bytes.start >= text.trim_end().len() => {
            (opened(multi_line, before.rfind(multi_line)), "this string is never closed", "end it with three quotes")
        }
        _ if message.starts_with("invalid basic string, expected `\"`")
            || message.starts_with("invalid literal string, expected `'`") =>
        {
            (
                opened("\"", before.rfind(['"', '\''])),
                "this string is not closed on its line",
                "add the closing quote; a string of several lines stands between `\"\"\"` and `\"\"\"`",
            )
        }
        _ if message.contains("escape") => {
            (at, "TOML reads a backslash as the start of an escape", "write `\\\\`, or put the string in single quotes")
        }
        _ => return Mistake::new(Code::Toml, at, format!("this is not TOML: {message}")),
    };
    Mistake::new(Code::Toml, span, message).help(help)
}
