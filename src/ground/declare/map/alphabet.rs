//! What the spec's maps are made of, for telling the levels of a file from its prose.

use super::Mark;
use super::read::{allows_run_length, has_word_glyphs, mark};
use crate::ground::declare::{Slot, World, board};
use crate::model::Shape;
use crate::spec::Alphabet;

/// For a spec whose start has no map, so that it has a board only if the size is fixed.
/// `None` if a mistake leaves the glyphs in doubt.
pub(crate) fn alphabet(world: &World) -> Option<Alphabet> {
    if world.glyphs.incomplete || world.spec.incomplete {
        return None;
    }
    let glyphs = || world.glyphs.known.keys().copied().chain([".", "#"]);
    let is_outlined = world.board_keys().is_some_and(|board| board.map.key().is_some());
    let gaps = glyphs().filter(|glyph| is_outlined && mark(world, glyph) == Mark::Outside);
    let most = if let Slot::Ready((contents, _)) = &world.contents { contents.range.numbers } else { None };
    Some(Alphabet {
        glyphs: glyphs().flat_map(str::chars).collect(),
        gaps: gaps.flat_map(str::chars).collect(),
        capitals: world.has_blocks(),
        digits: world.family.is_some(),
        by_word: world.family.is_some() && (has_word_glyphs(world) || most.is_none_or(|(_, most)| most >= 10)),
        run_length: allows_run_length(world),
        size: Some(world.board_len()).filter(|&cells| cells > 0),
        tapers: match board::shape(world) {
            Ok(Shape::Triangle) => true,
            Ok(Shape::Grid) => false,
            _ => world.board_len() == 0,
        },
    })
}
