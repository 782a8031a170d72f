//! The cages, lines, dots and other marks that a setter adds to a grid.
//!
//! `kinds` has one entry for each rule: how it is written, how it is drawn, and the general shapes that state it.
//! Searches, hints and the exact cover problem know only those shapes. `check` states each rule a second time, without
//! them.

mod check;
mod kinds;
mod shape;

pub use kinds::Kind;
pub(crate) use kinds::{Form, Frame, Look, Pen, Value};
pub(crate) use shape::{Edge, MOST_CASE_DIGITS, Shape, Shapes, digit_sets};

use super::layout::Layout;
use super::{Variant, cell_name};

/// One use of a rule, such as one thermometer.
///
/// ```
/// # use excover_puzzles::sudoku::*;
/// let thermometer = Constraint::new(Kind::Thermometer, [0, 1, 2, 3]);
/// let cage = Constraint::new(Kind::Cage, [8, 12]).with_values([5]);
/// let rules = Variant { constraints: vec![thermometer, cage], ..Variant::default() }.rules(4)?;
/// assert_eq!(Solver::new(rules).count(&Grid::empty(4)?, None)?, 6u32.into());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    /// The rule.
    pub kind: Kind,
    /// The cells. A line has them in order: from the bulb, along the arrow, or from the clue outside the grid.
    pub cells: Vec<usize>,
    /// The circle of an arrow, which is not among its `cells`, or the copy of a clone.
    pub partners: Vec<usize>,
    /// The number that goes with it, if any, or the digits of a quadruple or of pencil marks.
    pub values: Vec<usize>,
}

impl Constraint {
    /// A rule on some cells, with no number.
    pub fn new(kind: Kind, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { kind, cells: cells.into_iter().collect(), partners: Vec::new(), values: Vec::new() }
    }

    /// The same with this number, or these digits.
    #[must_use]
    pub fn with_values(self, values: impl IntoIterator<Item = usize>) -> Self {
        Self { values: values.into_iter().collect(), ..self }
    }

    /// The same with these cells as its circle or its copy.
    #[must_use]
    pub fn with_partners(self, partners: impl IntoIterator<Item = usize>) -> Self {
        Self { partners: partners.into_iter().collect(), ..self }
    }

    /// Its number, if it has one.
    pub fn value(&self) -> Option<usize> {
        self.values.first().copied()
    }

