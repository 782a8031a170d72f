//! Whether the exams fit in a given number of slots. Three searches take turns.
//!
//! | Search | What it can show |
//! |---|---|
//! | Tabu search | It finds most timetables. Its weights also say which exams are hard to place. |
//! | The solver on the heaviest exams, without seats | There is no timetable. The cause is mostly a few dozen exams. |
//! | The solver on all hard exams | Either answer, given enough time. |

use std::cmp::Reverse;

use excover::{Advance, Error, Question, Settings, Solver, Stats};

use super::clique::{self, CLIQUE_TICKS};
use super::cover::{Blueprint, Cover, MOST_ENTRIES};
use super::greedy::Draft;
use super::instance::{Instance, Place, Seating};
use super::meter::{Meter, RATION};
use super::tabu::Tabu;

/// The ticks that building a problem and starting its solver take for each pair of exams that clash and each place.
/// Tabu search gets as many first, so an easy timetable never pays for the problem.
const SET_UP_TICKS: u64 = 100;
/// The tabu search that comes before its weights are used, and the part by which the heaviest exams grow each time that
/// they have a timetable. Larger steps make fewer problems, and overshoot the exams that are to blame by more.
const FIRST_WEIGHING: u64 = 5 * RATION;
const GROWTH: usize = 4;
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

/// An exact search of some of the exams.
struct Exact {
    exams: Vec<usize>,
    cover: Cover,
    solver: Solver,
    counted: Stats,
}

impl Exact {
    /// The search of `part`, which has these `exams` of the whole, unless its problem is too large.
    fn new(
        exams: Vec<usize>,
        part: &Instance,
        slots: usize,
        mut settings: Settings,
        meter: &mut Meter,
    ) -> Result<Option<Box<Self>>, Error> {
        // Each end of a gap has two of these searches.
        settings.memory /= 4;
        let clique = &clique::largest(part, CLIQUE_TICKS, meter);
        let most_entries = MOST_ENTRIES.min(settings.memory / ENTRY_BYTES);
        let blueprint = Blueprint { instance: part, slots, clique, prices: None, names: None, most_entries };
        let Some(cover) = blueprint.build() else { return Ok(None) };
        meter.ticks += set_up_ticks(part, slots);
        let mut solver = Solver::with_settings(&cover.problem, settings);
        solver.begin(Question::List)?;
        Ok(Some(Box::new(Self { exams, cover, solver, counted: Stats::default() })))
    }

    /// Works for a ration. A timetable is that of its own exams.
    fn advance(&mut self, slots: usize, meter: &mut Meter) -> Result<Option<Verdict>, Error> {
        let verdict = match self.solver.advance(RATION)? {
            Advance::Paused => None,
            Advance::Finished(_) => Some(Verdict::DoesNotFit),
            Advance::Solution(options) => Some(Verdict::Fits(self.cover.decode(options))),
        };
        meter.add_solver(&mut self.counted, self.solver.stats());
        if matches!(verdict, Some(Verdict::DoesNotFit)) {
            let (method, exams) = (&self.counted.method, self.exams.len());
            meter.decisions.push(format!("{exams} of the exams have no timetable in {slots} slots, by {method}"));
        }
        Ok(verdict)
    }
}

fn set_up_ticks(instance: &Instance, slots: usize) -> u64 {
    SET_UP_TICKS * (instance.pairs() * slots * instance.seating.rooms.len()) as u64
}

enum Stage {
    /// The search begins after this many more ticks of tabu search.
    Waiting(u64),
    Searching(Box<Exact>),
    Over,
}

/// The search for a timetable in a given number of slots, or for a proof that there is none.
pub(super) struct Fit<'a> {
    instance: &'a Instance,
    pub slots: usize,
    settings: &'a Settings,
    tabu: Tabu<'a>,
    /// The search of all hard exams, and the easy exams that complete its timetable.
    whole: Stage,
    easy: Vec<usize>,
    /// The search of the heaviest exams, and how many it has.
    heaviest: Stage,
    heavy_exams: usize,
}

