//! Cages, lines, dots and the other constraints, as marks. Lengths are in cells here, until a mark is made.

use super::frame::GridFrame;
use crate::page::marks::{self, Align, BLACK, FIGURE_HEIGHT, Face, LineStyle, PageMark, Point, WHITE};
use crate::sudoku::constraint::{Frame, Look, Pen};
use crate::sudoku::layout::SIDES;
use crate::sudoku::sets::bits;
use crate::sudoku::{Alphabet, Constraint, Grid, Kind, Rules};

const GREY: u32 = 0x808080;
const LIGHT_GREY: u32 = 0xd4d4d4;
/// The thin line of an arrow or a between line.
const FINE: Pen = Pen { color: GREY, width: 4, dash: 0 };
/// The radius of a circle that holds a digit.
const RING: f32 = 0.4;

/// The clues outside the grid, each with the number of steps back from its first cell to the first free place.
fn outside_clues(rules: &Rules) -> Vec<(&Constraint, Frame, usize)> {
    let (size, mut taken, mut clues) = (rules.size(), Vec::new(), Vec::new());
    for clue in rules.constraints() {
        let Look::Outside(frame) = clue.kind.spec().look else { continue };
        let ((down, right), first) = (clue.direction(&rules.layout), clue.cells[0]);
        let place = |steps: usize| {
            ((first / size) as isize - steps as isize * down, (first % size) as isize - steps as isize * right)
        };
        let is_cell = |steps: usize| {
            rules.layout.neighbor(first, (-(steps as isize) * down, -(steps as isize) * right)).is_some()
        };
        let steps = (1..).find(|&steps| !is_cell(steps) && !taken.contains(&place(steps))).unwrap_or(1);
        taken.push(place(steps));
        clues.push((clue, frame, steps));
    }
    clues
}

/// The rows and columns that clues take on each side of the grid.
pub fn margin(rules: &Rules) -> usize {
    let beyond = |at: usize, step: isize, steps: usize| match step {
        0 => 0,
        1 => steps.saturating_sub(at),
        _ => (at + steps + 1).saturating_sub(rules.size()),
    };
    let reach = |(clue, _, steps): (&Constraint, Frame, usize)| {
        let ((down, right), first) = (clue.direction(&rules.layout), clue.cells[0]);
        beyond(first / rules.size(), down, steps).max(beyond(first % rules.size(), right, steps))
    };
    outside_clues(rules).into_iter().map(reach).max().unwrap_or(0)
}

