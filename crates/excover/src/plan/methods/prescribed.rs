//! Prescribed symmetries as a way to a first solution: Kramer and Mesner's method, with random cyclic subgroups.
//!
//! A solution that a symmetry of order `n` leaves unchanged solves a problem about `n` times as small. Most designs that
//! no search finds are found so. A problem may have no such solution, so the method proves nothing and never finishes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::BigUint;

use super::cases::CaseContext;
use crate::plan::{Aim, Effort, Found, Method, Race, Ration, Subject};
use crate::problem::Substitute;
use crate::symmetry::group::{Cyclic, CyclicSubgroups, Detection};
use crate::{Error, Group, Problem, Settings};

/// Its time for each tick of a search that finds nothing, once the problem is known to have a symmetry.
const TIME_SHARE: f64 = 2.0;
/// The members that are drawn before each attempt. A cycle through 25 points is one member in 25.
const DRAWS: u32 = 30;
/// It leaves the race when no subgroup is left to try, and this many draws have brought no new one.
const MOST_IDLE_DRAWS: u32 = 150;
/// No more subgroups than this wait for an attempt. The most difficult are dropped.
const MOST_WAITING: usize = 64;
/// About what making a subgroup's problem costs, for each unit of the original's size. The first attempt at it gets
/// three times as much, and each later attempt four times as much as the one before.
const TICKS_PER_ENTRY: u64 = 80;
const LEAST_ATTEMPT: u64 = 3_000_000;

/// Set by the method that finds the group, once there is a generator.
pub(super) type HasSymmetry = Arc<AtomicBool>;

struct Waiting {
    subgroup: Cyclic,
    attempts: u32,
}

impl Waiting {
    /// A subgroup is tried again once the untried ones are twice as difficult.
    fn rank(&self) -> u64 {
        (self.subgroup.difficulty * 2f64.powi(self.attempts as i32)).to_bits()
    }
}

struct Attempt {
    waiting: Waiting,
    invariant: Substitute,
    race: Race,
    ticks: u64,
}

enum Stage {
    Idle,
    Finding(Box<Detection>),
    Trying(Group, Box<CyclicSubgroups>),
}

pub(super) struct Prescribed {
    context: CaseContext,
    has_symmetry: HasSymmetry,
    stage: Stage,
    waiting: Vec<Waiting>,
    attempt: Option<Box<Attempt>>,
    idle_draws: u32,
    /// The order of the subgroup that was tried last.
    order: u32,
    solutions: u64,
    past: Effort,
}

impl Prescribed {
    pub fn new(context: CaseContext, has_symmetry: HasSymmetry) -> Self {
        let (stage, waiting, past) = (Stage::Idle, Vec::new(), Effort::default());
        Self { context, has_symmetry, stage, waiting, attempt: None, idle_draws: 0, order: 1, solutions: 0, past }
    }

    /// Draws more subgroups, and begins an attempt at the most promising one.
    fn begin_attempt(&mut self) -> Result<(), Error> {
        let Stage::Trying(group, subgroups) = &mut self.stage else { unreachable!("the group is known") };
        for _ in 0..DRAWS {
            let drawn = subgroups.draw();
            self.idle_draws = if drawn.is_empty() { self.idle_draws + 1 } else { 0 };
            self.waiting.extend(drawn.into_iter().map(|subgroup| Waiting { subgroup, attempts: 0 }));
        }
        self.past.ticks += std::mem::take(&mut subgroups.ticks);
        self.waiting.sort_by_cached_key(Waiting::rank);
        self.waiting.truncate(MOST_WAITING);
        if self.waiting.is_empty() {
            let why = "no solution has one of those that were tried";
            return if self.idle_draws < MOST_IDLE_DRAWS { Ok(()) } else { Err(Error::Declined(why.into())) };
        }
        let (waiting, CaseContext { subject, settings, .. }) = (self.waiting.remove(0), &self.context);
        let invariant = group.kept_by(&waiting.subgroup.generator, &subject.job);
        let (building, seed) = (TICKS_PER_ENTRY * subject.matrix.size(), settings.seed ^ self.past.ticks);
        self.past.ticks += building;
        self.order = waiting.subgroup.order;
        let settings = Settings { symmetry: Some(false), memory: settings.memory / 4, seed, ..settings.clone() };
        let race = Race::new(Subject::new(&invariant.problem, []), Aim::List, &settings, &mut None)?;
        let ticks = (3 * building).max(LEAST_ATTEMPT).saturating_mul(4u64.saturating_pow(waiting.attempts));
        self.attempt = Some(Box::new(Attempt { waiting, invariant, race, ticks }));
        Ok(())
    }

