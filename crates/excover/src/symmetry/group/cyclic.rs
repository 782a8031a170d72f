//! Random cyclic subgroups of a group, one of each kind, to look for solutions that they leave unchanged.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::chain::{Permutation, RandomProducts, identity};
use super::{Group, Meter, permutation_of};
use crate::Control;
use crate::symmetry::Orbits;
use crate::symmetry::label::mix;

/// Few problems have a solution with a symmetry of a greater order than this.
const LARGEST_ORDER: u128 = 128;
const TICKS_PER_POINT: u64 = 25;

/// A cyclic subgroup.
pub(crate) struct Cyclic {
    pub generator: Permutation,
    pub order: u32,
    /// How large its problem is, and how unlikely to have a solution. Lower is better.
    pub difficulty: f64,
}

pub(crate) struct CyclicSubgroups {
    members: RandomProducts,
    /// For each point, the least of its orbit under the whole group.
    orbits: Vec<u32>,
    /// Hashes of the kinds that were drawn. Subgroups are of one kind if their cycles in each orbit are equally long.
    kinds: FxHashSet<u64>,
    pub ticks: u64,
}

impl CyclicSubgroups {
    /// `None` if the group has only the identity, or if its generators would take more than `memory` bytes.
    pub fn new(group: &Group, seed: u64, memory: usize) -> Option<Self> {
        let points = group.0.points.len();
        Meter::new(&Control::new(), memory).check(4 * group.moves().count() + 100, points).ok()?;
        let generators: Vec<Permutation> = group.moves().map(|(moves, _)| permutation_of(moves, points)).collect();
        let mut orbits = Orbits::new(points);
        group.moves().flat_map(|moves| moves.0).for_each(|&(point, image)| orbits.join(point, image));
        (!generators.is_empty()).then(|| Self {
            members: RandomProducts::new(&generators, seed),
            orbits: (0..points as u32).map(|point| orbits.least(point)).collect(),
            kinds: FxHashSet::default(),
            ticks: TICKS_PER_POINT * (points * generators.len()) as u64,
        })
    }

    /// Draws a member, and returns the subgroups of new kinds that its powers generate.
    pub fn draw(&mut self) -> Vec<Cyclic> {
        let member = self.members.next(&mut Meter::new(&Control::new(), usize::MAX));
        self.ticks += 3000 + TICKS_PER_POINT * member.len() as u64;
        let cycles = cycles_of(&member);
        // For each orbit and length, the points in such cycles.
        let mut lengths: BTreeMap<(u32, u128), u128> = BTreeMap::new();
        for cycle in &cycles {
            *lengths.entry((self.orbits[cycle[0] as usize], cycle.len() as u128)).or_default() += cycle.len() as u128;
        }
        let lcm = |lcm: u128, &(_, length): &(u32, u128)| lcm.checked_mul(length / lcm.gcd(&length));
        let Some(whole_order) = lengths.keys().try_fold(1, lcm) else { return Vec::new() };
        let mut subgroups = Vec::new();
        for order in (2..=LARGEST_ORDER).filter(|&order| whole_order % order == 0) {
            let (exponent, mut kind, mut cycle_count) = (whole_order / order, 0u64, 0);
            for (&(orbit, length), &points) in &lengths {
                let length = length / length.gcd(&exponent);
                kind = kind.wrapping_add(mix(mix(1, orbit.into()), length as u64).wrapping_mul(points as u64));
                cycle_count += points / length;
            }
            self.ticks += 200 * lengths.len() as u64;
            if self.kinds.insert(kind) {
                let mut generator = identity(member.len());
                for cycle in &cycles {
                    let images = cycle.iter().cycle().skip((exponent % cycle.len() as u128) as usize);
                    cycle.iter().zip(images).for_each(|(&point, &image)| generator[point as usize] = image);
                }
                // Short cycles force much, and mostly too much. This is 1 if there are none.
                let shortness = (cycle_count * order) as f64 / member.len() as f64;
                let difficulty = cycle_count as f64 * shortness.powi(4);
                subgroups.push(Cyclic { generator, order: order as u32, difficulty });
            }
        }
        subgroups
    }
}

fn cycles_of(permutation: &[u32]) -> Vec<Vec<u32>> {
    let mut is_seen = vec![false; permutation.len()];
    let cycle = |first: u32| {
        let points = std::iter::successors(Some(first), |&point| Some(permutation[point as usize]));
        points.take_while(|&point| !std::mem::replace(&mut is_seen[point as usize], true)).collect::<Vec<u32>>()
    };
    (0..permutation.len() as u32).map(cycle).filter(|cycle| !cycle.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::symmetry::group::Detection;
    use crate::testing::{brute_force, listed, random_job, random_problem, rng};
    use crate::{Problem, Solver, plan::Subject};

    #[test]
    fn every_solution_that_a_drawn_subgroup_keeps_is_a_solution_that_agrees_with_the_job() {
        let mut kept = 0;
        for seed in 0..1500 {
            let rng = &mut rng(seed);
            let problem = random_problem(rng);
            let Subject { matrix, job, .. } = Subject::new(&problem, random_job(&problem, rng));
            let mut detection = Detection::new(&Problem::bare(matrix, &[]), &job, &[]);
            detection.labeler.run(u64::MAX);
            let (group, all) = (detection.into_group(), brute_force(&problem, &job));
            let Some(mut subgroups) = CyclicSubgroups::new(&group, seed, usize::MAX) else { continue };
            for subgroup in (0..2).flat_map(|_| subgroups.draw()).take(3) {
                let power = |point: u32| (0..subgroup.order).fold(point, |own, _| subgroup.generator[own as usize]);
                assert!((0..subgroup.generator.len() as u32).all(|point| power(point) == point), "seed {seed}");
                let invariant = group.kept_by(&subgroup.generator, &job);
                for options in listed(&mut Solver::new(&invariant.problem)) {
                    assert!(all.binary_search(&invariant.lift(&options)).is_ok(), "seed {seed}");
                    kept += 1;
                }
            }
        }
        assert!(kept > 1000, "{kept}");
    }
}
