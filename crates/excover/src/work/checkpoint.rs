//! The checkpoint file, and when to write it.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::locked::Locked;
use super::{FileError, Identity, envelope};

const KIND: &str = "checkpoint";
/// However short the interval, the time from one checkpoint to the next is so many times what it took to write the
/// first, and so many times what the search had to wait for.
const REST: u32 = 10;
const REST_OF_SEARCH: u32 = 50;

#[derive(Serialize, Deserialize)]
struct Body<I, W> {
    identity: I,
    work: W,
}

struct Shared {
    identity: Identity,
    file: Mutex<Locked>,
}

impl Shared {
    fn write(&self, work: &impl Serialize) -> Result<(), FileError> {
        let bytes = envelope::seal(KIND, &Body { identity: &self.identity, work });
        crate::threads::lock(&self.file).replace(&bytes)
    }
}

/// A checkpoint file, which no other process can open until this is dropped.
///
/// It is replaced atomically: after a crash or a full disk, it holds the last work that was saved whole.
pub struct Checkpoint {
    shared: Arc<Shared>,
    resumed: bool,
    interval: Duration,
    /// When the last saving began, and how long after that the next may.
    last: (Instant, Duration),
    /// When it last said that it is due. The caller then gathers the work, while the search waits.
    asked: Option<Instant>,
    writer: Option<JoinHandle<(Result<(), FileError>, Duration)>>,
    warn: Box<dyn FnMut(&FileError) + Send + Sync>,
    failing: bool,
}

impl Checkpoint {
    /// How often a checkpoint is due, unless [`set_interval`](Self::set_interval) says otherwise.
    pub const INTERVAL: Duration = Duration::from_secs(60);

    /// Opens the file and gives the work in it, or makes the file with the `fresh` work and gives that. A file that is
    /// refused is left untouched.
    pub fn open<W: Serialize + DeserializeOwned>(
        path: &Path,
        identity: Identity,
        fresh: W,
    ) -> Result<(Self, W), FileError> {
        let (file, bytes) = Locked::open(path, || envelope::seal(KIND, &Body { identity: &identity, work: &fresh }))?;
        let work = bytes.as_ref().map_or(Ok(fresh), |bytes| read(bytes, &identity))?;
        let checkpoint = Self {
            shared: Arc::new(Shared { identity, file: Mutex::new(file) }),
            resumed: bytes.is_some(),
            interval: Self::INTERVAL,
            last: (Instant::now(), Duration::ZERO),
            asked: None,
            writer: None,
            warn: Box::new(|_| {}),
            failing: false,
        };
        Ok((checkpoint, work))
    }

    /// Whether the file was there before.
    pub fn is_resumed(&self) -> bool {
        self.resumed
    }

    /// Sets how often a checkpoint is due.
    pub fn set_interval(&mut self, interval: Duration) {
        self.interval = interval;
    }

    /// Sets whom to tell when saving in the background begins to fail. The work goes on, and so do the attempts.
    pub fn set_warning(&mut self, warn: impl FnMut(&FileError) + Send + Sync + 'static) {
        self.warn = Box::new(warn);
    }

    /// Whether it is time to save. It is later than the interval says if saving would take over a tenth of the time.
    pub fn is_due(&mut self) -> bool {
        if self.writer.as_ref().is_some_and(|writer| !writer.is_finished()) {
            return false;
        }
        self.wait();
        let now = Instant::now();
        self.asked = (now - self.last.0 >= self.interval.max(self.last.1)).then_some(now);
        self.asked.is_some()
    }

    /// Waits for the saving that is under way.
    fn wait(&mut self) {
        let Some(Ok((written, took))) = self.writer.take().map(JoinHandle::join) else { return };
        self.last.1 = self.last.1.max(took * REST);
        let was_failing = std::mem::replace(&mut self.failing, written.is_err());
        written.err().filter(|_| !was_failing).iter().for_each(&mut self.warn);
    }

    /// Saves the work, and returns when it is on the disk.
    pub fn save(&mut self, work: &impl Serialize) -> Result<(), FileError> {
        self.wait();
        let began = Instant::now();
        let written = self.shared.write(work);
        self.last = (began, began.elapsed() * REST);
        written
    }

    /// Saves on another thread, while the search goes on. That thread first calls `prepare`, which gives the work and
    /// can make sure that what the work speaks of is on the disk.
    pub fn save_in_background<W: Serialize>(&mut self, prepare: impl FnOnce() -> io::Result<W> + Send + 'static) {
        self.wait();
        let (shared, began) = (self.shared.clone(), Instant::now());
        let write = move || (prepare().map_err(FileError::from).and_then(|work| shared.write(&work)), began.elapsed());
        self.last = (began, self.asked.take().map_or(Duration::ZERO, |asked| (began - asked) * REST_OF_SEARCH));
        self.writer = std::thread::Builder::new().spawn(write).map_err(|error| (self.warn)(&error.into())).ok();
    }
}

fn read<W: DeserializeOwned>(bytes: &[u8], identity: &Identity) -> Result<W, FileError> {
    let body = envelope::body(KIND, bytes)?;
    let body: Body<Identity, &RawValue> =
        serde_json::from_str(body.get()).map_err(|error| FileError::Damaged(error.to_string()))?;
    if body.identity.problem != identity.problem {
        return Err(FileError::OtherProblem);
    }
    if body.identity.question != identity.question {
        return Err(FileError::OtherQuestion(body.identity.question, identity.question.clone()));
    }
    envelope::parse(body.work)
}

impl Drop for Checkpoint {
    fn drop(&mut self) {
        self.wait();
    }
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checkpoint").field("identity", &self.shared.identity).finish_non_exhaustive()
    }
}
