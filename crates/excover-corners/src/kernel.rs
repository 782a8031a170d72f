//! The search of the corner kernel. It sorts nodes by their chosen cells, so that one test of an option serves many.
//!
//! ```text
//! stack --(choose a cell)--> that cell's bucket --(when full: try the cell's options)--> children on the stack
//! ```
//!
//! A full bucket is transposed into a *row* for each item, which has a bit for each node. The nodes where an option
//! fits are then the AND of the rows of its items.

use excover::internal::store_chosen;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::choice::{BLOCK, Chooser, FULL_BOARD, NO_CELL, Rule, block_of};
use super::{Bits, MAX_ITEMS, packed, unpacked};

/// The 32-bit words of a row. They fill the widest vector, that of AVX-512.
const WORDS: usize = 16;
/// The nodes of a full bucket.
const BUCKET: usize = 32 * WORDS;

/// The space for a bucket, which may get a block more than it takes. The odd four keep the buckets from competing for
/// the same lines of the cache.
const SPACE: usize = BUCKET + BLOCK + 4;

/// What the kernels of all threads share.
pub struct Tables {
    rule: Rule,
    cells: Vec<CellOptions>,
}

/// The options that cover one cell.
struct CellOptions {
    options: Vec<Bits>,
    /// The other items of each option, in `width` places. A shorter list is filled up with the cell itself.
    items: Vec<u8>,
    width: usize,
}

impl Tables {
    /// The tables of a board whose cells have these neighbours.
    pub fn new(neighbors: &[Vec<usize>], options: &[Bits], level: Level) -> Self {
        let options_of = |cell: usize| {
            let options: Vec<Bits> = options.iter().copied().filter(|&own| packed(own) >> cell & 1 == 1).collect();
            let width = options.iter().map(|&own| packed(own).count_ones() as usize - 1).fold(1, usize::max);
            let mut items = vec![cell as u8; options.len() * width];
            for (&option, items) in options.iter().zip(items.chunks_exact_mut(width)) {
                let mut others = packed(option) ^ 1 << cell;
                for item in &mut items[..others.count_ones() as usize] {
                    *item = others.trailing_zeros() as u8;
                    others &= others - 1;
                }
            }
            CellOptions { options, items, width }
        };
        let rule = Rule::new(neighbors, options, &mut Chooser::new(level));
        Self { rule, cells: (0..neighbors.len()).map(options_of).collect() }
    }

    /// The node that is left of these open items once each cell with only one option has it. Those are the cells of
    /// fixed pieces, which would otherwise pass for room.
    pub fn with_forced(&self, mut open: u128) -> Bits {
        for cell in &self.cells {
            if let [only] = cell.options[..]
                && packed(only) & !open == 0
            {
                open ^= packed(only);
            }
        }
        unpacked(open)
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u32; WORDS]);

struct Buckets {
    chooser: Box<Chooser>,
    /// A bucket for each cell. The one for [`NO_CELL`] is never read, and saves a branch.
    nodes: Vec<Bits>,
    lens: [u32; 256],
    /// Words that say where an option fits, and for each the option's place times [`WORDS`] plus the word's own.
    fits: [Vec<u32>; 2],
}

impl Buckets {
    /// Sorts the nodes in. Returns whether any had no open cell.
    fn add(&mut self, tables: &Tables, block: &[Bits; BLOCK]) -> bool {
        let choices = self.chooser.choose(&tables.rule, block);
        for (&node, &cell) in block.iter().zip(&choices.cells) {
            let len = &mut self.lens[usize::from(cell)];
            self.nodes[usize::from(cell) * SPACE + *len as usize] = node;
            *len += 1;
        }
        self.lens[usize::from(NO_CELL)] = 0;
        choices.rooms.iter().fold(0, |most, &room| room.max(most)) == FULL_BOARD
    }

    fn fullest(&self) -> usize {
        self.lens[..MAX_ITEMS].iter().fold(0, |most, &len| len.max(most)) as usize
    }

    /// Takes up to a bucketful out of each bucket that has `least` nodes or more, and pushes their children.
    fn empty(&mut self, tables: &Tables, least: usize, stack: &mut Vec<Bits>) {
        for ((cell, nodes), len) in tables.cells.iter().zip(self.nodes.chunks_exact_mut(SPACE)).zip(&mut self.lens) {
            if (*len as usize) < least {
                continue;
            }
            let taken = BUCKET.min(*len as usize);
            *len -= taken as u32;
            let bucket: &mut [Bits; BUCKET] = nodes[*len as usize..].first_chunk_mut().expect("a block is spare");
            bucket[taken..].fill(Bits::default());
            let fits = &mut self.fits;
            fits.iter_mut().for_each(|fits| fits.resize(fits.len().max((cell.options.len() + 1) * WORDS), 0));
            dispatch!(self.chooser.level, simd => push_children(simd, bucket, cell, fits, stack));
        }
    }
}

/// The state of one thread's search.
pub struct CornerKernel {
    stack: Vec<Bits>,
    buckets: Buckets,
    solutions: u64,
    /// The nodes of all jobs so far.
    pub nodes: u64,
}

impl CornerKernel {
    /// An idle kernel that uses this level of vector instructions.
    pub fn new(level: Level) -> Self {
        let nodes = vec![Bits::default(); (MAX_ITEMS + 1) * SPACE];
        let buckets = Buckets { chooser: Chooser::new(level), nodes, lens: [0; _], fits: Default::default() };
        Self { stack: Vec::new(), buckets, solutions: 0, nodes: 0 }
    }

    /// Starts on the trees below these nodes.
    pub fn start(&mut self, nodes: &[Bits]) {
        self.stack.extend_from_slice(nodes);
        self.solutions = 0;
    }

