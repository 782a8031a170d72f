//! CaDiCaL, run for a ration of ticks at a time.
//!
//! CaDiCaL can't return from the middle of a search without starting over, so it has a thread of its own, which waits
//! in its callback whenever the ration is spent. Only one of the two threads works at a time. Ticks are counted from
//! conflicts and callbacks, so the same input always goes the same way, however it is paused.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use cadical::{Callbacks, Solver};

use super::encoding::{encode, variable};
use crate::problem::matrix::Matrix;
use crate::search::Effort;
use crate::{Control, OptionId};

/// About what it costs to hand over one literal.
const TICKS_PER_LITERAL: u64 = 450;
/// About the memory that CaDiCaL takes for a literal of the encoding, whose clauses are short.
pub(crate) const BYTES_PER_LITERAL: u64 = 70;
/// About the work between two callbacks, apart from conflicts.
const TICKS_PER_CALLBACK: u64 = 10_000;
/// A long learnt clause comes of a long analysis, and slows all later propagation.
const TICKS_PER_LEARNT_LITERAL: u64 = 600;
/// How often the limits are looked at while CaDiCaL works.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(crate) enum Answer {
    Unknown,
    /// A solution that was not given before, and the length of the clause that forbids it.
    Solution(Vec<OptionId>, usize),
    NoMore,
}

pub(crate) struct Oracle {
    rations: Sender<u64>,
    answers: Receiver<(Answer, Effort)>,
    /// Whether the thread is still working on a ration, because a limit ended the wait for its answer.
    working: bool,
    effort: Effort,
    forbidding_bytes: u64,
}

impl Oracle {
    /// An oracle for the solutions of a matrix. Its thread ends soon after it is dropped.
    pub fn new(matrix: Arc<Matrix>) -> io::Result<Self> {
        let ((rations, orders), (replies, answers)) = (channel(), channel());
        std::thread::Builder::new().name("cadical".into()).spawn(move || {
            let until = orders.recv().ok()?;
            list(&matrix, SolverThread { orders, replies, until, effort: Effort::default(), conflict_ticks: 0 })
        })?;
        Ok(Self { rations, answers, working: false, effort: Effort::default(), forbidding_bytes: 0 })
    }

    /// The work so far. Conflicts count as nodes.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// About the memory of the clauses that forbid the solutions given.
    pub fn forbidding_bytes(&self) -> u64 {
        self.forbidding_bytes
    }

    /// Works for about `ticks`, or until it has an answer or `control` says to stop.
    pub fn run(&mut self, ticks: u64, control: &Control) -> Answer {
        if !std::mem::replace(&mut self.working, true) {
            // If the thread is gone, the wait below finds that out.
            let _ = self.rations.send(self.effort.ticks.saturating_add(ticks));
        }
        loop {
            match self.answers.recv_timeout(POLL_INTERVAL) {
                Ok((answer, effort)) => {
                    self.working = false;
                    self.effort = effort;
                    if let Answer::Solution(_, length) = answer {
                        // CaDiCaL copies its clauses when it collects garbage, and lists their literals to simplify.
                        self.forbidding_bytes += 100 + 24 * length as u64;
                    }
                    return answer;
                }
                Err(RecvTimeoutError::Timeout) if control.check(0).is_ok() => {}
                Err(RecvTimeoutError::Timeout) => return Answer::Unknown,
                Err(RecvTimeoutError::Disconnected) => panic!("the SAT solver's thread has failed"),
            }
        }
    }
}

/// The solver thread's end of an [`Oracle`]. Its methods return `None` once the oracle is dropped.
struct SolverThread {
    /// Each message is the tick count at which the next ration is spent.
    orders: Receiver<u64>,
    replies: Sender<(Answer, Effort)>,
    until: u64,
    effort: Effort,
    conflict_ticks: u64,
}

impl SolverThread {
    /// Gives an answer, and waits for the next ration.
    fn reply(&mut self, answer: Answer) -> Option<()> {
        self.replies.send((answer, self.effort)).ok()?;
        self.until = self.orders.recv().ok()?;
        Some(())
    }

    fn spend(&mut self, ticks: u64) -> Option<()> {
        self.effort.ticks += ticks;
        if self.effort.ticks < self.until { Some(()) } else { self.reply(Answer::Unknown) }
    }
}

impl Callbacks for SolverThread {
    fn terminate(&mut self) -> bool {
        self.spend(TICKS_PER_CALLBACK).is_none()
    }

    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, clause: &[i32]) {
        self.effort += Effort { ticks: self.conflict_ticks + TICKS_PER_LEARNT_LITERAL * clause.len() as u64, nodes: 1 };
    }
}

/// Finds the solutions one by one, and forbids each with a clause.
fn list(matrix: &Matrix, mut thread: SolverThread) -> Option<()> {
    let (mut solver, mut literals, mut wanted) = (Solver::new(), 0, thread.spend(200_000));
    solver.reserve(matrix.option_count() as i32);
    encode(matrix, |clause| {
        wanted = wanted.and_then(|()| {
            literals += clause.len() as u64;
            solver.add_clause(clause.iter().copied());
            thread.spend(TICKS_PER_LITERAL * clause.len() as u64)
        });
    });
    wanted?;
    // A conflict in a larger formula takes more propagation.
    thread.conflict_ticks = 18_000 + literals;
    solver.set_callbacks(Some(thread));
    // Only an option whose items all have room to spare can be added to a solution and leave one.
    let is_loose = |item: u32| !matrix.bounds[item as usize].is_tight();
    let addable: Vec<bool> = matrix.options.iter().map(|own| own.iter().all(|entry| is_loose(entry.item))).collect();
    while solver.solve()? {
        let options = 0..matrix.option_count() as u32;
        let (chosen, others): (Vec<u32>, Vec<u32>) =
            options.partition(|&option| solver.value(variable(option)) == Some(true));
        let added = others.into_iter().filter(|&option| addable[option as usize]).map(variable);
        let clause: Vec<i32> = chosen.iter().map(|&option| -variable(option)).chain(added).collect();
        let length = clause.len();
        literals += length as u64;
        solver.add_clause(clause);
        let thread = solver.get_callbacks()?;
        thread.effort.ticks += 50_000 + 10 * literals;
        thread.reply(Answer::Solution(chosen.into_iter().map(OptionId).collect(), length))?;
    }
    loop {
        solver.get_callbacks()?.reply(Answer::NoMore)?;
    }
}
