//! The pages of a booklet.

use super::marks::{self, Align, PageMark, Point};
use super::{Exhibit, check_sizes, fitted, instructions, pdf};
use crate::sudoku::Error;

/// A size of paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 148 by 210 mm.
    A5,
    /// 8.5 by 11 inches.
    Letter,
}

impl excover::Choice for Paper {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("a4", Self::A4, "210 by 297 mm"),
        ("a5", Self::A5, "148 by 210 mm"),
        ("letter", Self::Letter, "8.5 by 11 inches"),
    ];
}

/// How a booklet is laid out.
#[derive(Clone, Debug, Default)]
pub struct Booklet {
    /// The heading of each page, or none for "Sudoku".
    pub title: Option<String>,
    /// The paper.
    pub paper: Paper,
    /// Puzzles to a page, from 1 to 12, or none for as many as suit their size.
    pub per_page: Option<usize>,
}

/// The room for a caption above a grid, as a share of its side.
const CAPTION: f32 = 0.09;

impl Booklet {
    /// A PDF of the puzzles, numbered, with their answers at the back.
    pub fn pdf(&self, exhibits: &[Exhibit]) -> Result<Vec<u8>, Error> {
        let largest = check_sizes(exhibits)?;
        let is_dense = largest > 9 || !exhibits[0].rules.cages().is_empty();
        // How many puzzles, and how many answers, go on a page.
        let (puzzles, answers) = match (largest, self.paper) {
            (17.., _) | (10.., Paper::A5) => (1, 2),
            (_, Paper::A5) => (2, 6),
            _ if is_dense => (2, 6),
            _ => (6, 12),
        };
        let per_page = self.per_page.unwrap_or(puzzles.min(exhibits.len()));
        if !(1..=12).contains(&per_page) {
            return Err(Error::Request(format!("a page holds from 1 to 12 puzzles, not {per_page}")));
        }
        let answers = answers.min(exhibits.len().max(2));
        let numbered: Vec<_> = (1..).zip(exhibits).collect();
        let solved: Vec<_> = numbered.iter().copied().filter(|(_, exhibit)| exhibit.solution.is_some()).collect();
        let front = numbered.chunks(per_page).map(|chunk| (chunk, per_page, false));
        let back = solved.chunks(answers).map(|chunk| (chunk, answers, true));
        let pages = front
            .chain(back)
            .enumerate()
            .map(|(index, (chunk, slots, answered))| self.page(index + 1, chunk, slots, answered));
        pdf::render(self.heading(), self.extent(), pages)
    }

    fn heading(&self) -> &str {
        self.title.as_deref().unwrap_or("Sudoku")
    }

    fn extent(&self) -> Point {
        match self.paper {
            Paper::A4 => (595.28, 841.89),
            Paper::A5 => (419.53, 595.28),
            Paper::Letter => (612.0, 792.0),
        }
    }

    fn page(&self, number: usize, exhibits: &[(usize, &Exhibit)], slots: usize, answered: bool) -> Vec<PageMark> {
        let (width, height) = self.extent();
        let (margin, mut marks) = (width * 0.085, Vec::new());
        let (room, rule) = (width - 2.0 * margin, margin + 18.0);
        marks.push(fitted((margin, rule - 8.0), self.heading(), 22.0, room - 70.0, true));
        marks.push(marks::strokes(vec![[(margin, rule), (margin + room, rule)]], 1.2, 0.0));
        marks.push(marks::text((width / 2.0, height - margin * 0.6), number.to_string(), 9.0, false, Align::Center));
        let mut top = rule + 4.0;
        if answered {
            marks.push(marks::text((margin + room, rule - 8.0), "ANSWERS", 11.0, false, Align::Right));
        } else {
            for line in instructions(exhibits.iter().map(|&(_, exhibit)| exhibit)) {
                top += 11.0;
                marks.push(fitted((margin, top), &line, 8.5, room, false));
            }
        }

        // The number of columns that makes the grids largest.
        let (depth, gap) = (height - margin - top, 16.0);
        let side_with = |columns: usize| {
            let (across, down) = (columns as f32, slots.div_ceil(columns) as f32);
            ((room - gap * 1.5 * (across - 1.0)) / across).min((depth / down - gap) / (1.0 + CAPTION))
        };
        let columns = (1..=slots).rev().max_by(|&a, &b| side_with(a).total_cmp(&side_with(b))).unwrap_or(1);
        let side = side_with(columns);
        let pitch = (depth / slots.div_ceil(columns) as f32).min(side * (1.0 + 2.0 * CAPTION) + gap);
        let between = ((room - side * columns as f32) / (columns as f32 - 1.0).max(1.0)).min(side * 0.45);
        let left = (width - columns as f32 * (side + between) + between) / 2.0;
        for (slot, (number, exhibit)) in exhibits.iter().enumerate() {
            let corner =
                (left + (slot % columns) as f32 * (side + between), top + (slot / columns + 1) as f32 * pitch - side);
            exhibit.draw(&format!("No. {number}"), answered, corner, side, &mut marks);
        }
        marks
    }
}
