//! `solve new`: lists the catalogue, or writes one of its puzzles to a file.

use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use crate::cli::failure::{Failure, cannot_write, usage};
use crate::cli::input::catalogue::Entry;
use crate::cli::output::{Output, files};
use crate::cli::status::Status;
use crate::diagnostic::closest;
use crate::report::text::figures;
use crate::{Code, Diagnostic};

pub fn run(name: Option<&str>) -> Result<Status, Failure> {
    let mut output = Output::stdout();
    match name {
        Some(name) => writeln!(output.writer, "Wrote {0}. Solve it with `solve {0}`.", write(name)?)?,
        None => list(&mut output.writer)?,
    }
    output.finish()?;
    Ok(Status::Success)
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    let mut rows = Vec::new();
    for (family, entries) in &Entry::all().iter().chunk_by(|entry| entry.family()) {
        for (place, entry) in entries.enumerate() {
            let title = entry.document().spec(None, &[]).ok().and_then(|spec| spec.written("name"));
            rows.push(vec![
                if place == 0 { family } else { "" }.into(),
                entry.name().into(),
                title.unwrap_or_default(),
            ]);
        }
    }
    figures::table(out, "", &rows)?;
    writeln!(out, "\n`solve new NAME` writes one to NAME.toml, such as `solve new teaser`.")
}

/// Gives the name of the file written.
fn write(name: &str) -> Result<String, Diagnostic> {
    let entry = Entry::named(Path::new(name)).ok_or_else(|| {
        let names = Entry::all().iter().map(Entry::name).collect_vec();
        let near = closest(name, names.iter().copied()).or(names.iter().copied().find(|other| other.contains(name)));
        let help = near.map_or("`solve new` lists them".into(), |near| format!("did you mean `{near}`?"));
        usage(format!("there is no built-in puzzle `{name}`"), help)
    })?;
    let document = entry.document();
    let text = if document.files().len() > 1 { document.flattened() } else { entry.source().text().into() };

    let file = format!("{}.toml", entry.name());
    let path = Path::new(&file);
    match files::create(path, text.as_bytes()) {
        Ok(()) => Ok(file),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Err(Diagnostic::error(Code::Io, format!("there is a `{file}` here already"))
                .with_help("rename or remove it first"))
        }
        Err(error) => Err(cannot_write(path, &error)),
    }
}
