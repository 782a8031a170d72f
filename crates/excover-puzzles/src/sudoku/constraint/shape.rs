//! The few general shapes in which every rule is stated. In a set of digits, bit `d - 1` stands for digit `d`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Constraint, Kind};
use crate::sudoku::layout::Layout;

/// The most digits for which cases are listed. A sandwich has up to 4,000 with 16 digits, and a million with 25.
pub(crate) const MOST_CASE_DIGITS: usize = 16;

/// A condition on some cells.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// The cell holds one of the digits.
    Digits { cell: usize, digits: u32 },
    /// The cells hold different digits.
    Different(Vec<usize>),
    /// With digit `d` in the first cell, the second holds one of `partners[d - 1]`.
    Pair { cells: [usize; 2], partners: Vec<u32> },
    /// The cells hold different digits, which together are one of the sets.
    Set { cells: Vec<usize>, sets: Vec<u32> },
    /// The digits of the cells, each times its factor, add up to the total. No cell comes twice, and no factor is 0.
    Sum { terms: Vec<(usize, i32)>, total: i32 },
    /// The cells are a house, and fit one of the cases. A case is the digits that each cell may have, and they stand one
    /// after another. No way to fill the house fits two.
    Cases { cells: Vec<usize>, cases: Vec<u32> },
    /// The digits of the cells spell a path through the layers, from state 0. Each layer has the edges for one cell,
    /// and numbers its states anew. A state has at most one edge for each digit.
    Automaton { cells: Vec<usize>, layers: Vec<Vec<Edge>> },
}

/// A move of an automaton on any of some digits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub digits: u32,
}

impl Shape {
    /// The numbers that it stores.
    pub fn weight(&self) -> usize {
        match self {
            Self::Digits { .. } => 1,
            Self::Different(cells) => cells.len(),
            Self::Pair { partners, .. } => partners.len(),
            Self::Set { sets, .. } => sets.len(),
            Self::Sum { terms, .. } => terms.len(),
            Self::Cases { cases, .. } => cases.len(),
            Self::Automaton { layers, .. } => 3 * layers.iter().map(Vec::len).sum::<usize>(),
        }
    }

    /// The cells that it keeps from repeating a digit.
    pub fn distinct_cells(&self) -> &[usize] {
        match self {
            Self::Different(cells) | Self::Set { cells, .. } => cells,
            _ => &[],
        }
    }
}

/// Collects the shapes of one constraint. Digits count from 1 here.
pub(crate) struct Shapes<'a> {
    pub layout: &'a Layout,
    /// The largest digit.
    pub digits: usize,
    /// Every constraint of the puzzle.
    pub others: &'a [Constraint],
    pub made: Vec<Shape>,
}

