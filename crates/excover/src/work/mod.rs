//! Work that outlives a process: checkpoints, slices for the workers of a cluster, and jobs for a batch system.
//!
//! - A [`Bookmark`] says where a count or a listing stands, and [`Solver::resume`](crate::Solver::resume) goes on there.
//! - A [`Ledger`] holds the open work of a count, a search for one solution or an optimisation, with the result so far.
//!   It [runs](Ledger::run) here, or lends [`Task`]s to workers, who return [`Report`]s.
//! - A [`Checkpoint`] is the file that keeps either.
//! - [`split`] makes self-contained [`Job`]s, whose [`Tally`]s [`merge`] adds up.
//!
//! ```
//! use excover::work::Ledger;
//! use excover::{Problem, Question, Solver};
//!
//! let problem: Problem = "a b c\na\nb\nc\na b\nb c".parse()?;
//! let mut ledger = Ledger::new(&Solver::new(&problem), Question::Count);
//! let mut worker = Solver::new(&problem);
//! while let Some(task) = ledger.lend(1) {
//!     let started = std::time::Instant::now();
//!     ledger.settle(worker.work(&task, || started.elapsed().as_secs() >= 10)?);
//! }
//! assert_eq!(*ledger.count(), 3u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bookmark;
mod checkpoint;
mod envelope;
mod job;
mod lease;
mod ledger;
mod local;
mod locked;
mod merge;
mod migration;
mod slice;
mod split;
mod task;

pub use bookmark::Bookmark;
pub use checkpoint::Checkpoint;
pub use envelope::FileError;
pub use job::Job;
pub use ledger::Ledger;
pub use merge::{MergeError, Tally, merge};
pub use split::{MAX_PARTS, Split, split};
pub use task::{Report, Task};

pub use crate::Question as Query;
pub use crate::problem::{Fingerprint, Identity};
