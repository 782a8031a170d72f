//! The options of a tiling as *moves*, indexed so that those which fit at a cell are found quickly.
//!
//! A move covers some cells and uses one copy of a *kind* of piece. Each item that is no cell is a kind. So are all
//! options without such an item together, and the *holes*, each of which leaves an optional cell empty.

use std::ops::Range;

use excover::{Bounds, Error, ItemId, OptionId, Stop};

use super::Task;

/// Indexing a move takes about this many ticks and bytes for each of its cells.
const TICKS_PER_CELL: u64 = 60;
const BYTES_PER_CELL: usize = 32;

pub(super) struct Move {
    /// A hole has none.
    pub option: Option<OptionId>,
    pub kind: u32,
    pub size: u32,
    /// Its part of [`Moves::words`].
    words: Range<u32>,
}

pub(super) struct KindMoves {
    pub copies: Bounds,
    /// The fewest cells that a copy covers.
    pub size: u32,
    pub moves: Vec<u32>,
}

/// The moves that cover a cell and the same ones of its neighbours. In a corner most groups are ruled out at once.
pub(super) struct MoveGroup {
    /// A bit for each of those neighbours.
    pub neighbors: u32,
    /// The kind and the number of each move.
    pub moves: Vec<[u32; 2]>,
}

pub(super) struct Moves {
    pub moves: Vec<Move>,
    pub kinds: Vec<KindMoves>,
    /// Cells are numbered from one end of the board to the other. These are their neighbours and their groups.
    pub neighbors: Vec<Vec<usize>>,
    pub groups: Vec<Vec<MoveGroup>>,
    /// The most neighbours of any cell.
    pub sides: usize,
    /// For each cell, the last cell of the moves that start there.
    pub reach: Vec<usize>,
    /// The cells of the moves as bits: the place of a word in a board, and that word.
    words: Vec<(u32, u64)>,
    /// The number of each cell of the layout.
    numbers: Vec<usize>,
    /// The next option to add. The numbers after the options stand for the holes.
    next: usize,
    bytes: usize,
    /// For each cell, the latest value of `next` whose move covered it.
    marks: Vec<usize>,
}

fn declined() -> Error {
    Error::Declined(
        "it takes only options that have cells and at most one other item, and no colours or amounts".into(),
    )
}

impl Moves {
    /// Tables with no move yet.
    pub fn new(Task { problem, layout, .. }: &Task) -> Result<Self, Error> {
        let sides = layout.neighbors.iter().map(Vec::len).max().unwrap_or(0);
        let takes_one = |cell: ItemId| problem.bounds(cell).max == 1;
        if problem.has_amounts() || sides > 32 || !problem.items().take(layout.len()).all(takes_one) {
            return Err(declined());
        }
        let copies = problem.items().skip(layout.len()).map(|item| problem.bounds(item));
        let kind = |copies: Bounds| KindMoves { copies, size: layout.len() as u32 + 1, moves: Vec::new() };
        let cells = layout.sweep();
        Ok(Self {
            moves: Vec::new(),
            kinds: copies.chain([Bounds::at_least(0); 2]).map(kind).collect(),
            neighbors: cells.neighbors,
            groups: (0..layout.len()).map(|_| Vec::new()).collect(),
            sides,
            reach: (0..layout.len()).collect(),
            words: Vec::new(),
            numbers: cells.numbers,
            next: 0,
            bytes: 0,
            marks: vec![usize::MAX; layout.len()],
        })
    }

    pub fn is_complete(&self, task: &Task) -> bool {
        self.next == task.live.len() + self.numbers.len()
    }

    /// Adds the next option or hole, if it is allowed. Returns the ticks that took.
    pub fn add_next(&mut self, Task { problem, live, .. }: &Task, memory: usize) -> Result<u64, Error> {
        let (mut cells, mut kind, mut option) = (Vec::new(), None, None);
        if let Some(cell) = self.next.checked_sub(live.len()) {
            if problem.bounds(ItemId::new(cell)).min == 0 {
                cells.push(self.numbers[cell]);
            }
            kind = Some(self.kinds.len() - 1);
        } else if live[self.next] {
            for used in problem.uses(*option.insert(OptionId::new(self.next))) {
                match self.numbers.get(used.item.index()) {
                    Some(&cell) if used.color.is_none() => cells.push(cell),
                    None if used.color.is_none() && kind.is_none() => {
                        kind = Some(used.item.index() - self.numbers.len())
                    }
                    _ => return Err(declined()),
                }
            }
            if cells.is_empty() {
                return Err(declined());
            }
        }
        if !cells.is_empty() {
            cells.sort_unstable();
            self.add(option, kind.unwrap_or(self.kinds.len() - 2), &cells);
        }
        self.next += 1;
        self.bytes += BYTES_PER_CELL * cells.len();
        if self.bytes > memory {
            return Err(Stop::Memory.into());
        }
        Ok(TICKS_PER_CELL * (cells.len() as u64 + 1))
    }

    fn add(&mut self, option: Option<OptionId>, kind: usize, cells: &[usize]) {
        let (number, size, start) = (self.moves.len() as u32, cells.len() as u32, self.words.len() as u32);
        for cells in cells.chunk_by(|a, b| a / 64 == b / 64) {
            self.words.push((cells[0] as u32 / 64, cells.iter().map(|cell| 1 << (cell % 64)).sum()));
        }
        self.moves.push(Move { option, kind: kind as u32, size, words: start..self.words.len() as u32 });
        self.kinds[kind].moves.push(number);
        self.kinds[kind].size = self.kinds[kind].size.min(size);
        self.reach[cells[0]] = self.reach[cells[0]].max(cells[cells.len() - 1]);
        cells.iter().for_each(|&cell| self.marks[cell] = self.next);
        for &cell in cells {
            let (neighbors, groups) =
                (self.neighbors_where(cell, |other| self.marks[other] == self.next), &mut self.groups[cell]);
            match groups.iter_mut().find(|group| group.neighbors == neighbors) {
                Some(group) => group.moves.push([kind as u32, number]),
                None => groups.push(MoveGroup { neighbors, moves: vec![[kind as u32, number]] }),
            }
        }
    }

    /// A bit for each neighbour of the cell for which the condition holds.
    pub fn neighbors_where(&self, cell: usize, holds: impl Fn(usize) -> bool) -> u32 {
        self.neighbors[cell].iter().fold(0, |bits, &neighbor| bits << 1 | u32::from(holds(neighbor)))
    }

    pub fn words(&self, number: u32) -> &[(u32, u64)] {
        let words = &self.moves[number as usize].words;
        &self.words[words.start as usize..words.end as usize]
    }
}
