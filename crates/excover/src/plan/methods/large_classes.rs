//! Counting through the classes under a large group that was found, as a rival of splitting.
//!
//! Splitting weights orbits only at an item that is covered once. At any other it relies on merges, which count the
//! regular graphs at once and never finish the twofold triple systems. The tree of classes is the other way round, and
//! neither can foresee its end, so they race.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::cases::CaseContext;
use super::classes::{ClassSearch, Tally};
use crate::plan::{Effort, Forecast, Loss, Method, Parts, Ration, Saved, Splitting, Stats};
use crate::symmetry::group::ActingGroup;
use crate::symmetry::label::Labeler;
use crate::{Error, Stop};

/// A node of the tree takes about this many ticks for each option and each pair of generators.
const NODE_TICKS: u64 = 8;
/// A group whose nodes would take longer than this, 10 ms, is left to splitting.
const LONGEST_NODE: u64 = 30_000_000;
/// It is taken to need this many times as long as it has had, as splitting is.
const MULTIPLE: f64 = 2.0;

/// Where the method that finds the group leaves it for this one.
#[derive(Clone, Default)]
pub(super) struct FoundGroup(Arc<OnceLock<ActingGroup>>);

impl FoundGroup {
    /// Takes the group of a labeller that has stopped, if it is whole and of use.
    pub fn offer(&self, labeler: &Labeler, options: usize) {
        let is_wanted = Arc::strong_count(&self.0) > 1 && labeler.is_finished();
        if is_wanted && node_ticks(labeler.generators.len(), options) <= LONGEST_NODE {
            let group = ActingGroup::on_options(labeler.option_moves(), options, labeler.group_order());
            _ = self.0.set(group.expect("the generators move the problem's options"));
        }
    }
}

fn node_ticks(generators: usize, options: usize) -> u64 {
    (generators as u64).saturating_pow(2).saturating_mul(NODE_TICKS * options as u64)
}

pub(super) struct LargeClasses {
    context: CaseContext,
    found: FoundGroup,
    search: Option<ClassSearch>,
}

impl LargeClasses {
    pub fn new(context: CaseContext, found: FoundGroup) -> Self {
        Self { context, found, search: None }
    }

    fn search_with(&self, group: ActingGroup) -> ClassSearch {
        let CaseContext { subject, settings, shared_search, .. } = &self.context;
        ClassSearch::new(subject, group, Tally::Solutions, shared_search.clone(), settings)
    }
}

impl Method for LargeClasses {
    fn name(&self) -> String {
        self.search.as_ref().map_or_else(|| "symmetry".into(), Method::name).replacen(
            "symmetry",
            "symmetry, by classes",
            1,
        )
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        if let Some(search) = &mut self.search {
            return search.advance(ration);
        }
        let group = self.found.0.get().ok_or_else(|| Error::Declined("no large group was found".into()))?;
        self.search = Some(self.search_with(group.clone()).with_short_tests());
        Ok(None)
    }

    fn effort(&self) -> Effort {
        self.search.iter().map(Method::effort).sum()
    }

    fn forecast(&self) -> Forecast {
        let first_nodes = match self.found.0.get() {
            Some(group) => 16 * node_ticks(group.whole.generators.len(), group.whole.points),
            None if self.search.is_some() => 0,
            None => return Forecast::UNKNOWN,
        };
        let ticks = MULTIPLE * self.effort().ticks.max(first_nodes) as f64;
        Forecast { speedup: self.context.settings.usable_threads() as f64, ..Forecast::new(ticks, 1.0) }
    }

    /// It gets no probes, and works only when it leads.
    fn probe_share(&self) -> Option<f64> {
        Some(0.0)
    }

    fn setup_ticks(&self) -> u64 {
        1
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn report(&self, stats: &mut Stats) {
        self.search.iter().for_each(|search| search.report(stats));
    }

    fn save(&self) -> Saved {
        self.search.as_ref().map_or(Saved::Start, Method::save)
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let Saved::Classes(classes) = saved else { return Err(Error::SavedWorkMismatch) };
        let group = classes.group(self.context.subject.matrix.option_count());
        let mut search = self.search_with(group.ok_or(Error::SavedWorkMismatch)?);
        search.restore(saved)?;
        self.search = Some(search);
        Ok(())
    }

    fn loss_if_moved(&self) -> Loss {
        self.search.as_ref().map_or(Loss::Everything, Method::loss_if_moved)
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        self.search.as_ref().map_or(Ok(Vec::new()), |search| search.split(splitting))
    }
}
