//! Branch and price, for problems that have far too many options to list.

mod bound;
mod branching;
mod context;
mod generation;
mod heuristics;
mod master;
mod pricer;
mod pricing;
mod restricted;
mod rules;
mod search;
mod shortage;
#[cfg(test)]
mod tests;
mod tree;

pub use master::{Column, Demand, Master, Selection};
pub use pricer::{Hint, Priced, Pricer, Remainder, Request};
pub use search::{Outcome, Search};
pub use shortage::Shortage;

fn tune(name: &str, default: f64) -> f64 {
    static ALL: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        if cfg!(target_family = "wasm") {
            return Vec::new();
        }
        std::env::vars()
            .filter_map(|(name, value)| Some((name.strip_prefix("P_")?.to_owned(), value.parse().ok()?)))
            .collect()
    });
    ALL.iter().find(|own| own.0 == name).map_or(default, |own| own.1)
}
