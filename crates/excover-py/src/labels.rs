//! Building a problem from Python's values.
//!
//! Items and colours are numbered in the order they are met. A set has a different order in each process, so its members
//! are met in the order of their names: the same program then makes the same problem, as a checkpoint needs.

use std::fmt::Write;

use excover::{Bounds, BuildError, ColorId, Cost, ItemId, MAX_AMOUNT, ProblemBuilder, Use};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFrozenSet, PyInt, PyList, PyMapping, PySet, PyString, PyTuple};

use crate::failure::input;
use crate::problem::Problem;
use crate::watch::{BREATH, breathe};

/// Tuples within tuples are named part by part to this depth.
const DEEPEST: usize = 8;

/// What files and messages call a value: its `str`, but with tuples as one word, as in `(0,1)`.
#[pyfunction]
pub fn name(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let mut name = String::new();
    append_name(&mut name, value, DEEPEST)?;
    Ok(name)
}

fn append_name(name: &mut String, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
    if let Some(number) = small_int(value) {
        write!(name, "{number}").expect("a string takes any text");
    } else if depth > 0
        && let Ok(parts) = value.cast_exact::<PyTuple>()
    {
        name.push('(');
        for (place, part) in parts.iter_borrowed().enumerate() {
            name.push_str(if place == 0 { "" } else { "," });
            append_name(name, &part, depth - 1)?;
        }
        name.push(')');
    } else if depth > 0 && value.is_instance_of::<PyFrozenSet>() {
        let mut parts = Vec::new();
        for part in value.try_iter()? {
            let mut name = String::new();
            append_name(&mut name, &part?, depth - 1)?;
            parts.push(name);
        }
        parts.sort();
        name.extend(["{", &parts.join(","), "}"]);
    } else {
        name.push_str(&value.str()?.to_string_lossy());
    }
    Ok(())
}

/// The value of a plain `int` that fits, which need not go through Python's `str`.
fn small_int(value: &Bound<'_, PyAny>) -> Option<i64> {
    value.cast_exact::<PyInt>().ok()?.extract().ok()
}

/// An integer, or a float that is one, as a column of a data frame may have.
fn whole_number(value: &Bound<'_, PyAny>) -> Option<u32> {
    value.extract::<f64>().ok().filter(|&number| f64::from(number as u32) == number).map(|number| number as u32)
}

/// How many times an option may be taken. Infinity is as often as its items allow.
fn repeats(value: &Bound<'_, PyAny>) -> PyResult<u32> {
    if value.extract::<f64>().is_ok_and(|number| number == f64::INFINITY) {
        return Ok(Bounds::UNLIMITED);
    }
    let wrong = || input(format!("its repeats are a whole number or math.inf, not {value:?}"));
    Ok(whole_number(value).filter(|&times| times < Bounds::UNLIMITED).ok_or_else(wrong)?)
}

/// An item's bounds, and the prices of a unit under and over them.
type Kind = (u32, u32, Option<String>, Option<String>);

struct Building<'py> {
    builder: ProblemBuilder,
    /// The index of each item and colour.
    items: Bound<'py, PyDict>,
    colors: Bound<'py, PyDict>,
    /// For the items that aren't to be covered once: their bounds, or `None` if they are secondary.
    kinds: Bound<'py, PyDict>,
    /// Whether an item that was not declared is an error.
    closed: bool,
    /// The option being read: each use with its amount.
    uses: Vec<(Use, u32)>,
    /// The names of a set's members, end to end.
    names: String,
}

impl<'py> Building<'py> {
    fn declare(&mut self, item: &Bound<'py, PyAny>) -> PyResult<ItemId> {
        let kind = self.kinds.get_item(item)?.map(|kind| kind.extract::<Option<Kind>>()).transpose()?;
        let id = match kind {
            None => self.builder.primary(name(item)?),
            Some(None) => self.builder.secondary(name(item)?),
            Some(Some((min, max, under, over))) => {
                let wrong = |error: &dyn std::fmt::Display| input(format!("the bounds of {item:?}: {error}"));
                let penalty = crate::pickle::penalty([under, over]).map_err(|error| wrong(&error))?;
                self.builder.soft(name(item)?, Bounds::new(min, max), penalty).map_err(|error| wrong(&error))?
            }
        };
        self.items.set_item(item, id.index())?;
        Ok(id)
    }

