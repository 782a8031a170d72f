//! Who sits which exams.

use excover_puzzles::as_seen;
use rustc_hash::FxHashMap;

use super::instance::Clash;
use super::{MAX_CLASHES, MAX_ENROLMENTS, MAX_EXAMS, MAX_EXAMS_OF_STUDENT};
use crate::Invalid;

/// Names, numbered in the order in which they came. Those that differ only in letter case, in spacing or by a full
/// stop at the end are the same.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub list: Vec<String>,
    numbers: FxHashMap<String, usize>,
}

impl Names {
    fn key(name: &str) -> String {
        as_seen(name).trim_end().trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
    }

    /// The number of a name, which is added if it is new.
    pub fn add(&mut self, name: &str) -> usize {
        *self.numbers.entry(Self::key(name)).or_insert_with(|| {
            self.list.push(name.trim().into());
            self.list.len() - 1
        })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(&Self::key(name)).copied()
    }

    /// The number of a name, or a message that there is no such `noun`.
    pub fn get(&self, noun: &str, name: &str) -> Result<usize, String> {
        self.find(name).ok_or_else(|| {
            // A spreadsheet drops the zeros at the start of a number.
            let plain = |name: &str| Self::key(name.trim_start_matches('0'));
            let distances = self.list.iter().map(|known| (strsim::levenshtein(&plain(known), &plain(name)), known));
            match distances.min().filter(|&(distance, _)| distance <= 2 && distance < name.len()) {
                Some((_, known)) => format!("there is no {noun} `{name}` (did you mean `{known}`?)"),
                None => format!("there is no {noun} `{name}`"),
            }
        })
    }
}

/// Which students sit which exams. Names that differ only in letter case or in spacing are the same.
#[derive(Clone, Debug, Default)]
pub struct Enrolments {
    pub(super) exams: Names,
    pub(super) students: Names,
    /// The exams of each student.
    pub(super) sits: Vec<Vec<usize>>,
    pairs: usize,
}

impl Enrolments {
    /// The enrolments of these pairs of a student and an exam.
    pub fn new(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Result<Self, Invalid> {
        let mut enrolments = Self::default();
        pairs.into_iter().try_for_each(|(student, exam)| enrolments.add(student.as_ref(), exam.as_ref()))?;
        Ok(enrolments)
    }

    /// Adds an enrolment, unless it is known already.
    pub(super) fn add(&mut self, student: &str, exam: &str) -> Result<(), Invalid> {
        match (student.trim(), exam.trim()) {
            ("", _) => return Err(Invalid(format!("an enrolment for `{exam}` has no student"))),
            (_, "") => return Err(Invalid(format!("an enrolment of `{student}` has no exam"))),
            _ => {}
        }
        let (number, exam) = (self.students.add(student), self.exams.add(exam));
        self.sits.resize(self.students.list.len(), Vec::new());
        if !self.sits[number].contains(&exam) {
            self.sits[number].push(exam);
            self.pairs += 1;
        }
        if self.exams.list.len() > MAX_EXAMS {
            return Err(Invalid(format!("there are more than {MAX_EXAMS} exams, which is the limit")));
        }
        if self.sits[number].len() > MAX_EXAMS_OF_STUDENT {
            return Err(Invalid(format!("`{student}` has more than {MAX_EXAMS_OF_STUDENT} exams, which is the limit")));
        }
        if self.pairs > MAX_ENROLMENTS {
            return Err(Invalid(format!("there are more than {MAX_ENROLMENTS} enrolments, which is the limit")));
        }
        Ok(())
    }

    /// Each student with each of their exams.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let students = self.students().iter().zip(&self.sits);
        students.flat_map(move |(student, exams)| exams.iter().map(move |&exam| (&**student, &*self.exams()[exam])))
    }

    /// The names of the exams, in the order in which they came.
    pub fn exams(&self) -> &[String] {
        &self.exams.list
    }

    /// The names of the students, in the order in which they came.
    pub fn students(&self) -> &[String] {
        &self.students.list
    }

    /// Fails if a name looks like a list of exams, whose clashes would go unseen. That is so if two of its parts are
    /// exams, or if it has parts and nobody has two exams.
    pub(super) fn check_no_lists(&self) -> Result<(), Invalid> {
        let nobody_has_two = self.sits.iter().all(|exams| exams.len() < 2);
        let is_list = |name: &&String| {
            let parts = || name.split([',', ';', '|', '\n']);
            parts().filter(|part| self.exams.find(part).is_some()).count() > 1 || nobody_has_two && parts().count() > 1
        };
        self.exams().iter().find(is_list).map_or(Ok(()), |name| {
            Err(Invalid(format!("`{name}` looks like several exams: give each exam of a student a row of its own")))
        })
    }

    /// The number of students of each exam, and the exams that it clashes with.
    pub(super) fn sizes_and_clashes(&self) -> Result<(Vec<u32>, Vec<Vec<Clash>>), Invalid> {
        let mut sitters = vec![Vec::new(); self.exams().len()];
        self.sits.iter().for_each(|exams| exams.iter().for_each(|&exam| sitters[exam].push(exams)));
        let (mut clashes, mut ends, mut shared) = (Vec::new(), 0, vec![0; sitters.len()]);
        for (exam, sitters) in sitters.iter().enumerate() {
            sitters.iter().copied().flatten().for_each(|&other| shared[other] += 1);
            shared[exam] = 0;
            let all = shared.iter_mut().zip(0..).map(|(count, exam)| Clash { exam, students: std::mem::take(count) });
            clashes.push(all.filter(|clash| clash.students > 0).collect::<Vec<_>>());
            ends += clashes[exam].len();
            if ends > 2 * MAX_CLASHES {
                return Err(Invalid(format!("more than {MAX_CLASHES} pairs of exams clash, which is the limit")));
            }
        }
        Ok((sitters.iter().map(|sitters| sitters.len() as u32).collect(), clashes))
    }
}
