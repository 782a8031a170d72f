//! Answering a question with a proof, and concluding the proof with whatever is known by then.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::Claim;
use super::bounds::{BoundWriter, Cap, Extent};
use super::formula::{ConstraintId, Formula};
use super::listing::Listing;
use super::log::{Log, Sink};
use super::scout::Scout;
use crate::optimize::{Incumbents, Search, Wide};
use crate::plan::{self, Aim, Effort, Forecast, Ration, is_free};
use crate::search::Outcome;
use crate::{Choice, Engine, Error, Method as Forced, OptionId, Settings, Stats, Stop};

/// In an optimisation the scout gets one tick for this many of branch and bound. Its solutions make the tree smaller.
const TICKS_PER_SCOUTED_TICK: u64 = 4;
/// The finished subtrees are written when this many bytes have been added to the certificate, or more if it is large,
/// since each time takes a pass over all of it. Waiting lets a better solution close more of the tree unwritten.
const UNWRITTEN_BYTES: usize = 4 << 20;
const UNWRITTEN_BYTES_PER_NODE: usize = 300;

const SITTING_OUT: &str = "for the proof, the methods that keep no reasons sit out or only look for solutions: \
    the memo, the sweep, tree decomposition, inclusion and exclusion, independent parts, preprocessing";

/// Says why, if the settings force something that can't be proved.
pub(super) fn check_settings(settings: &Settings, aim: &Aim) -> Result<(), Error> {
    let word = Forced::CHOICES.iter().find(|&&(_, method, _)| method == settings.method).map_or("", |&(word, ..)| word);
    let method = format!("the method `{word}`");
    let forced = [
        (settings.engine == Engine::Sat, "the SAT engine"),
        (!matches!(settings.method, Forced::Auto | Forced::Search | Forced::Learning), &*method),
        (settings.look_ahead == Some(true), "look-ahead"),
        (settings.batches == Some(true), "a search in batches"),
        (settings.preprocess == Some(true), "preprocessing"),
        (settings.parts == Some(true), "a search of independent parts"),
    ];
    match forced.into_iter().find(|&(is_forced, _)| is_forced) {
        Some((_, what)) => Err(Error::Declined(format!("{what} keeps no reasons, so it can't write a proof"))),
        None => plan::check_settings(settings, aim),
    }
}

/// Branch and bound, with what it has written.
struct Bounding {
    search: Search,
    writer: BoundWriter,
    written_bytes: usize,
    /// The cost of the best solution that is logged, and the constraint that the objective is below that.
    logged: Option<(i128, ConstraintId)>,
    scout: Option<Scout>,
    scouted: Effort,
}

enum Work {
    Listing(Box<Listing>),
    Bounding(Box<Bounding>),
}

pub(super) struct Prover {
    log: Log,
    aim: Aim,
    settings: Settings,
    work: Work,
    /// The work of a branch and bound that gave way to a listing.
    past: Effort,
    /// Whether the listing has no more solutions.
    is_exhausted: bool,
    conclusion: Option<Result<Claim, Error>>,
}

impl Prover {
    pub fn new(formula: Formula, aim: Aim, settings: &Settings, out: Sink) -> Result<Self, Error> {
        let log = Log::new(Arc::new(formula), out);
        let work = match aim.incumbents().filter(|_| log.formula.has_objective()) {
            Some(incumbents) => {
                let mut search = Search::certified(incumbents, &log.formula.job, settings);
                search.offer_greedy_cover();
                let scout = is_free(settings).then(|| Scout::new(&log.formula, aim.clone(), settings));
                let (writer, scouted) = Default::default();
                Work::Bounding(Box::new(Bounding { search, writer, written_bytes: 0, logged: None, scout, scouted }))
            }
            None => Work::Listing(Box::new(Listing::new(settings, false, &log)?)),
        };
        Ok(Self {
            log,
            aim,
            settings: settings.clone(),
            work,
            past: Effort::default(),
            is_exhausted: false,
            conclusion: None,
        })
    }

    pub fn name(&self) -> String {
        match &self.work {
            Work::Listing(listing) => listing.name(),
            Work::Bounding(_) => "branch and bound".into(),
        }
    }

    pub fn effort(&self) -> Effort {
        self.past
            + match &self.work {
                Work::Listing(listing) => listing.effort(),
                Work::Bounding(bounding) => bounding.search.effort() + bounding.scouted,
            }
    }

    pub fn forecast(&self) -> Forecast {
        if let Work::Listing(listing) = &self.work { listing.forecast() } else { Forecast::UNKNOWN }
    }

    pub fn solutions(&self) -> u64 {
        if let Work::Listing(listing) = &self.work { listing.solutions.count } else { 0 }
    }

    /// When optimising: the bound that the proof can conclude with.
    pub fn bound(&self) -> i128 {
        let trivial = self.log.formula.trivial_bound();
        if let Work::Bounding(bounding) = &self.work { bounding.search.bound().max(trivial) } else { trivial }
    }

