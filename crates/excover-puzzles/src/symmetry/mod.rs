//! Symmetries of a problem, as permutations of its items and options. Nothing here knows of boards.

mod cut;
mod images;
mod sample;
mod symmetric;

pub(crate) use cut::Cut;
use excover::{Control, Error, ItemId, OptionId, Problem};
use images::option_images;
use rustc_hash::FxHashSet;
pub(crate) use sample::sample;
pub(crate) use symmetric::symmetric_problem;

/// The image of each item and option. For the identity both lists are empty.
#[derive(Default)]
pub(crate) struct Symmetry {
    items: Vec<ItemId>,
    options: Vec<OptionId>,
}

impl Symmetry {
    fn item(&self, item: ItemId) -> ItemId {
        self.items.get(item.index()).copied().unwrap_or(item)
    }

    fn option(&self, option: OptionId) -> OptionId {
        self.options.get(option.index()).copied().unwrap_or(option)
    }

    /// The image of a solution, ascending.
    fn image(&self, solution: &[OptionId]) -> Vec<OptionId> {
        let mut image: Vec<_> = solution.iter().map(|&option| self.option(option)).collect();
        image.sort_unstable();
        image
    }

    /// Bytes that differ from those of any other symmetry.
    pub fn key(&self) -> Vec<u8> {
        self.items.iter().flat_map(|item| (item.index() as u32).to_le_bytes()).collect()
    }
}

/// A group of different symmetries, the identity first.
pub(crate) struct Group(Vec<Symmetry>);

impl Group {
    pub fn trivial() -> Self {
        Self(vec![Symmetry::default()])
    }

    /// The group of these permutations of the items, as [`Puzzle::symmetries`](crate::Puzzle::symmetries) gives them.
    pub fn new(problem: &Problem, mut permutations: Vec<Vec<ItemId>>, control: &Control) -> Result<Self, Error> {
        let mut known = FxHashSet::from_iter([problem.items().collect::<Vec<_>>()]);
        permutations.retain(|permutation| known.insert(permutation.clone()));
        let mut group = Self::trivial();
        if !permutations.is_empty() {
            let images = option_images(problem, &permutations, control)?;
            group.0.extend(permutations.into_iter().zip(images).map(|(items, options)| Symmetry { items, options }));
        }
        Ok(group)
    }

    pub fn order(&self) -> usize {
        self.0.len()
    }

    pub fn members(&self) -> &[Symmetry] {
        &self.0
    }

    /// The solution under each symmetry, ascending.
    pub fn images(&self, solution: &[OptionId]) -> impl Iterator<Item = Vec<OptionId>> {
        self.0.iter().map(move |symmetry| symmetry.image(solution))
    }

    /// The least member of the solution's class.
    pub fn least_image(&self, solution: &[OptionId]) -> Vec<OptionId> {
        self.images(solution).min().expect("a group has an identity")
    }
}

/// For each option, whether it is not among `dead`.
pub(crate) fn live_options(problem: &Problem, dead: &[OptionId]) -> Vec<bool> {
    let mut live = vec![true; problem.option_count()];
    dead.iter().for_each(|option| live[option.index()] = false);
    live
}
