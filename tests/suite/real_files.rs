//! Specs as people really save and type them, and as chance damages them.

use std::path::Path;

use puzzlespec::diagnostic::{Code, Diagnostics, MAX_FILE_BYTES, Source};
use puzzlespec::ground::ground;
use puzzlespec::spec::Document;

use crate::front::{files, findings, read, start, valid};

fn from_bytes(bytes: &[u8]) -> Result<Document, Diagnostics> {
    Document::new(Source::read("spec.toml", bytes, MAX_FILE_BYTES)?)
}

fn standalone_puzzles() -> Vec<String> {
    let texts = files("puzzles").into_iter().map(|path| std::fs::read_to_string(path).unwrap());
    texts.filter(|text| !text.contains("extends =") && !text.contains("template =")).collect()
}

#[test]
fn line_ends_marks_and_encodings_change_nothing() {
    let model =
        |bytes: &[u8]| format!("{:?}", ground(&from_bytes(bytes).unwrap().spec(None, &[]).unwrap()).unwrap().model);
    for text in standalone_puzzles() {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let clean = model(text.as_bytes());
        assert!(model(windows.as_bytes()) == clean && model(&utf16) == clean, "{text}");
    }
}

#[test]
fn a_map_may_be_indented_padded_or_written_with_commas() {
    let with = |pieces: &str, map: &str| {
        start(&valid(&format!("board.shape = 'GRID'\n[pieces]\n{pieces}\n[start]\nmap = \"\"\"{map}\"\"\"")))
    };
    for map in ["\n\n   x .  \n   . x\n\n  ", "\tx .\n\t. x", "x,.\n.,x", "x, .,\n., x,", "x.\r\n.x\r\n"] {
        assert_eq!(with("x = 'x'", map), "a1=x b1=empty a2=empty b2=x", "{map:?}");
    }
    assert_eq!(with("t.numbers = '1..12'", " 1,\t12,\n .  0"), "a1=1 b1=12 a2=0 b2=0");
    assert_eq!(with("'cœur' = '❤️'\n'碁' = '碁'", "❤️ 碁\n. ❤️"), "a1=cœur b1=碁 a2=empty b2=cœur");
}

#[test]
fn what_is_no_text_file_is_named_as_such() {
    let code = |document| findings(document).iter().map(|found| found.code()).collect::<Vec<_>>();
    assert_eq!(code(Document::open(Path::new("puzzles"))), [Code::Io]);
    assert_eq!(code(from_bytes(b"\x7fELF\0\0")), [Code::Encoding]);
    assert_eq!(code(from_bytes(b"name = 'caf\xe9'")), [Code::Encoding]);
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    for (text, cause) in [
        ("a = 1\rb = 2", "carriage return"),
        ("name\u{a0}= 'x'", "not a plain space"),
        ("```toml\nname = 'x'", "Markdown"),
    ] {
        let found = findings(read(text));
        assert!(found.len() == 1 && found[0].message().contains(cause), "{}", Diagnostics(found).render(false));
    }
}

#[test]
fn long_lines_and_control_characters_are_shown_safely() {
    let text =
        format!("name = \"\\u001b[31m\"\njugs.a = 1\nmoves.\"\\u001b]0;\" = '{} a = b' # \u{9b}", " ".repeat(100_000));
    let found = Diagnostics(findings(read(&text)));
    let shown = found.render(false);
    assert!(shown.contains("spec.toml:3:100027") && shown.len() < 2000, "{shown}");
    let shown = shown + &Diagnostics(findings(read(&text.replace("a = b", "a = a")))).render(false);
    assert!(shown.contains("`␛]0;` can never apply") && !shown.contains(['\x1b', '\u{9b}']), "{shown}");
}

#[test]
fn a_damaged_puzzle_gives_a_model_or_diagnostics() {
    let (puzzles, mut random) = (standalone_puzzles(), fastrand::Rng::with_seed(1));
    let words = |text: &str| {
        text.split_inclusive(|character: char| !character.is_alphanumeric()).map(String::from).collect::<Vec<_>>()
    };
    let odd = ["-1", "0", "9223372036854775807", "[]", "\"\"", "é", "\\", "\t", "#", "?", "$9", "true", "{}", "@"];
    let (mut sound, mut refused) = (0, 0);
    for _ in 0..std::env::var("MUTATIONS").map_or(1000, |count| count.parse().unwrap()) {
        let mut parts = words(&puzzles[random.usize(..puzzles.len())]);
        for _ in 0..random.usize(1..3) {
            let (at, other) = (random.usize(..parts.len()), parts[random.usize(..parts.len())].clone());
            let ending = parts[at].trim_start_matches(char::is_alphanumeric).to_string();
            parts[at] = match random.u8(..4) {
                0 => String::new(),
                1 => other,
                2 => other.trim_end_matches(|character: char| !character.is_alphanumeric()).to_string() + &ending,
                _ => odd[random.usize(..odd.len())].to_string() + &ending,
            };
        }
        let text = parts.concat();
        let outcome = std::panic::catch_unwind(|| {
            read(&text)
                .and_then(|document| ground(&document.spec(None, &[])?))
                .map(drop)
                .map_err(|errors| errors.render(false))
        });
        match outcome.unwrap_or_else(|_| panic!("this spec caused a panic:\n{text}")) {
            Ok(()) => sound += 1,
            Err(shown) => {
                assert!(shown.contains("spec.toml:"), "an error points at nothing:\n{shown}");
                refused += 1;
            }
        }
    }
    assert!(sound > 100 && refused > 100, "{sound} were sound and {refused} refused");
}
