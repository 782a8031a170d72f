//! Questions about all solutions together: samples, frequencies, and the diagram.

use num_bigint::BigUint;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::part::Part;
use crate::plan::{Aim, check_amounts, check_settings};
use crate::reduce::{Reduced, Reduction, reduce};
use crate::search::Effort;
use crate::symmetry::Cut;
use crate::zdd::{BOTTOM, Builder, TOP, Zdd};
use crate::{Error, OptionId, Problem, Solver, Stop};

/// How often each option occurs in the solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// The number of solutions.
    pub count: BigUint,
    /// For each option, by its index, the number of solutions that contain it.
    pub frequencies: Vec<BigUint>,
}

impl Analysis {
    fn options_in(&self, solutions: &BigUint) -> Vec<OptionId> {
        (0..self.frequencies.len())
            .filter(|&option| self.frequencies[option] == *solutions)
            .map(OptionId::new)
            .collect()
    }

    /// The options that are in every solution. With no solution, there are none.
    pub fn always(&self) -> Vec<OptionId> {
        if self.count == BigUint::ZERO { Vec::new() } else { self.options_in(&self.count) }
    }

    /// The options that are in no solution.
    pub fn never(&self) -> Vec<OptionId> {
        self.options_in(&BigUint::ZERO)
    }
}

/// A uniform number below `bound`, which is not 0.
pub(super) fn below(bound: &BigUint, rng: &mut ChaCha8Rng) -> BigUint {
    let digits = bound.bits().div_ceil(32);
    loop {
        let candidate = BigUint::new((0..digits).map(|_| rng.next_u32()).collect()) >> (32 * digits - bound.bits());
        if candidate < *bound {
            return candidate;
        }
    }
}

impl Solver {
    /// Calls `each` with every independent part of the `problem` that is searched, until it says that one has no solution. Unless so, returns the
    /// options that are forced, and so in no part.
    fn for_each_part(
        &mut self,
        problem: &Problem,
        mut each: impl FnMut(&mut Part) -> Result<bool, Error>,
    ) -> Result<Option<Vec<OptionId>>, Error> {
        check_settings(&self.settings, &Aim::Count)?;
        check_amounts(&self.settings, &self.problem)?;
        self.run = None;
        (self.earlier, self.step) = (Effort::default(), "part");
        let Some(whole) = reduce(problem.matrix(), &self.subject(&[]).job, true) else { return Ok(None) };
        let alone = || Reduced {
            reduction: Reduction { origins: whole.reduction.origins.clone(), ..Reduction::default() }.into(),
            ..whole.clone()
        };
        let parts = whole.parts().unwrap_or_else(|| vec![alone()]);
        for reduced in parts {
            let mut part = Part::new(reduced, self);
            let solvable = each(&mut part);
            self.earlier = part.effort();
            if !solvable? {
                return Ok(None);
            }
        }
        Ok(Some(whole.reduction.taken.clone()))
    }

    /// Stops unless this many numbers, each up to `largest`, fit in the memory.
    pub(super) fn check_numbers(&self, how_many: usize, largest: &BigUint) -> Result<(), Stop> {
        let bytes = (largest.bits() / 8).saturating_mul(how_many as u64);
        if bytes > self.settings.firm_memory() as u64 { Err(Stop::Memory) } else { Ok(()) }
    }

