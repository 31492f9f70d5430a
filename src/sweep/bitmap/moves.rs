//! Separated transitions as moves of whole blocks.
//!
//! A transition takes each chunk to one chunk, some of its blocks a fixed distance along, and the bits of each by a few
//! masked shifts. Transitions that agree on chunks and blocks are merged, and share the shifts that they have in
//! common.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::block::{BITS, Block, Shift, WORDS};
use super::numbering::{Class, Digit, Digits, Numbering};
use super::part::Part;
use super::separate::{images, mentions, separate};
use crate::runtime::{Budget, cpu};
use crate::sweep::Declined;
use crate::table::{Code, Layout, Table, Transition};

/// The transitions that do the same to the top digits.
pub struct Route {
    /// The chunk that each chunk goes to, if the transitions' tests pass there.
    pub targets: Vec<Option<u32>>,
    pub bundles: Vec<Bundle>,
}

/// The transitions of a route that also do the same to the middle digits.
pub struct Bundle {
    /// For each class of chunk: the blocks in which it may apply.
    sources: Vec<Block>,
    /// How many blocks along it moves them.
    distance: isize,
    shifts: Vec<Shift>,
    /// For each class of block, and then each shift: the bits that it may set.
    masks: Vec<Block>,
    /// For each class of block: the positions where it applies.
    applies: Vec<Block>,
    /// Whether that is all of them.
    applies_throughout: bool,
}

/// What a transition does to each digit of one part: the new value for each old one that it allows.
type Action = Vec<Vec<Option<Code>>>;

fn action(transition: &Transition, part: &Digits, layout: &Layout) -> Action {
    let on_digit = |digit: &Digit| {
        let mut map = (0..digit.radix).map(|value| (!mentions(transition, digit.cell)).then_some(value)).collect_vec();
        for (from, to) in images(transition, digit.cell, layout) {
            map[digit.of(from) as usize] = Some(digit.of(to));
        }
        map
    };
    part.digits.iter().map(on_digit).collect()
}

/// Where an action takes each value of its part.
fn targets(action: &Action, part: &Digits) -> Vec<Option<u32>> {
    part.table(Some(0), |so_far, place, value, stride| Some(so_far? + action[place][value as usize]? * stride as u32))
}

/// What some transitions do within a block.
struct Draft {
    /// For each shift, the bits that it sets in each class.
    masks: BTreeMap<Shift, Vec<Block>>,
    /// The bits where they apply in each class.
    applies: Vec<Block>,
}

impl Draft {
    fn new(classes: usize) -> Self {
        Self { masks: BTreeMap::new(), applies: vec![Block::EMPTY; classes] }
    }

    fn masks_of(&mut self, shift: Shift) -> &mut Vec<Block> {
        self.masks.entry(shift).or_insert_with(|| vec![Block::EMPTY; self.applies.len()])
    }

    fn add(&mut self, other: &Self) {
        let unite = |all: &mut [Block], more: &[Block]| all.iter_mut().zip(more).for_each(|(all, more)| *all |= *more);
        for (&shift, more) in &other.masks {
            unite(self.masks_of(shift), more);
        }
        unite(&mut self.applies, &other.applies);
    }
}

/// The tables of all routes together have at most this many entries, and the masks this many blocks.
const MOST_TARGETS: usize = 1 << 24;
const MOST_MASKS: usize = 1 << 18;

pub fn routes(table: &Table, numbering: &Numbering, budget: &Budget) -> Result<Vec<Route>, Declined> {
    let (layout, classes) = (&table.layout, numbering.classes());
    let mut drafts: IndexMap<Action, IndexMap<(isize, Block), Draft>> = IndexMap::new();
    let mut masks = 0;
    for transition in separate(&table.transitions, numbering.split, layout)? {
        budget.poll()?;
        let mut by_distance: BTreeMap<isize, Block> = BTreeMap::new();
        for (from, to) in pairs(targets(&action(&transition, &numbering.middle, layout), &numbering.middle)) {
            by_distance.entry(to as isize - from as isize).or_default().insert(from);
        }
        let shifts = shifts(&transition, numbering, layout);
        let route = drafts.entry(action(&transition, &numbering.top, layout)).or_default();
        for key in by_distance {
            route.entry(key).or_insert_with(|| Draft::new(classes)).add(&shifts);
            masks += classes * (shifts.masks.len() + 2);
        }
        if masks > MOST_MASKS || drafts.len() * numbering.chunks() > MOST_TARGETS {
            return Err(Declined::TooManyMasks);
        }
    }
    let _charge = budget.charge((drafts.len() * numbering.chunks() * size_of::<Option<u32>>()) as u64)?;
    let mut routes = Vec::new();
    for (action, bundles) in drafts {
        budget.poll()?;
        let bundle = |((distance, sources), draft)| Bundle::new(distance, sources, draft, numbering);
        let targets = in_each_phase(targets(&action, &numbering.top), numbering);
        routes.push(Route { targets, bundles: bundles.into_iter().map(bundle).collect() });
    }
    Ok(routes)
}

/// Where there are two phases, each move leads from one to the other.
fn in_each_phase(targets: Vec<Option<u32>>, numbering: &Numbering) -> Vec<Option<u32>> {
    if targets.len() == numbering.chunks() {
        return targets;
    }
    targets.iter().map(|target| Some((*target)? + targets.len() as u32)).chain(targets.iter().copied()).collect()
}

