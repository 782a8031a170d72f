//! Exact separation for a small knapsack, after Boyd, and Kaparis and Letchford.
//!
//! A point lies in the convex hull of the packings if it is a sum of packings with weights that add up to at most 1.
//! The simplex method finds the least total weight, and asks a knapsack solver for each packing that enters. If the
//! total is more than 1, the dual values are the coefficients of a violated facet. They are only a proposal.

use super::VIOLATION;
use crate::bitset::ones;

/// The most members. Generalised assignment hardly ever has more fractional options in one knapsack.
pub(super) const MAX_FREE: usize = 14;
/// The method ends after this many pivots for each member.
const PIVOTS_PER_MEMBER: usize = 6;
/// The coefficients are rounded to fractions with at most this denominator.
const MAX_DENOMINATOR: u32 = 60;
const TOLERANCE: f64 = 1e-7;

/// Whole profits under which the point seems to gain more than any packing. Each member of the point has an amount,
/// which is at most `capacity`, and a value.
pub(super) fn violated(point: &[(u64, f64)], capacity: u64, ticks: &mut u64) -> Option<Vec<usize>> {
    let size = point.len();
    // The first basis has the packings of one member each.
    let mut inverse = [[0.0; MAX_FREE]; MAX_FREE];
    (0..size).for_each(|slot| inverse[slot][slot] = 1.0);
    let mut weights: Vec<f64> = point.iter().map(|&(_, value)| value).collect();
    let (mut duals, mut packer) = (vec![1.0; size], Packer::default());
    for _ in 0..PIVOTS_PER_MEMBER * size {
        if weights.iter().sum::<f64>() < 1.0 + VIOLATION / 2.0 {
            return None;
        }
        let best = packer.best(point, &duals, capacity, ticks);
        if best.profit < 1.0 + TOLERANCE {
            break;
        }
        let entry = |row: &[f64; MAX_FREE]| ones(best.members.into(), 0).map(|member| row[member]).sum();
        let column: Vec<f64> = inverse[..size].iter().map(entry).collect();
        let ratio = |slot: usize| weights[slot] / column[slot];
        let slot = (0..size).filter(|&slot| column[slot] > TOLERANCE).min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)))?;
        let (step, pivot_row) = (ratio(slot), inverse[slot].map(|value| value / column[slot]));
        for (other, &entry) in column.iter().enumerate() {
            weights[other] -= step * entry;
            inverse[other].iter_mut().zip(pivot_row).for_each(|(own, value)| *own -= entry * value);
        }
        weights[slot] = step;
        inverse[slot] = pivot_row;
        duals.iter_mut().zip(pivot_row).for_each(|(dual, value)| *dual -= (best.profit - 1.0) * value);
        *ticks += 200 + 40 * size as u64;
    }
    let is_whole = |&times: &f64| duals.iter().all(|dual| (dual * times - (dual * times).round()).abs() < 1e-5);
    let times = (1..MAX_DENOMINATOR).map(f64::from).find(is_whole).unwrap_or(MAX_DENOMINATOR.into());
    Some(duals.iter().map(|dual| (dual.min(1.0) * times).round() as usize).collect())
}

#[derive(Clone, Copy, Default)]
struct Packing {
    weight: u64,
    profit: f64,
    /// A bit for each member.
    members: u16,
}

/// Nemhauser and Ullmann's knapsack solver. It keeps the packings that no lighter one gains as much as.
#[derive(Default)]
struct Packer {
    packings: Vec<Packing>,
    merged: Vec<Packing>,
}

impl Packer {
    fn best(&mut self, point: &[(u64, f64)], profits: &[f64], capacity: u64, ticks: &mut u64) -> Packing {
        self.packings.clear();
        self.packings.push(Packing::default());
        for (member, (&(amount, _), &profit)) in point.iter().zip(profits).enumerate() {
            if profit < TOLERANCE {
                continue;
            }
            let with = |own: &Packing| Packing {
                weight: own.weight + amount,
                profit: own.profit + profit,
                members: own.members | 1 << member,
            };
            let mut without = self.packings.iter().copied().peekable();
            let mut with = self.packings.iter().map(with).take_while(|own| own.weight <= capacity).peekable();
            self.merged.clear();
            loop {
                let lighter = with.next_if(|own| without.peek().is_none_or(|other| own.weight < other.weight));
                let Some(packing) = lighter.or_else(|| without.next()) else { break };
                if self.merged.last().is_none_or(|last| packing.profit > last.profit + TOLERANCE / 100.0) {
                    self.merged.push(packing);
                }
            }
            *ticks += 30 + 25 * self.packings.len() as u64;
            std::mem::swap(&mut self.packings, &mut self.merged);
        }
        self.packings[self.packings.len() - 1]
    }
}
