//! Whether a full grid obeys a variant, from coordinates and the plain words of each rule.
//!
//! Nothing here uses the shapes, houses or peers that searches use, so that a fault in those can't hide from it.

use super::{Constraint, Kind};
use crate::sudoku::{BoxShape, Grid, Variant};

/// A full grid, by row and column.
struct Checker<'a> {
    variant: &'a Variant,
    grid: &'a Grid,
    /// The highest digit, which is the size of each of the overlapping grids.
    highest: usize,
    boxes: BoxShape,
    corners: Vec<(usize, usize)>,
}

impl Variant {
    /// Whether a grid is full and obeys every rule. This shares no logic with the solvers.
    ///
    /// ```
    /// # use excover_puzzles::sudoku::*;
    /// let grid: Grid = "1243342143122134".parse()?;
    /// assert!(Variant::default().is_solved_by(&grid));
    /// assert!(!Variant { diagonal: true, ..Variant::default() }.is_solved_by(&grid));
    /// # Ok::<(), ReadError>(())
    /// ```
    pub fn is_solved_by(&self, grid: &Grid) -> bool {
        let Ok(rules) = self.rules(grid.size()) else { return false };
        self.is_obeyed(grid, rules.digits())
    }

    /// The same for a variant that is known to be valid.
    pub(crate) fn is_obeyed(&self, grid: &Grid, highest: usize) -> bool {
        let boxes = self.boxes.or(BoxShape::usual(highest)).unwrap_or(BoxShape { height: 1, width: highest });
        let checker = Checker { variant: self, grid, highest, boxes, corners: self.corners() };
        checker.is_full()
            && checker.corners.iter().all(|&corner| checker.has_no_repeats(corner))
            && checker.neighbors_agree()
            && self.constraints.iter().all(|constraint| checker.obeys(constraint))
    }
}

fn all_differ(digits: &[usize]) -> bool {
    (0..digits.len()).all(|place| !digits[..place].contains(&digits[place]))
}

fn all_equal(numbers: &[usize]) -> bool {
    numbers.iter().all(|&number| number == numbers[0])
}

