//! Searching the weighted cases that splitting has left. They are saved with their decisions, so that saved work does not
//! depend on how they were found.

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::SharedSearch;
use crate::plan::sum::{SavedSum, Sum};
use crate::plan::{Aim, Case, Parts, Plan, Race, Saved, Splitting, Subject};
use crate::problem::serial::digits;
use crate::search::deal;
use crate::symmetry::split::Subproblem;
use crate::{Decision, Error, Settings, Stop};

/// A part of a split with this many cases is about as large as the others, whatever each case turns out to be.
const MANY_CASES: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedCases {
    /// The weighted count of the cases that are finished.
    #[serde(with = "digits")]
    count: BigUint,
    /// Whether the open cases may have symmetries that are still unused.
    symmetric: bool,
    /// Those that are begun come first.
    open: Vec<SavedCase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCase {
    decisions: Vec<Decision>,
    #[serde(with = "digits")]
    weight: BigUint,
    share: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<Saved>,
}

impl SavedCase {
    fn new(case: &Subproblem, state: Saved) -> Self {
        let state = Some(state).filter(|state| *state != Saved::Start);
        Self { decisions: case.decisions.clone(), weight: case.weight.clone(), share: case.share, state }
    }
}

impl SavedCases {
    /// Subproblems that are still to be split.
    pub(super) fn unsplit(subproblems: Vec<&Subproblem>) -> Saved {
        let open = subproblems.into_iter().map(|case| SavedCase::new(case, Saved::Start)).collect();
        Saved::Cases(Box::new(Self { count: BigUint::ZERO, symmetric: true, open }))
    }

    /// The same in parts, if searching one takes about this many ticks. Subproblems of different parts can't merge.
    pub(super) fn unsplit_parts(subproblems: Vec<&Subproblem>, ticks: f64, parts: usize) -> Parts {
        let dealt = deal(subproblems, |_| 1.0, parts).into_iter().filter(|own| !own.is_empty());
        dealt.map(|own| (own.len() as f64 * ticks, Self::unsplit(own))).map(|(ticks, saved)| (saved, ticks)).collect()
    }

    pub(in crate::plan) fn has_unbegun_cases(&self) -> bool {
        let is_rough = |case: &SavedCase| case.state.as_ref().is_none_or(Saved::has_unbegun_cases);
        self.open.len() < MANY_CASES && self.open.iter().any(is_rough)
    }

    /// Whether none is begun, and splitting them may gain more.
    pub(super) fn is_unsplit(&self) -> bool {
        self.symmetric && self.count == BigUint::ZERO && self.open.iter().all(|case| case.state.is_none())
    }

    /// The open cases, if they are of a problem with this many options.
    pub(super) fn subproblems(&self, options: usize) -> Result<Vec<Subproblem>, Error> {
        if self.open.iter().flat_map(|case| &case.decisions).any(|decision| decision.option().index() >= options) {
            return Err(Error::SavedWorkMismatch);
        }
        Ok(self
            .open
            .iter()
            .map(|case| Subproblem::new(case.decisions.clone(), case.weight.clone(), case.share))
            .collect())
    }
}

/// A sum of cases, each with a race of its own.
pub(super) struct CaseSearch {
    cases: Arc<[Subproblem]>,
    is_symmetric: bool,
    pub sum: Sum,
}

/// What the races of all cases are made from.
#[derive(Clone)]
pub(super) struct CaseContext {
    pub subject: Subject,
    pub aim: Aim,
    pub settings: Settings,
    pub shared_search: SharedSearch,
}

impl CaseSearch {
    /// If the cases may still be symmetric, the race of each looks for that. The statistics say where they are `from`.
    pub fn new(context: &CaseContext, cases: Vec<Subproblem>, is_symmetric: bool, from: &str) -> Self {
        let cases = Arc::<[Subproblem]>::from(cases);
        let shared = Arc::new((context.clone(), cases.clone()));
        let case = |(number, case): (usize, &Subproblem)| {
            let shared = shared.clone();
            let plan = Plan::new(move |settings| {
                let (CaseContext { subject, aim, shared_search, .. }, cases) = &*shared;
                let race = Race::of_case(subject, &cases[number].decisions, aim.clone(), settings, shared_search)?;
                Ok(if cases.len() == 1 { race.into_only_case() } else { race })
            });
            Case { plan, weight: case.weight.clone(), share: case.share, key: Vec::new() }
        };
        let settings = Settings { symmetry: (!is_symmetric).then_some(false), ..context.settings.clone() };
        let why = format!("{from}; cases to search: {}", cases.len());
        Self { sum: Sum::new(cases.iter().enumerate().map(case).collect(), 1, why, &settings), cases, is_symmetric }
    }

    pub fn restored(context: &CaseContext, saved: &SavedCases) -> Result<Self, Error> {
        let cases = saved.subproblems(context.subject.matrix.option_count())?;
        let mut search = Self::new(context, cases, saved.symmetric, "symmetry was used in an earlier run");
        let begun = saved.open.iter().rposition(|case| case.state.is_some()).map_or(0, |last| last + 1);
        let states = saved.open[..begun].iter().map(|case| case.state.clone().unwrap_or_default()).collect();
        search.sum.restore_cases(&SavedSum::with_states(saved.count.clone(), states))?;
        Ok(search)
    }

    fn saved(&self, sum: SavedSum) -> Saved {
        let count = sum.count.clone();
        let open = sum.open_cases(self.cases.len()).map(|(case, state)| SavedCase::new(&self.cases[case], state));
        Saved::Cases(Box::new(SavedCases { count, symmetric: self.is_symmetric, open: open.collect() }))
    }

    pub fn save(&self) -> Saved {
        self.saved(self.sum.save_cases())
    }

    pub fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        Ok(self.sum.split_cases(splitting)?.into_iter().map(|(part, ticks)| (self.saved(part), ticks)).collect())
    }
}
