//! The tree of branch and bound as a proof.
//!
//! The *cap* is the constraint that the objective is below some value. Added to the rows of the relaxation, each times
//! its multiplier, it gives one constraint with the reduced costs as its coefficients. Unit propagation on that
//! constraint closes a node whose bound is too high, and fixes the options that the reduced costs fix. Each finished node
//! gets a clause, as in a [tree search](super::tree).

use rustc_hash::FxHashMap;

use super::formula::ConstraintId;
use super::log::Log;
use super::rows::{DerivedRows, Reason, derive_inequality};
use crate::learn::Literal;
use crate::optimize::{Certificate, Lagrangian, NodeSplit, Purpose, Search, Wide};
use crate::problem::matrix::{Entry, Lists};

/// Shortening the rows costs the checker about as much as a few nodes do with the whole rows.
const FEWEST_NODES_TO_SHORTEN: usize = 7;

/// How much of the tree is to be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// The subtrees that the search has finished.
    Finished,
    /// All of it. The cap must be low enough to close the open nodes. Unit propagation then leads to a conflict, given
    /// the cap's condition.
    Whole,
}

/// The constraint that no solution costs more than `most`, or none if no solution can.
#[derive(Clone, Copy)]
pub(super) struct Cap {
    pub id: Option<ConstraintId>,
    pub most: i128,
    /// If there is one, the constraint holds only when this is true, and so do all clauses that are derived.
    pub condition: Option<Literal>,
}

/// Writes the certificate of one search, a part at a time.
#[derive(Default)]
pub(super) struct BoundWriter {
    /// The variable for the answer yes to each split on a pair.
    pairs: FxHashMap<(u32, Entry), Literal>,
    columns: Option<Lists<u32>>,
}

enum Visit {
    Enter(usize, Option<Literal>),
    /// The node, and how many temporary constraints there were before it.
    Leave(usize, usize),
}

/// One pass over the tree.
struct Pass<'a> {
    log: &'a mut Log,
    /// The cap in steps of the costs, and the factor that puts it in the units of the multipliers.
    cap: Option<(ConstraintId, Wide)>,
    /// A node with a greater bound is closed.
    limit: i128,
    /// The cap's condition, and the answers on the way to the current node.
    path: Vec<Literal>,
    /// The constraints that are deleted when their node is left.
    temporary: Vec<ConstraintId>,
    rows: DerivedRows,
}

impl BoundWriter {
    /// Defines the variables that the splits need.
    fn define_splits(&mut self, search: &Search, log: &mut Log) {
        let formula = log.formula.clone();
        for node in &search.certificate().nodes {
            let Some((NodeSplit::Pair(first, second), _)) = node.split else { continue };
            self.pairs.entry((first, second)).or_insert_with(|| {
                let column = &self.columns.get_or_insert_with(|| formula.matrix.columns())[first];
                let has_second = |&option: &u32| formula.matrix.options[option].contains(&second);
                let (yes, implies_one) = log.define_any(&column.iter().copied().filter(has_second).collect::<Vec<_>>());
                // Yes rules out the other options of an item that takes only one.
                for item in
                    [first, second.item].into_iter().filter(|&item| formula.matrix.bounds[item as usize].max == 1)
                {
                    let ids = [implies_one].into_iter().chain(formula.bound(item, true));
                    log.sum(&ids.map(|id| (id, Wide::ONE)).collect::<Vec<_>>());
                }
                yes
            });
        }
    }

    /// Derives a clause for each subtree that is to be written, and lets the search forget the subtree.
    pub fn write(&mut self, search: &Search, cap: Cap, extent: Extent, log: &mut Log) {
        self.define_splits(search, log);
        let (certificate, limit) = (&mut *search.certificate(), search.fine_at_most(cap.most));
        let (states, path) = (states(certificate, extent), Vec::from_iter(cap.condition));
        let rows = DerivedRows::below(path.len());
        let mut pass = Pass { log, cap: None, limit, path, temporary: Vec::new(), rows };
        let root_closes = pass.closes(&certificate.root);
        if !states[0].has_news || root_closes && extent == Extent::Finished {
            return;
        }
        pass.set_cap(cap.id, search);
        pass.write_lagrangians(&certificate.root);
        if !root_closes && certificate.len() >= FEWEST_NODES_TO_SHORTEN {
            pass.shorten_rows(cap, certificate, search);
        }
        let mut visits = if root_closes { Vec::new() } else { vec![Visit::Enter(0, None)] };
        while let Some(visit) = visits.pop() {
            match visit {
                Visit::Enter(node, answer) => {
                    let (own, State { is_finished, has_news }) = (&certificate.nodes[node], states[node]);
                    let is_closed = pass.closes(&own.lagrangians);
                    // The finished nodes below a closed one may owe that to its bound, so they wait for the rest.
                    if !has_news || is_closed && !is_finished {
                        continue;
                    }
                    pass.path.extend(answer);
                    visits.push(Visit::Leave(node, pass.temporary.len()));
                    pass.write_lagrangians(&own.lagrangians);
                    if let Some((split, [no, yes])) = own.split.filter(|_| !is_closed) {
                        let answer = self.answer_yes(split, pass.log);
                        visits.extend([Visit::Enter(no, Some(!answer)), Visit::Enter(yes, Some(answer))]);
                    }
                }
                // The caller derives the clause of the top.
                Visit::Leave(0, _) if extent == Extent::Whole => {}
                Visit::Leave(node, kept) => {
                    let mut spent = pass.temporary.split_off(kept);
                    if states[node].is_finished && node != 0 {
                        let lemma = pass.log.rup(pass.path.iter().map(|&answer| !answer));
                        spent.extend(certificate.close(node, lemma));
                    }
                    spent.extend(pass.rows.forget_from(pass.path.len()));
                    pass.log.delete(&spent);
                    pass.path.pop();
                }
            }
        }
        if extent == Extent::Finished {
            pass.log.delete(&pass.temporary);
        }
    }

