//! Local search for one solution on a large board.
//!
//! The queens always have a row and a column each. An attacked queen swaps columns with a random other one, and the
//! swap stays unless it adds attacks. Large boards have so many solutions that this seldom fails, and it proves nothing
//! if it does.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::board::{Chessboard, Square};

/// The search is given up after this many swaps for each free row. More swaps fail less often, and delay the tree
/// search on a board that has no solution.
const SWAPS_PER_ROW: usize = 5000;
/// A swap that adds attacks is kept with a chance of one in this number times the free rows, so that the search can
/// leave a local minimum.
const WORSE_SWAP_ODDS: u32 = 20;

struct Diagonals<'a> {
    board: &'a Chessboard,
    queens: Vec<u32>,
    /// The number of pairs of queens that share a diagonal.
    attacks: u32,
}

impl Diagonals<'_> {
    fn add(&mut self, square: Square) {
        for &line in &self.board.lines(square)[2..] {
            self.attacks += self.queens[line];
            self.queens[line] += 1;
        }
    }

    fn remove(&mut self, square: Square) {
        for &line in &self.board.lines(square)[2..] {
            self.queens[line] -= 1;
            self.attacks -= self.queens[line];
        }
    }

    fn is_attacked(&self, square: Square) -> bool {
        self.board.lines(square)[2..].iter().any(|&line| self.queens[line] > 1)
    }

    fn swap(&mut self, queens: &mut [Square], a: usize, b: usize) {
        [a, b].into_iter().for_each(|queen| self.remove(queens[queen]));
        let column = queens[a][1];
        queens[a][1] = queens[b][1];
        queens[b][1] = column;
        [a, b].into_iter().for_each(|queen| self.add(queens[queen]));
    }
}

/// The column of each row, if a solution is found soon. The placed queens must not attack each other.
pub(super) fn repair(board: &Chessboard, seed: u64, attempt: u64) -> Option<impl Iterator<Item = usize> + use<>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(attempt);
    let free =
        |axis: usize| (0..board.size).filter(move |&line| board.placed.iter().all(|square| square[axis] != line));
    let mut queens: Vec<Square> = free(0).zip(free(1)).map(Into::into).collect();
    let mut diagonals = Diagonals { board, queens: vec![0; 6 * board.size], attacks: 0 };
    queens.iter().chain(&board.placed).for_each(|&square| diagonals.add(square));
    let count = queens.len() as u32;
    if count >= 2 {
        let other = |queen: usize, rng: &mut ChaCha8Rng| (queen + rng.random_range(1..count) as usize) % count as usize;
        (0..count as usize).for_each(|queen| diagonals.swap(&mut queens, queen, other(queen, &mut rng)));
        let mut queen = 0;
        for _ in 0..SWAPS_PER_ROW * count as usize {
            if diagonals.attacks == 0 {
                break;
            }
            let mut next = (1..=queens.len()).map(|step| (queen + step) % queens.len());
            queen = next.find(|&queen| diagonals.is_attacked(queens[queen]))?;
            let (partner, before) = (other(queen, &mut rng), diagonals.attacks);
            diagonals.swap(&mut queens, queen, partner);
            if diagonals.attacks > before && rng.random_range(0..WORSE_SWAP_ODDS * count) > 0 {
                diagonals.swap(&mut queens, queen, partner);
            }
        }
    }
    queens.extend(&board.placed);
    queens.sort_unstable();
    (diagonals.attacks == 0).then(|| queens.into_iter().map(|square| square[1]))
}
