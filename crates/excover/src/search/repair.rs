//! Local search that swaps options in and repairs what that breaks.
//!
//! The chosen options always keep every upper bound and colour, and only lower bounds may be unmet. A step picks an
//! item that is short, and adds the one of its options that gains most, after taking out the options in its way. Gains
//! are weighed: an item weighs more each time that no step helps it, which leads the search out of a local optimum.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Effort;
use crate::problem::matrix::{Entry, Lists, Matrix, NO_COLOR};
use crate::{Bounds, OptionId};

/// A step compares at most this many options to add, and this many to take out of an item that holds several.
const OPTIONS_COMPARED: usize = 64;
const HOLDERS_COMPARED: usize = 4;
/// An option that was taken out stays out for up to this many steps, so that a step is not undone at once.
const LONGEST_TABU: u64 = 4;
/// The steps of the first phase, for each item. Phases take turns to refuse steps that lose, which suits designs and
/// Langford pairs, and to make them, which suits colourings. Each is half as long again as the one before.
const FIRST_PHASE: u64 = 8;
/// What one use adds to a gain stops here, so that no sum over a matrix overflows.
const HEAVIEST: u64 = 1 << 32;
const TICKS_PER_ENTRY: u64 = 18;

#[derive(Clone, Copy, Default)]
struct ItemState {
    /// How many times the chosen options cover the item, and how many of those the step being weighed would take out.
    covered: u64,
    leaving: u64,
    /// How many chosen options have it.
    uses: u32,
    /// The colour that they give it.
    color: u32,
    weight: u32,
    /// Its place among the items that are short, while it is one.
    place: u32,
}

#[derive(Clone, Copy, Default)]
struct OptionState {
    is_chosen: bool,
    is_leaving: bool,
    /// The step from which it may be added again.
    tabu_until: u64,
}

pub(crate) struct Repair {
    matrix: Arc<Matrix>,
    columns: Lists<u32>,
    /// Laid out as the columns are: each item's chosen options, of which it has `uses`.
    holders: Vec<u32>,
    items: Vec<ItemState>,
    options: Vec<OptionState>,
    /// The items that are covered too few times.
    short: Vec<u32>,
    /// The options that the step being weighed would take out, and those of the best step so far.
    leaving: Vec<u32>,
    best_leaving: Vec<u32>,
    makes_losing_steps: bool,
    phase_length: u64,
    phase_end: u64,
    rng: ChaCha8Rng,
    /// Its steps count as nodes.
    effort: Effort,
}

