//! An order as people keep it: a table with a row for each piece, under headings that say which column is which.

use excover::Cost;
use excover::format::table::{
    NumberColumn, Row, Separator, Sheet, Table, heading_words, is_about_totals, is_number, without_apostrophe,
};
use excover::format::{DecimalMark, Diagnostic};

use super::order::{MOST_PIECES, Piece, check_number, from_millionths, millionths};

/// The words by which the columns are known. An earlier list wins a heading that has words of two.
const QUANTITY_WORDS: &[&str] = &["quantity", "quantities", "qty", "count", "demand", "pcs", "pieces", "amount"];
const WIDTH_WORDS: &[&str] = &["width", "widths", "length", "lengths", "size", "sizes"];
const LABEL_WORDS: &[&str] = &["label", "name", "part", "piece", "item", "description", "mark"];
/// A heading with one of these is not that of the pieces' own width or quantity.
const SUM_WORDS: &[&str] = &["total", "totals", "sum", "subtotal"];
const MAY_BE_TOTALS: &str = "this row may be a piece or the totals of the rows above";

/// Which columns of a table hold what. One that is not named is known by its heading.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    /// The heading of the widths. By default it has the word `width`, `length` or `size`.
    pub width: Option<String>,
    /// The heading of the quantities. By default it has a word such as `quantity`, `qty` or `count`.
    pub quantity: Option<String>,
    /// The heading of the labels. By default it is the first with a word such as `label`, `name` or `part`.
    pub label: Option<String>,
    /// The decimal mark, for numbers such as `1.200` that could have either.
    pub decimal: Option<DecimalMark>,
}

fn has_word(cell: &str, words: &[&str]) -> bool {
    heading_words(cell).iter().any(|word| words.contains(&word.as_str()))
}

/// The columns of a row that have the `given` heading, or else one of these words and none of the `others`.
fn matching(row: &Row<'_>, given: Option<&str>, words: &[&str], others: &[&[&str]]) -> Vec<usize> {
    let fits = |cell: &str| match given {
        Some(given) => cell.to_lowercase() == given.trim().to_lowercase(),
        None => has_word(cell, words) && !others.iter().any(|words| has_word(cell, words)),
    };
    row.filled().filter(|&(_, cell)| fits(cell)).map(|(column, _)| column).collect()
}

impl Columns {
    /// The columns that may hold the widths, the quantities and the labels, if this row has the headings.
    fn candidates(&self, row: &Row<'_>) -> [Vec<usize>; 3] {
        let widths = matching(row, self.width.as_deref(), WIDTH_WORDS, &[SUM_WORDS, &["stock"]]);
        let mut quantities = matching(row, self.quantity.as_deref(), QUANTITY_WORDS, &[WIDTH_WORDS, &["stock"]]);
        quantities.retain(|column| !widths.contains(column));
        let mut labels = matching(row, self.label.as_deref(), LABEL_WORDS, &[QUANTITY_WORDS, WIDTH_WORDS]);
        labels.retain(|column| !widths.contains(column) && !quantities.contains(column));
        [widths, quantities, labels]
    }
}

/// Where the table has what.
struct Header {
    /// Its place among the rows that are not empty.
    place: usize,
    width: usize,
    quantity: Option<usize>,
    label: Option<usize>,
}

/// Whether a cell is a number, or a count such as `x3` or `3 pcs`.
fn may_be_quantity(cell: &str) -> bool {
    let word: String = cell.chars().filter(|letter| !letter.is_ascii_digit() && !" .".contains(*letter)).collect();
    let is_count =
        ["x", "×", "pc", "off", "ea", "nr", "no"].iter().chain(QUANTITY_WORDS).any(|own| word.to_lowercase() == *own);
    is_number(cell) || is_count && cell.contains(|letter: char| letter.is_ascii_digit())
}

