//! `excover matching`, which adds `optimize` to the verbs of all puzzles.

use clap::{Args, Subcommand};

use super::classics::MatchingArgs;
use super::optimize::Optimize;
use super::verbs::Verb;
use crate::commands::GoalFlags;
use crate::failure::Failure;
use crate::report;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum MatchingVerb {
    #[command(flatten)]
    Common(Verb<MatchingArgs>),
    /// Find the perfect matching whose weights add up to the least, and prove it
    Optimize(Cheapest),
}

impl MatchingVerb {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Common(verb) => verb.run(),
            Self::Optimize(verb) => verb.run(),
        }
    }
}

#[derive(Debug, Args)]
// All perfect matchings of a graph have as many edges.
#[command(mut_arg("fewest", |flag| flag.hide(true)))]
pub struct Cheapest {
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    search: Optimize<MatchingArgs>,
}

impl Cheapest {
    fn run(self) -> Result<(), Failure> {
        self.search.run(self.goal.costs(), self.goal.best.is_some(), None, |matching| {
            if !matching.is_weighted() {
                report::note("no edge has a weight, so all matchings are equally good");
            }
            self.goal.goal()
        })
    }
}