    fn answer_yes(&self, split: NodeSplit, log: &Log) -> Literal {
        match split {
            NodeSplit::Option(option, _) => log.formula.taken(option),
            NodeSplit::Pair(first, second) => self.pairs[&(first, second)],
        }
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    /// Whether all of the node's subtree may be written.
    is_finished: bool,
    /// Whether some of it may be, and has not been.
    has_news: bool,
}

fn states(certificate: &Certificate, extent: Extent) -> Vec<State> {
    let children = |node: usize| certificate.nodes[node].split.into_iter().flat_map(|(_, children)| children);
    let (mut order, mut next) = (vec![0], 0);
    while let Some(&node) = order.get(next) {
        order.extend(children(node));
        next += 1;
    }
    let mut states = vec![State::default(); certificate.nodes.len()];
    for &node in order.iter().rev() {
        let own = &certificate.nodes[node];
        let is_waiting = extent == Extent::Finished && own.is_waiting();
        let is_finished = !is_waiting && children(node).all(|child| states[child].is_finished);
        let has_news = own.lemma.is_none() && (is_finished || children(node).any(|child| states[child].has_news));
        states[node] = State { is_finished, has_news };
    }
    states
}

impl Pass<'_> {
    fn set_cap(&mut self, id: Option<ConstraintId>, search: &Search) {
        let (step, factor) = search.cost_scale();
        self.cap = id.map(|id| (id, factor));
        if let Some((id, _)) = self.cap.as_mut().filter(|_| step > 1) {
            *id = self.log.text("pol").number(*id).number(step).text(" d").derive();
            self.temporary.push(*id);
        }
    }

    /// Takes the options that the root drops out of the cap and the rows, if they are at least half of all.
    fn shorten_rows(&mut self, cap: Cap, certificate: &Certificate, search: &Search) {
        let formula = self.log.formula.clone();
        let is_most = |is_dropped: &Vec<bool>| 2 * is_dropped.iter().filter(|&&own| own).count() >= is_dropped.len();
        let Some(is_dropped) = certificate.dropped_at_root(formula.matrix.option_count(), self.limit).filter(is_most)
        else {
            return;
        };
        self.rows.leave_out(&is_dropped, self.log);
        if let Some(whole) = cap.id {
            let terms =
                formula.costs.iter().zip(0..).filter(|&(&cost, option)| cost != 0 && !is_dropped[option as usize]);
            let terms: Vec<(i128, u32)> = terms.map(|(&cost, option)| (-cost, option)).collect();
            let short = derive_inequality((&terms, -cap.most), &self.path, Reason::Sum(vec![whole], 1), self.log);
            self.temporary.push(short);
            self.set_cap(Some(short), search);
        }
    }

    fn is_closing(&self, lagrangian: &Lagrangian) -> bool {
        lagrangian.purpose == Purpose::Refutation || lagrangian.bound > self.limit
    }

    fn closes(&self, lagrangians: &[Lagrangian]) -> bool {
        lagrangians.iter().any(|own| self.is_closing(own))
    }

    /// Derives those that fix options, up to the first that closes the node.
    fn write_lagrangians(&mut self, lagrangians: &[Lagrangian]) {
        for lagrangian in lagrangians {
            let is_closing = self.is_closing(lagrangian);
            if is_closing || lagrangian.purpose == Purpose::Fixings {
                self.write_sum(lagrangian);
            }
            if is_closing {
                return;
            }
        }
    }

    fn write_sum(&mut self, lagrangian: &Lagrangian) {
        let mut terms: Vec<_> = self.cap.filter(|_| lagrangian.purpose != Purpose::Refutation).into_iter().collect();
        for (row, multiplier) in lagrangian.multipliers.iter() {
            terms.push((self.rows.constraint(row, *multiplier < 0, &self.path, self.log), multiplier.abs()));
        }
        // Smaller numbers are quicker to check.
        let common_bits = terms.iter().map(|(_, factor)| factor.trailing_zeros()).min().unwrap_or(0);
        terms.iter_mut().for_each(|(_, factor)| *factor >>= common_bits);
        self.temporary.extend(self.log.sum(&terms));
    }
}
