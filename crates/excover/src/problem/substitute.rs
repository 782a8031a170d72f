//! A problem that is solved in place of another, and whose solutions are that one's, one to one.
//!
//! No method takes an option twice. An option that may be taken up to n times is therefore replaced by its *digits*:
//! options for 1, 2, 4 and more copies. They share a *counter*, an item whose bounds say how many copies there may be.
//! A number has just one set of binary digits, so no solution is found twice. Assumptions become bounds of counters too.
//!
//! One option of a substitute may also stand for several of the original's, as an orbit of symmetric options does.

use std::sync::Arc;

use super::matrix::{Entry, Lists, MAX_AMOUNT, Matrix, NO_COLOR};
use super::{Bounds, Decision, Details, ItemId, OptionId, Problem};

#[derive(Debug)]
pub(crate) struct Substitute {
    /// It has no repeats, no costs and no names.
    pub problem: Problem,
    /// For each of its options: the options of the original that it stands for, and how many copies of each.
    members: Lists<OptionId>,
    copies: Vec<u32>,
    /// For each of its options, the counter if it has one.
    counters: Vec<Option<ItemId>>,
}

pub(crate) struct SubstituteBuilder {
    matrix: Matrix,
    secondary: Vec<u32>,
    members: Lists<OptionId>,
    copies: Vec<u32>,
    counters: Vec<Option<ItemId>>,
}

impl SubstituteBuilder {
    /// A substitute with these items of the original, numbered in this order, and no options yet.
    pub fn new(original: &Problem, items: impl Iterator<Item = ItemId>) -> Self {
        let (mut matrix, mut secondary) = (Matrix::default(), Vec::new());
        for item in items {
            let copy = matrix.add_item(original.bounds(item), original.matrix.marked[item.index()]);
            secondary.extend((!original.is_primary(item)).then_some(copy));
        }
        Self { matrix, secondary, members: Lists::default(), copies: vec![], counters: vec![] }
    }

    pub fn bounds(&self, item: u32) -> Bounds {
        self.matrix.bounds[item as usize]
    }

    /// Leaves the substitute without a solution.
    pub fn contradict(&mut self) {
        self.matrix.add_item(Bounds::ONCE, false);
    }

    /// Adds an option that stands for all `members`, and that a solution takes a number of `times`. Its first digit is
    /// added even if it can't be taken, so that symmetric options stay symmetric.
    pub fn add(&mut self, members: &[u32], entries: &[Entry], times: Bounds) {
        let most = times.max.min(self.matrix.room_for(entries).max(1));
        if times.min > most {
            self.contradict();
        }
        let bounds = Bounds::new(times.min.min(most), most);
        let counter = (bounds != Bounds::AT_MOST_ONCE).then(|| self.matrix.add_item(bounds, false));
        for copies in (0..=most.max(1).ilog2()).map(|digit| 1 << digit) {
            // Only an item with no upper bound can pass the largest amount, and its lower bound is then met.
            let multiply = |&entry: &Entry| match entry.color() {
                NO_COLOR => Entry::times(entry.item, entry.amount().saturating_mul(copies).min(MAX_AMOUNT)),
                _ => entry,
            };
            let counted = counter.map(|counter| Entry::times(counter, copies));
            self.matrix.options.push(entries.iter().map(multiply).chain(counted));
            self.members.push(members.iter().copied().map(OptionId));
            self.copies.push(copies);
            self.counters.push(counter.map(ItemId));
        }
    }

    pub fn build(self) -> Substitute {
        let Self { matrix, secondary, members, copies, counters } = self;
        Substitute { problem: Problem::bare(Arc::new(matrix), &secondary), members, copies, counters }
    }
}

impl Substitute {
    /// The solutions that agree with `decisions`, with digits in place of repeats. The items keep their ids.
    pub fn without_repeats(original: &Problem, decisions: &[Decision]) -> Self {
        let mut builder = SubstituteBuilder::new(original, original.items());
        for (option, times) in (0..).zip(original.allowed_times(decisions)) {
            builder.add(&[option], &original.matrix.options[option], times);
        }
        builder.build()
    }

    /// The options of the original that one of its own stands for.
    pub fn members(&self, option: OptionId) -> &[OptionId] {
        &self.members[option.0]
    }

