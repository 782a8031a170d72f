//! Arithmetic as a method: it shows that there is no solution, or leaves the race.

use num_bigint::BigUint;

use super::{Methods, Preparation};
use crate::arithmetic::{Refuter, System, Verdict};
use crate::plan::{Effort, Method, Ration, Subject};
use crate::{Error, reduce};

/// Its share of the run at first, and in the end. Regular problems are refuted within `QUICK_TICKS`, 1 ms, and after
/// that the share falls with the square root of the work done, since an argument gets less likely.
const FIRST_SHARE: f64 = 0.15;
const LAST_SHARE: f64 = 0.02;
const QUICK_TICKS: f64 = 3e6;
/// A race takes the run of a count to be this many times as long as it has been, and so gives shares that much earlier.
const COUNT_ADVANCE: f64 = 3.0;
/// A problem of this size is prepared only after some milliseconds. If it has few items for its options, arithmetic needs
/// far less, so it gets about a sixth of the time that reading the problem took before that.
const GLANCE_FROM_SIZE: u64 = 50_000;
const GLANCE_TICKS_PER_ENTRY: u64 = 15;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let subject = on.reduced.as_ref().map_or_else(|| on.subject.clone(), Subject::from);
    let scale = if on.counts() { 1.0 / COUNT_ADVANCE } else { 1.0 };
    vec![Box::new(Arithmetic { subject, memory: on.memory / 2, scale, refuter: None })]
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
    /// The factor on its share of the run.
    scale: f64,
    refuter: Option<Refuter>,
}

impl Method for Arithmetic {
    fn name(&self) -> String {
        "arithmetic".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Some(refuter) = &mut self.refuter else {
            let system = reduce::system(&self.subject.matrix, &self.subject.job);
            self.refuter = system.map(|system| Refuter::new(system, self.memory));
            return Ok(self.refuter.is_none().then_some(BigUint::ZERO));
        };
        match refuter.advance(ration.ticks) {
            Verdict::Unfinished => Ok(None),
            Verdict::Refuted(_) => Ok(Some(BigUint::ZERO)),
            Verdict::NoArgument => Err(Error::Declined("it found no argument".into())),
        }
    }

    fn effort(&self) -> Effort {
        Effort { ticks: self.refuter.as_ref().map_or(0, Refuter::ticks), ..Effort::default() }
    }

    fn probe_share(&self) -> Option<f64> {
        let share = FIRST_SHARE * (QUICK_TICKS / self.effort().ticks as f64).sqrt();
        Some(self.scale * share.clamp(LAST_SHARE, FIRST_SHARE))
    }
}
