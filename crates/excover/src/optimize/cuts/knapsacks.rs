//! Cuts from one bound of one item with amounts, which is a knapsack: cliques, and lifted facets.
//!
//! A [facet](super::facets) is found for the few options that the relaxed solution leaves fractional, with all others
//! fixed. Those are then *lifted* in one at a time, each with the best coefficient that dynamic programming allows. That
//! is done in integers, and makes the cut valid whatever the facet was.

use super::VIOLATION;
use super::facets::{self, MAX_FREE};
use crate::optimize::program::{Cut, CutOrigin, Term};
use crate::optimize::simplex::{Simplex, WHOLE};
use crate::reduce::Propagator;

/// A cut is given up when its limit passes this. Lifting an option takes time in proportion to the limit.
const MAX_LIMIT: usize = 1000;
/// A knapsack that the relaxed solution fills with more members than this gives cuts that are too long to be of use.
const MAX_PACKED: usize = 300;

/// An option that can be taken once more. It is *packed* if it is taken, or for a lower bound if it is left out.
#[derive(Clone, Copy)]
struct Member {
    option: u32,
    amount: u64,
    /// The share of it that the relaxed solution packs.
    value: f64,
}

pub(super) struct Knapsack {
    /// Each fits by itself.
    members: Vec<Member>,
    capacity: u64,
    is_upper: bool,
    pub ticks: u64,
}

impl Knapsack {
    /// That of the upper or lower bound of an item, if the bound constrains the live options. Options with a wider
    /// range are left out, which only makes the knapsack looser.
    pub fn new(item: u32, is_upper: bool, values: &[f64], domain: &Propagator) -> Option<Self> {
        let capacity = match is_upper {
            true if domain.is_capped(item) => domain.room(item).into(),
            false if domain.need(item) > 0 => domain.supply(item).checked_sub(domain.need(item).into())?,
            _ => return None,
        };
        let member = |(option, amount): (u32, u32)| {
            let ([least, most], value) = (domain.range(option), values[option as usize]);
            let value = if is_upper { value - f64::from(least) } else { f64::from(most) - value };
            (most - least == 1 && capacity >= amount.into()).then_some(Member { option, amount: amount.into(), value })
        };
        let members: Vec<Member> = domain.amounts(item).filter_map(member).collect();
        Some(Self { ticks: 100 + 20 * members.len() as u64, members, capacity, is_upper })
    }

    /// The cut which says that these profits of the packed members add up to at most `limit`.
    fn cut(&self, profits: impl Iterator<Item = (Member, usize)>, limit: usize, domain: &Propagator) -> Cut {
        let (mut terms, mut most) = (Vec::new(), limit as i64);
        for (Member { option, .. }, profit) in profits.filter(|&(_, profit)| profit > 0) {
            let times = if self.is_upper { profit as i32 } else { -(profit as i32) };
            most += i64::from(times) * i64::from(domain.range(option)[usize::from(!self.is_upper)]);
            terms.push(Term { index: option, times });
        }
        terms.sort_unstable();
        Cut::at_most(terms, most, CutOrigin::Knapsack, domain)
    }

    /// The violated cliques of one member and the large ones that don't fit beside it. An option that closes a site by
    /// taking all of its capacity gives one with each customer.
    pub fn cliques(&mut self, domain: &Propagator) -> Vec<Cut> {
        let is_large = |member: &Member| 2 * member.amount > self.capacity;
        let large: Vec<Member> = self.members.iter().copied().filter(is_large).collect();
        let used: Vec<Member> = large.iter().copied().filter(|own| own.value > WHOLE).collect();
        let small = self.members.iter().filter(|own| own.value > WHOLE && !is_large(own) && !used.is_empty());
        let mut cuts = Vec::new();
        for &member in small {
            let is_rival = |other: &Member| other.amount + member.amount > self.capacity;
            self.ticks += 10 + 3 * used.len() as u64;
            if member.value + used.iter().copied().filter(is_rival).map(|own| own.value).sum::<f64>() > 1.0 + VIOLATION
            {
                let clique = large.iter().copied().filter(is_rival).chain([member]);
                cuts.push(self.cut(clique.map(|own| (own, 1)), 1, domain));
                self.ticks += 200 + 20 * large.len() as u64;
            }
        }
        cuts
    }

