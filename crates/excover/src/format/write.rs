//! Writing a problem as DLX text or as JSON. Nothing is written unless all of it can be.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use serde_json::json;

use super::text::is_space;
use crate::problem::{Padded, printable};
use crate::{Bounds, Cost, ItemId, OptionId, Penalty, Problem, UnknownCost};

/// Why a problem was not written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The format can't say what the problem means.
    #[error("{0}")]
    Unwritable(String),
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<UnknownCost> for WriteError {
    fn from(unknown: UnknownCost) -> Self {
        Self::Unwritable(unknown.to_string())
    }
}

fn unwritable(why: String) -> Result<(), WriteError> {
    Err(WriteError::Unwritable(why))
}

/// Files tell items and colours apart by name alone.
fn check_names_differ(problem: &Problem) -> Result<(), WriteError> {
    let mut items = HashSet::new();
    if let Some(name) = problem.items().map(|item| problem.item_name(item)).find(|&name| !items.insert(name)) {
        return unwritable(format!("two items are named `{}`", printable(name)));
    }
    let mut colors = HashMap::new();
    for used in problem.options().flat_map(|option| problem.uses(option)) {
        if let Some(color) = used.color
            && *colors.entry((used.item, problem.color_name(color))).or_insert(color) != color
        {
            return unwritable(format!("two colours are named `{}`", printable(problem.color_name(color))));
        }
    }
    Ok(())
}

fn check_fits_dlx(problem: &Problem) -> Result<(), WriteError> {
    let is_word = |name: &str| !name.is_empty() && !name.bytes().any(|byte| is_space(byte) || byte == 0);
    if !problem.items().any(|item| problem.is_primary(item)) {
        return unwritable("DLX text can't hold a problem with no primary item".into());
    }
    for name in problem.items().map(|item| problem.item_name(item)) {
        if !is_word(name) || name.contains([':', '|']) || name.starts_with('\u{feff}') {
            let why = "a name there is one word without `:` or `|`";
            return unwritable(format!("DLX text can't hold the item `{}`: {why}", printable(name)));
        }
    }
    for option in problem.options() {
        if problem.uses(option).len() == 0 {
            return unwritable(format!("DLX text can't hold option {}, which has no items", option.number()));
        }
        let mut colors = problem.uses(option).filter_map(|used| used.color).map(|color| problem.color_name(color));
        if let Some(name) = colors.find(|name| !is_word(name)) {
            return unwritable(format!("DLX text can't hold the colour `{}`: it must be one word", printable(name)));
        }
    }
    check_names_differ(problem)
}

/// The problem for a format that has costs, but neither unknown ones nor prices for bounds.
pub(super) fn with_plain_costs(problem: &Problem) -> Result<Problem, WriteError> {
    problem.require_costs()?;
    if !problem.has_soft_bounds() {
        return Ok(problem.clone());
    }
    Ok(Padded::new(problem, crate::Objective::LeastCost, true)
        .map_err(|error| WriteError::Unwritable(error.to_string()))?
        .problem)
}

