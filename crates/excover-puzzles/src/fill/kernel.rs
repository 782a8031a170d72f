//! The search of the fill kernel. No branch instruction depends on the state of a board, so none is mispredicted.
//!
//! A node is its open items and one word of the options that are yet to be tried at its first open cell. A *pass* takes
//! a batch of nodes off the stack and tries one option of each. The node and its child are both written back, and the
//! top of the stack only moves past those that have options left.
//!
//! The options that fit are the AND of a table entry for each six bits of the pieces and of the 32 cells after the
//! first. An option that reaches further is checked when it is tried.

use super::Items;

pub(crate) const MAX_CELLS: usize = u64::BITS as usize;
pub(super) const MAX_PIECES: usize = u16::BITS as usize;
/// The number of options whose bits fit in one word.
pub(super) const WORD: usize = u64::BITS as usize;
/// A key has a bit for each piece and for 32 cells. It is cut into digits that are small enough for the tables to stay
/// in the cache.
const DIGITS: usize = 8;
const DIGIT_BITS: usize = 6;
const VALUES: usize = 1 << DIGIT_BITS;
/// The most nodes of a pass. More nodes spread the cost of a pass further, and take more of the cache.
const BATCH: usize = 128;
/// The space on the stack for one pass, which writes each node back and up to four nodes for its child.
const ROOM: usize = 1024;

/// The look-up tables of a problem in which at most `W` words of options start at any cell.
pub(super) struct Tables<const W: usize> {
    /// For each cell, digit of the key and value of that digit: the options that fit, as far as that digit tells.
    fitting: Box<[[[[u64; W]; VALUES]; DIGITS]; MAX_CELLS]>,
    /// The items of the options, in `W` groups for each cell.
    options: Box<[[Items; WORD]; 4 * MAX_CELLS]>,
}

#[derive(Clone, Copy, Default)]
struct FillNode {
    untried: u64,
    cells: u64,
    pieces: u16,
    /// The group in [`Tables::options`] that the bits of `untried` stand for.
    word: u8,
}

#[derive(Default)]
pub(super) struct FillKernel {
    /// The open nodes are those below `top`. The rest is space for a pass.
    stack: Vec<FillNode>,
    top: usize,
    batch: Vec<FillNode>,
    solutions: u64,
    /// The options tried in all jobs so far.
    pub nodes: u64,
}

/// The first cell of the items, or cell 0 if there is none, and the key to its tables.
#[inline(always)]
fn key(items: Items) -> (usize, u64) {
    let cell = items.cells.trailing_zeros() as usize % MAX_CELLS;
    (cell, items.cells >> 1 >> cell << MAX_PIECES | u64::from(items.pieces))
}

#[inline(always)]
fn digit(key: u64, place: usize) -> usize {
    (key >> (place * DIGIT_BITS)) as usize % VALUES
}

fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("there are N"))
}

impl<const W: usize> Tables<W> {
    /// The tables of the options that start at each cell.
    pub fn new(options: &[Vec<Items>]) -> Self {
        let mut tables = Self { fitting: boxed([[[0; W]; VALUES]; DIGITS]), options: boxed([Items::default(); WORD]) };
        for (cell, options) in options.iter().enumerate().filter(|(_, options)| !options.is_empty()) {
            let (mut all, mut users) = ([0u64; W], [[[0u64; W]; DIGIT_BITS]; DIGITS]);
            for (index, &option) in options.iter().enumerate() {
                let (word, place) = (index / WORD, index % WORD);
                tables.options[cell * W + word][place] = option;
                all[word] |= 1 << place;
                for (users, digit) in users.iter_mut().zip((0..DIGITS).map(|own| digit(key(option).1, own))) {
                    (0..DIGIT_BITS).for_each(|bit| users[bit][word] |= ((digit >> bit & 1) as u64) << place);
                }
            }
            for (table, users) in tables.fitting[cell].iter_mut().zip(users) {
                table[VALUES - 1] = all;
                for open in (0..VALUES - 1).rev() {
                    let closed = open.trailing_ones() as usize;
                    table[open] = std::array::from_fn(|word| table[open | 1 << closed][word] & !users[closed][word]);
                }
            }
        }
        tables
    }

    /// Pushes the nodes for these open items, if they are `wanted`, and returns the new top.
    #[inline(always)]
    #[expect(
        clippy::needless_range_loop,
        reason = "the browser's build, optimised for size, would call iterators' methods"
    )]
    fn push(&self, open: Items, wanted: bool, room: &mut [FillNode; ROOM], mut top: usize) -> usize {
        let (cell, key) = key(open);
        let mut fitting = [u64::from(wanted).wrapping_neg(); W];
        for place in 0..DIGITS {
            let entry = &self.fitting[cell][place][digit(key, place)];
            for word in 0..W {
                fitting[word] &= entry[word];
            }
        }
        for word in 0..W {
            let untried = fitting[word];
            room[top % ROOM] =
                FillNode { untried, cells: open.cells, pieces: open.pieces, word: (cell * W + word) as u8 };
            top += usize::from(untried != 0);
        }
        top
    }
}

impl FillKernel {
    /// Starts on covering these items.
    pub fn start<const W: usize>(&mut self, tables: &Tables<W>, open: Items) {
        self.top = tables.push(open, true, room(&mut self.stack, 0), 0);
        self.solutions = u64::from(open == Items::default());
    }

    /// Searches until the job is done or `until` nodes have been made in all. Returns the job's solutions once it is
    /// done.
    pub fn run<const W: usize>(&mut self, tables: &Tables<W>, until: u64) -> Option<u64> {
        while self.top > 0 {
            if self.nodes >= until {
                return None;
            }
            let base = self.top.saturating_sub(BATCH);
            self.batch.clear();
            self.batch.extend_from_slice(&self.stack[base..self.top]);
            let (top, solutions) = pass(tables, &self.batch, room(&mut self.stack, base));
            self.top = base + top;
            self.solutions += solutions;
            self.nodes += self.batch.len() as u64;
        }
        Some(self.solutions)
    }
}

fn room(stack: &mut Vec<FillNode>, base: usize) -> &mut [FillNode; ROOM] {
    stack.resize(stack.len().max(base + ROOM), FillNode::default());
    stack[base..].first_chunk_mut().expect("the stack was made long enough")
}

/// Tries an option of each node. Returns how many nodes it left in `room`, and the solutions it met.
#[inline(never)]
fn pass<const W: usize>(tables: &Tables<W>, batch: &[FillNode], room: &mut [FillNode; ROOM]) -> (usize, u64) {
    const { assert!(W <= 4 && BATCH * (1 + W) <= ROOM) };
    let (mut top, mut solutions) = (0, 0);
    for &node in batch {
        let option = tables.options[usize::from(node.word)][node.untried.trailing_zeros() as usize % WORD];
        let untried = node.untried & node.untried.wrapping_sub(1);
        room[top % ROOM] = FillNode { untried, ..node };
        top += usize::from(untried != 0);
        let open = Items { cells: node.cells ^ option.cells, pieces: node.pieces ^ option.pieces };
        solutions += u64::from(open.cells | u64::from(open.pieces) == 0);
        // If the option used a cell that was already filled, the XOR has opened that cell, and the child is dropped.
        top = tables.push(open, open.cells & option.cells == 0, room, top);
    }
    (top, solutions)
}
