//! Finds each level's title.
//!
//! Collections put it above the map or below, bare, after a `;` or after `Title:`. A line between two maps could be
//! either's, but one file keeps to one habit. So each habit is tried, and the one that names the most levels is taken.

use super::{Line, Run};
use crate::diagnostic::Span;

/// What the text between two levels offers as a title.
#[derive(Default)]
struct Gap {
    first_keyed: Option<Span>,
    last_keyed: Option<Span>,
    /// From the paragraph straight below the earlier level.
    below: Option<Span>,
    /// From the last paragraph before the later one.
    above: Option<Span>,
    /// Whether a blank line follows that paragraph.
    is_detached: bool,
}

/// `prose` gives each line that is no comment.
pub(super) fn of<'t>(runs: &[Run], lines: usize, prose: impl Fn(usize) -> Option<Line<'t>>) -> Vec<Option<Span>> {
    let starts = [0].into_iter().chain(runs.iter().map(|run| run.end));
    let ends = runs.iter().map(|run| run.start).chain([lines]);
    let gaps: Vec<Gap> = starts.zip(ends).map(|(start, end)| gap((start..end).filter_map(&prose).collect())).collect();
    let (before, after) = (&gaps[..runs.len()], &gaps[1..]);
    let mut habits: [Vec<Option<Span>>; 4] = [
        after.iter().map(|gap| gap.first_keyed).collect(),
        before.iter().map(|gap| gap.last_keyed).collect(),
        before.iter().map(|gap| gap.above).collect(),
        after.iter().map(|gap| gap.below).collect(),
    ];
    // Where no later level has a title, a paragraph on its own at the top is about the whole file.
    for titles in habits[1..3].iter_mut().filter(|_| runs.len() > 1 && gaps[0].is_detached) {
        if titles[1..].iter().all(Option::is_none) {
            titles[0] = None;
        }
    }
    let untitled = |titles: &Vec<Option<Span>>| titles.iter().filter(|title| title.is_none()).count();
    habits.into_iter().min_by_key(untitled).expect("there are four")
}

fn gap(lines: Vec<Line>) -> Gap {
    let keyed = || lines.iter().filter_map(note).filter(|(key, value)| is_title_key(key) && !value.text.is_empty());
    let paragraphs: Vec<&[Line]> = lines.split(|line| line.text.is_empty()).collect();
    let last = paragraphs.iter().rposition(|paragraph| !paragraph.is_empty());
    Gap {
        first_keyed: keyed().next().map(|(_, value)| value.span),
        last_keyed: keyed().next_back().map(|(_, value)| value.span),
        below: paragraphs.first().and_then(|paragraph| plain(paragraph).next()).map(|line| line.span),
        above: last.and_then(|last| {
            // Of `Level 44` and a motto under it, the first is the title.
            let numbered = plain(paragraphs[last]).rfind(|line| line.text.ends_with(|end: char| end.is_ascii_digit()));
            numbered.or(plain(paragraphs[last]).next_back()).map(|line| line.span)
        }),
        is_detached: lines.last().is_some_and(|line| line.text.is_empty()),
    }
}

/// A line without the marks of a comment or a heading.
fn bare<'t>(line: &Line<'t>) -> Line<'t> {
    let text = line.text.trim_matches(|it: char| it.is_whitespace() || it.is_control() || ";#%/=-_*".contains(it));
    let unquoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    line.part(unquoted.unwrap_or(text))
}

/// The two sides of `Author: someone`.
fn note<'t>(line: &Line<'t>) -> Option<(&'t str, Line<'t>)> {
    let (key, value) = bare(line).text.split_once(':')?;
    key.chars().all(|it| it.is_alphabetic() || " -/".contains(it)).then(|| (key.trim(), line.part(value.trim())))
}

fn is_title_key(key: &str) -> bool {
    ["title", "name", "level"].iter().any(|word| word.eq_ignore_ascii_case(key))
}

fn plain<'t>(paragraph: &[Line<'t>]) -> impl DoubleEndedIterator<Item = Line<'t>> {
    paragraph.iter().filter(|line| note(line).is_none()).map(bare).filter(|line| !line.text.is_empty())
}
