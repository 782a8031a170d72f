//! What all bits engines for one matrix share: for each kind of use of an item, the options that it rules out.

use std::sync::Arc;

use fearless_simd::Level;
use rustc_hash::FxHashMap;

use super::frame::{CACHED_OPTIONS, Frame, padded_words};
use super::isa::LANE_BITS;
use super::{Batching, Strategy};
use crate::Settings;
use crate::bitset;
use crate::problem::matrix::{Bounds, Entry, Lists, Matrix, NO_COLOR};

/// The most that the tables may take. Past it, dancing links are the better choice anyway.
const MAX_BYTES: u64 = 256 << 20;
/// Keeps scores within 64 bits.
const MAX_OPTIONS: usize = 1 << 24;
const NONE: u32 = u32::MAX;

/// Why a matrix gets no tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unsuitable {
    #[error("the problem is too large for bitsets, whose tables may take {} MB", MAX_BYTES >> 20)]
    ForBitsets,
    #[error("the tables and one engine do not fit in the memory allowed")]
    ForMemory,
    #[error("bitsets count each use of an item once, and the problem has amounts")]
    Amounts,
}

#[derive(Debug)]
pub(crate) struct Tables {
    pub matrix: Arc<Matrix>,
    /// The vector instructions that engines use.
    pub(super) level: Level,
    /// The length of a set of options.
    pub words: usize,
    /// Sets of options: first those of each capped item, then those that some use of an item rules out.
    masks: Vec<u64>,
    /// For each option, the masks that it rules out.
    option_masks: Lists<u32>,
    /// For each option, the lanes of the items that it helps to satisfy.
    option_lanes: Lists<u32>,
    /// For each option, its capped items: those that can take several options, but not all they have.
    pub(super) option_caps: Lists<u32>,
    /// For each capped item, its upper bound.
    pub(super) caps: Vec<u32>,
    /// For each lane, its item. Only items with a lower bound have a lane.
    pub(super) lane_items: Vec<u32>,
    /// The options that are live at the root.
    pub(super) live: Vec<u64>,
    /// Whether some item can be given more than one option.
    pub(super) bounded: bool,
    /// Whether each option has an item that is covered exactly once, as a batch needs.
    batchable: bool,
    /// The bytes that one engine's batch may take.
    pub(super) batch_bytes: usize,
    /// No path of the search has more levels.
    pub deepest: u64,
    /// The frame of the whole problem.
    pub(super) top: Frame,
}

impl Tables {
    /// Builds the tables, or says why the matrix is too large for them.
    pub fn new(matrix: Arc<Matrix>, settings: &Settings) -> Result<Self, Unsuitable> {
        if matrix.has_amounts() {
            return Err(Unsuitable::Amounts);
        }
        let (sizes, words) = (matrix.sizes(), padded_words(matrix.option_count()));
        let mask_bytes = |masks: usize| masks as u64 * words as u64 * 8;
        let fits = |masks: usize| {
            let numbered = matrix.option_count() <= MAX_OPTIONS && matrix.item_count() >> LANE_BITS == 0;
            if numbered && mask_bytes(masks) <= MAX_BYTES { Ok(()) } else { Err(Unsuitable::ForBitsets) }
        };
        fits(matrix.item_count())?;
        let (items, bounds) = (0..matrix.item_count() as u32, |item: u32| matrix.bounds[item as usize]);
        let number = |chosen: &[u32]| {
            let mut numbers = vec![NONE; matrix.item_count()];
            chosen.iter().zip(0..).for_each(|(&item, number)| numbers[item as usize] = number);
            numbers
        };
        let lane_items: Vec<u32> = items.clone().filter(|&item| bounds(item).min > 0).collect();
        let binding = items.filter(|&item| bounds(item).max < sizes[item as usize]);
        let (mut masked, exclusive): (Vec<u32>, Vec<u32>) = binding.partition(|&item| bounds(item).max > 1);
        let caps: Vec<u32> = masked.iter().map(|&item| bounds(item).max).collect();
        masked.extend(exclusive);
        let (lane_of, mask_of) = (number(&lane_items), number(&masked));

        // A coloured use rules out its item's options but for those of that colour.
        let mut color_masks: FxHashMap<_, u32> = FxHashMap::default();
        let (mut option_masks, mut option_lanes, mut option_caps) =
            (Lists::default(), Lists::default(), Lists::default());
        for entries in matrix.options.iter() {
            let masks =
                entries.iter().map(|entry| (entry, mask_of[entry.item as usize])).filter(|&(_, mask)| mask != NONE);
            option_caps.push(masks.clone().map(|(_, mask)| mask).filter(|&mask| (mask as usize) < caps.len()));
            option_masks.push(masks.filter(|&(_, mask)| mask as usize >= caps.len()).map(|(&entry, mask)| {
                let next = (masked.len() + color_masks.len()) as u32;
                if entry.color() == NO_COLOR { mask } else { *color_masks.entry(entry).or_insert(next) }
            }));
            option_lanes.push(entries.iter().map(|entry| lane_of[entry.item as usize]).filter(|&lane| lane != NONE));
        }
        fits(masked.len() + color_masks.len())?;
        if mask_bytes(masked.len() + color_masks.len()) > settings.engine_memory() as u64 {
            return Err(Unsuitable::ForMemory);
        }
        let mut masks = vec![0; (masked.len() + color_masks.len()) * words];
        let mut live = vec![0; words];
        bitset::fill_first(&mut live, matrix.option_count());
        matrix.entries().for_each(|(option, entry)| {
            if mask_of[entry.item as usize] != NONE {
                bitset::insert(&mut masks[mask_of[entry.item as usize] as usize * words..], option as usize);
            }
            if matrix.bounds[entry.item as usize].max == 0 {
                bitset::remove(&mut live, option as usize);
            }
        });
        for (entry, &mask) in &color_masks {
            let whole = mask_of[entry.item as usize] as usize * words;
            masks.copy_within(whole..whole + words, mask as usize * words);
        }
        for (own, option) in option_masks.iter().zip(0..) {
            for &mask in own.iter().filter(|&&mask| mask as usize >= masked.len()) {
                bitset::remove(&mut masks[mask as usize * words..], option);
            }
        }
        let top = Frame::top(&matrix, &lane_items, &option_lanes);
        let bounded = matrix.bounds.iter().any(|bounds| bounds.max > 1);
        let is_exact = |entry: &Entry| matrix.bounds[entry.item as usize] == Bounds::ONCE;
        let batchable = matrix.options.iter().all(|entries| entries.iter().any(is_exact));
        let tables = Self {
            deepest: deepest_path(&matrix, &sizes),
            // Batches share a quarter of the memory: one for each thread, and those of two rules that were tried.
            batch_bytes: settings.firm_memory() / 4 / (settings.usable_threads() + 2),
            matrix,
            level: crate::vectors::level(settings.vectors),
            words,
            masks,
            option_masks,
            option_lanes,
            option_caps,
            caps,
            lane_items,
            live,
            bounded,
            batchable,
            top,
        };
        if tables.bytes().saturating_add(tables.engine_bytes()) > settings.engine_memory() {
            return Err(Unsuitable::ForMemory);
        }
        Ok(tables)
    }

