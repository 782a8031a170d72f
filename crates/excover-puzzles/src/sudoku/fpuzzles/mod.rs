//! The format of f-puzzles, which SudokuPad opens too: JSON, or the same packed by lz-string into a link.
//!
//! Rules that f-puzzles lacks have the keys of the setters' extension to it. They come with drawings, which is all that
//! a site without the extension shows of them.

mod packing;
mod read;
mod write;

pub(super) use packing::unpack;
pub(super) use read::puzzle;

use super::{BoxShape, Switch, Variant};

/// The rules that a puzzle has or has not: the key in f-puzzles, and the word of the [`Switch`].
const FLAGS: [(&str, &str); 6] = [
    ("diagonal+", "rising-diagonal"),
    ("diagonal-", "falling-diagonal"),
    ("antiknight", "anti-knight"),
    ("antiking", "anti-king"),
    ("disjointgroups", "disjoint-groups"),
    ("nonconsecutive", "non-consecutive"),
];

/// The same for the entries of the list `negative`.
const NEGATIVES: [(&str, &str); 2] = [("ratio", "negative-ratio"), ("xv", "negative-xv")];

/// The names of the directions of a little killer, with their steps down and to the right.
const DIRECTIONS: [(&str, (isize, isize)); 4] = [("UL", (-1, -1)), ("UR", (-1, 1)), ("DL", (1, -1)), ("DR", (1, 1))];

/// The keys of the rules that f-puzzles draws by itself.
const BUILT_IN: [&str; 17] = [
    "killercage",
    "littlekillersum",
    "arrow",
    "sandwichsum",
    "thermometer",
    "palindrome",
    "betweenline",
    "difference",
    "ratio",
    "xv",
    "odd",
    "even",
    "minimum",
    "maximum",
    "quadruple",
    "clone",
    "extraregion",
];

fn is_built_in(key: &str) -> bool {
    BUILT_IN.contains(&key)
}

fn switch(word: &str) -> Switch {
    let found = <Switch as excover::Choice>::CHOICES.iter().find(|(known, ..)| *known == word);
    found.expect("the tables above name switches").1
}

/// The number of the box of a cell. Without a shape it is the one that f-puzzles assumes, which at a prime size is a row.
fn box_of(shape: Option<BoxShape>, size: usize, cell: usize) -> usize {
    let BoxShape { height, width } = shape.or(BoxShape::usual(size)).unwrap_or(BoxShape { height: 1, width: size });
    cell / size / height * height + cell % size / width
}

impl Variant {
    /// The puzzle as an f-puzzles link.
    ///
    /// ```
    /// # use excover_puzzles::sudoku::*;
    /// let variant = Variant { anti_knight: true, ..Variant::default() };
    /// let link = variant.to_link(&"1..............4".parse()?)?;
    /// let entry = Reader::new(link.as_bytes()).only()?;
    /// assert!(entry.variant.is_some_and(|own| own.anti_knight));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_link(&self, givens: &super::Grid) -> Result<String, super::Error> {
        let packed = lz_str::compress_to_base64(self.to_f_puzzles(givens)?.as_str());
        Ok(format!("https://www.f-puzzles.com/?load={packed}"))
    }
}