    /// This many solutions, each exactly uniform and independent of the others, or none if there is none. They
    /// depend on the problem, the assumptions, a group that is set, the seed and their number, and on no other setting.
    ///
    /// ```
    /// use excover::{Problem, Solver, verify};
    ///
    /// let problem: Problem = "a b\na\nb\na b".parse()?;
    /// let samples = Solver::new(&problem).sample(5)?;
    /// assert!(samples.len() == 5 && samples.iter().all(|sample| verify(&problem, sample).is_ok()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sample(&mut self, number: usize) -> Result<Vec<Vec<OptionId>>, Error> {
        // What a sample takes beside its options: its vector, and its rank while that is looked for.
        const SAMPLE_BYTES: usize = 100;
        // The other half is for the diagram or the memo that they are drawn from.
        let mut room =
            (self.settings.firm_memory() / 2).checked_sub(number.saturating_mul(SAMPLE_BYTES)).ok_or(Stop::Memory)?;
        let mut rng = ChaCha8Rng::seed_from_u64(self.settings.seed);
        self.refuse_classes("sample")?;
        self.prepare_scope()?;
        if let Some(group) = self.group().filter(|_| self.symmetries.substitute.is_none()).cloned() {
            group.check_keeps(&self.assumptions, &[])?;
            self.run = None;
            self.earlier = Effort::default();
            // A solution is taken to have an option for every eight items.
            room.checked_sub(number.saturating_mul(self.problem.item_count() / 2)).ok_or(Stop::Memory)?;
            if let Some(samples) = self.sample_by_cases(&group, (number, Cut::MAX_CASES), &mut rng)? {
                return Ok(samples);
            }
        }
        let mut samples = vec![Vec::new(); number];
        let Some(taken) =
            self.for_each_part(&self.searched().clone(), |part| part.sample(&mut samples, &mut room, &mut rng))?
        else {
            return Ok(Vec::new());
        };
        if number.saturating_mul(size_of_val(&taken[..])) > room {
            return Err(Stop::Memory.into());
        }
        for sample in &mut samples {
            sample.reserve_exact(taken.len());
            sample.extend(&taken);
            sample.sort_unstable();
            if let Some(substitute) = &self.symmetries.substitute {
                let bytes = substitute.lifted_length(sample).saturating_mul(size_of::<OptionId>());
                room = room.checked_sub(bytes).ok_or(Stop::Memory)?;
                *sample = substitute.lift(sample);
            }
        }
        Ok(samples)
    }

    /// In how many solutions each option occurs, once or more.
    ///
    /// ```
    /// use excover::{OptionId, Problem, Solver};
    ///
    /// let problem: Problem = "a b c\na\nb\na b\nc\nb c a".parse()?;
    /// let analysis = Solver::new(&problem).analyze()?;
    /// assert_eq!((&analysis.count, &analysis.frequencies[3]), (&3u32.into(), &2u32.into()));
    /// assert_eq!(analysis.never(), Vec::<OptionId>::new());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn analyze(&mut self) -> Result<Analysis, Error> {
        self.refuse_classes("analysis")?;
        self.prepare_scope()?;
        let Some(substitute) = self.symmetries.substitute.clone() else {
            return self.analyze_searched(&self.problem.clone());
        };
        let (problem, repeated) = substitute.with_absences();
        let Analysis { count, frequencies: mut own } = self.analyze_searched(&problem)?;
        let absences = own.split_off(substitute.problem.option_count());
        let mut frequencies = vec![BigUint::ZERO; self.problem.option_count()];
        for option in substitute.first_digits() {
            let is_needed = substitute.counter(option).is_some_and(|item| substitute.problem.bounds(item).min > 0);
            let frequency = match repeated.binary_search(&option) {
                Ok(place) => &count - &absences[place],
                Err(_) if is_needed => count.clone(),
                Err(_) => std::mem::take(&mut own[option.index()]),
            };
            substitute.members(option).iter().for_each(|member| frequencies[member.index()] = frequency.clone());
        }
        Ok(Analysis { count, frequencies })
    }

    fn analyze_searched(&mut self, problem: &Problem) -> Result<Analysis, Error> {
        let mut analysis = Analysis { count: BigUint::ZERO, frequencies: vec![BigUint::ZERO; problem.option_count()] };
        let mut parts = Vec::new();
        let taken = self.for_each_part(problem, |part| {
            let (count, frequencies) = part.frequencies()?;
            let solvable = count != BigUint::ZERO;
            parts.push((count, frequencies, part.reduced.reduction.clone()));
            Ok(solvable)
        })?;
        let Some(taken) = taken else { return Ok(analysis) };
        analysis.count = parts.iter().map(|(count, ..)| count).product();
        self.check_numbers(analysis.frequencies.len(), &analysis.count)?;
        for (count, frequencies, reduction) in parts {
            let others = &analysis.count / count;
            reduction
                .origins
                .iter()
                .zip(frequencies)
                .for_each(|(option, own)| analysis.frequencies[option.index()] = own * &others);
        }
        taken.iter().for_each(|option| analysis.frequencies[option.index()] = analysis.count.clone());
        Ok(analysis)
    }

    /// The diagram of all solutions. It stops with [`Stop::Memory`] if that does not fit in the memory of the settings.
    ///
    /// ```
    /// use excover::{Problem, Solver};
    ///
    /// let problem: Problem = "a b\na\na\nb\nb".parse()?;
    /// let zdd = Solver::new(&problem).zdd()?;
    /// assert_eq!((zdd.count(), zdd.node_count()), (&4u32.into(), 4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn zdd(&mut self) -> Result<Zdd, Error> {
        self.refuse_scopes("diagram")?;
        self.prepare_scope()?;
        let problem = self.searched().clone();
        // Each part goes above those before it, so the order is made backwards.
        let (mut builder, mut root, mut order, memory) = (Builder::default(), TOP, Vec::new(), self.settings.memory);
        let mut bits = 0;
        let taken = self.for_each_part(&problem, |part| {
            let (diagram, origins) = (part.diagram()?, &part.reduced.reduction.origins);
            root = builder.prepend(diagram, origins, root);
            order.extend(part.order.steps.values().iter().rev().map(|&option| origins[option as usize]));
            // A count has about a bit for each step that is a choice.
            bits += part.order.steps.len() as u64;
            if builder.bytes(bits / 2) > memory as u64 { Err(Stop::Memory.into()) } else { Ok(root != BOTTOM) }
        })?;
        match taken {
            Some(taken) => {
                root = taken.iter().fold(root, |root, option| builder.node(option.0, BOTTOM, root));
                order.extend(taken);
            }
            None => (builder, root) = (Builder::default(), BOTTOM),
        }
        order.reverse();
        let mut placed = vec![false; problem.option_count()];
        order.iter().for_each(|option| placed[option.index()] = true);
        order.extend(problem.options().filter(|option| !placed[option.index()]));
        Ok(Zdd::new(builder, root, order).of_digits(self.symmetries.substitute.clone()))
    }
}
