//! Moves a layer by every transition at once.
//!
//! Each target chunk gathers from the chunks that lead to it. The old layer is only read and each chunk has one
//! owner, so threads need no locks and the result does not depend on their number.

use itertools::Itertools;

use super::Sweep;
use super::block::{BITS, Block, WORDS};
use super::classes::Counter;
use super::dense::Bitmap;
use super::ends::{End, Set};
use super::layer::{Layer, Spare};
use super::moves::{Route, Touched};
use super::part::{Part, PartBuilder};
use crate::runtime::cpu::ones;
use crate::runtime::{Budget, Limit, Threshold};
use crate::search::{Census, Frontier};
use crate::table::Code;

/// A chunk's sources are asked for this many turns before they are read, unless their layer has so few blocks that it
/// is in the cache. That saves a tenth of the time on the English board.
const AHEAD: usize = 2;
const CACHED_BLOCKS: Threshold<u64> = Threshold { usual: 1 << 16, shrunk: 4 };

/// Where a layer's results may lie.
#[derive(Clone, Copy)]
pub enum Within<'a> {
    /// Wherever no forbid holds.
    Allowed,
    Bitmap(&'a Bitmap<'a>),
    Layer(&'a Layer<'a>),
}

/// A part of the old layer, a route, and the chunk that the route takes the part to.
#[derive(Clone, Copy)]
struct Link {
    target: u32,
    route: u32,
    part: u32,
}

/// One chunk's work: the links that lead to it, and its share of the positions seen.
struct Target<'a> {
    chunk: usize,
    sources: &'a [Link],
    /// Whether the sources are likely to be out of the cache.
    is_far: bool,
    seen: Option<(&'a mut [Block], &'a mut Block)>,
}

impl Sweep {
    /// The positions one move from a layer. Those in `seen` are left out, and the rest added to it.
    pub(super) fn spread<'a>(
        &self,
        layer: &Layer,
        routes: &[Route],
        within: Within,
        seen: Option<&mut Bitmap>,
        spare: &Spare<'a>,
        budget: &'a Budget,
    ) -> Result<Layer<'a>, Limit> {
        budget.spend(layer.len())?;
        let is_open = |chunk: u32| match within {
            Within::Allowed => true,
            Within::Bitmap(bitmap) => !bitmap.chunk(chunk as usize).1.is_empty(),
            Within::Layer(layer) => layer.part(chunk as usize).is_some(),
        };
        let _charge =
            budget.charge((layer.parts().len() * (size_of::<Part>() + routes.len() * size_of::<Link>())) as u64)?;
        let parts = layer.parts().collect_vec();
        // Most routes keep the order of chunks, so this is a list of sorted runs, which a stable sort merges quickly.
        let mut links = Vec::new();
        for (number, route) in (0..).zip(routes) {
            let link =
                |(part, source): (u32, &Part)| Some(Link { target: route.targets[source.chunk]?, route: number, part });
            links.extend((0..).zip(&parts).filter_map(link).filter(|link| is_open(link.target)));
        }
        links.sort_by_key(|link| link.target);
        let is_far = parts.iter().map(|part| part.present.count()).sum::<u64>() > budget.threshold(CACHED_BLOCKS);
        let groups = links.chunk_by(|a, b| a.target == b.target);
        let mut targets = groups
            .map(|sources| Target { chunk: sources[0].target as usize, sources, is_far, seen: None })
            .collect_vec();
        if let Some(seen) = seen {
            let chunks = targets.iter().map(|target| target.chunk).collect_vec();
            for (target, share) in targets.iter_mut().zip(seen.chunks_mut(chunks.into_iter())) {
                target.seen = Some(share);
            }
        }
        self.in_tasks(&mut targets, budget, || {
            let (mut results, parts) = (Box::new([Block::EMPTY; BITS]), &parts);
            move |target: &mut Target, next: &mut Layer<'a>| {
                next.add_part(target.chunk, &self.numbering, spare, |builder| {
                    self.level.run(
                        #[inline(always)]
                        || self.gather(target, parts, routes, within, &mut results, builder),
                    );
                })
            }
        })
    }

    /// Makes one chunk of the next layer. `results` is empty before and after.
    #[inline(always)]
    fn gather(
        &self,
        target: &mut Target,
        parts: &[Part],
        routes: &[Route],
        within: Within,
        results: &mut [Block; BITS],
        builder: &mut PartBuilder,
    ) {
        let (numbering, chunk) = (&self.numbering, target.chunk);
        let middle_classes = numbering.middle.classes.first_chunk().expect("it is padded to a whole chunk");
        let mut touched = Touched::default();
        for (place, &Link { route, part, .. }) in target.sources.iter().enumerate() {
            if let Some(&Link { route, part, .. }) = target.sources.get(place + AHEAD).filter(|_| target.is_far) {
                let later = &parts[part as usize];
                routes[route as usize].prefetch(later, numbering.top.classes[later.chunk]);
            }
            let source = &parts[part as usize];
            for bundle in &routes[route as usize].bundles {
                bundle.apply(source, numbering.top.classes[source.chunk], middle_classes, results, &mut touched);
            }
        }
        let mut touched = touched.blocks();
        match within {
            Within::Allowed => {
                for block in (touched & self.forbidden.blocks(chunk)).ones() {
                    results[block] = results[block] & !self.forbidden.mask(chunk, block, numbering);
                }
            }
            Within::Bitmap(bitmap) => {
                // Few results are left, and each of the others would cost a read of what has been seen.
                let blocks = bitmap.chunk(chunk).0;
                for word in 0..WORDS {
                    for bit in ones(std::mem::take(&mut touched.0[word])) {
                        let result = &mut results[64 * word + bit];
                        *result = *result & blocks[64 * word + bit];
                        touched.0[word] |= u64::from(!result.is_empty()) << bit;
                    }
                }
            }
            Within::Layer(layer) => {
                let part = layer.part(chunk).expect("only its chunks are targets");
                for block in touched.ones() {
                    results[block] = results[block] & part.block(block);
                }
            }
        }
        for word in 0..WORDS {
            for block in ones(touched.0[word]).map(|bit| 64 * word + bit) {
                let mut new = std::mem::take(&mut results[block]);
                if let Some((seen, _)) = &mut target.seen {
                    new = new & !seen[block];
                    seen[block] |= new;
                }
                builder.push(block, new);
            }
        }
        if let Some((_, present)) = &mut target.seen {
            **present |= builder.present;
        }
    }
}

