//! The search for a timetable: for any, for one with the fewest slots, or for the one that spreads exams best.
//!
//! Neither optimum can always be proved. A search without a limit therefore ends once it has long stopped gaining.

use excover::{Cost, Error, Gap, Goal, Optimizer, Settings, Solver, Stats, Status};

use super::anneal::Annealer;
use super::clique::CLIQUE_TICKS;
use super::cover::{Blueprint, Cover};
use super::fit::{Fit, Verdict};
use super::instance::{Instance, Place, slots_used};
use super::meter::{Meter, RATION, SECOND};
use super::spread::Prices;
use super::{MAX_SLOTS, bound, clique, greedy};

/// Without a limit: the work for a first timetable, the work for one slot less or a better bound, and the work after
/// which the annealing begins no further round.
const PATIENCE_FOR_ANY: u64 = 60 * SECOND;
const PATIENCE_FOR_FEWER: u64 = 10 * SECOND;
const PATIENCE_FOR_SPREAD: u64 = 10 * SECOND;
/// The least work that goes into the price, which lets the exact optimiser finish a small problem.
const LEAST_FOR_SPREAD: u64 = SECOND;
/// The largest problem with prices that is searched exactly. Larger ones are not finished in any useful time.
const MOST_PRICED_ENTRIES: usize = 50_000;

/// One search, and what it has found and proved. That stays true if a limit ends a step.
pub(super) struct Search<'a> {
    instance: &'a Instance,
    settings: &'a Settings,
    pub meter: &'a mut Meter,
    /// The best timetable so far.
    pub best: Option<Vec<Place>>,
    /// No timetable has fewer slots.
    pub fewest_slots: usize,
    /// No timetable pays less for exams that are close together.
    pub least_price: i64,
}

impl<'a> Search<'a> {
    pub fn new(instance: &'a Instance, settings: &'a Settings, meter: &'a mut Meter) -> Self {
        let clique = clique::largest(instance, CLIQUE_TICKS, meter);
        let fewest_slots = bound::slots_needed(instance, &clique).slots;
        Self { instance, settings, meter, best: None, fewest_slots, least_price: 0 }
    }

    /// A number of slots that has a timetable if any number has. Exams that need one of the tied slots can have those
    /// to themselves, and the others follow as the greedy method places them.
    pub fn enough_slots(instance: &Instance) -> usize {
        let greedy = greedy::dsatur(instance, MAX_SLOTS);
        let mut free_exams = instance.ties.iter().zip(&greedy).filter(|(ties, _)| ties.only.is_none());
        if free_exams.any(|(_, place)| place.is_none()) {
            return MAX_SLOTS;
        }
        (instance.tied_slots() + slots_used(greedy.iter().flatten())).clamp(1, MAX_SLOTS)
    }

    /// Looks for a timetable in this many slots, and gives up after `patience` ticks if that is given.
    pub fn find(&mut self, slots: usize, patience: Option<u64>) -> Result<(), Error> {
        if self.fewest_slots > slots {
            return Ok(());
        }
        let start = greedy::dsatur(self.instance, slots);
        self.best = start.iter().copied().collect();
        if let Some(places) = &self.best {
            self.meter.decisions.push(format!("DSATUR found a timetable in {} slots", slots_used(places)));
            return Ok(());
        }
        let (mut fit, began) = (Fit::new(self.instance, slots, &start, self.settings), self.meter.ticks);
        while self.best.is_none() && self.fewest_slots <= slots {
            match fit.advance(self.meter)? {
                Some(Verdict::Fits(places)) => self.best = Some(places),
                Some(Verdict::DoesNotFit) => self.fewest_slots = slots + 1,
                None if self.meter.gives_up(began, patience, PATIENCE_FOR_ANY) => break,
                None => {}
            }
        }
        Ok(())
    }

