//! A tree search, with one engine and one branching rule. A team of threads does the work, and random probes make the
//! forecast.

use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use super::SearchRule;
use crate::engine::bits::Strategy;
use crate::engine::{Blueprint, Engine};
use crate::plan::{Effort, Forecast, Found, Loss, Method, Parts, Ration, Saved, Splitting, Stats, Subject};
use crate::search::{Backlog, Mean, OpenBranches, Prober, Team};
use crate::threads::lock;
use crate::{Error, Settings, Stop};

/// Engines that are kept between questions, or between cases.
pub(super) type SpareEngine = Arc<Mutex<Vec<Box<dyn Engine>>>>;

pub(super) struct TreeSearch {
    blueprint: Blueprint,
    subject: Subject,
    seed: u64,
    /// The most threads that are allowed and that there is memory for. Each has an engine of its own.
    most_threads: usize,
    /// Where the plain search finds its engine, and leaves it for the next question.
    pub spare_engine: Option<SpareEngine>,
    /// What it has to search, with shares that add up to 1, and the share of the whole tree which that is.
    roots: Backlog,
    scale: f64,
    is_restored: bool,
    /// The solutions outside the roots, and the failure weights to start from.
    counted: BigUint,
    pub failure_weights: Vec<u16>,
    team: Option<Team>,
    prober: Option<Prober>,
    /// The probes' estimates of the ticks and of the nodes below the roots.
    probed_ticks: Mean,
    probed_nodes: Mean,
    /// While a first solution is awaited: the ticks of probe turns that went into the search itself.
    searched_ticks: u64,
    /// The work of making engines, and of teams that are gone.
    past: Effort,
}

impl TreeSearch {
    pub fn new(blueprint: Blueprint, subject: &Subject, settings: &Settings, listing: bool) -> Self {
        let thread_bytes = blueprint.bytes().saturating_add(if listing { Found::BYTES } else { 0 });
        let most_threads = settings.affordable_engines(blueprint.shared_bytes(), thread_bytes);
        Self {
            most_threads: most_threads.min(settings.usable_threads()),
            blueprint,
            subject: subject.clone(),
            seed: settings.seed,
            spare_engine: None,
            roots: subject.whole_tree(),
            scale: 1.0,
            is_restored: false,
            counted: BigUint::ZERO,
            failure_weights: Vec::new(),
            team: None,
            prober: None,
            probed_ticks: Mean::default(),
            probed_nodes: Mean::default(),
            searched_ticks: 0,
            past: Effort::default(),
        }
    }

    fn new_engine(&self) -> Box<dyn Engine> {
        let spare = self.spare_engine.as_ref().and_then(|spare| lock(spare).pop());
        let mut engine = match (spare, &self.prober) {
            (Some(mut spare), _) => {
                spare.reset();
                spare
            }
            // What the probes have learnt then shapes the tree from its root.
            (None, Some(prober)) => prober.engine().fork(),
            (None, None) => self.blueprint.build(),
        };
        engine.set_failure_weights(&self.failure_weights);
        engine
    }

    fn team_effort(&self) -> Effort {
        self.team.as_ref().map_or_else(Effort::default, Team::effort)
    }

    /// The solutions that are counted, and the pieces that hold the others.
    fn open_work(&self) -> (BigUint, Vec<OpenBranches>) {
        let (solutions, open) = match &self.team {
            Some(team) => (team.solutions(), team.open_work()),
            None => (0, self.roots.branches().to_vec()),
        };
        (&self.counted + solutions, open.into_iter().map(|own| own.scaled(self.scale)).collect())
    }

    /// What a node costs the search, which has batches, against what it costs the probes, which have none.
    fn batch_factor(&self) -> f64 {
        // Batches halve the cost on a typical problem. A millisecond of search is as good a guide as that.
        const TYPICAL: f64 = 0.5;
        const TRUSTED_TICKS: f64 = 4e6;
        if !self.blueprint.batches() {
            return 1.0;
        }
        let Effort { ticks, nodes } = self.team_effort();
        let probed = self.probed_ticks.value / self.probed_nodes.value;
        let measured = (ticks as f64 / nodes as f64 / probed).clamp(0.1, 1.0);
        let trust = ticks as f64 / (ticks as f64 + TRUSTED_TICKS);
        if measured.is_nan() { TYPICAL } else { trust * measured + (1.0 - trust) * TYPICAL }
    }

