//! The compact exact cover model, whose solutions are one to one the rosters that keep the hard rules, at their costs.
//!
//! Each person and day is an item, with an option for each choice. Every other rule limits or prices a *total* of such
//! options. A hard limit is one item with bounds. A priced total also has an option for each range of values that cost
//! the same, and two items that make the right range the only one that fits.

use excover::{Bounds, BuildError, ItemId, OptionId, Problem, ProblemBuilder};

use super::constraints::{Constraints, Pattern, Sum};
use super::ward::{Choice, Choices, Measure, WORK, Ward, has, members};
use crate::Invalid;

/// The most uses of items. So many take about a gigabyte to search.
const MAX_USES: usize = 20_000_000;

/// The person, the day and the choice of one of the first options.
pub(super) type Assignment = (usize, usize, Choice);

struct Draft {
    name: String,
    cost: i64,
    uses: Vec<(ItemId, u32)>,
}

/// Options, as indices of the drafts, with what each adds to a total.
#[derive(Default)]
struct Terms {
    amounts: Vec<(usize, u32)>,
    /// The highest total that they can reach.
    most: u32,
}

impl Terms {
    /// Adds options of which at most one is taken.
    fn add_alternatives(&mut self, amounts: impl Iterator<Item = (usize, u32)>) {
        let start = self.amounts.len();
        self.amounts.extend(amounts.filter(|&(_, amount)| amount > 0));
        self.most += self.amounts[start..].iter().map(|&(_, amount)| amount).max().unwrap_or(0);
    }
}

#[derive(Default)]
struct Modeller {
    builder: ProblemBuilder,
    drafts: Vec<Draft>,
    /// For each person and day, the choices with their options.
    cells: Vec<Vec<Vec<(Choice, usize)>>>,
}

/// Builds the problem. Its first options are these assignments, and the others follow from them.
pub(super) fn build(ward: &Ward) -> Result<(Problem, Vec<Assignment>), Invalid> {
    let all: Vec<Constraints> = ward.people.iter().map(|person| Constraints::new(ward, person)).collect();
    let uses = all.iter().map(most_uses).sum::<usize>() + 6 * ward.covers.len() * ward.people.len();
    if uses > MAX_USES {
        return Err(Invalid(format!(
            "as an exact cover problem this roster may have {uses} uses of items, and the limit is {MAX_USES}"
        )));
    }
    let mut modeller = Modeller::default();
    let assignments = modeller.add_cells(&all);
    modeller
        .add_rules(ward, &all)
        .and_then(|()| modeller.finish())
        .map(|problem| (problem, assignments))
        .map_err(|error| Invalid(error.to_string()))
}

/// An upper bound on the uses of items that a person's rules take.
fn most_uses(constraints: &Constraints) -> usize {
    let cells: usize = constraints.allowed.iter().map(|allowed| allowed.count_ones() as usize).sum();
    let steps: usize = constraints.patterns.iter().map(|pattern| pattern.steps.len()).sum();
    cells * (1 + 2 * steps + 2 * constraints.sums.len())
}

/// A name that every format can hold.
fn one_word(name: &str) -> String {
    name.replace(
        |character: char| character.is_whitespace() || character.is_control() || ":|#".contains(character),
        "_",
    )
}

impl Modeller {
    fn add_cells(&mut self, all: &[Constraints]) -> Vec<Assignment> {
        let mut assignments = Vec::new();
        for (index, Constraints { ward, person, allowed, wishes, .. }) in all.iter().enumerate() {
            let mut days = Vec::new();
            for (day, &allowed) in allowed.iter().enumerate() {
                let name = format!("{} {}", person.name, ward.days[day]);
                let item = self.builder.primary(one_word(&name));
                days.push(members(allowed).zip(self.drafts.len()..).collect());
                for choice in members(allowed) {
                    let name = format!("{name} {}", ward.shift(person, day, choice).code);
                    let cost = wishes[day * ward.shifts.len() + usize::from(choice)];
                    self.drafts.push(Draft { name, cost, uses: vec![(item, 1)] });
                    assignments.push((index, day, choice));
                }
            }
            self.cells.push(days);
        }
        assignments
    }

    fn add_rules(&mut self, ward: &Ward, all: &[Constraints]) -> Result<(), BuildError> {
        for (index, cover) in ward.covers.iter().enumerate() {
            let mut terms = Terms::default();
            for person in (0..all.len()).filter(|&person| ward.teams[cover.team].members[person]) {
                terms.add_alternatives(self.options(person, cover.day, cover.choices));
            }
            let cost =
                |total: u32| match cover.limits.min.saturating_sub(total).max(total.saturating_sub(cover.limits.max)) {
                    0 => Some(0),
                    distance => cover.price.map(|price| i64::from(price) * i64::from(distance)),
                };
            self.add_total(&format!("cover {} {}", index + 1, ward.days[cover.day]), &terms, cost)?;
        }
        for (person, constraints) in all.iter().enumerate() {
            let name = &constraints.person.name;
            for (index, pattern) in constraints.patterns.iter().enumerate() {
                self.add_pattern(&format!("{name} pattern {}", index + 1), person, ward, pattern)?;
            }
            for (index, sum) in constraints.sums.iter().enumerate() {
                self.add_sum(&format!("{name} total {}", index + 1), person, constraints, sum)?;
            }
        }
        Ok(())
    }

