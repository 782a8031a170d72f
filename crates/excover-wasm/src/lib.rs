//! The WebAssembly module inside the npm package, whose TypeScript in `web/package` is the public interface.
//!
//! Whatever has structure crosses the border as JSON, errors too. Searches work a slice at a time, so that JavaScript
//! keeps the clock and the event loop.
//!
//! The tool in `bindgen` splits the module into parts by the names of its exports, so a new export needs a name that
//! its part lists there.

mod burr;
mod cards;
mod loader;
mod matrix;
mod pack;
mod problem;
mod questions;
mod reader;
mod reply;
mod search;
mod solution;
mod standing;
mod streams;
mod sudoku;
mod trace;
mod workbook;

pub use burr::{burr_problem, burr_problem_names, packing_is_burr_file};
pub use cards::Cards;
pub use loader::unpack;
pub use pack::{Packing, presets};
pub use problem::Problem;
pub use questions::Questions;
pub use reader::{Reader, reader_columns};
pub use search::Search;
pub use sudoku::{Sudoku, SudokuPuzzle};
pub use trace::Trace;
pub use workbook::{workbook_sheet, workbook_sheet_names};
