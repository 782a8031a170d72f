//! A table of bounds: a row for each value of a list's column, with its `min` and `max` and their prices.

use super::each::Limits;
use super::header;
use crate::Cost;
use crate::format::table::{Headed, NumberColumn, Row, Sheet, columns_headed, heading_words, is_one_of};
use crate::format::{DecimalMark, Diagnostic};

/// What a column of a table of bounds gives.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Min,
    Max,
    Exactly,
    Under,
    Over,
}

const HEADINGS: [(Kind, &[&str]); 5] = [
    (Kind::Min, &["min", "minimum", "at least"]),
    (Kind::Max, &["max", "maximum", "at most"]),
    (Kind::Exactly, &["exactly", "needed"]),
    (Kind::Under, &["under", "price under"]),
    (Kind::Over, &["over", "price over"]),
];

/// What a heading gives, and its other words, which name the column to add up: `Max hours` is `Max` and `hours`.
fn kind_of(heading: &str) -> Option<(Kind, String)> {
    let words = heading_words(heading).join(" ");
    let rest = |name: &&str| match words == *name {
        true => Some(""),
        false => words.strip_prefix(&format!("{name} ")).or_else(|| words.strip_suffix(&format!(" {name}"))),
    };
    // The longer names come last, and `price under` is not the bound of a column `price`.
    HEADINGS.iter().find_map(|(kind, names)| Some((*kind, names.iter().rev().find_map(rest)?.into())))
}

/// What one table says about one rule.
pub(super) struct RuleBounds {
    /// The list's columns, in the list's order, and the column to add up.
    pub columns: Vec<usize>,
    pub sum: Option<usize>,
    /// The values in those columns, and their limits. There is an entry for each row of the table.
    pub entries: Vec<(Vec<String>, Limits)>,
}

pub(super) struct BoundsTable<'a> {
    pub table: Headed<'a>,
    pub rows: Vec<Row<'a>>,
}

impl<'a> BoundsTable<'a> {
    pub fn new(sheet: &'a Sheet<'_>) -> Result<Self, Diagnostic> {
        // A title such as `Hours needed` stands alone in its row.
        let headings = |row: &Row<'_>| match row.filled().len() {
            0 | 1 => 0,
            _ => row.filled().filter(|(_, cell)| kind_of(cell).is_some()).count(),
        };
        let table = header::find(sheet.table()?, headings)?;
        if headings(&table.header) == 0 {
            let help = "head one column as in the list, and others `min`, `max`, `exactly`, `under` or `over`";
            return Err(table.table.text.at(table.header.place, "no column here gives bounds").with_help(help));
        }
        Ok(Self { rows: header::rows(&table)?, table })
    }

    /// Its rules: one for the number of rows, and one for each column that is added up. Also gives the headings of the
    /// columns that mean nothing to it.
    pub fn rules(
        &self,
        list: &Headed<'_>,
        decimal: Option<DecimalMark>,
    ) -> Result<(Vec<RuleBounds>, Vec<&str>), Diagnostic> {
        let (mut keys, mut bounds, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for (column, heading) in self.table.header.filled() {
            let error = |why: String| self.table.table.at(&self.table.header, column, why);
            let in_list = |heading: &str| columns_headed(&list.header, heading).first().copied();
            match (kind_of(heading), in_list(heading)) {
                (Some((kind, rest)), _) if rest.is_empty() => bounds.push((None, kind, column)),
                (Some((kind, rest)), _) if in_list(&rest).is_some() => bounds.push((in_list(&rest), kind, column)),
                (_, Some(own)) => keys.push((own, column)),
                (Some((_, rest)), None) => {
                    let help = "to bound the number of rows, leave only a word such as `max` in the heading";
                    return Err(error(format!("the list has no column `{rest}` to add up")).with_help(help));
                }
                (None, None) => unread.push(heading),
            }
        }
        if keys.is_empty() {
            let error =
                self.table.table.text.at(self.table.header.place, "no column here is headed as one of the list");
            return Err(error.with_help("head the column of values exactly as it is headed in the list"));
        }
        keys.sort_unstable();
        let mut rules: Vec<RuleBounds> = Vec::new();
        for &(sum, kind, column) in &bounds {
            let overlaps =
                |other| other == kind || [kind, other].contains(&Kind::Exactly) && is_bound(kind) && is_bound(other);
            if bounds.iter().any(|other| other.2 < column && other.0 == sum && overlaps(other.1)) {
                return Err(self.table.table.at(&self.table.header, column, "an earlier column gives this already"));
            }
            let place = match rules.iter().position(|rule| rule.sum == sum) {
                Some(place) => place,
                None => {
                    let columns = keys.iter().map(|key| key.0).collect();
                    rules.push(RuleBounds { columns, sum, entries: self.entries(&keys)? });
                    rules.len() - 1
                }
            };
            self.read_column(column, kind, decimal, &mut rules[place])?;
        }
        Ok((rules, unread))
    }

    /// The values of each row, with no limits yet.
    fn entries(&self, keys: &[(usize, usize)]) -> Result<Vec<(Vec<String>, Limits)>, Diagnostic> {
        let value = |row: &Row<'a>, column: usize| match self.table.table.value(row, column)? {
            "" => Err(self.table.bad_cell(row, column, "this cell is empty, so its bounds are those of nothing")),
            value => Ok(value.to_string()),
        };
        let entry = |row| Ok((keys.iter().map(|key| value(row, key.1)).collect::<Result<_, _>>()?, Limits::default()));
        self.rows.iter().map(entry).collect()
    }

    fn read_column(
        &self,
        column: usize,
        kind: Kind,
        decimal: Option<DecimalMark>,
        rule: &mut RuleBounds,
    ) -> Result<(), Diagnostic> {
        let mut numbers = NumberColumn::new(self.table.table.separator, decimal);
        self.rows.iter().for_each(|row| numbers.see(row.cell(column)));
        let what = if is_bound(kind) { "a bound" } else { "a price" };
        for (row, (_, limits)) in self.rows.iter().zip(&mut rule.entries) {
            if row.cell(column).is_empty() {
                continue;
            }
            if kind == Kind::Max && is_one_of(row.cell(column), &["any"]) {
                limits.max = Some(None);
                continue;
            }
            let number = self.table.number(row, column, &numbers, what)?;
            if number < Cost::ZERO {
                return Err(self.table.bad_cell(row, column, format!("{what} can't be negative")));
            }
            if is_bound(kind) && rule.sum.is_none() && number.decimals() > 0 {
                let help = "to bound the sum of a column such as `Hours`, head this one as in `max Hours`";
                return Err(self.table.bad_cell(row, column, "a number of rows is whole").with_help(help));
            }
            match kind {
                Kind::Min => limits.min = Some(number),
                Kind::Max => limits.max = Some(Some(number)),
                Kind::Exactly => *limits = Limits { min: Some(number), max: Some(Some(number)), ..*limits },
                Kind::Under => limits.penalty.under = Some(number),
                Kind::Over => limits.penalty.over = Some(number),
            }
        }
        Ok(())
    }
}

fn is_bound(kind: Kind) -> bool {
    matches!(kind, Kind::Min | Kind::Max | Kind::Exactly)
}
