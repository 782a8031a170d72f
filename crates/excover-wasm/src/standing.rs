//! An optimisation, as the slices of a [`Search`](crate::Search).

use excover::{Error, Gap, Optimizer, Optimum, OptionId};
use serde::Serialize;

use crate::reply::json;

/// How an optimisation stands.
#[derive(Serialize)]
struct Standing<S> {
    status: &'static str,
    cost: Option<String>,
    bound: Option<String>,
    gap: Option<f64>,
    /// It is left out if it is the one that was sent before.
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<S>,
}

/// Works for so many ticks, and answers whenever the status, the cost or the bound has changed.
pub fn standings<S: Serialize>(
    mut optimizer: Optimizer,
    mut write: impl FnMut(&[OptionId]) -> S,
) -> impl FnMut(u64) -> Result<Option<String>, Error> {
    let mut told: Option<Gap> = None;
    move |ticks| {
        let is_finished = optimizer.advance(ticks)?;
        let before = told.replace(optimizer.gap());
        if !is_finished && before == told {
            return Ok(None);
        }
        let Optimum { status, solutions, bound } = optimizer.optimum();
        let cost = solutions.first().map(|best| best.cost);
        let better = solutions.first().filter(|_| before.and_then(|gap| gap.cost) != cost);
        Ok(Some(json(&Standing {
            status: status.word(),
            cost: cost.map(|cost| cost.to_string()),
            bound: bound.map(|bound| bound.to_string()),
            gap: Gap { cost, bound }.share(),
            solution: better.map(|best| write(&best.options)),
        })))
    }
}
