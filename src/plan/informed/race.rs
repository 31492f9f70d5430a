//! What `auto` does for the fewest moves once a short plain search has failed: three searches take turns.
//!
//! | search | wins where |
//! |---|---|
//! | breadth first, from both ends if it can, without dead positions | estimates are weak: discs, boxes, twisty puzzles |
//! | IDA* | estimates are strong and few routes meet: tiles, pancakes |
//! | A* | estimates are strong and many routes meet: several pieces that walk |
//!
//! Nothing in the transitions says which it will be. So each turn goes to the search that expects to rule out the next
//! number of moves most cheaply, and the others cost next to nothing once they fall behind. All three give the first
//! best solution in instance order, so it does not matter who wins, nor what an earlier case has left on the shelf.

use std::cell::OnceCell;
use std::sync::Arc;

use super::ladder::Ladder;
use super::pace::Pace;
use crate::analysis::Quotient;
use crate::heuristic::Heuristic;
use crate::model::AtGoal;
use crate::plan::job::Job;
use crate::plan::solve::Found;
use crate::plan::swept::is_ripe;
use crate::plan::symmetric::Folding;
use crate::plan::{Reason, SolveOptions};
use crate::runtime::Limit;
use crate::search::ida::Round;
use crate::search::{AStar, Beam, Bidirectional, Distance, Outcome};
use crate::successors::{Generator, Moves, NodeCost, Packed};

/// The most goals that a search starts backward from.
const MOST_GOALS: usize = 1 << 12;
/// What keeping a child takes in each search, if it takes 1 in IDA*.
const BREADTH_CHILD: u64 = 3;
const ASTAR_CHILD: u64 = 24;
/// Breadth-first search always gets one node in this many, since only it ends on every finite space.
const LEAST_SHARE: u64 = 128;
/// It gets one in this many while IDA* has no tables, or grows more slowly than this for each move. The space may then
/// be small, or its routes may meet often; either way the search will do better than its pace foresees.
const FAIR_SHARE: u64 = 3;
const SLOW_GROWTH: f64 = 1.5;
/// A turn may always take this many nodes, unless they are slow ones.
const SHORTEST_TURN: u64 = if cfg!(test) { 16 } else { 1 << 14 };
/// When breadth-first search runs out of memory, IDA* goes on if its next round is within this multiple of all so far.
const WORTH_GOING_ON: u64 = 256;
/// Depth-first search begins again each time, so it waits until it can have this many times the nodes.
const PLUNGE_GROWTH: u64 = 4;
/// Beams start at the first width, and widen to the second even if they come no nearer.
const BEAM_WIDTHS: (usize, usize) = (16, 1 << 12);

type Estimator<'a, S> = Box<dyn Fn(&S) -> Option<Distance> + 'a>;

type Classes<'a, S> = Quotient<'a, Moves<'a, S>>;

struct Race<'a, S: Packed> {
    job: &'a Job<'a, S>,
    max_moves: Option<u64>,
    shortest_turn: u64,
    space: &'a Moves<'a, S>,
    folding: &'a Folding<'a, S>,
    classes: &'a Classes<'a, S>,
    /// The reversed space, and the goals.
    backward: Option<(&'a Classes<'a, S>, Vec<S>)>,
    breadth: Option<Bidirectional<'a, S>>,
    /// What breadth-first search has been allowed, or `None` once it has run out of memory.
    breadth_nodes: Option<u64>,
    /// Until it has passed this many nodes, its pace is foreseen from the first plain try.
    foreseen: u64,
    breadth_pace: Pace,
    sweep_is_due_at: Option<u64>,
    ida_pace: Pace,
    ida_spent: u64,
    astar: Option<AStar<'a, Moves<'a, S>, Estimator<'a, S>>>,
    /// `None` if A* is out of the race.
    astar_pace: Option<Pace>,
}

