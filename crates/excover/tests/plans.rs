//! What the one plan brings to every question: parts and sweeps for optimising, local search, and methods of one's own.

mod common;

use std::sync::Arc;

use common::{brute_force, dominoes, listed, queens, random_job, random_problem_of, rng, solver, sorted};
use excover::plan::{Case, Effort, Forecast, Method, Plan, Ration};
use excover::work::{Bookmark, Ledger, merge, split};
use excover::{
    BigUint, Bounds, Control, Cost, Decision, Error, Goal, Objective, Optimum, OptionId, Problem, ProblemBuilder,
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
    for seed in 0..3000 {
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
fn another_method_fills_a_roster_in_which_a_tree_search_is_lost() {
    let (people, days, mut builder) = (12, 28, ProblemBuilder::new());
    let mut bounded = |min, max| builder.bounded("", Bounds::new(min, max)).unwrap();
    let shifts: Vec<_> = (0..days).map(|_| [(); 3].map(|()| bounded(3, 3))).collect();
    let mut options = Vec::new();
    for _ in 0..people {
        let (total, nights) = (bounded(20, 22), bounded(6, 8));
        // One shift a day, no early shift after a night, and at most five shifts in any six days.
        let limits: Vec<_> = (0..=days).map(|_| [1, 1, 5].map(|most| bounded(0, most))).collect();
        for (day, shift) in (0..days).flat_map(|day| (0..3).map(move |shift| (day, shift))) {
            let mut items = vec![shifts[day][shift], total, limits[day][0]];
            items.extend(limits[day.saturating_sub(5)..=day].iter().map(|own| own[2]));
            items.extend([vec![limits[day][1]], vec![], vec![limits[day + 1][1], nights]][shift].clone());
            options.push(items);
        }
    }
    options.into_iter().for_each(|items| _ = builder.option(items).unwrap());
    let problem = builder.build();
    let mut solver = Solver::new(&problem);
    solver.first().unwrap();
    assert!(["local search", "clause learning"].contains(&&*solver.stats().method), "{:?}", solver.stats());
    let found: Vec<_> = solver.solutions().take(20).collect::<Result<_, _>>().unwrap();
    assert!(found.iter().all(|options| verify(&problem, options).is_ok()));
    assert!(sorted(found).is_sorted_by(|a, b| a < b));
}

#[test]
fn failure_weights_lead_the_search_for_a_first_solution_when_every_tree_is_too_large() {
    // One solution is hidden among random triples, of which there are too few for any other.
    let (size, rng, mut builder) = (400, &mut rng(1), ProblemBuilder::new());
    let items: Vec<_> = (0..3 * size).map(|_| builder.primary("")).collect();
    for place in 0..6 * size {
        let own = |side: usize| items[side * size + if place % 6 == 3 { place / 6 } else { rng.random_range(0..size) }];
        builder.option([0, 1, 2].map(own)).unwrap();
    }
    let mut solver = Solver::with_settings(&builder.build(), with(|settings| settings.threads = 1));
    solver.begin(Question::First).unwrap();
    while solver.stats().ticks < 150_000_000 {
        assert_eq!(solver.advance(1_000_000), Ok(excover::Advance::Paused));
    }
    assert_eq!(solver.stats().method, "bits, items weighted by failures");
}

#[test]
fn a_split_of_independent_parts_counts_every_part_even_one_without_a_solution() {
    let mutilated = |side: usize| (dominoes(side, side, &[(0, 0), (side - 1, side - 1)], 1), 0u32);
    let parts = [(queens(12), 14_200), (queens(8), 92), (dominoes(4, 4, &[], 1), 36), mutilated(8), mutilated(4)];
    for chosen in (1..1u32 << parts.len()).filter(|chosen| chosen.count_ones() == 2) {
        let own = (0..parts.len()).filter(|part| chosen >> part & 1 == 1).map(|part| parts[part].clone());
        let (problems, counts): (Vec<_>, Vec<_>) = own.unzip();
        let problem = side_by_side(&problems, &mut rng(0));
        for settings in [Settings::default(), with(|settings| settings.preprocess = Some(true))] {
            let jobs = split(&mut Solver::with_settings(&problem, settings), 3).unwrap();
            let run = |job: excover::work::Job| {
                let mut ledger = job.ledger();
                ledger.run(&mut job.solver(Settings::default()).unwrap(), None).0.unwrap();
                job.tally(ledger.count().clone())
            };
            let results: Vec<_> = jobs.jobs().map(run).collect();
            assert_eq!(merge(&results), Ok(counts.iter().product::<u32>().into()), "parts {chosen:b}");
        }
    }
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
    for (needs, wins) in [(100_000, true), (u64::MAX, false)] {
        let oracle = Plan::new(move |_| Ok(Oracle { count: 12_988_816, needs, spent: 0 }));
        let mut solver =
            Solver::new(&problem).with_planner(Arc::new(Plan::count_with_rivals(&problem, vec![], vec![oracle])));
        assert_eq!(solver.count(), Ok(12_988_816u32.into()));
        assert_eq!(solver.stats().method == "oracle", wins);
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
