//! A solution as data for the page's script: the SVG's sprites, and for each step only those that changed.
//!
//! A sprite that the move carries from one cell to another keeps its actor, which is what makes it glide.

use indexmap::IndexSet;
use maud::Markup;
use serde::Serialize;

use super::embed::{self, fine};
use crate::model::{CellId, Model, Position, Step};
use crate::notation;
use crate::report::drawing::view;
use crate::report::svg::{Look, MOST_FRAMES, Motion, Planes, Sprite, Stage, px};

/// How many frames a page spends on what rules do. After that, each move cuts to its end.
const SPARE_FRAMES: usize = 50_000;

/// The script's `Reel`.
#[derive(Serialize)]
struct Data<'a> {
    looks: Vec<&'a str>,
    moves: &'a [Vec<Frame>],
}

/// One step, or one instance of its calls: the looks of the marks under and over the sprites, the actors
/// that it places, and those that it removes.
#[derive(Serialize)]
struct Frame(usize, usize, Vec<Placed>, Vec<usize>);

/// An actor, its look, its x and y, and its stretch in each.
#[derive(Serialize)]
struct Placed(usize, usize, f64, f64, f64, f64);

pub struct Reel<'a> {
    model: &'a Model,
    stage: &'a Stage<'a>,
    looks: IndexSet<Look, foldhash::fast::RandomState>,
    /// For each holder, its face and then its level: the actor, and its sprite as last recorded.
    cast: Vec<Option<(usize, Sprite)>>,
    actors: usize,
    spare_frames: usize,
    moves: Vec<Vec<Frame>>,
}

impl<'a> Reel<'a> {
    pub fn new(model: &'a Model, stage: &'a Stage<'a>) -> Self {
        let cast = vec![None; 2 * stage.holders.len()];
        Self {
            model,
            stage,
            looks: IndexSet::default(),
            cast,
            actors: 0,
            spare_frames: SPARE_FRAMES,
            moves: Vec::new(),
        }
    }

    /// Adds a position that no single move leads to.
    pub fn cut_to(&mut self, position: &Position) {
        let frame = self.frame(position, &[], Planes::default());
        self.moves.push(vec![frame]);
    }

    pub fn add_move(&mut self, before: &Position, chain: &[Step]) {
        let mut motion = Motion::at_rest(before);
        let mut frames = Vec::new();
        for step in chain {
            let most = MOST_FRAMES.min(self.spare_frames);
            for (place, next) in notation::frames(self.model, &motion.after, step, most).iter().enumerate() {
                if place > 0 {
                    self.spare_frames = self.spare_frames.saturating_sub(1);
                }
                motion.advance(next);
                frames.push(self.frame(&next.position, &next.hops, self.stage.marks(&motion)));
            }
        }
        self.moves.push(frames);
    }

    fn frame(&mut self, position: &Position, hops: &[(CellId, CellId)], marks: Planes) -> Frame {
        let stage = self.stage;
        let face = |cell: CellId| 2 * stage.holder_of(cell).expect("every board cell is shown");
        let (mut placed, mut removed) = (Vec::new(), Vec::new());
        let mut old = std::mem::replace(&mut self.cast, vec![None; 2 * self.stage.holders.len()]);
        let lifted: Vec<_> = hops.iter().map(|&(from, to)| (old[face(from)].take(), to)).collect();
        for (actor, to) in lifted {
            removed.extend(std::mem::replace(&mut old[face(to)], actor).map(|(actor, _)| actor));
        }
        for sprite in self.stage.sprites(&view(position)) {
            let slot = 2 * sprite.holder + usize::from(sprite.level);
            let (actor, was) = old[slot].take().unzip();
            let actor = actor.unwrap_or_else(|| {
                self.actors += 1;
                self.actors
            });
            if was.as_ref() != Some(&sprite) {
                let Sprite { at, stretch, .. } = sprite;
                let look = self.look(sprite.look.clone());
                placed.push(Placed(actor, look, px(at.x), px(at.y), fine(stretch.x), fine(stretch.y)));
            }
            self.cast[slot] = Some((actor, sprite));
        }
        removed.extend(old.into_iter().flatten().map(|(actor, _)| actor));
        Frame(self.look(marks.under.0.into()), self.look(marks.over.0.into()), placed, removed)
    }

    fn look(&mut self, look: Look) -> usize {
        self.looks.insert_full(look).0
    }

    pub fn markup(&self) -> Markup {
        embed::data("reel", &Data { looks: self.looks.iter().map(|look| &**look).collect(), moves: &self.moves })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use itertools::Itertools;

    use super::*;
    use crate::Spec;
    use crate::testing::random::{random_spec, rules};

    /// The script's own way of reading the reel must give the still picture, whatever glided, came or went.
    #[test]
    fn the_reel_replays_to_the_still_picture_of_each_position() {
        for seed in 0..60 {
            let spec = if seed % 2 == 0 { random_spec(seed) } else { rules(seed) };
            let model = &crate::ground::ground(&spec.parse::<Spec>().unwrap().merged().unwrap()).unwrap().model;
            let stage = Stage::new(model);
            let mut reel = Reel::new(model, &stage);
            let mut random = fastrand::Rng::with_seed(seed);
            let mut positions = vec![model.start.clone()];
            reel.cut_to(&model.start);
            while let Some(before) = positions.last().filter(|_| positions.len() < 12)
                && let Some(step) = random.choice(model.steps(before).collect_vec())
            {
                reel.add_move(before, std::slice::from_ref(&step));
                let mut frames = model.frames(before, step.instance);
                frames.truncate(frames.len().saturating_sub(1).min(MOST_FRAMES));
                positions.extend(frames.into_iter().chain([step.position]));
            }

            let mut cast = HashMap::new();
            for (Frame(_, _, placed, removed), position) in reel.moves.iter().flatten().zip_eq(&positions) {
                removed.iter().for_each(|actor| assert!(cast.remove(actor).is_some(), "{spec}"));
                for &Placed(actor, look, x, y, ..) in placed {
                    cast.insert(actor, format!("{x} {y} {}", reel.looks[look]));
                }
                let still = stage.sprites(&view(position));
                let still = still.iter().map(|sprite| format!("{} {}", sprite.at, sprite.look));
                assert_eq!(cast.values().cloned().sorted().collect_vec(), still.sorted().collect_vec(), "{spec}");
            }
        }
    }
}
