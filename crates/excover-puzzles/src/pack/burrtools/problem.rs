//! One problem of a BurrTools file, and the spec that states it.

use std::collections::BTreeMap;

use excover::format::{Diagnostic, Text};
use rustc_hash::FxHashSet;

use super::voxels::{GRIDS, Voxel, cell_of};
use super::xml::Element;
use crate::pack::grid::{Cell, Color, Lattice};
use crate::pack::pieces::MAX_PIECE_CELLS;
use crate::pack::{Count, Grid, MAX_CELLS, Piece, Spec, picture};

/// The letter for each of BurrTools' 63 colours. `v` is left out, since it draws a prism.
const COLOR_LETTERS: &str = "abcdefghijklmnopqrstuwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789αβ";
/// Hotspots further from the origin than this are refused, so that sums of coordinates can't overflow.
const MAX_COORDINATE: i32 = 1 << 22;

/// A voxel that is not empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct FilledVoxel {
    pub cell: Cell,
    pub color: Color,
    /// Whether the voxel of a result may stay empty.
    pub is_variable: bool,
}

/// A shape that a problem uses as a piece.
#[derive(Clone, Debug)]
pub(super) struct BurrPiece {
    pub name: String,
    pub voxels: Vec<FilledVoxel>,
    /// The voxel whose position in an assembly is stored.
    pub hotspot: Voxel,
    pub min: u32,
    pub max: u32,
}

/// A problem of a [`BurrFile`](super::BurrFile), with the rest of the file around it.
#[derive(Clone, Debug)]
pub struct BurrProblem {
    pub(super) grid: Grid,
    pub(super) result: Vec<FilledVoxel>,
    pub(super) pieces: Vec<BurrPiece>,
    /// The board's colours that each colour of the pieces may lie on.
    pub(super) matches: BTreeMap<String, String>,
    pub(super) max_holes: Option<u32>,
    pub(super) name: String,
    /// The XML before the problem, that of its children other than solutions, and that after it.
    pub(super) xml: [String; 3],
}

/// Reads the voxels of a shape, in which a sign may be followed by the number of a colour.
fn voxels(
    xml: &str,
    shape: &Element,
    lattice: Lattice,
    colors: usize,
    most: usize,
) -> Result<Vec<FilledVoxel>, Diagnostic> {
    let side = |name| shape.natural(xml, name, None).map(|side| side as usize);
    let (width, height, depth) = (side("x")?, side("y")?, side("z")?);
    if shape.number(xml, "type", Some(0))? != 0 || width.max(height).max(depth) > MAX_COORDINATE as usize {
        return Err(
            shape.fault(xml, format_args!("only shapes of type 0 are known, with sides of up to {MAX_COORDINATE}"))
        );
    }
    let (size, text) = (width.saturating_mul(height).saturating_mul(depth), &xml[shape.inner.clone()]);
    let (mut filled, mut index, mut rest) = (Vec::new(), 0, text.trim_start());
    while let Some(sign) = rest.chars().next() {
        let at = rest;
        let fault = |message: &str| Err(Text::new(xml).at(&at[..sign.len_utf8()], message));
        let after = &rest[sign.len_utf8()..];
        let (digits, after) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        rest = after.trim_start();
        if index == size {
            return fault(&format!("the shape has more than the {size} voxels that its sides give"));
        }
        if !matches!(sign, '_' | '#' | '+') {
            return fault(&format!("a voxel is `#`, `+` or `_`, not `{sign}`"));
        }
        if sign != '_' {
            let cell = cell_of(
                lattice,
                [index / width / height, index / width % height, index % width].map(|number| number as i32),
            );
            // A file without a list of colours ignores those of its voxels.
            let number = if digits.is_empty() || colors == 0 { 0 } else { digits.parse().unwrap_or(usize::MAX) };
            if number > colors {
                return fault(&format!("the file has {colors} colours, and no colour {digits}"));
            }
            if !lattice.contains(cell) {
                return fault("the file's grid has no cell at this voxel");
            }
            if filled.len() == most {
                return fault(&format!(
                    "a result has at most {MAX_CELLS} cells, and the pieces {MAX_PIECE_CELLS} in all"
                ));
            }
            filled.push(FilledVoxel {
                cell,
                color: COLOR_LETTERS.chars().nth(number.wrapping_sub(1)),
                is_variable: sign == '+',
            });
        }
        index += 1;
    }
    if index < size && index > 0 {
        return Err(shape.fault(xml, format_args!("the shape has {index} voxels, and its sides give {size}")));
    }
    Ok(filled)
}

