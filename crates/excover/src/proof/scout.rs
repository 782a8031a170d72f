//! The usual race, run beside a proof. A solution needs no reason, so any method may find it. That there is none is also
//! worth knowing early, since the proof may then break symmetry.

use super::formula::Formula;
use crate::plan::{Aim, Effort, Found, Method, Race, Ration, Subject};
use crate::search::Outcome;
use crate::{Control, Error, Settings, Stop};

pub(super) struct Scout {
    subject: Subject,
    aim: Aim,
    settings: Settings,
    /// It is made for its first turn.
    race: Option<Race>,
    /// The solutions that wait to be handed over.
    found: Found,
    handed: usize,
    is_finished: bool,
}

impl Scout {
    /// A listing, or an optimisation that shares the incumbents of `aim`.
    pub fn new(formula: &Formula, aim: Aim, settings: &Settings) -> Self {
        let Settings { vectors, threads, seed, memory, .. } = *settings;
        let symmetry = settings.symmetry.filter(|&is_on| !is_on);
        Self {
            subject: Subject { matrix: formula.matrix.clone(), job: formula.job.clone(), reduction: None, group: None },
            aim,
            settings: Settings { vectors, threads, seed, symmetry, memory: memory / 2, ..Settings::default() },
            race: None,
            found: Found::wanting(1),
            handed: 0,
            is_finished: false,
        }
    }

    /// The method that leads it, or that found its latest solution.
    pub fn name(&self) -> String {
        self.race.iter().map(Race::name).collect()
    }

    pub fn effort(&self) -> Effort {
        self.race.iter().map(Race::effort).sum()
    }

    /// Works for about `ticks` on each thread. It returns `None` if it can't go on.
    pub fn advance(&mut self, ticks: u64, threads: usize, control: &Control) -> Result<Option<Outcome>, Error> {
        if self.handed == self.found.solutions.len() && !self.is_finished {
            self.found.solutions.clear();
            self.handed = 0;
            match self.work(ticks, threads, control) {
                Err(Error::Stopped(Stop::Memory)) => return Ok(None),
                ended => self.is_finished = ended?,
            }
        }
        if self.handed < self.found.solutions.len() {
            self.handed += 1;
            return Ok(Some(Outcome::Solution(self.found.solutions[self.handed as u32 - 1].to_vec())));
        }
        Ok(Some(if self.is_finished { Outcome::NoMore } else { Outcome::Paused }))
    }

    fn work(&mut self, ticks: u64, threads: usize, control: &Control) -> Result<bool, Error> {
        let Some(race) = &mut self.race else {
            self.race = Some(Race::new(self.subject.clone(), self.aim.clone(), &self.settings, &mut None)?);
            return Ok(false);
        };
        let found = self.aim.is_listing().then_some(&mut self.found);
        Ok(race.advance(Ration { ticks, threads, control, found })?.is_some())
    }
}
