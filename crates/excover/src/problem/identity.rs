//! Fingerprints that tie stored work to its problem and question, so that no other problem resumes it.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Decision, OptionId, Problem};

/// A SHA-256 digest, in hexadecimal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// The fingerprint of some bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(format!("{:x}", Sha256::digest(bytes)))
    }

    /// The fingerprint of a problem's bounds, options, colours, amounts, repeats and costs, and of some assumptions. Names don't count,
    /// nor does the order of the assumptions or of the items within an option.
    pub fn of_problem(problem: &Problem, assumptions: &[Decision]) -> Self {
        let mut hasher = Sha256::new();
        let mut put = |one: u32, other: u32| hasher.update((u64::from(other) << 32 | u64::from(one)).to_le_bytes());
        put(problem.item_count() as u32, problem.option_count() as u32);
        for item in problem.items() {
            put(problem.bounds(item).min, problem.bounds(item).max);
            put(problem.is_primary(item).into(), 0);
        }
        let mut entries = Vec::new();
        for (option, own) in problem.options().zip(problem.matrix().options.iter()) {
            own.clone_into(&mut entries);
            entries.sort_unstable_by_key(|entry| entry.item);
            let cost = problem.cost(option);
            put(entries.len() as u32, cost.decimals());
            entries.iter().for_each(|entry| put(entry.item, entry.code()));
            if problem.repeats(option) > 1 {
                put(u32::MAX, problem.repeats(option));
            }
            let units = cost.units(cost.decimals()).unwrap_or(0);
            [0, 64].into_iter().for_each(|shift| put((units >> shift) as u32, (units >> shift >> 32) as u32));
        }
        for soft in &problem.details.soft_items {
            let prices = [soft.penalty.under, soft.penalty.over].map(|price| price.map(|price| price.to_string()));
            let text = serde_json::json!([soft.item, soft.wanted.min, soft.wanted.max, prices]).to_string();
            text.bytes().for_each(|byte| put(u32::MAX - 1, byte.into()));
        }
        let code = |decision: &Decision| (decision.option().0, u32::from(decision.is_take()));
        let mut assumed: Vec<_> = assumptions.iter().map(code).collect();
        assumed.sort_unstable();
        assumed.dedup_by(|one, other| one == other && (one.1 == 0 || problem.repeats(OptionId(one.0)) == 1));
        assumed.into_iter().for_each(|(option, taken)| put(option, taken));
        Self(format!("{:x}", hasher.finalize()))
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// A problem and a question about it. A checkpoint is resumed only under the identity that it was made with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The problem, with its assumptions.
    pub problem: Fingerprint,
    /// The question, in a few words. It also says what form the work has.
    pub question: String,
}
