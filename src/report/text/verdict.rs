//! The sentences that state an answer. Text, JSON and pictures all quote these, so they cannot disagree.

use super::figures::time;
use crate::diagnostic::{counted, grouped};
use crate::model::{CellId, Cost, Model, Solution};
use crate::plan::{Count, EstimateTest, Exploration, Reason, Stats, Stopped, Verdict};
use crate::report::proof::{self, Explanation};
use crate::report::words::plain;
use crate::runtime::Limit;

/// An answer in words: a headline, and the sentences that follow it.
#[derive(Default)]
pub struct Wording {
    pub headline: String,
    pub paragraphs: Vec<String>,
}

/// How long a solution is: `6 moves`, or `22 moves at a cost of 5`.
pub fn length(moves: u64, cost: Cost) -> String {
    let length = counted(moves, "move");
    if cost == Cost::from(moves) { length } else { format!("{length} at a cost of {}", grouped(cost)) }
}

/// The same with its score, if it has one: `6 moves, with a score of 3`.
pub fn merit(moves: u64, cost: Cost, score: Option<i64>) -> String {
    length(moves, cost) + &score.map(|score| format!(", with a score of {score}")).unwrap_or_default()
}

/// The solution to show: the one that was asked for, or the best that a search had when it stopped.
pub fn solution(result: &Result<Verdict, Stopped>) -> Option<&Solution> {
    match result {
        Ok(Verdict::Solved { solution, .. }) => Some(solution),
        Ok(Verdict::Unsolvable(_)) => None,
        Err(stop) => stop.solution.as_deref(),
    }
}

pub fn verdict(model: &Model, result: &Result<Verdict, Stopped>) -> Wording {
    match result {
        Ok(Verdict::Solved { solution, best }) => {
            let merit = merit(solution.moves() as u64, solution.cost(), solution.score());
            let rank = if *best { ", the best possible" } else { "; there may be a better solution" };
            Wording { headline: format!("Solved in {merit}{rank}"), paragraphs: Vec::new() }
        }
        Ok(Verdict::Unsolvable(Reason::Proof(proof))) => {
            Wording { headline: "No solution".into(), paragraphs: Explanation::of(model, proof).paragraphs }
        }
        Ok(Verdict::Unsolvable(why)) => {
            Wording { headline: "No solution".into(), paragraphs: vec![reason(model, why)] }
        }
        Err(stop) => stopped(stop),
    }
}

/// Why there is no solution.
pub fn reason(model: &Model, reason: &Reason) -> String {
    match reason {
        Reason::Exhausted => "Every line of play was ruled out: none leads to a goal.".into(),
        Reason::NoMove => "The start is no goal, and no move applies to it.".into(),
        Reason::Proof(proof) => Explanation::of(model, proof).paragraphs.join(" "),
        Reason::ValueOutOfReach { cell, values } => proof::out_of_reach(model, CellId::new(*cell), values),
        Reason::GoalNeverHolds => "No position at all meets the goal.".into(),
        Reason::GoalOutOfReach => "The goal needs a value in some cell that no sequence of moves can put there.".into(),
        Reason::GoalContradictsWhen => {
            let when = model.goal.as_ref().and_then(|goal| goal.when_text.as_deref()).unwrap_or("when");
            format!(
                "What the goal places contradicts its condition, `{}`. To drop the condition, add \
                 `--set goal.when=true`; and if the other cells must be empty, `--set goal.fill=empty`.",
                plain(when.trim())
            )
        }
    }
}

/// The reason in a few words, for a table.
pub fn reason_remark(reason: &Reason) -> &'static str {
    match reason {
        Reason::GoalContradictsWhen => "no solution without `--set goal.when=true`",
        _ => "no solution",
    }
}

/// The end of a list of solutions, which `--limit` may have cut short.
pub fn listed(solutions: u64, max_moves: Option<u64>, cut_short: bool) -> String {
    let found = match max_moves {
        None => counted(solutions, "best solution"),
        Some(moves) => format!("{} within {}", counted(solutions, "solution"), counted(moves, "move")),
    };
    if cut_short { format!("{found} listed, as many as --limit allows") } else { found }
}

pub fn stopped(stop: &Stopped) -> Wording {
    if let Some(positions) = stop.positions {
        let (positions, depth) = (counted(positions, "position"), counted(stop.by_depth.len() - 1, "move"));
        let rest = if stop.limit == Limit::Moves { "there are more" } else { "there may be more" };
        let paragraphs = vec![format!("The search was {}; {rest}.", limit_remark(stop.limit))];
        return Wording { headline: format!("{positions} within {depth} of the start"), paragraphs };
    }
    let Some(solution) = &stop.solution else {
        return Wording { headline: "Stopped with no verdict".into(), paragraphs: vec![stop_reason(stop)] };
    };
    let paragraphs = vec![format!("The search was {}.", limit_remark(stop.limit))];
    Wording { headline: format!("Found {}", solution_so_far(solution, stop)), paragraphs }
}

