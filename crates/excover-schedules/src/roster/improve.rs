//! A local search that solves one person's line at a time, with the others held as they are.
//!
//! If cover counted at its full price, nobody could give up a shift, and the search would soon be stuck. So each item
//! has a *price* that rises while it is short of people and falls while it has too many, and a person sees the true cost
//! of the item only as far as the *stiffness* from that price. This is an augmented Lagrangian method. The stiffness
//! grows through a run, until the people see the true costs.

use excover::Control;
use excover::price::{Column, Hint, Selection};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::line::Query;
use super::pricing::{Pricing, Scratch};

/// What a unit of cost is worth, which leaves room for small steps and noise below it.
const SCALE: i64 = 1 << 10;
/// The cost of breaking a hard bound, and the highest price of an item. The latter is that of the branch and price.
const HARD: i64 = 1 << 44;
const MOST_PRICE: i64 = 1 << 40;
/// The fewest passes over the people at a low stiffness. On wards of 20 to 60 people, twice as many take twice the time
/// and save about a tenth of the cost.
const LEAST_PASSES: u64 = 20;
/// The most passes at the end of a run, which go on while hard cover is broken.
const LAST_PASSES: usize = 40;

struct LocalSearch<'a, 'w> {
    pricing: &'a Pricing<'w>,
    control: &'a Control,
    scratch: &'a mut Scratch,
    /// Each person's line, once it has one.
    columns: Vec<Option<Column>>,
    /// How often each item is covered.
    totals: Vec<u32>,
    /// The price of each item, and its last change.
    prices: Vec<(i64, i64)>,
    /// The lowest price of a rule and the highest, scaled.
    lowest: i64,
    highest: i64,
    best: Option<(i64, Selection)>,
    /// A roster that costs at most this ends the run.
    target: i64,
    random: ChaCha8Rng,
    ticks: u64,
}

/// Looks for a better roster, starting from the relaxed solution, from the best one, or from nothing.
pub(super) fn improve(pricing: &Pricing, hint: &mut Hint, scratch: &mut Scratch) -> Option<Selection> {
    let ward = pricing.ward;
    let prices = ward.people.iter().flat_map(|person| &person.rules).map(|rule| rule.price);
    let prices = prices.chain(ward.covers.iter().map(|cover| cover.price)).flatten().filter(|&price| price > 0);
    let mut search = LocalSearch {
        pricing,
        control: hint.control,
        scratch,
        columns: vec![None; ward.people.len()],
        totals: vec![0; pricing.items.len()],
        prices: vec![(0, 0); pricing.items.len()],
        lowest: SCALE * i64::from(prices.clone().min().unwrap_or(1)),
        highest: SCALE * i64::from(prices.max().unwrap_or(1)),
        best: None,
        target: hint.target.max(0),
        random: ChaCha8Rng::seed_from_u64(hint.seed),
        ticks: 0,
    };
    search.start_from(hint);
    search.run(hint.ticks, hint.best.is_none());
    hint.ticks = search.ticks;
    search.best.map(|(_, selection)| selection)
}

impl LocalSearch<'_, '_> {
    /// Works for about these ticks. Returns `None` if it ends early.
    fn run(&mut self, ticks: u64, is_first: bool) -> Option<()> {
        let full = 4 * self.highest;
        if is_first {
            // A run that is stopped at once should have a roster too.
            self.pass(full)?;
            self.prices.fill((0, 0));
            (0..self.columns.len()).for_each(|person| self.set(person, None));
        }
        // Low stiffness suits wards with people to spare, and four times as much those that are short of people.
        let top = self.lowest * if is_first || self.random.random() { 2 } else { 8 };
        let mut stiffness = 0;
        for pass in 0.. {
            let percent = (100 * pass / LEAST_PASSES).min(100 * self.ticks / ticks.max(1)) as i64;
            if percent >= 100 {
                break;
            }
            stiffness = top / 8 + top * percent * percent / 10_000;
            self.pass(stiffness)?;
        }
        for _ in 0..LAST_PASSES {
            if stiffness == full && !self.is_any_broken() {
                break;
            }
            stiffness = (2 * stiffness).min(full);
            self.pass(stiffness)?;
        }
        Some(())
    }

