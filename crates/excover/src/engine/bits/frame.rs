//! A frame: a subproblem with its live options and open items renumbered from 0, so that their sets are short.
//!
//! Items lie in *lanes*, eight to a *block*. A *tile* holds one word of the options of a block's items, so that one
//! vector operation tests 64 options against 8 items, and no sum across a vector is ever needed.
//!
//! ```text
//!                 word 0      word 1
//!   block 0     [ tile 0 ]  [ tile 1 ]     items 0 to 7
//!   block 1     [ tile 2 ]  [ tile 3 ]     items 8 to 15
//! ```
//!
//! A *narrow* frame has 1, 2, 4 or 8 words and every tile. A *wide* one has more words, and only its tiles that are
//! not zero. Packing keeps the order of options and of items, so it never changes the search tree.

use std::ops::Range;

use fearless_simd::Simd;

use super::isa::{Isa, Lanes};
use super::tables::Tables;
use crate::bitset::{self, ones, words_for};
use crate::problem::matrix::{Lists, Matrix};

pub(super) const NARROW_WORDS: usize = 8;
/// Rows take space quadratic in the options. A frame with more than this makes each row anew when it is needed.
pub(super) const CACHED_OPTIONS: usize = 6000;
pub(super) const UNMADE: u32 = u32::MAX;

pub(super) fn padded_words(options: usize) -> usize {
    match words_for(options) {
        narrow @ ..=NARROW_WORDS => narrow.next_power_of_two(),
        wide => wide,
    }
}

/// Where the kept bits of one word of the outer frame's sets go.
#[derive(Clone, Copy, Debug, Default)]
struct PackedWord {
    mask: u64,
    from: u32,
    /// The place of its first bit in the packed set.
    offset: u32,
}

impl PackedWord {
    /// The kept bits of `word`: those for packed word `offset / 64`, and those that spill into the next.
    #[inline(always)]
    fn place(self, isa: Isa<impl Simd>, word: u64) -> (u64, u64) {
        let bits = isa.extract(word, self.mask);
        (bits << (self.offset % 64), bits >> 1 >> (63 - self.offset % 64))
    }
}

/// Lists how to pack a set down to the members of `kept`, and returns how many those are.
#[inline(always)]
fn plan_pieces(kept: &[u64], pieces: &mut Vec<PackedWord>) -> usize {
    pieces.resize(kept.len(), PackedWord::default());
    let (mut length, mut offset) = (0, 0);
    for (&mask, from) in kept.iter().zip(0..) {
        pieces[length] = PackedWord { mask, from, offset };
        length += usize::from(mask != 0);
        offset += mask.count_ones();
    }
    pieces.truncate(length);
    offset as usize
}