/// Finds the headings, below any title.
fn header<'a>(table: Table<'a>, columns: &Columns) -> Result<Header, Diagnostic> {
    let rows = table.sample();
    let merit = |row: &Row<'_>| columns.candidates(row).map(|found| !found.is_empty());
    let Some((place, row)) = rows.iter().enumerate().rev().max_by_key(|(_, row)| merit(row)) else {
        return Err(table.rows().find_map(Result::err).unwrap_or_else(|| Diagnostic::of_file("the order is empty")));
    };
    let [widths, quantities, labels] = columns.candidates(row);
    for (found, given, what) in [(&widths, &columns.width, "width"), (&quantities, &columns.quantity, "quantity")] {
        if let [first, second, ..] = found[..] {
            let message = format!("either `{}` or `{}` may be the {what} to cut", row.cell(first), row.cell(second));
            return Err(table
                .at(row, second, message)
                .with_help(format!("choose one, as in `--{what} \"{}\"`", row.cell(first))));
        }
        if let Some(given) = given.as_ref().filter(|_| found.is_empty()) {
            return Err(table.at(row, 0, format!("no column has the heading `{given}`")));
        }
    }
    if let Some(given) = columns.label.as_ref().filter(|_| labels.is_empty()) {
        return Err(table.at(row, 0, format!("no column has the heading `{given}`")));
    }
    let Some(&width) = widths.first() else {
        let is_benchmark =
            rows.len() > 2 && rows[..2].iter().all(|row| row.filled().len() == 1 && is_number(row.cell(0)));
        return Err(table.at(row, 0, "no column has a heading such as `Width` or `Length`").with_help(
            match is_benchmark {
                true => "for a file of BPPLIB, add `--format bpplib`",
                false => "add a row of headings such as `Width,Quantity`, or name the column with `--width HEADING`",
            },
        ));
    };
    let header = Header { place, width, quantity: quantities.first().copied(), label: labels.first().copied() };
    // Without quantities each row is one piece. That would be a guess if another column has numbers.
    for below in rows[place + 1..].iter().filter(|_| header.quantity.is_none()) {
        let is_other = |column: usize| column != width && Some(column) != header.label;
        if let Some((column, _)) = below.filled().find(|&(column, cell)| is_other(column) && may_be_quantity(cell)) {
            let help = "name the column with `--quantity HEADING`, or add a column `Quantity`";
            return Err(table.at(below, column, "no heading says whether this is a quantity").with_help(help));
        }
    }
    Ok(header)
}

/// Whether a number is the sum of the widths, with or without their quantities.
fn adds_up(pieces: &[Piece], number: Cost) -> bool {
    let sum = |count: fn(&Piece) -> u32| {
        let lengths =
            pieces.iter().map(|piece| i128::from(millionths(piece.width).unwrap_or(0)) * i128::from(count(piece)));
        from_millionths(lengths.sum())
    };
    number == sum(|_| 1) || number == sum(|piece| piece.quantity)
}

/// Whether a cell says no more than `Total`, `Sub-total` or `Grand total`.
fn says_only_total(cell: &str) -> bool {
    heading_words(cell)
        .iter()
        .all(|word| SUM_WORDS.contains(&word.as_str()) || ["sub", "grand"].contains(&word.as_str()))
}

/// The column of the cell that calls a row a total. A remark such as `total length with tenon` beside a label does not.
fn total_mark(row: &Row<'_>, header: &Header) -> Option<usize> {
    let label = header.label.filter(|&label| !row.cell(label).is_empty());
    let counts = |column: usize, cell: &str| label.is_none_or(|label| label == column) || says_only_total(cell);
    row.filled().find(|&(column, cell)| is_about_totals(cell) && counts(column, cell)).map(|(column, _)| column)
}

fn total_quantity(pieces: &[Piece]) -> Cost {
    Cost::new(pieces.iter().map(|piece| i128::from(piece.quantity)).sum(), 0)
}

/// Whether the last piece may be a row of totals that has no name.
fn ends_with_sums(pieces: &[Piece], header: &Header) -> bool {
    let [above @ .., last] = pieces else { return false };
    let has_other_sign = match header.quantity {
        Some(_) => total_quantity(above) == Cost::new(last.quantity.into(), 0),
        None => above.iter().all(|piece| !piece.label.is_empty()),
    };
    above.len() > 1 && last.label.is_empty() && has_other_sign && adds_up(above, last.width)
}

