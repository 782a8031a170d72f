//! One run of a command: its clock and limits, Ctrl-C, and the progress bar.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use excover::{Control, Progress, Solver, Stats};
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::flags::RunFlags;
use crate::{report, watchdog};

const QUIET_START: Duration = Duration::from_millis(500);
const BAR_LENGTH: u64 = 1000;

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
    shows_stats: bool,
    shows_profile: bool,
}

impl Session {
    pub fn start(flags: &RunFlags) -> Self {
        let started = Instant::now();
        let bar = Arc::new(Mutex::new(if std::io::stderr().is_terminal() { Bar::NotYet } else { Bar::Never }));
        let shared = bar.clone();
        let mut control = Control::new().with_cancel(watchdog::watch_interrupts()).with_progress(move |progress| {
            watchdog::note_progress();
            show(&mut shared.lock().unwrap_or_else(PoisonError::into_inner), started.elapsed(), progress);
        });
        if let Some(limit) = flags.time_limit {
            control = control.with_time_limit(limit);
            watchdog::enforce_time_limit(limit);
        }
        if let Some(limit) = flags.node_limit {
            control = control.with_node_limit(limit);
        }
        Self { started, control, bar, shows_stats: flags.shows_stats(), shows_profile: flags.profile }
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

    /// Puts a question to the solver, and [finishes](Self::finish) however that ends.
    pub fn ask<T>(&self, solver: &mut Solver, question: impl FnOnce(&mut Solver) -> T) -> T {
        let answer = question(solver);
        self.finish(|| solver.stats());
        answer
    }

    /// Ends the search: clears the progress bar, and shows the statistics if they were asked for.
    pub fn finish(&self, stats: impl FnOnce() -> Stats) {
        watchdog::note_end();
        self.end_progress();
        if self.shows_stats {
            report::stats(&stats(), self.started.elapsed().as_secs_f64(), self.shows_profile);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        watchdog::note_end();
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
