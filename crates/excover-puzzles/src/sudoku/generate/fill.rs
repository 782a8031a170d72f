//! Random solved grids.

use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::sudoku::sets::{bits, count};
use crate::sudoku::{BoxShape, Grid, Rules};

/// A number below `bound`, drawn alike on 32-bit and 64-bit machines.
pub(super) fn below(bound: usize, random: &mut ChaCha8Rng) -> usize {
    random.random_range(0..bound as u32) as usize
}

/// Random digits in the boxes of the diagonal, which share no house. In 9x9 they can always be completed.
pub(super) fn diagonal_boxes(rules: &Rules, random: &mut ChaCha8Rng) -> Grid {
    let (mut grid, mut digits) = (Grid::blank(9), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    for house in [0, 4, 8] {
        digits.shuffle(random);
        rules.layout.house_cells[house].iter().zip(digits).for_each(|(&cell, digit)| grid.set(cell, digit));
    }
    grid
}

/// Up to `clues` random digits in random cells, none of which clash.
pub(super) fn random_clues(rules: &Rules, clues: usize, random: &mut ChaCha8Rng) -> Grid {
    let size = rules.size();
    let mut grid = Grid::blank(size);
    for _ in 0..clues {
        let cell = below(size * size, random);
        let free =
            rules.peers(cell).iter().fold(rules.allowed[cell], |free, &peer| free & !(1 << grid.cells()[peer] >> 1));
        if let Some(digit) = bits(free).nth(below(count(free).max(1), random)) {
            grid.set(cell, digit as u8 + 1);
        }
    }
    grid
}

/// A solved classic grid of any size, without a search: a regular grid after many random swaps that keep it solved.
pub(super) fn solved_by_swaps(rules: &Rules, shape: BoxShape, random: &mut ChaCha8Rng) -> Grid {
    let size = rules.size();
    let mut grid = Grid::blank(size);
    for (cell, digit) in grid.cells_mut().iter_mut().enumerate() {
        let (row, column) = (cell / size, cell % size);
        *digit = ((row % shape.height * shape.width + row / shape.height + column) % size) as u8 + 1;
    }
    for _ in 0..4 * size * size {
        let cells = grid.cells_mut();
        let start = below(size * size, random);
        match below(3, random) {
            0 => swap_in_lines(cells, size, start, [size, 1, shape.height], random),
            1 => swap_in_lines(cells, size, start, [1, size, shape.width], random),
            _ => {
                // Two digits change places in the cells that peers link to the start.
                let pair = [cells[start], below(size, random) as u8 + 1];
                let mut linked = vec![start];
                let mut next = 0;
                while let Some(&cell) = linked.get(next) {
                    for &peer in rules.peers(cell) {
                        if pair.contains(&cells[peer]) && !linked.contains(&peer) {
                            linked.push(peer);
                        }
                    }
                    next += 1;
                }
                linked.into_iter().for_each(|cell| cells[cell] ^= pair[0] ^ pair[1]);
            }
        }
    }
    grid
}

/// Swaps cells between two lines of a chute, from `start` on, until each line has every digit again.
fn swap_in_lines(
    cells: &mut [u8],
    size: usize,
    start: usize,
    [across, along, lines]: [usize; 3],
    random: &mut ChaCha8Rng,
) {
    let (line, mut place) = (start / across % size, start / along % size);
    let other = line / lines * lines + (line + 1 + below(lines - 1, random)) % lines;
    loop {
        let at = |line: usize, place: usize| line * across + place * along;
        cells.swap(at(line, place), at(other, place));
        match (0..size).find(|&twin| twin != place && cells[at(line, twin)] == cells[at(line, place)]) {
            Some(twin) => place = twin,
            None => return,
        }
    }
}

/// Renames the digits at random, and in a classic grid reorders the lines too. A search tries small digits first, and
/// this hides that bias.
pub(super) fn shuffled(rules: &Rules, grid: &Grid, random: &mut ChaCha8Rng) -> Grid {
    let size = rules.size();
    let mut names: Vec<u8> = (0..=rules.digits() as u8).collect();
    if rules.treats_digits_alike() {
        names[1..].shuffle(random);
    }
    let mut order = |lines: Option<usize>| -> Vec<usize> {
        let Some(lines) = lines else { return (0..size).collect() };
        let mut chutes: Vec<_> = (0..size / lines).collect();
        chutes.shuffle(random);
        let mut order: Vec<_> = (0..size).map(|line| chutes[line / lines] * lines + line % lines).collect();
        order.chunks_mut(lines).for_each(|chute| chute.shuffle(random));
        order
    };
    let shape = rules.boxes().filter(|_| rules.is_classic());
    let (rows, columns) = (order(shape.map(|shape| shape.height)), order(shape.map(|shape| shape.width)));
    let mut result = grid.clone();
    for (cell, digit) in result.cells_mut().iter_mut().enumerate() {
        *digit = names[usize::from(grid.cells()[rows[cell / size] * size + columns[cell % size]])];
    }
    result
}
