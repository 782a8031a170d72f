//! A listing and its checkpoint, kept in step.
//!
//! The checkpoint says how long the output was when the search stood where it says, and is saved only once that much
//! is on the disk. A resumed run cuts the output back to that length, and so writes each solution once.
//!
//! A listing to a file grows in a part beside it, whose name has a random tag that the checkpoint keeps, so no other
//! listing touches it. The part replaces the file after the checkpoint says that the listing is finished.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use excover::work::{Checkpoint, FileError, Identity};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::checkpoint::{CheckpointFlags, Kept};
use crate::content::Content;
use crate::failure::Failure;
use crate::output::{Output, copy_start, note_part, part_path, plain_file, target_of, unwritable};
use crate::part_file::{PartFile, Written, publish};
use crate::report;

/// The work in a listing's checkpoint.
#[derive(Default, Serialize, Deserialize)]
struct Listing<M> {
    solutions: u64,
    finished: bool,
    output: Written,
    /// The tag of the part. A listing to a file that has none was begun by release 0.1.0, in the file itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    part: Option<u32>,
    search: M,
}

/// A listing whose search says with an `M` where it stands.
pub struct Journal<M> {
    kept: Kept,
    /// The checkpoint as it was found.
    found: Listing<M>,
    /// The open part and the file that it will replace, unless the output is a stream or was finished already.
    files: Option<(PartFile, PathBuf)>,
}

fn new_tag() -> u32 {
    RandomState::new().hash_one(std::process::id()) as u32
}

fn tagged_part(target: &Path, tag: u32) -> PathBuf {
    part_path(target, &format!("-{tag:08x}"))
}

impl<M: Default + Serialize + DeserializeOwned + Send + 'static> Journal<M> {
    /// Opens the checkpoint of a listing in this `form`, if one is asked for.
    pub fn open(
        flags: &CheckpointFlags,
        identity: impl FnOnce() -> Identity,
        form: &str,
        output: Option<&Path>,
    ) -> Result<Option<Self>, Failure> {
        let opened = flags.open(output, |path| {
            let (identity, to_file) = (identity(), plain_file(output).is_some());
            let question = format!("{} as {form} to a {}", identity.question, if to_file { "file" } else { "stream" });
            let fresh = Listing { part: to_file.then(new_tag), ..Listing::default() };
            let (file, listing) = Checkpoint::open(path, Identity { question, ..identity }, fresh)?;
            Ok((listing, file))
        })?;
        Ok(opened.map(|(found, kept)| Self { kept, found, files: None }))
    }

    /// Where earlier runs have left the search.
    pub fn search(&self) -> &M {
        &self.found.search
    }

    /// How many solutions earlier runs have written.
    pub fn solutions(&self) -> u64 {
        self.found.solutions
    }

    /// Opens the output, ready for the next solution.
    pub fn output(&mut self, content: Content, path: Option<&Path>) -> Result<Output, Failure> {
        let Some(path) = plain_file(path) else { return Output::of(content, path) };
        // Release 0.1.0 took any name, and a listing that it began goes on under that.
        if self.found.output.bytes == 0 {
            content.check(Some(path))?;
        }
        let target = target_of(path).map_err(|error| unwritable(path, &error))?;
        if self.found.finished {
            self.confirm_finished(&target)?;
            return Ok(Output::to(io::sink()));
        }
        let part = match self.found.part {
            Some(tag) => tagged_part(&target, tag),
            None => self.copy_to_part(&target)?,
        };
        self.require_solutions_in(&part)?;
        let file = PartFile::open(&part, &target, self.found.output.bytes).map_err(|error| unwritable(path, &error))?;
        report::note(&format!("writing to {} until the listing is finished", part.display()));
        self.files = Some((file.clone(), target));
        Ok(Output::to(file))
    }

    fn holds_solutions(&self, path: &Path) -> Result<bool, Failure> {
        self.found.output.is_in(path).map_err(|error| Failure::Usage(format!("can't read {}: {error}", path.display())))
    }

    fn require_solutions_in(&self, path: &Path) -> Result<(), Failure> {
        if self.holds_solutions(path)? {
            return Ok(());
        }
        Err(Failure::Usage(format!(
            "{} does not hold the {} solutions that the checkpoint says were written\n\
             put that file back, or name another checkpoint to start afresh",
            path.display(),
            self.found.solutions
        )))
    }

    /// Makes sure that `target` has the finished listing, which a crash at the very end may have left in the part.
    fn confirm_finished(&self, target: &Path) -> Result<(), Failure> {
        if let Some(part) = self.found.part.map(|tag| tagged_part(target, tag))
            && self.found.solutions > 0
            && self.holds_solutions(&part)?
        {
            return publish(&part, target).map_err(|error| unwritable(target, &error));
        }
        self.require_solutions_in(target)
    }

    /// Gives a part to a listing that was begun in `target` itself. The file is copied and not cut back, since a whole
    /// listing that was written there since would begin with the same solutions.
    fn copy_to_part(&mut self, target: &Path) -> Result<PathBuf, Failure> {
        self.require_solutions_in(target)?;
        let (tag, bytes) = (new_tag(), self.found.output.bytes);
        let part = tagged_part(target, tag);
        if bytes > 0 {
            copy_start(target, bytes, &part).map_err(|error| unwritable(&part, &error))?;
        }
        self.found.part = Some(tag);
        self.kept.save(&self.found).inspect_err(|_| drop(fs::remove_file(&part)))?;
        Ok(part)
    }

    fn part(&self) -> Option<&PartFile> {
        self.files.as_ref().map(|(part, _)| part)
    }

    /// What to save once so many `solutions` have gone to the `output`.
    fn entry(&self, output: &mut Output, solutions: u64, search: M) -> io::Result<Listing<M>> {
        output.flush()?;
        let written = self.part().map(PartFile::written).transpose()?.unwrap_or_default();
        Ok(Listing { solutions, finished: false, output: written, part: self.found.part, search })
    }

    /// Saves in the background, if that is due and the search can say where it stands.
    pub fn note(&mut self, output: &mut Output, solutions: u64, search: impl FnOnce() -> Option<M>) -> io::Result<()> {
        if let Some(search) = (!self.found.finished && self.kept.file.is_due()).then(search).flatten() {
            let (entry, part) = (self.entry(output, solutions, search)?, self.part().cloned());
            self.kept.file.save_in_background(move || sync(part.as_ref()).map(|()| entry));
        }
        Ok(())
    }

    /// Saves for the last time, puts a finished listing in its place, and passes on how the listing `ended`.
    pub fn close(
        self,
        ended: Result<(), Failure>,
        output: &mut Output,
        solutions: u64,
        search: Option<M>,
    ) -> Result<(), Failure> {
        if self.found.finished {
            report::note(&format!("the listing was finished already, with {solutions} solutions"));
            return ended;
        }
        let Some(search) = search.filter(|_| matches!(ended, Ok(()) | Err(Failure::Stopped(_)))) else { return ended };
        let entry = Listing { finished: ended.is_ok(), ..self.entry(output, solutions, search)? };
        sync(self.part())?;
        let ended = self.kept.close(ended, |file| -> Result<(), FileError> { file.save(&entry) });
        match &self.files {
            None => {}
            Some((part, _)) if solutions == 0 => drop(fs::remove_file(&part.path)),
            Some((part, target)) if ended.is_err() => note_part(&part.path, target),
            Some((part, target)) => publish(&part.path, target).map_err(|error| unwritable(target, &error))?,
        }
        ended
    }
}

fn sync(part: Option<&PartFile>) -> io::Result<()> {
    part.map_or(Ok(()), PartFile::sync)
}