    /// The ticks of all that it has to search: by probes at first, and more and more by the share that is finished.
    fn total_ticks(&self) -> Option<f64> {
        let probed = (self.probed_ticks.count > 0.0).then(|| self.probed_ticks.value * self.batch_factor());
        let Some(team) = &self.team else { return probed };
        let (spent, share) = (team.effort().ticks as f64, team.finished_share());
        let by_share = spent / share.max(1e-300);
        Some(match probed {
            None => by_share,
            Some(probed) if probed <= spent => by_share.min(3.0 * spent),
            // A harmonic mean, weighted by the share.
            Some(probed) => 1.0 / ((1.0 - share) / probed + share / by_share.min(3.0 * probed)),
        })
    }
}

impl Drop for TreeSearch {
    fn drop(&mut self) {
        if let Some((spare, team)) = self.spare_engine.as_ref().zip(self.team.take()) {
            lock(spare).push(team.into_engine());
        }
    }
}

impl Method for TreeSearch {
    fn name(&self) -> String {
        self.blueprint.name()
    }

    fn id(&self) -> String {
        match &self.blueprint {
            Blueprint::Links(_) => "links".into(),
            Blueprint::LinksInOrder(_) => "links/first".into(),
            Blueprint::Bits(_, Strategy { rule, look_ahead: 0, .. }) => format!("bits/{}", rule.words().0),
            Blueprint::Bits(_, Strategy { rule, .. }) => format!("bits/{}/look-ahead", rule.words().0),
        }
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Some(team) = &mut self.team else {
            // The plain search's engine may be left from an earlier question, which must not show in the ticks.
            self.past.ticks += if self.spare_engine.is_some() { 0 } else { self.blueprint.build_ticks() };
            self.team = Some(Team::new(self.new_engine(), self.roots.clone(), self.subject.reduction.clone()));
            return Ok(None);
        };
        Ok(team.run(ration).then(|| &self.counted + team.solutions()))
    }

