//! Counting with Walker's masks: symmetry and threads.
//!
//! A solution has a queen on each of the board's four edges, and a symmetry maps those queens to those of the image. So
//! the ways to place them are sorted into classes, and one of each class is a job whose count is weighted by the class's
//! size. That uses all eight symmetries without ever comparing two solutions, and the edge queens prune every row.

use std::sync::Arc;

use excover::Vectors;
use excover::internal::vector_level;

use super::attack;
use super::board::{Board, Square, Symmetry};
use super::kernel::Kernel;
use crate::jobs::Jobs;

/// The queens on the top, bottom, left and right edge. One in a corner is there twice.
type Frame = [Square; 4];

/// The jobs of a board that is not empty.
pub(super) struct Frames {
    board: Arc<Board>,
    /// With the size of each one's class.
    frames: Vec<(Frame, u32)>,
    vectors: Vectors,
}

/// One frame of each class, with the class's size.
fn frames(board: &Board) -> Vec<(Frame, u32)> {
    let last = board.size - 1;
    let open = || (0..board.size).flat_map(|row| board.row(row)).copied();
    let edges = [(0, 0), (0, last), (1, 0), (1, last)];
    let [tops, bottoms, lefts, rights] =
        edges.map(|(axis, line)| open().filter(|square| square[axis] == line).collect::<Vec<_>>());
    let symmetries = board.symmetries();
    let image = |frame: Frame, symmetry: Symmetry| {
        let mut image = frame.map(|square| board.image(square, symmetry));
        image.sort_unstable();
        image
    };
    let fits =
        |square: &&Square, others: &[Square]| others.iter().all(|other| other == *square || !attack(**square, *other));
    let mut frames = Vec::new();
    for &top in &tops {
        for &bottom in bottoms.iter().filter(|square| fits(square, &[top])) {
            for &left in lefts.iter().filter(|square| fits(square, &[top, bottom])) {
                for &right in rights.iter().filter(|square| fits(square, &[top, bottom, left])) {
                    let frame = image([top, bottom, left, right], symmetries[0]);
                    if symmetries.iter().all(|&symmetry| image(frame, symmetry) >= frame) {
                        let keeping = symmetries.iter().filter(|&&symmetry| image(frame, symmetry) == frame).count();
                        frames.push((frame, (symmetries.len() / keeping) as u32));
                    }
                }
            }
        }
    }
    frames
}

impl Frames {
    pub fn new(board: Arc<Board>, vectors: Vectors) -> Self {
        Self { frames: frames(&board), board, vectors }
    }

    /// Each row that has no queen yet, with the columns that are left to it.
    fn free_rows(&self, frame: &Frame) -> impl Iterator<Item = (usize, u32)> {
        let taken = |row| frame.iter().chain(&self.board.placed).any(|queen| queen[0] == row);
        (0..self.board.size).filter(move |&row| !taken(row)).map(|row| {
            let attacked = |&[queen_row, column]: &Square| {
                let (bit, distance) = (1u32 << column, row.abs_diff(queen_row));
                bit | bit << distance | bit >> distance
            };
            (row, frame.iter().fold(self.board.mask(row), |open, queen| open & !attacked(queen)))
        })
    }
}

impl Jobs for Frames {
    type Kernel = Kernel;
    const NODE_TICKS: u64 = 8;

    fn len(&self) -> usize {
        self.frames.len()
    }

    fn key(&self, job: usize) -> [u64; 3] {
        let (frame, weight) = &self.frames[job];
        [frame.as_flattened().iter().fold(0, |key, &line| key << 8 | line as u64), 0, (*weight).into()]
    }

    fn kernel(&self) -> Kernel {
        Kernel::new(vector_level(self.vectors))
    }

    fn start(&self, kernel: &mut Kernel, job: usize) -> u64 {
        let (frame, weight) = &self.frames[job];
        kernel.start(self.free_rows(frame));
        (*weight).into()
    }

    fn run(&self, kernel: &mut Kernel, until: u64) -> Option<u64> {
        kernel.run(until)
    }

    fn nodes(kernel: &Kernel) -> u64 {
        kernel.nodes
    }

    fn describe(&self) -> (String, Vec<String>) {
        let why = format!("{} classes of ways to place the queens on the edges", self.frames.len());
        (format!("bitwise, {}", self.vectors.in_use()), vec![why])
    }
}
