//! The distance to a goal of every placement of a pattern, in rows and columns.
//!
//! A position is seen through the symmetry that takes its row to the first of its class, which is its *frame*. A turn
//! then takes a whole row to one row, and rearranges its columns. So the distances are found a row of bits at a time,
//! within the cache, and each row gathers from its neighbours with no lock.
//!
//! Sound: a solution is also one of the pattern, and a symmetry keeps distances.

use itertools::{Itertools, iproduct, izip};

use super::choice::{ENTRY_PRICE, Pattern};
use super::coloured::{Colour, Coloured};
use super::coordinate::Coordinate;
use super::keys::Key;
use super::symmetries::Symmetries;
use crate::runtime::cpu::{self, Level, ones};
use crate::runtime::{Budget, Limit, List, Storage, Threshold, Zeros};
use crate::sweep::scatter;

/// The most placements of each coordinate.
pub const MOST_ROWS: usize = 1 << 22;
pub const MOST_COLUMNS: usize = 1 << 16;
/// A database that would cost more than this many times its price is not built.
const MOST_OVERRUN: f64 = 4.0;
/// The entries in one thread's task.
const TASK_ENTRIES: Threshold<usize> = Threshold { usual: 1 << 19, shrunk: 16 };

/// Where a position is in a database.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    row: u32,
    column: u16,
    frame: u8,
}

pub struct Database {
    pub rows: Coordinate,
    pub columns: Coordinate,
    pub symmetries: Symmetries,
    turns: usize,
    /// For each symmetry, what each column becomes.
    images: Vec<u16>,
    /// One more than each entry's distance, or 0 for those that the search did not come to.
    distances: Storage<u8>,
    /// Those are at least this far.
    pub farthest: u8,
    /// The mean distance of the others.
    pub mean: f64,
}

/// The entries at one distance: a bit for each, and how many each row has.
struct Layer<'a> {
    bits: Zeros<'a, u64>,
    counts: List<'a, u32>,
}

impl Database {
    /// `None` if the pattern has far more placements than was foreseen.
    pub fn build(puzzle: &Coloured, pattern: &Pattern, level: Level, budget: &Budget) -> Result<Option<Self>, Limit> {
        let symmetries = pattern.symmetries.clone();
        let rows = Coordinate::new(puzzle, &pattern.rows, &symmetries, 2 * MOST_ROWS, budget)?;
        let columns = Coordinate::new(puzzle, &pattern.columns, &symmetries.identity(), MOST_COLUMNS, budget)?;
        let (Some(rows), Some(columns)) = (rows, columns) else { return Ok(None) };
        if (rows.len * columns.len) as f64 * ENTRY_PRICE > MOST_OVERRUN * pattern.price as f64 {
            return Ok(None);
        }
        let mut images = Vec::new();
        for symmetry in &symmetries.all {
            budget.poll()?;
            images.extend((0..columns.len).map(|column| columns.image(column, symmetry).number() as u16));
        }
        let (turns, distances) = (puzzle.turns.len(), Storage::Heap(Box::default()));
        let mut database = Self { rows, columns, symmetries, turns, images, distances, farthest: 0, mean: 0.0 };
        let _charge = budget.charge(database.bytes())?;
        (database.distances, database.farthest, database.mean) = database.search(puzzle, level, budget)?;
        Ok(Some(database))
    }

    pub fn bytes(&self) -> u64 {
        self.rows.bytes() + self.columns.bytes() + (size_of_val(&self.images[..]) + self.distances.len()) as u64
    }

    /// The keys of a position, given each sticker's colour and place.
    pub fn keys(&self, stickers: impl Iterator<Item = (Colour, u8)> + Clone) -> [Key; 2] {
        [&self.rows, &self.columns].map(|coordinate| coordinate.weights.key(stickers.clone()))
    }