fn pairs(targets: Vec<Option<u32>>) -> impl Iterator<Item = (usize, usize)> {
    targets.into_iter().enumerate().filter_map(|(from, to)| Some((from, to? as usize)))
}

/// What a transition does within a block. It tests the implied cells by class, and need not change them: they follow.
fn shifts(transition: &Transition, numbering: &Numbering, layout: &Layout) -> Draft {
    let classes = numbering.classes();
    let allows = |class: usize| {
        let mut implied = numbering.implied.iter().enumerate();
        implied.all(|(bit, &cell)| transition.guard.allows(cell, (class >> bit & 1) as Code))
    };
    let allowed = (0..classes).filter(|&class| allows(class)).collect_vec();
    let mut draft = Draft::new(classes);
    for (from, to) in pairs(targets(&action(transition, &numbering.low, layout), &numbering.low)) {
        let classes = allowed.iter().map(|whole| whole ^ usize::from(numbering.low.classes[from]));
        let masks = draft.masks_of(Shift::between(from, to));
        for class in classes.clone() {
            masks[class].insert(to);
        }
        for class in classes {
            draft.applies[class].insert(from);
        }
    }
    draft
}

impl Route {
    /// Starts loading the blocks that it will read from a part of this class.
    #[inline(always)]
    pub fn prefetch(&self, source: &Part, class: Class) {
        let mut read = Block::EMPTY;
        for bundle in &self.bundles {
            read |= bundle.sources[usize::from(class)];
        }
        source.each_of(
            source.present & read,
            #[inline(always)]
            |_, around| cpu::prefetch(&around[WORDS]),
        );
    }
}

impl Bundle {
    fn new(distance: isize, sources: Block, draft: Draft, numbering: &Numbering) -> Self {
        let (Draft { masks, applies }, classes) = (draft, 0..numbering.classes());
        let live = |class: usize| {
            let is_live = |&block: &usize| !applies[class ^ usize::from(numbering.middle.classes[block])].is_empty();
            sources.ones().filter(is_live).collect()
        };
        let is_all_or_none = |bits: &Block| bits.is_empty() || bits.count() == numbering.low.len() as u64;
        Self {
            sources: classes.clone().map(live).collect(),
            distance,
            masks: classes.flat_map(|class| masks.values().map(move |by_class| by_class[class])).collect(),
            shifts: masks.into_keys().collect(),
            applies_throughout: applies.iter().all(is_all_or_none),
            applies,
        }
    }

    /// Adds the results from one part to a chunk's blocks, and marks those as touched.
    #[inline(always)]
    pub fn apply(
        &self,
        source: &Part,
        class: Class,
        middle_classes: &[Class; BITS],
        results: &mut [Block; BITS],
        touched: &mut Touched,
    ) {
        let live = source.present & self.sources[usize::from(class)];
        if live.is_empty() {
            return;
        }
        (0..WORDS).for_each(|word| touched.insert((64 * word) as isize + self.distance, live.0[word]));
        let (distance, masks) = (self.distance, &self.masks[..]);
        let class_of = |block: usize| usize::from(class ^ middle_classes[block % BITS]);
        let target = |block: usize| block.wrapping_add_signed(distance) % BITS;
        // Most bundles have one shift, which then stays in registers.
        match self.shifts[..] {
            [shift] => source.each_of(
                live,
                #[inline(always)]
                |block, around| results[target(block)] |= shift.of(around) & masks[class_of(block)],
            ),
            ref shifts => source.each_of(
                live,
                #[inline(always)]
                |block, around| {
                    let mut moved = results[target(block)];
                    for (shift, &mask) in shifts.iter().zip(&masks[class_of(block) * shifts.len()..]) {
                        moved |= shift.of(around) & mask;
                        cpu::one_turn_at_a_time();
                    }
                    results[target(block)] = moved;
                },
            ),
        }
    }

    /// The blocks of a chunk of this class in which it applies to every position.
    #[inline(always)]
    pub fn covered(&self, class: Class) -> Block {
        if self.applies_throughout { self.sources[usize::from(class)] } else { Block::EMPTY }
    }

    /// Removes the positions where it applies from some of a chunk's blocks.
    #[inline(always)]
    pub fn strike(&self, among: Block, class: Class, middle_classes: &[Class], blocks: &mut [Block]) {
        for block in (among & self.sources[usize::from(class)]).ones() {
            blocks[block] = blocks[block] & !self.applies[usize::from(class ^ middle_classes[block])];
        }
    }
}

/// A set of a chunk's blocks, with room on both sides so that a word can be added at any place.
#[derive(Default)]
pub struct Touched([u64; 4 * WORDS]);

impl Touched {
    #[inline(always)]
    fn insert(&mut self, first: isize, word: u64) {
        let first = (first + BITS as isize) as usize;
        let spread = u128::from(word) << (first % 64);
        self.0[first / 64] |= spread as u64;
        self.0[first / 64 + 1] |= (spread >> 64) as u64;
    }

    #[inline(always)]
    pub fn blocks(&self) -> Block {
        bytemuck::cast::<_, [Block; 4]>(self.0)[1]
    }
}
