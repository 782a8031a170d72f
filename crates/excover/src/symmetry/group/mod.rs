//! A problem's group of symmetries, found or given. Every generator is checked against the problem.

mod action;
mod chain;
mod cyclic;
mod members;
mod points;

use std::sync::{Arc, OnceLock};

pub(crate) use action::{ActingGroup, Action, Mapping};
use chain::{Chain, Permutation, identity};
pub(crate) use chain::{Meter, Subgroup, Transversal};
pub(crate) use cyclic::{Cyclic, CyclicSubgroups};
pub use members::Members;
use num_bigint::BigUint;
use points::Points;

use super::Orbits;
use super::label::{Graph, Labeler, Moves};
use crate::problem::matrix::Lists;
use crate::problem::printable;
use crate::{ColorId, Control, Decision, ItemId, OptionId, Problem, Stop};

/// While the generators so far have at most this many products, a further generator that is one of those is not checked
/// again. A puzzle lists all its symmetries, and checking 48 on millions of options would take seconds.
const KNOWN_PRODUCTS: usize = 64;

/// Something that a symmetry moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Point {
    /// An item.
    Item(ItemId),
    /// A colour of an item. Unless a cycle names it, it goes to the same colour of the item's image.
    Color(ItemId, ColorId),
    /// An option that has the same items as another. Unless a cycle names it, such options keep their order.
    Option(OptionId),
}

impl Point {
    fn is_of(self, problem: &Problem) -> bool {
        match self {
            Self::Item(item) | Self::Color(item, _) => item.index() < problem.item_count(),
            Self::Option(option) => option.index() < problem.option_count(),
        }
    }

    fn describe(self, problem: &Problem) -> String {
        match self {
            Self::Item(item) => printable(problem.item_name(item)).into(),
            Self::Color(item, color) => {
                printable(&format!("{}:{}", problem.item_name(item), problem.color_name(color))).into()
            }
            Self::Option(option) => format!("|{}", option.number()),
        }
    }
}

/// A symmetry, as cycles. Each point goes to the next of its cycle, and the last to the first.
pub type Cycles = Vec<Vec<Point>>;

/// Why a generator is no symmetry of the problem, or not one that the question can use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("generator {} {}: {why}", generator + 1, if *is_symmetry { "does not suit this question" } else { "is no symmetry" })]
pub struct GroupError {
    /// Its place among the generators, from 0.
    pub generator: usize,
    /// The reason, in the problem's names.
    pub why: String,
    is_symmetry: bool,
}

impl GroupError {
    fn no_symmetry(generator: usize, why: String) -> Self {
        Self { generator, why, is_symmetry: false }
    }
}

/// Symmetries of one problem, as generators. Clones share their data.
///
/// A symmetry permutes the options by renaming items, and the colours of each item, and keeps the bounds, amounts and repeats. Two options
/// with the same items can swap too. [`Solver::symmetries`](crate::Solver::symmetries) finds them all.
///
/// ```
/// use excover::{Group, ItemId, Problem, Scope, Solver};
///
/// // Dominoes on a ring of four cells, which can be turned.
/// let problem: Problem = "a b c d\na b\nb c\nc d\nd a".parse()?;
/// let turns = Group::from_images(&problem, &[[1, 2, 3, 0].map(ItemId::new).to_vec()])?;
///
/// let mut solver = Solver::new(&problem);
/// assert_eq!(solver.symmetries()?.order(), 8u32.into());
/// solver.set_group(Some(turns))?;
/// solver.set_scope(Scope::Distinct);
/// assert_eq!(solver.count()?, 1u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Group(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    problem: Problem,
    points: Points,
    action: Arc<Action>,
    /// On the points. None is the identity.
    generators: Vec<Moves>,
    /// Those that generate the group without the others, each by its place as given and here, with the options it moves.
    essential: Vec<(usize, usize, Moves)>,
    order: OnceLock<BigUint>,
}

/// The graph of a problem as it is written, in which only options with the same label may be exchanged.
fn literal_graph(problem: &Problem, option_label: impl Fn(u32) -> u64) -> Graph {
    let item_label = |item: u32| match problem.bounds(ItemId(item)) {
        bounds if problem.is_primary(ItemId(item)) => u64::from(bounds.min) << 32 | u64::from(bounds.max),
        // No primary item has a lower bound above its upper bound.
        _ => 1 << 32,
    };
    Graph::of_matrix(problem.matrix(), option_label, item_label)
}

