//! Symmetry as a method: it finds the group, unless one is given, and has one case of each kind searched.
//!
//! | The group | The cases come from |
//! |---|---|
//! | Was found, and is large | [Splitting and merging](crate::symmetry::split), with the symmetries of each subproblem |
//! | Is small, or was given | The [tree of classes](crate::symmetry::classes), which stays close to the search's own |
//!
//! | Question | What is done with the cases |
//! |---|---|
//! | Count | Their weighted counts are added up. |
//! | List | They are searched for the first solution, or shown to have none. The rest is left to other methods. |
//! | Optimise | They are the first open nodes of a branch and bound. |

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::branch_and_bound::BranchAndBound;
use super::classes::{ClassSearch, Tally};
use super::{Methods, Preparation, SharedSearch};
use crate::plan::sum::{SavedSum, Sum};
use crate::plan::{Aim, Case, Effort, Forecast, Loss, Method, Parts, Plan, Race, Ration, Saved, Splitting, Stats, Subject};
use crate::problem::serial::digits;
use crate::symmetry::SMALL_ORDER;
use crate::symmetry::classes::root_state;
use crate::symmetry::group::{Action, Meter, Subgroup, permutation_of, ranks};
use crate::symmetry::label::{Graph, Labeler};
use crate::symmetry::split::{Splitter, Subproblem, knob};
use crate::{Control, Decision, Error, Piece, Settings, Stop};

