//! How each kind of entrant says where it stands, goes on from there, and is cut into parts.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::bookmark::{Bookmark, Place, Residue, Tree};
use super::memoizer::Memoizer;
use super::product::{Part, Product, product};
use super::searcher::Searcher;
use super::sweeper::{Stage, Sweeper};
use super::{Entrant, Forecast, Outcome, Stats, Subject};
use crate::count::Order;
use crate::count::sweep::Sweep;
use crate::engine::Engine;
use crate::reduce::Reading;
use crate::search::{Backlog, Cutting, Effort, Fan, Ration, Team, cut};
use crate::{Decision, OptionId, Settings, Stop};

/// Places that together stand for one, each with its estimated ticks.
pub(super) type Parts = Vec<(Place, f64)>;

pub(crate) trait Resumable {
    /// Where it stands, if it has anything to keep.
    fn place(&self) -> Option<Place> {
        None
    }

    /// Before its first turn: takes over a tree that is partly searched, if it can.
    fn inherit(&mut self, _tree: &Tree) -> bool {
        false
    }

    /// Whether it is a plain search, which loses nothing when it is moved or cut.
    fn is_divisible(&self) -> bool {
        false
    }

    /// Its open work in parts, or none if it can't be cut.
    fn cut(&self, _order: Cutting<'_>) -> Result<Parts, Stop> {
        Ok(Vec::new())
    }
}

fn about(decision: Decision, option: OptionId) -> Reading {
    Reading::Means(if matches!(decision, Decision::Take(_)) { Decision::Take(option) } else { Decision::Ban(option) })
}

impl Subject {
    /// Pieces of this subject's tree by the user's ids, without what the job says anyway.
    fn raise(&self, fans: &[Fan]) -> Vec<Fan> {
        let job: FxHashSet<&Decision> = self.job.iter().collect();
        let read = |decision: Decision| match &self.lift {
            _ if job.contains(&decision) => Reading::AlwaysTrue,
            Some(lift) => about(decision, lift.origins[decision.option().index()]),
            None => Reading::Means(decision),
        };
        fans.iter().map(|fan| fan.translated(read)).filter(|fan| fan.len() > 0).collect()
    }

    /// The reverse. An option that preprocessing left out is in every solution or in none.
    fn lower(&self, fans: &[Fan]) -> Backlog {
        let reader = self.lift.as_ref().map(|reduction| reduction.reader());
        let read = |decision| match &reader {
            Some(read) => read(decision).unwrap_or(Reading::NeverTrue),
            None => Reading::Means(decision),
        };
        Backlog::new(fans.iter().map(|fan| fan.translated(read).below(&self.job)).collect())
    }

    /// Cuts what is open of this subject's tree. The first part keeps what is counted.
    fn cut(
        &self,
        method: String,
        engine: &dyn Engine,
        begun: Option<(BigUint, Vec<Fan>)>,
        order: Cutting<'_>,
    ) -> Result<Parts, Stop> {
        let whole = || (BigUint::ZERO, vec![Fan::single((self.job.clone(), 1.0))]);
        let (mut count, open) = begun.filter(|_| !order.afresh).unwrap_or_else(whole);
        let place = |(fans, size): (Vec<Fan>, f64)| {
            let (count, open) = (std::mem::take(&mut count), self.raise(&fans));
            (
                Place::Tree(Tree { method: method.clone(), count, ticks: 0, open, lessons: engine.failure_weights() }),
                size,
            )
        };
        Ok(cut(engine, &self.matrix, open, order)?.into_iter().map(place).collect())
    }
}

impl Resumable for Searcher {
    fn place(&self) -> Option<Place> {
        let team = self.team.as_ref()?;
        let (open, lessons) = (self.subject.raise(&team.open_work()), team.engine().failure_weights());
        Some(Place::Tree(Tree { method: self.name(), count: team.count(), ticks: team.effort().ticks, open, lessons }))
    }

