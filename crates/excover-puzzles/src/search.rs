//! Searches that pause, and weighted sums of them.
//!
//! A question about a puzzle is seldom one search: symmetry splits it into parts with weights, and some puzzles have
//! an algorithm of their own. A [`Plan`] says what to do, and starts a [`Search`] that does it a little at a time.

use std::collections::VecDeque;

use excover::work::Fingerprint;
use excover::{
    Advance, BigUint, Control, Decision, Error, OptionId, Problem, Progress, Question, Settings, Solver, Stats,
};

use crate::mark::{Mark, Place, misfit};

/// What came of [`Search::advance`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// There is more to do.
    Paused,
    /// The next solution of a listing, ascending.
    Solution(Vec<OptionId>),
    /// The search is over. If it was a count, this is the answer.
    Finished(BigUint),
}

/// A count or a listing under way. It obeys the [`Control`] that it was started with, and reports to it.
pub trait Search: Send {
    /// Works for at most about `ticks`, each about a processor cycle, and never for long.
    fn advance(&mut self, ticks: u64) -> Result<Step, Error>;

    /// What was done so far.
    fn stats(&self) -> Stats;

    /// Before it first advances: goes on from a mark of the same plan, or from the default one.
    fn resume(&mut self, mark: &Mark) -> Result<(), Error>;

    /// Where a search that was resumed and is not finished stands. There is none while solutions wait to be handed out,
    /// but always one when it was stopped.
    fn mark(&self) -> Option<Mark>;
}

type Start = dyn FnOnce(&Settings, Control) -> Result<Box<dyn Search>, Error> + Send;

/// A search that has not started, and holds no tables yet.
pub struct Plan(Box<Start>);

impl Plan {
    /// The plan to run the search that `start` makes.
    pub fn new<S: Search + 'static>(
        start: impl FnOnce(&Settings, Control) -> Result<S, Error> + Send + 'static,
    ) -> Self {
        Self(Box::new(|settings, control| Ok(Box::new(start(settings, control)?))))
    }

    /// The plan to search a problem under some decisions.
    pub fn cover(problem: &Problem, decisions: Vec<Decision>, question: Question) -> Self {
        let problem = problem.clone();
        Self::new(move |settings, control| {
            let mut solver = Solver::with_settings(&problem, settings.clone()).with_control(control);
            solver.assume(decisions)?;
            solver.begin(question)?;
            Ok(Cover { solver, question, plan: None })
        })
    }

    /// The plan to run all `terms` in turn, add their weighted counts and divide by `divisor`. The statistics say `why`.
    pub fn sum(terms: Vec<Term>, divisor: usize, why: String) -> Self {
        Self::new(move |settings, control| {
            let mut stats = Stats::default();
            (stats.method, stats.threads, stats.decisions) = ("none".into(), 1, vec![why]);
            Ok(Sum {
                whole: terms.iter().map(|term| term.share).sum(),
                done: 0.0,
                finished: 0,
                plan: None,
                terms: terms.into(),
                current: None,
                total: BigUint::ZERO,
                divisor,
                settings: settings.clone(),
                control,
                stats,
            })
        })
    }

    /// The plan that waits until it is started to work out what to do.
    pub(crate) fn later(make: impl FnOnce() -> Self + Send + 'static) -> Self {
        Self(Box::new(|settings, control| make().start(settings, control)))
    }

    /// Starts the search.
    pub fn start(self, settings: &Settings, control: Control) -> Result<Box<dyn Search>, Error> {
        (self.0)(settings, control)
    }
}

struct Cover {
    solver: Solver,
    question: Question,
    /// Known once it is resumed.
    plan: Option<Fingerprint>,
}

impl Search for Cover {
    fn advance(&mut self, ticks: u64) -> Result<Step, Error> {
        Ok(match self.solver.advance(ticks)? {
            Advance::Paused => Step::Paused,
            Advance::Solution(options) => Step::Solution(options.to_vec()),
            Advance::Finished(count) => Step::Finished(count.clone()),
        })
    }

    fn stats(&self) -> Stats {
        self.solver.stats()
    }

    fn resume(&mut self, mark: &Mark) -> Result<(), Error> {
        let own = self.plan.insert(Fingerprint::of_problem(self.solver.problem(), self.solver.assumptions()));
        match &mark.0 {
            Place::Start => self.solver.resume(self.question, &Default::default()),
            Place::Cover { plan, bookmark } if plan == own => self.solver.resume(self.question, bookmark),
            _ => Err(misfit()),
        }
    }