/// About what showing that a problem has no symmetry costs, for each unit of its size.
const SETUP_TICKS_PER_ENTRY: u64 = 300;
const BYTES_PER_ENTRY: u64 = 100;
/// Cases share no memo and no learning, so a smaller gain would be lost again.
const LEAST_GAIN: f64 = 1.3;
const TOO_LITTLE: &str = "it would gain too little";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedCases {
    /// The weighted count of the cases that are finished.
    #[serde(with = "digits")]
    count: BigUint,
    /// Whether the open cases may have symmetries that are still unused.
    symmetric: bool,
    /// Those that are begun come first.
    open: Vec<SavedCase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCase {
    decisions: Vec<Decision>,
    #[serde(with = "digits")]
    weight: BigUint,
    share: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<Saved>,
}

impl SavedCases {
    pub(in crate::plan) fn has_unbegun_cases(&self) -> bool {
        !matches!(&self.open[..], [SavedCase { state: Some(state), .. }] if !state.has_unbegun_cases())
    }
}

impl SavedCase {
    fn new(case: &Subproblem, state: Saved) -> Self {
        let state = Some(state).filter(|state| *state != Saved::Start);
        Self { decisions: case.decisions.clone(), weight: case.weight.clone(), share: case.share, state }
    }
}

pub(super) fn candidates(on: &Preparation<'_>) -> Methods {
    // The second best solution may be a copy of the best.
    let wants_several = on.aim.incumbents().is_some_and(|incumbents| incumbents.places > 1);
    if wants_several || BYTES_PER_ENTRY * on.original.matrix.size() > on.settings.firm_memory() as u64 / 2 {
        return Vec::new();
    }
    vec![Box::new(SymmetryMethod {
        subject: on.original.clone(),
        aim: on.aim.clone(),
        settings: on.settings.clone(),
        shared_search: on.shared_search.clone(),
        stage: Stage::Waiting,
        gain: None,
        is_restored: false,
        case_ticks: 0.0,
        past: Effort::default(),
        summary: String::new(),
    })]
}

enum Stage {
    Waiting,
    Finding(Box<Labeler>),
    Classes(Box<ClassSearch>),
    Splitting(Box<Splitter>),
    /// With whether the cases may have symmetries that are still unused.
    Searching(Arc<[Subproblem]>, Box<Sum>, bool),
    Optimizing(Box<BranchAndBound>),
}

struct SymmetryMethod {
    subject: Subject,
    aim: Aim,
    settings: Settings,
    shared_search: SharedSearch,
    stage: Stage,
    /// How many times less work the cases are than the whole problem.
    gain: Option<f64>,
    is_restored: bool,
    /// The estimated ticks of searching the cases that splitting has left.
    case_ticks: f64,
    /// The work of the stages that are over.
    past: Effort,
    summary: String,
}

impl SymmetryMethod {
    fn is_forced(&self) -> bool {
        self.settings.symmetry == Some(true)
    }

    /// Takes up the group that is given, or begins to look for one.
    fn begin(&mut self, control: &Control) -> Result<Option<BigUint>, Error> {
        if let Some((action, group)) = self.given_group(control)? {
            return self.use_known_group(action, group, control).map(|()| None);
        }
        let Some(state) = root_state(&self.subject.matrix, &self.subject.job) else { return Ok(Some(BigUint::ZERO)) };
        let ranks = ranks(self.aim.incumbents().map_or(&[], |incumbents| &incumbents.costs));
        let rank = |option: u32| ranks.get(option as usize).copied().map_or(0, u64::from);
        // Exchanges of twins gain little, and would make a small group look large.
        let graph = Graph::of_what_is_left(&state, rank).tell_twins_apart();
        self.past.ticks += 40 * self.subject.matrix.size();
        self.stage = Stage::Finding(Box::new(Labeler::new(graph, false)));
        Ok(None)
    }

    fn given_group(&mut self, control: &Control) -> Result<Option<(Arc<Action>, Subgroup)>, Error> {
        let (Some(group), meter) = (&self.subject.group, &mut Meter::new(control, self.settings.firm_memory() / 4)) else {
            return Ok(None);
        };
        Ok(Some((group.action().clone(), group.subgroup(meter)?)))
    }

    /// The group of these moves of options, if they are permutations and it is small.
    fn group_on_options(&self, generators: Vec<Vec<(u32, u32)>>) -> Option<(Arc<Action>, Subgroup)> {
        let options = self.subject.matrix.option_count();
        if generators.iter().flatten().any(|&(option, image)| option.max(image) as usize >= options) {
            return None;
        }
        let generators = generators.iter().map(|moves| permutation_of(moves, options)).collect();
        Some((Arc::new(Action::OnOptions(options)), Subgroup::of_at_most(SMALL_ORDER, generators, options)?))
    }

    fn end_finding(&mut self, labeler: &Labeler, control: &Control) -> Result<(), Error> {
        self.past.ticks += labeler.ticks();
        let Labeler { graph, generators, .. } = labeler;
        if generators.is_empty() && !self.is_forced() {
            let why = if labeler.is_finished() { "the problem has none" } else { "none was found in good time" };
            return Err(Error::Declined(why.into()));
        }
        let of_options = |moves: &Vec<(u32, u32)>| {
            let of_options = moves.iter().filter(|own| (own.0 as usize) < graph.option_count);
            of_options.map(|&(vertex, image)| (graph.option(vertex), graph.option(image))).collect()
        };
        let may_be_small = labeler.rough_group_order() <= SMALL_ORDER.into() && (1..=SMALL_ORDER.ilog2() as usize).contains(&generators.len());
        match may_be_small.then(|| self.group_on_options(generators.iter().map(of_options).collect())).flatten() {
            Some((action, group)) => self.use_known_group(action, group, control),
            None => {
                self.begin_splitting(vec![Subproblem::new(Vec::new(), 1u32.into(), 1.0)]);
                Ok(())
            }
        }
    }

    fn class_search(&mut self, action: Arc<Action>, group: Subgroup) -> ClassSearch {
        // Cases gain less than the order, since the search must go down some way before its bans tell.
        self.gain = Some(group.rough_order().powf(0.7));
        let tally = if matches!(self.aim, Aim::Count) { Tally::Solutions } else { Tally::Any };
        ClassSearch::new(&self.subject, action, group, tally, self.shared_search.clone(), &self.settings)
    }

    fn use_known_group(&mut self, action: Arc<Action>, group: Subgroup, control: &Control) -> Result<(), Error> {
        let search = self.class_search(action, group);
        if self.aim.incumbents().is_none() {
            self.stage = Stage::Classes(Box::new(search));
            return Ok(());
        }
        let pieces = search.pieces(200, control)?;
        self.past.ticks += 30 * self.subject.matrix.size() * (2 + pieces.len() as u64);
        if pieces == [[]] && !self.is_forced() {
            return Err(Error::Declined(TOO_LITTLE.into()));
        }
        self.summary = format!("symmetries: {}; cases to search: {}", search.rough_order(), pieces.len());
        self.begin_optimizing(pieces)
    }

    fn begin_splitting(&mut self, start: Vec<Subproblem>) {
        let blueprint = self.shared_search.plain(&self.subject, &self.settings).blueprint;
        let (Subject { matrix, job, .. }, weighs) = (&self.subject, matches!(self.aim, Aim::Count));
        let costs = self.aim.incumbents().map(|incumbents| &incumbents.costs[..]);
        self.past.ticks += 20 * matrix.size();
        self.stage = Stage::Splitting(Box::new(Splitter::new(blueprint, matrix, job, start, weighs, costs, &self.settings)));
    }

    fn begin_searching(&mut self, cases: Vec<Subproblem>, saved: &SavedSum, symmetric: bool) -> Result<(), Error> {
        let (plain, cases) = (self.shared_search.clone(), Arc::<[Subproblem]>::from(cases));
        let shared = Arc::new((self.subject.clone(), self.aim.clone(), plain, cases.clone()));
        let case = |(number, case): (usize, &Subproblem)| {
            let shared = shared.clone();
            let plan = Plan::new(move |settings| {
                let (subject, aim, plain, cases) = &*shared;
                Race::of_case(subject, &cases[number].decisions, aim.clone(), settings, plain)
            });
            Case { plan, weight: case.weight.clone(), share: case.share, key: Vec::new() }
        };
        let settings = Settings { symmetry: (!symmetric).then_some(false), ..self.settings.clone() };
        let why = format!("{}, which left {} cases", self.summary, cases.len());
        let mut sum = Sum::new(cases.iter().enumerate().map(case).collect(), 1, why, &settings);
        sum.restore_cases(saved)?;
        self.stage = Stage::Searching(cases, Box::new(sum), symmetric);
        Ok(())
    }

    fn end_splitting(&mut self, mut splitter: Splitter) -> Result<(), Error> {
        let mut cases = splitter.take_cases();
        self.past += splitter.effort();
        self.summary = splitter.summary();
        self.gain = Some(splitter.gain());
        if splitter.gain() < LEAST_GAIN && !cases.is_empty() && !self.is_forced() && !self.is_restored {
            return Err(Error::Declined(TOO_LITTLE.into()));
        }
        cases.sort_by_cached_key(|case| !case.share.to_bits());
        self.case_ticks = splitter.case_ticks();
        if self.aim.incumbents().is_none() {
            return self.begin_searching(cases, &SavedSum::default(), splitter.is_full());
        }
        self.begin_optimizing(cases.into_iter().map(|case| case.decisions).collect())
    }

    fn begin_optimizing(&mut self, cases: Vec<Vec<Decision>>) -> Result<(), Error> {
        let incumbents = self.aim.incumbents().expect("the question is an optimisation");
        let mut search = BranchAndBound::new(&self.subject, incumbents, &self.settings);
        let pieces = cases.into_iter().map(|decisions| Piece { decisions, bound: None }).collect();
        search.restore(&Saved::Pieces(pieces))?;
        self.stage = Stage::Optimizing(Box::new(search));
        Ok(())
    }

    /// The method that searches the cases, once they are all made.
    fn inner(&self) -> Option<&dyn Method> {
        match &self.stage {
            Stage::Waiting | Stage::Finding(_) | Stage::Splitting(_) => None,
            Stage::Classes(search) => Some(&**search),
            Stage::Searching(_, sum, _) => Some(&**sum),
            Stage::Optimizing(search) => Some(&**search),
        }
    }

    fn saved_cases(cases: &[Subproblem], sum: SavedSum, symmetric: bool) -> Saved {
        let count = sum.count.clone();
        let open = sum.open_cases(cases.len()).map(|(number, state)| SavedCase::new(&cases[number], state)).collect();
        Saved::Cases(Box::new(SavedCases { count, symmetric, open }))
    }
}

/// Lets a listing of the cases work. It leaves the race with its first solution, or finishes if there is none.
fn find_first(method: &mut dyn Method, mut ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
    let (mut first, threads) = (crate::plan::Found::wanting(1), ration.threads);
    let count = method.advance(Ration { found: Some(&mut first), ..ration.part(u64::MAX, threads) })?;
    let Some(options) = first.solutions.iter().next() else { return Ok(count) };
    ration.found.into_iter().for_each(|found| found.add(options.iter().copied()));
    Err(Error::Declined("it gave the first solution".into()))
}

impl Method for SymmetryMethod {
    fn name(&self) -> String {
        match self.inner().map(Method::name).filter(|name| name != "none") {
            Some(inner) if matches!(self.stage, Stage::Classes(_)) => inner,
            Some(inner) => format!("symmetry; for the hardest case, {inner}"),
            None => "symmetry".into(),
        }
    }

    fn advance(&mut self, mut ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        match &mut self.stage {
            Stage::Waiting => return self.begin(ration.control),
            Stage::Finding(labeler) => {
                let most = 3_000_000_000 + 20_000 * self.subject.matrix.size();
                labeler.run(labeler.ticks().saturating_add(ration.ticks.min(30_000_000)).min(most));
                if (labeler.is_finished() || labeler.ticks() >= most || labeler.bytes() > self.settings.firm_memory() / 8)
                    && let Stage::Finding(labeler) = std::mem::replace(&mut self.stage, Stage::Waiting)
                {
                    self.end_finding(&labeler, ration.control)?;
                }
            }
            Stage::Classes(search) if !self.aim.is_listing() => {
                let count = search.advance(ration)?;
                let is_idle = search.is_idle() && !self.is_restored && !self.is_forced();
                return if is_idle { Err(Error::Declined(TOO_LITTLE.into())) } else { Ok(count) };
            }
            Stage::Classes(search) => return find_first(&mut **search, ration),
            Stage::Splitting(splitter) => {
                if splitter.run(ration.ticks, ration.threads)
                    && let Stage::Splitting(splitter) = std::mem::replace(&mut self.stage, Stage::Waiting)
                {
                    self.end_splitting(*splitter)?;
                }
            }
            Stage::Searching(_, sum, _) if self.aim.is_listing() => return find_first(&mut **sum, ration),
            Stage::Searching(_, sum, _) => return sum.advance(ration),
            Stage::Optimizing(search) => {
                ration.threads = search.threads(ration.threads);
                return search.advance(ration);
            }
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
        let speedup = self.settings.usable_threads() as f64;
        match &self.stage {
            Stage::Classes(search) if search.effort().ticks == 0 => Forecast::UNKNOWN,
            Stage::Searching(_, sum, _) if sum.effort().ticks as f64 <= self.case_ticks / 64.0 => {
                Forecast { speedup, ..Forecast::new(self.case_ticks.min(sum.forecast().ticks), 1.0) }
            }
            Stage::Splitting(_) => {
                Forecast { speedup, ..Forecast::new(4.0 * self.effort().ticks as f64, 1.0) }
            }
            _ => self.inner().map_or(Forecast::UNKNOWN, Method::forecast),
        }
    }

    fn gain_over_search(&self) -> Option<f64> {
        self.gain.filter(|_| matches!((&self.stage, &self.aim), (Stage::Classes(_), Aim::Count)))
    }

    fn time_share(&self, _: u64) -> Option<f64> {
        let gain = if let Stage::Splitting(splitter) = &self.stage { splitter.gain() } else { self.gain.unwrap_or(1.0) };
        (gain >= LEAST_GAIN && !matches!(self.aim, Aim::Count) && !self.is_forced()).then_some(knob("SHARE", 1.0))
    }

    fn setup_ticks(&self) -> u64 {
        match self.stage {
            // It waits for the lead, since until then the best branching rule may change.
            Stage::Classes(_) if matches!(self.aim, Aim::Count) => u64::MAX,
            _ => SETUP_TICKS_PER_ENTRY * self.subject.matrix.size(),
        }
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn bound(&self) -> i128 {
        self.inner().map_or(i128::MIN, Method::bound)
    }

    fn report(&self, stats: &mut Stats) {
        stats.planning_ticks += self.past.ticks;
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
            _ if !matches!(self.aim, Aim::Count) => Saved::Start,
            Stage::Waiting | Stage::Finding(_) => Saved::Start,
            Stage::Classes(search) => search.save(),
            Stage::Splitting(splitter) => {
                let open = splitter.subproblems().into_iter().map(|case| SavedCase::new(case, Saved::Start)).collect();
                Saved::Cases(Box::new(SavedCases { count: BigUint::ZERO, symmetric: true, open }))
            }
            Stage::Searching(cases, sum, symmetric) => Self::saved_cases(cases, sum.save_cases(), *symmetric),
        }
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        if let (Saved::Classes(classes), Aim::Count) = (saved, &self.aim) {
            let (action, group) = match &classes.group {
                Some(generators) => {
                    let moves = generators.iter().map(|moves| moves.iter().map(|own| (own.0.0, own.1.0)).collect());
                    self.group_on_options(moves.collect())
                }
                None => self.given_group(&Control::new())?,
            }.ok_or(Error::SavedWorkMismatch)?;
            let mut search = self.class_search(action, group);
            search.restore(saved)?;
            self.is_restored = true;
            self.stage = Stage::Classes(Box::new(search));
            return Ok(());
        }
        let (Saved::Cases(saved), Aim::Count) = (saved, &self.aim) else { return Err(Error::SavedWorkMismatch) };
        let mut decisions = saved.open.iter().flat_map(|case| &case.decisions);
        if decisions.any(|decision| decision.option().index() >= self.subject.matrix.option_count()) {
            return Err(Error::SavedWorkMismatch);
        }
        let case = |case: &SavedCase| Subproblem::new(case.decisions.clone(), case.weight.clone(), case.share);
        let cases = saved.open.iter().map(case).collect();
        let begun = saved.open.iter().rposition(|case| case.state.is_some()).map_or(0, |last| last + 1);
        self.is_restored = true;
        if saved.symmetric && begun == 0 && saved.count == BigUint::ZERO {
            self.begin_splitting(cases);
            return Ok(());
        }
        self.summary = "symmetry was used in an earlier run".into();
        let states = saved.open[..begun].iter().map(|case| case.state.clone().unwrap_or_default()).collect();
        self.begin_searching(cases, &SavedSum::with_states(saved.count.clone(), states), saved.symmetric)
    }

    fn loss_if_moved(&self) -> Loss {
        match self.inner() {
            _ if self.aim.is_listing() => Loss::Everything,
            Some(inner) => inner.loss_if_moved(),
            None if matches!(self.aim, Aim::Count) => Loss::Learning,
            None => Loss::Everything,
        }
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        match &self.stage {
            Stage::Optimizing(search) => search.split(splitting),
            Stage::Classes(search) => search.split(splitting),
            Stage::Searching(cases, sum, symmetric) if !self.aim.is_listing() => {
                let parts = sum.split_cases(splitting)?.into_iter();
                Ok(parts.map(|(part, ticks)| (Self::saved_cases(cases, part, *symmetric), ticks)).collect())
            }
            _ => Ok(Vec::new()),
        }
    }
}
