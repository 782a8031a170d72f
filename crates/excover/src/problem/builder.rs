//! Building a problem from ids. Every rule of a valid problem is enforced here.

use std::sync::Arc;

use super::matrix::{Entry, MAX_AMOUNT, Matrix};
use super::{Bounds, ColorId, Cost, Details, ItemId, OptionId, Problem, Use};

/// The most items, options and uses of items that a problem may have in all.
pub const MAX_ENTRIES: usize = 1 << 30;

/// The most times that one option may be taken. A solution lists the option that often.
pub const MAX_REPEATS: u32 = 1_000_000;

/// Why an item, option or problem was refused. The builder is left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The lower bound exceeds the upper.
    #[error("the lower bound {} exceeds the upper bound {}", .0.min, .0.max)]
    CrossedBounds(Bounds),
    /// A label was declared twice.
    #[error("the item `{0}` is declared twice")]
    RepeatedItem(String),
    /// An option names an item that was not declared.
    #[error("unknown item `{name}`")]
    UnknownItem {
        /// The item's label or index.
        name: String,
        /// Its place in the option, from 0.
        place: usize,
    },
    /// An option has a colour that was not declared.
    #[error("unknown colour {0:?}")]
    UnknownColor(ColorId),
    /// An option has an item twice.
    #[error("the item `{name}` occurs twice in this option")]
    RepeatedUse {
        /// The item's name.
        name: String,
        /// The place in the option of its second use, from 0.
        place: usize,
    },
    /// An option gives a colour to a primary item.
    #[error("the item `{name}` is primary, so it can't have a colour")]
    ColoredPrimary {
        /// The item's name.
        name: String,
        /// Its place in the option, from 0.
        place: usize,
    },
    /// An option gives an amount to a secondary item.
    #[error("the item `{name}` is secondary, so it can't have an amount")]
    SecondaryAmount {
        /// The item's name.
        name: String,
        /// Its place in the option, from 0.
        place: usize,
    },
    /// An amount is 0, or more than [`MAX_AMOUNT`].
    #[error("the amount of `{name}` must be a whole number from 1 to {MAX_AMOUNT}")]
    AmountOutOfRange {
        /// The item's name.
        name: String,
        /// Its place in the option, from 0.
        place: usize,
    },
    /// An item with a bound above [`MAX_AMOUNT`] has an amount or a repeated option.
    #[error("the bounds of `{0}` must be at most {MAX_AMOUNT}, since it has amounts or repeated options")]
    BoundsTooLarge(String),
    /// An option may be taken no times, or more than [`MAX_REPEATS`].
    #[error("an option may be taken from 1 to {MAX_REPEATS} times")]
    RepeatsOutOfRange,
    /// An option may be taken as often as its items allow, which is more than [`MAX_REPEATS`] times.
    #[error("no item limits this option to {MAX_REPEATS} times or fewer, so say how often it may be taken")]
    EndlessRepeats,
    /// The problem has grown past [`MAX_ENTRIES`].
    #[error("a problem has at most {MAX_ENTRIES} items, options and uses of items in all")]
    TooLarge,
    /// The sum of all costs would not be exact.
    #[error("the costs, written with the same number of decimals, must add up to at most 38 digits")]
    CostsTooLarge,
    /// A soft bound has a price below zero.
    #[error("the price of missing a bound can't be negative")]
    NegativePrice,
    /// The options could cover an item with soft bounds more than [`MAX_AMOUNT`] times.
    #[error("the amounts of `{0}` must add up to at most {MAX_AMOUNT}, since its bounds are soft")]
    SoftItemTooLarge(String),
}

impl BuildError {
    /// The place in the option, from 0, of the use at fault.
    pub fn place(&self) -> Option<usize> {
        match *self {
            Self::UnknownItem { place, .. }
            | Self::RepeatedUse { place, .. }
            | Self::ColoredPrimary { place, .. }
            | Self::SecondaryAmount { place, .. }
            | Self::AmountOutOfRange { place, .. } => Some(place),
            _ => None,
        }
    }
}

