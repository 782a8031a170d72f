//! Branch and bound for the cheapest solutions.
//!
//! Every solution that could still win a place on the podium lies below exactly one open node, which is waiting or is
//! some prover's. A node is closed only by a bound that was added up in integers ([`program`]), and a solution gets a
//! place only after a check against the matrix. Threads live for one ration, so between rations a search is plain data.

mod board;
mod branching;
mod cuts;
mod greedy;
mod hunt;
mod model;
mod node;
mod prices;
mod program;
mod root;
mod scaling;
mod simplex;
mod worker;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use board::{Board, Context, Podium, lock};
use hunt::Hunter;
use model::Model;
use node::Node;
use root::Root;
use worker::{Role, Worker};

use crate::problem::matrix::Matrix;
use crate::search::Effort;
use crate::threads::run_workers;
use crate::{Bounds, Control, Decision, OptionId, Settings};

/// About the longest that one step of the simplex method runs.
const STEP_TICKS: u64 = 1_000_000;
/// How long several threads work before they meet again.
const RATION_TICKS: u64 = 40_000_000;
/// About what a thread's two copies of the relaxation take, for each unit of the matrix's size.
const CREW_BYTES_PER_ENTRY: usize = 80;

/// What one thread works with. Each part is made when it is first needed.
struct Crew {
    prover: Option<Worker>,
    hunter: Option<Hunter>,
    seed: u64,
}

impl Crew {
    fn workers(&self) -> impl Iterator<Item = &Worker> {
        self.prover.iter().chain(self.hunter.as_ref().map(|hunter| &hunter.worker))
    }

    fn effort(&self) -> Effort {
        self.workers().map(Worker::effort).sum()
    }

    /// Takes one step. Returns whether the tree may have more.
    fn step(&mut self, root: &Root, context: Context<'_>) -> bool {
        let hunter = self.hunter.get_or_insert_with(|| Hunter::new(root, self.seed));
        let proving = self.prover.as_ref().map_or(0, |prover| prover.effort().ticks);
        // The first hunt runs to its end. After it, hunting gets less time the longer it has been in vain.
        let first = hunter.hunts == 0 || hunter.hunts == 1 && !hunter.is_between_hunts();
        let weight = u64::from(1 + hunter.failures / 4).min(10);
        if first || weight * hunter.worker.effort().ticks < proving + root.simplex.ticks {
            hunter.step(root, context);
            return true;
        }
        let prover = self.prover.get_or_insert_with(|| Worker::new(Role::Prover, root));
        if prover.is_idle() {
            let (limit, mut board) = (context.limit(), context.board());
            let Some(node) = board.pop(limit) else {
                let others_are_busy = board.busy > 0;
                drop(board);
                hunter.step(root, context);
                return others_are_busy;
            };
            board.busy += 1;
            prover.assign(node);
        }
        prover.step(root, context);
        context.board().busy -= usize::from(prover.is_idle());
        true
    }
}

/// One search. Its costs are integers to be minimised, in whatever unit they were given.
pub(crate) struct Search {
    model: Arc<Model>,
    /// `None` once nothing is left to search.
    root: Option<Root>,
    board: Mutex<Board>,
    /// The nodes that the tree starts from.
    pieces: Vec<Node>,
    crews: Vec<Crew>,
    seed: u64,
    /// The bytes for the best solutions and the inverses together, and the most crews that there is memory for.
    memory: usize,
    most_crews: usize,
    /// The work that went into a root or a tree which is gone, and what was done there.
    past: Effort,
    notes: Vec<String>,
}

impl Search {
    /// A search for the best `places` solutions that agree with `job`. The tree starts from `pieces`, each with a bound.
    pub fn new(
        matrix: &Arc<Matrix>,
        costs: Vec<i128>,
        job: &[Decision],
        pieces: Vec<(Vec<Decision>, Option<i128>)>,
        places: usize,
        settings: &Settings,
    ) -> Self {
        let (model, domain) = Model::new(matrix, costs, job);
        let model = Arc::new(model);
        let board = Board::new(Podium::new(places, &model), settings.memory / 2);
        let root = domain.map(|domain| Root::new(&model, domain));
        let mut notes = Vec::new();
        if let Some(root) = &root {
            let (options, rows) = (root.domain.live_count(), root.simplex.program().row_count());
            notes.push(format!("preprocessing left {options} options open, and {rows} items to the relaxation"));
        }
        let node = |(decisions, bound): (_, Option<i128>)| {
            Node::new(
                decisions,
                bound.map_or(i128::MIN, |bound| model.prices.to_fine(bound.div_euclid(model.prices.step))),
            )
        };
        let pieces = pieces.into_iter().map(node).collect();
        let past = Effort { ticks: 100 * model.matrix.size(), nodes: 1 };
        let most_crews =
            settings.affordable_engines(0, CREW_BYTES_PER_ENTRY.saturating_mul(model.matrix.size() as usize));
        let (board, seed, memory) = (Mutex::new(board), settings.seed, settings.firm_memory());
        let mut search = Self { model, root, board, pieces, crews: Vec::new(), seed, memory, most_crews, past, notes };
        search.restart();
        search
    }

