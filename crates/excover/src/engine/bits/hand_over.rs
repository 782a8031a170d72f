//! When to hand the rest of a level over to a [`Batch`].
//!
//! A batch pays only for a subtree that fills its rounds, and its rounds are the cheaper the fewer options are live at
//! its root. So the search hands over the lowest subtrees that are large enough, judging by the earlier siblings of
//! their roots and of their parents. Until a batch is finished, its level stands as it was and its solutions are not
//! counted: it can be dropped at any pause, and the rest of the search need not know of it.

use std::cmp::Reverse;

use super::Bits;
use super::frame::Frame;
use crate::bitset;
use crate::engine::batch::{Batch, SLOTS, Subproblem};

/// The fewest scans that are worth a batch. A smaller subtree would not fill two rounds of 512 nodes.
const LEAST_SCANS: u64 = 1000;
/// Children with more scans than this get batches of their own.
const LARGEST_CHILD: f32 = 20_000.0;
/// A batch is dropped past this many scans: no thread could share it, and no checkpoint would keep any of it.
const MOST_SCANS: u64 = 4_000_000;
/// About how many rounds at the start and the end of a batch have few nodes.
const THIN_ROUNDS: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Batching {
    #[default]
    Never,
    Sensibly,
    /// Wherever it is possible, whether it pays or not.
    Always,
}

/// The size of a subtree, and what it costs to search.
#[derive(Clone, Copy, Debug, Default)]
struct Work {
    scans: f32,
    ticks: f32,
}

/// What is known of the size of a level's children.
#[derive(Clone, Copy, Debug)]
pub(super) struct SizeEstimate {
    /// The engine's scans and ticks when the level was opened.
    since: (u64, u64),
    /// The size that the level's earlier siblings suggest for one of its children, or zero.
    prior: Work,
    /// A hand-over is next considered when the engine has made this many scans.
    pub review: u64,
}

impl SizeEstimate {
    fn per_child(&self, now: (u64, u64), tried: u32) -> Work {
        let share = 1.0 / (tried + u32::from(self.prior.scans > 0.0)).max(1) as f32;
        Work {
            scans: share * (self.prior.scans + (now.0 - self.since.0) as f32),
            ticks: share * (self.prior.ticks + (now.1 - self.since.1) as f32),
        }
    }
}

/// An engine's batch, and the state that decides when it is used.
#[derive(Clone, Debug, Default)]
pub(super) struct HandOver {
    /// Made when it is first needed.
    batch: Option<Box<Batch>>,
    subproblem: Subproblem,
    /// Whether the batch is at work on the deepest level.
    active: bool,
    pub listing: bool,
    least_scans: u64,
    /// What is expected of the node being entered, if anything.
    hint: Work,
    /// No batch is begun until there have been this many scans.
    rest_until: u64,
    /// The share of recent levels that branched on an item with room for several options, as a batch can't.
    loose_share: f32,
}

impl HandOver {
    pub fn new(batching: Batching) -> Self {
        let least_scans = match batching {
            Batching::Never => u64::MAX,
            Batching::Sensibly => LEAST_SCANS,
            Batching::Always => 0,
        };
        Self { least_scans, ..Self::default() }
    }

    #[inline(always)]
    pub fn drop_hint(&mut self) {
        self.hint = Work::default();
    }

    /// Drops the batch at work, and the hint.
    pub fn cancel(&mut self) {
        self.active = false;
        self.hint = Work::default();
    }

    pub fn forget(&mut self) {
        self.rest_until = 0;
        self.loose_share = 0.0;
    }

    /// The estimate for a level that is opened at these scans and ticks.
    #[inline(always)]
    pub fn estimate(&self, since: (u64, u64), degree: u32) -> SizeEstimate {
        let (hint, share) = (self.hint, 1.0 / degree as f32);
        let review = if hint.scans >= self.least_scans as f32 { 0 } else { since.0.saturating_add(self.least_scans) };
        SizeEstimate { since, prior: Work { scans: share * hint.scans, ticks: share * hint.ticks }, review }
    }
}

/// The id in the matrix of an option of `frame`.
fn id_of(option: usize, frame: &Frame, outers: &[Frame]) -> u32 {
    let inner = outers.iter().chain([frame]).rev().take(outers.len());
    inner.fold(option as u32, |option, frame| frame.outer[option as usize])
}

impl Bits {
    /// Notes the lane that a level of a problem with bounds branches on.
    #[inline(always)]
    pub(super) fn note_choice(&mut self, lane: usize) {
        let bounds = self.tables.matrix.bounds[self.frame.items[lane] as usize];
        let loose = bounds.min < bounds.max || self.frame.has_multiple && self.frame.extra[lane / 8].0[lane % 8] != 0;
        self.hand_over.loose_share += (f32::from(u8::from(loose)) - self.hand_over.loose_share) / 256.0;
    }

