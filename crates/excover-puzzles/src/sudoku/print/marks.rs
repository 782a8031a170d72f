//! A grid as lines, shading and text, for any format to render. Units are points, and y runs down the page.

use crate::sudoku::{Alphabet, Cage, Grid, House, Rules};

pub(super) type Point = (f32, f32);

/// The height of Helvetica's figures and capitals, in ems.
const FIGURE_HEIGHT: f32 = 0.71;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Center,
    Right,
}

/// Greys run from 0 for black to 1 for white.
pub(super) enum PageMark {
    Shade {
        corner: Point,
        extent: Point,
        grey: f32,
    },
    /// Straight strokes with square ends, or dashed ones if `dash` is above 0.
    Strokes {
        segments: Vec<[Point; 2]>,
        width: f32,
        grey: f32,
        dash: f32,
    },
    /// Text whose baseline passes through `at`.
    Text {
        at: Point,
        text: String,
        size: f32,
        bold: bool,
        grey: f32,
        align: Align,
    },
}

pub(super) fn text(at: Point, text: impl Into<String>, size: f32, bold: bool, align: Align) -> PageMark {
    PageMark::Text { at, text: text.into(), size, bold, grey: 0.0, align }
}

pub(super) fn strokes(segments: Vec<[Point; 2]>, width: f32, grey: f32) -> PageMark {
    PageMark::Strokes { segments, width, grey, dash: 0.0 }
}

/// Where a grid lies on the page.
#[derive(Clone, Copy)]
pub(super) struct GridFrame<'a> {
    pub rules: &'a Rules,
    pub corner: Point,
    pub side: f32,
}

impl GridFrame<'_> {
    fn cell(self) -> f32 {
        self.side / self.rules.size() as f32
    }

    /// The point that lies `(right, down)` cells from the top left of a cell.
    fn at(self, cell: usize, (right, down): Point) -> Point {
        let (row, column) = ((cell / self.rules.size()) as f32, (cell % self.rules.size()) as f32);
        (self.corner.0 + (column + right) * self.cell(), self.corner.1 + (row + down) * self.cell())
    }

    fn neighbor(self, cell: usize, (right, down): (isize, isize)) -> Option<usize> {
        let size = self.rules.size();
        let (row, column) = ((cell / size).checked_add_signed(down)?, (cell % size).checked_add_signed(right)?);
        (row < size && column < size).then_some(row * size + column)
    }

    /// Draws the grid with its givens in bold, and the rest of `solution` if there is one.
    pub fn draw(self, puzzle: &Grid, solution: Option<&Grid>, alphabet: Alphabet, marks: &mut Vec<PageMark>) {
        let (rules, size, cell) = (self.rules, self.rules.size(), self.cell());
        let thin = (cell / 64.0).max(0.3);
        for &house in rules.houses() {
            let cells = rules.cells_of(house);
            let (first, last) = (cells[0], cells[size - 1]);
            match house {
                House::Window(_) => {
                    let (corner, end) = (self.at(first, (0.0, 0.0)), self.at(last, (1.0, 1.0)));
                    marks.insert(
                        0,
                        PageMark::Shade { corner, extent: (end.0 - corner.0, end.1 - corner.1), grey: 0.88 },
                    );
                }
                House::Diagonal(index) => {
                    let start = index as f32;
                    let diagonal = [self.at(first, (start, 0.0)), self.at(last, (1.0 - start, 1.0))];
                    marks.push(strokes(vec![diagonal], 2.0 * thin, 0.72));
                }
                _ => {}
            }
        }
        let side = size as f32;
        let lines = |at: f32| {
            [[self.at(0, (at, 0.0)), self.at(0, (at, side))], [self.at(0, (0.0, at)), self.at(0, (side, at))]]
        };
        marks.push(strokes((1..size).flat_map(|line| lines(line as f32)).collect(), thin, 0.0));
        marks.push(strokes(self.region_borders(), 3.8 * thin, 0.0));
        marks.push(strokes([lines(0.0), lines(side)].concat(), 4.8 * thin, 0.0));
        rules.cages().iter().for_each(|cage| self.draw_cage(cage, thin, marks));

        let is_crowded = !rules.cages().is_empty() || (alphabet == Alphabet::Numbers && size > 9);
        let font = cell * if is_crowded { 0.52 } else { 0.62 };
        let baseline = 0.5 + FIGURE_HEIGHT * font / cell / 2.0 + if rules.cages().is_empty() { 0.0 } else { 0.05 };
        for digit in solution.unwrap_or(puzzle).givens() {
            let (at, bold) = (self.at(digit.cell, (0.5, baseline)), puzzle.cells()[digit.cell] != 0);
            let (text, grey) = (alphabet.symbol(digit.digit), if bold { 0.0 } else { 0.2 });
            marks.push(PageMark::Text { at, text, size: font, bold, grey, align: Align::Center });
        }
    }

    /// The borders between boxes or regions, with straight runs joined so that they print without seams.
    fn region_borders(self) -> Vec<[Point; 2]> {
        let size = self.rules.size();
        let mut borders = Vec::new();
        for (across, along, start) in [(size, 1, (0.0, 1.0)), (1, size, (1.0, 0.0))] {
            for line in 0..size - 1 {
                let cells: Vec<_> = (0..size).map(|place| line * across + place * along).collect();
                let runs = cells.split(|&cell| self.rules.region_of(cell) == self.rules.region_of(cell + across));
                borders.extend(
                    runs.filter_map(|run| Some([self.at(*run.first()?, start), self.at(*run.last()?, (1.0, 1.0))])),
                );
            }
        }
        borders
    }

    /// A dashed outline just inside the cage, with the sum in its first corner.
    fn draw_cage(self, cage: &Cage, width: f32, marks: &mut Vec<PageMark>) {
        const INSET: f32 = 0.09;
        const FONT: f32 = 0.24;
        let first = cage.cells.iter().copied().min().unwrap_or(0);
        let sum = cage.sum.to_string();
        let mut segments = Vec::new();
        for &cell in &cage.cells {
            let has = |offset| self.neighbor(cell, offset).is_some_and(|other| cage.cells.contains(&other));
            for (x, y) in [(0, -1), (-1, 0), (0, 1), (1, 0)].into_iter().filter(|&outward| !has(outward)) {
                let end = |sign: isize| {
                    let (dx, dy) = (y.abs() * sign, x.abs() * sign);
                    // The outline turns inwards, runs straight on, or turns outwards round the next cell.
                    let mut reach = if !has((dx, dy)) {
                        0.5 - INSET
                    } else if has((dx + x, dy + y)) {
                        0.5 + INSET
                    } else {
                        0.5
                    };
                    if cell == first && sign < 0 && x + y < 0 {
                        reach -= if y < 0 { 0.56 * FONT * sum.len() as f32 + 0.03 } else { FONT * 0.9 };
                    }
                    let offset =
                        |outward: isize, along: isize| 0.5 + outward as f32 * (0.5 - INSET) + along as f32 * reach;
                    self.at(cell, (offset(x, dx), offset(y, dy)))
                };
                segments.push([end(-1), end(1)]);
            }
        }
        marks.push(PageMark::Strokes { segments, width, grey: 0.0, dash: self.cell() / 16.0 });
        let baseline = self.at(first, (INSET - 0.02, INSET + FONT * FIGURE_HEIGHT - 0.01));
        marks.push(text(baseline, sum, FONT * self.cell(), false, Align::Left));
    }
}
