//! Any text either compiles to tables or gives diagnostics that are safe to print.
#![no_main]

use libfuzzer_sys::fuzz_target;
use puzzlespec::diagnostic::Source;
use puzzlespec::spec::Document;
use puzzlespec::{Diagnostics, Spec};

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
            Ok(_) => show(&variant.warnings().expect("a spec that compiles is valid")),
            Err(diagnostics) => show(&diagnostics),
        }
    }
});
