//! What the readers share: looking up names, and turning the builder's refusals into diagnostics.

use rustc_hash::FxHashMap;

use super::text::{Text, to_name};
use super::{Diagnostic, Parsed, ReadOptions};
use crate::{Bounds, BuildError, ColorId, Cost, ItemId, OptionId, Penalty, ProblemBuilder, Use};

/// Ids by name. Most names are short enough to be their own keys, so that finding one follows no pointer.
struct NameMap<T> {
    short: FxHashMap<(u64, u64, u8), T>,
    long: FxHashMap<Box<[u8]>, T>,
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self { short: FxHashMap::default(), long: FxHashMap::default() }
    }
}

/// The two ends of a name, which may overlap, and its length. There is no key unless the ends hold the whole name.
#[inline(always)]
fn short_key(name: &[u8]) -> Option<(u64, u64, u8)> {
    let (start, end) = match name.len() {
        0 | 17.. => return None,
        1..4 => (u16::from_le_bytes([name[0], name[name.len() / 2]]).into(), name[name.len() - 1].into()),
        4..8 => (u32::from_le_bytes(*name.first_chunk()?).into(), u32::from_le_bytes(*name.last_chunk()?).into()),
        8..17 => (u64::from_le_bytes(*name.first_chunk()?), u64::from_le_bytes(*name.last_chunk()?)),
    };
    Some((start, end, name.len() as u8))
}

impl<T: Copy> NameMap<T> {
    #[inline(always)]
    fn get(&self, name: &[u8]) -> Option<T> {
        match short_key(name) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(name).copied(),
        }
    }

    fn insert(&mut self, name: &[u8], id: T) -> T {
        match short_key(name) {
            Some(key) => self.short.insert(key, id),
            None => self.long.insert(name.into(), id),
        };
        id
    }
}

/// A problem being read by names. A *place* is the piece of the input that a diagnostic should point at.
#[derive(Default)]
pub(super) struct ProblemReader<'a> {
    text: Text<'a>,
    pub builder: ProblemBuilder,
    items: NameMap<ItemId>,
    colors: NameMap<ColorId>,
    /// The option being read, and where each of its uses stands.
    uses: Vec<Use>,
    places: Vec<&'a [u8]>,
    /// Its amounts, as far as the last that is not 1, and how often it may be taken if the input says so.
    amounts: Vec<u32>,
    repeats: Option<(u32, &'a [u8])>,
    first_idle: Option<&'a [u8]>,
    pub warnings: Vec<Diagnostic>,
    empty_cost: Option<Cost>,
    first_unknown_cost: Option<Diagnostic>,
}

impl<'a> ProblemReader<'a> {
    pub fn new(text: Text<'a>, options: ReadOptions) -> Self {
        Self { text, empty_cost: options.empty_cost, ..Self::default() }
    }

    /// Declares a primary item with its bounds, or a secondary one.
    pub fn declare(&mut self, name: &[u8], place: &[u8], bounds: Option<Bounds>) -> Result<(), Diagnostic> {
        self.declare_with(name, place, |builder, name| match bounds {
            Some(bounds) => builder.bounded(name, bounds),
            None => Ok(builder.secondary(name)),
        })
    }

    /// Declares a primary item whose bounds may have prices.
    pub fn declare_soft(
        &mut self,
        name: &[u8],
        place: &[u8],
        bounds: Bounds,
        penalty: Penalty,
    ) -> Result<(), Diagnostic> {
        self.declare_with(name, place, |builder, name| builder.soft(name, bounds, penalty))
    }

    fn declare_with(
        &mut self,
        name: &[u8],
        place: &[u8],
        add: impl FnOnce(&mut ProblemBuilder, String) -> Result<ItemId, BuildError>,
    ) -> Result<(), Diagnostic> {
        let item = match self.is_declared(name) {
            true => Err(BuildError::RepeatedItem(to_name(name))),
            false => add(&mut self.builder, to_name(name)),
        };
        self.items.insert(name, item.map_err(|error| self.text.at(place, error))?);
        Ok(())
    }

    pub fn item(&self, name: &[u8]) -> Option<ItemId> {
        self.items.get(name)
    }

    pub fn is_declared(&self, name: &[u8]) -> bool {
        self.item(name).is_some()
    }

    /// Adds an item to the option being read.
    #[inline]
    pub fn add_use(&mut self, name: &[u8], place: &'a [u8], color: Option<&[u8]>) -> Result<(), Diagnostic> {
        if self.add_if_declared(name, place, color) { Ok(()) } else { Err(self.unknown(name, place)) }
    }

