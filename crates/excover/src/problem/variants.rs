//! The same items and options under other bounds.

use std::sync::Arc;

use super::{Bounds, ItemId, MAX_REPEATS, Problem};

impl Problem {
    /// The set cover problem: every item that must be covered may be covered any number of times more.
    /// Secondary items, and primary ones with a `min` of 0, keep their limits.
    ///
    /// An option that may be taken as often as its items allow goes by the limits that are left. If there are none, it
    /// may be taken as often as it takes to meet the `min` of each of its items.
    ///
    /// ```
    /// use excover::{Problem, Solver};
    ///
    /// let problem: Problem = "a b c\na b\nb c".parse()?;
    /// assert_eq!(Solver::new(&problem).count()?, 0u32.into());
    /// assert_eq!(Solver::new(&problem.at_least_once()).count()?, 1u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn at_least_once(&self) -> Self {
        let mut problem = self.clone();
        for bounds in Arc::make_mut(&mut problem.matrix).bounds.iter_mut().filter(|bounds| bounds.min > 0) {
            bounds.max = Bounds::UNLIMITED;
        }
        if self.has_soft_bounds() {
            for soft in Arc::make_mut(&mut problem.details).soft_items.iter_mut().filter(|soft| soft.wanted.min > 0) {
                soft.wanted.max = Bounds::UNLIMITED;
                Arc::make_mut(&mut problem.matrix).bounds[soft.item.index()].max = Bounds::UNLIMITED;
            }
        }
        for (option, _) in (0..).zip(&self.details.has_open_repeats).filter(|&(_, &is_open)| is_open) {
            let entries = &self.matrix.options[option];
            let enough =
                entries.iter().map(|entry| self.soft_bounds(ItemId(entry.item)).0.min.div_ceil(entry.amount()));
            let times = match problem.matrix.room_for(entries) {
                Bounds::UNLIMITED => enough.max().unwrap_or(0),
                room => room,
            };
            let details = Arc::make_mut(&mut problem.details);
            details.extra_repeats[option as usize] = times.clamp(2, MAX_REPEATS) - 1;
            details.has_open_repeats.clear();
        }
        problem
    }
}
