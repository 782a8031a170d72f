//! Printing puzzles: as text, as SVG, and as a PDF booklet.

#[cfg(feature = "pdf")]
mod booklet;
mod marks;
mod metrics;
#[cfg(feature = "pdf")]
mod pdf;
mod svg;
mod text;

#[cfg(feature = "pdf")]
pub use booklet::{Booklet, Paper};
pub use text::draw;

use super::{Alphabet, Error, Grid, Level, Rules};
use marks::{Align, GridFrame, PageMark, Point};

/// A puzzle to print.
#[derive(Clone, Debug)]
pub struct Exhibit<'a> {
    /// The puzzle's rules.
    pub rules: &'a Rules,
    /// The puzzle's givens.
    pub puzzle: Grid,
    /// The solution, if that is to be printed.
    pub solution: Option<Grid>,
    /// The level, if that is to be printed.
    pub level: Option<Level>,
    /// The symbols for its digits.
    pub alphabet: Alphabet,
}

/// Refuses an empty list, and a grid that does not fit its rules. Returns the largest size.
fn check_sizes(exhibits: &[Exhibit]) -> Result<usize, Error> {
    for Exhibit { rules, puzzle, solution, .. } in exhibits {
        solution.iter().chain([puzzle]).try_for_each(|grid| rules.check_size(grid))?;
    }
    let largest = exhibits.iter().map(|exhibit| exhibit.rules.size()).max();
    largest.ok_or_else(|| Error::Request("there is no puzzle to print".into()))
}

impl Exhibit<'_> {
    /// Draws the grid in a square at `corner`, with a caption above it.
    fn draw(&self, label: &str, answered: bool, corner: Point, side: f32, marks: &mut Vec<PageMark>) {
        let solution = self.solution.as_ref().filter(|_| answered);
        GridFrame { rules: self.rules, corner, side }.draw(&self.puzzle, solution, self.alphabet, marks);
        let font = (side * 0.05).clamp(7.5, 16.0);
        let baseline = corner.1 - font * 0.6;
        if !label.is_empty() {
            let room = side * if self.level.is_some() { 0.72 } else { 1.0 };
            marks.push(fitted((corner.0, baseline), label, font, room, true));
        }
        if let Some(level) = self.level {
            let name = level.name().to_uppercase();
            marks.push(marks::text((corner.0 + side, baseline), name, font * 0.8, false, Align::Right));
        }
    }
}

/// Text that is set smaller if it would be wider than `room`.
fn fitted(at: Point, text: &str, size: f32, room: f32, bold: bool) -> PageMark {
    marks::text(at, text, size.min(room / metrics::width(text, bold).max(0.01)), bold, Align::Left)
}

/// The rules in a sentence or a few, for the reader of a page, if its puzzles have the same size and symbols.
fn instructions<'a>(mut exhibits: impl Iterator<Item = &'a Exhibit<'a>>) -> Vec<String> {
    let Some(&Exhibit { rules, alphabet, .. }) = exhibits.next() else { return Vec::new() };
    if exhibits.any(|other| (other.rules.size(), other.alphabet) != (rules.size(), alphabet)) {
        return Vec::new();
    }
    let variant = rules.variant();
    let mut houses = vec!["row", "column", if rules.boxes().is_some() { "box" } else { "outlined region" }];
    houses.extend(variant.diagonal.then_some("marked diagonal"));
    houses.extend(variant.windoku.then_some("shaded window"));
    let last = houses.pop().unwrap_or_default();
    let symbols: Vec<_> = (1..=rules.size() as u8).map(|digit| alphabet.symbol(digit)).collect();
    let is_number = |symbol: &String| symbol.parse::<u8>().is_ok();
    let span = |run: &[String]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run.concat(),
    };
    let spans: Vec<_> = symbols.chunk_by(|a, b| is_number(a) == is_number(b)).map(span).collect();
    let mut lines =
        vec![format!("Fill every {} and {last} with {}, once each.", houses.join(", "), spans.join(" and "))];
    lines.extend(
        (!variant.cages.is_empty())
            .then(|| "The digits in a dashed cage differ, and add up to the number in its corner.".into()),
    );
    lines.extend(variant.anti_knight.then(|| "Cells a knight's move apart must differ.".into()));
    lines.extend(variant.anti_king.then(|| "Cells that touch at a corner must differ.".into()));
    lines
}

/// One picture of some puzzles side by side, or of their solutions where those are given.
///
/// A lone classic puzzle up to 9x9 with no title and no level is just its grid.
pub fn svg(exhibits: &[Exhibit], title: Option<&str>) -> Result<String, Error> {
    let side = 36.0 * check_sizes(exhibits)?.clamp(6, 16) as f32;
    let first = &exhibits[0];
    let (is_alone, margin, gap) = (exhibits.len() == 1, 8.0, 28.0);
    let caption = if is_alone && title.is_none() && first.level.is_none() { 0.0 } else { 24.0 };
    let columns = exhibits.len().min(if exhibits.len() == 4 { 2 } else { 3 });
    let width = columns as f32 * (side + gap) - gap;
    let (mut marks, mut top) = (Vec::new(), margin);
    if let Some(title) = title.filter(|_| !is_alone) {
        marks.push(fitted((margin, top + 22.0), title, 26.0, width, true));
        top += 40.0;
    }
    for (index, exhibit) in exhibits.iter().enumerate() {
        let label = if is_alone { title.unwrap_or_default().to_owned() } else { format!("No. {}", index + 1) };
        let (row, column) = ((index / columns) as f32, (index % columns) as f32);
        let corner = (margin + column * (side + gap), top + caption + row * (side + caption + gap));
        exhibit.draw(&label, true, corner, side, &mut marks);
    }
    let mut bottom = top + exhibits.len().div_ceil(columns) as f32 * (side + caption + gap) - gap;
    let is_familiar = first.rules.is_classic() && first.rules.size() <= 9;
    for line in instructions(exhibits.iter()).iter().filter(|_| !is_familiar) {
        bottom += 14.0;
        marks.push(fitted((margin, bottom + 2.0), line, 9.0, width, false));
    }
    Ok(svg::render((width + 2.0 * margin, bottom + margin), &marks))
}