/// Packs `set` into `packed`.
#[inline(always)]
fn pack_set(isa: Isa<impl Simd>, pieces: &[PackedWord], set: &[u64], packed: &mut [u64]) {
    if let [only] = packed {
        *only = 0;
        for piece in pieces {
            *only |= piece.place(isa, set[piece.from as usize]).0;
        }
        return;
    }
    // Padding is never live, so words past the last piece may hold anything.
    let mut word = 0;
    let mut at = 0;
    for piece in pieces {
        let (low, high) = piece.place(isa, set[piece.from as usize]);
        packed[at] = word | low;
        let next = (piece.offset + piece.mask.count_ones()) as usize / 64;
        word = std::hint::select_unpredictable(next > at, high, word | low);
        at = next;
    }
    if let Some(last) = packed.get_mut(at) {
        *last = word;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    pub options: usize,
    /// The length of a set of options.
    pub words: usize,
    /// The length of a set of lanes.
    pub groups: usize,
    pub tiles: Vec<Lanes>,
    /// The word of each tile, and the first tile of each block.
    pub tile_words: Vec<u32>,
    block_starts: Vec<u32>,
    /// For each lane, its item.
    pub items: Vec<u32>,
    /// For each lane, what its options are multiplied by when choosing an item. There is one for each block.
    pub weights: Vec<Lanes>,
    /// For each lane, how many options it needs beyond one, as a signed number. Only kept if `has_multiple`.
    pub extra: Vec<Lanes>,
    /// The lanes that needed several options when the frame was made.
    pub multiple: Vec<u64>,
    pub has_multiple: bool,
    /// For each option, the options that conflict with it, itself included, and then the lanes it helps to satisfy.
    /// After those, for each capped item, its options. A row is made on first use.
    pub rows: Vec<u64>,
    /// From one row to the next: zero if rows are not kept.
    pub row_step: usize,
    /// For each row, its option's id in the matrix, or `UNMADE`.
    pub ids: Vec<u32>,
    /// For each option, its number in the outer frame.
    pub outer: Vec<u32>,
    option_pieces: Vec<PackedWord>,
    lane_pieces: Vec<PackedWord>,
    /// The nodes from this frame's first down to the current one: live options, open lanes, and options to try.
    pub nodes: Vec<u64>,
    /// How many levels the outer frames have.
    pub base: usize,
}

/// Buffers for packing, which are kept only to save allocations.
#[derive(Clone, Debug, Default)]
pub(super) struct PackScratch {
    pieces: Vec<PackedWord>,
    block: Vec<Lanes>,
}

impl Frame {
    /// The frame of the whole matrix, without weights, rows or nodes.
    pub fn top(matrix: &Matrix, lane_items: &[u32], option_lanes: &Lists<u32>) -> Self {
        let mut frame = Self::default();
        frame.set_shape(matrix.option_count(), lane_items.len());
        frame.items = lane_items.to_vec();
        let pairs =
            option_lanes.iter().zip(0..).flat_map(|(lanes, option)| lanes.iter().map(move |&lane| (lane, option)));
        let columns: Lists<u32> = Lists::grouped(lane_items.len(), pairs);
        let mut block = vec![Lanes::default(); frame.words];
        for first in (0..lane_items.len()).step_by(8) {
            for lane in first..lane_items.len().min(first + 8) {
                for &option in &columns[lane as u32] {
                    block[option as usize / 64].0[lane % 8] |= 1 << (option % 64);
                }
            }
            frame.push_block(&mut block);
        }
        frame
    }

    fn set_shape(&mut self, options: usize, lanes: usize) {
        self.options = options;
        self.words = padded_words(options);
        self.groups = words_for(lanes).max(1);
        self.tiles.clear();
        self.tile_words.clear();
        self.block_starts.clear();
        self.block_starts.push(0);
    }

    /// Adds a block's tiles, and leaves them zero.
    #[inline(always)]
    fn push_block(&mut self, block: &mut [Lanes]) {
        for (tile, word) in block[..self.words].iter_mut().zip(0..) {
            if self.words <= NARROW_WORDS || !bitset::is_empty(&tile.0) {
                self.tiles.push(std::mem::take(tile));
                self.tile_words.push(word);
            }
        }
        self.block_starts.push(self.tiles.len() as u32);
    }

    /// Makes room for rows, none of them made, and for a first node.
    pub fn prepare(&mut self, caps: usize, keep_rows: bool) {
        let length = self.words + self.groups;
        self.row_step = if keep_rows && self.options <= CACHED_OPTIONS { length } else { 0 };
        let needed = (self.options + caps) * self.row_step + length;
        if self.rows.len() < needed {
            // Fresh zeros cost nothing until they are touched.
            self.rows = vec![0; needed.max(2 * self.rows.len())];
        }
        self.ids.clear();
        self.ids.resize(self.options + caps, UNMADE);
        if self.nodes.len() < 2 * self.node_length() {
            self.nodes.resize(2 * self.node_length(), 0);
        }
    }

    /// Makes room for nodes of this many words in all, and a quarter more. To double would waste too much of the
    /// budget where the stack is the largest thing that the search keeps.
    #[cold]
    pub fn grow_nodes(&mut self, words: usize) {
        let length = words + words / 4;
        self.nodes.reserve_exact(length - self.nodes.len());
        self.nodes.resize(length, 0);
    }

    #[inline(always)]
    pub fn node_length(&self) -> usize {
        2 * self.words + self.groups
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.block_starts.len() - 1
    }

    #[inline(always)]
    pub fn block(&self, block: usize) -> Range<usize> {
        self.block_starts[block] as usize..self.block_starts[block + 1] as usize
    }

    /// About what it costs to look at every item once, in ticks.
    #[inline(always)]
    pub fn scan_ticks(&self) -> u64 {
        scan_ticks(self.blocks(), self.tiles.len(), self.words)
    }

    /// Sets each lane's weight from its item's.
    pub fn weigh(&mut self, weights: &[u32]) {
        self.weights.resize(self.blocks(), Lanes::default());
        for (block, items) in self.weights.iter_mut().zip(self.items.chunks(8)) {
            block.0.iter_mut().zip(items).for_each(|(weight, &item)| *weight = weights[item as usize].into());
        }
    }

    /// Sets how many options each lane needs beyond one.
    pub fn set_extra(&mut self, extra: impl Iterator<Item = u64>) {
        self.extra.resize(self.blocks(), Lanes::default());
        self.multiple.clear();
        self.multiple.resize(self.groups, 0);
        for (lane, extra) in extra.enumerate() {
            self.extra[lane / 8].0[lane % 8] = extra;
            self.multiple[lane / 64] |= u64::from(extra as i64 > 0) << (lane % 64);
        }
        self.has_multiple = !bitset::is_empty(&self.multiple);
    }

    /// Becomes the frame of a node of `outer`, with that node as its first. Returns the ticks it took.
    #[inline(always)]
    pub fn pack(
        &mut self,
        isa: Isa<impl Simd>,
        outer: &Self,
        node: usize,
        caps: usize,
        scratch: &mut PackScratch,
    ) -> u64 {
        let (live, rest) = outer.nodes[node..].split_at(outer.words);
        let open = &rest[..outer.groups];
        let options = plan_pieces(live, &mut self.option_pieces);
        let lanes = plan_pieces(open, &mut self.lane_pieces);
        self.set_shape(options, lanes);
        self.outer.clear();
        self.outer.reserve(options);
        scratch.pieces.clear();
        scratch.pieces.resize(outer.words, PackedWord::default());
        for &piece in &self.option_pieces {
            scratch.pieces[piece.from as usize] = piece;
            let mut members = ones(piece.mask, piece.from as usize);
            self.outer.extend((0..piece.mask.count_ones()).map(|_| members.next().unwrap_or(0) as u32));
        }
        if scratch.block.len() <= self.words {
            scratch.block.resize(self.words + 1, Lanes::default());
        }
        self.items.clear();
        self.weights.resize(lanes.div_ceil(8), Lanes::default());
        let mut steps = 0;
        for (group, &word) in open.iter().enumerate() {
            for from in ones(word, group) {
                let to = self.items.len();
                self.items.push(outer.items[from]);
                self.weights[to / 8].0[to % 8] = outer.weights[from / 8].0[from % 8];
                steps += self.pack_lane(isa, outer, from, to % 8, scratch);
                if to % 8 == 7 || to + 1 == lanes {
                    self.push_block(&mut scratch.block);
                }
            }
        }
        self.has_multiple = false;
        if outer.has_multiple {
            self.set_extra(bitset::members(open).map(|lane| outer.extra[lane / 8].0[lane % 8]));
        }
        self.prepare(caps, true);
        bitset::fill_first(&mut self.nodes[..self.words], options);
        bitset::fill_first(&mut self.nodes[self.words..][..self.groups], lanes);
        pack_ticks(steps, lanes, options) + (caps / 8) as u64
    }

    /// Packs the options of the outer frame's lane `from` into the block being made. Returns how many words that took.
    #[inline(always)]
    fn pack_lane(&self, isa: Isa<impl Simd>, outer: &Self, from: usize, to: usize, scratch: &mut PackScratch) -> usize {
        let span = outer.block(from / 8);
        let tiles = &outer.tiles[span.clone()];
        if outer.words > NARROW_WORDS {
            for (tile, &word) in tiles.iter().zip(&outer.tile_words[span]) {
                let piece = scratch.pieces[word as usize];
                let (low, high) = piece.place(isa, tile.0[from % 8]);
                scratch.block[piece.offset as usize / 64].0[to] |= low;
                scratch.block[piece.offset as usize / 64 + 1].0[to] |= high;
            }
        } else if self.words == 1 {
            let mut word = 0;
            for (tile, piece) in tiles.iter().zip(&scratch.pieces) {
                word |= piece.place(isa, tile.0[from % 8]).0;
            }
            scratch.block[0].0[to] = word;
        } else {
            for (tile, piece) in tiles.iter().zip(&scratch.pieces) {
                let (low, high) = piece.place(isa, tile.0[from % 8]);
                scratch.block[piece.offset as usize / 64].0[to] |= low;
                scratch.block[piece.offset as usize / 64 + 1].0[to] |= high;
            }
        }
        tiles.len()
    }

    /// Makes a row, from the outer frames' or from the tables, and returns its option's id. It calls itself once for
    /// each outer frame, and those are few, since each costs at least half as much again to scan as the next.
    #[inline(always)]
    pub fn make_row(
        &mut self,
        isa: Isa<impl Simd>,
        index: usize,
        outers: &mut [Self],
        tables: &Tables,
        ticks: &mut u64,
    ) -> u32 {
        isa.call(
            #[inline(always)]
            || {
                let row = &mut self.rows[index * self.row_step..][..self.words + self.groups];
                let id = if let [farther @ .., outer] = outers {
                    let row_of_cap = || outer.options + index - self.options;
                    let from = self.outer.get(index).map_or_else(row_of_cap, |&from| from as usize);
                    let id = match outer.ids[from] {
                        UNMADE => outer.make_row(isa, from, farther, tables, ticks),
                        id => id,
                    };
                    let (conflicts, lanes) = outer.rows[from * outer.row_step..].split_at(outer.words);
                    pack_set(isa, &self.option_pieces, conflicts, &mut row[..self.words]);
                    pack_set(isa, &self.lane_pieces, lanes, &mut row[self.words..]);
                    *ticks += row_ticks(self.option_pieces.len());
                    id
                } else {
                    tables.write_row(index, row);
                    // Kept rows of the top frame outlive a search, so a charge for them would tell searches apart.
                    *ticks += if self.row_step == 0 { 2 * self.words as u64 } else { 0 };
                    index as u32
                };
                if self.row_step > 0 {
                    self.ids[index] = id;
                }
                id
            },
        )
    }
}

#[inline(always)]
pub(super) fn scan_ticks(blocks: usize, tiles: usize, words: usize) -> u64 {
    (if words <= NARROW_WORDS { 4 * blocks + tiles + tiles / 4 } else { 12 * blocks + 2 * tiles + words / 2 }) as u64
}

#[inline(always)]
pub(super) fn pack_ticks(steps: usize, lanes: usize, options: usize) -> u64 {
    (300 + 4 * steps + 15 * lanes + 3 * options) as u64
}

#[inline(always)]
pub(super) fn row_ticks(pieces: usize) -> u64 {
    (60 + 4 * pieces) as u64
}