    /// Lets a batch work on the untried children of the deepest level, whose node is at `node`, until it ends or the
    /// ticks reach `until`. Returns false if it is better to enter the next child.
    #[inline(never)]
    pub(super) fn try_batch(&mut self, node: usize, until: u64) -> bool {
        if !self.hand_over.active && !self.begin_batch(node) {
            return false;
        }
        let (Some(batch), Some(level)) = (&mut self.hand_over.batch, self.path.levels.last_mut()) else { return false };
        let before = batch.scans;
        let fits = batch.run(self.tables.level, &mut self.tally, until, MOST_SCANS);
        self.scans += batch.scans - before;
        self.hand_over.active = fits && !batch.is_finished();
        if !fits {
            let scans = MOST_SCANS as f32 * (1 + level.tried) as f32;
            let (since, prior) = ((self.scans, self.tally.ticks), Work { scans, ticks: 100.0 * scans });
            level.own.estimate = SizeEstimate { since, prior, review: 0 };
        } else if batch.is_finished() && self.hand_over.listing && batch.solutions > 0 {
            level.own.estimate.review = u64::MAX;
            self.keep_useful(node);
        } else if batch.is_finished() {
            self.tally.solutions += batch.solutions;
            level.tried = level.limit;
            if self.strategy.rule.learns() {
                batch.failures().for_each(|(item, failures)| self.weights.failures[item as usize] += failures as f32);
                self.reweigh();
            }
        }
        true
    }

    fn begin_batch(&mut self, node: usize) -> bool {
        let (own, Some(level)) = (&mut self.hand_over, self.path.levels.last()) else { return false };
        let child = level.own.estimate.per_child((self.scans, self.tally.ticks), level.tried);
        let (left, always) = ((level.degree - level.tried) as f32, self.strategy.batching == Batching::Always);
        own.hint = child;
        let possible = !level.binary && level.limit == level.degree && child.scans <= LARGEST_CHILD;
        let apt = left * child.scans >= LEAST_SCANS as f32 && self.scans >= own.rest_until && own.loose_share < 0.2;
        if !possible || !apt && !always {
            return false;
        }
        // What the parent's other children cost is mostly what their batches did, so a tie must go to the batch.
        let otherwise = left * child.ticks * if level.tried == 0 { 1.5 } else { 1.0 };
        self.describe(node);
        let (own, matrix) = (&mut self.hand_over, &*self.tables.matrix);
        let entries = (own.subproblem.live.len() * (matrix.entry_count() / matrix.option_count() + 2)) as u64;
        self.tally.ticks += 300 + 6 * entries;
        let batch = own.batch.get_or_insert_with(|| Box::new(Batch::new(self.tables.batch_bytes)));
        let (loading, scans) = (1000 + 12 * entries, left * child.scans);
        let rounds = scans / SLOTS as f32 + THIN_ROUNDS;
        let cost = |(round, node): (u64, u64)| loading as f32 + rounds * round as f32 + scans * node as f32;
        if batch.plan(matrix, &own.subproblem).is_some_and(|ticks| always || cost(ticks) < otherwise) {
            self.tally.ticks += loading;
            batch.load(matrix, &own.subproblem, self.path.depth, own.listing);
            return true;
        }
        // To ask again at each child of a wide level would cost too much.
        if let Some(estimate) = self.path.levels.last_mut().map(|level| &mut level.own.estimate) {
            estimate.review = self.scans + (self.scans - estimate.since.0) / 2 + entries / 4;
        }
        false
    }

    /// Fills the batch's subproblem with what is left at the node of the deepest level.
    fn describe(&mut self, node: usize) {
        let (frame, Subproblem { live, taken, open }) = (&self.frame, &mut self.hand_over.subproblem);
        let (options, lanes) = frame.nodes[node..][..frame.words + frame.groups].split_at(frame.words);
        live.clear();
        live.extend(bitset::members(options).map(|option| id_of(option, frame, &self.outers)));
        for tried in self.path.levels.last().into_iter().flat_map(|level| self.path.banned_by(level)) {
            if let Ok(place) = live.binary_search(&tried) {
                live.remove(place);
            }
        }
        taken.clear();
        if self.bounded {
            taken.extend(self.path.taken().map(|option| option.0));
        }
        let items = bitset::members(lanes).map(|lane| frame.items[lane]);
        let weight = |item: u32| self.weights.of_items[item as usize] as f32;
        let lightest = items.clone().map(weight).fold(f32::MAX, f32::min);
        // The class nearest to each weight, where one class weighs 1.5 times the one below.
        let bounds = std::iter::successors(Some(1.22 * lightest), |bound| Some(1.5 * bound)).take(12);
        open.clear();
        open.extend(items.map(|item| (item, bounds.clone().take_while(|&bound| bound < weight(item)).count() as u8)));
        open.sort_unstable_by_key(|&(item, class)| (Reverse(class), item));
    }

    /// Drops the options that are in none of the batch's solutions. The search then lists those with hardly a dead end.
    fn keep_useful(&mut self, node: usize) {
        let (own, useless) = (&self.hand_over.batch, &mut self.hand_over.subproblem.live);
        let Some(batch) = own else { return };
        useless.clear();
        useless.extend(batch.useless());
        useless.sort_unstable();
        for place in 0..self.frame.words {
            for option in bitset::ones(self.frame.nodes[node + place], place) {
                if useless.binary_search(&id_of(option, &self.frame, &self.outers)).is_ok() {
                    bitset::remove(&mut self.frame.nodes[node..], option);
                }
            }
        }
        // Where solutions are so dense that most options stay, batches only add to the work.
        if batch.scans < 50 * batch.solutions {
            self.hand_over.rest_until = self.scans + 16 * batch.scans;
        }
    }
}
