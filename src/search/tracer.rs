//! Shows the open and closed lists of a search after each of its first steps.

/// Takes the position taken, the open list with the next first, and the closed list.
type Listener<'a, S> = dyn Fn(&S, Vec<&S>, &[S]) + 'a;

pub struct Tracer<'a, S> {
    steps_left: usize,
    closed: Vec<S>,
    listener: Box<Listener<'a, S>>,
}

impl<'a, S: Clone> Tracer<'a, S> {
    pub fn new(steps: usize, listener: impl Fn(&S, Vec<&S>, &[S]) + 'a) -> Self {
        Self { steps_left: steps, closed: Vec::new(), listener: Box::new(listener) }
    }

    pub(super) fn step<'s>(&mut self, taken: &S, is_goal: bool, open: impl FnOnce() -> Vec<&'s S>)
    where
        S: 's,
    {
        if self.steps_left == 0 {
            return;
        }
        self.steps_left -= 1;
        if !is_goal {
            self.closed.push(taken.clone());
        }
        (self.listener)(taken, open(), &self.closed);
    }
}
