//! Searching nodes, a short step at a time: solve the relaxation, fix options by their reduced costs, cut, and branch.
//!
//! A *prover* searches nodes of the one tree that covers all solutions. A *diver* looks for good solutions in nodes of
//! its own, which may be given up.

mod splitting;

use std::sync::Arc;

use splitting::{Probing, RatedSplit};

use super::STEP_TICKS;
use super::certificate::{Lagrangian, Purpose};
use super::cuts::{CutPolicy, Rounds, Separator};
use super::domains::{Ancestry, allows};
use super::node::{NodeSplit, OpenNode};
use super::program::ProvedBound;
use super::root::Root;
use super::scaling::Refiner;
use super::shared::Context;
use super::simplex::{Ending, Simplex};
use crate::reduce::Propagator;
use crate::search::Effort;
use crate::threads::lock;

/// What it takes to keep a node and to reach it. That is most of the work where a few knapsacks are all the rows, and
/// is lost beside the simplex method without amounts.
const SMALL_NODE_TICKS: u64 = 4000;
const TICKS_PER_LEVEL: u64 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum WorkerRole {
    /// Adds cuts, and chooses the splits that raise the bound most.
    #[default]
    Prover,
    /// Takes the heaviest option, depth first.
    Diver,
}

enum Phase {
    /// The relaxation has been solved since iteration `since`. With `cutoff`, a high objective ends that early.
    Solving {
        since: u64,
        cutoff: bool,
    },
    Probing(Probing),
}

/// The node that a worker is searching, and how far it has come. A step that closes the node returns none.
type ActiveNode = (OpenNode, Phase);

#[derive(Default)]
pub(super) struct NodeWorker {
    role: WorkerRole,
    domain: Propagator,
    ancestry: Ancestry,
    separator: Separator,
    cut_policy: CutPolicy,
    rounds: Rounds,
    pub simplex: Simplex,
    current: Option<ActiveNode>,
    /// The nodes that this worker will search itself, the next one last.
    stack: Vec<OpenNode>,
    proof: ProvedBound,
    /// For a certificate: the bounds that probes have proved for the answers to splits of the current node.
    probed: Vec<(NodeSplit, bool, Lagrangian)>,
    refiner: Refiner,
    nodes: u64,
    /// How many nodes this worker has closed.
    pub leaves: u64,
}

impl NodeWorker {
    pub fn new(role: WorkerRole, root: &Root) -> Self {
        let (mut domain, simplex) = (root.domain.clone(), root.simplex.fork());
        domain.ticks = 0;
        Self { role, ancestry: Ancestry::new(&domain), cut_policy: root.cut_policy, domain, simplex, ..Self::default() }
    }

    pub fn effort(&self) -> Effort {
        Effort { ticks: self.domain.ticks + self.simplex.ticks() + self.separator.ticks(), nodes: self.nodes }
    }

    /// Adds ticks for work that was done on this worker's behalf.
    pub fn charge(&mut self, ticks: u64) {
        self.domain.ticks += ticks;
    }

    /// The open nodes that this worker holds.
    pub fn open(&self) -> impl Iterator<Item = &OpenNode> {
        self.stack.iter().chain(self.current.as_ref().map(|(node, _)| node))
    }

    pub fn is_idle(&self) -> bool {
        self.open().next().is_none()
    }

    /// Replaces all of the worker's nodes with this one.
    pub fn assign(&mut self, node: OpenNode) {
        self.current = None;
        self.stack = vec![node];
    }

    pub fn step(&mut self, root: &Root, context: Context<'_>) {
        self.domain.ticks += 1000;
        let limit = context.limit();
        let next = match self.current.take() {
            Some((node, _)) if node.bound > limit => None,
            Some((node, Phase::Solving { since, cutoff })) => self.solve(node, since, cutoff, context),
            Some((node, Phase::Probing(probing))) => self.probe(node, probing, context),
            None => self.stack.pop().filter(|node| node.bound <= limit).and_then(|node| self.jump(node, root, context)),
        };
        self.leaves += u64::from(next.is_none());
        self.current = next;
    }

    fn jump(&mut self, node: OpenNode, root: &Root, context: Context<'_>) -> Option<ActiveNode> {
        self.ancestry.follow_limit(context.common_limit(), &root.proof, &mut self.domain)?;
        self.ancestry.move_to(&node, context.model, &mut self.domain)?;
        let basis = node.basis.as_deref().or(root.basis.as_ref()).expect("the root is solved");
        self.simplex.jump(&self.domain, basis, &self.ancestry.base_options);
        Some(self.begin(node))
    }

    fn begin(&mut self, node: OpenNode) -> ActiveNode {
        self.nodes += 1;
        if self.domain.has_amounts() {
            self.domain.ticks += SMALL_NODE_TICKS + TICKS_PER_LEVEL * u64::from(node.depth);
        }
        self.probed.clear();
        self.refiner = Refiner::default();
        self.rounds = Rounds::default();
        (node, Phase::Solving { since: self.simplex.iterations(), cutoff: true })
    }