    fn inherit(&mut self, tree: &Tree) -> bool {
        let mut engine = self.team.take().map_or_else(|| self.blueprint.build(), Team::disband);
        engine.set_failure_weights(&tree.lessons);
        let (open, finished) = (self.subject.lower(&tree.open), (tree.count.clone(), tree.ticks));
        self.team = Some(Team::resumed(engine, open, self.subject.lift.clone(), finished));
        true
    }

    fn is_divisible(&self) -> bool {
        true
    }

    fn cut(&self, order: Cutting<'_>) -> Result<Parts, Stop> {
        match &self.team {
            Some(team) => self.subject.cut(self.name(), team.engine(), Some((team.count(), team.open_work())), order),
            None => self.subject.cut(self.name(), &*self.blueprint.build(), None, order),
        }
    }
}

impl Resumable for Memoizer {
    fn place(&self) -> Option<Place> {
        let (count, open) = self.memo.open_work();
        Some(Place::Tree(Tree {
            method: self.name(),
            count,
            ticks: self.effort().ticks,
            open: self.subject.raise(&open),
            lessons: Vec::new(),
        }))
    }

    fn inherit(&mut self, tree: &Tree) -> bool {
        self.memo.inherit(tree.count.clone(), self.subject.lower(&tree.open));
        true
    }

    fn cut(&self, order: Cutting<'_>) -> Result<Parts, Stop> {
        let mut parts = self.subject.cut(self.name(), &*self.memo.engine(), Some(self.memo.open_work()), order)?;
        // The estimates are for a search without a memo.
        let most = self.forecast().ticks;
        parts.iter_mut().for_each(|part| part.1 = part.1.min(most));
        Ok(parts)
    }
}

#[cfg(feature = "sat")]
impl Resumable for super::satisfier::Satisfier {}

impl Sweeper {
    fn residue(&self) -> Residue {
        Residue::new(&self.reduced.matrix, &self.reduced.reduction)
    }

    fn diagram_after(&self, last: Vec<OptionId>, listed: u64) -> Place {
        let order = self.order.as_ref().map(Order::save).unwrap_or_default();
        Place::Diagram { problem: self.residue(), order, last, listed }
    }
}

impl Resumable for Sweeper {
    fn place(&self) -> Option<Place> {
        match &self.stage {
            Stage::Sweeping(sweep) => sweep.save().map(|sweep| Place::Sweep { problem: self.residue(), sweep }),
            Stage::Listing(paths, _) if self.listed > 0 => Some(self.diagram_after(paths.last().to_vec(), self.listed)),
            _ => None,
        }
    }
}

/// A sweep that makes its diagram again, and then lists from where an earlier run left off.
struct Relister {
    sweeper: Sweeper,
    /// Until the diagram is made: the last solution listed, and how many were.
    after: Option<(Vec<OptionId>, u64)>,
}

impl Entrant for Relister {
    fn name(&self) -> String {
        self.sweeper.name()
    }

    fn run(&mut self, mut ration: Ration<'_>) -> Outcome {
        ration.found = ration.found.filter(|_| self.after.is_none());
        let outcome = self.sweeper.run(ration);
        if let Stage::Listing(paths, _) = &mut self.sweeper.stage
            && let Some((last, listed)) = self.after.take()
        {
            self.sweeper.listed = listed;
            if !paths.skip_past(&last) {
                return Outcome::Withdrawn(super::resume::MISFIT.into());
            }
        }
        outcome
    }

    fn effort(&self) -> Effort {
        self.sweeper.effort()
    }

    fn forecast(&self) -> Forecast {
        self.sweeper.forecast()
    }

    fn best_threads(&self, offered: usize) -> usize {
        self.sweeper.best_threads(offered)
    }

    fn report(&self, stats: &mut Stats) {
        self.sweeper.report(stats);
    }
}

impl Resumable for Relister {
    fn place(&self) -> Option<Place> {
        let Some((last, listed)) = self.after.clone() else { return self.sweeper.place() };
        Some(self.sweeper.diagram_after(last, listed))
    }
}