/// The cycles of a permutation, which is given as pairs of a point and its image.
pub(super) fn cycles(mut images: Vec<(Point, Point)>) -> Cycles {
    images.sort_unstable();
    let mut unwritten: rustc_hash::FxHashMap<Point, Point> = images.iter().copied().collect();
    let mut cycle = |mut point: Point| {
        let next = || unwritten.remove(&point).map(|image| std::mem::replace(&mut point, image));
        std::iter::from_fn(next).collect::<Vec<_>>()
    };
    images.iter().map(|&(point, _)| cycle(point)).filter(|cycle| cycle.len() > 1).collect()
}

/// For each option: how many times it must be taken, whether it is banned, and how many times it may be taken.
fn assumed(problem: &Problem, assumptions: &[Decision]) -> Vec<[u32; 3]> {
    let allowed = problem.allowed_times(assumptions).into_iter().zip(problem.options());
    allowed.map(|(times, option)| [times.min, u32::from(times.max == 0), problem.repeats(option)]).collect()
}

/// Each cost's place among the different ones.
pub(crate) fn ranks<T: Ord + Clone>(costs: &[T]) -> Vec<u32> {
    let mut sorted = costs.to_vec();
    sorted.sort_unstable();
    costs.iter().map(|cost| sorted.partition_point(|other| other < cost) as u32).collect()
}

fn moves_of(permutation: &[u32]) -> Moves {
    (0..).zip(permutation.iter().copied()).filter(|(point, image)| point != image).collect()
}

fn permutation_of(moves: &[(u32, u32)], points: usize) -> Permutation {
    let mut permutation = identity(points);
    moves.iter().for_each(|&(point, image)| permutation[point as usize] = image);
    permutation
}

/// Makes a group, one checked generator at a time.
struct GroupBuilder {
    group: Shared,
    /// For each point, the options that have it.
    holders: Lists<u32>,
    /// Scratch space, which holds the identity and no marks between uses.
    permutation: Permutation,
    is_marked: Vec<bool>,
    is_checked: Vec<bool>,
}

impl GroupBuilder {
    fn new(problem: &Problem, graph: &Graph) -> Self {
        let (points, sets) = Points::new(problem, graph);
        let uses = sets.of_options.iter().zip(0..).flat_map(|(own, option)| own.iter().map(move |&at| (at, option)));
        let (holders, count) = (Lists::grouped(points.len(), uses), points.len());
        let (action, order) = (Arc::new(Action::OnSets(sets)), OnceLock::new());
        Self {
            group: Shared { problem: problem.clone(), points, action, generators: vec![], essential: vec![], order },
            holders,
            permutation: identity(count),
            is_marked: vec![false; count],
            is_checked: vec![false; problem.option_count()],
        }
    }

    /// Adds a permutation of the points, if it takes every option to an option.
    fn add(&mut self, moves: Moves, generator: usize) -> Result<(), GroupError> {
        let sets = self.group.sets();
        moves.iter().for_each(|&(point, image)| self.permutation[point as usize] = image);
        let mut options: Vec<u32> = moves.iter().flat_map(|&(point, _)| &self.holders[point]).copied().collect();
        options.retain(|&option| !std::mem::replace(&mut self.is_checked[option as usize], true));
        options.sort_unstable();
        let mut option_moves = Moves::new();
        for option in options {
            self.is_checked[option as usize] = false;
            let (own, image) = (&sets.of_options[option], sets.candidate(&self.permutation, option));
            let others = image.map_or(&[][..], |image| &sets.of_options[image]);
            others.iter().for_each(|&point| self.is_marked[point as usize] = true);
            let matches = own.iter().all(|&point| self.is_marked[self.permutation[point as usize] as usize]);
            others.iter().for_each(|&point| self.is_marked[point as usize] = false);
            let Some(image) = image.filter(|_| matches && own.len() == others.len()) else {
                let Shared { problem, points, .. } = &self.group;
                let names = |points_of: &mut dyn Iterator<Item = u32>| {
                    let named = points_of.filter_map(|point| points.first_meaning(point));
                    named.map(|point| point.describe(problem)).collect::<Vec<_>>().join(" ")
                };
                let images = names(&mut own.iter().map(|&point| self.permutation[point as usize]));
                let amounts = if problem.has_amounts() { " with those amounts" } else { "" };
                let why = format!(
                    "it takes the option `{}` to `{images}`, which is none{amounts}",
                    names(&mut own.iter().copied())
                );
                return Err(GroupError::no_symmetry(generator, why));
            };
            let problem = &self.group.problem;
            if problem.repeats(OptionId(option)) != problem.repeats(OptionId(image)) {
                let (option, image) = (option + 1, image + 1);
                let why =
                    format!("it takes option {option} to option {image}, which may be taken another number of times");
                return Err(GroupError::no_symmetry(generator, why));
            }
            option_moves.extend((image != option).then_some((option, image)));
        }
        moves.iter().for_each(|&(point, _)| self.permutation[point as usize] = point);
        self.group.essential.push((generator, self.group.generators.len(), option_moves));
        self.group.generators.push(moves);
        Ok(())
    }
}

