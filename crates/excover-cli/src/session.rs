//! One run of a command: its clock and limits, Ctrl-C, and the progress bar.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use excover::{Cancel, Control, Progress, Stats};
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::failure::INTERRUPTED;
use crate::flags::RunFlags;
use crate::{output, report};

/// How long a command has after Ctrl-C to stop by itself. It can't while it reads its input, say.
/// Giving back a few gigabytes then takes as long again.
const GRACE: Duration = Duration::from_millis(60);
const QUIET_START: Duration = Duration::from_millis(500);
const BAR_LENGTH: u64 = 1000;

static MORE_SECONDS: AtomicU64 = AtomicU64::new(0);

static CANCEL: LazyLock<Cancel> = LazyLock::new(|| {
    // If there can be no handler, the signal ends the process as it would anyway.
    let _ = ctrlc::set_handler(|| {
        CANCEL.cancel();
        std::thread::sleep(GRACE);
        std::thread::sleep(Duration::from_secs(MORE_SECONDS.load(Relaxed)));
        output::remove_unfinished_files();
        std::process::exit(INTERRUPTED.into());
    });
    Cancel::new()
});

/// Makes Ctrl-C end the command cleanly. A [`Session`] does this too.
pub fn watch_interrupts() -> &'static Cancel {
    &CANCEL
}

/// Gives the command time after Ctrl-C to put its files in order: as much as Slurm waits before it kills.
pub fn leave_time_to_save() {
    MORE_SECONDS.fetch_max(30, Relaxed);
}

/// Gives the command time after Ctrl-C to print what it has found so far, on a busy machine too.
pub fn leave_time_to_answer() {
    MORE_SECONDS.fetch_max(2, Relaxed);
}

enum Bar {
    NotYet,
    Shown(ProgressBar),
    Never,
}

/// Start one before reading the input, so that the time limit covers all.
pub struct Session {
    started: Instant,
    control: Control,
    bar: Arc<Mutex<Bar>>,
    stats: bool,
}

impl Session {
    pub fn start(flags: &RunFlags) -> Self {
        let started = Instant::now();
        let bar = Arc::new(Mutex::new(if std::io::stderr().is_terminal() { Bar::NotYet } else { Bar::Never }));
        let shared = bar.clone();
        let mut control = Control::new().with_cancel(watch_interrupts()).with_progress(move |progress| {
            show(&mut shared.lock().unwrap_or_else(PoisonError::into_inner), started.elapsed(), progress);
        });
        if let Some(limit) = flags.time_limit {
            control = control.with_time_limit(limit);
        }
        if let Some(limit) = flags.node_limit {
            control = control.with_node_limit(limit);
        }
        Self { started, control, bar, stats: flags.stats }
    }

    /// The limits, Ctrl-C and the progress bar, for the library.
    pub fn control(&self) -> Control {
        self.control.clone()
    }

    /// Clears the progress bar for good. Call it before printing to the terminal.
    pub fn end_progress(&self) {
        if let Bar::Shown(bar) =
            std::mem::replace(&mut *self.bar.lock().unwrap_or_else(PoisonError::into_inner), Bar::Never)
        {
            bar.finish_and_clear();
        }
    }

    /// Clears the progress bar, and shows the statistics if they were asked for.
    pub fn finish(&self, stats: impl FnOnce() -> Stats) {
        self.end_progress();
        if self.stats {
            report::stats(&stats(), self.started.elapsed().as_secs_f64());
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.end_progress();
    }
}

fn show(bar: &mut Bar, elapsed: Duration, progress: &Progress) {
    if matches!(bar, Bar::NotYet) && elapsed >= QUIET_START {
        let style =
            ProgressStyle::with_template("{bar:24.cyan/blue} {percent:>3}% {wide_msg}").expect("a valid template");
        *bar = Bar::Shown(ProgressBar::new(BAR_LENGTH).with_style(style));
    }
    let Bar::Shown(bar) = bar else { return };
    let left = elapsed.as_secs_f64() * (1.0 - progress.fraction) / progress.fraction;
    let mut message = match left {
        _ if progress.gap.is_some() => progress.gap.unwrap_or_default().to_string(),
        _ if left.is_nan() || left > 1e10 => "no end in sight".to_string(),
        _ => format!("about {} left", HumanDuration(Duration::from_secs_f64(left.max(1.0)))),
    };
    for (number, noun) in [(progress.solutions, "solutions"), (progress.nodes, "nodes")] {
        if number > 0 {
            message += &format!(", {} {noun}", HumanCount(number));
        }
    }
    bar.set_message(message);
    bar.set_position((progress.fraction * BAR_LENGTH as f64) as u64);
}
