//! A search tree that reaches every class of solutions, and a test that accepts one solution of each.
//!
//! A node has the group that fixes the options taken so far. It branches on one orbit of that group: the first child
//! takes one option of the orbit, and the second bans the whole orbit. A *leaf* is left to an ordinary search.
//!
//! A class may still be met several times. The *canonical* solution of a class is the one in the earliest leaf, and
//! within that leaf the one with the least hash. This is orderly generation, after Read and Faradžev. The test needs only
//! the way to one leaf, so leaves can be searched in any order, anywhere, and nothing is remembered.

mod canonical;
mod choice;

use std::sync::{Arc, OnceLock};

pub(crate) use canonical::Tester;
pub(crate) use choice::Choice;
use num_bigint::BigUint;

use super::group::{ActingGroup, Action, Mapping, Meter, Subgroup, Transversal};
use super::{Orbits, SMALL_ORDER};
use crate::reduce::{Fate, Propagator, Reason};
use crate::{Decision, Error, OptionId};

/// What a path says of an option, between one option that it takes and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    None,
    /// It is in an orbit that is banned. A solution with it belongs to an earlier leaf.
    Banned,
    /// It is in the orbit of the next option that is taken.
    Chosen,
}

/// The part of a path that has one group: some orbits are banned, and then perhaps an option is taken.
struct Stretch {
    group: Subgroup,
    /// The orbits of the options that were live at its start.
    orbits: Orbits,
    marks: Vec<Mark>,
    /// The orbit whose first option is taken. For each of its options, a symmetry that takes that to the first.
    taken: Option<(Transversal, Vec<OnceLock<Mapping>>)>,
}

/// One step of a path, with what it takes to undo it.
struct Step {
    decision: Decision,
    orbit: Vec<u32>,
    trail_length: usize,
}

/// A node of the tree. The path to it is a list of decisions, in which a ban stands for a whole orbit.
pub(crate) struct Node {
    action: Arc<Action>,
    /// For each option, what it adds to the hash of a solution.
    hashes: Vec<u64>,
    state: Propagator,
    steps: Vec<Step>,
    /// One more than the options taken.
    stretches: Vec<Stretch>,
    /// Whether the last step has left no solution.
    is_dead: bool,
}

/// How a leaf is searched.
pub(crate) struct Leaf {
    /// What its solutions agree with, beyond the decisions of the root.
    pub decisions: Vec<Decision>,
    /// If each of its solutions stands for the same number of all: that number.
    pub weight: Option<BigUint>,
    /// The members of its group but the identity, unless they fix all its solutions.
    members: Option<Vec<Mapping>>,
    /// For each option, whether it is banned in favour of another of its orbit. It is empty unless some are.
    passed_over: Vec<bool>,
}

impl Node {
    /// The root. The group must keep the decisions that `state` has made.
    pub fn root(ActingGroup { action, whole }: ActingGroup, state: Propagator, meter: &mut Meter) -> Self {
        let hashes = (0..action.option_count() as u32).map(canonical::hash_of).collect();
        let mut node = Self { action, hashes, state, steps: Vec::new(), stretches: Vec::new(), is_dead: false };
        node.begin_stretch(whole, meter);
        node
    }

    fn begin_stretch(&mut self, group: Subgroup, meter: &mut Meter) {
        let options = self.action.option_count();
        let mut orbits = Orbits::new(options);
        for generator in &group.generators {
            for option in (0..options as u32).filter(|&option| self.state.is_live(option)) {
                orbits.join(option, self.action.image(generator, option));
            }
            meter.ticks += options as u64 + self.state.live_count() as u64 * (10 + self.action.image_ticks());
        }
        meter.ticks += 500 + options as u64;
        self.stretches.push(Stretch { group, orbits, marks: vec![Mark::None; options], taken: None });
    }

    fn stretch(&self) -> &Stretch {
        self.stretches.last().expect("the root has a stretch")
    }

