//! Saving and splitting a search of the classes.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{ClassSearch, Search, Tally};
use crate::plan::{Method, Parts, Saved, Splitting};
use crate::problem::serial::digits;
use crate::symmetry::group::ActingGroup;
use crate::symmetry::label::Moves;
use crate::{Decision, Error, OptionId, Stop};

/// A node that is still to be searched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenNode {
    pub path: Vec<Decision>,
    /// Its rough share of the whole work.
    pub share: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leaf: Option<SavedLeaf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedLeaf {
    /// The item of which only one option of each orbit is searched, from 0.
    pub item: Option<u32>,
    /// Whether its solutions are listed and tested. If not, they are counted.
    pub tested: bool,
    pub state: Saved,
    /// The solutions that `state` has listed and that wait for their test.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untested: Vec<Vec<OptionId>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedGroup {
    /// For each generator, the options that it moves with their images.
    generators: Vec<Vec<(OptionId, OptionId)>>,
    #[serde(with = "digits")]
    order: BigUint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedClasses {
    tally: Tally,
    /// The group, if the planner found it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<SavedGroup>,
    #[serde(with = "digits")]
    count: BigUint,
    /// The next one last.
    open: Vec<OpenNode>,
}

impl SavedClasses {
    /// Its group, if it has one for a problem with this many options.
    pub(in crate::plan) fn group(&self, options: usize) -> Option<ActingGroup> {
        let SavedGroup { generators, order } = self.group.as_ref()?;
        let moves = |moves: &Vec<(OptionId, OptionId)>| moves.iter().map(|(own, image)| (own.0, image.0)).collect();
        ActingGroup::on_options(generators.iter().map(moves), options, order.clone())
    }

    pub(in crate::plan) fn has_unbegun_cases(&self) -> bool {
        !matches!(&self.open[..], [OpenNode { leaf: Some(_), .. }])
    }
}

impl Search {
    /// A piece of the leaf. Exactly one of its pieces must have the solutions that are untested.
    fn saved_at(&self, state: Saved, share: f64, has_untested: bool) -> OpenNode {
        let untested = self.untested.iter().filter(|_| has_untested).map(<[_]>::to_vec).collect();
        let leaf = Some(SavedLeaf { item: self.item, tested: self.is_tested, state, untested });
        OpenNode { path: self.open.path.clone(), share, leaf }
    }
}

impl ClassSearch {
    fn saved(&self, count: BigUint, open: Vec<OpenNode>) -> Saved {
        let ids = |moves: Moves| moves.into_iter().map(|(option, image)| (OptionId(option), OptionId(image))).collect();
        let group = self.group.option_moves().map(|generators| SavedGroup {
            generators: generators.into_iter().map(ids).collect(),
            order: self.group.whole.order.clone(),
        });
        Saved::Classes(Box::new(SavedClasses { tally: self.tally, group, count, open }))
    }

    pub(super) fn save_nodes(&self) -> Saved {
        if self.tally == Tally::Any {
            return Saved::Start;
        }
        let current = self.search.iter().map(|search| search.saved_at(search.race.save(), search.open.share, true));
        self.saved(self.count.clone(), self.open.iter().cloned().chain(current).collect())
    }

    pub(super) fn restore_nodes(&mut self, saved: &Saved) -> Result<(), Error> {
        let is_own = |saved: &SavedClasses| {
            saved.tally == self.tally && saved.group.is_some() == self.group.option_moves().is_some()
        };
        match saved {
            Saved::Classes(saved) if is_own(saved) => {
                self.count = saved.count.clone();
                self.open = saved.open.clone();
                self.search = None;
                Ok(())
            }
            _ => Err(Error::SavedWorkMismatch),
        }
    }

    pub(super) fn split_nodes(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        if self.tally == Tally::Any {
            return Ok(Vec::new());
        }
        let as_stop = |error| if let Error::Stopped(stop) = error { stop } else { Stop::Cancelled };
        let mut open = self.frontier(4 * splitting.parts, splitting.afresh, splitting.control).map_err(as_stop)?;
        let per_share = Some(self.ticks_per_share()).filter(|ticks| ticks.is_finite()).unwrap_or(1e15);
        if let Some(search) = self.search.as_ref().filter(|_| !splitting.afresh) {
            let left = (search.race.forecast().ticks / per_share).min(search.open.share).max(f64::MIN_POSITIVE);
            let all = left + open.iter().map(|own| own.share).sum::<f64>();
            let wanted = (splitting.parts as f64 * left / all).round() as usize;
            let can_split = wanted > 1 && search.count.is_none();
            let mut own = if can_split { search.race.split(Splitting { parts: wanted, ..splitting })? } else { vec![] };
            if own.is_empty() {
                own.push((search.race.save(), 1.0));
            }
            let ticks = own.iter().map(|part| part.1).sum::<f64>().max(1.0);
            let piece =
                |(place, (state, own)): (usize, (Saved, f64))| search.saved_at(state, left * own / ticks, place == 0);
            open.extend(own.into_iter().enumerate().map(piece));
        }
        let mut count = if splitting.afresh { BigUint::ZERO } else { self.count.clone() };
        let parts = crate::search::deal(open, |own| own.share, splitting.parts);
        let part = |open: Vec<OpenNode>| {
            let ticks = per_share * open.iter().map(|own| own.share).sum::<f64>();
            (self.saved(std::mem::take(&mut count), open), ticks)
        };
        // The first part carries the count, even if no node is left.
        let needed = parts.iter().take_while(|open| !open.is_empty()).count().max(1);
        Ok(parts.into_iter().take(needed).map(part).collect())
    }
}
