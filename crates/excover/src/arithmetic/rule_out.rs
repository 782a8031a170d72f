//! The options that arithmetic shows to be in no solution.

use super::assignment::{Assignment, Flow};
use super::classes::compare_classes;
use super::elimination::Elimination;
use super::order::Order;
use super::refuter::{eliminate_by, primes_for};
use super::system::{FREE, System};
use crate::Bounds;

/// The flow and the residues may each take this many ticks for each entry of the matrix, and `LEAST_TICKS` more. That is
/// a few times the rest of preprocessing, and only problems of their shape pay it.
const TICKS_PER_ENTRY: u64 = 300;
const LEAST_TICKS: u64 = 200_000;
/// An item is *special* if it is covered once and has this many times the options of any other such item.
const SPECIAL_FACTOR: u32 = 2;

/// Options that are in no solution, some perhaps twice, or `None` if there is no solution. Adds its work to `ticks`.
pub(crate) fn ruled_out(system: &System, ticks: &mut u64) -> Option<Vec<u32>> {
    let budget = TICKS_PER_ENTRY * system.matrix.size() + LEAST_TICKS;
    let mut dropped = too_wasteful(system, ticks)?;
    dropped.extend(in_no_flow(system, budget, ticks)?);
    dropped.extend(of_wrong_residue(system, budget, ticks));
    Some(dropped)
}

/// The options that would waste more than the slack of a count.
fn too_wasteful(system: &System, ticks: &mut u64) -> Option<Vec<u32>> {
    let mut dropped = Vec::new();
    for comparison in compare_classes(system, ticks) {
        *ticks += 2 * system.pass_ticks();
        let Some(slack) = system.balance(&comparison.weights).map(|balance| balance.slack()) else { continue };
        if slack < 0 {
            return None;
        }
        dropped.extend(system.options.iter().filter(|&&option| system.weight_of(option, &comparison.weights) < -slack));
    }
    Some(dropped)
}

fn in_no_flow(system: &System, budget: u64, ticks: &mut u64) -> Option<Vec<u32>> {
    let Some(mut assignment) = Assignment::new(system) else { return Some(Vec::new()) };
    let mut flow = Flow::Unfinished;
    while flow == Flow::Unfinished && assignment.ticks < budget {
        flow = assignment.step();
    }
    let dropped = match flow {
        Flow::Found => Some(assignment.options_in_no_flow()),
        Flow::Impossible(weights) if system.is_refuted_by_count(&weights) => None,
        Flow::Impossible(_) | Flow::Unfinished => Some(Vec::new()),
    };
    *ticks += assignment.ticks;
    dropped
}

/// The special item, such as the one odd piece among many equal ones.
fn special_item(system: &System) -> Option<u32> {
    let sizes = system.matrix.sizes();
    let once = || (0..sizes.len()).filter(|&item| system.bounds[item] == Bounds::ONCE);
    let largest = once().max_by_key(|&item| sizes[item])?;
    let stands_out = once().all(|item| item == largest || sizes[item] <= sizes[largest] / SPECIAL_FACTOR);
    stands_out.then_some(largest as u32)
}

/// The options of the special item that have the wrong residue. If all other options weigh multiples of a modulus, the
/// one option that covers that item must weigh as much as all items do.
fn of_wrong_residue(system: &System, budget: u64, ticks: &mut u64) -> Vec<u32> {
    *ticks += system.pass_ticks() / 2;
    let Some(special) = special_item(system) else { return Vec::new() };
    let (mut kept, others): (Vec<u32>, _) = system.options.iter().partition(|&&own| system.matrix.has(own, special));
    let mut bounds: Vec<Bounds> = system.bounds.iter().map(|&own| if own.is_tight() { own } else { FREE }).collect();
    bounds[special as usize] = FREE;
    let rest = System { matrix: system.matrix.clone(), options: others, bounds, ..*system };
    let order = Order::new(&rest);
    let (mut spent, mut dropped) = (order.ticks, Vec::new());
    // An elimination clears its tables in every round, so its bytes are a lower bound on its ticks.
    for prime in primes_for(&order).into_iter().rev().filter(|_| Elimination::bytes(&rest, &order) < budget) {
        let mut elimination = eliminate_by(&rest, &order, prime).for_any_total();
        let is_finished = elimination.run(&rest, &order, budget.saturating_sub(spent));
        spent += elimination.ticks;
        if !is_finished {
            break;
        }
        let modulus = elimination.modulus.value;
        for weights in elimination.generators() {
            let total = rest.least_total(&weights);
            let (right, wrong): (Vec<u32>, Vec<u32>) =
                kept.iter().partition(|&&option| (rest.weight_of(option, &weights) - total) % i128::from(modulus) == 0);
            spent += 40 * kept.len() as u64 + 5 * weights.len() as u64;
            if !wrong.is_empty() && rest.are_options_multiples(&weights, modulus) {
                spent += rest.pass_ticks();
                dropped.extend(wrong);
                kept = right;
            }
        }
    }
    *ticks += spent;
    dropped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::OptionId;
    use crate::testing::{brute_force, random_job, random_problem, random_problem_of, rng};

    #[test]
    fn no_rule_drops_an_option_of_a_solution() {
        let mut dropped_by = [0; 3];
        for seed in 0..12_000 {
            let rng = &mut rng(seed);
            let problem = match seed % 3 {
                0 => random_problem(rng),
                1 => random_problem_of(6, 11, 2..=2, usize::MAX, rng),
                _ => random_problem_of(4, 9, 1..=3, usize::MAX, rng),
            };
            let job = crate::plan::Subject::new(&problem, random_job(&problem, rng)).job;
            let Some(system) = crate::reduce::system(problem.matrix(), &job) else { continue };
            let (solutions, ticks) = (brute_force(&problem, &job), &mut 0);
            let by_residue = Some(of_wrong_residue(&system, u64::MAX, ticks));
            let verdicts = [too_wasteful(&system, ticks), in_no_flow(&system, u64::MAX, ticks), by_residue];
            for (verdict, count) in verdicts.into_iter().zip(&mut dropped_by) {
                let is_kept = |option: &OptionId| verdict.as_ref().is_some_and(|dropped| !dropped.contains(&option.0));
                assert!(verdict.is_some() || solutions.is_empty(), "seed {seed}");
                assert!(solutions.iter().flatten().all(is_kept), "seed {seed}");
                *count += usize::from(!solutions.is_empty() && verdict.is_some_and(|dropped| !dropped.is_empty()));
            }
        }
        assert!(dropped_by.iter().all(|&count| count > 20), "{dropped_by:?}");
    }
}
