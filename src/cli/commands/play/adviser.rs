//! Thinks about the player's position on another thread, so that the keys always answer.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread::Scope;

use crate::cli::work;
use crate::{Limit, Limits, Position, Puzzle, SolveOptions, Verdict};

/// What is known of a position.
#[derive(Clone)]
pub enum Outlook {
    Thinking,
    /// A solution of so many moves goes by way of `next`.
    Winning {
        next: Position,
        moves: usize,
    },
    /// It is a goal, and playing on cannot better its score.
    Best,
    Lost,
    /// The search reached a limit.
    Unknown,
}

pub struct Adviser {
    questions: mpsc::Sender<(Position, Arc<AtomicBool>)>,
    answers: mpsc::Receiver<(Position, Outlook)>,
    known: HashMap<Position, Outlook>,
    /// The position last asked about, and the flag that withdraws the question.
    asked: Option<(Position, Arc<AtomicBool>)>,
}

impl Adviser {
    /// One thread takes the questions in turn, so two searches never hold memory at once.
    pub fn new<'scope>(scope: &'scope Scope<'scope, '_>, puzzle: &'scope Puzzle, limits: Limits) -> Self {
        let (questions, inbox) = mpsc::channel::<(Position, Arc<AtomicBool>)>();
        let (outbox, answers) = mpsc::channel();
        let advise = move || {
            for (position, cancel) in inbox.iter().filter(|(_, cancel)| !cancel.load(SeqCst)) {
                let limits = Limits { cancel: Some(cancel), ..limits.clone() };
                for answer in think(puzzle, position, &limits) {
                    // The player may have left.
                    let _ = outbox.send(answer);
                }
            }
        };
        work::thread().spawn_scoped(scope, advise).expect("a thread can be started");
        Self { questions, answers, known: HashMap::new(), asked: None }
    }

    /// What is known by now of a position from which play goes on. Starts thinking about it if nothing is.
    pub fn outlook(&mut self, position: &Position) -> Outlook {
        self.known.extend(self.answers.try_iter());
        if self.asked.as_ref().is_some_and(|(asked, _)| asked != position) {
            self.withdraw();
        }
        if let Some(outlook) = self.known.get(position) {
            return outlook.clone();
        }
        if self.asked.is_none() {
            let question = self.asked.insert((position.clone(), Arc::default()));
            self.questions.send(question.clone()).expect("the adviser's thread outlives the game");
        }
        Outlook::Thinking
    }

    fn withdraw(&mut self) {
        if let Some((_, cancel)) = self.asked.take() {
            cancel.store(true, SeqCst);
        }
    }
}

impl Drop for Adviser {
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// A solution also settles the positions along it, so a player who follows the hints does not wait again.
fn think(puzzle: &Puzzle, position: Position, limits: &Limits) -> Vec<(Position, Outlook)> {
    const REMEMBERED_MOVES: usize = 1000;
    match puzzle.solve_from(&position, SolveOptions::default(), limits).result {
        Ok(Verdict::Solved { solution, .. }) if solution.moves() == 0 => vec![(position, Outlook::Best)],
        Ok(Verdict::Solved { solution, .. }) => {
            let mut before = position;
            let along = puzzle.replay(&solution).take(REMEMBERED_MOVES).enumerate().map(|(done, played)| {
                let outlook = Outlook::Winning { next: played.position.clone(), moves: solution.moves() - done };
                (std::mem::replace(&mut before, played.position), outlook)
            });
            along.collect()
        }
        Ok(Verdict::Unsolvable(_)) => vec![(position, Outlook::Lost)],
        Err(stop) if stop.limit == Limit::Cancelled => Vec::new(),
        Err(_) => vec![(position, Outlook::Unknown)],
    }
}