    /// A cut that the relaxed solution violates, if it lies outside the convex hull of the knapsack's solutions.
    pub fn lifted_facet(&mut self, simplex: &Simplex, domain: &Propagator) -> Option<Cut> {
        let (mut packed, mut unpacked): (Vec<Member>, Vec<Member>) =
            self.members.iter().partition(|member| member.value > WHOLE);
        if packed.len() > MAX_PACKED || packed.iter().all(|member| member.value > 1.0 - WHOLE) {
            return None;
        }
        // The members that are wholly packed are fixed, and so are the heaviest others if too many are left.
        packed.sort_by(|a, b| b.value.total_cmp(&a.value));
        let (mut room, mut fixed) = (self.capacity, 0);
        for member in &packed {
            if member.amount > room || member.value < 1.0 - WHOLE && packed.len() - fixed <= MAX_FREE {
                break;
            }
            room -= member.amount;
            fixed += 1;
        }
        let mut free = packed.split_off(fixed);
        let mut later = free.split_off(free.len().min(MAX_FREE));
        let mut profits = vec![0; free.len()];
        match free.iter().position(|member| member.amount > room) {
            Some(too_large) => profits[too_large] = 1,
            None => {
                let points: Vec<(u64, f64)> = free.iter().map(|member| (member.amount, member.value)).collect();
                profits = facets::violated(&points, room, &mut self.ticks)?;
            }
        }
        let (mut table, mut lifted) = (Lightest { weights: vec![0], capacity: self.capacity, ticks: 0 }, Vec::new());
        for (member, profit) in free.into_iter().zip(profits) {
            table.add(member.amount, profit);
            if profit > 0 { lifted.push((member, profit)) } else { later.push(member) }
        }
        let mut limit = table.most_profit(room);
        packed.sort_by_key(|member| member.amount);
        for member in packed {
            room += member.amount;
            let profit = table.most_profit(room) - limit;
            limit += profit;
            if limit > MAX_LIMIT {
                self.ticks += table.ticks;
                return None;
            }
            table.add(member.amount, profit);
            lifted.push((member, profit));
        }
        // The members that are lifted first get the largest coefficients, so those come first that matter most.
        later.sort_by(|a, b| b.value.total_cmp(&a.value));
        unpacked.sort_by_cached_key(|member| simplex.reduced_size(member.option).to_bits());
        for member in later.into_iter().chain(unpacked) {
            let profit = limit - table.most_profit(self.capacity - member.amount);
            table.add(member.amount, profit);
            lifted.push((member, profit));
        }
        self.ticks += table.ticks + 120 * lifted.len() as u64;
        Some(self.cut(lifted.into_iter(), limit, domain))
    }
}

/// The dynamic program of lifting. It goes by profits, which are small, so the amounts may have any size.
struct Lightest {
    /// For each profit that fits in `capacity`, the least weight of the members so far that gains at least as much.
    weights: Vec<u64>,
    capacity: u64,
    ticks: u64,
}

impl Lightest {
    fn add(&mut self, amount: u64, profit: usize) {
        if profit == 0 {
            return;
        }
        self.weights.resize(self.weights.len() + profit, u64::MAX);
        for total in (1..self.weights.len()).rev() {
            self.weights[total] = self.weights[total].min(self.weights[total.saturating_sub(profit)] + amount);
        }
        self.ticks += 20 + 3 * self.weights.len() as u64;
        self.weights.truncate(self.most_profit(self.capacity) + 1);
    }

    fn most_profit(&self, room: u64) -> usize {
        self.weights.partition_point(|&weight| weight <= room) - 1
    }
}
