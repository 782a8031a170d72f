//! Costs whose differences floating point can't see at first: each optimum is exact, and takes little work to prove.

use excover::{Cost, Goal, Objective, Problem, ProblemBuilder, Solver, Status, verify};
use rand::seq::index;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Copy, Debug)]
enum Costs {
    TiedFloats,
    NearlyAllTied,
    RandomFloats,
    TinyFloats,
    OffsetPerOption,
    OffsetPerItem,
    UnevenOffsets,
    OnePenalty,
    MostlyPenalties,
    PaidPenalty,
    PaidPenaltyAmongFloats,
    NegativeTies,
    MixedMagnitudes,
    ThreeLevels,
}

const ALL_COSTS: [Costs; 14] = {
    use Costs::*;
    [
        TiedFloats,
        NearlyAllTied,
        RandomFloats,
        TinyFloats,
        OffsetPerOption,
        OffsetPerItem,
        UnevenOffsets,
        OnePenalty,
        MostlyPenalties,
        PaidPenalty,
        PaidPenaltyAmongFloats,
        NegativeTies,
        MixedMagnitudes,
        ThreeLevels,
    ]
};

impl Costs {
    /// The cost of the option with this place in the problem, and these items.
    fn draw(self, place: usize, items: &[usize], rng: &mut ChaCha8Rng) -> Cost {
        let float = |value: f64| value.to_string().parse::<Cost>().unwrap();
        let small: i128 = rng.random_range(1..10_000);
        let thirds = |most: u32, rng: &mut ChaCha8Rng| f64::from(rng.random_range(1..=most)) * 100.0 / 3.0;
        let penalized = |is_penalized: bool, cost: Cost| match is_penalized {
            true => cost.checked_add(Cost::new(10i128.pow(15), 0)).unwrap(),
            false => cost,
        };
        match self {
            Self::TiedFloats => float(thirds(3, rng)),
            Self::NearlyAllTied => float(if rng.random_bool(0.9) { 100.0 / 3.0 } else { thirds(3, rng) }),
            Self::RandomFloats => float(rng.random_range(0.001..100.0)),
            Self::TinyFloats => float(thirds(5, rng) * 1e-15),
            Self::OffsetPerOption => Cost::new(10i128.pow(12) + small % 100, 0),
            Self::OffsetPerItem => Cost::new(10i128.pow(17) * items.len() as i128 + small, 2),
            Self::UnevenOffsets => {
                Cost::new(items.iter().map(|&item| 7i128.pow(item as u32 % 25)).sum::<i128>() + small, 0)
            }
            Self::OnePenalty => penalized(place == 0, Cost::new(small, 3)),
            Self::MostlyPenalties => penalized(rng.random_bool(0.7), Cost::new(small, 3)),
            Self::PaidPenalty => penalized(items.contains(&0), Cost::new(small, 3)),
            Self::PaidPenaltyAmongFloats => penalized(items.contains(&0), float(rng.random_range(0.001..1.0))),
            Self::NegativeTies => float(thirds(7, rng) - 400.0 / 3.0),
            Self::MixedMagnitudes => Cost::new(small * 10i128.pow(rng.random_range(0..26)), 12),
            Self::ThreeLevels => Cost::new((0..3).fold(0, |cost, _| cost * 10i128.pow(14) + rng.random_range(0..3)), 0),
        }
    }
}

/// A problem with these options, each given by its items.
fn priced(items: usize, options: &[Vec<usize>], costs: Costs, rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = ProblemBuilder::new();
    let ids: Vec<_> = (0..items).map(|item| builder.primary(item.to_string())).collect();
    for (place, own) in options.iter().enumerate() {
        let option = builder.option(own.iter().map(|&item| ids[item])).unwrap();
        builder.set_cost(option, costs.draw(place, own, rng)).unwrap();
    }
    builder.build()
}

/// The costs as integers to minimise.
fn units(problem: &Problem, goal: Goal, costs: impl Iterator<Item = Cost>) -> Vec<i128> {
    let sign = if goal.objective == Objective::GreatestCost { -1 } else { 1 };
    costs.map(|cost| sign * cost.units(problem.cost_decimals()).unwrap()).collect()
}

fn option_units(problem: &Problem, goal: Goal) -> Vec<i128> {
    units(problem, goal, problem.options().map(|option| problem.cost(option)))
}

/// The costs of the best solutions, which must be proved within `ticks`.
#[track_caller]
fn proved(problem: &Problem, goal: Goal, ticks: u64, case: &str) -> Vec<i128> {
    let mut optimizer = Solver::new(problem).optimizer(goal).unwrap();
    assert!(optimizer.advance(ticks).unwrap(), "{case}: still at {} after {:?}", optimizer.gap(), optimizer.stats());
    eprintln!("TICKS {case} {}", optimizer.stats().ticks / 1_000_000);
    let optimum = optimizer.optimum();
    assert_eq!(optimum.status, Status::Optimal, "{case}");
    assert!(optimum.solutions.iter().all(|found| verify(problem, &found.options).is_ok()), "{case}");
    units(problem, goal, optimum.solutions.iter().map(|found| problem.total_cost(&found.options)))
}

