//! Finds the levels of one file that are the same up to symmetry.

use foldhash::HashMap;

use crate::runtime::Budget;
use crate::{Limits, Spec};

/// A level is compared with no more than this many that look like it, which may differ in their goals or rules.
const MOST_COMPARED: usize = 8;
/// What two levels may differ in.
const OWN_KEYS: &[&str] = &["name", "about", "source", "start", "goal", "expect"];

/// The levels so far, by their fingerprints. Few ever match, so their models are not kept.
#[derive(Default)]
pub struct Twins(HashMap<u64, Vec<Spec>>);

impl Twins {
    /// Adds a level without asking whether it is new.
    pub fn add(&mut self, fingerprint: u64, level: Spec) {
        let alike = self.0.entry(fingerprint).or_insert_with(|| Vec::with_capacity(1));
        if alike.len() < MOST_COMPARED {
            alike.push(level);
        }
    }

    /// The first level so far that this one is a turn, a mirror image or a recolouring of.
    pub fn of(&self, fingerprint: u64, level: &Spec, limits: &Limits) -> Option<&Spec> {
        let rules = |spec: &Spec| spec.merged().ok().map(|merged| merged.all_but(OWN_KEYS));
        let mut alike = self.0.get(&fingerprint)?.iter().filter(|other| rules(other) == rules(level)).peekable();
        alike.peek()?;
        let (model, budget) = (level.ground(limits).ok()?.model, Budget::new(limits));
        alike.find(|other| other.ground(limits).is_ok_and(|other| other.model.is_like(&model, &budget)))
    }
}
