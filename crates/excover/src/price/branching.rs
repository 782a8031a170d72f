//! How a node is split: by a row's total, by a feature, or failing those by how often an option is taken.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::Rng;
use rustc_hash::FxHashMap;

use super::context::Context;
use super::master::Column;
use super::pricer::Pricer;
use super::restricted::{Relaxed, WHOLE};
use super::rules::{Decision, Rules};
use crate::Stop;

/// The candidates with the best pseudocosts that are tried in the restricted relaxation before one is chosen.
const PROBES: usize = 8;
/// One step of a dive requires at most this share of the fractional features, and but for one only those above `SURE`.
/// Longer steps save nodes, but more often leave a shift of a roster uncovered.
const STEP_SHARE: f64 = 0.03;
const SURE: f64 = 0.7;

/// A sum over options that is whole in every solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Quantity {
    Total { row: usize },
    Feature { group: usize, feature: u32 },
}

impl Quantity {
    /// The decision that rounds it down or up from a fractional value.
    fn rounded(self, value: f64, is_up: bool) -> Decision {
        match self {
            Self::Total { row } if is_up => Decision::AtLeast { row, total: value.ceil() as i64 },
            Self::Total { row } => Decision::AtMost { row, total: value.floor() as i64 },
            Self::Feature { group, feature } => Decision::Feature { group, feature, is_present: is_up },
        }
    }
}

/// One side of a split.
pub(super) struct Branch {
    pub decisions: Vec<Decision>,
    /// What it rounds, whether up, and by how much.
    pub rounding: Option<(Quantity, bool, f64)>,
}

impl Branch {
    fn of(decisions: Vec<Decision>) -> Self {
        Self { decisions, rounding: None }
    }
}

/// For each quantity and direction, the sum of the rises of the objective for each unit of rounding, and their count.
#[derive(Default)]
pub(super) struct Pseudocosts {
    own: FxHashMap<(Quantity, bool), (f64, f64)>,
    /// The same for all features, and for all totals.
    all: [(f64, f64); 2],
}

impl Pseudocosts {
    pub fn record(&mut self, (quantity, is_up, distance): (Quantity, bool, f64), rise: f64) {
        let all = &mut self.all[usize::from(matches!(quantity, Quantity::Total { .. }))];
        for (sum, count) in [self.own.entry((quantity, is_up)).or_default(), all] {
            *sum += rise.max(0.0) / distance.max(0.05);
            *count += 1.0;
        }
    }

    /// The rises that rounding down and up are expected to give.
    fn expected(&self, quantity: Quantity, value: f64) -> [f64; 2] {
        let all = self.all[usize::from(matches!(quantity, Quantity::Total { .. }))];
        [false, true].map(|is_up| {
            let (sum, count) = self.own.get(&(quantity, is_up)).copied().unwrap_or((all.0 + 1.0, all.1 + 1.0));
            sum / count * distance(value, is_up)
        })
    }
}

fn distance(value: f64, is_up: bool) -> f64 {
    if is_up { value.ceil() - value } else { value - value.floor() }
}

fn is_fractional(value: f64) -> bool {
    (value - value.round()).abs() > WHOLE
}

fn score(rises: [f64; 2]) -> f64 {
    rises[0].max(1e-4) * rises[1].max(1e-4)
}

