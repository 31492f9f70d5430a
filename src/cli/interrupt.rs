//! Ctrl-C: stops a search, so that it can say what it knows, and at any other time ends the process.
//!
//! The handler only raises a flag. It needs no thread, whose start would be felt in a run of two milliseconds.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::status::Status;

struct Flags {
    raised: Arc<AtomicBool>,
    ends_process: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { raised: Arc::default(), ends_process: Arc::new(true.into()) };
    // Without a handler Ctrl-C still ends the process, so a failure here needs no word.
    let _ = flag::register_conditional_shutdown(SIGINT, Status::Interrupted.code().into(), flags.ends_process.clone());
    let _ = flag::register(SIGINT, flags.raised.clone());
    flags
});

/// The flag that cancels searches.
pub fn flag() -> Arc<AtomicBool> {
    FLAGS.raised.clone()
}

pub fn raised() -> bool {
    FLAGS.raised.load(SeqCst)
}

/// While one of these lives, Ctrl-C raises the flag and the process goes on. Only the main thread makes them.
pub struct Deferred {
    before: bool,
}

pub fn defer() -> Deferred {
    Deferred { before: FLAGS.ends_process.swap(false, SeqCst) }
}

impl Drop for Deferred {
    fn drop(&mut self) {
        // After a Ctrl-C, what is known is about to be printed, and a second signal must not cut that short.
        FLAGS.ends_process.store(self.before && !raised(), SeqCst);
    }
}
