//! A search that learns a clause from each dead end: conflict-driven clause learning, on the problem's own bounds.
//!
//! Every clause that it holds follows from the problem and from the solutions that it has given already, each of which
//! is forbidden by a clause. So it gives every solution once.

mod analyze;
mod branching;
mod clauses;
mod formula;
mod journal;
mod literal;
mod order;
mod trail;
mod truth_table;

use std::sync::Arc;

use analyze::Analysis;
use branching::Branching;
use clauses::{Clauses, Watch};
use formula::Formula;
pub(crate) use formula::Meaning;
pub(crate) use journal::ClauseEvent;
use journal::Journal;
pub(crate) use literal::Literal;
use trail::{Conflict, Reason, TRUE, Trail};

use crate::OptionId;
use crate::problem::matrix::Matrix;
use crate::search::{Effort, Outcome, luby};

/// About what making the formula costs, and the memory that it takes, for each unit of a matrix's size.
pub(crate) const SETUP_TICKS_PER_ENTRY: u64 = 70;
pub(crate) const BYTES_PER_ENTRY: u64 = 120;
/// The conflicts between two restarts are this times a term of Luby's sequence. Restarts by glue find solutions later.
const RESTART_CONFLICTS: u64 = 50;
/// The conflicts before reduction number `n` of the learnt clauses are this times the root of `n`. More clauses save
/// conflicts, but make each one dearer.
const REDUCTION_CONFLICTS: u64 = 200;
/// The preferred values are reset after this many conflicts, then after twice as many more, and so on.
const RESET_CONFLICTS: u64 = 700;
/// Clauses are found by 32-bit places.
const MOST_BYTES: usize = 1 << 31;

/// Something that is done after ever more conflicts.
#[derive(Default)]
struct Schedule {
    times: u64,
    due_at: u64,
}

impl Schedule {
    /// Whether it is due. If so, it is next due after the `interval` for the number of times so far.
    fn is_due(&mut self, conflicts: u64, interval: impl Fn(u64) -> u64) -> bool {
        if conflicts < self.due_at {
            return false;
        }
        self.times += 1;
        self.due_at = conflicts + interval(self.times);
        self.times > 1
    }
}

pub(crate) struct Learner {
    matrix: Arc<Matrix>,
    formula: Formula,
    clauses: Clauses,
    trail: Trail,
    analysis: Analysis,
    branching: Branching,
    restarts: Schedule,
    reductions: Schedule,
    resets: Schedule,
    is_exhausted: bool,
    /// The most bytes for clauses.
    memory: usize,
    /// It is kept for a proof.
    journal: Option<Journal>,
    conflicts: u64,
    ticks: u64,
}

impl Learner {
    /// A search of a reduced matrix, whose clauses may take `memory` bytes.
    pub fn new(matrix: Arc<Matrix>, seed: u64, memory: usize) -> Self {
        let formula = Formula::new(&matrix, true, None);
        Self::of_formula(matrix, formula, seed, memory)
    }

    fn of_formula(matrix: Arc<Matrix>, mut formula: Formula, seed: u64, memory: usize) -> Self {
        let (given, variables) = (std::mem::take(&mut formula.clauses), formula.variables);
        let mut learner = Self {
            clauses: Clauses::new(variables),
            trail: Trail::new(&formula),
            analysis: Analysis::new(variables),
            branching: Branching::new(variables, seed),
            restarts: Schedule::default(),
            reductions: Schedule::default(),
            resets: Schedule::default(),
            is_exhausted: false,
            memory: memory.min(MOST_BYTES),
            journal: None,
            conflicts: 0,
            ticks: SETUP_TICKS_PER_ENTRY * matrix.size(),
            matrix,
            formula,
        };
        given.iter().for_each(|clause| learner.add_for_good(clause));
        learner.clauses.end_given();
        learner
    }

    /// Adds a clause whose first two literals are open, unless it is shorter and the search is at level 0.
    fn add_for_good(&mut self, clause: &[Literal]) {
        match *clause {
            [] => self.is_exhausted = true,
            [unit] => self.is_exhausted |= self.trail.imply(unit, Reason::Decided).is_err(),
            _ => _ = self.clauses.add(clause, 0),
        }
    }

    /// The work so far. Conflicts count as nodes.
    pub fn effort(&self) -> Effort {
        let ticks = self.ticks + self.trail.ticks + self.analysis.ticks + self.branching.ticks();
        Effort { ticks, nodes: self.conflicts }
    }

