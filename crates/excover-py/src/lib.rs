//! `excover._core`, the native half of the Python package.
//!
//! It speaks of options and items by index and of costs as text. The Python half, in `python/excover`, turns those into
//! the user's own values, and `_core.pyi` there gives the types.

mod failure;
mod grids;
mod labels;
mod listing;
mod packing;
mod pickle;
mod problem;
mod proof;
mod puzzle;
mod questions;
mod run;
mod schedule;
mod sudoku;
mod sudoku_print;
mod symmetry;
mod tables;
mod text;
mod watch;
mod work;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// The status of a Rust program that panics.
const PANICKED: u8 = 101;

/// Runs the `excover` command, and returns its exit status.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = std::panic::catch_unwind(|| excover_cli::run(arguments)).unwrap_or(PANICKED);
        // Only a Rust `main` does this by itself.
        let _ = std::io::stdout().flush();
        status
    })
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_CUBES_BYTES", excover_puzzles::insanity::MAX_BYTES)?;
    module.add("MAX_LATIN_BYTES", excover_puzzles::latin::MAX_BYTES)?;
    module.add("MAX_PACKING_BYTES", excover_puzzles::pack::MAX_BYTES)?;
    module.add("MAX_ROSTER_RULES_BYTES", excover_schedules::roster::MAX_RULES_BYTES)?;
    module.add("MAX_RULES_BYTES", excover_puzzles::sudoku::Variant::MAX_BYTES)?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(labels::build, module)?)?;
    module.add_function(wrap_pyfunction!(labels::name, module)?)?;
    module.add_function(wrap_pyfunction!(text::decode, module)?)?;
    module.add_function(wrap_pyfunction!(text::is_workbook, module)?)?;
    module.add_class::<listing::Solutions>()?;
    module.add_class::<packing::BurrSource>()?;
    module.add_class::<packing::Packings>()?;
    module.add_class::<problem::Problem>()?;
    module.add_class::<proof::Proof>()?;
    module.add_class::<puzzle::Puzzle>()?;
    module.add_class::<questions::Diagram>()?;
    module.add_class::<schedule::Schedule>()?;
    module.add_class::<sudoku::Grids>()?;
    module.add_class::<sudoku::Variant>()?;
    module.add_function(wrap_pyfunction!(sudoku_print::print_sudoku, module)?)?;
    module.add_class::<symmetry::Classes>()?;
    module.add_class::<work::Ledger>()?;
    module.add_class::<work::Worker>()
}
