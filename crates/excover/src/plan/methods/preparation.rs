//! Preparing a problem for the methods: preprocessing, the search for independent parts, and the tables they share.

use std::sync::Arc;

use super::{Forced, METHODS, MethodEntry, Methods, Plain, SharedSearch, is_fixed, starts_prepared};
use crate::engine::bits::Tables;
use crate::plan::product::Product;
use crate::plan::race::Origin;
use crate::plan::{Aim, Race, Subject};
use crate::reduce::{self, Reduced, Reduction, ReductionStep};
use crate::{Engine, OptionId, Settings};

/// The searches move to the reduced problem if it has shrunk to this share. For less, new tables cost more than they save.
const WORTH_REBUILDING: f64 = 0.8;

/// About what preparing costs at least.
pub(in crate::plan) fn preparation_ticks(subject: &Subject) -> u64 {
    reduce::TICKS_PER_ENTRY * subject.matrix.size() + 20_000
}

/// What the methods of a race are made from.
pub(in crate::plan) struct Preparation<'a> {
    pub(super) settings: &'a Settings,
    pub(super) aim: &'a Aim,
    origin: Origin,
    /// The race's own problem, and what preprocessing has left of it.
    pub(super) original: &'a Subject,
    pub(super) reduced: Option<Reduced>,
    /// The one of those two that the tree searches work on, with its plain search, and whether that is running.
    pub(super) subject: Subject,
    pub(super) plain: Option<Plain>,
    pub(super) plain_is_running: bool,
    pub(super) tables: Option<Arc<Tables>>,
    pub(super) shared_search: SharedSearch,
    is_exhaustive: bool,
    /// The memory for the memo, and as much again for the sweep.
    pub(super) memory: usize,
}

/// What comes of preparing.
#[derive(Default)]
pub(in crate::plan) struct Entered {
    pub methods: Methods,
    /// Whether the first of them should lead at once.
    pub first_leads: bool,
    /// The one that leaves the first leader nothing to offer, and takes its place.
    pub successor: Option<usize>,
    pub is_impossible: bool,
    pub notes: Vec<String>,
    pub ticks: u64,
}

impl<'a> Preparation<'a> {
    pub fn new(race: &'a Race) -> Self {
        let (Race { subject, aim, settings, origin, .. }, plain) = (race, race.plain.as_ref());
        race.shared_search.offer(plain);
        Self {
            settings,
            aim,
            shared_search: race.shared_search.clone(),
            is_exhaustive: race.is_exhaustive,
            origin: *origin,
            original: subject,
            reduced: None,
            subject: subject.clone(),
            plain: plain.cloned(),
            plain_is_running: plain.is_some(),
            tables: None,
            memory: if settings.method == Forced::Auto { settings.memory / 2 } else { settings.memory },
        }
    }

    pub(super) fn counts(&self) -> bool {
        matches!(self.aim, Aim::Count)
    }

    pub(super) fn lists(&self) -> bool {
        self.aim.is_listing()
    }

    /// Whether it is a listing for which an early solution is worth more than a late one.
    pub(super) fn seeks_first(&self) -> bool {
        self.lists() && !self.is_exhaustive
    }

    pub(super) fn optimizes(&self) -> bool {
        self.aim.incumbents().is_some()
    }

    /// Whether the race is not that of a case, which symmetry has been used on already.
    pub(super) fn is_question(&self) -> bool {
        self.origin != Origin::Case
    }

    pub(super) fn has_rivals(&self) -> bool {
        self.origin == Origin::Rivals
    }

    pub(super) fn forces(&self, method: Forced) -> bool {
        self.settings.method == method
    }

    pub(super) fn allows(&self, method: Forced) -> bool {
        (self.forces(method) || self.forces(Forced::Auto)) && self.settings.engine != Engine::Sat
    }

    /// Preprocesses, with `budget` ticks for look-ahead, and makes every method that may beat the first leader.
    pub fn enter_methods(mut self, budget: u64, parts_may_help: bool) -> Entered {
        let mut entered = Entered::default();
        if self.settings.symmetry == Some(true) {
            entered.methods = super::symmetry::candidates(&self);
            entered.first_leads = !entered.methods.is_empty();
            if entered.first_leads && self.counts() {
                return Entered { successor: Some(0), ..entered };
            }
        }
        let Some(reduced) = self.preprocess(budget, &mut entered.ticks) else {
            entered.notes.push("preprocessing showed that there is no solution".into());
            return Entered { is_impossible: true, ..entered };
        };
        entered.notes.extend(reduced.reduction.summary());
        let seeks_parts = parts_may_help && self.origin != Origin::Part && self.settings.parts != Some(false);
        if let Some(parts) = seeks_parts.then(|| reduced.parts()).flatten() {
            entered.notes.push(format!("the problem falls into {} independent parts", parts.len()));
            entered.methods.push(Box::new(self.product(parts, &reduced.reduction.taken)));
            entered.first_leads = true;
            if !self.lists() {
                return Entered { successor: (!self.has_rivals()).then_some(0), ..entered };
            }
        }
        if !self.optimizes() {
            let mut strategy = None;
            if self.is_worth_rebuilding(&reduced) {
                self.subject = Subject::from(&reduced);
                strategy = self.plain.take().and_then(|plain| plain.strategy());
                self.plain_is_running = false;
            }
            entered.ticks += self.make_tables();
            self.plain.iter_mut().zip(strategy).for_each(|(plain, strategy)| plain.set_strategy(strategy));
        }
        self.reduced = Some(reduced);
        let first = entered.methods.len();
        for entry in self.capable_methods().filter(|entry| (entry.applies)(&self)) {
            entered.methods.extend((entry.candidates)(&self));
        }
        let is_forced =
            self.forces(Forced::Memo) || self.settings.method.needs_no_engine() || self.settings.engine == Engine::Sat;
        if entered.methods.len() == first {
            entered.notes.extend(is_forced.then(|| "the method that was asked for does not fit in memory".into()));
        } else if self.optimizes() {
            let can_lead = entered.methods[first].time_share(0).is_none();
            entered.first_leads |= is_forced && can_lead;
            if (self.forces(Forced::Sweep) || self.forces(Forced::Decomposition)) && !can_lead {
                entered.notes.push("the method that was asked for can't keep so many of the best solutions".into());
            }
        } else if !self.has_rivals() && (is_forced || !self.plain_is_running) {
            entered.first_leads = true;
            entered.successor = Some(first);
        }
        entered
    }

