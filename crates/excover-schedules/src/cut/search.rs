//! An order as a branch and price: an item for each width, and a group of patterns for each stock.

use excover::price::{self, Column, Demand, Master, Search};
use excover::{Bounds, Control, Settings, Stats, Status};

use super::Cutting;
use super::greedy::first_fit;
use super::knapsack::PatternPricer;
use super::order::Plan;
use super::sizes::{Layout, Sizes, plan};
use crate::{Aim, Outcome};

pub(super) fn search(cutting: &Cutting, aim: Aim, settings: &Settings, control: &Control) -> Outcome<Plan> {
    let Cutting { order, sizes } = cutting;
    let found = branch_and_price(sizes, &PatternPricer::new(sizes, settings), aim, settings, control);
    let best = found.best.zip(found.cost).map(|(columns, cost)| {
        let layout = |(column, times): (Column, u32)| Layout { stock: column.group, counts: column.amounts, times };
        (plan(order, sizes.label(order, columns.into_iter().map(layout).collect())), sizes.cost(cost))
    });
    let mut stats = Stats::named("branch and price");
    stats.nodes = found.nodes;
    stats.ticks = found.ticks;
    let bound = (found.status != Status::Infeasible).then(|| sizes.cost(found.bound.unwrap_or(0).max(0)));
    Outcome { status: found.status, best, bound, stats }
}

pub(super) fn branch_and_price(
    sizes: &Sizes,
    pricer: &PatternPricer<'_>,
    aim: Aim,
    settings: &Settings,
    control: &Control,
) -> price::Outcome {
    let mut master = Master::new();
    for &demand in &sizes.demands {
        master.item(Demand::hard(Bounds::exactly(demand)));
    }
    for bin in &sizes.bins {
        master.group(Bounds::new(0, bin.most));
    }
    let column = |Layout { stock, counts, times }| {
        (Column { group: stock, cost: sizes.bins[stock].price, amounts: counts, features: Vec::new() }, times)
    };
    // If there were no waste, a piece would be worth its share of the stock that is the best value.
    let rates = sizes.bins.iter().filter(|bin| bin.price > 0).map(|bin| bin.price as f64 / bin.capacity.max(1) as f64);
    let rate = rates.min_by(f64::total_cmp).unwrap_or(0.0);
    Search::new(&master, pricer)
        .with_settings(settings)
        .with_cost_unit(sizes.cost(1))
        .with_start(first_fit(sizes).into_iter().map(column).collect())
        .with_prices(sizes.sizes.iter().map(|&size| rate * size as f64).collect())
        .with_target(if aim == Aim::Any { i64::MAX } else { 0 })
        .run(control)
}
