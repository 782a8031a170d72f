//! Answers and errors on their way to JavaScript.

use std::fmt::Display;

use excover::format::Diagnostic;
use excover_puzzles::{Invalid, sudoku};
use serde::Serialize;
use wasm_bindgen::JsValue;

pub type Reply<T> = Result<T, Remark>;

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("answers are plain data")
}

/// An error or a warning.
#[derive(Debug, Default, Serialize)]
pub struct Remark {
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<usize>,
}

impl Remark {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }

    /// The same about the table of bounds with this index, if there is one.
    pub fn in_bounds(self, bounds: Option<usize>) -> Self {
        Self { bounds, ..self }
    }
}

impl From<Diagnostic> for Remark {
    fn from(diagnostic: Diagnostic) -> Self {
        let Diagnostic { message, line, column, help, .. } = diagnostic.respell_flags(property);
        Self { message, line: (line > 0).then_some(line), column: (line > 0).then_some(column), help, bounds: None }
    }
}

/// A flag of the command as a property of a `ProblemFile`. A flag that is given several times has a value a line.
fn property(flag: &str, value: &str) -> String {
    match flag {
        "header" => format!("header: {}", value == "yes"),
        "empty-cost" => format!("emptyCost: {value}"),
        "each" | "split" => {
            let values: Vec<_> = value.lines().map(|one| json(&one)).collect();
            format!("{flag}: [{}]", values.join(", "))
        }
        _ => format!("{flag}: {}", json(&value)),
    }
}

macro_rules! without_a_place {
    ($($error:ty),*) => {$(
        impl From<$error> for Remark {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )*};
}

without_a_place!(excover::Error, Invalid, sudoku::Error, sudoku::ReadError);

impl From<Remark> for JsValue {
    fn from(remark: Remark) -> Self {
        json(&remark).into()
    }
}
