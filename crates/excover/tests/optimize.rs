//! Optima, the K best and their bounds, against brute force and against listing every solution.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{
    brute_force, dominoes, queens, random_job, random_problem, random_problem_of, random_problem_with_amounts, rng,
};
use excover::{
    Bounds, Cancel, Control, Cost, Decision, Goal, Method, Objective, Optimum, OptionId, Problem, ProblemBuilder,
    Settings, Solver, Stats, Status, Stop, Use, verify,
};
use rand::Rng;
use rand::seq::{IndexedRandom, index};
use rand_chacha::ChaCha8Rng;

/// The same problem with costs of one of several kinds: tied, negative, decimal, huge, or of very different sizes.
fn priced(problem: &Problem, rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = ProblemBuilder::new();
    for item in problem.items() {
        match problem.is_primary(item) {
            true => builder.bounded(problem.item_name(item), problem.bounds(item)).unwrap(),
            false => builder.secondary(problem.item_name(item)),
        };
    }
    (0..5).for_each(|color| _ = builder.color(color.to_string()));
    let kind = rng.random_range(0..7);
    for option in problem.options() {
        let cost = match kind {
            0 => Cost::new(rng.random_range(0..3), 0),
            1 => Cost::new(rng.random_range(-20..20), 0),
            2 => Cost::new(rng.random_range(-5000..5000), rng.random_range(0..4)),
            3 => Cost::new(10i128.pow(30) * rng.random_range(-2..3) + rng.random_range(-3..3), 0),
            4 => Cost::new(rng.random_range(1..9) * 10i128.pow(*[0, 0, 9, 17].choose(rng).unwrap()), 2),
            5 => Cost::new(6 * rng.random_range(-3..9), 1),
            _ => Cost::new(rng.random_range(1..1000), 0),
        };
        let copy = builder.option_with_amounts(problem.uses(option).zip(problem.amounts(option))).unwrap();
        builder.set_repeats(copy, problem.repeats(option)).unwrap();
        builder.set_cost(copy, cost).unwrap();
    }
    builder.build()
}

/// A problem with a fractional relaxation and up to some thousands of solutions.
fn medium_problem(rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = ProblemBuilder::new();
    let (count, longest) = *[(12, 2), (15, 3), (18, 4)].choose(rng).unwrap();
    let bounds = [Bounds::ONCE, Bounds::ONCE, Bounds::new(1, 2), Bounds::exactly(2), Bounds::AT_MOST_ONCE];
    let kinds = *[1, 1, 5].choose(rng).unwrap();
    let items: Vec<_> =
        (0..count).map(|_| builder.bounded("", *bounds[..kinds].choose(rng).unwrap()).unwrap()).collect();
    let shared: Vec<_> = (0..rng.random_range(0..4)).map(|_| builder.secondary("")).collect();
    let colors = [Some(builder.color("")), Some(builder.color("")), Some(builder.color("")), None];
    for _ in 0..if kinds == 1 { 4 * count } else { 2 * count + 6 } {
        let length = rng.random_range(2..=longest);
        let mut uses: Vec<Use> = index::sample(rng, count, length).iter().map(|at| items[at].into()).collect();
        if let Some(&item) = shared.choose(rng).filter(|_| rng.random_bool(0.5)) {
            uses.push(Use { item, color: *colors.choose(rng).unwrap() });
        }
        builder.option(uses).unwrap();
    }
    priced(&builder.build(), rng)
}

