//! The counts of puzzles as jobs of a split and as slices of a ledger, against the counts of one run.

use std::path::Path;

use excover::work::{Bookmark, Job, Ledger, Report, Tally, Task, merge, split};
use excover::{Advance, BigUint, Engine, Error, Method, Question, Settings};
use excover_puzzles::insanity::Insanity;
use excover_puzzles::langford::Langford;
use excover_puzzles::latin::Latin;
use excover_puzzles::queens::{self, Queens};
use excover_puzzles::{Puzzle, PuzzleSolver, Which, job_solver};

use crate::pack::{packing, preset};
use crate::settings;

/// The count by jobs, and the nodes of each.
pub fn by_jobs(solver: &PuzzleSolver<impl Puzzle>, which: Which, parts: usize) -> (BigUint, Vec<u64>) {
    let mut whole = solver.count_solver(which).unwrap();
    let run = |job: Job| {
        let job = Job::from_bytes(&job.to_bytes()).unwrap();
        let mut ledger = job.ledger();
        let (ended, stats) = ledger.run(&mut job_solver(&job, whole.settings().clone()).unwrap(), None);
        ended.unwrap();
        (Tally::from_bytes(&job.tally(ledger.count().clone()).to_bytes()).unwrap(), stats.nodes)
    };
    let jobs = split(&mut solver.count_solver(which).unwrap(), parts).unwrap();
    let (tallies, nodes): (Vec<_>, _) = jobs.jobs().map(run).unzip();
    assert_eq!(whole.count(), merge(&tallies).map_err(|error| Error::Declined(error.to_string())));
    (merge(&tallies).unwrap(), nodes)
}

/// The count by the shortest slices for four workers, and how many slices that took.
fn by_slices(solver: &PuzzleSolver<impl Puzzle>, which: Which) -> (BigUint, usize) {
    let mut worker = solver.count_solver(which).unwrap();
    let (mut ledger, mut slices) = (Ledger::new(&worker, Question::Count), 0);
    while let Some(task) = ledger.lend(4) {
        let report = worker.work(&Task::from_bytes(&task.to_bytes()).unwrap(), || true).unwrap();
        assert!(ledger.settle(Report::from_bytes(&report.to_bytes()).unwrap()));
        slices += 1;
    }
    (ledger.count().clone(), slices)
}

/// Checks both ways, for solutions and for classes, and returns the slices that the solutions took.
fn check(puzzle: impl Puzzle, settings: Settings, [total, classes]: [u64; 2]) -> usize {
    let solver = PuzzleSolver::with_settings(puzzle, settings);
    let check = |(which, expected): (Which, u64)| {
        for parts in [1, 7] {
            assert_eq!(by_jobs(&solver, which, parts).0, expected.into(), "{which:?} in {parts} jobs");
        }
        let (count, slices) = by_slices(&solver, which);
        assert_eq!(count, expected.into(), "{which:?} in slices");
        slices
    };
    [(Which::All, total), (Which::Distinct, classes)].map(check)[0]
}

#[test]
fn kernels_are_shared_out() {
    assert!(check(Queens::new(12, &[], queens::Method::Auto).unwrap(), Settings::default(), [14_200, 1787]) > 5);
    check(preset("pentominoes"), Settings::default(), [9356, 2339]);
    let (_, nodes) = by_jobs(&PuzzleSolver::new(preset("pentominoes")), Which::All, 4);
    assert!(nodes.iter().all(|&own| 3 * own < nodes.iter().sum()), "{nodes:?}");
}

#[test]
fn the_cases_of_a_sum_are_shared_out() {
    let by_search = settings(|settings| settings.method = Method::Search);
    assert!(check(Langford::new(11).unwrap(), settings(|own| own.engine = Engine::Links), [35_584, 17_792]) > 5);
    check(preset("soma"), by_search.clone(), [11_520, 240]);
    assert!(check(preset("hexiamonds"), by_search.clone(), [624, 156]) > 1);
    assert!(check(Latin::new(6).unwrap().reduced(), by_search, [9408, 72]) > 1);
    check(Queens::new(9, &[[5, 5]], queens::Method::Cover).unwrap(), Settings::default(), [40, 7]);
}

