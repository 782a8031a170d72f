//! What a sweep adds up. The sweep finds the ways from state to state, and its totals say what each state carries.
//!
//! | Totals | A state carries | Two ways into a state |
//! |---|---|---|
//! | Counts | The number of ways to reach it | Are added |
//! | Diagram | The same, and each way is recorded as an edge | Become nodes, in a pass from the last step back |
//! | Least costs | The costs of the cheapest ways, each with a link to its options | Are merged, and the dearest dropped |

use super::step::SKIP;
use crate::OptionId;
use crate::count::layer::Layer;
use crate::problem::matrix::Lists;
use crate::zdd::{BOTTOM, Builder, TOP};

const TICKS_PER_EDGE: u64 = 80;

#[derive(Default)]
pub(crate) enum Totals {
    #[default]
    Counts,
    Diagram(DiagramRecord),
    LeastCosts(LeastCosts),
}

impl Totals {
    pub fn diagram() -> Self {
        Self::Diagram(DiagramRecord { nodes: vec![TOP], ..DiagramRecord::default() })
    }

    /// What the state before the first step carries.
    pub(super) fn first_value(&self) -> Vec<u64> {
        match self {
            Self::Counts | Self::Diagram(_) => vec![1],
            Self::LeastCosts(costs) => [&Way::EMPTY.words()[..], &costs.no_ways[Way::WORDS..]].concat(),
        }
    }

    /// Called before a state that carries `value` is taken across a step.
    #[inline(always)]
    pub(super) fn begin_state(&mut self, value: &[u64]) {
        if let Self::LeastCosts(costs) = self {
            costs.begin_state(value);
        }
    }

    /// Adds the ways to that state, followed by `option` or by `SKIP`, to the state with this key.
    #[inline(always)]
    pub(super) fn add<const K: usize>(&mut self, next: &mut Layer, key: &[u64], value: &[u64], option: u32) {
        match self {
            Self::Counts => _ = next.add::<K>(key, value),
            Self::Diagram(record) => record.edges.push((option, next.add::<K>(key, value))),
            Self::LeastCosts(costs) => costs.merge_into(next.value_mut::<K>(key, &costs.no_ways), option),
        }
    }

    #[inline(always)]
    pub(super) fn end_state(&mut self, step: u32) {
        if let Self::Diagram(DiagramRecord { steps, edges, bytes, .. }) = self {
            // Each edge may become a node, which takes more than the edge does.
            *bytes += 4 + 16 * edges.len();
            steps.resize_with(step as usize + 1, Lists::default);
            steps[step as usize].push(edges.drain(..));
        }
    }

    /// The memory that the totals take beside the layers.
    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Counts => 0,
            Self::Diagram(record) => record.bytes,
            // A link is a 32-bit place on the trail.
            Self::LeastCosts(costs) if costs.trail.len() >= 1 << 30 => usize::MAX,
            Self::LeastCosts(costs) => 2 * size_of_val(&costs.trail[..]),
        }
    }
}

/// The ways across each step, and then the diagram that is made of them.
#[derive(Default)]
pub(crate) struct DiagramRecord {
    steps: Vec<Lists<(u32, u32)>>,
    /// The option and the next state of each way from the current state.
    edges: Vec<(u32, u32)>,
    bytes: usize,
    pub(super) builder: Builder,
    /// The nodes of the states after the last step that is left.
    pub(super) nodes: Vec<u32>,
}

impl DiagramRecord {
    /// Makes the nodes of the last step that is left, and returns the ticks that took. `None` if no step is left.
    pub(super) fn build_step(&mut self) -> Option<u64> {
        let (states, after) = (self.steps.pop()?, std::mem::take(&mut self.nodes));
        let node_of = |edges: &[(u32, u32)]| {
            let (none, takes) = match edges {
                [(SKIP, state), takes @ ..] => (after[*state as usize], takes),
                takes => (BOTTOM, takes),
            };
            takes.iter().rev().fold(none, |low, &(option, state)| self.builder.node(option, low, after[state as usize]))
        };
        self.nodes = states.iter().map(node_of).collect();
        // No other step has these options, so no later node can equal one of these.
        self.builder.forget();
        Some(TICKS_PER_EDGE * states.values().len() as u64)
    }
}

