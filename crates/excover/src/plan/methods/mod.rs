//! The methods, each in a file of its own, and the one table that says when each enters a race.

mod arithmetic;
mod branch_and_bound;
mod cases;
mod classes;
mod decomposition;
mod engines;
mod enumeration;
mod guided;
mod inclusion_exclusion;
mod large_classes;
mod learning;
mod local_search;
mod lp_dive;
mod memo;
mod preparation;
mod prescribed;
mod restarts;
#[cfg(feature = "sat")]
mod sat;
mod shared_search;
mod sweep;
mod symmetry;
mod tree_search;

pub(super) use arithmetic::{glance, glance_after};
pub(crate) use engines::Plain;
pub(super) use memo::ID as MEMO_ID;
pub(super) use preparation::{Preparation, preparation_ticks};

pub(super) use cases::SavedCases;
pub(super) use classes::{ClassSearch, SavedClasses};
pub use shared_search::SearchRule;
pub(super) use shared_search::SharedSearch;

use super::{Aim, Method, Subject};
use crate::Method as Forced;
use crate::{Branching, Engine, Error, Problem, Settings};

type Methods = Vec<Box<dyn Method>>;

struct MethodEntry {
    applies: fn(&Preparation<'_>) -> bool,
    takes_amounts: bool,
    /// Its candidates, which must be cheap to make. There are none if the problem is too large for the method.
    candidates: fn(&Preparation<'_>) -> Methods,
}

/// Where the first leader has to go, the first method that applies takes its place.
const METHODS: &[MethodEntry] = &[
    MethodEntry {
        applies: |on| !on.optimizes() && on.allows(Forced::Search) && !on.has_rivals(),
        takes_amounts: true,
        candidates: engines::tree_searches,
    },
    MethodEntry {
        applies: |on| on.forces(Forced::Sweep) || is_free(on.settings),
        takes_amounts: true,
        candidates: sweep::candidates,
    },
    MethodEntry {
        applies: |on| !on.lists() && (on.forces(Forced::Decomposition) || is_free(on.settings)),
        takes_amounts: false,
        candidates: decomposition::candidates,
    },
    MethodEntry {
        applies: |on| on.counts() && (on.forces(Forced::InclusionExclusion) || is_free(on.settings)),
        takes_amounts: false,
        candidates: inclusion_exclusion::candidates,
    },
    MethodEntry { applies: |on| is_free(on.settings), takes_amounts: false, candidates: arithmetic::candidates },
    MethodEntry {
        applies: |on| on.counts() && on.allows(Forced::Memo),
        takes_amounts: false,
        candidates: memo::candidates,
    },
    MethodEntry {
        applies: |on| on.seeks_first() && is_free(on.settings),
        takes_amounts: false,
        candidates: guided::candidates,
    },
    MethodEntry {
        applies: |on| !on.optimizes() && (on.forces(Forced::Learning) || is_free(on.settings)),
        takes_amounts: true,
        candidates: learning::candidates,
    },
    MethodEntry {
        applies: |on| on.seeks_first() && is_free(on.settings),
        takes_amounts: false,
        candidates: restarts::candidates,
    },
    MethodEntry {
        applies: |on| on.seeks_first() && is_free(on.settings),
        takes_amounts: true,
        candidates: local_search::candidates,
    },
    MethodEntry {
        applies: |on| on.seeks_first() && is_free(on.settings),
        takes_amounts: true,
        candidates: lp_dive::candidates,
    },
    #[cfg(feature = "sat")]
    MethodEntry {
        applies: |on| !on.optimizes() && on.settings.engine == Engine::Sat,
        takes_amounts: true,
        candidates: sat::candidates,
    },
    MethodEntry { applies: |on| on.optimizes(), takes_amounts: true, candidates: enumeration::candidates },
    MethodEntry {
        applies: |on| on.settings.symmetry.is_none() && is_free(on.settings),
        takes_amounts: true,
        candidates: symmetry::candidates,
    },
];

/// The method that a race starts with. It takes every problem.
pub(super) fn first_leader(
    subject: &Subject,
    aim: &Aim,
    settings: &Settings,
    plain: &mut Option<Plain>,
) -> Result<Box<dyn Method>, Error> {
    if let Some(incumbents) = aim.incumbents() {
        return Ok(Box::new(branch_and_bound::BranchAndBound::new(subject, incumbents, settings)));
    }
    let plain = Plain::cached(plain, &subject.matrix, settings)?;
    Ok(Box::new(plain.search(subject, settings, aim.is_listing())))
}

/// Says why, if the settings ask for two things that don't go together.
pub(crate) fn check_settings(settings: &Settings, aim: &Aim) -> Result<(), Error> {
    let (on_links, on_sat) = (is_fixed(settings), settings.engine == Engine::Sat);
    let why = if on_sat && !cfg!(feature = "sat") {
        "this build has no SAT engine: it needs the `sat` feature"
    } else if on_sat && (on_links || needs_bits(settings)) {
        "the SAT engine takes no method, branching rule or look-ahead"
    } else if settings.branching == Branching::First && settings.engine == Engine::Bits {
        "only the links engine branches on the first item"
    } else if on_links && needs_bits(settings) {
        "this method, branching rule, look-ahead or batching needs the bits engine"
    } else if settings.method.needs_no_engine() && (on_links || settings.engine != Engine::Auto) {
        "this method is an engine of its own"
    } else if settings.method == Forced::Memo && !matches!(aim, Aim::Count) {
        "the memo only counts; the sweep can list solutions too"
    } else if settings.method == Forced::InclusionExclusion && !matches!(aim, Aim::Count) {
        "inclusion and exclusion only counts"
    } else if settings.method == Forced::Decomposition && aim.is_listing() {
        "a tree decomposition only counts and optimises; the sweep can list solutions too"
    } else {
        return Ok(());
    };
    Err(Error::Declined(why.into()))
}

/// Says why, if the settings force a method that does not take the problem's amounts or repeats.
pub(crate) fn check_amounts(settings: &Settings, problem: &Problem) -> Result<(), Error> {
    let declines = settings.engine == Engine::Bits
        || needs_bits(settings)
        || matches!(settings.method, Forced::Decomposition | Forced::InclusionExclusion);
    if declines && (problem.has_repeats() || problem.has_amounts()) {
        let why = "this engine, method or rule takes no amounts or repeats; links, the sweep and clause learning do";
        return Err(Error::Declined(why.into()));
    }
    Ok(())
}

fn needs_bits(settings: &Settings) -> bool {
    settings.method == Forced::Memo
        || settings.look_ahead == Some(true)
        || settings.batches == Some(true)
        || !matches!(settings.branching, Branching::Auto | Branching::Fewest | Branching::First)
}

/// Whether the settings leave the choice of engine and method to the planner.
pub(crate) fn is_free(settings: &Settings) -> bool {
    (settings.method, settings.engine) == (Forced::Auto, Engine::Auto) && !needs_bits(settings) && !is_fixed(settings)
}

impl Settings {
    /// Whether the planner may use symmetry: if that is forced, or if no engine or method is.
    pub fn allows_symmetry(&self) -> bool {
        self.symmetry.unwrap_or_else(|| is_free(self))
    }
}

/// Whether the settings ask for plain dancing links, which leaves nothing to plan.
pub(super) fn is_fixed(settings: &Settings) -> bool {
    settings.engine == Engine::Links || settings.branching == Branching::First
}

/// Whether the settings ask for something that the plain search is not, so that a race is prepared at once.
pub(super) fn starts_prepared(settings: &Settings) -> bool {
    settings.method == Forced::Memo
        || settings.method.needs_no_engine()
        || settings.engine == Engine::Sat
        || settings.preprocess == Some(true)
        || settings.parts == Some(true)
        || settings.symmetry == Some(true)
}
