//! A file that one process holds, and that is only ever replaced whole.
//!
//! The lock is on the file itself. Each new version is locked before it takes the name, so the name always leads to a
//! locked file, and no lock is left behind when the process dies. A draft that a crash leaves is used again.
//! Where the file system has no locks, a [`Lease`] stands in for them.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::FileError;
use super::lease::Lease;

pub(super) struct Locked {
    path: PathBuf,
    /// `None` if it had to be closed to be replaced, and could not be locked again.
    file: Option<File>,
    guard: Guard,
}

/// [`File::try_lock`], or in a test what a file system without locks does in its place.
type TryLock = fn(&File) -> Result<(), TryLockError>;

/// Keeps other processes off one file and its draft.
struct Guard {
    try_lock: TryLock,
    /// Taken when a lock first fails.
    lease: Option<Lease>,
}

impl Guard {
    /// Locks `file`, which is the one at `path` or its draft.
    fn lock(&mut self, file: &File, path: &Path) -> Result<(), FileError> {
        match (self.try_lock)(file) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(FileError::Held),
            // Clusters' file systems say in many ways that they have no locks: NFS with ENOLCK, Lustre with ENOSYS.
            Err(TryLockError::Error(_)) if self.lease.is_none() => self.lease = Lease::take(beside(path, "lease"))?,
            Err(TryLockError::Error(_)) => {}
        }
        self.lease.as_ref().map_or(Ok(()), Lease::confirm)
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

/// The name of a hidden file that serves the one at `path`.
fn beside(path: &Path, purpose: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(format!(".excover-{purpose}"));
    path.with_file_name(name)
}

fn draft_path(path: &Path) -> PathBuf {
    beside(path, "draft")
}

/// Opens and locks the draft, without changing what another process may be writing there.
fn open_draft(path: &Path, guard: &mut Guard) -> Result<File, FileError> {
    let draft = draft_path(path);
    if fs::symlink_metadata(&draft).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other(format!("{} is in the way", draft.display())).into());
    }
    let file = File::options().write(true).create(true).truncate(false).open(&draft)?;
    guard.lock(&file, path)?;
    if is_at(&file, &draft)? { Ok(file) } else { Err(FileError::Held) }
}

/// Opens and locks the file at `path`.
fn hold(path: &Path, guard: &mut Guard) -> Result<File, FileError> {
    // NFS locks only what is open for writing.
    let open = |write| File::options().read(true).write(write).open(path);
    let file = open(true).or_else(|_| open(false))?;
    guard.lock(&file, path)?;
    if is_at(&file, path)? { Ok(file) } else { Err(FileError::Held) }
}

/// Writes the draft and gives it the name of the `old` file, which is closed if it is in the way.
fn publish(mut draft: &File, path: &Path, bytes: &[u8], old: &mut Option<File>) -> io::Result<()> {
    let mut write = || {
        draft.set_len(0)?;
        draft.write_all(bytes)?;
        draft.sync_all()?;
        match fs::rename(draft_path(path), path) {
            // Windows replaces an open file only on some file systems, and not on FAT. On the others, a process that
            // takes the file in this gap has it open, and so makes the second try fail too.
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => {
                *old = None;
                fs::rename(draft_path(path), path)
            }
            renamed => renamed,
        }
    };
    write().inspect_err(|_| drop(fs::remove_file(draft_path(path))))?;
    // Where a folder can't be synced, a power cut leaves the version before, which is as valid.
    let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
    Ok(())
}

impl Locked {
    /// Takes hold of the file and reads it. If there is none, it is made with the `first` bytes.
    pub fn open(path: &Path, first: impl Fn() -> Vec<u8>) -> Result<(Self, Option<Vec<u8>>), FileError> {
        Self::open_with(File::try_lock, path, first)
    }

    fn open_with(
        try_lock: TryLock,
        path: &Path,
        first: impl Fn() -> Vec<u8>,
    ) -> Result<(Self, Option<Vec<u8>>), FileError> {
        let mut guard = Guard { try_lock, lease: None };
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        match fs::metadata(&path) {
            Ok(found) if !found.is_file() => Err(io::Error::other("it is not a plain file").into()),
            Ok(_) => {
                let (mut file, mut bytes) = (hold(&path, &mut guard)?, Vec::new());
                file.read_to_end(&mut bytes)?;
                Ok((Self { path, file: Some(file), guard }, Some(bytes)))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let file = open_draft(&path, &mut guard)?;
                if path.exists() {
                    return Err(FileError::Held);
                }
                publish(&file, &path, &first(), &mut None)?;
                Ok((Self { path, file: Some(file), guard }, None))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Replaces the file, or on any failure leaves it as it was.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        let Some(old) = &self.file else { return Err(FileError::Held) };
        let draft = open_draft(&self.path, &mut self.guard)?;
        // Not every file system has permissions.
        let _ = old.metadata().and_then(|old| draft.set_permissions(old.permissions()));
        if let Err(error) = publish(&draft, &self.path, bytes, &mut self.file) {
            if self.file.is_none() {
                self.file = hold(&self.path, &mut self.guard).ok();
            }
            return Err(error.into());
        }
        self.file = Some(draft);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Opens the file `c` in a folder where `flock` gives Linux's ENOLCK.
    fn open(folder: &tempfile::TempDir) -> Result<(Locked, Option<Vec<u8>>), FileError> {
        let no_locks = |_: &File| Err(TryLockError::Error(io::Error::from_raw_os_error(37)));
        Locked::open_with(no_locks, &folder.path().join("c"), || b"first".into())
    }

    #[test]
    fn without_locks_a_file_is_made_replaced_and_opened_again() {
        let folder = tempfile::tempdir().unwrap();
        let (mut file, found) = open(&folder).unwrap();
        assert_eq!(found, None);
        file.replace(b"second").unwrap();
        drop(file);
        assert_eq!(open(&folder).unwrap().1.unwrap(), b"second");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn without_locks_a_file_that_is_held_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let (mut file, _) = open(&folder).unwrap();
        assert!(matches!(open(&folder), Err(FileError::Held)));
        file.replace(b"second").unwrap();
    }

    #[test]
    fn without_locks_a_crash_does_not_keep_a_file_held() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("c"), "saved").unwrap();
        fs::write(folder.path().join(".c.excover-lease"), "of a process that died").unwrap();
        assert_eq!(open(&folder).unwrap().1.unwrap(), b"saved");
    }

    #[test]
    fn without_locks_a_holder_that_lost_its_lease_saves_no_more() {
        let folder = tempfile::tempdir().unwrap();
        let (mut former, _) = open(&folder).unwrap();
        // As a process does that finds the lease expired.
        fs::remove_file(folder.path().join(".c.excover-lease")).unwrap();
        let (mut current, _) = open(&folder).unwrap();
        assert!(matches!(former.replace(b"former"), Err(FileError::Held)));
        drop(former);
        current.replace(b"current").unwrap();
        assert_eq!(fs::read(folder.path().join("c")).unwrap(), b"current");
    }
}
