//! A tree search as an entrant: a team does the work, and random probes make the forecast.

use super::{Entrant, Forecast, Outcome, Stats, Subject};
use crate::Settings;
use crate::engine::bits::Rule;
use crate::engine::{Blueprint, Engine};
use crate::search::{Effort, Found, Mean, Prober, Ration, Team};

pub(super) struct Searcher {
    pub blueprint: Blueprint,
    pub subject: Subject,
    seed: u64,
    /// The most threads that there is memory for. Each has an engine of its own.
    most_threads: usize,
    pub team: Option<Team>,
    prober: Option<Prober>,
    /// The probes' estimates of the ticks of the whole tree.
    probes: Mean,
    /// And of its nodes.
    nodes: Mean,
    /// The ticks that making engines has cost.
    setup: u64,
}

impl Searcher {
    pub fn new(blueprint: Blueprint, subject: &Subject, settings: &Settings, listing: bool) -> Self {
        let thread_bytes = blueprint.bytes().saturating_add(if listing { Found::BYTES } else { 0 });
        Self {
            most_threads: settings.affordable_engines(blueprint.shared_bytes(), thread_bytes),
            blueprint,
            subject: subject.clone(),
            seed: settings.seed,
            team: None,
            prober: None,
            probes: Mean::default(),
            nodes: Mean::default(),
            setup: 0,
        }
    }

    /// The same, ready to search with an engine that is as good as new.
    pub fn with_engine(mut self, engine: Box<dyn Engine>) -> Self {
        self.team = Some(Team::new(engine, &self.subject.job, self.subject.lift.clone()));
        self
    }

    fn learns(&self) -> bool {
        matches!(&self.blueprint, Blueprint::Bits(_, strategy) if strategy.rule.learns())
    }

    /// What a node costs the search, which has batches, against what it costs the probes, which have none.
    fn batch_factor(&self) -> f64 {
        if !self.blueprint.batches() {
            return 1.0;
        }
        let Effort { ticks, nodes } = self.team.as_ref().map_or_else(Effort::default, Team::own_effort);
        let measured = (ticks as f64 / nodes as f64 / (self.probes.value / self.nodes.value)).clamp(0.1, 1.0);
        let trust = ticks as f64 / (ticks as f64 + 4e6);
        if measured.is_nan() { 0.5 } else { trust * measured + (1.0 - trust) * 0.5 }
    }

    /// The ticks of the whole tree: by probes at first, and more and more by the share that is finished.
    fn total(&self) -> Option<f64> {
        let probed = (self.probes.count > 0.0).then(|| self.probes.value * self.batch_factor());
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

impl Entrant for Searcher {
    fn name(&self) -> String {
        let strategy = match &self.blueprint {
            Blueprint::Links(_) => return "links, fewest options first".into(),
            Blueprint::LinksInOrder(_) => return "links, first item".into(),
            Blueprint::Bits(_, strategy) => strategy,
        };
        let rule = match strategy.rule {
            Rule::Fewest => "fewest options first",
            Rule::MarkedFirst => "marked items first",
            Rule::MarkedLast => "marked items last",
            Rule::LeastNeed => "items that need few options first",
            Rule::Failures => "items weighted by failures",
        };
        format!("bits, {rule}{}", if strategy.look_ahead > 0 { ", with look-ahead" } else { "" })
    }

    fn run(&mut self, ration: Ration<'_>) -> Outcome {
        let team = self.team.get_or_insert_with(|| {
            // What the probes have learnt then shapes the tree from its root.
            let engine = self.prober.as_ref().map_or_else(|| self.blueprint.build(), |prober| prober.engine().fork());
            self.setup += self.blueprint.build_ticks();
            Team::new(engine, &self.subject.job, self.subject.lift.clone())
        });
        if team.run(ration) { Outcome::Finished(team.count()) } else { Outcome::Paused }
    }

    fn scout(&mut self, mut ration: Ration<'_>, turn: u32) -> Outcome {
        // A first solution needs no forecast, only luck, and a search with another rule may have it.
        if ration.found.is_some() && turn % 2 == 1 {
            return self.run(ration);
        }
        if self.prober.is_none() {
            self.setup += self.blueprint.build_ticks();
            self.prober =
                Some(Prober::new(self.blueprint.build(), &self.subject.job, self.subject.lift.clone(), self.seed));
            return Outcome::Paused;
        }
        let learns = self.learns();
        let Some(prober) = &mut self.prober else { return Outcome::Paused };
        let until = prober.effort().ticks + ration.ticks;
        while prober.effort().ticks < until && !ration.found.as_ref().is_some_and(|found| found.is_full()) {
            // The subtree searched at the end of a probe should cost a few times the way down to it.
            let aim = 10 * self.blueprint.node_ticks() + prober.effort().ticks / 128;
            let max_weight = if self.probes.count < 2.0 { f64::INFINITY } else { self.probes.value / aim as f64 };
            if let Some(probe) = prober.run(until, max_weight, 16 * aim, ration.found.as_deref_mut()) {
                if learns && self.probes.count >= 64.0 + (prober.effort().ticks / aim) as f64 {
                    self.probes.fade();
                    self.nodes.fade();
                }
                self.probes.add(probe.ticks);
                self.nodes.add(probe.nodes);
            }
        }
        Outcome::Paused
    }

    fn effort(&self) -> Effort {
        let parts = [self.team.as_ref().map(Team::effort), self.prober.as_ref().map(Prober::effort)];
        parts.into_iter().flatten().sum::<Effort>() + Effort { ticks: self.setup, nodes: 0 }
    }

    fn forecast(&self) -> Forecast {
        let Some(total) = self.total() else { return Forecast::UNKNOWN };
        let spent = self.team.as_ref().map_or(0, |team| team.effort().ticks) as f64;
        // Probes miss the rare large subtrees, so a few of them tend to say too little, and a handful far too little.
        let fewness = 12.0 / self.probes.count;
        let error = 2.0 * self.probes.standard_error() / self.probes.value + fewness + fewness * fewness * fewness;
        // A rule that learns fits itself to the very paths that were probed.
        let error = error + if self.learns() { 0.3 } else { 0.0 };
        Forecast {
            ticks: (total - spent).max(spent / 50.0),
            doubt: if error.is_nan() { f64::INFINITY } else { 1.0 + error },
        }
    }

    fn best_threads(&self, offered: usize) -> usize {
        offered.min(self.most_threads)
    }

    fn threads(&self, offered: usize) -> usize {
        let spent = self.team.as_ref().map_or(0, |team| team.effort().ticks);
        let affordable = 1 + spent / (4 * self.blueprint.build_ticks()).max(1_000_000);
        affordable.min(self.best_threads(offered) as u64) as usize
    }

    fn solutions(&self) -> u64 {
        self.team.as_ref().map_or(0, Team::solutions)
    }

    fn report(&self, stats: &mut Stats) {
        if let Some(team) = &self.team {
            stats.profile = team.profile();
            stats.threads = team.size();
            let taken = self.subject.lift.as_ref().map_or(0, |lift| lift.taken.len());
            stats.profile.splice(0..0, std::iter::repeat_n(0, taken));
            stats.planning_ticks = stats.ticks - team.effort().ticks;
        }
    }

    fn retire(self: Box<Self>) -> Option<Box<dyn Engine>> {
        self.team.map(Team::disband)
    }
}
