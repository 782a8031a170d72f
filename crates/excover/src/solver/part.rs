//! One independent part of a problem, and the ways to get at all of its solutions.
//!
//! The parts, and the order of each one's options, follow from the problem and the assumptions alone. Ranks of
//! solutions are defined by that order, so every way of finding the solution with a rank finds the same one.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use rand_chacha::ChaCha8Rng;

use super::REPORT_TICKS;
use super::family::below;
use crate::count::Order;
use crate::count::sweep::{Sweep, Swept, Totals};
use crate::problem::matrix::Lists;
use crate::reduce::{Reduced, reduce};
use crate::search::Effort;
use crate::symmetry::SMALL_ORDER;
use crate::zdd::{BOTTOM, Builder, TOP, Zdd};
use crate::{Advance, Decision, Error, Method, OptionId, Problem, Question, Scope, Solver, Stop};

/// A list of solutions with up to this many options in all is quickly made and sorted.
const SHORT_LIST: usize = 1 << 19;

/// The nodes of a diagram, and its root.
type Diagram = (Builder, u32);

pub(super) struct Part {
    pub reduced: Reduced,
    pub order: Order,
    solver: Solver,
    /// What the solver is set to when it counts, since it lists with any method.
    method: Method,
    /// The mean number of options in the solutions that were last listed.
    solution_length: usize,
}

/// The solutions of a part that agree with some decisions.
enum Family {
    Diagram(Diagram),
    /// Their number, and the ticks it took to count them.
    Counted(BigUint, u64),
}

impl Part {
    /// A part that is searched as `whole` is, with its work added to what that has `spent`.
    pub fn new(reduced: Reduced, whole: &Solver) -> Self {
        let mut solver = Solver::with_settings(&Problem::bare(reduced.matrix.clone(), &[]), whole.settings.clone());
        solver.control = whole.control.clone();
        solver.earlier = whole.earlier;
        solver.rounds_of_cases = whole.rounds_of_cases;
        Self { order: Order::find(&reduced.matrix), reduced, method: whole.settings.method, solver, solution_length: 1 }
    }

    /// All the work so far, of earlier parts too.
    pub fn effort(&self) -> Effort {
        self.solver.effort()
    }

    fn begin(&mut self, question: Question, job: &[Decision]) -> Result<(), Error> {
        self.solver.earlier = self.effort();
        let can_list = !matches!(self.method, Method::Memo | Method::Decomposition | Method::InclusionExclusion);
        self.solver.settings.method =
            if question == Question::List && !can_list { Method::Search } else { self.method };
        self.solver.begin_with(question, job)
    }

    fn count(&mut self, job: &[Decision]) -> Result<BigUint, Error> {
        self.begin(Question::Count, job)?;
        self.solver.finish_count()
    }

    fn visit(
        &mut self,
        job: &[Decision],
        mut visitor: impl FnMut(&[OptionId]) -> ControlFlow<()>,
    ) -> Result<bool, Error> {
        self.begin(Question::List, job)?;
        loop {
            match self.solver.advance(u64::MAX)? {
                Advance::Finished(_) => return Ok(true),
                Advance::Solution(solution) if visitor(solution).is_break() => return Ok(false),
                _ => {}
            }
        }
    }

