//! Searching by constraint propagation, for the rules that the vector kernel does not take.
//!
//! Each cell has a set of candidates, in which bit `d - 1` stands for digit `d`. Each house and each shape of a
//! constraint is a *filter*, which takes candidates away. A filter never takes one that is in a solution, and once all
//! its cells have one candidate it fails unless they obey it.

mod automaton;
mod search;
mod set;
mod sum;

pub(crate) use search::{Outcome, Propagator};

use super::constraint::Shape;
use super::house_sums::Equation;
use super::sets::bits;
use super::{MAX_SIZE, Rules};
use automaton::AutomatonFilter;
use set::SetFilter;
use sum::SumFilter;

/// Room for the cells of the largest grid. As a power of two it lets a mask stand in for a check of the index.
const ROOM: usize = (MAX_SIZE * MAX_SIZE).next_power_of_two();

/// Some cell has no candidate left, or a filter can't be met.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict;

/// The candidates of every cell, and the cells that have lost some.
#[derive(Clone, Debug)]
pub(crate) struct Domains {
    digits: Box<[u32; ROOM]>,
    /// Each cell that changed, and whether that left it one candidate.
    changed: Vec<(u16, bool)>,
    /// Scratch space for automata.
    states: Vec<u8>,
}

/// Whether a set has at most one member.
#[inline]
fn is_single(set: u32) -> bool {
    set & set.wrapping_sub(1) == 0
}

impl Domains {
    pub fn new(start: &[u32]) -> Self {
        let mut domains = Self { digits: Box::new([0; ROOM]), changed: Vec::new(), states: Vec::new() };
        domains.digits[..start.len()].copy_from_slice(start);
        domains
    }

    /// Undoes the changes since the candidates were `start`.
    pub fn reset(&mut self, start: &[u32]) {
        self.changed.drain(..).for_each(|(cell, _)| self.digits[usize::from(cell)] = start[usize::from(cell)]);
    }

    #[inline]
    pub fn get(&self, cell: u16) -> u32 {
        self.digits[usize::from(cell) % ROOM]
    }

    /// Leaves a cell only those of its candidates that are among `digits`.
    #[inline]
    fn keep(&mut self, cell: u16, digits: u32) -> Result<(), Conflict> {
        let own = &mut self.digits[usize::from(cell) % ROOM];
        if *own & !digits != 0 {
            if *own & digits == 0 {
                return Err(Conflict);
            }
            *own &= digits;
            self.changed.push((cell, is_single(*own)));
        }
        Ok(())
    }
}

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
    /// The cells hold all these digits.
    House(u32),
    /// For each digit of the first cell, the digits that the second may have.
    Pair(Vec<u32>),
    Set(SetFilter),
    Sum(SumFilter),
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
            Shape::Different(cells) => (short(cells), Test::House((1 << cells.len()) - 1)),
            Shape::Pair { cells, partners } => (short(cells), Test::Pair(partners.clone())),
            Shape::Set { cells, sets } => (short(cells), Test::Set(SetFilter::new(rules, cells, sets.clone()))),
            Shape::Sum { terms, total } => {
                return Some(Self::of_equation(rules, source, &Equation { terms: terms.clone(), total: *total }));
            }
            Shape::Automaton { cells, layers } => (short(cells), Test::Automaton(AutomatonFilter::new(layers))),
        };
        Some(Self { source, cells, test })
    }

    fn of_equation(rules: &Rules, source: Source, equation: &Equation) -> Self {
        if let Some((cells, filter)) = SetFilter::of_equation(rules, equation) {
            return Self { source, cells: short(&cells), test: Test::Set(filter) };
        }
        let (cells, filter) = SumFilter::new(rules, equation);
        Self { source, cells: short(&cells), test: Test::Sum(filter) }
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells.iter().map(|&cell| cell.into())
    }

    /// Filters that are quick for what they find come first.
    fn rank(&self) -> usize {
        match &self.test {
            Test::Pair(_) => 0,
            Test::Set(_) => self.cells.len(),
            Test::House(_) => 4,
            Test::Sum(_) => 2 + self.cells.len(),
            Test::Automaton(_) => 100,
        }
    }

    /// Takes candidates away. With `looks_outside`, cells that are not the filter's own may lose some too.
    #[inline]
    fn narrow(&self, domains: &mut Domains, looks_outside: bool) -> Result<(), Conflict> {
        let cells = &self.cells[..];
        match &self.test {
            Test::House(all) => narrow_house(cells, *all, domains),
            Test::Pair(partners) => {
                let (second, mut first_left, mut second_left) = (domains.get(cells[1]), 0, 0);
                for digit in bits(domains.get(cells[0])) {
                    first_left |= u32::from(partners[digit] & second != 0) << digit;
                    second_left |= partners[digit];
                }
                domains.keep(cells[0], first_left)?;
                domains.keep(cells[1], second_left)
            }
            Test::Set(filter) => filter.narrow(cells, domains, looks_outside),
            Test::Sum(filter) => filter.narrow(cells, domains),
            Test::Automaton(filter) => filter.narrow(cells, domains),
        }
    }

    /// Takes from its own cells all that it can, with no help from other filters.
    pub fn narrow_alone(&self, domains: &mut Domains) -> Result<(), Conflict> {
        loop {
            let changes = domains.changed.len();
            self.narrow(domains, false)?;
            if domains.changed.len() == changes {
                return Ok(());
            }
        }
    }
}

