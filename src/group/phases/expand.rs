//! Makes the children of a layer of positions, with their hashes.
//!
//! A hash is a sum over the pieces' poses. What each pose adds after each generator is tabulated for eight generators
//! side by side, so eight children cost one vector sum, and only those that are kept are ever written out.
//!
//! Generators differ in length, so layer d comes from each of them and the layer d less its length. The long ones
//! then meet only the small early layers.

use std::ops::Range;

use foldhash::HashMap;

use crate::group::permutation::{MOST_PLACES, Permutation, Place, padded};
use crate::group::words::Sequence;
use crate::runtime::{Budget, Limit, List};

const LANES: usize = 8;
/// The parents whose children are made together.
const BATCH: usize = 64;
/// Pairs of generators are compared only among so many, which are the shortest.
pub const COMPARED: usize = 64;

/// For each hashed piece, what each of its poses adds to a hash.
pub type Terms = Vec<Vec<u64>>;

#[derive(Clone, Copy, Default)]
pub struct Child {
    pub hash: u64,
    pub parent: u32,
    pub generator: u16,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row([u64; LANES]);

/// Some generators of one length.
struct Chunk {
    length: usize,
    generators: Range<usize>,
    /// For each piece and pose.
    rows: Vec<Row>,
    /// For each generator that is compared, and then for any other: the lanes worth trying after it.
    useful: [u8; COMPARED + 1],
}

pub struct Expander {
    chunks: Vec<Chunk>,
    /// The generators' images, and then the identity's.
    images: Vec<[Place; MOST_PLACES]>,
    places: usize,
}

/// Positions in layers. The roots come first, and are in no layer.
pub struct Tree<'a> {
    width: usize,
    poses: List<'a, Place>,
    /// Each position's parent, and the generator that led from there.
    links: List<'a, (u32, u16)>,
    /// Where each layer begins.
    firsts: Vec<usize>,
}

/// One chunk, and some parents.
pub struct Job {
    chunk: usize,
    parents: Range<usize>,
}

/// For each of the first generators, those of them that are worth trying after it. The rest make one generator with it,
/// or commute with it and are tried before it.
pub fn useful_pairs(generators: &[Sequence]) -> Vec<u64> {
    let identity = generators.first().map(|first| Permutation::identity(first.permutation.len()));
    let lengths = generators.iter().map(|generator| (&generator.permutation, generator.word.len()));
    let lengths: HashMap<_, _> = lengths.chain(identity.iter().map(|identity| (identity, 0))).collect();
    let compared = || generators.iter().take(COMPARED).enumerate();
    let useful_after = |(number, first): (usize, &Sequence)| {
        let is_useful = |&(other, second): &(usize, &Sequence)| {
            let product = first.permutation.then(&second.permutation);
            lengths.get(&product).is_none_or(|&length| length > first.word.len() + second.word.len())
                && (other >= number || product != second.permutation.then(&first.permutation))
        };
        compared().filter(is_useful).map(|(other, _)| 1 << other).sum()
    };
    compared().map(useful_after).collect()
}

impl Expander {
    /// The generators are sorted by length, and there is one at least.
    pub fn new(generators: &[Sequence], terms: &Terms, budget: &Budget) -> Result<Self, Limit> {
        let (places, pairs) = (generators[0].permutation.len(), useful_pairs(generators));
        let (mut chunks, mut first) = (Vec::new(), 0);
        for alike in generators.chunk_by(|a, b| a.word.len() == b.word.len()).flat_map(|alike| alike.chunks(LANES)) {
            budget.poll()?;
            let mut rows = vec![Row::default(); terms.len() * places];
            for (lane, generator) in alike.iter().enumerate() {
                for (rows, terms) in rows.chunks_mut(places).zip(terms) {
                    for (row, &image) in rows.iter_mut().zip(generator.permutation.images()) {
                        row.0[lane] = terms[usize::from(image)];
                    }
                }
            }
            let useful = std::array::from_fn(|last| {
                let is_useful = |next| next >= COMPARED || pairs.get(last).is_none_or(|pairs| pairs >> next & 1 == 1);
                (0..alike.len()).filter(|lane| is_useful(first + lane)).map(|lane| 1 << lane).sum()
            });
            chunks.push(Chunk { length: alike[0].word.len(), generators: first..first + alike.len(), rows, useful });
            first += alike.len();
        }
        let images = generators.iter().map(|generator| generator.permutation.images()).chain([&[][..]]).map(padded);
        Ok(Self { chunks, images: images.collect(), places })
    }

    pub fn bytes(&self) -> usize {
        self.chunks.iter().map(|chunk| size_of_val(&chunk.rows[..])).sum::<usize>() + size_of_val(&self.images[..])
    }

