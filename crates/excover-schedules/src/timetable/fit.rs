//! Whether the exams fit in a given number of slots. Tabu search and the exact cover solver take turns.

use excover::{Advance, Error, Question, Settings, Solver, Stats};

use super::cover::{Blueprint, Cover, MOST_ENTRIES};
use super::greedy::Draft;
use super::instance::{Instance, Place};
use super::meter::{Meter, RATION};
use super::tabu::Tabu;

/// The ticks that building a problem and starting its solver take for each pair of exams that clash and each place.
/// Tabu search gets as many first, so an easy timetable never pays for the problem.
const SET_UP_TICKS: u64 = 100;
/// The bytes that a problem and its solver take for each use of an item.
const ENTRY_BYTES: usize = 100;

pub(super) enum Verdict {
    Fits(Vec<Place>),
    DoesNotFit,
}

/// Splits the exams into the hard ones and the easy ones. An easy exam can be placed wherever the hard ones and the
/// easy ones before it are, since they can't block all of its slots by clashes and by taking seats.
pub(super) fn hard_and_easy(instance: &Instance, slots: usize) -> (Vec<usize>, Vec<usize>) {
    let Instance { seating, sizes, .. } = instance;
    // The load of a slot is counted in students if rooms are shared, and else in exams.
    let load = |exam: usize| if seating.is_shared { u64::from(sizes[exam]) } else { 1 };
    let blocking_load = |exam: usize| -> u64 {
        let spare = seating.rooms.iter().filter_map(|room| room.checked_sub(sizes[exam]));
        spare.map(|spare| if seating.is_shared { u64::from(spare) + 1 } else { 1 }).sum()
    };
    let mut hard: Vec<usize> = (0..instance.exams()).collect();
    let blocking: Vec<u64> = hard.iter().map(|&exam| blocking_load(exam)).collect();
    let open: Vec<u64> = instance.ties.iter().map(|ties| ties.allowed(slots).count() as u64).collect();
    let mut degrees: Vec<u64> = instance.clashes.iter().map(|clashes| clashes.len() as u64).collect();
    let (mut total, mut easy) = (hard.iter().map(|&exam| load(exam)).sum::<u64>(), Vec::new());
    loop {
        let known = easy.len();
        hard.retain(|&exam| {
            let full_slots = (total - load(exam)).checked_div(blocking[exam]);
            let is_easy = full_slots.is_some_and(|full| degrees[exam] + full < open[exam]);
            if is_easy {
                total -= load(exam);
                instance.clashing(exam).for_each(|other| degrees[other] -= 1);
                easy.push(exam);
            }
            !is_easy
        });
        if easy.len() == known {
            easy.reverse();
            return (hard, easy);
        }
    }
}

/// The exact search, which sees only the hard exams.
struct Exact {
    hard: Vec<usize>,
    easy: Vec<usize>,
    cover: Cover,
    solver: Solver,
    counted: Stats,
}

enum Stage {
    /// The exact search begins after this many more ticks of tabu search.
    Waiting(u64),
    Searching(Box<Exact>),
    TooLarge,
}

/// The search for a timetable in a given number of slots, or for a proof that there is none.
pub(super) struct Fit<'a> {
    instance: &'a Instance,
    pub slots: usize,
    clique: &'a [usize],
    settings: &'a Settings,
    tabu: Tabu<'a>,
    exact: Stage,
}

impl<'a> Fit<'a> {
    /// `start` has places that keep every rule, and `clique` is a large clique.
    pub fn new(
        instance: &'a Instance,
        slots: usize,
        start: &[Option<Place>],
        clique: &'a [usize],
        settings: &'a Settings,
    ) -> Self {
        let places = (slots * instance.seating.rooms.len()) as u64;
        let exact = Stage::Waiting(SET_UP_TICKS * instance.pairs() as u64 * places);
        Self { instance, slots, clique, settings, tabu: Tabu::new(instance, slots, start, settings.seed), exact }
    }

    /// Works for a few milliseconds.
    pub fn advance(&mut self, meter: &mut Meter) -> Result<Option<Verdict>, Error> {
        meter.check()?;
        if let Some(places) = self.tabu.advance(RATION, meter) {
            meter.decisions.push(format!("tabu search found a timetable in {} slots", self.slots));
            return Ok(Some(Verdict::Fits(places)));
        }
        match &mut self.exact {
            Stage::Waiting(ticks) if *ticks > RATION => *ticks -= RATION,
            Stage::Waiting(_) => self.exact = self.begin_exact()?,
            Stage::Searching(exact) => return exact.advance(self.instance, self.slots, meter),
            Stage::TooLarge => {}
        }
        Ok(None)
    }

    fn begin_exact(&self) -> Result<Stage, Error> {
        let (hard, easy) = hard_and_easy(self.instance, self.slots);
        let clique: Vec<usize> = self.clique.iter().filter_map(|exam| hard.binary_search(exam).ok()).collect();
        // Two searches may run side by side.
        let mut settings = self.settings.clone();
        settings.memory /= 2;
        let blueprint = Blueprint {
            instance: &self.instance.subset(&hard),
            slots: self.slots,
            clique: &clique,
            prices: None,
            names: None,
            most_entries: MOST_ENTRIES.min(settings.memory / ENTRY_BYTES),
        };
        let Some(cover) = blueprint.build() else { return Ok(Stage::TooLarge) };
        let mut solver = Solver::with_settings(&cover.problem, settings);
        solver.begin(Question::List)?;
        Ok(Stage::Searching(Box::new(Exact { hard, easy, cover, solver, counted: Stats::default() })))
    }
}

impl Exact {
    fn advance(&mut self, instance: &Instance, slots: usize, meter: &mut Meter) -> Result<Option<Verdict>, Error> {
        let verdict = match self.solver.advance(RATION)? {
            Advance::Paused => None,
            Advance::Finished(_) => Some(Verdict::DoesNotFit),
            Advance::Solution(options) => {
                let mut draft = Draft::new(instance, slots);
                self.hard.iter().zip(self.cover.decode(options)).for_each(|(&exam, place)| draft.put(exam, place));
                self.easy.iter().for_each(|&exam| _ = draft.put_first_fit(exam));
                Some(Verdict::Fits(draft.places.into_iter().map(|place| place.expect("an easy exam fits")).collect()))
            }
        };
        meter.add_solver(&mut self.counted, self.solver.stats());
        if let Some(verdict) = &verdict {
            let found = if matches!(verdict, Verdict::Fits(_)) { "a timetable" } else { "that there is none" };
            let (method, hard) = (&self.counted.method, self.hard.len());
            meter.decisions.push(format!("{method} on the {hard} hard exams found {found} in {slots} slots"));
        }
        Ok(verdict)
    }
}