/// Breadth-first search by whole layers: from the start, and then perhaps back from the goals.
pub struct Flood<'a> {
    sweep: &'a Sweep,
    counter: &'a Counter<'a>,
    pub seen: Bitmap<'a>,
    /// The deepest layer that is not empty.
    pub layer: Layer<'a>,
    /// Once it has turned back: all that the start reaches.
    reached: Option<Bitmap<'a>>,
    spare: Spare<'a>,
    budget: &'a Budget,
}

impl<'a> Flood<'a> {
    pub fn new(sweep: &'a Sweep, counter: &'a Counter, budget: &'a Budget) -> Result<Self, Limit> {
        let layer = Layer::of_one(sweep.numbering.place(&sweep.start), &sweep.numbering, budget)?;
        let mut seen = Bitmap::new(&sweep.numbering, budget)?;
        seen.add(&layer);
        Ok(Self { sweep, counter, seen, layer, reached: None, spare: Spare::default(), budget })
    }

    /// Makes the next layer and gives back the one before it; or `None` at the end.
    pub fn step(&mut self) -> Result<Option<Layer<'a>>, Limit> {
        let (routes, within) = match &self.reached {
            None => (&self.sweep.forward, Within::Allowed),
            Some(reached) => (&self.sweep.backward, Within::Bitmap(reached)),
        };
        let next = self.sweep.spread(&self.layer, routes, within, Some(&mut self.seen), &self.spare, self.budget)?;
        Ok((next.len() > 0).then(|| std::mem::replace(&mut self.layer, next)))
    }

    /// Makes all the layers that are left.
    pub fn finish(&mut self) -> Result<(), Limit> {
        while self.advance()? > 0 {}
        Ok(())
    }

    /// The goals among all that it has seen.
    pub fn goals(&self) -> Result<Layer<'a>, Limit> {
        self.sweep.ends(End::Goal, Set::Bitmap(&self.seen), self.budget)
    }

    /// The goals in its deepest layer.
    pub fn goals_in_layer(&self) -> Result<Layer<'a>, Limit> {
        self.sweep.ends(End::Goal, Set::Layer(&self.layer), self.budget)
    }
}

impl Frontier for Flood<'_> {
    fn advance(&mut self) -> Result<u64, Limit> {
        let Some(before) = self.step()? else { return Ok(0) };
        self.spare.add(before);
        Ok(self.counter.count(&self.layer))
    }

    fn farthest(&self) -> Vec<Code> {
        self.sweep.codes(&self.layer).next().expect("the last layer is not empty")
    }

    fn census(&mut self) -> Result<Census, Limit> {
        // The layers that are spent can be larger than the bitmap.
        self.spare = Spare::default();
        let dead_ends = self.sweep.ends(End::Dead, Set::Bitmap(&self.seen), self.budget)?;
        Ok(Census { goals: self.counter.count(&self.goals()?), dead_ends: self.counter.count(&dead_ends) })
    }

    fn turn_back(&mut self) -> Result<(), Limit> {
        self.spare = Spare::default();
        self.layer = self.goals()?;
        let mut winning = Bitmap::new(&self.sweep.numbering, self.budget)?;
        winning.add(&self.layer);
        self.reached = Some(std::mem::replace(&mut self.seen, winning));
        Ok(())
    }
}
