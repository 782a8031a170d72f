//! What a solver tells of its work.

use super::Method;

/// Every method's ticks are calibrated to be about this many to a second of one thread: see `bench/ticks.py`.
pub(super) const TICKS_PER_SECOND: f64 = 3e9;

/// What a solver did for its last question.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The engine or method that led at the end.
    pub method: String,
    /// What the planner did, and why, in order.
    pub decisions: Vec<String>,
    /// The options taken and states reached by all methods, the planner's probes included, and one for the root.
    pub nodes: u64,
    /// The work done, in ticks of about a processor cycle. With one thread it is the same on every machine.
    pub ticks: u64,
    /// The part of that which went into planning, and into methods that lost.
    pub planning_ticks: u64,
    /// If a search led: its nodes by how many options were taken, from one up.
    pub profile: Vec<u64>,
    /// The threads used.
    pub threads: usize,
}

impl Stats {
    /// Those of a question that took no search, or none by a plan.
    pub fn named(method: &str) -> Self {
        Self { method: method.into(), threads: 1, ..Self::default() }
    }

    pub(crate) fn of(method: &dyn Method) -> Self {
        let effort = method.effort();
        let mut stats = Self { nodes: effort.nodes + 1, ticks: effort.ticks, ..Self::named(&method.name()) };
        method.report(&mut stats);
        stats
    }

    /// Adds the planning, threads and profile of one of several parts. The method and its reasons are those of the part
    /// with the most ticks, and so are `ticks` themselves.
    pub(crate) fn add_part(&mut self, part: Self) {
        self.planning_ticks += part.planning_ticks;
        self.threads = self.threads.max(part.threads);
        self.profile.resize(self.profile.len().max(part.profile.len()), 0);
        self.profile.iter_mut().zip(part.profile).for_each(|(sum, nodes)| *sum += nodes);
        if part.ticks > self.ticks {
            self.method = part.method;
            self.decisions = part.decisions;
            self.ticks = part.ticks;
        }
    }

    /// Tells of the `parts` that were added up, each of which is called `noun`.
    pub(crate) fn report_parts(&mut self, parts: Self, noun: &str) {
        let place = format!("in the hardest {noun}: ");
        self.decisions.extend(parts.decisions.iter().map(|note| format!("{place}{}", note.trim_start_matches(&place))));
        self.add_part(Self { ticks: 0, ..parts });
    }
}

/// So many ticks as a time, such as `about 0.25 s`.
pub(crate) fn time_in_words(ticks: f64) -> String {
    const YEAR: f64 = 31_557_600.0;
    let seconds = ticks / TICKS_PER_SECOND;
    let units = [(YEAR, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    match units.into_iter().find(|&(unit, _)| seconds >= 2.0 * unit) {
        _ if seconds.is_nan() || seconds > 100.0 * YEAR => "over a century".into(),
        Some((unit, word)) => format!("about {:.0} {word}", seconds / unit),
        None if seconds < 0.001 => "under 0.001 s".into(),
        None => format!("about {seconds:.*} s", (1.0 - seconds.log10().floor()).clamp(0.0, 3.0) as usize),
    }
}
