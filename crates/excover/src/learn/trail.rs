//! The literals that are true, in order and each with its reason, and all that follows from them.

use super::clauses::{ClauseId, Clauses, Watch};
use super::formula::{Effect, Formula, Term};
use super::literal::Literal;

pub(super) const TRUE: i8 = 1;
pub(super) const OPEN: i8 = 0;
pub(super) const FALSE: i8 = -1;

const TICKS_PER_LITERAL: u64 = 30;
const TICKS_PER_WATCH: u64 = 8;
const TICKS_PER_CLAUSE: u64 = 35;

/// Why a literal is true. Each reason stands for a clause in which all other literals are false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Reason {
    #[default]
    Decided,
    /// The only other literal of the clause.
    Binary(Literal),
    Clause(ClauseId),
    /// This group has as many true literals as it may.
    Full(u32),
    /// The true literals of this term's knapsack leave too little room for it.
    TooHeavy(u32),
}

/// A literal that is false, and a reason for it to be true.
pub(super) type Conflict = (Literal, Reason);

#[derive(Clone, Copy, Default)]
pub(super) struct Assignment {
    pub level: u32,
    pub place: u32,
    pub reason: Reason,
}

pub(super) struct Trail {
    /// For each literal.
    pub values: Vec<i8>,
    /// For each variable that has a value.
    pub assignments: Vec<Assignment>,
    pub literals: Vec<Literal>,
    /// Where each level begins.
    pub levels: Vec<u32>,
    /// How many of the literals have had their effects, and for each group how many of those are its own.
    propagated: usize,
    counts: Vec<u32>,
    /// For each knapsack, those of its terms in order, and what they leave of its capacity.
    loads: Vec<Vec<Term>>,
    rooms: Vec<i64>,
    has_counts: bool,
    pub ticks: u64,
}

impl Trail {
    pub fn new(formula: &Formula) -> Self {
        Self {
            values: vec![OPEN; 2 * formula.variables as usize],
            assignments: vec![Assignment::default(); formula.variables as usize],
            literals: Vec::with_capacity(formula.variables as usize),
            levels: Vec::new(),
            propagated: 0,
            counts: vec![0; formula.limits.len()],
            loads: vec![Vec::new(); formula.capacities.len()],
            rooms: formula.capacities.clone(),
            has_counts: formula.limits.iter().any(|&limit| limit > 1) || !formula.capacities.is_empty(),
            ticks: 0,
        }
    }

    #[inline(always)]
    pub fn value(&self, literal: Literal) -> i8 {
        self.values[literal.index()]
    }

    #[inline(always)]
    pub fn level_of(&self, literal: Literal) -> u32 {
        self.assignments[literal.variable()].level
    }

    pub fn level(&self) -> u32 {
        self.levels.len() as u32
    }

    pub fn decide(&mut self, literal: Literal) {
        self.levels.push(self.literals.len() as u32);
        self.assign(literal, Reason::Decided);
    }

