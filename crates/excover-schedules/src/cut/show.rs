//! A plan as a cutting list and as a picture, and a cutting list read back.

use excover::Cost;
use excover::format::table::{Cell, NumberColumn, OutputSheet, Separator, heading_words, without_apostrophe};

use super::audit::length_used;
use super::order::{Order, Pattern, Piece, Plan, from_millionths, millionths};
use crate::{Chart, ChartRow, Invalid, Label, Paint};

const HEADINGS: [&str; 8] = ["Pattern", "Times", "Stock", "Price", "Width", "Quantity", "Label", "Offcut"];
/// More pieces of one kind than this are drawn as one box.
const MOST_BOXES: u32 = 6;

fn whole(number: Cost) -> u64 {
    millionths(number).unwrap_or(0)
}

/// What is left of the stock after the last cut, in millionths.
fn offcut(order: &Order, pattern: &Pattern) -> i128 {
    let used = length_used(pattern, order.kerf).unwrap_or(0) + i128::from(whole(order.kerf));
    (i128::from(whole(pattern.length)) - used).max(0)
}

/// A row for each kind of piece of each pattern.
pub(super) fn table(order: &Order, plan: &Plan) -> OutputSheet {
    let mut sheet = OutputSheet::new("Cutting list", HEADINGS);
    for (pattern, number) in plan.patterns.iter().zip(1u32..) {
        let offcut = from_millionths(offcut(order, pattern));
        for piece in &pattern.pieces {
            let stock = [number.into(), pattern.times.into(), pattern.length.into(), pattern.price.into()];
            let pieces = [piece.width.into(), piece.quantity.into(), Cell::from(piece.label.as_str()), offcut.into()];
            sheet.push(stock.into_iter().chain(pieces));
        }
    }
    sheet
}

/// One column of a cutting list. It may be missing.
struct ListColumn<'a> {
    rows: &'a [Vec<String>],
    heading: &'static str,
    place: Option<usize>,
    numbers: NumberColumn,
}

impl<'a> ListColumn<'a> {
    fn new(rows: &'a [Vec<String>], header: usize, heading: &'static str) -> Self {
        let place = rows[header].iter().position(|cell| heading_words(cell) == heading_words(heading));
        let mut column = Self { rows, heading, place, numbers: NumberColumn::new(Separator::COMMA, None) };
        (header + 1..rows.len()).for_each(|row| column.numbers.see(column.text(row)));
        column
    }

    fn text(&self, row: usize) -> &'a str {
        self.place.and_then(|place| self.rows[row].get(place)).map_or("", String::as_str)
    }

    fn error(&self, row: usize, fault: &str) -> Invalid {
        Invalid(format!("row {}: the cell under `{}` {fault}", row + 1, self.heading))
    }

    /// The number in a row, or `default` if the cell is empty. A cutting list has no marks between thousands.
    fn number(&self, row: usize, default: Option<Cost>) -> Result<Cost, Invalid> {
        match self.text(row) {
            "" => default.ok_or_else(|| self.error(row, "is empty")),
            cell => {
                cell.parse().or_else(|_| self.numbers.read(cell)).map_err(|_| self.error(row, "is not a plain number"))
            }
        }
    }

    fn count(&self, row: usize, default: Option<u32>) -> Result<u32, Invalid> {
        let number = self.number(row, default.map(|count| i64::from(count).into()))?;
        number.units(0).and_then(|count| count.try_into().ok()).ok_or_else(|| self.error(row, "is not a whole number"))
    }
}

