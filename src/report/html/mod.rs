//! Pictures as one self-contained page.

use std::io::{self, Write};

use super::picture::Picture;

/// Writes a whole page.
pub fn write(_out: &mut dyn Write, _picture: &Picture) -> io::Result<()> {
    todo!()
}
