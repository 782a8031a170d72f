//! Building a problem from labels of any hashable type.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use super::{Bounds, BuildError, ColorId, Cost, ItemId, OptionId, Penalty, Problem, ProblemBuilder, Use};

/// Builds a [`Problem`] whose items are labels of type `L` and whose colours are labels of type `C`.
///
/// Items are declared before use, so that a mistyped label is an error and not a wrong count. A label's name in the
/// problem is its `Debug` form, without the quotes of a string.
///
/// ```
/// use excover::{LabeledBuilder, Solver};
///
/// // Tile a 2x3 board with dominoes.
/// let cells = || (0..2).flat_map(|row| (0..3).map(move |column| (row, column)));
/// let mut builder = LabeledBuilder::new();
/// builder.primaries(cells())?;
/// for (row, column) in cells() {
///     for other in [(row + 1, column), (row, column + 1)] {
///         if builder.item(&other).is_some() {
///             builder.option([(row, column), other])?;
///         }
///     }
/// }
/// assert_eq!(Solver::new(&builder.build()).count()?, 3u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LabeledBuilder<L, C = ()> {
    builder: ProblemBuilder,
    items: HashMap<L, ItemId>,
    colors: HashMap<C, ColorId>,
}

impl<L, C> Default for LabeledBuilder<L, C> {
    fn default() -> Self {
        Self { builder: ProblemBuilder::new(), items: HashMap::new(), colors: HashMap::new() }
    }
}

impl<L> LabeledBuilder<L> {
    /// A builder for a problem without colours.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<L: Hash + Eq + Debug, C: Hash + Eq + Debug> LabeledBuilder<L, C> {
    /// A builder for a problem with colours.
    pub fn with_colors() -> Self {
        Self::default()
    }

    /// Declares an item to be covered exactly once.
    pub fn primary(&mut self, label: L) -> Result<ItemId, BuildError> {
        self.bounded(label, Bounds::ONCE)
    }

    /// Declares several items to be covered exactly once.
    pub fn primaries(&mut self, labels: impl IntoIterator<Item = L>) -> Result<(), BuildError> {
        labels.into_iter().try_for_each(|label| self.primary(label).map(drop))
    }

    /// Declares a primary item to be covered a number of times within `bounds`.
    pub fn bounded(&mut self, label: L, bounds: Bounds) -> Result<ItemId, BuildError> {
        self.declare(label, |builder, name| builder.bounded(name, bounds))
    }

    /// Declares a primary item whose bounds may be missed at a price, as [`ProblemBuilder::soft`] does.
    pub fn soft(&mut self, label: L, bounds: Bounds, penalty: Penalty) -> Result<ItemId, BuildError> {
        self.declare(label, |builder, name| builder.soft(name, bounds, penalty))
    }

    /// Declares a secondary item.
    pub fn secondary(&mut self, label: L) -> Result<ItemId, BuildError> {
        self.declare(label, |builder, name| Ok(builder.secondary(name)))
    }

    fn declare(
        &mut self,
        label: L,
        add: impl FnOnce(&mut ProblemBuilder, String) -> Result<ItemId, BuildError>,
    ) -> Result<ItemId, BuildError> {
        if self.items.contains_key(&label) {
            return Err(BuildError::RepeatedItem(name_of(&label)));
        }
        let item = add(&mut self.builder, name_of(&label))?;
        self.items.insert(label, item);
        Ok(item)
    }

    /// The item with this label, if it was declared.
    pub fn item(&self, label: &L) -> Option<ItemId> {
        self.items.get(label).copied()
    }

    /// Adds an option without colours.
    pub fn option(&mut self, labels: impl IntoIterator<Item = L>) -> Result<OptionId, BuildError> {
        self.colored_option(labels, [])
    }

    /// Adds an option that uses the `plain` items without a colour, and the `colored` ones with theirs.
    pub fn colored_option(
        &mut self,
        plain: impl IntoIterator<Item = L>,
        colored: impl IntoIterator<Item = (L, C)>,
    ) -> Result<OptionId, BuildError> {
        let plain = plain.into_iter().map(|label| (label, None));
        let colored = colored.into_iter().map(|(label, color)| (label, Some(color)));
        let mut uses = Vec::new();
        for (place, (label, color)) in plain.chain(colored).enumerate() {
            let item = self.known_item(&label, place)?;
            let color = color.map(|c| *self.colors.entry(c).or_insert_with_key(|c| self.builder.color(name_of(c))));
            uses.push(Use { item, color });
        }
        self.builder.option(uses)
    }

    /// Adds an option that covers each of these primary items a number of times.
    pub fn option_with_amounts(&mut self, amounts: impl IntoIterator<Item = (L, u32)>) -> Result<OptionId, BuildError> {
        let known = |(place, (label, amount))| Ok((self.known_item(&label, place)?, amount));
        let uses: Vec<(ItemId, u32)> = amounts.into_iter().enumerate().map(known).collect::<Result<_, _>>()?;
        self.builder.option_with_amounts(uses)
    }

    fn known_item(&self, label: &L, place: usize) -> Result<ItemId, BuildError> {
        self.item(label).ok_or_else(|| BuildError::UnknownItem { name: name_of(label), place })
    }

    /// Lets an option be taken several times, as [`ProblemBuilder::set_repeats`] does.
    pub fn set_repeats(&mut self, option: OptionId, times: u32) -> Result<(), BuildError> {
        self.builder.set_repeats(option, times)
    }

    /// Names an option, as [`ProblemBuilder::set_name`] does.
    pub fn set_name(&mut self, option: OptionId, name: impl Into<String>) {
        self.builder.set_name(option, name);
    }

    /// Gives an option a cost, as [`ProblemBuilder::set_cost`] does.
    pub fn set_cost(&mut self, option: OptionId, cost: Cost) -> Result<(), BuildError> {
        self.builder.set_cost(option, cost)
    }

    /// The finished problem.
    pub fn build(self) -> Problem {
        self.builder.build()
    }
}

fn name_of(label: &impl Debug) -> String {
    let name = format!("{label:?}");
    name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).map_or_else(|| name.clone(), String::from)
}
