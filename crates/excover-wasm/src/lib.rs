//! The WebAssembly module inside the npm package, whose TypeScript in `web/package` is the public interface.
//!
//! Whatever has structure crosses the border as JSON, errors too. Searches work a slice at a time, so that JavaScript
//! keeps the clock and the event loop.

mod pack;
mod problem;
mod reply;
mod search;
mod sudoku;
mod trace;

pub use pack::{Packing, presets};
pub use problem::Problem;
pub use search::Search;
pub use sudoku::Sudoku;
pub use trace::Trace;
