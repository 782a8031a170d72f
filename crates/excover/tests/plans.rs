//! What the one plan brings to every question: parts and sweeps for optimising, handing on work, and methods of one's own.

mod common;

use std::sync::Arc;

use common::{brute_force, dominoes, listed, queens, random_job, random_problem_of, rng, solver, sorted};
use excover::plan::{Case, Effort, Forecast, Method, Plan, Ration};
use excover::work::{Bookmark, Ledger};
use excover::{
    Advance, BigUint, Control, Cost, Decision, Error, Goal, Objective, Optimum, OptionId, Problem, ProblemBuilder,
    Question, Settings, Solver, Status, verify,
};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// The problems side by side with nothing in common, and with random costs.
fn side_by_side(parts: &[Problem], rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = ProblemBuilder::new();
    let colors: Vec<_> = (0..8).map(|color| builder.color(color.to_string())).collect();
    for part in parts {
        let declare = |item| match part.is_primary(item) {
            true => builder.bounded("", part.bounds(item)).unwrap(),
            false => builder.secondary(""),
        };
        let items: Vec<_> = part.items().map(declare).collect();
        for option in part.options() {
            let own = |used: excover::Use| excover::Use {
                item: items[used.item.index()],
                color: used.color.map(|color| colors[color.index()]),
            };
            let option = builder.option(part.uses(option).map(own)).unwrap();
            builder.set_cost(option, Cost::new(rng.random_range(-30..90), 1)).unwrap();
        }
    }
    builder.build()
}

/// The optimum has distinct solutions with the best costs of `all`.
fn assert_best(optimum: &Optimum, problem: &Problem, all: &[Vec<OptionId>], goal: Goal, seed: u64) {
    let mut costs = sorted(all.iter().map(|options| problem.total_cost(options)).collect());
    if goal.objective == Objective::GreatestCost {
        costs.reverse();
    }
    costs.truncate(goal.best);
    assert_eq!(optimum.status, if all.is_empty() { Status::Infeasible } else { Status::Optimal }, "seed {seed}");
    assert_eq!(optimum.solutions.iter().map(|found| found.cost).collect::<Vec<_>>(), costs, "seed {seed}");
    let found = sorted(optimum.solutions.iter().map(|found| &found.options).collect());
    assert!(found.is_sorted_by(|a, b| a < b) && found.iter().all(|options| all.contains(options)), "seed {seed}");
}

fn random_goal(rng: &mut ChaCha8Rng) -> Goal {
    let objective = if rng.random() { Objective::LeastCost } else { Objective::GreatestCost };
    Goal::new(objective).with_best([1, 1, 3, 8][rng.random_range(0..4)])
}

#[test]
fn the_sweep_and_independent_parts_find_the_best_solutions_that_brute_force_does() {
    let ways =
        [("sweep", with(|way| way.method = excover::Method::Sweep)), ("parts", with(|way| way.parts = Some(true)))];
    let mut answered = [0; 2];
    for seed in 0..1500 {
        let rng = &mut rng(seed);
        let parts = [(); 2].map(|()| random_problem_of(2, 7, 1..=2, usize::MAX, rng));
        let (problem, goal) = (side_by_side(&parts, rng), random_goal(rng));
        let job = random_job(&problem, rng);
        let all = brute_force(&problem, &job);
        for ((word, way), answered) in ways.iter().zip(&mut answered) {
            let mut optimizer = solver(&problem, &job, way).optimizer(goal).unwrap();
            assert_best(&optimizer.run().unwrap(), &problem, &all, goal, seed);
            *answered += usize::from(!all.is_empty() && optimizer.stats().method.contains(word));
        }
    }
    assert!(answered.iter().all(|&answered| answered > 100), "{answered:?}");
}

#[test]
fn an_optimisation_by_parts_keeps_its_progress_and_a_true_bound() {
    let mut by_parts = 0;
    for seed in 0..12 {
        let rng = &mut rng(seed);
        let (problem, goal) = (side_by_side(&[queens(7), queens(6), dominoes(4, 4, &[], seed)], rng), random_goal(rng));
        let all = listed(&mut Solver::new(&problem));
        let mut worker = solver(&problem, &[], &with(|way| way.parts = Some(true)));
        let (mut ledger, mut bounds) = (Ledger::new(&worker, Question::Optimum(goal)), Vec::new());
        for nodes in (1..).map(|run| 5 * run) {
            worker.set_control(Control::new().with_node_limit(nodes));
            if ledger.run(&mut worker, None).0.is_ok() {
                break;
            }
            by_parts += usize::from(serde_json::to_string(&ledger).unwrap().contains("product"));
            bounds.extend(ledger.optimum().bound);
        }
        assert_best(&ledger.optimum(), &problem, &all, goal, seed);
        bounds.extend(ledger.optimum().bound);
        assert!(
            bounds.is_sorted_by(|a, b| if goal.objective == Objective::LeastCost { a <= b } else { a >= b }),
            "{bounds:?}"
        );
    }
    assert!(by_parts > 20, "{by_parts}");
}

