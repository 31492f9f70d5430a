//! A spec and its overlays, as one value that is cheap to vary.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::{Diagnostics, Location, Source};
use crate::ground::{self, Grounded, Halt, Stencil, Warnings};
use crate::model::Model;
use crate::plan::{Caches, Puzzle};
use crate::runtime::{Budget, Limit, Limits};
use crate::spec::{self, Document, MAX_LEVEL_BYTES, Set};

/// How many of a file's levels are asked whether they bear a warning out.
const LEVELS_CONSULTED: usize = 32;

/// A puzzle as it is written, with any overlays. Variants share the parsed file, so they are cheap to make.
///
/// ```
/// use puzzlespec::{Limits, Spec};
///
/// let teaser = Spec::open("puzzles/teaser.toml")?;
/// let from_the_middle = teaser.set("hole", 4).compile()?;
/// let count = from_the_middle.count(&Limits::default()).result?;
/// assert_eq!(count.solutions, 1550u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Spec {
    shared: Arc<Shared>,
    /// A place in the document's cases.
    case: Option<usize>,
    sets: Vec<Set>,
}

/// What all the variants of one file have in common.
struct Shared {
    document: Arc<Document>,
    mechanics: ground::Cache,
    last_level: Mutex<Option<Arc<Checked>>>,
    caches: Arc<Caches>,
}

/// A level that was checked in full, with the `set`s that it was under.
struct Checked {
    sets: Vec<Set>,
    stencil: Stencil,
}

