//! The exact cover problem of an order: an item for each piece, and an option with repeats for each pattern.
//!
//! Plans that differ only in the order of their lengths of stock, or of the pieces on one, are one solution.

use excover::{Bounds, BuildError, OptionId, ProblemBuilder};

use super::Cutting;
use super::order::Plan;
use super::sizes::{Layout, plan};
use crate::{Invalid, Model};

/// The most patterns that are listed, and the most pieces of different kinds on them all.
const MOST_PATTERNS: usize = 200_000;
const MOST_ENTRIES: usize = 4_000_000;

/// Every pattern, full or not, each cut once.
fn all_layouts(cutting: &Cutting) -> Result<Vec<Layout>, Invalid> {
    let Cutting { order, sizes } = cutting;
    let size_of = |piece| sizes.sizes[sizes.first_pieces.partition_point(|&first| first <= piece) - 1];
    let piece_sizes: Vec<u64> = (0..order.pieces.len()).map(size_of).collect();
    let (mut layouts, mut entries) = (Vec::new(), 0);
    for (stock, bin) in sizes.bins.iter().enumerate().filter(|(_, bin)| bin.most > 0) {
        let (mut counts, mut room, mut next): (Vec<(usize, u32)>, _, _) = (Vec::new(), bin.capacity, 0);
        loop {
            // Add a piece of a later kind. Failing that, add one more of the last kind, or else give that kind up.
            let piece = next.max(piece_sizes.partition_point(|&size| size > room));
            if piece < piece_sizes.len() {
                counts.push((piece, 0));
            }
            let Some((piece, count)) = counts.pop() else { break };
            next = piece + 1;
            if count == order.pieces[piece].quantity || piece_sizes[piece] > room {
                room += piece_sizes[piece] * u64::from(count);
                continue;
            }
            counts.push((piece, count + 1));
            room -= piece_sizes[piece];
            entries += counts.len();
            if layouts.len() == MOST_PATTERNS || entries > MOST_ENTRIES {
                return Err(Invalid(format!(
                    "this order has too many patterns to list (the limit is {MOST_PATTERNS}), so it can be solved \
                     and optimised, but not counted, sampled or exported"
                )));
            }
            layouts.push(Layout { stock, counts: counts.clone(), times: 1 });
        }
    }
    Ok(layouts)
}

pub(super) fn model(cutting: &Cutting) -> Result<Model<Plan>, Invalid> {
    let (layouts, order) = (all_layouts(cutting)?, cutting.order.clone());
    let build = || -> Result<_, BuildError> {
        let mut builder = ProblemBuilder::new();
        let pieces = order.pieces.iter().map(|piece| builder.bounded(piece.name(), Bounds::exactly(piece.quantity)));
        let pieces = pieces.collect::<Result<Vec<_>, _>>()?;
        let mut limits = Vec::new();
        for (stock, bin) in order.stocks.iter().zip(&cutting.sizes.bins) {
            // Where there are several stocks, their items tell the patterns apart.
            let has_item = bin.most > 0 && (stock.limit.is_some() || order.stocks.len() > 1);
            let name = format!("stock {} at {}", stock.length, stock.price);
            limits.push(has_item.then(|| builder.bounded(name, Bounds::new(0, bin.most))).transpose()?);
        }
        for layout in &layouts {
            let amounts = layout.counts.iter().map(|&(piece, count)| (pieces[piece], count));
            let option = builder.option_with_amounts(amounts.chain(limits[layout.stock].map(|item| (item, 1))))?;
            builder.set_cost(option, order.stocks[layout.stock].price)?;
            builder.set_repeats(option, Bounds::UNLIMITED)?;
        }
        Ok(builder.build())
    };
    let problem = build().map_err(|error| Invalid(format!("this order is too large to list its patterns: {error}")))?;
    let decode = move |options: &[OptionId]| {
        plan(&order, options.iter().map(|option| layouts[option.index()].clone()).collect())
    };
    Ok(Model::new(problem, decode))
}