    /// The number of a generator that does nothing, by which a root joins a layer.
    pub fn identity(&self) -> u16 {
        self.images.len() as u16 - 1
    }

    /// Whether the layers so far can have any more children.
    pub fn can_grow(&self, tree: &Tree) -> bool {
        let longest = self.chunks.last().map_or(0, |chunk| chunk.length);
        tree.firsts[tree.depth().saturating_sub(longest)] < tree.len()
    }

    /// What makes the children for the layer that is being filled.
    pub fn jobs(&self, tree: &Tree) -> Vec<Job> {
        let mut jobs = Vec::new();
        for (chunk, Chunk { length, .. }) in self.chunks.iter().enumerate() {
            let Some(layer) = tree.depth().checked_sub(*length) else { continue };
            let (first, end) = (tree.firsts[layer], tree.firsts[layer + 1]);
            jobs.extend((first..end).step_by(BATCH).map(|first| Job { chunk, parents: first..end.min(first + BATCH) }));
        }
        jobs
    }

    /// Replaces the list by a job's children.
    pub fn children(&self, Job { chunk, parents }: Job, tree: &Tree, children: &mut Vec<Child>) {
        let (chunk, links, mut count) = (&self.chunks[chunk], &tree.links[..], 0);
        let (all_poses, hashed) = (&tree.poses[..], chunk.rows.len() / self.places);
        children.resize(parents.len() * chunk.generators.len(), Child::default());
        let buffer = &mut children[..];
        for parent in parents {
            let (mut sums, mut first_row) = ([0u64; LANES], 0);
            for &pose in &all_poses[parent * tree.width..][..hashed] {
                let Row(terms) = &chunk.rows[first_row + usize::from(pose)];
                sums = std::array::from_fn(|lane| sums[lane].wrapping_add(terms[lane]));
                first_row += self.places;
            }
            let useful = chunk.useful[usize::from(links[parent].1).min(COMPARED)];
            // Each child is written, and the useless overwritten: a branch here could not be predicted.
            for (lane, (generator, &hash)) in chunk.generators.clone().zip(&sums).enumerate() {
                buffer[count] = Child { hash, parent: parent as u32, generator: generator as u16 };
                count += usize::from(useful >> lane & 1);
            }
        }
        children.truncate(count);
    }

    /// A child's poses.
    pub fn poses<'s>(&'s self, child: Child, tree: &'s Tree) -> impl Iterator<Item = Place> + 's {
        let images = &self.images[usize::from(child.generator)];
        tree.poses(child.parent as usize).iter().map(|&pose| images[usize::from(pose)])
    }

    /// Adds children to the layer that is being filled.
    pub fn keep(&self, children: &[Child], tree: &mut Tree) -> Result<(), Limit> {
        let (width, first) = (tree.width, tree.poses.len());
        let poses = tree.poses.reserve(width * children.len())?;
        poses.resize(first + width * children.len(), 0);
        let (old, new) = poses.split_at_mut(first);
        for (child, new) in children.iter().zip(new.chunks_exact_mut(width)) {
            let images = &self.images[usize::from(child.generator)];
            for (new, &old) in new.iter_mut().zip(&old[child.parent as usize * width..][..width]) {
                *new = images[usize::from(old)];
            }
        }
        tree.links.reserve(children.len())?.extend(children.iter().map(|child| (child.parent, child.generator)));
        Ok(())
    }
}

impl<'a> Tree<'a> {
    /// Its positions are the poses of some pieces, of which the hashed come first. There is one at least.
    pub fn new<'p>(
        pieces: &[usize],
        roots: impl IntoIterator<Item = &'p [Place]>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let (mut poses, mut links) = (List::new(budget), List::new(budget));
        for root in roots {
            poses.reserve(pieces.len())?.extend(pieces.iter().map(|&piece| root[piece]));
            links.push((0, 0))?;
        }
        Ok(Self { width: pieces.len(), firsts: vec![links.len()], poses, links })
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// The layer that is being filled.
    pub fn depth(&self) -> usize {
        self.firsts.len() - 1
    }

    pub fn end_layer(&mut self) {
        self.firsts.push(self.len());
    }

    pub fn poses(&self, position: usize) -> &[Place] {
        &self.poses[position * self.width..][..self.width]
    }

    /// The root that a child comes from. Replaces `path` by the generators that lead from there.
    pub fn trace(&self, child: Child, path: &mut Vec<u16>) -> usize {
        let (mut position, mut generator) = (child.parent, child.generator);
        path.clear();
        while position as usize >= self.firsts[0] {
            path.push(generator);
            (position, generator) = self.links[position as usize];
        }
        path.reverse();
        position as usize
    }
}
