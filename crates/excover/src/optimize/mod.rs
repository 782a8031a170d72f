//! Branch and bound for the cheapest solutions.
//!
//! Every solution that could still become an incumbent lies below exactly one open node, which waits in the queue or is
//! held by a worker. A node is closed only by a bound that was added up in integers ([`program`]), and a solution is
//! accepted only after a check against the matrix. Threads live for one ration, so between rations a search is plain
//! data.
//!
//! A repeated option is one option with a range of counts here, though it comes and goes as [`digits`].

mod branching;
mod certificate;
mod cuts;
mod digits;
mod domains;
pub(crate) mod feasibility;
mod greedy;
mod heuristic;
mod incumbents;
mod model;
mod node;
mod pieces;
mod program;
mod root;
mod scaled_costs;
mod scaling;
mod shared;
mod simplex;
mod terms;
mod worker;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use branching::Pseudocosts;
pub(crate) use certificate::{Certificate, Lagrangian, Purpose};
use heuristic::PrimalHeuristic;
pub(crate) use incumbents::{Incumbents, Ranking, cheapest_unions};
use model::Model;
pub(crate) use node::NodeSplit;
use node::OpenNode;
pub(crate) use program::{Cut, CutOrigin, Row, Wide};
use root::Root;
use shared::{Context, NodeQueue};
pub(crate) use simplex::GrowingProgram;
pub(crate) use terms::CostUnits;
pub use terms::{Goal, Objective, Optimum, Piece, Ranked, Status};
use worker::{NodeWorker, WorkerRole};

use crate::reduce::Propagator;
use crate::search::Effort;
use crate::threads::{lock, run_workers};
use crate::{Control, Decision, Settings};

/// About the longest that one step of the simplex method runs.
const STEP_TICKS: u64 = 1_000_000;
/// How long several threads work before they are joined. Longer rations start fewer threads, but pause less often.
const RATION_TICKS: u64 = 40_000_000;
/// About what a thread's two copies of the relaxation take, for each unit of the matrix's size.
const THREAD_BYTES_PER_ENTRY: usize = 80;

/// What one thread works with. Each part is made when it is first needed.
struct ThreadState {
    prover: Option<NodeWorker>,
    heuristic: PrimalHeuristic,
}

impl ThreadState {
    fn workers(&self) -> impl Iterator<Item = &NodeWorker> {
        self.prover.iter().chain([&self.heuristic.worker])
    }

    fn effort(&self) -> Effort {
        self.workers().map(NodeWorker::effort).sum()
    }

    /// Takes one step. Returns whether the tree may have more.
    fn step(&mut self, root: &Root, context: Context<'_>) -> bool {
        let heuristic = &mut self.heuristic;
        let proving = self.prover.as_ref().map_or(0, |prover| prover.effort().ticks);
        // The first dive runs to its end. After it, the heuristic gets less time the longer it has found nothing.
        if heuristic.is_on_first_dive(root, context) || heuristic.weighted_ticks < proving + root.ticks() {
            heuristic.step(root, context);
            return true;
        }
        let prover = self.prover.get_or_insert_with(|| NodeWorker::new(WorkerRole::Prover, root));
        if prover.is_idle() {
            let (limit, mut queue) = (context.limit(), context.queue());
            let Some(node) = queue.pop(limit) else {
                let others_are_busy = queue.busy > 0;
                drop(queue);
                heuristic.step(root, context);
                return others_are_busy;
            };
            queue.busy += 1;
            prover.assign(node);
        }
        prover.step(root, context);
        context.queue().busy -= usize::from(prover.is_idle());
        true
    }
}

/// One search. Its costs and bounds are in the units of its incumbents.
pub(crate) struct Search {
    model: Arc<Model>,
    incumbents: Arc<Incumbents>,
    job: Vec<Decision>,
    /// `None` once nothing is left to search.
    root: Option<Root>,
    queue: Mutex<NodeQueue>,
    pseudocosts: Mutex<Pseudocosts>,
    /// It is kept for a proof.
    certificate: Option<Mutex<Certificate>>,
    /// The nodes that the tree starts from.
    pieces: Vec<OpenNode>,
    threads: Vec<ThreadState>,
    seed: u64,
    /// The bytes for the best solutions and the inverses together, and the most threads that there is memory for.
    memory: usize,
    most_threads: usize,
    /// The effort and the notes of roots and trees that have been dropped.
    past: Effort,
    notes: Vec<String>,
}

