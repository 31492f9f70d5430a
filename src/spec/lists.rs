//! Lists as people type them on a command line or at a prompt: `3 5`, `step,piece`, `[a1, b2]`, `n - 1, n`.

use itertools::Itertools;

use crate::syntax::is_name;

/// The text with the brackets and the quotes that it lacks, if it is such a list.
///
/// None of these could be anything else: no expression has two bare words in a row, or a comma outside brackets.
pub(super) fn bracketed(text: &str) -> Option<String> {
    let text = text.trim();
    let inner = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let words = inner.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty()).collect_vec();
    let as_toml = |word: &&str| match word {
        // In `n -1` the minus subtracts.
        _ if word.parse::<u64>().is_ok() || word.parse::<i64>().is_ok() && inner.contains(',') => {
            Some(word.to_string())
        }
        &"true" | &"false" => Some(word.to_string()),
        _ => (is_name(word) || word.strip_prefix('@').is_some_and(|cell| cell.parse::<u64>().is_ok()))
            .then(|| format!("\"{word}\"")),
    };
    match words.iter().map(as_toml).collect::<Option<Vec<_>>>() {
        Some(values) if values.len() > 1 => Some(format!("[{}]", values.join(", "))),
        _ => has_bare_comma(text).then(|| format!("[{text}]")),
    }
}

/// Whether a comma stands outside all brackets and quotes.
fn has_bare_comma(text: &str) -> bool {
    let (mut depth, mut quote) = (0, None);
    for character in text.chars() {
        match (quote, character) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != character),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, '#') => return false,
            (None, ',') if depth == 0 => return true,
            _ => {}
        }
    }
    false
}
