//! Conflict analysis: from a dead end to a clause that follows from the formula and rules the dead end out.
//!
//! The conflict is resolved with the reasons of its last level until one literal of that level is left, the *first
//! unique implication point*. Literals that the others imply are then dropped, and the literals of one level are
//! replaced by their own implication point where that brings in no other.

use super::clauses::Clauses;
use super::formula::Formula;
use super::literal::Literal;
use super::trail::{Conflict, Reason, Trail};

/// The search for what implies a literal goes no deeper than this, which bounds its recursion.
const DEEPEST: u32 = 60;
const TICKS_PER_CAUSE: u64 = 10;

/// Marks of a variable: it is in the clause or was resolved away; the clause implies it; the clause doesn't; and it is
/// waiting to be resolved while its level is shrunk.
const SEEN: u8 = 1;
const IMPLIED: u8 = 2;
const NOT_IMPLIED: u8 = 4;
const PENDING: u8 = 8;

#[derive(Default)]
pub(super) struct Analysis {
    /// The clause. Its first literal is of the conflict's level, and its second of the highest other level.
    pub clause: Vec<Literal>,
    /// The variables that took part in the conflict.
    pub involved: Vec<u32>,
    marks: Vec<u8>,
    marked: Vec<u32>,
    pending: Vec<u32>,
    /// For each level, the last count of levels that met it.
    level_stamps: Vec<u64>,
    stamp: u64,
    pub ticks: u64,
}

/// What the reasons of literals are read from.
#[derive(Clone, Copy)]
struct Reasons<'a> {
    trail: &'a Trail,
    formula: &'a Formula,
    clauses: &'a Clauses,
}

impl Reasons<'_> {
    /// As [`Trail::all_causes`], for the reason why a literal is false.
    #[inline(always)]
    fn all_causes(self, literal: Literal, each: impl FnMut(Literal) -> bool) -> bool {
        let reason = self.trail.assignments[literal.variable()].reason;
        self.trail.all_causes((!literal, reason), self.formula, self.clauses, each)
    }
}

impl Analysis {
    pub fn new(variables: u32) -> Self {
        Self { marks: vec![0; variables as usize], level_stamps: vec![0; variables as usize + 2], ..Self::default() }
    }

    /// Finds the clause of a conflict above level 0, and returns its glue.
    pub fn learn(&mut self, conflict: Conflict, trail: &Trail, formula: &Formula, clauses: &mut Clauses) -> u32 {
        self.involved.clear();
        self.clause.clear();
        self.clause.push(Literal::default());
        let (mut open, mut place, mut resolved) = (0, trail.literals.len(), conflict);
        self.note(conflict.0, trail, &mut open);
        loop {
            if let Reason::Clause(clause) = resolved.1
                && clauses.glue(clause) > 0
            {
                let glue = self.count_levels(clauses.literals(clause), trail).min(clauses.glue(clause));
                clauses.note_use(clause, glue);
            }
            trail.all_causes(resolved, formula, clauses, |cause| self.note(cause, trail, &mut open));
            let is_seen = |literal: &Literal| self.marks[literal.variable()] != 0;
            let next = trail.literals[..place].iter().rposition(is_seen).expect("the level has a literal left");
            self.ticks += 20 + 2 * (place - next) as u64;
            place = next;
            let literal = trail.literals[place];
            open -= 1;
            if open == 0 {
                self.clause[0] = !literal;
                break;
            }
            resolved = (literal, trail.assignments[literal.variable()].reason);
        }
        let clause = std::mem::take(&mut self.clause);
        let glue = self.count_levels(&clause, trail);
        self.clause = self.shorten(clause, Reasons { trail, formula, clauses });
        self.involved.iter().chain(&self.marked).for_each(|&variable| self.marks[variable as usize] = 0);
        self.marked.clear();
        (glue - 1).max(1)
    }

    /// Takes a false literal into the clause, or among the `open` ones of the conflict's level.
    #[inline(always)]
    fn note(&mut self, literal: Literal, trail: &Trail, open: &mut u32) -> bool {
        self.ticks += TICKS_PER_CAUSE;
        if self.marks[literal.variable()] == 0 && trail.level_of(literal) > 0 {
            self.marks[literal.variable()] = SEEN;
            self.involved.push(literal.variable() as u32);
            if trail.level_of(literal) == trail.level() {
                *open += 1;
            } else {
                self.clause.push(literal);
            }
        }
        true
    }

