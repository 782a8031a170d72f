//! `--proof`: a file that takes its name only when the proof in it has a conclusion.

use std::path::{Path, PathBuf};

use clap::Args;
use excover::{Claim, Error, Optimum, Proof, Status};

use crate::checkpoint::CheckpointFlags;
use crate::content::extension;
use crate::failure::Failure;
use crate::output::Output;
use crate::report;
use crate::watchdog::leave_time_to_save;

#[derive(Debug, Args)]
#[command(next_help_heading = "Proofs")]
pub struct ProofFlags {
    /// Write a proof of the answer, which VeriPB checks against the problem as OPB (`--to opb`)
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
}

/// A proof that is being written.
pub struct ProofFile {
    pub proof: Proof,
    output: Output,
    path: PathBuf,
}

impl ProofFlags {
    pub fn is_given(&self) -> bool {
        self.proof.is_some()
    }

    /// Refuses a checkpoint. Call it before that is opened.
    pub fn check(&self, checkpoint: &CheckpointFlags) -> Result<(), Failure> {
        if self.is_given() && checkpoint.is_given() {
            return Err(Failure::Usage(
                "a proof is written in one run, so --proof doesn't go with --checkpoint".into(),
            ));
        }
        Ok(())
    }

    /// Opens the file, if one is asked for, and hands its proof to `attach`.
    pub fn open(&self, attach: impl FnOnce(&Proof)) -> Result<Option<ProofFile>, Failure> {
        let Some(path) = &self.proof else { return Ok(None) };
        if path == Path::new("-") {
            return Err(Failure::Usage("standard output has the answer, so --proof needs a file or a pipe".into()));
        }
        if extension(Some(path)) == "opb" {
            let why = "an .opb file holds the problem, which `--to opb` writes; name the proof as in proof.pbp";
            return Err(Failure::Usage(format!("can't write {}: {why}", path.display())));
        }
        let (output, file) = Output::for_proof(path)?;
        let proof = if output.is_file() { Proof::in_file(file) } else { Proof::new(file) };
        attach(&proof);
        Ok(Some(ProofFile { proof, output, path: path.clone() }))
    }
}

/// Concludes the proof of a count or a listing, if that has `ended` with an answer. Otherwise an old file stays.
pub fn conclude<T>(file: Option<ProofFile>, ended: Result<T, Failure>) -> Result<T, Failure> {
    match (file, &ended) {
        (Some(file), Ok(_)) => file.conclude(|output| output.finish())?,
        (Some(file), Err(Failure::Stopped(_) | Failure::ClosedPipe)) => {
            report::note(&format!("the search did not end, so there is no proof for {}", file.path.display()));
        }
        _ => {}
    }
    ended
}

impl ProofFile {
    /// Gives an optimisation the time after Ctrl-C to prove the bound that it has reached.
    pub fn protect_bound(&self) {
        leave_time_to_save();
    }

    /// Concludes the proof of an optimisation. That of a stopped one does not replace a file.
    pub fn conclude_optimum(self, optimum: &Optimum) -> Result<(), Failure> {
        let is_stopped = matches!(optimum.status, Status::Stopped(_));
        self.conclude(|output| if is_stopped { output.finish_without_replacing() } else { output.finish() })
    }

    fn conclude(self, finish: impl FnOnce(Output) -> Result<(), Failure>) -> Result<(), Failure> {
        let claim = match self.proof.finish() {
            Err(Error::Declined(why)) => {
                report::note(&why);
                return Ok(());
            }
            other => other?,
        };
        finish(self.output)?;
        let only = if matches!(claim, Claim::SomeSolutions(_)) { " only" } else { "" };
        report::note(&format!("the proof shows{only} that {claim}"));
        Ok(())
    }
}
