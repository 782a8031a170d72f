//! Symmetry as a method: it finds the group, unless one is given, and has one case of each kind searched.
//!
//! | The group | The cases come from |
//! |---|---|
//! | Was found, and is large | [Splitting and merging](crate::symmetry::split), with the symmetries of each subproblem. With bounds, a count has [a rival](super::large_classes). |
//! | Exchanges [twin options](crate::symmetry::twins) | One case without them, whose race looks for the rest of the group |
//! | Is small, or was given | The [tree of classes](crate::symmetry::classes), which stays close to the search's own |
//!
//! | Question | What is done with the cases |
//! |---|---|
//! | Count | Their weighted counts are added up. |
//! | List | They are searched for the first solution, or shown to have none. The rest is left to other methods. |
//! | Optimise | They are the first open nodes of a branch and bound. |

use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::branch_and_bound::BranchAndBound;
use super::cases::{CaseContext, CaseSearch, SavedCases};
use super::classes::{ClassSearch, Tally};
use super::large_classes::{FoundGroup, LargeClasses};
use super::prescribed::{HasSymmetry, Prescribed};
use super::{Methods, Preparation};
use crate::plan::{Aim, Effort, Forecast, Found, Loss, Method, Parts, Ration, Saved, Splitting, Stats, Subject};
use crate::symmetry::SMALL_ORDER;
use crate::symmetry::classes::root_state;
use crate::symmetry::group::{ActingGroup, Meter, ranks};
use crate::symmetry::label::{Graph, Labeler};
use crate::symmetry::split::{Purpose, Splitter, Subproblem};
use crate::symmetry::twins::without_twins;
use crate::{Control, Decision, Error, Piece, Stop};

/// About what showing that a problem has no symmetry takes, for each unit of its size.
const SETUP_TICKS_PER_ENTRY: u64 = 130;
const BYTES_PER_ENTRY: u64 = 100;
/// The share of the run for finding the group: at first, and once there is some symmetry to repay it.
const FINDING_SHARES: (f64, f64) = (0.02, 0.1);
/// The same in a listing, where a first solution or a proof may be a thousand times nearer with symmetry.
const LISTING_FINDING_SHARES: (f64, f64) = (0.06, 0.25);
/// Finding is given up after a second, and this many ticks for each unit of the problem's size.
const FINDING_TICKS_PER_ENTRY: u64 = 20_000;
/// Cases share no memo, so a smaller gain would be lost again.
const LEAST_GAIN: f64 = 1.3;
/// Splitting can't foresee its end, so it is taken to need this many times as long as it has had. With more, its rivals'
/// probes slow the designs down. With less, it holds up a sweep for longer.
const SPLITTING_MULTIPLE: f64 = 2.0;
/// In a listing: its time for each tick of a search that finds nothing, and that while the cases look hopeless. They do if
/// the plain tree over the group's order is more than these ticks, some hours.
const TIME_SHARES: (f64, f64) = (10.0, 0.05);
const HOPELESS_TICKS: f64 = 1e14;
/// The cases get their gain as their share, up to this. Each is searched by all methods, so little is lost by much.
const MOST_CASES_SHARE: f64 = 30.0;
/// An optimisation branches on orbits until it has this many pieces, and gets at most this multiple of its rival's time.
const MOST_PIECES: usize = 200;
const MOST_OPTIMIZING_GAIN: f64 = 8.0;
/// The problem without its twins is certainly the easier one, so its own forecast is not asked for during these ticks, 1 s.
const TWINS_TRUSTED: f64 = 3e9;
const TOO_LITTLE: &str = "it would gain too little";

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    // The second best solution may be a copy of the best.
    let wants_several = on.aim.incumbents().is_some_and(|incumbents| incumbents.places > 1);
    if wants_several || BYTES_PER_ENTRY * on.original.matrix.size() > on.settings.firm_memory() as u64 / 2 {
        return Vec::new();
    }
    let (subject, aim, settings) = (on.original.clone(), on.aim.clone(), on.settings.clone());
    let has_rival = on.counts() && subject.group.is_none() && subject.matrix.bounds.iter().any(|own| own.max > 1);
    let (context, found) =
        (CaseContext { subject, aim, settings, shared_search: on.shared_search.clone() }, FoundGroup::default());
    let rival = has_rival.then(|| Box::new(LargeClasses::new(context.clone(), found.clone())) as Box<dyn Method>);
    let (has_symmetry, prescribes) =
        (HasSymmetry::default(), on.seeks_first() && on.is_question() && on.settings.symmetry.is_none());
    let prescribed =
        prescribes.then(|| Box::new(Prescribed::new(context.clone(), has_symmetry.clone())) as Box<dyn Method>);
    let own: Box<dyn Method> = Box::new(SymmetryMethod {
        is_bound_to_finish: context.settings.symmetry == Some(true),
        context,
        found,
        has_symmetry,
        stage: Stage::Waiting,
        drops_twins: false,
        order: 1.0,
        gain: 1.0,
        case_ticks: 0.0,
        past: Effort::default(),
        summary: String::new(),
    });
    [own].into_iter().chain(rival).chain(prescribed).collect()
}