impl BurrProblem {
    pub(super) fn read(xml: &str, root: &Element, problem: &Element) -> Result<Self, Diagnostic> {
        let grid = match root.child("gridType") {
            None => Grid::Square,
            Some(tag) => *GRIDS
                .get(tag.natural(xml, "type", None)? as usize)
                .ok_or_else(|| tag.fault(xml, "only the grids 0 to 4 are known"))?,
        };
        let (shapes, lattice) = (root.list("shapes", "voxel"), grid.lattice());
        let colors = root.list("colors", "color").len().min(COLOR_LETTERS.chars().count());
        let shape_of = |tag: &Element, missing: &str| {
            let id = tag.attribute("id").and_then(|id| id.trim().parse::<usize>().ok());
            id.and_then(|id| Some((id, *shapes.get(id)?))).ok_or_else(|| tag.fault(xml, missing))
        };
        let (_, result) =
            shape_of(problem.child("result").unwrap_or(problem), "the problem has no result: set one in BurrTools")?;
        let result = voxels(xml, result, lattice, colors, MAX_CELLS)?;

        let (mut pieces, mut names, mut room) = (Vec::new(), FxHashSet::default(), MAX_PIECE_CELLS);
        for tag in problem.list("shapes", "shape") {
            let (id, shape) = shape_of(tag, "the file has no shape with this `id`")?;
            let count = tag.natural(xml, "count", Some(1))?;
            let (min, max) = match tag.attribute("min").is_some() && tag.attribute("count").is_none() {
                true => (tag.natural(xml, "min", None)?, tag.natural(xml, "max", None)?),
                false => (count, count),
            };
            if min > max {
                return Err(tag.fault(xml, "`min` is more than `max`"));
            }
            if max == 0 {
                continue;
            }
            // BurrTools calls its shapes S1, S2 and so on.
            let mut name = shape
                .attribute("name")
                .filter(|name| !name.trim().is_empty())
                .map_or_else(|| format!("S{}", id + 1), String::from);
            while !names.insert(name.clone()) {
                name += &format!("-{}", pieces.len() + 1);
            }
            let voxels = voxels(xml, shape, lattice, colors, room)?;
            if voxels.is_empty() || voxels.iter().any(|voxel| voxel.is_variable) {
                return Err(shape.fault(xml, format_args!("the piece `{name}` must have voxels, and no variable ones")));
            }
            room -= voxels.len();
            let hotspot = [
                shape.number(xml, "hz", Some(0))?,
                shape.number(xml, "hy", Some(0))?,
                shape.number(xml, "hx", Some(0))?,
            ];
            if hotspot.iter().any(|number| number.unsigned_abs() > MAX_COORDINATE as u32) {
                return Err(shape.fault(xml, "the hotspot is too far from the shape"));
            }
            pieces.push(BurrPiece { name, voxels, hotspot, min, max });
        }
        if pieces.is_empty() {
            return Err(problem.fault(xml, "the problem has no pieces"));
        }

        let mut matches = BTreeMap::new();
        for color in pieces.iter().flat_map(|piece| &piece.voxels).filter_map(|voxel| voxel.color) {
            matches.insert(color.to_string(), String::new());
        }
        for pair in problem.list("bitmap", "pair") {
            let letter = |name| pair.natural(xml, name, None).map(|number| COLOR_LETTERS.chars().nth(number as usize));
            if let Some((piece, result)) = letter("piece")?.zip(letter("result")?) {
                matches.get_mut(&piece.to_string()).into_iter().for_each(|allowed| allowed.push(result));
            }
        }
        matches.retain(|color, allowed| color != allowed);

        let max_holes = problem.attribute("maxHoles").map(|_| problem.natural(xml, "maxHoles", None)).transpose()?;
        let kept = problem.children.iter().filter(|child| !matches!(&*child.name, "solutions" | "assembler"));
        let children = kept.map(|child| format!("   {}\n", &xml[child.outer.clone()])).collect();
        let xml = [
            xml[root.outer.start..problem.outer.start].into(),
            children,
            xml[problem.outer.end..root.outer.end].into(),
        ];
        Ok(Self { grid, result, pieces, matches, max_holes, name: problem.attribute("name").unwrap_or("").into(), xml })
    }

    /// The problem as a packing puzzle. Its colours have the letters `a`, `b` and so on.
    pub fn spec(&self) -> Result<Spec, Diagnostic> {
        let pictures = |voxels: &[FilledVoxel]| {
            let places = self.grid.lattice().places(voxels.iter().map(|voxel| voxel.cell));
            picture::check_size(&places).map_err(Diagnostic::of_file)?;
            let draw =
                |sign: fn(&FilledVoxel) -> char| picture::write(places.iter().copied().zip(voxels.iter().map(sign)));
            let colors =
                voxels.iter().any(|voxel| voxel.color.is_some()).then(|| draw(|voxel| voxel.color.unwrap_or('#')));
            Ok((draw(|voxel| if voxel.is_variable { '?' } else { '#' }), colors))
        };
        let mut pieces = BTreeMap::new();
        for piece in &self.pieces {
            let ((shape, colors), count) = (pictures(&piece.voxels)?, Count { min: piece.min, max: Some(piece.max) });
            pieces.insert(piece.name.clone(), Piece { shape, colors, count, ..Piece::default() });
        }
        // BurrTools heeds the limit on holes only where the pieces' counts leave their number open.
        let is_open =
            self.pieces.iter().any(|piece| piece.min < piece.max) && self.result.iter().any(|voxel| voxel.is_variable);
        let (board, colors) = pictures(&self.result)?;
        Ok(Spec {
            grid: Some(self.grid),
            board: Some(board),
            colors,
            holes: self.max_holes.filter(|_| is_open).map(|most| Count { min: 0, max: Some(most) }),
            tell_apart: true,
            partial_mirrors: self.pieces.iter().any(|piece| piece.min < piece.max),
            matches: self.matches.clone(),
            pieces,
            ..Spec::default()
        })
    }
}
