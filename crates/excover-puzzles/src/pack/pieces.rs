//! The pieces, sorted into kinds. Pieces that can take the same orientations and have the same cost are one kind, and
//! are not told apart unless the puzzle says so.

use std::sync::Arc;

use excover::{Bounds, Cost};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{Lattice, Motion, Moves, Shape, laid_flat};
use super::picture::{Picture, Role};
use super::sets::Family;
use super::{Aim, Count, Grid, MAX_PIECES, Spec, SpecError};

/// The most cells of all pieces together, counting one of each name.
pub(super) const MAX_PIECE_CELLS: usize = 200_000;

/// The keys whose values look like a piece's picture to TOML, if they are written below `[pieces]` by mistake.
const KEYS_WITH_TEXT: [&str; 11] =
    ["board", "colors", "colours", "date", "fixed", "goal", "grid", "holes", "labels", "set", "wrap"];

#[derive(Clone, Debug)]
pub(super) struct Kind {
    /// The pieces of this kind, with the copies that are not [reserved](Self::reserve).
    names: Vec<(String, Bounds)>,
    /// The counts of all those pieces, added up.
    pub copies: Bounds,
    /// The shapes that the piece can take, ascending.
    pub orientations: Arc<[Shape]>,
    pub rotates: bool,
    pub cost: Option<Cost>,
}

impl Kind {
    pub fn size(&self) -> usize {
        self.shape().len()
    }

    /// The least orientation.
    pub fn shape(&self) -> &Shape {
        &self.orientations[0]
    }

