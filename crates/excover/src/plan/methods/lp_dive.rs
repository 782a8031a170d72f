//! The linear relaxation as a way to a first solution, or to a proof that there is none.
//!
//! It sees at once what defeats search and SAT alike: that twenty people can't fill twenty-one shifts. Where they just
//! can, one dive from the relaxed solution often finds out how. After that dive it leaves the race.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Methods, Preparation};
use crate::optimize::{Incumbents, Search};
use crate::plan::{Effort, Method, Ration, Subject};
use crate::{Error, Settings, Stop};

/// Its time for each tick of a search that finds nothing. It leaves after one dive, so the cost of this is bounded.
const TIME_SHARE: f64 = 0.6;
/// About what it takes to set up the simplex method, for an entry of the matrix.
const TICKS_PER_ENTRY: u64 = 200;
const BYTES_PER_ENTRY: u64 = 200;

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    let fits = on.subject.matrix.size() * BYTES_PER_ENTRY <= on.memory as u64;
    if fits { vec![Box::new(LpDive::new(&on.subject, on.settings))] } else { Vec::new() }
}

struct LpDive {
    subject: Subject,
    settings: Settings,
    search: Option<(Search, Arc<Incumbents>)>,
}

impl LpDive {
    fn new(subject: &Subject, settings: &Settings) -> Self {
        let settings = Settings { memory: settings.memory / 2, ..settings.clone() };
        Self { subject: subject.clone(), settings, search: None }
    }
}

impl Method for LpDive {
    fn name(&self) -> String {
        "the linear relaxation".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Subject { matrix, job, reduction, .. } = &self.subject;
        let (search, incumbents) = self.search.get_or_insert_with(|| {
            let incumbents = Arc::new(Incumbents::without_costs(matrix));
            (Search::new(&incumbents, job, vec![(Vec::new(), None)], &self.settings), incumbents)
        });
        search.run(ration.ticks, 1, ration.control);
        match (incumbents.ranking().pop(), ration.found) {
            (Some((_, options)), Some(found)) => {
                found.add_reduced(reduction.as_ref(), |solution| solution.extend(options));
                Err(Error::Declined("it led to a solution".into()))
            }
            (None, _) if search.is_finished() => Ok(Some(BigUint::ZERO)),
            (None, _) if search.is_out_of_memory() => Err(Stop::Memory.into()),
            (None, _) if !search.has_dived() => Ok(None),
            _ => Err(Error::Declined("it settled nothing".into())),
        }
    }

    fn effort(&self) -> Effort {
        self.search.iter().map(|(search, _)| search.effort()).sum()
    }

    fn setup_ticks(&self) -> u64 {
        self.subject.matrix.size() * TICKS_PER_ENTRY
    }

    fn time_share(&self, _: u64) -> Option<f64> {
        Some(TIME_SHARE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Control;
    use crate::reduce::reduce;
    use crate::search::Found;
    use crate::testing::{brute_force, random_job, random_problem, rng};

    #[test]
    fn it_gives_a_true_solution_or_rightly_says_there_is_none() {
        let (mut refuted, mut solved) = (0, 0);
        for seed in 0..2000 {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let whole = Subject::new(&problem, random_job(&problem, rng));
            let all = brute_force(&problem, &whole.job);
            let reduced = reduce(problem.matrix(), &whole.job, true).as_ref().map(Subject::from);
            for subject in reduced.into_iter().chain([whole]) {
                let (mut dive, mut found) = (LpDive::new(&subject, &Settings::default()), Found::default());
                let mut result = Ok(None);
                while result == Ok(None) {
                    result = dive.advance(Ration {
                        ticks: 1,
                        threads: 1,
                        control: &Control::new(),
                        found: Some(&mut found),
                    });
                }
                assert!(result.is_err() || all.is_empty(), "seed {seed}");
                assert!(found.solutions.iter().all(|solution| all.contains(&solution.to_vec())), "seed {seed}");
                refuted += usize::from(result.is_ok());
                solved += found.solutions.len();
            }
        }
        assert!(refuted > 500 && solved > 500, "{refuted} refuted and {solved} solved");
    }
}