impl Shared {
    fn sets(&self) -> &action::Sets {
        let Action::OnSets(sets) = &*self.action else { unreachable!("a problem's group acts on points") };
        sets
    }
}

/// The search for all symmetries of a problem. It can pause, so a problem that is hard to label holds up nothing.
pub(crate) struct Detection {
    problem: Problem,
    pub labeler: Labeler,
}

impl Detection {
    /// The search for those that keep the assumptions, and these costs of the options if there are any.
    pub fn new(problem: &Problem, assumptions: &[Decision], costs: &[i128]) -> Self {
        let assumed = assumed(problem, assumptions);
        let label = |(option, [taken, banned, repeats]): (usize, [u32; 3])| (costs.get(option), repeats, banned, taken);
        let ranks = ranks(&assumed.into_iter().enumerate().map(label).collect::<Vec<_>>());
        let graph = literal_graph(problem, |option| ranks[option as usize].into());
        Self { problem: problem.clone(), labeler: Labeler::new(graph, false) }
    }

    /// The search for those that keep twin options in their order.
    pub fn without_twins(problem: &Problem) -> Self {
        debug_assert!(!problem.has_repeats());
        let graph = literal_graph(problem, |_| 0);
        let twins = graph.twin_options();
        Self { problem: problem.clone(), labeler: Labeler::new(graph.tell_twins_apart(twins), false) }
    }

    /// The group, once the labeller is finished.
    pub fn into_group(self) -> Group {
        let Labeler { graph, generators, .. } = &self.labeler;
        let mut builder = GroupBuilder::new(&self.problem, graph);
        for (number, moves) in generators.iter().enumerate() {
            let moves = builder.group.points.of_vertices(moves, graph.option_count as u32);
            builder.add(moves, number).expect("an automorphism of the graph is a symmetry");
        }
        Group(Arc::new(Shared { order: self.labeler.group_order().into(), ..builder.group }))
    }
}

impl Group {
    /// The group that these symmetries generate.
    pub fn new(problem: &Problem, generators: &[Cycles]) -> Result<Self, GroupError> {
        let mut builder = GroupBuilder::new(problem, &literal_graph(problem, |_| 0));
        let (mut checked, mut known) = (Vec::new(), Some(vec![builder.permutation.clone()]));
        for (generator, cycles) in generators.iter().enumerate() {
            let permutation = builder.group.points.permutation(problem, builder.group.sets(), cycles);
            let permutation = permutation.map_err(|why| GroupError::no_symmetry(generator, why))?;
            let moves = moves_of(&permutation);
            if moves.is_empty() || known.is_some() && builder.group.generators.contains(&moves) {
                continue;
            }
            if known.as_ref().is_some_and(|known| known.contains(&permutation)) {
                builder.group.generators.push(moves);
                continue;
            }
            builder.add(moves, generator)?;
            checked.extend(known.is_some().then_some(permutation));
            known = known.and_then(|known| chain::closure(known, &checked, KNOWN_PRODUCTS));
        }
        let order = known.map_or_else(OnceLock::new, |known| BigUint::from(known.len()).into());
        Ok(Self(Arc::new(Shared { order, ..builder.group })))
    }

    /// The same from lists of the image of every item.
    pub fn from_images(problem: &Problem, generators: &[Vec<ItemId>]) -> Result<Self, GroupError> {
        let cycles = |(generator, images): (usize, &Vec<ItemId>)| {
            let mut sorted = images.clone();
            sorted.sort_unstable();
            if !problem.items().eq(sorted) {
                return Err(GroupError::no_symmetry(generator, "it is no permutation of the items".into()));
            }
            let moved = problem.items().zip(images).filter(|(item, image)| item != *image);
            Ok(self::cycles(moved.map(|(item, &image)| (Point::Item(item), Point::Item(image))).collect()))
        };
        Self::new(problem, &generators.iter().enumerate().map(cycles).collect::<Result<Vec<_>, _>>()?)
    }

    /// The problem whose symmetries these are.
    pub fn problem(&self) -> &Problem {
        &self.0.problem
    }

    /// The number of different permutations of the options. For a very large group that was given, this takes long the
    /// first time, unless [`Solver::symmetries`](crate::Solver::symmetries) has worked it out under its limits.
    pub fn order(&self) -> BigUint {
        let order = self.subgroup(&mut Meter::new(&Control::new(), usize::MAX)).map(|whole| whole.order);
        self.0.order.get().cloned().or(order.ok()).expect("there is no limit")
    }