    /// The ticks that its propagator has taken.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// The options that its path takes.
    fn taken(&self) -> impl Iterator<Item = u32> {
        self.steps.iter().filter(|step| step.decision.is_take()).map(|step| step.decision.option().0)
    }

    /// Whether these are options of the problem, and include those that its path takes.
    pub fn is_below(&self, options: &[OptionId]) -> bool {
        options.iter().all(|option| option.index() < self.action.option_count())
            && self.taken().all(|taken| options.contains(&OptionId(taken)))
    }

    /// Goes to the node at the end of a path. Returns whether that may hold a canonical solution.
    pub fn go_to(&mut self, path: &[Decision], meter: &mut Meter) -> Result<bool, Error> {
        let shared = self.steps.iter().zip(path).take_while(|(step, decision)| step.decision == **decision).count();
        while self.steps.len() > shared {
            self.step_back();
        }
        for &decision in &path[shared..] {
            if self.is_dead {
                return Ok(false);
            }
            self.step(decision, meter)?;
        }
        Ok(!self.is_dead && (!path.last().is_some_and(|last| last.is_take()) || self.test_path(meter)?.is_some()))
    }

    fn step_back(&mut self) {
        let Step { decision, orbit, trail_length } = self.steps.pop().expect("the node is not the root");
        self.state.undo(trail_length);
        if decision.is_take() && !self.is_dead {
            self.stretches.pop();
        }
        let stretch = self.stretches.last_mut().expect("the root has a stretch");
        orbit.iter().for_each(|&option| stretch.marks[option as usize] = Mark::None);
        stretch.taken = None;
        self.is_dead = false;
    }

    /// After an error, the node is as it was.
    fn step(&mut self, decision: Decision, meter: &mut Meter) -> Result<(), Error> {
        let (OptionId(option), action) = (decision.option(), self.action.clone());
        if option as usize >= action.option_count() {
            return Err(Error::SavedWorkMismatch);
        }
        let (group, image) = (&self.stretch().group, |own: &[u32], option: u32| action.image(own, option));
        meter.check(4 * self.stretches.iter().map(|own| own.group.generators.len()).sum::<usize>(), group.points)?;
        meter.check(3 * self.stretches.len(), action.option_count())?;
        let (orbit, trail_length) = (group.orbit(option, image), self.state.trail().len());
        meter.ticks += (orbit.members.len() * group.generators.len()) as u64 * (20 + action.image_ticks());
        let below = decision.is_take().then(|| group.stabilizer(&orbit, image, meter)).transpose()?;
        let stretch = self.stretches.last_mut().expect("the root has a stretch");
        let mark = if below.is_some() { Mark::Chosen } else { Mark::Banned };
        orbit.members.iter().for_each(|&option| stretch.marks[option as usize] = mark);
        self.steps.push(Step { decision, orbit: orbit.members.clone(), trail_length });
        let Some(below) = below else {
            self.is_dead = self.state.decide(orbit.members.into_iter().map(OptionId).map(Decision::Ban)).is_none();
            return Ok(());
        };
        let mappings = vec![OnceLock::new(); orbit.members.len()];
        stretch.taken = Some((orbit, mappings));
        self.is_dead = self.state.decide([decision]).is_none();
        if !self.is_dead {
            self.begin_stretch(below, meter);
        }
        Ok(())
    }

    /// Whether the group of the whole tree is small.
    pub fn has_small_group(&self) -> bool {
        self.stretches[0].group.order <= SMALL_ORDER.into()
    }

    /// The place of the first step with a *tie*: it takes an option, and a solution may have another of its orbit.
    fn first_tie(&self) -> Option<usize> {
        let is_possible = |&option: &u32| self.state.fate(option) != Fate::Dropped;
        self.steps.iter().position(|step| step.decision.is_take() && step.orbit[1..].iter().any(is_possible))
    }

