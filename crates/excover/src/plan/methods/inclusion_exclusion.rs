//! Inclusion and exclusion as a method. One short turn finds out whether it applies, and just how long it will take.
//!
//! It can't be split: the parts of a split must be counts, and the sum over some of the signs may be negative.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

use super::{Forced, Methods, Preparation};
use crate::count::signs::{Polynomial, SignSum, fewest_variables, may_have_groups, search_ticks};
use crate::plan::{Effort, Forecast, Loss, Method, Ration, Saved, Stats};
use crate::problem::matrix::Matrix;
use crate::{Error, Stop, Vectors, vectors};

const ID: &str = "signs";
/// The share of the run that the search for groups may take. Most problems that get that far have none.
const PROBE_SHARE: f64 = 0.01;
/// The search for groups is also charged 2^-16 ticks for each choice of signs that they would leave at best. So it waits
/// in a run that is far too short for the method to win, such as a count of 13 queens.
const WAITING_SHIFT: usize = 16;
/// What it costs to make the tables, for each factor.
const TABLE_TICKS: u64 = 10_000;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let matrix = on.reduced.clone().unwrap_or_default().matrix;
    if !on.counts() || !may_have_groups(&matrix) && !on.forces(Forced::InclusionExclusion) {
        return Vec::new();
    }
    vec![Box::new(InclusionExclusion {
        setup_ticks: search_ticks(&matrix) + (1 << fewest_variables(&matrix).saturating_sub(WAITING_SHIFT).min(50)),
        stage: Stage::Waiting(matrix),
        vectors: on.settings.vectors,
        most_threads: on.settings.threads.max(1),
        memory: on.memory,
        past: Effort::default(),
    })]
}

enum Stage {
    Waiting(Arc<Matrix>),
    /// The tables are made only if it takes the lead.
    Ready(Polynomial),
    Adding(Box<SignSum>),
}

/// It holds the polynomial, so it doesn't depend on how a later run preprocesses or finds its groups.
#[derive(Serialize, Deserialize)]
struct SavedSigns {
    polynomial: Polynomial,
    finished_blocks: u64,
    sum: String,
}

struct InclusionExclusion {
    stage: Stage,
    setup_ticks: u64,
    vectors: Vectors,
    most_threads: usize,
    memory: usize,
    /// The work outside the sum under way.
    past: Effort,
}

impl InclusionExclusion {
    fn start(&mut self, polynomial: Polynomial, finished: u64, sum: BigInt) -> Result<(), Error> {
        self.past = self.effort();
        self.past.ticks += TABLE_TICKS * polynomial.factors.len() as u64;
        let sum = SignSum::new(polynomial, finished, sum, vectors::level(self.vectors), self.memory);
        self.stage = Stage::Adding(Box::new(sum.ok_or(Stop::Memory)?));
        Ok(())
    }
}

impl Method for InclusionExclusion {
    fn name(&self) -> String {
        "inclusion and exclusion".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        match &mut self.stage {
            Stage::Waiting(matrix) => {
                self.past.ticks += 1;
                let polynomial = Polynomial::of(matrix, &mut self.past.ticks);
                self.stage = Stage::Ready(polynomial.map_err(|why| Error::Declined(why.into()))?);
            }
            Stage::Ready(polynomial) => {
                let polynomial = polynomial.clone();
                self.start(polynomial, 0, BigInt::ZERO)?;
            }
            Stage::Adding(sum) => {
                sum.run(ration.ticks, ration.threads);
                if sum.blocks_left() == 0 {
                    return sum.count().map(Some).ok_or(Error::SavedWorkMismatch);
                }
            }
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        if let Stage::Adding(sum) = &self.stage { self.past + sum.effort() } else { self.past }
    }

    fn forecast(&self) -> Forecast {
        let ticks = match &self.stage {
            Stage::Waiting(_) => return Forecast::UNKNOWN,
            Stage::Ready(polynomial) => {
                let tables = TABLE_TICKS * polynomial.factors.len() as u64;
                tables as f64 + polynomial.blocks() as f64 * polynomial.block_ticks() as f64
            }
            Stage::Adding(sum) => sum.ticks_left(),
        };
        Forecast { ticks, error_factor: 1.0, speedup: self.most_threads as f64 }
    }

    fn setup_ticks(&self) -> u64 {
        self.setup_ticks
    }

    /// More probes could not improve its forecast.
    fn probe_share(&self) -> Option<f64> {
        Some(if matches!(self.stage, Stage::Waiting(_)) { PROBE_SHARE } else { 0.0 })
    }

    fn threads(&self, offered: usize) -> usize {
        if matches!(self.stage, Stage::Adding(_)) { offered } else { 1 }
    }

    fn report(&self, stats: &mut Stats) {
        let Stage::Adding(sum) = &self.stage else { return };
        let Polynomial { variables, factors, .. } = sum.position().0;
        let groups = factors.len().saturating_sub(1);
        stats.decisions.push(format!("{groups} groups of options were multiplied for 2^{variables} choices of signs"));
        stats.threads = sum.threads().max(1);
    }

    fn save(&self) -> Saved {
        let Stage::Adding(sum) = &self.stage else { return Saved::Start };
        let (polynomial, finished_blocks, sum) = sum.position();
        Saved::of_method(ID, &SavedSigns { polynomial: polynomial.clone(), finished_blocks, sum: sum.to_string() })
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let SavedSigns { polynomial, finished_blocks, sum } = saved.state(ID)?;
        if !polynomial.is_valid() || finished_blocks > polynomial.blocks() {
            return Err(Error::SavedWorkMismatch);
        }
        self.start(polynomial, finished_blocks, sum.parse().map_err(|_| Error::SavedWorkMismatch)?)
    }

    fn loss_if_moved(&self) -> Loss {
        Loss::Little
    }
}
