//! Writing a problem as a table of options.

use crate::format::table::{Cell, MOST_CELLS, OutputSheet, Separator, Sheet, unambiguous, without_apostrophe};
use crate::format::{TableOptions, WriteError};
use crate::{Bounds, Cost, ItemId, OptionId, Penalty, Problem};

/// The problem as a table with a column for each item. A secondary item becomes one that is covered at most once.
///
/// It is refused if it has colours, or if the table would be read as another problem.
pub fn problem_sheet(problem: &Problem) -> Result<OutputSheet, WriteError> {
    let refuse = |why: String| Err(WriteError::Unwritable(format!("a table can't hold {why}: write JSON instead")));
    if problem.options().flat_map(|option| problem.uses(option)).any(|used| used.color.is_some()) {
        return refuse("colours".into());
    }
    if let Some(option) = problem.idle_options().iter().find(|&&option| problem.uses(option).len() > 0) {
        return refuse(format!("option {}, which has no primary item", option.number()));
    }
    if problem.item_count() as u64 * problem.option_count() as u64 > MOST_CELLS {
        return refuse(format!("more than {MOST_CELLS} cells"));
    }
    let sheet = sheet_of(problem);
    let mut text = Vec::new();
    sheet.write_csv(Separator::COMMA, &mut text)?;
    match super::read(
        Sheet::of_text(&text).table_cut_at(Separator::COMMA).map_err(unreadable)?,
        &TableOptions::default(),
    ) {
        Ok(read) if means_the_same(problem, &read.problem) => Ok(sheet),
        Ok(_) => refuse("this problem, since a name in it would be taken for a heading or a row of bounds".into()),
        Err(error) => Err(unreadable(error)),
    }
}

fn unreadable(error: crate::format::Diagnostic) -> WriteError {
    WriteError::Unwritable(format!("as a table this problem would be refused ({}): write JSON instead", error.message))
}

fn number(cost: Cost) -> Cell {
    Cell::copied(unambiguous(cost.to_string()))
}

fn sheet_of(problem: &Problem) -> OutputSheet {
    let own_columns = &["option", "cost", "repeats"][..2 + usize::from(problem.has_repeats())];
    let headings = own_columns.iter().copied().chain(problem.items().map(|item| problem.item_name(item)));
    let mut sheet = OutputSheet { frozen_columns: 1, ..OutputSheet::new("Problem", headings.map(Cell::copied)) };
    let max = |max: u32| if max == Bounds::UNLIMITED { "any".into() } else { max.into() };
    type CellOfItem<'a> = &'a dyn Fn((Bounds, Penalty)) -> Cell;
    let bound_rows: [(&str, CellOfItem<'_>); 4] = [
        ("min", &|(bounds, _)| bounds.min.into()),
        ("max", &|(bounds, _)| max(bounds.max)),
        ("price under", &|(_, penalty)| penalty.under.map(number).unwrap_or_default()),
        ("price over", &|(_, penalty)| penalty.over.map(number).unwrap_or_default()),
    ];
    for (label, cell) in &bound_rows[..if problem.has_soft_bounds() { 4 } else { 2 }] {
        let mut row = vec![Cell::default(); own_columns.len()];
        row[0] = (*label).into();
        sheet.push(row.into_iter().chain(problem.items().map(|item| cell(problem.soft_bounds(item)))));
    }
    for option in problem.options() {
        let mut row = vec![Cell::default(); own_columns.len() + problem.item_count()];
        row[0] = Cell::copied(problem.option_name(option).unwrap_or_default());
        if problem.knows_costs(&[option]) {
            row[1] = number(problem.cost(option));
        }
        if problem.has_repeats() {
            row[2] = match problem.stated_repeats(option) {
                Bounds::UNLIMITED => "any".into(),
                times => times.into(),
            };
        }
        for (used, amount) in problem.uses(option).zip(problem.amounts(option)) {
            row[own_columns.len() + used.item.index()] = if amount == 1 { "x".into() } else { amount.into() };
        }
        sheet.push(row);
    }
    sheet
}

fn means_the_same(problem: &Problem, read: &Problem) -> bool {
    let is_same_item = |item: ItemId| {
        problem.soft_bounds(item) == read.soft_bounds(item)
            && [read.item_name(item), without_apostrophe(read.item_name(item))].contains(&problem.item_name(item))
    };
    let terms = |problem: &Problem, option: OptionId| {
        let mut uses: Vec<_> = problem.uses(option).map(|used| used.item).zip(problem.amounts(option)).collect();
        uses.sort_unstable();
        (uses, problem.cost(option), problem.repeats(option))
    };
    (problem.item_count(), problem.option_count()) == (read.item_count(), read.option_count())
        && problem.items().all(is_same_item)
        && problem.options().all(|option| terms(problem, option) == terms(read, option))
}
