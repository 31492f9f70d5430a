//! Borrows the terminal for a game, and gives it back as it was however the game ends.

use std::io::{self, Write};

use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};

use crate::cli::work::interrupt::{self, Deferred};

pub struct Terminal {
    _signals: Deferred,
}

impl Terminal {
    pub fn take() -> io::Result<Self> {
        let taken = Self { _signals: interrupt::defer_all() };
        // A panic's message would vanish with the alternate screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, cursor::Hide)?;
        Ok(taken)
    }

    /// Columns and rows. A terminal that does not know its size gets the traditional one.
    pub fn size(&self) -> (usize, usize) {
        let size = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0).unwrap_or((80, 24));
        (size.0.into(), size.1.into())
    }

    /// Replaces the screen in one write, without clearing it first, so that it does not flicker.
    pub fn draw(&self, lines: &[String]) -> io::Result<()> {
        let mut frame = Vec::new();
        for (row, line) in (0..=u16::MAX).zip(lines.iter().take(self.size().1)) {
            queue!(frame, cursor::MoveTo(0, row))?;
            frame.write_all(line.as_bytes())?;
            queue!(frame, Clear(ClearType::UntilNewLine))?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    // If the terminal has gone there is nothing to restore.
    let _ = execute!(io::stdout(), cursor::Show, EnableLineWrap, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}
