//! The motions that map a puzzle to itself, as permutations of its items.

use std::cell::OnceCell;

use excover::{Bounds, ItemId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Packing;
use super::grid::{Cell, Motion, add, subtract};
use super::place::{Placement, covered};
use crate::partial::{ItemBounds, PartialSymmetries};

impl Packing {
    /// Every symmetry, or on a board that wraps round enough of them to generate the others. `mirror_kinds` may say
    /// what a reflection makes of each kind.
    pub(super) fn item_permutations(&self, mirror_kinds: Option<Vec<Option<usize>>>) -> Vec<Vec<ItemId>> {
        let board = &self.board;
        let mut motions = board.lattice.motions();
        let mirror = board.lattice.mirror();
        motions.retain(|motion| !(motion.mirrors && self.spec.rotations_only) && self.keeps_periods(motion));
        let (landmarks, mirror_kinds) = (
            if board.wraps() { self.rarest_cells() } else { Vec::new() },
            mirror_kinds.map_or_else(OnceCell::new, OnceCell::from),
        );
        let mut symmetries = Vec::new();
        for (index, motion) in motions.iter().enumerate() {
            let Some(moved) = board.lattice.images(board.cells.iter().copied(), motion) else { continue };
            let kinds = OnceCell::new();
            // Every mirroring motion does the same to the pieces that may be rotated, and no other motion changes them.
            let image_of_kind = |kind: usize| match (self.pieces.kinds[kind].rotates, motion.mirrors) {
                (true, false) => Some(kind),
                (true, true) => {
                    mirror_kinds.get_or_init(|| self.all_kinds(|kind| self.moved_kind(kind, &mirror)))[kind]
                }
                (false, _) => self.moved_kind(kind, motion),
            };
            let mut try_shift = |shift: Cell| {
                let cells = self.cell_images(&moved, shift)?;
                let kinds = kinds.get_or_init(|| self.all_kinds(image_of_kind).into_iter().collect::<Option<Vec<_>>>());
                symmetries.push(self.item_images(&cells, kinds.as_ref()?, motion)?);
                Some(cells)
            };
            let Some(&landmark) = landmarks.first() else {
                let corners = moved.iter().min().zip(board.cells.iter().min());
                corners.and_then(|(&from, &to)| board.lattice.shift(from, to)).and_then(try_shift);
                continue;
            };
            // One shift for each motion is enough, given translations that take the landmark wherever they can.
            let mut reached = FxHashSet::default();
            for &target in &landmarks {
                if reached.contains(&target) {
                    continue;
                }
                let Some(cells) = try_shift(subtract(board.cells[target], moved[landmark])) else { continue };
                if index > 0 {
                    break;
                }
                // Translations commute, so those from before need not be applied again.
                let mut open: Vec<usize> = reached.iter().copied().chain([landmark]).collect();
                while let Some(cell) = open.pop() {
                    if reached.insert(cells[cell]) {
                        open.push(cells[cell]);
                    }
                }
            }
        }
        symmetries
    }

    /// Whether the motion takes each axis that wraps round to one of the same length.
    fn keeps_periods(&self, motion: &Motion) -> bool {
        let periods = self.board.periods;
        (0..3).all(|to| (0..3).all(|from| motion.matrix[to][from] == 0 || periods[to] == periods[from]))
    }

    /// The smallest set of cells that look alike, which every symmetry maps to each other.
    fn rarest_cells(&self) -> Vec<usize> {
        let (board, taken) = (&self.board, covered(&self.board, self.fixed()));
        let mut alike: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (cell, taken) in taken.into_iter().enumerate() {
            alike
                .entry((board.neighbors[cell].len(), board.required[cell], board.colors[cell], taken))
                .or_default()
                .push(cell);
        }
        alike.into_values().min_by_key(|cells| (cells.len(), cells[0])).unwrap_or_default()
    }

    /// The number of each moved cell after a shift, if each lands on a cell like itself.
    fn cell_images(&self, moved: &[Cell], shift: Cell) -> Option<Vec<usize>> {
        let board = &self.board;
        let look = |cell: usize| (board.required[cell], board.colors[cell]);
        let image = |(cell, &moved)| board.number(add(moved, shift)).filter(|&image| look(image) == look(cell));
        moved.iter().enumerate().map(image).collect()
    }

    fn all_kinds(&self, image: impl Fn(usize) -> Option<usize>) -> Vec<Option<usize>> {
        (0..self.pieces.kinds.len()).map(image).collect()
    }

    /// The kind that a kind becomes under a motion, if it has the same count and cost.
    fn moved_kind(&self, index: usize, motion: &Motion) -> Option<usize> {
        let kind = &self.pieces.kinds[index];
        self.pieces.moved_kind(self.board.lattice, index, motion, &|other| {
            (other.copies, other.cost) == (kind.copies, kind.cost)
        })
    }

    /// The symmetries of the solutions whose pieces all have mirror twins with copies enough, if those are more than the
    /// puzzle's own symmetries.
    pub(super) fn partial_mirrors(&self) -> Option<PartialSymmetries> {
        let twins = self.spec.partial_mirrors.then(|| self.pieces.unequal_twins(self.board.lattice))??;
        let (model, mut bounds) = (&self.model, Vec::new());
        let bounds_of = |kind: usize| Some(model.problem.bounds(model.kind_items[kind]?));
        for (kind, twin) in twins.iter().enumerate() {
            let (own, other) = (bounds_of(kind)?, twin.map_or(Some(Bounds::exactly(0)), bounds_of)?);
            let shared = Bounds::new(own.min.max(other.min), own.max.min(other.max));
            if shared.min > shared.max || twin.is_none() && self.fixed().iter().any(|fixed| fixed.kind == kind) {
                return None;
            }
            if shared != own {
                bounds.push(ItemBounds { item: model.kind_items[kind]?.index(), min: shared.min, max: shared.max });
            }
        }
        let images: Vec<_> = twins.iter().enumerate().map(|(kind, twin)| twin.or(Some(kind))).collect();
        let symmetries = self.item_permutations(Some(images));
        let indices = |images: &Vec<ItemId>| images.iter().map(|item| item.index()).collect();
        (symmetries.len() > self.item_permutations(None).len())
            .then(|| PartialSymmetries { bounds, symmetries: symmetries.iter().map(indices).collect() })
    }

    /// The image of each item, if these images of the cells and the kinds keep the fixed pieces.
    fn item_images(&self, cells: &[usize], kinds: &[usize], motion: &Motion) -> Option<Vec<ItemId>> {
        // A twist may also take a piece in several parts to an orientation that it does not have.
        let kept =
            if motion.is_twist { vec![self.fixed(), &self.placements[self.fixed..]] } else { vec![self.fixed()] };
        for placements in kept {
            let known: FxHashSet<&Placement> = placements.iter().collect();
            for placement in placements {
                let mut image: Vec<_> = placement.colored_cells().map(|(cell, color)| (cells[cell], color)).collect();
                known.get(&Placement::new(kinds[placement.kind], &mut image)?)?;
            }
        }
        let model = &self.model;
        let mut images: Vec<ItemId> = model.problem.items().collect();
        images.iter_mut().zip(cells).for_each(|(image, &cell)| *image = ItemId::new(cell));
        for (item, &kind) in model.kind_items.iter().zip(kinds) {
            if let Some(item) = item {
                images[item.index()] = model.kind_items[kind]?;
            }
        }
        for (&(cell, color), item) in &model.color_items {
            images[item.index()] = *model.color_items.get(&(cells[cell], color))?;
        }
        Some(images)
    }
}
