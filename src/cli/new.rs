//! `solve new`: the catalogue, which is built into the binary as plain data that no other command touches.

use std::io::{self, Write};
use std::path::Path;

use include_dir::{Dir, DirEntry, File, include_dir};
use itertools::Itertools;

use super::failure::{Failure, cannot_write, usage};
use super::files;
use super::output::Output;
use super::status::Status;
use crate::diagnostic::{Source, closest};
use crate::report::text::figures;
use crate::spec::Document;
use crate::{Code, Diagnostic};

static CATALOGUE: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles");

/// One built-in puzzle. Its file's name is unique, whatever the folder.
struct Entry(&'static File<'static>);

impl Entry {
    fn all() -> Vec<Self> {
        fn within(folder: &'static Dir) -> Vec<Entry> {
            let files = folder.entries().iter().filter_map(DirEntry::as_file);
            let specs = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "toml"));
            specs.map(Entry).chain(folder.dirs().flat_map(within)).collect()
        }
        within(&CATALOGUE)
    }

    fn name(&self) -> &'static str {
        self.0.path().file_stem().and_then(|name| name.to_str()).expect("the catalogue's names are text")
    }

    fn family(&self) -> &'static str {
        self.0.path().parent().and_then(Path::to_str).unwrap_or("")
    }

    fn source(&self) -> Source {
        Source::new(self.0.path().to_string_lossy(), self.0.contents_utf8().expect("the catalogue is UTF-8"))
    }

    fn document(&self) -> Document {
        let find = |path: &Path| find(path.file_stem()?.to_str()?).map(|entry| entry.source());
        Document::with_library(self.source(), &find).expect("the catalogue is valid")
    }
}

fn find(name: &str) -> Option<Entry> {
    Entry::all().into_iter().find(|entry| entry.name().eq_ignore_ascii_case(name))
}

/// The built-in puzzle that a name such as `teaser`, `teaser.toml` or `pegs/english` stands for.
pub fn built_in(name: &Path) -> Option<&'static str> {
    find(name.file_stem()?.to_str()?).map(|entry| entry.name())
}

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
    let entry = built_in(Path::new(name)).and_then(find).ok_or_else(|| {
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
