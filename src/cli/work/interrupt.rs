//! Ctrl-C: stops a search, so that it can say what it knows, and at any other time ends the process.
//!
//! Either way the process dies by the signal in the end. A shell goes on with its loop after a child that only exits.
//! The handler raises flags and needs no thread, whose start would be felt in a run of two milliseconds.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::flag;

struct Flags {
    cancel: Arc<AtomicBool>,
    /// The signal that has asked the process to end, or 0.
    signal: Arc<AtomicUsize>,
    ends_at_once: Arc<AtomicBool>,
    deferrals: Mutex<usize>,
}

impl Flags {
    /// Without a handler the signal still ends the process, so a failure here needs no word.
    fn register(&self, signal: i32) {
        let _ = flag::register_conditional_default(signal, self.ends_at_once.clone());
        let _ = flag::register_usize(signal, self.signal.clone(), signal as usize);
        let _ = flag::register(signal, self.cancel.clone());
    }
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags {
        cancel: Arc::default(),
        signal: Arc::default(),
        ends_at_once: Arc::new(true.into()),
        deferrals: Mutex::new(0),
    };
    flags.register(SIGINT);
    flags
});

/// Sets the handler, so that Ctrl-C does the same in every phase, even if the process was started with it ignored.
pub fn listen() {
    LazyLock::force(&FLAGS);
}

/// The flag that cancels searches.
pub fn flag() -> Arc<AtomicBool> {
    FLAGS.cancel.clone()
}

pub fn raised() -> bool {
    FLAGS.signal.load(SeqCst) != 0
}

/// Dies by the signal that was caught, or else by SIGINT. Windows has no such death, so there this returns.
pub fn die() {
    if cfg!(unix) {
        let signal = if raised() { FLAGS.signal.load(SeqCst) as i32 } else { SIGINT };
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

/// While one of these lives, Ctrl-C raises the flag and the process goes on.
pub struct Deferred(());

pub fn defer() -> Deferred {
    let mut deferrals = FLAGS.deferrals.lock().unwrap_or_else(PoisonError::into_inner);
    *deferrals += 1;
    FLAGS.ends_at_once.store(false, SeqCst);
    Deferred(())
}

/// As `defer`, and for `kill` too: for work that must be tidied up, such as a temporary file or a borrowed terminal.
pub fn defer_all() -> Deferred {
    static OTHERS: LazyLock<()> = LazyLock::new(|| {
        TERM_SIGNALS.iter().filter(|&&signal| signal != SIGINT).for_each(|&signal| FLAGS.register(signal));
    });
    LazyLock::force(&OTHERS);
    defer()
}

impl Drop for Deferred {
    fn drop(&mut self) {
        let mut deferrals = FLAGS.deferrals.lock().unwrap_or_else(PoisonError::into_inner);
        *deferrals -= 1;
        // After a Ctrl-C, what is known is about to be printed, and a second signal must not cut that short.
        FLAGS.ends_at_once.store(*deferrals == 0 && !raised(), SeqCst);
    }
}
