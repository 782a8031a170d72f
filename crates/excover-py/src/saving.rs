//! A checkpoint file, and work that saves in one.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use excover::work::{Checkpoint, FileError};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible};
use crate::run::{Answered, Run, Terms};
use crate::watch::watch;

/// Where to say that a file can't be written.
pub type Complaints = Sender<String>;

/// An open checkpoint, with the name that the user knows it by.
pub struct File {
    pub checkpoint: Checkpoint,
    path: PathBuf,
}

impl File {
    /// Opens the file with `open`, and gives the work in it.
    pub fn open<W>(
        path: PathBuf,
        every: Duration,
        open: impl FnOnce(&Path) -> Result<(W, Checkpoint), FileError>,
    ) -> Fallible<(W, Self)> {
        let (work, mut checkpoint) =
            open(&path).map_err(|error| Failure::Checkpoint(format!("{} {error}", path.display())))?;
        checkpoint.set_interval(every);
        Ok((work, Self { checkpoint, path }))
    }

    pub fn describe(&self, error: &FileError) -> String {
        format!("{} {error}", self.path.display())
    }

    /// From now on, says there when saving in the background fails.
    pub fn complain_to(&mut self, complaints: Complaints) {
        let path = self.path.clone();
        self.checkpoint.set_warning(move |error| _ = complaints.send(format!("{} {error}", path.display())));
    }
}

/// Answers a question on another thread, and tells `warn` of its complaints. What was done can be saved only once the
/// work has ended, so Ctrl-C waits for that.
pub fn ask<T: Send + 'static>(
    run: &mut Run,
    warn: &Bound<'_, PyAny>,
    question: impl FnOnce(&Terms, Complaints) -> Answered<T> + Send + 'static,
) -> PyResult<T> {
    let (py, terms, cancel) = (warn.py(), run.terms.clone(), run.cancel.clone());
    let (complaints, received) = mpsc::channel();
    let pass_on = || received.try_iter().try_for_each(|complaint| warn.call1((complaint,)).map(drop));
    let meanwhile = || pass_on().and_then(|()| run.report(py));
    let answered = watch(py, (&cancel, Duration::MAX), meanwhile, move || question(&terms, complaints));
    pass_on()?;
    run.finish(py, answered?)
}
