//! Finds the solutions in a file: the JSON or text that `solve` prints, or lists that somebody typed.

use std::borrow::Cow;

use foldhash::HashSet;
use serde::Deserialize;

use crate::diagnostic::Source;
use crate::notation::{self, Line, numbered, place};
use crate::spec::Set;
use crate::{Code, Diagnostic};

/// One solution as it is written.
#[derive(Default)]
pub struct Script<'a> {
    pub claim: Claim,
    pub lines: Vec<Line<'a>>,
}

/// The variant that a solution says it is for.
#[derive(Clone, Default, PartialEq)]
pub struct Claim {
    pub case: Option<String>,
    pub overlays: Vec<Set>,
    pub row: Vec<Set>,
}

#[derive(Deserialize)]
struct Printed<'a> {
    case: Option<String>,
    #[serde(default)]
    set: toml::Table,
    #[serde(default)]
    overlays: Vec<String>,
    #[serde(borrow)]
    steps: Option<Vec<PrintedStep<'a>>>,
    /// What a stopped search had in hand.
    #[serde(borrow)]
    solution: Option<Box<Printed<'a>>>,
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

/// The text without its colours, and with plain spaces in place of those that a page or a word processor has put in.
pub fn cleaned(source: Source) -> Source {
    let is_odd = |it: char| !it.is_ascii() && (it.is_whitespace() || matches!(it, '\u{200b}' | '\u{2060}'));
    if !source.text().contains(|it| is_odd(it) || matches!(it, '\u{feff}' | '\x1b')) {
        return source;
    }
    let text = anstream::adapter::strip_str(source.text()).to_string();
    // Files laid end to end keep their byte order marks.
    Source::new(source.name(), text.replace(is_odd, " ").replace('\u{feff}', ""))
}

/// `cases` are the names that a title or a comment may give to the solutions under it.
pub fn read<'a>(source: &'a Source, cases: &HashSet<&str>) -> Result<Vec<Script<'a>>, Diagnostic> {
    let text = source.text();
    if text.trim_start().starts_with('{') {
        return json(source);
    }
    // What `solve` prints ends with its statistics, and has a numbered line for each move or each solution.
    let has_start = text.lines().any(|line| line.trim_end() == "Start");
    let is_printed = text.lines().any(|line| line.contains(" expanded in "))
        || has_start && text.lines().any(|line| numbered(line, &['.']).is_some());
    Ok(if is_printed { printed(text, cases) } else { typed(text, cases) })
}

/// Objects without `steps`, such as the unsolvable rows of a table, hold no solution and are passed over.
fn json(source: &Source) -> Result<Vec<Script<'_>>, Diagnostic> {
    let mut scripts = Vec::new();
    for printed in serde_json::Deserializer::from_str(source.text()).into_iter::<Printed>() {
        let Printed { case, set, overlays, steps, solution } = printed.map_err(|error| {
            let message = format!("`{}` is not the JSON of a solution: {error}", source.name());
            Diagnostic::error(Code::Syntax, message).with_help("give it what `solve --json` prints, or one move a line")
        })?;
        let Some(moves) = steps.or(solution.and_then(|solution| solution.steps)) else { continue };
        let steps =
            moves.iter().flat_map(|step| if step.steps.is_empty() { std::slice::from_ref(step) } else { &step.steps });
        let line = |step: &PrintedStep| {
            let args = step.args.iter().map(|arg| arg.as_str().map_or_else(|| arg.to_string(), String::from));
            let text = args.fold(step.name.to_string(), |text, arg| text + " " + &arg);
            Line { text: crate::diagnostic::plain(&text).into_owned().into(), bytes: place(source.text(), &step.name) }
        };
        let overlays = overlays.iter().map(|text| Set::parse("--set", text)).collect::<Result<_, _>>()?;
        let row = set.into_iter().map(|(key, value)| Set { flag: "--each", key, value: value.to_string() }).collect();
        scripts.push(Script { claim: Claim { case, overlays, row }, lines: steps.map(line).collect() });
    }
    Ok(scripts)
}

fn printed<'a>(text: &'a str, cases: &HashSet<&str>) -> Vec<Script<'a>> {
    let (mut scripts, mut claim, mut is_open) = (Vec::<Script>::new(), Claim::default(), false);
    for line in text.lines().map(str::trim_end) {
        if line == "Start" {
            scripts.push(Script { claim: claim.clone(), lines: Vec::new() });
            is_open = true;
        } else if let Some((_, moves)) = numbered(line, &['.']) {
            if !is_open {
                scripts.push(Script { claim: claim.clone(), lines: Vec::new() });
                is_open = true;
            }
            scripts.last_mut().expect("one is open").lines.push(Line::within(text, moves));
        } else if let Some((_, moves)) = line.strip_prefix('#').and_then(|line| numbered(line, &[' '])) {
            scripts.push(Script { claim: claim.clone(), lines: vec![Line::within(text, moves)] });
        } else if line.contains(" expanded in ") {
            (claim, is_open) = (Claim::default(), false);
        } else if !is_open && claim.case.is_none() {
            // A title is the puzzle's name, if it has one, and the case's.
            let mut endings = line.match_indices(": ").map(|(at, _)| &line[at + 2..]).chain([line]);
            claim.case = endings.find(|name| cases.contains(name)).map(String::from);
        }
    }
    scripts
}

/// A new solution begins under a comment that names a case, and where the numbering starts again.
fn typed<'a>(text: &'a str, cases: &HashSet<&str>) -> Vec<Script<'a>> {
    let (mut scripts, mut last_number) = (vec![Script::default()], None);
    for line in text.lines().map(str::trim).filter(|line| *line != "Start") {
        let case = line.strip_prefix('#').map(str::trim).filter(|name| cases.contains(name));
        let listed = line.strip_prefix('#').and_then(|line| numbered(line, &[' ']));
        let moves = listed.or_else(|| notation::typed(line));
        let number = moves.and_then(|(number, _)| number);
        // A list in Markdown may number every line 1.
        let starts_again = listed.is_some() || number == Some(1) && last_number > Some(1);
        if case.is_some() || starts_again {
            let case = case.map(String::from).or_else(|| scripts[scripts.len() - 1].claim.case.clone());
            scripts.push(Script { claim: Claim { case, ..Claim::default() }, lines: Vec::new() });
            last_number = None;
        }
        last_number = number.or(last_number);
        scripts.last_mut().expect("there is one").lines.extend(moves.map(|(_, moves)| Line::within(text, moves)));
    }
    // An empty file is one solution, of no moves. Comments with nothing under them are none.
    if !text.trim().is_empty() {
        scripts.retain(|script| !script.lines.is_empty());
    }
    scripts
}
