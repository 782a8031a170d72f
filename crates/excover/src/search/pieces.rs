//! Open pieces of a tree, in a form whose size is that of a path and not its square.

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
pub(crate) struct Fan {
    trail: Vec<Decision>,
    forks: Vec<(u32, f64)>,
}

fn opposite(decision: Decision) -> Decision {
    match decision {
        Decision::Take(option) => Decision::Ban(option),
        Decision::Ban(option) => Decision::Take(option),
    }
}

impl Fan {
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

    /// Whether it is well formed, for a problem with this many options.
    pub fn fits(&self, options: usize) -> bool {
        self.trail.iter().all(|decision| decision.option().index() < options)
            && self.forks.is_sorted_by(|a, b| a.0 < b.0)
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

    /// The same pieces in other terms, less those that turn out to be empty.
    pub fn translated(&self, read: impl Fn(Decision) -> Reading) -> Self {
        let (mut trail, mut forks, mut own) = (Vec::new(), Vec::new(), self.forks.iter().peekable());
        for place in 0..=self.trail.len() {
            let fork = own.next_if(|fork| fork.0 as usize == place).map(|fork| (trail.len() as u32, fork.1));
            match self.trail.get(place).map(|&decision| read(decision)) {
                Some(Reading::AlwaysTrue) => {}
                Some(Reading::Means(decision)) => {
                    forks.extend(fork);
                    trail.push(decision);
                }
                Some(Reading::NeverTrue) | None => {
                    forks.extend(fork);
                    break;
                }
            }
        }
        Self::new(trail, forks)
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
    fans: Vec<Fan>,
    pieces: usize,
}

impl Backlog {
    pub fn new(mut fans: Vec<Fan>) -> Self {
        fans.retain(|fan| fan.len() > 0);
        Self { pieces: fans.iter().map(Fan::len).sum(), fans }
    }

    pub fn fans(&self) -> &[Fan] {
        &self.fans
    }

    pub fn len(&self) -> usize {
        self.pieces
    }

    pub fn is_empty(&self) -> bool {
        self.pieces == 0
    }

    pub fn share(&self) -> f64 {
        self.fans.iter().map(Fan::share).sum()
    }

    pub fn push(&mut self, job: Job) {
        self.fans.push(Fan::single(job));
        self.pieces += 1;
    }

    pub fn pop(&mut self) -> Option<Job> {
        let deepest = |place: usize| self.fans[place].forks.last().map_or(0.0, |fork| fork.1);
        let place = (0..self.fans.len()).rev().min_by(|&a, &b| deepest(a).total_cmp(&deepest(b)))?;
        let mut fan = self.fans.remove(place);
        let job = fan.forks.pop().map(|fork| fan.piece(fork));
        if fan.len() > 0 {
            self.fans.push(Fan::new(fan.trail, fan.forks));
        }
        self.pieces -= 1;
        job
    }
}
