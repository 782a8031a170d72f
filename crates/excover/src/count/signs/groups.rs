//! Finding exact items that split the options into groups, so that a mean over signs counts the solutions.

use crate::Bounds;
use crate::problem::matrix::{Matrix, NO_COLOR};

/// A set of items, with a bit for each.
pub(super) type Items = u128;

/// The search for groups looks at each option about this often at most. A dense problem needs some ten looks, and the
/// sparse ones that need more are better counted by the memo.
const LOOKS_PER_OPTION: u64 = 100;
const TICKS_PER_LOOK: u64 = 4;

/// A quick test that most problems fail.
pub(crate) fn may_have_groups(matrix: &Matrix) -> bool {
    matrix.item_count() <= Items::BITS as usize && matrix.bounds.iter().all(|bounds| bounds.max == 1)
}

/// No groups leave fewer variables than this, since each has at least as many options as the smallest exact item.
pub(crate) fn fewest_variables(matrix: &Matrix) -> usize {
    let sizes = matrix.sizes().into_iter().zip(&matrix.bounds).filter(|&(_, &bounds)| bounds == Bounds::ONCE);
    let smallest = sizes.map(|(size, _)| size.max(1)).min().unwrap_or(u32::MAX);
    matrix.item_count().saturating_sub(matrix.option_count() / smallest as usize)
}

/// About what it costs to find the groups and write the polynomial.
pub(crate) fn search_ticks(matrix: &Matrix) -> u64 {
    30 * matrix.size()
}

pub(super) fn members(mut items: Items) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let first = (items != 0).then(|| items.trailing_zeros() as usize);
        items &= items.wrapping_sub(1);
        first
    })
}

/// Groups of which every solution takes one option each, and whose longest options together have as many items as
/// there are variables.
pub(super) struct Groups {
    /// The items that stand for no group.
    pub variables: Items,
    /// The options of each group, without the group's own item.
    pub options: Vec<Vec<Items>>,
    /// How many of the variables a solution leaves uncovered. There is a group for each, with an option for every item
    /// that may be left, so each solution is counted once for each order of those groups.
    pub uncovered: u32,
}

impl Groups {
    /// As many groups as a short search finds, if there are any. Adds its work to `ticks`.
    pub fn find(matrix: &Matrix, ticks: &mut u64) -> Option<Self> {
        *ticks += search_ticks(matrix);
        if !may_have_groups(matrix) || matrix.options.values().iter().any(|entry| entry.color() != NO_COLOR) {
            return None;
        }
        let set = |items: &mut dyn Iterator<Item = u32>| items.fold(0, |set: Items, item| set | 1 << item);
        let items = 0..matrix.item_count() as u32;
        let exact = set(&mut items.clone().filter(|&item| matrix.bounds[item as usize] == Bounds::ONCE));
        let all = set(&mut items.clone());
        let options: Vec<_> = (0..matrix.option_count() as u32).map(|option| set(&mut matrix.items(option))).collect();
        let mut neighbors = vec![0; matrix.item_count()];
        matrix.entries().for_each(|(option, entry)| neighbors[entry.item as usize] |= options[option as usize]);
        let most_looks = LOOKS_PER_OPTION * (options.len() as u64 + 1);
        let mut search = Search { options, neighbors, all, optional: all & !exact, looks: 0, most_looks, best: None };
        search.extend(0, exact, 0);
        *ticks += TICKS_PER_LOOK * search.looks;
        search.best
    }
}

/// A search for sets of exact items of which every option has exactly one.
struct Search {
    options: Vec<Items>,
    /// For each item, the items of its options.
    neighbors: Vec<Items>,
    all: Items,
    optional: Items,
    looks: u64,
    most_looks: u64,
    best: Option<Groups>,
}

impl Search {
    /// Adds `free` items to the `chosen` ones in every way. The options before `first` have a chosen item. Each level
    /// adds an item, so there are at most 128.
    fn extend(&mut self, chosen: Items, free: Items, mut first: usize) {
        while self.options.get(first).is_some_and(|option| option & chosen != 0) {
            first += 1;
        }
        let mut fewest: Option<Items> = None;
        for &option in &self.options[first..] {
            self.looks += 1;
            if option & chosen == 0 && fewest.is_none_or(|own| (option & free).count_ones() < own.count_ones()) {
                fewest = Some(option & free);
                if (option & free).count_ones() <= 1 {
                    break;
                }
            }
        }
        let Some(candidates) = fewest else { return self.consider(chosen) };
        for item in members(candidates) {
            if self.looks < self.most_looks {
                self.extend(chosen | 1 << item, free & !self.neighbors[item], first);
            }
        }
    }

    /// Keeps the groups of the `chosen` items if signs can count with them, and they leave the fewest variables so far.
    fn consider(&mut self, chosen: Items) {
        let variables = self.all & !chosen;
        if self.best.as_ref().is_some_and(|best| best.variables.count_ones() <= variables.count_ones()) {
            return;
        }
        self.looks += 5 * self.options.len() as u64;
        let mut options = vec![Vec::new(); chosen.count_ones() as usize];
        for &option in &self.options {
            let earlier_items = (option & chosen) - 1;
            options[(chosen & earlier_items).count_ones() as usize].push(option & variables);
        }
        let mut uses = 0;
        for group in &options {
            let mut lengths = group.iter().map(|option| option.count_ones());
            let longest = lengths.clone().max().unwrap_or(0);
            // Otherwise solutions would differ in how many items they leave uncovered.
            if self.optional != 0 && lengths.any(|length| length != longest) {
                return;
            }
            uses += longest;
        }
        // With more uses than variables, an item could be covered three times, which signs can't tell from once.
        let Some(uncovered) = variables.count_ones().checked_sub(uses) else { return };
        options.extend((0..uncovered).map(|_| members(self.optional).map(|item| 1 << item).collect()));
        self.best = Some(Groups { variables, options, uncovered });
    }
}