impl GridFrame<'_> {
    fn center(self, cell: usize) -> Point {
        self.at(cell, (0.5, 0.5))
    }

    fn middle(self, cells: &[usize]) -> Point {
        let (x, y) = cells
            .iter()
            .map(|&cell| self.center(cell))
            .fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
        (x / cells.len() as f32, y / cells.len() as f32)
    }

    fn shifted(self, point: Point, (right, down): Point) -> Point {
        (point.0 + right * self.cell, point.1 + down * self.cell)
    }

    /// A square with rounded corners round a point. With a `rounding` of 1 it is a circle.
    fn badge(self, center: Point, radius: f32, rounding: f32, fill: u32, outline: Option<(u32, f32)>) -> PageMark {
        let (corner, side) = (self.shifted(center, (-radius, -radius)), 2.0 * radius * self.cell);
        let outline = outline.map(|(color, width)| (color, (width * self.cell).max(self.thin())));
        PageMark::Panel { corner, extent: (side, side), radius: rounding * side / 2.0, fill, outline }
    }

    fn label(self, center: Point, text: impl ToString, size: f32, color: u32) -> PageMark {
        let at = self.shifted(center, (0.0, FIGURE_HEIGHT * size / 2.0));
        PageMark::Text {
            at,
            text: text.to_string(),
            size: size * self.cell,
            face: Face::Regular,
            color,
            align: Align::Center,
        }
    }

    fn stroke(self, points: Vec<Point>, pen: Pen) -> PageMark {
        let length = |hundredths: u8| f32::from(hundredths) / 100.0 * self.cell;
        let style = if pen.dash == 0 { LineStyle::Round } else { LineStyle::Dashed(length(pen.dash)) };
        PageMark::Lines { lines: vec![points], width: length(pen.width), color: pen.color, style }
    }

    /// The head of an arrow that comes from one point and ends at another.
    fn arrowhead(self, from: Point, tip: Point, length: f32, pen: Pen) -> PageMark {
        let scale = length / (tip.0 - from.0).hypot(tip.1 - from.1).max(0.01) * std::f32::consts::FRAC_1_SQRT_2;
        let (x, y) = ((from.0 - tip.0) * scale, (from.1 - tip.1) * scale);
        self.stroke(vec![self.shifted(tip, (x - y, y + x)), tip, self.shifted(tip, (x + y, y - x))], pen)
    }

    /// Draws what lies under the lines of the grid: shading first, then broad lines, then fine ones, then circles.
    pub(super) fn draw_constraints_below(self, marks: &mut Vec<PageMark>) {
        let mut layers: [Vec<PageMark>; 4] = Default::default();
        let [shading, broad, fine, circles] = &mut layers;
        for constraint in self.rules.constraints() {
            let cells = &constraint.cells[..];
            let points: Vec<_> = cells.iter().map(|&cell| self.center(cell)).collect();
            let ring = |cell: usize| self.badge(self.center(cell), RING, 1.0, WHITE, Some((GREY, 0.04)));
            match constraint.kind.spec().look {
                Look::Tint(color, _) => shading.extend(constraint.all_cells().map(|cell| self.shading(cell, color))),
                Look::Arrowheads(_) => shading.extend(cells.iter().map(|&cell| self.shading(cell, 0xe6e6e6))),
                Look::Disc => circles
                    .extend(points.iter().map(|&point| self.badge(point, 0.34, 1.0, LIGHT_GREY, Some((GREY, 0.01))))),
                Look::Square => {
                    circles.extend(points.iter().map(|&point| self.badge(point, 0.34, 0.0, LIGHT_GREY, None)))
                }
                Look::Stroke(pen, has_dot) => {
                    broad.push(self.stroke(points, pen));
                    let middle = self.middle(&cells[(cells.len() - 1) / 2..=cells.len() / 2]);
                    broad.extend(has_dot.then(|| self.badge(middle, 0.2, 1.0, pen.color, None)));
                }
                Look::Bulb(pen, is_hollow) => {
                    let (fill, outline) = if is_hollow { (WHITE, Some((pen.color, 0.1))) } else { (pen.color, None) };
                    fine.push(self.badge(points[0], if is_hollow { 0.35 } else { 0.38 }, 1.0, fill, outline));
                    broad.push(self.stroke(points, pen));
                }
                Look::Between => {
                    fine.push(self.stroke(points, FINE));
                    circles.extend([ring(cells[0]), ring(cells[cells.len() - 1])]);
                }
                Look::Arrow => {
                    let points = [vec![self.center(constraint.arrow_start(&self.rules.layout))], points].concat();
                    fine.push(self.arrowhead(points[points.len() - 2], points[points.len() - 1], 0.22, FINE));
                    fine.push(self.stroke(points, FINE));
                    // A circle of several cells is a broad line, with a white one inside it.
                    let through = || constraint.partners.iter().map(|&cell| self.center(cell)).collect();
                    match constraint.partners[..] {
                        [cell] => circles.push(ring(cell)),
                        _ => circles.extend(
                            [(GREY, 84), (WHITE, 76)]
                                .map(|(color, width)| self.stroke(through(), Pen { color, width, dash: 0 })),
                        ),
                    }
                }
                _ => {}
            }
        }
        // Where lines cross, the narrower lies on top.
        broad.sort_by_key(|mark| {
            std::cmp::Reverse(if let PageMark::Lines { width, .. } = mark { width.to_bits() } else { 0 })
        });
        marks.extend(layers.into_iter().flatten());
    }

    /// Draws what lies on top of the lines of the grid.
    pub(super) fn draw_constraints_above(self, marks: &mut Vec<PageMark>) {
        let mut cages = Vec::new();
        let (mut areas, mut signs) = (0, vec![String::new(); self.rules.size().pow(2)]);
        for constraint in self.rules.constraints() {
            let (cells, value) = (&constraint.cells[..], constraint.value());
            let middle = self.middle(cells);
            match constraint.kind.spec().look {
                Look::Cage(dash) => {
                    self.draw_cage(constraint, dash, &cages, marks);
                    cages.push(constraint);
                }
                Look::Stroke(..) => {
                    let at = self.middle(&cells[..2]);
                    marks.extend(value.into_iter().flat_map(|value| {
                        [self.badge(at, 0.15, 1.0, WHITE, None), self.label(at, value, 0.26, BLACK)]
                    }));
                }
                Look::Dot(is_black) => {
                    let (fill, ink) = if is_black { (BLACK, WHITE) } else { (WHITE, BLACK) };
                    marks.push(self.badge(
                        middle,
                        if value.is_some() { 0.16 } else { 0.11 },
                        1.0,
                        fill,
                        Some((BLACK, 0.02)),
                    ));
                    marks.extend(value.map(|value| self.label(middle, value, 0.24, ink)));
                }
                Look::Letter(letter) => {
                    marks.extend([self.badge(middle, 0.16, 1.0, WHITE, None), self.label(middle, letter, 0.34, BLACK)])
                }
                Look::Quadruple => {
                    marks.push(self.badge(middle, 0.28, 1.0, WHITE, Some((BLACK, 0.02))));
                    let rows = constraint.values.len().div_ceil(2) as f32;
                    for (row, digits) in constraint.values.chunks(2).enumerate() {
                        let text = digits.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
                        let size = if text.len() > 3 { 0.16 } else { 0.22 };
                        marks.push(self.label(
                            self.shifted(middle, (0.0, 0.21 * (row as f32 - (rows - 1.0) / 2.0))),
                            text,
                            size,
                            BLACK,
                        ));
                    }
                }
                Look::Arrowheads(is_inwards) => {
                    cells.iter().for_each(|&cell| self.draw_arrowheads(constraint.kind, cell, is_inwards, marks))
                }
                Look::Tint(_, sign) => {
                    // An area without a sign of its own gets the next letter.
                    let letter = sign.chars().next().unwrap_or(char::from(b'a' + (areas % 26) as u8));
                    areas += usize::from(sign.is_empty());
                    constraint.all_cells().for_each(|cell| signs[cell].push(letter));
                }
                _ => {}
            }
        }
        for (cell, signs) in signs.into_iter().enumerate().filter(|(_, signs)| !signs.is_empty()) {
            marks.push(marks::text(self.at(cell, (0.94, 0.93)), signs, 0.2 * self.cell, Face::Regular, Align::Right));
        }
        outside_clues(self.rules)
            .into_iter()
            .for_each(|(clue, frame, steps)| self.draw_outside(clue, frame, steps as f32, marks));
    }

    fn draw_arrowheads(self, kind: Kind, cell: usize, is_inwards: bool, marks: &mut Vec<PageMark>) {
        let is_marked =
            |other: usize| self.rules.constraints().iter().any(|own| own.kind == kind && own.cells.contains(&other));
        for (down, right) in SIDES
            .into_iter()
            .filter(|&side| self.rules.layout.neighbor(cell, side).is_some_and(|other| !is_marked(other)))
        {
            let out =
                |distance: f32| self.shifted(self.center(cell), (right as f32 * distance, down as f32 * distance));
            let (from, tip) = if is_inwards { (0.5, 0.34) } else { (0.0, 0.43) };
            marks.push(self.arrowhead(out(from), out(tip), 0.13, Pen { color: BLACK, width: 3, dash: 0 }));
        }
    }

    fn draw_outside(self, clue: &Constraint, frame: Frame, steps: f32, marks: &mut Vec<PageMark>) {
        let (down, right) = clue.direction(&self.rules.layout);
        let back = |steps: f32| self.shifted(self.center(clue.cells[0]), (-steps * right as f32, -steps * down as f32));
        let pen = Pen { color: BLACK, width: 3, dash: 0 };
        match frame {
            Frame::None => {}
            Frame::Circle => marks.push(self.badge(back(steps), 0.37, 1.0, WHITE, Some((BLACK, 0.02)))),
            Frame::Square => marks.push(self.badge(back(steps), 0.33, 0.0, WHITE, Some((BLACK, 0.02)))),
            Frame::Arrow => {
                let (from, tip) = (back(steps - 0.23), back(steps - 0.43));
                marks.extend([self.stroke(vec![from, tip], pen), self.arrowhead(from, tip, 0.13, pen)]);
            }
        }
        marks.push(self.label(back(steps), clue.value().unwrap_or(0), 0.42, BLACK));
    }

    /// An outline just inside the cage, with the sum in its first corner. It lies further inside for each `earlier` cage
    /// that shares a cell, and has its sum in a cell of its own if it can.
    fn draw_cage(self, cage: &Constraint, dash: u8, earlier: &[&Constraint], marks: &mut Vec<PageMark>) {
        const FONT: f32 = 0.24;
        let overlapped: Vec<_> =
            earlier.iter().filter(|other| other.cells.iter().any(|cell| cage.cells.contains(cell))).collect();
        let inset = 0.09 + 0.07 * overlapped.len().min(3) as f32;
        let is_taken = |cell: &usize| overlapped.iter().any(|other| other.cells.iter().min() == Some(cell));
        let first = cage.cells.iter().copied().min_by_key(|cell| (is_taken(cell), *cell)).unwrap_or(0);
        let sum = cage.value().map(|sum| sum.to_string());
        let mut lines = Vec::new();
        for &cell in &cage.cells {
            let has =
                |(x, y)| self.rules.layout.neighbor(cell, (y, x)).is_some_and(|other| cage.cells.contains(&other));
            for (x, y) in SIDES.into_iter().filter(|&outward| !has(outward)) {
                let end = |sign: isize| {
                    let (dx, dy) = (y.abs() * sign, x.abs() * sign);
                    // The outline turns inwards, runs straight on, or turns outwards round the next cell.
                    let mut reach = if !has((dx, dy)) {
                        0.5 - inset
                    } else if has((dx + x, dy + y)) {
                        0.5 + inset
                    } else {
                        0.5
                    };
                    if let Some(sum) = sum.as_ref().filter(|_| cell == first && sign < 0 && x + y < 0) {
                        reach -= if y < 0 { 0.57 * FONT * sum.len() as f32 + 0.03 } else { FONT * 0.9 };
                    }
                    let offset =
                        |outward: isize, along: isize| 0.5 + outward as f32 * (0.5 - inset) + along as f32 * reach;
                    self.at(cell, (offset(x, dx), offset(y, dy)))
                };
                lines.push(vec![end(-1), end(1)]);
            }
        }
        let style = if dash == 0 { LineStyle::Square } else { LineStyle::Dashed(f32::from(dash) / 100.0 * self.cell) };
        marks.push(PageMark::Lines { lines, width: self.thin(), color: BLACK, style });
        let baseline = self.at(first, (inset - 0.02, inset + FONT * FIGURE_HEIGHT - 0.01));
        marks.extend(sum.map(|sum| marks::text(baseline, sum, FONT * self.cell, Face::Regular, Align::Left)));
    }

    /// Draws the pencil marks that belong to the puzzle, in the blanks of a grid.
    pub(super) fn draw_candidates(self, grid: &Grid, alphabet: Alphabet, marks: &mut Vec<PageMark>) {
        let mut cells: Vec<_> = self
            .rules
            .constraints()
            .iter()
            .filter(|own| own.kind == Kind::Candidates)
            .flat_map(Constraint::all_cells)
            .collect();
        cells.sort_unstable();
        cells.dedup();
        let across = (self.rules.digits() - 1).isqrt() + 1;
        let place = |index: usize| 0.08 + 0.84 * (index as f32 + 0.5) / across as f32;
        for cell in cells.into_iter().filter(|&cell| grid.cells()[cell] == 0) {
            marks.extend(bits(self.rules.allowed[cell]).map(|digit| {
                let at = self.at(cell, (place(digit % across), place(digit / across)));
                self.label(at, alphabet.symbol(digit as u8 + 1), 0.75 / across as f32, 0x333333)
            }));
        }
    }
}
