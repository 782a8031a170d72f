//! Branching rules. Each is a weight per item: the search branches where degree times weight is least.

use super::Bits;
use crate::Bounds;
use crate::problem::matrix::Matrix;

const HEAVIEST: u32 = u16::MAX as u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The item with the fewest options.
    #[default]
    Fewest,
    /// As `Fewest`, among the marked items while there are any.
    MarkedFirst,
    /// As `Fewest`, among the unmarked items while there are any.
    MarkedLast,
    /// The item whose options times the square of its lower bound are fewest. One that needs many has a small degree
    /// but a deep tree below it.
    LeastNeed,
    /// The item with the fewest options for each time that it was left with too few.
    Failures,
}

impl Rule {
    /// The rule's id in saved work, which must never change, and its name in the statistics.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Fewest => ("fewest", "fewest options first"),
            Self::MarkedFirst => ("marked-first", "marked items first"),
            Self::MarkedLast => ("marked-last", "marked items last"),
            Self::LeastNeed => ("least-need", "items that need few options first"),
            Self::Failures => ("failures", "items weighted by failures"),
        }
    }

    #[inline(always)]
    pub fn learns(self) -> bool {
        self == Self::Failures
    }
}

#[derive(Clone, Debug)]
pub(super) struct Weights {
    pub of_items: Vec<u32>,
    pub failures: Vec<f32>,
    /// The failures until the weights are worked out again, and between two such times.
    countdown: u32,
    period: u32,
}

impl Weights {
    pub fn new(matrix: &Matrix, rule: Rule) -> Self {
        let weight = |(&marked, bounds): (&bool, &Bounds)| match (rule, marked) {
            (Rule::MarkedFirst, false) | (Rule::MarkedLast, true) | (Rule::Failures, _) => HEAVIEST,
            (Rule::LeastNeed, _) => bounds.min.saturating_mul(bounds.min).clamp(1, HEAVIEST),
            _ => 1,
        };
        let failures = vec![1.0; if rule.learns() { matrix.item_count() } else { 0 }];
        let of_items = matrix.marked.iter().zip(&matrix.bounds).map(weight).collect();
        Self { of_items, failures, countdown: 1, period: 1 }
    }
}

/// A rule's weight for each item, given the failures of each if they are known.
pub(crate) fn item_weights(matrix: &Matrix, rule: Rule, failures: &[u16]) -> Vec<u32> {
    if rule.learns() && failures.len() == matrix.item_count() {
        return failures.iter().map(|&failures| HEAVIEST / u32::from(failures.max(1))).collect();
    }
    Weights::new(matrix, rule).of_items
}

impl Bits {
    /// Notes that a lane was left with too few options.
    #[inline(always)]
    pub(super) fn note_failure(&mut self, lane: usize) {
        self.weights.failures[self.frame.items[lane] as usize] += 1.0;
        self.weights.countdown -= 1;
        if self.weights.countdown == 0 {
            self.reweigh();
        }
    }

    #[cold]
    pub(super) fn reweigh(&mut self) {
        let (weights, items) = (&mut self.weights, &self.tables.lane_items);
        let most = items.iter().map(|&item| weights.failures[item as usize]).fold(1.0, f32::max);
        // Old failures fade, which also keeps the sums where adding one still counts.
        let fade = if most > 4000.0 { 2000.0 / most } else { 1.0 };
        for &item in items {
            let failures = &mut weights.failures[item as usize];
            *failures = (*failures * fade).max(1.0);
            weights.of_items[item as usize] = ((HEAVIEST as f32 / *failures) as u32).max(1);
        }
        weights.period = (weights.period + 1).min(items.len() as u32);
        weights.countdown = weights.period;
        for frame in self.outers.iter_mut().chain([&mut self.frame]) {
            frame.weigh(&weights.of_items);
            self.tally.ticks += 4 * frame.items.len() as u64;
        }
    }
}