impl<'a> Fit<'a> {
    /// `start` has places that keep every rule.
    pub fn new(instance: &'a Instance, slots: usize, start: &[Option<Place>], settings: &'a Settings) -> Self {
        Self {
            instance,
            slots,
            settings,
            tabu: Tabu::new(instance, slots, start, settings.seed),
            whole: Stage::Waiting(set_up_ticks(instance, slots)),
            easy: Vec::new(),
            heaviest: Stage::Waiting(FIRST_WEIGHING),
            heavy_exams: slots,
        }
    }

    /// Works for a few milliseconds.
    pub fn advance(&mut self, meter: &mut Meter) -> Result<Option<Verdict>, Error> {
        meter.check()?;
        if let Some(places) = self.tabu.advance(RATION, meter) {
            meter.decisions.push(format!("tabu search found a timetable in {} slots", self.slots));
            return Ok(Some(Verdict::Fits(places)));
        }
        if self.advance_heaviest(meter)? { Ok(Some(Verdict::DoesNotFit)) } else { self.advance_whole(meter) }
    }

    /// Returns whether the heaviest exams have no timetable. If they have one, more of them are tried.
    pub fn advance_heaviest(&mut self, meter: &mut Meter) -> Result<bool, Error> {
        match &mut self.heaviest {
            Stage::Waiting(ticks) if *ticks > RATION => *ticks -= RATION,
            Stage::Waiting(_) => {
                self.heavy_exams += self.heavy_exams.div_ceil(GROWTH);
                let mut exams: Vec<usize> = (0..self.instance.exams()).collect();
                exams.sort_by_key(|&exam| Reverse(self.tabu.weights[exam]));
                exams.truncate(self.heavy_exams);
                let part = Instance { seating: Seating::unlimited(), ..self.instance.subset(&exams) };
                let exact = Exact::new(exams, &part, self.slots, self.settings.clone(), meter)?;
                self.heaviest = exact.map_or(Stage::Over, Stage::Searching);
            }
            Stage::Searching(exact) => match exact.advance(self.slots, meter)? {
                Some(Verdict::DoesNotFit) => return Ok(true),
                Some(Verdict::Fits(_)) if self.heavy_exams >= self.instance.exams() => self.heaviest = Stage::Over,
                Some(Verdict::Fits(_)) => self.heaviest = Stage::Waiting(exact.counted.ticks),
                None => {}
            },
            Stage::Over => {}
        }
        Ok(false)
    }

    fn advance_whole(&mut self, meter: &mut Meter) -> Result<Option<Verdict>, Error> {
        let Self { instance, slots, .. } = *self;
        match &mut self.whole {
            Stage::Waiting(ticks) if *ticks > RATION => *ticks -= RATION,
            Stage::Waiting(_) => {
                let (hard, easy) = hard_and_easy(instance, slots);
                let part = instance.subset(&hard);
                let exact = Exact::new(hard, &part, slots, self.settings.clone(), meter)?;
                self.whole = exact.map_or(Stage::Over, Stage::Searching);
                self.easy = easy;
            }
            Stage::Searching(exact) => {
                let verdict = exact.advance(slots, meter)?;
                let Some(Verdict::Fits(places)) = verdict else { return Ok(verdict) };
                meter.decisions.push(format!("{} found a timetable in {slots} slots", exact.counted.method));
                let mut draft = Draft::new(instance, slots);
                exact.exams.iter().zip(places).for_each(|(&exam, place)| draft.put(exam, place));
                self.easy.iter().for_each(|&exam| _ = draft.put_first_fit(exam));
                let places = draft.places.into_iter().map(|place| place.expect("an easy exam fits"));
                return Ok(Some(Verdict::Fits(places.collect())));
            }
            Stage::Over => {}
        }
        Ok(None)
    }
}