impl<S: Packed> Job<'_, S> {
    /// The fewest moves; or with `options.any`, perhaps more. A plain search has spent `tried` nodes to no end.
    pub fn race(&self, options: SolveOptions, tried: u64) -> Result<Found<S>, Limit> {
        let pruned = OnceCell::new();
        let (folding, backward) = (self.folding_for_first_ways(), self.backward(MOST_GOALS));
        let reversed = backward.as_ref().map(|(generator, _)| folding.of(generator.moves(AtGoal::PlayOn, self.budget)));
        let moves = |generator| Generator::moves(generator, AtGoal::Stop, self.budget);
        let spaces_of = |generator| (moves(generator), folding.of(moves(generator)));
        let (pruned_spaces, spaces) = (OnceCell::new(), spaces_of(self.generator));
        let ends = if backward.is_some() { 2 } else { 1 };
        let mut race = Race {
            job: self,
            max_moves: options.max_moves,
            shortest_turn: SHORTEST_TURN.min(self.nodes_worth_a_proof()),
            space: &spaces.0,
            folding: &folding,
            classes: &spaces.1,
            backward: reversed.as_ref().zip(backward.as_ref().map(|(_, goals)| goals.clone())),
            breadth: None,
            breadth_nodes: Some(0),
            foreseen: ends * tried,
            breadth_pace: Pace::default(),
            sweep_is_due_at: self.table().has_equal_costs().then(|| self.nodes_before_a_sweep(backward.is_some())),
            ida_pace: Pace::default(),
            ida_spent: 0,
            astar: None,
            astar_pace: self.table().has_equal_costs().then(Pace::default),
        };
        race.breadth_pace.record(0, 1);
        race.breadth_pace.record(ends * self.budget.cleared().unwrap_or(0), ends * tried);

        if !self.is_studied(options)
            && let Some(found) = race.breadth_turn(self.nodes_worth_a_study())?
        {
            return Ok(found);
        }
        let mut ladder = self.ladder()?;
        if let Some(generator) = self.pruned(ladder.as_ref())? {
            let (space, classes) = pruned_spaces.get_or_init(|| spaces_of(pruned.get_or_init(|| generator)));
            (race.space, race.classes, race.breadth, race.breadth_nodes) = (space, classes, None, Some(0));
        }
        if let Some(ladder) = ladder.as_ref().filter(|ladder| options.any && ladder.estimate().mean() > 0.0)
            && let Some(found) = race.beams(ladder.estimate())?
        {
            return Ok(found);
        }
        ladder.take_if(|ladder| !ladder.estimate().is_informative());
        // From one end, a search through classes need not find the first solution, so it may have no rival.
        if ladder.is_none() && backward.is_none() {
            folding.fold();
        }
        if let Some(found) = ladder.as_ref().map_or(Ok(None), |ladder| race.dive(ladder.estimate()))? {
            return Ok(found);
        }
        let mut plunged = tried;
        loop {
            // With an estimate the turns depend on what ran before, and the answer must not.
            if let Some(nodes) = race.breadth_nodes.filter(|&nodes| ladder.is_none() && nodes > PLUNGE_GROWTH * plunged)
            {
                plunged = nodes;
                if let Some(found) = self.plunge(options, nodes)? {
                    return Ok(found);
                }
            }
            if let Some(found) = race.turn(ladder.as_mut())? {
                return super::within(options.max_moves.filter(|_| ladder.is_some()), found);
            }
        }
    }
}

impl<'a, S: Packed> Race<'a, S> {
    /// The fewest moves that have not been ruled out.
    fn floor(&self) -> u64 {
        self.job.budget.cleared().map_or(0, |moves| moves + 1)
    }

    /// How many nodes IDA* expands in the time that another search takes for so many.
    fn in_ida_nodes(&self, nodes: u64, child: u64) -> u64 {
        let NodeCost { rules, children } = self.job.node_cost();
        (nodes as f64 * (rules + child * children) as f64 / (rules + children) as f64) as u64
    }

