//! Counting arguments that give all items of a class the same weight.
//!
//! Items with the same bounds tend to be of one kind, such as shifts or people. One class that needs options is set
//! against one that limits them. That takes one pass over the options, where the linear relaxation takes many.

use rustc_hash::FxHashSet;

use super::system::{FREE, System};
use crate::Bounds;

/// An option's *profile* says how many items of each class it has, in 16 bits a class.
const MOST_CLASSES: usize = 8;
/// Options with more profiles than this are too irregular for weights on whole classes.
const MOST_PROFILES: usize = 256;

/// Weights under which no option weighs more than zero.
pub(super) struct Comparison {
    pub weights: Vec<i64>,
    /// What a solution may waste. It is negative, or zero, or less than some option would waste.
    pub slack: i128,
}

/// The comparisons of two classes that say something, those with the least slack first. Adds its work to `ticks`.
pub(super) fn compare_classes(system: &System, ticks: &mut u64) -> Vec<Comparison> {
    // Shifts may differ in their needs and people in their limits, so the kind of bounds makes a class too.
    let kind =
        |bounds: Bounds| Bounds::new(bounds.min.min(1), if bounds.is_tight() { 1 } else { bounds.max.min(2) + 1 });
    let (by_bounds, by_kind) = (classify(system, |bounds| bounds), classify(system, kind));
    let is_coarser = by_kind != by_bounds;
    let mut found = Vec::new();
    *ticks += 10 * system.bounds.len() as u64;
    for classes in by_bounds.into_iter().chain(by_kind.filter(|_| is_coarser)) {
        *ticks += 2 * system.pass_ticks();
        found.extend(compare(system, &classes).unwrap_or_default());
    }
    found.sort_by_key(|comparison| comparison.slack);
    found
}

/// The class of each item that constrains something, if there are at least two classes and not too many.
fn classify(system: &System, key: impl Fn(Bounds) -> Bounds) -> Option<Vec<Option<u8>>> {
    let (mut keys, mut classes) = (Vec::new(), Vec::with_capacity(system.bounds.len()));
    for &bounds in &system.bounds {
        if bounds != FREE && !keys.contains(&key(bounds)) {
            keys.push(key(bounds));
        }
        if keys.len() > MOST_CLASSES {
            return None;
        }
        classes.push(keys.iter().position(|&own| bounds != FREE && own == key(bounds)).map(|class| class as u8));
    }
    (keys.len() > 1).then_some(classes)
}

fn profiles(system: &System, classes: &[Option<u8>]) -> Option<Vec<[i128; MOST_CLASSES]>> {
    let units: Vec<u128> = classes.iter().map(|class| class.map_or(0, |class| 1 << (16 * class))).collect();
    let (mut profiles, mut seen) = (Vec::new(), FxHashSet::default());
    for items in system.options.iter().map(|&option| system.matrix.items(option)) {
        if items.len() > u16::MAX.into() || profiles.len() > MOST_PROFILES {
            return None;
        }
        let profile: u128 = items.map(|item| units[item as usize]).sum();
        if seen.insert(profile) {
            profiles.push(std::array::from_fn(|class| i128::from((profile >> (16 * class)) as u16)));
        }
    }
    Some(profiles)
}

fn compare(system: &System, classes: &[Option<u8>]) -> Option<Vec<Comparison>> {
    let profiles = profiles(system, classes)?;
    let (mut needs, mut limits) = ([0; MOST_CLASSES], [Some(0); MOST_CLASSES]);
    for (bounds, class) in system.bounds.iter().zip(classes) {
        let Some(class) = class.map(usize::from) else { continue };
        needs[class] += i128::from(bounds.min);
        limits[class] =
            limits[class].filter(|_| bounds.max != Bounds::UNLIMITED).map(|sum| sum + i128::from(bounds.max));
    }
    let compare_pair = |(needy, limited): (usize, usize)| {
        // The option that uses up least of the limit for what it supplies sets the rate of exchange.
        let helpful = profiles.iter().filter(|profile| profile[needy] > 0);
        let best = helpful.min_by(|a, b| (a[limited] * b[needy]).cmp(&(b[limited] * a[needy])))?;
        let common = num_integer::gcd(best[limited], best[needy]);
        let (gain, price) = (best[limited] / common, best[needy] / common);
        let slack = price * limits[limited]? - gain * needs[needy];
        let most_waste = profiles.iter().map(|profile| price * profile[limited] - gain * profile[needy]).max()?;
        let weight = |class: &Option<u8>| match class.map(usize::from) {
            Some(class) if class == needy => gain as i64,
            Some(class) if class == limited => -price as i64,
            _ => 0,
        };
        (gain > 0 && slack < most_waste.max(1))
            .then(|| Comparison { weights: classes.iter().map(weight).collect(), slack })
    };
    let pairs = (0..MOST_CLASSES).flat_map(|needy| (0..MOST_CLASSES).map(move |limited| (needy, limited)));
    Some(pairs.filter(|&(needy, limited)| needy != limited && needs[needy] > 0).filter_map(compare_pair).collect())
}

/// The weights that set the `needy` items against the `limited` ones, one for one. What an option then weighs is made up
/// for by its first other item, as a piece on a board makes up for its surplus of black cells.
pub(super) fn set_against(system: &System, needy: &[u32], limited: &[u32]) -> Vec<i64> {
    let mut weights = vec![0; system.bounds.len()];
    needy.iter().for_each(|&item| weights[item as usize] = 1);
    limited.iter().for_each(|&item| weights[item as usize] = -1);
    let mut heaviest = vec![None; weights.len()];
    for &option in &system.options {
        let is_other = |&item: &u32| weights[item as usize] == 0 && system.bounds[item as usize] != FREE;
        if let Some(other) = system.matrix.items(option).find(is_other) {
            heaviest[other as usize] = heaviest[other as usize].max(Some(system.weight_of(option, &weights) as i64));
        }
    }
    weights.iter().zip(heaviest).map(|(&own, heaviest)| heaviest.map_or(own, |weight| -weight)).collect()
}
