//! What the threads share: the best solutions, and the nodes that wait.

use std::collections::{BTreeSet, BinaryHeap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::model::Model;
use super::node::Node;
use crate::{Control, OptionId};

/// The best solutions so far, each after its cost in steps.
pub(super) struct Podium {
    pub solutions: BTreeSet<(i128, Vec<OptionId>)>,
    places: usize,
    /// No solution that costs more steps is wanted.
    pub ceiling: i128,
    pub bytes: usize,
    /// How many solutions have had a place.
    pub entries: u64,
}

impl Podium {
    pub fn new(places: usize, model: &Model) -> Self {
        let ceiling = model.prices.steps.iter().filter(|&&cost| cost > 0).sum();
        Self { solutions: BTreeSet::new(), places, ceiling, bytes: 0, entries: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.solutions.len() >= self.places
    }

    fn enter(&mut self, cost: i128, options: Vec<OptionId>) {
        let bytes = |options: &[OptionId]| 100 + size_of_val(options);
        let size = bytes(&options);
        if cost > self.ceiling || !self.solutions.insert((cost, options)) {
            return;
        }
        self.bytes += size;
        self.entries += 1;
        if self.solutions.len() > self.places {
            self.bytes -= self.solutions.pop_last().map_or(0, |(_, options)| bytes(&options));
        }
        if let Some((worst, _)) = self.solutions.last().filter(|_| self.is_full()) {
            self.ceiling = self.ceiling.min(worst - 1);
        }
    }
}

pub(super) struct Board {
    pub podium: Podium,
    pub waiting: BinaryHeap<Node>,
    /// The bytes that the waiting nodes may still take, unless the podium has them.
    room: isize,
    /// The workers that hold nodes of the tree.
    pub busy: usize,
}

impl Board {
    pub fn new(podium: Podium, memory: usize) -> Self {
        Self { podium, waiting: BinaryHeap::new(), room: memory.min(isize::MAX as usize) as isize, busy: 0 }
    }

    pub fn has_room(&self) -> bool {
        self.room > self.podium.bytes as isize
    }

    pub fn push(&mut self, node: Node) {
        self.room -= node.bytes() as isize;
        self.waiting.push(node);
    }

    /// Drops every node of the tree, for these.
    pub fn restart(&mut self, nodes: impl Iterator<Item = Node>) {
        self.room += self.waiting.drain().map(|node| node.bytes() as isize).sum::<isize>();
        self.busy = 0;
        nodes.for_each(|node| self.push(node));
    }

    /// The best waiting node, unless its bound is above `limit`.
    pub fn pop(&mut self, limit: i128) -> Option<Node> {
        loop {
            let node = self.waiting.pop()?;
            self.room += node.bytes() as isize;
            if node.bound <= limit {
                return Some(node);
            }
        }
    }
}

/// All that a worker needs besides its own state.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub model: &'a Model,
    pub board: &'a Mutex<Board>,
    pub control: &'a Control,
    /// The memory for the bases on one worker's stack, and that for its history.
    pub worker_bytes: usize,
}

pub(super) fn lock(board: &Mutex<Board>) -> MutexGuard<'_, Board> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Context<'_> {
    pub fn board(&self) -> MutexGuard<'_, Board> {
        lock(self.board)
    }

    /// No solution of a greater fine cost is wanted.
    pub fn limit(&self) -> i128 {
        self.model.prices.to_fine(self.board().podium.ceiling)
    }

    /// Offers a relaxed solution, given by its options above zero, unless it is plainly fractional.
    pub fn offer_if_whole(&self, support: &[(u32, f64)]) {
        if support.iter().all(|&(_, value)| value > 0.5) {
            self.offer(support.iter().map(|&(option, _)| option));
        }
    }

    /// Enters these distinct options, if they are cheap enough and a solution by the definition.
    pub fn offer(&self, options: impl Iterator<Item = u32> + Clone) {
        let cost = options.clone().map(|option| self.model.prices.steps[option as usize]).sum();
        if cost <= self.board().podium.ceiling && self.model.is_solution(options.clone()) {
            let mut options: Vec<OptionId> = options.map(OptionId).collect();
            options.sort_unstable();
            self.board().podium.enter(cost, options);
        }
    }
}
