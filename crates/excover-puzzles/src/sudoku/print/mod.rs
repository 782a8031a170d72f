//! Printing puzzles: as text, as SVG, and as a PDF booklet.

#[cfg(feature = "pdf")]
mod booklet;
mod clues;
mod frame;
mod metrics;
mod text;

pub use crate::page::{Paper, parse_length};
#[cfg(feature = "pdf")]
pub use booklet::Booklet;
pub use clues::margin;
pub use text::{draw, draw_candidates, write_candidates};

use super::{Alphabet, Error, Grid, Level, Rules};
use crate::page::marks::{self, Align, Face, Measure, PageMark, Point};
use crate::page::svg;
use frame::GridFrame;

/// The side of a cell in SVG.
const CELL: f32 = 36.0;
/// A viewer that lacks Helvetica and its likes shows SVG in a font that may be this much wider, as DejaVu Sans is.
const WIDER_FONT: f32 = 1.18;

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

/// Refuses an empty list, and a grid that does not fit its rules.
fn check_sizes(exhibits: &[Exhibit]) -> Result<(), Error> {
    for Exhibit { rules, puzzle, solution, .. } in exhibits {
        solution.iter().chain([puzzle]).try_for_each(|grid| rules.check_size(grid))?;
    }
    if exhibits.is_empty() { Err(Error::Request("there is no puzzle to print".into())) } else { Ok(()) }
}

impl Exhibit<'_> {
    /// The rows of the grid and of the clues outside it.
    fn span(&self) -> usize {
        self.rules.size() + 2 * margin(self.rules)
    }

    /// Its own title and setter, or nothing.
    fn credit(&self) -> String {
        let about = &self.rules.variant().about;
        let parts =
            [("", &about.title), ("by ", &about.author)].into_iter().filter(|(_, text)| !text.trim().is_empty());
        let words: Vec<_> = parts.map(|(before, text)| format!("{before}{text}")).collect();
        words.join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Draws the grid in a square at `corner`, with a caption above it.
    fn draw(
        &self,
        label: &str,
        answered: bool,
        (corner, side): (Point, f32),
        measure: Measure,
        marks: &mut Vec<PageMark>,
    ) {
        let frame = GridFrame::within(self.rules, corner, side);
        frame.draw_rules(marks);
        frame.draw_digits(&self.puzzle, self.solution.as_ref().filter(|_| answered), self.alphabet, marks);
        let font = (side * 0.05).clamp(7.5, 16.0);
        let baseline = corner.1 - font * 0.6;
        if !label.is_empty() {
            let room = side * if self.level.is_some() { 0.72 } else { 1.0 };
            marks.push(measure.fitted((corner.0, baseline), label, font, room, Face::Bold));
        }
        if let Some(level) = self.level {
            let name = level.name().to_uppercase();
            marks.push(marks::text((corner.0 + side, baseline), name, font * 0.8, Face::Regular, Align::Right));
        }
    }
}

/// The caption of a puzzle with a number, and with a title unless that is empty.
fn numbered(number: usize, credit: &str) -> String {
    if credit.is_empty() { format!("No. {number}") } else { format!("No. {number}: {credit}") }
}

/// A picture of the lines of a grid and of all that its rules draw, with no digits and no paper, for a program that
/// shows the digits itself. It is a square, with a [`margin`] of whole cells round the grid.
pub fn rules_svg(rules: &Rules) -> String {
    let (side, mut marks) = (CELL * (rules.size() + 2 * margin(rules)) as f32, Vec::new());
    GridFrame::within(rules, (0.0, 0.0), side).draw_rules(&mut marks);
    svg::render((side, side), false, &marks)
}

/// One picture of some puzzles side by side, or of their solutions where those are given.
///
/// A lone classic puzzle up to 9x9 with no title and no level is just its grid.
pub fn svg(exhibits: &[Exhibit], title: Option<&str>) -> Result<String, Error> {
    check_sizes(exhibits)?;
    let measure = Measure(&|text, face| WIDER_FONT * metrics::width(text, face != Face::Regular));
    let side = CELL * exhibits.iter().map(Exhibit::span).max().unwrap_or(0).clamp(6, 16) as f32;
    let (first, is_alone, margin, gap) = (&exhibits[0], exhibits.len() == 1, 8.0, 28.0);
    let label = |number: usize, exhibit: &Exhibit| match title {
        _ if !is_alone => numbered(number, &exhibit.credit()),
        Some(title) => title.into(),
        None => exhibit.credit(),
    };
    let caption = if label(1, first).is_empty() && first.level.is_none() { 0.0 } else { 24.0 };
    let columns = exhibits.len().min(if exhibits.len() == 4 { 2 } else { 3 });
    let width = columns as f32 * (side + gap) - gap;
    let (mut marks, mut top) = (Vec::new(), margin);
    if let Some(title) = title.filter(|_| !is_alone) {
        marks.push(measure.fitted((margin, top + 22.0), title, 26.0, width, Face::Heading));
        top += 40.0;
    }

    // Rules that all the puzzles share stand once at the end, and otherwise each puzzle has its own below it.
    let words = |exhibit: &Exhibit| match exhibit.rules.is_classic() && exhibit.rules.size() <= 9 {
        true => Vec::new(),
        false => exhibit.rules.instructions(exhibit.alphabet),
    };
    let shared = Some(words(first)).filter(|shared| exhibits.iter().all(|exhibit| words(exhibit) == *shared));
    let write = |words: &[String], (left, top): Point, room: f32, marks: &mut Vec<PageMark>| {
        let lines = measure.wrapped(words, 9.0, room);
        marks.extend((1u16..).zip(&lines).map(|(row, line)| {
            marks::text((left, top + 4.0 + 12.0 * f32::from(row)), line, 9.0, Face::Regular, Align::Left)
        }));
        top + 12.0 * lines.len() as f32 + if lines.is_empty() { 0.0 } else { 2.0 }
    };
    let mut bottom = top;
    for (row, exhibits) in exhibits.chunks(columns).enumerate() {
        for (column, exhibit) in exhibits.iter().enumerate() {
            let corner = (margin + column as f32 * (side + gap), top + caption);
            exhibit.draw(&label(row * columns + column + 1, exhibit), true, (corner, side), measure, &mut marks);
            let own = if shared.is_some() { Vec::new() } else { words(exhibit) };
            bottom = bottom.max(write(&own, (corner.0, corner.1 + side), side, &mut marks));
        }
        top = bottom + gap;
    }
    bottom = write(&shared.unwrap_or_default(), (margin, bottom), width, &mut marks);
    Ok(svg::render((width + 2.0 * margin, bottom + margin), true, &marks))
}
