//! Open pieces of a tree, in a form whose size is that of a path and not its square.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::Decision;
use crate::reduce::Reading;

/// Some decisions, and the share of the whole tree that lies below them.
pub(crate) type Job = (Vec<Decision>, f64);

/// The pieces that branch off one trail of decisions. They have no solution in common.
///
/// A *fork* is a place on the trail, with a share of the whole tree. Its piece is the decisions before that place and
/// the opposite of the one there, or the whole trail if the place is its end. Places ascend.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenBranches {
    trail: Vec<Decision>,
    forks: Vec<(u32, f64)>,
}

fn opposite(decision: Decision) -> Decision {
    match decision {
        Decision::Take(option) => Decision::Ban(option),
        Decision::Ban(option) => Decision::Take(option),
    }
}

impl OpenBranches {
    pub fn new(mut trail: Vec<Decision>, forks: Vec<(u32, f64)>) -> Self {
        trail.truncate(forks.last().map_or(0, |&(place, _)| place as usize + 1));
        Self { trail, forks }
    }

    pub fn single((trail, share): Job) -> Self {
        Self { forks: vec![(trail.len() as u32, share)], trail }
    }

    pub fn len(&self) -> usize {
        self.forks.len()
    }

    pub fn share(&self) -> f64 {
        self.forks.iter().map(|fork| fork.1).sum()
    }

    pub fn is_well_formed(&self) -> bool {
        self.forks.is_sorted_by(|a, b| a.0 < b.0)
            && self.forks.iter().all(|&(place, share)| place as usize <= self.trail.len() && share >= 0.0)
    }

    pub fn scaled(mut self, factor: f64) -> Self {
        self.forks.iter_mut().for_each(|fork| fork.1 *= factor);
        self
    }

    /// The same with this share in all, spread evenly.
    pub fn with_share(mut self, share: f64) -> Self {
        let each = share / self.len() as f64;
        self.forks.iter_mut().for_each(|fork| fork.1 = each);
        self
    }

    /// The same pieces below `job`.
    pub fn below(mut self, job: &[Decision]) -> Self {
        self.trail.splice(0..0, job.iter().copied());
        self.forks.iter_mut().for_each(|fork| fork.0 += job.len() as u32);
        self
    }

    /// The same pieces in other terms, less those that turn out to be empty. `None` if a decision can't be read.
    pub fn translated(&self, read: impl Fn(Decision) -> Option<Reading>) -> Option<Self> {
        let (mut trail, mut forks, mut own) = (Vec::new(), Vec::new(), self.forks.iter().peekable());
        for place in 0..=self.trail.len() {
            let fork = own.next_if(|fork| fork.0 as usize == place).map(|fork| (trail.len() as u32, fork.1));
            match self.trail.get(place).map_or(Some(Reading::NeverTrue), |&decision| read(decision))? {
                Reading::AlwaysTrue => {}
                Reading::Means(decision) => {
                    forks.extend(fork);
                    trail.push(decision);
                }
                Reading::NeverTrue => {
                    forks.extend(fork);
                    break;
                }
            }
        }
        Some(Self::new(trail, forks))
    }

    fn piece(&self, (place, share): (u32, f64)) -> Job {
        let (before, rest) = self.trail.split_at(place as usize);
        (before.iter().copied().chain(rest.first().copied().map(opposite)).collect(), share)
    }

    /// Takes out up to this many of the pieces nearest the root.
    pub fn peel(&mut self, most: usize) -> Vec<Job> {
        let forks: Vec<_> = self.forks.drain(..most.min(self.len())).collect();
        forks.into_iter().map(|fork| self.piece(fork)).collect()
    }

    /// Decisions that all its solutions agree with: those of its piece, if it has just one.
    pub fn stem(&self) -> Vec<Decision> {
        match self.forks[..] {
            [only] => self.piece(only).0,
            _ => self.trail[..self.forks.first().map_or(0, |fork| fork.0 as usize)].to_vec(),
        }
    }
}

/// Pieces that wait to be searched. The smallest go first, so that few are open however often a search is resumed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Backlog {
    /// None is empty.
    open: Vec<OpenBranches>,
    pieces: usize,
}

impl Backlog {
    pub fn new(mut open: Vec<OpenBranches>) -> Self {
        open.retain(|branches| branches.len() > 0);
        Self { pieces: open.iter().map(OpenBranches::len).sum(), open }
    }

    pub fn branches(&self) -> &[OpenBranches] {
        &self.open
    }

    pub fn len(&self) -> usize {
        self.pieces
    }

    pub fn is_empty(&self) -> bool {
        self.pieces == 0
    }

    pub fn share(&self) -> f64 {
        self.open.iter().map(OpenBranches::share).sum()
    }

    /// The one piece that is all below these decisions.
    pub fn single(decisions: Vec<Decision>) -> Self {
        Self::new(vec![OpenBranches::single((decisions, 1.0))])
    }

    /// A piece that is drawn with a chance in proportion to its share, and one over that chance. There must be one.
    pub fn draw(&self, rng: &mut impl Rng) -> (Vec<Decision>, f64) {
        let (all, mut drawn) = (self.share(), None);
        let mut left = if self.pieces > 1 { all * rng.random::<f64>() } else { 0.0 };
        for (branches, &fork) in
            self.open.iter().flat_map(|branches| branches.forks.iter().map(move |fork| (branches, fork)))
        {
            drawn = Some((branches, fork));
            left -= fork.1;
            if left < 0.0 {
                break;
            }
        }
        let (branches, fork) = drawn.expect("there is a piece");
        (branches.piece(fork).0, if fork.1 > 0.0 { all / fork.1 } else { 1.0 })
    }

    pub fn push(&mut self, job: Job) {
        self.open.push(OpenBranches::single(job));
        self.pieces += 1;
    }

    pub fn pop(&mut self) -> Option<Job> {
        let deepest = |place: usize| self.open[place].forks.last().map_or(0.0, |fork| fork.1);
        let place = (0..self.open.len()).rev().min_by(|&a, &b| deepest(a).total_cmp(&deepest(b)))?;
        let mut branches = self.open.remove(place);
        let job = branches.forks.pop().map(|fork| branches.piece(fork));
        if branches.len() > 0 {
            self.open.push(OpenBranches::new(branches.trail, branches.forks));
        }
        self.pieces -= 1;
        job
    }
}
