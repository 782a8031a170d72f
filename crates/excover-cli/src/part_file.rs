//! The file in which a listing with a checkpoint grows, over any number of runs, until it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use excover::work::Fingerprint;
use serde::{Deserialize, Serialize};

/// The bytes at its end by which an output is recognised.
const TAIL: u64 = 1 << 16;

/// How much of a listing is written, and how to recognise it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub bytes: u64,
    tail: Fingerprint,
}

impl Written {
    /// The first `bytes` of a file.
    fn of(mut file: &File, bytes: u64) -> io::Result<Self> {
        let mut tail = vec![0; bytes.min(TAIL) as usize];
        file.seek(SeekFrom::Start(bytes - tail.len() as u64))?;
        file.read_exact(&mut tail)?;
        Ok(if bytes == 0 { Self::default() } else { Self { bytes, tail: Fingerprint::of_bytes(&tail) } })
    }

    /// Whether the file at `path` begins with what was written.
    pub fn is_in(&self, path: &Path) -> io::Result<bool> {
        if self.bytes == 0 {
            return Ok(true);
        }
        match File::open(path).and_then(|file| Self::of(&file, self.bytes)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::UnexpectedEof) => Ok(false),
            found => Ok(found? == *self),
        }
    }
}

/// An open part. Clones are the same file.
///
/// It is only appended to, and its bytes are counted. So if two runs ever write to it at once, as two copies of a
/// checkpoint would, both find it too long and fail, and neither passes the mixture off as a listing.
#[derive(Clone)]
pub struct PartFile {
    pub path: PathBuf,
    file: Arc<File>,
    bytes: Arc<AtomicU64>,
}

impl PartFile {
    /// Opens or makes the part of `target`, and cuts it back to so many `bytes`.
    pub fn open(path: &Path, target: &Path, bytes: u64) -> io::Result<Self> {
        File::options().write(true).create(true).truncate(false).open(path)?.set_len(bytes)?;
        let file = File::options().read(true).append(true).open(path)?;
        // A private file has a private part. A later run must still be able to write to it.
        if let Some(old) = fs::metadata(target).ok().filter(|old| !old.permissions().readonly()) {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { path: path.into(), file: Arc::new(file), bytes: Arc::new(AtomicU64::new(bytes)) })
    }

    pub fn written(&self) -> io::Result<Written> {
        let bytes = self.bytes.load(Relaxed);
        if self.file.metadata()?.len() != bytes {
            return Err(io::Error::other(format!("another process has changed {}", self.path.display())));
        }
        Written::of(&self.file, bytes)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }
}

impl Write for PartFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.bytes.fetch_add(count as u64, Relaxed);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Replaces `target` by its part, which is whole.
pub fn publish(part: &Path, target: &Path) -> io::Result<()> {
    fs::metadata(target).map_or(Ok(()), |old| fs::set_permissions(part, old.permissions()))?;
    fs::rename(part, target)
}
