//! What is to be solved: items, options, and their names and costs.
//!
//! A [`Problem`] is immutable and valid: its builders refuse anything else.

mod builder;
mod cost;
mod identity;
mod labeled;
pub(crate) mod matrix;
mod padding;
mod rows;
pub(crate) mod serial;
mod soft;
mod substitute;
mod variants;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

pub use builder::{BuildError, MAX_ENTRIES, MAX_REPEATS, ProblemBuilder};
pub use cost::{Cost, CostError, UnknownCost};
pub use identity::{Fingerprint, Identity};
pub use labeled::LabeledBuilder;
pub use matrix::{Bounds, MAX_AMOUNT};
use matrix::{Matrix, NO_COLOR};
pub(crate) use padding::Padded;
pub use rows::ListRows;
pub use soft::{Miss, Penalty};
pub(crate) use substitute::{Substitute, SubstituteBuilder};

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The id with this index. Indices count from 0, in the order of adding.
            pub const fn new(index: usize) -> Self {
                Self(if index < u32::MAX as usize { index as u32 } else { u32::MAX - 1 })
            }

            /// The index, from 0.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id_type!(
    /// An item: something to be covered. Others say column.
    #[derive(serde::Serialize, serde::Deserialize)]
    ItemId
);
id_type!(
    /// An option: a set of items that are covered together. Others say row.
    OptionId
);
id_type!(
    /// A colour that options may give to secondary items.
    #[derive(serde::Serialize, serde::Deserialize)]
    ColorId
);

impl OptionId {
    /// The number that people see: the index plus one.
    pub const fn number(self) -> usize {
        self.index() + 1
    }
}

/// An option's use of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The item.
    pub item: ItemId,
    /// The colour given to it, if it is secondary and shared.
    pub color: Option<ColorId>,
}

impl From<ItemId> for Use {
    fn from(item: ItemId) -> Self {
        Self { item, color: None }
    }
}

impl From<(ItemId, ColorId)> for Use {
    fn from((item, color): (ItemId, ColorId)) -> Self {
        Self { item, color: Some(color) }
    }
}

/// A choice about one option. Assumptions and pieces of work are lists of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Decision {
    /// Only solutions with this option. If the option may be repeated, k of these ask for it at least k times.
    Take(OptionId),
    /// Only solutions without it.
    Ban(OptionId),
}

impl Decision {
    /// The option that is taken or banned.
    pub fn option(self) -> OptionId {
        let (Self::Take(option) | Self::Ban(option)) = self;
        option
    }

    /// The same kind of decision about another option.
    pub(crate) fn about(self, option: OptionId) -> Self {
        if self.is_take() { Self::Take(option) } else { Self::Ban(option) }
    }

    pub(crate) fn is_take(self) -> bool {
        matches!(self, Self::Take(_))
    }
}

/// An exact cover problem. Clones share their data.
///
/// Make one with a [`ProblemBuilder`] or a [`LabeledBuilder`], or [read](crate::format::read) it. Methods that take an
/// id may panic if it is not this problem's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    matrix: Arc<Matrix>,
    details: Arc<Details>,
}

/// The parts of a problem that engines don't need. Options past the end of a list have no name, cost or repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    primary: Vec<bool>,
    item_names: Vec<Box<str>>,
    color_names: Vec<Box<str>>,
    option_names: Vec<Option<Box<str>>>,
    costs: Vec<Cost>,
    cost_decimals: u32,
    /// How many times an option may be taken after the first.
    extra_repeats: Vec<u32>,
    /// Whether an option's repeats were worked out from the bounds of its items, and so change with them.
    has_open_repeats: Vec<bool>,
    /// The options whose cost is unknown, and those with no primary item. Both lists are ascending.
    unknown_costs: Vec<OptionId>,
    idle: Vec<OptionId>,
    /// In the order of their items.
    soft_items: Vec<soft::SoftItem>,
    list_rows: Option<Arc<ListRows>>,
}

impl Details {
    fn repeats(&self, option: OptionId) -> u32 {
        self.extra_repeats.get(option.index()).map_or(1, |extra| extra + 1)
    }

    fn is_open(&self, option: OptionId) -> bool {
        self.has_open_repeats.get(option.index()) == Some(&true)
    }
}

impl Problem {
    /// A problem with no costs, whose names are all empty. Its items are primary but for those that are `secondary` or
    /// have a colour.
    pub(crate) fn bare(matrix: Arc<Matrix>, secondary: &[u32]) -> Self {
        let mut primary: Vec<bool> = matrix.colored().into_iter().map(|colored| !colored).collect();
        for &item in secondary {
            primary.get_mut(item as usize).into_iter().for_each(|primary| *primary = false);
        }
        let is_idle = |option: &OptionId| matrix.options[option.0].iter().all(|entry| !primary[entry.item as usize]);
        let idle = (0..matrix.option_count()).map(OptionId::new).filter(is_idle).collect();
        Self { matrix, details: Arc::new(Details { primary, idle, ..Details::default() }) }
    }

