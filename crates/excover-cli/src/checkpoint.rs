//! `--checkpoint`: its flags, opening the file, and what the user is told about it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use excover::work::{Checkpoint, FileError, Ledger};
use excover::{Goal, Optimum, Question, Solver, Status};
use serde::Serialize;

use crate::failure::Failure;
use crate::flags::seconds;
use crate::report;
use crate::roles::{Role, claim};
use crate::session::Session;
use crate::watchdog::leave_time_to_save;

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Checkpoints")]
pub struct CheckpointFlags {
    /// Save the progress in this file, and go on from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Save this often, and on Ctrl-C, SIGTERM or a limit [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "checkpoint")]
    checkpoint_every: Option<Duration>,
}

/// An open checkpoint.
pub struct Kept {
    pub file: Checkpoint,
    name: String,
}

impl CheckpointFlags {
    pub fn is_given(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Whether there is a checkpoint to go on from.
    pub fn resumes(&self) -> bool {
        self.checkpoint.as_deref().is_some_and(Path::exists)
    }

    /// Opens the checkpoint with `open`, if one is asked for, and gives the work in it. It can't be the `output` too.
    pub fn open<W>(
        &self,
        output: Option<&Path>,
        open: impl FnOnce(&Path) -> Result<(W, Checkpoint), FileError>,
    ) -> Result<Option<(W, Kept)>, Failure> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        if path == "-" {
            return Err(Failure::Usage("--checkpoint needs a file of its own".into()));
        }
        output.map_or(Ok(()), |output| claim(output, Role::Output))?;
        claim(path, Role::Checkpoint)?;
        let name = path.display().to_string();
        let (work, mut file) = open(path).map_err(|error| {
            let advice = match error {
                FileError::Io(_) | FileError::Held | FileError::TooNew(_) => "",
                _ => "\nit is left as it was; to start afresh, name another file",
            };
            Failure::Usage(format!("the checkpoint {name} {error}{advice}"))
        })?;
        leave_time_to_save();
        file.set_interval(self.checkpoint_every.unwrap_or(Checkpoint::INTERVAL));
        let own = name.clone();
        file.set_warning(move |error| report::note(&format!("warning: {}; the search goes on", unsaved(&own, error))));
        if file.is_resumed() {
            report::note(&format!("resuming from {name}"));
        }
        Ok(Some((work, Kept { file, name })))
    }

    /// The ledger of a question, if a checkpoint is asked for.
    pub fn ledger(
        &self,
        solver: &Solver,
        question: Question,
        output: Option<&Path>,
    ) -> Result<Option<(Ledger, Kept)>, Failure> {
        self.open(output, |path| Ledger::open(path, solver, question))
    }

    /// The optimum, or the best so far if the work is stopped, if a checkpoint is asked for. It begins with what is known
    /// at the `start`.
    pub fn optimize(
        &self,
        solver: &mut Solver,
        goal: Goal,
        start: Option<Optimum>,
        session: &Session,
        output: Option<&Path>,
    ) -> Result<Option<Optimum>, Failure> {
        let Some((mut ledger, kept)) = self.ledger(solver, Question::Optimum(goal), output)? else { return Ok(None) };
        if let Some(start) = start {
            if !matches!(start.status, Status::Stopped(_)) {
                return Ok(Some(start));
            }
            for found in &start.solutions {
                ledger.offer(&found.options);
            }
        }
        match run(&mut ledger, Some(kept), solver, session) {
            Ok(()) => Ok(Some(ledger.optimum())),
            Err(Failure::Stopped(stop)) => {
                Ok(Some(Optimum { status: Status::Stopped(Some(stop)), ..ledger.optimum() }))
            }
            Err(other) => Err(other),
        }
    }
}

fn unsaved(name: &str, error: &FileError) -> String {
    format!("the checkpoint {name} {error}, and stays as it was last saved")
}

impl Kept {
    /// Saves now, for work that can't go on otherwise.
    pub fn save(&mut self, work: &impl Serialize) -> Result<(), Failure> {
        self.file.save(work).map_err(|error| Failure::Usage(unsaved(&self.name, &error)))
    }

    /// Saves for the last time, if the work `ended` with its answer or was stopped, and passes on how it ended.
    pub fn close<T>(
        mut self,
        ended: Result<T, Failure>,
        save: impl FnOnce(&mut Checkpoint) -> Result<(), FileError>,
    ) -> Result<T, Failure> {
        if !matches!(ended, Ok(_) | Err(Failure::Stopped(_))) {
            return ended;
        }
        match (save(&mut self.file), &ended) {
            (Ok(()), Ok(_)) => {}
            (Ok(()), Err(_)) => report::note(&format!("saved in {}: the same command goes on from there", self.name)),
            (Err(error), Ok(_)) => report::note(&format!("warning: {}", unsaved(&self.name, &error))),
            // A script that resumes after every stop would get nowhere.
            (Err(error), Err(_)) => return Err(Failure::Usage(unsaved(&self.name, &error))),
        }
        ended
    }
}

/// Does a ledger's work, until it is finished or stopped.
pub fn run(ledger: &mut Ledger, mut kept: Option<Kept>, solver: &mut Solver, session: &Session) -> Result<(), Failure> {
    let finished = ledger.is_finished();
    let (ended, stats) = ledger.run(solver, kept.as_mut().map(|kept| &mut kept.file));
    session.finish(|| stats);
    match kept.filter(|_| !finished) {
        Some(kept) => kept.close(ended.map_err(Failure::from), |file| ledger.save(file)),
        None => Ok(ended?),
    }
}
