//! Proofs that no solution is better.

use excover::{Claim, Control, Cost, Decision, Goal, Objective, Optimum, Problem, Settings, Solver, Status};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::checker::{Proved, prove};
use crate::common::{brute_force, random_job, random_problem_of, rng, solver, with_amounts};
use crate::problems::{bins, coloring, small_problem, with_costs, with_hidden_residue};
use crate::{seeds, with};

const OBJECTIVES: [Objective; 4] =
    [Objective::LeastCost, Objective::LeastCost, Objective::GreatestCost, Objective::FewestOptions];

/// A cost as the objective of the OPB file has it, or `INF` for none.
fn in_units(cost: Option<Cost>, problem: &Problem, objective: Objective) -> String {
    let decimals = if objective == Objective::FewestOptions { 0 } else { problem.cost_decimals() };
    let sign = if objective == Objective::GreatestCost { -1 } else { 1 };
    cost.map_or("INF".into(), |cost| (sign * cost.units(decimals).unwrap()).to_string())
}

/// Checks that the claim and the checker's verdict are what the optimiser has said.
#[track_caller]
fn check_agrees(optimum: &Optimum, proved: &Proved, problem: &Problem, objective: Objective) {
    let best = optimum.solutions.first().map(|best| best.cost);
    let claim = match optimum.status {
        Status::Optimal => Claim::Optimum(best.unwrap()),
        Status::Infeasible => Claim::NoSolution,
        Status::Stopped(_) if optimum.bound == best => Claim::Optimum(best.unwrap()),
        Status::Stopped(_) => Claim::Bound { bound: optimum.bound.unwrap(), best },
    };
    assert_eq!(proved.claim, claim);
    let [lower, upper] = [optimum.bound, best].map(|cost| in_units(cost, problem, objective));
    let expected = match best {
        _ if proved.opb.contains("\nmin:") => format!("BOUNDS {lower} <= obj <= {upper}"),
        Some(_) => "SATISFIABLE".into(),
        None => "UNSATISFIABLE".into(),
    };
    assert_eq!(proved.verdict(), expected);
}

#[test]
fn the_proved_optimum_is_that_of_brute_force() {
    let mut solvable = 0;
    for seed in seeds(900) {
        let rng = &mut rng(seed);
        let (problem, objective) = (small_problem(rng), *OBJECTIVES.choose(rng).unwrap());
        let job = random_job(&problem, rng);
        let solutions = brute_force(&problem, &job);
        let start = solutions.choose(rng).filter(|_| rng.random_bool(0.3));
        let optimize = |solver: &mut Solver| {
            let mut optimizer = solver.optimizer(Goal::new(objective)).unwrap();
            assert!(start.is_none_or(|start| optimizer.offer(start)));
            optimizer.run().unwrap()
        };
        let (optimum, proved) = prove((&problem, &job), objective, &Settings::default(), optimize);
        check_agrees(&optimum, &proved, &problem, objective);
        let best = match objective {
            Objective::LeastCost => solutions.iter().map(|own| problem.solution_cost(own).unwrap()).min(),
            Objective::FewestOptions => solutions.iter().map(|own| Cost::from(own.len() as i64)).min(),
            _ => solver(&problem, &job, &Settings::default()).optimize(Goal::new(objective)).unwrap().bound,
        };
        assert_eq!(optimum.bound, best);
        solvable += usize::from(best.is_some());
    }
    assert!(solvable > 250, "{solvable}");
}

/// A problem that takes branch and bound some dozens of nodes, with cuts.
fn larger_problem(rng: &mut ChaCha8Rng) -> (Problem, Vec<Decision>, Objective) {
    let plain = match rng.random_range(0..7) {
        0 => with_amounts(&random_problem_of(8, 30, 1..=3, usize::MAX, rng), rng),
        1 => bins(12, 3, rng),
        2 => coloring(12, 26, 4, rng.random(), rng),
        3 => with_hidden_residue(26, 1, rng),
        _ => random_problem_of(rng.random_range(20..34), rng.random_range(150..300), 3..=5, usize::MAX, rng),
    };
    let problem =
        with_costs(&plain, if plain.has_amounts() { 0.0 } else { *[0.0, 0.0, 0.1].choose(rng).unwrap() }, rng);
    let job = random_job(&problem, rng);
    (problem, job, *OBJECTIVES.choose(rng).unwrap())
}

/// With little memory the proof is written in many parts.
fn some_settings(rng: &mut ChaCha8Rng) -> Settings {
    let (memory, threads) = (*[1 << 30, 300_000, 20_000].choose(rng).unwrap(), *[1, 1, 3].choose(rng).unwrap());
    with(|way| (way.memory, way.threads) = (memory, threads))
}

#[test]
fn trees_with_cuts_and_splits_on_pairs_are_proved_in_parts() {
    let (mut cutting, mut pairing, mut in_parts) = (0, 0, 0);
    for seed in seeds(100) {
        let rng = &mut rng(seed);
        let ((problem, job, objective), settings) = (larger_problem(rng), some_settings(rng));
        let optimize = |solver: &mut Solver| {
            solver.set_control(Control::new().with_node_limit(20_000));
            solver.optimize(Goal::new(objective)).unwrap()
        };
        let (optimum, proved) = prove((&problem, &job), objective, &settings, optimize);
        check_agrees(&optimum, &proved, &problem, objective);
        if optimum.status == Status::Optimal {
            assert_eq!(
                optimum.bound,
                solver(&problem, &job, &Settings::default()).optimize(Goal::new(objective)).unwrap().bound
            );
        }
        cutting += usize::from(proved.steps("pbc") > 1);
        pairing += usize::from(proved.steps("red") > 0);
        in_parts += usize::from(proved.steps("soli") > 1);
    }
    assert!(
        cutting > 30 && pairing > 10 && in_parts > 5,
        "{cutting} with cuts, {pairing} with pairs, {in_parts} in parts"
    );
}

#[test]
fn an_optimisation_that_is_stopped_at_any_point_proves_its_bound_so_far() {
    let (mut stopped, mut split) = (0, 0);
    for seed in seeds(200) {
        let rng = &mut rng(seed);
        let ((problem, job, objective), settings) = (larger_problem(rng), some_settings(rng));
        let ticks = 1 << rng.random_range(16..27);
        let optimize = |solver: &mut Solver| {
            let mut optimizer = solver.optimizer(Goal::new(objective)).unwrap();
            optimizer.advance(ticks).unwrap();
            optimizer.optimum()
        };
        let (optimum, proved) = prove((&problem, &job), objective, &settings, optimize);
        check_agrees(&optimum, &proved, &problem, objective);
        if let Some((_, ending)) = proved.proof.split_once("was stopped") {
            stopped += 1;
            split += usize::from(ending.matches("\npol").count() > 5);
        }
    }
    assert!(stopped > 80 && split > 15, "{stopped} were stopped, and {split} had open nodes");
}
