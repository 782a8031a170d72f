//! Arithmetic as a method: it shows that there is no solution, or leaves the race.

use num_bigint::BigUint;

use super::{Methods, Preparation};
use crate::arithmetic::{Refutation, Refuter, System, Verdict};
use crate::optimize::feasibility::{Feasibility, Relaxed};
use crate::plan::{Aim, Effort, Method, Ration, Subject};
use crate::reduce::{self, Propagator};
use crate::{Error, Stop};

/// Its share of the run at first, and in the end. Regular problems are refuted within about `QUICK_TICKS_PER_ENTRY` and
/// `LEAST_QUICK_TICKS`. After that an argument gets less likely, and the share falls with the square root of the work.
const FIRST_SHARE: f64 = 0.15;
const LAST_SHARE: f64 = 0.03;
const QUICK_TICKS_PER_ENTRY: u64 = 80;
const LEAST_QUICK_TICKS: u64 = 300_000;
/// A count gets this part of those shares, which a race multiplies by up to four. What is counted mostly has solutions,
/// and more would delay the comparison of branching rules on Knuth's quick files.
const COUNT_FACTOR: f64 = 0.06;
/// About what the first steps take, which can't pause.
const SETUP_TICKS_PER_ENTRY: u64 = 30;
/// About what the linear relaxation takes to set up.
const RELAXATION_TICKS_PER_ENTRY: u64 = 80;
const RELAXATION_BYTES_PER_ENTRY: u64 = 200;
/// A problem of this size is prepared only after some milliseconds. If it has few items for its options, arithmetic needs
/// far less, so it gets about a sixth of the time that reading the problem took before that.
const GLANCE_FROM_SIZE: u64 = 50_000;
const GLANCE_TICKS_PER_ENTRY: u64 = 15;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let subject = on.reduced.as_ref().map_or_else(|| on.subject.clone(), Subject::from);
    vec![Box::new(Arithmetic {
        subject,
        memory: on.memory / 2,
        aim: on.aim.clone(),
        stage: Stage::Start,
        past_ticks: 0,
    })]
}

/// The ticks of leading after which a race that is not prepared yet should [`glance`] at its problem, if ever.
pub(in crate::plan) fn glance_after(subject: &Subject) -> Option<u64> {
    let size = subject.matrix.size();
    (size >= GLANCE_FROM_SIZE && subject.job.is_empty()).then_some(GLANCE_TICKS_PER_ENTRY * size)
}

/// Looks briefly for an argument. Returns whether the problem is refuted, and the ticks that were spent.
pub(in crate::plan) fn glance(subject: &Subject, memory: usize) -> (bool, u64) {
    let mut refuter = Refuter::new(System::whole(&subject.matrix), memory / 4);
    let verdict = refuter.glance(GLANCE_TICKS_PER_ENTRY * subject.matrix.size());
    (matches!(verdict, Verdict::Refuted(_)), refuter.ticks())
}

struct Arithmetic {
    subject: Subject,
    memory: usize,
    aim: Aim,
    stage: Stage,
    /// The work of the stages that have ended.
    past_ticks: u64,
}

enum Stage {
    Start,
    Weights(Box<Refuter>),
    Relaxation(Box<Feasibility>, System),
}

impl Arithmetic {
    fn is_count(&self) -> bool {
        matches!(self.aim, Aim::Count)
    }

    /// Goes on to the linear relaxation for a count. Races for other questions have a method that solves it.
    fn start_relaxation(&mut self) -> Result<Option<BigUint>, Error> {
        let size = self.subject.matrix.size();
        if !self.is_count() || size * RELAXATION_BYTES_PER_ENTRY > self.memory as u64 {
            return Err(no_argument());
        }
        let mut state = Propagator::new(&self.subject.matrix);
        if state.decide(self.subject.job.iter().copied()).is_none() {
            return Ok(Some(BigUint::ZERO));
        }
        self.past_ticks = self.effort().ticks + RELAXATION_TICKS_PER_ENTRY * size;
        self.stage = Stage::Relaxation(Box::new(Feasibility::new(&state)), state.system());
        Ok(None)
    }
}

fn no_argument() -> Error {
    Error::Declined("it found no argument".into())
}

impl Method for Arithmetic {
    fn name(&self) -> String {
        "arithmetic".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        if self.aim.incumbents().is_some_and(|incumbents| incumbents.best_cost().is_some()) {
            return Err(Error::Declined("there is a solution".into()));
        }
        let is_refuted = match &mut self.stage {
            Stage::Start => match reduce::system(&self.subject.matrix, &self.subject.job) {
                Some(system) => {
                    self.stage = Stage::Weights(Box::new(Refuter::new(system, self.memory)));
                    false
                }
                None => true,
            },
            Stage::Weights(refuter) if refuter.is_finished() => return self.start_relaxation(),
            Stage::Weights(refuter) => matches!(refuter.advance(ration.ticks), Verdict::Refuted(_)),
            Stage::Relaxation(relaxation, _) if relaxation.bytes() > self.memory => return Err(Stop::Memory.into()),
            Stage::Relaxation(relaxation, system) => match relaxation.advance(ration.ticks, ration.control) {
                None => false,
                Some(Relaxed::Refuted(values)) if Refutation::from_multipliers(system, &values).is_some() => true,
                Some(_) => return Err(no_argument()),
            },
        };
        Ok(is_refuted.then_some(BigUint::ZERO))
    }

    fn effort(&self) -> Effort {
        let own = match &self.stage {
            Stage::Start => 0,
            Stage::Weights(refuter) => refuter.ticks(),
            Stage::Relaxation(relaxation, _) => relaxation.ticks(),
        };
        Effort { ticks: self.past_ticks + own, ..Effort::default() }
    }

    fn setup_ticks(&self) -> u64 {
        SETUP_TICKS_PER_ENTRY * self.subject.matrix.size()
    }

    fn probe_share(&self) -> Option<f64> {
        let quick = QUICK_TICKS_PER_ENTRY * self.subject.matrix.size() + LEAST_QUICK_TICKS;
        let share = (FIRST_SHARE * (quick as f64 / self.effort().ticks as f64).sqrt()).clamp(LAST_SHARE, FIRST_SHARE);
        Some(if self.is_count() { COUNT_FACTOR * share } else { share })
    }
}