impl Repair {
    /// A search of a reduced matrix, with no option chosen.
    pub fn new(matrix: Arc<Matrix>, seed: u64) -> Self {
        let phase_length = FIRST_PHASE * matrix.item_count() as u64 + 1;
        let mut repair = Self {
            columns: matrix.columns(),
            holders: vec![0; matrix.entry_count()],
            items: vec![ItemState { weight: 1, ..ItemState::default() }; matrix.item_count()],
            options: vec![OptionState::default(); matrix.option_count()],
            matrix,
            short: Vec::new(),
            leaving: Vec::new(),
            best_leaving: Vec::new(),
            makes_losing_steps: false,
            phase_length,
            phase_end: phase_length,
            rng: ChaCha8Rng::seed_from_u64(seed),
            effort: Effort::default(),
        };
        for item in 0..repair.items.len() as u32 {
            if repair.matrix.bounds[item as usize].min > 0 {
                repair.note_short(item);
            }
        }
        repair
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Works until its ticks reach `until`, or until it has a solution. After a solution it starts from nothing again.
    pub fn run(&mut self, until: u64) -> Option<Vec<OptionId>> {
        while !self.short.is_empty() {
            if self.effort.ticks >= until {
                return None;
            }
            self.step();
        }
        let solution: Vec<u32> =
            (0..self.options.len() as u32).filter(|&own| self.options[own as usize].is_chosen).collect();
        debug_assert!(self.matrix.is_solution(solution.iter().copied()));
        solution.iter().for_each(|&option| self.remove(option));
        self.reset_weights();
        self.effort.ticks += 1000 + 4 * self.options.len() as u64;
        Some(solution.into_iter().map(OptionId).collect())
    }

    fn reset_weights(&mut self) {
        self.items.iter_mut().for_each(|item| item.weight = 1);
    }

    fn step(&mut self) {
        self.effort += Effort { ticks: 150, nodes: 1 };
        let now = self.effort.nodes;
        if now >= self.phase_end {
            self.makes_losing_steps = !self.makes_losing_steps;
            self.phase_length += self.phase_length / 2;
            self.phase_end = now + self.phase_length;
            self.reset_weights();
        }
        let item = self.short[self.rng.random_range(0..self.short.len())];
        let best = self.best_option(item);
        if best.is_none_or(|(gain, _)| gain <= 0) {
            let weight = &mut self.items[item as usize].weight;
            *weight = weight.saturating_add(1);
        }
        let Some((_, option)) = best.filter(|&(gain, _)| gain >= 0 || self.makes_losing_steps) else { return };
        while let Some(leaving) = self.best_leaving.pop() {
            self.remove(leaving);
            self.options[leaving as usize].tabu_until = now + self.rng.random_range(1..=LONGEST_TABU);
        }
        self.add(option);
    }

    /// The option of the item that gains most, with its gain. Of equals, it is the one that has been out longest.
    fn best_option(&mut self, item: u32) -> Option<(i64, u32)> {
        let size = self.columns[item].len();
        let first = self.rng.random_range(0..size);
        let mut best: Option<(i64, u64, u32)> = None;
        for place in first..first + size.min(OPTIONS_COMPARED) {
            let place = if size > OPTIONS_COMPARED { self.rng.random_range(0..size) } else { place % size };
            let option = self.columns[item][place];
            let OptionState { is_chosen, tabu_until, .. } = self.options[option as usize];
            self.effort.ticks += TICKS_PER_ENTRY;
            if is_chosen || tabu_until > self.effort.nodes {
                continue;
            }
            let gain = self.gain(option);
            if best.is_none_or(|(most, since, _)| gain > most || gain == most && tabu_until < since) {
                best = Some((gain, tabu_until, option));
                std::mem::swap(&mut self.leaving, &mut self.best_leaving);
            }
        }
        best.map(|(gain, _, option)| (gain, option))
    }

    /// What adding the option would gain. The options that it would take out are left in `leaving`.
    fn gain(&mut self, option: u32) -> i64 {
        let matrix = self.matrix.clone();
        let entries = &matrix.options[option];
        self.leaving.clear();
        let mut gain = 0;
        // Items that hold one option leave no choice, and what leaves for them may make room in the others.
        for holds_several in [false, true] {
            for entry in entries.iter().filter(|entry| (matrix.bounds[entry.item as usize].max > 1) == holds_several) {
                gain -= self.make_room(entry);
            }
        }
        gain += self.weight_of_items(option, |staying, _| staying);
        for &leaving in &self.leaving {
            self.options[leaving as usize].is_leaving = false;
            matrix.options[leaving].iter().for_each(|entry| self.items[entry.item as usize].leaving = 0);
        }
        self.effort.ticks += TICKS_PER_ENTRY * entries.len() as u64;
        gain
    }

    /// Picks the options that must leave for this use of an item, and returns what that loses.
    fn make_room(&mut self, entry: &Entry) -> i64 {
        let (item, color) = (entry.item, entry.color());
        let ItemState { uses, color: held, .. } = self.items[item as usize];
        let max = self.matrix.bounds[item as usize].max;
        let fits = |repair: &Self| {
            let ItemState { covered, leaving, .. } = repair.items[item as usize];
            Bounds::new(0, max).allow(covered - leaving + u64::from(entry.amount()))
        };
        if fits(self) || color != NO_COLOR && color == held {
            return 0;
        }
        let holders = self.columns.span(item).start as usize;
        let holder = |repair: &Self, place: u32| {
            Some(repair.holders[holders + (place % uses) as usize])
                .filter(|&own| !repair.options[own as usize].is_leaving)
        };
        if max == 1 {
            // If the item has a colour, several options may hold it.
            return (0..uses).filter_map(|place| holder(self, place).map(|own| self.mark_leaving(own))).sum();
        }
        let mut loss = 0;
        while !fits(self) {
            let first = self.rng.random_range(0..uses);
            let compared: Vec<u32> =
                (first..first + uses).filter_map(|place| holder(self, place)).take(HOLDERS_COMPARED).collect();
            let cheapest = compared.into_iter().min_by_key(|&own| self.loss(own));
            loss += self.mark_leaving(cheapest.expect("every option of a reduced matrix fits an empty item"));
        }
        loss
    }

    fn mark_leaving(&mut self, option: u32) -> i64 {
        let loss = self.loss(option);
        self.leaving.push(option);
        self.options[option as usize].is_leaving = true;
        self.matrix.options[option]
            .iter()
            .for_each(|entry| self.items[entry.item as usize].leaving += u64::from(entry.amount()));
        loss
    }

    /// The weight of the items that would be short, or shorter, without this chosen option.
    fn loss(&mut self, option: u32) -> i64 {
        self.weight_of_items(option, |staying, amount| staying - amount)
    }

    /// The weight of what the option adds to meeting the needs of its items. The function `without` says how many times
    /// an item is covered without the option, given how many times by the options that stay, and the option's amount.
    fn weight_of_items(&mut self, option: u32, without: impl Fn(u64, u64) -> u64) -> i64 {
        let entries = &self.matrix.options[option];
        self.effort.ticks += TICKS_PER_ENTRY * entries.len() as u64;
        let weight = |entry: &Entry| {
            let (item, amount) = (self.items[entry.item as usize], u64::from(entry.amount()));
            let min = u64::from(self.matrix.bounds[entry.item as usize].min);
            let met = min.saturating_sub(without(item.covered - item.leaving, amount)).min(amount);
            (u64::from(item.weight) * met).min(HEAVIEST) as i64
        };
        entries.iter().map(weight).sum()
    }

    fn note_short(&mut self, item: u32) {
        self.items[item as usize].place = self.short.len() as u32;
        self.short.push(item);
    }

    fn add(&mut self, option: u32) {
        self.options[option as usize].is_chosen = true;
        for entry in &self.matrix.options[option] {
            let item = &mut self.items[entry.item as usize];
            self.holders[(self.columns.span(entry.item).start + item.uses) as usize] = option;
            item.uses += 1;
            item.color = entry.color();
            let (before, min) = (item.covered, u64::from(self.matrix.bounds[entry.item as usize].min));
            item.covered += u64::from(entry.amount());
            if before < min && item.covered >= min {
                let place = item.place;
                self.short.swap_remove(place as usize);
                self.short.get(place as usize).into_iter().for_each(|&moved| self.items[moved as usize].place = place);
            }
        }
    }

    fn remove(&mut self, option: u32) {
        self.options[option as usize].is_chosen = false;
        for place in self.matrix.options.span(option) {
            let entry = self.matrix.options.values()[place as usize];
            let (item, min) = (entry.item, u64::from(self.matrix.bounds[entry.item as usize].min));
            let ItemState { uses, covered: before, .. } = self.items[item as usize];
            self.items[item as usize].covered -= u64::from(entry.amount());
            if before >= min && self.items[item as usize].covered < min {
                self.note_short(item);
            }
            let holders = &mut self.holders[self.columns.span(item).start as usize..][..uses as usize];
            let place = holders.iter().rposition(|&holder| holder == option).expect("a chosen option holds its items");
            holders[place] = holders[uses as usize - 1];
            self.items[item as usize].uses -= 1;
            self.effort.ticks += TICKS_PER_ENTRY + u64::from(uses) - place as u64;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Subject;
    use crate::problem::Substitute;
    use crate::reduce::reduce;
    use crate::testing::{brute_force, random_job, random_problem, random_problem_with_amounts, rng};

    #[test]
    fn it_finds_only_solutions_and_finds_one_for_nearly_every_small_problem() {
        let (mut solvable, mut solved) = (0, 0);
        for seed in 0..2000 {
            let rng = &mut rng(seed);
            let problem = match seed % 3 {
                0 => Substitute::without_repeats(&random_problem_with_amounts(rng), &[]).problem,
                _ => random_problem(rng),
            };
            let job = Subject::new(&problem, random_job(&problem, rng)).job;
            let Some(reduced) = reduce(problem.matrix(), &job, seed % 2 == 0) else { continue };
            let (all, mut repair) = (brute_force(&problem, &job), Repair::new(reduced.matrix, seed));
            let found: Vec<_> = (1..=3).filter_map(|round| repair.run(round * 300_000)).collect();
            solvable += usize::from(!all.is_empty());
            solved += usize::from(!found.is_empty());
            for mut options in found {
                reduced.reduction.lift(&mut options, 0);
                options.sort_unstable();
                assert!(all.contains(&options), "seed {seed}");
            }
        }
        assert!(solvable > 500 && 100 * solved >= 99 * solvable, "{solved} of {solvable}");
    }
}