impl Checker<'_> {
    fn digit(&self, cell: usize) -> usize {
        self.grid.cells()[cell].into()
    }

    fn place(&self, cell: usize) -> (usize, usize) {
        (cell / self.grid.size(), cell % self.grid.size())
    }

    /// The top left corner of the first grid that has the cell.
    fn corner_of(&self, cell: usize) -> Option<(usize, usize)> {
        let ((row, column), span) = (self.place(cell), |start: usize| start..start + self.highest);
        self.corners.iter().copied().find(|&(top, left)| span(top).contains(&row) && span(left).contains(&column))
    }

    fn cells(&self) -> impl Iterator<Item = usize> {
        (0..self.grid.cells().len()).filter(|&cell| self.corner_of(cell).is_some())
    }

    fn is_full(&self) -> bool {
        (0..self.grid.cells().len()).all(|cell| match self.corner_of(cell) {
            Some(_) => (1..=self.highest).contains(&self.digit(cell)),
            None => self.digit(cell) == 0,
        })
    }

    /// A name for the box or region of a cell, if it has one.
    fn region(&self, cell: usize) -> Option<usize> {
        let (row, column) = self.place(cell);
        match &self.variant.regions {
            None => Some(row / self.boxes.height * self.grid.size() + column / self.boxes.width),
            Some(labels) => {
                let is_region = labels.iter().filter(|&&label| label == labels[cell]).count() == self.highest;
                is_region.then_some(labels[cell] as usize)
            }
        }
    }

    fn has_no_repeats(&self, (top, left): (usize, usize)) -> bool {
        let (variant, last, BoxShape { height, width }) = (self.variant, self.highest - 1, self.boxes);
        let cell = |(row, column): (usize, usize)| (top + row) * self.grid.size() + left + column;
        let window = |at: usize, side: usize| {
            Some(at / (side + 1)).filter(|index| !at.is_multiple_of(side + 1) && (index + 1) * (side + 1) <= last)
        };
        let window = |(row, column): (usize, usize)| window(row, height).zip(window(column, width));
        let share = |a @ (r, c): (usize, usize), b @ (s, d): (usize, usize)| {
            r == s
                || c == d
                || self.region(cell(a)).is_some_and(|region| Some(region) == self.region(cell(b)))
                || ((variant.diagonal || variant.falling_diagonal) && r == c && s == d)
                || ((variant.diagonal || variant.rising_diagonal) && r + c == last && s + d == last)
                || (variant.windoku && window(a).is_some() && window(a) == window(b))
                || (variant.disjoint_groups && r % height == s % height && c % width == d % width)
        };
        let places = || (0..=last).flat_map(|row| (0..=last).map(move |column| (row, column)));
        places().all(|a| !places().any(|b| a < b && self.digit(cell(a)) == self.digit(cell(b)) && share(a, b)))
    }

    fn apart(&self, a: usize, b: usize) -> (usize, usize) {
        let ((r, c), (s, d)) = (self.place(a), self.place(b));
        (r.abs_diff(s), c.abs_diff(d))
    }

    fn marks(&self, kind: Kind) -> impl Iterator<Item = &Constraint> {
        self.variant.constraints.iter().filter(move |constraint| constraint.kind == kind)
    }

    /// The chess moves and the negative rules.
    fn neighbors_agree(&self) -> bool {
        let variant = self.variant;
        let mut ratios: Vec<_> = self.marks(Kind::BlackDot).map(|dot| dot.value().unwrap_or(2)).collect();
        ratios.extend(ratios.is_empty().then_some(2));
        let is_broken = |a: usize, b: usize| {
            let (x, y) = (self.digit(a), self.digit(b));
            let has = |kind| self.marks(kind).any(|mark| mark.cells == [a, b] || mark.cells == [b, a]);
            let lacks_dot = || !has(Kind::WhiteDot) && !has(Kind::BlackDot);
            match self.apart(a, b) {
                (1, 2) | (2, 1) => variant.anti_knight && x == y,
                (1, 1) => variant.anti_king && x == y,
                (0, 1) | (1, 0) => {
                    (variant.non_consecutive && x + 1 == y && lacks_dot())
                        || (variant.negative_ratio && ratios.iter().any(|ratio| x * ratio == y) && lacks_dot())
                        || (variant.negative_xv && matches!(x + y, 5 | 10) && !has(Kind::X) && !has(Kind::V))
                }
                _ => false,
            }
        };
        let cells: Vec<_> = self.cells().collect();
        cells.iter().all(|&a| !cells.iter().any(|&b| is_broken(a, b)))
    }

    fn obeys(&self, constraint: &Constraint) -> bool {
        let (cells, value, highest) = (&constraint.cells, constraint.value(), self.highest);
        let digits: Vec<_> = cells.iter().map(|&cell| self.digit(cell)).collect();
        let partners = || constraint.partners.iter().map(|&cell| self.digit(cell));
        let (count, sum) = (digits.len(), digits.iter().sum::<usize>());
        let (least, most) = (digits.iter().min().unwrap_or(&0), digits.iter().max().unwrap_or(&0));
        let steps = |holds: &dyn Fn(usize, usize) -> bool| digits.windows(2).all(|pair| holds(pair[0], pair[1]));
        match constraint.kind {
            Kind::Cage => all_differ(&digits) && value.is_none_or(|value| sum == value),
            Kind::ExtraRegion => all_differ(&digits),
            Kind::CageWithRepeats | Kind::LittleKiller => value == Some(sum),
            Kind::Arrow => sum == partners().fold(0, |number, digit| 10 * number + digit),
            Kind::Sandwich => {
                let mut parts = digits.split(|&digit| digit == 1 || digit == highest);
                parts.nth(1).map(|between| between.iter().sum()) == value
            }
            Kind::XSum => value == Some(digits.iter().take(digits[0]).sum()),
            Kind::Skyscraper => {
                let is_seen = |&place: &usize| digits[..place].iter().all(|&nearer| nearer < digits[place]);
                value == Some((0..count).filter(is_seen).count())
            }
            Kind::RegionSumLine => all_equal(&self.sums_by_region(cells)),
            Kind::Zipper => {
                let with_opposite = |place: usize| if 2 * place + 1 == count { 0 } else { digits[count - 1 - place] };
                all_equal(&(0..count).map(|place| digits[place] + with_opposite(place)).collect::<Vec<_>>())
            }
            Kind::Thermometer => steps(&|x, y| x < y),
            Kind::SlowThermometer => digits.is_sorted(),
            Kind::Whisper => steps(&|x, y| value.map_or(2 * x.abs_diff(y) >= highest, |least| x.abs_diff(y) >= least)),
            Kind::Renban => {
                let is_new = |&place: &usize| !cells[..place].contains(&cells[place]);
                let once: Vec<_> = (0..count).filter(is_new).map(|place| digits[place]).collect();
                all_differ(&once) && most - least + 1 == once.len()
            }
            Kind::Palindrome => digits.iter().eq(digits.iter().rev()),
            Kind::Between => {
                let (low, high) = (digits[0].min(digits[count - 1]), digits[0].max(digits[count - 1]));
                digits.iter().take(count - 1).skip(1).all(|&digit| low < digit && digit < high)
            }
            Kind::Entropic => {
                // The low and the high digits are equally many, and as near to a third as can be.
                let outer = if highest % 3 == 2 { highest.div_ceil(3) } else { highest / 3 };
                let band = |&digit: &usize| [outer, highest - outer].partition_point(|&end| end < digit);
                digits.iter().map(band).collect::<Vec<_>>().windows(count.min(3)).all(all_differ)
            }
            Kind::WhiteDot => most - least == value.unwrap_or(1),
            Kind::BlackDot => *most == least * value.unwrap_or(2),
            Kind::X => sum == 10,
            Kind::V => sum == 5,
            Kind::Odd => digits.iter().all(|digit| digit % 2 == 1),
            Kind::Even => digits.iter().all(|digit| digit % 2 == 0),
            Kind::Minimum | Kind::Maximum => cells.iter().all(|&cell| self.is_extreme(constraint.kind, cell)),
            Kind::Quadruple => {
                let times = |list: &[usize], digit: usize| list.iter().filter(|&&other| other == digit).count();
                constraint.values.iter().all(|&digit| times(&digits, digit) >= times(&constraint.values, digit))
            }
            Kind::Clone => partners().eq(digits.iter().copied()),
            Kind::ColumnIndexer | Kind::RowIndexer => cells.iter().all(|&cell| {
                let ((row, column), (top, left)) = (self.place(cell), self.corner_of(cell).unwrap_or_default());
                let (size, named) = (self.grid.size(), self.digit(cell) - 1);
                match constraint.kind {
                    Kind::ColumnIndexer => self.digit(row * size + left + named) == column - left + 1,
                    _ => self.digit((top + named) * size + column) == row - top + 1,
                }
            }),
            Kind::Candidates => digits.iter().all(|digit| constraint.values.contains(digit)),
            Kind::NotConsecutive => most - least != 1,
            Kind::NoRatio => constraint.values.iter().all(|ratio| least * ratio != *most),
            Kind::NoXv => sum != 5 && sum != 10,
        }
    }

    /// The sum of each visit of a line to a box. The first and the last visit of a closed line are one.
    fn sums_by_region(&self, line: &[usize]) -> Vec<usize> {
        let mut line = line.to_vec();
        if line.len() > 2 && line.first() == line.last() {
            line.pop();
            let start = line.iter().position(|&cell| self.region(cell) != self.region(line[0]));
            line.rotate_left(start.unwrap_or(0));
        }
        let visits = line.chunk_by(|&a, &b| self.region(a) == self.region(b));
        let visits = visits.filter(|visit| self.region(visit[0]).is_some());
        visits.map(|visit| visit.iter().map(|&cell| self.digit(cell)).sum()).collect()
    }

    fn is_extreme(&self, kind: Kind, cell: usize) -> bool {
        let wanted = if kind == Kind::Minimum { std::cmp::Ordering::Less } else { std::cmp::Ordering::Greater };
        let neighbors = self.cells().filter(|&other| matches!(self.apart(cell, other), (0, 1) | (1, 0)));
        let mut unmarked = neighbors.filter(|other| !self.marks(kind).any(|mark| mark.cells.contains(other)));
        unmarked.all(|other| self.digit(cell).cmp(&self.digit(other)) == wanted)
    }
}
