//! Each of the language's limits refuses by name, and what is well within it works on an ordinary thread's stack.

use puzzlespec::diagnostic::{Code, Diagnostics, MAX_FILE_BYTES, Source};
use puzzlespec::spec::Document;

use crate::front::{findings, read, valid};

#[track_caller]
fn refused(document: Result<Document, Diagnostics>, limit: &str) {
    let found = Diagnostics(findings(document));
    assert!(
        matches!(&found[..], [only] if only.code() == Code::Limit && only.message().contains(limit)),
        "{}",
        found.render(false)
    );
}

fn jug(rule: &str) -> String {
    format!("jugs.a = 1\nmoves.m = '{rule}'")
}

#[test]
fn nesting() {
    let forms = [
        ("(", ")"),
        ("-", ""),
        ("abs(", ")"),
        ("if a > 0 then 1 else ", ""),
        ("count(true and 0 < 1 + 1 * ", " or false for k in [1])"),
    ];
    for (open, close) in forms {
        let nested = |depth| jug(&format!("a = {}a{}", open.repeat(depth), close.repeat(depth)));
        valid(&nested(if close.len() > 1 { 30 } else { 64 }));
        refused(read(&nested(65)), "64");
        refused(read(&nested(5000)), "64");
    }
    refused(read(&format!("params.p = {}1{}", "[".repeat(5000), "]".repeat(5000))), "64");
    let dotted = format!("{{ {}a = ", "a.".repeat(70));
    refused(read(&format!("p = {}1{}", dotted.repeat(70), " }".repeat(70))), "64");
}

#[test]
fn a_long_sum_list_or_chain_of_params_is_not_nesting() {
    valid(&jug(&format!("a = a{}", " + a - a".repeat(5000))));
    valid(&jug(&format!("if a in [{}] do a = 1", "0, ".repeat(5000))));
    let chain: String = (0..5000).map(|n| format!("params.p{n} = 'p{} + 1'\n", n + 1)).collect();
    assert_eq!(valid(&format!("{chain}params.p5000 = 0\njugs.a = 'p0'\nstart.a = 5000")).model.cells.len(), 1);
}

#[test]
fn a_term_cannot_grow_without_end() {
    refused(read(&jug(&format!("let x = a {} do a = x", "let x = abs(x) ".repeat(5000)))), "256");
    refused(read(&jug(&format!("a = a{}", " * a".repeat(5000)))), "256");
    refused(read(&jug(&format!("let x = a {} do a = x", "let x = x + x ".repeat(60)))), "500,000");
    let shared = format!("let x = a {} do a = max(x for i in 1..1000)", "let x = abs(x) - x ".repeat(15));
    refused(read(&jug(&shared)), "50 million");
    refused(read(&jug(&format!("let x = a {} do a = 1", "let x = [x] ".repeat(100)))), "64");
    refused(read(&jug(&format!("{} do a = 1", "for x in [1] ".repeat(5000)))), "64");
}

#[test]
fn cells_bits_and_values() {
    assert_eq!(valid("board = { shape = 'grid', size = 128 }").model.cells.len(), 16_384);
    refused(read("board = { shape = 'grid', size = 129 }"), "16,384");
    refused(read("board = { shape = 'grid', size = 128 }\njugs.a = 1"), "16,384");
    refused(read("vars.g = { count = 9223372036854775807, values = [0] }"), "16,384");
    valid("vars.g = { count = 2048, values = '1..4294967296' }");
    refused(read("vars.g = { count = 2049, values = '1..4294967296' }"), "65,536");
    refused(read("jugs.a = 4294967296"), "4,294,967,296");
}

#[test]
fn members_instances_and_steps() {
    valid(&jug("a = len((1..100000) + (1..100000))"));
    refused(read(&jug("a = len((1..2000000) + [0])")), "2 million");
    assert_eq!(valid(&jug("for i in 1..200, j in 1..300 do a = 1")).model.instances.len(), 60_000);
    refused(read(&jug("for i in 1..2000, j in 0..1000 do a = 1")), "2 million");
    valid(&jug("a = count(i == j for i in 1..300 for j in 1..300) / 300"));
    refused(read(&jug("a = count(i == j for i in 1..100000 for j in 1..100000)")), "200 million");
}

#[test]
fn files_chains_and_cases() {
    let endless = Source::read("big.toml", std::io::repeat(b' '), MAX_FILE_BYTES);
    refused(endless.map_err(Diagnostics::from).and_then(Document::new), "16 MiB");

    let chain = |files: usize| {
        let file = |n: usize| {
            Source::new(
                format!("{n}.toml"),
                if n == files { jug("a = 1") } else { format!("extends = '{}.toml'", n + 1) },
            )
        };
        Document::with_library(file(1), &|path| Some(file(path.file_stem()?.to_str()?.parse().ok()?)))
    };
    assert_eq!(findings(chain(32)), []);
    refused(chain(33), "32 files");

    let cases = |count| jug("a = 1") + &(0..count).map(|n| format!("\n[[cases]]\nname = '{n}'")).collect::<String>();
    assert_eq!(read(&cases(10_000)).unwrap().cases().len(), 10_000);
    refused(read(&cases(100_001)), "100,000");
}
