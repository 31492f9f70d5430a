//! The state of a game: the moves made, the moves on offer, and the one that the player has picked out.

use itertools::Itertools;

use crate::model::{Cost, InstanceId, Metric, Refusal, Spot};
use crate::notation::Gestures;
use crate::{Move, Position, Puzzle};

pub struct Game<'a> {
    pub puzzle: &'a Puzzle,
    pub played: Vec<Move>,
    /// None once a goal is reached, unless the puzzle has an objective.
    pub offered: Vec<Move>,
    /// The moves that are not on offer only because their rules never settle.
    pub unsettled: Vec<String>,
    pub picked: usize,
    /// Whether the player has asked for a hint in this position.
    pub wants_hint: bool,
    /// The digits of a move's number typed so far.
    typed: usize,
}

impl<'a> Game<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let mut game = Self {
            puzzle,
            played: Vec::new(),
            offered: Vec::new(),
            unsettled: Vec::new(),
            picked: 0,
            wants_hint: false,
            typed: 0,
        };
        game.go_back_to(0);
        game
    }

    pub fn position(&self) -> &Position {
        self.played.last().map_or(self.puzzle.start(), |last| &last.position)
    }

    pub fn won(&self) -> bool {
        self.puzzle.is_goal(self.position())
    }

    pub fn is_over(&self) -> bool {
        self.won() && self.puzzle.model().objective().is_none()
    }

    pub fn cost(&self) -> Cost {
        self.played.iter().map(|played| Cost::from(played.cost)).sum()
    }

    pub fn play_picked(&mut self) {
        self.played.extend(self.offered.get(self.picked).cloned());
        self.go_back_to(self.played.len());
    }

    /// Where the steps in a direction lead, if there are some and they all lead to one position.
    pub fn only_step(&self, way: Spot) -> Option<Position> {
        let (model, position) = (self.puzzle.model(), self.position());
        let gestures = Gestures::new(model);
        let steps =
            model.steps(position).filter(|step| gestures.way(position, step).is_some_and(|it| it.signs() == way));
        steps.map(|step| step.position).all_equal_value().ok().filter(|_| !self.is_over())
    }

    /// Plays the step that leads to `end`. Under the `piece` metric it joins the last move, if the two make one.
    pub fn step_to(&mut self, end: &Position) {
        if self.puzzle.model().metric == Metric::Piece
            && let Some(last) = self.played.pop()
        {
            self.go_back_to(self.played.len());
            if self.way_to(end).is_none() {
                self.played.push(last);
                self.go_back_to(self.played.len());
            }
        }
        if let Some(place) = self.way_to(end) {
            self.picked = place;
            self.play_picked();
        }
    }

    /// Keeps the first so many moves, and offers the next.
    pub fn go_back_to(&mut self, moves: usize) {
        self.played.truncate(moves);
        let (model, position) = (self.puzzle.model(), self.position());
        let never_settles = |&id: &InstanceId| {
            !model.instances[id.index()].calls.is_empty()
                && matches!(model.apply(position, id), Err(Refusal::NeverSettles | Refusal::Endless))
        };
        (self.offered, self.unsettled) = if self.is_over() {
            Default::default()
        } else {
            let unsettled = model.instance_ids().filter(never_settles).map(|id| model.step_text(id, position));
            (self.puzzle.moves(position), unsettled.collect())
        };
        (self.picked, self.typed, self.wants_hint) = (0, 0, false);
    }

    /// Picks the move so many places on, going round at the ends.
    pub fn pick_by(&mut self, places: isize) {
        self.picked = (self.picked as isize + places).rem_euclid(self.offered.len().max(1) as isize) as usize;
        self.typed = 0;
    }

    /// Picks the move whose number has been typed. A digit that would pass the last move starts a new number.
    pub fn pick_by_digit(&mut self, digit: usize) {
        let number =
            [self.typed * 10 + digit, digit].into_iter().find(|number| (1..=self.offered.len()).contains(number));
        self.typed = number.unwrap_or(0);
        self.picked = number.map_or(self.picked, |number| number - 1);
    }

    /// The place among the moves on offer of the one that leads to `position`.
    pub fn way_to(&self, position: &Position) -> Option<usize> {
        let model = self.puzzle.model();
        let wanted = model.canonical(position);
        self.offered.iter().position(|offer| model.canonical(&offer.position) == wanted)
    }
}
