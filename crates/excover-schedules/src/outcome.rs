//! The result of a search for a schedule.

use excover::{Cost, Stats, Status};

/// The best solution that a search found, and what it proved.
#[derive(Clone, Debug)]
pub struct Outcome<S> {
    /// `Stopped(None)` means that the search ended by itself without a proof, as it may when any solution will do.
    pub status: Status,
    /// The best solution and its cost.
    pub best: Option<(S, Cost)>,
    /// No solution costs less. It is `None` if there is proved to be no solution.
    pub bound: Option<Cost>,
    /// What was done, and why.
    pub stats: Stats,
}
