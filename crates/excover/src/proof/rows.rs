//! The constraints for the rows of a relaxation, each derived when a bound first needs it.
//!
//! A cut holds below the node that made it, so it is derived under the condition of the answers that lead there. The row
//! of an item is in the formula. But where the root has dropped most options, the row is derived again without those,
//! so that the checker's sums are short.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::formula::ConstraintId;
use super::log::Log;
use crate::learn::Literal;
use crate::optimize::{Cut, CutOrigin, Row, Wide};
use crate::problem::matrix::{Lists, NO_COLOR};

/// One limit of a row. A cut is known by its address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Item(u32, bool),
    Cut(usize, bool),
}

fn key(row: &Row, is_upper: bool) -> Key {
    match row {
        Row::Item(item) => Key::Item(*item, is_upper),
        Row::Cut(cut) => Key::Cut(Arc::as_ptr(cut).addr(), is_upper),
    }
}

/// Why an inequality holds.
pub(super) enum Reason {
    /// These constraints and so many times its negation add up to a conflict.
    Sum(Vec<ConstraintId>, i32),
    /// Taking any option with a negative coefficient propagates enough to satisfy it.
    Conflicts,
}

/// Derives by contradiction that the terms add up to at least `least` if all conditions hold.
pub(super) fn derive_inequality(
    (terms, least): (&[(i128, u32)], i128),
    conditions: &[Literal],
    reason: Reason,
    log: &mut Log,
) -> ConstraintId {
    let formula = log.formula.clone();
    // One condition that fails makes up for whatever the terms lack.
    let lack = least - terms.iter().map(|&(times, _)| times.min(0)).sum::<i128>();
    log.text("pbc");
    terms.iter().for_each(|&(times, option)| _ = log.term(times, formula.taken(option)));
    conditions.iter().for_each(|&condition| _ = log.term(lack.max(1), !condition));
    let negation = log.text(" >=").number(least).begin_subproof();
    match reason {
        Reason::Sum(ids, times) => {
            log.sum(&ids.into_iter().map(|id| (id, Wide::ONE)).chain([(negation, times.into())]).collect::<Vec<_>>());
        }
        Reason::Conflicts => {
            terms.iter().filter(|term| term.0 < 0).for_each(|term| _ = log.rup([!formula.taken(term.1)]));
        }
    }
    log.end_subproof()
}

pub(super) struct DerivedRows {
    /// How many literals every path has before its first answer.
    conditions: usize,
    /// Once the rows of items are shortened: for each item, the options that are left, with their amounts.
    columns: Option<Lists<(u32, u32)>>,
    ids: FxHashMap<Key, ConstraintId>,
    /// For each length of the path, the rows that hold from there on. Holding a cut keeps its address from being reused.
    by_length: Vec<Vec<(Row, bool)>>,
}

impl DerivedRows {
    pub fn below(conditions: usize) -> Self {
        Self { conditions, columns: None, ids: FxHashMap::default(), by_length: Vec::new() }
    }

    /// From now on, leaves these options out of the rows of items. Unit propagation must rule them out.
    pub fn leave_out(&mut self, is_dropped: &[bool], log: &Log) {
        let matrix = &log.formula.matrix;
        let uses =
            matrix.entries().filter(|&(option, entry)| !is_dropped[option as usize] && entry.color() == NO_COLOR);
        let uses = uses.map(|(option, entry)| (entry.item, (option, entry.amount())));
        self.columns = Some(Lists::grouped(matrix.item_count(), uses));
    }

    /// The constraint for one limit of a row, at the node that `path` leads to.
    pub fn constraint(&mut self, row: &Row, is_upper: bool, path: &[Literal], log: &mut Log) -> ConstraintId {
        let mut needed = vec![(row, is_upper)];
        while let Some(&(row, is_upper)) = needed.last() {
            if self.known(row, is_upper, log).is_some() {
                needed.pop();
                continue;
            }
            let (sources, before) = (if let Row::Cut(cut) = row { cut.origin.rows() } else { &[] }, needed.len());
            let sources = sources.iter().map(|(row, is_upper)| (row, *is_upper));
            needed.extend(sources.filter(|&(row, is_upper)| self.known(row, is_upper, log).is_none()));
            if needed.len() == before {
                self.derive(row, is_upper, path, log);
            }
        }
        self.known(row, is_upper, log).expect("it was derived")
    }

    fn known(&self, row: &Row, is_upper: bool, log: &Log) -> Option<ConstraintId> {
        match row {
            Row::Item(item) if self.columns.is_none() => Some(bound_of(*item, is_upper, log)),
            _ => self.ids.get(&key(row, is_upper)).copied(),
        }
    }

    fn derive(&mut self, row: &Row, is_upper: bool, path: &[Literal], log: &mut Log) {
        let sign = if is_upper { -1 } else { 1 };
        let (terms, limit, depth, reason): (Vec<_>, i64, _, _) = match row {
            Row::Item(item) => {
                let uses = &self.columns.as_ref().expect("the rows are shortened")[*item];
                let terms = uses.iter().map(|&(option, amount)| (sign * i128::from(amount), option)).collect();
                let (bounds, whole) = (log.formula.matrix.bounds[*item as usize], bound_of(*item, is_upper, log));
                (terms, if is_upper { bounds.max } else { bounds.min }.into(), 0, Reason::Sum(vec![whole], 1))
            }
            Row::Cut(cut) => {
                let terms = cut.terms.iter().map(|term| (sign * i128::from(term.times), term.index)).collect();
                (terms, cut.limits[usize::from(is_upper)], cut.depth as usize, self.reason_for(cut, log))
            }
        };
        let length = self.conditions + depth;
        let id = derive_inequality((&terms, sign * i128::from(limit)), &path[..length], reason, log);
        self.ids.insert(key(row, is_upper), id);
        self.by_length.resize_with(self.by_length.len().max(length + 1), Vec::new);
        self.by_length[length].push((row.clone(), is_upper));
    }

    fn reason_for(&self, cut: &Cut, log: &Log) -> Reason {
        match &cut.origin {
            CutOrigin::Clique | CutOrigin::ColorEquation => Reason::Conflicts,
            CutOrigin::Halving(rows) => {
                Reason::Sum(rows.iter().filter_map(|(row, is_upper)| self.known(row, *is_upper, log)).collect(), 2)
            }
            CutOrigin::Knapsack => unreachable!("a certified search makes no such cut"),
        }
    }

    /// Forgets the rows that hold only on paths of at least this length, and returns their constraints.
    pub fn forget_from(&mut self, length: usize) -> Vec<ConstraintId> {
        let rows = self.by_length.drain(length.min(self.by_length.len())..).flatten();
        rows.filter_map(|(row, is_upper)| self.ids.remove(&key(&row, is_upper))).collect()
    }
}

fn bound_of(item: u32, is_upper: bool, log: &Log) -> ConstraintId {
    log.formula.bound(item, is_upper).expect("only a bound that exists has a multiplier")
}
