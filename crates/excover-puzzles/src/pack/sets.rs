//! The named sets: all pieces of so many cells, grown a cell at a time.

use std::collections::BTreeSet;

use super::grid::{Lattice, Moves, Shape, uncolored};
use super::picture::{Picture, Role};
use super::{Grid, SpecError};

/// For each lattice, the names of its pieces by size.
const FAMILIES: [(Lattice, [&str; 8]); 4] = [
    (Lattice::Square, ["monomino", "domino", "tromino", "tetromino", "pentomino", "hexomino", "heptomino", "octomino"]),
    (Lattice::Cubic, ["monocube", "dicube", "tricube", "tetracube", "pentacube", "hexacube", "heptacube", "octacube"]),
    (Lattice::Hexagonal, ["monohex", "dihex", "trihex", "tetrahex", "pentahex", "hexahex", "heptahex", "octahex"]),
    (
        Lattice::Triangular,
        ["moniamond", "diamond", "triamond", "tetriamond", "pentiamond", "hexiamond", "heptiamond", "octiamond"],
    ),
];

/// The polyominoes that are known by a letter, facing as that letter does.
const LETTERED: [(char, &str); 19] = [
    ('I', "###"),
    ('L', "#./##"),
    ('I', "####"),
    ('L', "#./#./##"),
    ('O', "##/##"),
    ('S', ".##/##."),
    ('T', "###/.#."),
    ('F', ".##/##./.#."),
    ('I', "#####"),
    ('L', "#./#./#./##"),
    ('N', "##../.###"),
    ('P', "##/##/#."),
    ('T', "###/.#./.#."),
    ('U', "#.#/###"),
    ('V', "#../#../###"),
    ('W', "#../##./.##"),
    ('X', ".#./###/.#."),
    ('Y', ".#/##/.#/.#"),
    ('Z', "##./.#./.##"),
];

/// What the name of a set means.
#[derive(Clone, Copy, Debug)]
pub(super) struct Family {
    lattice: Lattice,
    pub size: usize,
    /// Whether a flat piece and its mirror image are two pieces.
    one_sided: bool,
}

impl Family {
    pub fn named(name: &str) -> Result<Self, SpecError> {
        let letters = name.to_lowercase().replace([' ', '-', '_'], "");
        let (one_sided, word) = letters.strip_prefix("onesided").map_or((false, &*letters), |word| (true, word));
        let is_meant = |singular: &&str| matches!(word.strip_prefix(singular), Some("" | "s" | "es"));
        let found = FAMILIES.iter().find_map(|(lattice, names)| Some((*lattice, names.iter().position(is_meant)? + 1)));
        found.map(|(lattice, size)| Self { lattice, size, one_sided }).ok_or_else(|| {
            let known = "pentominoes, tetracubes, tetrahexes, hexiamonds and the like, of 1 to 8 cells";
            SpecError::new(&["set"], format_args!("unknown set `{name}`: the sets are {known}"))
        })
    }

    pub fn grid(self) -> Grid {
        match self.lattice {
            Lattice::Hexagonal => Grid::Hexagonal,
            Lattice::Triangular => Grid::Triangular,
            _ => Grid::Square,
        }
    }

    /// The pieces on a grid that has layers of their own lattice, or none on any other grid.
    pub fn pieces_on(self, grid: Grid) -> Option<Vec<(String, Shape)>> {
        match (self.lattice, grid) {
            // The cells of hexagons are those of one slanting layer of spheres.
            (Lattice::Hexagonal, Grid::Spheres) => Some(self.pieces()),
            (Lattice::Square, Grid::Spheres) | (Lattice::Triangular, Grid::Prisms) => {
                let redrawn = |(name, shape): (String, Shape)| {
                    let places = self.lattice.places(shape.iter().map(|&(cell, _)| cell));
                    (name, uncolored(places.into_iter().map(|place| grid.lattice().cell(place, false))))
                };
                Some(self.pieces().into_iter().map(redrawn).collect())
            }
            _ => (self.grid() == grid).then(|| self.pieces()),
        }
    }

    /// The pieces, with their names: the usual letter, or else letters or numbers in order. A mirror twin has a `'`.
    fn pieces(self) -> Vec<(String, Shape)> {
        let free = Moves::new(self.lattice, true, true);
        let mut shapes = BTreeSet::from([free.canonical(&uncolored([[0; 3]]))]);
        for _ in 1..self.size {
            shapes = shapes.iter().flat_map(|shape| grown(shape, &free)).collect();
        }
        let letters: Vec<char> = ('A'..='Z').chain('a'..='u').collect();
        let lettered = self.lettered();
        let name =
            |(index, shape): (usize, &Shape)| match lettered.iter().find(|known| free.canonical(&known.1) == *shape) {
                Some(known) => known.clone(),
                None if shapes.len() <= letters.len() => (letters[index].into(), shape.clone()),
                None => ((index + 1).to_string(), shape.clone()),
            };
        let mut pieces: Vec<_> = shapes.iter().enumerate().map(name).collect();
        pieces.sort_unstable_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
        if self.one_sided && self.lattice != Lattice::Cubic {
            let turns = Moves::new(self.lattice, true, false);
            let mirror = self.lattice.mirror();
            let twin = |(name, cells): &(String, Shape)| {
                let image = self.lattice.moved(cells, &mirror)?;
                (turns.canonical(&image) != turns.canonical(cells)).then(|| (format!("{name}'"), image))
            };
            pieces.extend(pieces.iter().filter_map(twin).collect::<Vec<_>>());
        }
        pieces
    }

    fn lettered(self) -> Vec<(String, Shape)> {
        let sized = LETTERED
            .iter()
            .filter(|known| self.lattice == Lattice::Square && known.1.matches('#').count() == self.size);
        let cells = |picture| Picture::read(picture, self.lattice, Role::Piece, &[]).expect("a valid picture").cells();
        sized.map(|&(letter, picture)| (letter.into(), uncolored(cells(picture)))).collect()
    }
}

/// The shape with one more cell, in every way.
fn grown<'a>(shape: &'a Shape, moves: &'a Moves) -> impl Iterator<Item = Shape> + 'a {
    let beside = shape.iter().flat_map(|&(cell, _)| moves.lattice.neighbors(cell)).map(|cell| (cell, None));
    let beside = beside.filter(|cell| !shape.contains(cell));
    beside.map(|cell| moves.canonical(&[shape, &[cell][..]].concat()))
}
