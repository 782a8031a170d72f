//! The pricer: the patterns whose pieces earn most.
//!
//! A depth-first search picks pieces from the widest down, and [`Fills`] prunes it. It offers the best pattern for each
//! widest piece, which gives the relaxation patterns that differ. Once there is a plan to beat, a better one has only
//! so much stock to spare, and no pattern may waste more than that.

use excover::price::{Column, Priced, Pricer, Remainder, Request};
use excover::{Settings, internal};
use fearless_simd::Level;

use super::fills::{Fills, Knapsack};
use super::sizes::Sizes;

/// The table starts with at most this many entries, which the processor's cache holds. It is made `REFINEMENT` times
/// finer whenever a search has taken that many times as long as the table did, up to `MOST_ENTRIES`.
const FIRST_ENTRIES: u64 = 1 << 18;
const MOST_ENTRIES: u64 = 1 << 24;
const REFINEMENT: u64 = 4;
/// What one step of the search costs, and how many ticks pass between two looks at the control.
const STEP_TICKS: u64 = 12;
const CHECK_TICKS: u64 = 1 << 20;

pub(super) struct PatternPricer<'a> {
    sizes: &'a Sizes,
    /// The stocks, from the most capacity for the price to the least.
    by_value: Vec<usize>,
    level: Level,
    pub first_entries: u64,
    pub most_entries: u64,
}

/// The latest table, which serves all stocks, and what it was made for.
#[derive(Default)]
pub(super) struct Scratch {
    knapsack: Knapsack,
    fills: Fills,
    table_ticks: u64,
    entries: u64,
}

impl<'a> PatternPricer<'a> {
    pub fn new(sizes: &'a Sizes, settings: &Settings) -> Self {
        let mut by_value: Vec<usize> = (0..sizes.bins.len()).collect();
        let product = |a: usize, b: usize| i128::from(sizes.bins[a].price) * i128::from(sizes.bins[b].capacity.max(1));
        by_value.sort_by(|&a, &b| product(a, b).cmp(&product(b, a)));
        let most_entries = MOST_ENTRIES.min((settings.usable_memory() / 16 / settings.usable_threads()) as u64);
        let level = internal::vector_level(settings.vectors);
        Self { sizes, by_value, level, first_entries: FIRST_ENTRIES.min(most_entries), most_entries }
    }

    /// The most capacity that the budget can buy, less the sizes of the pieces that are still needed.
    fn spare_capacity(&self, remainder: &Remainder) -> i128 {
        let bins = || self.sizes.bins.iter().zip(&remainder.groups);
        let mut capacity: i128 = bins().map(|(bin, counts)| i128::from(bin.capacity) * i128::from(counts.min)).sum();
        let committed: i128 = bins().map(|(bin, counts)| i128::from(bin.price) * i128::from(counts.min)).sum();
        let budget = i128::from(remainder.budget.unwrap_or(i64::MAX)) - committed;
        let mut left = budget.max(0);
        for &stock in &self.by_value {
            let (bin, counts) = (self.sizes.bins[stock], remainder.groups[stock]);
            let (more, price) = (i128::from(counts.max - counts.min), i128::from(bin.price));
            if price == 0 {
                capacity += more * i128::from(bin.capacity);
            } else {
                let spent = left.min(more.min(budget.max(0) / price) * price);
                capacity += (spent * i128::from(bin.capacity) + price - 1) / price;
                left -= spent;
            }
        }
        let needs = self.sizes.sizes.iter().zip(&remainder.items);
        capacity - needs.map(|(&size, counts)| i128::from(size) * i128::from(counts.min)).sum::<i128>()
    }

