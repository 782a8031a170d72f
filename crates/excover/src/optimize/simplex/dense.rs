//! The inverse of a small basis, written out in full.
//!
//! An update is then one pass of vector instructions with no branch, which takes a fraction of the time of three sparse
//! solves. Every sum is added up in a fixed order, so every level of instructions gives the same numbers.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use super::TINY;

/// The entries of a column that are worked on together, in four vectors.
const BLOCK: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Block([f64; BLOCK]);

#[derive(Clone, Default)]
pub(super) struct DenseInverse {
    size: usize,
    /// For each row of the program, its column of the inverse, by slots.
    blocks: Vec<Block>,
    /// The latest forward solve, and the product of the latest pivot row with the inverse.
    pub column: Vec<f64>,
    pub products: Vec<f64>,
    /// The blocks as they were at `save`, and for each column whether it has changed since.
    saved: Vec<Block>,
    is_changed: Vec<bool>,
    pub ticks: u64,
}

/// Copies the columns that have changed, and returns the ticks that it took.
fn copy_changed(from: &[Block], to: &mut [Block], is_changed: &mut [bool]) -> u64 {
    let (height, mut ticks) = (is_changed.len().div_ceil(BLOCK).max(1), is_changed.len());
    for ((from, to), is_changed) in from.chunks_exact(height).zip(to.chunks_exact_mut(height)).zip(is_changed) {
        if std::mem::take(is_changed) {
            to.copy_from_slice(from);
            ticks += 10 + 8 * height;
        }
    }
    ticks as u64
}

impl DenseInverse {
    /// Becomes the inverse of the basis of slacks.
    pub fn reset(&mut self, size: usize) {
        let height = size.div_ceil(BLOCK);
        self.size = size;
        self.blocks.clear();
        self.blocks.resize(size * height, Block::default());
        (0..size).for_each(|row| self.blocks[row * height + row / BLOCK].0[row % BLOCK] = 1.0);
        self.is_changed = vec![true; size];
        self.column.resize(height * BLOCK, 0.0);
        self.products.resize(height * BLOCK, 0.0);
        self.ticks += 8 * self.blocks.len() as u64;
    }

    /// The blocks of a column.
    fn height(&self) -> usize {
        self.column.len() / BLOCK
    }

    /// About the ticks that an iteration spends on an inverse of this size, if its pivot row has so many entries.
    pub fn iteration_ticks(size: usize, entries: usize) -> u64 {
        (5 * size + Self::block_ticks(size) * (entries + 8) * size.div_ceil(BLOCK)) as u64
    }

    /// Updating a block takes longer as the inverse outgrows the caches.
    fn block_ticks(size: usize) -> usize {
        8 + size / 64
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..]) + size_of_val(&self.saved[..])
    }

    /// Remembers the inverse, for `restore`.
    pub fn save(&mut self) {
        self.saved.resize(self.blocks.len(), Block::default());
        self.ticks += copy_changed(&self.blocks, &mut self.saved, &mut self.is_changed);
    }

    pub fn restore(&mut self) {
        self.ticks += copy_changed(&self.saved, &mut self.blocks, &mut self.is_changed);
    }

    /// Multiplies a column vector, given by rows, by the inverse. The result is `column`.
    pub fn forward(&mut self, level: Level, entries: &[(u32, f64)]) {
        dispatch!(level, simd => self.add_columns(simd, entries));
        self.ticks += (50 + 6 * entries.len() * self.height()) as u64;
    }

    #[inline(always)]
    fn add_columns<S: Simd>(&mut self, simd: S, entries: &[(u32, f64)]) {
        let height = self.height();
        for (part, block) in self.column.chunks_exact_mut(BLOCK).enumerate() {
            let mut sums = [f64x8::splat(simd, 0.0); BLOCK / 8];
            for &(row, value) in entries {
                for (sum, own) in sums.iter_mut().zip(self.blocks[row as usize * height + part].0.chunks_exact(8)) {
                    *sum += f64x8::from_slice(simd, own) * value;
                }
            }
            for (sum, to) in sums.iter().zip(block.chunks_exact_mut(8)) {
                sum.store_slice(to);
            }
        }
    }

    /// One row of the inverse.
    pub fn row(&mut self, slot: u32, result: &mut Vec<(u32, f64)>) {
        let (slot, mut length) = (slot as usize, 0);
        result.resize(self.size, (0, 0.0));
        for (column, row) in self.blocks.chunks_exact(self.height()).zip(0..) {
            let value = column[slot / BLOCK].0[slot % BLOCK];
            result[length] = (row, value);
            length += usize::from(value.abs() > TINY);
        }
        result.truncate(length);
        self.ticks += 4 * self.size as u64;
    }

    /// Multiplies a row vector, given by slots, by the inverse. The result is by rows.
    pub fn backward(&mut self, level: Level, vector: &[f64]) -> Vec<f64> {
        self.ticks += (Self::block_ticks(self.size) * self.blocks.len() / 2) as u64;
        self.products.fill(0.0);
        self.products[..self.size].copy_from_slice(vector);
        dispatch!(level, simd => self.multiply_columns(simd))
    }

    #[inline(always)]
    fn multiply_columns<S: Simd>(&self, simd: S) -> Vec<f64> {
        let mut result = Vec::with_capacity(self.size);
        for column in self.blocks.chunks_exact(self.height().max(1)) {
            let mut sums = [f64x8::splat(simd, 0.0); BLOCK / 8];
            for (block, factors) in column.iter().zip(self.products.chunks_exact(BLOCK)) {
                for ((sum, own), factors) in sums.iter_mut().zip(block.0.chunks_exact(8)).zip(factors.chunks_exact(8)) {
                    *sum += f64x8::from_slice(simd, own) * f64x8::from_slice(simd, factors);
                }
            }
            result.push(<[f64; 8]>::from((sums[0] + sums[1]) + (sums[2] + sums[3])).iter().sum());
        }
        result
    }

    /// Puts `column` in this slot, whose row of the inverse is `row`, and works out `products`.
    pub fn replace(&mut self, level: Level, slot: u32, row: &[(u32, f64)]) {
        let pivot = self.column[slot as usize];
        self.column[slot as usize] -= 1.0;
        row.iter().for_each(|&(index, _)| self.is_changed[index as usize] = true);
        dispatch!(level, simd => self.subtract_rank_one(simd, row, 1.0 / pivot));
        self.ticks += (50 + Self::block_ticks(self.size) * row.len() * self.height()) as u64;
    }

    #[inline(always)]
    fn subtract_rank_one<S: Simd>(&mut self, simd: S, row: &[(u32, f64)], scale: f64) {
        let height = self.height();
        for (part, (column, products)) in
            self.column.chunks_exact(BLOCK).zip(self.products.chunks_exact_mut(BLOCK)).enumerate()
        {
            let mut sums = [f64x8::splat(simd, 0.0); BLOCK / 8];
            let mut scaled = sums;
            for (to, own) in scaled.iter_mut().zip(column.chunks_exact(8)) {
                *to = f64x8::from_slice(simd, own) * scale;
            }
            for &(index, value) in row {
                let entries = self.blocks[index as usize * height + part].0.chunks_exact_mut(8);
                for ((sum, &scaled), own) in sums.iter_mut().zip(&scaled).zip(entries) {
                    let old = f64x8::from_slice(simd, own);
                    *sum += old * value;
                    (old - scaled * value).store_slice(own);
                }
            }
            for (sum, to) in sums.iter().zip(products.chunks_exact_mut(8)) {
                sum.store_slice(to);
            }
        }
    }
}
