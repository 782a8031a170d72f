//! A problem as bytes, with every index kept. No file format will do, since names need not differ here.

use excover::{Bounds, ColorId, CostError, ItemId, ListRows, Penalty, Problem, ProblemBuilder, Use};
use serde::{Deserialize, Serialize};

use crate::failure::{Fallible, input};

/// The second version adds amounts, repeats, soft bounds and the rows of lists. A problem without them is written in the first.
const VERSION: u32 = 2;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize, Serialize)]
struct Pickled {
    version: u32,
    /// Each item's name, and its bounds if it is primary.
    items: Vec<(String, Option<(u32, u32)>)>,
    colors: Vec<String>,
    options: Vec<PickledOption>,
    /// For each option, if any has amounts or repeats.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    amounts_and_repeats: Vec<(Vec<u32>, u32)>,
    /// For each item, if any has soft bounds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    prices: Vec<[Option<String>; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rows: Option<ListRows>,
}

/// The items, the places among them that have a colour with that colour, the name and the cost, which is
/// empty if it is unknown.
#[derive(Deserialize, Serialize)]
struct PickledOption(Vec<usize>, Vec<(usize, usize)>, Option<String>, String);

/// The names of the colours, up to the last that is used.
pub fn color_names(problem: &Problem) -> Vec<String> {
    let last = problem.options().flat_map(|option| problem.uses(option)).filter_map(|used| used.color).max();
    (0..last.map_or(0, |last| last.index() + 1)).map(|color| problem.color_name(ColorId::new(color)).into()).collect()
}

/// The prices of a unit under and over an item's bounds, from their texts.
pub fn penalty(prices: [Option<String>; 2]) -> Result<Penalty, CostError> {
    let [under, over] = prices.map(|price| price.map(|price| price.parse()).transpose());
    Ok(Penalty { under: under?, over: over? })
}

pub fn dump(problem: &Problem) -> Vec<u8> {
    let item = |item| {
        let Bounds { min, max } = problem.soft_bounds(item).0;
        (problem.item_name(item).into(), problem.is_primary(item).then_some((min, max)))
    };
    let option = |option| {
        let colored = problem.uses(option).enumerate().filter_map(|(place, used)| Some((place, used.color?.index())));
        let (items, name) = (problem.uses(option).map(|used| used.item.index()), problem.option_name(option));
        let cost = if problem.knows_costs(&[option]) { problem.cost(option).to_string() } else { String::new() };
        PickledOption(items.collect(), colored.collect(), name.map(Into::into), cost)
    };
    let (items, options) = (problem.items().map(item).collect(), problem.options().map(option).collect());
    let prices = |item| problem.soft_bounds(item).1;
    let texts = |penalty: Penalty| [penalty.under, penalty.over].map(|price| price.map(|price| price.to_string()));
    let prices = problem.items().filter(|_| problem.has_soft_bounds()).map(prices).map(texts).collect();
    let rows = problem.list_rows().cloned();
    let version = if problem.has_amounts() || problem.has_repeats() || problem.has_soft_bounds() || rows.is_some() {
        VERSION
    } else {
        1
    };
    let numbers = |option| (problem.amounts(option).collect(), problem.stated_repeats(option));
    let amounts_and_repeats = problem.options().filter(|_| version > 1).map(numbers).collect();
    serde_json::to_vec(&Pickled {
        version,
        items,
        colors: color_names(problem),
        options,
        amounts_and_repeats,
        prices,
        rows,
    })
    .expect("every field is a JSON value")
}

pub fn load(bytes: &[u8]) -> Fallible<Problem> {
    let damaged = |why: &dyn std::fmt::Display| input(format!("the pickled problem is damaged: {why}"));
    let Header { version } = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    if version > VERSION {
        return Err(input(format!("the problem was pickled in format {version}, which needs a later excover")));
    }
    let Pickled { items, colors, options, amounts_and_repeats, prices, rows, .. } =
        serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    let mut builder = ProblemBuilder::new();
    rows.into_iter().for_each(|rows| builder.set_list_rows(rows));
    let mut prices = prices.into_iter();
    for (name, bounds) in items {
        let penalty = penalty(prices.next().unwrap_or_default()).map_err(|error| damaged(&error))?;
        match bounds {
            Some((min, max)) => builder.soft(name, Bounds::new(min, max), penalty).map_err(|error| damaged(&error))?,
            None => builder.secondary(name),
        };
    }
    colors.into_iter().for_each(|name| _ = builder.color(name));
    let mut amounts_and_repeats = amounts_and_repeats.into_iter();
    for PickledOption(items, colored, name, cost) in options {
        let mut uses: Vec<Use> = items.into_iter().map(|item| ItemId::new(item).into()).collect();
        for (place, color) in colored {
            uses.get_mut(place).ok_or_else(|| damaged(&"a colour has no item"))?.color = Some(ColorId::new(color));
        }
        let (amounts, repeats) = amounts_and_repeats.next().unwrap_or((Vec::new(), 1));
        let uses = uses.into_iter().zip(amounts.into_iter().chain(std::iter::repeat(1)));
        let option = builder.option_with_amounts(uses).map_err(|error| damaged(&error))?;
        builder.set_repeats(option, repeats).map_err(|error| damaged(&error))?;
        if cost.is_empty() {
            builder.set_cost_unknown(option);
        } else {
            builder
                .set_cost(option, cost.parse().map_err(|error| damaged(&error))?)
                .map_err(|error| damaged(&error))?;
        }
        name.into_iter().for_each(|name| builder.set_name(option, name));
    }
    Ok(builder.build())
}
