//! The `excover` command, as a library so that other packages can ship it too.
//!
//! It parses, calls the libraries and shows the result. Results go to standard output and all else to standard error.

#[cfg(unix)]
mod allocator;
mod checkpoint;
mod commands;
mod content;
mod failure;
mod flags;
mod input;
mod journal;
mod listing;
mod memory;
mod output;
mod part_file;
mod proof;
mod puzzles;
mod report;
mod roles;
mod schedules;
mod session;
mod signals;
mod sudoku;
mod watchdog;

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use failure::Failure;
pub use memory::default_memory;

/// Solve and count exact cover problems.
#[derive(Debug, Parser)]
#[command(name = "excover", version, max_term_width = 110, after_long_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
A problem in DLX text is a line of items, then an option a line:

  a b c | x       primary items, then secondary ones; 2:3|a gives bounds
  a b x:red       an option; x:red gives x a colour, and |12 a cost
  c x:red

Exit status: 0 answered; 1 no solution, or verify says no; 2 bad input or usage; 3 stopped by a limit; 130 interrupted.";

// Only the verb that is given has its flags built, which halves the time of a small job. A doc comment on a struct of
// flags would then replace the verb's own description, so those structs have plain comments.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the first solution, several, or all
    Solve(commands::Solve),
    /// Print the number of solutions
    Count(commands::Count),
    /// Print solutions drawn uniformly at random
    Sample(commands::Sample),
    /// Print in how many solutions each option occurs
    Analyze(commands::Analyze),
    /// Print the order, the orbits and generators of the problem's group of symmetries
    Symmetry(commands::Symmetry),
    /// Write all solutions as a decision diagram, for Graphillion or Graphviz
    Zdd(commands::Zdd),
    /// Find the cheapest solution, and prove it
    Optimize(commands::Optimize),
    /// Name the items that can't all be covered, if there is no solution
    Explain(commands::Explain),
    /// Check solutions that `solve` printed
    Verify(commands::Verify),
    /// Estimate the nodes, solutions and time of a plain search, without running it
    Estimate(commands::Estimate<commands::Task>),
    /// Cut a count into self-contained jobs of about equal size, for a cluster
    Split(commands::SplitFlags<commands::ClassTask>),
    /// Do one job that `split` wrote, and print its result
    Run(commands::Run),
    /// Add up the results of all jobs of a split
    Merge(commands::Merge),
    /// Write a problem in another format
    Convert(commands::Convert),
    #[command(flatten)]
    Schedule(schedules::ScheduleCommand),
    #[command(flatten)]
    Puzzle(puzzles::PuzzleCommand),
    /// Solve, generate, rate and print Sudoku
    #[command(subcommand)]
    Sudoku(sudoku::Command),
    /// Print a shell's completion script
    Completions(commands::Completions),
    /// Print the manual page, or write one for each command
    Man(commands::Man),
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Sample(command) => command.run(),
            Self::Analyze(command) => command.run(),
            Self::Symmetry(command) => command.run(),
            Self::Zdd(command) => command.run(),
            Self::Optimize(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Estimate(command) => command.run(),
            Self::Split(command) => command.write_jobs(commands::ClassTask::start),
            Self::Run(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Schedule(command) => command.run(),
            Self::Puzzle(command) => command.run(),
            Self::Sudoku(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }
}

/// Runs the command with these arguments, the program's name first, and returns its exit status.
///
/// It takes over the process's handling of Ctrl-C, and may end the process on it, at a time limit or when memory runs
/// out.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    #[cfg(unix)]
    allocator::take_over_process();
    match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command.run().map_or_else(Failure::report, |()| 0),
        Err(usage) => {
            let _ = usage.print();
            usage.exit_code() as u8
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    fn descriptions(command: &clap::Command) -> Vec<Option<String>> {
        let own = command.get_about().map(ToString::to_string);
        [own].into_iter().chain(command.get_subcommands().flat_map(descriptions)).collect()
    }

    #[test]
    fn building_a_verb_keeps_its_description() {
        let mut command = super::Cli::command().disable_help_subcommand(true);
        let listed = descriptions(&command);
        command.build();
        assert_eq!(descriptions(&command), listed);
    }
}
