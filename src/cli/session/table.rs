//! A table with a row for each of a session's puzzles: as text, as CSV, or as lines of JSON.

use std::io::Write;
use std::time::Instant;

use super::labels::Labels;
use super::{Findings, Session};
use crate::cli::args::Format;
use crate::cli::failure::{Failure, unless_closed};
use crate::cli::input::variants::Run;
use crate::cli::output::rows::Rows;
use crate::cli::status::Status;
use crate::cli::work::{batch, interrupt};
use crate::diagnostic::{counted, grouped};
use crate::ground::{Halt, Warnings};
use crate::report::text::figures::time;
use crate::report::text::verdict;
use crate::{Limits, Stats};

/// An answer as a line of a table.
#[derive(Default)]
pub struct Row {
    /// One for each column, or fewer.
    pub figures: Vec<String>,
    pub remark: String,
}

/// An answer worded by the thread that found it, so that its puzzle need not be kept.
pub struct Worded {
    pub status: Status,
    pub status_name: &'static str,
    /// Empty unless that is the format.
    pub json: Vec<u8>,
    pub row: Row,
    pub stats: Stats,
    pub starved: bool,
    pub warnings: Warnings,
    pub listing: Listing,
}

/// Where a row goes in its table.
pub enum Listing {
    InTurn,
    Hidden,
    /// After all the others are done, in the order of these numbers.
    Ranked(Vec<f64>),
}

impl batch::Outcome for Worded {
    fn starved(&self) -> bool {
        self.starved
    }

    fn bytes(&self) -> usize {
        self.json.len()
    }
}

type Work<'a> = &'a (dyn Fn(&Run, &Limits) -> Result<Worded, Halt> + Sync);

pub fn tabulate(mut session: Session, columns: &[&str], work: Work) -> Result<Status, Failure> {
    let Session { runs, shard, format, meter, output, limits, .. } = &mut session;
    let (labels, runs, format) = (Labels::of(runs), shard.pick(runs.iter()), *format);
    // The shards' files, laid end to end, make one table.
    let has_heads = format == Format::Text || format == Format::Csv && shard.is_first();
    let mut rows = Rows::new(format, has_heads.then(|| [labels.heads(), heads(format, columns)].concat()));
    let (mut findings, mut ranked, mut done, mut expanded) = (Findings::new(limits), Vec::new(), 0, 0);
    let report = |ready: Vec<(&&Run, Result<Worded, Halt>)>, _: &_| {
        let mut written = Ok(());
        done += ready.len();
        // Every outcome counts toward the exit status, even if the reader leaves before its row.
        for (run, worded) in ready {
            let row =
                (format != Format::Json).then(|| [labels.cells(run), cells(format, columns.len(), &worded)].concat());
            let (listing, json) = match worded {
                Ok(worded) => {
                    findings.note(run, worded.status);
                    findings.warn(run, worded.warnings);
                    expanded += worded.stats.expanded;
                    (worded.listing, worded.json)
                }
                Err(halt) => {
                    written = written.and(findings.reject(output, format, run, &halt));
                    (Listing::InTurn, Vec::new())
                }
            };
            match listing {
                Listing::InTurn => {
                    rows.extend(row);
                    written = written.and_then(|()| output.writer.write_all(&json));
                }
                Listing::Ranked(rank) => ranked.push((rank, row, json)),
                Listing::Hidden => {}
            }
        }
        written?;
        rows.stream(&mut output.writer, runs.iter().map(|run| labels.cells(run)))?;
        output.flush_beside(meter)?;
        meter.batch(done, runs.len());
        Ok(())
    };
    let (began, deferred) = (Instant::now(), interrupt::defer());
    let reported = batch::run(&runs, limits, |run, limits| work(run, limits), report);
    drop(deferred);
    meter.clear();
    // A lone puzzle with a mistake has only that to show.
    if format == Format::Text && labels.heads().is_empty() && findings.status == Status::Invalid {
        output.abandon();
        return session.close(findings);
    }
    ranked.sort_by(|(a, ..), (b, ..)| a.partial_cmp(b).expect("a rank is a number"));
    unless_closed(reported.and_then(|()| {
        for (_, row, json) in ranked {
            rows.extend(row);
            output.writer.write_all(&json)?;
        }
        rows.write(&mut output.writer)
    }))?;
    if format == Format::Text {
        let (runs, nodes) = (counted(done, "run"), counted(expanded, "node"));
        unless_closed(writeln!(output.writer, "\n{runs}; {nodes} expanded in {}", time(began.elapsed())))?;
    }
    session.close(findings)
}

/// The heads after the labels. CSV has the JSON's names.
fn heads(format: Format, columns: &[&str]) -> Vec<String> {
    if format == Format::Csv {
        [&["status"], columns, &["expanded", "seconds", "remark"]]
            .concat()
            .iter()
            .map(|head| head.replace(' ', "_"))
            .collect()
    } else {
        [columns, &["nodes", "seconds"]].concat().into_iter().map(String::from).collect()
    }
}

/// The cells after the labels.
fn cells(format: Format, columns: usize, worded: &Result<Worded, Halt>) -> Vec<String> {
    let (status, remark) = match worded {
        Ok(worded) => (worded.status_name, &*worded.row.remark),
        Err(Halt::Invalid(_)) => ("invalid", "invalid"),
        Err(Halt::Stopped(limit)) => ("stopped", verdict::limit_remark(*limit)),
    };
    let mut cells = worded.as_ref().map_or(Vec::new(), |worded| worded.row.figures.clone());
    cells.resize(columns, String::new());
    let work = |Worded { stats, .. }: &Worded| [grouped(stats.expanded), format!("{:.4}", stats.elapsed.as_secs_f64())];
    cells.extend(worded.as_ref().map(work).unwrap_or_default());
    if format == Format::Csv {
        cells.iter_mut().for_each(|figure| figure.retain(|character| character != ','));
        cells.insert(0, status.into());
    }
    if format == Format::Csv || !remark.is_empty() {
        cells.push(remark.into());
    }
    cells
}
