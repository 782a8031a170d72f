//! The rows that branch and bound has added to its relaxation, each derived when a bound first needs it.
//!
//! A cut holds below the node that made it, so it is derived under the condition of the answers that lead there. It is
//! proved by contradiction.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::formula::ConstraintId;
use super::log::Log;
use crate::learn::Literal;
use crate::optimize::{Cut, CutOrigin, Row, Wide};

/// A cut by its address, and whether its upper limit is meant.
type Key = (usize, bool);

fn key(cut: &Arc<Cut>, is_upper: bool) -> Key {
    (Arc::as_ptr(cut).addr(), is_upper)
}

pub(super) struct DerivedCuts {
    /// How many literals every path has before its first answer.
    conditions: usize,
    ids: FxHashMap<Key, ConstraintId>,
    /// For each length of the path, the cuts that the node there has made. Holding them keeps their addresses from being used again.
    by_depth: Vec<Vec<(Arc<Cut>, bool)>>,
}

impl DerivedCuts {
    pub fn below(conditions: usize) -> Self {
        Self { conditions, ids: FxHashMap::default(), by_depth: Vec::new() }
    }

    /// The constraint for one limit of a row, at the node that `path` leads to.
    pub fn constraint(&mut self, row: &Row, is_upper: bool, path: &[Literal], log: &mut Log) -> ConstraintId {
        let mut needed = vec![(row, is_upper)];
        while let Some(&(row, is_upper)) = needed.last() {
            let (Row::Cut(cut), None) = (row, self.known(row, is_upper, log)) else {
                needed.pop();
                continue;
            };
            let sources = cut.origin.rows().iter().map(|(row, is_upper)| (row, *is_upper));
            let before = needed.len();
            needed.extend(sources.filter(|&(row, is_upper)| self.known(row, is_upper, log).is_none()));
            if needed.len() == before {
                self.derive(cut, is_upper, &path[..self.conditions + cut.depth as usize], log);
            }
        }
        self.known(row, is_upper, log).expect("it was derived")
    }

    fn known(&self, row: &Row, is_upper: bool, log: &Log) -> Option<ConstraintId> {
        match row {
            Row::Item(item) => {
                Some(log.formula.bound(*item, is_upper).expect("only bounds that exist have multipliers"))
            }
            Row::Cut(cut) => self.ids.get(&key(cut, is_upper)).copied(),
        }
    }

    fn derive(&mut self, cut: &Arc<Cut>, is_upper: bool, conditions: &[Literal], log: &mut Log) {
        let (formula, sign) = (log.formula.clone(), if is_upper { -1 } else { 1 });
        let terms = cut.terms.iter().map(|term| (sign * i64::from(term.times), formula.taken(term.index)));
        let least = sign * cut.limits[usize::from(is_upper)];
        // One condition that fails makes up for whatever the terms lack.
        let lack = least - terms.clone().map(|(times, _)| times.min(0)).sum::<i64>();
        log.text("pbc");
        terms.clone().for_each(|(times, literal)| _ = log.term(times, literal));
        conditions.iter().for_each(|&condition| _ = log.term(lack.max(1), !condition));
        let negation = log.text(" >=").number(least).begin_subproof();
        if let CutOrigin::Halving(rows) = &cut.origin {
            let rows = rows.iter().filter_map(|(row, is_upper)| Some((self.known(row, *is_upper, log)?, Wide::ONE)));
            log.sum(&rows.chain([(negation, Wide::new(2))]).collect::<Vec<_>>());
        } else {
            // Taking any one of these options propagates enough to satisfy the cut.
            terms.filter(|&(times, _)| times < 0).for_each(|(_, literal)| _ = log.rup([!literal]));
        }
        self.ids.insert(key(cut, is_upper), log.end_subproof());
        self.by_depth.resize_with(self.by_depth.len().max(conditions.len() + 1), Vec::new);
        self.by_depth[conditions.len()].push((cut.clone(), is_upper));
    }

    /// Forgets the cuts of the nodes whose paths have at least this length, and returns their constraints.
    pub fn forget_from(&mut self, length: usize) -> Vec<ConstraintId> {
        let cuts = self.by_depth.drain(length.min(self.by_depth.len())..).flatten();
        cuts.filter_map(|(cut, is_upper)| self.ids.remove(&key(&cut, is_upper))).collect()
    }
}
