//! From the lanes picked to lists of moves, with no branch that depends on one bit.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x4, u32x16};

use super::round::{Round, each_union};
use super::rules::Rules;
use super::slice::{SLOTS, Slice, WORDS};
use crate::vectors::{store_chosen_of_four, unrolled};

/// A slice is taken apart in this many pieces of 32 bits.
const PIECES: usize = 2 * WORDS;
/// The slot of each piece's lowest bit.
const FIRST_SLOTS: [u32; PIECES] = if cfg!(target_endian = "little") {
    [0, 256, 1, 257, 2, 258, 3, 259, 4, 260, 5, 261, 6, 262, 7, 263]
} else {
    [256, 0, 257, 1, 258, 2, 259, 3, 260, 4, 261, 5, 262, 6, 263, 7]
};

/// An option to take, and the slot of the node that takes it.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub option: usize,
    pub slot: usize,
}

/// Moves, each as `SLOTS * option + slot`.
#[derive(Clone, Debug, Default)]
pub(super) struct Moves {
    codes: Vec<u32>,
    length: usize,
}

impl Moves {
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Move> {
        self.codes[..self.length]
            .iter()
            .map(|&code| Move { option: code as usize / SLOTS, slot: code as usize % SLOTS })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Mover {
    /// The first `length` are the options that some node takes, and those nodes.
    options: Vec<u32>,
    takers: Vec<Slice>,
    length: usize,
    /// The pieces that have bits left, and the move of each one's lowest bit.
    pieces: Vec<u32>,
    firsts: Vec<u32>,
}

impl Mover {
    /// Finds the live options of the lanes that the round has picked.
    #[inline(always)]
    pub fn choose<S: Simd>(&mut self, simd: S, rules: &Rules, round: &Round) {
        grow(&mut self.options, rules.ids.len() + 1);
        grow(&mut self.takers, rules.ids.len() + 1);
        let (options, takers, live, mut length) = (&mut self.options[..], &mut self.takers[..], &round.live[..], 0);
        each_union(
            simd,
            rules,
            &round.picked,
            true,
            #[inline(always)]
            |option, picked| {
                let taking = picked & live[option].get(simd);
                options[length] = option as u32;
                takers[length].set(taking);
                let (low, high) = taking.split();
                length += usize::from(!(low | high).simd_eq(0).all_true());
            },
        );
        self.length = length;
    }

    /// Lists the moves chosen in the slots `among`.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S, among: Slice, moves: &mut Moves) {
        let length = self.length;
        grow(&mut self.pieces, PIECES * (length + 1));
        grow(&mut self.firsts, PIECES * (length + 1));
        let (pieces, firsts, mut left) = (&mut self.pieces[..], &mut self.firsts[..], 0);
        let (among, first_slots) = (among.get(simd), u32x16::load_array(simd, FIRST_SLOTS));
        for (&option, takers) in self.options[..length].iter().zip(&self.takers) {
            keep((takers.get(simd) & among).bitcast(), first_slots + option * SLOTS as u32, pieces, firsts, &mut left);
        }
        // Each pass takes the lowest bit from every piece that still has one.
        moves.length = 0;
        while left > 0 {
            grow(&mut moves.codes, moves.length + left + PIECES);
            pieces[left..][..PIECES].fill(0);
            let (codes, mut kept) = (&mut moves.codes[moves.length..], 0);
            for place in (0..left).step_by(PIECES) {
                let piece = u32x16::from_slice(simd, &pieces[place..place + PIECES]);
                let first = u32x16::from_slice(simd, &firsts[place..place + PIECES]);
                let rest = piece & (piece - 1);
                // A power of two as a float has its logarithm in the exponent.
                let power: f32x16<S> = (piece ^ rest).bitcast::<i32x16<S>>().to_float();
                let bit = (power.bitcast::<u32x16<S>>() >> 23 & 0xff) - 127;
                (first + (bit << WORDS.ilog2())).store_slice(&mut codes[place..place + PIECES]);
                keep(rest, first, pieces, firsts, &mut kept);
            }
            moves.length += left;
            left = kept;
        }
    }
}

/// Appends the pieces that are not zero, and their moves, to the lists of this length.
#[inline(always)]
fn keep<S: Simd>(piece: u32x16<S>, first: u32x16<S>, pieces: &mut [u32], firsts: &mut [u32], length: &mut usize) {
    let (piece, first) = (piece.split(), first.split());
    if S::u32s::LEN == 4 {
        let ((a, b), (c, d), (w, x), (y, z)) = (piece.0.split(), piece.1.split(), first.0.split(), first.1.split());
        unrolled!((piece, first) in [(a, w), (b, x), (c, y), (d, z)] => {
            keep_four(piece, first, pieces, firsts, length);
        });
        return;
    }
    for (piece, first) in [(piece.0, first.0), (piece.1, first.1)] {
        let kept = !piece.simd_eq(0);
        piece.compress(kept).store_slice(&mut pieces[*length..][..PIECES / 2]);
        first.compress(kept).store_slice(&mut firsts[*length..][..PIECES / 2]);
        *length += kept.to_bitmask().count_ones() as usize;
    }
}

#[inline(always)]
fn keep_four<S: Simd>(piece: u32x4<S>, first: u32x4<S>, pieces: &mut [u32], firsts: &mut [u32], length: &mut usize) {
    let kept = (!piece.simd_eq(0)).to_bitmask();
    store_chosen_of_four(piece, kept, &mut pieces[*length..*length + 4]);
    store_chosen_of_four(first, kept, &mut firsts[*length..*length + 4]);
    *length += kept.count_ones() as usize;
}

/// Makes a buffer at least this long.
#[inline(always)]
pub(super) fn grow<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length + length / 4, T::default());
    }
}
