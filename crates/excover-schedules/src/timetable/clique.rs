//! Cliques: sets of exams of which every two clash, and which therefore need a slot each.

use std::cmp::Reverse;

use super::instance::{ExamSet, Instance};
use super::meter::{Meter, RATION, SECOND};

/// The most work for a largest clique. The Toronto universities need at most a tenth of it.
pub(super) const CLIQUE_TICKS: u64 = SECOND / 4;

/// The exams that may still join a clique, and the order in which they are tried.
struct Level {
    candidates: ExamSet,
    /// Each with a bound on the largest clique among it and those before it. The last is tried first.
    untried: Vec<(usize, usize)>,
}

impl Level {
    /// Colours the candidates greedily. A clique has at most one exam of each colour.
    fn new(graph: &Instance, candidates: ExamSet, meter: &mut Meter) -> Self {
        let (mut uncolored, mut untried, mut colors) = (candidates.clone(), Vec::new(), 0);
        while uncolored.first().is_some() {
            colors += 1;
            let mut open = uncolored.clone();
            while let Some(exam) = open.first() {
                open.remove(exam);
                uncolored.remove(exam);
                open.subtract(&graph.neighbors[exam]);
                untried.push((exam, colors));
            }
        }
        meter.ticks += 200 + (untried.len() + 3 * colors) as u64 * (25 + 2 * candidates.0.len() as u64);
        Self { candidates, untried }
    }
}

/// The exams in the reverse of the order in which they go if the one with the fewest clashes is always removed.
fn densest_first(instance: &Instance) -> Vec<usize> {
    let mut degrees: Vec<usize> = instance.clashes.iter().map(Vec::len).collect();
    let mut order: Vec<usize> = (0..instance.exams()).collect();
    for left in (1..=order.len()).rev() {
        let sparsest = (0..left).min_by_key(|&place| degrees[order[place]]).expect("an exam is left");
        order.swap(sparsest, left - 1);
        instance.clashing(order[left - 1]).for_each(|other| degrees[other] -= 1);
    }
    order
}

/// A largest clique, by branch and bound. It is only the largest found if that takes more than `ticks`, or if a limit
/// is reached. The exams with the most clashes come first.
pub(super) fn largest(instance: &Instance, ticks: u64, meter: &mut Meter) -> Vec<usize> {
    let order = densest_first(instance);
    let graph = instance.subset(&order);
    let (end, mut next_check) = (meter.ticks + ticks, meter.ticks + RATION);
    // The first dive of the search starts among the sparsest exams, so a greedy clique of the densest comes first.
    let mut best: Vec<usize> = Vec::new();
    for exam in 0..order.len() {
        if best.iter().all(|&member| graph.neighbors[exam].contains(member)) {
            best.push(exam);
        }
    }
    let mut clique = Vec::new();
    let mut levels = vec![Level::new(&graph, ExamSet::of(order.len(), 0..order.len()), meter)];
    while let Some(level) = levels.last_mut() {
        let Some((exam, _)) = level.untried.pop().filter(|&(_, bound)| clique.len() + bound > best.len()) else {
            levels.pop();
            clique.pop();
            continue;
        };
        level.candidates.remove(exam);
        let mut candidates = level.candidates.clone();
        candidates.intersect(&graph.neighbors[exam]);
        clique.push(exam);
        if clique.len() > best.len() {
            best.clone_from(&clique);
        }
        levels.push(Level::new(&graph, candidates, meter));
        if meter.ticks >= next_check {
            next_check = meter.ticks + RATION;
            if meter.ticks >= end || meter.check().is_err() {
                break;
            }
        }
    }
    let mut best: Vec<usize> = best.into_iter().map(|exam| order[exam]).collect();
    best.sort_by_key(|&exam| (Reverse(instance.clashes[exam].len()), exam));
    best
}

/// Cliques that together hold every pair of exams that clash. `first` is the first of them, unless it has no pair.
/// There are none if they would have more than `most_members` in all.
pub(super) fn cover(instance: &Instance, first: &[usize], most_members: usize) -> Option<Vec<Vec<usize>>> {
    let (mut uncovered, mut cliques, mut members) = (instance.neighbors.clone(), Vec::new(), 0);
    let mut add = |clique: Vec<usize>, uncovered: &mut [ExamSet]| {
        for &exam in &clique {
            clique.iter().for_each(|&other| uncovered[exam].remove(other));
        }
        members += clique.len();
        cliques.push(clique);
        members <= most_members
    };
    if first.len() > 1 {
        add(first.to_vec(), &mut uncovered);
    }
    for exam in 0..instance.exams() {
        while let Some(partner) = uncovered[exam].first() {
            if !add(grow(instance, [exam, partner], &uncovered), &mut uncovered) {
                return None;
            }
        }
    }
    Some(cliques)
}

/// A clique with this pair. Each further exam is the one that covers the most new pairs, and covers at least one.
fn grow(instance: &Instance, pair: [usize; 2], uncovered: &[ExamSet]) -> Vec<usize> {
    let mut candidates: Vec<(usize, usize)> = instance.clashing(pair[0]).map(|exam| (exam, 0)).collect();
    let (mut clique, mut next) = (Vec::new(), Some(pair[0]));
    while let Some(member) = next {
        clique.push(member);
        candidates.retain_mut(|(exam, new_pairs)| {
            *new_pairs += usize::from(uncovered[member].contains(*exam));
            instance.neighbors[member].contains(*exam)
        });
        let best = candidates.iter().filter(|&&(_, new_pairs)| new_pairs > 0).max_by_key(|&&(_, new_pairs)| new_pairs);
        next = if clique.len() == 1 { Some(pair[1]) } else { best.map(|&(exam, _)| exam) };
    }
    clique
}
