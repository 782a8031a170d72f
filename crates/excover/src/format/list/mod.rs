//! Reading a problem from a list: an option a row, whose items are the values in some of its columns.
//!
//! Each *rule* makes the items of one column or of a combination of columns. It comes from an [`Each`], from a table of
//! bounds, or from both, and then the table overrides the `Each`.

mod bounds;
mod each;
mod header;
mod hint;
mod rule;

use bounds::{BoundsTable, RuleBounds};
pub use each::Each;
pub(super) use hint::missing_rules;
pub use hint::{ListHint, headings, list_hint};
use rule::Rule;
use rustc_hash::{FxHashMap, FxHashSet};

use super::diagnostic::{flag, quoted_list};
use super::names::ProblemReader;
use super::option_cells::{OptionCells, repeats_column};
use super::table::{Headed, Row, Sheet, columns_headed};
use super::{Diagnostic, Parsed, TableError, TableOptions};
use crate::{Bounds, ListRows};

/// The values in a cell that may hold several.
fn split(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([',', ';', '|', '\n', '\r']).map(str::trim).filter(|value| !value.is_empty())
}

pub(super) fn read(sheet: &Sheet<'_>, bounds: &[Sheet<'_>], options: &TableOptions) -> Result<Parsed, TableError> {
    let in_table = |table: usize| move |diagnostic| TableError { table, diagnostic };
    let tables = bounds.iter().zip(1..).map(|(sheet, number)| BoundsTable::new(sheet).map_err(in_table(number)));
    let tables = tables.collect::<Result<Vec<_>, _>>()?;
    let list = find_list(sheet, &tables, options)?;
    let rows = header::rows(&list)?;
    header::check_last_row(&list, &rows, options.reading.decimal)?;
    let mut reader = ProblemReader::new(list.table.text, options.reading);
    let mut given = Vec::new();
    for (table, number) in tables.iter().zip(1..) {
        let (rules, unread) = table.rules(&list, options.reading.decimal).map_err(in_table(number))?;
        given.extend(rules.into_iter().map(|rule| (number, rule)));
        if !unread.is_empty() {
            let warning = format!("these columns of the table of bounds are not read: {}", quoted_list(unread));
            reader.warnings.push(Diagnostic::of_file(warning));
        }
    }
    let mut rules = options.each.iter().map(|each| rule_of(&list, each)).collect::<Result<Vec<_>, _>>()?;
    for (number, bounds) in &given {
        add_bounds(&mut rules, bounds, *number, &tables)?;
    }
    let splits = split_columns(&list, &rules, options)?;
    for rule in &mut rules {
        rule.read_values(&list, &rows, &splits)?;
        rule.read_amounts(&list, &rows, options.reading.decimal)?;
        rule.check_bounded(&list, &rows)?;
        let unsplit = rule.columns.iter().find(|column| !splits.contains(column) && hint::is_split(&rows, **column));
        let unsplit = unsplit.map(|&column| unsplit_warning(&list, column));
        for warning in [unsplit, rule.find_lookalike(&list, &rows), rule.find_unlisted()].into_iter().flatten() {
            if !reader.warnings.contains(&warning) {
                reader.warnings.push(warning);
            }
        }
    }
    let names = item_names(&list, &rules);
    for (rule, names) in rules.iter().zip(&names) {
        for (item, name) in rule.items.iter().zip(names) {
            let (bounds, penalty) = rule.bounds(item).map_err(|why| match item.given {
                Some((_, table, row)) => in_table(table)(at_row(&tables[table - 1], row, why)),
                None => Diagnostic::of_file(why).into(),
            })?;
            reader.declare_soft(name.as_bytes(), list.header.place.as_bytes(), bounds, penalty)?;
        }
    }
    add_options(&list, &rows, &rules, &names, options, &mut reader)?;
    Ok(reader.finish())
}

fn unsplit_warning(list: &Headed<'_>, column: usize) -> Diagnostic {
    let help = format!("if its cells hold several values, add {}", flag("split", list.header.cell(column)));
    list.table.at(&list.header, column, "each cell of this column is read as one value").with_help(help)
}

