//! For tests: small random domains with amounts and repeats, and their solutions by brute force.

use std::sync::Arc;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::Propagator;
use crate::Bounds;
use crate::problem::matrix::{Entry, Matrix, NO_COLOR};

/// A matrix with at most 2 to the `bits` choices, and for each option the most times that it may be taken. The bounds
/// lie round those of one random choice, so most such problems have a solution.
pub(crate) fn random_knapsacks(bits: u32, repeats: bool, rng: &mut ChaCha8Rng) -> (Arc<Matrix>, Vec<u32>) {
    let items = rng.random_range(1..5);
    // For each item: its largest amount, a factor of its amounts, and the share of the options that use it.
    let mut kind = |_| {
        let sizes = [(1, 1), (3, 1), (9, 1), (30, 1), (5, 6), (400, 1), (20_000_000, 1), (7, 3_000_000)];
        (*sizes.choose(rng).unwrap(), *[0.4, 0.7, 1.0].choose(rng).unwrap())
    };
    let mut kinds: Vec<((u32, u32), f64)> = (0..items).map(&mut kind).collect();
    if rng.random_bool(0.3) {
        // Items with the same options and nearly the same amounts may imply each other.
        kinds.fill(((3, 1), 1.0));
    }
    let (mut matrix, mut most, mut sums) = (Matrix::default(), Vec::new(), vec![0; items]);
    let mut choices = 1;
    while choices <= 1 << (bits - 2) {
        let times = if repeats { *[1, 1, 2, 3, 6].choose(rng).unwrap() } else { 1 };
        let (chosen, first) = (rng.random_range(0..=times), rng.random_range(0..items));
        let mut entries = Vec::new();
        for (item, &((largest, factor), share)) in kinds.iter().enumerate() {
            if item == first || rng.random_bool(share) {
                let amount = factor * rng.random_range(1..=largest);
                sums[item] += amount * chosen;
                entries.push(Entry::times(item as u32, amount));
            }
        }
        if times == 1 && rng.random_bool(0.1) {
            entries.push(Entry::colored(items as u32, rng.random_range(0..3)));
        }
        matrix.options.push(entries);
        most.push(times);
        choices *= times + 1;
    }
    for (sum, ((largest, factor), _)) in sums.into_iter().zip(kinds) {
        let [below, above] = [(); 2].map(|()| rng.random_range(0..=largest * factor));
        let (min, max) = (sum.saturating_sub(below), sum + above);
        let bounds = [(0, max), (0, max), (min, Bounds::UNLIMITED), (min, max), (sum, sum), (max, max)];
        let &(min, max) = bounds.choose(rng).unwrap();
        matrix.add_item(Bounds::new(min, max), false);
    }
    matrix.add_item(Bounds::AT_MOST_ONCE, false);
    (Arc::new(matrix), most)
}

/// For each solution, how often it takes each option.
pub(crate) fn all_solutions(matrix: &Matrix, repeats: &[u32]) -> Vec<Vec<u32>> {
    let (mut solutions, mut counts) = (Vec::new(), vec![0; repeats.len()]);
    loop {
        let mut uses = vec![(0, NO_COLOR); matrix.item_count()];
        for (option, entry) in matrix.entries().filter(|&(option, _)| counts[option as usize] > 0) {
            let (sum, color) = &mut uses[entry.item as usize];
            if *color == NO_COLOR || *color != entry.color() {
                *sum += u64::from(entry.amount()) * u64::from(counts[option as usize]);
            }
            *color = entry.color();
        }
        if uses.iter().zip(&matrix.bounds).all(|(&(sum, _), bounds)| bounds.allow(sum)) {
            solutions.push(counts.clone());
        }
        let Some(place) = (0..counts.len()).find(|&place| counts[place] < repeats[place]) else { return solutions };
        counts[..place].fill(0);
        counts[place] += 1;
    }
}

/// Whether each count lies in the range of its option.
pub(crate) fn is_within(counts: &[u32], domain: &Propagator) -> bool {
    counts.iter().zip(0..).all(|(count, option)| (domain.range(option)[0]..=domain.range(option)[1]).contains(count))
}
