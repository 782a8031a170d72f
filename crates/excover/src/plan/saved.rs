//! Where a plan stands, as a tree of plain data. `docs/checkpoints.md` describes how it is written.

use num_bigint::BigUint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::methods::{SavedCases, SavedClasses};
use super::product::SavedProduct;
use super::race::SavedRace;
use super::sum::SavedSum;
use crate::problem::serial::digits;
use crate::reduce::Reduced;
use crate::search::OpenBranches;
use crate::{Error, Piece};

/// Where a [`Method`](super::Method) stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Saved {
    /// Nothing is done yet.
    #[default]
    Start,
    /// All is done, and there are this many solutions.
    Finished(#[serde(with = "digits")] BigUint),
    /// The candidates of a race whose work is worth keeping.
    Race(Box<SavedRace>),
    /// Independent parts.
    Product(Box<SavedProduct>),
    /// Weighted cases.
    Sum(Box<SavedSum>),
    /// Weighted cases that symmetry has left, each with its decisions.
    Cases(Box<SavedCases>),
    /// The open nodes of a search for one solution of each class.
    Classes(Box<SavedClasses>),
    /// A tree that is partly searched, which any search can go on with.
    Tree(Box<SavedTree>),
    /// The open nodes of an optimisation.
    Pieces(Vec<Piece>),
    /// The state of one method, which only that method can read: see [`Saved::of_method`].
    Method(Box<OwnState>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedTree {
    /// The id of the method that searched it.
    pub(super) method: String,
    /// The solutions outside the open pieces.
    #[serde(with = "digits")]
    pub(super) count: BigUint,
    /// By the ids of the race's problem, and below the assumptions.
    pub(super) open: Vec<OpenBranches>,
    /// What the branching rule had learnt. It changes no answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) failure_weights: Vec<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnState {
    id: String,
    /// The reduced problem that the state speaks of, if it depends on preprocessing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    problem: Option<Reduced>,
    state: serde_json::Value,
}

impl Saved {
    /// The number of solutions, if the question is answered.
    pub fn answer(&self) -> Option<&BigUint> {
        if let Self::Finished(count) = self { Some(count) } else { None }
    }

    /// The state of the method with this `id`. Every later release must be able to read both.
    ///
    /// # Panics
    /// If the state can't be written as JSON.
    pub fn of_method(id: &str, state: &impl Serialize) -> Self {
        Self::of_method_on(id, None, state)
    }

    pub(super) fn of_method_on(id: &str, problem: Option<Reduced>, state: &impl Serialize) -> Self {
        let state = serde_json::to_value(state).expect("a method's state is JSON");
        Self::Method(Box::new(OwnState { id: id.into(), problem, state }))
    }

    /// The state that [`of_method`](Self::of_method) was given, if it is that of the method with this `id`.
    pub fn state<T: DeserializeOwned>(&self, id: &str) -> Result<T, Error> {
        match self {
            Self::Method(own) if own.id == id => T::deserialize(&own.state).map_err(|_| Error::SavedWorkMismatch),
            _ => Err(Error::SavedWorkMismatch),
        }
    }

    /// The problem that a method's state speaks of, if that can have come from one with this many options.
    pub(super) fn problem(&self, options: usize) -> Result<&Reduced, Error> {
        let Self::Method(own) = self else { return Err(Error::SavedWorkMismatch) };
        own.problem.as_ref().filter(|problem| problem.fits(options)).ok_or(Error::SavedWorkMismatch)
    }

    /// The work of the candidate that leads, through any races.
    fn leader(&self) -> &Self {
        match self {
            Self::Race(race) => race.candidates.first().map_or(&Self::Start, |first| first.state.leader()),
            other => other,
        }
    }

    /// The open nodes of an optimisation, if they are all that it holds.
    pub(crate) fn pieces(&self) -> Option<&[Piece]> {
        if let Self::Pieces(pieces) = self.leader() { Some(pieces) } else { None }
    }

    /// Whether it holds cases of a sum that were never begun, whose size is therefore only a guess.
    pub(crate) fn has_unbegun_cases(&self) -> bool {
        match self.leader() {
            Self::Sum(sum) => sum.has_unbegun_cases(),
            Self::Cases(cases) => cases.has_unbegun_cases(),
            Self::Classes(classes) => classes.has_unbegun_cases(),
            _ => false,
        }
    }
}

impl SavedTree {
    /// The share of the tree that is finished, counting siblings as equal.
    pub(super) fn finished_share(&self) -> f64 {
        1.0 - self.open.iter().map(OpenBranches::share).sum::<f64>()
    }
}
