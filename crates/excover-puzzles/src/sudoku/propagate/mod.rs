//! Searching by constraint propagation, for the rules that the vector kernel does not take.
//!
//! Each cell has a set of candidates, in which bit `d - 1` stands for digit `d`. Each house and each shape of a
//! constraint is a *filter*, which takes candidates away. A filter never takes one that is in a solution, and once all
//! its cells have one candidate it fails unless they obey it.

mod automaton;
mod domains;
mod locks;
mod network;
mod search;
mod set;
mod sum;

pub(crate) use domains::{Conflict, Domains};
use fearless_simd::{Level, Simd, dispatch};
pub(crate) use network::Network;
pub(crate) use search::{Outcome, Propagator};

use super::Rules;
use super::constraint::Shape;
use super::house_sums::Equation;
use super::sets::bits;
use automaton::AutomatonFilter;
use domains::is_single;
use locks::LockFilter;
use network::Choices;
use set::SetFilter;
use sum::SumFilter;

/// What a filter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The constraint with this index.
    Constraint(usize),
    /// Houses, perhaps together with constraints.
    Houses,
}

#[derive(Clone, Debug)]
enum Test {
    /// The cells hold every digit.
    House,
    /// For each digit of the first cell, the digits that the second may have.
    Pair(Vec<u32>),
    Set(SetFilter),
    Sum(SumFilter),
    Locks(LockFilter),
    Automaton(AutomatonFilter),
}

/// A condition on some cells, which takes away the candidates that can't meet it.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub source: Source,
    cells: Vec<u16>,
    test: Test,
}

fn short(cells: &[usize]) -> Vec<u16> {
    cells.iter().map(|&cell| cell as u16).collect()
}

impl Filter {
    fn of_shape(rules: &Rules, source: Source, shape: &Shape) -> Option<Self> {
        let (cells, test) = match shape {
            Shape::Digits { .. } => return None,
            Shape::Different(cells) if cells.len() != rules.digits() => return None,
            Shape::Different(cells) => (short(cells), Test::House),
            Shape::Pair { cells, partners } => (short(cells), Test::Pair(partners.clone())),
            Shape::Set { cells, sets } => (short(cells), Test::Set(SetFilter::new(rules, cells, sets))),
            Shape::Sum { .. } => return Some(Self::of_equation(rules, source, &shape.equation()?)),
            Shape::Automaton { cells, layers } => (short(cells), Test::Automaton(AutomatonFilter::new(layers))),
        };
        Some(Self { source, cells, test })
    }

    fn of_equation(rules: &Rules, source: Source, equation: &Equation) -> Self {
        if let Some(sets) = SetFilter::sets_of(rules, equation) {
            let cells: Vec<_> = equation.terms.iter().map(|&(cell, _)| cell).collect();
            return Self { source, cells: short(&cells), test: Test::Set(SetFilter::new(rules, &cells, &sets)) };
        }
        let (cells, filter) = SumFilter::new(rules, equation);
        Self { source, cells: short(&cells), test: Test::Sum(filter) }
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells.iter().map(|&cell| cell.into())
    }

    fn choice(&self) -> Option<u16> {
        if let Test::Set(set) = &self.test { set.choice } else { None }
    }

    /// Takes candidates away. Without `choices` only the filter's own cells lose any.
    #[inline(always)]
    fn narrow<S: Simd>(&self, simd: S, choices: Option<&Choices>, domains: &mut Domains) -> Result<(), Conflict> {
        let cells = &self.cells[..];
        match (&self.test, choices) {
            (Test::House, _) => match cells.first_chunk::<9>().filter(|_| cells.len() == 9) {
                Some(nine) => narrow_house(nine, domains),
                None => narrow_house(cells, domains),
            },
            (Test::Pair(partners), _) => {
                let (second, mut first_left, mut second_left) = (domains.get(cells[1]), 0, 0);
                for digit in bits(domains.get(cells[0])) {
                    first_left |= u32::from(partners[digit] & second != 0) << digit;
                    second_left |= partners[digit];
                }
                domains.keep(cells[0], first_left)?;
                domains.keep(cells[1], second_left)
            }
            (Test::Set(filter), _) => filter.narrow(simd, cells, domains, choices.is_some()),
            (Test::Sum(filter), _) => filter.narrow(cells, domains),
            (Test::Locks(filter), Some(choices)) => filter.narrow(simd, cells, choices, domains),
            (Test::Locks(_), None) => Ok(()),
            (Test::Automaton(filter), _) => filter.narrow(cells, domains),
        }
    }

    /// Takes from its own cells all that it can, with no help from other filters.
    pub fn narrow_alone(&self, domains: &mut Domains) -> Result<(), Conflict> {
        loop {
            let changes = domains.changes;
            dispatch!(Level::baseline(), simd => self.narrow(simd, None, domains))?;
            if domains.changes == changes {
                return Ok(());
            }
        }
    }
}

/// Places each digit that only one cell of a house can take.
#[inline(always)]
fn narrow_house(cells: &[u16], domains: &mut Domains) -> Result<(), Conflict> {
    let (mut once, mut twice, mut placed) = (0, 0, 0);
    for &cell in cells {
        let digits = domains.get(cell);
        twice |= once & digits;
        once |= digits;
        placed |= if is_single(digits) { digits } else { 0 };
    }
    if once + 1 != 1 << cells.len() {
        return Err(Conflict);
    }
    let hidden = once & !twice & !placed;
    if hidden != 0 {
        for &cell in cells {
            let digit = domains.get(cell) & hidden;
            if !is_single(digit) {
                return Err(Conflict);
            }
            domains.keep(cell, if digit == 0 { u32::MAX } else { digit })?;
        }
    }
    Ok(())
}
