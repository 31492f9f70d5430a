//! Reads the options' values. Each error says what to write instead.

use std::num::NonZeroUsize;
use std::time::Duration;

use bytesize::ByteSize;

/// More threads than any machine has cores is a slip, and could exhaust the system's.
const MOST_THREADS: usize = 4096;

pub fn time(text: &str) -> Result<Duration, &'static str> {
    // Lower case, since `1M` would be a month.
    humantime::parse_duration(&text.to_lowercase()).map_err(|_| "write a number and a unit, such as `30s` or `5min`")
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    text.parse::<ByteSize>().map(|size| size.0).map_err(|_| "write a number and a unit, such as `2G` or `512MiB`")
}

pub fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= MOST_THREADS);
    threads.ok_or_else(|| format!("write a number from 1 to {MOST_THREADS}"))
}
