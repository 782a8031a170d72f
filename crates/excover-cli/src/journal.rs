//! A listing and its checkpoint, kept in step.
//!
//! The checkpoint says how long the output was when the search stood where it says, and is saved only once that much
//! is on the disk. A resumed run cuts the output back to that length, and so writes each solution once.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use excover::work::{Checkpoint, FileError, Fingerprint, Identity};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{CheckpointFlags, Kept};
use crate::failure::Failure;
use crate::output::Output;
use crate::report;

/// The bytes at its end by which an output is recognised.
const TAIL: u64 = 1 << 16;

/// The work in a listing's checkpoint.
#[derive(Default, Serialize, Deserialize)]
struct Listing<M> {
    solutions: u64,
    finished: bool,
    output: Written,
    search: M,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Written {
    bytes: u64,
    tail: Fingerprint,
}

impl Written {
    /// The first `bytes` of a file, which is left ready to be written after them.
    fn of(mut file: &File, bytes: u64) -> io::Result<Self> {
        let mut tail = vec![0; bytes.min(TAIL) as usize];
        file.seek(SeekFrom::Start(bytes - tail.len() as u64))?;
        file.read_exact(&mut tail)?;
        Ok(if bytes == 0 { Self::default() } else { Self { bytes, tail: Fingerprint::of_bytes(&tail) } })
    }
}

pub struct Journal {
    kept: Kept,
    /// The checkpoint as it was found.
    found: Listing<()>,
    /// The output, if it is a plain file.
    file: Option<Arc<File>>,
}

/// The path, unless it stands for a stream, which can't be cut back.
fn plain_file(output: Option<&Path>) -> Option<&Path> {
    output.filter(|&path| path != "-" && fs::metadata(path).ok().is_none_or(|found| found.is_file()))
}

impl Journal {
    /// Opens the checkpoint of a listing in this `form`, if one is asked for, and gives where its search stands.
    pub fn open<M: Default + Serialize + DeserializeOwned>(
        flags: &CheckpointFlags,
        identity: impl FnOnce() -> Identity,
        form: &str,
        output: Option<&Path>,
    ) -> Result<Option<(Self, M)>, Failure> {
        let opened = flags.open(output, |path| {
            let (identity, place) = (identity(), if plain_file(output).is_some() { "file" } else { "stream" });
            let question = format!("{} as {form} to a {place}", identity.question);
            let (file, listing) = Checkpoint::open(path, Identity { question, ..identity }, Listing::default())?;
            Ok((listing, file))
        })?;
        Ok(opened.map(|(Listing { solutions, finished, output, search }, kept)| {
            (Self { kept, found: Listing { solutions, finished, output, search: () }, file: None }, search)
        }))
    }

    /// How many solutions earlier runs have written.
    pub fn solutions(&self) -> u64 {
        self.found.solutions
    }

    /// Opens the output, ready for the next solution.
    pub fn output(&mut self, path: Option<&Path>) -> Result<Output, Failure> {
        let Some(path) = plain_file(path) else { return Output::new(path) };
        let (name, wanted) = (path.display(), &self.found.output);
        let open = || {
            let file = File::options().read(true).write(true).create(wanted.bytes == 0).truncate(false).open(path)?;
            if Written::of(&file, wanted.bytes)? != *wanted {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            // What was added to a finished listing is the user's.
            if !self.found.finished {
                file.set_len(wanted.bytes)?;
            }
            Ok(Arc::new(file))
        };
        let file = open().map_err(|error: io::Error| match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::NotFound if wanted.bytes > 0 => Failure::Usage(format!(
                "{name} does not hold the {} solutions that the checkpoint says were written\n\
                 put that file back, or name another checkpoint to start afresh",
                self.found.solutions
            )),
            _ => Failure::Usage(format!("can't write {name}: {error}")),
        })?;
        Ok(Output::to(self.file.insert(file).clone()))
    }

    /// What to save once so many `solutions` have gone to the `output`.
    fn entry<M>(&self, output: &mut dyn Write, solutions: u64, search: M) -> io::Result<Listing<M>> {
        output.flush()?;
        let written = self.file.as_deref().map(|mut file| Written::of(file, file.stream_position()?));
        Ok(Listing { solutions, finished: false, output: written.transpose()?.unwrap_or_default(), search })
    }

    /// Saves in the background, if that is due and the search can say where it stands.
    pub fn note<M: Serialize + Send + 'static>(
        &mut self,
        output: &mut dyn Write,
        solutions: u64,
        search: impl FnOnce() -> Option<M>,
    ) -> io::Result<()> {
        if let Some(search) = (!self.found.finished && self.kept.file.is_due()).then(search).flatten() {
            let (entry, file) = (self.entry(output, solutions, search)?, self.file.clone());
            self.kept.file.save_in_background(move || sync(file.as_deref()).map(|()| entry));
        }
        Ok(())
    }

    /// Saves for the last time, and passes on how the listing `ended`.
    pub fn close<M: Serialize>(
        self,
        ended: Result<(), Failure>,
        output: &mut dyn Write,
        solutions: u64,
        search: Option<M>,
    ) -> Result<(), Failure> {
        if self.found.finished {
            report::note(&format!("the listing was finished already, with {solutions} solutions"));
            return ended;
        }
        let Some(search) = search.filter(|_| matches!(ended, Ok(()) | Err(Failure::Stopped(_)))) else { return ended };
        let entry = Listing { finished: ended.is_ok(), ..self.entry(output, solutions, search)? };
        sync(self.file.as_deref())?;
        self.kept.close(ended, |file| -> Result<(), FileError> { file.save(&entry) })
    }
}

fn sync(file: Option<&File>) -> io::Result<()> {
    file.map_or(Ok(()), File::sync_data)
}
