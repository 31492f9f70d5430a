//! One line on standard error that tells how a long job is going. Only a terminal gets it.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::args::LimitArgs;
use crate::cli::work::interrupt;
use crate::diagnostic::{counted, grouped};
use crate::{Limits, Progress};

/// A job that ends sooner shows no progress, and pays nothing for it.
const QUIET_FOR: Duration = Duration::from_millis(500);
/// Redrawing more often would only slow a batch of small jobs.
const REDRAW_AFTER: Duration = Duration::from_millis(80);

pub struct Meter(Option<Arc<Mutex<State>>>);

struct State {
    bar: Option<ProgressBar>,
    due: Instant,
    /// How many jobs of a batch are done, and how many it has.
    batch: Option<(usize, usize)>,
    paused: bool,
}

impl Meter {
    pub fn new() -> Self {
        let state = || State { bar: None, due: Instant::now() + QUIET_FOR, batch: None, paused: false };
        Self(io::stderr().is_terminal().then(|| Arc::new(Mutex::new(state()))))
    }

    /// The limits of the command line, with Ctrl-C and this line.
    pub fn limits(&self, args: &LimitArgs) -> Limits {
        Limits { cancel: Some(interrupt::flag()), progress: self.listener(), ..args.limits() }
    }

    /// What a search calls as it goes.
    fn listener(&self) -> Option<Arc<dyn Fn(Progress) + Send + Sync>> {
        let meter = Self(Some(self.0.clone()?));
        Some(Arc::new(move |progress| meter.draw(&describe(progress))))
    }

    pub fn batch(&self, done: usize, of: usize) {
        self.with(|state| state.batch = Some((done, of)));
        self.draw("");
    }

    /// Takes the line away while `print` writes to the terminal. It returns with the next news.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.with(|state| {
            state.paused = true;
            if let Some(bar) = state.bar.take() {
                bar.finish_and_clear();
            }
        });
        let printed = print();
        self.with(|state| state.paused = false);
        printed
    }

    pub fn clear(&self) {
        self.aside(|| ());
    }

    fn draw(&self, news: &str) {
        self.with(|state| {
            if state.paused || Instant::now() < state.due {
                return;
            }
            state.due = Instant::now() + REDRAW_AFTER;
            let batch = state.batch.map(|(done, of)| format!("{} of {} done  ", grouped(done), grouped(of)));
            let style = || ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
            let bar = state.bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
            bar.set_message(batch.unwrap_or_default() + news);
        });
    }

    fn with(&self, change: impl FnOnce(&mut State)) {
        if let Some(state) = &self.0 {
            change(&mut state.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

fn describe(progress: Progress) -> String {
    let seconds = progress.elapsed.as_secs_f64();
    let depth = progress.depth.map(|depth| format!("depth {}, ", grouped(depth))).unwrap_or_default();
    let (positions, rate) = (counted(progress.expanded, "position"), (progress.expanded as f64 / seconds) as u64);
    let bounds =
        progress.best_so_far.map(|best| format!("found {}, at least {}; ", grouped(best), grouped(progress.at_least)));
    let bounds = bounds.unwrap_or_default();
    format!("{bounds}{depth}{positions}, {} a second, {}, {seconds:.0} s", grouped(rate), ByteSize(progress.memory))
}
