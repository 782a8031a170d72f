//! Writing results: to standard output, or to a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::TempPath;

use crate::failure::Failure;
use crate::roles::{Role, claim};

/// The files being written, which an abrupt exit must not leave behind.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn remove_unfinished_files() {
    for path in UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        let _ = fs::remove_file(path);
    }
}

/// A buffered destination. A file is replaced only by `finish`.
pub struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The file being written, under its name for now, and the name it will have.
    pending: Option<(File, TempPath, PathBuf)>,
    terminal: bool,
}

impl Output {
    pub fn stdout() -> Self {
        Self { terminal: io::stdout().is_terminal(), ..Self::to(io::stdout()) }
    }

    /// A sink that is written as it is, and never replaced.
    pub fn to(sink: impl Write + Send + 'static) -> Self {
        Self { writer: BufWriter::with_capacity(1 << 16, Box::new(sink)), pending: None, terminal: false }
    }

    /// The file, or standard output for `-` or none.
    pub fn new(path: Option<&Path>) -> Result<Self, Failure> {
        match path.filter(|&path| path != "-") {
            Some(path) => {
                claim(path, Role::Output)?;
                Self::file(path).map_err(|error| Failure::Usage(format!("can't write {}: {error}", path.display())))
            }
            None => Ok(Self::stdout()),
        }
    }

    fn file(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            // A pipe or a device can't be replaced, only written to.
            return Ok(Self::to(File::create(path)?));
        }
        let target = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        let folder = target.parent().unwrap_or(&target);
        let (file, temporary) =
            tempfile::Builder::new().prefix(".excover").make_in(folder, |path| File::create_new(path))?.into_parts();
        existing.map_or(Ok(()), |metadata| file.set_permissions(metadata.permissions()))?;
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).push(temporary.to_path_buf());
        Ok(Self { pending: Some((file.try_clone()?, temporary, target)), ..Self::to(file) })
    }

    /// Whether a person is watching it.
    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    /// Whether `finish` will replace a file.
    pub fn is_file(&self) -> bool {
        self.pending.is_some()
    }

    /// Writes what is buffered, and puts a file in its place.
    pub fn finish(mut self) -> Result<(), Failure> {
        self.writer.flush()?;
        if let Some((file, temporary, target)) = self.pending {
            file.sync_all()?;
            temporary.persist(target).map_err(io::Error::from)?;
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Prints one line as the whole result.
pub fn print_line(line: impl std::fmt::Display) -> Result<(), Failure> {
    let mut output = Output::stdout();
    writeln!(output, "{line}")?;
    output.finish()
}
