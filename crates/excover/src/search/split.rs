//! Splitting open work into parts of about equal estimated size.
//!
//! The largest piece is replaced by its children until all are small beside a part. They are then dealt out, largest
//! first, each to the part that has least. A part is many pieces, so the errors of their estimates mostly cancel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Backlog, Mean, OpenBranches, Prober};
use crate::engine::{Engine, Step};
use crate::problem::matrix::{Matrix, NO_COLOR};
use crate::{Control, Decision, Stop};

/// The probes for each piece.
const PROBES: u32 = 12;
/// The most pieces that are taken off one trail or out of one node at once. The rest stay together.
const PEEL: usize = 128;
/// Estimates stop here, so that their sums are finite.
const HUGE: f64 = 1e290;
/// The share of the work itself that estimating may take.
const EFFORT_SHARE: f64 = 0.03;

/// How to split open work.
#[derive(Clone, Copy, Debug)]
pub struct Splitting<'a> {
    /// How many parts are wanted.
    pub parts: usize,
    /// Fewer parts are made if they would have fewer ticks than this.
    pub grain: f64,
    /// How many pieces a part should have.
    pub(crate) fineness: usize,
    /// About the most ticks to spend.
    pub(crate) budget: u64,
    /// Whether to forget what is finished, and split all the work.
    pub afresh: bool,
    pub(crate) seed: u64,
    pub(crate) control: &'a Control,
}

struct Splitter<'a> {
    splitting: Splitting<'a>,
    matrix: &'a Matrix,
    engine: Box<dyn Engine>,
    prober: Prober,
    /// The ticks for the search that ends a probe.
    aim: u64,
    /// Every piece so far, with its estimate. One that was replaced is empty.
    pieces: Vec<(OpenBranches, f64)>,
    /// Those that may have children, by the bits of their estimates, which order as the numbers do.
    largest: BinaryHeap<(u64, usize)>,
    total: f64,
    /// The decisions copied, which engines don't count as work.
    copied: u64,
}

/// The parts, each with its estimated ticks, and with shares that add up to one. Some may be empty.
pub(crate) fn split(
    engine: &dyn Engine,
    matrix: &Matrix,
    open: Vec<OpenBranches>,
    splitting: Splitting<'_>,
) -> Result<Vec<(Vec<OpenBranches>, f64)>, Stop> {
    let prober = Prober::new(engine.fork(), Backlog::default(), None, splitting.seed);
    let mut engine = engine.fork();
    engine.forgo_batches();
    let (pieces, largest) = Default::default();
    let mut splitter =
        Splitter { splitting, matrix, engine, prober, aim: 2_000, pieces, largest, total: 0.0, copied: 0 };
    for mut branches in open {
        for job in branches.peel(PEEL) {
            splitter.add(OpenBranches::single(job), f64::INFINITY)?;
        }
        splitter.add(branches, f64::INFINITY)?;
    }
    splitter.refine()?;
    Ok(splitter.deal())
}

