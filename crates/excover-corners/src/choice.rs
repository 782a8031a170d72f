//! Choosing the cell to fill next, for many nodes at once.
//!
//! The best cell is the one with the fewest options, but counting those is most of the work of a general search. A good
//! stand-in is the cell's *room*: the number of walks of a few steps that start there and stay on open cells. It is
//! small in corners and narrow passages. Each step is one sum over the neighbours, with a byte lane for each node.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{Bits, MAX_ITEMS};

/// The nodes that are handled together. They fill two of the widest vectors, which share the look-up of a neighbour.
/// With more, the walks would not fit in the first-level cache.
pub(super) const BLOCK: usize = 128;
/// The choice for a node that has no solution, or no open cell.
pub(super) const NO_CELL: u8 = MAX_ITEMS as u8;
/// The least room of a node that has no open cell. Real room is counted up to one less.
pub(super) const FULL_BOARD: u8 = u8::MAX;
/// The most neighbours of a cell that are walked to. Packed spheres have this many.
const NEIGHBORS: usize = 12;
/// What the first step and each later one takes off a cell's walks, leaving at least one. Walks that only go back and forth
/// are no room for a piece, and this roughly leaves them out. It saves a quarter of the nodes of the Bedlam cube and of
/// the one-sided pentominoes in 6x15.
const DISCOUNTS: [u8; 2] = [1, 3];

/// The rule by which cells are chosen.
pub(super) struct Rule {
    /// The neighbours of each cell, filled up with [`NO_CELL`].
    neighbors: Vec<[u8; NEIGHBORS]>,
    steps: u32,
    /// A cell with less room can't be covered.
    least_room: u8,
}

impl Rule {
    pub fn new(neighbors: &[Vec<usize>], options: &[Bits], chooser: &mut Chooser) -> Self {
        let padded = |own: &Vec<usize>| std::array::from_fn(|place| own.get(place).map_or(NO_CELL, |&cell| cell as u8));
        // Longer walks make a smaller tree, as long as their number fits in a byte. On the Bedlam cube, three steps make
        // a quarter of the nodes of one step.
        let most = neighbors.iter().map(Vec::len).max().unwrap_or(0).clamp(3, NEIGHBORS);
        let mut rule =
            Self { neighbors: neighbors.iter().map(padded).collect(), steps: 256usize.ilog(most), least_room: 0 };
        // Opening a cell never takes room away. So a cell that an option covers has at least the room that it would have
        // if only that option's cells were open.
        let least_of = |options: &[Bits]| chooser.choose(&rule, &block_of(options)).rooms.into_iter().min();
        rule.least_room = options.chunks(BLOCK).filter_map(least_of).min().unwrap_or(0);
        rule
    }
}

/// Up to a block of nodes, filled up with empty ones.
pub(super) fn block_of(nodes: &[Bits]) -> [Bits; BLOCK] {
    let mut block = [Bits::default(); BLOCK];
    block[..nodes.len()].copy_from_slice(nodes);
    block
}

/// For each node of a block, the first open cell with the least room, and that room.
pub(super) struct Choices {
    pub cells: [u8; BLOCK],
    pub rooms: [u8; BLOCK],
}

/// Space for two vectors, the *halves*, with a byte for each node.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([u8; BLOCK]);

impl Lanes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, half: usize) -> S::u8s {
        S::u8s::from_slice(simd, &self.0[half * S::u8s::LEN..][..S::u8s::LEN])
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, half: usize, bytes: S::u8s) {
        bytes.store_slice(&mut self.0[half * S::u8s::LEN..][..S::u8s::LEN]);
    }
}

/// The walks from each cell. Any byte is an index, which saves checking it. [`NO_CELL`] and filled cells have no walks.
type Walks = [Lanes; 256];

pub(super) struct Chooser {
    pub level: Level,
    /// Each byte of the nodes.
    bytes: [Lanes; size_of::<Bits>()],
    /// The walks with an even number of steps, and those with an odd number.
    walks: [Walks; 2],
}

impl Chooser {
    pub fn new(level: Level) -> Box<Self> {
        let zeros = Lanes([0; BLOCK]);
        Box::new(Self { level, bytes: [zeros; _], walks: [[zeros; _]; 2] })
    }