    pub fn report(&self, stats: &mut Stats) {
        let also = match &self.work {
            Work::Listing(_) => "look-ahead and batches",
            Work::Bounding(_) => "enumeration, knapsack cuts and branching on colours",
        };
        stats.decisions.push(format!("{SITTING_OUT}, {also}"));
        match &self.work {
            Work::Listing(listing) => listing.report(stats),
            Work::Bounding(bounding) => {
                stats.decisions.extend(bounding.search.notes());
                stats.threads = bounding.search.threads();
            }
        }
    }

    pub fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        if self.conclusion.is_some() {
            return Err(Error::Declined("the proof is finished, so its question can't go on".into()));
        }
        let is_finished = match &mut self.work {
            Work::Listing(_) => self.list(ration)?,
            Work::Bounding(_) => {
                self.optimize(&ration)?;
                self.aim.incumbents().is_some_and(|incumbents| self.bound() > incumbents.ceiling())
            }
        };
        self.log.check()?;
        Ok(is_finished.then(|| self.solutions().into()))
    }

    fn list(&mut self, ration: Ration<'_>) -> Result<bool, Error> {
        let Work::Listing(listing) = &mut self.work else { unreachable!("it is a listing") };
        let (incumbents, mut found) = (self.aim.incumbents(), ration.found);
        let mut hand_out = |options: &[OptionId]| match (incumbents, &mut found) {
            (Some(incumbents), _) => {
                incumbents.offer(options.iter().map(|option| option.0));
                ControlFlow::Break(())
            }
            (None, Some(found)) => {
                found.add(options.iter().copied());
                if found.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }
            (None, None) => ControlFlow::Continue(()),
        };
        self.is_exhausted = listing.advance(&Ration { found: None, ..ration }, &mut hand_out, &mut self.log)?;
        // An optimisation is a listing only if there is no solution or no objective, so any solution is the best.
        Ok(self.is_exhausted || incumbents.is_some_and(|incumbents| incumbents.best_cost().is_some()))
    }

    fn optimize(&mut self, ration: &Ration<'_>) -> Result<(), Error> {
        let (Work::Bounding(bounding), Some(incumbents)) = (&mut self.work, self.aim.incumbents()) else {
            unreachable!("it is an optimisation")
        };
        let Bounding { search, scout, scouted, .. } = &mut **bounding;
        if let Some(own) = scout.as_mut().filter(|_| TICKS_PER_SCOUTED_TICK * scouted.ticks < search.effort().ticks) {
            let outcome =
                own.advance(ration.ticks.min(search.effort().ticks / 16 + 1), ration.threads, ration.control)?;
            *scouted = own.effort();
            if outcome != Some(Outcome::Paused) {
                *scout = None;
            }
            // Other methods are better at showing that there is no solution at all.
            if outcome == Some(Outcome::NoMore)
                && incumbents.best_cost().is_none()
                && search.bound() <= incumbents.ceiling()
            {
                self.past = self.effort();
                self.work = Work::Listing(Box::new(Listing::new(&self.settings, true, &self.log)?));
            }
            return Ok(());
        }
        if search.is_out_of_memory() {
            return Err(Stop::Memory.into());
        }
        search.run(ration.ticks, search.worthwhile_threads(ration.threads), ration.control);
        let (nodes, added_bytes) = search.certificate_size();
        let is_due = added_bytes - bounding.written_bytes
            > UNWRITTEN_BYTES.min(self.settings.memory / 16).max(UNWRITTEN_BYTES_PER_NODE * nodes);
        if is_due && !bounding.search.is_finished() {
            let cap = bounding.prepare(incumbents, &mut self.log)?;
            bounding.writer.write(&bounding.search, cap, Extent::Finished, &mut self.log);
            bounding.written_bytes = added_bytes;
        }
        Ok(())
    }

    /// Ends the proof. Later calls give the same result.
    pub fn conclude(&mut self) -> Result<Claim, Error> {
        let conclusion = self.conclusion.take().unwrap_or_else(|| match &self.work {
            Work::Listing(_) => self.conclude_listing(),
            Work::Bounding(_) => self.conclude_optimum(),
        });
        self.conclusion.insert(conclusion).clone()
    }

    fn conclude_listing(&mut self) -> Result<Claim, Error> {
        let (Work::Listing(listing), log) = (&mut self.work, &mut self.log) else { unreachable!("it is a listing") };
        if let Some(start) =
            self.aim.incumbents().and_then(|own| own.best_options()).filter(|_| listing.solutions.count == 0)
        {
            listing.solutions.add(&start, false, log);
        }
        let (count, has_objective) = (listing.solutions.count, log.formula.has_objective());
        let Some(least) = listing.solutions.least_cost else {
            return match self.aim.incumbents() {
                _ if self.is_exhausted => conclude_no_solution(log),
                Some(incumbents) if has_objective => {
                    let bound = log.formula.trivial_bound();
                    let trivial = derive_trivial_bound(log);
                    log.conclude(&format!("BOUNDS {bound} : {trivial} INF"))?;
                    Ok(Claim::Bound { bound: incumbents.units.cost(bound), best: None })
                }
                _ => Err(Error::Declined("there is nothing to prove, since the search has found nothing yet".into())),
            };
        };
        let (bound, proved) = if self.is_exhausted {
            log.comment("this contradiction shows that there is no solution but those logged");
            (least, Some(log.contradiction()))
        } else {
            listing.solutions.drop_other_steps(log);
            (log.formula.trivial_bound(), has_objective.then(|| derive_trivial_bound(log)))
        };
        match proved.filter(|_| has_objective) {
            Some(proved) => log.conclude(&format!("BOUNDS {bound} : {proved} {least}"))?,
            None => log.conclude("SAT")?,
        }
        Ok(match self.aim.incumbents() {
            Some(incumbents) => Claim::Optimum(incumbents.units.cost(least)),
            None if self.is_exhausted => Claim::AllSolutions(count),
            None => Claim::SomeSolutions(count),
        })
    }

    fn conclude_optimum(&mut self) -> Result<Claim, Error> {
        let bound = self.bound();
        let (Work::Bounding(bounding), Some(incumbents), log) = (&mut self.work, self.aim.incumbents(), &mut self.log)
        else {
            unreachable!("it is an optimisation")
        };
        let cap = bounding.prepare(incumbents, log)?;
        let (best, cost) = (bounding.logged.map(|(best, _)| best), |units| incumbents.units.cost(units));
        if bound > cap.most {
            bounding.writer.write(&bounding.search, cap, Extent::Whole, log);
            let Some(best) = best else { return conclude_no_solution(log) };
            let contradiction = log.contradiction();
            log.conclude(&format!("BOUNDS {best} : {contradiction} {best}"))?;
            return Ok(Claim::Optimum(cost(best)));
        }
        let proved = match bound > log.formula.trivial_bound() {
            true => bounding.derive_bound(bound, log),
            false => derive_trivial_bound(log),
        };
        let upper = best.map_or_else(|| "INF".into(), |best| best.to_string());
        log.conclude(&format!("BOUNDS {bound} : {proved} {upper}"))?;
        Ok(Claim::Bound { bound: cost(bound), best: best.map(cost) })
    }
}