impl Splitter<'_> {
    fn parts(&self) -> usize {
        let worthwhile =
            if self.splitting.grain > 0.0 { (self.total / self.splitting.grain) as usize } else { usize::MAX };
        self.splitting.parts.min(worthwhile).max(1)
    }

    fn spent(&self) -> u64 {
        self.prober.effort().ticks + self.engine.tally().ticks + 20 * self.copied
    }

    /// Enters a piece, whose ticks may be about `guess`.
    fn add(&mut self, branches: OpenBranches, guess: f64) -> Result<(), Stop> {
        if branches.len() == 0 {
            return Ok(());
        }
        let (stem, mut ticks) = (branches.stem(), Mean::default());
        self.prober.turn_to(Backlog::single(stem.clone()));
        while ticks.count < f64::from(PROBES) {
            self.splitting.control.check(0)?;
            let size = if ticks.count < 3.0 { guess } else { ticks.value };
            let until = self.prober.effort().ticks + 30_000_000;
            if let Some(probe) = self.prober.run(until, size / self.aim as f64, 8 * self.aim, None) {
                ticks.add(probe.ticks);
            }
        }
        let size = ticks.value.clamp(1.0, HUGE);
        if branches.len() == 1 {
            self.largest.push((size.to_bits(), self.pieces.len()));
        }
        self.pieces.push((branches, size));
        self.total += size;
        self.copied += u64::from(PROBES) * stem.len() as u64;
        Ok(())
    }

    fn refine(&mut self) -> Result<(), Stop> {
        while let Some((_, place)) = self.largest.pop() {
            let (parts, size) = (self.parts(), self.pieces[place].1);
            let wanted = parts * self.splitting.fineness;
            let budget = (EFFORT_SHARE * self.total).min(self.splitting.budget as f64).max(3e7) as u64;
            // Past the budget, only a piece that would be a part by itself is worth more work.
            let fine = if self.spent() < budget { wanted } else { parts };
            if parts == 1 || size * fine as f64 <= self.total || self.pieces.len() > 100 * wanted {
                break;
            }
            self.aim = (budget / (8 * wanted as u64 * u64::from(PROBES))).max(2_000);
            let Some(children) = self.children(self.pieces[place].0.stem()) else { continue };
            self.pieces[place] = (OpenBranches::default(), 0.0);
            self.total -= size;
            if size > 1e6 * self.total {
                // What is left of the sum is mostly rounding.
                self.total = self.pieces.iter().map(|piece| piece.1).sum();
            }
            let guess = size / children.len() as f64;
            for child in children {
                self.add(OpenBranches::single((child, 0.0)), guess)?;
            }
        }
        Ok(())
    }

    /// The pieces that the first real choice below `job` makes, unless there is none.
    fn children(&mut self, job: Vec<Decision>) -> Option<Vec<Vec<Decision>>> {
        self.engine.start(&job);
        let degree = loop {
            if self.engine.run(self.engine.tally().ticks + 1, false) == Step::Done {
                return None;
            }
            if let Some(degree @ 2..) = self.engine.tree().untried_children() {
                break degree as usize;
            }
        };
        let passes = (degree - 1).min(PEEL);
        (0..passes).for_each(|_| self.engine.pass());
        let trail = self.engine.tree().trail();
        let bans = &trail[trail.len() - passes..];
        let implied = self.exclude_each_other(bans);
        let child = |place: usize| {
            let take = bans.get(place).map(|ban| Decision::Take(ban.option()));
            let earlier = if implied && take.is_some() { &[] } else { &bans[..place] };
            job.iter().chain(earlier).copied().chain(take).collect()
        };
        Some((0..=passes).map(child).collect())
    }

    /// Whether the options share an item that only one of them can have.
    fn exclude_each_other(&self, options: &[Decision]) -> bool {
        let entries = |decision: &Decision| &self.matrix.options[decision.option().0];
        (entries(&options[0]).iter())
            .filter(|entry| entry.color() == NO_COLOR && self.matrix.bounds[entry.item as usize].max == 1)
            .any(|entry| options.iter().all(|other| entries(other).contains(entry)))
    }

    fn deal(self) -> Vec<(Vec<OpenBranches>, f64)> {
        let parts = self.parts();
        let pieces = self.pieces.into_iter().filter(|(branches, _)| branches.len() > 0).collect();
        let with_shares = |pieces: Vec<(OpenBranches, f64)>| {
            let all: f64 = pieces.iter().map(|(_, size)| size).sum();
            (pieces.into_iter().map(|(branches, size)| branches.with_share(size / all)).collect(), all)
        };
        deal(pieces, |piece| piece.1, parts).into_iter().map(with_shares).collect()
    }
}

/// Deals out things, largest first, each to the one of the `parts` that has least.
pub(crate) fn deal<T>(mut things: Vec<T>, size: impl Fn(&T) -> f64, parts: usize) -> Vec<Vec<T>> {
    let mut dealt: Vec<_> = (0..parts).map(|_| Vec::new()).collect();
    // The bits of sizes order as the numbers do.
    let mut lightest: BinaryHeap<_> = (0..parts).map(|part| Reverse((0, part))).collect();
    things.sort_by(|a, b| size(b).total_cmp(&size(a)));
    for thing in things {
        let Reverse((bits, part)) = lightest.pop().expect("there is a part");
        lightest.push(Reverse(((f64::from_bits(bits) + size(&thing)).to_bits(), part)));
        dealt[part].push(thing);
    }
    dealt
}
