//! Who runs in a race: the entrants that a problem's shape and the settings allow.

use std::sync::Arc;

use super::Entrant;
use super::memoizer::Memoizer;
use super::product::Product;
use super::relaxer::Relaxer;
#[cfg(feature = "sat")]
use super::satisfier::Satisfier;
use super::searcher::Searcher;
use super::sweeper::Sweeper;
use crate::count::memo::Memo;
use crate::engine::Blueprint;
use crate::engine::bits::{Batching, Rule, Strategy, Tables, TooLarge};
use crate::problem::matrix::Matrix;
use crate::reduce::{self, Reduced, Reduction, reduce};
use crate::{Branching, Decision, Engine, Method, Settings};

/// Look-ahead from an item with more options than this seldom finds anything that it wouldn't a level later.
const LOOK_AHEAD: u32 = 64;

/// A problem to solve: a matrix, the decisions made, and the way back to the user's options.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub matrix: Arc<Matrix>,
    pub job: Vec<Decision>,
    pub lift: Option<Arc<Reduction>>,
}

impl From<&Reduced> for Subject {
    fn from(reduced: &Reduced) -> Self {
        Self { matrix: reduced.matrix.clone(), job: Vec::new(), lift: Some(reduced.reduction.clone()) }
    }
}

/// Says why, if the settings ask for two things that don't go together.
pub(crate) fn check_settings(settings: &Settings, listing: bool) -> Result<(), String> {
    let on_links = settings.engine == Engine::Links || settings.branching == Branching::First;
    let on_sat = settings.engine == Engine::Sat;
    let why = match settings.method {
        _ if on_sat && !cfg!(feature = "sat") => "this build has no SAT engine: it needs the `sat` feature",
        _ if on_sat && (on_links || needs_bits(settings)) => {
            "the SAT engine takes no method, branching rule or look-ahead"
        }
        _ if settings.branching == Branching::First && settings.engine == Engine::Bits => {
            "only the links engine branches on the first item"
        }
        _ if on_links && needs_bits(settings) => {
            "this method, branching rule, look-ahead or batching needs the bits engine"
        }
        Method::Sweep if on_links || settings.engine != Engine::Auto => "the sweep is an engine of its own",
        Method::Memo if listing => "the memo only counts; the sweep can list solutions too",
        _ => return Ok(()),
    };
    Err(why.into())
}

fn needs_bits(settings: &Settings) -> bool {
    settings.method == Method::Memo
        || settings.look_ahead == Some(true)
        || settings.batches == Some(true)
        || !matches!(settings.branching, Branching::Auto | Branching::Fewest | Branching::First)
}

/// The strategies that the settings allow, plainest first.
fn strategies(matrix: &Matrix, settings: &Settings) -> Vec<Strategy> {
    let needs = || matrix.bounds.iter().zip(&matrix.marked).filter(|(bounds, _)| bounds.min > 0);
    let marks_differ = needs().any(|(_, &marked)| marked) && needs().any(|(_, &marked)| !marked);
    let needs_differ = needs().any(|(bounds, _)| bounds.min > 1);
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
        for (rule, branching, apt) in rules {
            let chosen =
                apt && (!looks || settings.look_ahead.is_some() || matches!(rule, Rule::Fewest | Rule::Failures));
            if settings.branching == branching || settings.branching == Branching::Auto && chosen {
                strategies.push(Strategy { rule, look_ahead: if looks { LOOK_AHEAD } else { 0 }, batching });
            }
        }
    }
    strategies
}

impl Subject {
    /// The engine to start with: bits, unless the matrix is so large and sparse that a node of links costs less.
    pub fn plain_blueprint(matrix: &Arc<Matrix>, settings: &Settings) -> Result<Blueprint, TooLarge> {
        let links = Blueprint::Links(matrix.clone());
        let forced = settings.engine == Engine::Bits || needs_bits(settings);
        let tiles = (matrix.item_count() as u64 * matrix.option_count() as u64 / 512).min(matrix.entry_count() as u64);
        if settings.branching == Branching::First {
            return Ok(Blueprint::LinksInOrder(matrix.clone()));
        }
        if matches!(settings.engine, Engine::Links | Engine::Sat)
            || !forced && (tiles > 10_000.max(links.node_ticks()) || matrix.size() > 1 << 21)
        {
            return Ok(links);
        }
        match Tables::new(matrix.clone(), settings) {
            Ok(tables) => Ok(Blueprint::Bits(Arc::new(tables), strategies(matrix, settings)[0])),
            Err(why) if forced => Err(why),
            Err(_) => Ok(links),
        }
    }
}

