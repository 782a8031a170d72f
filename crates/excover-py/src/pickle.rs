//! A problem as bytes, with every index kept. No file format will do, since names need not differ here.

use excover::{Bounds, ColorId, ItemId, Problem, ProblemBuilder, Use};
use serde::{Deserialize, Serialize};

use crate::failure::{Fallible, input};

const VERSION: u32 = 1;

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

pub fn dump(problem: &Problem) -> Vec<u8> {
    let item = |item| {
        let Bounds { min, max } = problem.bounds(item);
        (problem.item_name(item).into(), problem.is_primary(item).then_some((min, max)))
    };
    let option = |option| {
        let colored = problem.uses(option).enumerate().filter_map(|(place, used)| Some((place, used.color?.index())));
        let (items, name) = (problem.uses(option).map(|used| used.item.index()), problem.option_name(option));
        let cost = if problem.knows_costs(&[option]) { problem.cost(option).to_string() } else { String::new() };
        PickledOption(items.collect(), colored.collect(), name.map(Into::into), cost)
    };
    let (items, options) = (problem.items().map(item).collect(), problem.options().map(option).collect());
    serde_json::to_vec(&Pickled { version: VERSION, items, colors: color_names(problem), options })
        .expect("every field is a JSON value")
}

pub fn load(bytes: &[u8]) -> Fallible<Problem> {
    let damaged = |why: &dyn std::fmt::Display| input(format!("the pickled problem is damaged: {why}"));
    let Header { version } = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    if version != VERSION {
        return Err(input(format!("the problem was pickled in format {version}, which needs a later excover")));
    }
    let Pickled { items, colors, options, .. } = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
    let mut builder = ProblemBuilder::new();
    for (name, bounds) in items {
        match bounds {
            Some((min, max)) => builder.bounded(name, Bounds::new(min, max)).map_err(|error| damaged(&error))?,
            None => builder.secondary(name),
        };
    }
    colors.into_iter().for_each(|name| _ = builder.color(name));
    for PickledOption(items, colored, name, cost) in options {
        let mut uses: Vec<Use> = items.into_iter().map(|item| ItemId::new(item).into()).collect();
        for (place, color) in colored {
            uses.get_mut(place).ok_or_else(|| damaged(&"a colour has no item"))?.color = Some(ColorId::new(color));
        }
        let option = builder.option(uses).map_err(|error| damaged(&error))?;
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