    /// The diagram from a list of the solutions, unless that has more than `most` options in all.
    fn by_listing(&mut self, job: &[Decision], most: usize) -> Result<Option<Diagram>, Error> {
        let order = self.order.steps.values().to_vec();
        let mut places = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&option, place)| places[option as usize] = place);
        let (mut sets, most) = (Lists::default(), most.min(self.solver.settings.memory / 100).min(1 << 31));
        let listed = self.visit(job, |solution| {
            sets.push_with(|set: &mut Vec<u32>| {
                let start = set.len();
                set.extend(solution.iter().map(|option| places[option.index()]));
                set[start..].sort_unstable();
            });
            // One solution is always taken, so that splitting a family comes to an end whatever the memory.
            if sets.len() > 1 && sets.values().len() + sets.len() > most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        self.solution_length = sets.values().len() / sets.len().max(1) + 1;
        let listed = match listed {
            Err(Error::Declined(_) | Error::Stopped(Stop::Memory)) if self.method == Method::Sweep => false,
            other => other?,
        };
        let mut builder = Builder::default();
        let root = listed.then(|| builder.family(&sets, &order));
        Ok(root.map(|root| (builder, root)))
    }

    /// The diagram from a sweep, unless that takes more than `ticks`, or too much memory. The options that `job`
    /// decides must come first in the order.
    fn by_sweeping(&mut self, job: &[Decision], ticks: u64) -> Result<Option<Diagram>, Error> {
        let memory = self.solver.settings.memory;
        // The memo of the last count would share the memory with the sweep.
        self.solver.earlier = self.effort();
        self.solver.run = None;
        let Some(rest) = reduce(&self.reduced.matrix, job, false) else {
            return Ok(Some((Builder::default(), BOTTOM)));
        };
        let Some(mut sweep) =
            Sweep::new(rest.matrix, self.order.restricted(&rest.reduction.origins), memory, Totals::diagram())
        else {
            return Ok(None);
        };
        let mut swept = Swept::Paused;
        // Early forecasts are rough, so the sweep is given up for one only after a small share of its time.
        let may_finish = |sweep: &Sweep| {
            sweep.effort().ticks < ticks / 64 || sweep.effort().ticks as f64 + sweep.ticks_left() / 4.0 < ticks as f64
        };
        while swept == Swept::Paused && may_finish(&sweep) {
            self.solver.control.check(self.effort().nodes + sweep.effort().nodes)?;
            swept = sweep.run(sweep.effort().ticks + (ticks / 64).min(REPORT_TICKS / 4), 1);
        }
        self.solver.earlier += sweep.effort();
        let bits = sweep.count().bits();
        let Some(diagram) = (swept == Swept::Finished).then(|| sweep.into_diagram()) else { return Ok(None) };
        let mut builder = Builder::default();
        let root = builder.prepend(diagram, &rest.reduction.origins, TOP);
        let root = rest.reduction.taken.iter().rev().fold(root, |root, option| builder.node(option.0, BOTTOM, root));
        Ok((builder.bytes(bits) <= memory as u64 || root <= TOP).then_some((builder, root)))
    }

    /// A diagram if one is to be had for about the cost of counting, and otherwise the count.
    fn family(&mut self, job: &[Decision], count: Option<BigUint>) -> Result<Family, Error> {
        if count.as_ref().is_none_or(|count| *count < (SHORT_LIST / (self.solution_length + 1)).into())
            && let Some(diagram) = self.by_listing(job, SHORT_LIST)?
        {
            return Ok(Family::Diagram(diagram));
        }
        let before = self.effort().ticks;
        let known = count.is_some();
        let count = count.map_or_else(|| self.count(job), Ok)?;
        let ticks = self.effort().ticks - before;
        let patience = if known && self.method != Method::Sweep { 3_000_000 } else { 30_000_000 + 6 * ticks };
        Ok(self.by_sweeping(job, patience)?.map_or(Family::Counted(count, ticks), Family::Diagram))
    }

    fn zdd(&self, (builder, root): Diagram) -> Zdd {
        Zdd::new(builder, root, self.order.steps.values().iter().map(|&option| OptionId(option)).collect())
    }

    /// The diagram of all solutions, at any cost in time.
    pub fn diagram(&mut self) -> Result<Diagram, Error> {
        match self.family(&[], None)? {
            Family::Diagram(diagram) => Ok(diagram),
            Family::Counted(count, _) => {
                let listable = count < (self.solver.settings.memory / 100).into();
                let listed = if listable { self.by_listing(&[], usize::MAX)? } else { None };
                listed.map_or_else(|| self.by_sweeping(&[], u64::MAX)?.ok_or(Stop::Memory.into()), Ok)
            }
        }
    }

    /// The number of solutions, and for each option the number that contain it.
    pub fn frequencies(&mut self) -> Result<(BigUint, Vec<BigUint>), Error> {
        let options = self.reduced.matrix.option_count();
        let (count, ticks) = match self.family(&[], None)? {
            Family::Counted(count, ticks) => (count, ticks),
            Family::Diagram(diagram) => {
                let zdd = self.zdd(diagram);
                self.solver.check_numbers(options, zdd.count())?;
                return Ok((zdd.count().clone(), zdd.frequencies()));
            }
        };
        self.solver.check_numbers(options, &count)?;
        let group = if self.solver.settings.symmetry == Some(false) { None } else { self.solver.quick_group()? };
        let alone = || (0..options).map(|option| vec![OptionId::new(option)]).collect();
        let (orbits, order) =
            group.as_ref().map_or_else(|| (alone(), 1u32.into()), |own| (own.option_orbits(), own.order()));
        // Either visit a solution of every class, or count once more for each orbit.
        let classes = (&count / &order).to_f64().unwrap_or(f64::INFINITY);
        let mut frequencies = vec![BigUint::ZERO; options];
        if matches!(self.method, Method::Sweep | Method::Decomposition)
            || order > SMALL_ORDER.into()
            || 1000.0 * classes > ticks as f64 * (orbits.len() as f64).max(20.0)
        {
            for orbit in orbits {
                let frequency = self.count(&[Decision::Take(orbit[0])])?;
                orbit.iter().for_each(|option| frequencies[option.index()] = frequency.clone());
            }
            return Ok((count, frequencies));
        }
        let (mut tallies, order) = (vec![0u64; options], order.to_u64().unwrap_or(1));
        self.solver.set_scope(if group.is_some() { Scope::Distinct } else { Scope::All });
        self.solver.set_group(group)?;
        self.begin(Question::List, &[])?;
        let mut solution = Vec::new();
        loop {
            match self.solver.advance(u64::MAX)? {
                Advance::Finished(_) => break,
                Advance::Paused => continue,
                Advance::Solution(options) => options.clone_into(&mut solution),
            }
            let members = order / self.solver.stabilizer_order().and_then(BigUint::to_u64).unwrap_or(1);
            solution.iter().for_each(|option| tallies[option.index()] += members);
        }
        // A class has each option of an orbit equally often.
        for orbit in orbits {
            let frequency = orbit.iter().map(|option| tallies[option.index()]).sum::<BigUint>() / orbit.len();
            orbit.iter().for_each(|option| frequencies[option.index()] = frequency.clone());
        }
        Ok((count, frequencies))
    }

    /// As `sample`, from the cases that symmetry leaves, if that suits a part with this count. Returns whether it did.
    fn sample_by_cases(
        &mut self,
        samples: &mut [Vec<OptionId>],
        room: &mut usize,
        count: &BigUint,
        rng: &mut ChaCha8Rng,
    ) -> Result<bool, Error> {
        let Some(group) = self.solver.sampling_group(count)? else { return Ok(false) };
        self.solver.settings.method = self.method;
        let Some(drawn) = self.solver.sample_by_cases(&group, (samples.len(), 0), rng)? else { return Ok(false) };
        for (sample, solution) in samples.iter_mut().zip(drawn) {
            *room = room.checked_sub(size_of_val(&solution[..])).ok_or(Stop::Memory)?;
            sample.extend(solution.iter().map(|option| self.reduced.reduction.origins[option.index()]));
        }
        Ok(true)
    }

    /// Appends a solution to each of `samples`: that with a random rank below the count. Returns
    /// whether there are any. The solutions are taken off `room`, in bytes.
    pub fn sample(
        &mut self,
        samples: &mut [Vec<OptionId>],
        room: &mut usize,
        rng: &mut ChaCha8Rng,
    ) -> Result<bool, Error> {
        // Families with ranks still to be found in them, each rank with its sample. The first is drawn when counted.
        let mut pending = vec![(Vec::new(), None, Vec::new())];
        while let Some((job, count, mut ranks)) = pending.pop() {
            let (zdd, count) = match self.family(&job, count)? {
                Family::Counted(count, _) => (None, count),
                Family::Diagram(diagram) => {
                    let zdd = self.zdd(diagram);
                    let count = zdd.count().clone();
                    (Some(zdd), count)
                }
            };
            if count == BigUint::ZERO {
                return Ok(false);
            }
            if job.is_empty() {
                self.solver.check_numbers(samples.len(), &count)?;
                if self.sample_by_cases(samples, room, &count, rng)? {
                    return Ok(true);
                }
                ranks = (0..samples.len()).map(|sample| (below(&count, rng), sample)).collect();
            }
            let rest = zdd.is_none().then(|| reduce(&self.reduced.matrix, &job, false)).flatten();
            let first = rest.and_then(|rest| {
                self.order
                    .steps
                    .values()
                    .iter()
                    .map(|&option| OptionId(option))
                    .find(|option| rest.reduction.origins.binary_search(option).is_ok())
            });
            let Some(option) = first else {
                let taken: Vec<_> =
                    job.iter().filter(|step| matches!(step, Decision::Take(_))).map(|step| step.option()).collect();
                for (rank, sample) in ranks {
                    self.solver.control.check(0)?;
                    let solution = zdd.as_ref().and_then(|zdd| zdd.solution(&rank)).unwrap_or_else(|| taken.clone());
                    *room = room.checked_sub(size_of_val(&solution[..])).ok_or(Stop::Memory)?;
                    samples[sample]
                        .extend(solution.iter().map(|option| self.reduced.reduction.origins[option.index()]));
                }
                continue;
            };
            let with = |decision: Decision| job.iter().copied().chain([decision]).collect::<Vec<_>>();
            let taking = self.count(&with(Decision::Take(option)))?;
            let (low, mut high): (Vec<_>, Vec<_>) = ranks.into_iter().partition(|(rank, _)| *rank < taking);
            high.iter_mut().for_each(|(rank, _)| *rank -= &taking);
            let halves = [(Decision::Ban(option), count - &taking, high), (Decision::Take(option), taking, low)];
            pending.extend(
                halves
                    .into_iter()
                    .filter(|half| !half.2.is_empty())
                    .map(|(step, count, ranks)| (with(step), Some(count), ranks)),
            );
        }
        Ok(true)
    }
}
