//! One rule of a list: the items that it makes of the values in some columns, and what each row adds to them.

use rustc_hash::FxHashMap;

use super::each::Limits;
use super::split;
use crate::format::diagnostic::{flag, quoted_list};
use crate::format::names::suggest;
use crate::format::option_cells::mark;
use crate::format::table::{Headed, NumberColumn, Row};
use crate::format::{DecimalMark, Diagnostic};
use crate::{Bounds, Cost, MAX_AMOUNT, Penalty};

/// The most combinations of values in one row. Without a limit, a few split cells could ask for billions of items.
const MOST_COMBINATIONS: usize = 10_000;

/// One value, or one combination of values.
pub(super) struct Item<'r> {
    pub values: Vec<&'r str>,
    /// What a table of bounds says of it, with the number of that table and the index of its row.
    pub given: Option<(Limits, usize, usize)>,
    /// The index of the first row of the list that has it.
    pub first_row: Option<usize>,
}

pub(super) struct Rule<'r> {
    pub columns: Vec<usize>,
    pub sum: Option<usize>,
    /// The limits of the items that no table of bounds has.
    pub usual: Option<Limits>,
    pub items: Vec<Item<'r>>,
    by_values: FxHashMap<Vec<&'r str>, usize>,
    /// The index of a row and that of one of its items, in the order of the rows.
    pub uses: Vec<(usize, usize)>,
    /// What each row adds to its items, if a column is added up.
    pub amounts: Vec<u32>,
    /// Amounts and bounds are counted in units that have this many decimals.
    decimals: u32,
}

impl<'r> Rule<'r> {
    pub fn new(columns: Vec<usize>, sum: Option<usize>, usual: Option<Limits>) -> Self {
        let (items, by_values, uses, amounts) = Default::default();
        Self { columns, sum, usual, items, by_values, uses, amounts, decimals: 0 }
    }