fn solution_so_far(solution: &Solution, stop: &Stopped) -> String {
    let (moves, at_least) = (solution.moves() as u64, stop.at_least);
    if solution.score().is_some() {
        return format!("a solution of {}; there may be a better one", merit(moves, solution.cost(), solution.score()));
    }
    let bounds_moves = stop.none_within.is_some_and(|none| Cost::from(none) + 1 == at_least);
    let verb = if solution.cost() == Cost::from(moves) && bounds_moves { "has" } else { "costs" };
    format!("a solution of {}; a best one {verb} at least {}", length(moves, solution.cost()), grouped(at_least))
}

/// Why a search stopped, and what it knew by then.
pub fn stop_reason(stop: &Stopped) -> String {
    format!("The search was {}.", stop_remark(stop))
}

/// Why there is not even a puzzle to search.
pub fn compiling_stopped(limit: Limit) -> String {
    format!("Compiling the spec was {}.", limit_remark(limit))
}

pub fn limit_remark(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "stopped at the time limit",
        Limit::Memory => "stopped at the memory limit",
        Limit::Nodes => "stopped at the node limit",
        Limit::Moves => "stopped at the move limit",
        Limit::Cascade => "stopped at a move whose rules ran a million times",
        Limit::Cancelled => "interrupted",
    }
}

/// As `stop_reason`, for a table.
pub fn stop_remark(stop: &Stopped) -> String {
    let limit = limit_remark(stop.limit);
    if let Some(solution) = &stop.solution {
        return format!("{limit}, having found {}", solution_so_far(solution, stop));
    }
    let reached = stop.positions.map(|positions| format!("reached {}", counted(positions, "position")));
    let none = stop.none_within.map(|moves| format!("found none within {}", counted(moves, "move")));
    let known: Vec<String> = reached.into_iter().chain(none).collect();
    if known.is_empty() { limit.into() } else { format!("{limit}, having {}", known.join(" and ")) }
}

pub fn count(count: &Count, is_ordered: bool) -> Wording {
    let Some((moves, cost)) = count.best else {
        return Wording { headline: "0 solutions".into(), paragraphs: vec!["No line of play leads to a goal.".into()] };
    };
    let all = match &count.all {
        Some(all) if *all == count.solutions => None,
        Some(all) if !is_ordered => {
            Some(format!("Best or not, and in every order, there are {} ways to reach a goal.", grouped(all)))
        }
        Some(all) => Some(format!("Best or not, there are {} ways to reach a goal.", grouped(all))),
        None if count.recurs => Some("Positions can recur, so longer solutions are not counted.".into()),
        None => Some("The space is too large for longer solutions to be counted.".into()),
    };
    let headline = format!("{}, of {}", counted(&count.solutions, "best solution"), merit(moves, cost, count.score));
    Wording { headline, paragraphs: Vec::from_iter(all) }
}

pub fn exploration(space: &Exploration, test: Option<&EstimateTest>) -> Wording {
    let mut paragraphs =
        vec![format!("{} and {}.", counted(space.goals, "goal"), counted(space.dead_ends, "dead end"))];
    if let Some(winning) = space.winning {
        paragraphs.push(format!("{} can still be solved.", counted(winning, "position")));
    }
    if let Some(lost @ 1..) = space.lost() {
        let lost = counted(lost, "lost position");
        paragraphs.push(format!("That leaves {lost}; a dead end is one that has no move either."));
    }
    if let Some(symmetries) = &space.symmetries {
        paragraphs.push(match u8::try_from(symmetries) {
            Ok(1) => "No symmetry was found that keeps the rules, the start and the goal.".into(),
            _ => format!("Every count is up to {} symmetries of the puzzle.", grouped(symmetries)),
        });
    }
    if let Some((_, moves)) = &space.hardest {
        paragraphs.push(format!("The hardest position is {} from a goal.", counted(moves, "move")));
    }
    if let Some(test) = test {
        paragraphs.push(estimate(test).into());
    }
    let (positions, depth) = (counted(space.positions(), "position"), counted(space.depth(), "move"));
    Wording { headline: format!("{positions}, the farthest {depth} from the start"), paragraphs }
}

fn estimate(test: &EstimateTest) -> &'static str {
    match (test.is_admissible(), test.is_consistent()) {
        (true, true) => "The estimate is admissible and consistent.",
        (true, false) => "The estimate is admissible, but not consistent.",
        (false, true) => "The estimate is consistent, but not admissible.",
        (false, false) => "The estimate is neither admissible nor consistent.",
    }
}

pub fn work(stats: &Stats) -> String {
    format!("{} expanded in {} ({})", counted(stats.expanded, "node"), time(stats.elapsed), stats.search)
}