    fn mark(&self) -> Option<Mark> {
        let bookmark = self.solver.bookmark()?.into();
        Some(Mark(Place::Cover { plan: self.plan.clone()?, bookmark }))
    }
}

/// One part of a [sum](Plan::sum).
pub struct Term {
    /// How to search it.
    pub plan: Plan,
    /// How many solutions each of its own stands for.
    pub weight: BigUint,
    /// Its rough share of the work, in any unit, for reports of progress.
    pub share: f64,
}

struct Sum {
    terms: VecDeque<Term>,
    /// The term being searched, with its weight and share.
    current: Option<(Box<dyn Search>, BigUint, f64)>,
    total: BigUint,
    divisor: usize,
    /// The shares of all terms, and of those that are finished.
    whole: f64,
    done: f64,
    finished: usize,
    /// Known once it is resumed.
    plan: Option<Fingerprint>,
    settings: Settings,
    control: Control,
    /// The work of the finished terms.
    stats: Stats,
}

impl Sum {
    /// Starts the next term, if there is one, with the limits that are left. Its progress is reported as part of the whole.
    fn start_term(&mut self, mark: &Mark) -> Result<(), Error> {
        let Some(Term { plan, weight, share }) = self.terms.pop_front() else { return Ok(()) };
        let (done, whole) = (self.done, self.whole);
        let control = self.control.for_part(self.stats.nodes, move |part| Progress {
            fraction: (done + share * part.fraction) / whole,
            ..Progress::default()
        });
        let mut search = plan.start(&self.settings, control)?;
        if self.plan.is_some() {
            search.resume(mark)?;
        }
        self.current = Some((search, weight, share));
        Ok(())
    }
}

impl Search for Sum {
    fn advance(&mut self, ticks: u64) -> Result<Step, Error> {
        if self.current.is_none() {
            self.start_term(&Mark::default())?;
        }
        let Some((search, weight, share)) = &mut self.current else {
            return Ok(Step::Finished(&self.total / self.divisor));
        };
        let step = search.advance(ticks)?;
        let Step::Finished(count) = step else { return Ok(step) };
        self.total += count * &*weight;
        self.done += *share;
        self.finished += 1;
        add(&mut self.stats, search.stats());
        self.current = None;
        Ok(Step::Paused)
    }

    fn stats(&self) -> Stats {
        let mut stats = self.stats.clone();
        self.current.iter().for_each(|(search, ..)| add(&mut stats, search.stats()));
        stats
    }

    fn resume(&mut self, mark: &Mark) -> Result<(), Error> {
        let weights = self.terms.iter().map(|term| format!(" {}", term.weight));
        let text: String = [self.divisor.to_string()].into_iter().chain(weights).collect();
        let own = self.plan.insert(Fingerprint::of_bytes(text.as_bytes()));
        match &mark.0 {
            Place::Start => self.start_term(mark),
            Place::Sum { plan, finished, count, current } if plan == own && *finished < self.terms.len() => {
                // Progress is that of this run, from which the time left is worked out.
                self.whole -= self.terms.drain(..finished).map(|term| term.share).sum::<f64>();
                (self.finished, self.total) = (*finished, count.clone());
                self.start_term(current)
            }
            _ => Err(misfit()),
        }
    }

    /// There is none between two terms either: the weights alone say too little about the plan.
    fn mark(&self) -> Option<Mark> {
        let current = self.current.as_ref()?.0.mark()?.into();
        Some(Mark(Place::Sum { plan: self.plan.clone()?, finished: self.finished, count: self.total.clone(), current }))
    }
}

/// Adds a part's work. The method and its reasons are those of a part that outweighs all before it.
fn add(sum: &mut Stats, part: Stats) {
    if part.ticks > sum.ticks {
        sum.method = part.method;
        sum.decisions.truncate(1);
        sum.decisions.extend(part.decisions);
    }
    sum.nodes += part.nodes;
    sum.ticks += part.ticks;
    sum.planning_ticks += part.planning_ticks;
    sum.threads = sum.threads.max(part.threads);
    sum.profile.resize(sum.profile.len().max(part.profile.len()), 0);
    sum.profile.iter_mut().zip(part.profile).for_each(|(sum, nodes)| *sum += nodes);
}