/// Knapsacks with up to some thousands of solutions. Their amounts are small or huge, and options may be repeated.
fn knapsack_problem(rng: &mut ChaCha8Rng) -> Problem {
    let (most_repeats, largest) =
        (*[1, 1, 3, 12].choose(rng).unwrap(), *[3, 20, 1000, 40_000_000].choose(rng).unwrap());
    let (count, mut choices, mut options) = (rng.random_range(1..5), 1, Vec::new());
    let mut sums = vec![0; count];
    while choices < 4000 {
        let (repeats, length) = (rng.random_range(1..=most_repeats), rng.random_range(1..=count));
        let amounts: Vec<_> =
            index::sample(rng, count, length).iter().map(|at| (at, rng.random_range(1..=largest))).collect();
        let times = rng.random_range(0..=repeats);
        amounts.iter().for_each(|&(at, amount)| sums[at] += times * amount);
        options.push((amounts, repeats));
        choices *= repeats + 1;
    }
    let mut builder = ProblemBuilder::new();
    let mut item = |sum: u32| {
        let bounds =
            [Bounds::new(0, sum), Bounds::at_least(sum), Bounds::new(sum.saturating_sub(largest), sum + largest)];
        builder
            .bounded("", if rng.random_bool(0.1) { Bounds::exactly(sum) } else { *bounds.choose(rng).unwrap() })
            .unwrap()
    };
    let items: Vec<_> = sums.into_iter().map(&mut item).collect();
    for (amounts, repeats) in options {
        let option =
            builder.option_with_amounts(amounts.into_iter().map(|(at, amount)| (Use::from(items[at]), amount)));
        builder.set_repeats(option.unwrap(), repeats).unwrap();
    }
    priced(&builder.build(), rng)
}

fn random_goal(rng: &mut ChaCha8Rng) -> Goal {
    let objectives = [Objective::LeastCost, Objective::LeastCost, Objective::GreatestCost, Objective::FewestOptions];
    Goal::new(*objectives.choose(rng).unwrap()).with_best(*[1, 1, 2, 5, 40].choose(rng).unwrap())
}

fn cost(problem: &Problem, goal: Goal, solution: &[OptionId]) -> Cost {
    match goal.objective {
        Objective::FewestOptions => (solution.len() as i64).into(),
        _ => problem.total_cost(solution),
    }
}

fn is_better(goal: Goal, a: Cost, b: Cost) -> bool {
    if goal.objective == Objective::GreatestCost { a > b } else { a < b }
}

/// The costs of the solutions that the goal asks for, best first.
fn ranking(problem: &Problem, goal: Goal, all: &[Vec<OptionId>]) -> Vec<Cost> {
    let mut costs: Vec<Cost> = all.iter().map(|solution| cost(problem, goal, solution)).collect();
    costs.retain(|&cost| goal.cutoff.is_none_or(|cutoff| is_better(goal, cost, cutoff)));
    costs.sort_by_cached_key(|cost| cost.units(problem.cost_decimals()));
    if goal.objective == Objective::GreatestCost {
        costs.reverse();
    }
    costs.truncate(goal.best);
    costs
}

#[track_caller]
fn assert_best(problem: &Problem, goal: Goal, all: &[Vec<OptionId>], optimum: &Optimum, seed: u64) {
    let expected = ranking(problem, goal, all);
    assert_eq!(optimum.solutions.iter().map(|found| found.cost).collect::<Vec<_>>(), expected, "seed {seed}");
    assert_eq!(optimum.status, if expected.is_empty() { Status::Infeasible } else { Status::Optimal });
    assert_eq!(optimum.bound, expected.first().copied());
    assert_eq!(optimum.solutions.iter().map(|found| &found.options).collect::<BTreeSet<_>>().len(), expected.len());
    for found in &optimum.solutions {
        assert!(all.contains(&found.options), "seed {seed}");
        assert_eq!((found.cost, found.bound), (cost(problem, goal, &found.options), found.cost));
    }
}

fn every_solution(problem: &Problem) -> Vec<Vec<OptionId>> {
    Solver::new(problem).solutions().collect::<Result<_, _>>().unwrap()
}

#[test]
fn the_best_solutions_are_those_of_brute_force() {
    for seed in 0..10_000 {
        let rng = &mut rng(seed);
        let has_amounts = seed >= 6000;
        let mut problem =
            priced(&if has_amounts { random_problem_with_amounts(rng) } else { random_problem(rng) }, rng);
        if !has_amounts && seed % 5 == 0 && problem.option_count() < 11 {
            problem = problem.at_least_once();
        }
        let (job, mut goal) = (random_job(&problem, rng), random_goal(rng));
        if rng.random_bool(0.2) {
            goal = goal.with_cutoff(Cost::new(rng.random_range(-300..300), rng.random_range(0..3)));
        }
        let mut solver = Solver::new(&problem);
        solver.assume(job.iter().copied()).unwrap();
        assert_best(&problem, goal, &brute_force(&problem, &job), &solver.optimize(goal).unwrap(), seed);
    }
}

