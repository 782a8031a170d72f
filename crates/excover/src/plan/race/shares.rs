//! The time that a race gives to candidates which make no forecast. Each earns credit while the leader works in vain.

use super::schedule::{FIRST_CHANCE, LONGEST_TURN, THREAD_TURN};
use super::{Race, Role, Turn};
use crate::plan::stats::TICKS_PER_SECOND;
use crate::plan::{Aim, Ration};

/// The leader runs this long, 0.5 ms, before it shares the time, so a first solution that comes at once is cheap.
pub(super) const HEAD_START: i64 = 1_500_000;
/// The shortest turn of a method with a share, 0.1 ms. In a shorter one it would mostly refill the processor's caches.
const SHORTEST_SHARE: u64 = 300_000;
/// After a solution it runs this long, 50 ms, since the next one is likely to be near.
const HEAD_START_AFTER_SOLUTION: i64 = 150_000_000;
/// A race for a first solution gives out full shares after this long, 0.13 s, and `EARLY_SHARE` of them at first. The
/// longer a tree search has found nothing, the less likely it is to.
const FULL_SHARES_AFTER: f64 = 4e8;
const EARLY_SHARE: f64 = 0.7;
/// Methods that find solutions one by one win only counts of no more than about this many.
const FEW_SOLUTIONS: u64 = 100;
/// A count gives them this part of their shares, and less after its first second, if its leader is forecast to need
/// `HOPELESS_MULTIPLE` times as long as the race has had. Learning wins none of Knuth's files, so they must pay little.
const COUNT_SHARE: f64 = 0.25;
const HOPELESS_MULTIPLE: f64 = 2000.0;

impl Race {
    /// Credits the candidates that have a share of the time with what they have earned since the last turn.
    pub(super) fn give_out_shares(&mut self) {
        if self.unshared <= 0 || (0..self.candidates.len()).all(|candidate| self.time_share(candidate).is_none()) {
            return;
        }
        let rate = match self.aim {
            Aim::Optimize(_) => 1.0,
            Aim::List if !self.is_exhaustive => self.listing_rate(),
            Aim::List | Aim::Count => self.counting_rate(),
        };
        let ticks = rate * std::mem::take(&mut self.unshared) as f64;
        for candidate in 0..self.candidates.len() {
            self.candidates[candidate].credit += ticks * self.time_share(candidate).unwrap_or(0.0);
        }
    }

    /// The part of their shares that candidates get in a listing. It is small if the leader is forecast to end soon, and
    /// whole if that may well take 28 times as long as it has had. `bench/sat.py` settled the factor: with 300 in its
    /// place, learning gets too little time for the random clauses.
    fn listing_rate(&mut self) -> f64 {
        let (so_far, left) = ((self.leading + self.planning) as f64, self.forecast_of(self.leader).cautious_time());
        // Forecasts can stay too low for ever, so an overrun makes up for them.
        self.earliest_end = self.earliest_end.min(so_far + left);
        let need = (left / so_far / 28.0).max((so_far / self.earliest_end - 1.0) / 2.0);
        need.clamp(0.03, (so_far / FULL_SHARES_AFTER).clamp(EARLY_SHARE, 1.0))
    }

    /// The same in a count, where they get time only while few solutions are met and the leader's end is far off.
    fn counting_rate(&self) -> f64 {
        let so_far = (self.leading + self.planning) as f64;
        if self.leading < FIRST_CHANCE || self.candidates.iter().any(|own| own.method.solutions() > FEW_SOLUTIONS) {
            return 0.0;
        }
        let most = COUNT_SHARE * (TICKS_PER_SECOND / so_far).min(1.0).sqrt();
        most * (self.leaders_time() / so_far / HOPELESS_MULTIPLE).min(1.0)
    }

    /// The leader has listed a solution, so nobody is owed time.
    pub(super) fn cancel_shares(&mut self) {
        self.unshared = -HEAD_START_AFTER_SOLUTION;
        self.candidates.iter_mut().for_each(|candidate| candidate.credit = candidate.credit.min(0.0));
    }

    /// The candidate that is owed most, of those that are owed enough for a turn and are not `playing`.
    pub(super) fn most_owed(&self, playing: &[Turn]) -> Option<usize> {
        let is_due = |&candidate: &usize| {
            let own = &self.candidates[candidate];
            let setup = if own.turns == 0 { own.method.setup_ticks() } else { 0 };
            own.credit >= setup.max(SHORTEST_SHARE) as f64 && playing.iter().all(|turn| turn.candidate != candidate)
        };
        let credit = |candidate: usize| self.candidates[candidate].credit;
        (0..self.candidates.len()).filter(is_due).max_by(|&a, &b| credit(a).total_cmp(&credit(b)))
    }

    pub(super) fn share_turn(&mut self, candidate: usize, offered: usize) -> Turn {
        self.candidates[candidate].turns += 1;
        // Credit piles up for a candidate that has a thread to itself, and its turns must stay short beside the run.
        let longest = ((self.leading + self.shared) / 8).clamp(THREAD_TURN, LONGEST_TURN);
        let ticks = (self.candidates[candidate].credit as u64).min(longest);
        let threads = if ticks >= THREAD_TURN { self.candidates[candidate].method.threads(offered) } else { 1 };
        Turn { candidate, role: Role::Share, threads, ticks }
    }

    /// Whether other candidates should work during this turn.
    pub(super) fn is_worth_company(&self, turn: Turn, ration: &Ration<'_>) -> bool {
        let is_long = turn.ticks.min(ration.ticks) >= THREAD_TURN;
        turn.role == Role::Share && ration.threads > turn.threads && is_long
    }
}
