//! A few iterations in a smaller domain, and back: what strong branching needs.

use super::{Ending, Point, Simplex};
use crate::Control;
use crate::reduce::Propagator;

/// The iterations of a probe. With 30, trees are hardly smaller, and set covers and auctions take a quarter longer.
const PROBE_ITERATIONS: u32 = 12;

/// What probes come back to. It keeps its buffers from one node to the next.
#[derive(Clone, Default)]
pub(super) struct ProbeStart {
    point: Point,
    updates: usize,
    age: Option<u32>,
    growth_ticks: u64,
    /// The length of the domain's trail.
    settled: usize,
}

impl Point {
    fn copy_from(&mut self, other: &Self) {
        self.bounds.clone_from(&other.bounds);
        self.reduced.clone_from(&other.reduced);
        self.sides.clone_from(&other.sides);
        self.basic.clone_from(&other.basic);
        self.values.clone_from(&other.values);
        self.weights.clone_from(&other.weights);
        self.basic_bounds.iter_mut().zip(&other.basic_bounds).for_each(|(own, other)| own.clone_from(other));
        self.merits.clone_from(&other.merits);
        self.objective = other.objective;
    }
}

impl Simplex {
    /// Makes this basis, in the domain of the last move, the one that probes come back to. `None` if `control` stopped
    /// that.
    pub fn start_probing(&mut self, domain: &Propagator, control: &Control) -> Option<()> {
        // Every iteration of every probe pays for the updates that the factors have now.
        const ITERATIONS: u64 = 100;
        let inverse = &mut self.tableau.inverse;
        inverse.growth_ticks += ITERATIONS * inverse.factors.update_ticks();
        self.tableau.make_current(control)?;
        let (start, inverse) = (&mut self.probe_start, &mut self.tableau.inverse);
        start.point.copy_from(&self.tableau.point);
        if inverse.is_dense {
            inverse.dense.save();
        }
        start.updates = inverse.factors.update_count();
        start.age = inverse.age;
        start.growth_ticks = inverse.growth_ticks;
        start.settled = domain.trail().len();
        self.tableau.ticks += self.copy_ticks();
        Some(())
    }

    fn copy_ticks(&self) -> u64 {
        (200 + self.tableau.point.bounds.len() + self.tableau.point.basic.len()) as u64
    }

    /// Takes a few iterations in a domain that has more decisions than when probing started. `end_probe` must follow.
    pub fn probe(&mut self, domain: &Propagator, cutoff: f64) -> Ending {
        self.tighten(domain, self.probe_start.settled);
        (0..PROBE_ITERATIONS).find_map(|_| self.tableau.iterate(cutoff)).unwrap_or(Ending::Paused)
    }

    /// How far the probe has raised the objective, in fine units.
    pub fn probe_gain(&self) -> f64 {
        (self.tableau.point.objective - self.probe_start.point.objective) * self.scaling.fine_per_rough
    }

    pub fn end_probe(&mut self) {
        let (start, inverse) = (&self.probe_start, &mut self.tableau.inverse);
        debug_assert!(inverse.age >= start.age, "a probe only updates the inverse");
        self.tableau.point.copy_from(&start.point);
        if inverse.is_dense {
            inverse.dense.restore();
        } else {
            inverse.factors.truncate(start.updates);
        }
        inverse.age = start.age;
        inverse.growth_ticks = start.growth_ticks;
        self.tableau.ticks += self.copy_ticks();
    }
}
