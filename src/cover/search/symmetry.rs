//! Splits a plain problem into one node for each class under its symmetries, to count it.
//!
//! Sound: a symmetry here permutes the live options, and keeps their conflicts and the open items. If it keeps an item
//! and takes one of its options to another, the solutions with the first are as many as those with the second.

use itertools::Itertools;
use num_bigint::BigUint;

use super::Lane;
use crate::analysis::{Chain, DescriptionGraph, automorphisms};
use crate::cover::bits::Bits;
use crate::cover::derive::Cliques;
use crate::cover::node::Node;
use crate::cover::problem::{Branching, Problem};
use crate::runtime::{Budget, Fuel, Limit};
use crate::table::UnionFind;

/// For all the nodes together: some tens of milliseconds.
const FUEL: u64 = 1 << 24;

/// What a vertex is to the node of the graph that holds it.
const ITEM: u32 = 0;
const MEMBER: u32 = 1;
const OPTION: u32 = 2;
const RIVAL: u32 = 3;
const PART: u32 = 4;

/// Nodes whose counts, each times its weight, add up to the root's.
pub fn classes(problem: &Problem, root: &Node, budget: &Budget) -> Result<Lane, Limit> {
    let (cliques, fuel) = (&problem.cover.cliques, Fuel::new(FUEL, budget));
    let mut waiting = std::collections::VecDeque::from([(root.clone(), BigUint::from(1u8))]);
    let mut done = Lane::new();
    while let Some((mut node, weight)) = waiting.pop_front() {
        let split = match problem.settle(&mut node, &mut 0) {
            None => continue,
            Some(Branching::Item(_)) if !fuel.fell_short() => split(&node, cliques, &fuel),
            Some(_) => None,
        };
        let Some(orbits) = split else {
            done.push((node, weight));
            continue;
        };
        for Orbit { option, size, share } in orbits {
            let child = (node.with(option, cliques), &weight * size);
            if share < 1.0 { waiting.push_back(child) } else { done.push(child) }
        }
    }
    match fuel.limit() {
        Ok(()) | Err(Limit::Memory) => Ok(done),
        Err(limit) => Err(limit),
    }
}

/// Options of one item that symmetries exchange.
struct Orbit {
    option: usize,
    size: usize,
    /// One over the number of symmetries that keep both the item and this option, and so can be used below it.
    share: f64,
}

/// The orbits of the item that has the fewest and keeps the most symmetries, unless each is a single option.
fn split(node: &Node, cliques: &Cliques, fuel: &Fuel) -> Option<Vec<Orbit>> {
    // The graph's leaves are the live options, and then the open items.
    let (options, items) = (node.live.iter().collect_vec(), node.open.iter().collect_vec());
    let (graph, mut chain) = (graph(node, &options, cliques, fuel)?, Chain::default());
    automorphisms(&graph, graph.leaves(), &mut chain, fuel);
    let order: f64 = chain.levels.iter().map(|level| level.orbit as f64).product();
    if order <= 1.0 {
        return None;
    }

    // Two options of an item are alike if the pairs that they make with it are.
    let members = |(place, &item): (usize, &usize)| {
        let members = node.live.among(cliques.mask(item)).map(|option| leaf(&options, option));
        members.map(|member| ((options.len() + place) as u32, member)).collect_vec()
    };
    let pairs = items.iter().enumerate().flat_map(members).collect_vec();
    let mut alike = UnionFind::new(pairs.len());
    for images in &chain.generators {
        fuel.budget().poll().ok()?;
        for (place, &(item, option)) in pairs.iter().enumerate() {
            alike.join(place, pairs.binary_search(&(images[item as usize], images[option as usize])).ok()?);
        }
    }
    let firsts = (0..pairs.len()).map(|pair| alike.first(pair)).collect_vec();
    let mut sizes = vec![0; pairs.len()];
    firsts.iter().for_each(|&first| sizes[first] += 1);
    let places = (0..pairs.len()).collect_vec();
    let orbits_of = |own: &[usize]| {
        let by_class = own.iter().sorted_by_key(|&&pair| firsts[pair]);
        let orbit = |(size, &pair): (usize, &usize)| Orbit {
            option: options[pairs[pair].1 as usize],
            size,
            share: f64::from(sizes[firsts[pair]]) / order,
        };
        by_class.dedup_by_with_count(|&&a, &&b| firsts[a] == firsts[b]).map(orbit).collect_vec()
    };
    let effort = |orbits: &Vec<Orbit>| orbits.len() as f64 * orbits.iter().map(|orbit| orbit.share).sum::<f64>();
    let all = places.chunk_by(|&a, &b| pairs[a].0 == pairs[b].0).map(orbits_of);
    all.min_by(|a, b| effort(a).total_cmp(&effort(b))).filter(|orbits| orbits.iter().any(|orbit| orbit.size > 1))
}

fn leaf(options: &[usize], option: usize) -> u32 {
    options.partition_point(|&other| other < option) as u32
}

/// The items and the given cliques as they are, and every other conflict by itself.
fn graph(node: &Node, options: &[usize], cliques: &Cliques, fuel: &Fuel) -> Option<DescriptionGraph> {
    let mut graph = DescriptionGraph::new(options.len() + node.open.len());
    let is_whole = |clique: usize| clique < cliques.grown.start || node.open.has(clique);
    let (mut parts, mut item) = (Vec::new(), options.len() as u32);
    for clique in (0..cliques.len()).filter(|&clique| is_whole(clique)) {
        let mut edges = node.live.among(cliques.mask(clique)).map(|it| (MEMBER, leaf(options, it))).collect_vec();
        fuel.spend(8 + 8 * edges.len())?;
        if node.open.has(clique) {
            edges.push((ITEM, item));
            item += 1;
        }
        if edges.len() > 1 {
            parts.push(graph.node(edges, fuel)?);
        }
    }
    let mut rivals = Bits::none(64 * node.live.words().len());
    for &option in options {
        let own = cliques.of_option(option).iter().map(|&clique| clique as usize);
        let loose = own.clone().filter(|&clique| cliques.grown.contains(&clique) && !is_whole(clique)).collect_vec();
        if loose.is_empty() {
            continue;
        }
        rivals.clear();
        loose.iter().for_each(|&clique| rivals.insert_all(cliques.mask(clique)));
        own.filter(|&clique| is_whole(clique)).for_each(|clique| rivals.remove_all(cliques.mask(clique)));
        rivals.intersect(&node.live);
        rivals.remove(option);
        fuel.spend(4 * rivals.words().len() + 8 * rivals.len())?;
        if !rivals.is_empty() {
            let edges = rivals.iter().map(|rival| (RIVAL, leaf(options, rival)));
            parts.push(graph.node(edges.chain([(OPTION, leaf(options, option))]).collect(), fuel)?);
        }
    }
    graph.node(parts.into_iter().unique().map(|part| (PART, part)).collect(), fuel)?;
    Some(graph)
}
