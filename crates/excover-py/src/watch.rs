//! Long work that Ctrl-C can end.
//!
//! Python handles signals only on its main thread, and only while that holds the GIL. So work goes to a thread of its
//! own, which never touches the interpreter, while the caller's thread sleeps and looks for signals now and then. No
//! thread outlives its work, so `fork` between calls is safe.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use excover::Cancel;
use pyo3::prelude::*;

/// The time between two looks for signals.
const NAP: Duration = Duration::from_millis(20);
/// How long cancelled work is waited for. Work that is slower to notice, such as building tables, ends by itself.
pub const GRACE: Duration = Duration::from_millis(80);
/// How long work may stay on the caller's thread, which saves a small question the 50 microseconds of starting another.
pub const INLINE: Duration = Duration::from_millis(1);
/// A ration of about a third of that.
pub const INLINE_TICKS: u64 = 1_000_000;

/// Runs `work`, and calls `meanwhile` at each look. If that or a signal's handler raises, it throws `cancel`, waits at
/// most `grace` for the work to end, and raises the same.
pub fn watch<T: Send + 'static>(
    py: Python<'_>,
    (cancel, grace): (&Cancel, Duration),
    mut meanwhile: impl FnMut() -> PyResult<()>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().name("excover".into()).spawn(move || _ = sender.send(work()))?;
    let mut wait = |time| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time))
    };
    loop {
        match wait(NAP) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("only a panic leaves no result"))
            }
        }
        if let Err(error) = py.check_signals().and_then(|()| meanwhile()) {
            cancel.cancel();
            let _ = wait(grace);
            return Err(error);
        }
    }
}

/// Runs work that can't be cancelled, but can be left behind. If it is `quick`, it runs on this thread.
pub fn aside<T: Send + 'static>(py: Python<'_>, quick: bool, work: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
    if quick { Ok(py.detach(work)) } else { watch(py, (&Cancel::new(), Duration::ZERO), || Ok(()), work) }
}

/// A long loop that holds the interpreter calls [`breathe`] after this many values, which take some milliseconds.
pub const BREATH: usize = 1 << 14;

/// Gives other threads and signals a chance.
pub fn breathe(py: Python<'_>) -> PyResult<()> {
    py.detach(|| ());
    py.check_signals()
}
