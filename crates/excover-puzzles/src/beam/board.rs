//! A partly filled board of the beam search: which moves to try on it, and how rough each leaves it.

use super::moves::Moves;

/// A kind with at most this many moves is looked at like a cell, so that it is placed while it still can be. The
/// heptomino with a hole has four moves for each hole of the board, and none is likely to be met in a corner.
const FEW_MOVES: usize = 64;
/// What a corner of the open cells adds to the roughness, where a side adds 1. With less, squares are not laid flush,
/// and the partridge puzzles take several times as long. Polyominoes do about as well with any value from 1 to 4.
const CORNER: i64 = 4;

#[derive(Clone)]
pub(super) struct PartialTiling {
    /// A bit for each open cell.
    open: Vec<u64>,
    /// The copies of each kind that are placed.
    used: Vec<u32>,
    /// The open cells beyond those that the required pieces need. No move takes it below zero, so a full board is a
    /// solution.
    spare: i64,
}

fn ones(word: u64, offset: usize) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(move |rest| offset + rest.trailing_zeros() as usize)
}

/// Scrambles the bits of a number.
pub(super) fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 32).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (value ^ value >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// The kinds that must be placed and have few moves.
pub(super) fn rare_kinds(moves: &Moves) -> Vec<usize> {
    let is_rare = |&kind: &usize| moves.kinds[kind].copies.min > 0 && moves.kinds[kind].moves.len() <= FEW_MOVES;
    (0..moves.kinds.len()).filter(is_rare).collect()
}

impl PartialTiling {
    pub fn empty(moves: &Moves) -> Self {
        let cells = moves.neighbors.len();
        let mut open = vec![0; cells.div_ceil(64)];
        (0..cells).for_each(|cell| open[cell / 64] |= 1 << (cell % 64));
        let needed: i64 = moves.kinds.iter().map(|kind| i64::from(kind.copies.min) * i64::from(kind.size)).sum();
        Self { open, used: vec![0; moves.kinds.len()], spare: cells as i64 - needed }
    }

    /// About the memory that it takes. Ticks are counted by this, so it does not depend on the size of a pointer.
    pub fn bytes(&self) -> usize {
        80 + size_of_val(&*self.open) + size_of_val(&*self.used)
    }

    fn is_open(&self, cell: usize) -> bool {
        self.open[cell / 64] >> (cell % 64) & 1 == 1
    }

    fn open_neighbors(&self, moves: &Moves, cell: usize) -> u32 {
        moves.neighbors_where(cell, |neighbor| self.is_open(neighbor))
    }

    pub fn is_solved(&self) -> bool {
        self.spare == 0 && self.open.iter().all(|&word| word == 0)
    }

    pub fn has_left(&self, moves: &Moves, kind: usize) -> bool {
        self.used[kind] < moves.kinds[kind].copies.max
    }

    /// The spare cells that are left after a move.
    fn spare_after(&self, moves: &Moves, number: u32) -> i64 {
        let own = &moves.moves[number as usize];
        let kind = &moves.kinds[own.kind as usize];
        let needed = if self.used[own.kind as usize] < kind.copies.min { kind.size } else { 0 };
        self.spare - i64::from(own.size - needed)
    }

    /// Whether there is room for a move, given that a copy of its kind is left.
    pub fn fits(&self, moves: &Moves, number: u32) -> bool {
        moves.words(number).iter().all(|&(place, word)| word & !self.open[place as usize] == 0)
            && self.spare_after(moves, number) >= 0
    }

    pub fn play(&mut self, moves: &Moves, number: u32) {
        self.spare = self.spare_after(moves, number);
        self.used[moves.moves[number as usize].kind as usize] += 1;
        self.flip(moves, number);
    }

    fn flip(&mut self, moves: &Moves, number: u32) {
        moves.words(number).iter().for_each(|&(place, word)| self.open[place as usize] ^= word);
    }

    /// What a move adds to the board's hash, which is a sum with a term for each word of cells and each piece placed.
    pub fn hash_change(&self, moves: &Moves, number: u32) -> u64 {
        let mut change = mix(moves.moves[number as usize].kind.into());
        for &(place, word) in moves.words(number) {
            let salted = self.open[place as usize] ^ mix(!u64::from(place));
            change = change.wrapping_add(mix(salted ^ word)).wrapping_sub(mix(salted));
        }
        change
    }

    /// The moves of the corner or the rare kind that has the fewest. Every solution has one of them. Only corners near
    /// the first open cell are looked at, so that the board is filled from one end and stays in one piece.
    pub fn fewest_moves(&self, moves: &Moves, rare_kinds: &[usize], ticks: &mut u64) -> Vec<u32> {
        let Some(first) = self.open.iter().zip((0..).step_by(64)).find_map(|(&word, at)| ones(word, at).next()) else {
            return Vec::new();
        };
        let near = (first..=moves.reach[first]).filter(|&cell| self.is_open(cell));
        let near = near.map(|cell| (self.open_neighbors(moves, cell).count_ones() as usize, cell));
        let corners = near.filter(|&(open, cell)| cell == first || 2 * open <= moves.sides);
        // The most enclosed cells go first, since a short list lets the others be given up early.
        let mut corners: Vec<u64> = corners.map(|(open, cell)| (open as u64) << 32 | cell as u64).collect();
        corners.sort_unstable();
        *ticks += 12 * (moves.reach[first] - first) as u64;

        let (mut best, mut fewest, mut own) = (Vec::new(), usize::MAX, Vec::new());
        for &kind in rare_kinds.iter().filter(|&&kind| self.used[kind] < moves.kinds[kind].copies.min) {
            own.clear();
            own.extend(moves.kinds[kind].moves.iter().filter(|&&number| self.fits(moves, number)));
            *ticks += 15 * moves.kinds[kind].moves.len() as u64;
            if own.len() < fewest {
                fewest = own.len();
                std::mem::swap(&mut best, &mut own);
            }
        }
        for cell in corners.into_iter().map(|key| key as u32 as usize) {
            let open = self.open_neighbors(moves, cell);
            own.clear();
            for group in moves.groups[cell].iter().filter(|group| group.neighbors & !open == 0) {
                if own.len() >= fewest {
                    break;
                }
                let left = group.moves.iter().filter(|&&[kind, _]| self.has_left(moves, kind as usize));
                own.extend(left.map(|&[_, number]| number).filter(|&number| self.fits(moves, number)));
                *ticks += 40 + 20 * group.moves.len() as u64;
            }
            if own.len() < fewest {
                fewest = own.len();
                std::mem::swap(&mut best, &mut own);
            }
        }
        best
    }

    /// What a move adds to the *roughness* of the open cells. Each closed side of an open cell adds 1 to that, and each
    /// pair of its closed sides adds [`CORNER`]. The board is left as it was.
    pub fn added_roughness(&mut self, moves: &Moves, number: u32) -> i64 {
        let closed =
            |board: &Self, cell| moves.sides as i64 - i64::from(board.open_neighbors(moves, cell).count_ones());
        let mut added = 0;
        for &(place, word) in moves.words(number) {
            for cell in ones(word, 64 * place as usize) {
                let sides = closed(self, cell);
                added -= sides + CORNER * sides * (sides - 1) / 2;
                for &neighbor in moves.neighbors[cell].iter().filter(|&&neighbor| self.is_open(neighbor)) {
                    added += 1 + CORNER * closed(self, neighbor);
                }
                self.open[cell / 64] ^= 1 << (cell % 64);
            }
        }
        self.flip(moves, number);
        added
    }
}
