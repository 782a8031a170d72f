//! Ending a command that does not stop by itself at a signal or at its time limit.
//!
//! A search looks at its limits many times a second. Reading a problem, waiting for a pipe and building tables do not.
//! So another thread waits a moment after the signal or the limit, and then ends the process. After a signal it waits
//! longer if the command has results to keep, and a time limit never ends a command that has any.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::thread::{self, sleep};
use std::time::Duration;

use excover::{Cancel, Stop};

use crate::failure::{Failure, INTERRUPTED};
use crate::{output, signals};

/// How long a command has after a signal to stop by itself. Giving back a few gigabytes then takes as long again.
const SIGNAL_GRACE: Duration = Duration::from_millis(60);
/// The same after the time limit. Nobody is waiting at a key, and a command that stops by itself can show `--stats`.
const LIMIT_GRACE: Duration = Duration::from_millis(200);
/// The same after a signal, for a command that asked for more time but whose search has yet to report progress. It is
/// either still building tables, with nothing to keep, or short of the processor.
const START_GRACE: Duration = Duration::from_millis(500);

/// The time that the command needs to keep what its search has found.
static MORE_SECONDS: AtomicU64 = AtomicU64::new(0);
/// Whether the search has reported progress or found something.
static UNDER_WAY: AtomicBool = AtomicBool::new(false);
/// Whether the search is over, so that only writing its result is left.
static ENDED: AtomicBool = AtomicBool::new(false);
/// How many [`Unflushed`] there are.
static UNFLUSHED: AtomicUsize = AtomicUsize::new(0);

static CANCEL: LazyLock<Cancel> = LazyLock::new(|| {
    // If there can be no handler, the signal ends the process as it would anyway.
    let _ = signals::on_signal(stop_for_signal);
    Cancel::new()
});

/// Makes Ctrl-C end the command cleanly. A [`Session`](crate::session::Session) does this too.
pub fn watch_interrupts() -> &'static Cancel {
    &CANCEL
}

fn stop_for_signal() {
    CANCEL.cancel();
    sleep(SIGNAL_GRACE);
    if MORE_SECONDS.load(SeqCst) > 0 {
        sleep(START_GRACE);
    }
    if UNDER_WAY.load(SeqCst) {
        sleep(Duration::from_secs(MORE_SECONDS.load(SeqCst)));
    }
    output::remove_unfinished_files();
    std::process::exit(INTERRUPTED.into());
}

/// Ends the command soon after this long from now, unless that would lose results.
pub fn enforce_time_limit(limit: Duration) {
    // Without the thread, the search still stops at the limit.
    let _ = thread::Builder::new().spawn(move || {
        sleep(limit);
        loop {
            sleep(LIMIT_GRACE);
            if ENDED.load(SeqCst) {
                return;
            }
            let has_work_to_keep = UNDER_WAY.load(SeqCst) && MORE_SECONDS.load(SeqCst) > 0;
            if !has_work_to_keep && UNFLUSHED.load(SeqCst) == 0 {
                output::remove_unfinished_files();
                std::process::exit(Failure::Stopped(Stop::Time).report().into());
            }
        }
    });
}

/// Gives the command time after Ctrl-C to put its files in order: as much as Slurm waits before it kills.
pub fn leave_time_to_save() {
    MORE_SECONDS.fetch_max(30, SeqCst);
}

/// Gives the command time after Ctrl-C to print what it has found so far, on a busy machine too.
pub fn leave_time_to_answer() {
    MORE_SECONDS.fetch_max(2, SeqCst);
}

/// Says that the search is past its set-up.
pub fn note_progress() {
    UNDER_WAY.store(true, SeqCst);
}

/// Says that there are solutions already which must reach a file or a checkpoint, however the search ends.
pub fn protect_solutions() {
    leave_time_to_save();
    note_progress();
}

/// Says that the search is over. Its result is written whole, however long that takes.
pub fn note_end() {
    note_progress();
    ENDED.store(true, SeqCst);
}

/// Stands for results in a buffer. While one exists, the time limit does not end the process.
pub struct Unflushed(());

impl Unflushed {
    pub fn new() -> Self {
        UNFLUSHED.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Unflushed {
    fn drop(&mut self) {
        UNFLUSHED.fetch_sub(1, SeqCst);
    }
}