impl Shapes<'_> {
    fn set_of(&self, is_in: impl Fn(usize) -> bool) -> u32 {
        (1..=self.digits).filter(|&digit| is_in(digit)).fold(0, |set, digit| set | 1 << (digit - 1))
    }

    /// Whether some constraint of a kind has the cell.
    pub fn is_marked(&self, kind: Kind, cell: usize) -> bool {
        self.others.iter().any(|other| other.kind == kind && other.cells.contains(&cell))
    }

    pub fn each(&mut self, cells: &[usize], is_allowed: impl Fn(usize) -> bool) {
        let digits = self.set_of(is_allowed);
        self.made.extend(cells.iter().map(|&cell| Shape::Digits { cell, digits }));
    }

    pub fn different(&mut self, cells: &[usize]) {
        self.made.push(Shape::Different(without_repeats(cells)));
    }

    pub fn pair(&mut self, a: usize, b: usize, holds: impl Fn(usize, usize) -> bool) {
        if a == b {
            return self.each(&[a], |digit| holds(digit, digit));
        }
        let partners = (1..=self.digits).map(|x| self.set_of(|y| holds(x, y))).collect();
        self.made.push(Shape::Pair { cells: [a, b], partners });
    }

    /// A relation between each cell of a line and the one that comes `gap` places later.
    pub fn along(&mut self, line: &[usize], gap: usize, holds: impl Fn(usize, usize) -> bool) {
        line.iter().zip(line.iter().skip(gap)).for_each(|(&a, &b)| self.pair(a, b, &holds));
    }

    /// Different digits that add up to `sum`.
    pub fn cage(&mut self, cells: &[usize], sum: usize) {
        let mut sets = Vec::new();
        digit_sets((1 << self.digits) - 1, cells.len(), sum, 0, &mut |set| sets.push(set));
        self.made.push(Shape::Set { cells: cells.into(), sets });
    }

    /// Consecutive digits in any order.
    pub fn consecutive(&mut self, line: &[usize]) {
        let cells = without_repeats(line);
        let starts = 0..(self.digits + 1).saturating_sub(cells.len());
        let sets = starts.map(|start| ((1 << cells.len()) - 1) << start).collect();
        self.made.push(Shape::Set { cells, sets });
    }

    pub fn sum(&mut self, written: impl IntoIterator<Item = (usize, i32)>, total: usize) {
        let mut terms: Vec<(usize, i32)> = Vec::new();
        for (cell, factor) in written {
            match terms.iter_mut().find(|(known, _)| *known == cell) {
                Some((_, sum)) => *sum += factor,
                None => terms.push((cell, factor)),
            }
        }
        terms.retain(|&(_, factor)| factor != 0);
        self.made.push(Shape::Sum { terms, total: total as i32 });
    }

    /// Groups of cells that all have the same sum.
    pub fn equal_sums(&mut self, groups: &[Vec<usize>]) {
        /// Equations between neighbours in the list would do. Those between all pairs rule out more, and a line in a 9x9
        /// grid seldom has more groups than this.
        const REACH: usize = 8;
        for (index, group) in groups.iter().enumerate() {
            for other in groups[index + 1..].iter().take(REACH) {
                self.sum(group.iter().map(|&cell| (cell, 1)).chain(other.iter().map(|&cell| (cell, -1))), 0);
            }
        }
    }

    /// A row or column that has one of some layouts. A layout is the places that hold `marks`, those digits, the places of
    /// a run of other digits, and the sum of that run.
    pub fn runs(&mut self, line: &[usize], layouts: impl Iterator<Item = ([usize; 2], u32, Range<usize>, usize)>) {
        let (all, mut cases) = ((1 << self.digits) - 1, Vec::new());
        for (marked, marks, run, sum) in layouts {
            digit_sets(all & !marks, run.len(), sum, 0, &mut |set| {
                cases.extend((0..line.len()).map(|place| match (marked.contains(&place), run.contains(&place)) {
                    (true, _) => marks,
                    (_, true) => set,
                    _ => all & !marks & !set,
                }));
            });
        }
        self.made.push(Shape::Cases { cells: line.into(), cases });
    }

    /// An automaton that reads the cells from the state `[0; 3]`. `next(state, digit)` is none where a digit can't come.
    pub fn automaton(
        &mut self,
        cells: &[usize],
        next: impl Fn([usize; 3], usize) -> Option<[usize; 3]>,
        accepts: impl Fn([usize; 3]) -> bool,
    ) {
        self.made.push(automaton(self.digits, cells, &next, &accepts));
    }
}

fn automaton(
    digits: usize,
    cells: &[usize],
    next: &dyn Fn([usize; 3], usize) -> Option<[usize; 3]>,
    accepts: &dyn Fn([usize; 3]) -> bool,
) -> Shape {
    let (mut states, mut layers) = (vec![[0; 3]], Vec::new());
    for _ in cells {
        let (mut numbers, mut reached, mut edges) = (FxHashMap::default(), Vec::new(), Vec::<Edge>::new());
        for (from, &state) in (0..).zip(&states) {
            let first = edges.len();
            for (digit, target) in (1..=digits).filter_map(|digit| Some((digit, next(state, digit)?))) {
                let to = *numbers.entry(target).or_insert_with(|| {
                    reached.push(target);
                    reached.len() as u32 - 1
                });
                match edges[first..].iter_mut().find(|edge| edge.to == to) {
                    Some(edge) => edge.digits |= 1 << (digit - 1),
                    None => edges.push(Edge { from, to, digits: 1 << (digit - 1) }),
                }
            }
        }
        layers.push((edges, states.len()));
        states = reached;
    }
    // Only the edges stay that lead on to an accepting state.
    let mut is_useful: Vec<_> = states.into_iter().map(accepts).collect();
    for (edges, sources) in layers.iter_mut().rev() {
        edges.retain(|edge| is_useful[edge.to as usize]);
        is_useful = vec![false; *sources];
        edges.iter().for_each(|edge| is_useful[edge.from as usize] = true);
    }
    Shape::Automaton { cells: cells.into(), layers: layers.into_iter().map(|(edges, _)| edges).collect() }
}

/// The cells of a line that may cross itself or close, each once.
fn without_repeats(line: &[usize]) -> Vec<usize> {
    (0..line.len()).filter(|&place| !line[..place].contains(&line[place])).map(|place| line[place]).collect()
}

/// Calls `visit` with each set of `count` of the digits in `digits` that adds up to `sum`.
pub(crate) fn digit_sets(digits: u32, count: usize, sum: usize, chosen: u32, visit: &mut dyn FnMut(u32)) {
    if count == 0 || digits == 0 {
        if count == 0 && sum == 0 {
            visit(chosen);
        }
        return;
    }
    let highest = digits.ilog2() as usize + 1;
    if count > highest || sum < count * (count + 1) / 2 || sum > count * (2 * highest + 1 - count) / 2 {
        return;
    }
    let bit = 1 << (highest - 1);
    if highest <= sum {
        digit_sets(digits ^ bit, count - 1, sum - highest, chosen | bit, visit);
    }
    digit_sets(digits ^ bit, count, sum, chosen, visit);
}
