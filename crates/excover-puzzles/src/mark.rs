//! Where a search of a puzzle stands, as data that outlives the process, and counting with a checkpoint.

use std::path::Path;

use excover::work::{Bookmark, Checkpoint, FileError, Fingerprint, Identity, digits};
use excover::{BigUint, Error};
use serde::{Deserialize, Serialize};

use crate::search::Step;
use crate::{Puzzle, PuzzleSolver, Which};

/// The most ticks between two looks at the checkpoint's clock.
const TURN: u64 = 60_000_000;

/// Where a [`Search`](crate::search::Search) stands. The default is its start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark(pub(crate) Place);

/// Each kind of search names its `plan`, so that its progress is never taken for that of other parts or jobs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Place {
    #[default]
    Start,
    Cover {
        plan: Fingerprint,
        bookmark: Box<Bookmark>,
    },
    /// So many terms are finished, with this weighted count.
    Sum {
        plan: Fingerprint,
        finished: usize,
        #[serde(with = "digits")]
        count: BigUint,
        current: Box<Mark>,
    },
    /// All jobs outside these half-open ranges are finished, with this weighted count.
    Jobs {
        plan: Fingerprint,
        open: Vec<(usize, usize)>,
        #[serde(with = "digits")]
        count: BigUint,
    },
    /// Queens stand in these columns, from 0. All boards before theirs are searched, and so is theirs if it is full.
    Rows {
        columns: Vec<usize>,
        count: u64,
    },
    Finished(#[serde(with = "digits")] BigUint),
}

/// The error for a mark of another plan.
pub(crate) fn misfit() -> Error {
    Error::Declined("the saved work was done by another method: resume with the same method and engine".into())
}

impl<P: Puzzle> PuzzleSolver<P> {
    /// The identity of a checkpoint in which to do this, such as `count`, with the solutions or their classes.
    pub fn identity(&self, verb: &str, which: Which) -> Identity {
        let mut bytes = Fingerprint::of_problem(self.puzzle.problem(), &[]).to_string().into_bytes();
        if which == Which::Distinct {
            let mut symmetries = self.puzzle.symmetries();
            symmetries.sort();
            bytes.extend(symmetries.iter().flatten().flat_map(|item| (item.index() as u32).to_le_bytes()));
        }
        let noun = if which == Which::Distinct { "classes" } else { "solutions" };
        Identity { problem: Fingerprint::of_bytes(&bytes), question: format!("{verb} a puzzle's {noun}") }
    }

    /// Where the count in a checkpoint file stands. The file is made if there is none.
    pub fn open_count(&self, which: Which, path: &Path) -> Result<(Mark, Checkpoint), FileError> {
        Checkpoint::open(path, self.identity("count", which), Mark::default()).map(|(file, mark)| (mark, file))
    }

    /// As [`count`](Self::count), but from the `mark`, saving in the background when that is due. However it ends,
    /// the mark then says what was done, and is ready to be [saved](Checkpoint::save).
    pub fn count_from(&mut self, which: Which, mark: &mut Mark, checkpoint: &mut Checkpoint) -> Result<BigUint, Error> {
        if let Place::Finished(count) = &mark.0 {
            return Ok(count.clone());
        }
        let mut search = self.begin_count(which)?;
        search.resume(mark)?;
        let count = loop {
            match search.advance(TURN) {
                Ok(Step::Finished(count)) => break Ok(count),
                Err(error) => break Err(error),
                Ok(_) => {}
            }
            if let Some(mark) = checkpoint.is_due().then(|| search.mark()).flatten() {
                checkpoint.save_in_background(|| Ok(mark));
            }
        };
        self.stats = search.stats();
        if let Some(last) = count.clone().ok().map(|count| Mark(Place::Finished(count))).or_else(|| search.mark()) {
            *mark = last;
        }
        count
    }
}
