//! Cutting planes: inequalities that every solution of a domain satisfies, and that its relaxed solution violates.
//!
//! Every cut is built in integers, from the matrix and from earlier cuts. It holds in the domain that it was made for,
//! and so in the subtree of that node.

mod cliques;
mod conflicts;
mod facets;
mod halves;
mod knapsacks;
mod mixed;
mod policy;
mod rounding;
mod side_rules;
#[cfg(test)]
mod tests;

use conflicts::Lifter;
use halves::TightSystem;
use knapsacks::Knapsack;
pub(super) use policy::{CutPolicy, Rounds};
use rounding::Rounder;
use rustc_hash::{FxHashMap, FxHashSet};
pub(super) use side_rules::first_program;

use super::model::Model;
use super::program::{Cut, Term};
use super::simplex::{Simplex, WHOLE};
use crate::reduce::Propagator;

/// A cut must be violated by this much. A weaker one adds a row and hardly raises the bound.
const VIOLATION: f64 = 0.02;
/// A cut from several items has at most a tenth of the live options and this many more. Longer ones fill the factors of
/// the basis.
const LONGEST_CUT: usize = 10;
/// A cut must lie at least this share as far from the relaxed solution as the best of its round. It is passed over if
/// the better ones have each of its fractional options this many times. Tilings settled both.
const SHARE_OF_BEST: f64 = 0.15;
const ENOUGH_CUTS: u32 = 2;
/// A round adds at most half as many entries as the items' rows have, and this many more.
const LEAST_ROOM: usize = 200;
/// The cuts of different knapsacks hardly overlap, so a round takes nearly all of them. That saves generalised
/// assignment and facility location a third of their time.
const SHARE_OF_BEST_WITH_AMOUNTS: f64 = 0.02;
const LEAST_ROOM_WITH_AMOUNTS: usize = 2000;

/// It keeps its buffers from one round to the next.
#[derive(Clone, Default)]
pub(super) struct Separator {
    lifter: Lifter,
    rounder: Rounder,
    /// For each option, its value in the relaxed solution. All are zero between rounds.
    values: Vec<f64>,
    ticks: u64,
}

impl Separator {
    pub fn ticks(&self) -> u64 {
        self.ticks + self.lifter.ticks + self.rounder.ticks
    }

    /// Cuts against the relaxed solution of `simplex`, whose options above zero are `support`.
    pub fn separate(
        &mut self,
        support: &[(u32, f64)],
        model: &Model,
        simplex: &Simplex,
        domain: &Propagator,
    ) -> Vec<Cut> {
        let mut support = support.to_vec();
        let above_least = |&(option, value): &(u32, f64)| value - f64::from(domain.range(option)[0]);
        support.sort_by(|a, b| above_least(b).total_cmp(&above_least(a)));
        self.values.resize(simplex.program.option_count(), 0.0);
        support.iter().for_each(|&(option, value)| self.values[option as usize] = value);
        let mut cuts = self.clique_cuts(&support, domain);
        cuts.extend(self.rounded_cuts(&support, simplex, domain));
        cuts.retain(|cut| cut.terms.len() <= LONGEST_CUT + domain.live_count() / 10);
        cuts.extend(self.knapsack_cuts(model, simplex, domain));
        cuts.extend(self.mixed_cuts(model, domain));
        let (share_of_best, least_room) = if model.weighted.is_empty() {
            (SHARE_OF_BEST, LEAST_ROOM)
        } else {
            (SHARE_OF_BEST_WITH_AMOUNTS, LEAST_ROOM_WITH_AMOUNTS)
        };
        let chosen = self.select(cuts, share_of_best, least_room + simplex.item_entries() / 2);
        support.iter().for_each(|&(option, _)| self.values[option as usize] = 0.0);
        chosen
    }

