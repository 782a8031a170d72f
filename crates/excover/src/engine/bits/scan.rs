//! Looking at all open items of a node at once.
//!
//! `W` and `G` are the lengths of a set of options and of a set of lanes, or 0 where they are known only at run time.

use fearless_simd::Simd;

use super::frame::Frame;
use super::isa::{Isa, LANE_BITS, Lanes};

/// What a scan found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScanResult {
    /// This lane has too few options.
    Dead(usize),
    /// Some lanes have no option to spare.
    Forced,
    /// Every open lane has a choice.
    Free,
}

/// A node: its frame, live options and open lanes.
#[derive(Clone, Copy)]
pub(super) struct View<'a, const W: usize, const G: usize> {
    frame: &'a Frame,
    pub live: &'a [u64],
    pub open: &'a [u64],
}

/// The length `N`, or `dynamic` if that is 0.
#[inline(always)]
pub(super) fn length<const N: usize>(dynamic: usize) -> usize {
    if N == 0 { dynamic } else { N }
}

/// Evaluates `$body` with `$tiles` bound to the tiles of a block of `$view`, each with its live word.
macro_rules! with_tiles {
    ($view:expr, $block:expr, $tiles:ident => $body:expr) => {
        if W == 0 {
            let span = $view.frame.block($block);
            let live = $view.frame.tile_words[span.clone()].iter().map(|&word| $view.live[word as usize]);
            let $tiles = $view.frame.tiles[span].iter().zip(live);
            $body
        } else {
            let $tiles = $view.frame.tiles[$block * W..][..W].iter().zip($view.live[..W].iter().copied());
            $body
        }
    };
}

impl<'a, const W: usize, const G: usize> View<'a, W, G> {
    #[inline(always)]
    pub fn new(frame: &'a Frame, node: usize) -> Self {
        let (words, groups) = (length::<W>(frame.words), length::<G>(frame.groups));
        let (live, open) = frame.nodes[node..][..words + groups].split_at(words);
        Self { frame, live, open }
    }

    #[inline(always)]
    fn open_in(self, block: usize) -> u8 {
        (self.open[if G == 1 { 0 } else { block / 8 }] >> (block % 8 * 8)) as u8
    }

    /// Finds a dead lane, or else writes the forced lanes. Adds what a wide frame cost to `ticks`.
    #[inline(always)]
    pub fn scan(self, isa: Isa<impl Simd>, counts: &mut [Lanes], forced: &mut [u64], ticks: &mut u64) -> ScanResult {
        let blocks = self.frame.blocks();
        let counts = &mut counts[..blocks];
        let mut any_forced = 0;
        for (group, (&open, forced)) in self.open.iter().zip(forced).enumerate() {
            let (mut dead, mut low) = (0, 0);
            let first = 8 * group;
            for (block, counts) in (first..).zip(&mut counts[first.min(blocks)..blocks.min(first + 8)]) {
                if W == 0 {
                    if self.open_in(block) == 0 {
                        continue;
                    }
                    *ticks += 12 + 2 * self.frame.block(block).len() as u64;
                }
                let (none, few) = if self.frame.has_multiple {
                    with_tiles!(self, block, tiles => isa.count(tiles, &self.frame.extra[block], counts));
                    (isa.at_most(counts, 0), isa.at_most(counts, 1))
                } else {
                    with_tiles!(self, block, tiles => isa.scarce(tiles, counts))
                };
                dead |= u64::from(none) << (block % 8 * 8);
                low |= u64::from(few) << (block % 8 * 8);
                if W == 0 && dead & open != 0 {
                    break;
                }
            }
            if dead & open != 0 {
                return ScanResult::Dead(64 * group + (dead & open).trailing_zeros() as usize);
            }
            *forced = low & open;
            any_forced |= *forced;
        }
        if any_forced == 0 { ScanResult::Free } else { ScanResult::Forced }
    }

    /// After a scan that found the node free: makes `counts` hold each open lane's degree.
    #[inline(always)]
    pub fn finish_counts<S: Simd>(self, isa: Isa<S>, counts: &mut [Lanes]) {
        if Isa::<S>::SCARCE_COUNTS || self.frame.has_multiple {
            return;
        }
        for (block, counts) in counts[..self.frame.blocks()].iter_mut().enumerate() {
            if W > 0 || self.open_in(block) != 0 {
                with_tiles!(self, block, tiles => isa.count(tiles, &Lanes::default(), counts));
            }
        }
    }

    /// The first open lane whose degree times its weight is least, if any is open.
    #[inline(always)]
    pub fn best(self, isa: Isa<impl Simd>, counts: &[Lanes]) -> Option<usize> {
        if crate::bitset::is_empty(self.open) {
            return None;
        }
        let blocks = counts.iter().zip(&self.frame.weights).enumerate();
        let score = isa.least(blocks.map(|(block, (counts, weights))| (counts, weights, self.open_in(block))));
        Some(score as usize % (1 << LANE_BITS))
    }

    /// The open lanes of one group whose degree is at most `limit`.
    #[inline(always)]
    pub fn small(self, isa: Isa<impl Simd>, counts: &[Lanes], group: usize, limit: u64) -> u64 {
        let mut small = 0;
        for (block, counts) in counts[..self.frame.blocks()].iter().skip(8 * group).take(8).enumerate() {
            small |= u64::from(isa.at_most(counts, limit)) << (8 * block);
        }
        small & self.open[group]
    }

    /// The first live option of a lane.
    #[inline(always)]
    pub fn first_option(self, lane: usize) -> Option<usize> {
        if W > 0 {
            let tiles = &self.frame.tiles[lane / 8 * W..][..W];
            return first_of::<W>(|word| tiles[word].0[lane % 8] & self.live[word]);
        }
        for tile in self.frame.block(lane / 8) {
            let word = self.frame.tile_words[tile] as usize;
            let options = self.frame.tiles[tile].0[lane % 8] & self.live[word];
            if options != 0 {
                return Some(64 * word + options.trailing_zeros() as usize);
            }
        }
        None
    }
}

/// The first member of a set of `W` words, found without a branch that depends on them.
#[inline(always)]
pub(super) fn first_of<const W: usize>(word_at: impl Fn(usize) -> u64) -> Option<usize> {
    let mut first = 64 * W;
    for index in (0..W).rev() {
        let word = word_at(index);
        first = std::hint::select_unpredictable(word != 0, 64 * index + word.trailing_zeros() as usize, first);
    }
    (first < 64 * W).then_some(first)
}

/// Writes the live options of a lane as the node's options to try.
#[inline(always)]
pub(super) fn gather<const W: usize, const G: usize>(frame: &mut Frame, node: usize, lane: usize) {
    let (words, groups) = (length::<W>(frame.words), length::<G>(frame.groups));
    let span = if W == 0 { frame.block(lane / 8) } else { lane / 8 * W..lane / 8 * W + W };
    let (live, rest) = frame.nodes[node..][..2 * words + groups].split_at_mut(words);
    let (options, tiles) = (&mut rest[groups..], &frame.tiles[span.clone()]);
    if W == 0 {
        options.fill(0);
        for (tile, &word) in tiles.iter().zip(&frame.tile_words[span]) {
            options[word as usize] = tile.0[lane % 8] & live[word as usize];
        }
    } else {
        for word in 0..W {
            options[word] = tiles[word].0[lane % 8] & live[word];
        }
    }
}