impl<P: Pricer> Context<'_, P> {
    /// The sums of the features of the groups that give at most one option.
    pub fn feature_sums(&self, relaxed: &Relaxed) -> BTreeMap<(usize, u32), f64> {
        let mut sums = BTreeMap::new();
        for (column, value) in relaxed.support.iter().filter(|(column, _)| self.master.groups[column.group].max == 1) {
            column.features.iter().for_each(|&feature| *sums.entry((column.group, feature)).or_default() += value);
        }
        sums
    }

    fn fractional_features(&mut self, relaxed: &Relaxed) -> Vec<(Quantity, f64)> {
        self.ticks += relaxed.support.iter().map(|(column, _)| 60 * column.features.len() as u64).sum::<u64>();
        let sums = self.feature_sums(relaxed).into_iter().filter(|&(_, sum)| is_fractional(sum));
        sums.map(|((group, feature), sum)| (Quantity::Feature { group, feature }, sum)).collect()
    }

    /// Two branches that share out the node's solutions, the more promising first. `None` if nothing is fractional.
    pub fn split(&mut self, rules: &Rules, relaxed: &Relaxed) -> Result<Option<[Branch; 2]>, Stop> {
        let totals = relaxed.totals.iter().enumerate().filter(|&(_, &total)| is_fractional(total));
        let mut candidates: Vec<_> = totals.map(|(row, &total)| (Quantity::Total { row }, total)).collect();
        if let [(Quantity::Total { row }, _)] = candidates[..]
            && rules.groups().len() == 1
            && row == rules.item_count
        {
            // The count of the only group is little more than the objective, which the bound rounds anyway.
            candidates.clear();
        }
        candidates.extend(self.fractional_features(relaxed));
        let expected =
            |&(quantity, value): &(Quantity, f64)| (score(self.pseudocosts.expected(quantity, value)), quantity, value);
        let mut ranked: Vec<_> = candidates.iter().map(expected).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(PROBES);
        if ranked.len() > 1 {
            for (own, quantity, value) in &mut ranked {
                let rises = [self.probe(rules, *quantity, *value, false)?, self.probe(rules, *quantity, *value, true)?];
                // A probe has no new options, so it overrates a rise. The pseudocosts temper it.
                *own *= score(rises);
            }
        }
        let Some(&(_, quantity, value)) = ranked.iter().min_by(|a, b| b.0.total_cmp(&a.0)) else {
            return Ok(split_option(relaxed));
        };
        let is_up_first = value.fract() >= 0.5;
        Ok(Some([is_up_first, !is_up_first].map(|is_up| Branch {
            decisions: vec![quantity.rounded(value, is_up)],
            rounding: Some((quantity, is_up, distance(value, is_up))),
        })))
    }

    /// About how far the objective rises if a quantity is rounded.
    fn probe(&mut self, rules: &Rules, quantity: Quantity, value: f64, is_up: bool) -> Result<f64, Stop> {
        let rise = match quantity {
            Quantity::Total { row } => {
                let mut new = rules.rows[row];
                let total = if is_up { value.ceil() } else { value.floor() } as i64;
                new.hard[usize::from(!is_up)] = total.clamp(new.hard[0], new.hard[1]);
                self.restricted.probe_row(row, &rules.rows[row], &new, self.control)
            }
            Quantity::Feature { group, feature } => {
                let is_dropped = |column: &Column| column.group == group && column.has(feature) != is_up;
                self.restricted.probe_options(is_dropped, self.control)
            }
        };
        self.spend(0)?;
        Ok(rise.unwrap_or(0.0))
    }

    /// A branch that takes a long step towards a solution, and one that forbids a part of that step. Together they may
    /// miss solutions. Values are blurred by up to `noise`.
    pub fn dive_step(&mut self, rules: &Rules, relaxed: &Relaxed, noise: f64) -> Option<[Branch; 2]> {
        let mut features = self.fractional_features(relaxed);
        if features.is_empty() {
            return self.dive_by_option(relaxed, noise);
        }
        features.iter_mut().for_each(|(_, value)| *value += noise * self.rng.random::<f64>());
        features.sort_by(|a, b| b.1.total_cmp(&a.1));
        let most = (STEP_SHARE * features.len() as f64) as usize;
        let sure = features.iter().take(most).take_while(|(_, value)| *value > SURE).count().max(1);
        let mut step: Vec<_> =
            features[..sure].iter().map(|&(quantity, value)| quantity.rounded(value, true)).collect();
        // Keeping the features that are whole already makes a dive up to twice as quick on rosters, and no worse.
        for ((group, feature), sum) in self.feature_sums(relaxed) {
            if sum > 1.0 - WHOLE && !rules.required[group].contains(&feature) {
                step.push(Decision::Feature { group, feature, is_present: true });
            }
        }
        let (least_sure, value) = features[sure - 1];
        Some([Branch::of(step), Branch::of(vec![least_sure.rounded(value, false)])])
    }

    fn dive_by_option(&mut self, relaxed: &Relaxed, noise: f64) -> Option<[Branch; 2]> {
        // Whole copies beyond the first are safe to take: the last few options are what makes a fit hard.
        let spare = |(column, value): &(Arc<Column>, f64)| {
            (*value >= 2.0).then(|| Decision::Take(column.clone(), *value as u32 - 1))
        };
        let spares: Vec<Decision> = relaxed.support.iter().filter_map(spare).collect();
        if let Some(Decision::Take(column, times)) = spares.first() {
            let other = Branch::of(vec![Decision::Limit(column.clone(), times - 1)]);
            return Some([Branch::of(spares), other]);
        }
        let blurred = relaxed.support.iter().map(|(column, value)| (value + noise * self.rng.random::<f64>(), column));
        let (_, column) = blurred.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let decisions = [Decision::Take(column.clone(), 1), Decision::Limit(column.clone(), 0)];
        Some(decisions.map(|decision| Branch::of(vec![decision])))
    }
}

/// Rounds up or down the fractional option that is nearest to its next whole number.
fn split_option(relaxed: &Relaxed) -> Option<[Branch; 2]> {
    let fractional = relaxed.support.iter().filter(|(_, value)| is_fractional(*value));
    let (column, value) = fractional.max_by(|a, b| a.1.fract().total_cmp(&b.1.fract()))?;
    let down = *value as u32;
    let decisions = [Decision::Take(column.clone(), down.saturating_add(1)), Decision::Limit(column.clone(), down)];
    Some(decisions.map(|decision| Branch::of(vec![decision])))
}
