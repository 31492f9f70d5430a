//! Lists the deals that are worth a closer look, the most promising first.
//!
//! Deals that share a board and a goal share one space, and one search of it gives the length and the solutions of all.

use std::ops::ControlFlow;

use fastrand::Rng;
use foldhash::HashMap;

use super::dealer::Deal;
use super::judge::Judge;
use crate::cli::commands::rate::{Figures, Stage};
use crate::cli::levels::paste;
use crate::plan::starts::{EachStart, SharedSpace, Solutions, Solvable};
use crate::runtime::{Budget, Limit};

/// The most deals that are all searched at once. The eight puzzle's 362,880 take about a second.
const MOST_DEALS: usize = 1 << 19;
/// So few deals are searched one by one, which can use every method and need not visit their whole space.
const FEW_DEALS: usize = 64;
/// The dealer's steps for each deal, dead ends included.
const STEPS_A_DEAL: usize = 64;

pub struct List<'a> {
    source: Source<'a>,
    /// Places in the source. The first `hopeful` may meet the condition, and the others are its nearest misses.
    pub order: Vec<usize>,
    pub hopeful: usize,
    /// How many deals there are, if none that has a solution is missing here.
    pub whole: Option<usize>,
    /// Whether no later deal is better than an earlier.
    pub is_ranked: bool,
}

enum Source<'a> {
    Searched(Box<(SharedSpace<'a>, Solvable<'a>)>),
    Dealt(Vec<Deal>),
}

impl<'a> List<'a> {
    /// `None` if there are more deals than `tries`, and no one search can rate them.
    pub fn of(judge: &'a Judge, tries: usize, rng: &mut Rng, budget: &'a Budget) -> Result<Option<Self>, Limit> {
        let mut count = 0;
        // The rough count is exact but for blocks, and saves a long count of what is plainly too much.
        let may_be_few = judge.dealer.rough_count() < 100.0 * MOST_DEALS as f64;
        let are_few = may_be_few
            && judge.dealer.each(MOST_DEALS * STEPS_A_DEAL, &mut |_| {
                count += 1;
                if count > MOST_DEALS || budget.poll_at(count).is_err() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        let whole = are_few.then_some(count);
        let is_shared = judge.is_settled && !judge.dealer.deals_regions() && judge.model.objective().is_none();
        if is_shared && whole.is_none_or(|count| count > FEW_DEALS.min(tries)) {
            match Self::searched(judge, whole, rng, budget) {
                Ok(None) | Err(Limit::Memory | Limit::Cascade) => {}
                list => return list,
            }
        }
        if whole.is_none_or(|count| count > tries) {
            return Ok(None);
        }
        let mut deals = Vec::new();
        judge.dealer.each(usize::MAX, &mut |deal| {
            deals.push(deal.clone());
            ControlFlow::Continue(())
        });
        let mut order: Vec<usize> = (0..count).collect();
        rng.shuffle(&mut order);
        let is_ranked = judge.wish.best.is_none();
        Ok(Some(Self { source: Source::Dealt(deals), order, hopeful: count, whole, is_ranked }))
    }

    fn searched(
        judge: &'a Judge,
        mut whole: Option<usize>,
        rng: &mut Rng,
        budget: &'a Budget,
    ) -> Result<Option<Self>, Limit> {
        let (model, space) = (judge.model, SharedSpace::new(judge.model, budget)?);
        let starts = |each: &mut EachStart| {
            let (mut result, mut turn) = (Ok(()), 0);
            judge.dealer.each(usize::MAX, &mut |deal| {
                let start = judge.position(deal);
                turn += 1;
                result = budget.poll_at(turn);
                if result.is_ok() && judge.opening.keeps(model, &start) {
                    result = each(&start);
                }
                if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            result
        };
        let mut solvable = if whole.is_some() { space.among(&starts)? } else { None };
        if solvable.is_none() {
            whole = None;
            solvable =
                space.near_goals(&|it| judge.dealer.could_deal(it.values()) && judge.opening.keeps(model, it))?;
        }
        let Some(solvable) = solvable else { return Ok(None) };

        // The search counts every order of a solution's moves.
        let known = Stage::OF.map(|stage| stage == Stage::Length || stage == Stage::Solutions && model.ordered);
        let mut merits = HashMap::default();
        let mut merit = |solutions: Solutions| {
            *merits.entry(solutions).or_insert_with(|| {
                let Solutions { distance: (cost, moves), count } = solutions;
                let (moves, cost, solutions) = (Some(moves), Some(cost), Some(count.to_string()));
                let known = std::array::from_fn(|it| known[it] && (count < u64::MAX || Stage::OF[it] == Stage::Length));
                judge.wish.merit(0, &Figures { moves, cost, solutions, ..Figures::default() }.values(), &known)
            })
        };
        let unsolved = solvable.solutions.iter().enumerate().filter(|(_, solutions)| solutions.distance.1 > 0);
        let mut ranked: Vec<_> = unsolved.map(|(place, &solutions)| (merit(solutions), place)).collect();
        rng.shuffle(&mut ranked);
        ranked.sort_by(|(a, _), (b, _)| b.partial_cmp(a).expect("a merit is a number"));
        let is_counted = solvable.solutions.iter().all(|solutions| solutions.count < u64::MAX);
        Ok(Some(Self {
            hopeful: ranked.partition_point(|(merit, _)| merit.meets_condition()),
            order: ranked.into_iter().map(|(_, place)| place).collect(),
            whole,
            is_ranked: judge.wish.best.iter().all(|best| is_counted && best.columns().all(|column| known[column])),
            source: Source::Searched(Box::new((space, solvable))),
        }))
    }

    pub fn deal(&self, judge: &Judge, place: usize) -> Deal {
        match &self.source {
            Source::Searched(searched) => paste::level(judge.model, &searched.0.position(&searched.1, place)),
            Source::Dealt(deals) => deals[place].clone(),
        }
    }
}
