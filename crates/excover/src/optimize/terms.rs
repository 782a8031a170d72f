//! What an optimiser is asked, and what it answers.

use serde::{Deserialize, Serialize};

use crate::{Choice, Cost, Decision, OptionId, Problem, Stop};

/// What makes one solution better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Objective {
    /// A smaller sum of costs.
    #[default]
    LeastCost,
    /// A greater sum of costs.
    GreatestCost,
    /// Fewer options. Wherever a cost is given or asked for, it is then their number.
    FewestOptions,
}

impl Choice for Objective {
    const CHOICES: &[(&str, Self, &str)] = &[
        ("least", Self::LeastCost, "the least sum of costs"),
        ("greatest", Self::GreatestCost, "the greatest sum of costs"),
        ("fewest", Self::FewestOptions, "the fewest options"),
    ];
}

impl Objective {
    /// Whether it goes by the options' costs, so that none may be [unknown](Problem::unknown_costs).
    pub fn needs_costs(self) -> bool {
        self != Self::FewestOptions
    }
}

/// How costs under an objective become integers to be minimised.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CostUnits {
    objective: Objective,
    decimals: u32,
}

impl CostUnits {
    pub fn new(objective: Objective, problem: &Problem) -> Self {
        Self { objective, decimals: if objective.needs_costs() { problem.cost_decimals() } else { 0 } }
    }

    fn signed(self, units: i128) -> i128 {
        if self.objective == Objective::GreatestCost { units.saturating_neg() } else { units }
    }

    pub fn of_option(self, option: OptionId, problem: &Problem) -> i128 {
        if !self.objective.needs_costs() {
            return 1;
        }
        self.signed(problem.cost(option).units(self.decimals).expect("the builder checked the range"))
    }

    /// With the prices of the soft bounds that it misses, which count against it whether costs are to be small or great.
    pub fn of_solution(self, options: &[OptionId], problem: &Problem) -> i128 {
        let misses = if self.objective.needs_costs() { problem.misses(options) } else { Vec::new() };
        let prices =
            misses.iter().map(|miss| miss.price.and_then(|price| price.units(self.decimals)).unwrap_or(i128::MAX));
        prices.fold(options.iter().map(|&option| self.of_option(option, problem)).sum(), i128::saturating_add)
    }

    pub fn of_options(self, problem: &Problem) -> Vec<i128> {
        problem.options().map(|option| self.of_option(option, problem)).collect()
    }

    /// The cost that a sum of those integers stands for.
    pub fn cost(self, units: i128) -> Cost {
        Cost::new(self.signed(units), self.decimals)
    }

    /// The least sum of those integers that is no better than `cost`.
    pub fn no_better_than(self, cost: Cost) -> i128 {
        let (own, wanted) = (cost.decimals(), self.decimals);
        let units = self.signed(cost.units(own).expect("a cost fits its own decimals"));
        let factor = 10i128.saturating_pow(own.abs_diff(wanted));
        if own <= wanted { units.saturating_mul(factor) } else { -units.saturating_neg().div_euclid(factor) }
    }

    /// What is known if these are the best solutions so far, and no other costs less than `bound`, which is `None` once
    /// the search is finished.
    pub fn optimum(self, ranking: super::Ranking, bound: Option<i128>) -> Optimum {
        let status = match (bound, ranking.is_empty()) {
            (Some(_), _) => Status::Stopped(None),
            (None, false) => Status::Optimal,
            (None, true) => Status::Infeasible,
        };
        let least = ranking.first().map(|&(cost, _)| cost).into_iter().chain(bound).min();
        let rank = |(cost, options): (i128, _)| Ranked {
            options,
            cost: self.cost(cost),
            bound: self.cost(bound.map_or(cost, |bound| bound.min(cost))),
        };
        let solutions = ranking.into_iter().map(rank).collect();
        Optimum { status, solutions, bound: least.map(|least| self.cost(least)) }
    }
}

/// What to look for. The default is one solution of least cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// What is better.
    pub objective: Objective,
    /// How many of the best solutions are wanted. Zero counts as one.
    pub best: usize,
    /// Only solutions that are better than this are wanted.
    pub cutoff: Option<Cost>,
}

impl Goal {
    /// The one best solution under this objective.
    pub fn new(objective: Objective) -> Self {
        Self { objective, best: 1, cutoff: None }
    }

    /// This many of the best, or all solutions if there are fewer.
    #[must_use]
    pub fn with_best(self, best: usize) -> Self {
        Self { best, ..self }
    }

    /// Only solutions that are better than this.
    #[must_use]
    pub fn with_cutoff(self, cutoff: Cost) -> Self {
        Self { cutoff: Some(cutoff), ..self }
    }
}

impl Default for Goal {
    fn default() -> Self {
        Self::new(Objective::default())
    }
}

/// How far an optimisation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The solutions are proved to be the best.
    Optimal,
    /// There is no solution, or none that is better than the cutoff.
    Infeasible,
    /// There may be better solutions. It holds the reason if a limit ended the work.
    Stopped(Option<Stop>),
}

impl Status {
    /// `optimal`, `infeasible` or `stopped`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Infeasible => "infeasible",
            Self::Stopped(_) => "stopped",
        }
    }
}

/// One of the best solutions found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranked {
    /// Its options, ascending.
    pub options: Vec<OptionId>,
    /// Its cost.
    pub cost: Cost,
    /// The solution that truly has its rank is no better than this. If it equals `cost`, the rank is proved.
    pub bound: Cost,
}

/// The best solutions found, and what is proved of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimum {
    /// Whether they are the best there are.
    pub status: Status,
    /// The solutions, best first. Which of several with one cost are given depends on the threads and the seed.
    pub solutions: Vec<Ranked>,
    /// No solution is better than this. `None` if there is proved to be none.
    pub bound: Option<Cost>,
}

/// A part of the solutions that is still to be searched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// The solutions that agree with these, and with the assumptions.
    pub decisions: Vec<Decision>,
    /// None of them is better than this, if that is known.
    pub bound: Option<Cost>,
}

impl Piece {
    /// The decisions that all `pieces` have.
    pub(crate) fn shared_decisions(pieces: &[Self]) -> Vec<Decision> {
        let mut shared = pieces.first().map_or_else(Vec::new, |piece| piece.decisions.clone());
        for piece in pieces.iter().skip(1) {
            if !shared.is_empty() {
                let own: rustc_hash::FxHashSet<&Decision> = piece.decisions.iter().collect();
                shared.retain(|decision| own.contains(decision));
            }
        }
        shared
    }
}
