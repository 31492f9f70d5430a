//! A [`Merged`] spec to a `Model`: resolves names, checks kinds, and expands every move into its instances.
//!
//! A part that fails is reported, and whatever needs it then fails in silence. So one run gives every independent
//! error, and no echo of one.

mod anywhere;
mod assemble;
mod cache;
mod declarations;
mod declare;
mod each;
mod effort;
mod errors;
mod expect;
mod expr;
mod formula;
mod level;
mod limits;
mod liveness;
mod mechanics;
mod objective;
mod position;
mod review;
mod rules;
mod scenery;
mod scramble;
mod stencil;
#[cfg(test)]
mod tests;
mod warnings;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Mistake, Span};
use crate::model::Model;
use crate::runtime::{Budget, Limit, Limits};
use crate::spec::{Alphabet, Merged};
pub(crate) use cache::Cache;
pub(crate) use declarations::{Declaration, declarations};
use declare::{Part, World, map};
pub use each::each;
use errors::{halt, report};
pub use expect::{Expect, Expected};
pub(crate) use expr::built_in_names;
pub(crate) use level::{Opening, fingerprint_of, map_writer};
pub(crate) use map::MapWriter;
pub use objective::names_objective;
use review::Reviewer;
pub(crate) use stencil::Stencil;
pub use warnings::Warnings;

/// A valid spec.
pub struct Grounded {
    /// The puzzle.
    pub model: Model,
    /// What `solve check` must find.
    pub expect: Expect,
    /// What cannot be as its author meant.
    pub warnings: Warnings,
    /// For a level: what makes the levels like it cheaply.
    pub(crate) stencil: Option<Stencil>,
    pub(crate) opening: Opening,
}

/// Why a spec gave no model.
#[derive(Clone, Debug)]
pub enum Halt {
    /// All of its independent errors.
    Invalid(Diagnostics),
    /// The budget ran out first, so it may well be valid.
    Stopped(Limit),
}

impl From<Diagnostics> for Halt {
    fn from(errors: Diagnostics) -> Self {
        // Reading a file has no other way to say that it lacks the memory.
        if errors.iter().any(|error| error.code() == Code::Stopped) {
            Self::Stopped(Limit::Memory)
        } else {
            Self::Invalid(errors)
        }
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Invalid(error.into())
    }
}

impl Halt {
    /// For a caller that set no limit, so that only the machine's memory can have run out.
    pub(crate) fn into_errors(self) -> Diagnostics {
        match self {
            Self::Invalid(errors) => errors,
            Self::Stopped(_) => {
                Diagnostic::error(Code::Stopped, "there is too little memory to compile this spec").into()
            }
        }
    }
}

/// Why some work gave no result.
#[derive(Debug)]
enum Stop {
    Error(Box<Mistake>),
    /// It depends on an error that has been reported.
    Reported,
    /// A constant has no value, so the instance does not apply.
    NoValue,
    /// A declaration must wait for another, which it uses here.
    Needs(Part, Span),
}

impl From<Mistake> for Stop {
    fn from(mistake: Mistake) -> Self {
        Self::Error(Box::new(mistake))
    }
}

type Res<T> = Result<T, Stop>;

/// Checks a spec and expands it, or gives all of its independent errors.
pub fn ground(spec: &Merged) -> Result<Grounded, Diagnostics> {
    ground_within(spec, &Cache::default(), &Budget::new(&Limits::default())).map_err(Halt::into_errors)
}

/// What the maps of a spec are made of. Its start must have no map.
pub(crate) fn alphabet(spec: &Merged) -> Result<Alphabet, Diagnostics> {
    let budget = Budget::new(&Limits::default());
    let world = World::new(spec, &budget);
    // The board may lack a size only because it lacks a level.
    let mistakes = world.take_mistakes().into_iter().filter(|mistake| mistake.code != Code::MissingKey);
    map::alphabet(&world).ok_or_else(|| report(&world, mistakes.collect()))
}

/// As [`ground`], unless the budget runs out first. The specs that use one cache must be of one document.
pub(crate) fn ground_within(spec: &Merged, cache: &Cache, budget: &Budget) -> Result<Grounded, Halt> {
    let world = World::new(spec, budget);
    let mechanics = cache.mechanics(&world);
    expr::check_definitions(&world);
    let (assembled, expect) = (assemble::assemble(&world, &mechanics), Expect::read(&world));
    let grounded = assembled.filter(|_| world.is_sound()).map(|(model, drawn)| {
        let warnings = Reviewer::review(&world, &model, &mechanics.liveness, &drawn);
        let opening = Opening { drawn, premise: mechanics.premise.clone(), calls: mechanics.opening.clone() };
        Grounded { stencil: Stencil::of(&world, &mechanics, &model, &warnings), warnings, model, expect, opening }
    });
    if matches!(world.effort.stopped(), Some(Limit::Time | Limit::Cancelled)) {
        // Freeing what was built takes a good part of the time that building it did, and the caller has none left.
        let _ = std::thread::Builder::new().spawn(move || drop(mechanics));
    }
    grounded.filter(|_| world.is_sound()).ok_or_else(|| halt(&world, world.take_mistakes()))
}