#[test]
fn branching_and_cuts_lose_no_optimum() {
    let mut branched = 0;
    for seed in 0..700 {
        let rng = &mut rng(seed);
        let (problem, goal) = (medium_problem(rng), random_goal(rng));
        let mut optimizer = Solver::new(&problem).optimizer(goal).unwrap();
        assert_best(&problem, goal, &every_solution(&problem), &optimizer.run().unwrap(), seed);
        branched += u32::from(optimizer.stats().nodes > 10);
    }
    assert!(branched > 200, "only {branched} problems needed a tree");
}

#[test]
fn knapsack_cuts_and_splits_of_ranges_lose_no_optimum() {
    let mut branched = 0;
    for seed in 0..1000 {
        let rng = &mut rng(seed);
        let (problem, goal) = (knapsack_problem(rng), random_goal(rng));
        let (optimum, stats) = by_branch_and_bound(&problem, goal);
        assert_best(&problem, goal, &every_solution(&problem), &optimum, seed);
        branched += u32::from(stats.decisions.iter().any(|note| note.starts_with("the proof took")));
    }
    assert!(branched > 200, "only {branched} proofs needed a tree");
}

#[test]
fn the_fewest_coins_for_a_large_sum_are_those_of_dynamic_programming() {
    for seed in 0..60 {
        let rng = &mut rng(seed);
        let (total, count) = (rng.random_range(20_000..100_000usize), rng.random_range(2..7));
        let coins: Vec<usize> = (0..count).map(|_| rng.random_range(2..400)).collect();
        let mut fewest = vec![Some(0)];
        for sum in 1..=total {
            fewest.push(coins.iter().filter_map(|&coin| Some(fewest[sum.checked_sub(coin)?]? + 1)).min());
        }
        let options: String = coins.iter().map(|coin| format!("\nsum:{coin} |1 |*")).collect();
        let (optimum, _) = by_branch_and_bound(&format!("{total}|sum{options}").parse().unwrap(), Goal::default());
        assert_eq!(optimum.solutions.first().map(|found| found.options.len()), fewest[total], "seed {seed}");
    }
}

/// Each job takes hours of one of three agents. There are far too many solutions to list.
#[test]
fn workloads_are_those_of_dynamic_programming() {
    let mut cut = 0;
    for seed in 0..30 {
        let (rng, jobs, capacity) = (&mut rng(seed), 16, 22);
        let (mut builder, unit) = (ProblemBuilder::new(), *[1, 60_000_001].choose(rng).unwrap());
        let agents =
            [(); 3].map(|()| builder.bounded("", Bounds::new(0, capacity * unit + jobs.min(unit - 1))).unwrap());
        // For each three loads that the jobs so far can give, their least cost.
        let mut least = BTreeMap::from([([0; 3], 0)]);
        for _ in 0..jobs {
            let (job, mut next) = (builder.bounded("", Bounds::ONCE).unwrap(), BTreeMap::new());
            for (place, &agent) in agents.iter().enumerate() {
                let hours = rng.random_range(2..9);
                let cost = 40 - 4 * i128::from(hours) + rng.random_range(0..8);
                // The odd seconds keep the large amounts from having a common divisor, and never add up to an hour.
                let amount = hours * unit + u32::from(unit > 1 && rng.random());
                let option = builder.option_with_amounts([(Use::from(job), 1), (agent.into(), amount)]).unwrap();
                builder.set_cost(option, Cost::new(cost, 0)).unwrap();
                for (mut loads, sum) in least.iter().map(|(&loads, &sum)| (loads, sum + cost)) {
                    loads[place] += hours;
                    if loads[place] <= capacity {
                        next.entry(loads).and_modify(|own: &mut i128| *own = sum.min(*own)).or_insert(sum);
                    }
                }
            }
            least = next;
        }
        let (optimum, stats) = by_branch_and_bound(&builder.build(), Goal::default());
        let expected = least.into_values().min().map(|cost| Cost::new(cost, 0));
        assert_eq!(optimum.solutions.first().map(|found| found.cost), expected, "seed {seed}");
        cut += u32::from(stats.decisions.iter().any(|note| note.contains(" cuts") && !note.contains(" 0 cuts")));
    }
    assert!(cut > 5, "only {cut} roots kept cuts");
}

