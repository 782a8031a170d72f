//! The sweep as an entrant. To list, it makes the diagram of the solutions and then reads them off.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Entrant, Forecast, Outcome, Stats};
use crate::count::Order;
use crate::count::sweep::{Sweep, Swept};
use crate::reduce::Reduced;
use crate::search::{Effort, Ration};
use crate::zdd::Paths;

const TICKS_PER_SOLUTION: u64 = 100;

pub(super) enum Stage {
    Unordered,
    Sweeping(Box<Sweep>),
    Listing(Paths, BigUint),
}

pub(super) struct Sweeper {
    pub reduced: Reduced,
    memory: usize,
    listing: bool,
    pub stage: Stage,
    /// Found at its first turn, unless saved work gave it.
    pub order: Option<Order>,
    /// The work outside the sweep under way.
    effort: Effort,
    forecast: Forecast,
    widest: (usize, u32),
    pub listed: u64,
}

impl Sweeper {
    pub fn new(reduced: &Reduced, memory: usize, listing: bool) -> Self {
        let (effort, forecast) = (Effort::default(), Forecast::UNKNOWN);
        Self {
            reduced: reduced.clone(),
            memory,
            listing,
            stage: Stage::Unordered,
            order: None,
            effort,
            forecast,
            widest: (0, 0),
            listed: 0,
        }
    }
}

impl Entrant for Sweeper {
    fn name(&self) -> String {
        "sweep".into()
    }

    fn entry_fee(&self) -> u64 {
        Order::ticks(&self.reduced.matrix) / 2
    }

    fn run(&mut self, ration: Ration<'_>) -> Outcome {
        match &mut self.stage {
            Stage::Unordered => {
                let matrix = self.reduced.matrix.clone();
                let order = self.order.get_or_insert_with(|| Order::find(&matrix)).clone();
                self.effort.ticks += Order::ticks(&matrix);
                match Sweep::new(matrix, order, self.memory, self.listing) {
                    Some(sweep) => self.stage = Stage::Sweeping(Box::new(sweep)),
                    None => return Outcome::Withdrawn("the frontier is too wide for a sweep".into()),
                }
                // An order alone gives no forecast, and without one the next turn may be long in coming.
                return self.run(ration);
            }
            Stage::Sweeping(sweep) => {
                let swept = sweep.run(sweep.effort().ticks + ration.ticks);
                self.forecast = Forecast { ticks: sweep.ticks_left(), doubt: 2.0 };
                self.widest = sweep.widest();
                let count = match swept {
                    Swept::Paused => return Outcome::Paused,
                    Swept::Overflowed => return Outcome::OutOfMemory,
                    Swept::Finished if self.listing => sweep.count().clone(),
                    Swept::Finished => return Outcome::Finished(sweep.count().clone()),
                };
                self.effort = self.effort + sweep.effort();
                if let Stage::Sweeping(sweep) = std::mem::replace(&mut self.stage, Stage::Unordered) {
                    let (builder, root) = sweep.into_diagram();
                    self.stage = Stage::Listing(Paths::new(builder, root), count);
                }
            }
            Stage::Listing(paths, count) => {
                let until = self.effort.ticks + ration.ticks;
                // A turn of scouting with no place for solutions has nothing left to find out.
                let Some(found) = ration.found else {
                    self.effort.ticks = until;
                    return Outcome::Paused;
                };
                while !found.is_full() && self.effort.ticks < until {
                    let Some(options) = paths.next() else { return Outcome::Finished(count.clone()) };
                    found.add(Some(&self.reduced.reduction), |solution| solution.extend(options));
                    self.effort.ticks += TICKS_PER_SOLUTION + 10 * options.len() as u64;
                    self.listed += 1;
                }
            }
        }
        Outcome::Paused
    }

    fn effort(&self) -> Effort {
        if let Stage::Sweeping(sweep) = &self.stage { self.effort + sweep.effort() } else { self.effort }
    }

    fn forecast(&self) -> Forecast {
        match &self.stage {
            // No search can list them faster, however many they are.
            Stage::Listing(_, count) if self.listed == 0 => {
                Forecast { ticks: count.to_f64().map_or(1e3, |count| count.min(1e3)), doubt: 1.0 }
            }
            Stage::Listing(_, count) => {
                let left = count.to_f64().unwrap_or(f64::INFINITY) - self.listed as f64;
                Forecast { ticks: left * TICKS_PER_SOLUTION as f64, doubt: 1.0 }
            }
            _ => self.forecast,
        }
    }

    fn best_threads(&self, _: usize) -> usize {
        1
    }

    fn solutions(&self) -> u64 {
        self.listed
    }

    fn report(&self, stats: &mut Stats) {
        let (states, bits) = self.widest;
        stats.decisions.push(format!("the frontier was at most {bits} bits wide, and had at most {states} states"));
    }
}
