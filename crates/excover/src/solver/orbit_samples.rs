//! Exactly uniform samples from the cases that symmetry leaves.
//!
//! The weighted cases count each class of solutions as often as it has members. So a case is drawn by its weighted
//! count, then a solution of that case, and then a symmetry to apply to it. What is left in a case may have a group of
//! its own, and is then sampled in the same way.
//!
//! Whether this is done follows from the problem alone, so that no setting changes the samples.

use num_bigint::BigUint;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::Solver;
use super::family::below;
use crate::symmetry::group::{Detection, Meter};
use crate::symmetry::{Cut, Group, SMALL_ORDER};
use crate::{Decision, Error, OptionId, Settings};

/// A problem with fewer solutions than this is sampled as quickly without its group.
const MANY_SOLUTIONS: u32 = 1 << 20;
/// The same for a case, whose group is known to be worth looking for.
const MANY_IN_A_CASE: u32 = 1 << 12;
/// A group with more generators mostly exchanges small pieces of the problem, and would take as many rounds of cases.
const MOST_GENERATORS: usize = 64;
/// Each round of cases is a level of recursion.
const MOST_ROUNDS: usize = 200;

impl Solver {
    /// The problem's group, without the exchanges of twin options, unless finding it takes more than about a second.
    pub(super) fn quick_group(&mut self) -> Result<Option<Group>, Error> {
        let mut detection = Detection::without_twins(&self.problem);
        let (labeler, most) = (&mut detection.labeler, 3_000_000_000 + 1_000 * self.problem.matrix().size());
        while !labeler.is_finished() && labeler.ticks() < most && labeler.generators.len() <= MOST_GENERATORS {
            self.control.check_setup()?;
            labeler.run(labeler.ticks() + 1_000_000);
        }
        self.earlier.ticks += labeler.ticks();
        let is_usable = labeler.is_finished() && (1..=MOST_GENERATORS).contains(&labeler.generators.len());
        Ok(is_usable.then(|| detection.into_group()))
    }

    /// The group by which to sample a problem with this many solutions, if any is worth it.
    pub(super) fn sampling_group(&mut self, count: &BigUint) -> Result<Option<Group>, Error> {
        let is_case = self.rounds_of_cases > 0;
        if *count < if is_case { MANY_IN_A_CASE } else { MANY_SOLUTIONS }.into() || self.rounds_of_cases >= MOST_ROUNDS
        {
            return Ok(None);
        }
        // Cases cost a count each, and a diagram is quicker where there is one. That is likely if the group accounts
        // for less than a third of the count's digits.
        let is_large = |order: BigUint| order > SMALL_ORDER.into() && order.pow(3) >= *count;
        Ok(self.quick_group()?.filter(|group| is_case || is_large(group.order())))
    }

    /// A solver for the solutions that have these options too, whose work will be added to this one's.
    fn case_solver(&self, taken: &[OptionId], seed: u64) -> Result<Self, Error> {
        let mut solver = Self::with_settings(&self.problem, Settings { seed, ..self.settings.clone() });
        solver.control = self.control.for_part(self.effort().nodes, |part| *part);
        solver.plain.clone_from(&self.plain);
        solver.rounds_of_cases = self.rounds_of_cases + 1;
        solver.assume(self.assumptions.iter().copied().chain(taken.iter().copied().map(Decision::Take)))?;
        Ok(solver)
    }

    /// Draws this many solutions, unless the group gives no cases. It cuts at a second item only while there are at
    /// most `cases`.
    pub(super) fn sample_by_cases(
        &mut self,
        group: &Group,
        (number, cases): (usize, usize),
        rng: &mut ChaCha8Rng,
    ) -> Result<Option<Vec<Vec<OptionId>>>, Error> {
        let (control, memory) = (self.control.clone(), self.settings.firm_memory() / 2);
        let bans = self.assumptions.iter().filter(|own| !own.is_take()).map(|ban| ban.option());
        let cut = Cut::with_at_most(cases, group, &bans.collect::<Vec<_>>(), Meter::new(&control, memory))?;
        if cut.is_whole() {
            return Ok(None);
        }
        self.step = "case";
        // Each case, with the weighted count of the cases up to it. A single case needs no count.
        let starts: Vec<_> = cut.cases.iter().flat_map(|case| case.starts().map(|own| (own, &case.weight))).collect();
        let (mut sums, mut total) = (Vec::new(), BigUint::from(starts.len() == 1));
        for (taken, weight) in &starts {
            if starts.len() > 1 {
                let mut solver = self.case_solver(taken, self.settings.seed)?;
                total += solver.count()? * *weight;
                self.earlier += solver.effort();
                self.plain = solver.plain.take();
            }
            sums.push(total.clone());
        }
        if total == BigUint::ZERO {
            return Ok(Some(Vec::new()));
        }
        let mut places = vec![Vec::new(); starts.len()];
        for place in 0..number {
            let rank = below(&total, rng);
            places[sums.partition_point(|sum| *sum <= rank)].push(place);
        }
        let meter = &mut Meter::new(&control, memory);
        let whole = group.subgroup(meter)?;
        let (chain, mut samples) = (whole.chain(meter)?, vec![Vec::new(); number]);
        for ((taken, _), places) in starts.iter().zip(places).filter(|(_, places)| !places.is_empty()) {
            // With one seed for all cases, their samples would not be independent.
            let mut solver = self.case_solver(taken, rng.random())?;
            let solutions = solver.sample(places.len())?;
            self.earlier += solver.effort();
            if solutions.is_empty() {
                return Ok(Some(Vec::new()));
            }
            for (place, mut solution) in places.into_iter().zip(solutions) {
                control.check_setup()?;
                let member = chain.random_member(whole.points, rng);
                solution.iter_mut().for_each(|option| option.0 = group.action().image(&member, option.0));
                solution.sort_unstable();
                samples[place] = solution;
            }
        }
        Ok(Some(samples))
    }
}
