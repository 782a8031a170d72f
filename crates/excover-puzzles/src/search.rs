//! Searches that pause, and weighted sums of them.
//!
//! A question about a puzzle is seldom one search: symmetry splits it into parts with weights, and some puzzles have
//! an algorithm of their own. A [`Plan`] says what to do, and starts a [`Search`] that does it a little at a time.

use std::collections::VecDeque;

use excover::{
    Advance, BigUint, Control, Decision, Error, OptionId, Problem, Progress, Question, Settings, Solver, Stats,
};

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
            Ok(solver)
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

impl Search for Solver {
    fn advance(&mut self, ticks: u64) -> Result<Step, Error> {
        Ok(match Solver::advance(self, ticks)? {
            Advance::Paused => Step::Paused,
            Advance::Solution(options) => Step::Solution(options.to_vec()),
            Advance::Finished(count) => Step::Finished(count.clone()),
        })
    }

    fn stats(&self) -> Stats {
        Solver::stats(self)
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
    settings: Settings,
    control: Control,
    /// The work of the finished terms.
    stats: Stats,
}

impl Sum {
    /// The limits that are left for the next term, whose progress is reported as part of the whole.
    fn control_for(&self, share: f64) -> Control {
        let (outer, done, whole, nodes) = (self.control.clone(), self.done, self.whole, self.stats.nodes);
        let control = self.control.clone().with_progress(move |part| {
            let fraction = (done + share * part.fraction) / whole;
            outer.report(|| Progress { fraction, nodes: nodes + part.nodes, solutions: 0, gap: None });
        });
        match self.control.node_limit() {
            Some(limit) => control.with_node_limit(limit.saturating_sub(nodes)),
            None => control,
        }
    }
}

impl Search for Sum {
    fn advance(&mut self, ticks: u64) -> Result<Step, Error> {
        if self.current.is_none() {
            let Some(next) = self.terms.front() else { return Ok(Step::Finished(&self.total / self.divisor)) };
            self.control.check(self.stats.nodes)?;
            let control = self.control_for(next.share);
            let Term { plan, weight, share } = self.terms.pop_front().expect("there is a next term");
            self.current = Some((plan.start(&self.settings, control)?, weight, share));
        }
        let (search, weight, share) = self.current.as_mut().expect("a term was just started");
        let step = search.advance(ticks)?;
        let Step::Finished(count) = step else { return Ok(step) };
        self.total += count * &*weight;
        self.done += *share;
        add(&mut self.stats, search.stats());
        self.current = None;
        Ok(Step::Paused)
    }

    fn stats(&self) -> Stats {
        let mut stats = self.stats.clone();
        self.current.iter().for_each(|(search, ..)| add(&mut stats, search.stats()));
        stats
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
