//! A file of maps, with titles and comments between them.

use super::{Alphabet, Level, Line, Run, is_remark, start_map, titles};
use crate::diagnostic::{Code, Mistake};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Blank,
    /// A title or a note.
    Text,
    /// It is never a title.
    Comment,
    /// It is made of glyphs.
    Row,
    /// It would be a row, but for a slip.
    Near,
    /// It is a level by itself, or is meant as one.
    Whole,
}

pub(super) fn levels(lines: &[Line], alphabet: &Alphabet) -> Result<Vec<Level>, Mistake> {
    let kinds = kinds(lines, alphabet)?;
    let runs = runs(lines, &kinds, alphabet);
    // A comment is left out, and so does not part a title from its level.
    let prose = |at: usize| (kinds[at] != Kind::Comment).then_some(lines[at]);
    let titles = titles::of(&runs, lines.len(), prose);
    let map = start_map();
    let level = |(run, title): (&Run, _)| {
        let (head, last) = (lines[run.start].trimmed().span, lines[run.end - 1].span);
        let span = if run.len() == 1 { head } else { lines[run.start].span.to(last) };
        Level { title, head, span, values: vec![(map.clone(), span)] }
    };
    Ok(runs.iter().zip(titles).map(level).collect())
}

fn kinds(lines: &[Line], alphabet: &Alphabet) -> Result<Vec<Kind>, Mistake> {
    let is_whole: Vec<bool> = lines.iter().map(|line| alphabet.is_whole(line.text)).collect();
    let has_whole_lines = is_whole.contains(&true);
    let mut kinds = Vec::with_capacity(lines.len());
    let mut comment = 0..0;
    for (at, line) in lines.iter().enumerate() {
        if at >= comment.end && line.text.eq_ignore_ascii_case("comment:") {
            comment = at..comment_end(lines, at);
        }
        let begins_with_hash = line.text.trim_start().starts_with('#');
        kinds.push(match line.text {
            _ if comment.contains(&at) => Kind::Comment,
            "" => Kind::Blank,
            _ if is_whole[at] => Kind::Whole,
            _ if begins_with_hash && has_whole_lines => Kind::Comment,
            text if is_remark(text, alphabet) || is_numbered_title(text, &lines[at + 1..], alphabet) => Kind::Text,
            text => {
                if !begins_with_hash {
                    refuse_record(line, alphabet)?;
                }
                let tally = alphabet.tally(text);
                let fills_board = || alphabet.size.is_some_and(|size| 4 * alphabet.entries(text) > 3 * size);
                match tally.strangers {
                    _ if !tally.is_near() || tally.glyphs == 0 => Kind::Text,
                    _ if !begins_with_hash && fills_board() && !is_rule(text) => Kind::Whole,
                    0 => Kind::Row,
                    _ => Kind::Near,
                }
            }
        });
    }
    // A line that is half glyphs is a row too, if it stands between two, or beside one and has a glyph at each end.
    for (at, Line { text, .. }) in lines.iter().enumerate() {
        let is_row = |at: usize| matches!(kinds.get(at), Some(Kind::Row | Kind::Near));
        let (above, below) = (is_row(at.wrapping_sub(1)), is_row(at + 1));
        if kinds[at] == Kind::Text && (above || below) && !is_numbered_title(text, &lines[at + 1..], alphabet) {
            let (tally, is_glyph) = (alphabet.tally(text), |character| alphabet.is_glyph(character));
            let is_framed = text.trim_start().starts_with(is_glyph) && text.ends_with(is_glyph);
            if tally.glyphs >= tally.strangers && (above && below || is_framed) {
                kinds[at] = Kind::Near;
            }
        }
    }
    Ok(kinds)
}

/// Where a note that opens with `Comment:` stops: after its `Comment-End:`. Without one, it is that line alone.
fn comment_end(lines: &[Line], opening: usize) -> usize {
    let is_mark = |line: &Line| line.text.get(..7).is_some_and(|word| word.eq_ignore_ascii_case("comment"));
    let next = lines[opening + 1..].iter().position(is_mark).map(|after| opening + 1 + after);
    next.filter(|&at| lines[at].text[7..].to_lowercase().trim_matches(['-', '_', ':']) == "end").unwrap_or(opening) + 1
}

