//! Going through a schedule: down to make the layers of states, and back up to add their totals.
//!
//! At a fork the walk goes down and up the first part, and then the second. Only the edges on the way from the first layer
//! to the current one are in memory, unless they are all kept for finding the cheapest solutions.

use num_bigint::BigUint;

use super::Obstacle;
use super::forecast::Growth;
use super::kernel::{Kernel, Outbox};
use super::pass::{Expansion, Pass, States};
use super::renaming::Renaming;
use super::rules::rules;
use super::schedule::{Action, Schedule};
use super::totals::{Addition, Measure, Totals, solution};
use super::transition::{Source, Transition};
use crate::reduce::FREE;
use crate::search::Effort;

/// About what making a transition costs, beside what it looks at.
pub(super) const TICKS_PER_TRANSITION: u64 = 4_000;
const TICKS_PER_LOOK: u64 = 60;
/// Finding rules may look at one entry for each state. A layer with fewer states than this gets none.
const LEAST_STATES_FOR_RULES: usize = 64;

#[derive(Default)]
enum Phase {
    /// This layer is the next to expand.
    Down(States),
    /// With the start of the second part, if the pass leads to the first part of a fork.
    Expanding(Box<Expansion>, Option<u32>),
    /// These are the totals of the layer that the top of the stack leads to.
    Up(Totals),
    Adding(Box<Addition>),
    Finished(Totals),
    #[default]
    Failed,
}

enum Frame {
    Pass(Pass),
    /// The states of a fork whose first part is under way, and the start of its second.
    Fork(States, u32),
}

pub(super) struct Walk {
    schedule: Schedule,
    renaming: Option<Renaming>,
    measure: Measure,
    phase: Phase,
    /// The next step. If that is a fork which has been reached, the items that it has still to share.
    step: usize,
    unshared: Option<Vec<u32>>,
    stack: Vec<Frame>,
    /// For least costs: each pass that is added up, with the totals of its targets.
    kept: Vec<(Pass, Totals)>,
    /// The memory of those two, and the edges that are still to be added up.
    held: usize,
    open_edges: u64,
    outboxes: Vec<Outbox>,
    pub growth: Growth,
    pub effort: Effort,
}

impl Walk {
    /// The renaming and the costs are by the options' numbers before they were scheduled.
    pub fn new(schedule: Schedule, renaming: Option<&Renaming>, measure: &Measure) -> Self {
        let mut measure = measure.clone();
        if let Measure::LeastCosts(costs, _) = &mut measure {
            *costs = schedule.origins.iter().map(|&option| costs[option as usize]).collect();
        }
        Self {
            renaming: renaming.map(|renaming| renaming.renumbered(&schedule.origins)),
            measure,
            phase: Phase::Down(States::first(0..schedule.origins.len() as u32)),
            step: 0,
            unshared: None,
            stack: Vec::new(),
            kept: Vec::new(),
            held: 0,
            open_edges: 0,
            outboxes: Vec::new(),
            growth: Growth::new(&schedule),
            effort: Effort::default(),
            schedule,
        }
    }

    /// Does a short piece of work. Returns whether the walk is finished.
    pub fn advance(&mut self, threads: usize, memory: usize) -> Result<bool, Obstacle> {
        self.phase = match std::mem::take(&mut self.phase) {
            Phase::Down(states) if states.layout.scope.is_empty() => Phase::Up(self.measure.ends(states.len())),
            Phase::Down(states) => self.next_expansion(states, threads)?,
            Phase::Expanding(expansion, second) if expansion.states_left() == 0 => self.descend(*expansion, second),
            Phase::Expanding(mut expansion, second) => {
                let (left, effort) = (expansion.states_left(), expansion.advance(threads, &mut self.outboxes));
                self.growth.note_expansion(left - expansion.states_left(), effort);
                self.effort += effort;
                Phase::Expanding(expansion, second)
            }
            Phase::Up(totals) => self.ascend(totals, threads)?,
            Phase::Adding(addition) if addition.is_finished() => Phase::Up(self.keep_or_drop(*addition)),
            Phase::Adding(mut addition) => {
                self.effort.ticks += addition.advance(&self.measure, threads);
                Phase::Adding(addition)
            }
            Phase::Finished(totals) => Phase::Finished(totals),
            Phase::Failed => return Err(Obstacle::Memory),
        };
        let working = match &self.phase {
            // The numbers of states have 32 bits, and a layer that grows needs its old space and twice that.
            Phase::Expanding(own, _) if own.to.len() > 1 << 30 => usize::MAX,
            Phase::Expanding(own, _) => {
                let waiting: usize =
                    self.outboxes.iter().map(|own| 8 * (own.keys.capacity() + own.edges.capacity())).sum();
                own.from.bytes() + 2 * own.to.bytes() + own.pass.bytes() + waiting
            }
            Phase::Adding(own) => own.bytes(),
            _ => 0,
        };
        if self.held.saturating_add(working) > memory {
            self.phase = Phase::Failed;
            return Err(Obstacle::Memory);
        }
        Ok(matches!(self.phase, Phase::Finished(_)))
    }

