//! The filter for an equation on cells that may repeat a digit, or have other factors than 1.

use super::domains::{Conflict, Domains, is_single};
use crate::sudoku::Rules;
use crate::sudoku::house_sums::Equation;
use crate::sudoku::sets::bits;

/// A run of the filter's cells that have one factor and all differ.
#[derive(Clone, Debug)]
struct Group {
    end: usize,
    factor: i32,
}

#[derive(Clone, Debug)]
pub(super) struct SumFilter {
    groups: Vec<Group>,
    total: i32,
    /// For each of the first 64 cells, those among them that it must differ from.
    peers: Vec<u64>,
}

/// A cell with several candidates.
#[derive(Clone, Copy, Default)]
struct Open {
    place: usize,
    digits: u32,
    factor: i32,
}

/// The lowest digit of a set that has one.
fn lowest(set: u32) -> i32 {
    set.trailing_zeros() as i32 + 1
}

fn highest(set: u32) -> i32 {
    32 - set.leading_zeros() as i32
}

/// The set of one digit, or the empty set for a number that is no digit.
fn only(digit: i32) -> u32 {
    1u32.checked_shl((digit - 1) as u32).unwrap_or(0)
}

/// The digits up to a number, which may be any.
fn up_to(digit: i32) -> u32 {
    ((1u64 << digit.clamp(0, 32)) - 1) as u32
}

impl SumFilter {
    /// The filter, and the order in which it takes the equation's cells.
    pub fn new(rules: &Rules, equation: &Equation) -> (Vec<usize>, Self) {
        let (mut rest, mut cells, mut groups) = (equation.terms.clone(), Vec::new(), Vec::new());
        while !rest.is_empty() {
            // Larger groups give tighter bounds, so each takes the most cells that a greedy choice can.
            let grown = |&(first, factor): &(usize, i32)| {
                let mut group = vec![first];
                for &(cell, _) in rest.iter().filter(|term| term.1 == factor) {
                    if group.len() < rules.digits() && group.iter().all(|&member| rules.sees(member, cell)) {
                        group.push(cell);
                    }
                }
                (group, factor)
            };
            let (group, factor) =
                rest.iter().take(rules.digits()).map(grown).max_by_key(|(group, _)| group.len()).unwrap_or_default();
            rest.retain(|(cell, _)| !group.contains(cell));
            cells.extend(group);
            groups.push(Group { end: cells.len(), factor });
        }
        let first = &cells[..cells.len().min(64)];
        let peers_of =
            |&cell: &usize| first.iter().rev().fold(0, |set, &other| set << 1 | u64::from(rules.sees(cell, other)));
        let peers = first.iter().map(peers_of).collect();
        (cells, Self { groups, total: equation.total, peers })
    }

    fn groups<'a>(&'a self, cells: &'a [u16]) -> impl Iterator<Item = (&'a [u16], i32)> {
        let mut start = 0;
        self.groups.iter().map(move |group| (&cells[std::mem::replace(&mut start, group.end)..group.end], group.factor))
    }

    #[inline(always)]
    pub fn narrow(&self, cells: &[u16], domains: &mut Domains) -> Result<(), Conflict> {
        let (mut open, mut count, mut place) = ([Open::default(); 4], 0, 0);
        let (mut rest, mut least, mut most, mut widest) = (self.total, 0, 0, 0);
        for (group, factor) in self.groups(cells) {
            let mut extremes = Extremes::default();
            for &cell in group {
                let digits = domains.get(cell);
                if is_single(digits) {
                    rest -= factor * lowest(digits);
                } else {
                    open[count.min(3)] = Open { place, digits, factor };
                    count += 1;
                    extremes.add(digits)?;
                    widest = widest.max(factor.abs() * (highest(digits) - lowest(digits)));
                }
                place += 1;
            }
            least += factor * if factor > 0 { extremes.least } else { extremes.most };
            most += factor * if factor > 0 { extremes.most } else { extremes.least };
        }
        if rest < least || rest > most {
            return Err(Conflict);
        }
        if count <= 3 && open[..count].iter().rev().take(2).all(|open| open.factor.abs() == 1) {
            return self.narrow_few(cells, &open[..count], rest, domains);
        }
        let (above_least, below_most) = (rest - least, most - rest);
        if above_least.min(below_most) >= widest {
            return Ok(());
        }
        for (group, factor) in self.groups(cells) {
            let (rise, fall) = if factor > 0 { (above_least, below_most) } else { (below_most, above_least) };
            narrow_group(group, rise / factor.abs(), fall / factor.abs(), domains)?;
        }
        Ok(())
    }

    fn must_differ(&self, a: Open, b: Open) -> bool {
        a.place.max(b.place) < 64 && self.peers[a.place] >> b.place & 1 != 0
    }

    /// Leaves up to three open cells just the digits with which they make `rest`. The last two have factors 1 or -1.
    #[inline(always)]
    fn narrow_few(&self, cells: &[u16], open: &[Open], rest: i32, domains: &mut Domains) -> Result<(), Conflict> {
        let mut left = [0; 3];
        match *open {
            [a] => left[0] = only(rest * a.factor),
            [a, b] => (left[0], left[1]) = partners(a, b, rest, self.must_differ(a, b)),
            [first, a, b] => {
                let differ = [self.must_differ(first, a), self.must_differ(first, b), self.must_differ(a, b)];
                for digit in bits(first.digits) {
                    let without = |open: Open, differs: bool| Open {
                        digits: open.digits & !(u32::from(differs) << digit),
                        ..open
                    };
                    let rest = rest - first.factor * (digit as i32 + 1);
                    let (of_a, of_b) = partners(without(a, differ[0]), without(b, differ[1]), rest, differ[2]);
                    left = [left[0] | u32::from(of_a != 0) << digit, left[1] | of_a, left[2] | of_b];
                }
            }
            _ => {}
        }
        open.iter().zip(left).try_for_each(|(open, left)| domains.keep(cells[open.place], left))
    }
}