    /// The same problem with other repeats. Options past the end of the list, and those with 0, are taken at most once.
    pub(crate) fn with_repeats(mut self, repeats: &[u32]) -> Self {
        let extra = repeats.iter().take(self.option_count()).map(|times| times.clamp(&1, &MAX_REPEATS) - 1).collect();
        Arc::make_mut(&mut self.details).extra_repeats = extra;
        self
    }

    /// How many times each option may be taken. The list ends where no later option may be repeated.
    pub(crate) fn all_repeats(&self) -> Vec<u32> {
        self.details.extra_repeats.iter().map(|extra| extra + 1).collect()
    }

    /// For each option, how many times a solution that agrees with `decisions` may take it. If the decisions contradict
    /// each other or the problem, some `min` is above its `max`.
    pub(crate) fn allowed_times(&self, decisions: &[Decision]) -> Vec<Bounds> {
        let mut allowed: Vec<Bounds> = self.options().map(|option| Bounds::new(0, self.repeats(option))).collect();
        self.idle_options().iter().for_each(|option| allowed[option.index()].max = 0);
        for &decision in decisions {
            let times = &mut allowed[decision.option().index()];
            match decision {
                Decision::Take(option) if self.repeats(option) == 1 => times.min = 1,
                Decision::Take(_) => times.min += 1,
                Decision::Ban(_) => times.max = 0,
            }
        }
        allowed
    }

