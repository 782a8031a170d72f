//! Placements: everywhere that a piece can go.

use rustc_hash::FxHashSet;

use super::SpecError;
use super::board::PackingBoard;
use super::grid::{Cell, Color, Shape, add, bounding_box, subtract};
use super::pieces::Kind;

/// The most cells in all placements together, which bounds the memory.
const MAX_COVERED: usize = 20_000_000;
/// The most cells that are looked up to find the placements, which bounds the time.
const MAX_TRIED: usize = 100_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Placement {
    pub kind: usize,
    /// The numbers of the cells, ascending.
    pub cells: Vec<usize>,
    /// The piece's colour on each of those cells. The list is empty if the piece has no colours.
    pub colors: Vec<Color>,
}

impl Placement {
    /// The placement on these cells, which are in any order. There is none if a cell comes twice, as when a long piece
    /// goes all round a board that wraps.
    pub fn new(kind: usize, cells: &mut [(usize, Color)]) -> Option<Self> {
        cells.sort_unstable();
        if cells.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return None;
        }
        let has_colors = cells.iter().any(|(_, color)| color.is_some());
        let colors = if has_colors { cells.iter().map(|&(_, color)| color).collect() } else { Vec::new() };
        Some(Self { kind, cells: cells.iter().map(|&(cell, _)| cell).collect(), colors })
    }

    /// Each cell with the piece's colour on it.
    pub fn colored_cells(&self) -> impl Iterator<Item = (usize, Color)> {
        self.cells.iter().copied().zip(self.colors.iter().copied().chain(std::iter::repeat(None)))
    }
}

/// The board's cells under a shifted shape, up to the first that is missing, is not `free` or refuses its colour.
fn cells_under(
    board: &PackingBoard,
    shape: &Shape,
    shift: Cell,
    is_free: impl Fn(usize) -> bool,
) -> impl Iterator<Item = (usize, Color)> {
    shape.iter().map_while(move |&(cell, color)| {
        let number =
            board.number(add(cell, shift)).filter(|&number| is_free(number) && board.accepts(number, color))?;
        Some((number, color))
    })
}

/// The placements of a kind on just these cells, which are ascending. They differ in where the piece's colours lie.
pub(super) fn placements_on(board: &PackingBoard, kinds: &[Kind], kind: usize, cells: &[usize]) -> Vec<Placement> {
    let mut placements = Vec::new();
    if kinds[kind].size() != cells.len() {
        return placements;
    }
    let mut anchors: Vec<Cell> = cells.iter().map(|&cell| board.cells[cell]).collect();
    if !board.wraps() {
        anchors = anchors.into_iter().min().into_iter().collect();
    }
    for shape in kinds[kind].orientations.iter() {
        for shift in anchors.iter().filter_map(|&anchor| board.lattice.shift(shape[0].0, anchor)) {
            let mut under: Vec<_> =
                cells_under(board, shape, shift, |cell| cells.binary_search(&cell).is_ok()).collect();
            if under.len() == cells.len() {
                placements.extend(Placement::new(kind, &mut under));
            }
        }
    }
    placements
}

/// For each cell, whether one of the placements covers it.
pub(super) fn covered(board: &PackingBoard, placements: &[Placement]) -> Vec<bool> {
    let mut covered = vec![false; board.len()];
    placements.iter().flat_map(|placement| &placement.cells).for_each(|&cell| covered[cell] = true);
    covered
}

/// The placements that keep clear of the fixed pieces, for each kind that has copies left.
pub(super) fn free_placements(
    board: &PackingBoard,
    kinds: &[Kind],
    fixed: &[Placement],
) -> Result<Vec<Placement>, SpecError> {
    let taken = covered(board, fixed);
    let (mut placements, mut cells) = (Vec::new(), Vec::new());
    let (mut tried, mut total) = (0, 0);
    let [least, greatest] = bounding_box(board.cells.iter().copied());
    let facings: Vec<Cell> = board.cells.iter().map(|&cell| board.lattice.representative(cell)).collect();
    for (index, kind) in kinds.iter().enumerate() {
        if fixed.iter().filter(|placement| placement.kind == index).count() == kind.copies.max as usize {
            continue;
        }
        // Round a board that wraps, several shifts and orientations can put a piece on the same cells.
        let mut met = FxHashSet::default();
        for shape in kind.orientations.iter() {
            let ([low, high], first) = (bounding_box(shape.iter().map(|&(cell, _)| cell)), shape[0].0);
            for (&anchor, &facing) in board.cells.iter().zip(&facings) {
                // On a small board most shifts leave it, and this is much quicker than looking up their cells.
                let shift = subtract(anchor, first);
                let (low, high) = (add(low, shift), add(high, shift));
                let is_inside = |axis: usize| {
                    board.periods[axis].is_some() || least[axis] <= low[axis] && high[axis] <= greatest[axis]
                };
                cells.clear();
                if facing == first && (0..3).all(is_inside) {
                    cells.extend(cells_under(board, shape, shift, |cell| !taken[cell]));
                }
                tried += cells.len() + 1;
                if cells.len() == shape.len()
                    && let Some(placement) = Placement::new(index, &mut cells)
                    && (!board.wraps() || met.insert(placement.clone()))
                {
                    total += cells.len();
                    placements.push(placement);
                }
                if total > MAX_COVERED || tried > MAX_TRIED {
                    let message = format_args!(
                        "the puzzle is too large: at most {MAX_TRIED} cells are tried for its placements, and those may cover {MAX_COVERED} in all"
                    );
                    return Err(SpecError::new(&[], message));
                }
            }
        }
    }
    Ok(placements)
}
