//! What a standard stream can show.

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use crate::report::terminal::Screen;

/// A standard stream on which styles work. A Windows console must be asked to obey them.
pub fn styled<S: RawStream>(stream: S) -> AutoStream<S> {
    AutoStream::always(stream)
}

/// The width and colours that suit a standard stream.
pub fn screen(stream: &impl RawStream) -> Screen {
    let columns = || crossterm::terminal::size().ok().map(|(columns, _)| columns.into()).filter(|&columns| columns > 0);
    let color = AutoStream::choice(stream) != ColorChoice::Never;
    Screen { width: stream.is_terminal().then(|| columns().unwrap_or(80)), color }
}
