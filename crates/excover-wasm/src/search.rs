//! A count or a listing that JavaScript drives.

use std::sync::{Arc, Mutex};

use excover::{Advance, Control, Error, OptionId, Progress, Settings};
use wasm_bindgen::prelude::*;

use crate::reply::{Reply, json};

/// A module has 4 GiB at most, never gives any back, and shares a phone with other tabs.
const MEMORY: usize = 256 << 20;

pub fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.memory = MEMORY;
    settings
}

/// What JavaScript is told of a slice of work: see [`Search::advance`].
pub fn tell(advance: Advance<'_>, is_listing: bool, in_json: impl FnOnce(&[OptionId]) -> String) -> Option<String> {
    match advance {
        Advance::Paused => None,
        Advance::Solution(options) => Some(in_json(options)),
        Advance::Finished(count) => Some(if is_listing { "null".into() } else { format!("\"{count}\"") }),
    }
}

type Slice = dyn FnMut(u64) -> Result<Option<String>, Error>;

/// A count or a listing under way.
#[wasm_bindgen]
pub struct Search {
    slice: Box<Slice>,
    progress: Arc<Mutex<Progress>>,
}

impl Search {
    /// `start` is given the control to report to, and returns what works for so many ticks.
    pub(crate) fn new<S: FnMut(u64) -> Result<Option<String>, Error> + 'static>(
        start: impl FnOnce(Control) -> Result<S, Error>,
    ) -> Reply<Self> {
        let progress = Arc::new(Mutex::new(Progress::default()));
        let latest = progress.clone();
        let control = Control::new().with_progress(move |now| *latest.lock().expect("there is one thread") = *now);
        Ok(Self { slice: Box::new(start(control)?), progress })
    }
}

#[wasm_bindgen]
impl Search {
    /// Works for about `ticks`. Gives nothing if there is more to do, or else JSON: a solution, a count as a string, or
    /// null at the end of a listing.
    pub fn advance(&mut self, ticks: u32) -> Reply<Option<String>> {
        Ok((self.slice)(ticks.into())?)
    }

    /// The latest report of progress: the share done, and the nodes.
    pub fn progress(&self) -> String {
        let Progress { fraction, nodes, .. } = *self.progress.lock().expect("there is one thread");
        json(&(fraction, nodes))
    }
}