    pub fn has_colors(&self) -> bool {
        self.shape().iter().any(|(_, color)| color.is_some())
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

/// A piece as the spec gives it.
#[derive(Clone, Debug)]
pub(super) struct DrawnPiece {
    pub name: String,
    pub count: Count,
    /// The cells, facing as they were drawn.
    pub shape: Shape,
    pub rotations: Option<bool>,
    pub flips: Option<bool>,
    pub cost: Option<Cost>,
}

#[derive(Clone, Debug)]
pub(super) struct Pieces {
    pub kinds: Vec<Kind>,
    /// The pieces that have copies, in the spec's order.
    pub drawn: Vec<DrawnPiece>,
    /// The kinds that have these orientations.
    by_orientations: FxHashMap<Arc<[Shape]>, Vec<usize>>,
    by_name: FxHashMap<String, usize>,
    /// The cells of all pieces so far, counting one of each name.
    cells: usize,
}

impl Pieces {
    pub fn new(spec: &Spec, grid: Grid, lattice: Lattice) -> Result<Self, SpecError> {
        if spec.sets.is_empty() && spec.pieces.is_empty() {
            return Err(SpecError::new(&[], "there are no pieces: name a `set`, or draw some under [pieces]"));
        }
        let (kinds, drawn, by_orientations, by_name) = Default::default();
        let mut pieces = Self { kinds, drawn, by_orientations, by_name, cells: 0 };
        let moves = [false, true].map(|rotations| [false, true].map(|flips| Moves::new(lattice, rotations, flips)));
        let mut names: FxHashSet<String> = spec.pieces.keys().cloned().collect();
        let mut added = spec.pieces.len();
        let too_many = |key| SpecError::new(&[key], format_args!("a puzzle has at most {MAX_PIECES} pieces by name"));
        if added > MAX_PIECES {
            return Err(too_many("pieces"));
        }
        for set in &spec.sets {
            let family = Family::named(&set.name)?;
            let Some(members) = family.pieces_on(grid) else {
                let message = format_args!("the {} are of another grid than the board", set.name);
                return Err(SpecError::new(&["set"], message));
            };
            added += members.len();
            if added > MAX_PIECES {
                return Err(too_many("set"));
            }
            for (name, shape) in members {
                let spare = (1..)
                    .map(|tries| if tries == 1 { format!("{name}{}", family.size) } else { format!("{name}-{tries}") });
                let name = [name.clone()].into_iter().chain(spare).find(|name| names.insert(name.clone()));
                let name = name.expect("there are always more names");
                let piece = DrawnPiece {
                    name,
                    count: set.count,
                    shape,
                    rotations: set.rotations,
                    flips: set.flips,
                    cost: set.cost,
                };
                pieces.add(piece, spec, &moves, &["set"])?;
            }
        }
        for (name, piece) in &spec.pieces {
            let keys = ["pieces", name, "shape"];
            let picture = Picture::read(&piece.shape, grid.lattice(), Role::Piece, &keys).map_err(|mut error| {
                if KEYS_WITH_TEXT.contains(&name.as_str()) {
                    error.message = format!("`{name}` is taken for a piece here: move it above [pieces]");
                }
                error
            })?;
            if picture.marks.is_empty() {
                return Err(SpecError::new(&keys, format_args!("the piece `{name}` has no cells: draw them with `#`")));
            }
            let colors =
                picture.colors(piece.colors.as_deref(), grid.lattice(), "piece", &["pieces", name, "colors"])?;
            let shape = picture.cells().into_iter().zip(colors).collect();
            let (count, rotations, flips, cost) = (piece.count, piece.rotations, piece.flips, piece.cost);
            let piece = DrawnPiece { name: name.clone(), count, shape, rotations, flips, cost };
            pieces.add(piece, spec, &moves, &["pieces", name, "count"])?;
        }
        Ok(pieces)
    }

    /// `moves` are indexed by whether a piece may be rotated, and by whether it may be turned over.
    fn add(
        &mut self,
        mut piece: DrawnPiece,
        spec: &Spec,
        moves: &[[Moves; 2]; 2],
        keys: &[&str],
    ) -> Result<(), SpecError> {
        let copies = piece.count.bounds(keys)?;
        self.cells += piece.shape.len();
        if self.cells > MAX_PIECE_CELLS {
            let message = format_args!("the pieces have at most {MAX_PIECE_CELLS} cells in all");
            return Err(SpecError::new(&keys[..1], message));
        }
        if copies.max == 0 {
            return Ok(());
        }
        if spec.goal == Some(Aim::LeastCost) && piece.cost.is_none() {
            let message = format_args!("the piece `{}` has no `cost`, and the goal is the least cost", piece.name);
            return Err(SpecError::new(&keys[..keys.len().min(2)], message));
        }
        let rotates = piece.rotations.or(spec.rotations).unwrap_or(true);
        let moves = &moves[usize::from(rotates)][usize::from(piece.flips.or(spec.flips).unwrap_or(rotates))];
        if moves.lattice == Lattice::Square && rotates {
            piece.shape = laid_flat(piece.shape);
        }
        let orientations: Arc<[Shape]> = moves.orientations(&piece.shape).into();
        let alike = self.by_orientations.entry(orientations.clone()).or_default();
        let same = alike.iter().copied().find(|&kind| !spec.tell_apart && self.kinds[kind].cost == piece.cost);
        let index = same.unwrap_or_else(|| {
            alike.push(self.kinds.len());
            self.kinds.push(Kind {
                names: Vec::new(),
                copies: Bounds::exactly(0),
                orientations,
                rotates,
                cost: piece.cost,
            });
            self.kinds.len() - 1
        });
        let kind = &mut self.kinds[index];
        kind.copies.min = kind.copies.min.saturating_add(copies.min);
        kind.copies.max = kind.copies.max.saturating_add(copies.max);
        kind.names.push((piece.name.clone(), copies));
        self.by_name.insert(piece.name.clone(), index);
        self.drawn.push(piece);
        Ok(())
    }

    /// The kind that a kind becomes under a motion, among those that `is_alike` accepts. Kinds of one shape are paired in
    /// their order.
    pub fn moved_kind(
        &self,
        lattice: Lattice,
        index: usize,
        motion: &Motion,
        is_alike: &dyn Fn(&Kind) -> bool,
    ) -> Option<usize> {
        let orientations = &self.kinds[index].orientations;
        let mut moved: Vec<Shape> =
            orientations.iter().map(|shape| lattice.moved(shape, motion)).collect::<Option<_>>()?;
        moved.sort_unstable();
        let alike = |orientations: &[Shape]| {
            self.by_orientations
                .get(orientations)
                .into_iter()
                .flatten()
                .copied()
                .filter(|&other| is_alike(&self.kinds[other]))
        };
        alike(&moved).nth(alike(orientations).position(|other| other == index)?)
    }

    /// The mirror twin of each kind, unless all have one with the same count.
    pub fn unequal_twins(&self, lattice: Lattice) -> Option<Vec<Option<usize>>> {
        let mirror = lattice.mirror();
        let twins: Vec<_> =
            (0..self.kinds.len()).map(|kind| self.moved_kind(lattice, kind, &mirror, &|_| true)).collect();
        let is_equal =
            |(kind, twin): (&Kind, &Option<usize>)| twin.is_some_and(|twin| self.kinds[twin].copies == kind.copies);
        (!self.kinds.iter().zip(&twins).all(is_equal)).then_some(twins)
    }

    /// Whether some kinds have the same orientations, and differ only by name or by cost.
    pub fn has_kinds_of_one_shape(&self) -> bool {
        self.by_orientations.len() < self.kinds.len()
    }

    /// The kind of the piece with this name.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }
}
