//! `excover PUZZLE VERB`. A puzzle brings its own arguments, as a [`Setup`], and gets all of the verbs.

mod classics;
mod matching;
mod optimize;
mod pack;
mod queens;
pub mod show;
pub mod verbs;

use clap::{Args, Subcommand};
use excover_puzzles::draw::Sheet;
use excover_puzzles::{Invalid, Puzzle, PuzzleSolver, Which};
use verbs::Verb;

use crate::failure::Failure;
use crate::flags::RunFlags;
use crate::input::Costs;
use crate::session::Session;

/// The puzzles that have flags of their own, and those of the library's table.
macro_rules! puzzle_command {
    ($($(#[$about:meta])* $name:ident($puzzle:ty),)*) => {
        #[derive(Debug, Subcommand)]
        #[command(defer = true)]
        pub enum PuzzleCommand {
            /// Pack pieces into a board of squares, cubes, hexagons, triangles or spheres; opens BurrTools files too
            #[command(subcommand, after_long_help = pack::FORMAT)]
            Pack(pack::PackVerb),
            /// Place N queens so that none attacks another
            #[command(subcommand)]
            Queens(Verb<queens::QueensArgs>),
            /// Count Latin squares, or complete a partial one
            #[command(subcommand)]
            Latin(Verb<classics::LatinArgs>),
            $($(#[$about])* #[command(subcommand)] $name(Verb<classics::ListedArgs<$puzzle>>),)*
            /// Pair the vertices of a graph along its edges
            #[command(subcommand)]
            Matching(matching::MatchingVerb),
        }

        impl PuzzleCommand {
            pub fn run(self) -> Result<(), Failure> {
                match self {
                    Self::Pack(verb) => verb.run(),
                    Self::Queens(verb) => verb.run(),
                    Self::Latin(verb) => verb.run(),
                    $(Self::$name(verb) => verb.run(),)*
                    Self::Matching(verb) => verb.run(),
                }
            }
        }
    };
}

excover_puzzles::listed_puzzles!(puzzle_command);

/// The arguments that say which puzzle is meant.
pub trait Setup: Args + std::fmt::Debug {
    type Puzzle: Puzzle;
    /// [`Distinct`] if the puzzle has symmetries, else [`NoDistinct`].
    type Classes: Args + Into<Which> + std::fmt::Debug;
    /// The name of the flag that forces a method of exact cover. It differs if the puzzle has a `--method` of its own.
    const COVER_METHOD_FLAG: &str = "method";

    /// Makes the puzzle, for a verb that may need its costs.
    fn puzzle(&self, costs: Costs) -> Result<Self::Puzzle, Failure>;

    /// Which solutions the flags ask about. They may change the puzzle's symmetries, so this comes before the puzzle is made.
    fn choose_classes(&mut self, classes: Self::Classes) -> Which {
        classes.into()
    }

    /// A solution as text.
    fn text(puzzle: &Self::Puzzle, solution: &SolutionOf<Self>, is_colored: bool) -> String {
        let drawing = puzzle.draw(solution);
        if is_colored { drawing.colored_text() } else { drawing.text() }
    }

    /// Adds a picture of a solution to a sheet.
    fn draw(puzzle: &Self::Puzzle, solution: &SolutionOf<Self>, sheet: &mut Sheet) {
        sheet.add(&puzzle.draw(solution));
    }
}

pub type SolutionOf<S> = <<S as Setup>::Puzzle as Puzzle>::Solution;

#[derive(Debug, Args)]
pub struct Distinct {
    /// Take solutions that differ only by a symmetry of the puzzle as one
    #[arg(long)]
    distinct: bool,
}

impl From<Distinct> for Which {
    fn from(flag: Distinct) -> Self {
        Self::distinct_if(flag.distinct)
    }
}

#[derive(Debug, Args)]
pub struct NoDistinct {}

impl From<NoDistinct> for Which {
    fn from(_: NoDistinct) -> Self {
        Self::All
    }
}

// A puzzle, and how to search it.
#[derive(Debug, Args)]
#[command(mut_args(|flag| if flag.get_id() == "method" { flag.long(S::COVER_METHOD_FLAG) } else { flag }))]
pub struct PuzzleTask<S: Setup> {
    #[command(flatten)]
    pub setup: S,
    #[command(flatten)]
    pub run: RunFlags,
}

impl<S: Setup> PuzzleTask<S> {
    /// Starts the clock, makes the puzzle, and makes its solver.
    pub fn start(&self) -> Result<(Session, PuzzleSolver<S::Puzzle>), Failure> {
        self.start_with(Costs::Unneeded)
    }

    pub fn start_with(&self, costs: Costs) -> Result<(Session, PuzzleSolver<S::Puzzle>), Failure> {
        let session = Session::start(&self.run);
        let settings = self.run.settings();
        let solver = PuzzleSolver::with_settings(self.setup.puzzle(costs)?, settings).with_control(session.control());
        Ok((session, solver))
    }
}

impl From<Invalid> for Failure {
    fn from(invalid: Invalid) -> Self {
        Self::Usage(invalid.0)
    }
}

/// "No solution", with the reason if there is a plain one.
fn no_solution(solver: &PuzzleSolver<impl Puzzle>) -> Failure {
    Failure::No(solver.why_none().map_or_else(|| "no solution".into(), |why| format!("no solution: {why}")))
}