fn at_row(table: &BoundsTable<'_>, row: usize, why: String) -> Diagnostic {
    table.table.table.text.at(table.rows[row].place, why)
}

/// The list, whose header is known by the headings that the options and the tables of bounds name.
fn find_list<'a>(
    sheet: &'a Sheet<'_>,
    tables: &[BoundsTable<'_>],
    options: &TableOptions,
) -> Result<Headed<'a>, Diagnostic> {
    if options.reading.header == Some(false) {
        return Err(Diagnostic::of_file("a list needs a header, since its rules name columns by their headings"));
    }
    let mut wanted: Vec<&str> = options.cost.as_deref().into_iter().collect();
    for each in &options.each {
        wanted.extend(each.columns.split('+').chain([&*each.columns]).chain(each.sum.as_deref()));
    }
    wanted.extend(tables.iter().flat_map(|table| table.table.header.filled()).map(|(_, heading)| heading));
    let found = |row: &Row<'_>| wanted.iter().filter(|heading| !columns_headed(row, heading).is_empty()).count();
    header::find(sheet.table()?, found)
}

fn rule_of<'r>(list: &Headed<'_>, each: &Each) -> Result<Rule<'r>, Diagnostic> {
    let mut columns = match &*each.columns {
        "" => Vec::new(),
        whole if list.header.filled().any(|(_, heading)| heading.eq_ignore_ascii_case(whole)) => {
            vec![list.column(whole)?]
        }
        joined => joined.split('+').map(|heading| list.column(heading)).collect::<Result<_, _>>()?,
    };
    columns.sort_unstable();
    columns.dedup();
    Ok(Rule::new(columns, each.sum.as_deref().map(|heading| list.column(heading)).transpose()?, Some(each.limits)))
}

/// Gives the first rule about the same columns the bounds in the table with this `number`, or adds a rule for them.
fn add_bounds<'r>(
    rules: &mut Vec<Rule<'r>>,
    bounds: &'r RuleBounds,
    number: usize,
    tables: &[BoundsTable<'_>],
) -> Result<(), TableError> {
    let place = rules.iter().position(|rule| rule.columns == bounds.columns && rule.sum == bounds.sum);
    let place = place.unwrap_or_else(|| {
        rules.push(Rule::new(bounds.columns.clone(), bounds.sum, None));
        rules.len() - 1
    });
    let rule = &mut rules[place];
    for (row, (values, limits)) in bounds.entries.iter().enumerate() {
        let item = rule.item(&values.iter().map(String::as_str).collect::<Vec<_>>());
        if rule.items[item].given.replace((*limits, number, row)).is_some() {
            let diagnostic = at_row(&tables[number - 1], row, format!("`{}` has bounds already", values.join("+")));
            return Err(TableError { table: number, diagnostic });
        }
    }
    Ok(())
}

fn split_columns(list: &Headed<'_>, rules: &[Rule<'_>], options: &TableOptions) -> Result<Vec<usize>, Diagnostic> {
    let column = |heading: &String| match list.column(heading)? {
        column if rules.iter().any(|rule| rule.columns.contains(&column)) => Ok(column),
        column => Err(list
            .table
            .at(&list.header, column, format!("`{heading}` is split, but no rule is about its values"))
            .with_help(format!("add {}", flag("each", &format!("{heading}=1"))))),
    };
    options.split.iter().map(column).collect()
}