    /// The index of the item with these values, which is added if it is new.
    pub fn item(&mut self, values: &[&'r str]) -> usize {
        self.by_values.get(values).copied().unwrap_or_else(|| {
            self.by_values.insert(values.to_vec(), self.items.len());
            self.items.push(Item { values: values.to_vec(), given: None, first_row: None });
            self.items.len() - 1
        })
    }

    /// Finds the items of every row.
    pub fn read_values<'a>(
        &mut self,
        list: &Headed<'a>,
        rows: &'r [Row<'a>],
        splits: &[usize],
    ) -> Result<(), Diagnostic> {
        let (mut choices, mut values) = (vec![Vec::new(); self.columns.len()], Vec::new());
        for (index, row) in rows.iter().enumerate() {
            for (&column, choice) in self.columns.iter().zip(&mut choices) {
                read_cell(list, row, column, splits.contains(&column), choice)?;
            }
            let combinations = choices.iter().fold(1, |product: usize, choice| product.saturating_mul(choice.len()));
            if combinations > MOST_COMBINATIONS && choices.len() > 1 {
                let why = format!("this row has more than {MOST_COMBINATIONS} combinations of values");
                return Err(list.bad_cell(row, self.columns[0], why));
            }
            for mut combination in 0..combinations {
                values.clear();
                for choice in &choices {
                    values.push(choice[combination % choice.len()]);
                    combination /= choice.len();
                }
                let item = self.item(&values);
                self.items[item].first_row.get_or_insert(index);
                self.uses.push((index, item));
            }
        }
        Ok(())
    }

    /// Reads the column that is added up, in units so small that all its cells and all bounds are whole.
    pub fn read_amounts<'a>(
        &mut self,
        list: &Headed<'a>,
        rows: &[Row<'a>],
        decimal: Option<DecimalMark>,
    ) -> Result<(), Diagnostic> {
        let Some(column) = self.sum else { return Ok(()) };
        if let Some(marks) = rows.iter().map(|row| mark(row.cell(column)).map(u32::from)).collect::<Option<Vec<_>>>() {
            return self.scale(list, rows, marks.into_iter().map(|mark| i64::from(mark).into()).collect());
        }
        let mut numbers = NumberColumn::new(list.table.separator, decimal);
        rows.iter().for_each(|row| numbers.see(row.cell(column)));
        let amount = |row: &Row<'a>| match row.cell(column) {
            "" => Err(list.bad_cell(row, column, "this amount is empty").with_help("write 0 if the row adds nothing")),
            _ => list.number(row, column, &numbers, "an amount"),
        };
        self.scale(list, rows, rows.iter().map(amount).collect::<Result<_, _>>()?)
    }

    fn scale<'a>(&mut self, list: &Headed<'a>, rows: &[Row<'a>], amounts: Vec<Cost>) -> Result<(), Diagnostic> {
        let limits = self.items.iter().filter_map(|item| Some(item.given?.0)).chain(self.usual);
        let decimals = amounts.iter().map(|amount| amount.decimals()).chain(limits.map(Limits::decimals));
        self.decimals = decimals.max().unwrap_or(0);
        for (row, amount) in rows.iter().zip(&amounts) {
            let bad_cell = |row, why: String| list.bad_cell(row, self.sum.unwrap_or_default(), why);
            let units = self.units(*amount).ok_or_else(|| {
                let finest = amounts.iter().position(|other| other.decimals() == self.decimals && self.decimals > 0);
                match finest {
                    _ if *amount < Cost::ZERO => bad_cell(row, "an amount can't be negative".into()),
                    Some(finest) => bad_cell(&rows[finest], "this amount has too many decimals to be added up".into())
                        .with_help("round the column, as with the spreadsheet's ROUND"),
                    None => bad_cell(row, format!("an amount is at most {}", self.largest())),
                }
            })?;
            self.amounts.push(units);
        }
        Ok(())
    }

    fn units(&self, number: Cost) -> Option<u32> {
        u32::try_from(number.units(self.decimals)?).ok().filter(|&units| units <= MAX_AMOUNT)
    }

    fn largest(&self) -> Cost {
        Cost::new(MAX_AMOUNT.into(), self.decimals)
    }

    /// The bounds and prices of an item, in the rule's units.
    pub fn bounds(&self, item: &Item<'_>) -> Result<(Bounds, Penalty), String> {
        let limits = item.given.map_or_else(Limits::default, |given| given.0).or(self.usual.unwrap_or_default());
        let (min, max) = (limits.min.unwrap_or_default(), limits.max.flatten());
        if let Some(max) = max.filter(|&max| max < min) {
            return Err(format!("the max {max} is below the min {min}"));
        }
        let units =
            |bound| self.units(bound).ok_or_else(|| format!("a bound is at most {}, not {bound}", self.largest()));
        let bounds = Bounds::new(units(min)?, max.map_or(Ok(Bounds::UNLIMITED), units)?);
        let of_unit = |price: Cost| Some(Cost::new(price.units(price.decimals())?, price.decimals() + self.decimals));
        Ok((
            bounds,
            Penalty { under: limits.penalty.under.and_then(of_unit), over: limits.penalty.over.and_then(of_unit) },
        ))
    }

    /// The headings of its columns, as in `Person+Day`.
    pub fn heading(&self, list: &Headed<'_>) -> String {
        self.columns.iter().map(|&column| list.header.cell(column)).collect::<Vec<_>>().join("+")
    }

    /// An item's name, as in `Ida+Mon` or `Hours of Ida`. `with_heading` it is as in `Day=3`.
    pub fn name(&self, list: &Headed<'_>, item: &Item<'_>, with_heading: bool) -> String {
        let values = match item.values.join("+") {
            _ if self.columns.is_empty() => "all rows".into(),
            values if with_heading => format!("{}={values}", self.heading(list)),
            values => values,
        };
        let unit = match self.decimals {
            0 => String::new(),
            1 => " in tenths".into(),
            2 => " in hundredths".into(),
            decimals => format!(" in units of {}", Cost::new(1, decimals)),
        };
        self.sum.map_or_else(|| values.clone(), |column| format!("{} of {values}{unit}", list.header.cell(column)))
    }

    /// Refuses a value that has no bounds.
    pub fn check_bounded<'a>(&self, list: &Headed<'a>, rows: &[Row<'a>]) -> Result<(), Diagnostic> {
        let unbounded = self.items.iter().find(|item| item.given.is_none() && self.usual.is_none());
        let Some(Item { values, first_row: Some(row), .. }) = unbounded else { return Ok(()) };
        let value = values.join("+");
        let sum = self.sum.map_or_else(String::new, |column| format!(",sum={}", list.header.cell(column)));
        let help = suggest(&value, self.unlisted().map(|item| item.values.join("+"))).unwrap_or_else(|| {
            format!(
                "add it there, or bound all such values, as with {}",
                flag("each", &format!("{}=0:{sum}", self.heading(list)))
            )
        });
        Err(list
            .bad_cell(&rows[*row], self.columns[0], format!("the table of bounds has no row for `{value}`"))
            .with_help(help))
    }

    /// The items that are in a table of bounds and in no row of the list.
    fn unlisted(&self) -> impl Iterator<Item = &Item<'r>> {
        self.items.iter().filter(|item| item.first_row.is_none())
    }

    /// A warning about those.
    pub fn find_unlisted(&self) -> Option<Diagnostic> {
        self.unlisted().next()?;
        let values = quoted_list(self.unlisted().map(|item| item.values.join("+")));
        Some(Diagnostic::of_file(format!("the table of bounds has {values}, but no row here does")))
    }

    /// A warning about the first value that differs from an earlier one only in how it is typed.
    pub fn find_lookalike<'a>(&self, list: &Headed<'a>, rows: &[Row<'a>]) -> Option<Diagnostic> {
        let (mut seen, mut seen_accents) = (FxHashMap::default(), FxHashMap::default());
        self.items.iter().find_map(|item| {
            let row = &rows[item.first_row?];
            let key: Vec<String> = item.values.iter().map(|value| plain_spelling(value)).collect();
            let is_composed = !key.iter().any(|value| value.contains(is_combining));
            let skeleton: Vec<String> = key.iter().map(|value| without_accented_letters(value)).collect();
            let other_form = seen_accents.insert(skeleton, (item, is_composed)).filter(|other| other.1 != is_composed);
            let earlier: &Item<'_> = seen.insert(key, item).or(other_form.map(|other| other.0))?;
            let place = item.values.iter().zip(&earlier.values).position(|(one, other)| one != other)?;
            let why = format!("`{}` and `{}` are read as different values", item.values[place], earlier.values[place]);
            Some(
                list.bad_cell(row, self.columns[place], why).with_help("if they are the same, copy one over the other"),
            )
        })
    }
}

