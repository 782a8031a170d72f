//! The steps of the `links` engine.

use excover::{Event, ItemId, OptionId, Problem};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::matrix::Matrix;
use crate::reply::json;

/// A search with dancing links that is being watched.
#[wasm_bindgen]
pub struct Trace {
    problem: Problem,
    events: excover::Trace,
}

#[derive(Default, Serialize)]
struct Step<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    option: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    color: Option<&'a str>,
}

impl<'a> Step<'a> {
    fn new(problem: &'a Problem, event: Event) -> Self {
        let of_item = |kind, item: ItemId| Self { kind, item: Some(item.index()), ..Self::default() };
        let of_option = |kind, option: OptionId| Self { kind, option: Some(option.index()), ..Self::default() };
        match event {
            Event::Choose { item, options } => Self { count: Some(options), ..of_item("choose", item) },
            Event::DeadEnd(item) => of_item("deadEnd", item),
            Event::Solution => Self { kind: "solution", ..Self::default() },
            Event::Take(option) => of_option("take", option),
            Event::Untake(option) => of_option("untake", option),
            Event::Ban(option) => of_option("ban", option),
            Event::Need { item, need } => Self { count: Some(need), ..of_item("need", item) },
            Event::Close(item) => of_item("close", item),
            Event::Reopen(item) => of_item("reopen", item),
            Event::Cover(item) => of_item("cover", item),
            Event::Uncover(item) => of_item("uncover", item),
            Event::Purify(item, color) => Self { color: Some(problem.color_name(color)), ..of_item("purify", item) },
            Event::Unpurify(item, color) => {
                Self { color: Some(problem.color_name(color)), ..of_item("unpurify", item) }
            }
            Event::Unlink(option, item) => Self { option: Some(option.index()), ..of_item("unlink", item) },
            Event::Relink(option, item) => Self { option: Some(option.index()), ..of_item("relink", item) },
        }
    }
}

impl Trace {
    pub(crate) fn new(problem: &Problem) -> Self {
        let events = excover::Trace::new(problem, &[]);
        Self { problem: events.problem().clone(), events }
    }
}

#[wasm_bindgen]
impl Trace {
    /// The items and options that the steps are about.
    pub fn matrix(&self) -> String {
        json(&Matrix::new(&self.problem, |option| Some(self.events.number(option))))
    }

    /// The next steps, at most so many. There are none when the search is over.
    pub fn steps(&mut self, most: usize) -> String {
        let steps: Vec<_> = self.events.by_ref().take(most).map(|event| Step::new(&self.problem, event)).collect();
        json(&steps)
    }
}