impl Spec {
    /// Reads a file, those that it extends, and its levels. To read a string, use [`str::parse`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::of(Document::open(path.as_ref())?).with_levels(None)
    }

    /// This spec with a case for each level of a file, in place of its own, as `--levels FILE` does it.
    ///
    /// Whatever changes how the file is read, such as `levels.line` or the board's size, must be [`set`](Self::set) first.
    pub fn levels(&self, path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        self.with_levels(Some(Source::open(path.as_ref(), MAX_LEVEL_BYTES)?))
    }

    /// The names of the file's cases, in order.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = &str> {
        self.document().cases().iter().map(|case| case.name())
    }

    /// One of the file's cases, as `--case` picks it.
    pub fn case(&self, name: &str) -> Result<Self, Diagnostics> {
        let case = self.document().case(name)?;
        Ok(Self { case: self.document().cases().element_offset(case), ..self.clone() })
    }

    /// This spec with one more key overlaid, as `--set KEY=VALUE` does it.
    ///
    /// `key` is a param or a dotted path, after a `+` if it declares a new name; `value` is TOML, or else a string.
    /// [`compile`](Self::compile) checks them.
    #[must_use]
    pub fn set(&self, key: &str, value: impl Display) -> Self {
        self.with([Set { flag: "--set", key: key.into(), value: value.to_string() }])
    }

    /// Checks the spec and makes it a puzzle, or gives all of its independent errors.
    pub fn compile(&self) -> Result<Puzzle, Diagnostics> {
        Ok(self.puzzle(self.model(&Limits::default()).map_err(Halt::into_errors)?.0))
    }

    /// What is valid but cannot be as its author meant, such as a move that can never apply.
    pub fn warnings(&self) -> Result<Diagnostics, Diagnostics> {
        let limits = Limits::default();
        let grounded = self.ground(&limits).map_err(Halt::into_errors)?;
        self.confirm(grounded.warnings, &limits).map_err(|limit| Halt::Stopped(limit).into_errors())
    }

    pub(crate) fn of(document: impl Into<Arc<Document>>) -> Self {
        let (mechanics, last_level, caches) = Default::default();
        let shared = Arc::new(Shared { document: document.into(), mechanics, last_level, caches });
        Self { shared, case: None, sets: Vec::new() }
    }

    /// Makes cases of the `given` levels, or else of those that the spec names, if it does.
    pub(crate) fn with_levels(&self, given: Option<Source>) -> Result<Self, Diagnostics> {
        let names_levels = self.document().names_levels() || self.sets.iter().any(|set| set.key.starts_with("levels"));
        if given.is_none() && !names_levels {
            return Ok(self.clone());
        }
        let (rules, keeps_cases) = (self.document().spec(None, &self.sets)?.undrawn(), given.is_none());
        let Some(file) = given.map_or_else(|| self.document().level_file(&rules), |file| Ok(Some(file)))? else {
            return Ok(self.clone());
        };
        let document = self.document().with_levels(&rules, &ground::alphabet(&rules)?, file, keeps_cases)?;
        Ok(Self { sets: self.sets.clone(), ..Self::of(document) })
    }

    pub(crate) fn puzzle(&self, model: Model) -> Puzzle {
        Puzzle::new(model, self.shared.caches.clone())
    }

    pub(crate) fn document(&self) -> &Document {
        &self.shared.document
    }

    pub(crate) fn sets(&self) -> &[Set] {
        &self.sets
    }

    /// The file's own puzzle, with no case and no overlay.
    pub(crate) fn base(&self) -> Self {
        Self { case: None, sets: Vec::new(), ..self.clone() }
    }

    fn picked_case(&self) -> Option<&spec::Case> {
        self.case.map(|case| &self.document().cases()[case])
    }

    pub(crate) fn case_name(&self) -> Option<&str> {
        self.picked_case().map(spec::Case::name)
    }

    /// Where an editor shows this puzzle's answer.
    pub(crate) fn heading(&self) -> Location {
        self.document().heading(self.picked_case())
    }

    /// Every puzzle of the file, under the same `set`s: its own, unless it is a template, and then its cases.
    pub(crate) fn puzzles(&self) -> impl Iterator<Item = Self> {
        self.sampled(1)
    }

    /// The same with only every `stride`th case.
    fn sampled(&self, stride: usize) -> impl Iterator<Item = Self> {
        let own = (!self.document().is_template()).then_some(None);
        let cases = (0..self.document().cases().len()).step_by(stride).map(Some);
        own.into_iter().chain(cases).map(|case| Self { case, ..self.clone() })
    }

    /// A later value for a key takes the place of an earlier one.
    pub(crate) fn with(&self, sets: impl IntoIterator<Item = Set>) -> Self {
        let mut spec = self.clone();
        for set in sets {
            spec.sets.retain(|earlier| earlier.key != set.key);
            spec.sets.push(set);
        }
        spec
    }

    pub(crate) fn without(&self, is_dropped: impl Fn(&Set) -> bool) -> Self {
        Self { sets: self.sets.iter().filter(|set| !is_dropped(set)).cloned().collect(), ..self.clone() }
    }

    /// What its case and its `set`s lay over the file, as the keys of one case.
    pub(crate) fn overlays(&self) -> toml::Table {
        self.document().overlays(self.picked_case(), &self.sets).unwrap_or_default()
    }

    pub(crate) fn merged(&self) -> Result<spec::Merged, Diagnostics> {
        self.document().spec(self.picked_case(), &self.sets)
    }

    pub(crate) fn ground(&self, limits: &Limits) -> Result<Grounded, Halt> {
        self.ground_within(&Budget::new(limits))
    }

    /// The same without its `[expect]`, which is far quicker for a level that is like the last.
    pub(crate) fn model(&self, limits: &Limits) -> Result<(Model, Warnings), Halt> {
        let map = self.picked_case().and_then(|case| self.document().lone_map(case));
        let kept = || self.shared.last_level.lock().unwrap_or_else(PoisonError::into_inner);
        let last = kept().clone().filter(|last| last.sets == self.sets);
        if let Some(like) = last.zip(map).and_then(|(last, (map, _))| last.stencil.with_map(map)) {
            return Ok(like);
        }
        let Grounded { model, warnings, stencil, .. } = self.ground(limits)?;
        if let Some(stencil) = stencil.filter(|stencil| map.is_some_and(|(_, span)| span == stencil.span)) {
            *kept() = Some(Arc::new(Checked { sets: self.sets.clone(), stencil }));
        }
        Ok((model, warnings))
    }

    fn ground_within(&self, budget: &Budget) -> Result<Grounded, Halt> {
        ground::ground_within(&self.merged()?, &self.shared.mechanics, budget)
    }

    /// Those of this puzzle's warnings that the file's other puzzles bear out. Most have none, and pay nothing.
    pub(crate) fn confirm(&self, mut warnings: Warnings, limits: &Limits) -> Result<Diagnostics, Limit> {
        // Levels share their rules, so a few from all through the file will do, and a long one costs no more.
        let (cases, budget) = (self.document().cases().len(), Budget::new(limits));
        let stride = if self.document().has_levels() { cases.div_ceil(LEVELS_CONSULTED) } else { 1 };
        for other in self.sampled(stride).filter(|other| other.case != self.case) {
            if !warnings.may_be_cleared() {
                break;
            }
            budget.poll()?;
            match other.ground_within(&budget) {
                Ok(other) => warnings.clear_by(&other.warnings),
                Err(Halt::Invalid(_)) => {}
                Err(Halt::Stopped(limit)) => return Err(limit),
            }
        }
        Ok(Diagnostics(warnings.diagnostics()))
    }
}

/// Reads a spec from its text. What it extends is looked for from the current folder.
impl FromStr for Spec {
    type Err = Diagnostics;

    fn from_str(text: &str) -> Result<Self, Diagnostics> {
        Self::of(Document::new(Source::new("<spec>", text))?).with_levels(None)
    }
}
