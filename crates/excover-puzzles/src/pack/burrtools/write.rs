//! Writing a puzzle and its assemblies as a BurrTools file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write as _;

use excover::Error;
use rustc_hash::FxHashMap;

use super::MAX_BYTES;
use super::problem::{BurrPiece, BurrProblem, FilledVoxel};
use super::voxels::{GRIDS, Voxel, cell_of, numbered_rotations, voxel_of, voxels_in_corner};
use crate::draw::{Note, escape};
use crate::pack::grid::{Cell, Color, Lattice, Motion, THIRDS, add, bounding_box, subtract, transform};
use crate::pack::place::Placement;
use crate::pack::{Grid, Packing};
use crate::puzzle::require;
use crate::{Invalid, PuzzleSolver, Which};

/// The most colours and the most copies of a piece that BurrTools reads.
const MAX_COLORS: usize = 63;
const MAX_COPIES: u32 = u16::MAX as u32;

/// Why no file was written.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// BurrTools has no way to state the puzzle, or the file would be too large.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The search was stopped.
    #[error(transparent)]
    Search(#[from] Error),
}

/// A BurrTools file that was written.
#[derive(Clone, Debug)]
pub struct Exported {
    /// The file's text, which BurrTools opens as it is.
    pub xml: String,
    /// How many assemblies it has.
    pub assemblies: usize,
    /// Whether those are all.
    pub is_complete: bool,
    /// The keys of the puzzle that BurrTools has no way to state. The assemblies obey them, but a new search in
    /// BurrTools would not.
    pub lost_keys: Vec<&'static str>,
}

impl Exported {
    /// What the user should know of the file. `limit` is the name of the setting that limits the assemblies.
    pub fn notes(&self, limit: &str) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.is_complete {
            notes.push(format!(
                "there are more assemblies than the {} that were written: raise {limit}",
                self.assemblies
            ));
        }
        for key in &self.lost_keys {
            notes.push(format!("BurrTools has no `{key}`: the assemblies obey it, but a new search there would not"));
        }
        notes
    }

    /// The file gzipped, as BurrTools saves it.
    pub fn compressed(&self) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(self.xml.as_bytes()).and_then(|()| encoder.finish()).expect("writing to memory can't fail")
    }
}

/// Lists one solution of each class, up to `limit` of them, and writes them with the puzzle.
///
/// If the puzzle was made from a problem of a file, that is the `source`. The rest of that file is then kept, with its
/// other problems, its groups of pieces and its comment.
pub fn export(
    solver: &PuzzleSolver<Packing>,
    source: Option<&BurrProblem>,
    limit: usize,
) -> Result<Exported, ExportError> {
    let packing = solver.puzzle();
    let problem = &source.cloned().map_or_else(|| state_problem(packing), Ok)?;
    let mut writer = AssemblyWriter::new(packing, problem)?;
    let (mut solutions, mut assemblies, mut is_complete) = (String::new(), 0, true);
    for answer in solver.solutions(Which::Distinct) {
        let options = answer?.options;
        if assemblies == limit {
            is_complete = false;
            break;
        }
        let assembly = writer.assembly(options.iter().filter_map(|option| packing.placements.get(option.index())))?;
        solutions += &format!("    <solution asmNum=\"{assemblies}\"><assembly>{assembly}</assembly></solution>\n");
        if solutions.len() as u64 > MAX_BYTES {
            let message =
                format!("more than {assemblies} assemblies would take over {} MB: set a limit", MAX_BYTES >> 20);
            return Err(Invalid(message).into());
        }
        assemblies += 1;
    }
    let [before, children, after] = &problem.xml;
    let name = if problem.name.is_empty() { String::new() } else { format!(" name=\"{}\"", attribute(&problem.name)) };
    let holes = problem.max_holes.map_or_else(String::new, |most| format!(" maxHoles=\"{most}\""));
    // The state 2 says that the search is finished, and 3 that nothing is known beyond the saved solutions.
    let state = if is_complete { 2 } else { 3 };
    let xml = format!(
        "<?xml version=\"1.0\"?>\n{before}<problem{name} state=\"{state}\" assemblies=\"{assemblies}\" solutions=\"0\" time=\"0\"{holes}>\n\
         {children}   <solutions>\n{solutions}   </solutions>\n  </problem>{after}\n"
    );
    Ok(Exported { xml, assemblies, is_complete, lost_keys: lost_keys(packing) })
}

fn attribute(text: &str) -> String {
    escape(text).replace('"', "&quot;")
}

fn lost_keys(packing: &Packing) -> Vec<&'static str> {
    let (spec, drawn) = (&packing.spec, &packing.pieces.drawn);
    let no_flips = drawn.iter().any(|piece| piece.flips.or(spec.flips) == Some(false));
    let keys = [
        ("rotations", packing.pieces.kinds.iter().any(|kind| !kind.rotates)),
        ("flips", no_flips && packing.board.lattice.is_flat()),
        ("fixed", packing.fixed > 0),
        ("holes", packing.board.holes.is_some_and(|holes| holes.min > 0)),
    ];
    keys.into_iter().filter_map(|(key, is_lost)| is_lost.then_some(key)).collect()
}

