//! What clause learning tells a proof, and what a proof tells it.

use std::sync::Arc;

use super::formula::{Formula, Glossary, Meaning};
use super::trail::Reason;
use super::{Learner, Literal};
use crate::problem::matrix::{Lists, Matrix};

/// What has happened to a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClauseEvent {
    /// It follows by unit propagation from the problem and the clauses before it.
    Derived,
    /// It forbids the solution that is being returned.
    Forbidding,
    Dropped,
}

#[derive(Default)]
pub(super) struct Journal {
    events: Vec<ClauseEvent>,
    clauses: Lists<Literal>,
    /// How many literals of level 0 no longer depend on their reasons.
    secured: usize,
}

impl Journal {
    pub fn note(&mut self, event: ClauseEvent, clause: &[Literal]) {
        self.events.push(event);
        self.clauses.push(clause.iter().copied());
    }
}

impl Learner {
    /// A search of any matrix that keeps a journal, and what each of its variables stands for.
    pub fn with_journal(matrix: Arc<Matrix>, seed: u64, memory: usize, has_claims: bool) -> (Self, Vec<Meaning>) {
        let mut formula = Formula::new(&matrix, has_claims, Some(Glossary::default()));
        let Glossary { meanings, lemmas } = formula.glossary.take().unwrap_or_default();
        let journal = Journal { events: vec![ClauseEvent::Derived; lemmas.len()], clauses: lemmas, secured: 0 };
        let mut learner = Self { journal: Some(journal), ..Self::of_formula(matrix.clone(), formula, seed, memory) };
        let misfits = (0..).zip(matrix.options.iter()).filter(|(_, entries)| matrix.room_for(entries) == 0);
        misfits.for_each(|(option, _)| learner.forbid(&[option]));
        (learner, meanings)
    }

    /// Before the search: looks only for solutions with this option.
    pub fn require(&mut self, option: u32) {
        let literals = self.formula.options[option].to_vec();
        literals.into_iter().for_each(|literal| self.add_given(&[literal]));
    }

    /// Before the search: looks only for solutions that lack one of these options.
    pub fn forbid(&mut self, options: &[u32]) {
        let literals = options.iter().flat_map(|&option| &self.formula.options[option]);
        let mut clause: Vec<Literal> = literals.map(|&literal| !literal).collect();
        clause.sort_unstable();
        clause.dedup();
        if !clause.windows(2).any(|pair| pair[0] == !pair[1]) {
            self.add_given(&clause);
        }
    }

    fn add_given(&mut self, clause: &[Literal]) {
        self.note(ClauseEvent::Derived, clause);
        self.add_for_good(clause);
    }

    pub(super) fn note(&mut self, event: ClauseEvent, clause: &[Literal]) {
        self.journal.iter_mut().for_each(|journal| journal.note(event, clause));
    }

    /// At level 0: derives the literals whose reasons may be dropped.
    pub(super) fn secure_units(&mut self) {
        let Some(journal) = &mut self.journal else { return };
        for &literal in &self.trail.literals[std::mem::replace(&mut journal.secured, self.trail.literals.len())..] {
            if let Reason::Clause(_) = self.trail.assignments[literal.variable()].reason {
                journal.note(ClauseEvent::Derived, &[literal]);
            }
        }
    }

    /// Passes on the events since the last call.
    pub fn read_journal(&mut self, mut read: impl FnMut(ClauseEvent, &[Literal])) {
        if let Some(journal) = &mut self.journal {
            journal.events.drain(..).zip(journal.clauses.iter()).for_each(|(event, clause)| read(event, clause));
            journal.clauses.clear();
        }
    }
}
