//! Numbers the placements of some marks that play can reach from a goal, one for each class under some symmetries.

use itertools::Itertools;

use super::coloured::{Colour, Coloured};
use super::keys::{Key, KeyTable, Marks, Weights};
use super::symmetries::{Symmetries, Symmetry};
use crate::group::{Permutation, Place};
use crate::runtime::{Budget, Limit, Storage, Zeros};

/// A class of placements, and the symmetry that takes one of them to the class's first.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Class(u32);

impl Class {
    #[inline(always)]
    fn new(number: usize, symmetry: u8) -> Self {
        Self((number as u32) << 8 | u32::from(symmetry))
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        (self.0 >> 8) as usize
    }

    #[inline(always)]
    pub fn symmetry(self) -> u8 {
        self.0 as u8
    }
}

pub struct Coordinate {
    /// The colours of the stickers that have a mark.
    pub marked: Vec<Colour>,
    pub weights: Weights,
    classes: KeyTable,
    /// For each class, the places of the marked stickers in its first placement.
    firsts: Vec<Place>,
    /// For each class, where each turn takes its first placement.
    pub edges: Storage<Class>,
    pub len: usize,
}

impl Coordinate {
    /// The symmetries must only exchange the marks. `None` if there are more than `most` placements, or no keys.
    pub fn new(
        puzzle: &Coloured,
        marks: &Marks,
        symmetries: &Symmetries,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let Some(weights) = Weights::new(puzzle, marks) else { return Ok(None) };
        let is_marked = |colour: &Colour| marks[usize::from(*colour)] != 0;
        let marked = puzzle.first_goal().iter().copied().filter(is_marked).sorted().collect();
        let (classes, edges) = (KeyTable::new(16, budget)?, Storage::Heap(Box::default()));
        let mut new = Self { marked, weights, classes, firsts: Vec::new(), edges, len: 0 };
        let (inverses, mut images) = (symmetries.inverses(), Vec::new());
        let mut add = |new: &mut Self, places: &[Place]| {
            images.extend(symmetries.all.iter().map(|symmetry| new.coming(new.key_of_image(places, symmetry))));
            for (image, &inverse) in images.drain(..).zip(&inverses) {
                new.classes.insert(image, Class::new(new.len, inverse).0, budget)?;
            }
            new.firsts.extend(places);
            new.len += 1;
            Ok(Class::new(new.len - 1, 0))
        };
        for goal in &puzzle.goals {
            let stickers = goal.iter().copied().zip(0..).filter(|(colour, _)| is_marked(colour));
            if new.find(new.weights.key(stickers.clone())).is_none() {
                add(&mut new, &stickers.sorted().map(|(_, place)| place).collect_vec())?;
            }
        }
        let (mut charge, mut charged) = (budget.no_charge(), 0);
        let (mut class, mut keys, mut edges) = (0, Vec::new(), Vec::new());
        while class < new.len {
            if class % 32 == 0 {
                budget.poll()?;
                let bytes = new.bytes() + size_of_val(&edges[..]) as u64;
                charge.add(bytes - std::mem::replace(&mut charged, bytes))?;
            }
            let key = |to: &Permutation| new.weights.key(new.marked.iter().copied().zip(new.turned(class, to)));
            keys.extend(puzzle.turns.iter().map(|to| new.coming(key(to))));
            for (key, to) in keys.drain(..).zip(&puzzle.turns) {
                edges.push(match new.find(key) {
                    Some(known) => known,
                    None => {
                        let places = new.turned(class, to).collect_vec();
                        add(&mut new, &places)?
                    }
                });
            }
            if new.classes.len > most {
                return Ok(None);
            }
            class += 1;
        }
        let mut stored = Zeros::new(edges.len(), budget)?;
        stored.copy_from_slice(&edges);
        Ok(Some(Self { edges: stored.released(), ..new }))
    }

    fn first(&self, class: usize) -> &[Place] {
        &self.firsts[class * self.marked.len()..][..self.marked.len()]
    }

    /// Where a turn takes the marked stickers of a class's first placement.
    fn turned(&self, class: usize, to: &Permutation) -> impl Iterator<Item = Place> {
        self.first(class).iter().map(|&place| to[place])
    }

    fn key_of_image(&self, places: &[Place], symmetry: &Symmetry) -> Key {
        self.weights.key(self.marked.iter().zip(places).map(|(&colour, &place)| symmetry.image((colour, place))))
    }

    /// Takes note of a key that will soon be looked up.
    #[inline(always)]
    pub fn coming(&self, key: Key) -> Key {
        self.classes.prefetch(key);
        key
    }

    /// `None` if the placement leads to no goal.
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<Class> {
        self.classes.get(key).map(Class)
    }

    /// The class of the image of a class's first placement, under a symmetry that only exchanges the marks.
    pub fn image(&self, class: usize, symmetry: &Symmetry) -> Class {
        self.find(self.key_of_image(self.first(class), symmetry)).expect("a symmetry keeps the goals and the turns")
    }

    pub fn bytes(&self) -> u64 {
        self.classes.bytes() + (self.firsts.len() + size_of_val(&*self.edges)) as u64
    }
}
