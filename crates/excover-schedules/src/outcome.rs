//! The result of a search for a schedule.

use excover::{Cost, Optimum, Ranked, Stats, Status};
use serde::Serialize;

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

impl<S: Serialize> Outcome<S> {
    /// The status, cost and bound as those of an exact cover problem. Its solution lists no options.
    pub fn optimum(&self) -> Optimum {
        let ranked = |&(_, cost): &(S, Cost)| Ranked { options: Vec::new(), cost, bound: self.bound.unwrap_or(cost) };
        Optimum { status: self.status, solutions: self.best.iter().map(ranked).collect(), bound: self.bound }
    }

    /// An object with `status`, `cost` and `bound`, and then the fields of the best solution if there is one.
    pub fn to_json(&self) -> String {
        let number = |cost: Option<Cost>| cost.map_or_else(|| "null".into(), |cost| cost.to_string());
        let (cost, bound) = (number(self.best.as_ref().map(|best| best.1)), number(self.bound));
        let head = format!(r#""status":"{}","cost":{cost},"bound":{bound}"#, self.status.word());
        match &self.best {
            Some((solution, _)) => {
                let fields = serde_json::to_string(solution).expect("a solution is an object");
                format!("{{{head},{}", &fields[1..])
            }
            None => format!("{{{head}}}"),
        }
    }
}