    /// Starts the tree from its pieces. The solutions found and the root's bound stay.
    fn restart(&mut self) {
        let Some(root) = &self.root else { return };
        self.past = self.past + self.crews.drain(..).map(|crew| crew.effort()).sum();
        let bounded = |piece: &Node| {
            let mut node = piece.clone();
            node.bound = node.bound.max(root.bound);
            node
        };
        lock(&self.board).restart(self.pieces.iter().map(bounded));
    }

    /// Call this once, after any first ceiling. A covering problem starts from its greedy cover.
    pub fn start(&mut self) {
        let covering = self.model.matrix.bounds.iter().all(|bounds| bounds.min == 0 || bounds.max == Bounds::UNLIMITED);
        if let Some(cover) =
            self.root.as_ref().filter(|_| covering).and_then(|root| greedy::cover(&self.model, &root.domain))
        {
            self.offer(&cover.into_iter().map(OptionId).collect::<Vec<_>>());
            self.notes.push("started from the greedy cover".into());
        }
        self.review();
    }

    fn context<'a>(&'a self, control: &'a Control) -> Context<'a> {
        let worker_bytes = self.worker_bytes();
        Context { model: &self.model, board: &self.board, control, worker_bytes }
    }

    /// The workers' stacks of nodes share an eighth of the memory, and so do their histories.
    fn worker_bytes(&self) -> usize {
        self.memory / 8 / (2 * self.threads())
    }

    /// Enters a solution that was found elsewhere, and agrees with the job.
    pub fn offer(&mut self, options: &[OptionId]) {
        self.context(&Control::new()).offer(options.iter().map(|option| option.0));
    }

    /// From now on, wants no solution that costs more.
    pub fn lower_ceiling(&mut self, ceiling: i128) {
        let podium = &mut lock(&self.board).podium;
        podium.ceiling = podium.ceiling.min(ceiling.div_euclid(self.model.prices.step));
    }

    pub fn is_finished(&self) -> bool {
        self.root.is_none()
    }

    /// Ends the search if no open node is good enough.
    pub fn review(&mut self) {
        if self.lowest().is_none_or(|lowest| lowest > self.context(&Control::new()).limit()) {
            self.finish();
        }
    }

    /// Ends the search, since every solution that is wanted has been offered.
    pub fn finish(&mut self) {
        if let Some(root) = self.root.take() {
            self.past.ticks += root.simplex.ticks;
            self.notes.extend(self.root_note(&root));
        }
    }

    /// Takes one step, or with several `threads` works for at most about `ticks` on each.
    pub fn run(&mut self, ticks: u64, threads: usize, control: &Control) {
        let worker_bytes = self.worker_bytes();
        let context = Context { model: &self.model, board: &self.board, control, worker_bytes };
        let Some(root) = &mut self.root else { return };
        if !root.is_solved() {
            root.step(context);
            return self.review();
        }
        if root.refine(context) {
            // The tree so far has branched on costs in which the differences that now matter could not be seen.
            let lowest = self.lowest();
            self.root.iter_mut().for_each(|root| root.bound = lowest.unwrap_or(root.bound));
            return self.restart();
        }
        let Some(root) = &self.root else { return };
        // A thread must be worth copying the relaxation for.
        let spent = self.crews.iter().map(|crew| crew.effort().ticks).sum::<u64>();
        let threads = threads.min(1 + (spent / (200 * self.model.matrix.size()).max(10_000_000)) as usize);
        // Another crew must also leave room for the inverses to grow.
        let threads = if 4 * self.inverse_bytes() > self.memory { 1 } else { threads.min(self.most_crews) };
        while self.crews.len() < threads {
            self.crews.push(Crew { prover: None, hunter: None, seed: self.seed.wrapping_add(self.crews.len() as u64) });
        }
        let over = &AtomicBool::new(false);
        let work = move |crew: &mut Crew, _| {
            let until = crew.effort().ticks + ticks.min(RATION_TICKS);
            while crew.step(root, context) && crew.effort().ticks < until && !over.load(Relaxed) {
                if control.check(0).is_err() {
                    break;
                }
            }
            over.store(true, Relaxed);
        };
        if let [only] = &mut self.crews[..] {
            only.step(root, context);
        } else {
            run_workers(&mut self.crews, work);
            // A crew whose thread could not be started gets its turn on this one.
            self.crews.rotate_left(1);
        }
        self.review();
    }

    fn held(&self) -> impl Iterator<Item = &Node> {
        self.crews.iter().flat_map(|crew| &crew.prover).flat_map(Worker::open)
    }

    /// The least fine bound of an open node.
    fn lowest(&self) -> Option<i128> {
        let waiting = lock(&self.board).waiting.peek().map(|node| node.bound);
        Some(self.held().map(|node| node.bound).chain(waiting).min()?.max(self.root.as_ref()?.bound))
    }

