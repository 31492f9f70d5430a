//! One line on standard error that tells how a long job is going. Only a terminal gets it.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};

use crate::Progress;
use crate::report::text::figures::counted;
use crate::report::words::grouped;

/// A job that ends sooner shows no progress, and pays nothing for it.
const QUIET_FOR: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Meter(Option<Arc<Shared>>);

struct Shared {
    began: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    /// How much of a batch is done, such as `3 of 100 done · `.
    batch: String,
    paused: bool,
}

impl Meter {
    pub fn new() -> Self {
        Self(io::stderr().is_terminal().then(|| Arc::new(Shared { began: Instant::now(), state: Mutex::default() })))
    }

    /// What a search calls as it goes.
    pub fn listener(&self) -> Option<Arc<dyn Fn(Progress) + Send + Sync>> {
        let meter = Self(Some(self.0.clone()?));
        Some(Arc::new(move |progress| meter.draw(&describe(progress))))
    }

    pub fn batch(&self, done: usize, of: usize) {
        self.with(|state| state.batch = format!("{} of {} done  ", grouped(done), grouped(of)));
        self.draw("");
    }

    /// Takes the line away while `print` writes to the terminal. It returns with the next news.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.with(|state| {
            state.paused = true;
            state.bar.take().inspect(|bar| bar.finish_and_clear());
        });
        let printed = print();
        self.with(|state| state.paused = false);
        printed
    }

    pub fn clear(&self) {
        self.aside(|| ());
    }

    fn draw(&self, news: &str) {
        if self.0.as_ref().is_none_or(|shared| shared.began.elapsed() < QUIET_FOR) {
            return;
        }
        self.with(|state| {
            if !state.paused {
                let style = || ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
                let bar = state.bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
                bar.set_message(format!("{}{news}", state.batch));
            }
        });
    }

    fn with(&self, change: impl FnOnce(&mut State)) {
        if let Some(shared) = &self.0 {
            change(&mut shared.state.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

fn describe(progress: Progress) -> String {
    let seconds = progress.elapsed.as_secs_f64();
    let depth = progress.depth.map(|depth| format!("depth {}, ", grouped(depth))).unwrap_or_default();
    let (positions, rate) = (counted(progress.expanded, "position"), (progress.expanded as f64 / seconds) as u64);
    format!("{depth}{positions}, {} a second, {}, {seconds:.0} s", grouped(rate), ByteSize(progress.memory))
}