/// Builds a [`Problem`] from ids. Names are for display only, and need not differ.
///
/// A primary item whose name starts with `#` is marked, as in Knuth's files: the planner tries branching on marked
/// items first, and last.
///
/// ```
/// use excover::{Bounds, ProblemBuilder, Solver, Use};
///
/// let mut builder = ProblemBuilder::new();
/// let shift = builder.bounded("shift", Bounds::new(1, 2))?;
/// let room = builder.secondary("room");
/// let red = builder.color("red");
/// builder.option([shift])?;
/// builder.option([Use::from(shift), (room, red).into()])?;
/// assert_eq!(Solver::new(&builder.build()).count()?, 3u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ProblemBuilder {
    pub(super) matrix: Matrix,
    pub(super) details: Details,
    /// The sum of the sizes of all costs ever set, in units of `details.cost_decimals`.
    cost_range: i128,
    /// What the binary digits of repeated options will add to the size of the matrix.
    repeated_size: usize,
    /// For each item, the last call of `option` that used it.
    seen: Vec<u64>,
    calls: u64,
    scratch: Vec<Entry>,
}

impl ProblemBuilder {
    /// A builder with no items.
    pub fn new() -> Self {
        Self::default()
    }

    /// A builder that has all of a problem's items and options.
    pub(super) fn continuing(problem: &Problem) -> Result<Self, BuildError> {
        let (matrix, details) = (Matrix::clone(&problem.matrix), Details::clone(&problem.details));
        let mut builder = Self { seen: vec![0; matrix.item_count()], matrix, details, ..Self::default() };
        problem.options().try_for_each(|option| builder.add_to_range(problem.cost(option), problem.repeats(option)))?;
        Ok(builder)
    }

    /// Adds an item to be covered exactly once.
    pub fn primary(&mut self, name: impl Into<String>) -> ItemId {
        self.item(name.into(), true, Bounds::ONCE)
    }

    /// Adds a primary item to be covered a number of times within `bounds`.
    pub fn bounded(&mut self, name: impl Into<String>, bounds: Bounds) -> Result<ItemId, BuildError> {
        if bounds.min > bounds.max {
            return Err(BuildError::CrossedBounds(bounds));
        }
        Ok(self.item(name.into(), true, bounds))
    }

    /// Adds an item to be used by at most one option, or by any number that give it the same colour.
    pub fn secondary(&mut self, name: impl Into<String>) -> ItemId {
        self.item(name.into(), false, Bounds::AT_MOST_ONCE)
    }

    fn item(&mut self, name: String, primary: bool, bounds: Bounds) -> ItemId {
        let item = self.matrix.add_item(bounds, primary && name.starts_with('#'));
        self.details.primary.push(primary);
        self.details.item_names.push(name.into());
        self.seen.push(0);
        ItemId(item)
    }

    pub(crate) fn item_names(&self) -> impl Iterator<Item = &str> {
        self.details.item_names.iter().map(|name| &**name)
    }

    /// Adds a colour, different from all others. It may be given to any secondary item.
    pub fn color(&mut self, name: impl Into<String>) -> ColorId {
        self.details.color_names.push(name.into().into());
        ColorId::new(self.details.color_names.len() - 1)
    }

    /// Adds an option, from [`ItemId`]s, pairs of an item and a colour, or [`Use`]s.
    pub fn option(&mut self, uses: impl IntoIterator<Item = impl Into<Use>>) -> Result<OptionId, BuildError> {
        self.option_with_amounts(uses.into_iter().map(|used| (used, 1)))
    }

