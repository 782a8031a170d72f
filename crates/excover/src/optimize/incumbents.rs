//! The best solutions so far, which all methods of an optimisation share.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::terms::{CostUnits, Goal};
use crate::problem::Substitute;
use crate::problem::matrix::Matrix;
use crate::reduce::Reduced;
use crate::threads::lock;
use crate::{Decision, OptionId, Problem};

/// Pairs of a cost and a solution, the cheapest first.
pub(crate) type Ranking = Vec<(i128, Vec<OptionId>)>;

/// Gives the decisions that all solutions up to a cost agree with.
type Fixings = dyn Fn(i128) -> Vec<Decision> + Send + Sync;

/// Costs here are integers to be minimised, in the objective's `units`.
pub(crate) struct Incumbents {
    pub matrix: Arc<Matrix>,
    pub costs: Vec<i128>,
    pub units: CostUnits,
    /// How many solutions are wanted.
    pub places: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    solutions: BTreeSet<(i128, Vec<OptionId>)>,
    /// No solution that costs more is wanted.
    ceiling: i128,
    bytes: usize,
    /// How many solutions have entered the ranking.
    improvements: u64,
    /// The fixings from the root's reduced costs, and how often branch and bound has renewed them.
    fixings: Option<Arc<Fixings>>,
    renewals: u32,
}

fn bytes(options: &[OptionId]) -> usize {
    100 + size_of_val(options)
}

fn sum_of_positive(costs: &[i128]) -> i128 {
    costs.iter().filter(|&&cost| cost > 0).sum()
}

impl Incumbents {
    fn with_costs(matrix: &Arc<Matrix>, costs: Vec<i128>, units: CostUnits, places: usize) -> Self {
        let state = Mutex::new(State { ceiling: sum_of_positive(&costs), ..State::default() });
        Self { matrix: matrix.clone(), costs, units, places, state }
    }

    /// Those of a problem, by the ids of its `substitute` if it has one.
    pub fn new(problem: &Problem, goal: Goal, substitute: Option<&Substitute>) -> Self {
        let units = CostUnits::new(goal.objective, problem);
        let (mut matrix, mut costs) = (problem.matrix(), units.of_options(problem));
        if let Some(substitute) = substitute {
            costs = substitute.costs(&costs);
            matrix = substitute.problem.matrix();
        }
        let incumbents = Self::with_costs(matrix, costs, units, goal.best.max(1));
        goal.cutoff.into_iter().for_each(|cutoff| incumbents.cut_off(cutoff));
        incumbents
    }

    /// The incumbents of a search that ends at its first solution.
    pub fn without_costs(matrix: &Arc<Matrix>) -> Self {
        Self::with_costs(matrix, vec![0; matrix.option_count()], CostUnits::default(), 1)
    }

    /// The incumbents of an independent part, by the part's own ids.
    pub fn of_part(&self, part: &Reduced) -> Self {
        let costs = part.reduction.origins.iter().map(|option| self.costs[option.index()]).collect();
        Self::with_costs(&part.matrix, costs, self.units, self.places)
    }

    /// Enters these distinct options, if they are cheap enough and a solution by the definition.
    pub fn offer(&self, options: impl Iterator<Item = u32> + Clone) {
        let cost = options.clone().map(|option| self.costs[option as usize]).sum();
        if cost > self.ceiling() || !self.matrix.is_solution(options.clone()) {
            return;
        }
        let mut options: Vec<OptionId> = options.map(OptionId).collect();
        options.sort_unstable();
        let (size, mut state) = (bytes(&options), lock(&self.state));
        if cost > state.ceiling || !state.solutions.insert((cost, options)) {
            return;
        }
        state.bytes += size;
        state.improvements += 1;
        if state.solutions.len() > self.places {
            state.bytes -= state.solutions.pop_last().map_or(0, |(_, options)| bytes(&options));
        }
        if let Some(&(worst, _)) = state.solutions.last().filter(|_| state.solutions.len() == self.places) {
            state.ceiling = state.ceiling.min(worst - 1);
        }
    }