    fn probe(&mut self, mut ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        // A first solution needs no forecast, only luck, and a search with another rule may have it. So half of the
        // time goes into the search itself, in stretches that don't depend on how the turns are paused.
        const STRETCH: u64 = 100_000;
        let probing_ticks = self.prober.as_ref().map_or(0, |prober| prober.effort().ticks);
        if self.roots.is_empty() || ration.found.is_some() && self.searched_ticks / STRETCH <= probing_ticks / STRETCH {
            let before = self.effort().ticks;
            let count = self.advance(ration.part(STRETCH - self.searched_ticks % STRETCH, 1))?;
            self.searched_ticks += self.effort().ticks - before;
            return Ok(count);
        }
        let learns = self.learns_from_dead_ends();
        let Some(prober) = &mut self.prober else {
            self.past.ticks += self.blueprint.build_ticks();
            let (engine, reduction) = (self.blueprint.build(), self.subject.reduction.clone());
            self.prober = Some(Prober::new(engine, self.roots.clone(), reduction, self.seed));
            return Ok(None);
        };
        let most = if ration.found.is_some() { STRETCH - probing_ticks % STRETCH } else { u64::MAX };
        let until = probing_ticks + ration.ticks.min(most);
        while prober.effort().ticks < until && !ration.found.as_ref().is_some_and(|found| found.is_full()) {
            // The subtree that is searched at the end of a probe should cost a few times the way down to it.
            let aim = 10 * self.blueprint.node_ticks() + prober.effort().ticks / 128;
            let ticks = &mut self.probed_ticks;
            let max_weight = if ticks.count < 2.0 { f64::INFINITY } else { ticks.value / aim as f64 };
            if let Some(probe) = prober.run(until, max_weight, 16 * aim, ration.found.as_deref_mut()) {
                // A rule that learns changes the tree, so old probes count for less and less.
                if learns && ticks.count >= 64.0 + (prober.effort().ticks / aim) as f64 {
                    ticks.fade();
                    self.probed_nodes.fade();
                }
                ticks.add(probe.ticks);
                self.probed_nodes.add(probe.nodes);
            }
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        self.past + self.team_effort() + self.prober.iter().map(Prober::effort).sum()
    }

    fn forecast(&self) -> Forecast {
        let Some(total) = self.total_ticks() else { return Forecast::UNKNOWN };
        let (spent, probes) = (self.team_effort().ticks as f64, self.probed_ticks);
        // Probes miss the rare large subtrees, so a few of them tend to say too little, and a handful far too little.
        let fewness = 12.0 / probes.count;
        let error = 2.0 * probes.standard_error() / probes.value + fewness + fewness * fewness * fewness;
        // A rule that learns fits itself to the very paths that were probed.
        let error = error + if self.learns_from_dead_ends() { 0.3 } else { 0.0 };
        Forecast {
            ticks: (total - spent).max(spent / 50.0),
            error_factor: if error.is_nan() { f64::INFINITY } else { 1.0 + error },
            speedup: self.most_threads as f64,
        }
    }

    fn learns_from_dead_ends(&self) -> bool {
        matches!(&self.blueprint, Blueprint::Bits(_, strategy) if strategy.rule.learns())
    }

    fn search_rule(&self) -> Option<SearchRule> {
        let strategy = if let Blueprint::Bits(_, strategy) = self.blueprint { Some(strategy) } else { None };
        let engine = self.team.as_ref().map(Team::engine).or(self.prober.as_ref().map(Prober::engine));
        // A reduced problem numbers its items in another way.
        let weights = engine.filter(|_| self.subject.reduction.is_none()).map(|engine| engine.failure_weights());
        Some(SearchRule { strategy, failure_weights: weights.unwrap_or_default() })
    }

    /// Each thread must be worth making an engine for.
    fn threads(&self, offered: usize) -> usize {
        let affordable = 1 + self.team_effort().ticks / (4 * self.blueprint.build_ticks()).max(1_000_000);
        affordable.min(offered.min(self.most_threads) as u64) as usize
    }

    fn solutions(&self) -> u64 {
        u64::try_from(&self.counted + self.team.as_ref().map_or(0, Team::solutions)).unwrap_or(u64::MAX)
    }

    fn report(&self, stats: &mut Stats) {
        let Some(team) = &self.team else { return };
        let forced = self.subject.reduction.as_ref().map_or(0, |reduction| reduction.taken.len());
        stats.profile = std::iter::repeat_n(0, forced).chain(team.profile()).collect();
        stats.threads = team.size();
        stats.planning_ticks += self.effort().ticks - team.effort().ticks;
    }

    fn save(&self) -> Saved {
        if self.team.is_none() && !self.is_restored {
            return Saved::Start;
        }
        let (count, open) = self.open_work();
        let weights =
            self.team.as_ref().map_or_else(|| self.failure_weights.clone(), |team| team.engine().failure_weights());
        self.subject.save_tree(self.id(), count, &open, weights)
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let (tree, open) = self.subject.restore_tree(saved)?;
        let scale = open.share().clamp(f64::MIN_POSITIVE, 1.0);
        self.roots = Backlog::new(open.branches().iter().map(|own| own.clone().scaled(1.0 / scale)).collect());
        self.probed_ticks.scale(scale / self.scale);
        self.probed_nodes.scale(scale / self.scale);
        self.scale = scale;
        self.is_restored = true;
        self.counted = tree.count.clone();
        self.failure_weights.clone_from(&tree.failure_weights);
        self.prober.iter_mut().for_each(|prober| prober.turn_to(self.roots.clone()));
        self.past += self.team.take().iter().map(Team::effort).sum();
        Ok(())
    }

    fn loss_if_moved(&self) -> Loss {
        Loss::Little
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        let engine = self.team.as_ref().map_or_else(|| self.new_engine(), |team| team.engine().fork());
        self.subject.split_tree(self.id(), &*engine, self.open_work(), splitting)
    }
}
