//! Pictures as SVG.

use std::io::{self, Write};

use super::picture::Picture;

/// Writes a whole SVG file.
pub fn write(_out: &mut dyn Write, _picture: &Picture) -> io::Result<()> {
    todo!()
}
