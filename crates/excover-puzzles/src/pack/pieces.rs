//! The pieces, sorted into kinds. Pieces of one shape are one kind, and are never told apart.

use excover::Bounds;
use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{Cell, Lattice, Moves, Shape, laid_flat};
use super::picture::{Picture, Role};
use super::sets::Family;
use super::{Count, Grid, MAX_PIECES, Spec, SpecError};

/// The most cells of all pieces together, counting one of each name.
const MAX_PIECE_CELLS: usize = 200_000;

#[derive(Clone, Debug)]
pub(super) struct Kind {
    /// The pieces of this shape, with the copies that are not [reserved](Self::reserve).
    names: Vec<(String, Bounds)>,
    /// The counts of all those pieces, added up.
    pub copies: Bounds,
    /// The least orientation.
    pub shape: Shape,
}

impl Kind {
    pub fn size(&self) -> usize {
        self.shape.len()
    }

    pub fn name(&self) -> &str {
        &self.names[0].0
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(name, _)| name.as_str())
    }

    /// Sets a copy with this name aside for a fixed piece, if one is left.
    pub fn reserve(&mut self, name: &str) -> bool {
        let left = self.names.iter_mut().find(|(known, copies)| known == name && copies.max > 0);
        left.map(|(_, copies)| *copies = Bounds::new(copies.min.saturating_sub(1), copies.max - 1)).is_some()
    }

    /// The name of a copy that is not fixed, by its number from 0. The required copies are named first, and then the
    /// optional ones.
    pub fn name_of_copy(&self, mut copy: u32) -> &str {
        let musts = self.names.iter().map(|(name, copies)| (name, copies.min));
        for (name, copies) in musts.chain(self.names.iter().map(|(name, copies)| (name, copies.max - copies.min))) {
            match copy.checked_sub(copies) {
                Some(later) => copy = later,
                None => return name,
            }
        }
        self.name()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pieces {
    pub kinds: Vec<Kind>,
    /// The name, the count and the cells of each piece that has copies, as the spec gives them and in its order.
    pub drawn: Vec<(String, Count, Vec<Cell>)>,
    pub moves: Moves,
    by_shape: FxHashMap<Shape, usize>,
    /// The cells of all pieces so far, counting one of each name.
    cells: usize,
}

impl Pieces {
    pub fn new(spec: &Spec, grid: Grid, lattice: Lattice) -> Result<Self, SpecError> {
        if spec.sets.is_empty() && spec.pieces.is_empty() {
            return Err(SpecError::new(&[], "there are no pieces: name a `set`, or draw some under [pieces]"));
        }
        let moves = Moves::new(lattice, spec.flips.unwrap_or(true));
        let mut pieces = Self { kinds: Vec::new(), drawn: Vec::new(), moves, by_shape: FxHashMap::default(), cells: 0 };
        let mut names: FxHashSet<String> = spec.pieces.keys().cloned().collect();
        let mut added = spec.pieces.len();
        let too_many = |key| SpecError::new(&[key], format_args!("a puzzle has at most {MAX_PIECES} pieces by name"));
        if added > MAX_PIECES {
            return Err(too_many("pieces"));
        }
        for set in &spec.sets {
            let family = Family::named(&set.name)?;
            if family.grid() != grid {
                let message = format_args!("the {} are of another grid than the board", set.name);
                return Err(SpecError::new(&["set"], message));
            }
            let members = family.pieces();
            added += members.len();
            if added > MAX_PIECES {
                return Err(too_many("set"));
            }
            for (name, cells) in members {
                let spare = (1..)
                    .map(|tries| if tries == 1 { format!("{name}{}", family.size) } else { format!("{name}-{tries}") });
                let name = [name.clone()].into_iter().chain(spare).find(|name| names.insert(name.clone()));
                pieces.add(name.expect("there are always more names"), cells, set.count, &["set"])?;
            }
        }
        for (name, piece) in &spec.pieces {
            let keys = ["pieces", name, "shape"];
            let cells = Picture::read(&piece.shape, grid.lattice(), Role::Piece, &keys)?.cells();
            if cells.is_empty() {
                return Err(SpecError::new(&keys, format_args!("the piece `{name}` has no cells: draw them with `#`")));
            }
            pieces.add(name.clone(), cells, piece.count, &["pieces", name, "count"])?;
        }
        Ok(pieces)
    }

    fn add(&mut self, name: String, cells: Vec<Cell>, count: Count, keys: &[&str]) -> Result<(), SpecError> {
        let copies = Bounds::new(count.min, count.max.unwrap_or(Bounds::UNLIMITED));
        if copies.min > copies.max {
            let message = format_args!("a range goes up, and {} is more than {}", copies.min, copies.max);
            return Err(SpecError::new(keys, message));
        }
        self.cells += cells.len();
        if self.cells > MAX_PIECE_CELLS {
            let message = format_args!("the pieces have at most {MAX_PIECE_CELLS} cells in all");
            return Err(SpecError::new(&keys[..1], message));
        }
        if copies.max == 0 {
            return Ok(());
        }
        let cells = if self.moves.lattice == Lattice::Square { laid_flat(cells) } else { cells };
        let index = *self.by_shape.entry(self.moves.canonical(&cells)).or_insert_with_key(|shape| {
            self.kinds.push(Kind { names: Vec::new(), copies: Bounds::exactly(0), shape: shape.clone() });
            self.kinds.len() - 1
        });
        let kind = &mut self.kinds[index];
        kind.copies.min = kind.copies.min.saturating_add(copies.min);
        kind.copies.max = kind.copies.max.saturating_add(copies.max);
        kind.names.push((name.clone(), copies));
        self.drawn.push((name, count, cells));
        Ok(())
    }

    /// The kind that can lie on these cells.
    pub fn kind_of(&self, cells: &[Cell]) -> Option<usize> {
        self.by_shape.get(&self.moves.canonical(cells)).copied()
    }

    /// The kind of the piece with this name.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.names().any(|known| known == name))
    }
}