    fn item(&mut self, item: &Bound<'py, PyAny>) -> PyResult<ItemId> {
        match self.items.get_item(item)? {
            Some(index) => Ok(ItemId::new(index.extract()?)),
            None if self.closed => Err(input(format!("the item {item:?} is in neither primary nor secondary")).into()),
            None => self.declare(item),
        }
    }

    fn color(&mut self, color: &Bound<'py, PyAny>) -> PyResult<Option<ColorId>> {
        if color.is_none() {
            return Ok(None);
        }
        if let Some(index) = self.colors.get_item(color)? {
            return Ok(Some(ColorId::new(index.extract()?)));
        }
        let id = self.builder.color(name(color)?);
        self.colors.set_item(color, id.index())?;
        Ok(Some(id))
    }

    fn add_items(&mut self, items: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>) -> PyResult<()> {
        for item in items {
            let item = self.item(&item?)?;
            self.uses.push((item.into(), 1));
        }
        Ok(())
    }

    /// Gives items their colours or amounts, and adds those that the option lacks. Unless all values `are_amounts`, only
    /// those of items with bounds are, so that an item that was meant to be secondary stays an error.
    fn add_values(&mut self, values: &Bound<'py, PyMapping>, are_amounts: bool) -> PyResult<()> {
        let mut plain: Vec<_> = self.uses.iter().enumerate().map(|(place, (used, _))| (used.item, place)).collect();
        plain.sort_unstable();
        for pair in values.items()? {
            let (label, value): (Bound<'py, PyAny>, Bound<'py, PyAny>) = pair.extract()?;
            let item = self.item(&label)?;
            let has_bounds = || self.kinds.get_item(&label).map(|kind| kind.is_some_and(|kind| !kind.is_none()));
            let used = if are_amounts || !value.is_none() && has_bounds()? {
                let wrong = || {
                    input(format!("the amount of {label:?} is a whole number from 0 to {MAX_AMOUNT}, not {value:?}"))
                };
                (item.into(), whole_number(&value).filter(|&amount| amount <= MAX_AMOUNT).ok_or_else(wrong)?)
            } else {
                (Use { item, color: self.color(&value)? }, 1)
            };
            match plain.binary_search_by_key(&item, |&(item, _)| item).map(|found| plain[found].1) {
                Ok(place) if self.uses[place] == (item.into(), 1) => self.uses[place] = used,
                _ => self.uses.push(used),
            }
        }
        Ok(())
    }

    fn add_uses(&mut self, option: &Bound<'py, PyAny>) -> PyResult<()> {
        if let Ok(list) = option.cast_exact::<PyList>() {
            self.add_items(list.iter().map(Ok))
        } else if option.is_instance_of::<PyList>() || option.is_instance_of::<PyTuple>() {
            self.add_items(option.try_iter()?)
        } else if option.is_instance_of::<PyString>() || option.is_instance_of::<PyBytes>() {
            let why =
                format!("{option:?} could be one item or several: give a list, such as list(text) or text.split()");
            Err(PyTypeError::new_err(why))
        } else if option.is_instance_of::<PySet>() || option.is_instance_of::<PyFrozenSet>() {
            let mut members = Vec::new();
            self.names.clear();
            for item in option.try_iter()? {
                let (item, start) = (item?, self.names.len());
                append_name(&mut self.names, &item, DEEPEST)?;
                members.push((start..self.names.len(), item));
            }
            members.sort_by_key(|(name, _)| &self.names.as_bytes()[name.clone()]);
            self.add_items(members.into_iter().map(|(_, item)| Ok(item)))
        } else if let Ok(colors) = option.cast::<PyMapping>() {
            self.add_values(colors, false)
        } else {
            self.add_items(option.try_iter()?)
        }
    }

