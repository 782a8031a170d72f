//! VeriPB accepts the proofs of every method and feature, and their claims are those of brute force or of the planner.

mod checker;
#[path = "../common/mod.rs"]
mod common;
mod listings;
mod opb;
mod optima;
mod problems;
mod rejections;

use excover::Settings;

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// So many seeds, or a multiple of that if `PROOF_ROUNDS` asks for a longer run.
fn seeds(count: u64) -> impl Iterator<Item = u64> {
    let rounds = std::env::var("PROOF_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..count * rounds).inspect(|seed| println!("seed {seed}"))
}
