//! The propagator, and the tightening of amounts, against brute force.

use rand::Rng;

use super::*;
use crate::reduce::samples::{all_solutions, is_within, random_knapsacks};
use crate::reduce::{reduce, tightened};
use crate::testing::{brute_force, random_job, random_problem, rng};

#[test]
fn every_solution_agrees_with_the_trail_and_undoing_restores_the_start() {
    let mut inferred = 0;
    for seed in 0..2000 {
        let rng = &mut rng(seed);
        let problem = random_problem(rng);
        let job = random_job(&problem, rng);
        let (solutions, start) = (brute_force(&problem, &job), Propagator::new(problem.matrix()));
        let mut propagator = start.clone();
        assert!(propagator.decide(job).is_some() || solutions.is_empty(), "seed {seed}");
        for &(option, reason) in propagator.trail() {
            let taken = propagator.fate(option) == Fate::Taken;
            assert!(solutions.iter().all(|own| own.contains(&OptionId(option)) == taken), "seed {seed}");
            inferred += usize::from(reason != Reason::Decided && !solutions.is_empty());
        }
        propagator.undo(start.trail().len());
        assert_eq!((propagator.fates, propagator.sizes, propagator.uses), (start.fates, start.sizes, start.uses));
    }
    assert!(inferred > 500, "{inferred}");
}

#[test]
fn ranges_keep_every_solution_and_only_solutions_are_left_in_the_end() {
    let (mut refuted, mut solved, mut narrowed) = (0, 0, 0);
    for seed in 0..3000 {
        let rng = &mut rng(seed);
        let (matrix, repeats) = random_knapsacks(9, seed % 2 == 0, rng);
        let mut solutions = all_solutions(&matrix, &repeats);
        let start = Propagator::with_repeats(&matrix, repeats);
        let mut state = start.clone();
        let mut outcome = state.propagate();
        while outcome.is_some() {
            assert!(solutions.iter().all(|counts| is_within(counts, &state)), "seed {seed}");
            assert_eq!(state.live_count(), state.kept().filter(|&option| state.is_live(option)).count());
            assert_eq!(state.taken_count(), state.kept().filter(|&option| state.range(option)[0] > 0).count());
            let Some(option) = state.kept().find(|&option| state.is_live(option)) else { break };
            let [least, most] = state.range(option);
            let step = rng.random_range(least..most);
            let own =
                if rng.random() { Restriction::at_most(option, step) } else { Restriction::at_least(option, step + 1) };
            solutions.retain(|counts| (own.least..=own.most).contains(&counts[option as usize]));
            outcome = state.decide([own]);
        }
        assert_eq!(solutions.len(), usize::from(outcome.is_some()), "seed {seed}");
        refuted += usize::from(outcome.is_none());
        solved += solutions.len();
        narrowed += state.knapsacks.narrowings;
        state.undo(start.trail().len());
        let summary = |own: Propagator| (own.taken_count(), own.fates, own.sizes, own.uses, own.knapsacks.supplies);
        assert_eq!(summary(state), summary(start), "seed {seed}");
    }
    assert!(refuted > 500 && solved > 500 && narrowed > 500, "{refuted}, {solved}, {narrowed}");
}

#[test]
fn equations_that_contradict_each_other_are_not_narrowed_one_by_one() {
    let mut matrix = Matrix::default();
    let items = [1_000_000_000, 1_000_000_001].map(|total| matrix.add_item(Bounds::exactly(total), false));
    (0..2).for_each(|_| matrix.options.push(items.map(crate::problem::matrix::Entry::plain)));
    let mut state = Propagator::with_repeats(&Arc::new(matrix), vec![1_000_000_000; 2]);
    state.propagate();
    assert!(state.trail().len() < 10_000);
}

#[test]
fn tightened_amounts_allow_the_same_solutions() {
    let mut changed = 0;
    for seed in 0..3000 {
        let (matrix, repeats) = random_knapsacks(9, seed % 2 == 0, &mut rng(seed));
        let solutions = all_solutions(&matrix, &repeats);
        let mut state = Propagator::with_repeats(&matrix, repeats.clone());
        let Some(smaller) = state.propagate().and_then(|()| tightened(&state)) else {
            assert!(solutions.is_empty(), "seed {seed}");
            continue;
        };
        let mut left = all_solutions(smaller.matrix(), &repeats);
        left.retain(|counts| is_within(counts, &smaller));
        assert_eq!(left, solutions, "seed {seed}");
        changed += usize::from(smaller.matrix().options != matrix.options);
    }
    assert!(changed > 300, "{changed}");
}

#[test]
fn a_reduced_problem_with_amounts_has_the_same_solutions() {
    let (mut shrunk, mut lifted_bounds) = (0, 0);
    for seed in 0..20_000 {
        let (matrix, repeats) = random_knapsacks(4 + seed as u32 % 5, false, &mut rng(seed));
        let options = |counts: Vec<u32>| -> Vec<OptionId> {
            (0..counts.len()).filter(|&option| counts[option] > 0).map(OptionId::new).collect()
        };
        let mut solutions: Vec<_> = all_solutions(&matrix, &repeats).into_iter().map(options).collect();
        let mut lifted = Vec::new();
        if let Some(reduced) = reduce(&matrix, &[], true) {
            for counts in all_solutions(&reduced.matrix, &repeats[..reduced.matrix.option_count()]) {
                let mut solution = options(counts);
                reduced.reduction.lift(&mut solution, 0);
                solution.sort_unstable();
                lifted.push(solution);
            }
            lifted_bounds +=
                usize::from(reduced.matrix.option_count() > 0 && reduced.matrix.item_count() + 1 < matrix.item_count());
            shrunk += usize::from(reduced.matrix.option_count() < matrix.option_count());
        }
        solutions.sort();
        lifted.sort();
        assert_eq!(lifted, solutions, "seed {seed}");
    }
    assert!(shrunk > 1000 && lifted_bounds > 1000, "{shrunk}, {lifted_bounds}");
}

#[test]
fn a_bound_is_not_implied_by_an_item_of_which_one_option_takes_less() {
    let problem: crate::Problem = "0:3|a 0:3|b\na:3 b\na b\na b:2".parse().unwrap();
    assert_eq!(all_solutions(&reduce(problem.matrix(), &[], true).unwrap().matrix, &[1; 3]).len(), 5);
}