/// The digits of two cells, whose factors are 1 or -1, with which they make `total`.
#[inline(always)]
fn partners(a: Open, b: Open, total: i32, must_differ: bool) -> (u32, u32) {
    let shifted =
        |set: u32, by: i32| if by >= 0 { set.unbounded_shl(by as u32) } else { set.unbounded_shr(-by as u32) };
    let total = total * a.factor;
    if a.factor == b.factor {
        // Reversing the bits turns digit `d` into `33 - d`.
        let complements = |set: u32| shifted(set.reverse_bits(), total - 33);
        let half = if must_differ && total % 2 == 0 { only(total / 2) } else { 0 };
        let of_a = a.digits & complements(b.digits) & !half;
        (of_a, complements(of_a))
    } else {
        let of_a = if must_differ && total == 0 { 0 } else { a.digits & shifted(b.digits, total) };
        (of_a, shifted(of_a, -total))
    }
}

/// The least and the greatest sum of cells that differ, going by the lowest and the highest candidate of each.
#[derive(Default)]
struct Extremes {
    /// The digits of the least sum: each cell takes the first from its lowest on that is still free.
    low: u64,
    high: u32,
    least: i32,
    most: i32,
}

impl Extremes {
    #[inline(always)]
    fn add(&mut self, digits: u32) -> Result<(), Conflict> {
        let from_lowest = u64::MAX << digits.trailing_zeros();
        let (low, free_high) = ((from_lowest & !self.low).trailing_zeros(), up_to(highest(digits)) & !self.high);
        if free_high == 0 {
            return Err(Conflict);
        }
        self.low |= 1 << low;
        self.high |= 1 << free_high.ilog2();
        self.least += low as i32 + 1;
        self.most += highest(free_high);
        Ok(())
    }
}

/// Takes away the digits that would put a group's sum more than `rise` above its least or `fall` below its greatest.
#[inline(always)]
fn narrow_group(group: &[u16], rise: i32, fall: i32, domains: &mut Domains) -> Result<(), Conflict> {
    let mut extremes = Extremes::default();
    group
        .iter()
        .map(|&cell| domains.get(cell))
        .filter(|&digits| !is_single(digits))
        .try_for_each(|digits| extremes.add(digits))?;
    for &cell in group {
        let digits = domains.get(cell);
        if !is_single(digits) {
            // Without this cell, the least sum loses at most the last digit of the run that has the cell's lowest.
            let top = lowest(digits) - 1 + (extremes.low >> digits.trailing_zeros()).trailing_ones() as i32;
            let bottom = highest(digits) + 1 - (extremes.high << digits.leading_zeros()).leading_ones() as i32;
            domains.keep(cell, up_to(top + rise) & !up_to(bottom - fall - 1))?;
        }
    }
    Ok(())
}
