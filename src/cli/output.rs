//! Where results go: standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use itertools::Itertools;
use tempfile::NamedTempFile;

use super::args::{Format, OutputArgs};
use super::failure::{Failure, cannot_write, usage};
use super::interrupt::{self, Deferred};
use crate::Diagnostic;
use crate::report::terminal::Screen;

/// The second may lead to a log that is being appended to, which must not be replaced.
const STANDARD_OUTPUT: [&str; 2] = ["-", "/dev/stdout"];
const BUFFER_BYTES: usize = 64 << 10;
/// Results that come in a stream are gathered for no longer than this.
const FLUSH_EVERY: Duration = Duration::from_millis(20);

impl Format {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no format is hidden").get_name().into()
    }
}

impl OutputArgs {
    /// The format asked for, which must be one that the command has.
    pub fn format(&self, offered: &[Format]) -> Result<Format, Diagnostic> {
        let names = || offered.iter().map(|format| format.name()).join(", ");
        let extension = self.output.as_deref().and_then(Path::extension).map(|extension| extension.to_string_lossy());
        let format = match (self.json.then_some(Format::Json).or(self.format), extension) {
            (Some(format), _) => format,
            (None, Some(extension)) => Format::from_str(&extension, true).map_err(|_| {
                usage(format!("`.{extension}` names no format"), format!("add `--format` with one of: {}", names()))
            })?,
            (None, None) => Format::Text,
        };
        if offered.contains(&format) {
            Ok(format)
        } else {
            Err(usage(format!("this cannot be written as {}", format.name()), format!("its formats are: {}", names())))
        }
    }
}

pub struct Output {
    pub screen: Screen,
    pub writer: BufWriter<Sink>,
    flushed: Option<Instant>,
    abandoned: bool,
}

pub enum Sink {
    Stdout(io::Stdout),
    /// A device or a pipe, which a rename would replace.
    Direct(File),
    /// Renamed into place at the end. Ctrl-C waits for that, or it would leave this file behind.
    Staged {
        file: NamedTempFile,
        target: PathBuf,
        _interrupt: Deferred,
    },
}

impl Output {
    fn new(sink: Sink, screen: Screen) -> Self {
        Self { screen, writer: BufWriter::with_capacity(BUFFER_BYTES, sink), flushed: None, abandoned: false }
    }

    pub fn stdout() -> Self {
        Self::new(Sink::Stdout(io::stdout()), screen(&io::stdout()))
    }

    /// Opens the destination before any search, so that a bad path costs no waiting. It may be none of `inputs`.
    pub fn open<'a>(args: &OutputArgs, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self, Diagnostic> {
        let Some(path) = args.output.as_ref().filter(|path| !STANDARD_OUTPUT.map(Path::new).contains(&path.as_path()))
        else {
            return Ok(Self::stdout());
        };
        // Resolved, so that a symbolic link is written through, not replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        if inputs.into_iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
            return Err(usage(
                format!("`-o` would overwrite `{}`, which this command reads", path.display()),
                "name another file",
            ));
        }
        let sink = match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => File::create(path).map(Sink::Direct),
            existing => {
                let _interrupt = interrupt::defer();
                stage(&target, existing.ok()).map(|file| Sink::Staged { file, target, _interrupt })
            }
        };
        let sink = sink.map_err(|error| cannot_write(path, &error))?;
        Ok(Self::new(sink, Screen::default()))
    }

    /// Lets the reader have what is written: at once on a terminal, and otherwise without a system call for each line.
    pub fn flush_soon(&mut self) -> io::Result<()> {
        if self.screen.width.is_none() && self.flushed.is_some_and(|flushed| flushed.elapsed() < FLUSH_EVERY) {
            return Ok(());
        }
        self.flushed = Some(Instant::now());
        self.writer.flush()
    }

    pub fn is_file(&self) -> bool {
        matches!(self.writer.get_ref(), Sink::Staged { .. })
    }

    /// There is nothing to write after all, so an old file must stay.
    pub fn abandon(&mut self) {
        self.abandoned = true;
    }

    /// Puts a file in its place. After Ctrl-C, or if this is never called, the old file stays as it was.
    pub fn finish(mut self) -> Result<(), Failure> {
        // The verdict is known by now, and a reader that has left does not change it.
        self.writer
            .flush()
            .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
        if let (Sink::Staged { file, target, .. }, _) = self.writer.into_parts()
            && !(self.abandoned || interrupt::raised())
        {
            file.persist(&target).map_err(|error| cannot_write(&target, &error.error))?;
        }
        Ok(())
    }
}

/// The width and colours that suit a standard stream.
pub fn screen(stream: &impl RawStream) -> Screen {
    let columns = || crossterm::terminal::size().ok().map(|(columns, _)| columns.into()).filter(|&columns| columns > 0);
    let color = AutoStream::choice(stream) != ColorChoice::Never;
    Screen { width: stream.is_terminal().then(|| columns().unwrap_or(80)), color }
}

/// A temporary file beside `target`, with the permissions of the file that it replaces or of a new one.
pub fn stage(target: &Path, replaced: Option<fs::Metadata>) -> io::Result<NamedTempFile> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    replaced.map_or(Ok(()), |replaced| file.as_file().set_permissions(replaced.permissions()))?;
    Ok(file)
}

impl Sink {
    fn inner(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Direct(file) => file,
            Self::Staged { file, .. } => file.as_file_mut(),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}
