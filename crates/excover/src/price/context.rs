//! What all trees of one search share: the relaxation, the pricer, the best solution, and the count of work.

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::branching::Pseudocosts;
use super::caller::CallerTurn;
use super::master::{Column, Master, Selection};
use super::pricer::Pricer;
use super::pricing::Pricing;
use super::restricted::Restricted;
use crate::{Control, Cost, Gap, Progress, Settings, Stop};

/// The ticks between two reports of progress.
const REPORT_TICKS: u64 = 100_000_000;

/// Options with how often each is taken, and the cost of them all.
pub(super) struct Incumbent {
    pub columns: Vec<(Arc<Column>, u32)>,
    pub cost: i64,
}

impl Incumbent {
    pub fn selection(&self) -> Selection {
        self.columns.iter().map(|(column, times)| (Column::clone(column), *times)).collect()
    }
}

pub(super) struct Context<'a, P: Pricer> {
    pub master: &'a Master,
    pub control: &'a Control,
    pub pricing: Pricing<'a, P>,
    pub restricted: Restricted,
    pub pseudocosts: Pseudocosts,
    pub caller_turn: CallerTurn,
    pub rng: ChaCha8Rng,
    pub best: Option<Incumbent>,
    /// No solution that is better than the best costs less.
    pub bound: i64,
    /// A solution that costs at most this ends the search.
    pub target: i64,
    /// Whether the node at hand is the whole problem, so that its bounds are those of the search.
    pub is_at_root: bool,

    /// For each group, a cost that none of its options is below.
    pub least_costs: Vec<i64>,
    /// The largest size of a cost or a penalty so far, and at least 1.
    pub largest_cost: f64,
    /// The dual values that last showed a node to have no solution.
    pub infeasible_duals: Vec<f64>,
    /// The bytes that a tree may take.
    pub memory: usize,
    /// What a cost of 1 is in reports of progress.
    pub cost_unit: Cost,
    pub nodes: u64,

    pub ticks: u64,
    solutions: u64,
    next_report: u64,
}

impl<'a, P: Pricer> Context<'a, P> {
    pub fn new(master: &'a Master, pricer: &'a P, settings: &Settings, control: &'a Control) -> Self {
        Self {
            master,
            control,
            pricing: Pricing::new(pricer, settings.usable_threads()),
            restricted: Restricted::new(master.items.len(), master.groups.len(), settings.vectors),
            pseudocosts: Pseudocosts::default(),
            caller_turn: CallerTurn::default(),
            rng: ChaCha8Rng::seed_from_u64(settings.seed),
            best: None,
            bound: i64::MIN,
            target: i64::MIN,
            is_at_root: true,

            least_costs: vec![i64::MIN; master.groups.len()],
            largest_cost: master.items.iter().map(|item| item.under.max(item.over)).fold(1, u32::max).into(),
            infeasible_duals: Vec::new(),
            memory: settings.firm_memory() / 2,
            cost_unit: 1.into(),
            nodes: 0,

            ticks: 0,
            solutions: 0,
            next_report: 0,
        }
    }

    /// The most that a solution may cost and be better than the best.
    pub fn ceiling(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.cost.saturating_sub(1))
    }

    /// No solution costs less. `None` until something is proved.
    pub fn proved_bound(&self) -> Option<i64> {
        let bound = self.best.as_ref().map_or(self.bound, |best| best.cost.min(self.bound));
        (bound > i64::MIN && bound < i64::MAX).then_some(bound)
    }

    /// Whether the problem is settled, or the best solution is good enough.
    pub fn is_done(&self) -> bool {
        self.bound == i64::MAX || self.best.as_ref().is_some_and(|best| best.cost <= self.target.max(self.bound))
    }

    /// Notes a bound of the node at hand.
    pub fn note_bound(&mut self, bound: i64) {
        if self.is_at_root {
            self.bound = self.bound.max(bound);
        }
    }

    /// Makes these options the best solution, if they are a solution and better.
    pub fn offer(&mut self, mut columns: Vec<(Arc<Column>, u32)>) {
        let Some(cost) = self.master.cost(columns.iter().map(|(column, times)| (&**column, *times))) else { return };
        if self.ceiling().is_some_and(|ceiling| cost > ceiling) {
            return;
        }
        columns.retain(|&(_, times)| times > 0);
        columns.sort_unstable();
        columns.dedup_by(|later, earlier| {
            let sum = earlier.1.checked_add(later.1).filter(|_| later.0 == earlier.0);
            sum.inspect(|&sum| earlier.1 = sum).is_some()
        });
        self.best = Some(Incumbent { columns, cost });
        self.solutions += 1;
    }

    /// Adds an option to the relaxation.
    pub fn add(&mut self, column: Arc<Column>) {
        self.largest_cost = self.largest_cost.max((column.cost as f64).abs());
        self.restricted.add(column);
    }

    /// Solves the restricted relaxation, and returns its objective and its dual values.
    pub fn solve_restricted(&mut self) -> Result<(f64, Vec<f64>), Stop> {
        let solved = self.restricted.solve(self.control);
        self.spend(0)?;
        Ok(solved.expect("only the control stops a solve, and it stays stopped"))
    }

    /// Counts these ticks and those of the relaxation, reports progress if that is due, and checks the control.
    pub fn spend(&mut self, ticks: u64) -> Result<(), Stop> {
        self.ticks = self.ticks.saturating_add(ticks + self.restricted.take_ticks());
        if self.ticks >= self.next_report {
            self.next_report = self.ticks.saturating_add(REPORT_TICKS);
            self.report();
        }
        self.control.check_setup()
    }

    pub fn report(&self) {
        let decimals = self.cost_unit.decimals();
        let unit = self.cost_unit.units(decimals).unwrap_or(1);
        let shown = |cost: i64| Cost::new(unit.saturating_mul(cost.into()), decimals);
        self.control.report(|| {
            let cost = self.best.as_ref().map(|best| shown(best.cost));
            let gap = Gap { cost, bound: self.proved_bound().map(shown) };
            let fraction = gap.share().map_or(0.0, |share| (1.0 - share).max(0.0));
            Progress { fraction, nodes: self.nodes, solutions: self.solutions, gap: Some(gap) }
        });
    }
}
