//! Making Python's `Grid` objects. In Python code that would take many times as long as solving a puzzle.

use excover_puzzles::sudoku::{Alphabet, Grid};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyType};

use crate::sudoku::Variant;
use crate::watch::{BREATH, breathe};

/// Python knows an alphabet by its index here.
const ALPHABETS: [Alphabet; 4] = [Alphabet::Digits, Alphabet::FromZero, Alphabet::Letters, Alphabet::Numbers];

pub fn alphabet(index: usize) -> Alphabet {
    ALPHABETS.get(index).copied().unwrap_or_default()
}

pub fn alphabet_index(alphabet: Alphabet) -> usize {
    ALPHABETS.iter().position(|&known| known == alphabet).unwrap_or(0)
}

/// The class `Grid`, and the `Rules` that the new grids get.
#[derive(FromPyObject)]
pub struct GridKind<'py>(Bound<'py, PyType>, Bound<'py, PyAny>);

impl<'py> GridKind<'py> {
    /// A grid, which may be the solution of a puzzle with these `givens`.
    pub fn make(&self, grid: &Grid, alphabet: Alphabet, givens: Option<&[u8]>) -> PyResult<Bound<'py, PyAny>> {
        let (Self(class, rules), py) = (self, self.0.py());
        let mut line = Vec::with_capacity(grid.cells().len());
        grid.write_line(alphabet, &mut line);
        let line = PyString::from_bytes(py, &line)?;
        let made = py.get_type::<PyString>().call_method1(intern!(py, "__new__"), (class, line))?;
        let cells = PyBytes::new(py, grid.cells());
        made.setattr(intern!(py, "rules"), rules)?;
        made.setattr(intern!(py, "cells"), &cells)?;
        made.setattr(intern!(py, "_alphabet"), alphabet_index(alphabet))?;
        made.setattr(intern!(py, "_givens"), givens.map_or(cells, |givens| PyBytes::new(py, givens)))?;
        Ok(made)
    }

    /// The same class with other rules, which came with a puzzle.
    pub fn with_rules(&self, native: Variant) -> PyResult<Self> {
        Ok(Self(self.0.clone(), self.1.call_method1(intern!(self.0.py(), "_read"), (native,))?))
    }

    /// The cells and the alphabet of a value, if it is a grid.
    pub fn parts(&self, value: &Bound<'py, PyAny>) -> PyResult<Option<(Bound<'py, PyBytes>, Alphabet)>> {
        if value.is_exact_instance_of::<PyString>() || !value.is_instance(&self.0)? {
            return Ok(None);
        }
        let cells = value.getattr(intern!(value.py(), "cells"))?.cast_into()?;
        Ok(Some((cells, alphabet(value.getattr(intern!(value.py(), "_alphabet"))?.extract()?))))
    }
}

/// A list of many new objects. The garbage collector is held off except between batches, since it would go through them
/// again and again, and find nothing to free.
pub fn long_list<'py>(
    py: Python<'py>,
    mut values: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<Bound<'py, PyList>> {
    let (list, collector) = (PyList::empty(py), py.import(intern!(py, "gc"))?);
    loop {
        let (was_enabled, length) = (collector.call_method0(intern!(py, "isenabled"))?.is_truthy()?, list.len());
        collector.call_method0(intern!(py, "disable"))?;
        let added = values.by_ref().take(BREATH).try_for_each(|value| list.append(value?));
        if was_enabled {
            collector.call_method0(intern!(py, "enable"))?;
        }
        added?;
        if list.len() < length + BREATH {
            return Ok(list);
        }
        breathe(py)?;
    }
}
