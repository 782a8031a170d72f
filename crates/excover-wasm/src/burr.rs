//! The `.xmpuzzle` files of BurrTools.

use excover_puzzles::pack::burrtools::{self, BurrFile};
use wasm_bindgen::prelude::*;

use crate::reply::{Reply, json};

/// Whether a packing file that starts with these bytes is BurrTools', and not TOML.
#[wasm_bindgen]
pub fn packing_is_burr_file(start: &[u8]) -> bool {
    burrtools::is_burr_file(start)
}

/// The name of each problem of a file.
#[wasm_bindgen]
pub fn burr_problem_names(file: &[u8]) -> Reply<String> {
    Ok(json(&BurrFile::read(file)?.problem_names()))
}

/// The problem with this number, from 1: its TOML, its name, and what its user should be told.
#[wasm_bindgen]
pub fn burr_problem(file: &[u8], number: usize) -> Reply<String> {
    let file = BurrFile::read(file)?;
    let toml = file.problem(number)?.spec()?.to_toml();
    Ok(json(&[&toml, file.problem_names()[number - 1], burrtools::NOTICE]))
}
