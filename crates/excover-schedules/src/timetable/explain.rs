//! Why there is no timetable, in exams, students, slots and numbers.
//!
//! A counting argument is given if there is one. Otherwise exams are left out for as long as the rest still have no
//! timetable, and those that remain are described.

use excover::{Control, Settings};

use super::bound::{self, Reason};
use super::clique::CLIQUE_TICKS;
use super::instance::slots_used;
use super::meter::{Meter, SECOND};
use super::search::Search;
use super::{MAX_SLOTS, Timetable, clique, counted, fit, listed};

/// The work for leaving out exams, in all and for one attempt. An attempt that is not decided leaves nothing out.
const SHRINKING_TICKS: u64 = 5 * SECOND;
const ATTEMPT_TICKS: u64 = SECOND / 2;
/// The work for each number of slots that might be enough.
const ADVICE_TICKS: u64 = SECOND / 10;
/// Up to this many clashes or ties are listed one by one.
const MOST_LISTED: usize = 15;

impl Timetable {
    pub(super) fn why_none(&self, settings: &Settings, control: &Control) -> String {
        let (instance, meter) = (&self.instance, &mut Meter::new(&control.clone().without_progress()));
        let enough = Search::enough_slots(instance);
        let slots = self.rules.slots.unwrap_or(enough);
        let need = bound::slots_needed(instance, &clique::largest(instance, CLIQUE_TICKS, meter));
        let mut lines = if need.slots > slots {
            self.describe_reason(&need.reason, need.slots, slots)
        } else {
            let (exams, is_minimal) = self.few_exams_without_timetable(slots, settings, meter);
            self.describe_exams(&exams, is_minimal, slots)
        };
        if self.rules.slots.is_some() && need.slots <= MAX_SLOTS {
            let mut search = Search::new(instance, settings, meter);
            search.fewest_slots = search.fewest_slots.max(slots + 1);
            // A limit only leaves the advice weaker.
            _ = search.find(enough, Some(ADVICE_TICKS)).and_then(|()| search.minimize_slots(Some(ADVICE_TICKS)));
            lines.extend(search.best.map(|best| format!("There is a timetable in {} slots.", slots_used(&best))));
        }
        lines.join("\n")
    }

    /// Some exams that have no timetable, and whether they are known to have one without any one of them.
    fn few_exams_without_timetable(&self, slots: usize, settings: &Settings, meter: &mut Meter) -> (Vec<usize>, bool) {
        let instance = &self.instance;
        let (mut exams, _) = fit::hard_and_easy(instance, slots);
        // The exams that look least to blame are left out first, many at a time and then fewer.
        exams.sort_by_key(|&exam| (instance.ties[exam].named().next().is_some(), instance.clashes[exam].len()));
        let (end, mut is_minimal, mut chunk) = (meter.ticks + SHRINKING_TICKS, true, exams.len());
        while chunk > 1 {
            chunk = chunk.div_ceil(2);
            let mut start = 0;
            while start < exams.len() && exams.len() > 1 {
                let rest = [&exams[..start], &exams[exams.len().min(start + chunk)..]].concat();
                let subset = instance.subset(&rest);
                meter.ticks += 1000 * (subset.pairs() + instance.exams()) as u64;
                let mut search = Search::new(&subset, settings, meter);
                let is_stopped = search.find(slots, Some(ATTEMPT_TICKS)).is_err();
                if search.fewest_slots > slots {
                    exams = rest;
                } else {
                    is_minimal &= chunk > 1 || search.best.is_some();
                    start += chunk;
                }
                if is_stopped || meter.ticks > end || meter.check().is_err() {
                    return (exams, false);
                }
            }
        }
        (exams, is_minimal)
    }

    fn there_are(&self, slots: usize) -> String {
        match (self.rules.slots, slots) {
            (None, _) => format!("a timetable has at most {MAX_SLOTS}"),
            (_, 1) => "there is only 1".into(),
            _ => format!("there are only {slots}"),
        }
    }

