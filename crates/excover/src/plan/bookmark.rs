//! Where a race stands, as data that outlives the process. `docs/checkpoints.md` describes how it is written.

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::OptionId;
use crate::count::sweep::SavedSweep;
use crate::problem::matrix::Matrix;
use crate::problem::serial::digits;
use crate::reduce::{Reduced, Reduction};
use crate::search::Fan;

/// Where a count or a listing stands: see [`Solver::resume`](crate::Solver::resume). The default is its start.
///
/// It means something only for the problem, the assumptions and the question that it was taken for. The settings
/// may differ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub(super) place: Place,
    /// That of an entrant which did more work before it lost the lead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) former: Option<Box<Place>>,
    /// Whether it stands for only a part of the solutions, so that no rival may start on all of them.
    pub(super) partial: bool,
    /// Whether the planner had prepared its field, and the ticks that leading and planning had taken.
    pub(super) planned: bool,
    pub(super) leading: u64,
    pub(super) planning: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) listed: Option<Notes>,
}

/// Solutions that were handed out, and must not be again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Notes {
    pub solutions: Vec<Box<[OptionId]>>,
    /// Whether there were more than these, which only the place accounts for.
    pub full: bool,
}

/// Where one entrant stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Place {
    #[default]
    Start,
    Tree(Tree),
    /// A sweep that counts.
    Sweep {
        problem: Residue,
        sweep: SavedSweep,
    },
    /// A listing from a sweep's diagram, after this solution in the residue's ids.
    Diagram {
        problem: Residue,
        order: Vec<Vec<u32>>,
        last: Vec<OptionId>,
        listed: u64,
    },
    /// The count is this factor times those of the unfinished independent parts.
    Product {
        #[serde(with = "digits")]
        factor: BigUint,
        parts: Vec<(Residue, Bookmark)>,
    },
    Finished(#[serde(with = "digits")] BigUint),
}

/// A tree that is partly searched, with or without a memo.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tree {
    /// Who searched it. Any other search can go on as well.
    pub method: String,
    /// The solutions outside the open pieces, and the ticks that they took.
    #[serde(with = "digits")]
    pub count: BigUint,
    pub ticks: u64,
    /// By the user's option ids, and below the assumptions.
    pub open: Vec<Fan>,
    /// What the branching rule had learnt. It changes no answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lessons: Vec<u16>,
}

/// What preprocessing left of the problem or of a part. It is stored, since a later run may preprocess otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Residue {
    matrix: Matrix,
    origins: Vec<OptionId>,
    taken: Vec<OptionId>,
}

impl Residue {
    pub fn new(matrix: &Matrix, lift: &Reduction) -> Self {
        Self { matrix: matrix.clone(), origins: lift.origins.clone(), taken: lift.taken.clone() }
    }

    pub fn reduced(&self) -> Reduced {
        let lift = Reduction { origins: self.origins.clone(), taken: self.taken.clone(), steps: Vec::new() };
        Reduced { matrix: Arc::new(self.matrix.clone()), reduction: Arc::new(lift) }
    }

    fn fits(&self, options: usize) -> bool {
        self.origins.len() == self.matrix.option_count()
            && self.origins.is_sorted()
            && self.origins.iter().chain(&self.taken).all(|option| option.index() < options)
    }
}

impl Bookmark {
    /// A question that is answered.
    pub(crate) fn finished(count: BigUint) -> Self {
        Self { place: Place::Finished(count), ..Self::default() }
    }

    /// The number of solutions, if the question is answered.
    pub fn answer(&self) -> Option<&BigUint> {
        if let Place::Finished(count) = &self.place { Some(count) } else { None }
    }

    /// Takes out the solutions that are counted, where that leaves a bookmark for the others.
    pub(crate) fn take_count(&mut self) -> BigUint {
        match &mut self.place {
            Place::Finished(count) => std::mem::take(count),
            Place::Tree(tree) if self.partial => std::mem::take(&mut tree.count),
            _ => BigUint::ZERO,
        }
    }

    /// Whether nothing is left in it, once its count is taken out.
    pub(crate) fn is_spent(&self) -> bool {
        match &self.place {
            Place::Tree(tree) => self.partial && tree.open.is_empty(),
            place => matches!(place, Place::Finished(_)),
        }
    }

    /// Whether it is well formed, for this question about a problem with this many options.
    pub(crate) fn fits(&self, options: usize, listing: bool) -> bool {
        let fits = |place: &Place| match place {
            Place::Start => !self.partial,
            Place::Finished(_) => true,
            Place::Tree(tree) => tree.open.iter().all(|fan| fan.fits(options)),
            Place::Sweep { problem, .. } => !listing && problem.fits(options),
            Place::Diagram { problem, .. } => listing && problem.fits(options),
            Place::Product { parts, .. } => {
                !listing && parts.iter().all(|(problem, part)| problem.fits(options) && part.fits(options, false))
            }
        };
        fits(&self.place) && self.former.as_deref().is_none_or(fits) && (listing || self.listed.is_none())
    }
}
