//! Charts: tables of labels, whose rows may end in a bar that is drawn to scale.

use std::fmt::Write;

use excover::internal::printable;
use unicode_width::UnicodeWidthStr;

use super::Paint;
use super::sheet::{Figure, INK, write_text};

/// The characters of the longest bar in a terminal, unless its labels need more.
const BAR_CHARACTERS: usize = 60;
/// In a picture: the length of the longest bar, the height of a row, and the size of the text.
const BAR_LENGTH: f64 = 720.0;
const ROW_HEIGHT: f64 = 24.0;
const FONT_SIZE: f64 = 13.0;
/// Text shrinks to this size to fit a part of a bar. If that is not enough, it is written after the bar.
const SMALLEST_FONT_SIZE: f64 = 8.0;
/// The room for one character in a picture. It is enough for capitals in the common sans-serif fonts.
const CHARACTER_WIDTH: f64 = 9.0;

/// The text of one cell of a chart, or of one part of a bar.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The text.
    pub text: String,
    /// The colour of its box. A label without one has no box.
    pub paint: Option<Paint>,
}

impl Label {
    /// Text without a box.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), paint: None }
    }

    /// Text in a coloured box.
    pub fn painted(text: impl Into<String>, paint: Paint) -> Self {
        Self { text: text.into(), paint: Some(paint) }
    }

    fn width(&self) -> usize {
        printable(&self.text).width()
    }

    /// Writes the text, followed by as many spaces as make it `width` wide.
    fn write(&self, text: &mut String, width: usize, is_colored: bool) {
        let padded = format!("{}{}", printable(&self.text), " ".repeat(width.saturating_sub(self.width())));
        let _ = match self.paint.filter(|_| is_colored) {
            Some(paint) => write!(text, "\x1b[38;5;16;48;5;{}m{padded}\x1b[0m", paint.code()),
            None => write!(text, "{padded}"),
        };
    }

    /// Draws the box, if there is one, and the text if it fits. Returns whether it does.
    fn draw(&self, markup: &mut String, [x, y]: [f64; 2], width: f64) -> bool {
        if let Some(paint) = self.paint {
            let _ = writeln!(
                markup,
                "<rect x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{ROW_HEIGHT}\" fill=\"{}\" \
                 stroke=\"{INK}\" stroke-opacity=\".5\"/>",
                paint.hex(1.0)
            );
        }
        let size = FONT_SIZE * (width / (self.width() as f64 * CHARACTER_WIDTH)).min(1.0);
        if !self.text.is_empty() && size >= SMALLEST_FONT_SIZE {
            write_text(markup, [x + width / 2.0, y + ROW_HEIGHT / 2.0], size, &self.text);
        }
        self.text.is_empty() || size >= SMALLEST_FONT_SIZE
    }
}

/// Writes text that starts at a point, and returns about where it ends.
fn write_note(markup: &mut String, [x, y]: [f64; 2], text: &str) -> f64 {
    *markup += "<g text-anchor=\"start\">";
    write_text(markup, [x, y], FONT_SIZE, text);
    *markup += "</g>\n";
    // Running text is mostly small letters, which are narrower than capitals.
    x + printable(text).width() as f64 * CHARACTER_WIDTH * 0.85
}

/// One row of a chart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChartRow {
    /// The cells. Each column is as wide as its widest cell.
    pub cells: Vec<Label>,
    /// The parts of a bar that follows the cells, each with its length. All bars of a chart have one scale.
    pub bar: Vec<(Label, u64)>,
}

impl From<Vec<Label>> for ChartRow {
    fn from(cells: Vec<Label>) -> Self {
        Self { cells, bar: Vec::new() }
    }
}

/// A table to pin up, with lines of text under it.
///
/// ```
/// use excover_puzzles::draw::{Chart, Label};
///
/// let rows = [["Name", "Mon"], ["Ann", "E"]].map(|row| row.map(Label::plain).to_vec().into());
/// let chart = Chart { rows: rows.into(), notes: vec!["E is early".into()] };
/// assert_eq!(chart.text(false), "Name Mon\nAnn  E\n\nE is early\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chart {
    /// The rows, headings included.
    pub rows: Vec<ChartRow>,
    /// The lines under the table.
    pub notes: Vec<String>,
}

impl Chart {
    /// The width of each column in characters.
    fn column_widths(&self) -> Vec<usize> {
        let mut widths = vec![0; self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
        for row in &self.rows {
            widths.iter_mut().zip(&row.cells).for_each(|(width, cell)| *width = cell.width().max(*width));
        }
        widths
    }

    /// The length of the longest bar, or 1 if that is less.
    fn longest_bar(&self) -> f64 {
        self.rows.iter().map(|row| row.bar.iter().map(|&(_, length)| length as f64).sum()).fold(1.0, f64::max)
    }

    /// The chart as lines of text, with or without the escape codes of a terminal with 256 colours.
    pub fn text(&self, is_colored: bool) -> String {
        let (widths, scale) = (self.column_widths(), BAR_CHARACTERS as f64 / self.longest_bar());
        let mut text = String::new();
        for row in &self.rows {
            for (column, &width) in widths.iter().enumerate() {
                row.cells.get(column).unwrap_or(&Label::default()).write(&mut text, width, is_colored);
                text.push(' ');
            }
            // A part is never narrower than its label, and later parts give back the room that this takes.
            let (mut reached, mut written) = (0.0, 0);
            for (label, length) in &row.bar {
                reached += *length as f64 * scale;
                let width = (reached.round() as usize).saturating_sub(written + 1).max(label.width());
                text.push('|');
                label.write(&mut text, width, is_colored);
                written += width + 1;
            }
            if !row.bar.is_empty() {
                text.push('|');
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        if !self.notes.is_empty() {
            text.push('\n');
        }
        self.notes.iter().for_each(|note| text += &format!("{}\n", printable(note)));
        text
    }

    /// An SVG document.
    pub fn svg(&self) -> String {
        let mut sheet = super::Sheet::new();
        sheet.add_chart(self);
        sheet.svg()
    }

    pub(super) fn figure(&self) -> Figure {
        let widths: Vec<f64> = self.column_widths().iter().map(|&width| (width + 1) as f64 * CHARACTER_WIDTH).collect();
        let (scale, table_width) = (BAR_LENGTH / self.longest_bar(), widths.iter().sum::<f64>());
        let (mut markup, mut right, mut y) = (String::new(), table_width, 0.0);
        for row in &self.rows {
            let mut x = 0.0;
            for (cell, &width) in row.cells.iter().zip(&widths) {
                cell.draw(&mut markup, [x, y], width);
                x += width;
            }
            x = table_width;
            let mut too_long = Vec::new();
            for (label, length) in &row.bar {
                if !label.draw(&mut markup, [x, y], *length as f64 * scale) {
                    too_long.push(&*label.text);
                }
                x += *length as f64 * scale;
            }
            let runs = too_long.chunk_by(|a, b| a == b).map(|run| format!("{} × {}", run.len(), run[0]));
            let after = runs.collect::<Vec<_>>().join(", ");
            if !after.is_empty() {
                x = write_note(&mut markup, [x + CHARACTER_WIDTH, y + ROW_HEIGHT / 2.0], &after);
            }
            right = right.max(x);
            y += if row.bar.is_empty() { ROW_HEIGHT } else { 1.25 * ROW_HEIGHT };
        }
        for note in &self.notes {
            right = right.max(write_note(&mut markup, [0.0, y + ROW_HEIGHT * 0.75], note));
            y += ROW_HEIGHT;
        }
        Figure { markup, size: [right, y] }
    }
}