enum Stage {
    Waiting,
    Finding(Box<Labeler>),
    Classes(Box<ClassSearch>),
    Splitting(Box<Splitter>),
    Cases(Box<CaseSearch>),
    Optimizing(Box<BranchAndBound>),
}

struct SymmetryMethod {
    context: CaseContext,
    found: FoundGroup,
    has_symmetry: HasSymmetry,
    stage: Stage,
    /// Whether it may not leave the race for a small gain, since it is forced or holds saved work.
    is_bound_to_finish: bool,
    /// Whether its only case is the problem without some twin options.
    drops_twins: bool,
    /// The order of the group that was found, and how many times less work the cases are than the whole problem.
    order: f64,
    gain: f64,
    /// The estimated ticks of the cases that splitting has left.
    case_ticks: f64,
    /// The work of the stages that are over, and a line about them.
    past: Effort,
    summary: String,
}

impl SymmetryMethod {
    fn counts(&self) -> bool {
        matches!(self.context.aim, Aim::Count)
    }

    /// Whether it has a share of the time, in place of a forecast.
    fn is_sharer(&self) -> bool {
        self.context.aim.is_listing() && !self.is_bound_to_finish
    }

    fn leave_if(&self, is_useless: bool, why: &str) -> Result<(), Error> {
        if is_useless && !self.is_bound_to_finish { Err(Error::Declined(why.into())) } else { Ok(()) }
    }

    fn given_group(&self, control: &Control) -> Result<Option<ActingGroup>, Stop> {
        let meter = &mut Meter::new(control, self.context.settings.firm_memory() / 4);
        self.context.subject.group.as_ref().map(|group| group.acting(meter)).transpose()
    }

    /// Takes up the group that is given, or begins to look for one. Returns whether there may be a solution.
    fn begin(&mut self, control: &Control) -> Result<bool, Error> {
        if let Some(group) = self.given_group(control)? {
            return self.use_known_group(group, control).map(|()| true);
        }
        let Subject { matrix, job, .. } = &self.context.subject;
        let Some(state) = root_state(matrix, job) else { return Ok(false) };
        let ranks = ranks(self.context.aim.incumbents().map_or(&[], |incumbents| &incumbents.costs));
        let rank = |option: u32| ranks.get(option as usize).copied().map_or(0, u64::from);
        let graph = Graph::of_what_is_left(&state, rank);
        let twins = graph.twin_options();
        self.past.ticks += 40 * matrix.size();
        // Twins may differ in cost.
        if let Some(case) = ranks.is_empty().then(|| without_twins(&state, &graph, &twins)).flatten() {
            self.drops_twins = true;
            self.gain = case.weight.to_f64().unwrap_or(f64::MAX);
            let summary = format!("options that repeat others: {}", case.decisions.len());
            self.stage = Stage::Cases(Box::new(CaseSearch::new(&self.context, vec![case], true, &summary)));
            return Ok(true);
        }
        // Other exchanges of twins gain little, and would make a small group look large.
        self.stage = Stage::Finding(Box::new(Labeler::new(graph.tell_twins_apart(twins), false)));
        Ok(true)
    }