    #[inline(never)]
    pub fn choose(&mut self, rule: &Rule, nodes: &[Bits; BLOCK]) -> Choices {
        dispatch!(self.level, simd => self.choose_with(simd, rule, nodes))
    }

    #[inline(always)]
    fn choose_with<S: Simd>(&mut self, simd: S, rule: &Rule, nodes: &[Bits; BLOCK]) -> Choices {
        let (lanes, mut choices) = (S::u8s::LEN, Choices { cells: [0; BLOCK], rooms: [0; BLOCK] });
        let splat = |byte: u8| S::u8s::splat(simd, byte);
        for start in (0..BLOCK).step_by(2 * lanes) {
            for half in 0..2 {
                self.load(simd, &nodes[start + half * lanes..][..lanes], half, rule.neighbors.len());
            }
            let [mut shorter, mut longer] = self.walks.each_mut();
            for step in 1..rule.steps {
                let discount = DISCOUNTS[usize::from(step > 1)];
                for (cell, neighbors) in (0..).zip(&rule.neighbors) {
                    for (half, sum) in sum_over(simd, neighbors, shorter).into_iter().enumerate() {
                        let sum = sum.saturating_sub(discount).max(1);
                        let walks = is_filled(simd, &self.bytes, cell, half).select(splat(0), sum);
                        longer[usize::from(cell)].store::<S>(half, walks);
                    }
                }
                std::mem::swap(&mut shorter, &mut longer);
            }
            let (mut best, mut least) = ([splat(NO_CELL); 2], [splat(FULL_BOARD); 2]);
            for (cell, neighbors) in (0..).zip(&rule.neighbors) {
                for (half, sum) in sum_over(simd, neighbors, shorter).into_iter().enumerate() {
                    let room =
                        is_filled(simd, &self.bytes, cell, half).select(splat(FULL_BOARD), sum.min(FULL_BOARD - 1));
                    best[half] = room.simd_ge(least[half]).select(best[half], splat(cell));
                    least[half] = least[half].min(room);
                }
            }
            for half in 0..2 {
                let best = least[half].simd_ge(rule.least_room).select(best[half], splat(NO_CELL));
                best.store_slice(&mut choices.cells[start + half * lanes..][..lanes]);
                least[half].store_slice(&mut choices.rooms[start + half * lanes..][..lanes]);
            }
        }
        choices
    }

    /// Gives each node a lane in one half of `bytes`, and of the walks with no step.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, nodes: &[Bits], half: usize, cells: usize) {
        let (words, mut bytes) = (S::u32s::LEN, [S::u8s::splat(simd, 0); 16]);
        for (place, bytes) in bytes.iter_mut().enumerate() {
            *bytes = S::u32s::from_slice(simd, &nodes.as_flattened()[place * words..][..words]).bitcast();
        }
        // After four rounds of dealing, each vector has the same byte of all nodes.
        for _ in 0..4 {
            let dealt = bytes;
            for pair in 0..8 {
                (bytes[pair], bytes[pair + 8]) = dealt[2 * pair].deinterleave(dealt[2 * pair + 1]);
            }
        }
        for (byte, bytes) in bytes.into_iter().enumerate().take(cells.div_ceil(8)) {
            self.bytes[byte].store::<S>(half, bytes);
            for bit in 0..8 {
                self.walks[0][8 * byte + bit].store::<S>(half, (bytes & (1 << bit)).min(1));
            }
        }
    }
}

#[inline(always)]
fn is_filled<S: Simd>(simd: S, bytes: &[Lanes; size_of::<Bits>()], cell: u8, half: usize) -> S::mask8s {
    (bytes[usize::from(cell) % MAX_ITEMS / 8].load(simd, half) & (1 << (cell % 8))).simd_eq(0)
}

#[inline(always)]
fn sum_over<S: Simd>(simd: S, neighbors: &[u8; NEIGHBORS], walks: &Walks) -> [S::u8s; 2] {
    let mut sums = [S::u8s::splat(simd, 0); 2];
    for (place, &neighbor) in neighbors.iter().enumerate() {
        // Few cells have less than three neighbours, so adding their zeros is quicker than looking.
        if place >= 3 && neighbor == NO_CELL {
            break;
        }
        for (half, sum) in sums.iter_mut().enumerate() {
            *sum = sum.saturating_add(walks[usize::from(neighbor)].load(simd, half));
        }
    }
    sums
}
