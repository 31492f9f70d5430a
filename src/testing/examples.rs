//! Holds the interpreter and the oracle to figures that were found apart from them, so that they can judge the rest.

use super::oracle::Truth;
use crate::ground::{Expected, ground};
use crate::spec::Document;

fn assert_expected<T: PartialEq + std::fmt::Debug>(expected: Option<Expected<T>>, found: Option<T>) {
    if let Some(Expected { value, location }) = expected {
        assert_eq!(found, Some(value), "{}:{}", location.file(), location.start().line);
    }
}

#[test]
fn the_oracle_finds_the_figures_of_every_small_example() {
    let mut tested = 0;
    for file in std::fs::read_dir("tests/additions").unwrap() {
        let document = Document::open(&file.unwrap().path()).unwrap();
        for case in [None].into_iter().chain(document.cases().iter().map(Some)) {
            let grounded = document.spec(case, &[]).and_then(|spec| ground(&spec)).unwrap();
            let expect = grounded.expect;
            if expect.positions.as_ref().is_none_or(|positions| positions.value > 1600u32.into()) {
                continue;
            }
            let truth = Truth::of(&grounded.model).unwrap();
            assert_expected(expect.solvable, Some(truth.best.is_some()));
            assert_expected(expect.score, truth.score);
            assert_expected(expect.cost, truth.best.map(|(cost, _)| cost as u64));
            assert_expected(expect.moves, truth.best.map(|(_, moves)| moves));
            assert_expected(expect.solutions, Some(truth.solutions));
            assert_expected(expect.positions, Some(truth.depths.len().into()));
            assert_expected(expect.depth, Some(truth.by_depth.len() as u64 - 1));
            tested += 1;
        }
    }
    assert!(tested >= 24, "only {tested} examples are small enough");
}
