//! An order in whole numbers, as the search sees it.
//!
//! One kerf is added to every width and to every length of stock. Pieces then fit exactly if their sizes add up to at
//! most the capacity.

use std::cmp::Reverse;

use excover::Cost;
use num_integer::Integer;

use super::order::{Order, Pattern, Piece, Plan, from_millionths, millionths};
use crate::Invalid;

/// The most pieces that one length of stock may hold. It keeps the sums of a pricer within 63 bits.
const MOST_PER_STOCK: u64 = 1_000_000;

/// One length of stock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bin {
    pub capacity: u64,
    pub price: i64,
    /// No plan uses more than this many.
    pub most: u32,
}

/// A pattern by numbers: its stock, the places of its widths or pieces with how many of each, and how often it is cut.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layout {
    pub stock: usize,
    pub counts: Vec<(usize, u32)>,
    pub times: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Sizes {
    /// The size of each different width, in falling order, and how many pieces have it.
    pub sizes: Vec<u64>,
    pub demands: Vec<u32>,
    /// For each width, the place of its first piece in the order.
    pub first_pieces: Vec<usize>,
    pub bins: Vec<Bin>,
    /// A bin's price of 1 is this many millionths.
    price_unit: u64,
}

/// The most pieces of these falling `sizes` that fit into a capacity, if there are only so many of each.
pub(super) fn most_pieces(sizes: &[u64], counts: &[u32], mut capacity: u64) -> u64 {
    let mut pieces = 0;
    for (&size, &count) in sizes.iter().zip(counts).rev() {
        let taken = (capacity / size).min(count.into());
        pieces += taken;
        capacity -= taken * size;
    }
    pieces
}

impl Sizes {
    /// The order must be [checked](Order::checked).
    pub fn new(order: &Order) -> Result<Self, Invalid> {
        let whole = |number| millionths(number).expect("the order is checked");
        let (mut sizes, mut demands, mut first_pieces) = (Vec::new(), Vec::new(), Vec::new());
        let mut place = 0;
        for alike in order.pieces.chunk_by(|a, b| a.width == b.width) {
            sizes.push(whole(alike[0].width) + whole(order.kerf));
            demands.push(alike.iter().map(|piece| piece.quantity).sum::<u32>());
            first_pieces.push(place);
            place += alike.len();
        }
        let unit = sizes.iter().fold(0, |unit: u64, size| unit.gcd(size)).max(1);
        sizes.iter_mut().for_each(|size| *size /= unit);
        let price_unit = order.stocks.iter().fold(0, |unit: u64, stock| unit.gcd(&whole(stock.price))).max(1);
        let mut bins = Vec::new();
        for stock in &order.stocks {
            let capacity = (whole(stock.length) + whole(order.kerf)) / unit;
            if most_pieces(&sizes, &demands, capacity) > MOST_PER_STOCK {
                return Err(Invalid(format!("one length of stock may hold at most {MOST_PER_STOCK} pieces")));
            }
            let Ok(price) = i32::try_from(whole(stock.price) / price_unit) else {
                return Err(Invalid("the prices, written with the same decimals, may have at most 9 digits".into()));
            };
            let most = stock.limit.unwrap_or(u32::MAX).min(demands.iter().sum());
            bins.push(Bin { capacity, price: price.into(), most });
        }
        Ok(Self { sizes, demands, first_pieces, bins, price_unit })
    }

    /// What a sum of the bins' prices stands for.
    pub fn cost(&self, price: i64) -> Cost {
        from_millionths(i128::from(price) * i128::from(self.price_unit))
    }

    /// Turns layouts of widths that meet the order into layouts of its pieces. The labels of a width are used up one
    /// after another, so few patterns are split.
    pub fn label(&self, order: &Order, layouts: Vec<Layout>) -> Vec<Layout> {
        let mut left: Vec<u32> = order.pieces.iter().map(|piece| piece.quantity).collect();
        let (mut next_pieces, mut labeled) = (self.first_pieces.clone(), Vec::new());
        for mut layout in layouts {
            while layout.times > 0 {
                let mut counts = Vec::new();
                for &(width, mut needed) in &layout.counts {
                    while left[next_pieces[width]] == 0 {
                        next_pieces[width] += 1;
                    }
                    let mut piece = next_pieces[width];
                    while needed > 0 {
                        let taken = needed.min(left[piece]);
                        counts.push((piece, taken));
                        needed -= taken;
                        piece += 1;
                    }
                }
                let times = counts.iter().map(|&(piece, count)| left[piece] / count).fold(layout.times, u32::min);
                counts.iter().for_each(|&(piece, count)| left[piece] -= count * times);
                layout.times -= times;
                labeled.push(Layout { stock: layout.stock, counts, times });
            }
        }
        labeled
    }
}

/// The plan of these layouts of pieces.
pub(super) fn plan(order: &Order, mut layouts: Vec<Layout>) -> Plan {
    layouts.sort_by_cached_key(|layout| {
        let counts: Vec<_> = layout.counts.iter().map(|&(piece, count)| (piece, Reverse(count))).collect();
        (Reverse(millionths(order.stocks[layout.stock].length)), layout.stock, counts)
    });
    let pattern = |alike: &[Layout]| {
        let stock = order.stocks[alike[0].stock];
        let pieces = alike[0].counts.iter().map(|&(piece, quantity)| Piece { quantity, ..order.pieces[piece].clone() });
        let times = alike.iter().map(|layout| layout.times).sum();
        Pattern { length: stock.length, price: stock.price, times, pieces: pieces.collect() }
    };
    Plan { patterns: layouts.chunk_by(|a, b| a.stock == b.stock && a.counts == b.counts).map(pattern).collect() }
}