    /// Every method that can restore saved work for this aim, whatever the settings ask for.
    pub fn all_methods(mut self) -> Methods {
        self.plain_is_running = false;
        if !self.optimizes() {
            self.make_tables();
        }
        let mut methods: Methods = self.capable_methods().flat_map(|entry| (entry.candidates)(&self)).collect();
        methods.push(Box::new(self.product(Vec::new(), &[])));
        methods.extend(
            self.optimizes()
                .then(|| super::first_leader(self.original, self.aim, self.settings, &mut None).ok())
                .flatten(),
        );
        methods
    }

    /// The methods that can solve what is left of the problem.
    fn capable_methods(&self) -> impl Iterator<Item = &'static MethodEntry> + use<> {
        let reduced = self.reduced.as_ref().map(|reduced| &reduced.matrix);
        let has_amounts = self.subject.matrix.has_amounts() || reduced.is_some_and(|matrix| matrix.has_amounts());
        METHODS.iter().filter(move |entry| entry.takes_amounts || !has_amounts)
    }

    fn product(&self, parts: Vec<Reduced>, taken: &[OptionId]) -> Product {
        Product::new(parts, taken, self.original.matrix.option_count(), self.aim, self.settings)
    }

    /// What is left after the race's decisions and preprocessing, unless that has no solution. Adds its work to `ticks`.
    fn preprocess(&self, budget: u64, ticks: &mut u64) -> Option<Reduced> {
        let Subject { matrix, job, .. } = self.original;
        if self.origin == Origin::Part {
            let origins = (0..matrix.option_count()).map(OptionId::new).collect();
            return Some(Reduced {
                matrix: matrix.clone(),
                reduction: Arc::new(Reduction { origins, ..Reduction::default() }),
            });
        }
        *ticks += preparation_ticks(self.original);
        let simplify = self.settings.preprocess != Some(false);
        match self.plain.as_ref().and_then(Plain::tables) {
            Some(tables) if simplify && self.settings.look_ahead != Some(false) => {
                reduce::reduce_with_look_ahead(tables, job, budget, ticks)
            }
            None if simplify
                && self.settings.look_ahead != Some(false)
                && super::is_free(self.settings)
                && !matrix.has_amounts() =>
            {
                reduce::reduce_with_arithmetic(matrix, job, ticks)
            }
            _ => reduce::reduce(matrix, job, simplify),
        }
    }

    fn is_worth_rebuilding(&self, reduced: &Reduced) -> bool {
        let has_shrunk = (reduced.matrix.size() as f64) < WORTH_REBUILDING * self.original.matrix.size() as f64;
        // A bound that was lifted spares the search its counting.
        let is_simpler = reduced.reduction.steps.iter().any(|step| matches!(step, ReductionStep::ImpliedBound(_)));
        // More methods take a problem whose amounts are gone.
        let has_lost_amounts = self.original.matrix.has_amounts() && !reduced.matrix.has_amounts();
        self.origin != Origin::Part && (has_shrunk || is_simpler || has_lost_amounts || starts_prepared(self.settings))
    }

    /// Makes the plain search and the bitsets of the subject, if they are not there. Returns the ticks that took.
    fn make_tables(&mut self) -> u64 {
        if self.settings.method.needs_no_engine() || self.settings.engine == Engine::Sat {
            self.plain.get_or_insert_with(|| Plain::links(&self.subject.matrix));
            return 0;
        }
        let had_tables = self.plain.as_ref().and_then(Plain::tables).is_some();
        let plain = self.plain.get_or_insert_with(|| Plain::or_links(&self.subject.matrix, self.settings));
        self.tables = match plain.tables() {
            Some(tables) => Some(tables.clone()),
            None if is_fixed(self.settings) => None,
            None => Tables::new(self.subject.matrix.clone(), self.settings).ok().map(Arc::new),
        };
        let Some(tables) = &self.tables else { return 0 };
        // What the engines may take is not there for the memo and the sweep.
        let engines = if self.allows(Forced::Search) { super::engines::strategies(self, tables).len() } else { 0 };
        self.memory -= (tables.bytes() + engines * tables.engine_bytes()).min(self.memory) / 2;
        if had_tables { 0 } else { tables.build_ticks() }
    }
}
