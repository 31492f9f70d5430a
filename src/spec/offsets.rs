//! Finds the bytes of a string in its TOML source, so that a mistake inside a rule or a map can be pointed at.

use std::ops::Range;

use crate::diagnostic::Span;

/// Where each byte of a string's value stands in its source, past quotes, escapes and line continuations.
pub(crate) struct Offsets {
    /// For each stretch of the value: where it starts there, and where in the source.
    stretches: Vec<(usize, usize)>,
    whole: Span,
}

impl Offsets {
    /// `written` is the source's text at `whole`, and `value` what TOML makes of it.
    pub(crate) fn new(value: &str, written: &str, whole: Span) -> Self {
        let mut recorder = Recorder { written, stretches: vec![(0, 0)], length: 0, read: 0 };
        let source = toml_parser::Source::new(written);
        // A string from the command line may have no quotes at all.
        if let Some(raw) = source.lex().next().filter(|_| value != written).and_then(|token| source.get(token)) {
            let _ = raw.decode_scalar(&mut recorder, &mut ());
        }
        Self { stretches: recorder.stretches, whole }
    }

    pub(crate) fn span(&self, bytes: Range<usize>) -> Span {
        let in_source = |at: usize| {
            let (from, to) = self.stretches[self.stretches.partition_point(|&(from, _)| from <= at) - 1];
            (to + at - from).min((self.whole.end - self.whole.start) as usize)
        };
        if bytes.is_empty() {
            return self.whole;
        }
        // What a line continuation skips belongs to neither side of it, and an escape is taken whole.
        let ends = self.stretches.iter().skip(self.stretches.partition_point(|&(from, _)| from < bytes.end));
        let after_escape = ends.take(2).filter(|(from, _)| *from == bytes.end).map(|&(_, to)| to).min();
        let end = in_source(bytes.end - 1) + 1;
        self.whole.part(in_source(bytes.start)..after_escape.filter(|to| (end..end + 10).contains(to)).unwrap_or(end))
    }
}

/// Takes the place of the string that TOML's decoder builds, and notes where each part of it comes from.
struct Recorder<'a> {
    written: &'a str,
    stretches: Vec<(usize, usize)>,
    /// The bytes so far of the value, and of `written`.
    length: usize,
    read: usize,
}

impl<'a> toml_parser::decoder::StringBuilder<'a> for Recorder<'a> {
    fn clear(&mut self) {}

    fn push_str(&mut self, slice: &'a str) -> bool {
        let at = slice.as_ptr().addr().wrapping_sub(self.written.as_ptr().addr());
        self.read = if at <= self.written.len() { at } else { self.read };
        self.stretches.push((self.length, self.read));
        (self.length, self.read) = (self.length + slice.len(), self.read + slice.len());
        true
    }

    fn push_char(&mut self, escaped: char) -> bool {
        let rest = self.written.get(self.read..).unwrap_or_default();
        let at = rest.match_indices('\\').find(|(at, _)| !rest[at + 1..].starts_with(char::is_whitespace));
        self.read += at.map_or(0, |(at, _)| at);
        self.stretches.push((self.length, self.read));
        self.length += escaped.len_utf8();
        self.read += match self.written.as_bytes().get(self.read + 1) {
            Some(b'x') => 4,
            Some(b'u') => 6,
            Some(b'U') => 10,
            _ => 2,
        };
        self.stretches.push((self.length, self.read));
        true
    }
}
