//! Finds the instances that some words name: by their move and arguments, or by their `say`.

use std::cell::OnceCell;

use foldhash::HashMap;
use itertools::Itertools;

use super::turns::turn_names;
use super::words::{Joint, Vocabulary, Word, one_move};
use crate::diagnostic::plain;
use crate::model::{InstanceId, Model, Position};

const MOST_SUGGESTIONS: usize = 3;
/// Edit distance is quadratic, and a longer phrase is no slip of the finger.
const LONGEST_COMPARED: usize = 200;

/// The instances that go by each name.
type Index = HashMap<String, Vec<InstanceId>>;

pub struct Names<'a> {
    model: &'a Model,
    exact: Index,
    /// Made only if some line is not just one name, as all of those in `solve`'s own output are.
    by_words: OnceCell<ByWords<'a>>,
}

struct ByWords<'a> {
    vocabulary: Vocabulary<'a>,
    /// The names' words, joined by spaces: as they are written, and in lower case.
    cased: Index,
    folded: Index,
    most_words: usize,
}

/// So many words, and the instances that they could mean.
pub type Named = (usize, Vec<InstanceId>);

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|character: char| character.is_whitespace() || matches!(character, ',' | ';'))
        .filter(|it| !it.is_empty())
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut exact = Index::default();
        for id in model.instance_ids() {
            exact.entry(plain(model.instance_name(id).trim()).into()).or_default().push(id);
        }
        Self { model, exact, by_words: OnceCell::new() }
    }

    pub fn vocabulary(&self) -> &Vocabulary<'a> {
        &self.by_words().vocabulary
    }

    fn by_words(&self) -> &ByWords<'a> {
        self.by_words.get_or_init(|| {
            let model = self.model;
            let mut names =
                model.instance_ids().map(|id| (plain(&model.instance_name(id)).into_owned(), id)).collect_vec();
            for id in model.instance_ids() {
                let unclaimed = turn_names(model, id).into_iter().filter(|name| !self.exact.contains_key(name));
                names.extend(unclaimed.map(|name| (name, id)));
            }
            let (mut cased, mut folded, mut most_words) = (Index::default(), Index::default(), 0);
            for (name, id) in names {
                let key = parts(&name).join(" ");
                most_words = most_words.max(parts(&name).count());
                folded.entry(key.to_lowercase()).or_default().push(id);
                cased.entry(key).or_default().push(id);
            }
            let vocabulary = Vocabulary::new(model, folded.keys().flat_map(|name| name.split(' ')));
            ByWords { vocabulary, cased, folded, most_words }
        })
    }

    /// The instances of a line that is just one name, or `say [name]`.
    pub fn whole_line(&self, line: &str) -> Option<&[InstanceId]> {
        let bracketed = || {
            let (said, name) = line.strip_suffix(']')?.split_once(" [")?;
            self.exact.get(name).filter(|_| !said.contains([',', ';']))
        };
        self.exact.get(line).or_else(bracketed).map(Vec::as_slice)
    }

    /// The longest name or `say` that these words begin with. A name in brackets after it says which was meant.
    pub fn first(&self, words: &[Word], position: &Position) -> Option<Named> {
        let (used, instances) =
            self.said(words, position).into_iter().chain(self.named(words)).max_by_key(|found| found.0)?;
        if words.get(used).is_some_and(|next| next.joint == Joint::Bracket)
            && let Some((more, named)) = self.named(&words[used..])
        {
            return Some((used + more, named));
        }
        Some((used, instances))
    }

    fn named(&self, words: &[Word]) -> Option<Named> {
        let ByWords { cased, folded, most_words, .. } = self.by_words();
        let words = one_move(words, *most_words);
        (1..=words.len()).rev().find_map(|used| {
            let key = words[..used].iter().map(|word| &word.text).join(" ");
            Some((used, cased.get(&key).or_else(|| folded.get(&key.to_lowercase()))?.clone()))
        })
    }

    fn said(&self, words: &[Word], position: &Position) -> Option<Named> {
        let saying = self.model.instance_ids().filter(|id| !self.model.instances[id.index()].say.is_empty());
        let fitting = saying.filter_map(|id| {
            let said = self.vocabulary().words(&plain(&self.model.step_text(id, position)));
            let fits = words.get(..said.len())?.iter().zip(&said).all(|(word, said)| word.lower == said.lower);
            (fits && !said.is_empty()).then_some((said.len(), id))
        });
        let longest = fitting.max_set_by_key(|(used, _)| *used);
        Some((longest.first()?.0, longest.into_iter().map(|(_, id)| id).collect()))
    }

    /// The legal steps that are most like some text: each by its `say`, or by its name where that could mean another.
    pub fn nearest(&self, text: &str, position: &Position) -> Vec<String> {
        let loose = |text: &str| parts(&text.to_lowercase()).join(" ");
        let text: String = loose(text).chars().take(LONGEST_COMPARED).collect();
        let distance = |other: &str| strsim::osa_distance(&text, &loose(other));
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
