//! When to pack a node into a frame of its own.
//!
//! Packing costs as much as dozens of scans, and pays only above a large enough subtree. How large a subtree will be
//! is not known, but it can be learnt from earlier ones with about as many live options.

use super::frame::{Frame, NARROW_WORDS, pack_ticks, padded_words, row_ticks, scan_ticks};

pub(crate) const KINDS: usize = 128;
const UNSEEN: f32 = -1.0;

#[derive(Clone, Debug)]
pub(super) struct Packing {
    /// For each kind of node, a running mean of the scans in its subtree.
    scans: [f32; KINDS],
}

impl Default for Packing {
    fn default() -> Self {
        Self { scans: [UNSEEN; KINDS] }
    }
}

/// Four kinds to each doubling of the live options.
#[inline(always)]
pub(crate) fn kind_of(options: usize) -> u8 {
    (((options.max(1) as f32).to_bits() >> 21) - (127 << 2)) as u8
}

impl Packing {
    /// Whether to pack a node of `frame`, and its kind if the size of its subtree bears on such decisions.
    #[inline(always)]
    pub fn advise(&self, frame: &Frame, options: usize, lanes: usize) -> (bool, Option<u8>) {
        let (words, blocks) = (padded_words(options), lanes.div_ceil(8));
        if 2 * words * blocks > frame.words * frame.blocks() && 2 * words > frame.words {
            return (false, None);
        }
        let tiles_per_block = frame.tiles.len() as f32 / frame.blocks().max(1) as f32;
        let tiles = if words <= NARROW_WORDS { words } else { words.min(tiles_per_block as usize + 1) } * blocks;
        // A wide frame skips the blocks that are closed.
        let scanned = if frame.words <= NARROW_WORDS { frame.blocks() } else { frame.blocks().min(blocks * 3 / 2) };
        let now = scan_ticks(scanned, (tiles_per_block * scanned as f32) as usize, frame.words) as f32;
        let then = scan_ticks(blocks, tiles, words) as f32;
        if now < 1.5 * then {
            return (false, None);
        }
        let kind = kind_of(options);
        let scans = match self.scans[usize::from(kind)] {
            UNSEEN => options as f32 / 8.0,
            scans => scans,
        };
        let rows = scans.min(options as f32) * row_ticks(frame.words) as f32;
        let cost = pack_ticks((lanes as f32 * tiles_per_block) as usize, lanes, options) as f32 + rows;
        (scans * (now - then) > cost, Some(kind))
    }

    #[inline(always)]
    pub fn learn(&mut self, kind: u8, scans: u64) {
        let mean = &mut self.scans[usize::from(kind)];
        *mean = if *mean == UNSEEN { scans as f32 } else { *mean + (scans as f32 - *mean) / 16.0 };
    }
}