/// One way to reach a state: its cost, the option that it took last or `SKIP`, and a link to those before.
#[derive(Clone, Copy)]
struct Way {
    cost: i128,
    option: u32,
    link: u32,
}

impl Way {
    const WORDS: usize = 3;
    const NO_LINK: u32 = u32::MAX;
    const EMPTY: Self = Self { cost: 0, option: SKIP, link: Self::NO_LINK };
    /// Fills a place that has no way. The sizes of all costs add up within an `i128`, so no way is dearer.
    const NONE: Self = Self { cost: i128::MAX, option: SKIP, link: Self::NO_LINK };

    #[inline(always)]
    fn read(&[low, high, last]: &[u64; Self::WORDS]) -> Self {
        Self { cost: i128::from(high as i64) << 64 | i128::from(low), option: (last >> 32) as u32, link: last as u32 }
    }

    /// The ways that a state carries, the cheapest first.
    fn read_all(value: &[u64]) -> impl Iterator<Item = Self> {
        value.as_chunks().0.iter().map(Self::read).take_while(|way| way.cost != Self::NONE.cost)
    }

    #[inline(always)]
    fn words(self) -> [u64; Self::WORDS] {
        [self.cost as u64, (self.cost >> 64) as u64, u64::from(self.option) << 32 | u64::from(self.link)]
    }
}

/// The cheapest few solutions. Each state carries that many ways, the cheapest first.
pub(crate) struct LeastCosts {
    costs: Vec<i128>,
    /// What a state carries before any way reaches it.
    no_ways: Vec<u64>,
    /// Options that ways have taken, each with a link to the one before.
    trail: Vec<(u32, u32)>,
    /// The ways to the state that is being taken across, and those that have reached the end.
    current: Vec<Way>,
    complete: Vec<u64>,
}

impl LeastCosts {
    /// With more ways in a state than this, merging them takes longer than branch and bound is likely to.
    pub const MOST_PLACES: usize = 100;

    pub fn new(costs: Vec<i128>, places: usize) -> Self {
        let no_ways = Way::NONE.words().repeat(places);
        Self { costs, complete: no_ways.clone(), no_ways, trail: Vec::new(), current: Vec::new() }
    }

    /// Puts the last options of the state's ways on the trail. That waits until now, since most ways are soon beaten.
    fn begin_state(&mut self, value: &[u64]) {
        self.current.clear();
        for mut way in Way::read_all(value) {
            if way.option != SKIP {
                self.trail.push((way.option, way.link));
                way.link = self.trail.len() as u32 - 1;
            }
            self.current.push(way);
        }
    }

    #[inline(always)]
    fn merge_into(&self, value: &mut [u64], option: u32) {
        let cost = if option == SKIP { 0 } else { self.costs[option as usize] };
        let (ways, mut place) = (value.as_chunks_mut().0, 0);
        for way in self.current.iter().map(|way| Way { cost: way.cost + cost, option, link: way.link }) {
            let Some(offset) = ways[place..].iter().position(|other| way.cost < Way::read(other).cost) else { return };
            place += offset;
            ways[place..].rotate_right(1);
            ways[place] = way.words();
        }
    }

    /// Takes in what the state after the last step carries.
    pub(super) fn complete(&mut self, value: &[u64]) {
        self.begin_state(value);
        let mut complete = std::mem::take(&mut self.complete);
        self.merge_into(&mut complete, SKIP);
        self.complete = complete;
    }

    /// The options of the cheapest solutions.
    pub(super) fn solutions(&self) -> Vec<Vec<OptionId>> {
        let entry = |link: u32| self.trail.get(link as usize);
        let entries = |way: Way| std::iter::successors(entry(way.link), move |&&(_, link)| entry(link));
        Way::read_all(&self.complete).map(|way| entries(way).map(|&(option, _)| OptionId(option)).collect()).collect()
    }
}