    fn find(&mut self, mut labeler: Box<Labeler>, ration: &Ration<'_>) -> Result<(), Error> {
        let CaseContext { subject, settings, .. } = &self.context;
        let most = 3_000_000_000 + FINDING_TICKS_PER_ENTRY * subject.matrix.size();
        labeler.run((labeler.ticks() + ration.ticks.clamp(1, 30_000_000)).min(most));
        self.has_symmetry.store(!labeler.generators.is_empty(), Relaxed);
        if !labeler.is_finished() && labeler.ticks() < most && labeler.bytes() < settings.firm_memory() / 8 {
            self.stage = Stage::Finding(labeler);
            return Ok(());
        }
        self.past.ticks += labeler.ticks();
        self.order = labeler.rough_group_order().min(f64::MAX);
        let why = if labeler.is_finished() { "the problem has none" } else { "none was found in good time" };
        self.leave_if(labeler.generators.is_empty(), why)?;
        match ActingGroup::of_small(labeler.option_moves(), subject.matrix.option_count()) {
            Some(group) if !labeler.generators.is_empty() => self.use_known_group(group, ration.control),
            _ => {
                self.found.offer(&labeler, subject.matrix.option_count());
                self.begin_splitting(vec![Subproblem::new(Vec::new(), 1u32.into(), 1.0)]);
                Ok(())
            }
        }
    }

    fn class_search(&mut self, group: ActingGroup) -> ClassSearch {
        // It gains about the order to the power of 3/4, since a search must go down some way before its bans tell.
        let order = group.whole.rough_order().min(f64::MAX);
        self.gain = order / order.sqrt().sqrt();
        self.summary = format!("symmetries: {}", group.whole.order);
        let CaseContext { subject, settings, shared_search, .. } = &self.context;
        let tally = if self.counts() { Tally::Solutions } else { Tally::Any };
        ClassSearch::new(subject, group, tally, shared_search.clone(), settings)
    }

    fn use_known_group(&mut self, group: ActingGroup, control: &Control) -> Result<(), Error> {
        // With half of a listing's time, a group of two or three would gain nothing.
        self.leave_if(self.is_sharer() && group.whole.order < 4u32.into(), TOO_LITTLE)?;
        let search = self.class_search(group);
        if self.context.aim.incumbents().is_none() {
            self.stage = Stage::Classes(Box::new(search));
            return Ok(());
        }
        let pieces = search.pieces(MOST_PIECES, control)?;
        self.past.ticks += 30 * self.context.subject.matrix.size() * (2 + pieces.len() as u64);
        self.leave_if(pieces == [[]], TOO_LITTLE)?;
        self.begin_optimizing(pieces)
    }

    fn begin_splitting(&mut self, start: Vec<Subproblem>) {
        let CaseContext { subject, aim, settings, shared_search } = &self.context;
        let Some(root) = root_state(&subject.matrix, &subject.job) else {
            self.stage = Stage::Cases(Box::new(CaseSearch::new(&self.context, Vec::new(), false, "no solution")));
            return;
        };
        let purpose = match aim {
            Aim::Count => Purpose::Count,
            Aim::List => Purpose::Any,
            Aim::Optimize(incumbents) => Purpose::Cheapest(&incumbents.costs),
        };
        let search = shared_search.plain(subject, settings).blueprint;
        self.past.ticks += 20 * subject.matrix.size() + search.build_ticks();
        self.stage = Stage::Splitting(Box::new(Splitter::new(root, &subject.job, start, purpose, &search, settings)));
    }

    fn end_splitting(&mut self, splitter: Splitter) -> Result<(), Error> {
        self.past += splitter.effort();
        self.summary = splitter.summary();
        self.gain = splitter.gain;
        self.case_ticks = splitter.case_ticks;
        let (is_symmetric, mut cases) = (splitter.is_full, splitter.into_cases());
        self.leave_if(self.gain < LEAST_GAIN && !cases.is_empty(), TOO_LITTLE)?;
        // The largest go first, so that the threads end together.
        cases.sort_by_cached_key(|case| !case.share.to_bits());
        if self.context.aim.incumbents().is_some() {
            return self.begin_optimizing(cases.into_iter().map(|case| case.decisions).collect());
        }
        self.stage = Stage::Cases(Box::new(CaseSearch::new(&self.context, cases, is_symmetric, &self.summary)));
        Ok(())
    }

    fn begin_optimizing(&mut self, cases: Vec<Vec<Decision>>) -> Result<(), Error> {
        let CaseContext { subject, aim, settings, .. } = &self.context;
        let mut search = BranchAndBound::new(subject, aim.incumbents().expect("it is an optimisation"), settings);
        self.summary += &format!("; cases to search: {}", cases.len());
        search
            .restore(&Saved::Pieces(cases.into_iter().map(|decisions| Piece { decisions, bound: None }).collect()))?;
        self.stage = Stage::Optimizing(Box::new(search));
        Ok(())
    }

