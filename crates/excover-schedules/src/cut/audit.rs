//! Checks and prices a plan from the order as it was given, with no code of the search or the model.

use std::collections::BTreeMap;

use excover::Cost;

use super::order::{Order, Pattern, Piece, Plan, from_millionths, millionths};
use crate::Audit;

/// The length that a pattern takes in millionths, with a kerf between each two pieces. `None` if a width is no length.
pub(super) fn length_used(pattern: &Pattern, kerf: Cost) -> Option<i128> {
    let (mut length, mut pieces) = (0, 0);
    for piece in &pattern.pieces {
        length += i128::from(millionths(piece.width)?) * i128::from(piece.quantity);
        pieces += i128::from(piece.quantity);
    }
    Some(length + (pieces - 1).max(0) * i128::from(millionths(kerf)?))
}

pub(super) fn audit(order: &Order, plan: &Plan) -> Audit {
    let mut audit = Audit::default();
    let mut stock_used = vec![0u64; order.stocks.len()];
    // For each width and label, how many are ordered and how many are cut.
    let mut tallies: BTreeMap<(Cost, &str), [u128; 2]> = BTreeMap::new();
    for piece in &order.pieces {
        tallies.entry((piece.width, &piece.label)).or_default()[0] += u128::from(piece.quantity);
    }
    for (pattern, number) in plan.patterns.iter().zip(1..).filter(|(pattern, _)| pattern.times > 0) {
        let Pattern { length, price, times, .. } = *pattern;
        match order.stocks.iter().position(|stock| stock.length == length && stock.price == price) {
            Some(stock) => stock_used[stock] += u64::from(times),
            None if order.stocks.iter().any(|stock| stock.length == length) => {
                audit
                    .faults
                    .push(format!("pattern {number} has the price {price}, which no stock of length {length} has"));
            }
            None => {
                audit.faults.push(format!("pattern {number} is cut from a length of {length}, which is not in stock"))
            }
        }
        if let Some(used) = length_used(pattern, order.kerf).map(from_millionths).filter(|&used| used > length) {
            let kerf = if order.kerf == Cost::ZERO { "" } else { " with its kerfs" };
            audit.faults.push(format!("pattern {number} takes {used}{kerf}, and its stock is only {length} long"));
        }
        if pattern.pieces.iter().all(|piece| piece.quantity == 0) {
            audit.faults.push(format!("pattern {number} has no pieces"));
        }
        for piece in &pattern.pieces {
            tallies.entry((piece.width, &piece.label)).or_default()[1] +=
                u128::from(piece.quantity) * u128::from(times);
        }
    }
    for (&(width, label), &[ordered, cut]) in tallies.iter().rev().filter(|(_, [ordered, cut])| ordered != cut) {
        let name = Piece { width, quantity: 0, label: label.into() }.name();
        audit.faults.push(format!("the order has {ordered} of {name}, and the plan cuts {cut}"));
    }
    let mut total = 0;
    for (stock, used) in order.stocks.iter().zip(stock_used).filter(|&(_, used)| used > 0) {
        if let Some(limit) = stock.limit.filter(|&limit| used > limit.into()) {
            audit.faults.push(format!("the plan uses {used} of length {}, and the stock has {limit}", stock.length));
        }
        let charge = i128::from(millionths(stock.price).unwrap_or(0)) * i128::from(used);
        audit
            .charges
            .push((format!("{used} of length {} at {} each", stock.length, stock.price), from_millionths(charge)));
        total += charge;
    }
    audit.cost = from_millionths(total);
    audit
}
