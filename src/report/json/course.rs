//! What a course asks to see, as JSON: the lists of a search, and the test of an estimate.

use serde::Serialize;

use super::position::{Keys, Shown};
use crate::model::{Cost, Position};
use crate::plan::{EstimateTest, Overestimate, Plunge, TraceNode, TraceStep};

#[derive(Serialize)]
pub(super) struct Lists<'a> {
    taken: Shown<'a>,
    #[serde(flatten)]
    node: Node<'a>,
    open: Vec<Shown<'a>>,
    open_nodes: Vec<Node<'a>>,
    closed: Vec<Shown<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth_limit: Option<u64>,
}

#[derive(Serialize)]
struct Node<'a> {
    parent: Option<Shown<'a>>,
    #[serde(flatten)]
    costs: Option<Costs>,
}

#[derive(Serialize)]
struct Costs {
    g: Cost,
    h: Cost,
    f: Cost,
}

impl<'a> Lists<'a> {
    pub(super) fn of(step: &'a TraceStep, keys: &'a Keys) -> Self {
        let shown = |list: &'a [Position]| list.iter().map(|position| keys.position(position)).collect();
        let node = |node: &'a TraceNode| Node {
            parent: node.parent.as_ref().map(|parent| keys.position(parent)),
            costs: node.costs.map(|costs| Costs { g: costs.g, h: costs.h, f: costs.f }),
        };
        Self {
            taken: keys.position(&step.taken),
            node: node(&step.taken_node),
            open: shown(&step.open),
            open_nodes: step.open_nodes.iter().map(node).collect(),
            closed: shown(&step.closed),
            depth_limit: step.depth_limit,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Estimate<'a> {
    admissible: bool,
    consistent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_admissible: Option<Witness<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_consistent: Option<Witness<'a>>,
}

#[derive(Serialize)]
struct Witness<'a> {
    position: Shown<'a>,
    estimate: u64,
    cost: Cost,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Shown<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_estimate: Option<u64>,
}

impl<'a> Estimate<'a> {
    pub(super) fn of(test: &'a EstimateTest, keys: &'a Keys) -> Self {
        let witness = |position, estimate, cost| Witness {
            position: keys.position(position),
            estimate,
            cost,
            next: None,
            next_estimate: None,
        };
        let too_high =
            |Overestimate { position, estimate, cost }: &'a Overestimate| witness(position, *estimate, *cost);
        let too_steep = |Plunge { position, estimate, next, next_estimate, cost }: &'a Plunge| Witness {
            next: Some(keys.position(next)),
            next_estimate: Some(*next_estimate),
            ..witness(position, *estimate, Cost::from(*cost))
        };
        Self {
            admissible: test.is_admissible(),
            consistent: test.is_consistent(),
            not_admissible: test.overestimate.as_ref().map(too_high),
            not_consistent: test.plunge.as_ref().map(too_steep),
        }
    }
}