/// Places each of the `needed` digits that only one of the cells can take.
#[inline]
fn narrow_house(cells: &[u16], needed: u32, domains: &mut Domains) -> Result<(), Conflict> {
    let (mut once, mut twice, mut placed) = (0, 0, 0);
    for &cell in cells {
        let digits = domains.get(cell);
        twice |= once & digits;
        once |= digits;
        placed |= if is_single(digits) { digits } else { 0 };
    }
    if needed & !once != 0 {
        return Err(Conflict);
    }
    let hidden = needed & !twice & !placed;
    if hidden != 0 {
        for &cell in cells {
            match domains.get(cell) & hidden {
                0 => {}
                digit if is_single(digit) => domains.keep(cell, digit)?,
                _ => return Err(Conflict),
            }
        }
    }
    Ok(())
}

/// The filters of one set of rules, and which of them each cell has.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    /// In the order in which they run.
    pub filters: Vec<Filter>,
    /// For each cell, its filters as words of a bit set, each with its index.
    watchers: Vec<Vec<(usize, u64)>>,
    peers: Vec<Vec<u16>>,
}

pub(crate) fn knob(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

impl Network {
    pub fn new(rules: &Rules) -> Self {
        let layout = &rules.layout;
        let mut filters = Vec::new();
        for cells in &layout.house_cells {
            filters.extend(Filter::of_shape(rules, Source::Houses, &Shape::Different(cells.clone())));
        }
        for (constraint, shape) in &rules.shapes {
            filters.extend(Filter::of_shape(rules, Source::Constraint(*constraint), shape));
        }
        let longest = knob("LONG", 8);
        for sum in rules.house_sums() {
            let filter = Filter::of_equation(rules, Source::Houses, &sum.equation);
            if filter.cells.len() <= if matches!(filter.test, Test::Set(_)) { knob("LSET", 8) } else { longest } {
                filters.push(filter);
            }
        }
        filters.sort_by_key(Filter::rank);

        let cells = layout.size * layout.size;
        let mut watchers = vec![Vec::<(usize, u64)>::new(); cells];
        for (index, filter) in filters.iter().enumerate() {
            for cell in filter.cells() {
                match watchers[cell].last_mut() {
                    Some((word, bits)) if *word == index / 64 => *bits |= 1 << (index % 64),
                    _ => watchers[cell].push((index / 64, 1 << (index % 64))),
                }
            }
        }
        Self { filters, watchers, peers: (0..cells).map(|cell| short(rules.peers(cell))).collect() }
    }
}