    /// Searches until the job is done or `until` nodes have been made in all. Returns the job's solutions once it is
    /// done.
    pub fn run(&mut self, tables: &Tables, until: u64) -> Option<u64> {
        while self.nodes < until {
            let base = self.stack.len().saturating_sub(BLOCK);
            let top = &self.stack[base..];
            let has_full_board = match top.first_chunk() {
                Some(block) => self.buckets.add(tables, block),
                None => !top.is_empty() && self.buckets.add(tables, &block_of(top)),
            };
            if has_full_board {
                self.solutions += top.iter().filter(|&&node| node == Bits::default()).count() as u64;
            }
            self.nodes += top.len() as u64;
            self.stack.truncate(base);
            match self.buckets.fullest() {
                BUCKET.. => self.buckets.empty(tables, BUCKET, &mut self.stack),
                _ if base > 0 => {}
                0 => return Some(self.solutions),
                // The children of the fuller buckets may yet fill the others.
                fullest => self.buckets.empty(tables, fullest.div_ceil(2), &mut self.stack),
            }
        }
        None
    }

    /// The children of these nodes. The kernel must be idle.
    pub fn children(&mut self, tables: &Tables, nodes: &[Bits]) -> Vec<Bits> {
        let mut children = Vec::new();
        for nodes in nodes.chunks(BLOCK) {
            self.buckets.add(tables, &block_of(nodes));
            self.buckets.empty(tables, BUCKET, &mut children);
        }
        self.buckets.empty(tables, 1, &mut children);
        self.nodes += nodes.len() as u64;
        children
    }
}

/// Pushes a child for each node of the bucket and each option of the cell that fits there.
#[inline(always)]
fn push_children<S: Simd>(
    simd: S,
    bucket: &[Bits; BUCKET],
    cell: &CellOptions,
    [words, places]: &mut [Vec<u32>; 2],
    stack: &mut Vec<Bits>,
) {
    let (lanes, rows) = (S::u32s::LEN, transposed(simd, bucket));
    let (words, places) = (&mut words[..], &mut places[..]);
    let (mut len, mut place) = (0, S::u32s::from_fn(simd, |lane| lane as u32));
    for items in cell.items.chunks_exact(cell.width) {
        let mut fits = [u32::MAX; WORDS];
        for &item in items {
            let row = &rows[usize::from(item) % MAX_ITEMS].0;
            for word in 0..WORDS {
                fits[word] &= row[word];
            }
        }
        for fits in fits.chunks_exact(lanes) {
            let fits = S::u32s::from_slice(simd, fits);
            let any = !fits.simd_eq(0);
            store_chosen(simd, any, [(fits, &mut words[len..]), (place, &mut places[len..])]);
            len += any.to_bitmask().count_ones() as usize;
            place += lanes as u32;
        }
    }
    // Each round takes one bit of every word. A loop over the bits of one word would end at a mispredicted branch.
    while len > 0 {
        stack.extend(words[..len].iter().zip(&places[..len]).map(|(&word, &place)| {
            let node = bucket[(word.trailing_zeros() as usize * WORDS + place as usize % WORDS) % BUCKET];
            let option = cell.options[place as usize / WORDS];
            [node[0] ^ option[0], node[1] ^ option[1], node[2] ^ option[2], node[3] ^ option[3]]
        }));
        words[len..][..lanes].fill(0);
        let mut kept = 0;
        for next in (0..len).step_by(lanes) {
            let word = S::u32s::from_slice(simd, &words[next..][..lanes]);
            let (rest, place) = (word & (word - 1), S::u32s::from_slice(simd, &places[next..][..lanes]));
            let any = !rest.simd_eq(0);
            store_chosen(simd, any, [(rest, &mut words[kept..]), (place, &mut places[kept..])]);
            kept += any.to_bitmask().count_ones() as usize;
        }
        len = kept;
    }
}

/// The row of each item. Bit `b` of its word `w` is set if node `b * WORDS + w` has the item.
#[inline(always)]
fn transposed<S: Simd>(simd: S, bucket: &[Bits; BUCKET]) -> [Row; MAX_ITEMS] {
    let (lanes, mut rows) = (S::u32s::LEN, [Row([0; WORDS]); MAX_ITEMS]);
    for (group, nodes) in bucket.as_flattened().chunks_exact(4 * lanes).enumerate() {
        let load = |place: usize| S::u32s::from_slice(simd, &nodes[place * lanes..][..lanes]);
        let (front, back) = (load(0).deinterleave(load(1)), load(2).deinterleave(load(3)));
        let (even, odd) = (front.0.deinterleave(back.0), front.1.deinterleave(back.1));
        let (bit, word) = (group * lanes / WORDS, group * lanes % WORDS);
        for (quarter, words) in [even.0, odd.0, even.1, odd.1].into_iter().enumerate() {
            words.store_slice(&mut rows[32 * quarter + bit].0[word..][..lanes]);
        }
    }
    // Each word of 32 rows is a square of bits. It is transposed by swapping ever smaller blocks across its diagonal.
    for (side, mask) in [(16, 0xffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555u32)] {
        for rows in rows.chunks_exact_mut(2 * side) {
            let (upper, lower) = rows.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                for (upper, lower) in upper.0.chunks_exact_mut(lanes).zip(lower.0.chunks_exact_mut(lanes)) {
                    let (above, below) = (S::u32s::from_slice(simd, upper), S::u32s::from_slice(simd, lower));
                    let differ = ((above >> side as u32) ^ below) & mask;
                    (above ^ (differ << side as u32)).store_slice(upper);
                    (below ^ differ).store_slice(lower);
                }
            }
        }
    }
    rows
}
