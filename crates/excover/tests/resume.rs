//! Leaving off and going on, and sharing work out, against brute force and known counts.

mod common;

use common::{brute_force, can_list, dominoes, every_way, queens, random_job, random_problem, rng, solver, sorted};
use excover::work::{Bookmark, Job, Ledger, MergeError, Query, Report, Tally, Task, merge, split};
use excover::{
    Advance, BigUint, Control, Decision, Engine, Goal, Method, Objective, OptionId, Problem, Question, Settings,
    Solver, Status, verify,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

fn stored(bookmark: &Bookmark) -> String {
    serde_json::to_string(bookmark).unwrap()
}

struct Outcome {
    count: BigUint,
    solutions: Vec<Vec<OptionId>>,
    bookmarks: Vec<String>,
}

/// Answers a question in runs of up to `calls` calls of up to `ticks`, each run with a new solver in one of the `ways`.
fn in_many_runs(
    problem: &Problem,
    job: &[Decision],
    question: Question,
    ways: &[Settings],
    (calls, ticks): (u32, u64),
    rng: &mut ChaCha8Rng,
) -> Outcome {
    let (mut solutions, mut bookmarks) = (Vec::new(), vec![stored(&Bookmark::default())]);
    loop {
        let bookmark: Bookmark = serde_json::from_str(bookmarks.last().unwrap()).unwrap();
        if let Some(count) = bookmark.answer() {
            return Outcome { count: count.clone(), solutions: sorted(solutions), bookmarks };
        }
        assert!(bookmarks.len() < 1000, "it gets nowhere");
        let mut settings = ways.choose(rng).unwrap().clone();
        settings.threads = *[1, 1, 1, 3].choose(rng).unwrap();
        let mut solver = solver(problem, job, &settings);
        solver.resume(question, &bookmark).unwrap();
        // Runs grow, since one that is shorter than the making of a diagram or a memo gets nowhere.
        let mut left = rng.random_range(0..=calls + calls * (bookmarks.len() as u32 / 25).pow(2));
        bookmarks.push(loop {
            if left == 0
                && let Some(bookmark) = solver.bookmark()
            {
                break stored(&bookmark);
            }
            left = left.saturating_sub(1);
            if let Advance::Solution(solution) = solver.advance(rng.random_range(1..=ticks)).unwrap() {
                solutions.push(solution.to_vec());
            }
        });
    }
}

#[test]
fn a_search_that_is_resumed_at_random_points_in_random_ways_finds_what_brute_force_does() {
    let all = every_way();
    let listers: Vec<_> = all.iter().filter(|way| can_list(way)).cloned().collect();
    for seed in 0..600 {
        let rng = &mut rng(seed);
        let problem = random_problem(rng);
        let job = random_job(&problem, rng);
        let expected = brute_force(&problem, &job);
        for (question, ways) in [(Question::Count, &all), (Question::List, &listers)] {
            let ways: Vec<_> = ways.choose_multiple(rng, 1 + seed as usize % 3).cloned().collect();
            let outcome = in_many_runs(&problem, &job, question, &ways, (12, 1500), rng);
            assert_eq!(outcome.count, expected.len().into(), "seed {seed}");
            assert!(question == Question::Count || outcome.solutions == expected, "seed {seed}");
        }
    }
}

#[test]
fn resuming_keeps_the_count_while_the_planner_changes_its_mind() {
    let all = every_way();
    for seed in 0..60 {
        let rng = &mut rng(seed);
        let problem = common::random_problem_of(20, 60, 1..=3, [5, 9, 30][seed as usize % 3], rng);
        let mut whole = Solver::new(&problem).with_control(Control::new().with_node_limit(100_000));
        let Ok(expected) = whole.count() else { continue };
        let other = all.choose(rng).filter(|way| expected < 100_000u32.into() && way.memory > 1000).cloned();
        let ways: Vec<_> = [Settings::default(); 1].into_iter().chain(other).collect();
        assert_eq!(
            in_many_runs(&problem, &[], Question::Count, &ways, (40, 200_000), rng).count,
            expected,
            "seed {seed}"
        );
    }
}

#[test]
fn a_long_listing_holds_each_solution_once_whoever_leads() {
    // These have far more solutions than the planner can note, to strike repeats.
    for (seed, method) in [(1, Method::Auto), (2, Method::Search), (3, Method::Sweep)] {
        let (problem, way) = (dominoes(6, 7, &[], seed), with(|way| way.method = method));
        let outcome = in_many_runs(&problem, &[], Question::List, &[way], (3000, 100_000), &mut rng(seed));
        assert!(outcome.bookmarks.len() > 5 && outcome.solutions.is_sorted_by(|a, b| a < b), "{method:?}");
        assert_eq!(outcome.solutions.len(), 31_529, "{method:?}");
    }
}

#[test]
fn an_early_bookmark_leaves_the_planner_free_to_find_a_sweep() {
    let outcome = in_many_runs(
        &dominoes(12, 12, &[], 0),
        &[],
        Question::Count,
        &[Settings::default()],
        (60, 300_000),
        &mut rng(0),
    );
    assert_eq!(outcome.count, 53_060_477_521_960_000u64.into());
}

#[test]
fn work_that_has_lost_the_lead_is_kept() {
    let problem = dominoes(14, 14, &[], 0);
    let advanced = |way: &Settings, bookmark: &Bookmark, until: &dyn Fn(&Solver) -> bool| {
        let mut solver = solver(&problem, &[], way);
        solver.resume(Question::Count, bookmark).unwrap();
        while !until(&solver) && solver.advance(100_000).unwrap() == Advance::Paused {}
        solver.bookmark().unwrap()
    };
    let links = with(|way| way.engine = Engine::Links);
    let searched = advanced(&links, &Bookmark::default(), &|solver| solver.stats().ticks > 60_000_000);
    let overtaken = advanced(&Settings::default(), &searched, &|solver| solver.stats().method == "sweep");
    let again = advanced(&Settings::default(), &overtaken, &|_| true);
    for text in [stored(&overtaken), stored(&again)] {
        assert!(text.find(r#""id":"sweep""#).unwrap() < text.find(r#""state":{"tree""#).unwrap());
    }
    let finished = advanced(&Settings::default(), &again, &|_| false);
    assert_eq!(finished.answer().unwrap().to_string(), "112202208776036178000000");
}

#[test]
fn a_sweep_and_a_memo_keep_their_progress() {
    for (method, memory) in [(Method::Sweep, 1 << 20), (Method::Sweep, 12_000), (Method::Memo, 1 << 20)] {
        let way = with(|way| (way.method, way.memory) = (method, memory));
        let outcome = in_many_runs(&dominoes(8, 8, &[], 0), &[], Question::Count, &[way], (4, 8_000), &mut rng(0));
        assert_eq!(outcome.count, 12_988_816u32.into());
        assert!(outcome.bookmarks.len() > 3, "{method:?}");
    }
}

/// Two boards of queens that share nothing.
fn two_boards(sizes: [usize; 2]) -> Problem {
    let mut builder = excover::ProblemBuilder::new();
    for (board, part) in sizes.map(queens).iter().enumerate() {
        let declare = |item| match (format!("{board}{}", part.item_name(item)), part.is_primary(item)) {
            (name, true) => builder.bounded(name, excover::Bounds::ONCE).unwrap(),
            (name, false) => builder.secondary(name),
        };
        let items: Vec<_> = part.items().map(declare).collect();
        for option in part.options() {
            builder.option(part.uses(option).map(|used| items[used.item.index()])).unwrap();
        }
    }
    builder.build()
}

#[test]
fn independent_parts_keep_their_progress() {
    let outcome =
        in_many_runs(&two_boards([10, 9]), &[], Question::Count, &[Settings::default()], (20, 50_000), &mut rng(0));
    assert_eq!(outcome.count, (724u32 * 352).into());
    assert!(outcome.bookmarks.iter().filter(|bookmark| bookmark.contains("product")).count() > 5);
}

#[test]
fn a_bookmark_stays_small_over_many_resumes() {
    let way = with(|way| way.method = Method::Search);
    let outcome = in_many_runs(&queens(12), &[], Question::Count, &[way], (3, 50_000), &mut rng(0));
    assert_eq!(outcome.count, 14_200u32.into());
    assert!(outcome.bookmarks.len() > 50);
    assert!(outcome.bookmarks.iter().all(|bookmark| bookmark.len() < 4000));
}

#[test]
fn taking_bookmarks_changes_nothing() {
    let (problem, mut stats) = (queens(10), Vec::new());
    for takes in [false, true] {
        let mut solver = Solver::new(&problem);
        solver.resume(Question::Count, &Bookmark::default()).unwrap();
        while solver.advance(50_000).unwrap() == Advance::Paused {
            assert!(!takes || solver.bookmark().is_some());
        }
        stats.push(solver.stats());
    }
    assert_eq!(stats[0], stats[1]);
}

/// Works through a ledger with the shortest slices, losing some tasks and doing others twice. Returns the slices.
fn on_a_shaky_cluster(ledger: &mut Ledger, worker: &mut Solver, rng: &mut ChaCha8Rng) -> usize {
    let (mut lent, mut slices) = (Vec::new(), 0);
    while !ledger.is_finished() {
        lent.extend(std::iter::from_fn(|| ledger.lend(4)).take(4 - lent.len()));
        let task = Task::from_bytes(&lent.swap_remove(rng.random_range(0..lent.len())).to_bytes()).unwrap();
        if rng.random_bool(0.1) {
            ledger.recall(task.id());
            continue;
        }
        let report = Report::from_bytes(&worker.work(&task, || true).unwrap().to_bytes()).unwrap();
        assert!(ledger.settle(report.clone()) && !ledger.settle(report));
        slices += 1;
    }
    slices
}

#[test]
fn slices_add_up_though_tasks_are_lost_and_repeated() {
    let links = with(|way| way.engine = Engine::Links);
    for (problem, way, count) in [
        (queens(14), Settings::default(), 365_596u32),
        (queens(9), links, 352),
        (two_boards([4, 14]), Settings::default(), 731_192),
    ] {
        let mut worker = solver(&problem, &[], &way);
        let mut ledger = Ledger::new(&worker, Query::Count);
        assert!(on_a_shaky_cluster(&mut ledger, &mut worker, &mut rng(0)) > 10, "{count}");
        assert_eq!(*ledger.count(), count.into());
    }
}

#[test]
fn a_count_that_a_sweep_makes_short_stays_one_task() {
    let mut worker = Solver::new(&dominoes(12, 12, &[], 0));
    let mut ledger = Ledger::new(&worker, Query::Count);
    assert_eq!(on_a_shaky_cluster(&mut ledger, &mut worker, &mut rng(0)), 1);
    assert_eq!(*ledger.count(), 53_060_477_521_960_000u64.into());
}

#[test]
fn slices_find_a_solution_or_prove_that_there_is_none() {
    let links = with(|way| way.branching = excover::Branching::First);
    for (problem, solvable) in [(queens(14), true), (dominoes(4, 8, &[(0, 0), (2, 6)], 0), false)] {
        let mut worker = solver(&problem, &[], &links);
        let mut ledger = Ledger::new(&worker, Query::First);
        on_a_shaky_cluster(&mut ledger, &mut worker, &mut rng(0));
        assert_eq!(ledger.solution().map(|solution| verify(&problem, &solution).is_ok()), solvable.then_some(true));
    }
}

fn costly_queens(size: usize, rng: &mut ChaCha8Rng) -> Problem {
    let mut text = Vec::new();
    excover::format::write_dlx(&queens(size), &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let (items, options) = text.split_once('\n').unwrap();
    let options: String = options.lines().map(|line| format!("\n{line} |{}.5", rng.random_range(-20..50))).collect();
    format!("{items}{options}").parse().unwrap()
}

#[test]
fn slices_and_stopped_runs_find_the_best_solutions() {
    for seed in 0..6 {
        let rng = &mut rng(seed);
        let problem = costly_queens(9, rng);
        let objective = [Objective::LeastCost, Objective::GreatestCost][seed as usize % 2];
        let mut costs =
            sorted(common::listed(&mut Solver::new(&problem)).iter().map(|all| problem.total_cost(all)).collect());
        if objective == Objective::GreatestCost {
            costs.reverse();
        }
        let (mut worker, best) = (Solver::new(&problem), 1 + seed as usize);
        let mut ledger = Ledger::new(&worker, Query::Optimum(Goal::new(objective).with_best(best)));
        let mut local = ledger.clone();
        on_a_shaky_cluster(&mut ledger, &mut worker, rng);
        for nodes in (1..).map(|run| 10 * run) {
            worker.set_control(Control::new().with_node_limit(nodes));
            if local.run(&mut worker, None).0.is_ok() {
                break;
            }
            let bound = local.optimum().bound.unwrap();
            assert!(if objective == Objective::LeastCost { bound <= costs[0] } else { bound >= costs[0] });
        }
        for optimum in [ledger.optimum(), local.optimum()] {
            assert_eq!(optimum.status, Status::Optimal);
            assert_eq!(
                optimum.solutions.iter().map(|found| found.cost).collect::<Vec<_>>(),
                costs[..best],
                "seed {seed}"
            );
        }
    }
}

fn results(problem: &Problem, job: &[Decision], ways: [&Settings; 2], parts: usize) -> Vec<(Tally, u64)> {
    let run = |job: Job| {
        let job = Job::from_bytes(&job.to_bytes()).unwrap();
        let mut ledger = job.ledger();
        let (ended, stats) = ledger.run(&mut job.solver(ways[1].clone()).unwrap(), None);
        ended.unwrap();
        (Tally::from_bytes(&job.tally(ledger.count().clone()).to_bytes()).unwrap(), stats.nodes)
    };
    split(&mut solver(problem, job, ways[0]), parts).unwrap().jobs().map(run).collect()
}

fn tallies(results: Vec<(Tally, u64)>) -> Vec<Tally> {
    results.into_iter().map(|result| result.0).collect()
}

#[test]
fn the_parts_of_a_split_add_up_to_what_brute_force_counts() {
    let ways = every_way();
    for seed in 0..400 {
        let rng = &mut rng(seed);
        let problem = random_problem(rng);
        let (job, parts) = (random_job(&problem, rng), rng.random_range(1..6));
        let results = tallies(results(&problem, &job, [(); 2].map(|()| ways.choose(rng).unwrap()), parts));
        assert_eq!(results.len(), parts);
        assert_eq!(merge(&results), Ok(brute_force(&problem, &job).len().into()), "seed {seed}");
    }
}

#[test]
fn the_parts_of_a_split_are_about_equal() {
    // With its symmetries, the count would be finished while it is cut.
    let mut settings = Settings::default();
    settings.symmetry = Some(false);
    let results = results(&queens(12), &[], [&settings; 2], 8);
    let nodes = sorted(results.iter().map(|result| result.1).collect());
    assert!(2 * nodes[7] < 3 * nodes[0], "{nodes:?}");
    assert_eq!(merge(&tallies(results)), Ok(14_200u32.into()));
}

#[test]
fn merging_refuses_all_but_each_part_of_one_split_once() {
    let settings = Settings::default();
    let way = [&settings; 2];
    let [own, finer, other] =
        [(7, 3), (7, 4), (6, 3)].map(|(size, parts)| tallies(results(&queens(size), &[], way, parts)));
    let with_last = |last: &Tally| merge(&[own[0].clone(), own[2].clone(), last.clone()]);
    assert_eq!(with_last(&own[1]), Ok(40u32.into()));
    assert_eq!(with_last(&own[0]), Err(MergeError::Repeated { part: 1, places: [0, 2] }));
    assert_eq!(with_last(&finer[1]), Err(MergeError::OtherSplit(2)));
    assert_eq!(with_last(&other[1]), Err(MergeError::OtherProblem(2)));
    assert_eq!(merge(&own[1..2]), Err(MergeError::Missing { missing: vec![1, 3], parts: 3 }));
    assert_eq!(merge(&[]), Err(MergeError::Empty));
}
