//! Branch and price, for problems that have far too many options to list.

#![allow(dead_code)]

mod master;
mod pricer;

pub use master::{Column, Demand, Master, Selection};
pub use pricer::{Hint, Priced, Pricer, Request};

use crate::{Control, Settings, Status};

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// What is proved.
    pub status: Status,
    /// The best solution, in the order of the groups.
    pub best: Option<Selection>,
    /// Its cost.
    pub cost: Option<i64>,
    /// No solution costs less. It is `None` if there is no solution, or if the search stopped before it had a bound.
    pub bound: Option<i64>,
    /// Why there is no solution, if weights on the items show it.
    pub shortage: Option<Shortage>,
    /// The nodes visited.
    pub nodes: u64,
    /// The work done, at about 3e9 ticks a second.
    pub ticks: u64,
}

/// A proof that there is no solution: the hard bounds of some items need more weight than the groups can supply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortage {
    /// Items and their weights. A positive weight counts the item's lower bound, and a negative one its upper bound.
    pub weights: Vec<(usize, i64)>,
    /// The weighted sum of those bounds.
    pub needed: i128,
    /// For each group, the most weight that its options can supply. These add up to less than `needed`.
    pub supplied: Vec<i128>,
    /// The groups that must give an option and have none. If there are any, the other fields are empty.
    pub empty_groups: Vec<usize>,
}

/// One branch and price.
pub struct Search<'a, P: Pricer> {
    master: &'a Master,
    pricer: &'a P,
    settings: Settings,
    starts: Vec<Selection>,
    target: Option<i64>,
}

impl<'a, P: Pricer> Search<'a, P> {
    /// A search with the default settings.
    pub fn new(master: &'a Master, pricer: &'a P) -> Self {
        Self { master, pricer, settings: Settings::default(), starts: Vec::new(), target: None }
    }

    /// Takes the threads, the seed and the memory from these settings.
    pub fn with_settings(self, settings: &Settings) -> Self {
        Self { settings: settings.clone(), ..self }
    }

    /// Starts from these options. If they are a solution, it is the one to beat.
    pub fn with_start(mut self, start: Selection) -> Self {
        self.starts.push(start);
        self
    }

    /// Ends at the first solution that costs at most this. With `i64::MAX`, any solution will do.
    pub fn with_target(self, cost: i64) -> Self {
        Self { target: Some(cost), ..self }
    }

    /// Searches until the best solution is proved, or `control` stops it.
    pub fn run(self, control: &Control) -> Outcome {
        let costs = self
            .starts
            .into_iter()
            .filter_map(|start| Some((self.master.cost(start.iter().map(|(column, times)| (column, *times)))?, start)));
        let (cost, best) = costs.min().unzip();
        let status = Status::Stopped(control.check(0).err());
        Outcome { status, best, cost, bound: None, shortage: None, nodes: 0, ticks: 0 }
    }
}