    fn knapsack(&self, request: &Request<'_>, waste: u64) -> Knapsack {
        let capacity = self.sizes.bins.iter().map(|bin| bin.capacity).max().unwrap_or(0);
        let mut knapsack = Knapsack { capacity, waste, ..Knapsack::default() };
        for (width, (&size, counts)) in self.sizes.sizes.iter().zip(&request.remainder.items).enumerate() {
            let count = (capacity / size).min(counts.max.into()) as u32;
            if count > 0 {
                knapsack.widths.push(width);
                knapsack.sizes.push(size);
                knapsack.counts.push(count);
                knapsack.prices.push(request.prices[width]);
            }
        }
        knapsack
    }

    /// The finest unit in which the table has at most about so many entries.
    fn unit(&self, entries: u64, knapsack: &Knapsack) -> u64 {
        knapsack.capacity.div_ceil((entries / (knapsack.sizes.len() as u64 + 1)).max(1)).max(1)
    }
}

impl Pricer for PatternPricer<'_> {
    type Scratch = Scratch;

    fn price(&self, request: &mut Request<'_>, scratch: &mut Scratch) -> Priced {
        let bin = self.sizes.bins[request.group];
        let spare = self.spare_capacity(request.remainder);
        if spare < 0 {
            return Priced::NoOption;
        }
        let knapsack = self.knapsack(request, spare.try_into().unwrap_or(u64::MAX));
        request.spend(60 * self.sizes.sizes.len() as u64);
        scratch.entries = scratch.entries.max(self.first_entries);
        loop {
            let unit = self.unit(scratch.entries, &knapsack);
            if scratch.knapsack != knapsack || scratch.fills.unit != unit {
                scratch.knapsack.clone_from(&knapsack);
                scratch.table_ticks = scratch.fills.compute(&knapsack, unit, self.level);
                request.spend(scratch.table_ticks);
            }
            let may_refine = unit > self.unit(self.most_entries, &knapsack);
            let mut walk = Walk {
                knapsack: &knapsack,
                fills: &scratch.fills,
                capacity: bin.capacity,
                cost: bin.price,
                patience: REFINEMENT * scratch.table_ticks + 100_000,
                may_refine,
                has_offered: false,
                ticks: 0,
            };
            let priced = walk.offer_patterns(request);
            request.spend(walk.ticks);
            if may_refine && walk.ticks > walk.patience {
                scratch.entries = (REFINEMENT * scratch.entries).min(self.most_entries);
                if !walk.has_offered {
                    continue;
                }
            }
            return priced;
        }
    }

    fn largest_cost(&self) -> i64 {
        self.sizes.bins.iter().map(|bin| bin.price).max().unwrap_or(0)
    }

    fn filter(&self, remainder: &Remainder) -> impl Fn(&Column) -> bool {
        let spare = self.spare_capacity(remainder);
        move |column| {
            let used: u64 =
                column.amounts.iter().map(|&(width, count)| self.sizes.sizes[width] * u64::from(count)).sum();
            i128::from(self.sizes.bins[column.group].capacity - used) <= spare
        }
    }
}

/// Pieces of one width in a pattern, with the room that is left after them and what the pattern earns up to them.
#[derive(Clone, Copy)]
struct Step {
    place: usize,
    count: u32,
    room: u64,
    earned: i64,
}

/// The search of one call.
struct Walk<'a> {
    knapsack: &'a Knapsack,
    fills: &'a Fills,
    capacity: u64,
    cost: i64,
    /// After so many ticks it ends, if it has offered something or the table `may_refine`.
    patience: u64,
    may_refine: bool,
    has_offered: bool,
    ticks: u64,
}

