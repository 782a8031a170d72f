//! Reading `.xlsx`. Its parts name each other in lists of *relationships*, and its cells share one list of strings.

use super::archive::Archive;
use super::cells::{Area, Cells};
use super::values::{self, Epoch, NumberStyle};
use super::xml::{Attributes, Node, number, walk};
use super::{SheetEntry, damaged, styles};
use crate::format::Diagnostic;
use crate::format::table::sheet::NO_RESULT;

/// What the sheets of a workbook share.
#[derive(Default)]
pub(super) struct Xlsx {
    /// The indices of the parts that hold the strings and the styles.
    strings: Option<usize>,
    styles: Option<usize>,
    epoch: Epoch,
}

struct Relationship {
    id: String,
    /// The last word of its type, such as `worksheet`.
    kind: String,
    part: usize,
}

/// The relationships that lead from the part with this path to others, and the path of the first workbook among those.
fn relationships(archive: &Archive<'_>, path: &str) -> Result<(Vec<Relationship>, String), Diagnostic> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (mut found, mut workbook) = (Vec::<Relationship>::new(), String::new());
    walk(&archive.unpack(archive.find(&format!("{folder}_rels/{name}.rels"))?)?, &mut |node| {
        let Node::Start("Relationship", attributes) = node else { return Ok(true) };
        let (kind, target) = (attributes.get("Type")?, attributes.get("Target")?);
        let kind = kind.rsplit('/').next().unwrap_or_default();
        let target =
            if target.starts_with('/') { target } else { format!("{folder}{}", target.trim_start_matches("./")) };
        if kind == "officeDocument" && workbook.is_empty() {
            workbook = target;
        } else if kind == "worksheet" || matches!(kind, "sharedStrings" | "styles") && archive.find(&target).is_ok() {
            let part = archive.find(&target)?;
            // Otherwise a small file could have one large part unpacked again and again.
            if found.iter().any(|other| other.part == part) {
                return Err(damaged(&format!("it names `{target}` twice")));
            }
            found.push(Relationship { id: attributes.get("Id")?, kind: kind.into(), part });
        }
        Ok(true)
    })?;
    Ok((found, workbook))
}

impl Xlsx {
    pub fn open(archive: &Archive<'_>) -> Result<(Self, Vec<SheetEntry>), Diagnostic> {
        let path = relationships(archive, "")?.1;
        let (mut related, mut sheets) = (relationships(archive, &path)?.0, Vec::new());
        let part = |kind: &str| related.iter().find(|own| own.kind == kind).map(|own| own.part);
        let mut xlsx = Self { strings: part("sharedStrings"), styles: part("styles"), epoch: Epoch::Year1900 };
        related.retain(|own| own.kind == "worksheet");
        walk(&archive.unpack(archive.find(&path)?)?, &mut |node| {
            match node {
                Node::Start("workbookPr", attributes) if matches!(&*attributes.get("date1904")?, "1" | "true") => {
                    xlsx.epoch = Epoch::Year1904;
                }
                Node::Start("sheet", attributes) => {
                    let id = attributes.get("id")?;
                    // A sheet that has no such relationship holds a chart.
                    if let Some(place) = related.iter().position(|own| own.id == id) {
                        let is_visible = matches!(&*attributes.get("state")?, "" | "visible");
                        sheets.push(SheetEntry {
                            name: attributes.get("name")?,
                            is_visible,
                            index: related.swap_remove(place).part,
                        });
                    }
                }
                _ => {}
            }
            Ok(true)
        })?;
        Ok((xlsx, sheets))
    }

    pub fn cells(&self, archive: &Archive<'_>, part: usize) -> Result<Cells, Diagnostic> {
        let strings = self.strings.map_or(Ok(Vec::new()), |part| shared_strings(&archive.unpack(part)?))?;
        let styles = self.styles.map_or(Ok(Vec::new()), |part| styles::read(&archive.unpack(part)?))?;
        let (mut cells, mut cell, mut inline) = (Cells::default(), Cell::default(), RichText::default());
        // Rows and cells need not say where they are, and then follow the one before.
        let (mut row, mut column, mut in_value) = (0, 0, false);
        walk(&archive.unpack(part)?, &mut |node| {
            inline.visit(&node);
            match node {
                Node::Start("row", attributes) => {
                    let given = attributes.get("r")?;
                    row = if given.is_empty() { row } else { number(&given)?.saturating_sub(1).into() };
                    column = 0;
                }
                Node::End("row") => row += 1,
                Node::Start("c", attributes) => {
                    (row, column) = cell.start(attributes)?.unwrap_or((row, column));
                    inline.take();
                }
                Node::Start("f", _) => cell.has_formula = true,
                Node::Start("v", _) | Node::End("v") => in_value = !in_value,
                Node::Text(text) if in_value => cell.value.push_str(text),
                Node::End("c") => {
                    let style = styles.get(cell.style).copied().unwrap_or(NumberStyle::Plain);
                    let text = match (&*cell.kind, &*cell.value) {
                        ("inlineStr", _) => inline.take(),
                        ("str", text) => decode(text),
                        // Programs other than spreadsheets write formulas without results.
                        (_, "") => if cell.has_formula { NO_RESULT } else { "" }.into(),
                        ("s", index) => {
                            strings.get(number(index)? as usize).ok_or_else(|| damaged("it lacks a string"))?.clone()
                        }
                        ("b", value) => values::truth(value),
                        ("e", value) => values::error(value),
                        ("d", value) => values::iso_date(value),
                        (_, value) => values::number(value, style, self.epoch),
                    };
                    cells.set(Area::cell(row, column), &text)?;
                    column += 1;
                }
                Node::Start("mergeCell", attributes) => cells.merged.extend(area(&attributes.get("ref")?)),
                _ => {}
            }
            Ok(true)
        })?;
        Ok(cells)
    }
}

