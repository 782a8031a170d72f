//! Which engines and branching rules a problem's tree searches get.

use std::sync::Arc;

use super::tree_search::{SpareEngine, TreeSearch};
use super::{Methods, Preparation, needs_bits};
use crate::engine::Blueprint;
use crate::engine::bits::{Batching, Rule, Strategy, Tables, Unsuitable};
use crate::plan::{Method, Subject};
use crate::problem::matrix::Matrix;
use crate::{Branching, Engine, Error, Settings, Stop};

/// Look-ahead from an item with more options than this seldom finds anything that it wouldn't a level later.
const LOOK_AHEAD: u32 = 64;

/// The search that a count or a listing starts with. A solver keeps it, so that one set of tables and one engine serve
/// all its questions.
#[derive(Clone)]
pub(crate) struct Plain {
    pub blueprint: Blueprint,
    /// What its branching rule starts with, if that learns.
    pub(super) failure_weights: Arc<[u16]>,
    spare_engine: SpareEngine,
}

impl Plain {
    /// Bits, unless the matrix is so large and sparse that a node of links costs less.
    fn new(matrix: &Arc<Matrix>, settings: &Settings) -> Result<Self, Unsuitable> {
        let links = Self::links(matrix);
        let is_forced = settings.engine == Engine::Bits || needs_bits(settings);
        let tiles = (matrix.item_count() as u64 * matrix.option_count() as u64 / 512).min(matrix.entry_count() as u64);
        let is_sparse = || tiles > 10_000.max(links.blueprint.node_ticks()) || matrix.size() > 1 << 21;
        let blueprint = if settings.branching == Branching::First {
            Blueprint::LinksInOrder(matrix.clone())
        } else if matches!(settings.engine, Engine::Links | Engine::Sat) || !is_forced && is_sparse() {
            return Ok(links);
        } else {
            match Tables::new(matrix.clone(), settings) {
                Ok(tables) => Blueprint::Bits(Arc::new(tables), allowed_strategies(matrix, settings)[0]),
                // The user's own amounts were refused before. These are of a problem that the solver has made.
                Err(Unsuitable::Amounts) => return Ok(links),
                Err(why) if is_forced => return Err(why),
                Err(_) => return Ok(links),
            }
        };
        Ok(Self { blueprint, ..links })
    }

    /// The one in `cache`, which is made if there is none.
    pub fn cached<'a>(
        cache: &'a mut Option<Self>,
        matrix: &Arc<Matrix>,
        settings: &Settings,
    ) -> Result<&'a Self, Error> {
        let plain = cache.take().map_or_else(|| Self::new(matrix, settings), Ok).map_err(|why| match why {
            Unsuitable::ForMemory => Stop::Memory.into(),
            Unsuitable::ForBitsets | Unsuitable::Amounts => Error::Declined(why.to_string()),
        })?;
        Ok(cache.insert(plain))
    }

    pub(super) fn links(matrix: &Arc<Matrix>) -> Self {
        Self {
            blueprint: Blueprint::Links(matrix.clone()),
            failure_weights: Arc::default(),
            spare_engine: Arc::default(),
        }
    }

    pub(in crate::plan) fn or_links(matrix: &Arc<Matrix>, settings: &Settings) -> Self {
        Self::new(matrix, settings).unwrap_or_else(|_| Self::links(matrix))
    }

    pub(super) fn tables(&self) -> Option<&Arc<Tables>> {
        if let Blueprint::Bits(tables, _) = &self.blueprint { Some(tables) } else { None }
    }

    pub(super) fn strategy(&self) -> Option<Strategy> {
        if let Blueprint::Bits(_, strategy) = self.blueprint { Some(strategy) } else { None }
    }

    /// Changes how it branches, if it is on bits.
    pub(super) fn set_strategy(&mut self, strategy: Strategy) {
        if let Some(tables) = self.tables().filter(|_| self.strategy() != Some(strategy)) {
            self.blueprint = Blueprint::Bits(tables.clone(), strategy);
            self.spare_engine = Arc::default();
        }
    }

    /// About the memory of its tables, and of engines for a few rules.
    pub(in crate::plan) fn race_bytes(&self) -> usize {
        self.blueprint.shared_bytes() + 4 * self.blueprint.bytes()
    }

    pub(super) fn search(&self, subject: &Subject, settings: &Settings, listing: bool) -> TreeSearch {
        let mut search = TreeSearch::new(self.blueprint.clone(), subject, settings, listing);
        search.spare_engine = Some(self.spare_engine.clone());
        search.failure_weights = self.failure_weights.to_vec();
        search
    }
}

/// The strategies that the settings allow, plainest first.
pub(super) fn allowed_strategies(matrix: &Matrix, settings: &Settings) -> Vec<Strategy> {
    let needs = || matrix.bounds.iter().zip(&matrix.marked).filter(|(bounds, _)| bounds.min > 0);
    let marks_differ = needs().any(|(_, &marked)| marked) && needs().any(|(_, &marked)| !marked);
    let needs_differ = needs().any(|(bounds, _)| bounds.min > 1);
    // Each rule, the setting that forces it, and whether it is worth a try on this matrix.
    let rules = [
        (Rule::Fewest, Branching::Fewest, true),
        (Rule::Failures, Branching::Failures, true),
        (Rule::MarkedFirst, Branching::MarkedFirst, marks_differ),
        (Rule::MarkedLast, Branching::MarkedLast, marks_differ),
        (Rule::LeastNeed, Branching::LeastNeed, needs_differ),
    ];

    let mut strategies = Vec::new();
    for looks in [false, true].into_iter().filter(|&looks| settings.look_ahead.is_none_or(|forced| forced == looks)) {
        // A batch does not look ahead.
        let batching = match settings.batches {
            None if !looks => Batching::Sensibly,
            Some(true) => Batching::Always,
            _ => Batching::Never,
        };
        for (rule, branching, is_apt) in rules {
            let is_tried = !looks || settings.look_ahead.is_some() || matches!(rule, Rule::Fewest | Rule::Failures);
            if settings.branching == branching || settings.branching == Branching::Auto && is_apt && is_tried {
                strategies.push(Strategy { rule, look_ahead: if looks { LOOK_AHEAD } else { 0 }, batching });
            }
        }
    }
    strategies
}

/// The allowed strategies that there is memory for.
pub(super) fn strategies(on: &Preparation<'_>, tables: &Tables) -> Vec<Strategy> {
    let mut strategies = allowed_strategies(&on.subject.matrix, on.settings);
    strategies.truncate(on.settings.affordable_engines(tables.bytes(), tables.engine_bytes()));
    strategies
}

pub(super) fn tree_searches(on: &Preparation<'_>) -> Methods {
    let Some(plain) = &on.plain else { return Vec::new() };
    let mut blueprints = vec![plain.blueprint.clone()];
    if let Some(tables) = &on.tables {
        let on_bits = plain.tables().is_some();
        let others = strategies(on, tables).into_iter().filter(|&strategy| Some(strategy) != plain.strategy());
        blueprints.extend(others.map(|strategy| Blueprint::Bits(tables.clone(), strategy)));
        let links = Blueprint::Links(on.subject.matrix.clone());
        let allows_links = on.settings.engine == Engine::Auto && !needs_bits(on.settings);
        if on_bits && allows_links && tables.scan_ticks() > links.node_ticks() {
            blueprints.push(links);
        }
    }
    let search =
        |blueprint| Box::new(TreeSearch::new(blueprint, &on.subject, on.settings, on.lists())) as Box<dyn Method>;
    blueprints.into_iter().skip(usize::from(on.plain_is_running)).map(search).collect()
}
