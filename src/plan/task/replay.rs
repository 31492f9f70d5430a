//! Turns a path of packed positions into a solution, by playing it on the model.
//!
//! The tables only suggest each step. The plain interpreter applies it, and must come to the same position,
//! so a fault in a fast path stops the program instead of printing a wrong solution.

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::view::codes;
use crate::model::{AtGoal, CellId, Metric, Model, Position, Reader, Solution, Step, Value};
use crate::runtime::{Budget, Limit};
use crate::successors::{Generator, Packed};
use crate::table::Transition;

const UNPOLLED_WORDS: usize = 1 << 12;
const DISAGREE: &str = "the tables and the interpreter agree on every move";

pub struct Replay<'a, S: Packed> {
    pub budget: &'a Budget,
    pub model: &'a Model,
    pub generator: &'a Generator<S>,
}

impl<S: Packed> Replay<'_, S> {
    pub fn solution(&self, origin: &Position, path: &[S]) -> Result<Solution, Limit> {
        let mut solution = Solution::new(origin.clone());
        let mut position = origin.clone();
        let (mut links, mut instances) = (Vec::new(), Vec::new());
        for (number, pair) in path.windows(2).enumerate() {
            // A short solution is shown even if a limit comes just as it is found.
            if number * self.generator.table().layout.words() >= UNPOLLED_WORDS && number % 16 == 0 {
                self.budget.poll()?;
            }
            assert!(self.plays_on() || !self.model.is_goal(&position), "a solution ends at its first goal");
            self.links(&pair[0], &pair[1], &mut links)?;
            let (mut cost, mut landed, mut from) = (1, None, pair[0].clone());
            for (transition, result) in links.drain(..) {
                let step = self
                    .step_like(&self.generator.table().transitions[transition], &position, &from, &result)
                    .expect(DISAGREE);
                assert!(
                    instances.is_empty() || landed.is_some() && landed == step.stepped.map(|(from, _)| from),
                    "{DISAGREE}"
                );
                landed = step.stepped.map(|(_, to)| to);
                cost = if self.model.metric == Metric::Step { step.cost } else { cost };
                instances.push(step.instance);
                (position, from) = (step.position, result);
            }
            solution.push(&instances, cost);
            instances.clear();
        }
        assert!(self.model.is_goal(&position), "a solution ends at a goal");
        solution.score = self.model.score(&position);
        Ok(solution)
    }

    fn plays_on(&self) -> bool {
        self.model.at_goal() == AtGoal::PlayOn
    }

    /// The transitions of the move between two positions, each with its result: the cheapest step, or the shortest
    /// chain.
    fn links(&self, from: &S, to: &S, links: &mut Vec<(usize, S)>) -> Result<(), Limit> {
        if self.model.metric == Metric::Piece {
            // A search from the goal may have run a last chain through a nearer goal.
            let chain =
                self.chain(from, |end| end == to).or_else(|| self.chain(from, |end| self.generator.is_goal(end)));
            links.extend(chain.expect(DISAGREE));
            return Ok(());
        }
        let mut cheapest = None;
        self.generator.steps_among(from, self.budget, self.candidates(from, to), |transition, next, cost| {
            if next == *to && cheapest.is_none_or(|(least, _)| cost < least) {
                cheapest = Some((cost, transition));
            }
            true
        });
        // A limit can cut a move's calls short.
        let (_, transition) = cheapest.ok_or_else(|| self.budget.poisoned().expect(DISAGREE))?;
        links.push((transition, to.clone()));
        Ok(())
    }

    /// For each band of 64 transitions, those that may lead from one position to the other. Making every child of a
    /// wide position is slow, so there they are only those that write a cell in which the two differ.
    fn candidates(&self, from: &S, to: &S) -> impl Fn(usize) -> u64 {
        let table = self.generator.table();
        let differing = (from.words().len() > 2 && !table.has_rules()).then(|| {
            let (from, to) = (self.generator.unpack(from), self.generator.unpack(to));
            table.layout.cells().find(|cell| from[cell.index()] != to[cell.index()]).expect("a move changes a cell")
        });
        move |band| {
            let Some(cell) = differing else { return u64::MAX };
            let writes = |transition: &Transition| transition.change(cell).is_some() || !transition.residue.is_empty();
            let band = table.transitions[64 * band..].iter().take(64);
            band.enumerate().map(|(bit, transition)| u64::from(writes(transition)) << bit).sum()
        }
    }

    /// The shortest chain to a position that `ends` accepts, passing no goal that would end play.
    fn chain(&self, from: &S, ends: impl Fn(&S) -> bool) -> Option<Vec<(usize, S)>> {
        // Each stop is a position and where the piece stands, with the stop before it and the transition between.
        let mut stops: IndexMap<(S, Option<CellId>), (usize, usize), foldhash::fast::FixedState> = IndexMap::default();
        stops.insert((from.clone(), None), (0, 0));
        let mut current = 0;
        while let Some(((state, landed), _)) = stops.get_index(current).map(|(stop, link)| (stop.clone(), link)) {
            if current == 0 || landed.is_some() && (self.plays_on() || !self.generator.is_goal(&state)) {
                let mut last = None;
                self.generator.steps(&state, self.budget, |transition, next, _| {
                    let (left, entered) = self.generator.table().transitions[transition].stepped.unzip();
                    if current == 0 || left == landed {
                        last = ends(&next).then(|| (transition, next.clone()));
                        stops.entry((next, entered)).or_insert((current, transition));
                    }
                    last.is_none()
                });
                if let Some(last) = last {
                    let earlier =
                        std::iter::successors(Some(current), |&stop| Some(stops[stop].0)).take_while(|&stop| stop != 0);
                    let mut chain = vec![last];
                    chain.extend(
                        earlier
                            .filter_map(|stop| stops.get_index(stop))
                            .map(|((state, _), (_, transition))| (*transition, state.clone())),
                    );
                    chain.reverse();
                    return Some(chain);
                }
            }
            current += 1;
        }
        None
    }

    /// Whether a position is the packed `result`, given one that is the packed `from`. On a large board it would be
    /// slow to pack every cell again, so only those that differ are.
    fn is_result(&self, before: &Position, from: &S, after: &Position, result: &S) -> bool {
        let table = self.generator.table();
        if !self.model.blocks.is_empty() {
            return codes(after, table, self.model).is_some_and(|codes| self.generator.pack(&codes) == *result);
        }
        let mut expected: SmallVec<[u64; 8]> = self.generator.laid_out(from, SmallVec::from_slice);
        for (cell, (old, new)) in before.values().iter().zip(after.values()).enumerate() {
            if old != new {
                let field = &table.layout.fields()[cell];
                let Some(code) = field.code_of(*new) else { return false };
                field.set(&mut expected, code);
            }
        }
        self.generator.laid_out(result, |words| *words == *expected)
    }

    /// The model's step that does what a transition did. A transition of a slide stands for every look-alike block.
    fn step_like(&self, transition: &Transition, before: &Position, from: &S, result: &S) -> Option<Step> {
        let model = self.model;
        let agrees =
            |id| model.apply(before, id).ok().filter(|step| self.is_result(before, from, &step.position, result));
        let sample = &model.instances[transition.instance.index()];
        let Some(way) = sample.slide else { return agrees(transition.instance) };
        let is_moved = |block| transition.changes.iter().any(|(cell, _)| before.cell(*cell) == Value::Block(block));
        let alike = model.instance_ids().filter(|id| {
            let instance = &model.instances[id.index()];
            instance.entry == sample.entry
                && instance.slide.is_some_and(|slide| slide.by == way.by && (way.by == (0, 0) || is_moved(slide.block)))
        });
        alike
            .filter_map(agrees)
            .filter(|step| transition.stepped.is_none() || step.stepped == transition.stepped)
            .min_by_key(|step| step.cost)
    }
}