    fn go_on(&mut self, mut attempt: Box<Attempt>, mut ration: Ration<'_>) {
        let (mut first, left) = (Found::wanting(1), attempt.ticks - attempt.race.effort().ticks);
        let result = attempt.race.advance(Ration { found: Some(&mut first), ..ration.part(left, 1) });
        let solution = first.solutions.iter().next();
        let is_open = solution.is_none() && result == Ok(None);
        if is_open && attempt.race.effort().ticks < attempt.ticks {
            self.attempt = Some(attempt);
            return;
        }
        self.past += attempt.race.effort();
        if let Some((options, found)) = solution.zip(ration.found) {
            let Subject { matrix, reduction, .. } = &self.context.subject;
            let options = attempt.invariant.lift(options);
            debug_assert!(matrix.is_solution(options.iter().map(|option| option.0)));
            found.add_reduced(reduction.as_ref(), |solution| solution.extend(options));
            self.solutions += 1;
        } else if is_open {
            self.waiting.push(Waiting { attempts: attempt.waiting.attempts + 1, ..attempt.waiting });
        }
    }
}

impl Method for Prescribed {
    fn name(&self) -> String {
        match self.solutions {
            0 => "prescribed symmetries".into(),
            _ => format!("a prescribed symmetry of order {}", self.order),
        }
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let CaseContext { subject, settings, .. } = &self.context;
        match (std::mem::replace(&mut self.stage, Stage::Idle), self.attempt.take()) {
            (Stage::Idle, _) => {
                let problem = Problem::bare(subject.matrix.clone(), &[]);
                self.stage = Stage::Finding(Box::new(Detection::new(&problem, &subject.job, &[])));
            }
            (Stage::Finding(mut detection), _) if !detection.labeler.is_finished() => {
                detection.labeler.run(detection.labeler.ticks() + ration.ticks);
                let fits = detection.labeler.bytes() < settings.firm_memory() / 8;
                self.stage = Stage::Finding(detection);
                if !fits {
                    return Err(crate::Stop::Memory.into());
                }
            }
            (Stage::Finding(detection), _) => {
                self.past.ticks += detection.labeler.ticks() + TICKS_PER_ENTRY * subject.matrix.size();
                let group = detection.into_group();
                let subgroups = CyclicSubgroups::new(&group, settings.seed, settings.firm_memory() / 8);
                let subgroups = subgroups.ok_or_else(|| Error::Declined("the group is of no use".into()))?;
                self.stage = Stage::Trying(group, Box::new(subgroups));
            }
            (stage, attempt) => {
                self.stage = stage;
                match attempt {
                    Some(attempt) => self.go_on(attempt, ration),
                    None => self.begin_attempt()?,
                }
            }
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        let ticks = if let Stage::Finding(detection) = &self.stage { detection.labeler.ticks() } else { 0 };
        self.past + Effort { ticks, nodes: 0 } + self.attempt.iter().map(|attempt| attempt.race.effort()).sum()
    }

    fn setup_ticks(&self) -> u64 {
        TICKS_PER_ENTRY * self.context.subject.matrix.size()
    }

    fn time_share(&self, _: u64) -> Option<f64> {
        Some(if self.has_symmetry.load(Relaxed) { TIME_SHARE } else { 0.0 })
    }

    fn solutions(&self) -> u64 {
        self.solutions
    }
}
