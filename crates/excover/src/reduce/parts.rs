//! Splitting a problem into parts that share no item. Its solutions are all combinations of theirs.

use std::sync::Arc;

use super::{FREE, Reduced, Reduction};
use crate::orbits::Orbits;
use crate::problem::matrix::{Entry, Matrix};

impl Reduced {
    /// The independent parts, smallest first, if there are several. Their reductions leave out the options that
    /// this problem's has taken.
    pub fn parts(&self) -> Option<Vec<Self>> {
        let matrix = &*self.matrix;
        // Options that share a binding item belong to one part.
        let mut linked = Orbits::new(matrix.option_count());
        let mut first_option = vec![None; matrix.item_count()];
        for (option, entry) in matrix.entries().filter(|(_, entry)| matrix.bounds[entry.item as usize] != FREE) {
            linked.join(*first_option[entry.item as usize].get_or_insert(option), option);
        }
        if matrix.option_count() == 0 || linked.size(0) as usize == matrix.option_count() {
            return None;
        }
        let groups = linked.into_lists();
        let mut numbers = vec![0; matrix.item_count()];
        let mut parts: Vec<_> =
            groups.iter().filter(|group| !group.is_empty()).map(|group| self.part(group, &mut numbers)).collect();
        parts.sort_by_cached_key(|part| part.matrix.size());
        Some(parts)
    }

    fn part(&self, options: &[u32], numbers: &mut [u32]) -> Self {
        let whole = &*self.matrix;
        let mut items: Vec<u32> = options.iter().flat_map(|&option| whole.items(option)).collect();
        items.sort_unstable();
        items.dedup();
        let mut matrix = Matrix::default();
        for item in items.into_iter().map(|item| item as usize) {
            numbers[item] = matrix.add_item(whole.bounds[item], whole.marked[item]);
        }
        let renumber = |&entry: &Entry| entry.for_item(numbers[entry.item as usize]);
        matrix.options = options.iter().map(|&option| whole.options[option].iter().map(renumber)).collect();
        let origins = options.iter().map(|&option| self.reduction.origins[option as usize]).collect();
        Self { matrix: Arc::new(matrix), reduction: Arc::new(Reduction { origins, ..Reduction::default() }) }
    }
}
