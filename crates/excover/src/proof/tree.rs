//! A tree search as a proof: a clause for each finished branch, which says that the choices leading to it can't all hold.
//!
//! The checker finds the forced moves by unit propagation. The last child of a node is such a move once its siblings are
//! ruled out, so it gets no clause and appears in none. The clauses of a subtree are deleted when its own is derived.

use std::ops::ControlFlow;

use super::formula::{ConstraintId, Formula};
use super::log::Log;
use crate::engine::{Blueprint, Engine, JournalEntry, Step};
use crate::search::Effort;
use crate::{Decision, OptionId};

/// The checker tests each solution against the clauses of all earlier ones, unless those are deleted. A deletion must be
/// justified, which costs about as much as testing this many clauses.
const MOST_SOLUTION_CLAUSES: usize = 32;
/// About what writing costs, with the system's copy of the text.
pub(super) const TICKS_PER_BYTE: u64 = 3;

/// Some options that are taken, whose solutions are a part of the whole.
#[derive(Clone, Debug, Default)]
pub(super) struct Case {
    pub taken: Vec<u32>,
    /// If not, the cases before it and the clauses that break symmetry already cover it.
    pub needs_search: bool,
}

impl Case {
    /// The decisions that its search starts with.
    pub fn job(&self, formula: &Formula) -> Vec<Decision> {
        formula.job.iter().copied().chain(self.taken.iter().map(|&option| Decision::Take(OptionId(option)))).collect()
    }
}

/// The clause that excludes a solution if that is new, and whether the search is to go on.
pub(super) type Visited = (Option<ConstraintId>, ControlFlow<()>);

/// A choice on the way to the current node, as the lengths that the stacks had before it.
struct Choice {
    clause: usize,
    lemmas: usize,
    solution_clauses: usize,
}

pub(super) struct ProvedTree {
    blueprint: Blueprint,
    engine: Option<Box<dyn Engine>>,
    /// The cases that are not finished, the current one last. The first is the whole problem.
    cases: Vec<Case>,
    is_in_case: bool,
    /// The text of the clause that rules out the current node.
    clause: Vec<u8>,
    choices: Vec<Choice>,
    /// The clauses of the finished children of the nodes on the way.
    lemmas: Vec<ConstraintId>,
    /// The clauses that exclude solutions. The checker counts them among the formula's, and so do the lemmas that have
    /// taken their place.
    solution_clauses: Vec<ConstraintId>,
    /// That of the solution at which the engine stands. The journal has yet to tell of the choices that led there.
    latest_solution: Option<ConstraintId>,
    bytes: u64,
}

impl ProvedTree {
    /// A search of these cases in order. The last must be the whole problem.
    pub fn new(blueprint: Blueprint, mut cases: Vec<Case>) -> Self {
        cases.reverse();
        debug_assert!(cases[0].taken.is_empty());
        Self {
            blueprint,
            engine: None,
            cases,
            is_in_case: false,
            clause: Vec::new(),
            choices: Vec::new(),
            lemmas: Vec::new(),
            solution_clauses: Vec::new(),
            latest_solution: None,
            bytes: 0,
        }
    }

    pub fn effort(&self) -> Effort {
        let searched: Effort = self.engine.iter().map(|engine| engine.tally().into()).sum();
        searched + Effort { ticks: TICKS_PER_BYTE * self.bytes, nodes: 0 }
    }

    pub fn profile(&self) -> Vec<u64> {
        self.engine.as_ref().map(|engine| engine.tally().profile.clone()).unwrap_or_default()
    }

    /// Searches for about `ticks`, and returns whether it is finished. Unit propagation then leads to a conflict.
    ///
    /// `visit` logs a solution, unless that is known. It returns the clause that excludes it, and whether to go on.
    pub fn advance(&mut self, ticks: u64, visit: impl FnMut(&[OptionId], &mut Log) -> Visited, log: &mut Log) -> bool {
        let (mut engine, bytes) = (self.engine.take().unwrap_or_else(|| self.blueprint.build()), log.bytes());
        let case = self.cases.last().expect("the search is not finished").clone();
        if !std::mem::replace(&mut self.is_in_case, true) {
            if case.needs_search {
                engine.start(&case.job(&log.formula));
                engine.tree_mut().journal().clear();
            }
            self.choose(&case.taken, log);
        }
        let is_done = !case.needs_search || self.search(&mut *engine, ticks, visit, log);
        let is_last = self.cases.len() == 1;
        if is_done && !is_last {
            self.rule_out(log);
            self.cases.pop();
            self.is_in_case = false;
        }
        self.engine = Some(engine);
        self.bytes += log.bytes() - bytes;
        is_done && is_last
    }

    /// Returns whether the current case is finished.
    fn search(
        &mut self,
        engine: &mut dyn Engine,
        ticks: u64,
        mut visit: impl FnMut(&[OptionId], &mut Log) -> Visited,
        log: &mut Log,
    ) -> bool {
        let (until, mut options) = (engine.tally().ticks + ticks, Vec::new());
        loop {
            let step = engine.run(until, true);
            for entry in engine.tree_mut().journal().drain(..) {
                match entry {
                    JournalEntry::Chosen(option) => self.choose(&[option], log),
                    JournalEntry::Finished => self.rule_out(log),
                }
            }
            if step != Step::Solution {
                return step == Step::Done;
            }
            options.clear();
            engine.tree().solution(&mut options);
            options.sort_unstable();
            let (clause, flow) = visit(&options, log);
            self.latest_solution = clause;
            if flow.is_break() {
                return false;
            }
        }
    }

    #[inline]
    fn choose(&mut self, options: &[u32], log: &Log) {
        let (clause, lemmas, solution_clauses) = (self.clause.len(), self.lemmas.len(), self.solution_clauses.len());
        self.choices.push(Choice { clause, lemmas, solution_clauses });
        options.iter().for_each(|&option| log.push_not_taken(option, &mut self.clause));
    }

    /// Derives the clause of the current node, and goes back to before the last choice.
    #[inline]
    fn rule_out(&mut self, log: &mut Log) {
        let choice = self.choices.pop().expect("a choice led to the node");
        let lemma = log.text("rup").text(&self.clause).text(" >= 1").derive();
        log.delete(&self.lemmas[choice.lemmas..]);
        self.lemmas.truncate(choice.lemmas);
        self.solution_clauses.extend(self.latest_solution.take());
        if self.solution_clauses.len() - choice.solution_clauses < MOST_SOLUTION_CLAUSES {
            self.lemmas.push(lemma);
        } else {
            self.replace_solution_clauses(choice.solution_clauses, lemma, log);
        }
        self.clause.truncate(choice.clause);
    }

    /// Deletes all but the first `kept` of the solutions' clauses, which the lemma that was just derived implies.
    #[cold]
    fn replace_solution_clauses(&mut self, kept: usize, lemma: ConstraintId, log: &mut Log) {
        log.text("core id -1").end();
        log.delete(&self.solution_clauses.split_off(kept));
        self.solution_clauses.push(lemma);
        // After such a deletion, VeriPB 3.0.2 propagates the derived unit clauses again only if a constraint is new. So
        // it is given a copy of the lemma, and a step to check.
        let copies = [log.text("pol -1").derive(), log.text("rup").text(&self.clause).text(" >= 1").derive()];
        log.delete(&copies);
    }
}
