//! A local search that solves one person's line at a time, with the others held as they are.
//!
//! Noise on the weights lets a gap in the cover move from day to day until it meets a person who is to spare, and the
//! noise falls to nothing as the ticks run out. Hard cover is priced, and its price grows while it stays broken.

use excover::Control;
use excover::price::{Column, Hint, Selection};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::line::Query;
use super::pricing::{Pricing, Scratch};

/// What a unit of cost is worth, which leaves room for noise below it.
const SCALE: i64 = 256;

struct LocalSearch<'a, 'w> {
    pricing: &'a Pricing<'w>,
    control: &'a Control,
    /// Each person's line, once it has one.
    columns: Vec<Option<Column>>,
    /// How often each item is covered.
    totals: Vec<u32>,
    /// For each item, the price of a person by whom it misses its hard bounds.
    hard_prices: Vec<i64>,
    best: Option<(i64, Selection)>,
    random: ChaCha8Rng,
    ticks: u64,
}

/// Looks for a better roster, starting from the relaxed solution, from the best one, or from nothing.
pub(super) fn improve(pricing: &Pricing, hint: &mut Hint, scratch: &mut Scratch) -> Option<Selection> {
    let people = pricing.ward.people.len();
    let prices = pricing.ward.people.iter().flat_map(|person| &person.rules).filter_map(|rule| rule.price);
    let prices: Vec<u32> = prices.chain(pricing.ward.covers.iter().filter_map(|cover| cover.price)).collect();
    let highest = i64::from(prices.iter().copied().max().unwrap_or(0).max(1));
    let lowest = i64::from(prices.iter().copied().filter(|&price| price > 0).min().unwrap_or(1));
    let mut search = LocalSearch {
        pricing,
        control: hint.control,
        columns: vec![None; people],
        totals: vec![0; pricing.items.len()],
        hard_prices: vec![2 * highest; pricing.items.len()],
        best: None,
        random: ChaCha8Rng::seed_from_u64(hint.seed),
        ticks: 0,
    };
    search.start_from(hint);
    let tune = |name: &str, default: i64| std::env::var(name).map_or(default, |v| v.parse().unwrap());
    let first_noise =
        (SCALE * lowest) * tune("NOISE", 8) / 4 >> search.random.random_range(0..tune("SPREAD", 3) as u32);
    let mut order: Vec<usize> = (0..people).collect();
    'passes: loop {
        let left = hint.ticks.saturating_sub(search.ticks);
        let noise = (i128::from(first_noise) * i128::from(left) / i128::from(hint.ticks.max(1))) as i64;
        order.shuffle(&mut search.random);
        for &person in &order {
            if hint.control.check_setup().is_err() || !search.solve(person, noise.max(1), scratch) {
                break 'passes;
            }
        }
        search.raise_hard_prices(highest);
        if left == 0 || search.best.as_ref().is_some_and(|&(cost, _)| cost == 0) {
            break;
        }
    }
    hint.ticks = search.ticks;
    search.best.map(|(_, selection)| selection)
}

impl LocalSearch<'_, '_> {
    /// Takes the best solution, or draws each person's line from the relaxed one by its fractions.
    fn start_from(&mut self, hint: &Hint) {
        match hint.best.filter(|_| hint.relaxed.is_empty() || self.random.random_ratio(1, 2)) {
            Some(best) => best.iter().for_each(|(column, _)| self.set(column.group, Some(column.clone()))),
            None => {
                let mut seen = vec![0.0; self.columns.len()];
                for &(column, fraction) in hint.relaxed {
                    seen[column.group] += fraction;
                    if self.random.random::<f64>() * seen[column.group] <= fraction {
                        self.set(column.group, Some(column.clone()));
                    }
                }
            }
        }
    }

    fn set(&mut self, person: usize, column: Option<Column>) {
        self.columns[person].iter().flat_map(|old| &old.amounts).for_each(|&(item, _)| self.totals[item] -= 1);
        column.iter().flat_map(|new| &new.amounts).for_each(|&(item, _)| self.totals[item] += 1);
        self.columns[person] = column;
    }

    /// What one more person on an item would cost.
    fn marginal_cost(&self, item: usize) -> i64 {
        let (demand, total) = (&self.pricing.items[item].demand, self.totals[item]);
        let soft = demand.penalty(u64::from(total) + 1) - demand.penalty(total.into());
        soft as i64
            + self.hard_prices[item] * (i64::from(total >= demand.hard.max) - i64::from(total < demand.hard.min))
    }

    fn is_broken(&self, item: usize) -> bool {
        let hard = self.pricing.items[item].demand.hard;
        !(hard.min..=hard.max).contains(&self.totals[item])
    }

    fn raise_hard_prices(&mut self, step: i64) {
        for item in 0..self.totals.len() {
            if self.is_broken(item) {
                self.hard_prices[item] += step;
            }
        }
    }

    /// Gives a person the best line under noise of up to this size. Returns whether the person has a line.
    fn solve(&mut self, person: usize, noise: i64, scratch: &mut Scratch) -> bool {
        let old = self.columns[person].clone();
        self.set(person, None);
        self.pricing.weigh(person, |item| self.marginal_cost(item) * SCALE, &mut scratch.weights);
        for weight in &mut scratch.weights {
            *weight += (i64::from(self.random.random::<u16>()) * noise) >> 16;
        }
        let (weights, control) = (&scratch.weights, self.control);
        let query = Query { weights, scale: SCALE, cutoff: i64::MAX, is_exact: false, control };
        let (columns, found) = self.pricing.solve(person, &query, &mut scratch.line);
        self.ticks += found.ticks + 30 * (weights.len() + self.totals.len()) as u64;
        self.set(person, columns.into_iter().next().or(old));
        self.keep_if_best();
        self.columns[person].is_some()
    }

    fn keep_if_best(&mut self) {
        let Some(lines) = self.columns.iter().map(|column| Some(column.as_ref()?.cost)).sum::<Option<i64>>() else {
            return;
        };
        let items = self.pricing.items.iter().zip(&self.totals);
        let cost = lines + items.map(|(item, &total)| item.demand.penalty(total.into()) as i64).sum::<i64>();
        if self.best.as_ref().is_none_or(|&(best, _)| cost < best)
            && !(0..self.totals.len()).any(|item| self.is_broken(item))
        {
            self.best = Some((cost, self.columns.iter().flatten().map(|column| (column.clone(), 1)).collect()));
        }
    }
}
