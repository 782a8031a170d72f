//! A file that one process holds, and that is only ever replaced whole.
//!
//! The lock is on the file itself. Each new version is locked before it takes the name, so the name always leads to a
//! locked file, and no lock is left behind when the process dies. A draft that a crash leaves is used again.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::FileError;

pub(super) struct Locked {
    path: PathBuf,
    file: File,
}

fn try_lock(file: &File) -> Result<(), FileError> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(FileError::Held),
        // Some clusters' file systems have no locks, and a checkpoint matters most there.
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => Err(error.into()),
        _ => Ok(()),
    }
}

/// Whether the name still leads to the file, which another process may have replaced before it was locked.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let own = file.metadata()?;
    Ok(fs::metadata(path).is_ok_and(|named| (named.dev(), named.ino()) == (own.dev(), own.ino())))
}

#[cfg(not(unix))]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let own = file.metadata()?.modified()?;
    Ok(fs::metadata(path).and_then(|named| named.modified()).is_ok_and(|named| named == own))
}

fn draft_path(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(".excover-draft");
    path.with_file_name(name)
}

/// Opens and locks the draft, without changing what another process may be writing there.
fn open_draft(path: &Path) -> Result<File, FileError> {
    let draft = draft_path(path);
    if fs::symlink_metadata(&draft).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other(format!("{} is in the way", draft.display())).into());
    }
    let file = File::options().write(true).create(true).truncate(false).open(&draft)?;
    try_lock(&file)?;
    if is_at(&file, &draft)? { Ok(file) } else { Err(FileError::Held) }
}

fn publish(mut draft: &File, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut write = || {
        draft.set_len(0)?;
        draft.write_all(bytes)?;
        draft.sync_all()?;
        fs::rename(draft_path(path), path)
    };
    write().inspect_err(|_| drop(fs::remove_file(draft_path(path))))?;
    // Where a folder can't be synced, a power cut leaves the version before, which is as valid.
    let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
    Ok(())
}

impl Locked {
    /// Takes hold of the file and reads it. If there is none, it is made with the `first` bytes.
    pub fn open(path: &Path, first: impl Fn() -> Vec<u8>) -> Result<(Self, Option<Vec<u8>>), FileError> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        match fs::metadata(&path) {
            Ok(found) if !found.is_file() => Err(io::Error::other("it is not a plain file").into()),
            Ok(_) => {
                // NFS locks only what is open for writing.
                let open = |write| File::options().read(true).write(write).open(&path);
                let (mut file, mut bytes) = (open(true).or_else(|_| open(false))?, Vec::new());
                try_lock(&file)?;
                is_at(&file, &path)?.then_some(()).ok_or(FileError::Held)?;
                file.read_to_end(&mut bytes)?;
                Ok((Self { path, file }, Some(bytes)))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let file = open_draft(&path)?;
                if path.exists() {
                    return Err(FileError::Held);
                }
                publish(&file, &path, &first())?;
                Ok((Self { path, file }, None))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Replaces the file, or on any failure leaves it as it was.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        let draft = open_draft(&self.path)?;
        // Not every file system has permissions.
        let _ = self.file.metadata().and_then(|old| draft.set_permissions(old.permissions()));
        publish(&draft, &self.path, bytes)?;
        self.file = draft;
        Ok(())
    }
}