    /// `None` if the position leads to no goal.
    #[inline(always)]
    pub fn find(&self, [row, column]: [Key; 2]) -> Option<Entry> {
        let (row, column) = (self.rows.find(row)?, self.columns.find(column)?);
        let column = self.images(row.symmetry().into())[column.number()];
        Some(Entry { row: row.number() as u32, column, frame: row.symmetry() })
    }

    /// Starts loading what [`Database::after`] will read.
    #[inline(always)]
    pub fn prefetch_turns(&self, entry: Entry) {
        for (coordinate, number) in [(&self.rows, entry.row as usize), (&self.columns, entry.column.into())] {
            cpu::prefetch(&coordinate.edges[number * self.turns]);
            cpu::prefetch(&coordinate.edges[(number + 1) * self.turns - 1]);
        }
    }

    #[inline(always)]
    pub fn after(&self, Entry { row, column, frame }: Entry, turn: u8) -> Entry {
        let turn = usize::from(self.symmetries.all[usize::from(frame)].turns[usize::from(turn)]);
        let row = self.rows.edges[row as usize * self.turns + turn];
        let column = self.columns.edges[usize::from(column) * self.turns + turn].number();
        Entry {
            row: row.number() as u32,
            column: self.images[usize::from(row.symmetry()) * self.columns.len + column],
            frame: self.symmetries.then(frame, row.symmetry()),
        }
    }

    #[inline(always)]
    pub fn stored(&self, entry: Entry) -> &u8 {
        &self.distances[entry.row as usize * self.columns.len + usize::from(entry.column)]
    }

    /// The distance that a stored byte stands for.
    #[inline(always)]
    pub fn distance(&self, stored: u8) -> u8 {
        stored.wrapping_sub(1).min(self.farthest)
    }

    #[inline(always)]
    fn images(&self, symmetry: usize) -> &[u16] {
        &self.images[symmetry * self.columns.len..][..self.columns.len]
    }

    /// Breadth first from the goals. It leaves out the last layers, which would cost the most and tell the least.
    fn search(&self, puzzle: &Coloured, level: Level, budget: &Budget) -> Result<(Storage<u8>, u8, f64), Limit> {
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
        let undoing = (0..self.symmetries.len()).map(|symmetry| self.symmetries.inverse(symmetry)).collect_vec();

        let (mut depth, mut total, mut size, mut sum) = (1, 0, 0, 0);
        loop {
            let before = std::mem::replace(&mut size, last.counts.iter().map(|&count| count as usize).sum());
            (total, sum) = (total + size, sum + size * usize::from(depth - 1));
            let is_tail = size < before && 8 * size < total && 16 * total > height * width;
            let is_nearly_full = height * width - total <= size * (size / before.max(1) / 2).max(2);
            if size == 0 || is_nearly_full && depth > 1 || is_tail || depth == u8::MAX {
                return Ok((distances.released(), depth, sum as f64 / total as f64));
            }
            depth += 1;
            let pass = Pass { database: self, turned: &turned, undoing: &undoing, last: &last, stored: depth };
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
                        || pass.fill(row, distances, met, new),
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
    /// Each symmetry's inverse.
    undoing: &'p [usize],
    last: &'p Layer<'p>,
    stored: u8,
}

impl Pass<'_> {
    /// Finds a row's entries that lead to the last layer, and gives how many are new. If none, `new` is not to be read.
    #[inline(always)]
    fn fill(self, row: usize, distances: &mut [u8], met: &mut [u64], new: &mut [u64]) -> u32 {
        let (Self { database, turned, undoing, last, stored }, width, words) = (self, distances.len(), met.len());
        let edges = &database.rows.edges[row * database.turns..][..database.turns];
        let mut live = edges.iter().enumerate().filter(|(_, edge)| last.counts[edge.number()] > 0).peekable();
        if live.peek().is_none() {
            return 0;
        }
        new.copy_from_slice(met);
        for (turn, edge) in live {
            let (forward, backward) = turned[2 * turn * width..][..2 * width].split_at(width);
            let symmetry = usize::from(edge.symmetry());
            let (images, sources) = (database.images(symmetry), database.images(undoing[symmetry]));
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
