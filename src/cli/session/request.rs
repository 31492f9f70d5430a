//! What a command asks of a session, and the runs that this comes to.

use std::path::PathBuf;

use itertools::Itertools;

use crate::cli::args::{Format, LimitArgs, OutputArgs, QuestionArgs, Shard, SpecArgs};
use crate::cli::failure::{Failure, usage};
use crate::cli::input::variants::{self, Run};
use crate::cli::input::{ask, find};
use crate::cli::output::Output;
use crate::ground::Halt;
use crate::{Limits, Spec};

pub struct Request<'a> {
    pub spec: &'a SpecArgs,
    /// The files and folders after the first.
    pub more: &'a [PathBuf],
    pub each: &'a [String],
    pub shard: Option<Shard>,
    /// Whether a file stands for its cases as well as its own puzzle. A template always does.
    pub every_case: bool,
    pub output: &'a OutputArgs,
    pub limits: &'a LimitArgs,
    pub formats: &'a [Format],
    /// The command or option that needs a goal, if one does.
    pub needs_goal: Option<&'static str>,
}

impl QuestionArgs {
    pub fn request<'a>(&'a self, formats: &'a [Format], needs_goal: Option<&'static str>) -> Request<'a> {
        let Self { spec, more, each, shard, output, limits } = self;
        Request { spec, more, each, shard: *shard, every_case: false, output, limits, formats, needs_goal }
    }
}

impl Request<'_> {
    fn runs(&self, spec: &Spec, limits: &Limits) -> Result<Vec<Run>, Halt> {
        let is_many = variants::is_many(spec) || self.every_case && spec.case_name().is_none();
        variants::runs(if is_many { variants::puzzles(spec)? } else { vec![spec.clone()] }, self.each, limits)
    }

    /// The runs of one file, their output, and whether they are many.
    pub(super) fn one_file(&self, format: Format, limits: &Limits) -> Result<(Vec<Run>, Output, bool), Failure> {
        let mut spec = self.spec.open()?;
        if format.is_picture() {
            let picture = format!("`--format {}`", format.name());
            variants::require_one(&spec, &picture)?;
            if !self.each.is_empty() || self.shard.is_some() {
                let message = format!("{picture} takes one puzzle, so not `--each` or `--shard`");
                return Err(usage(message, "pick one with `--set` or `--case`").into());
            }
        }
        if self.spec.ask {
            spec = ask::interview(&spec, format == Format::Text, limits)?;
        }
        let many = variants::is_many(&spec) || !self.each.is_empty() || self.every_case || self.shard.is_some();
        Ok((self.runs(&spec, limits)?, Output::open(self.output, spec.document().files())?, many))
    }

    pub(super) fn several_files(&self, format: Format, limits: &Limits) -> Result<(Vec<Run>, Output, bool), Failure> {
        if format.is_picture() || self.spec.ask {
            let what = if self.spec.ask { "`--ask`".into() } else { format!("`--format {}`", format.name()) };
            return Err(usage(format!("{what} takes one puzzle, so not several files"), "name one file").into());
        }
        let paths = std::iter::once(self.spec.path().into()).chain(self.more.iter().cloned()).collect_vec();
        let found = find::specs(&paths, &[], &self.spec.overlays()?, limits)?;
        let mut runs = Vec::new();
        for find::File { name, spec } in &found.files {
            let own = spec.clone().map_err(Halt::from).and_then(|spec| self.runs(&self.spec.pick(&spec)?, limits));
            let own = own.unwrap_or_else(|halt| vec![Run::of(Err(halt))]);
            let file = Some(name.as_str().into());
            runs.extend(own.into_iter().map(|run| Run { file: file.clone(), ..run }));
        }
        Ok((runs, Output::open(self.output, found.paths())?, true))
    }
}