    fn solve(&mut self, mut node: OpenNode, since: u64, cutoff: bool, context: Context<'_>) -> Option<ActiveNode> {
        let objective = if cutoff { self.simplex.cutoff(context.limit()) } else { f64::INFINITY };
        let ending = self.simplex.solve(STEP_TICKS, objective, context.control);
        if ending == Ending::Paused && self.simplex.iterations() - since < self.simplex.iteration_limit() {
            return Some((node, Phase::Solving { since, cutoff }));
        }
        let feasible = self.simplex.prove(ending, &self.domain, &mut self.proof);
        context.certify(&node, &self.proof, feasible.map_or(Purpose::Refutation, |()| Purpose::Bound));
        feasible?;
        node.bound = node.bound.max(self.proof.bound);
        if ending == Ending::Cutoff {
            return Some((node, Phase::Solving { since, cutoff: false }));
        }
        let support = self.simplex.support();
        context.offer_if_whole(&support, &self.domain);
        let limit = context.limit();
        if node.bound > limit {
            return None;
        }
        if node.ticket.is_some() && self.proof.fixings(limit).next().is_some() {
            context.certify(&node, &self.proof, Purpose::Fixings);
        }
        self.domain.decide(self.proof.fixings(limit))?;
        if self.domain.live_count() == 0 {
            context.offer(self.domain.kept().map(|option| (option, self.domain.range(option)[0])));
            return None;
        }
        let (shortfall, gap) = (self.simplex.shortfall(self.proof.bound), limit.saturating_sub(self.proof.bound));
        self.simplex.descend(&self.domain);
        if let Some(scale) = self.refiner.next_scale(shortfall, gap as f64, &context.model.costs) {
            self.simplex.refine(scale, &self.domain);
            return Some((node, Phase::Solving { since: self.simplex.iterations(), cutoff: true }));
        }
        if ending == Ending::Optimal && !allows(&self.domain, &support) && self.simplex.iterations() > since {
            return Some((node, Phase::Solving { since: self.simplex.iterations(), cutoff }));
        }
        let may_cut = self.role == WorkerRole::Prover && ending == Ending::Optimal && allows(&self.domain, &support);
        if may_cut && self.cut_policy.go_on(&mut self.rounds, self.proof.bound, gap as f64) {
            let mut cuts = self.separator.separate(&support, context.model, &self.simplex, &self.domain);
            cuts.iter_mut().for_each(|cut| cut.depth = node.depth);
            self.cut_policy.note_cuts(&cuts, &self.domain);
            if !cuts.is_empty() {
                self.simplex.change_cuts(cuts, &self.domain);
                return Some((node, Phase::Solving { since: self.simplex.iterations(), cutoff: true }));
            }
        }
        self.choose(node, &support, context)
    }

    /// Goes on with the child that gains less, unless the tree has a far better node, and leaves the other to wait.
    fn branch(&mut self, node: &OpenNode, choice: RatedSplit, context: Context<'_>) -> Option<ActiveNode> {
        self.ancestry.note_branching(node, &self.domain);
        let (limit, yes) = (context.limit(), choice.gains[1] <= choice.gains[0]);
        let [mut near, mut far] = [yes, !yes].map(|yes| node.child(choice.split, yes, choice.bounds[usize::from(yes)]));
        if let Some((certificate, ticket)) = context.certificate.zip(node.ticket.as_ref()) {
            let mut certificate = lock(certificate);
            let tickets = certificate.split(ticket, choice.split);
            for (_, yes, lagrangian) in self.probed.drain(..).filter(|own| own.0 == choice.split) {
                certificate.note(Some(&tickets[usize::from(yes)]), lagrangian);
            }
            [near.ticket, far.ticket] = [yes, !yes].map(|yes| Some(tickets[usize::from(yes)].clone()));
        }
        let yes = yes != (near.bound > limit);
        if near.bound > limit {
            std::mem::swap(&mut near, &mut far);
        }
        if far.bound <= limit {
            let basis = Arc::new(self.simplex.basis());
            far.basis = Some(basis.clone());
            let mut queue = context.queue();
            if self.role == WorkerRole::Diver || queue.room <= context.incumbents.bytes() as isize {
                // Bases on a deep stack take memory in the square of the rows. A node without one starts at the root's.
                far.basis = far.basis.filter(|basis| self.stack.len() * basis.bytes() <= context.worker_bytes);
                self.stack.push(far);
            } else {
                queue.push(far);
                let lowest = queue.waiting.peek().map_or(near.bound, |best| best.bound);
                if context.incumbents.is_full() && near.bound - lowest > limit.saturating_sub(lowest) / 2 {
                    near.basis = Some(basis);
                    queue.push(near);
                    return None;
                }
            }
        }
        if near.bound > limit {
            return None;
        }
        choice.split.answer(yes, context.model, &mut self.domain)?;
        self.simplex.descend(&self.domain);
        Some(self.begin(near))
    }
}