    fn next_expansion(&mut self, states: States, threads: usize) -> Result<Phase, Obstacle> {
        let source = Source { schedule: &self.schedule, renaming: self.renaming.as_ref(), old: &states.layout };
        let (step, scope) = (self.schedule.steps[self.step], &states.layout.scope);
        if self.unshared.is_none() {
            self.growth.note_step(step.bits);
        }
        let (transition, second) = match step.action {
            Action::Choose(end) => (source.choose(end), None),
            Action::Fork(middle) => {
                let unshared = self.unshared.get_or_insert_with(|| {
                    let Source { schedule, .. } = source;
                    let is_shared = |item: u32| !schedule.uses(item, &(middle..scope.end)).is_empty();
                    let mut items = schedule.items(scope.start..middle);
                    self.effort.ticks += TICKS_PER_LOOK * (items.len() as u64 + u64::from(middle - scope.start));
                    items.retain(|&item| schedule.matrix.bounds[item as usize] != FREE && is_shared(item));
                    items
                });
                if let Some(item) = unshared.pop() {
                    // Renaming could exchange an item that is shared with one that is not yet.
                    let transition = Source { renaming: None, ..source }.share(item, middle);
                    return Ok(Phase::Expanding(self.expansion(states, transition, None, threads)?, None));
                }
                (source.project(scope.start..middle), Some(middle))
            }
        };
        self.step += 1;
        self.unshared = None;
        Ok(Phase::Expanding(self.expansion(states, transition, None, threads)?, second))
    }

    fn expansion(
        &mut self,
        states: States,
        transition: Option<Transition>,
        factor: Option<Totals>,
        threads: usize,
    ) -> Result<Box<Expansion>, Obstacle> {
        let transition = transition.filter(|own| own.moves.len() <= u16::MAX.into()).ok_or(Obstacle::TooWide)?;
        let count = states.len();
        let (rules, looks) = if count >= LEAST_STATES_FOR_RULES && !transition.items.is_empty() {
            rules(&self.schedule, &transition.layout, &transition.items, count as u64)
        } else {
            (Vec::new(), 0)
        };
        let kernel = Kernel::new(&states.layout, &transition, &rules, count);
        let ticks = TICKS_PER_TRANSITION + TICKS_PER_LOOK * (transition.looks + looks) + kernel.build_ticks();
        self.effort.ticks += ticks;
        self.growth.note_layer(count, ticks);
        let pass = Pass { options: transition.moves.iter().map(|own| own.option).collect(), factor, ..Pass::default() };
        Ok(Box::new(Expansion::new(states, transition.layout, kernel, pass, threads)))
    }

    fn descend(&mut self, mut expansion: Expansion, second: Option<u32>) -> Phase {
        expansion.finish();
        if let Some(second) = second {
            self.held += expansion.from.bytes();
            self.stack.push(Frame::Fork(expansion.from, second));
        }
        self.held += expansion.pass.bytes();
        self.open_edges += expansion.pass.edge_count as u64;
        self.stack.push(Frame::Pass(expansion.pass));
        Phase::Down(expansion.to)
    }

    fn ascend(&mut self, totals: Totals, threads: usize) -> Result<Phase, Obstacle> {
        Ok(match self.stack.pop() {
            None => Phase::Finished(totals),
            Some(Frame::Pass(pass)) => Phase::Adding(Box::new(Addition::new(&self.measure, pass, totals))),
            Some(Frame::Fork(states, second)) => {
                self.held -= states.bytes();
                let source = Source { schedule: &self.schedule, renaming: self.renaming.as_ref(), old: &states.layout };
                let transition = source.project(second..states.layout.scope.end);
                Phase::Expanding(self.expansion(states, transition, Some(totals), threads)?, None)
            }
        })
    }

    fn keep_or_drop(&mut self, Addition { pass, targets, mut sums, .. }: Addition) -> Totals {
        self.open_edges -= pass.edge_count as u64;
        if matches!(self.measure, Measure::Count) {
            self.held -= pass.bytes();
        } else {
            self.held += targets.bytes();
            sums.source = Some(self.kept.len());
            self.kept.push((pass, targets));
        }
        sums
    }

    /// The ticks that are probably still to come.
    pub fn ticks_left(&self) -> f64 {
        let states_left = if let Phase::Expanding(expansion, _) = &self.phase { expansion.states_left() } else { 0 };
        let per_edge = self.measure.ticks_per_edge() as f64;
        self.growth.ticks_left(states_left, per_edge) + self.open_edges as f64 * per_edge
    }

    /// The number of solutions, once a count is finished.
    pub fn count(&self) -> BigUint {
        if let Phase::Finished(totals) = &self.phase { totals.count(0) } else { BigUint::ZERO }
    }

    /// The options of the cheapest solutions, once those are found.
    pub fn cheapest(&self) -> Vec<Vec<u32>> {
        let Phase::Finished(totals) = &self.phase else { return Vec::new() };
        let options = |rank| solution(&self.measure, totals, &self.kept, rank);
        let origins =
            |options: Vec<u32>| options.iter().map(|&option| self.schedule.origins[option as usize]).collect();
        (0..totals.costs(0).count()).map(options).map(origins).collect()
    }
}