impl Search {
    /// A search among the solutions that agree with `job`. The tree starts from `pieces`, each with a bound.
    pub fn new(
        incumbents: &Arc<Incumbents>,
        job: &[Decision],
        pieces: Vec<(Vec<Decision>, Option<i128>)>,
        settings: &Settings,
    ) -> Self {
        let starts = pieces.iter().map(|(decisions, _)| &decisions[..]);
        let start = Model::new(&incumbents.matrix, incumbents.costs.clone(), job, starts, settings.vectors);
        Self::of_model(start, incumbents, job, pieces, settings)
    }

    /// A search of all solutions that agree with `job`, which keeps a [`Certificate`].
    pub fn certified(incumbents: &Arc<Incumbents>, job: &[Decision], settings: &Settings) -> Self {
        let start = Model::certified(&incumbents.matrix, incumbents.costs.clone(), job, settings.vectors);
        Self::of_model(start, incumbents, job, vec![(Vec::new(), None)], settings)
    }

    fn of_model(
        (model, domain): (Model, Option<Propagator>),
        incumbents: &Arc<Incumbents>,
        job: &[Decision],
        pieces: Vec<(Vec<Decision>, Option<i128>)>,
        settings: &Settings,
    ) -> Self {
        let model = Arc::new(model);
        let root = domain.map(|domain| Root::new(&model, domain));
        let mut notes = Vec::new();
        if let Some(root) = &root {
            let (options, rows) = (root.domain.live_count(), root.simplex.program.row_count());
            notes.push(format!("the relaxation has {options} options and {rows} rows"));
        }
        let node = |(decisions, bound): (Vec<Decision>, Option<i128>)| {
            OpenNode::new(
                model.digits.restrictions(&decisions),
                bound.map_or(i128::MIN, |bound| model.costs.fine_at_most(bound)),
            )
        };
        let size = model.matrix.size();
        let mut certificate = model.is_certified.then(Certificate::default);
        if let Some((certificate, root)) = certificate.as_mut().zip(root.as_ref()) {
            certificate.note(None, Lagrangian::new(&root.proof, Purpose::Bound));
        }
        let mut search = Self {
            certificate: certificate.map(Mutex::new),
            pieces: pieces.into_iter().map(node).collect(),
            model,
            incumbents: incumbents.clone(),
            job: job.to_vec(),
            root,
            queue: Mutex::new(NodeQueue::new(settings.memory / 2)),
            pseudocosts: Mutex::default(),
            threads: Vec::new(),
            seed: settings.seed,
            memory: settings.firm_memory(),
            most_threads: settings.affordable_engines(0, THREAD_BYTES_PER_ENTRY.saturating_mul(size as usize)),
            past: Effort { ticks: 100 * size, nodes: 0 },
            notes,
        };
        search.restart();
        search
    }

    /// Starts the tree from its pieces. The solutions found and the root's bound stay.
    fn restart(&mut self) {
        let Some(root) = &self.root else { return };
        for thread in &mut self.threads {
            self.past += thread.effort();
            thread.prover = None;
            thread.heuristic.forget_root();
        }
        let ticket = self.certificate.as_ref().map(|certificate| lock(certificate).restart());
        let bounded =
            |piece: &OpenNode| OpenNode { bound: piece.bound.max(root.bound), ticket: ticket.clone(), ..piece.clone() };
        lock(&self.queue).restart(self.pieces.iter().map(bounded));
    }

    /// Gives a covering problem its greedy cover as a first solution.
    pub fn offer_greedy_cover(&mut self) {
        let root = self.root.as_ref().filter(|root| greedy::applies(&root.domain));
        if let Some(cover) = root.and_then(|root| greedy::cover(&self.model, &root.domain, &[])) {
            self.incumbents.offer(cover.iter().flat_map(|&(option, count)| self.model.digits.options(option, count)));
            self.notes.push("started from the greedy cover".into());
        }
        self.finish_if_proved();
    }

    /// No solution of a greater fine cost is wanted.
    fn limit(&self) -> i128 {
        self.fine_at_most(self.incumbents.ceiling())
    }

    /// The greatest fine cost of a solution that costs at most this much.
    pub fn fine_at_most(&self, cost: i128) -> i128 {
        self.model.costs.fine_at_most(cost)
    }

    /// The greatest common divisor of the costs, and what that is in the units of the certificate's multipliers.
    pub fn cost_scale(&self) -> (i128, Wide) {
        (self.model.costs.step, self.model.costs.wide_step())
    }

