//! Playing one candidate's turn, and booking what came of it.

use num_bigint::BigUint;

use super::{Origin, Race, Role, Turn};
use crate::plan::{Found, Ration};
use crate::{Error, Stop};

impl Race {
    /// Lets a candidate work for its turn, or for as much of that as the ration allows.
    pub(super) fn play(&mut self, mut turn: Turn, mut ration: Ration<'_>) -> Result<(), Error> {
        let awaited_first = self.awaits_first_solution();
        let lacks_incumbent = |race: &Self| race.aim.incumbents().is_some_and(|best| best.best_cost().is_none());
        let lacked_incumbent = lacks_incumbent(self);
        let candidate = &mut self.candidates[turn.candidate];
        let before = candidate.method.effort().ticks;
        let mut own = ration.part(turn.ticks, turn.threads);
        let result = if turn.role == Role::Probe {
            own.found = own.found.filter(|_| awaited_first);
            candidate.method.probe(own)
        } else {
            candidate.method.advance(own)
        };
        let used = (candidate.method.effort().ticks - before).div_ceil(turn.threads as u64);
        turn.ticks = turn.ticks.saturating_sub(used);
        self.book_time(turn, used);
        if let Some(found) = ration.found.filter(|found| found.solutions.len() > 0) {
            self.book_solutions(turn, found);
            if turn.role != Role::Lead || awaited_first {
                turn.ticks = 0;
            }
        }
        if turn.role == Role::Share && lacked_incumbent && !lacks_incumbent(self) {
            // The share was given out for finding a first solution.
            self.candidates[turn.candidate].credit = 0.0;
            turn.ticks = 0;
        }
        if turn.role == Role::Probe && self.candidates[turn.candidate].method.probe_share() == Some(0.0) {
            turn.ticks = 0;
        }
        match result {
            Ok(None) => self.turn = (turn.ticks > 0).then_some(turn),
            Ok(Some(count)) => self.finish(turn.candidate, count),
            Err(error) => self.withdraw(turn.candidate, error)?,
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, winner: usize, count: BigUint) {
        self.leader = winner;
        self.answer = Some(count);
        if self.origin == Origin::Case {
            self.pass_on_rule();
        }
    }

    /// Strikes the solutions that were listed before, and notes the others.
    pub(super) fn book_solutions(&mut self, turn: Turn, found: &mut Found) {
        let finder = match turn.role {
            Role::Lead => self.candidates[turn.candidate].number,
            // The candidate's own search will find a probe's solution again, and local search may repeat itself.
            Role::Probe | Role::Share => self.new_number(),
        };
        if let Some(listed) = &mut self.listed {
            debug_assert!(turn.role == Role::Lead || !listed.is_full(), "only the leader lists past the notes");
            listed.enter(finder, &mut found.solutions);
        }
        let method = &self.candidates[turn.candidate].method;
        self.other_finder = (turn.candidate != self.leader).then(|| (method.name(), method.effort().ticks));
        if turn.role == Role::Lead {
            self.cancel_shares();
        }
    }

    /// Goes on without a candidate that has failed, if the race can.
    pub(super) fn withdraw(&mut self, candidate: usize, error: Error) -> Result<(), Error> {
        let why = match &error {
            _ if self.candidates[candidate].is_essential || self.candidates.len() == 1 => return Err(error),
            Error::Declined(why) => why,
            Error::Stopped(Stop::Memory) => "it does not fit in memory",
            _ => return Err(error),
        };
        self.notes.push(format!("{} left off: {why}", self.candidates[candidate].method.name()));
        self.remove(candidate);
        Ok(())
    }

    /// At the end of a case: its winner's rule serves the later cases, if the case was longer than all before it. A rule
    /// that only finished another's tree has shown nothing.
    fn pass_on_rule(&self) {
        let winner = &self.candidates[self.leader];
        if self.shared_search.add_experience(self.leading) < self.leading
            && self.is_prepared
            && winner.method.effort().ticks > winner.earlier_ticks
        {
            self.share_rule_of(self.leader);
        }
    }
}