    /// Adds an option whose uses each come with an *amount*: how many times the option covers that item. The amount of
    /// a secondary item is 1.
    ///
    /// ```
    /// use excover::{Bounds, ProblemBuilder, Solver};
    ///
    /// // The ways to seat ten at tables for two and at most one table for four.
    /// let mut builder = ProblemBuilder::new();
    /// let seats = builder.bounded("seats", Bounds::exactly(10))?;
    /// builder.option_with_amounts([(seats, 4)])?;
    /// let small = builder.option_with_amounts([(seats, 2)])?;
    /// builder.set_repeats(small, Bounds::UNLIMITED)?;
    /// assert_eq!(Solver::new(&builder.build()).count()?, 2u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn option_with_amounts(
        &mut self,
        uses: impl IntoIterator<Item = (impl Into<Use>, u32)>,
    ) -> Result<OptionId, BuildError> {
        self.calls += 1;
        self.scratch.clear();
        let mut idle = true;
        for (place, (used, amount)) in uses.into_iter().enumerate() {
            let mut entry = self.checked(used.into(), place)?;
            if amount != 1 {
                entry = self.checked_amount(entry.item, amount, place)?;
            }
            idle &= !self.details.primary[entry.item as usize];
            self.scratch.push(entry);
        }
        if self.matrix.size() as usize + self.repeated_size + self.scratch.len() >= MAX_ENTRIES {
            return Err(BuildError::TooLarge);
        }
        let option = OptionId::new(self.matrix.option_count());
        self.matrix.options.push(self.scratch.iter().copied());
        if idle {
            self.details.idle.push(option);
        }
        Ok(option)
    }

    #[inline(always)]
    fn checked(&mut self, Use { item, color }: Use, place: usize) -> Result<Entry, BuildError> {
        let Some(seen) = self.seen.get_mut(item.index()) else {
            return Err(BuildError::UnknownItem { name: item.index().to_string(), place });
        };
        let name = || self.details.item_names[item.index()].to_string();
        if std::mem::replace(seen, self.calls) == self.calls {
            return Err(BuildError::RepeatedUse { name: name(), place });
        }
        match color {
            None => Ok(Entry::plain(item.0)),
            Some(_) if self.details.primary[item.index()] => Err(BuildError::ColoredPrimary { name: name(), place }),
            Some(color) if color.index() >= self.details.color_names.len() => Err(BuildError::UnknownColor(color)),
            Some(color) => Ok(Entry::colored(item.0, color.0 + 1)),
        }
    }

    fn checked_amount(&self, item: u32, amount: u32, place: usize) -> Result<Entry, BuildError> {
        let name = || self.details.item_names[item as usize].to_string();
        if !self.details.primary[item as usize] {
            return Err(BuildError::SecondaryAmount { name: name(), place });
        }
        if !(1..=MAX_AMOUNT).contains(&amount) {
            return Err(BuildError::AmountOutOfRange { name: name(), place });
        }
        self.check_bounds(item)?;
        Ok(Entry::times(item, amount))
    }

    fn check_bounds(&self, item: u32) -> Result<(), BuildError> {
        let Bounds { min, max } = self.matrix.bounds[item as usize];
        if min > MAX_AMOUNT || (max > MAX_AMOUNT && max != Bounds::UNLIMITED) {
            return Err(BuildError::BoundsTooLarge(self.details.item_names[item as usize].to_string()));
        }
        Ok(())
    }

    /// Lets a solution take the option up to `times` times, or with [`Bounds::UNLIMITED`] as often as its items allow.
    /// Each time counts as a use of its items, and adds its cost.
    ///
    /// # Panics
    /// If the option was not added to this builder.
    pub fn set_repeats(&mut self, option: OptionId, mut times: u32) -> Result<(), BuildError> {
        let is_open = times == Bounds::UNLIMITED;
        if is_open {
            // An option that fits only once stays repeatable, so that taking it twice is not read as taking it once.
            times = self.matrix.room_for(&self.matrix.options[option.0]).max(2);
            if times > MAX_REPEATS {
                return Err(BuildError::EndlessRepeats);
            }
        }
        if !(1..=MAX_REPEATS).contains(&times) {
            return Err(BuildError::RepeatsOutOfRange);
        }
        if times == 1 && option.index() >= self.details.extra_repeats.len() {
            return Ok(());
        }
        self.matrix.items(option.0).try_for_each(|item| self.check_bounds(item))?;
        let most_times = if is_open { MAX_REPEATS } else { times };
        let digits = most_times.ilog2() as usize + 1;
        let repeated_size = self.repeated_size + digits * (self.matrix.options[option.0].len() + 2);
        if self.matrix.size() as usize + repeated_size >= MAX_ENTRIES {
            return Err(BuildError::TooLarge);
        }
        self.add_to_range(self.details.costs.get(option.index()).copied().unwrap_or_default(), most_times)?;
        self.repeated_size = repeated_size;
        *slot(&mut self.details.extra_repeats, option, &self.matrix) = times - 1;
        if is_open != self.details.is_open(option) {
            *slot(&mut self.details.has_open_repeats, option, &self.matrix) = is_open;
        }
        Ok(())
    }

    /// Names an option.
    ///
    /// # Panics
    /// If the option was not added to this builder.
    pub fn set_name(&mut self, option: OptionId, name: impl Into<String>) {
        *slot(&mut self.details.option_names, option, &self.matrix) = Some(name.into().into());
    }

    /// Gives an option a cost.
    ///
    /// # Panics
    /// If the option was not added to this builder.
    #[inline]
    pub fn set_cost(&mut self, option: OptionId, cost: Cost) -> Result<(), BuildError> {
        if let Ok(place) = self.details.unknown_costs.binary_search(&option) {
            self.details.unknown_costs.remove(place);
        }
        if cost == Cost::ZERO && option.index() >= self.details.costs.len() {
            return Ok(());
        }
        let most_times = if self.details.is_open(option) { MAX_REPEATS } else { self.details.repeats(option) };
        self.add_to_range(cost, most_times)?;
        *slot(&mut self.details.costs, option, &self.matrix) = cost;
        Ok(())
    }

    /// Makes sure that sums stay exact with one more option that has this cost and these repeats.
    pub(super) fn add_to_range(&mut self, cost: Cost, repeats: u32) -> Result<(), BuildError> {
        let decimals = self.details.cost_decimals.max(cost.decimals());
        // The solver gives each binary digit of the repeats an option of its own.
        let copies = (2i128 << repeats.ilog2()) - 1;
        let range = || {
            let so_far = Cost::new(self.cost_range, self.details.cost_decimals).units(decimals)?;
            so_far.checked_add(cost.units(decimals)?.checked_abs()?.checked_mul(copies)?)
        };
        self.cost_range = range().ok_or(BuildError::CostsTooLarge)?;
        self.details.cost_decimals = decimals;
        Ok(())
    }

    /// Marks the option's cost as unknown, so that the option is not taken to be free.
    ///
    /// # Panics
    /// If the option was not added to this builder.
    pub fn set_cost_unknown(&mut self, option: OptionId) {
        assert!(option.index() < self.matrix.option_count(), "{option:?} is not an option of this builder");
        if let Err(place) = self.details.unknown_costs.binary_search(&option) {
            self.details.unknown_costs.insert(place, option);
        }
    }

    /// Whether the option has no primary item, and so is in no solution.
    #[inline]
    pub fn is_idle(&self, option: OptionId) -> bool {
        self.details.idle.binary_search(&option).is_ok()
    }

    /// The finished problem.
    pub fn build(self) -> Problem {
        Problem { matrix: Arc::new(self.matrix), details: Arc::new(self.details) }
    }
}

/// The option's entry in a list, which is lengthened if it ends before that entry.
fn slot<'a, T: Default>(list: &'a mut Vec<T>, option: OptionId, matrix: &Matrix) -> &'a mut T {
    assert!(option.index() < matrix.option_count(), "{option:?} is not an option of this builder");
    if list.len() <= option.index() {
        list.resize_with(option.index() + 1, T::default);
    }
    &mut list[option.index()]
}