/// `12`, `12.`, `#12` or `LEVEL 12`, which may well be made of glyphs.
fn is_numbered_title(text: &str, following: &[Line], alphabet: &Alphabet) -> bool {
    // `## 3` is a heading, and `##3` a row with a slip.
    let bare = text.trim_start().trim_start_matches('#').strip_prefix(' ').unwrap_or(text).trim_start();
    let (word, number) = bare.rsplit_once(' ').unwrap_or(("", bare));
    let number = number.strip_prefix('#').unwrap_or(number);
    let digits = number.strip_suffix(['.', ':', ')']).unwrap_or(number);
    if !(1..=6).contains(&digits.len()) || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return false;
    }
    let is_far_shorter = || {
        let next = following.iter().find(|line| !line.text.is_empty());
        !alphabet.tapers && next.is_some_and(|next| alphabet.entries(next.text) > 2 * alphabet.entries(number))
    };
    match word {
        "" if digits.chars().all(|digit| alphabet.is_glyph(digit)) => is_far_shorter(),
        // `#12.` would be a run-length row.
        "" => digits == number || number == text,
        _ => word.chars().count() >= 3 && word.chars().all(char::is_alphabetic),
    }
}

/// A line such as `-----`, which parts a file's sections.
fn is_rule(text: &str) -> bool {
    ['#', '-', '_', '='].into_iter().any(|mark| text.trim().chars().all(|character| character == mark))
}

/// Refuses a line that has a whole map among other fields, with the format that would read it.
fn refuse_record(line: &Line, alphabet: &Alphabet) -> Result<(), Mistake> {
    /// A shorter word is a map too easily by chance.
    const SHORTEST: usize = 9;
    let separates =
        |character: char| character.is_whitespace() || ",;:".contains(character) && !alphabet.is_glyph(character);
    let fields = || line.text.split(separates).filter(|field| !field.is_empty());
    let Some(place) = fields().position(|field| field.len() >= SHORTEST && alphabet.is_whole(field)) else {
        return Ok(());
    };
    let separator =
        line.text.trim_start().chars().find(|&character| separates(character) && !character.is_whitespace());
    let mut format = vec!["{_}"; fields().count().min(place + 2)];
    format[place] = "{map}";
    let format = format.join(&separator.unwrap_or(' ').to_string());
    Err(Mistake::new(Code::BadMap, line.span, "this line has other fields beside its level").help(format!(
        "say what they are: `--set 'levels.line={format}'`. A field is `map`, `name`, a param, a key of `[expect]`, or `_`"
    )))
}

fn runs(lines: &[Line], kinds: &[Kind], alphabet: &Alphabet) -> Vec<Run> {
    let is_row = |at: usize| matches!(kinds[at], Kind::Row | Kind::Near);
    // A line of run-length rows is a whole level, unless a bar at its end says that more follow.
    let runs_on = |at: usize| lines[at].text.ends_with('|');
    let is_closed = |start: usize, at: usize| {
        alphabet.run_length && lines[at].text.contains('|') && !runs_on(at) && (at == start || runs_on(at - 1))
    };
    let (mut runs, mut start) = (Vec::new(), 0);
    for (at, &kind) in kinds.iter().enumerate() {
        if is_row(at) && at + 1 < lines.len() && is_row(at + 1) && !is_closed(start, at) {
            continue;
        }
        let run = start..at + 1;
        if kind == Kind::Whole || is_row(at) && !is_ornament(&lines[run.clone()], kind, alphabet) {
            runs.push(run);
        }
        start = at + 1;
    }
    runs
}

/// Whether some lines that look like rows are too slight to be meant as a level.
fn is_ornament(lines: &[Line], last: Kind, alphabet: &Alphabet) -> bool {
    match lines {
        [only] if last == Kind::Near => {
            let glyphs = only.text.chars().filter(|&it| alphabet.is_glyph(it) && it != '#' && it != ' ').count();
            glyphs < 2 || alphabet.size.is_some()
        }
        _ => lines.iter().all(|line| is_rule(line.text)),
    }
}
