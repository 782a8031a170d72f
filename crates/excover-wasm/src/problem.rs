//! What can be said of an exact cover problem without a search.

use excover::format::{Diagnostic, Parsed};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::Trace;
use crate::matrix::Matrix;
use crate::reply::{Remark, json};
use crate::solution::has_costs;

/// A problem that was read.
#[wasm_bindgen]
pub struct Problem {
    pub(crate) problem: excover::Problem,
    warnings: Vec<Diagnostic>,
    /// The error for a question that needs every cost.
    pub(crate) unknown_cost: Option<Diagnostic>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'a> {
    primary: usize,
    secondary: usize,
    options: usize,
    warnings: Vec<Remark>,
    starved: Vec<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_costs: bool,
}

impl Problem {
    pub(crate) fn new(Parsed { problem, warnings, unknown_cost }: Parsed) -> Self {
        Self { problem, warnings, unknown_cost }
    }
}

#[wasm_bindgen]
impl Problem {
    /// Its size, and what is odd about it.
    pub fn summary(&self) -> String {
        let problem = &self.problem;
        let primary = problem.items().filter(|&item| problem.is_primary(item)).count();
        json(&Summary {
            primary,
            secondary: problem.item_count() - primary,
            options: problem.option_count(),
            warnings: self.warnings.iter().cloned().map(Remark::from).collect(),
            starved: problem.starved_items(&[]).into_iter().map(|(item, _)| problem.item_name(item)).collect(),
            has_costs: has_costs(problem),
        })
    }

    /// Its items and options.
    pub fn matrix(&self) -> String {
        json(&Matrix::new(&self.problem, |_| None))
    }

    /// Begins to watch the `links` engine search it.
    pub fn trace(&self) -> Trace {
        Trace::new(&self.problem)
    }
}
