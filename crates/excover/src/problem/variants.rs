//! The same items and options under other bounds.

use std::sync::Arc;

use super::{Bounds, Problem};

impl Problem {
    /// The set cover problem: every item that must be covered may be covered any number of times more.
    /// Secondary items, and primary ones with a `min` of 0, keep their limits.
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
        problem
    }
}