    /// The options of a person's day that have one of these choices, each with the amount 1.
    fn options(&self, person: usize, day: usize, choices: Choices) -> impl Iterator<Item = (usize, u32)> {
        self.cells[person][day].iter().filter(move |&&(choice, _)| has(choices, choice)).map(|&(_, option)| (option, 1))
    }

    fn add_pattern(&mut self, name: &str, person: usize, ward: &Ward, pattern: &Pattern) -> Result<(), BuildError> {
        let length = pattern.steps.len();
        for end in (0..pattern.ends.len()).filter(|&end| pattern.ends[end]) {
            let mut terms = Terms::default();
            for (day, &step) in (end + 1 - length..).zip(&pattern.steps) {
                terms.add_alternatives(self.options(person, day, step));
            }
            let cost = |matched| if matched as usize == length { pattern.price } else { Some(0) };
            self.add_total(&format!("{name} {}", ward.days[end]), &terms, cost)?;
        }
        Ok(())
    }

    fn add_sum(&mut self, name: &str, person: usize, constraints: &Constraints, sum: &Sum) -> Result<(), BuildError> {
        let mut terms = Terms::default();
        if sum.measure == Measure::Weekends {
            for weekend in &constraints.ward.weekends {
                let mut shifts = Terms::default();
                for &day in weekend.iter().filter(|&&day| sum.counted[day]) {
                    shifts.add_alternatives(self.options(person, day, WORK));
                }
                if shifts.most > 0 {
                    let name = format!("{name} {}", constraints.ward.days[weekend[0]]);
                    self.add_ranges(&name, &shifts, &[(0, 0, 0), (1, shifts.most, 0)])?;
                    terms.add_alternatives([(self.drafts.len() - 1, 1)].into_iter());
                }
            }
        } else {
            for (day, cell) in self.cells[person].iter().enumerate() {
                terms.add_alternatives(
                    cell.iter().map(|&(choice, option)| (option, constraints.gain(sum, day, choice))),
                );
            }
        }
        let unit = terms.amounts.iter().fold(0, |unit, &(_, amount)| num_integer::gcd(unit, amount)).max(1);
        terms.amounts.iter_mut().for_each(|(_, amount)| *amount /= unit);
        terms.most /= unit;
        self.add_total(name, &terms, |total| sum.penalty(total * unit))
    }

    /// Gives each value of a total its cost, or forbids it. The values that are allowed have no gap between them.
    fn add_total(&mut self, name: &str, terms: &Terms, cost: impl Fn(u32) -> Option<i64>) -> Result<(), BuildError> {
        let mut ranges: Vec<(u32, u32, i64)> = Vec::new();
        for (total, cost) in (0..=terms.most).filter_map(|total| Some((total, cost(total)?))) {
            match ranges.last_mut() {
                Some((_, high, same)) if *same == cost => *high = total,
                _ => ranges.push((total, total, cost)),
            }
        }
        match ranges[..] {
            [(0, high, 0)] if high == terms.most => Ok(()),
            [(min, max, 0)] => self.add_item(name, Bounds { min, max }, &terms.amounts).map(drop),
            _ => self.add_ranges(name, terms, &ranges),
        }
    }

    /// Adds an option for each range of a total, given as its least value, its highest and its cost. An option tops the
    /// total up to `terms.most`, in one item from the low end of its range and in another from the high end.
    fn add_ranges(&mut self, name: &str, terms: &Terms, ranges: &[(u32, u32, i64)]) -> Result<(), BuildError> {
        let one = self.builder.primary(one_word(name));
        let enough =
            self.add_item(&format!("{name} low"), Bounds { min: terms.most, max: 2 * terms.most }, &terms.amounts)?;
        let room = self.add_item(&format!("{name} high"), Bounds { min: 0, max: terms.most }, &terms.amounts)?;
        for &(low, high, cost) in ranges {
            let uses = [(one, 1), (enough, terms.most - low), (room, terms.most - high)];
            let uses = uses.into_iter().filter(|&(_, amount)| amount > 0).collect();
            self.drafts.push(Draft { name: format!("{name} is {low} to {high}"), cost, uses });
        }
        Ok(())
    }

    fn add_item(&mut self, name: &str, bounds: Bounds, amounts: &[(usize, u32)]) -> Result<ItemId, BuildError> {
        let item = self.builder.bounded(one_word(name), bounds)?;
        amounts.iter().for_each(|&(option, amount)| self.drafts[option].uses.push((item, amount)));
        Ok(item)
    }

    fn finish(mut self) -> Result<Problem, BuildError> {
        for draft in self.drafts {
            let option: OptionId = self.builder.option_with_amounts(draft.uses)?;
            self.builder.set_name(option, one_word(&draft.name));
            self.builder.set_cost(option, draft.cost.into())?;
        }
        Ok(self.builder.build())
    }
}
