//! Runs the TOML parser, which cannot be stopped, with the memory and the stack that it needs.

use toml::de::DeTable;
use toml_parser::lexer::TokenKind;

use super::cases::too_many_cases;
use super::tree::{TomlTable, table_of};
use super::{MAX_CASES, toml_mistakes};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Source, Sources, Span};
use crate::runtime::{Budget, Limits, prepare_large_heap};

/// A shorter text takes too little memory to be worth judging.
const LONG: usize = 1 << 16;
const BYTES_PER_TOKEN: u64 = 112;

/// Adds a file to the sources, and gives its span and its keys.
pub(super) fn parse(source: Source, sources: &mut Sources) -> Result<(Span, TomlTable), Diagnostics> {
    let (whole, text) = (sources.add(source.clone()), source.text());
    if text.len() >= LONG {
        let budget = Budget::new(&Limits::default());
        let fits = |tokens: usize| budget.charge(tokens as u64 * BYTES_PER_TOKEN).is_ok();
        let tokens = || toml_parser::Source::new(text).lex().filter(|token| token.kind() != TokenKind::Whitespace);
        // Counting takes time, so it is done only if a token for each byte would not fit.
        if !fits(text.len()) && !fits(tokens().count()) {
            let message = format!("there is too little memory to read `{}`", source.name());
            return Err(Diagnostic::error(Code::Stopped, message).into());
        }
        prepare_large_heap(&budget);
    }
    // Counted in the text, so that too many are refused before the memory is taken.
    let table = match text.match_indices("\n[[cases]]").nth(MAX_CASES) {
        Some((at, header)) => Err(vec![too_many_cases(whole.part(at + 1..at + header.len()))]),
        None => with_stack(text, || match DeTable::parse_recoverable(text) {
            (table, errors) if errors.is_empty() => {
                table_of(table.get_ref(), whole, 0).map_err(|mistake| vec![mistake])
            }
            (_, errors) => Err(toml_mistakes::explain(text, whole, &errors)),
        }),
    };
    table.map(|table| (whole, table)).map_err(|mistakes| sources.errors(mistakes))
}

/// Runs a TOML parse. Dotted keys inside inline tables nest far past the parser's own limit, and it recurses on them.
pub(super) fn with_stack<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> T {
    const SHALLOW: usize = 500;
    if text.len() < SHALLOW || !text.contains('{') || text.matches('.').count() < SHALLOW {
        return parse();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, parse);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
