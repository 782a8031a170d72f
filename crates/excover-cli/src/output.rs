//! Writing results: to standard output, or to a file that only a whole result replaces.
//!
//! A file is written as a hidden *draft*. A whole result then takes the file's name. What a stopped search has found is a
//! *part*, and takes a new name beside the file, such as `all.partial.csv`.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Mutex, PoisonError};

use excover::format::SolutionWorkbook;
use excover::{Optimum, Status};
use tempfile::TempPath;

use crate::content::Content;
use crate::failure::Failure;
use crate::report;
use crate::roles::{Role, claim};
use crate::watchdog::{self, Unflushed};

/// The files being written, which an abrupt exit must not leave behind.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn remove_unfinished_files() {
    remove_all(&mut UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner));
}

/// The same for a thread that may have been adding to them.
#[cfg(unix)]
pub fn remove_unfinished_files_unless_busy() {
    if let Ok(mut paths) = UNFINISHED.try_lock() {
        remove_all(&mut paths);
    }
}

fn remove_all(paths: &mut Vec<PathBuf>) {
    for path in paths.drain(..) {
        let _ = fs::remove_file(path);
    }
}

/// The path, unless it stands for a stream: standard output, a pipe or a device, which can only be written to.
pub fn plain_file(output: Option<&Path>) -> Option<&Path> {
    /// These name what the shell has opened, which may be a log that is being added to.
    const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    let is_open = |path: &Path| path == "-" || DESCRIPTORS.iter().any(|start| path.starts_with(start));
    let is_plain = |path: &Path| fs::metadata(path).ok().is_none_or(|found| found.is_file());
    output.filter(|&path| !is_open(path) && !is_windows_device(path) && is_plain(path))
}

/// Whether it is a name such as `NUL` or `\\.\pipe\log`, whose metadata doesn't tell it from a file.
fn is_windows_device(path: &Path) -> bool {
    let Ok(absolute) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = absolute.components().next() else { return false };
    // `\\.\C:\log` is a file on a drive.
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// The file that writing to `path` replaces or makes, which for a symbolic link is the one it leads to.
pub fn target_of(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut target = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = target.with_file_name(target.read_link()?);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// A name for a part of `target`: `all.partial.csv` for `all.csv`, with `tag` after the word.
pub fn part_path(target: &Path, tag: &str) -> PathBuf {
    /// File systems allow 255 bytes for a name, and the word and the tag take up to 17.
    const LONGEST_NAME: usize = 230;
    let extension = target.extension().map_or_else(String::new, |extension| format!(".{}", extension.display()));
    let mut stem = target.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    while stem.len() + extension.len() > LONGEST_NAME && stem.pop().is_some() {}
    target.with_file_name(format!("{stem}.partial{tag}{extension}"))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Usage(format!("can't write {}: {error}", path.display()))
}

/// A file being written, under its name for now.
struct Draft {
    file: File,
    temporary: TempPath,
    target: PathBuf,
}

impl Draft {
    fn new(path: &Path) -> io::Result<Self> {
        let target = target_of(path)?;
        let absolute = std::path::absolute(&target)?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let (file, temporary) =
            tempfile::Builder::new().prefix(".excover").make_in(folder, |path| File::create_new(path))?.into_parts();
        fs::metadata(&target).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).push(temporary.to_path_buf());
        Ok(Self { file, temporary, target })
    }

    /// Gives it the first name for a part that no file has.
    fn keep_as_part(self) -> Result<(), Failure> {
        let mut part = part_path(&self.target, "");
        // Creating the file takes its name, even if another run is looking for one at the same moment.
        for number in 2.. {
            match File::create_new(&part) {
                Ok(_) => break,
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(unwritable(&part, &error)),
                Err(_) => part = part_path(&self.target, &format!("-{number}")),
            }
        }
        self.temporary.persist(&part).map_err(|failed| unwritable(&part, &failed.error))?;
        note_part(&part, &self.target);
        Ok(())
    }
}

/// What to write to for this path: a draft, unless it is a stream.
fn open_file(path: &Path) -> io::Result<(Option<Draft>, File)> {
    if plain_file(Some(path)).is_none() {
        return Ok((None, File::options().append(true).open(path)?));
    }
    let draft = Draft::new(path)?;
    let file = draft.file.try_clone()?;
    Ok((Some(draft), file))
}

/// Makes the file `copy` from the first `bytes` of the `original`, whole or not at all.
pub fn copy_start(original: &Path, bytes: u64, copy: &Path) -> io::Result<()> {
    let mut draft = Draft::new(copy)?;
    io::copy(&mut File::open(original)?.take(bytes), &mut draft.file)?;
    draft.file.sync_all()?;
    Ok(draft.temporary.persist(copy)?)
}

/// Tells the user where the part is.
pub fn note_part(part: &Path, target: &Path) {
    let (part, target) = (part.display(), target.display());
    report::note(&format!("what was found so far is in {part} ({target} is written only with a whole result)"));
}

/// A buffered destination. A file is left as it was unless one of the `finish` methods is called.
pub struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    draft: Option<Draft>,
    terminal: bool,
    /// Whether the time limit may end the process in the middle of writing.
    may_be_cut_off: bool,
    unflushed: Option<Unflushed>,
    /// Solutions that are written at the end.
    pub workbook: Option<SolutionWorkbook>,
}

