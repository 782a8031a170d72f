//! The pages of a booklet.

use super::{Exhibit, Paper, check_sizes};
use crate::Invalid;
use crate::page::fonts::Fonts;
use crate::page::marks::{self, Align, BLACK, Face, Measure, PageMark};
use crate::page::pdf;
use crate::sudoku::Error;

/// How a booklet is laid out.
#[derive(Clone, Debug)]
pub struct Booklet {
    /// The heading of each page, or none for "Sudoku".
    pub title: Option<String>,
    /// The paper.
    pub paper: Paper,
    /// Puzzles to a page, from 1 to 12, or none for as many as suit their size.
    pub per_page: Option<usize>,
    /// The points that are added to the margin at the binding: on the left of odd pages, and on the right of even ones.
    pub gutter: f32,
    /// The number of the first page, which is 1 unless other pages will come before it.
    pub first_page: usize,
    /// Whether pages show their numbers.
    pub page_numbers: bool,
    /// Whether each change of level starts a new page. A change of rules always does.
    pub page_per_level: bool,
    /// A TrueType or OpenType font for the heading, and for other text that the built-in font lacks.
    pub font: Option<Vec<u8>>,
}

impl Default for Booklet {
    fn default() -> Self {
        let (title, paper, per_page, font) = Default::default();
        Self { title, paper, per_page, gutter: 0.0, first_page: 1, page_numbers: true, page_per_level: false, font }
    }
}

/// The room for a caption above a grid, as a share of its side.
const CAPTION: f32 = 0.09;
/// The size of the rules' text, and the distance between its lines.
const SMALL_TEXT: f32 = 8.5;
const LEADING: f32 = 11.0;
/// The side below which a grid can't be read.
const SMALLEST_GRID: f32 = 30.0;

/// A puzzle, and its number in the booklet.
type Numbered<'a> = (usize, &'a Exhibit<'a>);

/// What one page holds.
struct Page<'a> {
    exhibits: &'a [Numbered<'a>],
    /// How many grids it has room for.
    slots: usize,
    is_answers: bool,
}

impl Booklet {
    /// Refuses a layout or a heading that can't be printed. [`pdf`](Self::pdf) does so too, but this needs no puzzles.
    pub fn check(&self) -> Result<(), Error> {
        self.paper.check()?;
        let why = if !(0.0..=self.paper.width / 4.0).contains(&self.gutter) {
            "the gutter must be at most a quarter of the paper's width".into()
        } else if let Some(per_page) = self.per_page.filter(|per_page| !(1..=12).contains(per_page)) {
            format!("a page holds from 1 to 12 puzzles, not {per_page}")
        } else if !(1..=1_000_000).contains(&self.first_page) {
            "the first page's number must be from 1 to 1,000,000".into()
        } else {
            return Ok(Fonts::new(self.font.as_deref())?.set(self.heading(), Face::Heading).map(drop)?);
        };
        Err(Error::Request(why))
    }

    /// A PDF of the puzzles, numbered, with their answers at the back. Its fonts are embedded.
    pub fn pdf(&self, exhibits: &[Exhibit]) -> Result<Vec<u8>, Error> {
        check_sizes(exhibits)?;
        self.check()?;
        let numbered: Vec<Numbered> = (1..).zip(exhibits).collect();
        let solved: Vec<_> = numbered.iter().copied().filter(|(_, exhibit)| exhibit.solution.is_some()).collect();
        let share_a_page = |(_, a): &Numbered, (_, b): &Numbered| {
            let is_alike = (std::ptr::eq(a.rules, b.rules) && a.alphabet == b.alphabet)
                || a.rules.instructions(a.alphabet) == b.rules.instructions(b.alphabet);
            is_alike && (a.level == b.level || !self.page_per_level)
        };
        let mut pages = Vec::new();
        for run in numbered.chunk_by(share_a_page) {
            let usual = run.iter().map(|(_, exhibit)| self.capacity(exhibit).0).min().unwrap_or(1);
            let slots = self.per_page.unwrap_or(usual.min(run.len()));
            pages.extend(run.chunks(slots).map(|exhibits| Page { exhibits, slots, is_answers: false }));
        }
        for run in solved.chunk_by(|(_, a), (_, b)| self.capacity(a).1 == self.capacity(b).1) {
            let slots = if run.len() == 1 && run[0].1.span() > 12 {
                1
            } else {
                self.capacity(run[0].1).1.min(solved.len().max(2))
            };
            pages.extend(run.chunks(slots).map(|exhibits| Page { exhibits, slots, is_answers: true }));
        }
        let fonts = Fonts::new(self.font.as_deref())?;
        let pages = (self.first_page..).zip(&pages).map(|(number, page)| self.draw(number, page, &fonts));
        Ok(pdf::render(self.heading(), (self.paper.width, self.paper.height), &fonts, pages)?)
    }

