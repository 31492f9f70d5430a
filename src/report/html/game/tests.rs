//! Holds the page's script to the interpreter: a browser plays at random, and must be offered the same moves and
//! shown the same pictures. See `.ci/pictures`.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::*;
use crate::model::{Metric, Step};
use crate::report::drawing::view;
use crate::report::words::caption;
use crate::testing::random;
use crate::{Limits, Spec};

const STEPS: usize = 14;
const SEEDS: u64 = 15;

/// Arithmetic that the script's own numbers would round, and cells with too many values to list.
const LARGE_NUMBERS: &str = "
    vars = { a = '4611686018427387000..4611686018427387900', b = '-2000..2000' }
    goal = { when = 'a % 7 == 3', maximize = 'a / b' }
    moves.up = 'a += 101, b = (a % -1999) - b / 3 cost a / 2'
    moves.down = \"for k in [-7, 3] do a -= 1, b = abs(b - 5) / k + b % k say '{a} {b / 0} {b < k}'\"";

/// A random line of play, with what the player must see before each step.
fn walk(model: &Model, seed: u64) -> Json {
    let (stage, mut random) = (Stage::new(model), fastrand::Rng::with_seed(seed));
    let (mut position, mut landed, mut moves, mut cost) = (model.start.clone(), None, 0, 0u128);
    let mut turns = Vec::new();
    while turns.len() < STEPS {
        let is_won = model.is_goal(&position);
        let is_over = is_won && model.objective().is_none() && !turns.is_empty();
        // Steps that end alike are one, the cheapest and then the first.
        let chained = |step: &Step| step.stepped.filter(|_| model.metric == Metric::Piece);
        let steps = model.steps(&position).filter(|_| !is_over).sorted_by_key(|step| step.cost);
        let steps = steps.unique_by(|step| (model.canonical(&step.position), chained(step)));
        let steps = steps.sorted_by_key(|step| step.instance).collect_vec();
        let choice = (!steps.is_empty()).then(|| random.usize(..steps.len()));
        turns.push(json!({
            "picture": stage.cast(&view(&position)).0,
            "offers": steps.iter().map(|step| caption(model, &position, std::slice::from_ref(step))).collect_vec(),
            "count": verdict::merit(moves, cost, model.score(&position)),
            "won": is_won,
            "choice": choice,
        }));
        let Some(step) = choice.map(|choice| &steps[choice]) else { break };
        if landed.is_none() || landed != chained(step).map(|(from, _)| from) {
            (moves, cost) = (moves + 1, cost + if model.metric == Metric::Piece { 1 } else { u128::from(step.cost) });
        }
        (landed, position) = (chained(step).map(|(_, to)| to), step.position.clone());
    }
    turns.into()
}

fn specs() -> Vec<(String, Spec)> {
    let files = ["puzzles", "tests/additions"].into_iter().flat_map(|it| walkdir::WalkDir::new(it).sort_by_file_name());
    let files = files.map(|entry| entry.unwrap().into_path()).filter(|it| it.extension() == Some("toml".as_ref()));
    let files = files.flat_map(|path| {
        let own_and_last = |all: Vec<Spec>| all.first().cloned().into_iter().chain(all.into_iter().skip(1).next_back());
        let specs = own_and_last(Spec::open(&path).unwrap().puzzles().collect());
        specs.map(move |spec| (format!("{} {}", path.display(), spec.case_name().unwrap_or("")), spec))
    });
    let themes = [random::random_spec, random::rules, random::layers, random::objectives, random::blocks, random::wide];
    let texts = themes.into_iter().cartesian_product(0..SEEDS).map(|(theme, seed)| theme(seed));
    files.chain(texts.chain([LARGE_NUMBERS.into()]).map(|text| (text.clone(), text.parse().unwrap()))).collect()
}

#[test]
#[ignore = "needs Chromium, and `npm ci` in tests/browser"]
fn a_browser_plays_as_the_interpreter_does() {
    let (mut pages, mut walks) = (Vec::new(), Vec::new());
    for (seed, (name, spec)) in (0..).zip(specs()) {
        let puzzle = spec.compile().unwrap();
        let (model, heading) = (puzzle.model(), &Heading::new(puzzle.model(), None, &[]));
        let level = Level { model, heading, case: None, result: None, hints: false };
        pages.push(level.page(&Budget::new(&Limits::default())).unwrap());
        walks.push(json!({ "name": name, "turns": walk(model, seed) }));
    }
    let folder = tempfile::TempDir::new().unwrap();
    let folder = folder.path();
    write(&mut fs::File::create(folder.join("all.html")).unwrap(), &pages, false).unwrap();
    fs::write(folder.join("walks.json"), Json::from(walks).to_string()).unwrap();
    let run = Command::new("node").args([Path::new("tests/browser/random-play.js"), folder]).status();
    assert!(run.expect("Node is installed").success());
}