/// A cell as one of the grid that BurrTools has for it. Triangles become prisms, and hexagons a layer of spheres.
fn solid_cell(lattice: Lattice, cell: Cell) -> Cell {
    match lattice {
        Lattice::Triangular => (Lattice::Prisms.geometry().cell_at)((lattice.geometry().place_of)(cell)),
        _ => cell,
    }
}

/// The problem for a puzzle that came from no BurrTools file.
fn state_problem(packing: &Packing) -> Result<BurrProblem, Invalid> {
    let (board, pieces) = (&packing.board, &packing.pieces);
    require!(!board.wraps(), "BurrTools has no boards that wrap round");
    require!(board.len() > 0 && !pieces.kinds.is_empty(), "BurrTools needs a board with cells, and a piece");
    let grid = match packing.grid {
        Grid::Triangular => Grid::Prisms,
        Grid::Hexagonal => Grid::Spheres,
        grid => grid,
    };
    let lattice = grid.lattice();
    let in_corner = |cells: Vec<(Cell, Color, bool)>| -> Vec<FilledVoxel> {
        let voxels = voxels_in_corner(lattice, cells.iter().map(|&(cell, ..)| solid_cell(board.lattice, cell)));
        voxels
            .into_iter()
            .zip(cells)
            .map(|(voxel, (_, color, is_variable))| FilledVoxel { cell: cell_of(lattice, voxel), color, is_variable })
            .collect()
    };
    let result = in_corner(
        (0..board.len()).map(|cell| (board.cells[cell], board.colors[cell], !board.required[cell])).collect(),
    );
    let mut burr_pieces = Vec::new();
    for kind in &pieces.kinds {
        let drawn =
            pieces.drawn.iter().find(|piece| piece.name == kind.name()).expect("a kind has the name of a piece");
        let voxels = in_corner(drawn.shape.iter().map(|&(cell, color)| (cell, color, false)).collect());
        let (min, max) =
            (kind.copies.min, kind.copies.max.min((board.len() / kind.size()) as u32).max(kind.copies.min));
        require!(max <= MAX_COPIES, "BurrTools takes at most {MAX_COPIES} copies of a piece");
        // A twist takes only the spheres of the piece's own layer to the lattice, so the hotspot is one of those.
        let hotspot = if lattice == Lattice::Spheres { voxels[0].cell } else { [0; 3] };
        burr_pieces.push(BurrPiece { name: kind.name().into(), voxels, hotspot, min, max });
    }

    let all_voxels = result.iter().chain(burr_pieces.iter().flat_map(|piece| &piece.voxels));
    let colors = Vec::from_iter(all_voxels.filter_map(|voxel| voxel.color).collect::<BTreeSet<char>>());
    require!(colors.len() <= MAX_COLORS, "BurrTools takes at most {MAX_COLORS} colours");
    let number = GRIDS.iter().position(|&known| known == grid).expect("BurrTools has every solid grid");
    let mut before = format!("<puzzle version=\"2\">\n <gridType type=\"{number}\"/>\n <colors>\n");
    for &letter in &colors {
        let [_, red, green, blue] = Note::rgb_of_color(letter).to_be_bytes();
        before += &format!("  <color red=\"{red}\" green=\"{green}\" blue=\"{blue}\"/>\n");
    }
    before += " </colors>\n <shapes>\n";
    let mut children = String::from("   <shapes>\n");
    for (id, BurrPiece { name, voxels, hotspot, min, max }) in burr_pieces.iter().enumerate() {
        before += &shape_xml(lattice, voxels, *hotspot, name, &colors)?;
        let count = if min == max { format!("count=\"{min}\"") } else { format!("min=\"{min}\" max=\"{max}\"") };
        children += &format!("    <shape id=\"{id}\" {count}/>\n");
    }
    let hotspot = if lattice == Lattice::Spheres { result[0].cell } else { [0; 3] };
    before += &(shape_xml(lattice, &result, hotspot, "Result", &colors)? + " </shapes>\n <problems>\n  ");
    children += &format!("   </shapes>\n   <result id=\"{}\"/>\n   <bitmap>\n", burr_pieces.len());
    for (piece, result) in (0..colors.len()).flat_map(|piece| (0..colors.len()).map(move |result| (piece, result))) {
        if board.may_lie_on(colors[piece], colors[result]) {
            children += &format!("    <pair piece=\"{piece}\" result=\"{result}\"/>\n");
        }
    }
    children += "   </bitmap>\n";
    let max_holes = board.holes.map(|holes| holes.max.min(board.len() as u32));
    let xml = [before, children, "\n </problems>\n <comment/>\n</puzzle>".into()];
    Ok(BurrProblem { grid, result, pieces: burr_pieces, matches: BTreeMap::new(), max_holes, name: String::new(), xml })
}

