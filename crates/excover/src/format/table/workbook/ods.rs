//! Reading `.ods`. One part holds all its sheets, in which a row or a cell may stand for many equal ones.

use super::cells::{Area, Cells};
use super::values::{self, Epoch, NumberStyle};
use super::xml::{Attributes, Node, number, walk};
use super::{SheetEntry, damaged};
use crate::format::Diagnostic;
use crate::format::table::sheet::NO_RESULT;

/// Calls `visit` with the nodes of the content, but not with those of comments and drawings, which have text and tables
/// of their own.
fn walk_content(content: &[u8], visit: &mut dyn FnMut(Node<'_>) -> Result<bool, Diagnostic>) -> Result<(), Diagnostic> {
    let is_aside = |name: &str| matches!(name, "annotation" | "frame" | "shapes" | "custom-shape" | "dde-links");
    let mut depth = 0usize;
    walk(content, &mut |node| {
        match node {
            Node::Start(name, _) if is_aside(name) => depth += 1,
            Node::End(name) if is_aside(name) => depth -= 1,
            node if depth == 0 => return visit(node),
            _ => {}
        }
        Ok(true)
    })
}

/// The sheets, and for each whether it has cells.
pub(super) fn sheets(content: &[u8]) -> Result<(Vec<SheetEntry>, Vec<bool>), Diagnostic> {
    /// As many as LibreOffice allows.
    const MOST_SHEETS: usize = 10_000;
    let (mut sheets, mut have_cells) = (Vec::new(), Vec::new());
    let (mut style, mut hiding_styles) = (String::new(), Vec::new());
    walk_content(content, &mut |node| {
        match (node, have_cells.last_mut()) {
            (Node::Start("style", attributes), _) => style = attributes.get("name")?,
            (Node::Start("table-properties", attributes), _) if attributes.get("display")? == "false" => {
                hiding_styles.push(std::mem::take(&mut style));
            }
            (Node::Start("table", attributes), _) => {
                let is_visible = !hiding_styles.contains(&attributes.get("style-name")?);
                sheets.push(SheetEntry { name: attributes.get("name")?, is_visible, index: sheets.len() });
                have_cells.push(false);
            }
            (Node::Start("p", _), Some(has_cells)) => *has_cells = true,
            (Node::Start("table-cell", attributes), Some(has_cells @ false)) => {
                *has_cells = !attributes.get("value-type")?.is_empty();
            }
            _ => {}
        }
        match sheets.len().max(hiding_styles.len()) {
            ..=MOST_SHEETS => Ok(true),
            _ => Err(damaged(&format!("it has more than {MOST_SHEETS} sheets"))),
        }
    })?;
    Ok((sheets, have_cells))
}

/// The cells of the sheet with this index.
pub(super) fn cells(content: &[u8], index: usize) -> Result<Cells, Diagnostic> {
    let (mut cells, mut cell, mut sheets_begun) = (Cells::default(), Cell::default(), 0);
    // The latest cell, with its repeats.
    let mut area = Area { row: 0, column: 0, rows: 0, columns: 0 };
    walk_content(content, &mut |node| {
        match node {
            Node::Start("table", _) => sheets_begun += 1,
            _ if sheets_begun != index + 1 => {}
            Node::End("table") => return Ok(false),
            Node::Start("table-row", attributes) => {
                let rows = count(&attributes.get("number-rows-repeated")?)?;
                area = Area { row: area.row + area.rows, column: 0, rows, columns: 0 };
            }
            Node::Start("table-cell" | "covered-table-cell", attributes) => {
                cell = Cell::new(attributes)?;
                area = Area { column: area.column + area.columns, columns: count(&cell.repeats)?, ..area };
                let [rows, columns] = [count(&cell.spanned_rows)?, count(&cell.spanned_columns)?];
                cells.merged.extend((rows > 1 || columns > 1).then_some(Area { rows, columns, ..area }));
            }
            Node::End("table-cell" | "covered-table-cell") => cells.set(area, &std::mem::take(&mut cell).spell())?,
            node => cell.visit(&node),
        }
        Ok(true)
    })?;
    Ok(cells)
}

/// The number in an attribute, which is 1 if it is absent.
fn count(text: &str) -> Result<u64, Diagnostic> {
    if text.is_empty() { Ok(1) } else { number(text).map(u64::from) }
}

/// The cell being read.
#[derive(Default)]
struct Cell {
    kind: String,
    value: String,
    has_formula: bool,
    repeats: String,
    spanned_rows: String,
    spanned_columns: String,
    /// What the cell shows, with a line break before each paragraph.
    shown: String,
    in_paragraph: bool,
}

impl Cell {
    fn new(attributes: Attributes<'_>) -> Result<Self, Diagnostic> {
        let mut cell = Self::default();
        attributes.for_each(&mut |name, value| match name {
            // LibreOffice gives a second type, which alone tells an error from a string.
            "value-type" if cell.kind != "error" => cell.kind = value.into(),
            "value" | "date-value" | "time-value" | "boolean-value" | "string-value" => cell.value = value.into(),
            "formula" => cell.has_formula = true,
            "number-columns-repeated" => cell.repeats = value.into(),
            "number-rows-spanned" => cell.spanned_rows = value.into(),
            "number-columns-spanned" => cell.spanned_columns = value.into(),
            _ => {}
        })?;
        Ok(cell)
    }

    fn visit(&mut self, node: &Node<'_>) {
        match node {
            Node::Start("p" | "h", _) => {
                self.in_paragraph = true;
                self.shown.push('\n');
            }
            Node::End("p" | "h") => self.in_paragraph = false,
            Node::Start("line-break", _) => self.shown.push('\n'),
            Node::Start("tab", _) => self.shown.push(' '),
            Node::Start("s", attributes) => {
                /// A few bytes can ask for any number of spaces, and no name needs more than these.
                const MOST_SPACES: usize = 16;
                let spaces = attributes.get("c").ok().and_then(|count| count.parse().ok()).unwrap_or(1);
                self.shown.extend(std::iter::repeat_n(' ', MOST_SPACES.min(spaces)));
            }
            Node::Text(text) if self.in_paragraph => self.shown.push_str(text),
            _ => {}
        }
    }

    fn spell(self) -> String {
        let (shown, number) = (self.shown.trim(), |style| values::number(&self.value, style, Epoch::default()));
        match &*self.kind {
            "error" => values::error(shown),
            // A formula whose result is empty text has no type either, but it has a paragraph.
            "" if self.has_formula && self.shown.is_empty() => NO_RESULT.into(),
            _ if self.value.is_empty() => self.shown,
            "float" if shown.starts_with('0') && shown.trim_start_matches('0') == self.value => self.shown,
            "float" | "currency" => number(NumberStyle::Plain),
            "percentage" => number(NumberStyle::Percent),
            "date" => values::iso_date(&self.value),
            "time" => values::iso_duration(&self.value),
            "boolean" => values::truth(&self.value),
            _ => self.value,
        }
    }
}
