//! A grid with its houses and digits, as marks.

use crate::page::marks::{self, Align, BLACK, FIGURE_HEIGHT, Face, LineStyle, PageMark, Point};
use crate::sudoku::constraint::Look;
use crate::sudoku::{Alphabet, Grid, HouseKind, Rules};

/// Where a grid lies on the page.
#[derive(Clone, Copy)]
pub(super) struct GridFrame<'a> {
    pub rules: &'a Rules,
    /// The top left corner of the first cell, and the side of a cell.
    pub corner: Point,
    pub cell: f32,
}

impl<'a> GridFrame<'a> {
    /// The frame that fills a square with the grid and the clues outside it.
    pub fn within(rules: &'a Rules, corner: Point, side: f32) -> Self {
        let margin = super::clues::margin(rules) as f32;
        let cell = side / (rules.size() as f32 + 2.0 * margin);
        Self { rules, corner: (corner.0 + margin * cell, corner.1 + margin * cell), cell }
    }

    /// The point that lies `(right, down)` cells from the top left of a cell.
    pub fn at(self, cell: usize, (right, down): Point) -> Point {
        let (row, column) = ((cell / self.rules.size()) as f32, (cell % self.rules.size()) as f32);
        (self.corner.0 + (column + right) * self.cell, self.corner.1 + (row + down) * self.cell)
    }

    /// The width of the lines between cells.
    pub fn thin(self) -> f32 {
        (self.cell / 64.0).max(0.3)
    }

    pub fn shading(self, cell: usize, fill: u32) -> PageMark {
        PageMark::Panel {
            corner: self.at(cell, (0.0, 0.0)),
            extent: (self.cell, self.cell),
            radius: 0.0,
            fill,
            outline: None,
        }
    }

    /// Draws the grid and its rules, without digits.
    pub fn draw_rules(self, marks: &mut Vec<PageMark>) {
        let (rules, thin) = (self.rules, self.thin());
        let of_kind = |kind: HouseKind| rules.houses().iter().filter(move |house| house.kind == kind);
        marks.extend(
            of_kind(HouseKind::Window)
                .flat_map(|&house| rules.cells_of(house))
                .map(|&cell| self.shading(cell, 0xe0e0e0)),
        );
        self.draw_constraints_below(marks);
        for &house in of_kind(HouseKind::Diagonal) {
            let (cells, start) = (rules.cells_of(house), house.index as f32);
            let diagonal = vec![self.at(cells[0], (start, 0.0)), self.at(cells[cells.len() - 1], (1.0 - start, 1.0))];
            marks.push(PageMark::Lines {
                lines: vec![diagonal],
                width: 2.0 * thin,
                color: 0xb8b8b8,
                style: LineStyle::Round,
            });
        }
        let region = |cell: Option<usize>| cell.map(|cell| rules.region_of(cell));
        marks.push(marks::lines(self.borders(|a, b| a.is_some() && b.is_some()), thin, BLACK));
        marks.push(marks::lines(
            self.borders(|a, b| a.is_some() && b.is_some() && region(a) != region(b)),
            3.8 * thin,
            BLACK,
        ));
        marks.push(marks::lines(self.borders(|a, b| a.is_some() != b.is_some()), 4.8 * thin, BLACK));
        self.draw_constraints_above(marks);
    }

    /// Draws the givens in bold, and the rest of `solution` if there is one.
    pub fn draw_digits(self, puzzle: &Grid, solution: Option<&Grid>, alphabet: Alphabet, marks: &mut Vec<PageMark>) {
        let has_cages = self.rules.constraints().iter().any(|own| matches!(own.kind.spec().look, Look::Cage(_)));
        let is_crowded =
            !self.rules.constraints().is_empty() || (alphabet == Alphabet::Numbers && self.rules.digits() > 9);
        let font = if is_crowded { 0.52 } else { 0.62 };
        let baseline = 0.5 + FIGURE_HEIGHT * font / 2.0 + if has_cages { 0.05 } else { 0.0 };
        for digit in solution.unwrap_or(puzzle).givens() {
            let (face, color) =
                if puzzle.cells()[digit.cell] != 0 { (Face::Bold, BLACK) } else { (Face::Regular, 0x333333) };
            let (at, text) = (self.at(digit.cell, (0.5, baseline)), alphabet.symbol(digit.digit));
            marks.push(PageMark::Text { at, text, size: font * self.cell, face, color, align: Align::Center });
        }
        self.draw_candidates(solution.unwrap_or(puzzle), alphabet, marks);
    }

    /// The sides between the cells that `is_border` picks, where none stands for a gap or the outside. Straight runs are
    /// joined, so that they print without seams.
    fn borders(self, is_border: impl Fn(Option<usize>, Option<usize>) -> bool) -> Vec<Vec<Point>> {
        let (size, places) = (self.rules.size(), (0..self.rules.size()).collect::<Vec<_>>());
        let mut borders = Vec::new();
        for (is_level, line) in
            [true, false].into_iter().flat_map(|is_level| (0..=size).map(move |line| (is_level, line)))
        {
            let cell = |line: usize, place: usize| {
                let cell = (line < size).then(|| if is_level { line * size + place } else { place * size + line });
                cell.filter(|&cell| self.rules.layout.has_cell(cell))
            };
            let point = |place: usize| {
                self.at(0, if is_level { (place as f32, line as f32) } else { (line as f32, place as f32) })
            };
            let runs = places.split(|&place| !is_border(cell(line.wrapping_sub(1), place), cell(line, place)));
            borders.extend(runs.filter_map(|run| Some(vec![point(*run.first()?), point(run.last()? + 1)])));
        }
        borders
    }
}
