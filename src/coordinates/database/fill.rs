//! Finds a database's distances, breadth first from the goals.
//!
//! A turn takes a whole row to one row. So a layer is made a row of bits at a time, within the cache, and each row gathers
//! from its neighbours with no lock.

use itertools::{iproduct, izip};

use super::Database;
use crate::coordinates::coloured::Coloured;
use crate::runtime::cpu::{Level, ones};
use crate::runtime::{Budget, Limit, List, Threshold, Zeros};
use crate::sweep::scatter;

/// The entries in one thread's task.
const TASK_ENTRIES: Threshold<usize> = Threshold { usual: 1 << 19, shrunk: 16 };

/// The entries at one distance: a bit for each, and how many each row has.
struct Layer<'a> {
    bits: Zeros<'a, u64>,
    counts: List<'a, u32>,
}

impl Database {
    /// It leaves out the last layers, which would cost the most and tell the least.
    pub(super) fn fill(&mut self, puzzle: &Coloured, level: Level, budget: &Budget) -> Result<(), Limit> {
        let (height, width, words) = (self.rows.len, self.columns.len, self.columns.len.div_ceil(64));
        let mut distances = Zeros::<u8>::new(height * width, budget)?;
        let mut met = Zeros::<u64>::new(height * words, budget)?;
        let layer =
            || Ok(Layer { bits: Zeros::new(height * words, budget)?, counts: List::filled(0, height, budget)? });
        let (mut last, mut next) = (layer()?, layer()?);
        // A row that is its own image holds a placement in several columns. Each is that of some goal, so all are set.
        for goal in &puzzle.goals {
            let entry = self.find(self.keys(goal.iter().copied().zip(0..))).expect("a goal is a placement");
            let (row, column) = (entry.row as usize, usize::from(entry.column));
            last.counts[row] += u32::from(std::mem::replace(&mut distances[row * width + column], 1) == 0);
            last.bits[row * words + column / 64] |= 1 << (column % 64);
            met[row * words + column / 64] |= 1 << (column % 64);
        }
        let mut turned = List::filled(0, 2 * self.turns * width, budget)?;
        for (turn, column) in iproduct!(0..self.turns, 0..width) {
            let after = self.columns.edges[column * self.turns + turn].number();
            (turned[2 * turn * width + column], turned[(2 * turn + 1) * width + after]) = (after as u16, column as u16);
        }
        let inverses = self.symmetries.inverses();

        let (mut depth, mut total, mut size, mut sum) = (1, 0, 0, 0);
        loop {
            let before = std::mem::replace(&mut size, last.counts.iter().map(|&count| count as usize).sum());
            (total, sum) = (total + size, sum + size * usize::from(depth - 1));
            // The layers shrink and are small beside what has been met; or the next would take all that is left.
            let is_tail = size < before && 8 * size < total && 16 * total > height * width;
            let is_nearly_full = height * width - total <= size * (size / before.max(1) / 2).max(2);
            if size == 0 || is_nearly_full && depth > 1 || is_tail || depth == u8::MAX {
                (self.distances, self.farthest, self.mean) = (distances.released(), depth, sum as f64 / total as f64);
                return Ok(());
            }
            depth += 1;
            let pass = Pass { database: self, turned: &turned, inverses: &inverses, last: &last, stored: depth };
            let rows = budget.threshold(TASK_ENTRIES).div_ceil(width);
            let tasks = izip!(
                (0..).step_by(rows),
                distances.chunks_mut(rows * width),
                met.chunks_mut(rows * words),
                next.bits.chunks_mut(rows * words),
                next.counts.chunks_mut(rows)
            );
            budget.share(tasks.collect(), true, |(first, distances, met, new, counts)| {
                let parts = (distances.chunks_mut(width), met.chunks_mut(words), new.chunks_mut(words));
                for (row, distances, met, new, count) in izip!(first.., parts.0, parts.1, parts.2, counts) {
                    *count = level.run(
                        #[inline(always)]
                        || pass.fill_row(row, distances, met, new),
                    );
                }
                Ok(())
            })?;
            std::mem::swap(&mut last, &mut next);
        }
    }
}

/// The making of one layer, as all threads see it.
#[derive(Clone, Copy)]
struct Pass<'p> {
    database: &'p Database,
    /// For each turn, what each column becomes, and then what each comes from.
    turned: &'p [u16],
    inverses: &'p [u8],
    last: &'p Layer<'p>,
    /// The byte that stands for the new layer's distance.
    stored: u8,
}

impl Pass<'_> {
    /// Finds a row's entries that lead to the last layer, and gives how many are new. If none, `new` is not to be read.
    #[inline(always)]
    fn fill_row(self, row: usize, distances: &mut [u8], met: &mut [u64], new: &mut [u64]) -> u32 {
        let (Self { database, turned, inverses, last, stored }, width, words) = (self, distances.len(), met.len());
        let edges = &database.rows.edges[row * database.turns..][..database.turns];
        let mut live = edges.iter().enumerate().filter(|(_, edge)| last.counts[edge.number()] > 0).peekable();
        if live.peek().is_none() {
            return 0;
        }
        new.copy_from_slice(met);
        for (turn, edge) in live {
            let (forward, backward) = turned[2 * turn * width..][..2 * width].split_at(width);
            let symmetry = usize::from(edge.symmetry());
            let (images, sources) = (database.images(symmetry), database.images(inverses[symmetry].into()));
            scatter::add(
                met,
                &last.bits[edge.number() * words..][..words],
                width,
                |column| backward[usize::from(sources[column])].into(),
                |column| images[usize::from(forward[column])].into(),
            );
        }
        let mut count = 0;
        for ((new, met), distances) in new.iter_mut().zip(met).zip(distances.chunks_mut(64)) {
            *new ^= *met;
            count += new.count_ones();
            for column in ones(*new) {
                distances[column] = stored;
            }
        }
        count
    }
}
