//! The ways in which the digits of a grid break its rules as they stand.

use super::constraint::Shape;
use super::propagate::{Domains, Filter, Source};
use super::sets::CellSet;
use super::{Alphabet, Error, Grid, Kind, Rules, cell_name};

/// Givens that break a rule as they stand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clash {
    /// Two cells that must differ hold the same digit.
    Repeat {
        /// The two cells, in order.
        cells: [usize; 2],
        /// The digit in both.
        digit: u8,
    },
    /// No way to fill the blanks of a constraint obeys it.
    Broken {
        /// Its index among the [constraints](Rules::constraints).
        constraint: usize,
        /// Its cells that hold a digit.
        cells: Vec<usize>,
        /// What those digits add up to.
        total: usize,
    },
}

impl Clash {
    /// The cells whose digits clash.
    pub fn cells(&self) -> &[usize] {
        match self {
            Self::Repeat { cells, .. } => cells,
            Self::Broken { cells, .. } => cells,
        }
    }

    /// The clash in words, with the names of its cells.
    pub fn explain(&self, rules: &Rules, alphabet: Alphabet) -> String {
        match *self {
            Self::Repeat { cells: [a, b], digit } => {
                let (names, place) = ([a, b].map(|cell| cell_name(rules.size(), cell)), why_peers(rules, a, b));
                format!("{} and {} both hold {}, {place}", names[0], names[1], alphabet.symbol(digit))
            }
            Self::Broken { constraint, total, ref cells } => {
                let constraint = &rules.constraints()[constraint];
                let (name, is_full) = (constraint.describe(rules.size()), cells.len() == constraint.cells.len());
                match (constraint.kind, constraint.value()) {
                    (Kind::Cage | Kind::CageWithRepeats | Kind::LittleKiller, Some(sum)) if is_full || total > sum => {
                        format!("the givens in {name} add up to {total}, but its sum is {sum}")
                    }
                    _ => format!("{name} can't be met"),
                }
            }
        }
    }
}

fn why_peers(rules: &Rules, a: usize, b: usize) -> String {
    let layout = &rules.layout;
    if let Some(&(house, _)) =
        layout.houses_of[a].iter().rev().find(|&&(house, _)| layout.house_sets[house].contains(b))
    {
        return format!("in {}", layout.houses[house]);
    }
    let has_both = |shape: &Shape| shape.distinct_cells().contains(&a) && shape.distinct_cells().contains(&b);
    match (rules.shapes.iter().find(|(_, shape)| has_both(shape)), layout.offset(a, b)) {
        (Some(&(constraint, _)), _) => format!("in one {}", rules.constraints()[constraint].kind.name()),
        (None, (1, 1 | -1)) => "a king's move apart".into(),
        (None, _) => "a knight's move apart".into(),
    }
}

impl Rules {
    /// Every way in which the digits of a grid break a rule as they stand.
    pub fn clashes(&self, grid: &Grid) -> Result<Vec<Clash>, Error> {
        self.check_size(grid)?;
        let digits = grid.cells();
        let mut clashes = Vec::new();
        for given in grid.givens() {
            let twins = self.peers(given.cell).iter().filter(|&&peer| peer > given.cell && digits[peer] == given.digit);
            clashes.extend(twins.map(|&peer| Clash::Repeat { cells: [given.cell, peer], digit: given.digit }));
        }
        if self.shapes.is_empty() {
            return Ok(clashes);
        }
        let any = (1 << self.digits()) - 1;
        let start: Vec<u32> = digits.iter().map(|&digit| if digit == 0 { any } else { 1 << (digit - 1) }).collect();
        let mut broken: Vec<(usize, Vec<usize>)> = Vec::new();
        let mut note = |constraint: usize, cells: &mut dyn Iterator<Item = usize>| {
            if !broken.iter().any(|(known, _)| *known == constraint) {
                broken.push((constraint, cells.filter(|&cell| digits[cell] != 0).collect()));
            }
        };
        for (constraint, shape) in &self.shapes {
            if let Shape::Digits { cell, digits } = *shape
                && start[cell] & digits == 0
            {
                note(*constraint, &mut [cell].into_iter());
            }
        }
        let mut filters: Vec<_> =
            self.network().filters.iter().filter(|filter| filter.source != Source::Houses).collect();
        filters.sort_by_key(|filter| filter.source);
        let mut domains = Domains::new(&start);
        for own in filters.chunk_by(|a, b| a.source == b.source) {
            let Source::Constraint(constraint) = own[0].source else { continue };
            // One filter that fails alone shows best which cells are at fault.
            let mut fails = |filters: &&[&Filter]| {
                let outcome = Filter::narrow_alone(filters, &mut domains);
                domains.reset(&start);
                outcome.is_err()
            };
            let Some(failed) = own.chunks(1).chain([own]).find(&mut fails) else { continue };
            let cells: CellSet = failed.iter().flat_map(|filter| filter.cells()).collect();
            // A digit that a cage repeats is named above.
            let is_cage = self.constraints()[constraint].kind == Kind::Cage;
            if !is_cage || !clashes.iter().any(|clash| clash.cells().iter().all(|&cell| cells.contains(cell))) {
                note(constraint, &mut cells.iter());
            }
        }
        broken.sort_unstable();
        clashes.extend(broken.into_iter().map(|(constraint, cells)| Clash::Broken {
            constraint,
            total: cells.iter().map(|&cell| usize::from(digits[cell])).sum(),
            cells,
        }));
        Ok(clashes)
    }
}
