//! The sizes at which the engine changes its ways, such as the layer that is worth sharing between threads.
//!
//! A puzzle that the plain interpreter can check is too small to reach them. So the tests run the same program with
//! every threshold shrunk, which must change no answer.

/// Which value each [`Threshold`] takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tuning {
    #[default]
    Usual,
    Shrunk,
}

/// A size that affects only speed. It is declared beside the code that it tunes.
#[derive(Clone, Copy)]
pub struct Threshold<T> {
    pub usual: T,
    /// Small enough that a puzzle of a few hundred positions passes it.
    pub shrunk: T,
}

impl Tuning {
    #[inline]
    pub fn of<T>(self, threshold: Threshold<T>) -> T {
        match self {
            Self::Usual => threshold.usual,
            Self::Shrunk => threshold.shrunk,
        }
    }
}
