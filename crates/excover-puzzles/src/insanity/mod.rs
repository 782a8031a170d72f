//! Instant Insanity: stack the cubes so that no side of the tower shows a colour twice.
//!
//! A solution says which colours each cube shows on the four sides. The order of the cubes makes no difference, nor
//! does turning a cube so that it looks the same. Each cube is an item, and so is each colour on each side. The
//! symmetries are the tower's eight turns, upside down included.
//!
//! ```
//! use excover_puzzles::insanity::Insanity;
//! use excover_puzzles::{PuzzleSolver, Which};
//!
//! let mut solver = PuzzleSolver::new(Insanity::classic());
//! assert_eq!(solver.count(Which::All)?, 8u32.into());
//! assert_eq!(solver.count(Which::Distinct)?, 1u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod read;

use std::collections::BTreeSet;

use excover::format::{Diagnostic, ReadOptions};
use excover::{ItemId, OptionId, Problem, ProblemBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::catalog::{Input, Listed};
use crate::draw::{Drawing, Mosaic, Paint};
use crate::puzzle::{add_item, require};
use crate::spelling::as_seen;
use crate::{Invalid, Puzzle};

/// The most cubes.
pub const MAX_CUBES: usize = 10_000;
/// The largest file of cubes: room for the most cubes with the longest names.
pub const MAX_BYTES: u64 = 32 << 20;
/// The longest name of a colour, in characters.
const MAX_NAME: usize = 100;

const FACES: [&str; 6] = ["top", "front", "right", "back", "left", "bottom"];
/// The three rings of four faces around a cube, as indices into [`FACES`].
const RINGS: [[usize; 4]; 3] = [[1, 2, 3, 4], [0, 1, 5, 3], [0, 2, 5, 4]];
const CLASSIC: &str = "B G W G B R\nW G B W R R\nG W R B R R\nB R G G W W";

/// A set of cubes with coloured faces.
#[derive(Clone, Debug)]
pub struct Insanity {
    colors: Vec<String>,
    cubes: Vec<[usize; 6]>,
    /// The colours that each option shows. The options of one cube follow each other.
    options: Vec<[usize; 4]>,
    problem: Problem,
}

/// A solution of [`Insanity`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Tower {
    /// For each cube, the colours at the front, right, back and left.
    pub cubes: Vec<[String; 4]>,
}

/// The eight ways to go round four sides: from each one, in each direction.
fn turns() -> impl Iterator<Item = [usize; 4]> {
    [1, 3].into_iter().flat_map(|step| (0..4).map(move |first| [0, 1, 2, 3].map(|side| (first + step * side) % 4)))
}

impl Insanity {
    /// The four cubes of the classic puzzle, in blue, green, red and white.
    pub fn classic() -> Self {
        Self::read(CLASSIC).expect("the classic cubes are valid")
    }

