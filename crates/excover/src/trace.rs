//! The steps of the dancing links engine, one by one, for teaching and for animations.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::engine::Step;
use crate::engine::links::{Event, Links};
use crate::problem::Substitute;
use crate::{Decision, OptionId, Problem};

/// Every step that the `links` engine takes on a problem, from its root to the end of its search.
///
/// These are the engine's own steps, not a model of them. A search that is not traced pays nothing for tracing.
///
/// ```
/// use excover::{Event, Problem, Trace};
///
/// let problem: Problem = "a b\na\nb\na b".parse()?;
/// let events: Vec<Event> = Trace::new(&problem, &[]).collect();
/// let count = |test: fn(&Event) -> bool| events.iter().filter(|event| test(event)).count();
/// assert_eq!(count(|event| *event == Event::Solution), 2);
/// assert_eq!(count(|event| matches!(event, Event::Unlink(..))), count(|event| matches!(event, Event::Relink(..))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trace {
    problem: Problem,
    digits: Option<Arc<Substitute>>,
    links: Links,
    events: VecDeque<Event>,
    done: bool,
}

impl Trace {
    /// A trace that starts by making the `assumptions`, which it never undoes.
    ///
    /// # Panics
    /// If an assumption is about an option that the problem does not have.
    pub fn new(problem: &Problem, assumptions: &[Decision]) -> Self {
        if problem.has_repeats() {
            let digits = Substitute::without_repeats(problem, assumptions);
            let trace = Self::new(&digits.named(problem), &[]);
            return Self { digits: Some(digits.into()), ..trace };
        }
        let idle = problem.idle_options().iter().map(|&option| Decision::Ban(option));
        let job: Vec<_> = idle.chain(assumptions.iter().copied()).collect();
        let (mut links, mut events) = (Links::new(problem.matrix().clone()), VecDeque::new());
        links.start_watched(&job, |event| events.push_back(event));
        Self { problem: problem.clone(), digits: None, links, events, done: false }
    }

    /// The problem whose items and options the events name. It is the one that was given, unless that has repeats. Then
    /// such an option is replaced by options for 1, 2, 4 and more copies, and an item of their own counts the copies.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The number by which people know an option of the events, as in `7`, or `7*4` for four copies of option 7.
    pub fn number(&self, option: OptionId) -> String {
        self.digits.as_ref().map_or_else(|| option.number().to_string(), |digits| digits.number(option))
    }
}

impl Iterator for Trace {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        while self.events.is_empty() && !self.done {
            self.done = self.links.run_watched(|event| self.events.push_back(event)) == Step::Done;
        }
        self.events.pop_front()
    }
}
