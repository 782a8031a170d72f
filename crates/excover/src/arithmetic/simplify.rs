//! Turning a refutation into one that a person can check: a count before a residue, a small modulus, few items and
//! small weights.

use super::assignment::{Assignment, Flow};
use super::elimination::{Elimination, Modulus};
use super::order::Order;
use super::refuter::{Refutation, Verdict, primes_for, step_towards_residue};
use super::system::{FREE, System};

/// Weights that refute a system over the rationals show up modulo this prime, and small ones can be read off.
const LARGE_PRIME: u16 = 251;
/// The most weights that are looked at to thin out an argument, which takes some milliseconds.
const THINNING_WORK: usize = 3_000_000;
/// The relaxation's multipliers are at most 1 in size, and mostly fractions with one of these denominators. The last
/// serves for all others.
const SCALES: [u32; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 20, 60, 840, 55_440, 1 << 30];

impl Refutation {
    /// The count with the smallest weights that these multipliers of the linear relaxation round to, if any holds.
    pub fn from_multipliers(system: &System, multipliers: &[f64]) -> Option<Self> {
        let round = |scale: u32| {
            let weight = |(value, &bounds): (&f64, _)| {
                if bounds == FREE { 0 } else { (value * f64::from(scale)).round() as i64 }
            };
            multipliers.iter().zip(&system.bounds).map(weight).collect()
        };
        SCALES.into_iter().find_map(|scale| Self::by_count(system, round(scale)))
    }

    /// A simpler refutation of the same system. Each search for one may take `ticks`.
    pub(super) fn simplified(self, system: &System, ticks: u64) -> Self {
        if self.modulus.is_none() {
            let common =
                self.weights.iter().fold(0, |common, weight| num_integer::gcd(weight.unsigned_abs(), common)).max(1);
            return Self { weights: self.weights.iter().map(|weight| weight / common as i64).collect(), ..self };
        }
        if let Some(count) = hall_set(system, ticks) {
            return count;
        }
        let narrowed = self.tight.as_ref().and_then(|tight| system.tightened(tight));
        let system = narrowed.as_ref().unwrap_or(system);
        let order = Order::new(system);
        let count = if narrowed.is_none() { count_from_residues(system, &order, ticks) } else { None };
        count.unwrap_or_else(|| self.with_least_modulus(system, &order, ticks))
    }

    /// The residue argument with the least modulus that the order allows, and with few and small weights.
    pub(super) fn with_least_modulus(self, system: &System, order: &Order, ticks: u64) -> Self {
        let mut moduli: Vec<Modulus> = primes_for(order).into_iter().flat_map(Modulus::powers_of).collect();
        moduli.sort_by_key(|modulus| modulus.value);
        let simpler = moduli.into_iter().find_map(|modulus| {
            let (found, elimination) = find_residue(system, order, modulus, ticks)?;
            let weights = with_least_sum(&thinned(system, found.weights, &elimination), modulus, |residue| residue);
            let tight = self.tight.clone();
            system.is_refuted_by_residue(&weights, modulus.value).then_some(Self { weights, tight, ..found })
        });
        simpler.unwrap_or(self)
    }
}

fn hall_set(system: &System, ticks: u64) -> Option<Refutation> {
    let mut assignment = Assignment::new(system)?;
    while assignment.ticks < ticks {
        match assignment.step() {
            Flow::Unfinished => {}
            Flow::Found => break,
            Flow::Impossible(weights) => return Refutation::by_count(system, weights),
        }
    }
    None
}

/// A refutation with this modulus, and the elimination that found it, if that takes at most `ticks`.
pub(super) fn find_residue(
    system: &System,
    order: &Order,
    modulus: Modulus,
    ticks: u64,
) -> Option<(Refutation, Elimination)> {
    let mut elimination = Elimination::new(system, order, modulus);
    while elimination.ticks < ticks {
        match step_towards_residue(system, order, &mut elimination) {
            Verdict::Unfinished => {}
            Verdict::Refuted(found) => return Some((found, elimination)),
            Verdict::NoArgument => break,
        }
    }
    None
}

/// The count that a residue argument hides, as that of an area or of a chessboard with too many white cells does.
fn count_from_residues(system: &System, order: &Order, ticks: u64) -> Option<Refutation> {
    let modulus = Modulus::powers_of(LARGE_PRIME).next()?;
    let (found, _) = find_residue(system, order, modulus, ticks)?;
    let prime = i64::from(LARGE_PRIME);
    let signed = |residue: i64| if 2 * residue > prime { residue - prime } else { residue };
    let weights = with_least_sum(&found.weights, modulus, signed);
    let opposite = weights.iter().map(|weight| -weight).collect();
    Refutation::by_count(system, weights).or_else(|| Refutation::by_count(system, opposite))
}

/// The multiple of the weights by a unit that is smallest in all, when each residue is written as `written` says.
fn with_least_sum(weights: &[i64], modulus: Modulus, written: impl Fn(i64) -> i64) -> Vec<i64> {
    let value = i64::from(modulus.value);
    let mut items_with = vec![0; value as usize];
    weights.iter().for_each(|&weight| items_with[weight as usize] += 1);
    let used: Vec<(i64, i64)> = (0..).zip(items_with).filter(|&(_, items)| items > 0).collect();
    let sum = |unit: &i64| used.iter().map(|(weight, items)| items * written(weight * unit % value).abs()).sum::<i64>();
    let unit = (1..value).filter(|unit| unit % i64::from(modulus.prime) != 0).min_by_key(sum).unwrap_or(1);
    weights.iter().map(|weight| written(weight * unit % value)).collect()
}

/// Adds multiples of the generators to the weights for as long as that leaves more items without a weight.
fn thinned(system: &System, mut weights: Vec<i64>, elimination: &Elimination) -> Vec<i64> {
    let modulus = elimination.modulus;
    let support = |weights: &[i64]| weights.iter().filter(|&&weight| weight != 0).count();
    let mut work = 0;
    loop {
        let before = support(&weights);
        for generator in elimination.generators() {
            let mut sum = weights.clone();
            for _ in 1..modulus.value {
                work += weights.len();
                if work > THINNING_WORK {
                    return weights;
                }
                sum.iter_mut().zip(&generator).for_each(|(sum, own)| *sum = modulus.reduce((*sum + own) as u16).into());
                if support(&sum) < support(&weights) && !system.can_total_be_multiple(&sum, modulus.value) {
                    weights.clone_from(&sum);
                }
            }
        }
        if support(&weights) == before {
            return weights;
        }
    }
}
