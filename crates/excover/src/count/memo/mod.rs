//! Counting with a memo of subproblems, as in Knuth's DXZ, and by multiplying the counts of independent parts.
//!
//! Only a finished subproblem is entered, under a key that says all it depends on. So the memo may forget anything at
//! any time, and the count is still exact. Threads all walk the whole tree, each in its own order, and gain from each
//! other through the memo; the first to finish has the answer.

mod number;
mod pieces;
mod table;
mod walker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::BigUint;
use pieces::Pieces;
use table::MemoTable;
use walker::Walker;

use crate::Settings;
use crate::engine::Engine;
use crate::engine::bits::{Bits, Strategy, Tables};
use crate::search::{Backlog, Effort, OpenBranches, Ration};
use crate::threads::run_workers;

pub(crate) struct Memo {
    tables: Arc<Tables>,
    strategy: Strategy,
    pieces: Pieces,
    find_parts: bool,
    table: MemoTable,
    walkers: Vec<Walker>,
    /// The most walkers that there is memory for.
    pub most_threads: usize,
}

impl Memo {
    /// A memo whose table and walkers keep within `memory`, unless half of that is too little for one walker.
    pub fn new(
        tables: Arc<Tables>,
        strategy: Strategy,
        open: Backlog,
        settings: &Settings,
        memory: usize,
    ) -> Option<Self> {
        let walker_bytes = Walker::bytes(&tables).max(1);
        let most_threads = (memory.max(settings.engine_memory()) / 2 / walker_bytes).min(settings.usable_threads());
        if most_threads == 0 {
            return None;
        }
        let table = MemoTable::new(memory - (most_threads * walker_bytes).min(memory / 2), most_threads);
        let (pieces, find_parts) = (Pieces::new(BigUint::ZERO, open), settings.parts != Some(false));
        Some(Self { most_threads, tables, strategy, pieces, find_parts, table, walkers: Vec::new() })
    }

    /// Works for one ration, and returns the count once it is known.
    pub fn run(&mut self, ration: &Ration<'_>) -> Option<BigUint> {
        const TICKS_BETWEEN_CHECKS: u64 = 1_000_000;
        let Some((job, _)) = &self.pieces.current else { return Some(self.pieces.count.clone()) };
        let is_first_call = self.walkers.is_empty();
        while self.walkers.len() < ration.threads {
            let engine = Bits::new(self.tables.clone(), self.strategy);
            // A tiny problem is walked to its leaves: nothing is lost, and tests reach all of this with small inputs.
            let small =
                (self.tables.matrix.option_count() as f64 / 8.0).min(30.0 + self.tables.scan_ticks() as f64 / 50.0);
            let mut walker = Walker::new(engine, self.walkers.len(), self.find_parts, small);
            walker.start(job, &self.table);
            self.walkers.push(walker);
        }
        if is_first_call {
            return None;
        }
        let (table, ticks, control) = (&self.table, ration.ticks, ration.control);
        let over = AtomicBool::new(false);
        let work = |walker: &mut Walker, _| {
            let until = walker.effort().ticks + ticks;
            while walker.effort().ticks < until && walker.answer.is_none() {
                walker.run(until.min(walker.effort().ticks + TICKS_BETWEEN_CHECKS), table);
                if over.load(Relaxed) || control.check(0).is_err() {
                    break;
                }
            }
            over.store(true, Relaxed);
        };
        run_workers(&mut self.walkers[..ration.threads], work);
        self.pieces.finish(self.walkers.iter_mut().find_map(|walker| walker.answer.take())?);
        let Some((job, _)) = &self.pieces.current else { return Some(self.pieces.count.clone()) };
        self.walkers.iter_mut().for_each(|walker| walker.start(job, &self.table));
        None
    }

    /// From now on counts only these pieces, and adds them to `count`. The memo keeps its entries.
    pub fn turn_to(&mut self, count: BigUint, open: Backlog) {
        let plain_nodes = self.progress().1;
        self.pieces = Pieces::new(count, open);
        self.pieces.plain_nodes = plain_nodes;
        if let Some((job, _)) = &self.pieces.current {
            self.walkers.iter_mut().for_each(|walker| walker.start(job, &self.table));
        }
    }

    /// The solutions that are counted, and the pieces that hold all others.
    pub fn open_work(&self) -> (BigUint, Vec<OpenBranches>) {
        self.pieces.open_work(self.walkers.first().map(Walker::open_work))
    }

    /// A plain search of the same tree.
    pub fn engine(&self) -> Box<dyn Engine> {
        Box::new(Bits::new(self.tables.clone(), self.strategy))
    }

    pub fn effort(&self) -> Effort {
        self.walkers.iter().map(Walker::effort).sum()
    }

    pub fn threads(&self) -> usize {
        self.walkers.len()
    }

    /// The first walker's ticks, the nodes that a plain search would have visited, and the share that is finished.
    pub fn progress(&self) -> (u64, f64, f64) {
        self.walkers.first().map_or((0, 0.0, 0.0), |walker| {
            let (nodes, share) = self.pieces.progress(walker.progress());
            (walker.effort().ticks, nodes, share)
        })
    }

    /// A sentence on the memo's hits and entries, for the statistics.
    pub fn summary(&self) -> String {
        let (entries, evicted) = self.table.entry_counts();
        let hits: u64 = self.walkers.iter().map(|walker| walker.hits).sum();
        let splits: u64 = self.walkers.iter().map(|walker| walker.splits).sum();
        format!("memo hits: {hits}, entries: {entries}, evicted: {evicted}; subproblems that fell into parts: {splits}")
    }
}
