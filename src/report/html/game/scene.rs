//! A stage as `scene.js` reads it: the sprites for each value that a cell can hold, and where a player points.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::pool::Pool;
use super::terms::written;
use crate::model::{BlockId, CellId, Model, Shape, Spot, Value};
use crate::report::drawing::geometry::{Point, bounds};
use crate::report::html::embed::fine;
use crate::report::svg::{PITCH, Sprite, Stage, Zone, px};
use crate::runtime::{Budget, Limit};
use crate::table::{Field, Layout};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    looks: Pool,
    /// Each gives the sprites for every code of a cell, as they stand from its holder's origin.
    sprite_tables: Pool,
    zones: Pool,
    holders: Vec<Holder>,
    /// Each board cell's row and column.
    spots: Vec<Spot>,
    /// Each block, with its cells as offsets from its first.
    blocks: Vec<(Json, Vec<Spot>)>,
    pitch: f64,
    /// The width and height after which a board that wraps repeats.
    period: Option<[f64; 2]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Holder {
    cell: usize,
    origin: [f64; 2],
    sprite_table: usize,
    /// One zone, or for a token one for each code.
    zones: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pile: Option<(f64, Vec<usize>)>,
}

impl Scene {
    pub fn of(model: &Model, stage: &Stage, layout: &Layout, budget: &Budget) -> Result<Self, Limit> {
        let mut scene = Self { pitch: PITCH, ..Self::default() };
        if let Some(board) = &model.board {
            let (rows, cols) = board.extent;
            scene.spots.clone_from(&board.spots);
            scene.period =
                (board.wrap && board.shape == Shape::Grid).then(|| [cols, rows].map(|n| f64::from(n) * PITCH));
        }
        for (place, block) in model.blocks.iter().enumerate() {
            scene.blocks.push((written(model, Value::Block(BlockId::new(place))), block.shape.clone()));
        }
        let tubes = tubes(model, stage);
        for (place, holder) in stage.holders.iter().enumerate() {
            budget.poll()?;
            let field = &layout[holder.cell];
            let codes = field.codes().take(if field.is_narrow() { usize::MAX } else { 1 });
            let zone =
                |code| tubes.get(&holder.cell).copied().unwrap_or_else(|| stage.zone(place, field.value_of(code)));
            let origin = stage.zone(place, field.value_of(0)).centre;
            let mut zones = codes.map(|code| scene.zone(zone(code))).collect_vec();
            if zones.iter().all_equal() {
                zones.truncate(1);
            }
            let sprite_table = scene.sprite_table(stage, place, field, origin);
            let pile = stage.pile(place).map(|(drop, below)| (drop, below.into_iter().map(CellId::index).collect()));
            let origin = [px(origin.x), px(origin.y)];
            scene.holders.push(Holder { cell: holder.cell.index(), origin, sprite_table, zones, pile });
        }
        Ok(scene)
    }

    fn zone(&mut self, Zone { centre, size, radius }: Zone) -> usize {
        self.zones.add(json!([centre.x, centre.y, size.x, size.y, radius].map(px)))
    }

    /// A cell may have billions of numbers, so a wide one gets the sprites of its last with `{}` where the number goes.
    fn sprite_table(&mut self, stage: &Stage, holder: usize, field: &Field, origin: Point) -> usize {
        let mut sprites_of = |value: Value, is_pattern: bool| {
            let mut sprites = Vec::new();
            stage.add_sprites(holder, Some(value), &mut sprites);
            let sprite = |Sprite { level, look, at, stretch, .. }| {
                let number = value.number().filter(|_| is_pattern);
                let look = number.map_or(look.to_string(), |it| look.replacen(&format!(">{it}<"), ">{}<", 1));
                let (look, at): (usize, Point) = (self.looks.add(look.into()), at - origin);
                json!([u8::from(level), look, px(at.x), px(at.y), fine(stretch.x), fine(stretch.y)])
            };
            sprites.into_iter().map(sprite).collect::<Json>()
        };
        let mut listed = BTreeMap::from([(0, sprites_of(field.values.at(0), false))]);
        if field.is_narrow() || field.values.as_range().is_none() {
            for (code, value) in (0u64..).zip(field.values.values()).skip(1) {
                if field.is_narrow() || value.number().is_none() {
                    listed.insert(code, sprites_of(value, false));
                }
            }
        }
        let last = (0..field.values.len()).rev().map(|code| field.values.at(code)).find(|it| it.number().is_some());
        let others = last.filter(|_| !field.is_narrow()).map(|value| sprites_of(value, true));
        self.sprite_tables.add(json!([listed, others]))
    }
}

/// The whole tube, for each cell that is in one: a player points at that, and not at a place in it.
fn tubes(model: &Model, stage: &Stage) -> BTreeMap<CellId, Zone> {
    let mut tubes = BTreeMap::new();
    for tube in &model.scenery.tubes {
        let zones = tube.cells.iter().filter_map(|&cell| Some(stage.zone(stage.holder_of(cell)?, model.empty())));
        let (least, most) = bounds(zones.flat_map(|it| [it.centre - it.size * 0.66, it.centre + it.size * 0.66]));
        let zone = Zone { centre: (least + most) * 0.5, size: most - least, radius: 12.0 };
        tubes.extend(tube.cells.iter().map(|&cell| (cell, zone)));
    }
    tubes
}
