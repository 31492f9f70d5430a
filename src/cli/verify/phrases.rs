//! Finds the instances that some words stand for: a move's name, its `say`, or `say [name]` as `solve` prints it.

use foldhash::HashMap;
use itertools::Itertools;

use crate::model::{InstanceId, Model, Position};
use crate::report::words::plain;

const MOST_SUGGESTIONS: usize = 3;
/// Edit distance is quadratic, and a longer phrase is no slip of the finger.
const LONGEST_COMPARED: usize = 200;

pub struct Phrases<'a> {
    model: &'a Model,
    exact: HashMap<String, Vec<InstanceId>>,
    loose: HashMap<String, Vec<InstanceId>>,
}

/// Words as people type them: in any case, and with any spaces or commas.
fn loose(words: &str) -> String {
    words.to_lowercase().split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()).join(" ")
}

impl<'a> Phrases<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut phrases = Self { model, exact: HashMap::default(), loose: HashMap::default() };
        for id in model.instance_ids() {
            let name = plain(model.instance_name(id).trim()).into_owned();
            phrases.loose.entry(loose(&name)).or_default().push(id);
            phrases.exact.entry(name).or_default().push(id);
        }
        phrases
    }

    /// The first step of a line: how long its words are, and the instances that they could mean.
    ///
    /// A comma may end a step, or stand inside a name or a `say`, so each is tried as the end in turn.
    pub fn first(&self, line: &str, position: &Position) -> Option<(usize, Vec<InstanceId>)> {
        let ends = line.match_indices([',', ';']).map(|(at, _)| at).chain([line.len()]);
        let by = |meanings: &dyn Fn(&str) -> Option<Vec<InstanceId>>, most_ends| {
            ends.clone().take(most_ends).find_map(|end| Some((end, meanings(&line[..end])?)))
        };
        let (named, said) = (|words: &str| self.named(words), |words: &str| self.said(words, position));
        // Names cost a look-up and sayings a scan, so a whole step's name is tried before anything else.
        by(&named, 1).or_else(|| by(&|words| named(words).or_else(|| said(words)), usize::MAX))
    }

    fn named(&self, words: &str) -> Option<Vec<InstanceId>> {
        let words = plain(words.trim());
        let bracketed = words.strip_suffix(']').into_iter().flat_map(|words| {
            words
                .match_indices('[')
                .filter(|&(at, _)| at == 0 || words[..at].ends_with(' '))
                .map(|(at, _)| &words[at + 1..])
        });
        let mut names = std::iter::once(&*words).chain(bracketed);
        names
            .clone()
            .find_map(|name| self.exact.get(name))
            .or_else(|| names.find_map(|name| self.loose.get(&loose(name))))
            .cloned()
    }

    fn said(&self, words: &str, position: &Position) -> Option<Vec<InstanceId>> {
        let words = loose(words);
        let says = |&id: &InstanceId| {
            !self.model.instances[id.index()].say.is_empty()
                && loose(&plain(&self.model.step_text(id, position))) == words
        };
        Some(self.model.instance_ids().filter(says).collect_vec()).filter(|instances| !instances.is_empty())
    }

    /// The legal steps that are most like these words: each by its `say`, or by its name where that could mean another.
    pub fn nearest(&self, words: &str, position: &Position) -> Vec<String> {
        let words: String = loose(words).chars().take(LONGEST_COMPARED).collect();
        let distance = |text: &str| strsim::osa_distance(&words, &loose(text));
        let legal = self.model.steps(position).map(|step| (self.model.step_text(step.instance, position), step));
        let legal = legal.collect_vec();
        let ends = legal.iter().map(|(text, step)| (loose(text), &step.position)).unique().counts_by(|(text, _)| text);
        let offers = legal.iter().map(|(text, step)| {
            let name = self.model.instance_name(step.instance);
            (distance(&name).min(distance(text)), if ends[&loose(text)] == 1 { text.clone() } else { name })
        });
        offers
            .sorted_by_key(|(distance, _)| *distance)
            .map(|(_, offer)| offer)
            .unique()
            .take(MOST_SUGGESTIONS)
            .collect()
    }
}
