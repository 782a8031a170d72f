//! `excover completions` and `excover man`, both made from the definition of the command line.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::failure::Failure;
use crate::output::Output;

#[derive(Debug, Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<(), Failure> {
        let (mut script, mut output) = (Vec::new(), Output::stdout());
        clap_complete::generate(self.shell, &mut Cli::command(), "excover", &mut script);
        output.write_all(&script)?;
        output.finish()
    }
}

#[derive(Debug, Args)]
pub struct Man {
    /// Write excover.1, excover-solve.1 and so on into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<(), Failure> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        if let Some(folder) = &self.out {
            std::fs::create_dir_all(folder)?;
        }
        write_pages(&command, self.out.as_deref())
    }
}

/// Writes the command's page, and into a folder those of its subcommands too.
fn write_pages(command: &Command, folder: Option<&Path>) -> Result<(), Failure> {
    let page = clap_mangen::Man::new(command.clone());
    let mut output = Output::new(folder.map(|folder| folder.join(page.get_filename())).as_deref())?;
    page.render(&mut output)?;
    output.finish()?;
    command.get_subcommands().filter(|_| folder.is_some()).try_for_each(|command| write_pages(command, folder))
}