/// The pieces of an order. Other columns, a title above the headings, and rows of totals are passed over. A table
/// without quantities has one piece in each row.
pub fn read_pieces(sheet: &Sheet<'_>, columns: &Columns) -> Result<Vec<Piece>, Diagnostic> {
    let table = sheet.table()?;
    let merit = |rows: &[Row<'_>]| rows.iter().map(|row| columns.candidates(row).map(|found| !found.is_empty())).max();
    let separators = [Separator::COMMA, Separator::SEMICOLON, Separator::TAB, table.separator];
    let table = table.with_best_separator(separators, merit);
    let header = header(table, columns)?;
    let header_width = table.sample()[header.place].width();
    let rows = || table.rows().skip(header.place + 1);
    let mut widths = NumberColumn::new(table.separator, columns.decimal);
    let mut quantities = widths;
    for row in rows() {
        let row = row?;
        widths.see(row.cell(header.width));
        header.quantity.iter().for_each(|&column| quantities.see(row.cell(column)));
    }
    let (mut pieces, mut section, mut last_row) = (Vec::new(), 0, None);
    for row in rows() {
        let row = row?;
        let is_unused =
            row.cell(header.width).is_empty() && header.quantity.is_some_and(|column| row.cell(column).is_empty());
        if is_unused {
            continue;
        }
        if let Some(column) = total_mark(&row, &header) {
            // A row of totals has no width, or else what the rows above add up to, or those since the last such row.
            let (width, quantity) = (row.cell(header.width), header.quantity.map_or("", |column| row.cell(column)));
            let has_digit = |cell: &str| cell.contains(|letter: char| letter.is_ascii_digit());
            let is_sum_of = |above: &[Piece]| {
                // Two pieces often have the same length, so the sum of one row shows little.
                (above.len() > 1 || says_only_total(row.cell(column)))
                    && widths.read(width).is_ok_and(|width| adds_up(above, width))
                    && (!has_digit(quantity) || quantities.read(quantity) == Ok(total_quantity(above)))
            };
            if !has_digit(width) || is_sum_of(&pieces) || is_sum_of(&pieces[section..]) {
                section = pieces.len();
                continue;
            }
            // The first row has nothing above it to add up.
            if !pieces.is_empty() {
                return Err(table
                    .at(&row, column, MAY_BE_TOTALS)
                    .with_help("delete the row, or if it is a piece, reword this cell"));
            }
        }
        if let Some((column, _)) = row.filled().find(|&(column, _)| column >= header_width) {
            let help = "if the numbers have decimal commas, put them in quotes or part the cells by semicolons";
            return Err(table.at(&row, column, "this cell is past the last heading").with_help(help));
        }
        let number = |reader: &NumberColumn, column: usize, what: &str| match table.value(&row, column)? {
            "" => Err(table.at(&row, column, format!("this row has no {what}"))),
            cell if !is_number(cell) => {
                Err(table.at(&row, column, format!("a {what} is a number with no unit, not `{cell}`")))
            }
            cell => reader.read(cell).map_err(|(message, help)| Diagnostic {
                help,
                ..table.at(&row, column, message.replace("costs", "numbers"))
            }),
        };
        let mut piece = Piece::new(number(&widths, header.width, "width")?, 1);
        check_number("a width", piece.width, false).map_err(|error| table.at(&row, header.width, error))?;
        if let Some(column) = header.quantity {
            let quantity = number(&quantities, column, "quantity")?;
            let whole =
                quantity.units(0).and_then(|whole| u32::try_from(whole).ok()).filter(|&whole| whole <= MOST_PIECES);
            let message = || format!("a quantity is a whole number from 0 to {MOST_PIECES}, not {quantity}");
            piece.quantity = whole.ok_or_else(|| table.at(&row, column, message()))?;
        }
        if let Some(column) = header.label {
            piece.label = without_apostrophe(table.value(&row, column)?).into();
        }
        pieces.push(piece);
        last_row = Some(row);
    }
    if let Some(row) = last_row.filter(|_| ends_with_sums(&pieces[section..], &header)) {
        let help = "delete it, or if it is a piece, move it up";
        return Err(table.at(&row, header.width, MAY_BE_TOTALS).with_help(help));
    }
    if pieces.is_empty() {
        return Err(Diagnostic::of_file("the order has headings, but no pieces below them"));
    }
    Ok(pieces)
}
