//! Every method, each in a file of its own.

mod algebra;
mod astar;
mod beam;
mod bitmap;
mod breadth;
pub mod coordinates;
pub mod cosets;
mod course;
pub mod cover;
mod cut_offs;
mod databases;
mod exhaustive;
mod greedy;
mod group;
mod ida;
mod incumbents;
mod layers;
mod pagodas;
mod proof;
mod pushes;
mod ranked;
mod scores;
mod simple_paths;
mod subgoals;
mod textbook;
mod winning;

use super::query::Query;
use super::scheduler::strategy::Strategy;
use crate::model::Model;

/// Where two bid the same, the earlier goes first.
pub const STRATEGIES: &[&dyn Strategy] = &[
    &algebra::Algebra,
    &cover::Cover,
    &textbook::DepthFirst,
    &textbook::BreadthFirst,
    &course::Course,
    &layers::Layers,
    &breadth::Breadth,
    &astar::UniformCost,
    &simple_paths::SimplePaths,
    &exhaustive::Exhaustive,
    &proof::Proof,
    &group::Group,
    &group::Phases,
    &winning::Winning,
    &databases::Databases,
    &astar::AStar,
    &astar::Sorting,
    &ida::Ida,
    &coordinates::Coordinates,
    &subgoals::Subgoals,
    &pushes::Greedy,
    &pushes::AStar,
    &beam::Beam,
    &greedy::Greedy,
    &pagodas::Pagodas,
    &cut_offs::CutOffs,
    &cosets::Cosets,
    &bitmap::Bitmap,
    &ranked::Ranked,
];

/// Those that may answer where scores rank the solutions. The rest stop at the first goal.
const FOR_SCORES: &[&dyn Strategy] = &[&scores::BestScore, &scores::Climb, &simple_paths::SimplePaths, &proof::Proof];

/// The strategies to offer a query to.
pub fn fitting(model: &Model, query: &Query) -> &'static [&'static dyn Strategy] {
    if model.objective().is_some() && query.minds_scores() { FOR_SCORES } else { STRATEGIES }
}

/// What every strategy's file needs.
mod prelude {
    pub(super) use crate::plan::query::{Query, Search};
    pub(super) use crate::plan::scheduler::known::Known;
    pub(super) use crate::plan::scheduler::strategy::{
        Declined, Forecast, Outcome, Prepared, Refusal, Run, Step, Strategy, once,
    };
    pub(super) use crate::plan::scheduler::work::Work;
    pub(super) use crate::plan::task::Task;
    pub(super) use crate::plan::task::view::{View, at_width};
    pub(super) use crate::runtime::{Limit, Threshold};
    pub(super) use crate::successors::Packed;
}