    fn to_cost(&self, fine: i128) -> i128 {
        self.model.prices.to_steps(fine).saturating_mul(self.model.prices.step)
    }

    /// No solution that is not on the podium costs less. `None` once the search is finished.
    pub fn bound(&self) -> Option<i128> {
        let unwanted = lock(&self.board).podium.ceiling.saturating_add(1).saturating_mul(self.model.prices.step);
        Some(self.to_cost(self.lowest()?).min(unwanted))
    }

    /// The cost of the best solution so far.
    pub fn best_cost(&self) -> Option<i128> {
        lock(&self.board).podium.solutions.first().map(|(steps, _)| steps * self.model.prices.step)
    }

    /// The best solutions so far, best first, each after its cost.
    pub fn solutions(&self) -> Vec<(i128, Vec<OptionId>)> {
        let priced = |(steps, options): &(i128, Vec<OptionId>)| (steps * self.model.prices.step, options.clone());
        lock(&self.board).podium.solutions.iter().map(priced).collect()
    }

    fn inverse_bytes(&self) -> usize {
        let workers = self.crews.iter().flat_map(Crew::workers).map(Worker::inverse_bytes);
        workers.chain(self.root.as_ref().map(|root| root.simplex.inverse_bytes())).sum()
    }

    /// Whether what it can't do without has outgrown the memory: the best solutions, and the inverses of the bases.
    pub fn is_out_of_memory(&self) -> bool {
        // The solutions are copied to be handed over, and a third is left for the engines that list them.
        3 * lock(&self.board).podium.bytes + self.inverse_bytes() > self.memory
    }

    /// The open nodes, best first, as decisions beyond the job, each with its bound.
    pub fn open_work(&self) -> Vec<(Vec<Decision>, i128)> {
        let Some(root) = &self.root else { return Vec::new() };
        let (limit, board) = (self.context(&Control::new()).limit(), lock(&self.board));
        let mut nodes: Vec<&Node> = self.held().chain(&board.waiting).filter(|node| node.bound <= limit).collect();
        nodes.sort_by(|a, b| b.cmp(a));
        let mut domain = root.domain.clone();
        let piece = |node: &Node| {
            // Each answer is spelt out only for the options that those before it have left.
            domain.undo(root.domain.trail().len());
            let mut decisions = node.start.to_vec();
            domain.decide(decisions.iter().copied())?;
            for (split, yes) in node.answers() {
                decisions.extend(split.decisions(yes, &self.model, &domain));
                split.answer(yes, &self.model, &mut domain)?;
            }
            Some((decisions, self.to_cost(node.bound.max(root.bound))))
        };
        nodes.into_iter().filter_map(piece).collect()
    }

    /// The decisions that the root's reduced costs make for every solution that is still wanted.
    pub fn fixings(&self) -> Vec<Decision> {
        let limit = self.context(&Control::new()).limit();
        self.root.iter().flat_map(|root| root.proof.fixings(limit)).collect()
    }

    /// A value that changes whenever those decisions may have.
    pub fn epoch(&self) -> (i128, bool) {
        (lock(&self.board).podium.ceiling, self.root.as_ref().is_some_and(Root::is_solved))
    }

    pub fn effort(&self) -> Effort {
        let ticks = self.root.as_ref().map_or(0, |root| root.simplex.ticks);
        self.past + Effort { ticks, nodes: 0 } + self.crews.iter().map(Crew::effort).sum()
    }

    /// Whether the first hunt for a solution is over.
    pub fn has_hunted(&self) -> bool {
        self.crews.iter().any(|crew| crew.prover.is_some())
    }

    pub fn threads(&self) -> usize {
        self.crews.len().max(1)
    }

    fn root_note(&self, root: &Root) -> Option<String> {
        let (iterations, cuts) = (root.simplex.iterations, root.cuts);
        let refined = match root.refinements {
            0 => String::new(),
            1 => ", and its dual values were refined once".into(),
            times => format!(", and its dual values were refined {times} times"),
        };
        (iterations > 0).then(|| format!("the root took {iterations} simplex iterations and {cuts} cuts{refined}"))
    }

    /// What was done, for people.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.notes.clone();
        notes.extend(self.root.as_ref().and_then(|root| self.root_note(root)));
        let provers: Vec<&Worker> = self.crews.iter().flat_map(|crew| &crew.prover).collect();
        let hunters = self.crews.iter().flat_map(|crew| &crew.hunter);
        let hunts: u32 = hunters.clone().map(|hunter| hunter.hunts).sum();
        let hunters = hunters.map(|hunter| &hunter.worker).collect();
        for (what, workers) in [(format!("{hunts} hunts for good solutions"), hunters), ("the proof".into(), provers)] {
            let nodes: u64 = workers.iter().map(|worker| worker.effort().nodes).sum();
            let iterations: u64 = workers.iter().map(|worker| worker.iterations()).sum();
            if nodes > 0 {
                notes.push(format!("{what} took {nodes} nodes and {iterations} simplex iterations"));
            }
        }
        notes
    }
}