impl Product {
    fn under_way(&self) -> impl Iterator<Item = &Part> {
        self.current.iter().chain(&self.started)
    }

    /// The one part that is unfinished, if all others are counted.
    fn last_part(&self) -> Option<&Part> {
        let alone = self.solution.is_none() && self.waiting.is_empty() && self.under_way().count() == 1;
        self.under_way().next().filter(|_| alone)
    }
}

fn residue_of(part: &Part) -> Residue {
    let subject = &part.race.subject;
    Residue::new(&subject.matrix, subject.lift.as_ref().expect("a part has a lift"))
}

impl Resumable for Product {
    fn place(&self) -> Option<Place> {
        let waiting =
            self.waiting.iter().rev().map(|part| (Residue::new(&part.matrix, &part.reduction), Bookmark::default()));
        let parts = self.under_way().map(|part| (residue_of(part), part.race.bookmark())).chain(waiting);
        self.solution.is_none().then(|| Place::Product { factor: product(self.counts.clone()), parts: parts.collect() })
    }

    fn is_divisible(&self) -> bool {
        self.last_part().is_some_and(|part| part.race.is_divisible())
    }

    fn cut(&self, order: Cutting<'_>) -> Result<Parts, Stop> {
        let Some(part) = self.last_part() else { return Ok(Vec::new()) };
        let (factor, residue) = (product(self.counts.clone()), residue_of(part));
        let place =
            |(own, size)| (Place::Product { factor: factor.clone(), parts: vec![(residue.clone(), own)] }, size);
        Ok(part.race.cut(order)?.into_iter().map(place).collect())
    }
}

/// The entrant for a place that holds its own problem, unless the place is at odds with itself.
pub(super) fn restore(place: &Place, settings: &Settings) -> Option<Box<dyn Entrant>> {
    match place {
        Place::Sweep { problem, sweep } => {
            let (reduced, memory) = (problem.reduced(), super::field::memory_each(settings));
            let mut sweeper = Sweeper::new(&reduced, memory, false);
            sweeper.stage = Stage::Sweeping(Box::new(Sweep::restore(reduced.matrix, sweep, memory)?));
            Some(Box::new(sweeper))
        }
        Place::Diagram { problem, order, last, listed } => {
            let mut sweeper = Sweeper::new(&problem.reduced(), settings.memory, true);
            sweeper.order = Some(Order::restore(&sweeper.reduced.matrix, order)?);
            Some(Box::new(Relister { sweeper, after: Some((last.clone(), *listed)) }))
        }
        Place::Product { factor, parts } => {
            let mut product = Product::new(parts.iter().map(|part| part.0.reduced()).collect(), &[], settings, false);
            product.counts.push(factor.clone());
            let begun = parts.iter().rposition(|part| part.1 != Bookmark::default()).map_or(0, |last| last + 1);
            for (_, bookmark) in &parts[..begun] {
                let mut part = product.start_part()?;
                part.race.resume(bookmark)?;
                part.until += part.race.effort().ticks;
                product.started.push_back(part);
            }
            Some(Box::new(product))
        }
        Place::Start | Place::Tree(_) | Place::Finished(_) => None,
    }
}

/// The heir of a question that is answered.
pub(super) struct Answered(pub BigUint);

impl Entrant for Answered {
    fn name(&self) -> String {
        "none".into()
    }

    fn run(&mut self, _: Ration<'_>) -> Outcome {
        Outcome::Finished(self.0.clone())
    }

    fn effort(&self) -> Effort {
        Effort::default()
    }

    fn forecast(&self) -> Forecast {
        Forecast { ticks: 0.0, doubt: 1.0 }
    }

    fn best_threads(&self, _: usize) -> usize {
        1
    }
}

impl Resumable for Answered {
    fn place(&self) -> Option<Place> {
        Some(Place::Finished(self.0.clone()))
    }
}