    /// The generators. None is the identity.
    pub fn generators(&self) -> Vec<Cycles> {
        self.0.generators.iter().map(|moves| self.cycles_of(moves)).collect()
    }

    pub(super) fn cycles_of(&self, moves: &Moves) -> Cycles {
        self.0.points.cycles(moves)
    }

    /// The orbits of the options, each ascending, in the order of their first options.
    pub fn option_orbits(&self) -> Vec<Vec<OptionId>> {
        let mut orbits = Orbits::new(self.problem().option_count());
        self.0.essential.iter().flat_map(|own| &own.2).for_each(|&(option, image)| orbits.join(option, image));
        let ids = |orbit: &[u32]| orbit.iter().copied().map(OptionId).collect();
        orbits.into_lists().iter().filter(|orbit| !orbit.is_empty()).map(ids).collect()
    }

    /// The same for the items. Items with the same options are in one orbit.
    pub fn item_orbits(&self) -> Vec<Vec<ItemId>> {
        let ids = |orbit: &[u32]| orbit.iter().copied().map(ItemId).collect();
        let mut orbits = self.orbits_of_items(self.0.generators.iter().flatten());
        for point in 0..self.0.points.len() as u32 {
            self.items_of(point).zip(self.items_of(point).skip(1)).for_each(|(item, twin)| orbits.join(item, twin));
        }
        orbits.into_lists().iter().filter(|orbit| !orbit.is_empty()).map(ids).collect()
    }

    /// The orbits of the items under these moves of points.
    pub(super) fn orbits_of_items<'a>(&self, moves: impl Iterator<Item = &'a (u32, u32)>) -> Orbits {
        let mut orbits = Orbits::new(self.problem().item_count());
        for &(point, image) in moves {
            self.items_of(point).zip(self.items_of(image)).for_each(|(item, image)| orbits.join(item, image));
        }
        orbits
    }

    pub(super) fn items_of(&self, point: u32) -> impl Iterator<Item = u32> {
        self.0.points.items(point)
    }

    /// The points of each option.
    pub(super) fn points_of_options(&self) -> &Lists<u32> {
        &self.0.sets().of_options
    }

    pub(super) fn point_of(&self, item: ItemId) -> Option<u32> {
        self.0.points.of_item(item.0)
    }

    /// The generators on the points, and on the options.
    pub(super) fn moves(&self) -> impl Iterator<Item = (&Moves, &Moves)> + Clone {
        self.0.essential.iter().map(|(_, place, options)| (&self.0.generators[*place], options))
    }

    pub(crate) fn action(&self) -> &Arc<Action> {
        &self.0.action
    }

    /// The order, which is worked out if it is not known.
    pub(crate) fn find_order(&self, meter: &mut Meter) -> Result<BigUint, Stop> {
        self.0.order.get().cloned().map_or_else(|| Ok(self.subgroup(meter)?.order), Ok)
    }

    /// The whole group, as permutations of the points.
    pub(crate) fn subgroup(&self, meter: &mut Meter) -> Result<Subgroup, Stop> {
        let points = self.0.points.len();
        meter.check(4 * self.0.essential.len(), points)?;
        let generators: Vec<_> = self.moves().map(|(moves, _)| permutation_of(moves, points)).collect();
        let order = self.0.order.get().cloned().map_or_else(|| Chain::order_of(&generators, meter), Ok)?;
        Ok(Subgroup::new(generators, points, self.0.order.get_or_init(|| order).clone()))
    }

    /// The same, with what it does to the options.
    pub(crate) fn acting(&self, meter: &mut Meter) -> Result<ActingGroup, Stop> {
        Ok(ActingGroup { action: self.0.action.clone(), whole: self.subgroup(meter)? })
    }

    /// Refuses a group that does not keep the assumptions, or these costs of the options if there are any.
    pub(crate) fn check_keeps(&self, assumptions: &[Decision], costs: &[i128]) -> Result<(), GroupError> {
        let assumed = assumed(self.problem(), assumptions);
        for &(generator, _, ref moves) in &self.0.essential {
            for (option, image) in moves.iter().map(|&(option, image)| (option as usize, image as usize)) {
                let difference = match () {
                    () if assumed[option] != assumed[image] => "are not taken or banned alike",
                    () if costs.get(option) != costs.get(image) => "differ in cost",
                    () => continue,
                };
                let [option, image] = [option, image].map(|own| self.problem().describe(OptionId::new(own)));
                let why = format!("it takes the option `{option}` to `{image}`, and they {difference}");
                return Err(GroupError { generator, why, is_symmetry: true });
            }
        }
        Ok(())
    }
}