    /// The same, but it only tells whether the item is known.
    #[inline(always)]
    pub fn add_if_declared(&mut self, name: &[u8], place: &'a [u8], color: Option<&[u8]>) -> bool {
        let Some(item) = self.items.get(name) else { return false };
        let color = color.map(|name| match self.colors.get(name) {
            Some(color) => color,
            None => self.colors.insert(name, self.builder.color(to_name(name))),
        });
        self.uses.push(Use { item, color });
        self.places.push(place);
        true
    }

    /// Adds an item that the option being read covers `amount` times.
    pub fn add_amount(&mut self, name: &[u8], place: &'a [u8], amount: u32) -> Result<(), Diagnostic> {
        self.add_use(name, place, None)?;
        self.amounts.resize(self.uses.len() - 1, 1);
        self.amounts.push(amount);
        Ok(())
    }

    /// Lets the option being read be taken `times` times, as [`ProblemBuilder::set_repeats`] does.
    pub fn set_repeats(&mut self, times: u32, place: &'a [u8]) -> Result<(), Diagnostic> {
        match self.repeats.replace((times, place)) {
            Some(_) => Err(self.text.at(place, "the option says twice how often it may be taken")),
            None => Ok(()),
        }
    }

    #[cold]
    fn unknown(&self, name: &[u8], place: &[u8]) -> Diagnostic {
        let error = self.text.at(place, format!("unknown item `{}`", to_name(name)));
        Diagnostic { help: suggest(&to_name(name), self.builder.item_names().map(String::from)), ..error }
    }

    /// The value of an empty cost, if the user gave one. Otherwise the first such `error` is kept for later.
    pub fn empty_cost(&mut self, error: impl FnOnce() -> Diagnostic) -> Option<Cost> {
        if self.empty_cost.is_none() && self.first_unknown_cost.is_none() {
            self.first_unknown_cost = Some(error().with_help(ReadOptions::EMPTY_COST_HELP));
        }
        self.empty_cost
    }

    /// Ends the option being read, which stands at `place`. Its cost may be unknown.
    pub fn end_option(&mut self, place: &'a [u8], cost: Option<Cost>) -> Result<OptionId, Diagnostic> {
        let refused = |error: BuildError| self.text.at(error.place().map_or(place, |at| self.places[at]), error);
        let option = if self.amounts.is_empty() {
            self.builder.option(self.uses.iter().copied())
        } else {
            self.amounts.resize(self.uses.len(), 1);
            self.builder.option_with_amounts(self.uses.iter().copied().zip(self.amounts.drain(..)))
        };
        let option = option.map_err(refused)?;
        if let Some((times, place)) = self.repeats.take() {
            self.builder.set_repeats(option, times).map_err(|error| self.text.at(place, error))?;
        }
        match cost {
            Some(cost) => self.builder.set_cost(option, cost).map_err(refused)?,
            None => self.builder.set_cost_unknown(option),
        }
        self.uses.clear();
        self.places.clear();
        if self.first_idle.is_none() && self.builder.is_idle(option) {
            self.first_idle = Some(place);
        }
        Ok(option)
    }

    pub fn finish(mut self) -> Parsed {
        let problem = self.builder.build();
        if let Some(place) = self.first_idle {
            let warning = match problem.idle_options().len() - 1 {
                0 => "this option has no primary item, so it is in no solution".into(),
                more => format!("this option and {more} more have no primary item, so they are in no solution"),
            };
            self.warnings.insert(0, self.text.at(place, warning));
        }
        Parsed { problem, warnings: self.warnings, unknown_cost: self.first_unknown_cost }
    }
}

/// "Did you mean" with the known name nearest to `wrong`, if one is near.
pub fn suggest(wrong: &str, known: impl Iterator<Item = String>) -> Option<String> {
    const LONGEST: usize = 100;
    let wrong = wrong.to_lowercase();
    let reach = (wrong.chars().count() / 3).max(usize::from(wrong.len() > 1));
    let comparable = known.filter(|name| name.len() <= LONGEST && name.len().abs_diff(wrong.len()) <= 4 * reach);
    let (distance, nearest) =
        comparable.map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name)).min()?;
    (distance <= reach).then(|| format!("did you mean `{}`?", crate::problem::printable(&nearest)))
}
