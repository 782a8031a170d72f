//! What an optimiser is asked, and what it answers.

use serde::{Deserialize, Serialize};

use crate::{Cost, Decision, OptionId, Problem, Stop};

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

impl Objective {
    /// Whether it goes by the options' costs, so that none may be [unknown](Problem::unknown_costs).
    pub fn needs_costs(self) -> bool {
        self != Self::FewestOptions
    }

    /// The integers to minimise, one for each option.
    pub(super) fn units(self, problem: &Problem) -> Vec<i128> {
        let units =
            |option| problem.cost(option).units(problem.cost_decimals()).expect("the builder checked the range");
        match self {
            Self::LeastCost => problem.options().map(units).collect(),
            Self::GreatestCost => problem.options().map(|option| -units(option)).collect(),
            Self::FewestOptions => vec![1; problem.option_count()],
        }
    }

    fn decimals(self, problem: &Problem) -> u32 {
        if self == Self::FewestOptions { 0 } else { problem.cost_decimals() }
    }

    /// The cost that a sum of those integers stands for.
    pub(super) fn cost(self, units: i128, problem: &Problem) -> Cost {
        Cost::new(if self == Self::GreatestCost { units.saturating_neg() } else { units }, self.decimals(problem))
    }

    /// The least sum of those integers that is no better than `cost`.
    pub(super) fn no_better_than(self, cost: Cost, problem: &Problem) -> i128 {
        let (own, wanted) = (cost.decimals(), self.decimals(problem));
        let units = cost.units(own).expect("a cost fits its own decimals");
        let units = if self == Self::GreatestCost { units.saturating_neg() } else { units };
        let factor = 10i128.saturating_pow(own.abs_diff(wanted));
        if own <= wanted { units.saturating_mul(factor) } else { -units.saturating_neg().div_euclid(factor) }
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

/// The cost of the best solution so far, and the bound that no solution beats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gap {
    /// `None` until there is a solution.
    pub cost: Option<Cost>,
    /// `None` if there is proved to be none.
    pub bound: Option<Cost>,
}

impl Gap {
    /// How far apart they are, as a share of the one that is further from zero.
    pub fn share(&self) -> Option<f64> {
        let float = |cost: Cost| cost.to_string().parse::<f64>().ok();
        let (cost, bound) = (float(self.cost?)?, float(self.bound?)?);
        Some(if cost == bound { 0.0 } else { (cost - bound).abs() / cost.abs().max(bound.abs()) })
    }
}

/// As in `cost 120, bound 114, gap 5.00%`.
impl std::fmt::Display for Gap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.cost {
            Some(cost) => write!(f, "cost {cost}")?,
            None => write!(f, "nothing found yet")?,
        }
        self.bound.iter().try_for_each(|bound| write!(f, ", bound {bound}"))?;
        // Rounded up, so that a gap never looks closed when it isn't.
        self.share().iter().try_for_each(|share| write!(f, ", gap {:.2}%", (share * 1e4 - 1e-9).ceil().abs() / 100.0))
    }
}

/// A part of the solutions that is still to be searched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// The solutions that agree with these, and with the assumptions.
    pub decisions: Vec<Decision>,
    /// None of them is better than this, if that is known.
    pub bound: Option<Cost>,
}