    /// Stamps the levels of some literals, and returns how many there are.
    fn count_levels(&mut self, literals: &[Literal], trail: &Trail) -> u32 {
        self.stamp += 1;
        self.ticks += 3 * literals.len() as u64;
        let mut count = 0;
        for &literal in literals {
            let stamp = &mut self.level_stamps[trail.level_of(literal) as usize];
            count += u32::from(*stamp != self.stamp);
            *stamp = self.stamp;
        }
        count
    }

    /// The clause without the literals that it can spare. Its levels must be the ones stamped last.
    fn shorten(&mut self, mut clause: Vec<Literal>, reasons: Reasons<'_>) -> Vec<Literal> {
        let trail = reasons.trail;
        clause[1..].sort_unstable_by_key(|literal| !trail.assignments[literal.variable()].place);
        self.ticks += 40 * clause.len() as u64;
        let (mut start, mut kept) = (1, 1);
        while start < clause.len() {
            let level = trail.level_of(clause[start]);
            let end = start + clause[start..].iter().take_while(|&&literal| trail.level_of(literal) == level).count();
            let single = if end == start + 1 { Some(clause[start]) } else { self.shrink(&clause[start..end], reasons) };
            if let Some(literal) = single {
                clause[kept] = literal;
                kept += 1;
            } else {
                for place in start..end {
                    let literal = clause[place];
                    clause[kept] = literal;
                    kept += usize::from(!reasons.all_causes(literal, |cause| self.is_implied(cause, 0, reasons)));
                }
            }
            start = end;
        }
        clause.truncate(kept);
        clause
    }

    /// The one literal that can stand for these of one level, the latest first, given the clause's lower levels.
    fn shrink(&mut self, literals: &[Literal], reasons: Reasons<'_>) -> Option<Literal> {
        let (trail, level) = (reasons.trail, reasons.trail.level_of(literals[0]));
        self.pending.extend(literals.iter().map(|literal| literal.variable() as u32));
        literals.iter().for_each(|literal| self.marks[literal.variable()] |= PENDING);
        let (mut place, mut resolved) = (trail.assignments[literals[0].variable()].place as usize + 1, 0);
        let point = loop {
            let is_pending = |literal: &Literal| self.marks[literal.variable()] & PENDING != 0;
            let next = trail.literals[..place].iter().rposition(is_pending).expect("the level has a literal left");
            self.ticks += 20 + 2 * (place - next) as u64;
            place = next;
            let literal = !trail.literals[place];
            resolved += 1;
            if resolved == self.pending.len() {
                break Some(literal);
            }
            let is_resolved = reasons.all_causes(literal, |cause| {
                if trail.level_of(cause) < level {
                    return self.is_implied(cause, 0, reasons);
                }
                self.ticks += TICKS_PER_CAUSE;
                if self.marks[cause.variable()] & PENDING == 0 {
                    self.marks[cause.variable()] |= PENDING;
                    self.pending.push(cause.variable() as u32);
                }
                true
            });
            if !is_resolved {
                break None;
            }
        };
        self.pending.drain(..).for_each(|variable| self.marks[variable as usize] &= !PENDING);
        point
    }

    /// Whether a literal must be false if those of the clause are.
    #[inline(always)]
    fn is_implied(&mut self, literal: Literal, depth: u32, reasons: Reasons<'_>) -> bool {
        self.ticks += TICKS_PER_CAUSE;
        let (marks, level) = (self.marks[literal.variable()], reasons.trail.level_of(literal));
        if marks & (SEEN | IMPLIED) != 0 || level == 0 {
            return true;
        }
        let may_be = marks & NOT_IMPLIED == 0 && self.level_stamps[level as usize] == self.stamp && depth < DEEPEST;
        may_be && self.has_implied_causes(literal, depth, reasons)
    }

    fn has_implied_causes(&mut self, literal: Literal, depth: u32, reasons: Reasons<'_>) -> bool {
        self.ticks += 2 * TICKS_PER_CAUSE;
        let is_implied = reasons.all_causes(literal, |cause| self.is_implied(cause, depth + 1, reasons));
        self.marks[literal.variable()] |= if is_implied { IMPLIED } else { NOT_IMPLIED };
        self.marked.push(literal.variable() as u32);
        is_implied
    }
}