/// A value in lower case, with narrow letters and single spaces, and without a full stop at its end.
fn plain_spelling(value: &str) -> String {
    let narrow = |letter: char| match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(letter) - 0xfee0) as u8),
        _ => letter,
    };
    let words: Vec<_> = value.trim_end_matches('.').split_whitespace().collect();
    words.join(" ").chars().map(narrow).flat_map(char::to_lowercase).collect()
}

/// Whether it is an accent that is stored apart from its letter, as some programs do.
fn is_combining(letter: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&letter)
}

/// What is the same whether accents are stored with their letters or apart from them.
fn without_accented_letters(value: &str) -> String {
    let followers = value.chars().skip(1).chain([' ']);
    let plain = |(letter, next): (char, char)| if letter.is_ascii() && !is_combining(next) { letter } else { '?' };
    value.chars().zip(followers).filter(|&(letter, _)| !is_combining(letter)).map(plain).collect()
}

/// Puts a cell's values in `values`.
fn read_cell<'a, 'r>(
    list: &Headed<'a>,
    row: &'r Row<'a>,
    column: usize,
    is_split: bool,
    values: &mut Vec<&'r str>,
) -> Result<(), Diagnostic> {
    values.clear();
    match list.table.value(row, column)? {
        "-" => {}
        cell if !is_split && !cell.is_empty() => values.push(cell),
        "" if !is_split => {
            let help = "fill it in, or write `-` if the row has no such value";
            return Err(list.bad_cell(row, column, "this cell is empty").with_help(help));
        }
        cell => values.extend(split(cell)),
    }
    Ok(())
}
