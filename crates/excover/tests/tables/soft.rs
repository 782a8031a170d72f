//! Soft bounds, compared with trying every choice.

use excover::format::{self, Format};
use excover::work::{Fingerprint, Ledger};
use excover::{
    Bounds, BuildError, Cost, Decision, Goal, Objective, OptionId, Penalty, Problem, ProblemBuilder, Question, Scope,
    Solver,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A problem, and each of its solutions with the cost of its options and the price of its misses, in tenths.
struct Case {
    problem: Problem,
    solutions: Vec<(Vec<OptionId>, i128, i128)>,
}

/// A case with amounts up to `largest`.
fn random_case(rng: &mut ChaCha8Rng, largest: u32) -> Case {
    let mut builder = ProblemBuilder::new();
    let mut items = Vec::new();
    for name in 0..rng.random_range(1..=3) {
        let min = rng.random_range(0..=2 * largest);
        let max = if rng.random_bool(0.1) { Bounds::UNLIMITED } else { min + rng.random_range(0..=largest) };
        let [under, over] = [0; 2].map(|_| rng.random_bool(0.7).then(|| rng.random_range(0..30)));
        let penalty =
            Penalty { under: under.map(|price| Cost::new(price, 1)), over: over.map(|price| Cost::new(price, 1)) };
        items.push((builder.soft(format!("i{name}"), Bounds::new(min, max), penalty).unwrap(), min, max, under, over));
    }
    let mut solutions = vec![(Vec::new(), 0, vec![0; items.len()])];
    for _ in 0..rng.random_range(0..=7) {
        let needed = rng.random_range(0..items.len());
        let amount = |item| if item == needed || rng.random_bool(0.4) { rng.random_range(1..=largest) } else { 0 };
        let amounts: Vec<u32> = (0..items.len()).map(amount).collect();
        let uses = items.iter().zip(&amounts).filter(|used| *used.1 > 0).map(|(item, &amount)| (item.0, amount));
        let (option, cost) =
            (builder.option_with_amounts(uses).unwrap(), rng.random_range(-3..10) * i128::from(largest));
        let repeats = if rng.random_bool(0.15) { rng.random_range(2..=3) } else { 1 };
        builder.set_cost(option, Cost::new(cost, 0)).unwrap();
        builder.set_repeats(option, repeats).unwrap();
        let mut latest = solutions.clone();
        for _ in 0..repeats {
            for (options, total, sums) in &mut latest {
                options.push(option);
                *total += 10 * cost;
                sums.iter_mut().zip(&amounts).for_each(|(sum, amount)| *sum += amount);
            }
            solutions.extend(latest.clone());
        }
    }
    let price = |sums: &[u32]| -> Option<i128> {
        let prices = items.iter().zip(sums).map(|(&(_, min, max, under, over), &sum)| match sum {
            _ if sum < min => Some(under? * i128::from(min - sum)),
            _ if sum > max => Some(over? * i128::from(sum - max)),
            _ => Some(0),
        });
        prices.sum()
    };
    let solutions = solutions.into_iter().filter_map(|(options, cost, sums)| Some((options, cost, price(&sums)?)));
    Case { solutions: solutions.collect(), problem: builder.build() }
}

fn cases() -> impl Iterator<Item = Case> {
    (0..240)
        .map(|seed| random_case(&mut ChaCha8Rng::seed_from_u64(seed), [1, 3, 200, 1, 3, 900_000][seed as usize % 6]))
}

#[test]
fn the_best_solutions_are_those_of_trying_every_choice() {
    let mut with_misses = 0;
    for Case { problem, solutions } in cases() {
        let mut solver = Solver::new(&problem);
        assert_eq!(solver.count().unwrap(), solutions.len().into());
        for (objective, sign) in [(Objective::LeastCost, 1), (Objective::GreatestCost, -1)] {
            let mut expected: Vec<_> = solutions.iter().map(|(_, cost, price)| sign * cost + price).collect();
            expected.sort_unstable();
            for best in [1, 6] {
                let found = solver.optimize(Goal::new(objective).with_best(best)).unwrap().solutions;
                let costs: Vec<_> = found.iter().map(|found| sign * found.cost.units(1).unwrap()).collect();
                assert_eq!(costs, expected[..best.min(expected.len())], "{problem:?}");
                for (rank, ranked) in found.iter().enumerate() {
                    let (_, cost, price) = solutions.iter().find(|known| known.0 == ranked.options).unwrap();
                    assert_eq!(ranked.cost, Cost::new(cost + sign * price, 1));
                    assert_eq!(problem.solution_cost(&ranked.options), Some(Cost::new(cost + price, 1)));
                    assert!(found[..rank].iter().all(|earlier| earlier.options != ranked.options));
                    with_misses += usize::from(*price > 0);
                }
            }
        }
    }
    assert!(with_misses > 500, "{with_misses}");
}

#[test]
fn starts_assumptions_and_ledgers_go_by_the_prices() {
    for Case { problem, mut solutions } in cases().filter(|case| case.problem.option_count() > 0) {
        let (mut solver, banned) = (Solver::new(&problem), OptionId::new(0));
        solver.assume([Decision::Ban(banned)]).unwrap();
        solutions.retain(|solution| !solution.0.contains(&banned));
        let least = solutions.iter().map(|(_, cost, price)| Cost::new(cost + price, 1)).min();
        for (options, cost, price) in solutions.iter().rev().take(3) {
            let mut single = solver.optimizer(Goal::default()).unwrap();
            assert!(
                single.offer(options)
                    && single.gap().cost <= Some(Cost::new(cost + price, 1))
                    && single.gap().cost.is_some()
            );
            let mut optimizer = solver.optimizer(Goal::default().with_best(solutions.len())).unwrap();
            assert!(optimizer.offer(options));
            let known = optimizer.optimum().solutions;
            assert_eq!(known.iter().find(|known| known.options == *options).unwrap().cost, Cost::new(cost + price, 1));
        }
        let mut ledger = Ledger::new(&solver, Question::Optimum(Goal::default()));
        solutions.last().into_iter().for_each(|start| assert!(ledger.offer(&start.0)));
        ledger.run(&mut solver, None).0.unwrap();
        assert_eq!(ledger.optimum().solutions.first().map(|best| best.cost), least);
    }
}

#[test]
fn dlx_text_has_as_many_solutions_and_the_same_optimum() {
    for Case { problem, solutions } in cases() {
        let mut text = Vec::new();
        format::write_dlx(&problem, &mut text).unwrap();
        let mut solver = Solver::new(&format::read(&text, Format::Dlx).unwrap().problem);
        assert_eq!(solver.count().unwrap(), solutions.len().into());
        let least = solutions.iter().map(|(_, cost, price)| Cost::new(cost + price, 1)).min();
        assert_eq!(solver.optimize(Goal::default()).unwrap().solutions.first().map(|best| best.cost), least);
    }
}

fn priced(price: i64) -> Result<Problem, BuildError> {
    let mut builder = ProblemBuilder::new();
    let item = builder.soft("a", Bounds::ONCE, Penalty { under: Some(price.into()), over: None })?;
    builder.option([item])?;
    Ok(builder.build())
}

#[test]
fn prices_are_part_of_the_problem() {
    assert_eq!(priced(-1), Err(BuildError::NegativePrice));
    let [one, two] = [1, 2].map(|price| Fingerprint::of_problem(&priced(price).unwrap(), &[]));
    assert_ne!(one, two);
    let mut solver = Solver::new(&priced(1).unwrap());
    assert!(solver.optimize(Goal::new(Objective::FewestOptions)).unwrap().solutions[0].options.is_empty());
    solver.set_scope(Scope::Invariant);
    assert!(solver.optimize(Goal::default()).unwrap_err().to_string().contains("soft bounds"));
}
