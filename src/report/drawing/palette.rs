//! The colour of each piece: the spec's own if it gives one, and otherwise one that tells it from the rest.

use csscolorparser::NAMED_COLORS;
use foldhash::HashMap;
use itertools::Itertools;

use crate::model::{Model, Rgb, Value};

pub const WHITE: Rgb = [0xff, 0xff, 0xff];
pub const INK: Rgb = [0x1f, 0x29, 0x37];
pub const WATER: Rgb = [0x4d, 0xa8, 0xec];
/// What a move changed.
pub const ACCENT: Rgb = [0xe8, 0x59, 0x0c];
/// The first block that the goal names.
const HERO: Rgb = [0xdc, 0x44, 0x40];
const SERIES: [Rgb; 9] = [
    [0x35, 0x74, 0xd4],
    [0xf2, 0xb1, 0x34],
    [0x2e, 0x96, 0x62],
    [0x86, 0x5f, 0xcf],
    [0x5c, 0xc8, 0xd4],
    [0xee, 0x8f, 0xbb],
    [0xb4, 0xc9, 0x4e],
    [0x9c, 0x6b, 0x45],
    [0x64, 0x74, 0x8b],
];
/// A family runs from the first of these to the second, so that order shows at a glance.
const RAMP: [Rgb; 2] = [[0xc4, 0xe0, 0xfa], [0x24, 0x56, 0xb3]];

/// One of a series of colours that are easy to tell apart.
pub fn nth(place: usize) -> Rgb {
    SERIES[place % SERIES.len()]
}

/// The colour of a region. The first is green, like a place to aim for.
pub fn of_region(place: usize) -> Rgb {
    nth(place + 2)
}

/// The colour of a layer's value: the one that it is named for, or else one that no region has.
pub fn of_layer_value(model: &Model, value: Value) -> Rgb {
    let regions = model.board.as_ref().map_or(0, |board| board.regions.len());
    let values = model.layers().flat_map(|layer| model.cells[layer.members[0].index()].domain.values().skip(1));
    let place = values.take_while(|&other| other != value).count();
    named(&model.value_name(value)).unwrap_or(of_region(regions + place))
}

/// `from`, moved this share of the way to `to`.
pub fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    std::array::from_fn(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8)
}

/// How light a colour looks, from 0 to 1.
pub fn lightness([red, green, blue]: Rgb) -> f64 {
    (0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue)) / 255.0
}

/// The colour for writing on this one.
pub fn ink_on(color: Rgb) -> Rgb {
    if lightness(color) > 0.57 { INK } else { WHITE }
}

/// The colour that a name such as `black` or `red` promises.
pub fn named(name: &str) -> Option<Rgb> {
    NAMED_COLORS.get(name.into()).copied()
}

/// The colour of a block, a named piece or a member of the family.
pub struct Palette<'a> {
    model: &'a Model,
    blocks: Vec<Rgb>,
}

impl<'a> Palette<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut placed = model.goal.iter().flat_map(|goal| &goal.placed);
        let hero = placed.find_map(|&(_, value)| if let Value::Block(block) = value { Some(block) } else { None });
        let kinds =
            model.blocks.iter().map(|block| block.kind).filter(|&kind| Some(kind) != hero).unique().collect_vec();
        let color =
            |kind| kinds.iter().position(|&other| other == kind).map_or(HERO, |at| nth(model.pieces.len() + at));
        Self { model, blocks: model.blocks.iter().map(|block| color(block.kind)).collect() }
    }

    pub fn of(&self, value: Value) -> Rgb {
        match (value, &self.model.family) {
            (Value::Block(block), _) => self.blocks[block.index()],
            (Value::Piece(id), _) => {
                let piece = &self.model.pieces[id.index()];
                piece.color.or_else(|| named(&piece.name)).unwrap_or(nth(id.index()))
            }
            (Value::Number(_), Some(family)) => family.color.unwrap_or_else(|| {
                let place = family.numbers.place_of(value).unwrap_or(0);
                mix(RAMP[0], RAMP[1], place as f64 / (family.numbers.len() - 1).max(1) as f64)
            }),
            _ => nth(0),
        }
    }
}

/// A colour for each different label, if there are few enough for colours to help. The first piece's is left out.
pub fn for_labels<'a>(labels: impl Iterator<Item = &'a String>) -> HashMap<&'a str, Rgb> {
    let different = labels.map(String::as_str).filter(|label| !label.is_empty()).unique().collect_vec();
    let colors = &SERIES[1..];
    if different.len() > colors.len() {
        HashMap::default()
    } else {
        different.into_iter().zip(colors.to_vec()).collect()
    }
}
