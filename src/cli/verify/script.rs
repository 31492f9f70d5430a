//! Reads a file of moves: the JSON or text that `solve` prints, or a list that somebody typed.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;

use crate::diagnostic::Source;
use crate::report::text::NO_MOVES;
use crate::spec::Set;
use crate::{Code, Diagnostic};

/// One solution as it is written.
#[derive(Default)]
pub struct Script<'a> {
    /// The case and the `--each` row that a line of JSON says it is for.
    pub case: Option<String>,
    pub row: Vec<Set>,
    pub lines: Vec<Line<'a>>,
}

/// One step, or several with commas or semicolons between them.
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    /// Where it stands in the file. Empty if that is not known.
    pub bytes: Range<usize>,
}

#[derive(Deserialize)]
struct Printed<'a> {
    case: Option<String>,
    #[serde(default)]
    set: toml::Table,
    #[serde(borrow)]
    steps: Option<Vec<PrintedStep<'a>>>,
}

#[derive(Deserialize)]
struct PrintedStep<'a> {
    #[serde(borrow, rename = "move")]
    name: Cow<'a, str>,
    #[serde(default)]
    args: Vec<serde_json::Value>,
    #[serde(borrow, default)]
    steps: Vec<PrintedStep<'a>>,
}

pub fn read(source: &Source) -> Result<Vec<Script<'_>>, Diagnostic> {
    let text = source.text();
    if text.trim_start().starts_with('{') { json(source) } else { Ok(lines(text)) }
}

/// Objects without `steps`, such as the unsolvable rows of a table, hold no solution and are passed over.
fn json(source: &Source) -> Result<Vec<Script<'_>>, Diagnostic> {
    let mut scripts = Vec::new();
    for printed in serde_json::Deserializer::from_str(source.text()).into_iter::<Printed>() {
        let Printed { case, set, steps } = printed.map_err(|error| {
            let message = format!("`{}` is not the JSON of a solution: {error}", source.name());
            Diagnostic::error(Code::Syntax, message).with_help("give it what `solve --json` prints, or one move a line")
        })?;
        let Some(moves) = steps else { continue };
        let steps =
            moves.iter().flat_map(|step| if step.steps.is_empty() { std::slice::from_ref(step) } else { &step.steps });
        let line = |step: &PrintedStep| {
            let args = step.args.iter().map(|arg| arg.as_str().map_or_else(|| arg.to_string(), String::from));
            let text = args.fold(step.name.to_string(), |text, arg| text + " " + &arg);
            Line { text: text.into(), bytes: place(source.text(), &step.name) }
        };
        let row = set.into_iter().map(|(key, value)| Set { flag: "--each", key, value: value.to_string() });
        scripts.push(Script { case, row: row.collect(), lines: steps.map(line).collect() });
    }
    Ok(scripts)
}

fn lines(text: &str) -> Vec<Script<'_>> {
    let line = |words| Line { text: Cow::Borrowed(words), bytes: place(text, words) };
    let script = |lines| Script { lines, ..Script::default() };
    // What `solve` prints ends with its statistics, and has a numbered line for each move or each solution.
    let is_printed = text.trim_end().lines().next_back().is_some_and(|last| last.contains(" expanded in "));
    let start = text.lines().rfind(|line| line.trim_end() == "Start");
    if let Some(start) = start {
        let after = text[place(text, start).end..].lines();
        return vec![script(after.filter_map(|words| after_number(words, ". ")).map(line).collect())];
    }
    let listed = text.lines().filter_map(|words| after_number(words.strip_prefix('#')?, "  "));
    if is_printed {
        return listed.map(|words| script(Vec::from_iter((words != NO_MOVES).then(|| line(words))))).collect();
    }
    let typed = text.lines().map(str::trim).filter(|words| !words.is_empty() && !words.starts_with('#'));
    let unnumbered =
        typed.map(|words| [". ", ") ", ": "].iter().find_map(|mark| after_number(words, mark)).unwrap_or(words));
    vec![script(unnumbered.map(line).collect())]
}

/// What follows a number and `mark` at the very start of a line.
fn after_number<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    Some(rest.strip_prefix(mark).filter(|_| rest.len() < line.len())?.trim())
}

/// Where `part` stands in `whole`, if it is a slice of it.
fn place(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_bytes().first().and_then(|first| whole.as_bytes().element_offset(first));
    start.map_or(0..0, |start| start..start + part.len())
}
