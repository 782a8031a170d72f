//! What permutations of the items do to the options.
//!
//! Looking up the image of an option misses the cache, and a solid packing has 48 symmetries and up to millions of
//! options. So only a few generators of the group are looked up, and the other members are products of those.

use excover::{Control, Error, ItemId, OptionId, Problem};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

/// How many sets of random keys are tried. Among millions of different options, a set fails once in 100,000 times.
const SEEDS: u64 = 4;

/// Finds an option by the sum of random keys of its items. No two options have the same sum, so the option that is
/// found for the image of another is certainly the right one.
struct OptionsBySum {
    keys: Vec<u64>,
    options: FxHashMap<u64, OptionId>,
}

fn sum(problem: &Problem, option: OptionId, keys: &[u64]) -> u64 {
    problem.uses(option).fold(0, |sum, used| sum.wrapping_add(keys[used.item.index()]))
}

impl OptionsBySum {
    /// Returns `None` if two options have the same sum.
    fn new(problem: &Problem, seed: u64) -> Option<Self> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let keys: Vec<u64> = problem.items().map(|_| random.random()).collect();
        let sums: Vec<u64> = problem.options().map(|option| sum(problem, option, &keys)).collect();
        let options: FxHashMap<_, _> = sums.into_iter().zip(problem.options()).collect();
        (options.len() == problem.option_count()).then_some(Self { keys, options })
    }

    /// The image of each option, or `None` if the permutation maps an option to something that is no option.
    fn images(&self, problem: &Problem, permutation: &[ItemId]) -> Option<Vec<OptionId>> {
        let keys: Vec<u64> = permutation.iter().map(|item| self.keys[item.index()]).collect();
        // In a loop of their own, the look-ups wait for memory several at a time.
        let sums: Vec<u64> = problem.options().map(|option| sum(problem, option, &keys)).collect();
        sums.iter().map(|sum| self.options.get(sum).copied()).collect()
    }
}

/// For each of these different permutations of the items, the image of every option.
pub(super) fn option_images(
    problem: &Problem,
    permutations: &[Vec<ItemId>],
    control: &Control,
) -> Result<Vec<Vec<OptionId>>, Error> {
    let wrong = |why: &str| Error::Declined(format!("the puzzle's symmetries can't be used: {why}"));
    let is_permutation = |images: &Vec<ItemId>| {
        let mut sorted = images.clone();
        sorted.sort_unstable();
        problem.items().eq(sorted)
    };
    if !permutations.iter().all(is_permutation) {
        return Err(wrong("one is no permutation of the items"));
    }
    let by_sum =
        (0..SEEDS).find_map(|seed| OptionsBySum::new(problem, seed)).ok_or_else(|| wrong("two options are equal"))?;
    let places: FxHashMap<&[ItemId], usize> = permutations.iter().map(Vec::as_slice).zip(0..).collect();
    let mut images = vec![Vec::new(); permutations.len()];
    // Places in `permutations`: those whose images are known, and those among them that were looked up.
    let (mut known, mut generators) = (Vec::new(), Vec::new());
    while let Some(generator) = (0..permutations.len()).find(|place| !known.contains(place)) {
        control.check_setup()?;
        images[generator] =
            by_sum.images(problem, &permutations[generator]).ok_or_else(|| wrong("one maps an option to none"))?;
        generators.push(generator);
        known.push(generator);
        let mut multiplied = 0;
        while let Some(&first) = known.get(multiplied) {
            multiplied += 1;
            for &second in &generators {
                let items: Vec<_> = permutations[first].iter().map(|item| permutations[second][item.index()]).collect();
                if let Some(&product) = places.get(&*items).filter(|product| !known.contains(product)) {
                    control.check_setup()?;
                    images[product] = images[first].iter().map(|option| images[second][option.index()]).collect();
                    known.push(product);
                }
            }
        }
    }
    Ok(images)
}

#[cfg(test)]
mod tests {
    use excover::{Cancel, Stop};

    use super::*;
    use crate::Puzzle;
    use crate::pack::{Date, Packing, Preset};

    #[test]
    fn each_image_has_the_images_of_the_items() {
        let mut largest = 0;
        for preset in Preset::ALL {
            let packing = Packing::new(preset.spec(Date::default())).unwrap();
            let (problem, mut permutations) = (packing.problem(), packing.symmetries());
            permutations.sort();
            permutations.dedup();
            largest = largest.max(permutations.len());
            let images = option_images(problem, &permutations, &Control::new()).unwrap();
            for (permutation, images) in permutations.iter().zip(images) {
                for option in problem.options() {
                    let mut expected: Vec<_> =
                        problem.uses(option).map(|used| permutation[used.item.index()]).collect();
                    let mut found: Vec<_> = problem.uses(images[option.index()]).map(|used| used.item).collect();
                    expected.sort();
                    found.sort();
                    assert_eq!(found, expected, "{}", preset.name);
                }
            }
        }
        assert_eq!(largest, 48);
    }

    #[test]
    fn it_stops_when_cancelled() {
        let (packing, cancel) = (Packing::read("box = [2, 2]\nset = 'dominoes'").unwrap(), Cancel::new());
        cancel.cancel();
        let images = option_images(packing.problem(), &packing.symmetries(), &Control::new().with_cancel(&cancel));
        assert_eq!(images, Err(Stop::Cancelled.into()));
    }
}
