//! Any text either compiles and can be searched, or gives diagnostics that are safe to print.
#![no_main]

use libfuzzer_sys::fuzz_target;
use puzzlespec::diagnostic::Source;
use puzzlespec::spec::Document;
use puzzlespec::{Diagnostics, Limits, SolveOptions, Spec};

fn show(diagnostics: &Diagnostics) {
    assert!(!diagnostics.render(false).contains('\x1b'), "an escape code reached the terminal");
}

fuzz_target!(|text: &str| {
    // With no library to look in, `extends` cannot read the disk.
    if let Err(diagnostics) = Document::with_library(Source::new("fuzz.toml", text), &|_| None) {
        return show(&diagnostics);
    }
    let spec: Spec = text.parse().expect("it was read once already");
    let cases = spec.cases().take(3).map(|name| spec.case(name).expect("the file lists this case"));
    for variant in cases.chain([spec.clone()]) {
        match variant.compile() {
            Ok(puzzle) => {
                show(&variant.warnings().expect("a spec that compiles is valid"));
                puzzle.solve(SolveOptions::default(), &Limits { nodes: Some(20), ..Limits::default() });
            }
            Err(diagnostics) => show(&diagnostics),
        }
    }
});
