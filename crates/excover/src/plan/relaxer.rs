//! The linear relaxation as an entrant, in reserve for when the search stalls.
//!
//! It sees at once what defeats search and SAT alike: that twenty people can't fill twenty-one shifts. Where they just
//! can, one dive from the relaxed solution often finds out how. After that dive it leaves.

use num_bigint::BigUint;

use super::heirs::Resumable;
use super::{Entrant, Forecast, Outcome, Subject};
use crate::Settings;
use crate::optimize::Search;
use crate::search::{Effort, Ration};

/// About what it takes to set up the simplex method, for an entry of the matrix.
const TICKS_PER_ENTRY: u64 = 200;
const BYTES_PER_ENTRY: u64 = 200;

pub(super) struct Relaxer {
    subject: Subject,
    settings: Settings,
    search: Option<Search>,
}

impl Relaxer {
    pub fn new(subject: &Subject, settings: &Settings) -> Self {
        Self {
            subject: subject.clone(),
            settings: Settings { memory: settings.memory / 2, ..settings.clone() },
            search: None,
        }
    }

    pub fn fits(&self, memory: usize) -> bool {
        self.subject.matrix.size() * BYTES_PER_ENTRY <= memory as u64
    }
}

impl Resumable for Relaxer {}

impl Entrant for Relaxer {
    fn name(&self) -> String {
        "the linear relaxation".into()
    }

    fn is_reserve(&self) -> bool {
        true
    }

    fn entry_fee(&self) -> u64 {
        self.subject.matrix.size() * TICKS_PER_ENTRY
    }

    fn run(&mut self, ration: Ration<'_>) -> Outcome {
        let Subject { matrix, job, lift } = &self.subject;
        let search = self.search.get_or_insert_with(|| {
            let (costs, whole) = (vec![0; matrix.option_count()], vec![(Vec::new(), None)]);
            Search::new(matrix, costs, job, whole, 1, &self.settings)
        });
        search.run(ration.ticks, 1, ration.control);
        match (search.solutions().pop(), ration.found) {
            (Some((_, options)), Some(found)) => {
                found.add(lift.as_ref(), |solution| solution.extend(options));
                Outcome::Withdrawn("it led to a solution".into())
            }
            (None, _) if search.is_finished() => Outcome::Finished(BigUint::ZERO),
            (None, _) if search.is_out_of_memory() => Outcome::OutOfMemory,
            (None, _) if !search.has_hunted() => Outcome::Paused,
            _ => Outcome::Withdrawn("it settled nothing".into()),
        }
    }

    fn effort(&self) -> Effort {
        self.search.as_ref().map_or_else(Effort::default, Search::effort)
    }

    fn forecast(&self) -> Forecast {
        Forecast::UNKNOWN
    }

    fn best_threads(&self, _: usize) -> usize {
        1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reduce::reduce;
    use crate::search::Found;
    use crate::testing::{brute_force, random_job, random_problem, rng};
    use crate::{Control, Decision};

    #[test]
    fn it_gives_a_true_solution_or_rightly_says_there_is_none() {
        let mut endings = [0; 2];
        for seed in 0..2000 {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let mut job = random_job(&problem, rng);
            job.extend(problem.idle_options().iter().copied().map(Decision::Ban));
            let all = brute_force(&problem, &job);
            let reduced = reduce(problem.matrix(), &job, true).as_ref().map(Subject::from);
            for subject in reduced.into_iter().chain([Subject { matrix: problem.matrix().clone(), job, lift: None }]) {
                let (mut relaxer, mut found) = (Relaxer::new(&subject, &Settings::default()), Found::default());
                let mut outcome = Outcome::Paused;
                while outcome == Outcome::Paused {
                    let control = &Control::new();
                    outcome = relaxer.run(Ration { ticks: 1, threads: 1, control, found: Some(&mut found) });
                }
                let impossible = matches!(outcome, Outcome::Finished(_));
                assert!(!impossible || all.is_empty(), "seed {seed}");
                assert!(found.solutions.iter().all(|solution| all.contains(&solution.to_vec())), "seed {seed}");
                endings = [endings[0] + usize::from(impossible), endings[1] + found.solutions.len()];
            }
        }
        assert!(endings.iter().all(|&count| count > 500), "{endings:?}");
    }
}