    #[inline(always)]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        debug_assert_eq!(self.value(literal), OPEN);
        self.values[literal.index()] = TRUE;
        self.values[(!literal).index()] = FALSE;
        self.assignments[literal.variable()] =
            Assignment { level: self.level(), place: self.literals.len() as u32, reason };
        self.literals.push(literal);
    }

    /// Makes a literal true, unless it is false.
    #[inline(always)]
    pub fn imply(&mut self, literal: Literal, reason: Reason) -> Result<(), Conflict> {
        match self.value(literal) {
            OPEN => self.assign(literal, reason),
            FALSE => return Err((literal, reason)),
            _ => {}
        }
        Ok(())
    }

    /// Undoes all levels above this one, and passes each of their literals to `undone`.
    pub fn backtrack(&mut self, level: u32, formula: &Formula, mut undone: impl FnMut(Literal)) {
        let Some(start) = self.levels.get(level as usize).map(|&start| start as usize) else { return };
        for &literal in self.literals[start..self.propagated.max(start)].iter().filter(|_| self.has_counts) {
            for &effect in &formula.effects[literal.0] {
                match effect {
                    Effect::Counts(group) => self.counts[group as usize] -= 1,
                    Effect::Weighs(term) => {
                        let Term { weight, knapsack, .. } = formula.knapsacks.values()[term as usize];
                        self.rooms[knapsack as usize] += i64::from(weight);
                        self.loads[knapsack as usize].pop();
                    }
                    _ => break,
                }
            }
        }
        self.ticks += 12 * (self.literals.len() - start) as u64;
        for literal in self.literals.drain(start..) {
            self.values[literal.index()] = OPEN;
            self.values[(!literal).index()] = OPEN;
            undone(literal);
        }
        self.levels.truncate(level as usize);
        self.propagated = self.propagated.min(start);
    }

    /// Makes true all that the constraints imply, or returns the first conflict.
    pub fn propagate(&mut self, formula: &Formula, clauses: &mut Clauses) -> Result<(), Conflict> {
        while let Some(&literal) = self.literals.get(self.propagated) {
            self.propagated += 1;
            self.ticks += TICKS_PER_LITERAL;
            self.apply_effects(literal, formula)?;
            if !clauses.watches[(!literal).index()].is_empty() {
                self.visit_watches(!literal, clauses)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn apply_effects(&mut self, literal: Literal, formula: &Formula) -> Result<(), Conflict> {
        let effects = &formula.effects[literal.0];
        // All counts are raised before any conflict can return, since backtracking lowers them all.
        for &effect in effects {
            match effect {
                Effect::Counts(group) => self.counts[group as usize] += 1,
                Effect::Weighs(term) => {
                    let term = formula.knapsacks.values()[term as usize];
                    self.rooms[term.knapsack as usize] -= i64::from(term.weight);
                    self.loads[term.knapsack as usize].push(term);
                }
                _ => break,
            }
        }
        for &effect in effects {
            self.ticks += 6;
            match effect {
                Effect::Implies(other) => self.imply(other, Reason::Binary(!literal))?,
                Effect::Excludes(group) => {
                    self.ticks += 3 * formula.groups[group].len() as u64;
                    for &other in &formula.groups[group] {
                        if self.value(other) != FALSE && other != literal {
                            self.imply(!other, Reason::Binary(!literal))?;
                        }
                    }
                }
                Effect::Counts(group) if self.counts[group as usize] == formula.limits[group as usize] => {
                    self.ticks += 5 * formula.groups[group].len() as u64;
                    for &other in &formula.groups[group] {
                        if self.value(other) == OPEN || self.value(other) == TRUE && !self.is_propagated(other) {
                            self.imply(!other, Reason::Full(group))?;
                        }
                    }
                }
                Effect::Counts(_) => {}
                Effect::Weighs(term) => self.exclude_heavy_terms(formula.knapsacks.values()[term as usize], formula)?,
            }
        }
        Ok(())
    }

    /// Makes false the terms that no longer fit in a knapsack, now that one of its terms is true.
    #[inline(never)]
    fn exclude_heavy_terms(&mut self, added: Term, formula: &Formula) -> Result<(), Conflict> {
        let (room, terms) = (self.rooms[added.knapsack as usize], &formula.knapsacks[added.knapsack]);
        // Those that did not fit before are false already.
        let start = terms.partition_point(|term| i64::from(term.weight) > room + i64::from(added.weight));
        let places = formula.knapsacks.span(added.knapsack).start + start as u32..;
        self.ticks += 30;
        for (term, place) in terms[start..].iter().zip(places).take_while(|(term, _)| i64::from(term.weight) > room) {
            self.ticks += 5;
            if self.value(term.literal) == OPEN || self.value(term.literal) == TRUE && !self.is_propagated(term.literal)
            {
                self.imply(!term.literal, Reason::TooHeavy(place))?;
            }
        }
        Ok(())
    }

    fn is_propagated(&self, literal: Literal) -> bool {
        (self.assignments[literal.variable()].place as usize) < self.propagated
    }

    /// Finds other literals to watch for the clauses that watch one which has become false.
    #[inline(always)]
    fn visit_watches(&mut self, falsified: Literal, clauses: &mut Clauses) -> Result<(), Conflict> {
        let mut watches = std::mem::take(&mut clauses.watches[falsified.index()]);
        let (mut seen, mut kept, mut result) = (0, 0, Ok(()));
        while let Some(&watch) = watches.get(seen) {
            watches[kept] = watch;
            seen += 1;
            kept += 1;
            if self.value(watch.blocker) == TRUE {
                continue;
            }
            if watch.clause == Watch::BINARY {
                result = self.imply(watch.blocker, Reason::Binary(falsified));
            } else {
                self.ticks += TICKS_PER_CLAUSE;
                let (literals, last_place) = clauses.literals_mut(watch.clause);
                let other = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
                if self.value(other) == TRUE {
                    watches[kept - 1].blocker = other;
                    continue;
                }
                let is_usable = |literal: &Literal| self.values[literal.index()] != FALSE;
                let start = *last_place as usize;
                let later = literals[start..].iter().position(is_usable).map(|offset| start + offset);
                let place = later.or_else(|| literals[2..start].iter().position(is_usable).map(|offset| 2 + offset));
                self.ticks += later.map_or(literals.len(), |place| place - start) as u64;
                if let Some(place) = place {
                    let replacement = literals[place];
                    *last_place = place as u32;
                    if self.value(replacement) == TRUE {
                        watches[kept - 1].blocker = replacement;
                        continue;
                    }
                    literals[0] = other;
                    literals[1] = replacement;
                    literals[place] = falsified;
                    clauses.watches[replacement.index()].push(Watch { blocker: other, ..watch });
                    kept -= 1;
                    continue;
                }
                result = self.imply(other, Reason::Clause(watch.clause));
            }
            if result.is_err() {
                break;
            }
        }
        self.ticks += TICKS_PER_WATCH * seen as u64;
        watches.drain(kept..seen);
        clauses.watches[falsified.index()] = watches;
        result
    }

    /// Calls `each` with the false literals that made a reason imply `literal`, until it returns false. Returns whether
    /// it never did.
    #[inline(always)]
    pub fn all_causes(
        &self,
        (literal, reason): (Literal, Reason),
        formula: &Formula,
        clauses: &Clauses,
        mut each: impl FnMut(Literal) -> bool,
    ) -> bool {
        match reason {
            Reason::Decided => false,
            Reason::Binary(other) => each(other),
            Reason::Clause(clause) => clauses.literals(clause).iter().all(|&other| other == literal || each(other)),
            Reason::Full(group) => {
                // In a conflict the group has more true literals than those that filled it.
                let is_cause = |&&other: &&Literal| self.value(other) == TRUE && self.is_propagated(other);
                formula.groups[group].iter().filter(is_cause).all(|&other| each(!other))
            }
            Reason::TooHeavy(term) => {
                self.causes_of_exclusion(formula.knapsacks.values()[term as usize], formula).all(each)
            }
        }
    }

    /// The false literals of the earliest terms that leave too little room for this one, less any that can be spared.
    fn causes_of_exclusion(&self, excluded: Term, formula: &Formula) -> impl Iterator<Item = Literal> {
        let load = &self.loads[excluded.knapsack as usize];
        let (mut room, mut length) = (formula.capacities[excluded.knapsack as usize] - i64::from(excluded.weight), 0);
        while room >= 0 {
            room -= i64::from(load[length].weight);
            length += 1;
        }
        let is_needed = move |term: &&Term| {
            let is_spared = room + i64::from(term.weight) < 0;
            room += if is_spared { i64::from(term.weight) } else { 0 };
            !is_spared
        };
        load[..length].iter().rev().filter(is_needed).map(|term| !term.literal)
    }
}