impl Bounding {
    /// Logs the best solution if it is new, and defines what the tree needs. Returns the cap on the objective.
    fn prepare(&mut self, incumbents: &Incumbents, log: &mut Log) -> Result<Cap, Error> {
        if let Some((cost, options)) = incumbents.ranking().pop()
            && self.logged.is_none_or(|(logged, _)| cost < logged)
        {
            self.logged = Some((cost, log.solution("soli", &options)));
        }
        let most = self.logged.map_or_else(|| incumbents.first_ceiling(), |(cost, _)| cost - 1);
        if incumbents.ceiling() < most {
            return Err(Error::Declined("an optimisation with a cutoff has no proof".into()));
        }
        Ok(Cap { id: self.logged.map(|(_, id)| id), most, condition: None })
    }

    /// Derives that the objective is at least the `bound` of the open nodes, which is above the trivial one.
    fn derive_bound(&mut self, bound: i128, log: &mut Log) -> ConstraintId {
        log.comment(&format!("the search was stopped: a new variable says that the objective is below {bound}"));
        let (is_below, least) = (log.new_variable(), log.formula.trivial_bound());
        let greatest: i128 = log.formula.costs.iter().filter(|&&cost| cost > 0).sum();
        let cap = write_objective("red", -1, log).term(greatest - bound + 1, !is_below);
        let cap = cap.text(" >=").number(1 - bound).derive_by_setting(!is_below);
        let otherwise = write_objective("red", 1, log).term(bound - least, is_below);
        let otherwise = otherwise.text(" >=").number(bound).derive_by_setting(is_below);
        let cap = Cap { id: Some(cap), most: bound - 1, condition: Some(is_below) };
        self.writer.write(&self.search, cap, Extent::Whole, log);
        let is_not_below = log.rup([!is_below]);
        log.sum(&[(otherwise, Wide::ONE), (is_not_below, (bound - least).into())]).expect("the sum has terms")
    }
}

/// Begins a step with the terms of the objective, each times `sign`.
fn write_objective<'a>(rule: &str, sign: i128, log: &'a mut Log) -> &'a mut Log {
    let formula = log.formula.clone();
    log.text(rule);
    for (&cost, option) in formula.costs.iter().zip(0..).filter(|&(&cost, _)| cost != 0) {
        log.term(sign * cost, formula.taken(option));
    }
    log
}

fn derive_trivial_bound(log: &mut Log) -> ConstraintId {
    let bound = log.formula.trivial_bound();
    write_objective("rup", 1, log).text(" >=").number(bound).derive()
}

/// Unit propagation must lead to a conflict.
fn conclude_no_solution(log: &mut Log) -> Result<Claim, Error> {
    let contradiction = log.contradiction();
    let conclusion = match log.formula.has_objective() {
        true => format!("BOUNDS INF : {contradiction} INF"),
        false => format!("UNSAT : {contradiction}"),
    };
    log.conclude(&conclusion).map(|()| Claim::NoSolution)
}
