//! Makes a level of a deal, and finds as few of its figures as it takes to judge it.
//!
//! Every level is read back from its own map and searched as `check` would search it, however it was come by.

use super::dealer::{Deal, Dealer};
use crate::cli::commands::rate::{COLUMNS, Figures, Formula, Known, Stage};
use crate::cli::levels::paste;
use crate::cli::work::allowance::Allowance;
use crate::ground::{Grounded, Halt, MapWriter, Opening};
use crate::model::{Model, Position};
use crate::{Limits, Spec};

/// What the user wants of a level.
pub struct Wish {
    pub condition: Option<Formula>,
    pub best: Option<Formula>,
    /// Whether the output has every column, and not only an `[expect]`.
    pub shows_all: bool,
}

/// The greater is the better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Merit {
    /// How many stages of figures it had without failing the condition.
    stages: usize,
    /// Minus its gap to the condition.
    nearness: f64,
    /// The number of `--best`.
    pub score: f64,
}

impl Merit {
    pub fn meets_condition(self) -> bool {
        self.nearness == 0.0
    }
}

impl Wish {
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.condition.iter().chain(&self.best).flat_map(Formula::columns)
    }

    fn reads(&self, stage: Stage) -> bool {
        self.columns().any(|column| Stage::OF[column] == stage)
    }

    pub fn merit(&self, stages: usize, row: &[Option<f64>], known: &Known) -> Merit {
        let gap = self.condition.as_ref().map_or(0.0, |condition| condition.gap(row, known));
        let score = self.best.as_ref().and_then(|best| best.value(row)).unwrap_or(f64::NEG_INFINITY);
        Merit { stages, nearness: -gap, score }
    }
}

/// A deal that can be solved, and is not solved already.
#[derive(Clone)]
pub struct Level {
    pub deal: Deal,
    pub map: toml::Value,
    pub spec: Spec,
    pub fingerprint: u64,
    pub figures: Figures,
    pub merit: Merit,
}

/// What came of judging some deals.
#[derive(Default)]
pub struct Trial {
    pub level: Option<Level>,
    /// How many were searched.
    pub tries: usize,
    /// How many of those had a figure that mattered out of reach.
    pub doubts: usize,
    pub starved: bool,
}

pub struct Judge<'a> {
    pub spec: &'a Spec,
    pub model: &'a Model,
    pub opening: &'a Opening,
    pub writer: &'a MapWriter,
    pub dealer: &'a Dealer<'a>,
    pub wish: &'a Wish,
    /// Whether a level must be one that the start's calls leave as it is, so that its map shows where play begins.
    pub is_settled: bool,
    pub allowance: Allowance<'a>,
}

impl Judge<'_> {
    pub fn position(&self, deal: &Deal) -> Position {
        Position(deal[..self.model.cells.len()].into())
    }

    /// The deal that the start's calls make of this one, if they only move its tokens, as gravity does.
    pub fn settled(&self, mut deal: Deal) -> Option<Deal> {
        if self.is_settled {
            let position = self.opening.settled(self.model, self.position(&deal))?;
            deal[..self.model.cells.len()].copy_from_slice(position.values());
        }
        self.dealer.could_deal(&deal).then_some(deal)
    }

    /// `limits` are for each search. The work is added to the trial.
    pub fn level(&self, deal: Deal, limits: &Limits, trial: &mut Trial) -> Option<Level> {
        let map = self.writer.map(self.model, &deal)?;
        let spec = paste::redrawn(self.spec, self.model, &map);
        let grounded = spec.ground(&self.in_time(limits));
        trial.doubts += usize::from(matches!(grounded, Err(Halt::Stopped(_))));
        let grounded = grounded.ok().filter(|grounded| self.reads_back(&deal, grounded))?;
        let (fingerprint, puzzle) = (grounded.opening.fingerprint(&grounded.model)?, spec.puzzle(grounded.model));
        let (mut figures, mut merit) = (Figures::default(), None);
        for (passed, stage) in Stage::ALL.into_iter().enumerate() {
            if stage == Stage::Length || self.wish.reads(stage) {
                figures.find(stage, &spec, &puzzle, &self.in_time(limits));
            }
            merit = figures
                .moves
                .filter(|&moves| moves > 0)
                .map(|_| self.wish.merit(passed, &figures.values(), &figures.known));
            if !merit.is_some_and(Merit::meets_condition) {
                break;
            }
        }
        trial.tries += 1;
        trial.starved |= figures.starved;
        let matters = |name: &&str| *name == "moves" || self.wish.columns().any(|it| COLUMNS[it] == *name);
        if figures.out_of_reach.iter().any(matters) {
            trial.doubts += 1;
            return None;
        }
        Some(Level { deal, map, spec, fingerprint, figures, merit: merit? })
    }

    /// Adds the figures that the output shows.
    pub fn complete(&self, level: &mut Level, limits: &Limits) {
        let Ok(puzzle) = level.spec.compile() else { return };
        for stage in Stage::ALL {
            if self.wish.shows_all || stage == Stage::Solutions || self.wish.reads(stage) {
                level.figures.find(stage, &level.spec, &puzzle, &self.in_time(limits));
            }
        }
    }

    /// The limits for a search that must end with the whole run.
    pub fn in_time(&self, limits: &Limits) -> Limits {
        Limits { time: self.allowance.left().time, ..limits.clone() }
    }

    /// Whether a map has made the deal that it was drawn for. A map that draws its own board may not have, where the
    /// blank round its pieces is sky.
    fn reads_back(&self, deal: &Deal, Grounded { model, opening, .. }: &Grounded) -> bool {
        let cells = self.model.cells.len();
        model.names(&opening.drawn).eq(self.model.names(&self.position(deal)))
            && paste::level(model, &opening.drawn)[cells..] == deal[cells..]
            && (!self.is_settled || model.start == opening.drawn)
    }
}
