//! The sweep as a method. It adds up counts or least costs, and to list it makes the diagram and reads that off.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::{Forced, Methods, Preparation};
use crate::count::Order;
use crate::count::sweep::{LeastCosts, SavedSweep, Sweep, Swept, Totals};
use crate::plan::{Aim, Effort, Forecast, Found, Loss, Method, Ration, Saved, Stats};
use crate::reduce::Reduced;
use crate::zdd::Paths;
use crate::{Error, OptionId, Stop};

const COUNT_ID: &str = "sweep";
const LISTING_ID: &str = "diagram";
const TICKS_PER_SOLUTION: u64 = 100;
/// Unless the sweep is forced, a diagram that is listed from is kept this small, whatever the machine has.
const LISTING_MEMORY: usize = 256 << 20;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    if on.aim.incumbents().is_some_and(|incumbents| incumbents.places > LeastCosts::MOST_PLACES) {
        return Vec::new();
    }
    let is_capped = on.lists() && !on.forces(Forced::Sweep);
    vec![Box::new(SweepMethod {
        reduced: on.reduced.clone().unwrap_or_default(),
        original_options: on.original.matrix.option_count(),
        aim: on.aim.clone(),
        memory: if is_capped { on.memory.min(LISTING_MEMORY) } else { on.memory },
        whole_memory: on.settings.memory,
        threads: on.settings.usable_threads(),
        stage: Stage::Waiting,
        order: None,
        position: None,
        past: Effort::default(),
        widest: (0, 0),
    })]
}

/// How many times faster than one these threads get through large layers. They share the bandwidth of the memory.
pub(super) fn speedup(threads: usize) -> f64 {
    (threads as f64).powf(0.75)
}

enum Stage {
    Waiting,
    Sweeping(Box<Sweep>),
    /// With the number of all solutions.
    Listing(Paths, BigUint),
}

/// Where a listing stands. A later run makes the diagram again.
#[derive(Serialize, Deserialize)]
struct SavedListing {
    order: Vec<Vec<u32>>,
    /// The last solution that was listed, by the ids of the reduced problem, and how many were.
    last: Vec<OptionId>,
    listed: u64,
}

struct SweepMethod {
    reduced: Reduced,
    original_options: usize,
    aim: Aim,
    memory: usize,
    /// What a listing that is restored may take, since no other method can go on with it.
    whole_memory: usize,
    threads: usize,
    stage: Stage,
    /// Found at its first turn, unless saved work gave it.
    order: Option<Order>,
    /// The last solution that was listed, and how many were.
    position: Option<(Vec<OptionId>, u64)>,
    /// The work outside the sweep under way.
    past: Effort,
    /// The most states in a layer, and the most bits in a state.
    widest: (usize, u32),
}

impl SweepMethod {
    fn start(&mut self) -> Result<Sweep, Error> {
        let Reduced { matrix, reduction } = &self.reduced;
        self.past.ticks += Order::ticks(matrix);
        let order = self.order.get_or_insert_with(|| Order::find(matrix)).clone();
        let totals = match &self.aim {
            Aim::Count => Totals::Counts,
            Aim::List => Totals::diagram(),
            Aim::Optimize(incumbents) => {
                let costs = reduction.origins.iter().map(|option| incumbents.costs[option.index()]).collect();
                Totals::LeastCosts(LeastCosts::new(costs, incumbents.places))
            }
        };
        Sweep::new(matrix.clone(), order, self.memory, totals)
            .ok_or_else(|| Error::Declined("the frontier is too wide for a sweep".into()))
    }

    /// Makes use of a sweep that has reached its end.
    fn conclude(&mut self, sweep: Sweep) -> Result<Option<BigUint>, Error> {
        self.past += sweep.effort();
        let count = sweep.count().clone();
        match &self.aim {
            Aim::Count => {}
            Aim::Optimize(incumbents) => {
                for mut options in sweep.into_cheapest() {
                    self.reduced.reduction.lift(&mut options, 0);
                    incumbents.offer(options.iter().map(|option| option.0));
                }
            }
            Aim::List => {
                let (builder, root) = sweep.into_diagram();
                let mut paths = Paths::new(builder, root);
                if self.position.as_ref().is_some_and(|(last, _)| !paths.skip_past(last)) {
                    return Err(Error::SavedWorkMismatch);
                }
                self.stage = Stage::Listing(paths, count);
                return Ok(None);
            }
        }
        Ok(Some(count))
    }

