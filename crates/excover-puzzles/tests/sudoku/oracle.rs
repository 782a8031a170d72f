//! A validator and a brute-force counter, which work from coordinates and share no code with the solvers.
//! Of the constraints they know only cages.

use excover_puzzles::sudoku::{Grid, Variant};

fn must_differ(variant: &Variant, size: usize, a: usize, b: usize) -> bool {
    let usual_height =
        (1..=size).filter(|height| size.is_multiple_of(*height) && height * height <= size).max().unwrap();
    let height = variant.boxes.map_or(usual_height, |shape| shape.height);
    let width = size / height;
    let ((r, c), (s, d)) = ((a / size, a % size), (b / size, b % size));
    let apart = (r.abs_diff(s), c.abs_diff(d));
    let window = |at: usize, side: usize| {
        Some(at / (side + 1)).filter(|index| !at.is_multiple_of(side + 1) && (index + 1) * (side + 1) < size)
    };
    let window = |row: usize, column: usize| window(row, height).zip(window(column, width));
    r == s
        || c == d
        || variant
            .regions
            .as_ref()
            .map_or(r / height == s / height && c / width == d / width, |labels| labels[a] == labels[b])
        || (variant.diagonal && ((r == c && s == d) || (r + c == size - 1 && s + d == size - 1)))
        || (variant.windoku && window(r, c).is_some() && window(r, c) == window(s, d))
        || (variant.anti_knight && matches!(apart, (1, 2) | (2, 1)))
        || (variant.anti_king && apart == (1, 1))
        || variant.constraints.iter().any(|cage| cage.cells.contains(&a) && cage.cells.contains(&b))
}

fn sums_may_hold(variant: &Variant, cells: &[u8]) -> bool {
    variant.constraints.iter().all(|cage| {
        let total: usize = cage.cells.iter().map(|&cell| usize::from(cells[cell])).sum();
        if cage.cells.iter().any(|&cell| cells[cell] == 0) { total < cage.values[0] } else { total == cage.values[0] }
    })
}

fn breaks_no_rule(variant: &Variant, size: usize, cells: &[u8]) -> bool {
    let repeats = |a: usize| cells[a] != 0 && (0..a).any(|b| cells[a] == cells[b] && must_differ(variant, size, a, b));
    !(0..cells.len()).any(repeats) && sums_may_hold(variant, cells)
}

/// Whether `solution` is full, keeps the givens and obeys every rule.
pub fn solves(variant: &Variant, puzzle: &Grid, solution: &Grid) -> bool {
    let keeps =
        |(&given, &digit): (&u8, &u8)| (1..=puzzle.size()).contains(&digit.into()) && (given == 0 || given == digit);
    puzzle.size() == solution.size()
        && puzzle.cells().iter().zip(solution.cells()).all(keeps)
        && breaks_no_rule(variant, puzzle.size(), solution.cells())
}

/// The number of solutions, up to `limit`.
pub fn count(variant: &Variant, puzzle: &Grid, limit: u64) -> u64 {
    fn search(variant: &Variant, size: usize, peers: &[Vec<usize>], cells: &mut [u8], limit: u64) -> u64 {
        let taken = |cell: usize| peers[cell].iter().fold(1u32, |taken, &peer| taken | 1 << cells[peer]);
        let blanks = (0..cells.len()).filter(|&cell| cells[cell] == 0);
        let Some((cell, taken)) = blanks.map(|cell| (cell, taken(cell))).max_by_key(|(_, taken)| taken.count_ones())
        else {
            return 1;
        };
        let mut found = 0;
        for digit in (1..=size as u8).filter(|digit| taken >> digit & 1 == 0) {
            cells[cell] = digit;
            if found < limit && sums_may_hold(variant, cells) {
                found += search(variant, size, peers, cells, limit - found);
            }
        }
        cells[cell] = 0;
        found
    }
    let (size, mut cells) = (puzzle.size(), puzzle.cells().to_vec());
    if !breaks_no_rule(variant, size, &cells) {
        return 0;
    }
    let peers_of = |a: usize| (0..size * size).filter(|&b| a != b && must_differ(variant, size, a, b)).collect();
    search(variant, size, &(0..size * size).map(peers_of).collect::<Vec<_>>(), &mut cells, limit)
}