pub(super) fn has_cells(sheet: &[u8]) -> Result<bool, Diagnostic> {
    let mut found = false;
    walk(sheet, &mut |node| {
        found = matches!(node, Node::Start("v" | "is", _));
        Ok(!found && !matches!(node, Node::End("sheetData")))
    })?;
    Ok(found)
}

/// The cell being read.
#[derive(Default)]
struct Cell {
    kind: String,
    style: usize,
    value: String,
    has_formula: bool,
}

impl Cell {
    /// Begins the next cell, and gives its row and column if it says them.
    fn start(&mut self, attributes: Attributes<'_>) -> Result<Option<(u64, u64)>, Diagnostic> {
        self.kind.clear();
        self.value.clear();
        self.style = 0;
        self.has_formula = false;
        let mut given = None;
        attributes.for_each(&mut |name, value| match name {
            "r" => given = Some(place(value)),
            "t" => self.kind.push_str(value),
            "s" => self.style = value.parse().unwrap_or(0),
            _ => {}
        })?;
        given.map(|place| place.ok_or_else(|| damaged("a cell of it has no valid place"))).transpose()
    }
}

/// The row and the column, from 0, of a cell such as `B7`.
fn place(name: &str) -> Option<(u64, u64)> {
    let (letters, digits) = name.split_at(name.find(|letter: char| !letter.is_ascii_alphabetic())?);
    let add =
        |column: u32, letter: u8| column.checked_mul(26)?.checked_add((letter.to_ascii_uppercase() - b'A' + 1).into());
    let (row, column) = (digits.parse::<u32>().ok()?, letters.bytes().try_fold(0, add)?);
    Some((row.checked_sub(1)?.into(), column.checked_sub(1)?.into()))
}

/// An area such as `A1:C2`.
fn area(name: &str) -> Option<Area> {
    let (first, last) = name.split_once(':')?;
    let ((row, column), last) = (place(first)?, place(last)?);
    Some(Area { row, column, rows: last.0.checked_sub(row)? + 1, columns: last.1.checked_sub(column)? + 1 })
}

/// Collects a string that may be cut into runs of different fonts. A guide to its pronunciation is left out.
#[derive(Default)]
struct RichText {
    text: String,
    in_text: bool,
    in_pronunciation: bool,
}

impl RichText {
    fn visit(&mut self, node: &Node<'_>) {
        match node {
            Node::Start("t", _) | Node::End("t") => self.in_text = !self.in_text,
            Node::Start("rPh", _) | Node::End("rPh") => self.in_pronunciation = !self.in_pronunciation,
            Node::Text(text) if self.in_text && !self.in_pronunciation => self.text.push_str(text),
            _ => {}
        }
    }

    fn take(&mut self) -> String {
        let text = decode(&self.text);
        self.text.clear();
        text
    }
}

fn shared_strings(part: &[u8]) -> Result<Vec<String>, Diagnostic> {
    let (mut strings, mut text) = (Vec::new(), RichText::default());
    walk(part, &mut |node| {
        text.visit(&node);
        if let Node::End("si") = node {
            strings.push(text.take());
        }
        Ok(true)
    })?;
    Ok(strings)
}

/// Decodes the escapes for characters that XML can't hold, such as `_x000D_`.
fn decode(mut text: &str) -> String {
    let mut decoded = String::new();
    while let Some((before, after)) = text.split_once("_x") {
        decoded.push_str(before);
        let code = after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
        text = match code.and_then(char::from_u32) {
            Some(letter) => {
                decoded.push(letter);
                &after[5..]
            }
            None => {
                decoded.push_str("_x");
                after
            }
        };
    }
    decoded + text
}
