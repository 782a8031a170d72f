//! What a race tells of its choices. It fits on a screen however long the race was.

use super::Race;
use crate::plan::stats::time_in_words;
use crate::plan::{Method, Stats, methods};

impl Race {
    /// The name and the ticks of the method that the answer so far is owed to, if that is not the leader.
    pub(super) fn other_winner(&self) -> Option<&(String, u64)> {
        self.other_finder.as_ref().filter(|_| self.answer.is_none())
    }

    pub(super) fn name_and_forecast(&self, candidate: usize) -> String {
        let (name, forecast) = (self.candidates[candidate].method.name(), self.forecast_of(candidate));
        if forecast.error_factor.is_infinite() && candidate != self.leader {
            return format!("{name} (no forecast)");
        }
        format!("{name} ({} to go)", time_in_words(forecast.time()))
    }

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
            (changes, last) => stats.decisions.push(format!("{last}, in the last of {changes} changes")),
        }
        let winner_ticks =
            self.other_winner().map_or_else(|| self.leading_method().effort().ticks, |&(_, ticks)| ticks);
        stats.planning_ticks += self.effort().ticks - winner_ticks;
        let planning_ticks = stats.planning_ticks;
        self.leading_method().report(stats);
        if self.other_winner().is_some() {
            // All of the leader's work is counted already.
            stats.planning_ticks = planning_ticks;
        }

        let has_worked =
            |&candidate: &usize| candidate != self.leader && self.candidates[candidate].method.effort().ticks > 0;
        let (sharers, losers): (Vec<usize>, Vec<usize>) =
            (0..self.candidates.len()).filter(has_worked).partition(|&candidate| self.time_share(candidate).is_some());
        for method in sharers.into_iter().map(|candidate| &self.candidates[candidate].method) {
            let (share, solutions) =
                (100.0 * method.effort().ticks as f64 / self.effort().ticks as f64, method.solutions());
            let plural = if solutions == 1 { "" } else { "s" };
            stats
                .decisions
                .push(format!("{} found {solutions} solution{plural} in {share:.0}% of the time", method.name()));
        }
        let time = |candidate: usize| self.forecast_of(candidate).cautious_time();
        if let Some(&best) = losers.iter().min_by(|&&a, &&b| time(a).total_cmp(&time(b))) {
            let best = self.name_and_forecast(best);
            stats.decisions.push(match losers.len() {
                1 => format!("passed over {best}"),
                others => format!("passed over {others} others, of which the best was {best}"),
            });
        }
    }
}
