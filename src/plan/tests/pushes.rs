//! Holds the searches over pushes to the textbook search, through the scheduler.

use super::strategies::first_shortest;
use super::*;

#[test]
fn searches_over_pushes_answer_alone_and_astar_gives_the_first_best_solution() {
    let compared = for_samples(agents, 60, |Sample { puzzle, truth, .. }| {
        let alone = |name, any| {
            let put = |question: &mut Question| force(question, &[name]).verdict();
            ask(puzzle, solve(Search::Auto, any, None), &threads(1), put).result.ok()
        };
        if let Some(verdict) = alone("greedy pushes", true) {
            assert_eq!(length_and_cost(&verdict).is_some(), truth.best.is_some());
        }
        let Some(verdict) = alone("astar pushes", false) else { return false };
        assert_eq!(length_and_cost(&verdict), truth.best);
        let Verdict::Solved { solution, best } = verdict else { return false };
        assert!(best);
        let has_equal_costs = truth.moves.iter().flatten().all(|&(_, cost)| cost == 1);
        assert!(!has_equal_costs || Some(solution) == first_shortest(puzzle));
        has_equal_costs
    });
    assert!(compared >= 4, "only {compared} specs reached the code under test");
}
