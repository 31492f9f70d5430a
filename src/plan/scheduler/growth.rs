//! A growth model: foresees what a search must spend to look so many moves deep, from what it has spent on fewer.

/// Growth is measured over at least this rise in nodes, since single steps are uneven.
const SPAN: f64 = 8.0;
/// The growth for each move that is assumed until there is something to measure.
const FIRST_RATE: f64 = 2.0;

/// Numbers of moves, each with the nodes that it took; both rising.
#[derive(Default)]
pub struct Growth(Vec<(u64, f64)>);

impl Growth {
    pub fn record(&mut self, moves: u64, nodes: u64) {
        let nodes = nodes.max(1) as f64;
        while self.0.pop_if(|mark| mark.0 >= moves || mark.1 >= nodes).is_some() {}
        self.0.push((moves, nodes));
    }

    /// By how much one more move multiplies the nodes.
    pub fn rate(&self) -> f64 {
        let Some((last, earlier)) = self.0.split_last() else { return FIRST_RATE };
        let base = earlier.iter().rfind(|mark| SPAN * mark.1 <= last.1).or(earlier.first());
        base.map_or(FIRST_RATE, |base| (last.1 / base.1).powf(1.0 / (last.0 - base.0) as f64))
    }

    /// 0 if nothing is known.
    pub fn nodes_for(&self, moves: u64) -> u64 {
        self.0.last().map_or(0, |last| (last.1 * self.rate().powf(moves.saturating_sub(last.0) as f64)) as u64)
    }
}
