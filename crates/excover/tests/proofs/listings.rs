//! Proofs that there is no solution, or none but those logged.

use excover::{Branching, Claim, Decision, Engine, Method, Objective, Problem, Settings, Solver, Stats, Uniqueness};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::checker::{Proved, prove};
use crate::common::{
    brute_force, dominoes, listed, queens, random_job, random_problem_of, rng, solver, sorted, with_amounts,
};
use crate::problems::*;
use crate::{seeds, with};

fn ways() -> Vec<Settings> {
    vec![
        Settings::default(),
        with(|way| way.engine = Engine::Links),
        with(|way| way.branching = Branching::First),
        with(|way| way.method = Method::Search),
        with(|way| way.method = Method::Learning),
        with(|way| way.symmetry = Some(true)),
        with(|way| (way.method, way.symmetry) = (Method::Search, Some(true))),
        with(|way| (way.method, way.symmetry) = (Method::Learning, Some(true))),
    ]
}

/// Checks the proof of a count against the count without one.
#[track_caller]
fn check_count(problem: &Problem, job: &[Decision], way: &Settings) -> (Proved, Stats) {
    let expected = solver(problem, job, &Settings::default()).count().unwrap();
    let count = |solver: &mut Solver| (solver.count().unwrap(), solver.stats());
    let ((count, stats), proved) = prove((problem, job), Objective::LeastCost, way, count);
    assert_eq!(count, expected);
    proved.assert_count(count.try_into().unwrap());
    (proved, stats)
}

#[test]
fn every_method_proves_the_solutions_that_brute_force_finds() {
    let (ways, mut solvable) = (ways(), 0);
    for seed in seeds(1200) {
        let rng = &mut rng(seed);
        let problem = small_problem(rng);
        let job = random_job(&problem, rng);
        let expected = brute_force(&problem, &job);
        let (solutions, proved) = prove((&problem, &job), Objective::LeastCost, ways.choose(rng).unwrap(), listed);
        assert_eq!(sorted(solutions), expected);
        proved.assert_count(expected.len());
        solvable += usize::from(!expected.is_empty());
    }
    assert!(solvable > 300, "{solvable}");
}

#[test]
fn larger_counts_are_proved_and_the_clauses_of_old_solutions_are_deleted() {
    let (mut ways, mut deleting) = (ways(), 0);
    ways.push(with(|way| way.threads = 2));
    for seed in seeds(250) {
        let rng = &mut rng(seed);
        let mut problem = random_problem_of(rng.random_range(10..18), rng.random_range(30..55), 1..=4, usize::MAX, rng);
        let way = match rng.random_range(0..4) {
            0 => &with(|way| way.branching = *[Branching::Failures, Branching::LeastNeed].choose(rng).unwrap()),
            1 => {
                problem = with_amounts(&random_problem_of(6, 16, 1..=3, usize::MAX, rng), rng);
                ways.choose(rng).unwrap()
            }
            _ => ways.choose(rng).unwrap(),
        };
        let job = random_job(&problem, rng);
        if solver(&problem, &job, &Settings::default()).solutions().nth(1500).is_none() {
            deleting += usize::from(check_count(&problem, &job, way).0.steps("core id") > 0);
        }
    }
    assert!(deleting > 15, "{deleting}");
}

#[test]
fn a_listing_that_is_left_early_proves_only_the_solutions_so_far() {
    for seed in seeds(150) {
        let rng = &mut rng(seed);
        let problem = small_problem(rng);
        let (answer, proved) = prove((&problem, &[]), Objective::LeastCost, &Settings::default(), Solver::unique);
        match answer.unwrap() {
            Uniqueness::None => proved.assert_count(0),
            Uniqueness::One(_) => proved.assert_count(1),
            Uniqueness::Several(..) => {
                proved.verdict();
                assert_eq!((proved.claim, proved.steps("e >= 1")), (Claim::SomeSolutions(2), 0));
            }
        }
    }
}

#[test]
fn the_proof_of_a_first_solution_has_none_of_the_dead_ends_before_it() {
    let first = |solver: &mut Solver| (solver.first().unwrap(), solver.stats().nodes);
    let way = with(|way| way.branching = Branching::First);
    let ((solution, nodes), proved) = prove((&queens(18), &[]), Objective::LeastCost, &way, first);
    assert!(solution.is_some() && nodes > 10_000, "{nodes}");
    assert_eq!((&*proved.verdict(), proved.steps("solx"), proved.steps("rup")), ("SATISFIABLE", 1, 0));
}

