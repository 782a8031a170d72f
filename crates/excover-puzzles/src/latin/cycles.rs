//! Counting all squares, or all reduced ones, by the cycles of the second row.
//!
//! With the first row in order, the second is a permutation that moves every symbol. Renaming the symbols and columns
//! alike keeps the first row, and turns the second into any other with the same cycle lengths. So one second row is
//! completed for each list of lengths. The other rows are put in the order of their first column.

use excover::BigUint;
use excover::plan::{Case, Plan};

use super::Latin;

/// The orders that are counted this way. Larger orders have too many lists of lengths, and their counts would
/// never end anyway.
pub(super) const ORDERS: std::ops::RangeInclusive<usize> = 2..=20;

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

/// The plan to count the squares of an order, or the reduced ones.
pub(crate) fn count_by_cycles(order: usize, reduced: bool) -> Option<Plan> {
    if !ORDERS.contains(&order) {
        return None;
    }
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
    Some(Plan::sum(cases, divisor, why))
}
