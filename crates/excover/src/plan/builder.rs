//! Plans that a caller puts together.

use std::sync::Arc;

use num_bigint::BigUint;

use super::methods::ClassSearch;
use super::sum::Sum;
use super::{Aim, Method, Question, Race, Subject, is_free};
use crate::problem::Identity;
use crate::problem::Substitute;
use crate::symmetry::{Cut, CutCase, Members};
use crate::{Control, Decision, Error, Group, Problem, Settings};

/// The work of counting the solutions that one symmetry keeps, as a share of the work of counting all. It is small
/// because few solutions are symmetric.
const SYMMETRIC_SHARE: f64 = 0.001;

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
    /// The plan that goes on from saved work which is not this plan's.
    pub(crate) other: Option<Arc<Self>>,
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
        Self { start: Arc::new(move |settings| Ok(Box::new(start(settings)?))), divisor: 1, other: None }
    }

    /// The plan that waits until it is started to work out what to do. What it makes must not have a divisor.
    pub fn later(make: impl Fn() -> Self + Send + Sync + 'static) -> Self {
        Self { start: Arc::new(move |settings| make().start_undivided(settings)), divisor: 1, other: None }
    }

    /// The same plan, except that work which `other` has saved is finished by `other`. This must be the root of a plan.
    pub fn or_resume(self, other: Self) -> Self {
        Self { other: Some(Arc::new(other)), ..self }
    }

    /// The plan to count the solutions that agree with `decisions`, as a solver would.
    pub fn count(problem: &Problem, decisions: Vec<Decision>) -> Self {
        Self::count_with_rivals(problem, decisions, Vec::new())
    }

    /// The same with `rivals`, which count the same solutions and have no divisor. They take the place of the tree
    /// searches, and the first leads. The memo and the sweep may still overtake them.
    pub fn count_with_rivals(problem: &Problem, decisions: Vec<Decision>, rivals: Vec<Self>) -> Self {
        if problem.has_repeats() {
            return Self::count_with_rivals(
                &Substitute::without_repeats(problem, &decisions).problem,
                Vec::new(),
                rivals,
            );
        }
        let subject = Subject::new(problem, decisions);
        Self::new(move |settings| {
            let rivals = rivals.iter().map(|rival| rival.start_undivided(settings)).collect::<Result<Vec<_>, _>>()?;
            if rivals.is_empty() {
                return Race::new(subject.clone(), Aim::Count, settings, &mut None);
            }
            Ok(Race::of_rivals(subject.clone(), rivals, settings))
        })
    }

    /// The plan to list the solutions that agree with `decisions`, as a solver would. It declines a problem with repeats.
    pub fn list(problem: &Problem, decisions: Vec<Decision>) -> Self {
        Self::list_with_helper(problem, decisions, None)
    }

    /// The same with a `helper`, which finds some of those solutions in a [share of the time](Method::time_share). It is
    /// left out if the settings force a method.
    pub fn list_with_helper(problem: &Problem, decisions: Vec<Decision>, helper: Option<Self>) -> Self {
        if problem.has_repeats() {
            return Self::without_repeats_only();
        }
        let subject = Subject::new(problem, decisions);
        Self::new(move |settings| {
            let mut race = Race::new(subject.clone(), Aim::List, settings, &mut None)?;
            if let Some(helper) = helper.as_ref().filter(|_| is_free(settings)) {
                race.helper = Some(helper.start_undivided(settings)?);
            }
            Ok(race)
        })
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

    /// The plan to search the cases of a cut, or to add up their weighted counts. `plan_of` makes the plan of one.
    pub fn of_cut(problem: &Problem, cut: &Cut, plan_of: impl Fn(&Problem, Vec<Decision>) -> Self) -> Self {
        if cut.is_whole() {
            return plan_of(problem, cut.cases[0].bans());
        }
        let case = |case: &CutCase| {
            let numbers =
                case.taken.iter().chain(&case.choices).map(|option| option.number()).chain([case.taken.len()]);
            let key = numbers.flat_map(|number| (number as u32).to_le_bytes()).collect();
            Case { plan: plan_of(problem, case.bans()), weight: case.weight.clone(), share: case.share, key }
        };
        Self::sum(cut.cases.iter().map(case).collect(), 1, cut.summary().into())
    }

    /// The plan to count the classes of the solutions that agree with `decisions`, given the plan to count all those. The
    /// group must keep the decisions.
    pub fn count_classes(
        group: &Group,
        solutions: Self,
        decisions: Vec<Decision>,
        control: &Control,
    ) -> Result<Self, Error> {
        Ok(match group.members(control)? {
            Some(members) => Self::by_burnside(members, solutions, decisions),
            None => Self::list_classes(group, decisions),
        })
    }

    /// The plan to list one solution of each class, or to count those. The group must keep the decisions. It
    /// declines a problem with repeats.
    pub fn list_classes(group: &Group, decisions: Vec<Decision>) -> Self {
        if group.problem().has_repeats() {
            return Self::without_repeats_only();
        }
        let (group, subject) = (group.clone(), Subject::new(group.problem(), decisions));
        Self::new(move |settings| ClassSearch::of_classes(&subject, &group, settings))
    }

    fn without_repeats_only() -> Self {
        Self::failing(Error::Declined("only a solver without a planner lists repeated options".into()))
    }

    /// The plan that gives this error when it is started.
    pub fn failing(error: Error) -> Self {
        Self::new(move |_| Err::<Race, _>(error.clone()))
    }

    /// Burnside's lemma: there are as many classes as a member of the group leaves solutions unchanged, on average.
    fn by_burnside(members: Members, solutions: Self, decisions: Vec<Decision>) -> Self {
        let (order, shared) = (members.order(), Arc::new((members, decisions)));
        if order == 1 {
            return solutions;
        }
        let case = |(place, size, key): (usize, usize, Vec<u8>)| {
            let shared = shared.clone();
            let kept = move || Self::count(&shared.0.kept_by(place, &shared.1), Vec::new());
            let (plan, share) =
                if place == 0 { (solutions.clone(), 1.0) } else { (Self::later(kept), SYMMETRIC_SHARE) };
            Case { plan, weight: size.into(), share, key }
        };
        let why = format!("classes: the mean over {order} symmetries of the solutions that each keeps");
        Self::sum(shared.0.classes().map(case).collect(), order, why)
    }

    pub(crate) fn start(&self, settings: &Settings) -> Result<Box<dyn Method>, Error> {
        (self.start)(settings)
    }

    fn start_undivided(&self, settings: &Settings) -> Result<Box<dyn Method>, Error> {
        assert_eq!(self.divisor, 1, "a plan with a divisor must be the root, or a case of a sum");
        self.start(settings)
    }
}