    /// The method that searches the cases, once there is one.
    fn inner(&self) -> Option<&dyn Method> {
        match &self.stage {
            Stage::Waiting | Stage::Finding(_) | Stage::Splitting(_) => None,
            Stage::Classes(search) => Some(&**search),
            Stage::Cases(search) => Some(&search.sum),
            Stage::Optimizing(search) => Some(&**search),
        }
    }
}

/// Lets a listing of the cases work. It leaves the race with its first solution, or finishes if there is none.
fn find_first(method: &mut dyn Method, mut ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
    let (mut first, threads) = (Found::wanting(1), ration.threads);
    let count = method.advance(Ration { found: Some(&mut first), ..ration.part(u64::MAX, threads) })?;
    let Some(options) = first.solutions.iter().next() else { return Ok(count) };
    ration.found.into_iter().for_each(|found| found.add(options.iter().copied()));
    Err(Error::Declined("it led to a solution".into()))
}

impl Method for SymmetryMethod {
    fn name(&self) -> String {
        match self.inner().map(Method::name).filter(|name| name != "none") {
            Some(inner) if matches!(self.stage, Stage::Classes(_)) => inner,
            Some(inner) if matches!(self.stage, Stage::Optimizing(_)) => format!("symmetry, with {inner}"),
            Some(inner) => format!("symmetry; for the hardest case, {inner}"),
            None => "symmetry".into(),
        }
    }

    fn advance(&mut self, mut ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let lists = self.context.aim.is_listing();
        match &mut self.stage {
            Stage::Waiting => return Ok((!self.begin(ration.control)?).then_some(BigUint::ZERO)),
            Stage::Classes(search) if lists => return find_first(&mut **search, ration),
            Stage::Cases(search) if lists => return find_first(&mut search.sum, ration),
            Stage::Cases(search) => return search.sum.advance(ration),
            Stage::Classes(search) => {
                let (count, is_idle) = (search.advance(ration)?, search.is_idle());
                return self.leave_if(is_idle, TOO_LITTLE).map(|()| count);
            }
            Stage::Optimizing(search) => {
                ration.threads = search.threads(ration.threads);
                return search.advance(ration);
            }
            Stage::Splitting(splitter) => {
                if !splitter.run(ration.ticks, ration.threads) {
                    return Ok(None);
                }
            }
            Stage::Finding(_) => {}
        }
        match std::mem::replace(&mut self.stage, Stage::Waiting) {
            Stage::Finding(labeler) => self.find(labeler, &ration)?,
            Stage::Splitting(splitter) => self.end_splitting(*splitter)?,
            _ => unreachable!("the other stages have returned"),
        }
        Ok(None)
    }

    fn effort(&self) -> Effort {
        match &self.stage {
            Stage::Finding(labeler) => self.past + Effort { ticks: labeler.ticks(), nodes: 0 },
            Stage::Splitting(splitter) => self.past + splitter.effort(),
            _ => self.past + self.inner().iter().map(|inner| inner.effort()).sum(),
        }
    }

    fn forecast(&self) -> Forecast {
        let (speedup, spent) = (self.context.settings.usable_threads() as f64, self.effort().ticks as f64);
        let firm = |ticks: f64| Forecast { speedup, ..Forecast::new(ticks, 1.0) };
        match &self.stage {
            _ if self.is_sharer() => Forecast::UNKNOWN,
            Stage::Waiting | Stage::Finding(_) => Forecast::UNKNOWN,
            Stage::Splitting(_) => firm(SPLITTING_MULTIPLE * spent),
            Stage::Classes(search) if search.effort().ticks == 0 => Forecast::UNKNOWN,
            Stage::Classes(search) => search.forecast(),
            Stage::Cases(_) if self.drops_twins && spent < TWINS_TRUSTED => firm(spent),
            // The probes of all cases say more than the first few cases do.
            Stage::Cases(search) if search.sum.effort().ticks as f64 <= self.case_ticks / 64.0 => {
                firm(self.case_ticks.min(search.sum.forecast().ticks))
            }
            Stage::Cases(search) => search.sum.forecast(),
            Stage::Optimizing(search) => {
                let own = search.forecast();
                let ticks = if own.ticks.is_finite() { own.ticks + spent } else { spent };
                Forecast { speedup: own.speedup, ..firm(ticks / self.gain.min(MOST_OPTIMIZING_GAIN)) }
            }
        }
    }