    /// Reads solutions off the diagram. Returns whether there are no more.
    fn list(&mut self, ticks: u64, found: &mut Found) -> bool {
        let Stage::Listing(paths, _) = &mut self.stage else { return false };
        let until = self.past.ticks + ticks;
        while !found.is_full() && self.past.ticks < until {
            let Some(options) = paths.next() else { return true };
            found.add_reduced(Some(&self.reduced.reduction), |solution| solution.extend(options));
            self.past.ticks += TICKS_PER_SOLUTION + 10 * options.len() as u64;
            let (last, listed) = self.position.get_or_insert_default();
            options.clone_into(last);
            *listed += 1;
        }
        false
    }
}

impl Method for SweepMethod {
    fn name(&self) -> String {
        "sweep".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        if let Stage::Listing(_, count) = &self.stage {
            let count = count.clone();
            let Some(found) = ration.found else {
                // A probe has nothing left to find out.
                self.past.ticks += ration.ticks;
                return Ok(None);
            };
            return Ok(self.list(ration.ticks, found).then_some(count));
        }
        let Stage::Sweeping(mut sweep) = std::mem::replace(&mut self.stage, Stage::Waiting) else {
            self.stage = Stage::Sweeping(Box::new(self.start()?));
            return Ok(None);
        };
        let swept = sweep.run(sweep.effort().ticks + ration.ticks * ration.threads as u64, ration.threads);
        self.widest = sweep.widest();
        if swept == Swept::Finished {
            return self.conclude(*sweep);
        }
        self.stage = Stage::Sweeping(sweep);
        if swept == Swept::Overflowed { Err(Stop::Memory.into()) } else { Ok(None) }
    }

    fn effort(&self) -> Effort {
        if let Stage::Sweeping(sweep) = &self.stage { self.past + sweep.effort() } else { self.past }
    }

    fn forecast(&self) -> Forecast {
        match &self.stage {
            Stage::Waiting => Forecast::UNKNOWN,
            Stage::Sweeping(sweep) => {
                let threads = if matches!(self.aim, Aim::Count) { self.threads } else { 1 };
                Forecast { ticks: sweep.ticks_left(), error_factor: sweep.error_factor(), speedup: speedup(threads) }
            }
            // No search can list them faster, however many they are.
            Stage::Listing(..) if self.position.is_none() => Forecast::new(1.0, 1.0),
            Stage::Listing(_, count) => {
                let left = count.to_f64().unwrap_or(f64::INFINITY) - self.solutions() as f64;
                Forecast::new(left * TICKS_PER_SOLUTION as f64, 1.0)
            }
        }
    }

    fn setup_ticks(&self) -> u64 {
        Order::ticks(&self.reduced.matrix) / 2
    }

    fn threads(&self, offered: usize) -> usize {
        if let Stage::Sweeping(sweep) = &self.stage { sweep.threads(offered) } else { 1 }
    }

    fn solutions(&self) -> u64 {
        self.position.as_ref().map_or(0, |&(_, listed)| listed)
    }

    fn report(&self, stats: &mut Stats) {
        let (states, bits) = self.widest;
        stats.decisions.push(format!("the frontier was at most {bits} bits wide, and had at most {states} states"));
    }

    fn save(&self) -> Saved {
        let problem = || Some(self.reduced.clone());
        match (&self.stage, self.position.clone(), &self.order) {
            (_, Some((last, listed)), Some(order)) => {
                Saved::of_method_on(LISTING_ID, problem(), &SavedListing { order: order.save(), last, listed })
            }
            (Stage::Sweeping(sweep), ..) => {
                sweep.save().map_or(Saved::Start, |state| Saved::of_method_on(COUNT_ID, problem(), &state))
            }
            _ => Saved::Start,
        }
    }

    /// A count keeps its states, but they take long to store, and no other worker can share them.
    fn loss_if_moved(&self) -> Loss {
        if matches!(self.aim, Aim::Count) { Loss::Learning } else { Loss::Everything }
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let problem = saved.problem(self.original_options)?;
        match self.aim {
            Aim::Count => {
                let state: SavedSweep = saved.state(COUNT_ID)?;
                let sweep = Sweep::restore(problem.matrix.clone(), &state, self.memory);
                self.stage = Stage::Sweeping(Box::new(sweep.ok_or(Error::SavedWorkMismatch)?));
            }
            Aim::List => {
                let SavedListing { order, last, listed } = saved.state(LISTING_ID)?;
                self.order = Some(Order::restore(&problem.matrix, &order).ok_or(Error::SavedWorkMismatch)?);
                self.position = Some((last, listed));
                self.memory = self.whole_memory;
            }
            Aim::Optimize(_) => return Err(Error::SavedWorkMismatch),
        }
        self.reduced = problem.clone();
        Ok(())
    }
}