    fn heading(&self) -> &str {
        self.title.as_deref().unwrap_or("Sudoku")
    }

    /// How many puzzles like this one go on a page, and how many of their answers.
    fn capacity(&self, exhibit: &Exhibit) -> (usize, usize) {
        let is_small = self.paper.width.min(self.paper.height) < 500.0;
        match (exhibit.span(), is_small) {
            (17.., _) | (10.., true) => (1, 2),
            (_, true) => (2, 6),
            (span, false) if span > 9 || !exhibit.rules.constraints().is_empty() => (2, 6),
            _ => (6, 12),
        }
    }

    fn draw(&self, number: usize, page: &Page, fonts: &Fonts) -> Result<Vec<PageMark>, Invalid> {
        let (Paper { width, height }, measure) = (self.paper, Measure(&|text, face| fonts.width(text, face)));
        // Printers ask for 3/8 inch between the edge and any text, which is the page number here.
        let (margin, mut marks) = ((width.min(height) * 0.085).max(42.0), Vec::new());
        let (start, room) =
            (margin + if number % 2 == 1 { self.gutter } else { 0.0 }, width - 2.0 * margin - self.gutter);
        let rule = margin + 18.0;
        marks.push(measure.fitted((start, rule - 8.0), self.heading(), 22.0, room - 70.0, Face::Heading));
        marks.push(marks::lines(vec![vec![(start, rule), (start + room, rule)]], 1.2, BLACK));
        if self.page_numbers {
            marks.push(marks::text(
                (start + room / 2.0, height - margin + 13.0),
                number.to_string(),
                9.0,
                Face::Regular,
                Align::Center,
            ));
        }
        let (first, mut top) = (page.exhibits[0].1, rule + 4.0);
        let part = if page.is_answers {
            Some("answers")
        } else {
            first.level.filter(|_| self.page_per_level).map(|level| level.name())
        };
        marks.extend(part.map(|part| {
            marks::text((start + room, rule - 8.0), part.to_uppercase(), 11.0, Face::Regular, Align::Right)
        }));
        if !page.is_answers {
            for line in measure.wrapped(&first.rules.instructions(first.alphabet), SMALL_TEXT, room) {
                top += LEADING;
                marks.push(marks::text((start, top), line, SMALL_TEXT, Face::Regular, Align::Left));
            }
        }

        // The number of columns that makes the grids largest.
        let (slots, depth, gap) = (page.slots, height - margin - 8.0 - top, 16.0);
        let side_with = |columns: usize| {
            let (across, down) = (columns as f32, slots.div_ceil(columns) as f32);
            ((room - gap * 1.5 * (across - 1.0)) / across).min((depth / down - gap) / (1.0 + CAPTION))
        };
        let columns = (1..=slots).rev().max_by(|&a, &b| side_with(a).total_cmp(&side_with(b))).unwrap_or(1);
        let side = side_with(columns);
        if side < SMALLEST_GRID {
            return Err(Invalid(format!(
                "page {number} has no room for its rules and its grids: choose larger paper, or fewer to a page"
            )));
        }
        let pitch = (depth / slots.div_ceil(columns) as f32).min(side * (1.0 + 2.0 * CAPTION) + gap);
        let between = ((room - side * columns as f32) / (columns as f32 - 1.0).max(1.0)).min(side * 0.45);
        let left = start + (room - columns as f32 * (side + between) + between) / 2.0;
        for (slot, (number, exhibit)) in page.exhibits.iter().enumerate() {
            let corner =
                (left + (slot % columns) as f32 * (side + between), top + (slot / columns + 1) as f32 * pitch - side);
            // A puzzle's own title is left out if no font has its letters.
            let credit =
                Some(exhibit.credit()).filter(|credit| !page.is_answers && fonts.set(credit, Face::Bold).is_ok());
            let label = super::numbered(*number, &credit.unwrap_or_default());
            exhibit.draw(&label, page.is_answers, (corner, side), measure, &mut marks);
        }
        Ok(marks)
    }
}
