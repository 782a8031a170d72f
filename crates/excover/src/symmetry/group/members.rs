//! A group that is small enough to be listed member by member.

use super::chain::{Permutation, closure, conjugacy_classes, identity};
use super::{Group, Mapping, Meter, moves_of, permutation_of};
use crate::problem::Substitute;
use crate::{Control, Decision, Error, OptionId, Problem};

/// The most members, and the most images of points in them all. More would take longer to list than most counts take.
const MAX_MEMBERS: usize = 20_000;
const MAX_IMAGES: usize = 1 << 26;

/// All members of a [`Group`], the identity first.
#[derive(Clone, Debug)]
pub struct Members {
    group: Group,
    permutations: Vec<Permutation>,
    /// For Burnside's lemma: members by their places, each with how many it stands for.
    classes: Vec<(usize, usize)>,
    mappings: std::sync::OnceLock<Vec<Mapping>>,
}

impl Group {
    /// The problem of the solutions that agree with `decisions`, and that a member leaves unchanged.
    pub(crate) fn kept_by(&self, member: &[u32], decisions: &[Decision]) -> Substitute {
        let action = self.action();
        let options: Vec<u32> = (0..action.option_count() as u32).map(|own| action.image(member, own)).collect();
        let moves = (moves_of(member), moves_of(&options));
        self.invariant_under([(&moves.0, &moves.1)].into_iter(), decisions)
    }

    /// All members, unless they are more than some thousands.
    pub fn members(&self, control: &Control) -> Result<Option<Members>, Error> {
        let (meter, points) = (&mut Meter::new(control, usize::MAX), self.0.points.len());
        if self.find_order(meter)? > MAX_MEMBERS.min(MAX_IMAGES / points.max(1)).max(48).into() {
            return Ok(None);
        }
        let (whole, mut given) = (self.subgroup(meter)?, vec![identity(points)]);
        let mut known = rustc_hash::FxHashSet::default();
        let different = self.0.generators.iter().filter(|&moves| known.insert(moves));
        given.extend(different.map(|moves| permutation_of(moves, points)));
        // Checkpoints of puzzles, which give every member, have a case for each in the order given.
        let is_listed = whole.order == given.len().into();
        let permutations = closure(given, &whole.generators, usize::MAX).expect("there is no limit");
        let classes = match is_listed {
            true => (0..permutations.len()).map(|place| (place, 1)).collect(),
            false => conjugacy_classes(&permutations, &whole),
        };
        Ok(Some(Members { group: self.clone(), permutations, classes, mappings: Default::default() }))
    }
}

impl Members {
    /// The number of members.
    pub fn order(&self) -> usize {
        self.permutations.len()
    }

    /// A solution under each member, ascending.
    pub fn images(&self, solution: &[OptionId]) -> impl Iterator<Item = Vec<OptionId>> {
        let (action, options) = (self.group.action(), solution.iter().map(|option| option.0).collect::<Vec<_>>());
        let prepare = || self.permutations.iter().map(|own| action.mapping(own.clone(), self.order())).collect();
        let mut images = options.clone();
        self.mappings.get_or_init(prepare).iter().map(move |mapping| {
            action.map(mapping, &options, &mut images);
            images.sort_unstable();
            images.iter().copied().map(OptionId).collect()
        })
    }

    /// The least member of a solution's class.
    pub fn least_image(&self, solution: &[OptionId]) -> Vec<OptionId> {
        self.images(solution).min().expect("a group has an identity")
    }

    /// One member of each conjugacy class, the identity first: its place, the size of the class, and bytes that differ
    /// from those of any other member.
    pub(crate) fn classes(&self) -> impl Iterator<Item = (usize, usize, Vec<u8>)> {
        let key = |place: usize| self.permutations[place].iter().flat_map(|image| image.to_le_bytes()).collect();
        self.classes.iter().map(move |&(place, size)| (place, size, key(place)))
    }

    /// The problem of the solutions that agree with `decisions`, and that one member leaves unchanged.
    pub(crate) fn kept_by(&self, place: usize, decisions: &[Decision]) -> Problem {
        self.group.kept_by(&self.permutations[place], decisions).problem
    }
}
