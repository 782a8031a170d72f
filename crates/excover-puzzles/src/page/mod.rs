//! Printed pages: lines, shapes and text, and their rendering as SVG or PDF. Sudoku books and packing cards share it.

#[cfg(feature = "pdf")]
pub(crate) mod fonts;
pub(crate) mod marks;
mod paper;
#[cfg(feature = "pdf")]
pub(crate) mod pdf;
pub(crate) mod svg;

pub use paper::{Paper, parse_length};