    fn add_option(
        &mut self,
        option: &Bound<'py, PyAny>,
        [colors, amounts]: [Option<Bound<'py, PyAny>>; 2],
    ) -> PyResult<()> {
        self.add_uses(option)?;
        if let Some(colors) = colors {
            self.add_values(colors.cast()?, false)?;
        }
        if let Some(amounts) = amounts {
            self.add_values(amounts.cast()?, true)?;
        }
        let is_bit =
            |item: PyResult<Bound<'_, PyAny>>| item.and_then(|item| Ok(item.eq(0)? || item.eq(1)?)).unwrap_or(false);
        let is_row = || option.try_iter().is_ok_and(|mut items| items.all(is_bit));
        let Err(error) = self.builder.option_with_amounts(self.uses.drain(..).filter(|used| used.1 > 0)) else {
            return Ok(());
        };
        let advice = match error {
            BuildError::RepeatedUse { .. } if is_row() => "; for rows of 0 and 1, use Problem.from_matrix",
            BuildError::ColoredPrimary { .. } => "; name it in secondary, or give it bounds if that is an amount",
            _ => "",
        };
        Err(input(format!("{error}{advice}")).into())
    }
}

/// The same error, saying which option it is about. Errors of the user's own code stay as they are.
fn blame(py: Python<'_>, error: PyErr, option: String) -> PyErr {
    let kind = error.get_type(py);
    if kind.is(py.get_type::<PyTypeError>()) || kind.is(py.get_type::<crate::failure::InputError>()) {
        PyErr::from_type(kind, format!("option {option}: {}", error.value(py)))
    } else {
        error
    }
}

/// Makes a problem, and gives with it the index of each item and of each colour.
///
/// `declared` are the items that come first. The colours, amounts, repeats and costs are keyed by the index of an option.
#[pyfunction]
#[pyo3(signature = (options, labels, declared, kinds, closed, by_option, /))]
pub fn build<'py>(
    options: &Bound<'py, PyAny>,
    labels: Option<&Bound<'py, PyTuple>>,
    declared: &Bound<'py, PyAny>,
    kinds: Bound<'py, PyDict>,
    closed: bool,
    by_option: [Bound<'py, PyDict>; 4],
) -> PyResult<(Problem, Bound<'py, PyDict>, Bound<'py, PyDict>)> {
    let [colors, amounts, all_repeats, costs] = &by_option;
    let py = options.py();
    let (builder, uses, names) = Default::default();
    let mut building =
        Building { builder, items: PyDict::new(py), colors: PyDict::new(py), kinds, closed, uses, names };
    for item in declared.try_iter()? {
        building.declare(&item?)?;
    }
    for (index, option) in options.try_iter()?.enumerate() {
        let (option, label) = (option?, labels.map(|labels| labels.get_item(index)).transpose()?);
        let mut add = || {
            let own = |values: &Bound<'py, PyDict>| if values.is_empty() { Ok(None) } else { values.get_item(index) };
            building.add_option(&option, [own(colors)?, own(amounts)?])?;
            let id = excover::OptionId::new(index);
            if let Some(times) = own(all_repeats)? {
                building.builder.set_repeats(id, repeats(&times)?).map_err(input)?;
            }
            if let Some(label) = &label {
                building.builder.set_name(id, name(label)?);
            }
            let cost = own(costs)?;
            if cost.as_ref().is_some_and(|cost| cost.is_none()) {
                building.builder.set_cost_unknown(id);
            } else if let Some(cost) = cost {
                let parsed = small_int(&cost).map_or_else(|| cost.to_string().parse(), |whole| Ok(Cost::from(whole)));
                let parsed = parsed.map_err(|error| input(format!("{error}, not {cost}")))?;
                building.builder.set_cost(id, parsed).map_err(|error| input(format!("{error}: round them")))?;
            }
            Ok(())
        };
        add()
            .map_err(|error| blame(py, error, label.map_or_else(|| index.to_string(), |label| format!("{label:?}"))))?;
        if index % BREATH == BREATH - 1 {
            breathe(py)?;
        }
    }
    Ok((Problem(building.builder.build()), building.items, building.colors))
}
