//! Moves a layer by every transition at once.
//!
//! Each target chunk gathers from the chunks that lead to it. The old layer is only read and each chunk has one
//! owner, so threads need no locks and the result does not depend on their number.

use itertools::Itertools;

use super::Sweep;
use super::block::{BITS, Block, WORDS};
use super::classes::Tally;
use super::dense::Bitmap;
use super::layer::{Layer, Spare};
use super::moves::{Route, Touched};
use super::part::{Part, PartBuilder};
use crate::runtime::cpu::ones;
use crate::runtime::{Budget, Limit};
use crate::search::Layers;

/// A chunk's sources are asked for this many turns before they are read, unless their layer has so few blocks that it
/// is in the cache. That saves a tenth of the time on the English board.
const AHEAD: usize = 2;
const CACHED_BLOCKS: u64 = if cfg!(test) { 4 } else { 1 << 16 };

/// Where a layer's results may lie.
#[derive(Clone, Copy)]
pub enum Within<'a> {
    /// Wherever no forbid holds.
    Allowed,
    Bitmap(&'a Bitmap<'a>),
    Layer(&'a Layer<'a>),
}

/// One chunk's work: the parts that lead to it, each by a route, and its share of the positions seen.
struct Target<'a> {
    chunk: usize,
    sources: &'a [(u32, u32, u32)],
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
            budget.charge((layer.parts().len() * (size_of::<Part>() + routes.len() * size_of::<[u32; 3]>())) as u64)?;
        let parts = layer.parts().collect_vec();
        // Most routes keep the order of chunks, so this is a list of sorted runs, which a stable sort merges quickly.
        let mut links = Vec::new();
        for (number, route) in (0..).zip(routes) {
            let targets =
                (0..).zip(&parts).filter_map(|(place, part)| Some((route.targets[part.chunk]?, number, place)));
            links.extend(targets.filter(|link| is_open(link.0)));
        }
        links.sort_by_key(|link| link.0);
        let is_far = parts.iter().map(|part| part.present.count()).sum::<u64>() > CACHED_BLOCKS;
        let groups = links.chunk_by(|a, b| a.0 == b.0);
        let mut targets =
            groups.map(|sources| Target { chunk: sources[0].0 as usize, sources, is_far, seen: None }).collect_vec();
        if let Some(seen) = seen {
            let shares = seen.chunks_mut(targets.iter().map(|target| target.chunk).collect_vec().into_iter());
            targets.iter_mut().zip(shares).for_each(|(target, share)| target.seen = Some(share));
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
        for (place, &(_, route, part)) in target.sources.iter().enumerate() {
            if let Some(&(_, route, part)) = target.sources.get(place + AHEAD).filter(|_| target.is_far) {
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

/// Breadth-first search by whole layers.
pub struct Flood<'a, 'w> {
    sweep: &'a Sweep,
    routes: &'a [Route],
    within: Within<'w>,
    budget: &'a Budget,
    pub seen: Bitmap<'a>,
    /// The deepest layer that is not empty.
    pub layer: Layer<'a>,
    spare: Spare<'a>,
}

impl<'a, 'w> Flood<'a, 'w> {
    pub fn new(
        sweep: &'a Sweep,
        routes: &'a [Route],
        layer: Layer<'a>,
        within: Within<'w>,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let mut seen = Bitmap::new(&sweep.numbering, budget)?;
        seen.add(&layer);
        Ok(Self { sweep, routes, within, budget, seen, layer, spare: Spare::default() })
    }

    /// Makes the next layer and gives back the one before it; or `None` at the end.
    pub fn step(&mut self) -> Result<Option<Layer<'a>>, Limit> {
        let next =
            self.sweep.spread(&self.layer, self.routes, self.within, Some(&mut self.seen), &self.spare, self.budget)?;
        Ok((next.len() > 0).then(|| std::mem::replace(&mut self.layer, next)))
    }

    /// Makes the next layer, if there is one, and has no more use for the one before it.
    pub fn advance(&mut self) -> Result<bool, Limit> {
        Ok(self.step()?.map(|before| self.spare.add(before)).is_some())
    }
}

/// A flood whose layers are counted by a tally.
pub struct Counted<'f, 'a>(pub &'f mut Flood<'a, 'a>, pub &'f Tally<'f>);

impl Layers for Counted<'_, '_> {
    fn advance(&mut self) -> Result<u64, Limit> {
        Ok(if self.0.advance()? { self.1.count(&self.0.layer) } else { 0 })
    }
}
