//! Writing the solutions of a problem or a puzzle as they are found.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use excover::work::Bookmark;
use excover::{Advance, BigUint, Error, OptionId, Solver, Stats};
use excover_puzzles::draw::Sheet;
use excover_puzzles::{ListingMark, Puzzle, Solutions};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::failure::Failure;
use crate::journal::Journal;
use crate::output::Output;
use crate::session::Session;
use crate::watchdog::protect_solutions;

/// The most pictures on a sheet.
const MAX_PICTURES: u64 = 10_000;
/// The longest that a solution waits in the buffer.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// A listing under way.
pub trait Listing {
    /// How it says where it stands.
    type Mark: Default + Serialize + DeserializeOwned + Send + 'static;

    fn next(&mut self) -> Result<Advance<'_>, Error>;

    /// Whether the next solution is found already.
    fn has_waiting(&self) -> bool {
        false
    }

    /// The order of the last solution's stabiliser, if it stands for a class.
    fn stabilizer_order(&self) -> Option<&BigUint> {
        None
    }

    fn mark(&self) -> Option<Self::Mark>;

    fn stats(&self) -> Stats;
}

impl Listing for Solver {
    type Mark = Bookmark;

    fn next(&mut self) -> Result<Advance<'_>, Error> {
        self.advance(u64::MAX)
    }

    fn has_waiting(&self) -> bool {
        self.has_solutions_waiting()
    }

    fn stabilizer_order(&self) -> Option<&BigUint> {
        self.stabilizer_order()
    }

    fn mark(&self) -> Option<Bookmark> {
        self.bookmark()
    }

    fn stats(&self) -> Stats {
        self.stats()
    }
}

impl<P: Puzzle> Listing for Solutions<P> {
    type Mark = ListingMark;

    fn next(&mut self) -> Result<Advance<'_>, Error> {
        self.advance(u64::MAX)
    }

    fn mark(&self) -> Option<ListingMark> {
        self.mark()
    }

    fn stats(&self) -> Stats {
        self.stats()
    }
}

/// Where solutions go: to text, to an SVG sheet, or to both.
pub struct Sink {
    pub text: Option<Output>,
    pub sheet: Option<(Output, Sheet)>,
    /// By this run and earlier ones.
    pub shown: u64,
}

impl Sink {
    pub fn text(output: Output, shown: u64) -> Self {
        Self { text: Some(output), sheet: None, shown }
    }

    pub fn add_picture(&mut self, draw: impl FnOnce(&mut Sheet)) -> Result<(), Failure> {
        match &mut self.sheet {
            Some(_) if self.shown == MAX_PICTURES => {
                return Err(Failure::Usage(format!("a sheet holds at most {MAX_PICTURES} pictures: ask for fewer")));
            }
            Some((_, sheet)) => draw(sheet),
            None => {}
        }
        Ok(())
    }

    /// Writes a solution as text, and counts it.
    pub fn add(&mut self, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<(), Failure> {
        self.shown += 1;
        self.write_text(write)
    }

    /// A sheet is still wanted when the reader of the text has had enough.
    fn write_text(&mut self, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<(), Failure> {
        match self.text.as_mut().map_or(Ok(()), write).map_err(Failure::from) {
            Err(Failure::ClosedPipe) if self.sheet.is_some() => self.text = None,
            other => other?,
        }
        Ok(())
    }

    /// Puts the files in their places, or keeps them as parts, by how the listing `ended`.
    pub fn finish(self, ended: &Result<(), Failure>) -> Result<(), Failure> {
        if let Some((mut output, sheet)) = self.sheet
            && self.shown > 0
            && matches!(ended, Ok(()) | Err(Failure::Stopped(_)))
        {
            output.write_all(sheet.svg().as_bytes())?;
            output.finish_listing(self.shown, ended)?;
        }
        self.text.map_or(Ok(()), |output| output.finish_listing(self.shown, ended))
    }
}

/// Lists until there are `limit` solutions, each of which `add` puts in the sink. Returns how many there are.
pub fn list<L: Listing>(
    listing: &mut L,
    session: &Session,
    limit: u64,
    mut journal: Option<Journal<L::Mark>>,
    mut sink: Sink,
    mut add: impl FnMut(&mut Sink, &[OptionId], Option<&BigUint>) -> Result<(), Failure>,
) -> Result<u64, Failure> {
    let (earlier, mut flushed, mut latest) = (sink.shown, Instant::now(), Vec::new());
    let mut work = || {
        while sink.shown < limit {
            match listing.next()? {
                Advance::Finished(_) => break,
                Advance::Paused => {}
                Advance::Solution(solution) => {
                    if sink.shown == earlier && sink.text.as_ref().is_some_and(Output::is_terminal) {
                        session.end_progress();
                    }
                    let is_kept =
                        || journal.is_some() || sink.sheet.is_some() || sink.text.as_ref().is_some_and(Output::is_file);
                    if sink.shown == earlier && is_kept() {
                        protect_solutions();
                    }
                    solution.clone_into(&mut latest);
                    add(&mut sink, &latest, listing.stabilizer_order())?;
                }
            }
            if listing.has_waiting() {
                continue;
            }
            if let Some((journal, output)) = journal.as_mut().zip(sink.text.as_mut()) {
                journal.note(output, sink.shown, || listing.mark())?;
            }
            if flushed.elapsed() >= LONGEST_WAIT {
                sink.write_text(Output::flush)?;
                flushed = Instant::now();
            }
        }
        Ok(())
    };
    let mut ended = work();
    session.finish(|| listing.stats());
    let found = sink.shown;
    if let Some((journal, output)) = journal.zip(sink.text.as_mut()) {
        ended = journal.close(ended, output, found, listing.mark());
    }
    sink.finish(&ended)?;
    ended.map(|()| found)
}
