//! Warns of a level that its file has already, turned, mirrored or recoloured.

use super::Job;
use crate::cli::input::find::File;
use crate::cli::levels::twins::Twins;
use crate::{Code, Diagnostic, Limits, Spec, ground};

/// The file that is being checked.
#[derive(Default)]
pub struct Repeats<'a>(Option<Reading<'a>>);

struct Reading<'a> {
    file: &'a File,
    /// Its puzzles that are still to come, in this shard or any other.
    rest: Box<dyn Iterator<Item = Spec> + 'a>,
    twins: Twins,
}

impl<'a> Repeats<'a> {
    /// Jobs must come in order.
    pub fn warning(&mut self, job: &Job<'a>, fingerprint: Option<u64>, limits: &Limits) -> Option<Diagnostic> {
        let (spec, whole) = (job.spec.as_ref().ok()?, job.file.spec.as_ref().ok()?);
        self.0.take_if(|reading| !std::ptr::eq(reading.file, job.file));
        let begin = || Reading { file: job.file, rest: Box::new(whole.puzzles()), twins: Twins::default() };
        let Reading { rest, twins, .. } = self.0.get_or_insert_with(begin);
        // Other shards have checked those in between, and the warnings must be those of the whole run.
        for other in rest.take_while(|other| other.case_name() != spec.case_name()) {
            if let Some(fingerprint) = other.merged().ok().as_ref().and_then(ground::fingerprint_of) {
                twins.add(fingerprint, other);
            }
        }
        let warning = twins.of(fingerprint?, spec, limits).and_then(|earlier| repeat(spec, earlier));
        twins.add(fingerprint?, spec.clone());
        warning
    }
}

/// A case that draws no map of its own is a variant and not a level.
fn repeat(later: &Spec, earlier: &Spec) -> Option<Diagnostic> {
    let map = |spec: &Spec| spec.merged().ok()?.location(&["start", "map"]);
    let own = map(later).filter(|own| Some(own) != map(&later.base()).as_ref())?;
    let other = earlier.case_name().map_or("the file's own puzzle".into(), |name| format!("`{name}`"));
    let message = format!("`{}` is the same level as {other}, up to symmetry", later.case_name()?);
    let mut warning = Diagnostic::warning(Code::SameLevel, message).with_label(own, "this one");
    if let Some(first) = map(earlier) {
        warning = warning.with_label(first, "the first");
    }
    Some(warning.with_help("it differs at most by a turn, a mirror or its colours: change one, or take it out"))
}
