//! Plans that a caller puts together.

use std::sync::Arc;

use num_bigint::BigUint;

use super::sum::Sum;
use super::{Aim, Method, Question, Race, Subject};
use crate::problem::Identity;
use crate::{Control, Decision, Error, Problem, Settings};

/// Knows a better plan for a problem than a solver would find: see [`Solver::with_planner`](crate::Solver::with_planner).
pub trait Planner: Send + Sync {
    /// The plan for a question, or `None` to leave it to the solver. Saved work relies on it being the same each time.
    fn plan(&self, question: Question, settings: &Settings, control: &Control) -> Result<Option<Plan>, Error>;

    /// What a checkpoint is about in which to do this, such as `count`, if the problem alone does not say.
    fn identity(&self, _verb: &str) -> Option<Identity> {
        None
    }

    /// All that a job of a split needs beside the problem, to make this planner again in another process.
    fn describe(&self) -> serde_json::Value {
        serde_json::json!({})
    }
}

/// A plan is the planner for a solver that is asked only the question which the plan answers.
impl Planner for Plan {
    fn plan(&self, _: Question, _: &Settings, _: &Control) -> Result<Option<Plan>, Error> {
        Ok(Some(self.clone()))
    }
}

type Start = dyn Fn(&Settings) -> Result<Box<dyn Method>, Error> + Send + Sync;

/// A count or a listing that has not started, and holds no tables yet. It can be started any number of times.
#[derive(Clone)]
pub struct Plan {
    start: Arc<Start>,
    /// What the method counts is the answer times this. Only the root of a plan divides, so that its work can be split.
    pub(crate) divisor: usize,
}

/// One case of a [sum](Plan::sum).
#[derive(Clone)]
pub struct Case {
    /// How to search it.
    pub plan: Plan,
    /// How many solutions each of its own stands for.
    pub weight: BigUint,
    /// Its rough share of the work, in any unit.
    pub share: f64,
    /// What tells it from any other case that might stand in its place, so that saved work is never taken for its own.
    pub key: Vec<u8>,
}

impl Plan {
    /// The plan to run the method that `start` makes.
    pub fn new<M: Method + 'static>(start: impl Fn(&Settings) -> Result<M, Error> + Send + Sync + 'static) -> Self {
        Self { start: Arc::new(move |settings| Ok(Box::new(start(settings)?))), divisor: 1 }
    }

    /// The plan that waits until it is started to work out what to do. What it makes must not have a divisor.
    pub fn later(make: impl Fn() -> Self + Send + Sync + 'static) -> Self {
        Self { start: Arc::new(move |settings| make().start_undivided(settings)), divisor: 1 }
    }

    /// The plan to count the solutions that agree with `decisions`, as a solver would.
    pub fn count(problem: &Problem, decisions: Vec<Decision>) -> Self {
        Self::count_with_rivals(problem, decisions, Vec::new())
    }

    /// The same with `rivals`, which count the same solutions and have no divisor. They take the place of the tree
    /// searches, and the first leads. The memo and the sweep may still overtake them.
    pub fn count_with_rivals(problem: &Problem, decisions: Vec<Decision>, rivals: Vec<Self>) -> Self {
        let subject = Subject::new(problem, decisions);
        Self::new(move |settings| {
            let rivals = rivals.iter().map(|rival| rival.start_undivided(settings)).collect::<Result<Vec<_>, _>>()?;
            if rivals.is_empty() {
                return Race::new(subject.clone(), Aim::Count, settings, &mut None);
            }
            Ok(Race::of_rivals(subject.clone(), rivals, settings))
        })
    }

    /// The plan to list the solutions that agree with `decisions`, as a solver would.
    pub fn list(problem: &Problem, decisions: Vec<Decision>) -> Self {
        let subject = Subject::new(problem, decisions);
        Self::new(move |settings| Race::new(subject.clone(), Aim::List, settings, &mut None))
    }

    /// The plan to run all `cases` in turn, add their weighted counts and divide by `divisor`. The statistics say `why`.
    pub fn sum(mut cases: Vec<Case>, divisor: usize, why: String) -> Self {
        // The cases' own divisors are moved to the root.
        let common: usize = cases.iter().map(|case| case.plan.divisor).product();
        for case in &mut cases {
            case.weight *= common / std::mem::replace(&mut case.plan.divisor, 1);
        }
        let (cases, divisor): (Arc<[Case]>, _) = (cases.into(), divisor * common);
        Self { divisor, ..Self::new(move |settings| Ok(Sum::new(cases.clone(), divisor, why.clone(), settings))) }
    }

    pub(crate) fn start(&self, settings: &Settings) -> Result<Box<dyn Method>, Error> {
        (self.start)(settings)
    }

    fn start_undivided(&self, settings: &Settings) -> Result<Box<dyn Method>, Error> {
        assert_eq!(self.divisor, 1, "a plan with a divisor must be the root, or a case of a sum");
        self.start(settings)
    }
}