    /// Whether no solution below it has an image that follows the path too, but by the node's own group.
    ///
    /// That is so if there is no tie. It is also so if the path ends by deciding the whole orbit of the first tie, and
    /// the options that it takes pass the test with no further symmetry.
    fn is_only_way(&self, meter: &mut Meter) -> Result<bool, Error> {
        let Some(first) = self.first_tie() else { return Ok(true) };
        let (orbit, taken) = (&self.steps[first].orbit, self.taken().collect::<Vec<_>>());
        let is_on_path = |option: &u32| self.state.fate(*option) == Fate::Dropped || taken.contains(option);
        let stays_within = self.steps[first..].iter().all(|step| orbit.contains(&step.orbit[0]));
        Ok(stays_within
            && orbit.iter().all(is_on_path)
            && self.test_path(meter)?.as_ref() == Some(&self.stretch().group.order))
    }

    /// How many symmetries keep the set of options taken. `None` if one moves it into an earlier leaf, as it then does
    /// with every solution that has those options.
    fn test_path(&self, meter: &mut Meter) -> Result<Option<BigUint>, Error> {
        let mut tester = Tester::default();
        let order = tester.stabilizer_order(self, None, self.taken(), meter);
        meter.ticks += tester.ticks;
        order
    }

    /// Whether the node's group fixes every live option.
    fn is_rigid(&mut self) -> bool {
        let (state, orbits) = (&self.state, &mut self.stretches.last_mut().expect("the root has a stretch").orbits);
        (0..self.action.option_count() as u32).all(|option| !state.is_live(option) || orbits.size(option) == 1)
    }

    /// The node as a leaf. With an `item`, only the least option of each of that item's orbits is searched. If the leaf
    /// is to be tested and its group is not small, the group must fix every live option.
    pub fn leaf(&mut self, item: Option<u32>, is_tested: bool, meter: &mut Meter) -> Result<Leaf, Error> {
        let mut decisions = Vec::new();
        for step in &self.steps {
            match step.decision {
                Decision::Take(_) => decisions.push(step.decision),
                Decision::Ban(_) => decisions.extend(step.orbit.iter().copied().map(OptionId).map(Decision::Ban)),
            }
        }
        let orbit_sizes = self.steps.iter().filter(|step| step.decision.is_take()).map(|step| step.orbit.len());
        let mut weight = self.is_only_way(meter)?.then(|| orbit_sizes.product::<BigUint>());
        let mut passed_over = Vec::new();
        if let Some(item) = item {
            if item as usize >= self.state.matrix().item_count() {
                return Err(Error::SavedWorkMismatch);
            }
            passed_over.resize(self.action.option_count(), false);
            let (orbits, mut sizes) = (&mut self.stretches.last_mut().expect("there is one").orbits, Vec::new());
            for option in self.state.live_options(item) {
                sizes.push(orbits.size(option));
                passed_over[option as usize] = orbits.least(option) != option;
                decisions.extend(passed_over[option as usize].then_some(Decision::Ban(OptionId(option))));
            }
            sizes.dedup();
            weight = weight.filter(|_| sizes.len() == 1).map(|weight| weight * sizes[0]);
        }
        let needs_members = (is_tested || weight.is_none()) && !self.is_rigid();
        let (group, action) = (&self.stretch().group, &self.action);
        let members = (needs_members && group.order <= SMALL_ORDER.into()).then(|| {
            let members = group.members();
            meter.ticks += (members.len() * (action.option_count() + 4 * group.points)) as u64 * action.image_ticks();
            members.into_iter().skip(1).map(|member| action.mapping(member, SMALL_ORDER as usize)).collect()
        });
        Ok(Leaf { decisions, weight, members, passed_over })
    }
}

/// The root's propagator, unless the decisions leave no solution.
pub(crate) fn root_state(matrix: &Arc<crate::problem::matrix::Matrix>, job: &[Decision]) -> Option<Propagator> {
    let mut state = Propagator::new(matrix);
    state.assign(job.iter().copied(), Reason::Decided)?;
    state.propagate().map(|()| state)
}