    fn turn(&mut self, ladder: Option<&mut Ladder>) -> Result<Option<Found<S>>, Limit> {
        let (floor, spent) = (self.floor(), self.job.budget.expanded());
        if self.max_moves.is_some_and(|most| floor > most) {
            return Err(Limit::Moves);
        }
        let more = self.breadth_nodes.map(|nodes| (nodes + nodes / 4).max(self.shortest_turn));
        let Some(ladder) = ladder else { return self.breadth_turn(more.ok_or(Limit::Memory)?) };

        let remaining = |pace: &Pace, done: u64| pace.nodes_for(floor).saturating_sub(done);
        let breadth = self.breadth_nodes.map(|done| remaining(&self.breadth_pace, done).max(done / 8));
        let breadth = breadth.map(|nodes| self.in_ida_nodes(nodes, BREADTH_CHILD));
        // A* cannot tell how much is left of the depth that it is in, so it expects at least as much again.
        let astar_done = self.astar.as_ref().map_or(0, AStar::expanded);
        let astar = self.astar_pace.as_ref().map(|pace| remaining(pace, astar_done).max(astar_done));
        let astar = astar.map(|nodes| self.in_ida_nodes(nodes.max(self.shortest_turn / 4), ASTAR_CHILD));
        // IDA* begins again each round, so it counts the rounds that led up to the next. Otherwise one that grows
        // slowly would stay just cheaper than a rival's catching up, round after round.
        let round = self.ida_pace.nodes_for(floor);
        let (ida, rival) =
            (round.saturating_add(self.ida_spent), breadth.into_iter().chain(astar).min().unwrap_or(u64::MAX));
        if ladder.climb_as_earned(if ida <= rival { round } else { 0 })? {
            (self.ida_pace, self.ida_spent, self.astar) = (Pace::default(), 0, None);
            self.astar_pace.iter_mut().for_each(|pace| *pace = Pace::default());
            return Ok(None);
        }
        let is_ida_suited = ladder.estimate().bytes() > 0 && self.ida_pace.growth() >= SLOW_GROWTH;
        let share = if is_ida_suited { LEAST_SHARE } else { FAIR_SHARE };
        match more {
            Some(nodes) if nodes < spent / share || breadth <= Some(ida.min(rival)) => {
                let found = self.breadth_turn(nodes)?;
                if self.breadth_nodes.is_none() && ida > spent.saturating_mul(WORTH_GOING_ON) {
                    return Err(Limit::Memory);
                }
                Ok(found)
            }
            _ if ida > rival => {
                self.astar_turn(ladder.estimate(), (astar_done + astar_done.div_ceil(2)).max(self.shortest_turn / 16))
            }
            _ => self.ida_turn(ladder, round.saturating_mul(4).max(rival.min(4 * spent)).max(self.shortest_turn)),
        }
    }

    /// Lets breadth-first search go on to `nodes` in all.
    fn breadth_turn(&mut self, nodes: u64) -> Result<Option<Found<S>>, Limit> {
        let job = self.job;
        job.method.set(if self.backward.is_some() { "bidirectional" } else { "bfs" });
        let ran = job.budget.trial(u64::MAX, || {
            let mut search = self.breadth.take().map_or_else(|| self.new_breadth(), Ok)?;
            Ok((search.run_for(nodes, self.space, &|state| self.classes.class(state))?, search))
        })?;
        self.breadth_nodes = ran.as_ref().map(|_| nodes);
        let search = match ran {
            Some((Outcome::Paused, search)) => self.breadth.insert(search),
            Some((outcome, _)) if self.backward.is_some() => return Ok(Some(job.found(outcome))),
            Some((outcome, _)) => return job.found_in(self.classes, outcome).map(Some),
            None => return self.sweep_is_due_at.take().map_or(Ok(None), |_| job.swept_solution(self.max_moves)),
        };
        if search.expanded() >= self.foreseen {
            self.breadth_pace.record(search.depth(), search.expanded());
        }
        match self.sweep_is_due_at.take_if(|&mut due_at| is_ripe(due_at, search.depth(), search.expanded())) {
            Some(_) => job.swept_solution(self.max_moves),
            None => Ok(None),
        }
    }

