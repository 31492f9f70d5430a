//! What the spec's maps are made of, for telling the levels of a file from its prose.

use super::Mark;
use crate::ground::declare::{Slot, World};
use crate::model::Shape;
use crate::spec::Alphabet;

impl World<'_> {
    /// For a spec whose start has no map, so that it has a board only if the size is fixed.
    /// `None` if a mistake leaves the glyphs in doubt.
    pub(crate) fn alphabet(&self) -> Option<Alphabet> {
        if self.glyphs.incomplete || self.spec.incomplete {
            return None;
        }
        let glyphs = || self.glyphs.known.keys().copied().chain([".", "#"]);
        let is_outlined = self.board_keys().is_some_and(|board| board.map.key().is_some());
        let gaps = glyphs().filter(|glyph| is_outlined && self.mark(glyph) == Mark::Outside);
        let most = if let Slot::Ready((contents, _)) = &self.contents { contents.range.numbers } else { None };
        Some(Alphabet {
            glyphs: glyphs().flat_map(str::chars).collect(),
            gaps: gaps.flat_map(str::chars).collect(),
            capitals: self.has_blocks(),
            digits: self.family.is_some(),
            by_word: self.family.is_some() && (self.has_word_glyphs() || most.is_none_or(|(_, most)| most >= 10)),
            run_length: self.allows_run_length(),
            size: Some(self.board_len()).filter(|&cells| cells > 0),
            tapers: self.board_len() == 0 && !matches!(self.shape(), Ok(Shape::Grid))
                || matches!(self.shape(), Ok(Shape::Triangle)),
        })
    }
}
