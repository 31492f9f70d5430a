//! Finds the renamings that keep a diagram.
//!
//! Colours tell most leaves apart. Where some stay alike, one is singled out and the colours spread again, until
//! every leaf has its own. Singling out other leaves in the same way, and arriving at the same colours, proposes a
//! renaming. Colours are hashes and only propose: the diagram decides.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::graph::{Automorphism, DescriptionGraph, Part, identity, mix};

/// The leaves' colours, once spreading them tells no more leaves apart.
struct Colouring {
    colours: Vec<u64>,
    sorted: Vec<u64>,
}

impl Colouring {
    fn leaves_of(&self, colour: u64) -> impl Iterator<Item = usize> {
        self.colours.iter().positions(move |&own| own == colour)
    }

    /// The first leaf of the commonest colour, if any two leaves are alike.
    fn undecided(&self) -> Option<usize> {
        let (_, &colour) = self.sorted.iter().dedup_with_count().filter(|&(count, _)| count > 1).max()?;
        self.leaves_of(colour).next()
    }
}

/// The search has used up its steps, or found more renamings than are wanted.
struct Spent;

struct Search<'a> {
    graph: &'a DescriptionGraph,
    steps: u64,
    /// The leaves singled out on the first way down, and the colouring before each and after the last.
    base: Vec<usize>,
    colourings: Vec<Colouring>,
    generators: Vec<Automorphism>,
    group: IndexSet<Automorphism, FixedState>,
    most: usize,
}

/// A group of at most `most` renamings, the identity first, and whether there are no others.
pub fn group(graph: &DescriptionGraph, most: usize, steps: u64) -> (Vec<Automorphism>, bool) {
    let group = IndexSet::from_iter([identity(graph.leaves())]);
    let mut search =
        Search { graph, steps, base: Vec::new(), colourings: Vec::new(), generators: Vec::new(), group, most };
    let is_whole = search.run().is_ok();
    (search.group.into_iter().collect(), is_whole)
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Spent> {
        let mut colouring = self.spread(vec![0; self.graph.leaves()])?;
        while let Some(leaf) = colouring.undecided() {
            let next = self.spread(singling_out(&colouring, leaf))?;
            self.base.push(leaf);
            self.colourings.push(std::mem::replace(&mut colouring, next));
        }
        self.colourings.push(colouring);
        // From the last choice up, the group so far is all that leaves the earlier choices in place.
        for (level, leaf) in self.base.clone().into_iter().enumerate().rev() {
            let colouring = &self.colourings[level];
            for rival in colouring.leaves_of(colouring.colours[leaf]).collect_vec() {
                if self.group.iter().all(|known| known[leaf] as usize != rival)
                    && let Some(renaming) = self.follow(level + 1, singling_out(&self.colourings[level], rival))?
                {
                    self.add(renaming)?;
                }
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: u64) -> Result<(), Spent> {
        self.steps = self.steps.checked_sub(steps).ok_or(Spent)?;
        Ok(())
    }

    fn spread(&mut self, mut colours: Vec<u64>) -> Result<Colouring, Spent> {
        let mut distinct = 0;
        loop {
            // Two passes over the diagram, and a sort of the leaves.
            self.spend(2 * self.graph.size() + 8 * colours.len() as u64)?;
            self.graph.recolour(&mut colours);
            let sorted = colours.iter().copied().sorted_unstable().collect_vec();
            let before = std::mem::replace(&mut distinct, sorted.iter().dedup().count());
            if distinct <= before || distinct == colours.len() {
                return Ok(Colouring { colours, sorted });
            }
        }
    }

    /// A renaming that takes the first way's colours at this level to these, if there is one.
    /// Each level costs steps for every leaf, which keeps the recursion shallow.
    fn follow(&mut self, level: usize, colours: Vec<u64>) -> Result<Option<Automorphism>, Spent> {
        let colouring = self.spread(colours)?;
        let first = &self.colourings[level];
        if colouring.sorted != first.sorted {
            return Ok(None);
        }
        let Some(&leaf) = self.base.get(level) else {
            let by_colour = (0..).zip(&colouring.colours).sorted_by_key(|(_, colour)| *colour).collect_vec();
            let namesake = |colour: &u64| by_colour[first.sorted.partition_point(|other| other < colour)].0;
            let renaming: Automorphism = first.colours.iter().map(namesake).collect();
            self.spend(8 * self.graph.size())?;
            return Ok(self.graph.is_kept_by(&renaming).then_some(renaming));
        };
        // Trying the same leaf first gives renamings that move few leaves, so that the group grows in small steps.
        for rival in colouring.leaves_of(first.colours[leaf]).sorted_by_key(|&rival| rival != leaf) {
            if let Some(renaming) = self.follow(level + 1, singling_out(&colouring, rival))? {
                return Ok(Some(renaming));
            }
        }
        Ok(None)
    }

    /// Adds a renaming and all that follows from it, or leaves the group as it was.
    fn add(&mut self, generator: Automorphism) -> Result<(), Spent> {
        self.generators.push(generator);
        let (before, mut done) = (self.group.len(), 0);
        while let Some(known) = self.group.get_index(done).cloned() {
            let then =
                |next: &Automorphism| known.iter().map(|&leaf: &Part| next[leaf as usize]).collect::<Automorphism>();
            self.group.extend(self.generators.iter().map(then));
            if self.group.len() > self.most {
                self.group.truncate(before);
                return Err(Spent);
            }
            done += 1;
        }
        Ok(())
    }
}

fn singling_out(colouring: &Colouring, leaf: usize) -> Vec<u64> {
    let mut colours = colouring.colours.clone();
    colours[leaf] = mix(colours[leaf].wrapping_add(1));
    colours
}
