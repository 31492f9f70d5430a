//! Where results go: standard output, or a file that appears whole or not at all.

pub mod files;
pub mod progress;
pub mod rows;

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anstream::ColorChoice;
use same_file::Handle;

use crate::Diagnostic;
use crate::cli::args::OutputArgs;
use crate::cli::failure::{Failure, cannot_write, unless_closed, usage};
use crate::cli::screen::{screen, styled};
use crate::cli::work::interrupt;
use crate::report::terminal::Screen;
use files::Target;
use progress::Meter;

/// The most bytes that a puzzle may write while it waits for its turn at the output.
const MOST_HELD: usize = 16 << 20;
const BUFFER_BYTES: usize = 64 << 10;
/// Results that come in a stream are gathered for no longer than this.
const FLUSH_EVERY: Duration = Duration::from_millis(20);

pub struct Output {
    pub screen: Screen,
    pub writer: BufWriter<Sink>,
    flushed: Option<Instant>,
    abandoned: bool,
}

pub enum Sink {
    /// A standard stream, a device or a pipe.
    Stream(Box<dyn Write + Send>),
    /// What will take the place of `target` at the end.
    Draft { file: File, target: PathBuf },
    /// What will be copied to another output. `None` once it has outgrown `MOST_HELD`.
    Held(Option<Vec<u8>>),
}

impl Output {
    fn new(sink: Sink, screen: Screen) -> Self {
        Self { screen, writer: BufWriter::with_capacity(BUFFER_BYTES, sink), flushed: None, abandoned: false }
    }

    pub fn stdout() -> Self {
        Self::new(Sink::Stream(Box::new(styled(io::stdout()))), screen(&io::stdout()))
    }

    /// An output in memory, for a puzzle that runs ahead of its turn.
    pub fn held(screen: Screen) -> Self {
        Self { screen, writer: BufWriter::new(Sink::Held(Some(Vec::new()))), flushed: None, abandoned: false }
    }

    /// What was written to a held output, unless that was too much.
    pub fn into_held(self) -> Option<Vec<u8>> {
        match self.writer.into_inner() {
            Ok(Sink::Held(bytes)) => bytes,
            _ => None,
        }
    }

    /// Opens the destination before any search, so that a bad path costs no waiting. It may be none of `inputs`.
    pub fn open<'a>(args: &OutputArgs, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self, Diagnostic> {
        let Some(path) = args.output.as_deref().filter(|&path| path != "-") else { return Ok(Self::stdout()) };
        // Only plain files are compared, since opening a pipe would wait for its other end.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        if let existing @ Some(_) = handle(path) {
            if existing == Handle::stdin().ok() || inputs.into_iter().any(|input| handle(input) == existing) {
                let message = format!("`-o` would overwrite `{}`, which this command reads", path.display());
                return Err(usage(message, "name another file"));
            }
            // The shell has this file open, and only its own descriptor knows where the next line belongs.
            if existing == Handle::stdout().ok() {
                return Ok(Self::stdout());
            }
            if existing == Handle::stderr().ok() {
                return Ok(Self::new(Sink::Stream(Box::new(io::stderr())), screen(&io::stderr())));
            }
        }
        if path == "/dev/stdout" {
            return Ok(Self::stdout());
        }
        let sink = files::target(path).and_then(|target| match target {
            Target::Stream => File::options().append(true).open(path).map(|file| Sink::Stream(Box::new(file))),
            Target::File(target) => files::draft(&target).map(|file| Sink::Draft { file, target }),
        });
        let screen = Screen { width: None, color: ColorChoice::global() == ColorChoice::Always };
        Ok(Self::new(sink.map_err(|error| cannot_write(path, &error))?, screen))
    }

    /// Lets the reader have what is written: at once on a terminal, and otherwise without a system call for each line.
    pub fn flush_soon(&mut self) -> io::Result<()> {
        if self.screen.width.is_none() && self.flushed.is_some_and(|flushed| flushed.elapsed() < FLUSH_EVERY) {
            return Ok(());
        }
        self.flushed = Some(Instant::now());
        self.writer.flush()
    }

    /// Lets the reader have what is written, with the progress line out of its way.
    pub fn flush_beside(&mut self, meter: &Meter) -> io::Result<()> {
        if self.writer.buffer().is_empty() { Ok(()) } else { meter.aside(|| self.writer.flush()) }
    }

    pub fn is_file(&self) -> bool {
        matches!(self.writer.get_ref(), Sink::Draft { .. })
    }

    /// There is nothing to write after all, so an old file must stay.
    pub fn abandon(&mut self) {
        self.abandoned = true;
    }

    /// Puts a file in its place. After Ctrl-C, or if this is never called, the old file stays as it was.
    pub fn finish(mut self) -> Result<(), Failure> {
        unless_closed(self.writer.flush())?;
        if let (Sink::Draft { mut file, target }, _) = self.writer.into_parts()
            && !(self.abandoned || interrupt::raised())
        {
            file.rewind()
                .and_then(|()| files::replace(&target, file))
                .map_err(|error| cannot_write(&target, &error))?;
        }
        Ok(())
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.write(bytes),
            Self::Draft { file, .. } => file.write(bytes),
            Self::Held(Some(held)) if held.len() + bytes.len() <= MOST_HELD => held.write(bytes),
            Self::Held(held) => {
                *held = None;
                Err(io::ErrorKind::StorageFull.into())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.flush(),
            Self::Draft { .. } | Self::Held(_) => Ok(()),
        }
    }
}
