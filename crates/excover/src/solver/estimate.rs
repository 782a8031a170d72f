//! How large a search would be, without running it.

use super::{REPORT_TICKS, Solver};
use crate::engine::{Blueprint, Step};
use crate::plan::{Aim, Plain, check_amounts, check_settings};
use crate::search::{Backlog, Effort, Mean, Probe, Prober};
use crate::{Engine, Error, Progress};

const DEFAULT_PROBES: u64 = 10_000;
const DEFAULT_TICKS: u64 = 1_500_000_000;
/// How long the search itself is tried, to see what its batches save.
const TRIAL_TICKS: u64 = 100_000_000;

/// An estimated quantity. Past about 10^308 it is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// The mean over the probes, which is unbiased.
    pub value: f64,
    /// Its standard error. A tree with a few huge branches makes both too low, more often than not.
    pub error: f64,
}

impl From<Mean> for Figure {
    fn from(mean: Mean) -> Self {
        Self { value: mean.value, error: mean.standard_error() }
    }
}

/// Knuth's estimate of the plain search tree. The planner may well find a smaller one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The nodes, the root included.
    pub nodes: Figure,
    /// The solutions.
    pub solutions: Figure,
    /// The work for one thread, in ticks.
    pub ticks: Figure,
    /// The ticks that the estimate itself took. With the time it took, they turn `ticks` into seconds.
    pub ticks_spent: u64,
    /// How many probes were made.
    pub probes: u64,
}

impl Solver {
    /// Estimates the plain search from random paths down its tree: as many as `probes`, two at least, or by default
    /// 10,000, or fewer if a second's work is not enough for those.
    ///
    /// ```
    /// use excover::{Problem, Solver};
    ///
    /// // Two choices of two: a root, 2 nodes below it and 4 below those.
    /// let problem: Problem = "a b\na\na\nb\nb".parse()?;
    /// let estimate = Solver::new(&problem).estimate(Some(10))?;
    /// assert_eq!((estimate.nodes.value, estimate.solutions.value), (7.0, 4.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn estimate(&mut self, probes: Option<u64>) -> Result<Estimate, Error> {
        if self.settings.engine == Engine::Sat {
            return Err(Error::Declined("the SAT engine has no search tree to estimate".into()));
        }
        check_settings(&self.settings, &Aim::Count)?;
        check_amounts(&self.settings, &self.problem)?;
        self.refuse_classes("estimate")?;
        self.prepare_scope()?;
        let matrix = self.searched().matrix().clone();
        let plain = Plain::cached(&mut self.plain, &matrix, &self.settings)?.blueprint.clone();
        let (wanted, budget) = probes.map_or((DEFAULT_PROBES, DEFAULT_TICKS), |probes| (probes.max(2), u64::MAX));
        let mut prober = Prober::new(plain.build(), Backlog::single(self.subject(&[]).job), None, self.settings.seed);
        let (mut nodes, mut solutions, mut ticks) = (Mean::default(), Mean::default(), Mean::default());
        let mut report_at = REPORT_TICKS;
        let mut probe = |max_weight: f64, patience: u64, fraction: f64| -> Result<(Probe, u64), Error> {
            loop {
                let effort = prober.effort();
                self.control.check(effort.nodes)?;
                if effort.ticks >= report_at {
                    report_at = effort.ticks + REPORT_TICKS;
                    self.control.report(|| Progress { fraction, nodes: effort.nodes, solutions: 0, gap: None });
                }
                if let Some(probe) = prober.run(report_at, max_weight, patience, None) {
                    return Ok((probe, prober.effort().ticks));
                }
            }
        };
        let (mut probes, mut spent) = (0, 0);
        while probes < wanted && (probes < 2 || spent < budget) {
            let path;
            (path, spent) =
                probe(f64::INFINITY, 0, 0.5 * (probes as f64 / wanted as f64).max(spent as f64 / budget as f64))?;
            probes += 1;
            nodes.add(path.nodes);
            solutions.add(path.solutions);
            ticks.add(path.ticks);
        }
        // Nodes are cheaper in a run of them than on a lone path, so the time comes from probes that end in a search.
        let (aim, rough) = (100 * plain.node_ticks(), std::mem::take(&mut ticks).value);
        let mut total = spent;
        while ticks.count < 2.0 || total < 2 * spent && ticks.count < probes as f64 {
            let path;
            (path, total) = probe(rough / aim as f64, 50 * aim, 0.5 * total as f64 / spent.max(1) as f64)?;
            ticks.add(path.ticks);
        }
        let (mut ticks, mut ticks_spent) = (Figure::from(ticks), prober.effort().ticks);
        // Probes go node by node, so only the search can tell what a node costs in a batch.
        if plain.batches() && ticks.value.is_finite() {
            let trial = self.trial(&plain, TRIAL_TICKS.min((ticks.value / 16.0) as u64))?;
            let saving = (trial.ticks as f64 / trial.nodes as f64 * nodes.value / ticks.value).min(1.0);
            ticks = Figure { value: ticks.value * saving, error: ticks.error * saving };
            ticks_spent += trial.ticks;
        }
        Ok(Estimate { nodes: nodes.into(), solutions: solutions.into(), ticks, ticks_spent, probes })
    }

    /// Runs the start of the search.
    fn trial(&self, plain: &Blueprint, ticks: u64) -> Result<Effort, Error> {
        let mut engine = plain.build();
        engine.start(&self.subject(&[]).job);
        while engine.tally().ticks < ticks {
            self.control.check(0)?;
            if engine.run(ticks.min(engine.tally().ticks + REPORT_TICKS), false) == Step::Done {
                break;
            }
        }
        Ok(engine.tally().into())
    }
}