/// What comes of preparing a problem for the race.
#[derive(Default)]
pub(super) struct Field {
    /// The entrants to add, of which the first may be meant to lead at once.
    pub entrants: Vec<Box<dyn Entrant>>,
    pub first_leads: bool,
    /// Whether they leave the plain search with nothing to offer.
    pub replaces_plain: bool,
    pub impossible: bool,
    pub notes: Vec<String>,
    pub ticks: u64,
}

/// Whether to prepare at once, because the settings ask for something that the plain search is not.
pub(super) fn starts_prepared(settings: &Settings) -> bool {
    matches!(settings.method, Method::Memo | Method::Sweep)
        || settings.engine == Engine::Sat
        || settings.preprocess == Some(true)
        || settings.parts == Some(true)
}

/// Whether the settings leave nothing to plan.
pub(super) fn is_fixed(settings: &Settings) -> bool {
    settings.engine == Engine::Links || settings.branching == Branching::First
}

/// The memory for the memo, and that for the sweep.
pub(super) fn memory_each(settings: &Settings) -> usize {
    if settings.method == Method::Auto { settings.memory / 2 } else { settings.memory }
}

/// About what `Field::prepare` costs at least.
pub(super) fn preparation_ticks(subject: &Subject) -> u64 {
    reduce::TICKS_PER_ENTRY * subject.matrix.size() + 20_000
}

impl Field {
    /// Simplifies the subject, with `budget` ticks for look-ahead, and enters all that may beat the `plain` search.
    pub fn prepare(subject: &Subject, plain: &Blueprint, settings: &Settings, listing: bool, budget: u64) -> Self {
        let mut field = Self::default();
        // A subject with a lift is a part of a problem that has been through this.
        let Some(reduced) = subject.lift.clone().map_or_else(
            || field.simplify(subject, plain, settings, budget),
            |lift| Some(Reduced { matrix: subject.matrix.clone(), reduction: lift }),
        ) else {
            field.notes.push("preprocessing left an item with too few options".into());
            return Self { impossible: true, ..field };
        };
        if subject.lift.is_none()
            && settings.parts != Some(false)
            && let Some(parts) = reduced.parts()
        {
            field.notes.push(format!("the problem falls into {} independent parts", parts.len()));
            field.entrants.push(Box::new(Product::new(parts, &reduced.reduction.taken, settings, listing)));
            field.first_leads = true;
            if !listing {
                return Self { replaces_plain: true, ..field };
            }
        }
        let shrunk = reduced.reduction.steps.iter().any(|step| matches!(step, reduce::Step::ImpliedBound(_)))
            || 10 * reduced.matrix.size() < 8 * subject.matrix.size();
        let rebuilt = shrunk || starts_prepared(settings) && subject.lift.is_none();
        field.replaces_plain =
            rebuilt || matches!(settings.method, Method::Memo | Method::Sweep) || settings.engine == Engine::Sat;
        field.first_leads |= field.replaces_plain;
        if rebuilt {
            field.enter(&Subject::from(&reduced), None, &reduced, settings, listing);
        } else {
            field.enter(subject, Some(plain), &reduced, settings, listing);
        }
        field
    }

    fn simplify(&mut self, subject: &Subject, plain: &Blueprint, settings: &Settings, budget: u64) -> Option<Reduced> {
        let simplify = settings.preprocess != Some(false);
        self.ticks += preparation_ticks(subject);
        let reduced = match plain {
            Blueprint::Bits(tables, _) if simplify && settings.look_ahead != Some(false) => {
                reduce::reduce_with_look_ahead(tables, &subject.job, budget, &mut self.ticks)?
            }
            _ => reduce(&subject.matrix, &subject.job, simplify)?,
        };
        self.notes.extend(reduced.reduction.summary());
        Some(reduced)
    }

