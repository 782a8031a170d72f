//! A problem's items and options, as JavaScript is given them.

use excover::{Bounds, OptionId, Problem};
use serde::Serialize;

#[derive(Serialize)]
pub struct Matrix<'a> {
    items: Vec<Item<'a>>,
    options: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    name: &'a str,
    primary: bool,
    min: u32,
    max: Option<u32>,
}

#[derive(Serialize)]
struct Row<'a> {
    label: String,
    items: Vec<usize>,
    colors: Vec<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    amounts: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<String>,
}

impl<'a> Matrix<'a> {
    /// `number` gives the number by which people know an option, if that is to be said.
    pub fn new(problem: &'a Problem, number: impl Fn(OptionId) -> Option<String>) -> Self {
        let item = |item| {
            let Bounds { min, max } = problem.bounds(item);
            let max = (max != Bounds::UNLIMITED).then_some(max);
            Item { name: problem.item_name(item), primary: problem.is_primary(item), min, max }
        };
        let row = |option| Row {
            label: problem.describe(option).to_string(),
            items: problem.uses(option).map(|used| used.item.index()).collect(),
            colors: problem.uses(option).map(|used| used.color.map(|color| problem.color_name(color))).collect(),
            amounts: problem.amounts(option).any(|amount| amount != 1).then(|| problem.amounts(option).collect()),
            repeats: Some(problem.repeats(option)).filter(|&times| times != 1),
            number: number(option),
        };
        Self { items: problem.items().map(item).collect(), options: problem.options().map(row).collect() }
    }
}