impl Output {
    pub fn stdout() -> Self {
        Self { terminal: io::stdout().is_terminal(), ..Self::to(io::stdout()) }
    }

    /// A sink that is written as it is, and never replaced.
    pub fn to(sink: impl Write + Send + 'static) -> Self {
        let writer = BufWriter::with_capacity(1 << 16, Box::new(sink) as Box<dyn Write + Send>);
        Self { writer, draft: None, terminal: false, may_be_cut_off: false, unflushed: None, workbook: None }
    }

    /// The file, or standard output for `-` or none, for a [document](Content::Document).
    pub fn new(path: Option<&Path>) -> Result<Self, Failure> {
        Self::of(Content::Document, path)
    }

    /// The file, or standard output for `-` or none.
    pub fn of(content: Content, path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != "-") else { return Ok(Self::stdout()) };
        claim(path, if content == Content::Svg { Role::Picture } else { Role::Output })?;
        content.check(Some(path))?;
        let (draft, file) = open_file(path).map_err(|error| unwritable(path, &error))?;
        Ok(Self { draft, ..Self::to(file) })
    }

    /// The output for a proof, and the file that the library is to write it to.
    pub fn for_proof(path: &Path) -> Result<(Self, File), Failure> {
        claim(path, Role::Proof)?;
        Content::Text.check(Some(path))?;
        let (draft, file) = open_file(path).map_err(|error| unwritable(path, &error))?;
        Ok((Self { draft, ..Self::to(io::sink()) }, file))
    }

    /// The same output, for a verb whose work is the writing itself, so that the time limit applies to that.
    pub fn within_time_limit(self) -> Self {
        Self { may_be_cut_off: true, ..self }
    }

    /// Whether a person is watching it.
    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    /// Whether `finish` will replace a file.
    pub fn is_file(&self) -> bool {
        self.draft.is_some()
    }

    /// Writes what is buffered, and gives the draft once that is on the disk.
    fn close(mut self) -> io::Result<Option<Draft>> {
        watchdog::note_end();
        if let Some(workbook) = self.workbook.take() {
            workbook.write(&mut self.writer)?;
        }
        self.writer.flush()?;
        self.draft.as_ref().map_or(Ok(()), |draft| draft.file.sync_all())?;
        Ok(self.draft)
    }

    /// Ends a whole result, which replaces the file.
    pub fn finish(self) -> Result<(), Failure> {
        let Some(Draft { temporary, target, .. }) = self.close()? else { return Ok(()) };
        temporary.persist(&target).map_err(|failed| unwritable(&target, &failed.error))
    }

    /// Ends a listing of so many `solutions`. If it was stopped they are a part, and with none an old file stays.
    pub fn finish_listing(self, solutions: u64, ended: &Result<(), Failure>) -> Result<(), Failure> {
        match ended {
            Ok(()) if solutions > 0 => self.finish(),
            Err(Failure::Stopped(_)) if solutions > 0 => self.close()?.map_or(Ok(()), Draft::keep_as_part),
            _ => Ok(()),
        }
    }

    /// Ends the result of an optimisation. The best so far of a stopped one is valid, so it takes the file's name if no
    /// file has that, and is a part otherwise. With nothing found, an old file stays.
    pub fn finish_optimum(self, optimum: &Optimum) -> Result<(), Failure> {
        if optimum.solutions.is_empty() && self.is_file() {
            return Ok(());
        }
        if !matches!(optimum.status, Status::Stopped(Some(_))) {
            return self.finish();
        }
        self.finish_without_replacing()
    }

    /// Ends a result that takes the file's name if no file has that, and is a part otherwise.
    pub fn finish_without_replacing(self) -> Result<(), Failure> {
        let Some(draft) = self.close()? else { return Ok(()) };
        match draft.temporary.persist_noclobber(&draft.target) {
            Ok(()) => Ok(()),
            Err(failed) => Draft { temporary: failed.path, ..draft }.keep_as_part(),
        }
    }

    #[inline]
    fn note_unflushed(&mut self) {
        if self.unflushed.is_none() && !self.may_be_cut_off {
            self.unflushed = Some(Unflushed::new());
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.note_unflushed();
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.note_unflushed();
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.unflushed = None;
        Ok(())
    }
}

/// Prints one line as the whole result.
pub fn print_line(line: impl std::fmt::Display) -> Result<(), Failure> {
    let mut output = Output::stdout();
    writeln!(output, "{line}")?;
    output.finish()
}
