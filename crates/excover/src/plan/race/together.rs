//! Turns of several candidates at once.
//!
//! Most methods with a share of the time work on one thread. So that the other threads don't wait for it, more such
//! methods and the leader work beside it, for as long as its turn lasts.

use num_bigint::BigUint;

use super::{Race, Role, Turn};
use crate::Error;
use crate::plan::{Found, Method, Ration};
use crate::threads::run_workers;

/// One candidate's turn, and what came of it.
struct Player<'a> {
    turn: Turn,
    method: &'a mut dyn Method,
    found: Option<Found>,
    /// The ticks that it took on each of its threads.
    used: u64,
    result: Result<Option<BigUint>, Error>,
}

impl Race {
    /// The turns to play with a share's: those of other candidates that are owed time, and then the leader's.
    fn companions(&mut self, first: Turn, threads: usize) -> Vec<Turn> {
        let (mut turns, mut free) = (vec![first], threads - first.threads);
        while let Some(candidate) = self.most_owed(&turns).filter(|_| free > 0) {
            self.candidates[candidate].turns += 1;
            turns.push(Turn { candidate, threads: 1, ..first });
            free -= 1;
        }
        if free > 0 {
            turns.push(Turn { ticks: first.ticks, ..self.lead_turn(free) });
        }
        turns
    }

    /// Plays a share's turn and its companions, each until its ticks are used or it has something to tell.
    pub(super) fn play_together(&mut self, first: Turn, ration: Ration<'_>) -> Result<(), Error> {
        debug_assert_eq!(first.role, Role::Share);
        let turns = self.companions(Turn { ticks: first.ticks.min(ration.ticks), ..first }, ration.threads);
        let (control, lists) = (ration.control, ration.found.is_some());
        let mut players: Vec<Player<'_>> = (self.candidates.iter_mut().enumerate())
            .filter_map(|(candidate, own)| {
                let turn = *turns.iter().find(|turn| turn.candidate == candidate)?;
                let found = lists.then(|| Found::wanting(1));
                Some(Player { turn, method: &mut *own.method, found, used: 0, result: Ok(None) })
            })
            .collect();
        // The leader's solutions are noted last, since only they may come after the notes are full.
        players.sort_by_cached_key(|player| u64::from(player.turn.role == Role::Lead));
        run_workers(&mut players, |Player { turn, method, found, used, result }, _| {
            let before = method.effort().ticks;
            while *used < turn.ticks && *result == Ok(None) && !found.as_ref().is_some_and(Found::is_full) {
                let own = Ration { ticks: turn.ticks - *used, threads: turn.threads, control, found: found.as_mut() };
                *result = method.advance(own);
                *used = (method.effort().ticks - before).div_ceil(turn.threads as u64);
                if control.check(0).is_err() {
                    break;
                }
            }
        });
        let played: Vec<_> = players.into_iter().map(|own| (own.turn, own.found, own.used, own.result)).collect();
        let (mut listed, mut winner, mut failures) = (ration.found, None, Vec::new());
        for (turn, found, used, result) in played {
            self.book_time(turn, used);
            let may_list = turn.role == Role::Lead || self.is_open();
            if let Some((mut found, listed)) = found.filter(|own| own.is_full() && may_list).zip(listed.as_mut()) {
                self.book_solutions(turn, &mut found);
                found.solutions.iter().for_each(|options| listed.add(options.iter().copied()));
            }
            match result {
                Ok(None) => {}
                Ok(Some(count)) => winner = Some((turn.candidate, count)),
                Err(error) => failures.push((turn.candidate, error)),
            }
        }
        if let Some((winner, count)) = winner {
            self.finish(winner, count);
            return Ok(());
        }
        // Withdrawing a candidate changes the numbers of those after it.
        failures.sort_by_cached_key(|&(candidate, _)| !(candidate as u64));
        failures.into_iter().try_for_each(|(candidate, error)| self.withdraw(candidate, error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Aim, Subject};
    use crate::testing::{listed, random_problem_of, rng, solver, sorted};
    use crate::{Control, Engine, Settings};

    #[test]
    fn methods_that_work_side_by_side_list_every_solution_once() {
        let mut finders = std::collections::BTreeSet::new();
        for seed in 0..60 {
            let problem = random_problem_of(10, 24, 2..=3, usize::MAX, &mut rng(seed));
            let expected =
                listed(&mut solver(&problem, &[], &Settings { engine: Engine::Links, ..Settings::default() }));
            let settings = Settings { parts: Some(false), threads: 4, ..Settings::default() };
            let mut race = Race::new(Subject::new(&problem, []), Aim::List, &settings, &mut None).unwrap();
            race.prepare();
            let (mut solutions, mut round) = (Vec::new(), seed as usize);
            while race.answer.is_none() {
                let sharers: Vec<usize> =
                    (0..race.candidates.len()).filter(|&own| race.time_share(own).is_some()).collect();
                round += 1;
                race.candidates[sharers[round * 7 / 3 % sharers.len()]].credit = 1e9;
                let turn =
                    Turn { candidate: sharers[round % sharers.len()], role: Role::Share, threads: 1, ticks: 3000 };
                let (mut found, control) = (Found::wanting(1), Control::new());
                let ration = Ration { ticks: u64::MAX, threads: 4, control: &control, found: Some(&mut found) };
                race.play_together(turn, ration).unwrap();
                race.candidates.iter_mut().for_each(|candidate| candidate.credit = 0.0);
                solutions.extend(found.solutions.iter().map(<[_]>::to_vec));
                finders.insert(race.name());
            }
            assert_eq!(race.answer, Some(expected.len().into()), "seed {seed}");
            assert_eq!(sorted(solutions), sorted(expected), "seed {seed}");
        }
        assert!(finders.len() >= 4, "{finders:?}");
    }
}
