//! How far a search has come.

use crate::Cost;

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The estimated share of the work that is done, from 0 to 1. It falls when the estimate of the whole grows.
    pub fraction: f64,
    /// The nodes visited.
    pub nodes: u64,
    /// The solutions met so far. Methods that count without meeting solutions leave it at 0.
    pub solutions: u64,
    /// When optimising: the best cost so far, and the bound.
    pub gap: Option<Gap>,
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