/// The least cost of giving each of `count` items one of three colours, where some pairs cost something for each two
/// colours. The relaxation is weak, so it needs cuts below the root and splits on colours.
#[test]
fn colourings_of_least_cost_are_those_of_brute_force() {
    let mut branched = 0;
    for seed in 0..12 {
        let (rng, count) = (&mut rng(seed), 9);
        let mut builder = ProblemBuilder::new();
        let vertices: Vec<_> = (0..count).map(|_| builder.secondary("")).collect();
        let colors = ["a", "b", "c"].map(|name| Some(builder.color(name)));
        let mut edges = Vec::new();
        for _ in 0..30 {
            let (edge, ends) = (builder.bounded("", Bounds::ONCE).unwrap(), index::sample(rng, count, 2).into_vec());
            let costs: [i128; 9] =
                std::array::from_fn(|both| rng.random_range(0..4) + 20 * i128::from(both / 3 == both % 3));
            for (both, &cost) in costs.iter().enumerate() {
                let end = |side: usize, color: usize| Use { item: vertices[ends[side]], color: colors[color] };
                let option = builder.option([edge.into(), end(0, both / 3), end(1, both % 3)]).unwrap();
                builder.set_cost(option, Cost::new(cost, 0)).unwrap();
            }
            edges.push((ends, costs));
        }
        // Free choices multiply the solutions, so that a listing can't finish before the tree does.
        for _ in 0..40 {
            let item = builder.bounded("", Bounds::ONCE).unwrap();
            (0..2).for_each(|_| _ = builder.option([Use::from(item)]).unwrap());
        }
        let cost_of = |coloring: usize| {
            let color = |vertex: usize| coloring / 3usize.pow(vertex as u32) % 3;
            edges.iter().map(|(ends, costs)| costs[3 * color(ends[0]) + color(ends[1])]).sum::<i128>()
        };
        let least = (0..3usize.pow(count as u32)).map(cost_of).min().unwrap();
        let (optimum, stats) = by_branch_and_bound(&builder.build(), Goal::default());
        assert_eq!(optimum.solutions[0].cost, Cost::new(least, 0), "seed {seed}");
        branched += u32::from(stats.decisions.iter().any(|note| note.starts_with("the proof took")));
    }
    assert!(branched > 6, "only {branched} proofs needed a tree");
}

fn by_branch_and_bound(problem: &Problem, goal: Goal) -> (Optimum, Stats) {
    let mut settings = Settings::default();
    settings.method = Method::Search;
    settings.parts = Some(false);
    let mut optimizer = Solver::with_settings(problem, settings).optimizer(goal).unwrap();
    (optimizer.run().unwrap(), optimizer.stats())
}

/// There are far more options than items, so the root is sifted, and shrinks once a good solution is known.
#[test]
fn wide_partitions_are_those_of_dynamic_programming() {
    let mut shrunk = 0;
    for seed in 0..60 {
        let (rng, count) = (&mut rng(seed), 13);
        let mut builder = ProblemBuilder::new();
        let items: Vec<_> = (0..count).map(|_| builder.bounded("", Bounds::ONCE).unwrap()).collect();
        let (mut sets, lengths) = (Vec::new(), [3..=4, 4..=5, 3..=3, 2..=6].choose(rng).unwrap().clone());
        for _ in 0..900 {
            let length = rng.random_range(lengths.clone());
            let (members, cost) = (index::sample(rng, count, length), rng.random_range(-50..1000));
            let option = builder.option(members.iter().map(|at| Use::from(items[at]))).unwrap();
            builder.set_cost(option, Cost::new(cost, 0)).unwrap();
            sets.push((members.iter().map(|at| 1usize << at).sum::<usize>(), cost));
        }
        // For each set of items, the three least costs of covering it.
        let mut least = vec![vec![0]];
        for covered in 1usize..1 << count {
            let lowest = covered & covered.wrapping_neg();
            let fitting = sets.iter().filter(|&&(set, _)| set & lowest != 0 && set & !covered == 0);
            let mut costs: Vec<i128> =
                fitting.flat_map(|&(set, cost)| least[covered ^ set].iter().map(move |rest| rest + cost)).collect();
            costs.sort_unstable();
            costs.truncate(3);
            least.push(costs);
        }
        let (optimum, stats) = by_branch_and_bound(&builder.build(), Goal::default().with_best(3));
        let expected = least[(1 << count) - 1].iter().map(|&cost| Cost::new(cost, 0));
        assert!(optimum.solutions.iter().map(|found| found.cost).eq(expected), "seed {seed}");
        shrunk += u32::from(stats.decisions.iter().any(|note| note.contains("options in the end")));
    }
    assert!(shrunk > 10, "only {shrunk} roots shrank");
}

