//! CaDiCaL, run a slice at a time. Slices are counted in conflicts, so the same input always goes the same way.

use cadical::{Callbacks, Solver};

use super::encoding::{encode, variable};
use crate::problem::matrix::Matrix;
use crate::search::Effort;
use crate::{Control, Decision, OptionId};

/// Each slice restarts the search, so they grow from the first length to the second.
const SLICES: (u64, u64) = (100, 50_000);
/// About what it costs to hand over one literal.
pub(crate) const TICKS_PER_LITERAL: u64 = 200;

pub(crate) enum Answer {
    Unknown,
    /// One that it has not given before.
    Solution(Vec<OptionId>),
    NoMore,
}

struct Watch {
    control: Control,
    conflicts: u64,
}

impl Callbacks for Watch {
    fn terminate(&mut self) -> bool {
        self.control.check(0).is_err()
    }

    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, _: &[i32]) {
        self.conflicts += 1;
    }
}

pub(crate) struct Oracle {
    solver: Solver<Watch>,
    /// For each option, whether a solution might still be one with it added.
    addable: Vec<bool>,
    literals: u64,
    effort: Effort,
}

impl Oracle {
    /// An oracle for the solutions that agree with `job`. If `control` stops the encoding, there is none.
    pub fn new(matrix: &Matrix, job: &[Decision], control: &Control) -> Option<Self> {
        let (mut solver, mut literals, mut clauses, mut stopped) = (Solver::new(), 0, 0u64, false);
        solver.reserve(matrix.option_count() as i32);
        for &decision in job {
            let literal = variable(decision.option().0);
            solver.add_clause([if matches!(decision, Decision::Take(_)) { literal } else { -literal }]);
        }
        encode(matrix, |clause| {
            clauses += 1;
            stopped |= clauses.is_multiple_of(1 << 12) && control.check(0).is_err();
            if !stopped {
                literals += clause.len() as u64;
                solver.add_clause(clause.iter().copied());
            }
        });
        let is_loose = |item: u32| matrix.bounds[item as usize].min < matrix.bounds[item as usize].max;
        let addable = matrix.options.iter().map(|entries| entries.iter().all(|entry| is_loose(entry.item))).collect();
        let effort = Effort { ticks: 100_000 + TICKS_PER_LITERAL * literals, nodes: 0 };
        (!stopped).then_some(Self { solver, addable, literals, effort })
    }

    /// Its conflicts count as nodes.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Works for one slice, with at most this many conflicts.
    pub fn run(&mut self, most: u64, control: &Control) -> Answer {
        let slice = (self.effort.nodes / 4).clamp(SLICES.0, SLICES.1).min(most.max(1));
        self.solver.set_limit("conflicts", slice as i32).expect("CaDiCaL has this limit");
        self.solver.set_callbacks(Some(Watch { control: control.clone(), conflicts: 0 }));
        let satisfiable = self.solver.solve();
        let conflicts = self.solver.get_callbacks().map_or(0, |watch| watch.conflicts);
        // A conflict in a larger formula takes more propagation.
        let ticks = 20_000 + 10 * self.literals + conflicts * (30_000 + 400 * self.literals.isqrt());
        self.effort = self.effort + Effort { ticks, nodes: conflicts };
        match satisfiable {
            None => Answer::Unknown,
            Some(false) => Answer::NoMore,
            Some(true) => {
                let options = 0..self.addable.len() as u32;
                let (chosen, others): (Vec<u32>, Vec<u32>) =
                    options.partition(|&option| self.solver.value(variable(option)) == Some(true));
                let added = others.into_iter().filter(|&option| self.addable[option as usize]).map(variable);
                self.solver.add_clause(chosen.iter().map(|&option| -variable(option)).chain(added));
                Answer::Solution(chosen.into_iter().map(OptionId).collect())
            }
        }
    }
}