    /// The nodes that its certificate holds, and about the bytes of all that was ever added to that.
    pub fn certificate_size(&self) -> (usize, usize) {
        let certificate = self.certificate();
        (certificate.len(), certificate.added_bytes)
    }

    /// That of a search which was made [`certified`](Self::certified).
    pub fn certificate(&self) -> MutexGuard<'_, Certificate> {
        lock(self.certificate.as_ref().expect("the search keeps a certificate"))
    }

    pub fn is_finished(&self) -> bool {
        self.root.is_none()
    }

    /// Ends the search if no open node is good enough.
    fn finish_if_proved(&mut self) {
        if self.lowest().is_none_or(|lowest| lowest > self.limit())
            && let Some(root) = self.root.take()
        {
            self.past.ticks += root.ticks();
            self.notes.extend(root.summary());
        }
    }

    /// How many of the threads `offered` are worth a copy of the relaxation, and leave room for the inverses to grow.
    pub fn worthwhile_threads(&self, offered: usize) -> usize {
        let spent = self.threads.iter().map(|thread| thread.effort().ticks).sum::<u64>();
        let affordable = 1 + (spent / (200 * self.model.matrix.size()).max(10_000_000)) as usize;
        let new = if 4 * self.inverse_bytes() > self.memory { 1 } else { affordable.min(self.most_threads) };
        offered.min(new.max(self.threads.len()))
    }

    /// Takes one step, or with several `threads` works for at most about `ticks` on each.
    pub fn run(&mut self, ticks: u64, threads: usize, control: &Control) {
        self.finish_if_proved();
        // The workers' stacks of nodes share an eighth of the memory, and the pseudocosts get as much as one of them.
        let worker_bytes = self.memory / 8 / (2 * self.threads());
        let context = Context {
            model: &self.model,
            incumbents: &self.incumbents,
            queue: &self.queue,
            pseudocosts: &self.pseudocosts,
            certificate: self.certificate.as_ref(),
            control,
            target: i128::MAX,
            worker_bytes,
        };
        let may_restart = self.may_restart(threads);
        let Some(root) = &mut self.root else { return };
        if !root.is_solved() {
            root.step(context);
            self.share_reduced_costs();
            return self.finish_if_proved();
        }
        let is_refined = root.refine(context);
        if is_refined {
            *lock(&self.pseudocosts) = Pseudocosts::default();
        }
        if is_refined || may_restart && root.shrink(context) {
            // The tree so far has branched on far more options than are left, or on costs in which the differences that
            // now matter could not be seen.
            // A certificate can't keep the bound of a tree that it drops.
            let lowest = self.lowest().filter(|_| self.certificate.is_none());
            self.root.iter_mut().for_each(|root| root.bound = lowest.unwrap_or(root.bound));
            self.restart();
            return self.finish_if_proved();
        }
        let root = &*root;
        while self.threads.len() < threads {
            let seed = self.seed.wrapping_add(self.threads.len() as u64);
            let heuristic = PrimalHeuristic::new(seed, self.threads.is_empty());
            self.threads.push(ThreadState { prover: None, heuristic });
        }
        let is_alone = threads == 1;
        let is_over = AtomicBool::new(false);
        run_workers(&mut self.threads[..threads], |thread, _| {
            let until = thread.effort().ticks + ticks.min(RATION_TICKS);
            while thread.step(root, context) && !is_alone && thread.effort().ticks < until {
                if is_over.load(Relaxed) || control.check(0).is_err() {
                    break;
                }
            }
            is_over.store(true, Relaxed);
        });
        // A state that got no thread this time gets one next time.
        self.threads.rotate_left(1);
        self.finish_if_proved();
    }

    /// Whether starting the tree afresh would lose little: it has had no more time than all that came before it, and no
    /// dive is under way. Several threads are seldom all between dives, so theirs don't count.
    fn may_restart(&self, threads: usize) -> bool {
        let proving: Effort = self.provers().map(NodeWorker::effort).sum();
        let mut heuristics = self.threads.iter().map(|thread| &thread.heuristic);
        proving.ticks < self.past.ticks + self.root.as_ref().map_or(0, Root::ticks)
            && (threads > 1 || heuristics.all(PrimalHeuristic::is_between_dives))
    }

    /// Lets other methods ask which options the root's reduced costs rule out, once the root is solved.
    fn share_reduced_costs(&self) {
        let Some(root) = self.root.as_ref().filter(|root| root.is_solved()) else { return };
        let (proof, model) = (root.proof.clone(), self.model.clone());
        let fixed = root.fixed().flat_map(|own| model.digits.decisions(own));
        let job: Vec<Decision> = self.job.iter().copied().chain(fixed).collect();
        self.incumbents.set_fixings(move |ceiling| {
            let fixings = proof.fixings(model.costs.fine_at_most(ceiling));
            job.iter().copied().chain(fixings.flat_map(|own| model.digits.decisions(own))).collect()
        });
    }

    fn provers(&self) -> impl Iterator<Item = &NodeWorker> {
        self.threads.iter().flat_map(|thread| &thread.prover)
    }

    /// The least fine bound of an open node.
    fn lowest(&self) -> Option<i128> {
        let waiting = lock(&self.queue).waiting.peek().map(|node| node.bound);
        let held = self.provers().flat_map(NodeWorker::open).map(|node| node.bound);
        Some(held.chain(waiting).min()?.max(self.root.as_ref()?.bound))
    }

    /// No solution that is not an incumbent costs less.
    pub fn bound(&self) -> i128 {
        let costs = &self.model.costs;
        let unwanted = costs.units_at_least(self.limit().saturating_add(1));
        self.lowest().map_or(unwanted, |lowest| costs.units_at_least(lowest).min(unwanted))
    }

    fn inverse_bytes(&self) -> usize {
        let workers = self.threads.iter().flat_map(ThreadState::workers).map(|worker| worker.simplex.inverse_bytes());
        workers.chain(self.root.as_ref().map(|root| root.simplex.inverse_bytes())).sum()
    }

    /// Whether the best solutions and the inverses of the bases, which can't be dropped, have outgrown the memory.
    pub fn is_out_of_memory(&self) -> bool {
        // The solutions are copied to be handed over, and a third is left for the engines that list them.
        3 * self.incumbents.bytes() + self.inverse_bytes() > self.memory
    }

    /// The open nodes, best first, as decisions beyond the job, each with its bound.
    pub fn open_work(&self) -> Vec<(Vec<Decision>, i128)> {
        let Some(root) = &self.root else { return Vec::new() };
        let (limit, queue) = (self.limit(), lock(&self.queue));
        let open = self.provers().flat_map(NodeWorker::open).chain(&queue.waiting);
        let mut nodes: Vec<&OpenNode> = open.filter(|node| node.bound <= limit).collect();
        nodes.sort_unstable_by(|a, b| b.cmp(a));
        let in_units =
            |(decisions, bound): (_, i128)| (decisions, self.model.costs.units_at_least(bound.max(root.bound)));
        pieces::pieces(&nodes, &self.model, root.whole_domain()).into_iter().map(in_units).collect()
    }

    pub fn effort(&self) -> Effort {
        let ticks = self.root.as_ref().map_or(0, |root| root.ticks());
        self.past + Effort { ticks, nodes: 0 } + self.threads.iter().map(ThreadState::effort).sum()
    }

    /// Whether the first dive for a solution is over.
    pub fn has_dived(&self) -> bool {
        self.provers().next().is_some()
    }

    /// Whether the search has closed or split a node of the tree, and has worked on the tree for as long as the root
    /// took.
    pub fn has_repaid_its_root(&self) -> bool {
        let tree: Effort = self.provers().map(NodeWorker::effort).sum();
        tree.nodes > self.threads() as u64 && self.root.as_ref().is_none_or(|root| tree.ticks >= root.ticks())
    }

    pub fn threads(&self) -> usize {
        self.threads.len().max(1)
    }

    /// Sentences on what was done, for the statistics.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        notes.extend(self.root.as_ref().and_then(Root::summary));
        let heuristics = self.threads.iter().map(|thread| &thread.heuristic);
        let dives: u32 = heuristics.clone().map(|heuristic| heuristic.dives).sum();
        let divers: Vec<&NodeWorker> = heuristics.map(|heuristic| &heuristic.worker).collect();
        for (what, workers) in
            [(format!("{dives} dives for good solutions"), divers), ("the proof".into(), self.provers().collect())]
        {
            let nodes: u64 = workers.iter().map(|worker| worker.effort().nodes).sum();
            let iterations: u64 = workers.iter().map(|worker| worker.simplex.iterations()).sum();
            if nodes > 0 {
                notes.push(format!("{what} took {nodes} nodes and {iterations} simplex iterations"));
            }
        }
        notes
    }
}