/// A different name for each item of each rule. A value stands for itself, unless it has no letter or is in several
/// columns.
fn item_names(list: &Headed<'_>, rules: &[Rule<'_>]) -> Vec<Vec<String>> {
    let names_of = |rule: &Rule<'_>, with_heading| -> Vec<String> {
        rule.items.iter().map(|item| rule.name(list, item, with_heading)).collect()
    };
    let mut names: Vec<_> = rules.iter().map(|rule| names_of(rule, false)).collect();
    let (mut owners, mut needs_heading) = (FxHashMap::default(), vec![false; rules.len()]);
    for (index, rule) in rules.iter().enumerate() {
        for (item, name) in rule.items.iter().zip(&names[index]) {
            needs_heading[index] |= !item.values.iter().any(|value| value.contains(char::is_alphabetic));
            let owner = *owners.entry(name).or_insert(index);
            if rules[owner].columns != rule.columns {
                needs_heading[owner] = true;
                needs_heading[index] = true;
            }
        }
    }
    let mut taken = FxHashSet::default();
    for ((rule, names), needs_heading) in rules.iter().zip(&mut names).zip(needs_heading) {
        if needs_heading {
            *names = names_of(rule, true);
        }
        for name in names {
            let (plain, mut copy) = (name.clone(), 1);
            while !taken.insert(name.clone()) {
                copy += 1;
                *name = format!("{plain}({copy})");
            }
        }
    }
    names
}

/// Declares an item without bounds for the rows that count for no rule, since an option without an item is in no solution.
fn declare_other_rows(list: &Headed<'_>, reader: &mut ProblemReader<'_>) -> Result<String, Diagnostic> {
    let mut name = String::from("other-rows");
    while reader.is_declared(name.as_bytes()) {
        name.push('\'');
    }
    reader.declare(name.as_bytes(), list.header.place.as_bytes(), Some(Bounds::at_least(0)))?;
    Ok(name)
}

fn add_options<'a>(
    list: &Headed<'a>,
    rows: &[Row<'a>],
    rules: &[Rule<'_>],
    item_names: &[Vec<String>],
    options: &TableOptions,
    reader: &mut ProblemReader<'a>,
) -> Result<(), Diagnostic> {
    let is_in_a_rule =
        |column: &usize| rules.iter().any(|rule| rule.columns.contains(column) || rule.sum == Some(*column));
    let repeats = match &options.repeats {
        Some(heading) => Some(list.column(heading)?),
        None => repeats_column(&list.header).filter(|column| !is_in_a_rule(column)),
    };
    let mut cells =
        OptionCells::new(list, list.cost_column(options.cost.as_deref())?, repeats, options.reading.decimal);
    rows.iter().for_each(|row| cells.see(row));
    let columns: Vec<usize> = list.header.filled().map(|(column, _)| column).collect();
    let headings = columns.iter().map(|&column| list.header.cell(column).into()).collect();
    let mut kept = ListRows::new(headings, columns.iter().position(|&column| cells.cost == Some(column)));
    let mut naming = columns.clone();
    naming.retain(|&column| !cells.has_column(column) && rules.iter().all(|rule| rule.sum != Some(column)));
    // A first column that tells the rows apart is a column of names.
    let mut seen = FxHashSet::default();
    if naming
        .first()
        .is_some_and(|&first| rows.iter().all(|row| !row.cell(first).is_empty() && seen.insert(row.cell(first))))
    {
        naming.truncate(1);
    }
    let mut uses: Vec<_> = rules.iter().map(|rule| rule.uses.iter().peekable()).collect();
    let mut other_rows = None;
    for (index, row) in rows.iter().enumerate() {
        let mut has_item = false;
        for ((rule, names), uses) in rules.iter().zip(item_names).zip(&mut uses) {
            let amount = rule.amounts.get(index).copied().unwrap_or(1);
            while let Some(&(_, item)) = uses.next_if(|(own, _)| *own == index) {
                if amount > 0 {
                    reader.add_amount(names[item].as_bytes(), row.place.as_bytes(), amount)?;
                    has_item = true;
                }
            }
        }
        if !has_item {
            let name = other_rows.get_or_insert_with(|| declare_other_rows(list, reader)).clone()?;
            reader.add_use(name.as_bytes(), row.place.as_bytes(), None)?;
        }
        let option = cells.end_option(list, row, reader)?;
        let name: Vec<_> = naming.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty()).collect();
        if !name.is_empty() {
            reader.builder.set_name(option, name.join(", "));
        }
        kept.push(columns.iter().map(|&column| row.cell(column)));
    }
    reader.builder.set_list_rows(kept);
    Ok(())
}