    /// The circle or the copy, and then the cells.
    pub fn all_cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.partners.iter().chain(&self.cells).copied()
    }

    /// The constraint in words, such as "the thermometer from r1c1 to r1c4".
    pub fn describe(&self, size: usize) -> String {
        let names: Vec<_> = self.all_cells().map(|cell| cell_name(size, cell)).collect();
        let spec = self.kind.spec();
        match (&names[..], spec.form) {
            ([first, .., last], Form::Line | Form::Side | Form::Diagonal | Form::Arrow) => {
                format!("the {} from {first} to {last}", spec.name)
            }
            ([first, second], Form::Pair) => format!("the {} between {first} and {second}", spec.name),
            ([first, ..], _) if names.len() > 9 => format!("the {} at {first}", spec.name),
            _ => format!("the {} {}", spec.name, names.join(" ")),
        }
    }

    /// The step, down and to the right, in which a clue outside the grid looks.
    pub(crate) fn direction(&self, layout: &Layout) -> (isize, isize) {
        match self.cells[..] {
            [first, second, ..] => layout.offset(first, second),
            // A diagonal of one cell lies in a corner, and its clue stands above or below the grid.
            _ => {
                let is_alone = |&(down, right): &(isize, isize)| {
                    [(down, right), (-down, -right), (-down, 0)]
                        .iter()
                        .all(|&step| layout.neighbor(self.cells[0], step).is_none())
                };
                [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().find(is_alone).unwrap_or((1, 1))
            }
        }
    }

    /// The cell of an arrow's circle that is nearest to its line.
    pub(crate) fn arrow_start(&self, layout: &Layout) -> usize {
        let distance = |&cell: &usize| {
            let (down, right) = layout.offset(cell, self.cells[0]);
            down * down + right * right
        };
        self.partners.iter().copied().min_by_key(distance).unwrap_or(self.cells[0])
    }

    /// Says why the constraint makes no sense on a grid, if it doesn't.
    pub(crate) fn validate(&self, layout: &Layout) -> Result<(), String> {
        if let Some(cell) = self.all_cells().find(|&cell| !layout.has_cell(cell)) {
            let size = layout.size;
            return Err(match cell < size * size {
                true => format!("{} is in none of the grids", cell_name(size, cell)),
                false => format!("a {size}x{size} grid has no cell {cell}"),
            });
        }
        if matches!(self.kind, Kind::Sandwich | Kind::XSum) && layout.digits > MOST_CASE_DIGITS {
            return Err(format!("it needs a grid of at most {MOST_CASE_DIGITS} digits"));
        }
        self.validate_cells(layout)?;
        self.validate_values(layout.digits)
    }

    fn validate_cells(&self, layout: &Layout) -> Result<(), String> {
        let (form, cells, count) = (self.kind.spec().form, &self.cells[..], self.cells.len());
        let allowed = match form {
            Form::Distinct | Form::Diagonal => 1..=layout.digits,
            Form::Side => layout.digits..=layout.digits,
            Form::Pair => 2..=2,
            Form::Corner => 4..=4,
            // A line may cross itself.
            Form::Line => 2..=2 * layout.size * layout.size,
            Form::Arrow => 1..=2 * layout.size * layout.size,
            Form::Area | Form::Each | Form::Clone => 1..=layout.size * layout.size,
        };
        if !allowed.contains(&count) {
            let (least, most) = allowed.into_inner();
            let needed = if least == most { least.to_string() } else { format!("from {least} to {most}") };
            return Err(format!("it has {count} cell{}, and needs {needed}", if count == 1 { "" } else { "s" }));
        }
        let repeated = (1..count).find(|&place| cells[..place].contains(&cells[place]));
        if let Some(place) = repeated.filter(|_| !matches!(form, Form::Line | Form::Arrow)) {
            return Err(format!("it has {} twice", cell_name(layout.size, cells[place])));
        }
        let steps = || cells.windows(2).map(|pair| layout.offset(pair[0], pair[1]));
        let step = steps().next().unwrap_or((1, 1));
        let is_straight = steps().all(|other| other == step);
        let (is_fine, why) = match form {
            Form::Pair => (step.0.abs() + step.1.abs() == 1, "its cells must share a side"),
            Form::Side => {
                let is_house = layout.house_cells.iter().any(|house| cells.iter().all(|cell| house.contains(cell)));
                let is_line = is_straight && is_house && step.0 * step.1 == 0;
                if is_line && layout.neighbor(cells[0], (-step.0, -step.1)).is_some() {
                    return Err("its number would stand in another grid".into());
                }
                (is_line, "its cells must be a whole row or column, in order")
            }
            Form::Diagonal => {
                let is_end = |cell: usize, (down, right)| layout.neighbor(cell, (down, right)).is_none();
                let is_whole =
                    |step: (isize, isize)| is_end(cells[0], (-step.0, -step.1)) && is_end(cells[count - 1], step);
                let is_whole = is_whole(step) || (count == 1 && is_whole((1, -1)));
                let is_diagonal = is_straight && step.0.abs() == 1 && step.1.abs() == 1;
                (is_diagonal && is_whole, "its cells must be a diagonal from edge to edge, in order")
            }
            Form::Corner => {
                let first = cells.iter().copied().min().unwrap_or(0);
                let is_near = |&cell: &usize| matches!(layout.offset(first, cell), (0 | 1, 0 | 1));
                (cells.iter().all(is_near), "its cells must meet at a corner")
            }
            Form::Arrow => ((1..=3).contains(&self.partners.len()), "its circle must have from 1 to 3 cells"),
            Form::Clone => (self.partners.len() == count, "its copy must have as many cells as it has"),
            _ => (true, ""),
        };
        if !is_fine {
            return Err(why.into());
        }
        if !self.partners.is_empty() && form.partners_key().is_none() {
            return Err("only an arrow or a clone has partners".into());
        }
        Ok(())
    }

    fn validate_values(&self, digits: usize) -> Result<(), String> {
        let count = self.cells.len();
        match (self.kind.spec().value, &self.values[..]) {
            (Value::None | Value::Optional(_), []) => Ok(()),
            (Value::None, _) => Err("it takes no number".into()),
            (Value::Needed(key), []) => Err(format!("it needs a `{key}`")),
            (Value::Digits, values) => match values.iter().find(|digit| !(1..=digits).contains(digit)) {
                Some(digit) => Err(format!("{digit} is no digit from 1 to {digits}")),
                None if values.is_empty() => Err("it needs `digits`".into()),
                None if self.kind == Kind::Quadruple && values.len() > 4 => Err("it has more than four digits".into()),
                None => Ok(()),
            },
            (_, &[sum]) if self.kind == Kind::Cage => {
                let least = count * (count + 1) / 2;
                let most = least + count * (digits - count);
                match (least..=most).contains(&sum) {
                    true => Ok(()),
                    false if least == most => Err(format!("{count} different digits add up to {least}, never {sum}")),
                    false => Err(format!("{count} different digits add up to between {least} and {most}, never {sum}")),
                }
            }
            (_, &[value]) if value <= count * digits => Ok(()),
            (_, &[value]) => Err(format!("{value} is too large for {count} digits up to {digits}")),
            _ => Err("it takes one number".into()),
        }
    }
}

/// What the negative rules of a variant say of each pair of neighbours that has no mark.
pub(crate) fn implied(variant: &Variant, layout: &Layout) -> Vec<Constraint> {
    let of_kind = |kinds: [Kind; 2]| variant.constraints.iter().filter(move |own| kinds.contains(&own.kind));
    let black_dots = of_kind([Kind::BlackDot; 2]).map(|dot| dot.value().unwrap_or(2));
    let mut ratios: Vec<_> = black_dots.collect();
    ratios.extend(ratios.is_empty().then_some(2));
    ratios.sort_unstable();
    ratios.dedup();
    let dots = [Kind::WhiteDot, Kind::BlackDot];
    let negatives = [
        (variant.non_consecutive, Kind::NotConsecutive, dots, Vec::new()),
        (variant.negative_ratio, Kind::NoRatio, dots, ratios),
        (variant.negative_xv, Kind::NoXv, [Kind::X, Kind::V], Vec::new()),
    ];
    let mut implied = Vec::new();
    for (_, kind, marks, values) in negatives.into_iter().filter(|(is_on, ..)| *is_on) {
        let is_marked =
            |pair: &[usize; 2]| of_kind(marks).any(|mark| pair.iter().all(|cell| mark.cells.contains(cell)));
        let pairs = layout.pairs(&[(0, 1), (1, 0)]).filter(|pair| !is_marked(pair));
        implied.extend(pairs.map(|pair| Constraint::new(kind, pair).with_values(values.iter().copied())));
    }
    implied
}
