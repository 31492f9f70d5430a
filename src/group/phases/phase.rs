//! One phase: from positions that show one colouring to those that show a finer one.
//!
//! Positions that the finer colouring cannot tell apart are a coset, and are equally far from the target.

use foldhash::HashMap;
use itertools::Itertools;

use super::expand::{Child, Expander, Terms, Tree};
use super::near::{Entry, FIELD, Near, SCORE_BITS};
use crate::group::permutation::{Colouring, Place};
use crate::group::poses::Poses;
use crate::group::words::{Sequence, scatter};
use crate::runtime::{Budget, Limit};

/// Filling a table stops after so many children for each entry that it has room for.
const TRIES_AN_ENTRY: usize = 4;
/// Scores are learnt from so many entries, in so many steps to a factor of e.
const SAMPLES: usize = 20_000;
const SCORE_SCALE: f64 = 16.0;

pub struct Phase {
    /// They keep the first colouring. The shortest come first.
    pub generators: Vec<Sequence>,
    /// The pieces that tell cosets apart.
    pub pieces: Vec<usize>,
    terms: Terms,
    pub expander: Expander,
    pub near: Near,
    /// Every coset this near is in the table.
    pub radius: usize,
}

impl Phase {
    /// The colourings differ, and there is a generator.
    pub fn new(
        poses: &Poses,
        generators: Vec<Sequence>,
        [from, to]: [&Colouring; 2],
        entries: usize,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (pieces, mut terms): (Vec<usize>, Terms) = zobrist_terms(poses, from, to).into_iter().unzip();
        let undo = |next: &Sequence| Sequence { permutation: next.permutation.inverse(), word: next.word.clone() };
        let backward = Expander::new(&generators.iter().map(undo).collect_vec(), &terms, budget)?;
        let mut near = Near::new(entries, budget)?;
        let _charge = budget.charge((near.bytes() + 2 * backward.bytes()) as u64)?;
        let mut tree = Tree::new(&pieces, [&poses.homes[..]], budget)?;
        let target = Child { hash: hash(&pieces, &terms, &poses.homes), parent: 0, generator: backward.identity() };
        near.insert(target.hash, Entry { distance: 0, generator: 0 });
        backward.keep(&[target], &mut tree)?;
        let radius = fill(&mut near, entries - 1, &backward, &mut tree, budget)?;
        add_scores(&mut terms, &tree);
        let expander = Expander::new(&generators, &terms, budget)?;
        Ok(Self { generators, pieces, terms, expander, near, radius })
    }

    pub fn bytes(&self) -> usize {
        self.near.bytes() + self.expander.bytes()
    }

    /// The key of a position's coset, and its score.
    pub fn hash(&self, poses: &[Place]) -> u64 {
        hash(&self.pieces, &self.terms, poses)
    }
}

fn hash(pieces: &[usize], terms: &Terms, poses: &[Place]) -> u64 {
    pieces.iter().zip(terms).fold(0, |sum, (&piece, terms)| sum.wrapping_add(terms[usize::from(poses[piece])]))
}

/// Each piece that tells cosets apart, with a term for each pose: a random number for each colour at each place.
fn zobrist_terms(poses: &Poses, from: &Colouring, to: &Colouring) -> Vec<(usize, Vec<u64>)> {
    // The largest part of an old colour stands wherever the other parts do not, so it needs no term.
    let sizes = to.sizes();
    let largest = |place| from.like(place).map(|other| to[other]).max_by_key(|&part| (sizes[usize::from(part)], part));
    let is_implied = from.places().map(|place| largest(place) == Some(to[place])).collect_vec();
    let terms = |(piece, &home): (usize, &Place)| {
        let mut terms = vec![0u64; poses.places()];
        for pose in from.like(home) {
            for (&sticker, &place) in poses.mates(home).iter().zip(poses.mates(pose)) {
                if !is_implied[usize::from(sticker)] {
                    let term = scatter((to[sticker], place)) << SCORE_BITS;
                    terms[usize::from(pose)] = terms[usize::from(pose)].wrapping_add(term);
                }
            }
        }
        (piece, terms)
    };
    poses.homes.iter().enumerate().map(terms).filter(|(_, terms)| terms.iter().any(|&term| term != 0)).collect()
}

/// Searches back from the target until the room is used. Gives the last layer that it finished with something in it.
fn fill(
    near: &mut Near,
    mut room: usize,
    backward: &Expander,
    tree: &mut Tree,
    budget: &Budget,
) -> Result<usize, Limit> {
    let (mut tries, mut radius, mut children, mut fresh) = (TRIES_AN_ENTRY * room, 0, Vec::new(), Vec::new());
    tree.end_layer();
    while tree.depth() < FIELD && backward.can_grow(tree) {
        let (distance, before) = (tree.depth(), tree.len());
        for (turn, job) in backward.jobs(tree).into_iter().enumerate() {
            budget.poll_at(turn)?;
            backward.children(job, tree, &mut children);
            near.prefetch(children.iter().map(|child| child.hash));
            let is_new =
                |child: &&Child| near.insert(child.hash, Entry { distance, generator: child.generator.into() });
            fresh.clear();
            fresh.extend(children.iter().filter(is_new).take(room));
            backward.keep(&fresh, tree)?;
            (room, tries) = (room - fresh.len(), tries.saturating_sub(children.len()));
            if room == 0 || tries == 0 {
                return Ok(radius);
            }
        }
        if tree.len() > before {
            radius = distance;
        }
        tree.end_layer();
    }
    Ok(radius)
}

/// Scores each pose by the logarithm of how often the table has it, so a high sum means "probably near the table".
/// Poses with equal terms get equal scores, which makes the score one of the coset.
fn add_scores(terms: &mut Terms, tree: &Tree) {
    let samples = tree.len().min(SAMPLES);
    let mut counts = vec![vec![0; terms[0].len()]; terms.len()];
    for sample in 0..samples {
        let poses = tree.poses((tree.len() as u64 * sample as u64 / samples as u64) as usize);
        counts.iter_mut().zip(poses).for_each(|(counts, &pose)| counts[usize::from(pose)] += 1);
    }
    let mut by_term: HashMap<u64, usize> = HashMap::default();
    for (&term, count) in terms.iter().flatten().zip(counts.into_iter().flatten()) {
        *by_term.entry(term).or_default() += count;
    }
    for term in terms.iter_mut().flatten() {
        *term += (SCORE_SCALE * ((by_term[term] + samples / 1000 + 1) as f64).ln()) as u64;
    }
}
