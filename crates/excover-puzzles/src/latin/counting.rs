//! Counting all squares, or all reduced ones. Small orders are counted by the cycles of the second row.
//!
//! With the first row in order, the second is a permutation that moves every symbol. Renaming the symbols and columns
//! alike keeps the first row, and turns the second into any other with the same cycle lengths. So one second row is
//! completed for each list of lengths. The other rows are put in the order of their first column.
//!
//! Larger orders are left to the solver, which merges isomorphic rectangles. It is given the empty square even for a
//! count of reduced ones, since a first column that is in order hides most of the symmetry.

use excover::BigUint;
use excover::plan::{Case, Plan};

use super::Latin;

/// The orders that are counted this way. Larger orders have too many lists of lengths, and their counts would
/// never end anyway.
pub(super) const ORDERS: std::ops::RangeInclusive<usize> = 2..=20;

/// At this order the two ways are level. At the next the solver takes a second, and the cycles over a minute.
const LEAST_FOR_SOLVER: usize = 7;

fn factorial(number: usize) -> BigUint {
    (1..=number).product()
}

/// The descending lists of numbers from 2 to `largest` that add up to `sum`.
fn partitions(sum: usize, largest: usize) -> Vec<Vec<usize>> {
    if sum == 0 {
        return vec![Vec::new()];
    }
    let starting =
        |first: usize| partitions(sum - first, first).into_iter().map(move |rest| [vec![first], rest].concat());
    (2..=largest.min(sum)).flat_map(starting).collect()
}

/// The plan to count the squares of an order, or the reduced ones. Either way finishes the work that the other has saved.
pub(crate) fn count_plan(order: usize, reduced: bool, prefers_solver: bool) -> Option<Plan> {
    let cycles = ORDERS.contains(&order).then(|| by_cycles(order, reduced))?;
    Some(match by_solver(order, reduced) {
        Some(solver) if prefers_solver => solver.or_resume(cycles),
        Some(solver) => cycles.or_resume(solver),
        None => cycles,
    })
}

/// The solver's plan, unless the order is small or the divisor too large.
fn by_solver(order: usize, reduced: bool) -> Option<Plan> {
    let divisor: usize = if reduced { (factorial(order) * factorial(order - 1)).try_into().ok()? } else { 1 };
    let plan = Plan::later(move || Plan::count(&Latin::with_given(order, Vec::new()).problem, Vec::new()));
    let all = Case { plan, weight: 1u32.into(), share: 1.0, key: Vec::new() };
    let why = if reduced { format!("all squares, of which one in {divisor} is reduced") } else { "all squares".into() };
    (order >= LEAST_FOR_SOLVER).then(|| Plan::sum(vec![all], divisor, why))
}

fn by_cycles(order: usize, reduced: bool) -> Plan {
    // The first row can be in any order, and so can the rows below the second.
    let (factor, divisor) =
        if reduced { (1u32.into(), order - 1) } else { (factorial(order) * factorial(order - 2), 1) };
    let case = |lengths: Vec<usize>| {
        let alike = lengths
            .chunk_by(|a, b| a == b)
            .map(|run| factorial(run.len()) * BigUint::from(run[0]).pow(run.len() as u32));
        let weight = factorial(order) / alike.product::<BigUint>() * &factor;
        let key = lengths.iter().map(|&length| length as u8).collect();
        let plan = Plan::later(move || {
            let mut given: Vec<[usize; 3]> = super::border(order).collect();
            let mut start = 0;
            for &length in &lengths {
                given.extend((0..length).map(|step| [1, start + step, start + (step + 1) % length]));
                start += length;
            }
            Plan::count(&Latin::with_given(order, given).problem, Vec::new())
        });
        Case { plan, weight, share: 1.0, key }
    };
    let cases: Vec<Case> = partitions(order, order).into_iter().map(case).collect();
    let why = format!("{} kinds of second row, by the lengths of its cycles", cases.len());
    Plan::sum(cases, divisor, why)
}