    /// As `offer`, for options that were read from saved work and so may be repeated or out of range.
    pub fn offer_unchecked_ids(&self, options: &[OptionId]) {
        if options.is_sorted_by(|a, b| a < b) && options.last().is_none_or(|last| last.index() < self.costs.len()) {
            self.offer(options.iter().map(|option| option.0));
        }
    }

    /// From now on, wants only solutions that are better than `cutoff`. Those already found stay.
    pub fn cut_off(&self, cutoff: crate::Cost) {
        let mut state = lock(&self.state);
        state.ceiling = state.ceiling.min(self.units.no_better_than(cutoff).saturating_sub(1));
    }

    /// No solution that costs more is wanted.
    pub fn ceiling(&self) -> i128 {
        lock(&self.state).ceiling
    }

    pub fn len(&self) -> usize {
        lock(&self.state).solutions.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() >= self.places
    }

    pub fn improvements(&self) -> u64 {
        lock(&self.state).improvements
    }

    pub fn bytes(&self) -> usize {
        lock(&self.state).bytes
    }

    pub fn best_cost(&self) -> Option<i128> {
        lock(&self.state).solutions.first().map(|&(cost, _)| cost)
    }

    pub fn best_options(&self) -> Option<Vec<OptionId>> {
        lock(&self.state).solutions.first().map(|(_, options)| options.clone())
    }

    pub fn ranking(&self) -> Ranking {
        lock(&self.state).solutions.iter().cloned().collect()
    }

    /// The ceiling before there is a solution or a cutoff, which no solution is above.
    pub fn first_ceiling(&self) -> i128 {
        sum_of_positive(&self.costs)
    }

    /// The bound that holds before any search.
    pub fn first_bound(&self) -> i128 {
        self.costs.iter().filter(|&&cost| cost < 0).sum()
    }

    /// A lower bound on all solutions, given a `bound` on those that were not offered.
    pub fn least_cost(&self, bound: i128) -> i128 {
        self.best_cost().map_or(bound, |best| best.min(bound))
    }

    pub fn set_fixings(&self, fixings: impl Fn(i128) -> Vec<Decision> + Send + Sync + 'static) {
        let mut state = lock(&self.state);
        state.fixings = Some(Arc::new(fixings));
        state.renewals += 1;
    }

    /// Decisions that every solution which is still wanted agrees with.
    pub fn fixings(&self) -> Vec<Decision> {
        let fixings = lock(&self.state).fixings.clone();
        fixings.map(|fixings| fixings(self.ceiling())).unwrap_or_default()
    }

    /// The ceiling and the renewals. The fixings change only when one of them does.
    pub fn fixings_version(&self) -> (i128, u32) {
        let state = lock(&self.state);
        (state.ceiling, state.renewals)
    }
}

/// The cheapest `places` unions of one solution from each ranking. Neighbours are joined in rounds, so that no solution
/// is copied more than a few times.
pub(crate) fn cheapest_unions(mut rankings: Vec<Ranking>, places: usize) -> Ranking {
    let join = |pair: &[Ranking]| {
        let [one, other] = pair else { return pair[0].clone() };
        // The pair of ranks a and b, from 1, is no cheaper than a times b others.
        let ranks = (0..one.len()).flat_map(|a| (0..other.len().min(places / (a + 1))).map(move |b| (a, b)));
        let mut unions: Vec<_> = ranks.map(|(a, b)| (one[a].0 + other[b].0, a, b)).collect();
        unions.sort_unstable();
        unions.into_iter().take(places).map(|(cost, a, b)| (cost, [&one[a].1[..], &other[b].1].concat())).collect()
    };
    while rankings.len() > 1 {
        rankings = rankings.chunks(2).map(join).collect();
    }
    rankings.pop().unwrap_or_default()
}
