//! Splitting a count into jobs for a batch system.
//!
//! The count is run until its plan has chosen a method, and that method splits its work. A sum knows the sizes of the
//! cases that it has not begun only roughly, so the large ones among those are begun and split in their turn.

use std::num::NonZeroUsize;

use num_bigint::BigUint;

use super::job::Label;
use super::ledger::Stored;
use super::task::Lot;
use super::{Fingerprint, Job, envelope};
use crate::plan::{Loss, PATIENCE, Saved};
use crate::search::{Splitting, deal};
use crate::{Error, Question, Solver};

/// The most parts of a split.
pub const MAX_PARTS: usize = 100_000;
/// The ticks for estimating the sizes of pieces: in any case, and for each part.
const BUDGET: u64 = 3_000_000_000;
const BUDGET_PER_PART: u64 = 30_000_000;
/// The count runs at least this long, 0.1 s. That is nothing beside a cluster's queue, and a memo or a sweep that
/// makes the count trivial has had its turn by then.
const FIRST_LOOK: u64 = 300_000_000;
/// No more cases are begun after this many ticks, half a minute.
const LONGEST_LOOK: u64 = 10 * PATIENCE;
/// The pieces of a tree in a part. With more, the parts of Knuth's files get no more even.
const FINENESS: usize = 32;
/// A case of a sum is split into lots of a part's size over this, so that dealing them out leaves the parts even.
const LOTS_PER_PART: f64 = 4.0;

/// A count cut into parts: see [`split`].
#[derive(Debug)]
pub struct Split {
    /// What all jobs have in common, and the work of each.
    blank: Job,
    parts: Vec<Stored>,
    uncut: Option<String>,
}

/// Cuts the count of the solver's problem into this many parts, from 1 to [`MAX_PARTS`], of about equal estimated size.
///
/// It first searches for up to some seconds, until the planner has chosen a method. It does so on one thread, so that the
/// parts depend only on the problem and the other settings.
pub fn split(solver: &mut Solver, parts: usize) -> Result<Split, Error> {
    if !(1..=MAX_PARTS).contains(&parts) {
        return Err(Error::PartsOutOfRange(MAX_PARTS));
    }
    let threads = solver.set_threads(1);
    let split = split_on_one_thread(solver, parts);
    solver.set_threads(threads);
    split
}

fn split_on_one_thread(solver: &mut Solver, parts: usize) -> Result<Split, Error> {
    let whole = Lot::new(Saved::Start, 1.0);
    look_at(solver, &whole, FIRST_LOOK)?;
    let divisor = NonZeroUsize::new(solver.run().divisor).unwrap_or(NonZeroUsize::MIN);
    // Whatever showed that there is no solution, such as preprocessing, would not be there to show it in each piece.
    let is_impossible = solver.run().total == Some(BigUint::ZERO);
    let mut lots = if is_impossible { Vec::new() } else { split_run(solver, parts, true)? };
    let uncut = (lots.is_empty() && !is_impossible).then(|| solver.stats().method);
    if uncut.is_some() {
        lots.push(Lot::new(Saved::Start, solver.effort().ticks as f64));
    }
    let counted = split_large_cases(solver, &mut lots, parts)?;
    let dealt = deal(lots, |lot| lot.size, parts);
    let mut parts: Vec<Stored> = dealt.into_iter().map(Stored::with_open).collect();
    parts[0].count = counted;

    let problem = solver.identity("count").problem;
    let split = Fingerprint::of_bytes(&envelope::seal("split", &(&problem, solver.scope(), &parts)));
    let blank = Job {
        label: Label { problem, split, part: 0, parts: parts.len(), divisor },
        matrix: solver.problem().matrix().clone(),
        secondary: solver.problem().secondary_items(),
        repeats: solver.problem().all_repeats(),
        assumptions: solver.assumptions().to_vec(),
        planner: solver.planner().map(|planner| planner.describe()),
        scope: solver.scope(),
        group: solver.group().map(crate::Group::generators),
        work: Stored::with_open(Vec::new()),
    };
    Ok(Split { blank, parts, uncut })
}

/// Works on a lot for at least `least` ticks, and then until its plan has chosen a method that can be split.
fn look_at(solver: &mut Solver, lot: &Lot, least: u64) -> Result<(), Error> {
    let has_seen_enough = |ticks, loss| ticks >= PATIENCE || ticks >= least && loss == Loss::Little;
    solver.work_on(Question::Count, lot, &[], has_seen_enough).map(drop)
}

/// The solver's run in about this many lots, or in none if its method can't be split.
fn split_run(solver: &Solver, parts: usize, afresh: bool) -> Result<Vec<Lot>, Error> {
    let splitting = solver.splitting(parts, BUDGET + parts as u64 * BUDGET_PER_PART);
    let parts = solver.run().method.split(Splitting { fineness: FINENESS, afresh, ..splitting })?;
    Ok(parts.into_iter().map(|(saved, size)| Lot::new(saved, size)).collect())
}

/// Replaces each large lot of unbegun cases by smaller ones. Returns the count of those that were finished on the way.
fn split_large_cases(solver: &mut Solver, lots: &mut Vec<Lot>, parts: usize) -> Result<BigUint, Error> {
    let (mut counted, mut looked) = (BigUint::ZERO, 0);
    while looked < LONGEST_LOOK && parts > 1 {
        let wanted_size = lots.iter().map(|lot| lot.size).sum::<f64>() / parts as f64 / LOTS_PER_PART;
        let is_rough = |&place: &usize| lots[place].size > wanted_size && lots[place].plan.has_unbegun_cases();
        let Some(place) = (0..lots.len()).filter(is_rough).max_by(|&a, &b| lots[a].size.total_cmp(&lots[b].size))
        else {
            break;
        };
        let lot = lots.swap_remove(place);
        look_at(solver, &lot, FIRST_LOOK.min(lot.size as u64 / 16))?;
        looked += solver.effort().ticks;
        if let Some(total) = &solver.run().total {
            counted += total;
            continue;
        }
        let size = solver.run().method.forecast().ticks.min(16.0 * lot.size);
        let others: f64 = lots.iter().map(|lot| lot.size).sum();
        let wanted = (LOTS_PER_PART * parts as f64 * size / (size + others)).ceil().max(2.0);
        let own = split_run(solver, wanted as usize, false)?;
        if own.is_empty() {
            lots.push(Lot::new(solver.run().method.save(), size));
        }
        lots.extend(own);
    }
    Ok(counted)
}

impl Split {
    /// The jobs, in order.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = Job> {
        self.parts.iter().enumerate().map(|(place, work)| Job {
            label: Label { part: place + 1, ..self.blank.label.clone() },
            work: work.clone(),
            ..self.blank.clone()
        })
    }

    /// The estimated ticks of each job.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = f64> {
        self.parts.iter().map(|part| part.open.iter().map(|lot| lot.size).sum())
    }

    /// If the count was not worth cutting, so that the first job has all of it: the method that makes it so.
    pub fn uncut(&self) -> Option<&str> {
        self.uncut.as_deref()
    }
}
