//! What a race tells of its choices. It fits on a screen however long the race was.

use super::Race;
use crate::plan::stats::time_in_words;
use crate::plan::{Method, Stats, methods};

impl Race {
    pub(super) fn describe(&self, stats: &mut Stats) {
        stats.decisions.extend_from_slice(&self.notes);
        if !self.is_prepared && self.candidates.len() == 1 && self.aim.incumbents().is_none() {
            let is_fixed = methods::is_fixed(&self.settings);
            let why = if is_fixed { "the settings left no choice" } else { "there was too little work to plan for" };
            stats.decisions.push(why.into());
        }
        match &self.lead_changes {
            (0, _) => {}
            (1, change) => stats.decisions.push(change.clone()),
            (changes, last) => stats.decisions.push(format!("the lead changed {changes} times; in the end {last}")),
        }
        stats.planning_ticks += self.effort().ticks - self.leading_method().effort().ticks;
        self.leading_method().report(stats);

        let has_worked =
            |&candidate: &usize| candidate != self.leader && self.candidates[candidate].method.effort().ticks > 0;
        let (sharers, losers): (Vec<usize>, Vec<usize>) =
            (0..self.candidates.len()).filter(has_worked).partition(|&candidate| self.time_share(candidate).is_some());
        for method in sharers.into_iter().map(|candidate| &self.candidates[candidate].method) {
            let (time, solutions) = (time_in_words(method.effort().ticks as f64), method.solutions());
            let plural = if solutions == 1 { "" } else { "s" };
            stats.decisions.push(format!("{} found {solutions} solution{plural} in {time}", method.name()));
        }
        let time = |candidate: usize| self.forecast_of(candidate).time();
        if let Some(&best) = losers.iter().min_by(|&&a, &&b| time(a).total_cmp(&time(b))) {
            let (name, time) = (self.candidates[best].method.name(), time_in_words(time(best)));
            stats.decisions.push(match losers.len() {
                1 => format!("passed over {name} ({time} to go)"),
                others => format!("passed over {others} others, of which the best was {name} ({time} to go)"),
            });
        }
    }
}