#[test]
fn eight_queens_have_92_solutions_by_every_method() {
    for way in ways() {
        assert_eq!(check_count(&queens(8), &[], &way).0.claim, Claim::AllSolutions(92));
    }
}

#[test]
fn counts_and_residues_become_a_few_cutting_planes() {
    let (mut counts, mut residues, mut both) = (0, 0, 0);
    for seed in seeds(240) {
        let rng = &mut rng(seed);
        let problem = match seed % 6 {
            0 => dominoes(6, 8, &[(0, 0), (5, 1 + 2 * rng.random_range(0..4))], seed),
            1 => just_enough_pieces(rng.random_range(4..7), rng),
            _ => with_hidden_residue(rng.random_range(10..18), *[2, 3, 4, 5, 8, 9].choose(rng).unwrap(), rng),
        };
        let job = random_job(&problem, rng);
        if solver(&problem, &job, &Settings::default()).first().unwrap().is_some() {
            continue;
        }
        let (proved, stats) = check_count(&problem, &job, &with(|way| way.symmetry = Some(false)));
        if stats.method == "arithmetic" {
            let [count, residue] = ["% a count", "% a residue"].map(|comment| proved.steps(comment));
            assert_eq!(proved.steps("pol"), count + residue);
            (counts, residues, both) = (counts + count, residues + residue, both + count * residue);
        }
    }
    assert!(counts > 30 && residues > 60 && both > 10, "{counts} counts, {residues} residues, {both} with both");
}

#[test]
fn the_relaxation_refutes_problems_with_amounts() {
    let mut refuted = 0;
    for seed in seeds(60) {
        let rng = &mut rng(seed);
        let problem = bins(rng.random_range(7..11), 3, rng);
        if solver(&problem, &[], &Settings::default()).first().unwrap().is_none() {
            let (_, stats) = check_count(&problem, &[], &with(|way| way.symmetry = Some(false)));
            refuted += usize::from(stats.method == "the linear relaxation");
        }
    }
    assert!(refuted > 15, "{refuted}");
}

#[test]
fn learnt_clauses_follow_by_propagation_also_after_others_are_dropped() {
    let (mut dropping, mut defining) = (0, 0);
    for seed in seeds(24) {
        let rng = &mut rng(seed);
        let problem = match seed % 4 {
            0 => clauses(170, 760, rng),
            1 => coloring(70, 330, 4, rng.random(), rng),
            _ => tasks(12, 18, rng),
        };
        let job = random_job(&problem, rng);
        if solver(&problem, &job, &Settings::default()).solutions().nth(300).is_none() {
            let way = with(|way| (way.method, way.symmetry) = (Method::Learning, Some(seed % 4 > 1)));
            let (proved, _) = check_count(&problem, &job, &way);
            dropping += usize::from(proved.steps("del spec") > 0);
            defining += usize::from(proved.proof.contains(" z1 "));
        }
    }
    assert!(dropping > 3 && defining > 3, "{dropping} dropped clauses, and {defining} defined variables");
}

#[test]
fn symmetry_is_broken_where_there_is_no_solution() {
    let mut broken = 0;
    for seed in seeds(90) {
        let rng = &mut rng(seed);
        let mut problem = match seed % 3 {
            0 => bins(rng.random_range(5..9), 3, rng),
            kind => coloring(9, rng.random_range(18..34), rng.random_range(2..5), kind == 1, rng),
        };
        if seed % 10 == 0 {
            problem = with_costs(&problem, 0.0, rng);
        }
        let (job, method) = (random_job(&problem, rng), *[Method::Search, Method::Learning].choose(rng).unwrap());
        let way = with(|way| (way.method, way.symmetry) = (method, Some(true)));
        if solver(&problem, &job, &Settings::default()).solutions().nth(300).is_none() {
            broken += check_count(&problem, &job, &way).0.steps("% symmetry");
        }
    }
    assert!(broken > 30, "{broken}");
}

#[test]
fn the_helpers_and_the_tree_search_can_take_turns() {
    let mut methods = Vec::new();
    for seed in seeds(8) {
        let rng = &mut rng(seed);
        let problem = if seed % 2 == 0 { clauses(125, 560, rng) } else { coloring(70, 440, 5, false, rng) };
        if solver(&problem, &[], &Settings::default()).solutions().nth(2000).is_none() {
            let (_, stats) = check_count(&problem, &[], &Settings::default());
            assert!(stats.decisions[0].contains("sit out"));
            methods.push(stats.method);
        }
    }
    assert!(methods.iter().any(|method| method == "clause learning"), "{methods:?}");
    assert!(methods.iter().any(|method| method.starts_with("bits")), "{methods:?}");
}