#[test]
fn open_work_splits_what_is_left_and_finishes_elsewhere() {
    let mut split = 0;
    for seed in 0..400 {
        let rng = &mut rng(seed);
        let (problem, goal) = (medium_problem(rng), random_goal(rng));
        let (solver, all) = (Solver::new(&problem), every_solution(&problem));
        let mut first = solver.optimizer(goal).unwrap();
        let (wanted, turn) = (rng.random_range(1..6), rng.random_range(1..20_000));
        while !first.advance(turn).unwrap() && first.open_work().len() < wanted {}
        let (known, pieces, expected) = (first.optimum(), first.open_work(), ranking(&problem, goal, &all));
        for (found, &truth) in known.solutions.iter().zip(&expected) {
            assert!(!is_better(goal, truth, found.bound) && !is_better(goal, found.cost, truth), "seed {seed}");
        }
        for solution in &all {
            let agrees = |step: &Decision| solution.contains(&step.option()) == matches!(step, Decision::Take(_));
            let holders: Vec<_> = pieces.iter().filter(|piece| piece.decisions.iter().all(agrees)).collect();
            assert!(holders.len() <= 1, "seed {seed}");
        }
        split += u32::from(pieces.len() > 1);

        let mut merged = solver.optimizer_of(goal, &[]).unwrap();
        for part in pieces.chunks(rng.random_range(1..5)) {
            let mut optimizer = solver.optimizer_of(goal, part).unwrap();
            assert!(known.solutions.iter().all(|found| optimizer.offer(&found.options)));
            assert!(optimizer.run().unwrap().solutions.iter().all(|found| merged.offer(&found.options)));
        }
        assert!(known.solutions.iter().all(|found| merged.offer(&found.options)));
        assert_best(&problem, goal, &all, &merged.optimum(), seed);
    }
    assert!(split > 40, "only {split} searches were paused with several pieces");
}

#[test]
fn a_search_with_amounts_and_repeats_finishes_after_being_moved() {
    let mut split = 0;
    for seed in 0..300 {
        let rng = &mut rng(seed);
        let (problem, goal) = (knapsack_problem(rng), random_goal(rng));
        let (solver, all) = (Solver::new(&problem), every_solution(&problem));
        let mut current = solver.optimizer(goal).unwrap();
        for _ in 0..4 {
            let wanted = current.open_work().len() + rng.random_range(1..6);
            while !current.advance(20_000).unwrap() && current.open_work().len() < wanted {}
            let pieces = current.open_work();
            split += u32::from(pieces.len() > 1 && problem.has_repeats());
            let mut next = solver.optimizer_of(goal, &pieces).unwrap();
            assert!(current.optimum().solutions.iter().all(|found| next.offer(&found.options)));
            current = next;
        }
        assert_best(&problem, goal, &all, &current.run().unwrap(), seed);
    }
    assert!(split > 40, "only {split} searches with repeats were moved in several pieces");
}

#[test]
fn pausing_changes_nothing() {
    for seed in 0..90 {
        let rng = &mut rng(seed);
        let problem = if seed < 60 { medium_problem(rng) } else { knapsack_problem(rng) };
        let (solver, goal) = (Solver::new(&problem), random_goal(rng));
        let (mut whole, mut paused) = (solver.optimizer(goal).unwrap(), solver.optimizer(goal).unwrap());
        while !paused.advance(1).unwrap() {}
        assert_eq!((whole.run().unwrap(), whole.stats()), (paused.optimum(), paused.stats()));
    }
}

