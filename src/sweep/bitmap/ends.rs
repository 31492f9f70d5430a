//! Picks out the goals, and the positions with no move, from a set.

use itertools::Itertools;

use super::Sweep;
use super::block::Block;
use super::dense::Bitmap;
use super::layer::{Layer, Spare};
use super::part::PartBuilder;
use crate::runtime::{Budget, Limit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Goal,
    /// No goal, and no move.
    Dead,
}

/// A set to pick from.
#[derive(Clone, Copy)]
pub enum Set<'a> {
    Bitmap(&'a Bitmap<'a>),
    Layer(&'a Layer<'a>),
}

impl Sweep {
    pub(super) fn ends<'a>(&self, end: End, among: Set, budget: &'a Budget) -> Result<Layer<'a>, Limit> {
        let mut chunks = match among {
            Set::Bitmap(bitmap) => {
                (0..self.numbering.chunks()).map(|chunk| (chunk, bitmap.chunk(chunk).1)).collect_vec()
            }
            Set::Layer(layer) => layer.parts().map(|part| (part.chunk, part.present)).collect(),
        };
        if end == End::Goal {
            for (chunk, present) in &mut chunks {
                *present = *present & (self.goal.blocks(*chunk) | self.stuck_goal().blocks(*chunk));
            }
        }
        chunks.retain(|(_, present)| !present.is_empty());
        self.in_tasks(&mut chunks, budget, || {
            let mut stuck = vec![Block::EMPTY; self.numbering.middle.len()];
            move |&mut (chunk, present): &mut (usize, Block), picked: &mut Layer<'a>| {
                picked.add_part(chunk, &self.numbering, &Spare::default(), |builder| {
                    self.level.run(
                        #[inline(always)]
                        || self.pick(end, among, chunk, present, &mut stuck, builder),
                    );
                })
            }
        })
    }

    #[inline(always)]
    fn pick(&self, end: End, among: Set, chunk: usize, present: Block, stuck: &mut [Block], builder: &mut PartBuilder) {
        let numbering = &self.numbering;
        let needs_stuck = !self.always_has_move && (end == End::Dead || self.goal_if_stuck.is_some());
        let may_be_stuck = if needs_stuck { self.find_stuck(chunk, present, stuck) } else { Block::EMPTY };
        let part = if let Set::Layer(layer) = among { layer.part(chunk) } else { None };
        for block in if end == End::Dead { may_be_stuck } else { present }.ones() {
            let held = match among {
                Set::Bitmap(bitmap) => bitmap.chunk(chunk).0[block],
                Set::Layer(_) => part.map_or(Block::EMPTY, |part| part.block(block)),
            };
            let stuck = if may_be_stuck.has(block) { stuck[block] } else { Block::EMPTY };
            let goals = stuck & self.stuck_goal().mask(chunk, block, numbering)
                | !stuck & self.goal.mask(chunk, block, numbering);
            builder.push(block, held & if end == End::Goal { goals } else { stuck & !goals });
        }
    }

    /// Gives those of some blocks that may have positions with no move, and writes those positions to `stuck`.
    #[inline(always)]
    fn find_stuck(&self, chunk: usize, blocks: Block, stuck: &mut [Block]) -> Block {
        let class = self.numbering.top.classes[chunk];
        let bundles =
            || self.forward.iter().filter(|route| route.targets[chunk].is_some()).flat_map(|route| &route.bundles);
        let doubtful = bundles().fold(blocks, |doubtful, bundle| doubtful & !bundle.covered(class));
        for block in doubtful.ones() {
            stuck[block] = !Block::EMPTY;
        }
        for bundle in bundles() {
            bundle.strike(doubtful, class, &self.numbering.middle.classes, stuck);
        }
        doubtful
    }
}