    /// Enters the methods for `subject`, but for the plain search if that is `running` already.
    fn enter(
        &mut self,
        subject: &Subject,
        running: Option<&Blueprint>,
        reduced: &Reduced,
        settings: &Settings,
        listing: bool,
    ) {
        #[cfg(feature = "sat")]
        if settings.engine == Engine::Sat {
            return self.entrants.push(Box::new(Satisfier::new(subject, settings.firm_memory())));
        }
        let allows = |method| settings.method == method || settings.method == Method::Auto;
        let links = Blueprint::Links(subject.matrix.clone());
        let plain = match running {
            Some(plain) => plain.clone(),
            None => Subject::plain_blueprint(&subject.matrix, settings).unwrap_or_else(|_| links.clone()),
        };
        let tables = match &plain {
            Blueprint::Bits(tables, _) => Some(tables.clone()),
            _ if is_fixed(settings) || settings.method == Method::Sweep => None,
            _ => Tables::new(subject.matrix.clone(), settings).ok().map(Arc::new),
        };
        let reused = matches!(running, Some(Blueprint::Bits(..)));
        self.ticks += tables.as_ref().filter(|_| !reused).map_or(0, |tables| tables.build_ticks());
        // What the engines may take is not there for the memo and the sweep.
        let mut engine_bytes = tables.as_ref().map_or(0, |tables| tables.bytes());
        if allows(Method::Search) {
            let mut blueprints = vec![plain.clone()];
            if let Some(tables) = &tables {
                let on_bits = matches!(plain, Blueprint::Bits(..));
                let affordable = settings.affordable_engines(tables.bytes(), tables.engine_bytes());
                let others =
                    strategies(&subject.matrix, settings).into_iter().take(affordable).skip(usize::from(on_bits));
                blueprints.extend(others.map(|strategy| Blueprint::Bits(tables.clone(), strategy)));
                engine_bytes += tables.engine_bytes() * (blueprints.len() - usize::from(!on_bits));
                if on_bits
                    && settings.engine == Engine::Auto
                    && !needs_bits(settings)
                    && tables.scan_ticks() > links.node_ticks()
                {
                    blueprints.push(links.clone());
                }
            }
            for blueprint in blueprints.into_iter().skip(usize::from(running.is_some())) {
                self.entrants.push(Box::new(Searcher::new(blueprint, subject, settings, listing)));
            }
        }
        let memory = memory_each(settings);
        let memory = memory - engine_bytes.min(memory) / 2;
        if allows(Method::Sweep)
            && settings.engine == Engine::Auto
            && (settings.method == Method::Sweep || !needs_bits(settings))
            && !is_fixed(settings)
        {
            // A diagram that is listed from is kept small, whatever the machine has.
            let memory = if listing && settings.method == Method::Auto { memory.min(256 << 20) } else { memory };
            self.entrants.push(Box::new(Sweeper::new(reduced, memory, listing)));
        }
        if let Some(tables) = tables.filter(|_| allows(Method::Memo) && !listing) {
            let (strategy, scan_ticks) = (
                Strategy { batching: Batching::Never, ..strategies(&subject.matrix, settings)[0] },
                tables.scan_ticks(),
            );
            if let Some(memo) = Memo::new(tables, strategy, &subject.job, settings, memory) {
                self.entrants.push(Box::new(Memoizer::new(memo, subject, scan_ticks)));
            }
        }
        if settings.method == Method::Memo && self.entrants.is_empty() {
            self.notes.push("the memo's stacks do not fit in memory".into());
            self.entrants.push(Box::new(Searcher::new(links, subject, settings, listing)));
        }
        if listing && settings.method == Method::Auto && settings.engine == Engine::Auto && !needs_bits(settings) {
            self.enter_reserves(subject, settings, memory);
        }
    }

    /// Enters those that wait for a listing to stall, if they fit in `memory`.
    fn enter_reserves(&mut self, subject: &Subject, settings: &Settings, memory: usize) {
        if let Some(relaxer) = Some(Relaxer::new(subject, settings)).filter(|relaxer| relaxer.fits(memory)) {
            self.entrants.push(Box::new(relaxer));
        }
        #[cfg(feature = "sat")]
        if let Some(satisfier) = Some(Satisfier::new(subject, memory)).filter(Satisfier::fits) {
            self.entrants.push(Box::new(satisfier));
        }
    }
}