    fn new_breadth(&self) -> Result<Bidirectional<'a, S>, Limit> {
        let mut search = Bidirectional::new(self.classes, self.job.start.clone(), self.max_moves, self.job.budget)?;
        if let Some((reversed, goals)) = &self.backward {
            let mut goals = goals.clone();
            self.folding.fold_with(&mut goals);
            search.add_backward(*reversed, goals)?;
        }
        Ok(search)
    }

    /// One round, given up after `nodes`.
    fn ida_turn(&mut self, ladder: &Ladder, nodes: u64) -> Result<Option<Found<S>>, Limit> {
        let (job, floor, before) = (self.job, self.floor(), self.job.budget.expanded());
        let round = match job.for_nodes(nodes, || job.round_in_moves(Some(ladder), floor)) {
            Err(Limit::Memory) if self.astar.is_some() || self.breadth.is_some() => {
                (self.astar, self.astar_pace, self.breadth, self.breadth_nodes) = (None, None, None, None);
                return Ok(None);
            }
            round => round?,
        };
        let spent = job.budget.expanded() - before;
        self.ida_spent += spent;
        Ok(match round {
            Some(Round::Path(path)) => Some(job.found(Outcome::Path(path))),
            Some(Round::Beyond(None)) => Some(Err(Reason::Exhausted)),
            Some(Round::Beyond(Some((_, next)))) => {
                job.budget.clear(next - 1);
                // A round far below the start's own estimate costs what one just below it does.
                self.ida_pace.record(floor.max(next.saturating_sub(2)), spent);
                None
            }
            None => {
                self.ida_pace.record(floor, nodes.saturating_mul(4));
                None
            }
        })
    }

    /// Where the estimate is exact, A* walks straight to the goal, and a round of IDA* is a whole batch wide.
    fn dive(&mut self, estimate: &Arc<Heuristic>) -> Result<Option<Found<S>>, Limit> {
        let steps = estimate.steps()(self.job.start.words()).filter(|_| self.astar_pace.is_some());
        steps.map_or(Ok(None), |steps| self.astar_turn(estimate, 1 + 2 * u64::from(steps)))
    }

    /// Lets A* go on to `nodes` in all.
    fn astar_turn(&mut self, estimate: &Arc<Heuristic>, nodes: u64) -> Result<Option<Found<S>>, Limit> {
        let (job, estimate) = (self.job, estimate.clone());
        job.method.set("astar");
        let ran = job.budget.trial(u64::MAX, || {
            let estimator = Box::new(move |state: &S| Some(job.after(estimate.steps()(state.words())?.into())));
            let new = || AStar::new(self.space, job.start.clone(), estimator as Estimator<S>, None, job.budget);
            let mut search = self.astar.take().map_or_else(new, Ok)?;
            Ok((search.run(nodes)?, search))
        })?;
        match ran {
            Some((Outcome::Paused, search)) => {
                let moves = search.floor().1;
                moves.checked_sub(1).into_iter().for_each(|cleared| job.budget.clear(cleared));
                self.astar_pace.iter_mut().for_each(|pace| pace.record(moves, 2 * nodes));
                self.astar = Some(search);
            }
            Some((Outcome::Path(path), _)) if self.max_moves.is_some_and(|most| path.len() as u64 - 1 > most) => {
                return Err(Limit::Moves);
            }
            Some((outcome, _)) => return Ok(Some(job.found(outcome))),
            None => self.astar_pace = None,
        }
        Ok(None)
    }

    /// Ever wider beams, for as long as they come nearer, in turns with breadth-first search.
    fn beams(&mut self, estimate: &Heuristic) -> Result<Option<Found<S>>, Limit> {
        let (job, mut width, mut nearest) = (self.job, BEAM_WIDTHS.0, [i64::MAX; 2]);
        loop {
            job.method.set("beam");
            let (score, before) = (|state: &S| estimate.guess(state.words()).map(i64::from), job.budget.expanded());
            // A beam that goes nowhere must give up long before a generous bound, so the bound is tested afterwards.
            let beam = Beam { width, max_moves: None, score: &score };
            let fits = |path: &[S]| self.max_moves.is_none_or(|most| path.len() as u64 - 1 <= most);
            match job.budget.trial(u64::MAX, || beam.run(self.space, job.start.clone(), job.budget))? {
                Some((Outcome::Path(path), _)) if fits(&path) => return Ok(Some(Ok((path, false)))),
                Some((_, guess)) if guess < nearest[0] || width < BEAM_WIDTHS.1 => {
                    nearest = [nearest[1], guess.min(nearest[1])];
                }
                _ => return Ok(None),
            }
            if let Some(nodes) = self.breadth_nodes
                && let Some(found) = self.breadth_turn(nodes + job.budget.expanded() - before)?
            {
                return Ok(Some(found));
            }
            width *= 4;
        }
    }
}