/// The cost of the cheapest assignment, by the Hungarian method. `costs` is by rows.
fn hungarian(size: usize, costs: &[i128]) -> i128 {
    let (mut row_duals, mut column_duals) = (vec![0; size], vec![0; size + 1]);
    let mut rows = vec![None; size + 1];
    for row in 0..size {
        // The last column is where the row starts.
        let (mut column, mut slacks, mut before, mut reached) =
            (size, vec![i128::MAX; size], vec![size; size], vec![false; size + 1]);
        rows[size] = Some(row);
        while let Some(from) = rows[column] {
            reached[column] = true;
            for to in (0..size).filter(|&to| !reached[to]) {
                let slack = costs[from * size + to] - row_duals[from] - column_duals[to];
                if slack < slacks[to] {
                    (slacks[to], before[to]) = (slack, column);
                }
            }
            column = (0..size).filter(|&to| !reached[to]).min_by_key(|&to| slacks[to]).unwrap();
            let step = slacks[column];
            for other in 0..=size {
                if reached[other] {
                    row_duals[rows[other].unwrap()] += step;
                    column_duals[other] -= step;
                } else {
                    slacks[other] -= step;
                }
            }
        }
        while column != size {
            rows[column] = rows[before[column]];
            column = before[column];
        }
    }
    (0..size).map(|column| costs[rows[column].unwrap() * size + column]).sum()
}

/// The `best` least costs of a partition, by dynamic programming over the sets of items that are left.
fn best_partitions(items: usize, options: &[Vec<usize>], costs: &[i128], best: usize) -> Vec<i128> {
    let mut by_first_item = vec![Vec::new(); items];
    for (own, &cost) in options.iter().zip(costs) {
        let set: usize = own.iter().map(|item| 1 << item).sum();
        by_first_item[set.trailing_zeros() as usize].push((set, cost));
    }
    let mut least = vec![Vec::new(); 1 << items];
    least[(1 << items) - 1].push(0);
    for left in (1..1usize << items).rev() {
        let mut sums = std::mem::take(&mut least[left]);
        sums.sort_unstable();
        sums.truncate(best);
        if !sums.is_empty() {
            for &(set, cost) in by_first_item[left.trailing_zeros() as usize].iter().filter(|own| own.0 & !left == 0) {
                least[left ^ set].extend(sums.iter().map(|sum| sum + cost));
            }
        }
    }
    least[0].sort_unstable();
    least[0].iter().copied().take(best).collect()
}

fn assignment(size: usize) -> Vec<Vec<usize>> {
    (0..size * size).map(|place| vec![place / size, size + place % size]).collect()
}

/// Every kind of costs with each of these seeds, of which the odd ones maximise.
fn cases(seeds: u64) -> impl Iterator<Item = (Costs, Goal, ChaCha8Rng, String)> {
    ALL_COSTS.into_iter().flat_map(move |costs| {
        (0..seeds).map(move |seed| {
            let objective = if seed % 2 == 0 { Objective::LeastCost } else { Objective::GreatestCost };
            (costs, Goal::new(objective), ChaCha8Rng::seed_from_u64(seed), format!("{costs:?}, seed {seed}"))
        })
    })
}

#[test]
fn an_assignment_of_40_is_that_of_the_hungarian_method() {
    for (costs, goal, mut rng, case) in cases(10) {
        let problem = priced(80, &assignment(40), costs, &mut rng);
        assert_eq!(
            proved(&problem, goal, 100_000_000, &case),
            [hungarian(40, &option_units(&problem, goal))],
            "{case}"
        );
    }
}

#[test]
fn the_ten_best_assignments_of_40_start_with_the_best() {
    for (costs, goal, mut rng, case) in cases(2) {
        let problem = priced(80, &assignment(40), costs, &mut rng);
        let found = proved(&problem, goal.with_best(10), 1_000_000_000, &case);
        assert_eq!((found.len(), found[0]), (10, hungarian(40, &option_units(&problem, goal))), "{case}");
    }
}

#[test]
fn the_best_matchings_of_a_complete_graph_are_those_of_dynamic_programming() {
    let edges: Vec<Vec<usize>> = (0..18).flat_map(|one| (0..one).map(move |other| vec![other, one])).collect();
    for (costs, goal, mut rng, case) in cases(6) {
        let (problem, best) = (priced(18, &edges, costs, &mut rng), [1, 1, 8][rng.random_range(0..3)]);
        let expected = best_partitions(18, &edges, &option_units(&problem, goal), best);
        assert_eq!(proved(&problem, goal.with_best(best), 100_000_000, &case), expected, "{case}");
    }
}

#[test]
fn the_best_partitions_are_those_of_dynamic_programming() {
    for (costs, goal, mut rng, case) in cases(6) {
        let mut set = |_| {
            let length = rng.random_range(1..=4);
            index::sample(&mut rng, 18, length).into_vec()
        };
        let options: Vec<Vec<usize>> = (0..300).map(&mut set).collect();
        let (problem, best) = (priced(18, &options, costs, &mut rng), [1, 1, 8][rng.random_range(0..3)]);
        let expected = best_partitions(18, &options, &option_units(&problem, goal), best);
        assert_eq!(proved(&problem, goal.with_best(best), 300_000_000, &case), expected, "{case}");
    }
}