    /// Solves each person's line, and then moves the prices. Returns `None` if the search is over.
    fn pass(&mut self, stiffness: i64) -> Option<()> {
        let mut people: Vec<usize> = (0..self.columns.len()).collect();
        people.shuffle(&mut self.random);
        for person in people {
            self.control.check_setup().ok()?;
            self.solve(person, stiffness)?;
        }
        (0..self.totals.len()).for_each(|item| self.move_price(item, stiffness / 2));
        self.best.as_ref().is_none_or(|&(cost, _)| cost > self.target).then_some(())
    }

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

    /// What one more person on an item costs, when it has this total.
    fn true_cost(&self, item: usize, total: u32) -> i64 {
        let demand = &self.pricing.items[item].demand;
        let soft = demand.penalty(u64::from(total) + 1) - demand.penalty(total.into());
        soft as i64 * SCALE + HARD * (i64::from(total >= demand.hard.max) - i64::from(total < demand.hard.min))
    }

    fn is_any_broken(&self) -> bool {
        let mut items = self.pricing.items.iter().zip(&self.totals);
        items.any(|(item, total)| !(item.demand.hard.min..=item.demand.hard.max).contains(total))
    }

    /// Moves an item's price towards those at which its total is the best one. Steps in one direction double.
    fn move_price(&mut self, item: usize, first_step: i64) {
        let (total, (price, last_step)) = (self.totals[item], self.prices[item]);
        let most = total.checked_sub(1).map_or(i64::MAX / 2, |less| -self.true_cost(item, less));
        let distance = price.max(-self.true_cost(item, total)).min(most) - price;
        let length =
            if distance.signum() == last_step.signum() { first_step.max(2 * last_step.abs()) } else { first_step };
        let step = distance.clamp(-length, length);
        self.prices[item] = ((price + step).clamp(-MOST_PRICE / 2, MOST_PRICE / 2), step);
    }

    /// Gives a person the best line. A little noise breaks ties. Returns `None` if no line is found.
    fn solve(&mut self, person: usize, stiffness: i64) -> Option<()> {
        let old = self.columns[person].clone();
        self.set(person, None);
        let mut weights = std::mem::take(&mut self.scratch.weights);
        let seen_cost = |item: usize| {
            let (price, _) = self.prices[item];
            self.true_cost(item, self.totals[item]).clamp(-price - stiffness, -price + stiffness)
        };
        self.pricing.weigh(person, seen_cost, &mut weights);
        let noise = stiffness.min(self.lowest) / 5;
        weights.iter_mut().for_each(|weight| *weight += (i64::from(self.random.random::<u16>()) * noise) >> 16);
        let query = Query {
            weights: &weights,
            scale: SCALE,
            cutoff: i64::MAX,
            is_exact: false,
            lines: 1,
            control: self.control,
        };
        let (columns, found) = self.pricing.solve(person, &query, &mut self.scratch.line);
        self.ticks += found.ticks + 30 * (weights.len() + self.totals.len()) as u64;
        self.scratch.weights = weights;
        self.set(person, Some(columns.into_iter().next().or(old)?));
        self.keep_if_best();
        Some(())
    }

    fn keep_if_best(&mut self) {
        let Some(lines) = self.columns.iter().map(|column| Some(column.as_ref()?.cost)).sum::<Option<i64>>() else {
            return;
        };
        let items = self.pricing.items.iter().zip(&self.totals);
        let cost = lines + items.map(|(item, &total)| item.demand.penalty(total.into()) as i64).sum::<i64>();
        if self.best.as_ref().is_none_or(|&(best, _)| cost < best) && !self.is_any_broken() {
            self.best = Some((cost, self.columns.iter().flatten().map(|column| (column.clone(), 1)).collect()));
        }
    }
}
