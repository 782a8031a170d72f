//! What a permutation of points does to the options.
//!
//! A problem often has far fewer items than options, so its group is kept on *points* that stand for the items. An
//! option is then a set of points, and its image is looked up by the sum of their random keys. No two options have the
//! same sum, so the option that is found for a true symmetry is certainly the right one.

use std::sync::Arc;

use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::chain::{Permutation, Subgroup, closure, identity};
use super::{moves_of, permutation_of};
use crate::problem::matrix::Lists;
use crate::symmetry::SMALL_ORDER;
use crate::symmetry::label::Moves;

/// The most images of options that are kept in tables for one set of permutations, in 16 MB.
const TABLE_ENTRIES: usize = 1 << 22;

#[derive(Debug)]
pub(crate) enum Action {
    /// The points are the options, of which there are this many.
    OnOptions(usize),
    OnSets(Sets),
}

#[derive(Debug)]
pub(crate) struct Sets {
    /// The points of each option. No two options have the same.
    pub of_options: Lists<u32>,
    keys: Vec<u64>,
    by_sum: FxHashMap<u64, u32>,
}

impl Sets {
    pub fn new(of_options: Lists<u32>, points: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        loop {
            let keys: Vec<u64> = (0..points).map(|_| rng.random()).collect();
            let sum = |own: &[u32]| own.iter().fold(0u64, |sum, &point| sum.wrapping_add(keys[point as usize]));
            let by_sum: FxHashMap<u64, u32> = of_options.iter().map(sum).zip(0..).collect();
            if by_sum.len() == of_options.len() {
                return Self { of_options, keys, by_sum };
            }
        }
    }

    /// The only option that can be the image of this one.
    #[inline]
    pub fn candidate(&self, permutation: &[u32], option: u32) -> Option<u32> {
        let keys = self.of_options[option].iter().map(|&point| self.keys[permutation[point as usize] as usize]);
        self.by_sum.get(&keys.fold(0, u64::wrapping_add)).copied()
    }
}

/// A symmetry that is ready to map many options.
#[derive(Clone, Debug)]
pub(crate) enum Mapping {
    Table(Vec<u32>),
    Points(Permutation),
}

impl Action {
    pub fn option_count(&self) -> usize {
        match self {
            Self::OnOptions(count) => *count,
            Self::OnSets(sets) => sets.of_options.len(),
        }
    }

    /// The image of an option under a symmetry.
    #[inline]
    pub fn image(&self, permutation: &[u32], option: u32) -> u32 {
        match self {
            Self::OnOptions(_) => permutation[option as usize],
            Self::OnSets(sets) => sets.candidate(permutation, option).expect("a symmetry maps options to options"),
        }
    }

    /// About what one such image costs.
    pub fn image_ticks(&self) -> u64 {
        match self {
            Self::OnOptions(_) => 3,
            Self::OnSets(sets) => 20 + 3 * (sets.of_options.values().len() / sets.of_options.len().max(1)) as u64,
        }
    }

    /// Whether there is room for the tables of this many symmetries.
    pub fn can_tabulate(&self, symmetries: usize) -> bool {
        symmetries.saturating_mul(self.option_count()) <= TABLE_ENTRIES
    }

    /// Prepares a symmetry, which is one of this many that are kept.
    pub fn mapping(&self, permutation: Permutation, symmetries: usize) -> Mapping {
        match self {
            Self::OnOptions(_) => Mapping::Table(permutation),
            Self::OnSets(_) if !self.can_tabulate(symmetries) => Mapping::Points(permutation),
            Self::OnSets(_) => {
                Mapping::Table((0..self.option_count() as u32).map(|option| self.image(&permutation, option)).collect())
            }
        }
    }

    /// Writes the images of some options, in their order.
    #[inline]
    pub fn map(&self, mapping: &Mapping, options: &[u32], images: &mut [u32]) {
        let pairs = images.iter_mut().zip(options);
        match mapping {
            Mapping::Table(table) => pairs.for_each(|(image, &option)| *image = table[option as usize]),
            Mapping::Points(points) => pairs.for_each(|(image, &option)| *image = self.image(points, option)),
        }
    }
}

/// A group of permutations, with what they do to the options.
#[derive(Clone, Debug)]
pub(crate) struct ActingGroup {
    pub action: Arc<Action>,
    pub whole: Subgroup,
}

impl ActingGroup {
    /// The group that moves this many options by these generators, if it is small. None of them may be needless.
    pub fn of_small(generators: impl ExactSizeIterator<Item = Moves>, options: usize) -> Option<Self> {
        // Each generator at least doubles the order.
        if generators.len() > SMALL_ORDER.ilog2() as usize {
            return None;
        }
        let mut group = Self::on_options(generators, options, BigUint::ZERO)?;
        group.whole.order =
            closure(vec![identity(options)], &group.whole.generators, SMALL_ORDER as usize)?.len().into();
        Some(group)
    }

    /// The group of this order that moves this many options by these generators, unless they name others.
    pub fn on_options(generators: impl Iterator<Item = Moves>, options: usize, order: BigUint) -> Option<Self> {
        let fits = |moves: &Moves| moves.iter().all(|&(option, image)| (option.max(image) as usize) < options);
        let permutation = |moves: Moves| fits(&moves).then(|| permutation_of(&moves, options));
        let whole = Subgroup::new(generators.map(permutation).collect::<Option<_>>()?, options, order);
        Some(Self { action: Arc::new(Action::OnOptions(options)), whole })
    }

    /// The generators of a group that was made by [`on_options`](Self::on_options).
    pub fn option_moves(&self) -> Option<Vec<Moves>> {
        let is_on_options = matches!(*self.action, Action::OnOptions(_));
        is_on_options.then(|| self.whole.generators.iter().map(|generator| moves_of(generator)).collect())
    }
}
