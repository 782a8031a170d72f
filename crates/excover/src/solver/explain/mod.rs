//! Why a problem has no solution: a minimal set of demands that can't be met together.
//!
//! Demands are dropped, many at a time, for as long as what is left stays impossible. Each test is a small problem of
//! its own, with only the options that help a demand. Then the same is done to the upper bounds of the other items.
//!
//! A problem that arithmetic refutes can have parts that are very hard to solve. Its argument is already an answer, so
//! demands are dropped only while that goes quickly.

mod conflict;
mod refute;

pub use conflict::Conflict;

use crate::problem::matrix::Matrix;
use crate::{
    Advance, Argument, Bounds, Decision, Error, Goal, ItemId, OptionId, Problem, ProblemBuilder, Progress, Question,
    Solver, Stop, Use,
};

/// A test starts with plain search for this long. Then the optimiser takes over, whose relaxation sees at once what
/// defeats search and SAT alike: that twenty people can't fill twenty-one shifts.
const SEARCH_TICKS: u64 = 3_000_000;
const TURN: u64 = 10_000_000;
/// With an argument at hand, dropping demands gets 0.1 s, and up to 2 s more as the share that it has judged grows.
const FIRST_SHRINKING_TICKS: f64 = 3e8;
const MORE_SHRINKING_TICKS: f64 = 6e9;
/// If there are more demands than this, the conflict starts from those that the argument uses. Up to here, dropping them
/// all in order is quick, and gives the conflict among the earliest items.
const FEW_DEMANDS: usize = 64;

/// A solution, or the reason why there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Explanation {
    /// There is this solution.
    Solution(Vec<OptionId>),
    /// There is none.
    Conflict(Conflict),
}

enum Verdict {
    Solved(Vec<OptionId>),
    Impossible,
    Unknown,
}

impl Solver {
    /// Finds a solution, or else a minimal conflict. A limit gives an error only until it is known that there is no
    /// solution; after that it gives the conflict so far. If arithmetic [refutes](Self::refute) the problem, the conflict
    /// has that argument, and is [`minimal`](Conflict::minimal) only if that is quick to achieve.
    ///
    /// ```
    /// use excover::{Explanation, Problem, Solver};
    ///
    /// let problem: Problem = "mon tue wed | ann bob\nmon ann\ntue ann\nwed bob".parse()?;
    /// let Explanation::Conflict(conflict) = Solver::new(&problem).explain()? else { panic!("there is no solution") };
    /// assert_eq!(conflict.describe(&problem), "mon and tue can't both be covered: each needs ann");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&mut self) -> Result<Explanation, Error> {
        self.refuse_scopes("explanation")?;
        let mut inquiry = Inquiry::new(self);
        let explanation = inquiry.explain();
        self.earlier = inquiry.effort;
        self.run = None;
        explanation
    }
}

/// Whether the argument relies on the item's lower bound.
fn uses_demand(argument: &Argument, item: ItemId) -> bool {
    // The weights of a residue are never negative.
    argument.weight(item) > 0 || argument.tight.binary_search_by_key(&item, |&(own, _)| own).is_ok()
}

struct Inquiry<'a> {
    solver: &'a Solver,
    problem: &'a Problem,
    /// For each option, how many times the assumptions let it be taken.
    times: Vec<Bounds>,
    effort: crate::search::Effort,
    /// The share of the demands that have been judged.
    fraction: f64,
}

impl<'a> Inquiry<'a> {
    fn new(solver: &'a Solver) -> Self {
        let problem = &solver.problem;
        let times = problem.allowed_times(&solver.assumptions);
        Self { solver, problem, times, effort: Default::default(), fraction: 0.0 }
    }