/// Writes DLX text. An option's name becomes a comment above it, and soft bounds become further items and options.
pub fn write_dlx(problem: &Problem, mut out: impl Write) -> Result<(), WriteError> {
    let problem = &with_plain_costs(problem)?;
    check_fits_dlx(problem)?;
    let (primary, secondary): (Vec<_>, Vec<_>) = problem.items().partition(|&item| problem.is_primary(item));
    let weighted = problem.matrix().weighted();
    let declare = |&item: &ItemId| match (problem.bounds(item), problem.item_name(item)) {
        // Without its bound, such a name could start a comment, and an item could take no amounts.
        (Bounds::ONCE, name) if !name.starts_with("//") && !weighted[item.index()] => name.to_string(),
        (Bounds { min, max: Bounds::UNLIMITED }, name) => format!("{min}:|{name}"),
        (Bounds { min, max }, name) if min == max => format!("{min}|{name}"),
        (Bounds { min, max }, name) => format!("{min}:{max}|{name}"),
    };
    write!(out, "{}", primary.iter().map(declare).collect::<Vec<_>>().join(" "))?;
    for (place, &item) in secondary.iter().enumerate() {
        write!(out, "{} {}", if place == 0 { " |" } else { "" }, problem.item_name(item))?;
    }
    writeln!(out)?;
    for option in problem.options() {
        if let Some(name) = problem.option_name(option) {
            writeln!(out, "| {}", printable(name))?;
        }
        out.write_all(problem.join_items(option, " ").as_bytes())?;
        match problem.stated_repeats(option) {
            1 => {}
            Bounds::UNLIMITED => write!(out, " |*")?,
            times => write!(out, " |*{times}")?,
        }
        match problem.cost(option) {
            Cost::ZERO => writeln!(out)?,
            cost => writeln!(out, " |{cost}")?,
        }
    }
    Ok(())
}

/// Writes JSON, an option a line.
pub fn write_json(problem: &Problem, mut out: impl Write) -> Result<(), WriteError> {
    check_names_differ(problem)?;
    let declare = |item: ItemId| {
        let ((bounds, penalty), name) = (problem.soft_bounds(item), json!(problem.item_name(item)));
        if !problem.is_primary(item) || (bounds, penalty) == (Bounds::ONCE, Penalty::default()) {
            return name.to_string();
        }
        let max = json!((bounds.max != Bounds::UNLIMITED).then_some(bounds.max));
        let prices = [("under", penalty.under), ("over", penalty.over)];
        let prices: String =
            prices.iter().filter_map(|&(side, price)| Some(format!(r#", "{side}": {}"#, price?))).collect();
        format!(r#"{{"name": {name}, "min": {}, "max": {max}{prices}}}"#, bounds.min)
    };
    let items = |primary| list(problem.items().filter(|&item| problem.is_primary(item) == primary).map(declare));
    write!(out, "{{\n  \"primary\": [{}],\n  \"secondary\": [{}],\n  \"options\": [", items(true), items(false))?;
    for option in problem.options() {
        write!(out, "{}\n    {}", if option.index() == 0 { "" } else { "," }, option_json(problem, option))?;
    }
    Ok(writeln!(out, "\n  ]\n}}")?)
}

fn option_json(problem: &Problem, option: OptionId) -> String {
    let name = |item| json!(problem.item_name(item));
    let uses = problem.uses(option).zip(problem.amounts(option));
    let plain = uses.clone().filter(|&(used, amount)| used.color.is_none() && amount == 1);
    let items = list(plain.map(|(used, _)| name(used.item).to_string()));
    let amounts = list(uses.filter(|used| used.1 > 1).map(|(used, amount)| format!("{}: {amount}", name(used.item))));
    let colors = list(problem.uses(option).filter_map(|used| {
        used.color.map(|color| format!("{}: {}", name(used.item), json!(problem.color_name(color))))
    }));
    let members = [
        problem.option_name(option).map(|name| format!("\"name\": {}", json!(name))),
        Some(format!("\"items\": [{items}]")),
        (!colors.is_empty()).then(|| format!("\"colors\": {{{colors}}}")),
        (!amounts.is_empty()).then(|| format!("\"amounts\": {{{amounts}}}")),
        match problem.stated_repeats(option) {
            1 => None,
            Bounds::UNLIMITED => Some(r#""repeats": "*""#.into()),
            times => Some(format!("\"repeats\": {times}")),
        },
        match problem.cost(option) {
            _ if !problem.knows_costs(&[option]) => Some("\"cost\": null".into()),
            Cost::ZERO => None,
            cost => Some(format!("\"cost\": {cost}")),
        },
    ];
    match members {
        [None, _, None, None, None, None] => format!("[{items}]"),
        _ => format!("{{{}}}", list(members.into_iter().flatten())),
    }
}

fn list(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