    /// The strategy's batching, or `Never` if this matrix allows no batches.
    pub fn batching(&self, strategy: Strategy) -> Batching {
        if self.batchable { strategy.batching } else { Batching::Never }
    }

    /// About what it costs to look at every item once, in ticks.
    pub fn scan_ticks(&self) -> u64 {
        self.top.scan_ticks()
    }

    /// About what it cost to build these tables, in ticks.
    pub fn build_ticks(&self) -> u64 {
        30 * self.matrix.size() + 4 * self.masks.len() as u64 + 20 * self.top.tiles.len() as u64
    }

    /// About the memory that the tables take.
    pub fn bytes(&self) -> usize {
        8 * self.masks.len() + 64 * self.top.tiles.len() + 8 * self.matrix.size() as usize
    }

    /// About the most that one engine takes, apart from its batch: its frames' tiles and rows, and a node for each level.
    pub fn engine_bytes(&self) -> usize {
        let rows = self.matrix.option_count().min(CACHED_OPTIONS);
        let frames = 128 * self.top.tiles.len() + 2 * rows * rows / 8 + 16 * self.matrix.size() as usize;
        // The stack of nodes grows by a quarter at a time.
        let nodes = self.deepest * 10 * self.top.node_length() as u64;
        (frames as u64 + nodes).try_into().unwrap_or(usize::MAX)
    }

    /// The words of a position: its sets, and its counters if there are bounds.
    pub fn position_length(&self) -> usize {
        self.words + self.top.groups + if self.bounded { self.caps.len() + self.lane_items.len() } else { 0 }
    }

    /// Whether to keep the top frame's rows. Where there are many, and each is the union of a few masks, touching
    /// the memory to keep them costs more than making them again.
    pub(super) fn should_cache_rows(&self) -> bool {
        self.option_masks.len() <= 1500 || self.option_masks.values().len() > 12 * self.option_masks.len()
    }

    #[inline(always)]
    pub(super) fn mask(&self, mask: usize) -> &[u64] {
        &self.masks[mask * self.words..][..self.words]
    }

    /// Writes a row of the top frame: see [`Frame::rows`].
    #[inline(always)]
    pub(super) fn write_row(&self, index: usize, row: &mut [u64]) {
        row.fill(0);
        let (conflicts, lanes) = row.split_at_mut(self.words);
        if let Some(cap) = index.checked_sub(self.matrix.option_count()) {
            return conflicts.copy_from_slice(self.mask(cap));
        }
        for &mask in &self.option_masks[index as u32] {
            bitset::unite(conflicts, self.mask(mask as usize));
        }
        bitset::insert(conflicts, index);
        for &lane in &self.option_lanes[index as u32] {
            bitset::insert(lanes, lane as usize);
        }
    }
}

/// The most levels on a path. A level either takes an option for an item that needs one, or, once no item does,
/// decides an option that may still be added.
fn deepest_path(matrix: &Matrix, sizes: &[u32]) -> u64 {
    let bounds = |entry: &Entry| matrix.bounds[entry.item as usize];
    let tight_items = |entries: &[Entry]| entries.iter().map(bounds).filter(|own| own.is_tight()).count() as u64;
    let (mut needs, mut tight_needs) = (0, 0);
    for (bounds, &size) in matrix.bounds.iter().zip(sizes) {
        needs += u64::from(bounds.min.min(size));
        tight_needs += u64::from(if bounds.is_tight() { bounds.min.min(size) } else { 0 });
    }
    let levels = match matrix.options.iter().map(tight_items).min() {
        Some(fewest @ 1..) => tight_needs / fewest,
        _ => needs + matrix.options.iter().filter(|entries| tight_items(entries) == 0).count() as u64,
    };
    levels.min(matrix.option_count() as u64)
}