    fn explain(&mut self) -> Result<Explanation, Error> {
        let (problem, assumptions) = (self.problem, &self.solver.assumptions);
        let mut argument = self.solver.refute_within(self.solver.brief_ticks(0))?;
        if argument.is_none() {
            if let Verdict::Solved(solution) = self.test(problem, assumptions, u64::MAX)? {
                return Ok(Explanation::Solution(solution));
            }
            if self.effort.ticks > self.solver.brief_ticks(0) {
                argument = self.solver.refute_within(self.effort.ticks).unwrap_or(None);
            }
        }
        let all: Vec<ItemId> = problem.items().collect();
        let mut items: Vec<ItemId> = match problem.starved_items(assumptions).first() {
            Some(&(starved, _)) => vec![starved],
            None => problem.items().filter(|&item| problem.bounds(item).min > 0).collect(),
        };
        if let Some(argument) = argument.as_ref().filter(|_| items.len() > FEW_DEMANDS) {
            items.retain(|&item| uses_demand(argument, item));
        }
        let (start, mut has_given_up) = (self.effort.ticks, false);
        let stopped = self.shrink(&mut items, |inquiry, items| {
            let until = start + (FIRST_SHRINKING_TICKS + MORE_SHRINKING_TICKS * inquiry.fraction) as u64;
            let ticks = if argument.is_some() { until.saturating_sub(inquiry.effort.ticks) } else { u64::MAX };
            let is_impossible = if ticks > 0 { inquiry.is_impossible(items, &all, ticks)? } else { None };
            has_given_up = is_impossible.is_none();
            Ok(is_impossible)
        })?;
        let minimal = stopped.is_none() && !has_given_up;
        if minimal {
            argument = self.argument_about(&items).or(argument);
        }

        let options = self.options_of(&items);
        let mut supplies = vec![0u64; problem.item_count()];
        for &option in &options {
            for (used, amount) in problem.uses(option).zip(problem.amounts(option)) {
                let supply = &mut supplies[used.item.index()];
                *supply = supply.saturating_add(u64::from(amount) * u64::from(problem.repeats(option)));
            }
        }
        let is_contested = |item: &ItemId| {
            let is_limited = Bounds::new(0, problem.bounds(*item).max);
            !is_limited.allow(supplies[item.index()]) && items.binary_search(item).is_err()
        };
        let mut contested: Vec<ItemId> = problem.items().filter(is_contested).collect();
        if minimal {
            // A shorter list is only a courtesy, so it may take no longer than the rest did.
            let until = 2 * self.effort.ticks + 100 * SEARCH_TICKS;
            self.shrink(&mut contested, |inquiry, limited| {
                let ticks = until.saturating_sub(inquiry.effort.ticks) / 4;
                Ok(Some(ticks > SEARCH_TICKS && inquiry.is_impossible(&items, limited, ticks)? == Some(true)))
            })?;
        }
        let has =
            |option: OptionId, set: &[ItemId]| problem.uses(option).any(|used| set.binary_search(&used.item).is_ok());
        let own = || options.iter().filter(|&&option| has(option, &items));
        let (unavoidable, options) = (own().all(|&option| has(option, &contested)), own().count());
        let supply = items.first().map_or(0, |item| supplies[item.index()]);
        let assumed = !assumptions.is_empty();
        Ok(Explanation::Conflict(Conflict {
            items,
            contested,
            stopped,
            minimal,
            argument,
            unavoidable,
            options,
            supply,
            assumed,
        }))
    }

    /// An argument that uses only the demands of these items, ascending.
    fn argument_about(&self, demanded: &[ItemId]) -> Option<Argument> {
        let mut matrix = Matrix::clone(self.problem.matrix());
        let others = self.problem.items().filter(|item| demanded.binary_search(item).is_err());
        others.for_each(|item| matrix.bounds[item.index()].min = 0);
        let problem =
            Problem::bare(matrix.into(), &self.problem.secondary_items()).with_repeats(&self.problem.all_repeats());
        let control = self.solver.control.clone();
        let mut solver = Solver::with_settings(&problem, self.solver.settings.clone()).with_control(control);
        solver.assume(self.solver.assumptions.iter().copied()).ok()?;
        solver.refute_briefly()
    }

    /// Takes from `set` all that it can spare while it `suffices`, or until that can't be told. Returns the limit that
    /// stopped it, if one did.
    fn shrink(
        &mut self,
        set: &mut Vec<ItemId>,
        mut suffices: impl FnMut(&mut Self, &[ItemId]) -> Result<Option<bool>, Error>,
    ) -> Result<Option<Stop>, Error> {
        // Those from `open` on are needed. The `step` before them are the next to try without.
        let (mut open, mut step, all) = (set.len(), set.len().div_ceil(2), set.len());
        while open > 0 {
            step = step.min(open);
            let rest = [&set[..open - step], &set[open..]].concat();
            match suffices(self, &rest) {
                Ok(Some(true)) => (*set, open, step) = (rest, open - step, 2 * step),
                Ok(Some(false)) if step == 1 => open -= 1,
                Ok(Some(false)) => step /= 2,
                Ok(None) => break,
                Err(Error::Stopped(stop)) => return Ok(Some(stop)),
                Err(other) => return Err(other),
            }
            self.fraction = self.fraction.max(1.0 - open as f64 / all as f64);
        }
        Ok(None)
    }

    /// The options that are taken, or could help one of these items. No other is of use to them.
    fn options_of(&self, items: &[ItemId]) -> Vec<OptionId> {
        let helps = |option| self.problem.uses(option).any(|used| items.binary_search(&used.item).is_ok());
        let matters = |option: &OptionId| {
            let Bounds { min, max } = self.times[option.index()];
            min > 0 || max > 0 && helps(*option)
        };
        self.problem.options().filter(matters).collect()
    }