#[test]
fn a_long_strip_is_optimised_by_the_sweep_with_no_setting() {
    let rng = &mut rng(0);
    let mut builder = ProblemBuilder::new();
    let cells: Vec<_> = (0..300).map(|_| builder.primary("")).collect();
    // Triples of near cells, whose relaxation is weak.
    for first in 0..cells.len() {
        for [second, third] in
            [[1, 2], [1, 4], [2, 5], [3, 4], [2, 6], [4, 7]].into_iter().filter(|own| first + own[1] < 300)
        {
            let option = builder.option([cells[first], cells[first + second], cells[first + third]]).unwrap();
            builder.set_cost(option, rng.random_range(1..100).into()).unwrap();
        }
    }
    let problem = builder.build();
    let mut optimizer = Solver::new(&problem).optimizer(Goal::default()).unwrap();
    let optimum = optimizer.run().unwrap();
    assert_eq!((optimum.status, &*optimizer.stats().method), (Status::Optimal, "sweep"));
    assert_eq!(verify(&problem, &optimum.solutions[0].options), Ok(()));
}

#[test]
fn a_new_leader_takes_over_the_finished_work_and_loses_no_solution() {
    let mut handed_on = 0;
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let problem = random_problem_of(24, 70, 2..=3, [6, 12, 30][seed as usize % 3], rng);
        let mut plain = solver(&problem, &[], &with(|way| way.engine = excover::Engine::Links));
        plain.set_control(Control::new().with_node_limit(2_000_000));
        let Ok(expected) = plain.count() else { continue };
        // A poor rule does part of the work, and the planner goes on from there.
        let half = plain.stats().ticks / 2;
        plain.resume(Question::Count, &Bookmark::default()).unwrap();
        while plain.stats().ticks < half && plain.advance(10_000).unwrap() == Advance::Paused {}
        let mut planned = Solver::new(&problem);
        planned.resume(Question::Count, &plain.bookmark().unwrap()).unwrap();
        while planned.advance(u64::MAX).unwrap() == Advance::Paused {}
        assert_eq!(planned.bookmark().unwrap().answer(), Some(&expected), "seed {seed}");
        handed_on += usize::from(planned.stats().decisions.iter().any(|note| note.contains("its finished work")));
    }
    assert!(handed_on >= 3, "{handed_on}");
}

#[test]
fn local_search_finds_a_colouring_in_which_a_tree_search_is_lost() {
    let rng = &mut rng(1);
    let (vertices, colors, mut builder) = (400, 3, ProblemBuilder::new());
    let mut uses = vec![vec![Vec::new(); colors]; vertices];
    // The edges join vertices of different classes modulo 3, so there is a colouring.
    let edges = std::iter::repeat_with(|| [(); 2].map(|()| rng.random_range(0..vertices)));
    for [one, other] in edges.filter(|[one, other]| one % colors != other % colors).take(780) {
        for color in 0..colors {
            let clash = builder.secondary("");
            [one, other].into_iter().for_each(|end| uses[end][color].push(clash));
        }
    }
    for own in uses {
        let vertex = builder.primary("");
        own.into_iter().for_each(|clashes| _ = builder.option(clashes.into_iter().chain([vertex])).unwrap());
    }
    let problem = builder.build();
    let mut solver = Solver::new(&problem);
    solver.first().unwrap();
    assert_eq!(solver.stats().method, "local search");
    let found: Vec<_> = solver.solutions().take(3).collect::<Result<_, _>>().unwrap();
    assert!(found.iter().all(|options| verify(&problem, options).is_ok()));
    assert!(sorted(found).is_sorted_by(|a, b| a < b));
}

/// Knows the count after this many ticks.
struct Oracle {
    count: u32,
    needs: u64,
    spent: u64,
}

impl Method for Oracle {
    fn name(&self) -> String {
        "oracle".into()
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        self.spent += ration.ticks.min(10_000);
        Ok((self.spent >= self.needs).then(|| self.count.into()))
    }

    fn effort(&self) -> Effort {
        Effort { ticks: self.spent, nodes: 0 }
    }

    fn forecast(&self) -> Forecast {
        Forecast::new((self.needs - self.spent) as f64, 1.0)
    }
}

#[test]
fn a_method_of_ones_own_races_like_any_other() {
    let problem = dominoes(8, 8, &[], 0);
    for (needs, winner) in [(100_000, "oracle"), (u64::MAX, "sweep")] {
        let oracle = Plan::new(move |_| Ok(Oracle { count: 12_988_816, needs, spent: 0 }));
        let mut solver =
            Solver::new(&problem).with_planner(Arc::new(Plan::count_with_rivals(&problem, vec![], vec![oracle])));
        assert_eq!(solver.count(), Ok(12_988_816u32.into()));
        assert_eq!(solver.stats().method, winner);
    }
}

#[test]
fn a_sum_weighs_its_cases_and_refuses_the_saved_work_of_another() {
    let problem = queens(8);
    // The first queen stands in the left half, and mirroring gives the rest.
    let halves = |weight: u32, columns: [usize; 4]| {
        let case = |column: usize| {
            let plan = Plan::count(&problem, vec![Decision::Take(OptionId::new(column))]);
            Case { plan, weight: weight.into(), share: 1.0, key: vec![column as u8] }
        };
        Solver::new(&problem).with_planner(Arc::new(Plan::sum(columns.map(case).into(), 3, "by mirroring".into())))
    };
    let mut solver = halves(6, [0, 1, 2, 3]);
    assert_eq!(solver.count(), Ok(92u32.into()));
    solver.resume(Question::Count, &Bookmark::default()).unwrap();
    solver.advance(1000).unwrap();
    let bookmark = solver.bookmark().unwrap();
    for mut other in [halves(3, [0, 1, 2, 3]), halves(6, [1, 0, 2, 3])] {
        assert_eq!(other.resume(Question::Count, &bookmark), Err(Error::SavedWorkMismatch));
    }
    solver.assume([Decision::Ban(OptionId::new(0))]).unwrap();
    assert!(matches!(solver.count(), Err(Error::Declined(_))));
}