fn shape_xml(
    lattice: Lattice,
    filled: &[FilledVoxel],
    [hz, hy, hx]: Voxel,
    name: &str,
    colors: &[char],
) -> Result<String, Invalid> {
    let by_voxel: FxHashMap<Voxel, &FilledVoxel> =
        filled.iter().map(|filled| (voxel_of(lattice, filled.cell), filled)).collect();
    let [z, y, x] = bounding_box(by_voxel.keys().copied())[1].map(|greatest| greatest + 1);
    require!(z as u64 * y as u64 * x as u64 <= MAX_BYTES, "`{name}` spans too many voxels for BurrTools");
    let name = attribute(name);
    let mut xml = format!(
        "  <voxel x=\"{x}\" y=\"{y}\" z=\"{z}\" hx=\"{hx}\" hy=\"{hy}\" hz=\"{hz}\" name=\"{name}\" type=\"0\">"
    );
    for index in 0..z * y * x {
        let voxel = by_voxel.get(&[index / x / y, index / x % y, index % x]);
        xml.push(voxel.map_or('_', |voxel| if voxel.is_variable { '+' } else { '#' }));
        if let Some(color) = voxel.and_then(|voxel| colors.binary_search(&voxel.color?).ok()) {
            xml += &(color + 1).to_string();
        }
    }
    Ok(xml + "</voxel>\n")
}

/// Writes solutions as assemblies. Those have, for each copy of each piece, the position of its hotspot and the number
/// of its rotation, or an `x` if the copy is not used.
struct AssemblyWriter<'a> {
    problem: &'a BurrProblem,
    rotations: Vec<Motion>,
    /// Each cell of the board as a cell of the problem's result.
    cells: Vec<Cell>,
    /// The index of each kind among the problem's pieces.
    piece_of_kind: Vec<usize>,
    written: FxHashMap<&'a Placement, String>,
}

impl<'a> AssemblyWriter<'a> {
    fn new(packing: &'a Packing, problem: &'a BurrProblem) -> Result<Self, Invalid> {
        let board = &packing.board;
        let cells = board.cells.iter().map(|&cell| solid_cell(board.lattice, cell));
        let corners = problem.result.iter().map(|voxel| voxel.cell).min().zip(cells.clone().min());
        let shift = corners.map_or([0; 3], |(result, board)| subtract(result, board));
        let piece_of = |name: &str| problem.pieces.iter().position(|piece| piece.name == name).ok_or_else(other_puzzle);
        let copies: u64 = problem.pieces.iter().map(|piece| u64::from(piece.max)).sum();
        require!(copies <= MAX_BYTES / 2, "the pieces have too many copies for an assembly to be written");
        Ok(Self {
            problem,
            rotations: numbered_rotations(problem.grid.lattice()),
            cells: cells.map(|cell| add(cell, shift)).collect(),
            piece_of_kind: packing.pieces.kinds.iter().map(|kind| piece_of(kind.name())).collect::<Result<_, _>>()?,
            written: FxHashMap::default(),
        })
    }

    fn assembly(&mut self, placements: impl Iterator<Item = &'a Placement>) -> Result<String, Invalid> {
        let mut copies = vec![Vec::new(); self.problem.pieces.len()];
        for placement in placements {
            if !self.written.contains_key(placement) {
                self.written.insert(placement, self.position(placement).ok_or_else(other_puzzle)?);
            }
            copies[self.piece_of_kind[placement.kind]].push(placement);
        }
        let mut words = Vec::new();
        for (piece, copies) in self.problem.pieces.iter().zip(copies) {
            let placed = copies.into_iter().map(|placement| self.written[placement].as_str());
            words.extend(placed.chain(std::iter::repeat("x")).take(piece.max as usize));
        }
        Ok(words.join(" "))
    }

    /// The hotspot's x, y and z, and the first rotation that takes the piece to the placement.
    fn position(&self, placement: &Placement) -> Option<String> {
        let (piece, lattice) = (&self.problem.pieces[self.piece_of_kind[placement.kind]], self.problem.grid.lattice());
        let mut wanted: Vec<(Cell, Color)> =
            placement.colored_cells().map(|(cell, color)| (self.cells[cell], color)).collect();
        wanted.sort_unstable();
        self.rotations.iter().enumerate().find_map(|(number, rotation)| {
            let images = lattice.images(piece.voxels.iter().map(|voxel| voxel.cell), rotation)?;
            let shift = lattice.shift(*images.iter().min()?, wanted[0].0)?;
            let is_wanted = |(&image, voxel): (&Cell, &FilledVoxel)| {
                wanted.binary_search(&(add(image, shift), voxel.color)).is_ok()
            };
            if !images.iter().zip(&piece.voxels).all(is_wanted) {
                return None;
            }
            let mut offset =
                transform(&rotation.matrix, subtract(cell_of(lattice, piece.hotspot), piece.voxels[0].cell));
            if rotation.is_twist {
                offset = offset.map(|thirds| (thirds + 1).div_euclid(THIRDS));
            }
            let [z, y, x] = voxel_of(lattice, add(add(images[0], shift), offset));
            Some(format!("{x} {y} {z} {number}"))
        })
    }
}

fn other_puzzle() -> Invalid {
    Invalid("the puzzle was not made from this problem of the BurrTools file".into())
}