    /// Whether the `demanded` items can't keep their bounds, and the `limited` ones their upper bounds, if that is
    /// settled within `ticks`. Both lists are ascending.
    fn is_impossible(&mut self, demanded: &[ItemId], limited: &[ItemId], ticks: u64) -> Result<Option<bool>, Error> {
        const VALID: &str = "a part of a valid problem is valid";
        let (problem, mut builder) = (self.problem, ProblemBuilder::new());
        let copy = |item: ItemId| {
            let (name, bounds) = (problem.item_name(item), problem.bounds(item));
            match (demanded.binary_search(&item), limited.binary_search(&item)) {
                (Ok(_), _) => Some(builder.bounded(name, bounds).expect(VALID)),
                (_, Ok(_)) if problem.is_primary(item) => {
                    Some(builder.bounded(name, Bounds::new(0, bounds.max)).expect(VALID))
                }
                (_, Ok(_)) => Some(builder.secondary(name)),
                _ => None,
            }
        };
        let copies: Vec<Option<ItemId>> = problem.items().map(copy).collect();
        // An option that is taken may have none of the items, and yet must not be idle.
        let anchor = builder.bounded("", Bounds::at_least(0)).expect(VALID);
        let colors = problem.matrix().options.values().iter().map(|entry| entry.color()).max().unwrap_or(0);
        (0..colors).for_each(|_| _ = builder.color(""));
        let mut job = Vec::new();
        for option in self.options_of(demanded) {
            let Bounds { min, max } = self.times[option.index()];
            let copy_use =
                |(used, amount): (Use, u32)| Some((Use { item: copies[used.item.index()]?, ..used }, amount));
            let uses = problem.uses(option).zip(problem.amounts(option)).filter_map(copy_use);
            let copy = builder.option_with_amounts(uses.chain((min > 0).then_some((anchor.into(), 1)))).expect(VALID);
            builder.set_repeats(copy, problem.repeats(option)).expect(VALID);
            job.extend((0..min).map(|_| Decision::Take(copy)).chain((max == 0).then_some(Decision::Ban(copy))));
        }
        self.effort.ticks += 30 * problem.matrix().size();
        Ok(match self.test(&builder.build(), &job, ticks)? {
            Verdict::Solved(_) => Some(false),
            Verdict::Impossible => Some(true),
            Verdict::Unknown => None,
        })
    }

    fn test(&mut self, problem: &Problem, job: &[Decision], ticks: u64) -> Result<Verdict, Error> {
        let (outer, before) = (&self.solver.control, self.effort);
        let nodes = outer.node_limit().map_or(u64::MAX, |limit| limit.saturating_sub(before.nodes));
        let control = outer.clone().without_progress().with_node_limit(nodes);
        let report = |nodes| outer.report(|| Progress { fraction: self.fraction, nodes, ..Progress::default() });
        // Any solution will do, so the optimiser is shown no costs.
        let problem =
            Problem::bare(problem.matrix().clone(), &problem.secondary_items()).with_repeats(&problem.all_repeats());
        let mut solver = Solver::with_settings(&problem, self.solver.settings.clone()).with_control(control);
        solver.assume(job.iter().copied())?;
        solver.begin(Question::List)?;
        let mut verdict = Verdict::Unknown;
        while matches!(verdict, Verdict::Unknown) && self.effort.ticks < before.ticks + SEARCH_TICKS {
            match solver.advance(SEARCH_TICKS)? {
                Advance::Paused => {}
                Advance::Solution(solution) => verdict = Verdict::Solved(solution.to_vec()),
                Advance::Finished(_) => verdict = Verdict::Impossible,
            }
            self.effort = before + solver.effort();
        }
        if self.effort.ticks / TURN > before.ticks / TURN {
            report(self.effort.nodes);
        }
        if !matches!(verdict, Verdict::Unknown) {
            return Ok(verdict);
        }
        let (mut optimizer, searched) = (solver.optimizer(Goal::default())?, self.effort);
        while optimizer.gap().cost.is_none() && self.effort.ticks - before.ticks < ticks {
            let finished = optimizer.advance(TURN);
            self.effort = searched + optimizer.effort();
            report(self.effort.nodes);
            if optimizer.gap().cost.is_none() && finished? {
                return Ok(Verdict::Impossible);
            }
        }
        Ok(optimizer.optimum().solutions.pop().map_or(Verdict::Unknown, |found| Verdict::Solved(found.options)))
    }
}
