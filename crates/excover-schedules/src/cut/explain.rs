//! Why an order can't be met: a piece is too long, or the stock runs out.

use excover::price::Shortage;
use excover::{Control, Cost, Settings};

use super::Cutting;
use super::knapsack::PatternPricer;
use super::order::{Order, from_millionths, millionths};
use super::search::branch_and_price;
use crate::Aim;

/// Weights that are larger than this, or more, are not worth reading.
const LARGEST_WEIGHT: i64 = 60;
const MOST_WEIGHTS: usize = 20;

pub(super) fn explain(cutting: &Cutting, settings: &Settings, control: &Control) -> String {
    let Cutting { order, sizes } = cutting;
    let by_weights = || {
        let found = branch_and_price(sizes, &PatternPricer::new(sizes, settings), Aim::Any, settings, control);
        weighed(cutting, &found.shortage?)
    };
    too_long(order).or_else(|| too_little(order)).or_else(by_weights).unwrap_or_else(|| {
        "The stock is long enough in all, but every way to cut it leaves too much in offcuts. More stock is needed."
            .into()
    })
}

fn too_long(order: &Order) -> Option<String> {
    let widest = order.pieces.first()?;
    match order.stocks.iter().filter(|stock| stock.limit != Some(0)).map(|stock| stock.length).max() {
        None => Some("There is no stock: every limit is 0.".into()),
        Some(longest) if widest.width > longest => {
            Some(format!("A piece of {} is longer than the longest stock, which is {longest}.", widest.name()))
        }
        Some(_) => None,
    }
}

/// Looks for a width such that the pieces at least that wide are longer in all than the stock that can hold any of them.
fn too_little(order: &Order) -> Option<String> {
    let whole = |number| i128::from(millionths(number).unwrap_or(0));
    let (mut pieces, mut needed, mut reason) = (0, 0, None);
    for alike in order.pieces.chunk_by(|a, b| a.width == b.width) {
        let (width, count) = (alike[0].width, alike.iter().map(|piece| i128::from(piece.quantity)).sum::<i128>());
        pieces += count;
        needed += count * whole(width);
        let (mut lengths, mut supply) = (0, 0);
        for stock in order.stocks.iter().filter(|stock| whole(stock.length) >= whole(width)) {
            let Some(limit) = stock.limit.map(i128::from) else { return reason };
            lengths += limit;
            supply += limit * whole(stock.length);
        }
        let kerfs = (pieces - lengths).max(0) * whole(order.kerf);
        if needed + kerfs > supply {
            let with_kerfs = if kerfs > 0 { " with their kerfs" } else { "" };
            reason = Some(format!(
                "The pieces of {width} or more ({pieces} of them) take at least {}{with_kerfs}, and the stock that is \
                 long enough for them has only {} in all.",
                from_millionths(needed + kerfs),
                from_millionths(supply)
            ));
        }
    }
    reason
}

/// A shortage as a count of points.
fn weighed(cutting: &Cutting, shortage: &Shortage) -> Option<String> {
    let Cutting { order, sizes } = cutting;
    let is_readable = |&(_, weight): &(usize, i64)| weight.abs() <= LARGEST_WEIGHT;
    if !(1..=MOST_WEIGHTS).contains(&shortage.weights.len()) || !shortage.weights.iter().all(is_readable) {
        return None;
    }
    let width = |item: usize| -> Cost { order.pieces[sizes.first_pieces[item]].width };
    let supplied: i128 = shortage.supplied.iter().sum();
    if shortage.weights.iter().all(|&(_, weight)| weight == 1) {
        let widths: Vec<String> = shortage.weights.iter().map(|&(item, _)| width(item).to_string()).collect();
        let (needed, widths) = (shortage.needed, widths.join(" or "));
        return Some(format!("The order has {needed} pieces of {widths}, and the stock has room for only {supplied}."));
    }
    let points = shortage.weights.iter().map(|&(item, weight)| format!("{weight} for each piece of {}", width(item)));
    Some(format!(
        "Count {}. The order comes to {}, and however the stock is cut, it gives at most {supplied}.",
        points.collect::<Vec<_>>().join(", "),
        shortage.needed
    ))
}
