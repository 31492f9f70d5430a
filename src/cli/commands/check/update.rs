//! `check --update`: writes the figures found into the specs.

use std::fs;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use itertools::Itertools;

use super::edit::{self, Amendment};
use super::expect::{Figures, Tested, at};
use super::report::Checked;
use crate::cli::failure::cannot_write;
use crate::cli::levels::paste;
use crate::cli::output::files::{self, Target};
use crate::cli::status::Status;
use crate::ground::{Expect, Expected};
use crate::{Code, Diagnostic, Location, Spec};

/// Where the figures that a puzzle expects are written.
fn locations(expect: &Expect) -> impl Iterator<Item = &Location> {
    let Expect { solvable: _, score, moves, cost, solutions, positions, depth } = expect;
    [at(score), at(moves), at(cost), at(solutions), at(positions), at(depth)].into_iter().flatten()
}

/// Whether they all stand in this file. A database of levels is not rewritten.
pub fn is_in_file(expect: &Expect, file: &str) -> bool {
    locations(expect).all(|location| location.file() == file)
}

/// Whether a puzzle expects nothing yet. Its `expect` says "solvable" even if nobody wrote that.
pub fn is_blank(spec: &Spec, expect: &Expect) -> bool {
    locations(expect).next().is_none() && spec.merged().is_ok_and(|merged| merged.written("expect.solvable").is_none())
}

/// What must change for `expect` to say what was found.
pub fn amendments(expect: &Expect, found: &Figures, is_blank: bool) -> Vec<Amendment> {
    fn text<T: ToString>(expected: &Option<Expected<T>>) -> Option<String> {
        expected.as_ref().map(|expected| expected.value.to_string())
    }
    let Expect { solvable, score, moves, cost, solutions, positions, depth } = expect;
    let written = [text(solvable), text(score), text(moves), text(cost), text(solutions), text(positions), text(depth)];
    let mut amendments = Vec::new();
    for ((key, figure), written) in found.named().into_iter().zip(written) {
        let is_of_a_solution = matches!(key, "score" | "moves" | "cost");
        let is_wanted = match key {
            _ if written.is_some() => true,
            "cost" => false,
            "solutions" => is_blank && found.solvable == Some(true),
            _ => is_blank,
        };
        if found.solvable == Some(false) && is_of_a_solution {
            amendments.extend(written.map(|_| Amendment { key, value: None }));
        } else if is_wanted && !figure.is_empty() && written.as_ref() != Some(&figure) {
            amendments.push(Amendment { key, value: Some(paste::figure(&figure)) });
        }
    }
    amendments
}

/// Rewrites a file once for all its cases. Those that it amends no longer fail, unless it cannot be written.
pub fn record(file: &str, cases: &mut [Checked]) {
    let amended = cases.iter().filter(|case| !case.tested.amendments.is_empty());
    let amended = amended.map(|case| (case.case, &case.tested.amendments[..])).collect_vec();
    if amended.is_empty() {
        return;
    }
    let written = rewrite(Path::new(file), &amended);
    for Checked { tested, .. } in cases.iter_mut().filter(|case| !case.tested.amendments.is_empty()) {
        match &written {
            Ok(()) => forgive(tested),
            Err(error) => {
                tested.amendments.clear();
                tested.note(Status::Invalid, error.clone());
            }
        }
    }
}

fn forgive(tested: &mut Tested) {
    tested.diagnostics.retain(|diagnostic| diagnostic.code() != Code::Expectation);
    if tested.status == Status::Failed {
        let is_stopped = tested.diagnostics.iter().any(|diagnostic| diagnostic.code() == Code::Stopped);
        tested.status = if is_stopped { Status::Stopped } else { Status::Success };
    }
}

fn rewrite(path: &Path, amended: &[(Option<&str>, &[Amendment])]) -> Result<(), Diagnostic> {
    let refusal = |why: &str| Diagnostic::error(Code::Io, format!("cannot update `{}`: {why}", path.display()));
    let failure = |error| cannot_write(path, &error);
    let Target::File(target) = files::target(path).map_err(failure)? else {
        return Err(refusal("it is no plain file"));
    };
    let bytes = fs::read(&target).map_err(failure)?;
    let (text, encoding, _) = UTF_8.decode(&bytes);
    let text = edit::amend(&text, amended).ok_or_else(|| {
        refusal("its layout is beyond this command").with_help("write each case under `[[cases]]`, or edit it by hand")
    })?;
    // Written back in the encoding that it came in, behind the same byte order mark.
    let mark = encoding_rs::Encoding::for_bom(&bytes).map_or(0, |(_, length)| length);
    let mut contents = bytes[..mark].to_vec();
    match encoding {
        _ if encoding == UTF_16LE => contents.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ if encoding == UTF_16BE => contents.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => contents.extend(text.bytes()),
    }
    files::replace(&target, &contents[..]).map_err(failure)
}
