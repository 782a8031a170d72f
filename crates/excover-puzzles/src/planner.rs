//! The plan to count a puzzle's solutions or their classes.
//!
//! ```text
//! classes     Sum(solutions, and for each other symmetry those that it keeps) / symmetries | a search of the classes
//! solutions   the puzzle's own plan | Race(corner kernel, fill kernel, Sum(cases left by symmetry), memo, sweep)
//! ```
//!
//! The plan is made from plain data and not from the puzzle, so that a job of a split can store all that is needed to
//! make it again.

use std::sync::Arc;

use excover::plan::{Case, Cut, Plan, Planner};
use excover::work::{Fingerprint, Identity, Job};
use excover::{Control, Decision, Error, Group, ItemId, OptionId, Problem, Question, Settings, Solver};
use serde::{Deserialize, Serialize};

use crate::fill::{Corners, Fill, KernelPlan};
use crate::partial::PartialSymmetries;
use crate::queens::{self, Queens};
use crate::{CellLayout, Puzzle, Which, latin};

/// A count of no more ticks than this, some 50 ms, is not for the corner kernel, which would gain less than its estimates
/// cost. The fill kernel is quicker on the pentominoes in 6x10, and the general search on the one-sided ones in 3x30.
const QUICK: f64 = 1.5e8;

/// A puzzle that has a plan of its own, as a job stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipe {
    Queens {
        size: usize,
        placed: Vec<[usize; 2]>,
        method: queens::Method,
    },
    Latin {
        order: usize,
        reduced: bool,
        /// Whether the solver's symmetry is preferred to the cycles of the second row. The two have different divisors.
        #[serde(default)]
        by_solver: bool,
    },
    /// The solver's own plan, which finds more symmetry than the puzzle's.
    Solver,
}

impl Recipe {
    pub(crate) fn plan(&self, problem: &Problem) -> Option<Plan> {
        match *self {
            Self::Queens { size, ref placed, method } => Queens::new(size, placed, method).ok()?.plan(Question::Count),
            Self::Latin { order, reduced, by_solver } => latin::count_plan(order, reduced, by_solver),
            Self::Solver => Some(Plan::count(problem, Vec::new())),
        }
    }
}

/// The answers of a [`Puzzle`]'s methods, as a job stores them. Items are numbered from 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct PuzzleFacts {
    distinct: bool,
    obstacle: Option<String>,
    symmetries: Vec<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    partial: Option<PartialSymmetries>,
    dead: Vec<OptionId>,
    fill_order: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    layout: Option<CellLayout>,
    recipe: Option<Recipe>,
}

pub(crate) struct CountPlanner {
    problem: Problem,
    facts: PuzzleFacts,
    own_plan: Option<Plan>,
}

fn indices(items: &[ItemId]) -> Vec<usize> {
    items.iter().map(|item| item.index()).collect()
}

fn items(indices: &[usize]) -> Vec<ItemId> {
    indices.iter().copied().map(ItemId::new).collect()
}

pub(crate) fn bans(options: &[OptionId]) -> Vec<Decision> {
    options.iter().copied().map(Decision::Ban).collect()
}

/// The identity of a checkpoint for a verb such as `count`. It is about the solutions, or with `symmetries` about their
/// classes.
pub(crate) fn identity(
    problem: &Problem,
    verb: &str,
    symmetries: Option<(Vec<Vec<ItemId>>, Option<PartialSymmetries>)>,
) -> Identity {
    let noun = if symmetries.is_some() { "classes" } else { "solutions" };
    let mut bytes = Fingerprint::of_problem(problem, &[]).to_string().into_bytes();
    let (mut symmetries, partial) = symmetries.unwrap_or_default();
    symmetries.extend(partial.iter().flat_map(|partial| &partial.symmetries).map(|images| items(images)));
    symmetries.sort_unstable();
    bytes.extend(symmetries.iter().flatten().flat_map(|item| (item.index() as u32).to_le_bytes()));
    Identity { problem: Fingerprint::of_bytes(&bytes), question: format!("{verb} a puzzle's {noun}") }
}

impl CountPlanner {
    /// Asks the puzzle for its facts. For a large puzzle each takes some tenths of a second, so the limits are checked
    /// between them.
    pub fn new(puzzle: &impl Puzzle, which: Which, settings: &Settings, control: &Control) -> Result<Self, Error> {
        control.check_setup()?;
        let mut facts =
            PuzzleFacts { distinct: which == Which::Distinct, obstacle: puzzle.obstacle(), ..PuzzleFacts::default() };
        let mut own_plan = puzzle.plan(Question::Count);
        if facts.distinct || own_plan.is_none() {
            control.check_setup()?;
            facts.symmetries = puzzle.symmetries().iter().map(|symmetry| indices(symmetry)).collect();
            facts.partial = facts.distinct.then(|| puzzle.partial_symmetries()).flatten();
        }
        if facts.obstacle.is_none() {
            control.check_setup()?;
            facts.dead = puzzle.dead_options();
            facts.fill_order = indices(&puzzle.fill_order());
            facts.layout = Corners::may_take(puzzle.problem()).then(|| puzzle.cell_layout()).flatten();
            facts.recipe = puzzle.recipe().filter(|_| own_plan.is_some());
        }
        if let Some(Recipe::Latin { by_solver, .. }) = &mut facts.recipe {
            // A count of classes has a divisor of its own, and the product of the two might overflow.
            *by_solver = settings.allows_symmetry() && !facts.distinct;
            own_plan = facts.recipe.as_ref().and_then(|recipe| recipe.plan(puzzle.problem()));
        }
        Ok(Self { problem: puzzle.problem().clone(), facts, own_plan })
    }

