//! Pictures of solutions: plain text, colour for a terminal, and SVG.
//!
//! A puzzle says what to show in a [`Drawing`], and knows nothing of escape codes or markup.
//!
//! ```
//! use excover_puzzles::draw::{Drawing, Mosaic, Paint, Sheet};
//!
//! let drawing = Drawing::from(Mosaic::table(1, 2, |_, column| (["a", "b"][column].into(), Paint::nth(column))));
//! assert_eq!(drawing.text(), "a b\n");
//!
//! let mut sheet = Sheet::new();
//! sheet.add(&drawing);
//! assert!(sheet.svg().starts_with("<svg"));
//! ```

mod chart;
mod graph;
mod paint;
mod sheet;
mod sketch;
mod solid;
mod terminal;
mod tiles;

pub use chart::{Chart, ChartRow, Label};
pub use paint::Paint;
pub use sheet::Sheet;
pub(crate) use sheet::escape;
pub(crate) use sketch::Sketch;
pub(crate) use terminal::BETWEEN_LAYERS;

/// The shape of a mosaic's tiles, and how rows and columns place them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tiling {
    /// Squares, or cubes if there are several layers.
    Squares,
    /// Hexagons with a corner at the top. Each is two columns wide, and the next row is shifted by one.
    Hexagons,
    /// Triangles. They point up and down in turn, along a row and down a column.
    Triangles {
        /// Whether the triangle in row 0 and column 0 points up.
        first_up: bool,
    },
    /// Layers of triangular prisms, placed as triangles are.
    Prisms {
        /// Whether the prism in row 0 and column 0 points up.
        first_up: bool,
    },
    /// Square layers of spheres. Each layer lies half a row and half a column further than the one before.
    Spheres,
    /// Cubes that are cut into 24 tetrahedra. Each cube takes five layers, rows and columns.
    Rhombic,
    /// Cubes that are cut into 5 tetrahedra. Each cube takes three layers, rows and columns.
    TetraOcta,
}

/// What a picture shows on a tile beside the label of its region. Plain text leaves it out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A word, such as a month of a calendar.
    Word(String),
    /// A dot with the letter of a colour.
    Color(char),
}

/// One cell of a mosaic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    /// The tile's layer, row and column, from 0.
    pub place: [usize; 3],
    /// Tiles of one region are outlined together. They have one paint.
    pub region: usize,
    /// The text that stands for the tile. Pictures leave out `.`, `?` and `#`.
    pub label: String,
    /// The tile's colour.
    pub paint: Paint,
    /// What else is on the tile.
    pub note: Option<Note>,
}

impl Tile {
    /// A tile that is left open on purpose. In text it is a gap.
    pub(crate) fn open(place: [usize; 3], region: usize, note: Option<Note>) -> Self {
        Self { place, region, label: ".".into(), paint: Paint::LIGHT, note }
    }
}

/// Coloured and labelled tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mosaic {
    /// The shape of the tiles.
    pub tiling: Tiling,
    /// The tiles, each in a place of its own.
    pub tiles: Vec<Tile>,
    /// Whether plain text has a space between columns.
    pub spaced: bool,
}

impl Mosaic {
    /// A table of squares, each a region of its own, with the label and paint that `cell` gives a row and a column.
    pub fn table(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> (String, Paint)) -> Self {
        let tile = |region| {
            let (row, column) = (region / columns, region % columns);
            let (label, paint) = cell(row, column);
            Tile { place: [0, row, column], region, label, paint, note: None }
        };
        Self { tiling: Tiling::Squares, tiles: (0..rows * columns).map(tile).collect(), spaced: true }
    }

    /// Plain text, each line with its line break.
    pub fn text(&self) -> String {
        terminal::plain(self)
    }

    /// The numbers of layers, rows and columns.
    fn extent(&self) -> [usize; 3] {
        [0, 1, 2].map(|axis| self.tiles.iter().map(|tile| tile.place[axis] + 1).max().unwrap_or(0))
    }
}

/// A graph with some edges picked out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// The names of the vertices.
    pub vertices: std::sync::Arc<[String]>,
    /// The ends of every edge.
    pub edges: std::sync::Arc<[[usize; 2]]>,
    /// The edges to pick out, by index, each with a note or an empty string.
    pub picked: Vec<(usize, String)>,
}

/// What a solution looks like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Drawing {
    /// Tiles. Text shows layers side by side. SVG shows layers of cubes one above the other, pulled apart.
    Mosaic(Mosaic),
    /// A graph. Text lists the picked edges, and SVG shows the vertices on a circle.
    Graph(Graph),
}

impl From<Mosaic> for Drawing {
    fn from(mosaic: Mosaic) -> Self {
        Self::Mosaic(mosaic)
    }
}

impl Drawing {
    /// Plain text, each line with its line break.
    pub fn text(&self) -> String {
        match self {
            Self::Mosaic(mosaic) => mosaic.text(),
            Self::Graph(graph) => graph::text(graph),
        }
    }

    /// Text with the escape codes of a terminal with 256 colours.
    pub fn colored_text(&self) -> String {
        match self {
            Self::Mosaic(mosaic) => terminal::colored(mosaic),
            Self::Graph(graph) => graph::text(graph),
        }
    }

    /// An SVG document.
    pub fn svg(&self) -> String {
        let mut sheet = Sheet::new();
        sheet.add(self);
        sheet.svg()
    }
}