    /// `support` has the heaviest option first, here and for `rounded_cuts`.
    fn clique_cuts(&mut self, support: &[(u32, f64)], domain: &Propagator) -> Vec<Cut> {
        let live = support.iter().filter(|&&(option, _)| domain.is_live(option));
        let live: Vec<(u32, f64)> =
            live.map(|&(option, value)| (option, value - f64::from(domain.range(option)[0]))).collect();
        let mut cliques = cliques::heavy_cliques(&live, domain, &mut self.ticks);
        cliques.iter_mut().for_each(|clique| self.lifter.lift(clique, domain));
        cliques.iter().map(|clique| Cut::of_clique(clique, domain)).collect()
    }

    fn rounded_cuts(&mut self, support: &[(u32, f64)], simplex: &Simplex, domain: &Propagator) -> Vec<Cut> {
        let mut system = TightSystem::new(support, simplex, domain);
        let mut sums = system.grow();
        sums.extend(system.eliminate());
        self.ticks += system.ticks;
        sums.iter_mut().for_each(|rows| rows.sort_unstable());
        sums.sort_unstable_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
        sums.dedup();
        // The longest sums are the likeliest to be passed over, so they are left out if the time runs short.
        let until = self.rounder.ticks + 1_000_000 + 200 * simplex.item_entries() as u64;
        let is_full = |option: u32| self.values[option as usize] > f64::from(domain.range(option)[1]) - WHOLE;
        let mut cuts = Vec::new();
        for rows in &sums {
            cuts.extend(self.rounder.cut(rows, &simplex.program, domain, is_full));
            if self.rounder.ticks > until {
                break;
            }
        }
        cuts
    }

    fn knapsack_cuts(&mut self, model: &Model, simplex: &Simplex, domain: &Propagator) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for (&item, is_upper) in model.weighted.iter().flat_map(|item| [(item, true), (item, false)]) {
            let Some(mut knapsack) = Knapsack::new(item, is_upper, &self.values, domain) else { continue };
            cuts.extend(knapsack.cliques(domain));
            cuts.extend(knapsack.lifted_facet(simplex, domain));
            self.ticks += knapsack.ticks;
        }
        cuts
    }

    fn mixed_cuts(&mut self, model: &Model, domain: &Propagator) -> Vec<Cut> {
        model.weighted.iter().flat_map(|&item| mixed::cuts(item, &self.values, domain, &mut self.ticks)).collect()
    }

    /// The cuts that lie furthest from the relaxed solution, with at most `room` terms in all.
    fn select(&mut self, cuts: Vec<Cut>, share_of_best: f64, mut room: usize) -> Vec<Cut> {
        let value = |term: &Term| self.values[term.index as usize];
        let rate = |cut: Cut| {
            let sum: f64 = cut.terms.iter().map(|term| value(term) * f64::from(term.times)).sum();
            let length = cut.terms.iter().map(|term| f64::from(term.times) * f64::from(term.times)).sum::<f64>().sqrt();
            self.ticks += 100 + 10 * cut.terms.len() as u64;
            let violation = sum - cut.limits[1] as f64;
            (violation > VIOLATION / 2.0).then_some((violation / length.max(1.0), cut))
        };
        let mut rated: Vec<(f64, Cut)> = cuts.into_iter().filter_map(rate).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = rated.first().map_or(0.0, |best| share_of_best * best.0);
        let (mut chosen, mut seen, mut times_cut) = (Vec::new(), FxHashSet::default(), FxHashMap::default());
        for (_, cut) in rated.into_iter().take_while(|&(distance, _)| distance >= least) {
            let used = || cut.terms.iter().filter(|term| value(term) > 0.0).map(|term| term.index);
            let is_covered = used().map(|option| times_cut.get(&option).copied()).min().flatten() >= Some(ENOUGH_CUTS);
            if !is_covered && cut.terms.len() <= room && seen.insert(cut.terms.clone()) {
                room -= cut.terms.len();
                used().for_each(|option| *times_cut.entry(option).or_default() += 1);
                chosen.push(cut);
            }
        }
        chosen
    }
}
