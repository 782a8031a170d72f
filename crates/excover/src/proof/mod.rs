//! Proofs for VeriPB, a checker that shares no code with this library.
//!
//! | Module | Job |
//! |---|---|
//! | `formula` | It numbers the variables and constraints of the problem's OPB file. |
//! | `log` | It writes the steps. |
//! | `prover` | It answers a question in place of the planner's race, and concludes the proof. |
//! | `listing` | It shows that there are no solutions but those logged, by one of the next four or by the relaxation. |
//! | `tree`, `learning`, `arithmetic`, `symmetry` | They turn the work of those methods into steps. |
//! | `bounds`, `rows` | They do that for branch and bound. |
//! | `solutions` | It logs each solution once. |
//! | `scout` | It runs the usual race, whose solutions need no reasons. |
//!
//! The log deletes only what it has derived or excluded itself, and it uses the redundance rule in a listing only once
//! there is known to be no solution. So a listing that ends in a contradiction has logged every solution.

mod arithmetic;
mod bounds;
mod formula;
mod learning;
mod listing;
mod log;
mod prover;
mod rows;
mod scout;
mod solutions;
mod symmetry;
mod tree;

use std::fmt;
use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex};

pub(crate) use formula::{Formula, written_sides};
use log::Sink;
use num_bigint::BigUint;
use prover::Prover;

use crate::plan::{Aim, Effort, Forecast, Method, Ration};
use crate::threads::lock;
use crate::{Cost, Error, Settings, Stats};

/// A proof of a solver's answer in the format of VeriPB 3, to be checked against the problem's
/// [OPB file](crate::format::write_opb). It is written while the solver works.
///
/// Give it to [`Solver::set_proof`](crate::Solver::set_proof), ask one question, and then call [`finish`](Self::finish).
/// Until then the text lacks its end, so no checker accepts it. Clones are the same proof.
///
/// ```
/// use excover::{Claim, Problem, Proof, Solver};
///
/// let problem: Problem = "a b c\na b\nb c\na c".parse()?;
/// let proof = Proof::in_file(tempfile::tempfile()?);
/// let mut solver = Solver::new(&problem);
/// solver.set_proof(&proof);
/// assert_eq!(solver.first()?, None);
/// assert_eq!(proof.finish()?, Claim::NoSolution);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Proof(Arc<dyn Lifecycle>);

/// What a finished [`Proof`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// There is no solution.
    NoSolution,
    /// There are exactly this many solutions, which the proof lists.
    AllSolutions(u64),
    /// There are at least this many solutions, which the proof lists.
    SomeSolutions(u64),
    /// This is the best cost, and the proof has a solution that reaches it.
    Optimum(Cost),
    /// No solution is better than this bound. The proof also has a solution of the `best` cost, if one was found.
    Bound {
        /// The bound.
        bound: Cost,
        /// The best cost so far.
        best: Option<Cost>,
    },
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSolution => write!(f, "there is no solution"),
            Self::AllSolutions(1) => write!(f, "there is exactly one solution"),
            Self::AllSolutions(count) => write!(f, "there are exactly {count} solutions"),
            Self::SomeSolutions(1) => write!(f, "there is a solution"),
            Self::SomeSolutions(count) => write!(f, "there are at least {count} solutions"),
            Self::Optimum(cost) => write!(f, "the optimum is {cost}"),
            Self::Bound { bound, best: None } => write!(f, "no solution is better than {bound}"),
            Self::Bound { bound, best: Some(best) } => {
                write!(f, "one solution has the cost {best}, and none is better than {bound}")
            }
        }
    }
}

impl Proof {
    /// A proof that is written to `out` in large blocks.
    pub fn new(out: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Stage::Unused(Sink::Stream(Box::new(out))))))
    }

    /// The same for an empty file that is to hold nothing else. If a listing is left early, the file is written again
    /// with only its solutions, which the checker reads far sooner.
    pub fn in_file(file: File) -> Self {
        Self(Arc::new(Mutex::new(Stage::Unused(Sink::File(file)))))
    }

    /// Writes the conclusion, and returns what the proof shows.
    ///
    /// An optimisation that was stopped has its bound so far, and a listing that was left early has the solutions so far.
    /// Where that is nothing, or if no question was asked, the error is [`Error::Declined`].
    pub fn finish(&self) -> Result<Claim, Error> {
        self.0.finish()
    }

    /// The method that answers a question about this formula, and writes the proof.
    pub(crate) fn start(&self, formula: Formula, aim: Aim, settings: &Settings) -> Result<Box<dyn Method>, Error> {
        self.0.clone().start(formula, aim, settings)
    }
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Proof").finish_non_exhaustive()
    }
}

/// The solver reaches this module only through a trait object, so a program that makes no [`Proof`] has none of its code.
trait Lifecycle: Send + Sync {
    fn start(self: Arc<Self>, formula: Formula, aim: Aim, settings: &Settings) -> Result<Box<dyn Method>, Error>;

    fn finish(&self) -> Result<Claim, Error>;
}

enum Stage {
    Unused(Sink),
    Begun(Box<Prover>),
}

impl Lifecycle for Mutex<Stage> {
    fn start(self: Arc<Self>, formula: Formula, aim: Aim, settings: &Settings) -> Result<Box<dyn Method>, Error> {
        let mut stage = lock(&self);
        let Stage::Unused(out) = &mut *stage else {
            return Err(Error::Declined("a proof is of one question, and this one has had its question".into()));
        };
        prover::check_settings(settings, &aim)?;
        let out = std::mem::replace(out, Sink::Stream(Box::new(std::io::sink())));
        *stage = Stage::Begun(Box::new(Prover::new(formula, aim, settings, out)?));
        Ok(Box::new(SharedProver(self.clone())))
    }

    fn finish(&self) -> Result<Claim, Error> {
        match &mut *lock(self) {
            Stage::Unused(_) => Err(Error::Declined("there is nothing to prove, since no question was asked".into())),
            Stage::Begun(prover) => prover.conclude(),
        }
    }
}

/// The solver's hold on the prover, which the [`Proof`] keeps too.
struct SharedProver(Arc<Mutex<Stage>>);

impl SharedProver {
    fn with<T>(&self, action: impl FnOnce(&mut Prover) -> T) -> T {
        let Stage::Begun(prover) = &mut *lock(&self.0) else { unreachable!("the proof has begun") };
        action(prover)
    }
}

impl Method for SharedProver {
    fn name(&self) -> String {
        self.with(|prover| prover.name())
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        self.with(|prover| prover.advance(ration))
    }

    fn effort(&self) -> Effort {
        self.with(|prover| prover.effort())
    }

    fn forecast(&self) -> Forecast {
        self.with(|prover| prover.forecast())
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn solutions(&self) -> u64 {
        self.with(|prover| prover.solutions())
    }

    fn bound(&self) -> i128 {
        self.with(|prover| prover.bound())
    }

    fn report(&self, stats: &mut Stats) {
        self.with(|prover| prover.report(stats));
    }
}