    /// Cubes by the colours of their top, front, right, back, left and bottom. Letter case, the form of accents and a
    /// full stop at the end make no difference.
    pub fn new(cubes: &[[&str; 6]]) -> Result<Self, Invalid> {
        require!(cubes.len() <= MAX_CUBES, "there are at most {MAX_CUBES} cubes");
        let short = cubes.iter().flatten().all(|name| name.chars().count() <= MAX_NAME);
        require!(short, "the name of a colour has at most {MAX_NAME} characters");
        let (mut numbers, mut colors) = (FxHashMap::default(), Vec::new());
        let mut number = |name: &str| {
            let word = name.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic)).unwrap_or(name);
            *numbers.entry(as_seen(word).to_lowercase()).or_insert_with(|| {
                colors.push(name.to_string());
                colors.len() - 1
            })
        };
        let cubes: Vec<[usize; 6]> = cubes.iter().map(|cube| cube.map(&mut number)).collect();
        let mut builder = ProblemBuilder::new();
        for name in colors.iter().flat_map(|color| FACES[1..5].iter().map(move |side| format!("{side}-{color}"))) {
            // If there are no more colours than cubes, a side that repeats no colour shows them all.
            add_item(&mut builder, name, colors.len() <= cubes.len());
        }
        let mut options = Vec::new();
        for (index, cube) in cubes.iter().enumerate() {
            let item = builder.primary(format!("cube{}", index + 1));
            let shown = RINGS.iter().flat_map(|ring| turns().map(|turn| turn.map(|side| cube[ring[side]])));
            for shown in shown.collect::<BTreeSet<_>>() {
                let sides = (0..4).map(|side| ItemId::new(4 * shown[side] + side));
                builder.option([item].into_iter().chain(sides)).expect("five different items");
                options.push(shown);
            }
        }
        Ok(Self { colors, cubes, options, problem: builder.build() })
    }

    /// Reads a cube a line: six colours, as words or as six letters of one case in a row. A header line may name the
    /// faces in another order than that of [`new`](Self::new), and among other columns. `# ` starts a comment.
    pub fn read(text: &str) -> Result<Self, Diagnostic> {
        Self::read_with(text.as_bytes(), ReadOptions::default())
    }

    /// The paint of each colour: the one that its name or initial suggests if those all differ, and otherwise a series.
    fn paints(&self) -> Vec<Paint> {
        let known = [
            ("red", Paint::RED),
            ("green", Paint::GREEN),
            ("blue", Paint::BLUE),
            ("white", Paint::LIGHT),
            ("yellow", Paint::YELLOW),
            ("purple", Paint::PURPLE),
            ("orange", Paint::ORANGE),
        ];
        let suggested =
            |name: &String| known.iter().find(|known| known.0.starts_with(&name.to_lowercase())).map(|known| known.1);
        let paints = self.colors.iter().map(suggested).collect::<Option<Vec<_>>>();
        let paints = paints.filter(|paints| paints.iter().collect::<FxHashSet<_>>().len() == paints.len());
        paints.unwrap_or_else(|| (0..self.colors.len()).map(Paint::nth).collect())
    }
}

impl Listed for Insanity {
    const INPUT: Input<Self> = Input::File { read: Self::read_with, max_bytes: MAX_BYTES, default: Self::classic };
    const INPUT_HELP: &str = "The cubes, one a line: the colours of top, front, right, back, left and bottom; `-` is \
                              standard input [default: the classic four]";
}

impl Puzzle for Insanity {
    type Solution = Tower;

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn decode(&self, options: &[OptionId]) -> Tower {
        let names = |option: &OptionId| self.options[option.index()].map(|color| self.colors[color].clone());
        Tower { cubes: options.iter().map(names).collect() }
    }

    fn check(&self, Tower { cubes }: &Tower) -> Result<(), Invalid> {
        require!(cubes.len() == self.cubes.len(), "there are {} cubes, not {}", cubes.len(), self.cubes.len());
        let mut seen = FxHashSet::default();
        for (number, ([front, right, back, left], faces)) in (1..).zip(cubes.iter().zip(&self.cubes)) {
            // A cube can show any two of its three pairs of opposite faces, each either way round.
            let pairs = [[0, 5], [1, 3], [2, 4]].map(|pair| pair.map(|face| &self.colors[faces[face]]));
            let is_pair = |axis: usize, a, b| pairs[axis] == [a, b] || pairs[axis] == [b, a];
            let can = (0..3).any(|one| {
                (0..3).any(|other| one != other && is_pair(one, front, back) && is_pair(other, right, left))
            });
            require!(can, "cube {number} can't show those colours");
            for (side, color) in FACES[1..].iter().zip([front, right, back, left]) {
                require!(seen.insert((side, color)), "the {side} shows `{color}` twice");
            }
        }
        Ok(())
    }

    fn draw(&self, Tower { cubes }: &Tower) -> Drawing {
        let paints: FxHashMap<&String, Paint> = self.colors.iter().zip(self.paints()).collect();
        Mosaic::table(cubes.len(), 4, |cube, side| (cubes[cube][side].clone(), paints[&cubes[cube][side]])).into()
    }

    fn symmetries(&self) -> Vec<Vec<ItemId>> {
        let sides = 4 * self.colors.len();
        let turned = |turn: [usize; 4], item: usize| if item < sides { item / 4 * 4 + turn[item % 4] } else { item };
        turns()
            .map(|turn| (0..self.problem.item_count()).map(|item| ItemId::new(turned(turn, item))).collect())
            .collect()
    }

    fn obstacle(&self) -> Option<String> {
        let (cubes, colors) = (self.cubes.len(), self.colors.len());
        (colors < cubes).then(|| format!("{cubes} cubes need as many colours, and they have {colors}"))
    }
}