    /// Closes the gap between the best timetable and the bound, from both ends in turn. It gives up after `patience`
    /// ticks without a gain, if that is given.
    pub fn minimize_slots(&mut self, patience: Option<u64>) -> Result<(), Error> {
        let (mut fits, mut last_gain): (Vec<Fit<'_>>, _) = (Vec::new(), self.meter.ticks);
        while let Some(best) = &self.best {
            let used = slots_used(best);
            if used <= self.fewest_slots || self.meter.gives_up(last_gain, patience, PATIENCE_FOR_FEWER) {
                break;
            }
            let as_cost = |slots: usize| Some(Cost::from(slots as i64));
            self.meter.gap = Gap { cost: as_cost(used), bound: as_cost(self.fewest_slots) };
            let ends = [used - 1, self.fewest_slots];
            fits.retain(|fit| ends.contains(&fit.slots));
            for slots in ends {
                if fits.iter().all(|fit| fit.slots != slots) {
                    let start: Vec<_> = best.iter().copied().map(Some).collect();
                    fits.push(Fit::new(self.instance, slots, &start, self.settings));
                }
            }
            fits.rotate_left(1);
            let Some(verdict) = fits[0].advance(self.meter)? else { continue };
            last_gain = self.meter.ticks;
            match verdict {
                Verdict::Fits(places) => self.best = Some(places),
                Verdict::DoesNotFit => self.fewest_slots = fits[0].slots + 1,
            }
        }
        Ok(())
    }

    /// Lowers the price of the best timetable by annealing. On a small problem the exact optimiser takes turns with it.
    pub fn minimize_price(&mut self, slots: usize, prices: &Prices) -> Result<(), Error> {
        let Some(start) = self.best.clone() else { return Ok(()) };
        let mut annealer = Annealer::new(self.instance, slots, prices, start, self.settings.seed);
        let mut exact = PricedCover::new(self.instance, slots, prices, self.settings)?;
        let (began, mut price) = (self.meter.ticks, annealer.best_cost);
        let mut last_gain = began;
        while price > self.least_price {
            self.meter.gap = Gap { cost: Some(price.into()), bound: Some(self.least_price.into()) };
            self.meter.check()?;
            let rounds = annealer.rounds;
            annealer.advance(RATION, self.meter);
            if annealer.best_cost < price {
                (price, self.best) = (annealer.best_cost, Some(annealer.best.clone()));
                last_gain = self.meter.ticks;
            }
            if let Some(exact) = &mut exact {
                let (found, bound) = exact.advance(price, self.meter)?;
                if let Some((places, cost)) = found {
                    (price, self.best) = (cost, Some(places));
                }
                self.least_price = self.least_price.max(bound.min(price));
            }
            // Rounds double in length, so after eight times as long, three of them have gained nothing.
            let has_settled = self.meter.gives_up(began, None, LEAST_FOR_SPREAD.max(8 * (last_gain - began)));
            if has_settled || annealer.rounds > rounds && self.meter.gives_up(began, None, PATIENCE_FOR_SPREAD) {
                break;
            }
        }
        Ok(())
    }
}

/// The exact search for the lowest price.
struct PricedCover {
    cover: Cover,
    optimizer: Optimizer,
    counted: Stats,
}

/// A timetable and its price.
type Priced = (Vec<Place>, i64);

impl PricedCover {
    /// The search, unless the problem is too large.
    fn new(instance: &Instance, slots: usize, prices: &Prices, settings: &Settings) -> Result<Option<Self>, Error> {
        let (prices, most_entries) = (Some(prices), MOST_PRICED_ENTRIES);
        let blueprint = Blueprint { instance, slots, clique: &[], prices, names: None, most_entries };
        let Some(cover) = blueprint.build() else { return Ok(None) };
        let optimizer = Solver::with_settings(&cover.problem, settings.clone()).optimizer(Goal::default())?;
        Ok(Some(Self { cover, optimizer, counted: Stats::default() }))
    }

    /// Works for a ration. Returns a timetable if it has one below `price`, and a bound on those below that price.
    fn advance(&mut self, price: i64, meter: &mut Meter) -> Result<(Option<Priced>, i64), Error> {
        let whole = |cost: Cost| cost.units(0).expect("prices are whole") as i64;
        self.optimizer.cut_off(price.into());
        self.optimizer.advance(RATION)?;
        meter.add_solver(&mut self.counted, self.optimizer.stats());
        let optimum = self.optimizer.optimum();
        let better = optimum.solutions.first().filter(|found| whole(found.cost) < price);
        let bound = if optimum.status == Status::Infeasible { price } else { optimum.bound.map_or(0, whole) };
        Ok((better.map(|found| (self.cover.decode(&found.options), whole(found.cost))), bound))
    }
}