    fn symmetries(&self) -> Vec<Vec<ItemId>> {
        self.facts.symmetries.iter().map(|symmetry| items(symmetry)).collect()
    }

    /// The corner kernel's plan, if it is likely to beat the fill kernel's, or the general search where there is none.
    fn corner_plan(
        &self,
        cut: &Cut,
        group: Option<&Group>,
        fill: Option<&KernelPlan>,
        settings: &Settings,
        control: &Control,
    ) -> Result<Option<KernelPlan>, Error> {
        let (dead, to_beat) = (&self.facts.dead, fill.map_or(f64::INFINITY, |fill| fill.ticks));
        let layout = self.facts.layout.as_ref().filter(|_| to_beat > QUICK);
        let Some(corners) = layout.and_then(|layout| Corners::new(&self.problem, layout, dead, settings)) else {
            return Ok(None);
        };
        let least_ticks = if fill.is_some() { 0.0 } else { QUICK };
        Ok(corners.plan(cut, group, dead, least_ticks, control)?.filter(|corners| corners.ticks < to_beat))
    }

    fn count_solutions(&self, group: Option<&Group>, settings: &Settings, control: &Control) -> Result<Plan, Error> {
        if let Some(own) = &self.own_plan {
            return Ok(own.clone());
        }
        let (problem, dead) = (&self.problem, &self.facts.dead);
        control.check_setup()?;
        let cut = group.map_or_else(|| Ok(Cut::whole(problem, dead)), |group| Cut::new(group, dead, control))?;
        control.check_setup()?;
        let fill = Fill::new(problem, &items(&self.facts.fill_order), dead, &cut, settings).and_then(Fill::plan);
        let corners = self.corner_plan(&cut, group, fill.as_ref(), settings, control)?;
        let mut by_cases = Plan::of_cut(problem, &cut, Plan::count);
        if fill.is_none() && cut.is_whole() {
            if corners.is_none() {
                return Ok(by_cases);
            }
            // Work that `by_cases` has saved as the whole plan may be a part of a split. As a rival it would take that up
            // without being told so, and count more than the part. A sum refuses it, and leaves it to the outer race.
            let all = Case { plan: by_cases, weight: 1u32.into(), share: 1.0, key: Vec::new() };
            by_cases = Plan::sum(vec![all], 1, cut.summary().into());
        }
        // The fill kernel stays in the race even if it is slower, since it may have saved work to go on from.
        let kernels = corners.into_iter().chain(fill).map(|kernel| kernel.plan);
        // Cases share no memo and no sweep, so the memo and the sweep also race on the whole problem.
        Ok(Plan::count_with_rivals(problem, bans(dead), kernels.chain([by_cases]).collect()))
    }
}

impl Planner for CountPlanner {
    fn plan(&self, question: Question, settings: &Settings, control: &Control) -> Result<Option<Plan>, Error> {
        if question != Question::Count {
            return Ok(None);
        }
        if let Some(obstacle) = &self.facts.obstacle {
            return Ok(Some(Plan::sum(Vec::new(), 1, obstacle.clone())));
        }
        if let Some(partial) = &self.facts.partial {
            return Ok(Some(partial.plan(&self.problem, &self.symmetries())));
        }
        // Making even a group of one takes longer than counting a small puzzle does.
        if self.facts.symmetries.iter().all(|images| images.is_sorted()) {
            return self.count_solutions(None, settings, control).map(Some);
        }
        control.check_setup()?;
        let group = Group::from_images(&self.problem, &self.symmetries())?;
        let solutions = self.count_solutions(Some(&group), settings, control)?;
        if !self.facts.distinct {
            return Ok(Some(solutions));
        }
        Plan::count_classes(&group, solutions, bans(&self.facts.dead), control).map(Some)
    }

    fn identity(&self, verb: &str) -> Option<Identity> {
        Some(identity(
            &self.problem,
            verb,
            self.facts.distinct.then(|| (self.symmetries(), self.facts.partial.clone())),
        ))
    }

    fn describe(&self) -> serde_json::Value {
        serde_json::to_value(&self.facts).expect("facts are plain data")
    }
}

/// The solver for the ledger of any job of a split, a puzzle's included.
pub fn job_solver(job: &Job, settings: Settings) -> Result<Solver, Error> {
    let Some(description) = job.planner() else { return job.solver(settings) };
    let (problem, facts) =
        (job.problem(), PuzzleFacts::deserialize(description).map_err(|_| Error::SavedWorkMismatch)?);
    let mut named_items = facts.symmetries.iter().flatten().chain(&facts.fill_order);
    if named_items.any(|&item| item >= problem.item_count())
        || facts.layout.as_ref().is_some_and(|layout| !layout.is_valid(problem.item_count()))
        || facts.dead.iter().any(|option| option.index() >= problem.option_count())
    {
        return Err(Error::SavedWorkMismatch);
    }
    let (solver, own_plan) =
        (Solver::with_settings(&problem, settings), facts.recipe.as_ref().and_then(|own| own.plan(&problem)));
    Ok(solver.with_planner(Arc::new(CountPlanner { problem, facts, own_plan })))
}