    /// Whether both have the same items and options, whatever their names and costs.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.matrix == other.matrix
            && self.details.primary == other.details.primary
            && self.options().all(|option| self.repeats(option) == other.repeats(option))
    }

    pub(crate) fn secondary_items(&self) -> Vec<u32> {
        self.items().filter(|&item| !self.is_primary(item)).map(|item| item.0).collect()
    }

    pub(crate) fn matrix(&self) -> &Arc<Matrix> {
        &self.matrix
    }

    /// The number of items, primary and secondary.
    pub fn item_count(&self) -> usize {
        self.matrix.item_count()
    }

    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.matrix.option_count()
    }

    /// Fails if a decision names an option that the problem does not have.
    pub(crate) fn check_options(&self, decisions: &[Decision]) -> Result<(), crate::Error> {
        let mut options = decisions.iter().map(|decision| decision.option());
        let unknown = options.find(|option| option.index() >= self.option_count());
        unknown.map_or(Ok(()), |option| Err(crate::Error::UnknownOption(option)))
    }

    /// All items, in order.
    pub fn items(&self) -> impl ExactSizeIterator<Item = ItemId> + DoubleEndedIterator + Clone + use<> {
        (0..self.item_count() as u32).map(ItemId)
    }

    /// All options, in order.
    pub fn options(&self) -> impl ExactSizeIterator<Item = OptionId> + DoubleEndedIterator + Clone + use<> {
        (0..self.option_count() as u32).map(OptionId)
    }

    /// Whether the item is primary.
    pub fn is_primary(&self, item: ItemId) -> bool {
        self.details.primary[item.index()]
    }

    /// How often the item is to be covered: [`Bounds::AT_MOST_ONCE`] if it is secondary.
    pub fn bounds(&self, item: ItemId) -> Bounds {
        self.matrix.bounds[item.index()]
    }

    /// The item's name.
    pub fn item_name(&self, item: ItemId) -> &str {
        self.details.item_names.get(item.index()).map_or("", |name| name)
    }

    /// The colour's name.
    pub fn color_name(&self, color: ColorId) -> &str {
        self.details.color_names.get(color.index()).map_or("", |name| name)
    }

    /// The option's name, if it was given one.
    pub fn option_name(&self, option: OptionId) -> Option<&str> {
        self.details.option_names.get(option.index())?.as_deref()
    }

    pub(crate) fn has_option_names(&self) -> bool {
        !self.details.option_names.is_empty()
    }

    /// The option's items, in the order they were given.
    pub fn uses(&self, option: OptionId) -> impl ExactSizeIterator<Item = Use> + Clone {
        self.matrix.options[option.0].iter().map(|entry| Use {
            item: ItemId(entry.item),
            color: (entry.color() != NO_COLOR).then(|| ColorId(entry.color() - 1)),
        })
    }

    /// How many times the option covers each of its items, in the order of its [uses](Self::uses).
    pub fn amounts(&self, option: OptionId) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.matrix.options[option.0].iter().map(|entry| entry.amount())
    }

    /// Whether some option covers an item more than once.
    pub fn has_amounts(&self) -> bool {
        self.matrix.has_amounts()
    }

    /// How many times a solution may take the option.
    pub fn repeats(&self, option: OptionId) -> u32 {
        self.details.repeats(option)
    }

    /// The repeats as they were given, which is [`Bounds::UNLIMITED`] for as often as the option's items allow.
    pub fn stated_repeats(&self, option: OptionId) -> u32 {
        if self.details.is_open(option) { Bounds::UNLIMITED } else { self.repeats(option) }
    }

    /// Whether some option may be taken more than once.
    pub fn has_repeats(&self) -> bool {
        self.details.extra_repeats.iter().any(|&extra| extra > 0)
    }

    /// The option's cost: zero if it was given none, or if it is [unknown](Self::unknown_costs).
    pub fn cost(&self, option: OptionId) -> Cost {
        self.details.costs.get(option.index()).copied().unwrap_or_default()
    }

    /// Whether some option costs anything but zero, or some bound has a price.
    pub fn has_costs(&self) -> bool {
        !self.details.costs.is_empty() || self.has_soft_bounds()
    }

    /// The options whose cost was left empty in a file, ascending. The problem can be solved and counted, but whatever
    /// needs its costs refuses it.
    pub fn unknown_costs(&self) -> &[OptionId] {
        &self.details.unknown_costs
    }

    /// Whether the costs of all these options are known.
    pub fn knows_costs(&self, options: &[OptionId]) -> bool {
        options.iter().all(|option| self.unknown_costs().binary_search(option).is_err())
    }

    /// Refuses a problem with an [unknown cost](Self::unknown_costs).
    pub fn require_costs(&self) -> Result<(), UnknownCost> {
        match self.unknown_costs().first() {
            Some(&option) => Err(UnknownCost { option, described: self.describe(option).to_string() }),
            None => Ok(()),
        }
    }

    /// The most decimals of any cost. In [units](Cost::units) of that many, the costs' sizes add up within an `i128`.
    pub fn cost_decimals(&self) -> u32 {
        self.details.cost_decimals
    }

    /// The sum of the costs of some options, each listed at most as often as it may be taken.
    pub fn total_cost(&self, options: &[OptionId]) -> Cost {
        let decimals = self.cost_decimals();
        let units = |&option: &OptionId| self.cost(option).units(decimals).expect("the builder checked the range");
        Cost::new(options.iter().map(units).sum(), decimals)
    }

    /// The options with no primary item, which are in no solution.
    pub fn idle_options(&self) -> &[OptionId] {
        &self.details.idle
    }

    /// The items that their options can't cover often enough, each with how often they can, leaving out the options
    /// that `assumptions` ban. One such item is enough to leave the problem without a solution.
    pub fn starved_items(&self, assumptions: &[Decision]) -> Vec<(ItemId, u32)> {
        let mut banned = vec![false; self.option_count()];
        assumptions.iter().for_each(|decision| banned[decision.option().index()] |= !decision.is_take());
        let mut supplies = vec![0u32; self.item_count()];
        for option in self.options().filter(|option| !banned[option.index()]) {
            for entry in &self.matrix.options[option.0] {
                let supply = &mut supplies[entry.item as usize];
                *supply = supply.saturating_add(entry.amount().saturating_mul(self.repeats(option)));
            }
        }
        self.items().zip(supplies).filter(|&(item, supply)| supply < self.bounds(item).min).collect()
    }

    /// The option on one line for people: its name, or else its items, as in `a b x:red`.
    pub fn describe(&self, option: OptionId) -> impl fmt::Display {
        match self.option_name(option) {
            Some(name) => printable(name),
            None => self.describe_items(option).to_string().into(),
        }
    }

    /// The option's items on one line, as in `a b x:red`, even if it has a name.
    pub fn describe_items(&self, option: OptionId) -> impl fmt::Display {
        printable(&self.join_items(option, " ")).into_owned()
    }

    /// The option's items as `item`, `item:colour` or `item:amount`, with `separator` between them and nothing escaped.
    pub(crate) fn join_items(&self, option: OptionId, separator: &str) -> String {
        let mut text = String::new();
        for (place, (used, amount)) in self.uses(option).zip(self.amounts(option)).enumerate() {
            text.extend([if place == 0 { "" } else { separator }, self.item_name(used.item)]);
            if let Some(color) = used.color {
                text.extend([":", self.color_name(color)]);
            } else if amount > 1 {
                text.extend([":", &amount.to_string()]);
            }
        }
        text
    }
}

/// A name made safe for one line of a terminal: control characters are written as escapes.
pub fn printable(name: &str) -> Cow<'_, str> {
    if !name.contains(char::is_control) {
        return name.into();
    }
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    name.chars().map(escape).collect::<String>().into()
}
