//! Sequences of moves: the shortest ones, and their use to shorten others.

use std::hash::{BuildHasher, Hash};

use foldhash::{HashMap, HashSet};

use super::permutation::{Permutation, Place};
use crate::runtime::{Budget, Limit};

/// Moves, by their numbers.
pub type Word = Vec<u16>;

/// A word and what it does.
#[derive(Clone)]
pub struct Sequence {
    pub permutation: Permutation,
    pub word: Word,
}

/// A word, and the poses in which it leaves the pieces.
#[derive(Clone)]
pub struct Route {
    pub poses: Vec<Place>,
    pub word: Word,
}

impl Sequence {
    pub fn of_each(moves: &[Permutation]) -> Vec<Self> {
        (0..).zip(moves).map(|(number, step)| Self { permutation: step.clone(), word: vec![number] }).collect()
    }

    pub fn then(&self, other: &Self) -> Self {
        Self { permutation: self.permutation.then(&other.permutation), word: [&self.word[..], &other.word].concat() }
    }
}

impl Route {
    pub fn new(poses: Vec<Place>) -> Self {
        Self { poses, word: Word::new() }
    }

    pub fn then(&self, next: &Sequence) -> Self {
        Self { poses: next.permutation.carried(&self.poses), word: [&self.word[..], &next.word].concat() }
    }
}

/// At most so many of the shortest products of some generators, all different. Both lists have the shortest first.
pub fn shortest(homes: &[Place], generators: &[Sequence], most: usize, budget: &Budget) -> Result<Vec<Route>, Limit> {
    let (mut routes, mut seen) = (vec![Route::new(homes.to_vec())], HashSet::from_iter([homes.to_vec()]));
    let longest = generators.last().map_or(0, |last| last.word.len());
    // Where the routes of each length begin.
    let mut firsts = vec![0, 1];
    while firsts.len() - 1 <= routes[routes.len() - 1].word.len() + longest {
        let length = firsts.len() - 1;
        for generator in generators.iter().take_while(|generator| generator.word.len() <= length) {
            budget.poll()?;
            let before = length - generator.word.len();
            for route in firsts[before]..firsts[before + 1] {
                if routes.len() >= most {
                    return Ok(routes);
                }
                if seen.insert(generator.permutation.carried(&routes[route].poses)) {
                    routes.push(routes[route].then(generator));
                }
            }
        }
        firsts.push(routes.len());
    }
    Ok(routes)
}

/// The shortest word for each of the elements nearest to the identity.
pub struct Dictionary {
    homes: Vec<Place>,
    moves: Vec<Permutation>,
    words: HashMap<Vec<Place>, Word>,
}

impl Dictionary {
    pub fn new(homes: &[Place], moves: &[Permutation], size: usize, budget: &Budget) -> Result<Self, Limit> {
        let routes = shortest(homes, &Sequence::of_each(moves), size, budget)?;
        let words = routes.into_iter().map(|route| (route.poses, route.word)).collect();
        Ok(Self { homes: homes.to_vec(), moves: moves.to_vec(), words })
    }

    /// Replaces each stretch of up to `window` moves for which it has a shorter word.
    pub fn shorten(&self, word: &mut Word, window: usize, budget: &Budget) -> Result<(), Limit> {
        let (mut first, mut poses) = (0, self.homes.clone());
        while first < word.len() {
            budget.poll_at(first + 1)?;
            poses.copy_from_slice(&self.homes);
            let shorter = (1..).zip(&word[first..]).take(window).find_map(|(length, &step)| {
                self.moves[usize::from(step)].carry(&mut poses);
                Some((length, self.words.get(&poses).filter(|known| known.len() < length)?))
            });
            match shorter {
                Some((length, known)) => {
                    word.splice(first..first + length, known.iter().copied());
                    first = first.saturating_sub(window);
                }
                None => first += 1,
            }
        }
        Ok(())
    }
}

/// A number that looks random, and is the same on every run.
pub fn scatter(seed: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(seed)
}
