//! Every kind of row that is not an item's, against all solutions.

use std::sync::Arc;

use rand::Rng;
use rand::seq::{IndexedRandom, index};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::optimize::model::Model;
use crate::optimize::scaled_costs::ScaledCosts;
use crate::optimize::simplex::Ending;
use crate::reduce::Restriction;
use crate::reduce::samples::{all_solutions, is_within, random_knapsacks};
use crate::testing::{brute_force, listed, random_job, random_problem_of, rng, solver};
use crate::{Bounds, Control, Decision, Engine, OptionId, Problem, ProblemBuilder, Settings, Use, Vectors};

/// Exact items that set colours, pairs of options that exclude each other, and a few counted items.
fn problem_with_side_rules(rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = ProblemBuilder::new();
    let colors = [builder.color("a"), builder.color("b"), builder.color("c")];
    let colored: Vec<_> = (0..3).map(|_| builder.secondary("")).collect();
    let counted =
        [Bounds::new(1, 3), Bounds::new(0, 2), Bounds::at_least(1)].map(|own| builder.bounded("", own).unwrap());
    let mut options: Vec<Vec<Use>> = Vec::new();
    for _ in 0..rng.random_range(4..8) {
        let (exact, set) = (builder.bounded("", Bounds::ONCE).unwrap(), *colored.choose(rng).unwrap());
        let share = *[0.0, 0.8, 1.0].choose(rng).unwrap();
        for _ in 0..rng.random_range(2..6) {
            let color = colors.choose(rng).copied().filter(|_| rng.random_bool(0.95));
            let mut uses = vec![exact.into()];
            uses.extend(rng.random_bool(share).then_some(Use { item: set, color }));
            uses.extend(counted.iter().filter(|_| rng.random_bool(0.3)).map(|&item| Use::from(item)));
            options.push(uses);
        }
    }
    for _ in 0..rng.random_range(0..2 * options.len()) {
        let item = builder.secondary("");
        index::sample(rng, options.len(), 2).iter().for_each(|option| options[option].push(item.into()));
    }
    options.into_iter().for_each(|uses| _ = builder.option(uses).unwrap());
    builder.build()
}

#[track_caller]
fn assert_holds(cut: &Cut, solutions: &[Vec<OptionId>], seed: u64) {
    for solution in solutions {
        let chosen = cut.terms.iter().filter(|term| solution.contains(&OptionId(term.index)));
        let sum: i64 = chosen.map(|term| i64::from(term.times)).sum();
        assert!((cut.limits[0]..=cut.limits[1]).contains(&sum), "seed {seed}: {cut:?} cuts off {solution:?}");
    }
}

/// Checks the rows of some rounds of cuts, with a decision now and then. Returns how many merged cliques, equations,
/// clique cuts and rounded cuts there were.
fn check_rounds(problem: &Problem, job: &[Decision], mut solutions: Vec<Vec<OptionId>>, seed: u64) -> [usize; 4] {
    let (rng, mut counts) = (&mut rng(seed), [0; 4]);
    let costs = problem.options().map(|_| rng.random_range(-30..50)).collect();
    let (model, Some(mut domain)) = Model::new(problem.matrix(), costs, job, std::iter::empty(), Vectors::default())
    else {
        return counts;
    };
    let (program, _) = first_program(&model, &domain);
    for (_, cut) in program.cuts() {
        assert_holds(cut, &solutions, seed);
        counts[usize::from(cut.limits == [0, 0])] += usize::from(!solutions.is_empty());
    }
    let model = Arc::new(model);
    let (mut simplex, mut separator) =
        (Simplex::new(&model, program, domain.kept().collect(), &domain), Separator::default());
    for round in 1..10 {
        if solutions.is_empty() || simplex.solve(u64::MAX, f64::INFINITY, &Control::new()) != Ending::Optimal {
            assert!(solutions.is_empty(), "seed {seed}: the relaxation has lost its solutions");
            break;
        }
        let mut support = simplex.support();
        let chosen = separator.separate(&support, &model, &simplex, &domain);
        support.sort_by(|a, b| b.1.total_cmp(&a.1));
        support.iter().for_each(|&(option, value)| separator.values[option as usize] = value);
        let kinds = [separator.clique_cuts(&support, &domain), separator.rounded_cuts(&support, &simplex, &domain)];
        separator.values.fill(0.0);
        for (count, cuts) in counts[2..].iter_mut().zip(kinds) {
            cuts.iter().for_each(|cut| assert_holds(cut, &solutions, seed));
            *count += cuts.len();
        }
        simplex.change_cuts(chosen, &domain);
        if round % 3 == 0 {
            let (solution, option) =
                (solutions.choose(rng).unwrap(), OptionId(rng.random_range(0..problem.option_count() as u32)));
            let takes = solution.contains(&option);
            domain.decide([if takes { Decision::Take(option) } else { Decision::Ban(option) }]).unwrap();
            solutions.retain(|own| own.contains(&option) == takes);
            simplex.descend(&domain);
        }
    }
    counts
}