impl Walk<'_> {
    /// Adds as many pieces of a width as fit, but at most `most`.
    fn step(&self, before: Step, place: usize, most: u32) -> Step {
        let size = self.knapsack.sizes[place];
        let count =
            if most == 1 { u32::from(size <= before.room) } else { (before.room / size).min(most.into()) as u32 };
        let earned = before.earned + self.knapsack.prices[place] * i64::from(count);
        Step { place, count, room: before.room - size * u64::from(count), earned }
    }

    /// Tries each widest piece in the order of its bound.
    fn offer_patterns(&mut self, request: &mut Request<'_>) -> Priced {
        let empty = Step { place: 0, count: 0, room: self.capacity, earned: 0 };
        let mut leads = Vec::new();
        for (place, &most) in self.knapsack.counts.iter().enumerate() {
            let steps = (1..=self.step(empty, place, most).count).map(|count| self.step(empty, place, count));
            leads.extend(steps.filter_map(|lead| Some((lead.earned + self.fills.bound(place + 1, lead.room)?, lead))));
        }
        if leads.is_empty() {
            return Priced::NoOption;
        }
        self.ticks += 100 * leads.len() as u64;
        leads.sort_by_key(|&(bound, _)| std::cmp::Reverse(bound));
        let (charge, mut most) = (self.cost * request.scale, i64::MIN / 2);
        for (bound, lead) in leads {
            // A pattern is of use if it earns more than this.
            let floor = charge.saturating_sub(request.cutoff()).max(i64::MIN / 2);
            if bound <= floor {
                most = most.max(bound);
                break;
            }
            // Where the table is exact but for its prices, the best pattern is found with no backtracking.
            let near = bound - 64 * self.fills.rounding();
            let mut found = self.best_after(lead, near.max(floor), bound, request);
            if near > floor && found == Some(near) {
                found = self.best_after(lead, floor, near, request);
            }
            most = most.max(found.unwrap_or(bound));
            if found.is_none() {
                break;
            }
        }
        Priced::AtLeast(charge - most)
    }

    /// Offers the patterns that start with `lead` and earn more than `floor`, each better than the last. Returns what
    /// none earns more than, or `None` if the search was ended early. None earns more than `ceiling`.
    fn best_after(&mut self, lead: Step, mut floor: i64, ceiling: i64, request: &mut Request<'_>) -> Option<i64> {
        let Knapsack { sizes, counts, waste, .. } = self.knapsack;
        let (mut steps, mut next_check) = (vec![lead], 0);
        // The width to try next after the last step, and the most pieces of it. `None` if that step is new.
        let mut next: Option<(usize, u32)> = None;
        loop {
            self.ticks += STEP_TICKS;
            if self.ticks > self.patience && (self.has_offered || self.may_refine) {
                return None;
            }
            if self.ticks > next_check {
                next_check = self.ticks + CHECK_TICKS;
                request.control.check_setup().ok()?;
            }
            let last = steps[steps.len() - 1];
            let (place, most) = match next {
                Some(next) => next,
                None => {
                    if last.earned > floor && last.room <= *waste && request.offer(self.column(&steps, request.group)) {
                        self.has_offered = true;
                        floor = last.earned.max((self.cost * request.scale).saturating_sub(request.cutoff()));
                        if ceiling - floor <= 64 * self.fills.rounding() {
                            return Some(ceiling.max(floor));
                        }
                    }
                    ((last.place + 1).max(sizes.partition_point(|&size| size > last.room)), u32::MAX)
                }
            };
            let may_improve = |place: usize, from: Step| {
                self.fills.bound(place, from.room).is_some_and(|bound| from.earned + bound > floor)
                    && self.fills.may_exceed(place, from.room, floor - from.earned)
            };
            if most == 0 {
                next = Some((place + 1, u32::MAX));
            } else if place < sizes.len() && may_improve(place, last) {
                let step = self.step(last, place, most.min(counts[place]));
                next = Some((place, step.count - 1));
                if may_improve(place + 1, step) {
                    steps.push(step);
                    next = None;
                }
            } else if steps.len() > 1 {
                steps.pop();
                next = Some((last.place, last.count - 1));
            } else {
                return Some(floor);
            }
        }
    }

    fn column(&self, steps: &[Step], group: usize) -> Column {
        let amounts = steps.iter().map(|step| (self.knapsack.widths[step.place], step.count)).collect();
        Column { group, cost: self.cost, amounts, features: Vec::new() }
    }
}