/// Reads a [`table`]. The rows of a pattern may be apart, and all but its first may leave its cells empty.
pub(super) fn read_table(order: &Order, rows: &[Vec<String>]) -> Result<Plan, Invalid> {
    let has = |row: &[String], heading| row.iter().any(|cell| heading_words(cell) == heading_words(heading));
    let Some(header) =
        rows.iter().position(|row| ["Pattern", "Times", "Width", "Quantity"].iter().all(|own| has(row, own)))
    else {
        return Err(Invalid(format!("a cutting list has the headings {}", HEADINGS.join(", "))));
    };
    let [names, times, lengths, prices, widths, quantities, labels, _] =
        HEADINGS.map(|own| ListColumn::new(rows, header, own));
    let (mut plan, mut places, mut name) = (Plan::default(), rustc_hash::FxHashMap::default(), "");
    for row in (header + 1..rows.len()).filter(|&row| rows[row].iter().any(|cell| !cell.is_empty())) {
        name = Some(names.text(row)).filter(|own| !own.is_empty()).unwrap_or(name);
        let place = *places.entry(name).or_insert(plan.patterns.len());
        let earlier = plan.patterns.get(place);
        let only_length = (order.stocks.len() == 1).then(|| order.stocks[0].length);
        let length = lengths.number(row, earlier.map(|pattern| pattern.length).or(only_length))?;
        let listed_price =
            order.stocks.iter().find(|stock| stock.length == length).map_or(Cost::ZERO, |stock| stock.price);
        let price = prices.number(row, Some(earlier.map_or(listed_price, |pattern| pattern.price)))?;
        let pattern =
            Pattern { length, price, times: times.count(row, earlier.map(|own| own.times))?, pieces: Vec::new() };
        match earlier {
            None => plan.patterns.push(pattern),
            Some(earlier) if (earlier.length, earlier.price, earlier.times) == (length, price, pattern.times) => {}
            Some(_) => return Err(names.error(row, "names a pattern that has other times or stock in an earlier row")),
        }
        let label = without_apostrophe(labels.text(row)).into();
        plan.patterns[place].pieces.push(Piece {
            width: widths.number(row, None)?,
            quantity: quantities.count(row, None)?,
            label,
        });
    }
    Ok(plan)
}

/// A bar for each pattern, with a colour for each kind of piece.
pub(super) fn chart(order: &Order, plan: &Plan) -> Chart {
    let mut rows: Vec<ChartRow> = vec![["Times", "Stock", "Offcut"].map(Label::plain).to_vec().into()];
    let (mut lengths, mut bought, mut cut) = (0, 0, 0);
    for pattern in &plan.patterns {
        let (offcut, mut bar) = (offcut(order, pattern), Vec::new());
        for piece in &pattern.pieces {
            let kind = order.pieces.iter().position(|own| own.width == piece.width && own.label == piece.label);
            let (paint, size) = (Paint::nth(kind.unwrap_or(0)), whole(piece.width) + whole(order.kerf));
            if piece.quantity > MOST_BOXES {
                let label = Label::painted(format!("{} × {}", piece.quantity, piece.name()), paint);
                bar.push((label, size.saturating_mul(piece.quantity.into())));
            } else {
                bar.extend((0..piece.quantity).map(|_| (Label::painted(piece.name(), paint), size)));
            }
            cut += i128::from(whole(piece.width)) * i128::from(piece.quantity) * i128::from(pattern.times);
        }
        if offcut > 0 {
            bar.push((Label::painted("", Paint::LIGHT), offcut as u64));
        }
        let cells = [pattern.times.to_string(), pattern.length.to_string(), from_millionths(offcut).to_string()];
        rows.push(ChartRow { cells: cells.map(Label::plain).to_vec(), bar });
        lengths += u64::from(pattern.times);
        bought += i128::from(whole(pattern.length)) * i128::from(pattern.times);
    }
    let pieces: u32 = order.pieces.iter().map(|piece| piece.quantity).sum();
    let share = 100.0 * (bought - cut) as f64 / bought.max(1) as f64;
    let waste = from_millionths(bought - cut);
    Chart { rows, notes: vec![format!("Pieces: {pieces}. Lengths of stock: {lengths}. Waste: {waste} ({share:.1}%).")] }
}