#[test]
fn no_cut_loses_a_solution_of_brute_force() {
    let mut counts = [0; 4];
    for seed in 0..3000 {
        let rng = &mut rng(seed);
        let problem = random_problem_of(rng.random_range(4..8), rng.random_range(8..16), 2..=3, usize::MAX, rng);
        let job = random_job(&problem, rng);
        let own = check_rounds(&problem, &job, brute_force(&problem, &job), seed);
        counts.iter_mut().zip(own).for_each(|(count, more)| *count += more);
    }
    assert!(counts[0] > 50 && counts[2] > 100 && counts[3] > 100, "{counts:?}");
}

#[test]
fn no_cut_loses_a_solution_of_a_larger_problem() {
    let (mut counts, links) = ([0; 4], Settings { engine: Engine::Links, ..Settings::default() });
    for seed in 0..2000 {
        let rng = &mut rng(seed);
        let problem = match seed % 2 {
            0 => problem_with_side_rules(rng),
            _ => random_problem_of(11, 26, 2..=3, usize::MAX, rng),
        };
        let job = random_job(&problem, rng);
        let own = check_rounds(&problem, &job, listed(&mut solver(&problem, &job, &links)), seed);
        counts.iter_mut().zip(own).for_each(|(count, more)| *count += more);
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn no_cut_loses_a_solution_with_amounts_and_repeats() {
    let mut counts = [0; 4];
    for seed in 0..2500 {
        let rng = &mut rng(seed);
        let (matrix, repeats) = random_knapsacks(12, seed % 2 == 0, rng);
        let mut solutions = all_solutions(&matrix, &repeats);
        let mut domain = Propagator::with_repeats(&matrix, repeats.clone());
        if solutions.is_empty() || !domain.has_amounts() {
            continue;
        }
        domain.propagate().unwrap();
        let costs = ScaledCosts::new(repeats.iter().map(|_| rng.random_range(-40..40)).collect());
        let weighted = (0..matrix.item_count() as u32 - 1).collect();
        let model = Arc::new(Model { costs, weighted, ..Model::without_costs(&matrix) });
        let (program, _) = first_program(&model, &domain);
        let (mut simplex, mut separator) =
            (Simplex::new(&model, program, domain.kept().collect(), &domain), Separator::default());
        for round in 1..8 {
            // Amounts of very different sizes may leave the method stuck.
            if simplex.solve(1_000_000, f64::INFINITY, &Control::new()) != Ending::Optimal {
                break;
            }
            let support = simplex.support();
            let chosen = separator.separate(&support, &model, &simplex, &domain);
            support.iter().for_each(|&(option, value)| separator.values[option as usize] = value);
            let kinds = [
                separator.clique_cuts(&support, &domain),
                separator.rounded_cuts(&support, &simplex, &domain),
                separator.knapsack_cuts(&model, &simplex, &domain),
                separator.mixed_cuts(&model, &domain),
            ];
            separator.values.fill(0.0);
            counts.iter_mut().zip(&kinds).for_each(|(count, cuts)| *count += cuts.len());
            for cut in kinds.iter().flatten().chain(simplex.program.cuts().map(|(_, cut)| cut)) {
                for solution in &solutions {
                    let sum =
                        cut.terms.iter().map(|term| i64::from(term.times) * i64::from(solution[term.index as usize]));
                    assert!(
                        (cut.limits[0]..=cut.limits[1]).contains(&sum.sum()),
                        "seed {seed}: {cut:?} cuts off {solution:?}"
                    );
                }
            }
            simplex.change_cuts(chosen, &domain);
            if round % 2 == 0 {
                let option = rng.random_range(0..repeats.len() as u32);
                let count = solutions.choose(rng).unwrap()[option as usize];
                let restriction = if rng.random() { Restriction::at_least } else { Restriction::at_most };
                domain.decide([restriction(option, count)]).unwrap();
                solutions.retain(|counts| is_within(counts, &domain));
                simplex.descend(&domain);
            }
        }
    }
    assert!(counts[0] > 0 && counts[1..].iter().all(|&count| count > 200), "{counts:?}");
}
