//! A first plan: fill a length of stock with the widest pieces that fit, cut it as often as the order allows, and go on.

use std::collections::BTreeMap;

use super::sizes::{Layout, Sizes};

/// Layouts of widths. They fall short of the order if the stock runs out.
pub(super) fn first_fit(sizes: &Sizes) -> Vec<Layout> {
    // For each size that is still needed, its width and how many.
    let mut needed: BTreeMap<u64, (usize, u32)> =
        sizes.sizes.iter().copied().zip(sizes.demands.iter().copied().enumerate()).collect();
    let mut stock_left: Vec<u32> = sizes.bins.iter().map(|bin| bin.most).collect();
    let mut layouts = Vec::new();
    while let Some((&widest, _)) = needed.last_key_value() {
        let usable =
            (0..sizes.bins.len()).filter(|&stock| stock_left[stock] > 0 && sizes.bins[stock].capacity >= widest);
        let fills = usable.map(|stock| {
            let (counts, filled) = fill(&needed, sizes.bins[stock].capacity);
            (sizes.bins[stock].price as f64 / filled as f64, stock, counts)
        });
        let Some((_, stock, counts)) = fills.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        let repeats = counts.iter().map(|&(width, count)| needed[&sizes.sizes[width]].1 / count);
        let times = repeats.fold(stock_left[stock], u32::min);
        stock_left[stock] -= times;
        for &(width, count) in &counts {
            match needed[&sizes.sizes[width]].1 - count * times {
                0 => needed.remove(&sizes.sizes[width]),
                left => needed.insert(sizes.sizes[width], (width, left)),
            };
        }
        layouts.push(Layout { stock, counts, times });
    }
    layouts
}

/// The widest pieces that fit, and their total size.
fn fill(needed: &BTreeMap<u64, (usize, u32)>, capacity: u64) -> (Vec<(usize, u32)>, u64) {
    let (mut counts, mut room, mut largest) = (Vec::new(), capacity, capacity);
    while let Some((&size, &(width, left))) = needed.range(..=largest).next_back() {
        let count = (room / size).min(left.into());
        counts.push((width, count as u32));
        room -= count * size;
        largest = room.min(size - 1);
    }
    (counts, capacity - room)
}