    /// How many copies of each of those it stands for.
    pub fn copies(&self, option: OptionId) -> u32 {
        self.copies[option.index()]
    }

    pub fn counter(&self, option: OptionId) -> Option<ItemId> {
        self.counters[option.index()]
    }

    /// Its options that stand for one copy, in order.
    pub fn first_digits(&self) -> impl Iterator<Item = OptionId> {
        self.problem.options().filter(|&option| self.copies(option) == 1)
    }

    /// The same solutions with one more option for each that has several digits. That option is in just those solutions
    /// which have none of the digits. They follow the other options, and are returned with the first of their digits.
    pub fn with_absences(&self) -> (Problem, Vec<OptionId>) {
        let (mut matrix, mut first_digits) = (Matrix::clone(&self.problem.matrix), Vec::new());
        for option in self.first_digits() {
            let Some(counter) = self.counter(option) else { continue };
            let bounds = &mut matrix.bounds[counter.index()];
            if bounds.min == 0 && bounds.max > 1 {
                bounds.min = 1;
                matrix.options.push([Entry::times(counter.0, bounds.max)]);
                first_digits.push(option);
            }
        }
        (Problem::bare(Arc::new(matrix), &self.problem.secondary_items()), first_digits)
    }

    /// The costs of its options, given those of the original's.
    pub fn costs(&self, original: &[i128]) -> Vec<i128> {
        let once = |option| self.members(option).iter().map(|member| original[member.index()]).sum::<i128>();
        self.problem.options().map(|option| once(option) * i128::from(self.copies(option))).collect()
    }

    /// The length of the original's solution that one of its own stands for.
    pub fn lifted_length(&self, options: &[OptionId]) -> usize {
        let length = |&option: &OptionId| self.members(option).len().saturating_mul(self.copies(option) as usize);
        options.iter().map(length).fold(0, usize::saturating_add)
    }

    /// The original's solution that one of its own stands for, ascending.
    pub fn lift(&self, options: &[OptionId]) -> Vec<OptionId> {
        let mut lifted = Vec::with_capacity(self.lifted_length(options));
        for &option in options {
            for &member in self.members(option) {
                lifted.resize(lifted.len() + self.copies(option) as usize, member);
            }
        }
        lifted.sort_unstable();
        lifted
    }

    /// Its own solution that stands for these options of the original, if it has one.
    pub fn lower(&self, options: &[OptionId]) -> Option<Vec<OptionId>> {
        let mut sorted = options.to_vec();
        sorted.sort_unstable();
        let times = |member: OptionId| {
            sorted.partition_point(|&own| own <= member) - sorted.partition_point(|&own| own < member)
        };
        let is_taken = |&option: &OptionId| times(self.members(option)[0]) & self.copies(option) as usize != 0;
        let own: Vec<OptionId> = self.problem.options().filter(is_taken).collect();
        let is_solution = self.problem.matrix.is_solution(own.iter().map(|option| option.0));
        (is_solution && self.lift(&own) == sorted).then_some(own)
    }

    /// What people call a digit: the number of its option, as in `7`, and `7*4` for four copies.
    pub fn number(&self, digit: OptionId) -> String {
        match (self.members(digit)[0].number(), self.copies(digit)) {
            (number, 1) => number.to_string(),
            (number, copies) => format!("{number}*{copies}"),
        }
    }

    /// The problem of some digits with the original's names, for people to read.
    pub fn named(&self, original: &Problem) -> Problem {
        let mut details = Details::clone(&self.problem.details);
        details.item_names.clone_from(&original.details.item_names);
        details.item_names.resize(self.problem.item_count(), "contradiction".into());
        details.color_names.clone_from(&original.details.color_names);
        for option in self.problem.options() {
            let member = self.members(option)[0];
            if let Some(counter) = self.counter(option) {
                details.item_names[counter.index()] = format!("copies of {}", member.number()).into();
            }
            details.option_names.push(Some(match self.copies(option) {
                1 => original.describe(member).to_string().into(),
                copies => format!("{copies} x {}", original.describe(member)).into(),
            }));
        }
        Problem { matrix: self.problem.matrix.clone(), details: Arc::new(details) }
    }
}
