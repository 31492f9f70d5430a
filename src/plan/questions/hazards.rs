//! How easily a puzzle is lost: figures for a designer, read from the graph of all its positions and moves.

use super::Question;
use crate::model::AtGoal;
use crate::plan::task::view::at_width;
use crate::runtime::{Budget, Limit, List};
use crate::search::{Space, State, StateGraph};

pub struct Hazards {
    pub positions: u64,
    /// The positions from which no goal can be reached.
    pub lost: u64,
    /// The fewest moves to one of those.
    pub first_trap: Option<u64>,
    /// The chance of meeting a goal by picking every move at random. `None` if a position can recur on the way.
    pub luck: Option<f64>,
}

pub fn of(question: &mut Question) -> Result<Hazards, Limit> {
    let budget = question.task.budget;
    at_width!(&question.task, |view| survey(&view.generator.moves(AtGoal::PlayOn, budget), view.start(), budget))
}

fn survey<S: State>(space: &dyn Space<State = S>, start: S, budget: &Budget) -> Result<Hazards, Limit> {
    let (mut graph, mut layer_ends) = (StateGraph::new(space, start, budget)?, List::new(budget));
    while !graph.layer().is_empty() {
        layer_ends.push(graph.layer().end)?;
        graph.advance(space, AtGoal::PlayOn)?;
    }
    let mut is_winning = List::filled(false, graph.states.len(), budget)?;
    let mut backward = graph.backward()?;
    loop {
        backward.layer().iter().for_each(|&id| is_winning[id as usize] = true);
        if !backward.advance()? {
            break;
        }
    }
    drop(backward);
    // Positions are numbered in breadth-first order, so the first that is lost is a nearest one.
    let first_lost = is_winning.iter().position(|&wins| !wins);
    Ok(Hazards {
        positions: is_winning.len() as u64,
        lost: is_winning.iter().filter(|&&wins| !wins).count() as u64,
        first_trap: first_lost.map(|id| layer_ends.partition_point(|&end| end <= id) as u64),
        luck: luck(&graph, budget)?,
    })
}

#[derive(Clone, Copy)]
enum Chance {
    Unvisited,
    OnPath,
    Known(f64),
}

/// A depth-first search, in which a position's chance is the mean of its children's.
fn luck<S: State>(graph: &StateGraph<S>, budget: &Budget) -> Result<Option<f64>, Limit> {
    let mut chances = List::filled(Chance::Unvisited, graph.states.len(), budget)?;
    graph.goals.iter().for_each(|&goal| chances[goal as usize] = Chance::Known(1.0));
    // Each position of the path, how many of its children are known, and the sum of their chances.
    let mut path = List::filled((0, 0, 0.0), usize::from(!graph.is_goal(0)), budget)?;
    while let Some((id, done, sum)) = path.pop() {
        let Some(&child) = graph.children(id).get(done) else {
            if id % (1 << 16) == 0 {
                budget.poll()?;
            }
            chances[id] = Chance::Known(sum / done.max(1) as f64);
            continue;
        };
        chances[id] = Chance::OnPath;
        match chances[child as usize] {
            Chance::Known(chance) => path.push((id, done + 1, sum + chance))?,
            Chance::Unvisited => path.reserve(2)?.extend([(id, done, sum), (child as usize, 0, 0.0)]),
            Chance::OnPath => return Ok(None),
        }
    }
    Ok(if let Chance::Known(chance) = chances[0] { Some(chance) } else { None })
}