    /// The share of the options that truth tables stand in for.
    pub fn tabled_share(&self) -> f64 {
        self.formula.tabled as f64 / self.matrix.option_count().max(1) as f64
    }

    /// Whether the clauses that can't be dropped have outgrown the memory.
    pub fn is_out_of_memory(&self) -> bool {
        self.clauses.bytes() > self.memory
    }

    /// Works until its ticks reach `until`, or until it has a solution or knows that there is no more.
    pub fn run(&mut self, until: u64) -> Outcome {
        while !self.is_exhausted {
            if self.effort().ticks >= until {
                return Outcome::Paused;
            }
            if let Err(conflict) = self.trail.propagate(&self.formula, &mut self.clauses) {
                self.learn(conflict);
            } else if self.reductions.is_due(self.conflicts, |times| REDUCTION_CONFLICTS * (times + 3).isqrt()) {
                self.reduce_clauses();
            } else if self.restarts.is_due(self.conflicts, |times| RESTART_CONFLICTS * luby(times)) {
                self.backtrack(0);
                if self.resets.is_due(self.conflicts, |times| RESET_CONFLICTS * times) {
                    self.branching.reset_values();
                }
            } else if let Some(literal) = self.branching.next(&self.trail) {
                self.trail.decide(literal);
            } else {
                return Outcome::Solution(self.take_solution());
            }
        }
        Outcome::NoMore
    }

    fn reduce_clauses(&mut self) {
        self.backtrack(0);
        self.secure_units();
        let (is_short, journal) = (self.clauses.bytes() > self.memory / 2, &mut self.journal);
        let note_dropped =
            |clause: &[Literal]| journal.iter_mut().for_each(|own| own.note(ClauseEvent::Dropped, clause));
        self.ticks += self.clauses.reduce(is_short, note_dropped);
    }

    fn backtrack(&mut self, level: u32) {
        self.trail.backtrack(level, &self.formula, |literal| self.branching.note_undone(literal));
    }

    /// Learns the clause of a conflict, and goes back to the lowest level at which it implies a literal.
    fn learn(&mut self, conflict: Conflict) {
        self.conflicts += 1;
        self.ticks += 400;
        let Some(&last_level) = self.trail.levels.last() else {
            self.is_exhausted = true;
            return;
        };
        let glue = self.analysis.learn(conflict, &self.trail, &self.formula, &mut self.clauses);
        self.branching.note_conflict(&self.analysis.involved, &self.trail.literals[..last_level as usize]);
        self.backtrack(self.analysis.clause.get(1).map_or(0, |&second| self.trail.level_of(second)));
        let clause = &self.analysis.clause;
        if let Some(journal) = &mut self.journal {
            journal.note(ClauseEvent::Derived, clause);
        }
        let reason = match (clause.len() > 1).then(|| self.clauses.add(clause, glue)) {
            None => Reason::Decided,
            Some(Watch::BINARY) => Reason::Binary(clause[1]),
            Some(stored) => Reason::Clause(stored),
        };
        self.trail.assign(clause[0], reason);
    }

    /// Reads the solution off the trail, and forbids it.
    fn take_solution(&mut self) -> Vec<OptionId> {
        let (mut solution, mut clause) = (Vec::new(), Vec::new());
        // Only an option whose items all have room to spare can be added to a solution and leave one.
        let is_loose = |item: u32| !self.matrix.bounds[item as usize].is_tight();
        for (literals, option) in self.formula.options.iter().zip(0..) {
            if literals.iter().all(|&literal| self.trail.value(literal) == TRUE) {
                solution.push(OptionId(option));
                clause.extend(literals.iter().map(|&literal| !literal));
            } else if self.matrix.items(option).all(is_loose) {
                clause.push(literals[0]);
            }
        }
        debug_assert!(self.matrix.is_solution(solution.iter().map(|option| option.0)));
        self.ticks += 1000 + 10 * self.formula.options.len() as u64;
        clause.retain(|&literal| self.trail.level_of(literal) > 0);
        clause.sort_unstable_by_key(|&literal| (!self.trail.level_of(literal), literal));
        clause.dedup();
        // Below the second highest level, two of the literals are open.
        self.backtrack(clause.get(1).map_or(0, |&second| self.trail.level_of(second) - 1));
        self.note(ClauseEvent::Forbidding, &clause);
        self.add_for_good(&clause);
        solution
    }
}
