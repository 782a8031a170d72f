//! Counting with Walker's masks, as jobs that use the board's symmetry and can be shared between threads.
//!
//! A solution has a queen on each of the board's four edges, and a symmetry maps those queens to those of the image. So
//! the ways to place them are sorted into classes, and one of each class is a job whose count is weighted by the
//! class's size. That uses all eight symmetries without ever comparing two solutions, and the edge queens prune every
//! row.

use std::sync::Arc;

use excover::Vectors;
use excover::internal::vector_level;

use super::attack;
use super::board::{BoardSymmetry, Chessboard, Square};
use super::kernel::QueensKernel;
use crate::jobs::Jobs;

/// The queens on the top, bottom, left and right edge. A queen in a corner is listed twice.
type EdgeQueens = [Square; 4];

/// The jobs of a board that is not empty.
pub(super) struct EdgeJobs {
    board: Arc<Chessboard>,
    /// One way to place the edge queens from each class, with the size of the class.
    classes: Vec<(EdgeQueens, u32)>,
    vectors: Vectors,
}

/// Sorts the ways to place the edge queens into classes. Returns the least of each class, with the class's size.
fn classes(board: &Chessboard) -> Vec<(EdgeQueens, u32)> {
    let last = board.size - 1;
    let open = || (0..board.size).flat_map(|row| board.row(row)).copied();
    let edges = [(0, 0), (0, last), (1, 0), (1, last)];
    let [tops, bottoms, lefts, rights] =
        edges.map(|(axis, line)| open().filter(|square| square[axis] == line).collect::<Vec<_>>());
    let symmetries = board.symmetries();
    let image = |queens: EdgeQueens, symmetry: BoardSymmetry| {
        let mut image = queens.map(|square| board.image(square, symmetry));
        image.sort_unstable();
        image
    };
    let fits =
        |square: &&Square, others: &[Square]| others.iter().all(|other| other == *square || !attack(**square, *other));
    let mut classes = Vec::new();
    for &top in &tops {
        for &bottom in bottoms.iter().filter(|square| fits(square, &[top])) {
            for &left in lefts.iter().filter(|square| fits(square, &[top, bottom])) {
                for &right in rights.iter().filter(|square| fits(square, &[top, bottom, left])) {
                    let queens = image([top, bottom, left, right], symmetries[0]);
                    if symmetries.iter().all(|&symmetry| image(queens, symmetry) >= queens) {
                        let keeping = symmetries.iter().filter(|&&symmetry| image(queens, symmetry) == queens).count();
                        classes.push((queens, (symmetries.len() / keeping) as u32));
                    }
                }
            }
        }
    }
    classes
}

impl EdgeJobs {
    pub fn new(board: Arc<Chessboard>, vectors: Vectors) -> Self {
        Self { classes: classes(&board), board, vectors }
    }

    /// Each row that has no queen yet, with the columns that are left to it.
    fn free_rows(&self, queens: &EdgeQueens) -> impl Iterator<Item = (usize, u32)> {
        let taken = |row| queens.iter().chain(&self.board.placed).any(|queen| queen[0] == row);
        (0..self.board.size).filter(move |&row| !taken(row)).map(|row| {
            let attacked = |&[queen_row, column]: &Square| {
                let (bit, distance) = (1u32 << column, row.abs_diff(queen_row));
                bit | bit << distance | bit >> distance
            };
            (row, queens.iter().fold(self.board.mask(row), |open, queen| open & !attacked(queen)))
        })
    }
}

impl Jobs for EdgeJobs {
    type Kernel = QueensKernel;
    const NODE_TICKS: u64 = 8;

    fn len(&self) -> usize {
        self.classes.len()
    }

    fn key(&self, job: usize) -> [u64; 3] {
        let (queens, weight) = &self.classes[job];
        [queens.as_flattened().iter().fold(0, |key, &line| key << 8 | line as u64), 0, (*weight).into()]
    }

    fn kernel(&self) -> QueensKernel {
        QueensKernel::new(vector_level(self.vectors))
    }

    fn start(&self, kernel: &mut QueensKernel, job: usize) -> u64 {
        let (queens, weight) = &self.classes[job];
        kernel.start(self.free_rows(queens));
        (*weight).into()
    }

    fn run(&self, kernel: &mut QueensKernel, until: u64) -> Option<u64> {
        kernel.run(until)
    }

    fn nodes(kernel: &QueensKernel) -> u64 {
        kernel.nodes
    }

    fn describe(&self) -> (String, Vec<String>) {
        let why = format!("{} classes of ways to place the queens on the edges", self.classes.len());
        (format!("bitwise, {}", self.vectors.in_use()), vec![why])
    }
}
