//! Cutting planes: inequalities that every solution of a domain satisfies, and that its relaxed solution violates.
//!
//! Every cut is built in integers, from the matrix and from earlier cuts. It holds in the domain that it was made for,
//! and so in the subtree of that node.

mod cliques;
mod conflicts;
mod halves;
mod policy;
mod rounding;
mod side_rules;
#[cfg(test)]
mod tests;

use conflicts::Lifter;
use halves::TightSystem;
pub(super) use policy::{CutPolicy, Rounds};
use rounding::Rounder;
use rustc_hash::{FxHashMap, FxHashSet};
pub(super) use side_rules::first_program;

use super::program::{Cut, Term};
use super::simplex::{Simplex, WHOLE};
use crate::reduce::Propagator;

/// A cut must be violated by this much. A weaker one adds a row and hardly raises the bound.
const VIOLATION: f64 = 0.02;
/// A cut has at most a tenth of the live options and this many more. Longer ones fill the factors of the basis.
const LONGEST_CUT: usize = 10;
/// A cut must lie at least this share as far from the relaxed solution as the best of its round. It is passed over if
/// the better ones have each of its fractional options this many times. Tilings settled both.
const SHARE_OF_BEST: f64 = 0.15;
const ENOUGH_CUTS: u32 = 2;

/// The places of the ones of a word, ascending.
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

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
    pub fn separate(&mut self, support: &[(u32, f64)], simplex: &Simplex, domain: &Propagator) -> Vec<Cut> {
        let mut support = support.to_vec();
        support.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.values.resize(simplex.program.option_count(), 0.0);
        support.iter().for_each(|&(option, value)| self.values[option as usize] = value);
        let mut cuts = self.clique_cuts(&support, domain);
        cuts.extend(self.rounded_cuts(&support, simplex, domain));
        cuts.retain(|cut| cut.terms.len() <= LONGEST_CUT + domain.live_count() / 10);
        // A round adds at most half as many entries as the items' rows have.
        let chosen = self.select(cuts, 200 + simplex.item_entries() / 2);
        support.iter().for_each(|&(option, _)| self.values[option as usize] = 0.0);
        chosen
    }

    /// `support` has the heaviest option first, here and for `rounded_cuts`.
    fn clique_cuts(&mut self, support: &[(u32, f64)], domain: &Propagator) -> Vec<Cut> {
        let live: Vec<(u32, f64)> = support.iter().copied().filter(|&(option, _)| domain.is_live(option)).collect();
        let mut cliques = cliques::heavy_cliques(&live, domain, &mut self.ticks);
        cliques.iter_mut().for_each(|clique| self.lifter.lift(clique, domain));
        cliques.iter().map(|clique| Cut::of_clique(clique)).collect()
    }

    fn rounded_cuts(&mut self, support: &[(u32, f64)], simplex: &Simplex, domain: &Propagator) -> Vec<Cut> {
        let mut system = TightSystem::new(support, simplex);
        let mut sums = system.grow();
        sums.extend(system.eliminate());
        self.ticks += system.ticks;
        sums.iter_mut().for_each(|rows| rows.sort_unstable());
        sums.sort_unstable_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
        sums.dedup();
        // The longest sums are the likeliest to be passed over, so they are left out if the time runs short.
        let until = self.rounder.ticks + 1_000_000 + 200 * simplex.item_entries() as u64;
        let (is_whole, mut cuts) = (|option: u32| self.values[option as usize] > 1.0 - WHOLE, Vec::new());
        for rows in &sums {
            cuts.extend(self.rounder.cut(rows, &simplex.program, domain, is_whole));
            if self.rounder.ticks > until {
                break;
            }
        }
        cuts
    }

    /// The cuts that lie furthest from the relaxed solution, with at most `room` terms in all.
    fn select(&mut self, cuts: Vec<Cut>, mut room: usize) -> Vec<Cut> {
        let value = |term: &Term| self.values[term.index as usize];
        let rate = |cut: Cut| {
            let sum: f64 = cut.terms.iter().map(|term| value(term) * f64::from(term.times)).sum();
            let length = cut.terms.iter().map(|term| f64::from(term.times * term.times)).sum::<f64>().sqrt();
            self.ticks += 100 + 10 * cut.terms.len() as u64;
            let violation = sum - cut.limits[1] as f64;
            (violation > VIOLATION / 2.0).then_some((violation / length.max(1.0), cut))
        };
        let mut rated: Vec<(f64, Cut)> = cuts.into_iter().filter_map(rate).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = rated.first().map_or(0.0, |best| SHARE_OF_BEST * best.0);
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
