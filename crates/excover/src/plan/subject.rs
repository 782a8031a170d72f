//! What a method works on, and the translation of its open work to and from the ids of its race.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::saved::SavedTree;
use super::{Parts, Saved};
use crate::engine::Engine;
use crate::optimize::Incumbents;
use crate::problem::matrix::Matrix;
use crate::reduce::{Reading, Reduced, Reduction};
use crate::search::{Backlog, OpenBranches, Splitting, split};
use crate::{Decision, Error, Group, Problem, Stop};

/// What is to be done with the solutions.
#[derive(Clone)]
pub(crate) enum Aim {
    Count,
    List,
    /// The best are offered here. All methods of a race share it.
    Optimize(Arc<Incumbents>),
}

impl Aim {
    pub fn is_listing(&self) -> bool {
        matches!(self, Self::List)
    }

    pub fn incumbents(&self) -> Option<&Arc<Incumbents>> {
        if let Self::Optimize(incumbents) = self { Some(incumbents) } else { None }
    }
}

/// A problem to solve: a matrix and the decisions made.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub matrix: Arc<Matrix>,
    pub job: Vec<Decision>,
    /// The way back to the race's problem, unless this is that problem.
    pub reduction: Option<Arc<Reduction>>,
    /// The symmetries to use, if they are given and not to be found. They keep the decisions.
    pub group: Option<Group>,
}

impl From<&Reduced> for Subject {
    fn from(reduced: &Reduced) -> Self {
        Self {
            matrix: reduced.matrix.clone(),
            job: Vec::new(),
            reduction: Some(reduced.reduction.clone()),
            group: None,
        }
    }
}

impl Subject {
    /// The solutions of a problem that agree with some decisions.
    pub fn new(problem: &Problem, decisions: impl IntoIterator<Item = Decision>) -> Self {
        debug_assert!(!problem.has_repeats(), "methods see digits in place of repeats");
        let idle = problem.idle_options().iter().copied().map(Decision::Ban);
        Self { matrix: problem.matrix().clone(), job: idle.chain(decisions).collect(), reduction: None, group: None }
    }

    /// Its whole tree, as one open piece.
    pub(super) fn whole_tree(&self) -> Backlog {
        Backlog::single(self.job.clone())
    }

    /// The saved form of a tree of this subject. What the job says anyway is left out.
    pub(super) fn save_tree(&self, method: String, count: BigUint, open: &[OpenBranches], weights: Vec<u16>) -> Saved {
        let job: FxHashSet<&Decision> = self.job.iter().collect();
        let read = |decision: Decision| {
            Some(match &self.reduction {
                _ if job.contains(&decision) => Reading::AlwaysTrue,
                Some(reduction) => Reading::Means(decision.about(reduction.origins[decision.option().index()])),
                None => Reading::Means(decision),
            })
        };
        let open = open.iter().filter_map(|own| own.translated(read)).filter(|own| own.len() > 0).collect();
        Saved::Tree(Box::new(SavedTree { method, count, open, failure_weights: weights }))
    }

    /// A saved tree, and its open pieces in this subject's ids.
    pub(super) fn restore_tree<'a>(&self, saved: &'a Saved) -> Result<(&'a SavedTree, Backlog), Error> {
        let Saved::Tree(tree) = saved else { return Err(Error::SavedWorkMismatch) };
        let reader = self.reduction.as_ref().map(|reduction| reduction.reader());
        let read = |decision: Decision| match &reader {
            Some(read) => read(decision),
            None => (decision.option().index() < self.matrix.option_count()).then_some(Reading::Means(decision)),
        };
        let translate =
            |own: &OpenBranches| Some(Some(own).filter(|own| own.is_well_formed())?.translated(read)?.below(&self.job));
        let open = tree.open.iter().map(translate).collect::<Option<_>>().ok_or(Error::SavedWorkMismatch)?;
        Ok((tree, Backlog::new(open)))
    }

    /// Splits what is `open` of this subject's tree, or all of it if the splitting says so. The first part keeps what
    /// is `counted`.
    pub(super) fn split_tree(
        &self,
        method: String,
        engine: &dyn Engine,
        (counted, open): (BigUint, Vec<OpenBranches>),
        splitting: Splitting<'_>,
    ) -> Result<Parts, Stop> {
        let (mut counted, open) =
            if splitting.afresh { (BigUint::ZERO, self.whole_tree().branches().to_vec()) } else { (counted, open) };
        let save = |(open, ticks): (Vec<OpenBranches>, f64)| {
            (self.save_tree(method.clone(), std::mem::take(&mut counted), &open, engine.failure_weights()), ticks)
        };
        Ok(split(engine, &self.matrix, open, splitting)?.into_iter().map(save).collect())
    }
}
