//! A stand-in for a lock, on file systems that have none.
//!
//! A lease is a small file that its holder keeps rewriting. A process that finds one watches it: if it changes, the
//! holder is alive, and if it stays the same for long enough, the holder has died and the lease is taken over. No clocks
//! or process ids are compared, so this works between the machines of a cluster.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::FileError;

/// The time between two renewals. Each is a synced write, and a thousand jobs may share one file server.
const RENEWAL: Duration = Duration::from_secs(1);
/// A lease has expired once it is unchanged at so many looks, this far apart. A restart after a crash waits for all of
/// them, and a holder that is held up for as long loses its lease.
const LOOKS: u32 = 25;
const LOOK: Duration = Duration::from_millis(200);

pub(super) struct Lease {
    path: PathBuf,
    /// The random text that the file begins with.
    holder: String,
    /// The thread that renews it, which ends when the sender is dropped.
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Lease {
    /// Takes the lease, unless a living process has it. There is none in a folder that can't be written to, where no
    /// save can harm another process either.
    pub fn take(path: PathBuf) -> Result<Option<Self>, FileError> {
        let created = match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                remove_when_expired(&path)?;
                File::create_new(&path)
            }
            created => created,
        };
        let file = match created {
            Ok(file) => file,
            Err(error) => {
                return match error.kind() {
                    ErrorKind::AlreadyExists => Err(FileError::Held),
                    ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Ok(None),
                    _ => Err(error.into()),
                };
            }
        };
        let holder = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
        let mut lease = Self { path, holder: holder.clone(), renewer: None };
        renew(&file, &holder, 0)?;
        let (sender, receiver) = mpsc::channel();
        let keep_renewing = move || {
            let mut renewals = 0;
            while receiver.recv_timeout(RENEWAL) == Err(RecvTimeoutError::Timeout) {
                renewals += 1;
                // If this keeps failing and the lease is taken over, `confirm` says so.
                let _ = renew(&file, &holder, renewals);
            }
        };
        lease.renewer = Some((sender, thread::Builder::new().spawn(keep_renewing)?));
        Ok(Some(lease))
    }

    /// Fails if another process has taken the lease over, as it may while this one is suspended.
    pub fn confirm(&self) -> Result<(), FileError> {
        match read(&self.path)? {
            Some(text) if text.starts_with(self.holder.as_bytes()) => Ok(()),
            _ => Err(FileError::Held),
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.renewer.take() {
            drop(sender);
            let _ = thread.join();
        }
        if self.confirm().is_ok() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn renew(mut file: &File, holder: &str, renewals: u64) -> io::Result<()> {
    file.rewind()?;
    file.write_all(format!("{holder} {renewals}\n").as_bytes())?;
    file.sync_data()
}

/// The lease's text, if there is a lease. The file is opened anew each time, which makes NFS ask its server.
fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Waits until the lease is given up or has expired, and fails as soon as it is renewed.
fn remove_when_expired(path: &Path) -> Result<(), FileError> {
    let Some(first) = read(path)? else { return Ok(()) };
    for _ in 0..LOOKS {
        thread::sleep(LOOK);
        match read(path)? {
            None => return Ok(()),
            Some(text) if text != first => return Err(FileError::Held),
            Some(_) => {}
        }
    }
    Ok(fs::remove_file(path)?)
}