#[test]
fn latin_squares_add_up_whichever_plan_began_the_count() {
    let total = BigUint::from(16_942_080u32);
    let solver = |symmetry: bool| {
        let settings = settings(|own| (own.symmetry, own.threads) = (Some(symmetry), 1));
        PuzzleSolver::with_settings(Latin::new(7).unwrap().reduced(), settings).count_solver(Which::All).unwrap()
    };
    for symmetry in [true, false] {
        let (mut first, mut second) = (solver(symmetry), solver(!symmetry));
        first.resume(Question::Count, &Bookmark::default()).unwrap();
        while first.stats().nodes < 10_000 {
            assert_eq!(first.advance(10_000), Ok(Advance::Paused));
        }
        second.resume(Question::Count, &first.bookmark().unwrap()).unwrap();
        while second.advance(u64::MAX) == Ok(Advance::Paused) {}
        assert_eq!(second.advance(1), Ok(Advance::Finished(&total)));
    }
    // A job keeps the plan of its split, and so its divisor, even if it holds no saved work.
    for parts in [1, 5] {
        let run = |job: Job| {
            let mut ledger = job.ledger();
            ledger.run(&mut job_solver(&job, Settings::default()).unwrap(), None).0.unwrap();
            job.tally(ledger.count().clone())
        };
        assert_eq!(
            merge(&split(&mut solver(false), parts).unwrap().jobs().map(run).collect::<Vec<_>>()).unwrap(),
            total
        );
    }
}

#[test]
fn counts_that_are_trivial_or_in_one_piece_still_add_up() {
    check(Insanity::classic(), Settings::default(), [8, 1]);
    check(Langford::new(5).unwrap(), Settings::default(), [0, 0]);
    check(Queens::new(8, &[], queens::Method::Backtrack).unwrap(), Settings::default(), [92, 12]);
    check(packing("box = [6, 6]\nset = { name = 'dominoes', count = 'any' }"), Settings::default(), [6728, 930]);
}

#[test]
fn jobs_keep_the_savings_of_symmetry_and_are_about_equal() {
    let mut solver = PuzzleSolver::new(Queens::new(14, &[], queens::Method::Auto).unwrap());
    let (_, nodes) = by_jobs(&solver, Which::Distinct, 6);
    solver.count(Which::Distinct).unwrap();
    let whole = solver.stats().nodes;
    assert!(nodes.iter().sum::<u64>() <= whole + whole / 10 && nodes.iter().all(|&own| own < whole / 4), "{nodes:?}");
}

#[test]
fn the_core_alone_refuses_the_job_of_a_puzzle() {
    let mut solver = PuzzleSolver::new(preset("soma")).count_solver(Which::Distinct).unwrap();
    let job = split(&mut solver, 2).unwrap().jobs().next().unwrap();
    assert!(matches!(job.solver(Settings::default()), Err(Error::Declined(why)) if why.contains("job_solver")));
}

#[test]
fn a_count_is_saved_in_a_checkpoint_and_is_there_when_that_is_opened_again() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("soma-{}.checkpoint", std::process::id()));
    let mut solver = PuzzleSolver::new(preset("soma"));
    let (mut ledger, mut checkpoint) = solver.open_count(Which::Distinct, &path).unwrap();
    assert_eq!(solver.count_from(Which::Distinct, &mut ledger, &mut checkpoint), Ok(240u32.into()));
    checkpoint.save(&ledger).unwrap();
    drop(checkpoint);
    assert!(solver.open_count(Which::All, &path).is_err(), "it is the checkpoint of another question");
    let (ledger, checkpoint) = solver.open_count(Which::Distinct, &path).unwrap();
    assert!(checkpoint.is_resumed());
    assert_eq!(ledger.count(), &240u32.into());
    std::fs::remove_file(path).unwrap();
}
