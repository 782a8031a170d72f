//! A person's rules in the three forms that the pricer and the exact cover model work with: costs of single cells,
//! patterns of days in a row, and sums.

use super::ward::{Choice, Choices, Limits, Measure, Person, REST, Requirement, Rule, WORK, Ward, has, members};

/// Choices on days in a row that are forbidden, or cost something each time they occur.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// A set for each day of the pattern. There are at most 64.
    pub steps: Vec<Choices>,
    /// For each day, whether the pattern counts if it ends there.
    pub ends: Vec<bool>,
    pub price: Option<i64>,
}

/// A total with the limits of all rules on it.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    pub measure: Measure,
    /// For each day, whether it counts.
    pub counted: Vec<bool>,
    pub hard: Limits,
    pub priced: Vec<(Limits, u32)>,
}

impl Sum {
    /// What a total costs, or `None` if it breaks a hard limit.
    pub fn penalty(&self, total: u32) -> Option<i64> {
        let unit = if self.measure == Measure::Minutes { 60 } else { 1 };
        let charge = |&(limits, price): &(Limits, u32)| {
            let distance = limits.min.saturating_sub(total).max(total.saturating_sub(limits.max));
            i64::from(distance.div_ceil(unit)) * i64::from(price)
        };
        (self.hard.min..=self.hard.max).contains(&total).then(|| self.priced.iter().map(charge).sum())
    }
}

/// All that is asked of one person.
#[derive(Clone, Debug)]
pub(super) struct Constraints<'a> {
    pub ward: &'a Ward,
    pub person: &'a Person,
    /// For each day, the choices that the hard rules on single cells leave.
    pub allowed: Vec<Choices>,
    /// For each day and choice, the price of the wishes that it goes against.
    pub wishes: Vec<i64>,
    pub patterns: Vec<Pattern>,
    pub sums: Vec<Sum>,
}

impl<'a> Constraints<'a> {
    /// The constraints of all of a person's rules.
    pub fn new(ward: &'a Ward, person: &'a Person) -> Self {
        Self::of_rules(ward, person, &person.rules)
    }

    /// The constraints of some rules for a person.
    pub fn of_rules<'r>(ward: &'a Ward, person: &'a Person, rules: impl IntoIterator<Item = &'r Rule>) -> Self {
        let days = ward.days.len();
        let (allowed, wishes) = (vec![ward.all_choices(); days], vec![0; days * ward.shifts.len()]);
        let mut constraints = Self { ward, person, allowed, wishes, patterns: Vec::new(), sums: Vec::new() };
        rules.into_iter().for_each(|rule| constraints.add(rule));
        constraints
    }

    /// What a choice adds to a sum. For weekends it is whether the day is worked.
    pub fn gain(&self, sum: &Sum, day: usize, choice: Choice) -> u32 {
        match sum.measure {
            _ if !sum.counted[day] => 0,
            Measure::Minutes => self.ward.shift(self.person, day, choice).minutes,
            Measure::Days(choices) => has(choices, choice).into(),
            Measure::Weekends => has(WORK, choice).into(),
        }
    }

    /// What a line adds up to in a sum.
    pub fn total(&self, sum: &Sum, line: &[Choice]) -> u32 {
        let gain = |day: usize| self.gain(sum, day, line[day]);
        let has_counted = |day: usize| sum.measure == Measure::Weekends && day > 0 && gain(day - 1) > 0;
        (0..line.len()).filter(|&day| !has_counted(day)).map(gain).sum()
    }

    /// The least and the most that a day can add to a sum.
    pub fn gain_range(&self, sum: &Sum, day: usize) -> (u32, u32) {
        let gains = members(self.allowed[day]).map(|choice| self.gain(sum, day, choice));
        (gains.clone().min().unwrap_or(0), gains.max().unwrap_or(0))
    }

    /// The choices of a day in sets that add the same to a sum, each with what it adds.
    pub fn gains(&self, sum: &Sum, day: usize) -> Vec<(Choices, u32)> {
        let mut gains: Vec<(Choices, u32)> = Vec::new();
        for choice in members(self.allowed[day]) {
            let gain = self.gain(sum, day, choice);
            match gains.iter_mut().find(|(_, known)| *known == gain) {
                Some((choices, _)) => *choices |= 1 << choice,
                None => gains.push((1 << choice, gain)),
            }
        }
        gains
    }

    /// The greatest number that divides all differences between the gains of one day, or 1 if there are none.
    pub fn stride(&self, sum: &Sum) -> u32 {
        let mut stride = 0;
        for (day, &allowed) in self.allowed.iter().enumerate() {
            let (least, _) = self.gain_range(sum, day);
            for choice in members(allowed) {
                stride = num_integer::gcd(stride, self.gain(sum, day, choice) - least);
            }
        }
        stride.max(1)
    }

    fn add(&mut self, rule: &Rule) {
        let (ward, price) = (self.ward, rule.price.map(i64::from));
        match rule.requirement {
            Requirement::Cell { day, choices } => self.add_cell(day, choices, price),
            Requirement::Total { measure: Measure::Days(choices), ref days, limits: Limits { min: 0, max: 0 } } => {
                days.iter().for_each(|&day| self.add_cell(day, !choices, price));
            }
            Requirement::Total { measure, ref days, limits } => self.add_total(measure, days, limits, rule.price),
            Requirement::Run { choices, limits } => {
                let days = ward.days.len() as u32;
                if limits.max < days {
                    self.add_pattern(vec![choices; limits.max as usize + 1], price, |_| true);
                }
                for length in 1..limits.min.min(days) {
                    let steps = [vec![!choices], vec![choices; length as usize], vec![!choices]].concat();
                    self.add_pattern(steps, price.map(|price| price * i64::from(limits.min - length)), |_| true);
                }
            }
            Requirement::Never(ref steps) => self.add_pattern(steps.clone(), price, |_| true),
            Requirement::WholeWeekends => {
                for steps in [[WORK, REST], [REST, WORK]] {
                    let is_second_day = |day| ward.weekends.iter().any(|weekend| weekend.get(1) == Some(&day));
                    self.add_pattern(steps.into(), price, is_second_day);
                }
            }
        }
    }

    fn add_cell(&mut self, day: usize, choices: Choices, price: Option<i64>) {
        match price {
            None => self.allowed[day] &= choices,
            Some(price) => {
                for choice in members(self.ward.all_choices() & !choices) {
                    self.wishes[day * self.ward.shifts.len() + usize::from(choice)] += price;
                }
            }
        }
    }

    fn add_total(&mut self, measure: Measure, days: &[usize], limits: Limits, price: Option<u32>) {
        let mut counted = vec![false; self.allowed.len()];
        days.iter().for_each(|&day| counted[day] = true);
        let same = self.sums.iter().position(|sum| sum.measure == measure && sum.counted == counted);
        let index = same.unwrap_or(self.sums.len());
        if same.is_none() {
            self.sums.push(Sum { measure, counted, hard: Limits::ANY, priced: Vec::new() });
        }
        let sum = &mut self.sums[index];
        match price {
            Some(price) => sum.priced.push((limits, price)),
            None => sum.hard = sum.hard.and(limits),
        }
    }

    fn add_pattern(&mut self, steps: Vec<Choices>, price: Option<i64>, may_end: impl Fn(usize) -> bool) {
        let days = self.allowed.len();
        if steps.len() <= days {
            debug_assert!(steps.len() <= 64);
            let first_end = self.ward.history.max(steps.len() - 1);
            let ends = (0..days).map(|day| day >= first_end && may_end(day)).collect();
            self.patterns.push(Pattern { steps, ends, price });
        }
    }
}