    fn describe_reason(&self, reason: &Reason, needed_slots: usize, slots: usize) -> Vec<String> {
        let verdict = format!("That takes {needed_slots} slots, and {}.", self.there_are(slots));
        let (sizes, has_rooms) = (&self.instance.sizes, !self.rules.room_names.list.is_empty());
        let which = |size: u32| match sizes.iter().all(|&other| other >= size) {
            true => "exams".to_string(),
            false => format!("exams of {size} or more students"),
        };
        match *reason {
            Reason::TooLarge(exam) => {
                let (name, size) = (&self.enrolments.exams()[exam], sizes[exam]);
                let seats = counted(self.rules.seating.rooms.iter().copied().max().unwrap_or(0), "seat");
                let place = if has_rooms { "the largest room" } else { "a slot" };
                vec![format!("{name} has {size} students, and {place} has only {seats}.")]
            }
            Reason::Tied(exam) if needed_slots > MAX_SLOTS => {
                vec![format!("{} is kept from every slot that it is tied to.", self.enrolments.exams()[exam])]
            }
            Reason::Tied(exam) => {
                let name = &self.enrolments.exams()[exam];
                vec![format!(
                    "The first slot that {name} may have is slot {needed_slots}, and {}.",
                    self.there_are(slots)
                )]
            }
            Reason::Clique(ref exams) => {
                let sits = self.enrolments.sits.iter().zip(self.enrolments.students());
                match sits.max_by_key(|(own, _)| own.len()).filter(|(own, _)| own.len() == exams.len()) {
                    Some((own, student)) => {
                        vec![
                            format!("These {} exams are all sat by {student}: {}.", own.len(), self.exam_names(own)),
                            verdict,
                        ]
                    }
                    None => {
                        let (count, names) = (exams.len(), self.exam_names(exams));
                        let first = format!("Every two of these {count} exams have a student in common: {names}.");
                        [vec![first], self.describe_clashes(exams), vec![verdict]].concat()
                    }
                }
            }
            Reason::Seats { size, needed, offered } => {
                let place = if has_rooms { "the rooms that are large enough have" } else { "there are" };
                vec![
                    format!("The {} need {needed} seats in all, and {place} {offered} in each slot.", which(size)),
                    verdict,
                ]
            }
            Reason::Exams { size, needed, offered } => {
                vec![
                    format!("There are {needed} {}, and a slot has room for at most {offered} of them.", which(size)),
                    verdict,
                ]
            }
        }
    }

    /// A line for each two of these exams that clash, if there are few.
    fn describe_clashes(&self, exams: &[usize]) -> Vec<String> {
        let pairs = exams.iter().flat_map(|&exam| exams.iter().map(move |&other| [exam, other]));
        let clashes = pairs.filter(|&[exam, other]| exam < other && self.instance.neighbors[exam].contains(other));
        let clashes: Vec<[usize; 2]> = clashes.take(MOST_LISTED + 1).collect();
        let describe = |pair: &[usize; 2]| {
            let sits = &self.enrolments.sits;
            let both: Vec<usize> =
                (0..sits.len()).filter(|&own| pair.iter().all(|exam| sits[own].contains(exam))).collect();
            format!("- {}: {} both.", self.exam_names(pair), self.students_sit(both[0], both.len()))
        };
        if clashes.len() > MOST_LISTED { Vec::new() } else { clashes.iter().map(describe).collect() }
    }

    fn describe_exams(&self, exams: &[usize], is_minimal: bool, slots: usize) -> Vec<String> {
        let within = self.rules.slots.map_or_else(String::new, |slots| format!(" in {}", counted(slots, "slot")));
        let minimal = if is_minimal { ", though they have one without any one of them" } else { "" };
        let (count, names) = (exams.len(), self.exam_names(exams));
        let mut lines = vec![format!("These {count} exams have no timetable{within}{minimal}: {names}.")];
        let (clashes, pairs) = (self.describe_clashes(exams), self.instance.subset(exams).pairs());
        if clashes.len() < pairs {
            lines.push(format!("- {pairs} of their {} pairs have a student in common.", count * (count - 1) / 2));
        }
        lines.extend(clashes);
        let ties = exams.iter().filter_map(|&exam| {
            let (name, ties) = (&self.enrolments.exams()[exam], &self.instance.ties[exam]);
            let (open, closed): (Vec<usize>, Vec<usize>) = (0..slots).partition(|&slot| ties.allows(slot));
            let (may, slots) = if ties.only.is_some() { ("may only", open) } else { ("may not", closed) };
            let slots: Vec<String> = slots.into_iter().map(|slot| self.slot_name(slot)).collect();
            (!slots.is_empty()).then(|| format!("- {name} {may} be in {}.", listed(&slots, "or")))
        });
        let mut ties: Vec<String> = ties.collect();
        if ties.len() > MOST_LISTED {
            ties = vec![format!("- {} of them are tied to slots or kept from some.", ties.len())];
        }
        lines.extend(ties);
        let seating = &self.rules.seating;
        let mut sizes: Vec<u32> = exams.iter().map(|&exam| self.instance.sizes[exam]).collect();
        let fit_together = seating.is_shared && seating.rooms.iter().any(|&seats| seats >= sizes.iter().sum());
        if !fit_together {
            sizes.sort_unstable_by(|a, b| b.cmp(a));
            let [sizes, seats] = [&sizes, &seating.rooms].map(|numbers| listed(numbers, "and"));
            let place = if self.rules.room_names.list.is_empty() { "a slot has" } else { "the rooms have" };
            let shared = if seating.is_shared { "" } else { ", for one exam each" };
            lines.push(format!("- They have {sizes} students, and {place} {seats} seats{shared}."));
        }
        lines
    }
}
