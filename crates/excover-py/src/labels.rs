//! Building a problem from Python's values.
//!
//! Items and colours are numbered in the order they are met. A set has a different order in each process, so its members
//! are met in the order of their names: the same program then makes the same problem, as a checkpoint needs.

use excover::{Bounds, BuildError, ColorId, Cost, ItemId, ProblemBuilder, Use};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFrozenSet, PyList, PyMapping, PySet, PyString, PyTuple};

use crate::failure::input;
use crate::problem::Problem;

/// Tuples within tuples are named part by part to this depth.
const DEEPEST: usize = 8;
/// The options between two chances for signals and other threads.
const BREATH: usize = 1 << 14;

/// What files and messages call a value: its `str`, but with tuples as one word, as in `(0,1)`.
#[pyfunction]
pub fn name(value: &Bound<'_, PyAny>) -> PyResult<String> {
    name_within(value, DEEPEST)
}

fn name_within(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<String> {
    let parts = || value.try_iter()?.map(|part| name_within(&part?, depth - 1)).collect::<PyResult<Vec<_>>>();
    if depth > 0 && value.is_exact_instance_of::<PyTuple>() {
        Ok(format!("({})", parts()?.join(",")))
    } else if depth > 0 && value.is_instance_of::<PyFrozenSet>() {
        let mut parts = parts()?;
        parts.sort();
        Ok(format!("{{{}}}", parts.join(",")))
    } else {
        Ok(value.str()?.to_string_lossy().into_owned())
    }
}

struct Building<'py> {
    builder: ProblemBuilder,
    /// The index of each item and colour.
    items: Bound<'py, PyDict>,
    colors: Bound<'py, PyDict>,
    /// For the items that aren't to be covered once: their bounds, or `None` if they are secondary.
    kinds: Bound<'py, PyDict>,
    /// Whether an item that was not declared is an error.
    closed: bool,
    uses: Vec<Use>,
}

impl<'py> Building<'py> {
    fn declare(&mut self, item: &Bound<'py, PyAny>) -> PyResult<ItemId> {
        let kind = self.kinds.get_item(item)?.map(|kind| kind.extract::<Option<(u32, u32)>>()).transpose()?;
        let id = match kind {
            None => self.builder.primary(name(item)?),
            Some(None) => self.builder.secondary(name(item)?),
            Some(Some((min, max))) => (self.builder.bounded(name(item)?, Bounds::new(min, max)))
                .map_err(|error| input(format!("the bounds of {item:?}: {error}")))?,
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

    fn add_items(&mut self, items: &Bound<'py, PyAny>) -> PyResult<()> {
        for item in items.try_iter()? {
            let item = self.item(&item?)?;
            self.uses.push(item.into());
        }
        Ok(())
    }

    /// Gives items their colours, and adds those that the option lacks.
    fn add_colors(&mut self, colors: &Bound<'py, PyMapping>) -> PyResult<()> {
        let mut plain: Vec<_> = self.uses.iter().enumerate().map(|(place, used)| (used.item, place)).collect();
        plain.sort_unstable();
        for pair in colors.items()? {
            let (item, color) = pair.extract()?;
            let used = Use { item: self.item(&item)?, color: self.color(&color)? };
            match plain.binary_search_by_key(&used.item, |&(item, _)| item).map(|found| plain[found].1) {
                Ok(place) if self.uses[place].color.is_none() => self.uses[place] = used,
                _ => self.uses.push(used),
            }
        }
        Ok(())
    }

    fn add_uses(&mut self, option: &Bound<'py, PyAny>) -> PyResult<()> {
        if option.is_instance_of::<PyList>() || option.is_instance_of::<PyTuple>() {
            self.add_items(option)
        } else if option.is_instance_of::<PyString>() || option.is_instance_of::<PyBytes>() {
            let why =
                format!("{option:?} could be one item or several: give a list, such as list(text) or text.split()");
            Err(PyTypeError::new_err(why))
        } else if option.is_instance_of::<PySet>() || option.is_instance_of::<PyFrozenSet>() {
            let named = option.try_iter()?.map(|item| item.and_then(|item| Ok((name(&item)?, item))));
            let mut named = named.collect::<PyResult<Vec<_>>>()?;
            named.sort_by(|a, b| a.0.cmp(&b.0));
            self.add_items(PyList::new(option.py(), named.into_iter().map(|(_, item)| item))?.as_any())
        } else if let Ok(colors) = option.cast::<PyMapping>() {
            self.add_colors(colors)
        } else {
            self.add_items(option)
        }
    }

    fn add_option(&mut self, option: &Bound<'py, PyAny>, colors: Option<Bound<'py, PyAny>>) -> PyResult<()> {
        self.add_uses(option)?;
        if let Some(colors) = colors {
            self.add_colors(colors.cast()?)?;
        }
        let is_bit =
            |item: PyResult<Bound<'_, PyAny>>| item.and_then(|item| Ok(item.eq(0)? || item.eq(1)?)).unwrap_or(false);
        let is_row = || option.try_iter().is_ok_and(|mut items| items.all(is_bit));
        let Err(error) = self.builder.option(self.uses.drain(..)) else { return Ok(()) };
        let advice = match error {
            BuildError::RepeatedUse { .. } if is_row() => "; for rows of 0 and 1, use Problem.from_matrix",
            BuildError::ColoredPrimary { .. } => "; name it in secondary",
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
/// `declared` are the items that come first. `colors` and `costs` are keyed by the index of an option.
#[pyfunction]
#[pyo3(signature = (options, labels, declared, kinds, closed, colors, costs, /))]
pub fn build<'py>(
    options: &Bound<'py, PyAny>,
    labels: Option<&Bound<'py, PyTuple>>,
    declared: &Bound<'py, PyAny>,
    kinds: Bound<'py, PyDict>,
    closed: bool,
    colors: &Bound<'py, PyDict>,
    costs: &Bound<'py, PyDict>,
) -> PyResult<(Problem, Bound<'py, PyDict>, Bound<'py, PyDict>)> {
    let py = options.py();
    let (builder, uses) = (ProblemBuilder::new(), Vec::new());
    let mut building = Building { builder, items: PyDict::new(py), colors: PyDict::new(py), kinds, closed, uses };
    for item in declared.try_iter()? {
        building.declare(&item?)?;
    }
    for (index, option) in options.try_iter()?.enumerate() {
        let (option, label) = (option?, labels.map(|labels| labels.get_item(index)).transpose()?);
        let mut add = || {
            building.add_option(&option, if colors.is_empty() { None } else { colors.get_item(index)? })?;
            let id = excover::OptionId::new(index);
            if let Some(label) = &label {
                building.builder.set_name(id, name(label)?);
            }
            let cost = if costs.is_empty() { None } else { costs.get_item(index)? };
            if cost.as_ref().is_some_and(|cost| cost.is_none()) {
                building.builder.set_cost_unknown(id);
            } else if let Some(cost) = cost {
                let parsed = cost.to_string().parse::<Cost>().map_err(|error| input(format!("{error}, not {cost}")))?;
                building.builder.set_cost(id, parsed).map_err(|error| input(format!("{error}: round them")))?;
            }
            Ok(())
        };
        add()
            .map_err(|error| blame(py, error, label.map_or_else(|| index.to_string(), |label| format!("{label:?}"))))?;
        if index % BREATH == BREATH - 1 {
            py.detach(|| ());
            py.check_signals()?;
        }
    }
    Ok((Problem(building.builder.build()), building.items, building.colors))
}
