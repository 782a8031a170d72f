//! What a reduction did, and the translation between the smaller problem and the original.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Reason;
use crate::{Decision, OptionId};

/// One thing that a reduction did.
///
/// Saved work is translated by these steps. A step that loses solutions, as keeping one option of an orbit or dropping
/// a dominated one would, needs a variant of its own, for which [`Reduction::reader`] has no reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReductionStep {
    /// The option is in every solution.
    Forced(OptionId, Reason),
    /// The option is in no solution.
    Dropped(OptionId, Reason),
    /// The item was left out, since it repeats another.
    ImpliedItem(u32),
    /// The item's upper bound was lifted, since another item implies it, or its bounds and amounts were tightened.
    ImpliedBound(u32),
}

/// What a decision about the original problem says of the reduced one.
pub(crate) enum Reading {
    Means(Decision),
    AlwaysTrue,
    NeverTrue,
}

/// The way from a reduced problem back to the original.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reduction {
    /// For each option of the reduced problem, its id in the original, ascending.
    pub origins: Vec<OptionId>,
    /// The options that were forced.
    pub taken: Vec<OptionId>,
    /// All steps in order. They are not stored, and an independent part has none.
    #[serde(skip)]
    pub steps: Vec<ReductionStep>,
}

impl Reduction {
    /// Makes the solution that fills `options` from `start` on a solution of the original.
    pub fn lift(&self, options: &mut Vec<OptionId>, start: usize) {
        options[start..].iter_mut().for_each(|option| *option = self.origins[option.index()]);
        options.extend(&self.taken);
    }

    /// A function that reads decisions about the original. It gives `None` where the steps don't say what one means.
    pub fn reader(&self) -> impl Fn(Decision) -> Option<Reading> {
        let fate = |step: &ReductionStep| match *step {
            ReductionStep::Forced(option, _) => Some((option, Decision::Take(option))),
            ReductionStep::Dropped(option, _) => Some((option, Decision::Ban(option))),
            ReductionStep::ImpliedItem(_) | ReductionStep::ImpliedBound(_) => None,
        };
        let fates: FxHashMap<OptionId, Decision> = self.steps.iter().filter_map(fate).collect();
        move |decision| match self.origins.binary_search(&decision.option()) {
            Ok(own) => Some(Reading::Means(decision.about(OptionId::new(own)))),
            Err(_) if *fates.get(&decision.option())? == decision => Some(Reading::AlwaysTrue),
            Err(_) => Some(Reading::NeverTrue),
        }
    }

    /// How many options arithmetic has dropped. A search would find out about each only deep in its tree.
    pub fn dropped_by_arithmetic(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, ReductionStep::Dropped(_, Reason::Arithmetic))).count()
    }

    /// A sentence on what the reduction did beyond the caller's decisions, if it did anything.
    pub fn summary(&self) -> Option<String> {
        let (mut forced, mut dropped, mut implied) = (0, 0, 0);
        for step in &self.steps {
            match step {
                ReductionStep::Forced(_, Reason::Decided) | ReductionStep::Dropped(_, Reason::Decided) => {}
                ReductionStep::Forced(..) => forced += 1,
                ReductionStep::Dropped(..) => dropped += 1,
                ReductionStep::ImpliedItem(_) | ReductionStep::ImpliedBound(_) => implied += 1,
            }
        }
        let left = self.origins.len();
        let share = match self.dropped_by_arithmetic() {
            0 => String::new(),
            options => format!(" ({options} by arithmetic)"),
        };
        (forced + dropped + implied > 0).then(|| {
            format!("preprocessing left {left} of the options: {forced} forced, {dropped} dropped{share}; implied bounds: {implied}")
        })
    }
}