#[cfg(feature = "threads")]
#[test]
fn threads_and_little_memory_find_the_same_costs() {
    for seed in 0..4 {
        let problem = priced(&queens(9), &mut rng(seed));
        let (mut settings, goal) = (Settings::default(), Goal::default().with_best(100));
        (settings.threads, settings.memory) = (3, if seed % 2 == 0 { 0 } else { 1 << 30 });
        let mut optimizer = Solver::with_settings(&problem, settings).optimizer(goal).unwrap();
        assert_best(&problem, goal, &every_solution(&problem), &optimizer.run().unwrap(), seed);
    }
    for seed in 0..40 {
        let (problem, mut settings) = (knapsack_problem(&mut rng(seed)), Settings::default());
        (settings.threads, settings.method) = (3, Method::Search);
        let goal = Goal::default().with_best(200);
        let optimum = Solver::with_settings(&problem, settings).optimize(goal).unwrap();
        assert_best(&problem, goal, &every_solution(&problem), &optimum, seed);
    }
    // Far too many solutions to list, so that the tree is left to the threads.
    let (problem, goal) = (priced(&dominoes(12, 12, &[], 0), &mut rng(3)), Goal::default().with_best(300));
    let mut settings = Settings::default();
    settings.threads = 3;
    let mut together = Solver::with_settings(&problem, settings).optimizer(goal).unwrap();
    let costs = |optimum: Optimum| optimum.solutions.iter().map(|found| found.cost).collect::<Vec<_>>();
    assert_eq!(costs(together.run().unwrap()), costs(Solver::new(&problem).optimize(goal).unwrap()));
    assert!(together.stats().threads > 1);
}

#[test]
fn a_stopped_search_says_so_and_can_go_on() {
    let (problem, cancel) = (priced(&queens(8), &mut rng(1)), Cancel::new());
    cancel.cancel();
    let solver = Solver::new(&problem).with_control(Control::new().with_cancel(&cancel));
    let mut optimizer = solver.optimizer(Goal::default()).unwrap();
    assert_eq!(optimizer.run().unwrap().status, Status::Stopped(Some(Stop::Cancelled)));
    optimizer.set_control(Control::new());
    assert_best(&problem, Goal::default(), &every_solution(&problem), &optimizer.run().unwrap(), 1);
}

#[test]
fn only_true_solutions_are_accepted_from_outside() {
    let problem: Problem = "a b\na |1\nb |1\na b |1".parse().unwrap();
    let mut solver = Solver::new(&problem);
    solver.assume([Decision::Ban(OptionId::new(2))]).unwrap();
    let mut optimizer = solver.optimizer(Goal::default()).unwrap();
    assert!([0, 2, 7].into_iter().all(|option| !optimizer.offer(&[OptionId::new(option)])));
    assert_eq!(optimizer.run().unwrap().solutions[0].cost, 2.into());
}

#[test]
fn set_cover_starts_from_the_greedy_cover() {
    let text = "a b c d e f g h\na b c d |4\ne f g h |4\na b e f |3\nc g |3\nd h |3";
    let solver = Solver::new(&text.parse::<Problem>().unwrap().at_least_once());
    let mut optimizer = solver.optimizer(Goal::default()).unwrap();
    assert_eq!(optimizer.run_to_first().unwrap().solutions[0].cost, 9.into());
    assert_eq!(optimizer.run().unwrap().solutions[0].cost, 8.into());
    for seed in 0..300 {
        let rng = &mut rng(seed);
        let problem = priced(&random_problem_of(8, 30, 1..=4, usize::MAX, rng), rng).at_least_once();
        let first = Solver::new(&problem).optimizer(Goal::default()).unwrap().run_to_first().unwrap();
        assert_eq!(first.solutions.is_empty(), Solver::new(&problem).first().unwrap().is_none());
        assert!(first.solutions.iter().all(|found| verify(&problem, &found.options).is_ok()));
    }
}