    fn gain_over_search(&self) -> Option<f64> {
        (matches!(self.stage, Stage::Classes(_)) && self.counts()).then_some(self.gain)
    }

    fn time_share(&self, _: u64) -> Option<f64> {
        match &self.stage {
            _ if !self.is_sharer() => None,
            Stage::Waiting | Stage::Finding(_) | Stage::Optimizing(_) => None,
            Stage::Splitting(splitter) if splitter.root_ticks / self.order > HOPELESS_TICKS => Some(TIME_SHARES.1),
            Stage::Splitting(_) => Some(TIME_SHARES.0),
            Stage::Classes(_) | Stage::Cases(_) => Some(self.gain.min(MOST_CASES_SHARE)),
        }
    }

    fn setup_ticks(&self) -> u64 {
        SETUP_TICKS_PER_ENTRY * self.context.subject.matrix.size()
    }

    fn probe_share(&self) -> Option<f64> {
        let (before, after) = if self.is_sharer() { LISTING_FINDING_SHARES } else { FINDING_SHARES };
        match &self.stage {
            Stage::Finding(labeler) if !labeler.generators.is_empty() => Some(after),
            Stage::Waiting | Stage::Finding(_) => Some(before),
            // A count waits for the lead, since until then the best branching rule may change. A listing has its share.
            Stage::Classes(_) => Some(0.0),
            _ => self.is_sharer().then_some(0.0),
        }
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn bound(&self) -> i128 {
        self.inner().map_or(i128::MIN, Method::bound)
    }

    fn report(&self, stats: &mut Stats) {
        match &self.stage {
            Stage::Splitting(splitter) => stats.decisions.push(splitter.summary()),
            Stage::Optimizing(_) => stats.decisions.push(self.summary.clone()),
            _ => {}
        }
        self.inner().into_iter().for_each(|inner| inner.report(stats));
    }

    fn save(&self) -> Saved {
        match &self.stage {
            Stage::Optimizing(search) => search.save(),
            _ if !self.counts() => Saved::Start,
            Stage::Waiting | Stage::Finding(_) => Saved::Start,
            Stage::Classes(search) if search.effort().ticks == 0 && !self.is_bound_to_finish => Saved::Start,
            Stage::Classes(search) => search.save(),
            Stage::Splitting(splitter) => SavedCases::unsplit(splitter.subproblems()),
            Stage::Cases(search) => search.save(),
        }
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let options = self.context.subject.matrix.option_count();
        match saved {
            Saved::Classes(classes) if self.counts() => {
                let group = match classes.group(options) {
                    Some(group) => Some(group).filter(|group| group.whole.order <= SMALL_ORDER.into()),
                    None => self.given_group(&Control::new())?,
                };
                let mut search = self.class_search(group.ok_or(Error::SavedWorkMismatch)?);
                search.restore(saved)?;
                self.stage = Stage::Classes(Box::new(search));
            }
            Saved::Cases(cases) if self.counts() && cases.is_unsplit() => {
                self.begin_splitting(cases.subproblems(options)?)
            }
            Saved::Cases(cases) if self.counts() => {
                self.stage = Stage::Cases(Box::new(CaseSearch::restored(&self.context, cases)?));
            }
            _ => return Err(Error::SavedWorkMismatch),
        }
        self.is_bound_to_finish = true;
        Ok(())
    }

    fn loss_if_moved(&self) -> Loss {
        match self.inner() {
            _ if self.context.aim.is_listing() => Loss::Everything,
            Some(inner) => inner.loss_if_moved(),
            None if self.counts() && matches!(self.stage, Stage::Splitting(_)) => Loss::Learning,
            None => Loss::Everything,
        }
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        match &self.stage {
            Stage::Optimizing(search) => search.split(splitting),
            _ if !self.counts() => Ok(Vec::new()),
            Stage::Waiting | Stage::Finding(_) => Ok(Vec::new()),
            Stage::Classes(search) => search.split(splitting),
            Stage::Splitting(own) => {
                Ok(SavedCases::unsplit_parts(own.subproblems(), own.search_ticks(), splitting.parts))
            }
            Stage::Cases(search) => search.split(splitting),
        }
    }
}
