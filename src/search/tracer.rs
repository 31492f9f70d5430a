//! Shows the open and closed lists of a search after each of its first steps.

/// What a best-first search knows of a position on its open list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Costs {
    /// The cost of the way to it.
    pub g: u128,
    /// The estimate of the cost from it to a goal.
    pub h: u128,
    /// What the list is ordered by: `g + h`, or `h` alone in a greedy search.
    pub f: u128,
}

/// A position on the open list.
pub struct Listed<'s, S> {
    pub state: &'s S,
    /// The start has none.
    pub parent: Option<&'s S>,
    pub costs: Option<Costs>,
}

/// Takes the position taken, the open list with the next first, the closed list, and the depth of the round.
type Listener<'a, S> = dyn Fn(Listed<S>, Vec<Listed<S>>, &[S], Option<u64>) + 'a;

pub struct Tracer<'a, S> {
    steps_left: usize,
    closed: Vec<S>,
    round: Option<u64>,
    listener: Box<Listener<'a, S>>,
}

impl<'a, S: Clone> Tracer<'a, S> {
    pub fn new(steps: usize, listener: impl Fn(Listed<S>, Vec<Listed<S>>, &[S], Option<u64>) + 'a) -> Self {
        Self { steps_left: steps, closed: Vec::new(), round: None, listener: Box::new(listener) }
    }

    /// Iterative deepening begins again, with a greater depth.
    pub fn begin_round(&mut self, depth: u64) {
        (self.closed, self.round) = (Vec::new(), Some(depth));
    }

    /// `lists` gives the position taken, and the open list.
    pub(super) fn step<'s>(&mut self, is_goal: bool, lists: impl FnOnce() -> (Listed<'s, S>, Vec<Listed<'s, S>>))
    where
        S: 's,
    {
        if self.steps_left == 0 {
            return;
        }
        self.steps_left -= 1;
        let (taken, open) = lists();
        if !is_goal {
            self.closed.push(taken.state.clone());
        }
        (self.listener)(taken, open, &self.closed, self.round);
    }
}
