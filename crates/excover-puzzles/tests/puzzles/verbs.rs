//! Limits, progress and sampling, which all puzzles share.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use excover::{Cancel, Control, Error, Stop};
use excover_puzzles::langford::Langford;
use excover_puzzles::{Puzzle, PuzzleSolver, Which};

use crate::pack::{packing, preset};
use crate::{count, listed, settings};

#[test]
fn a_stopped_search_gives_no_answer() {
    let cancel = Cancel::new();
    cancel.cancel();
    let mut solver = PuzzleSolver::new(preset("soma")).with_control(Control::new().with_cancel(&cancel));
    let stopped = Error::Stopped(Stop::Cancelled);
    assert_eq!(solver.count(Which::Distinct), Err(stopped.clone()));
    assert_eq!(solver.solutions(Which::Distinct).collect::<Vec<_>>(), [Err(stopped.clone())]);
    assert_eq!(solver.sample(1), Err(stopped));
}

#[test]
fn a_node_limit_covers_all_parts_together() {
    let mut solver = PuzzleSolver::new(preset("scott"));
    count(&mut solver, Which::Distinct);
    let limit = solver.stats().nodes * 3 / 4;
    assert_eq!(
        solver.with_control(Control::new().with_node_limit(limit)).count(Which::Distinct),
        Err(Stop::Nodes.into())
    );
}

#[test]
fn progress_is_that_of_the_whole() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let shared = reports.clone();
    let control = Control::new().with_progress(move |progress| shared.lock().unwrap().push(*progress));
    count(&mut PuzzleSolver::new(preset("pentominoes")).with_control(control), Which::Distinct);
    let reports = reports.lock().unwrap();
    assert!(!reports.is_empty() && reports.is_sorted_by_key(|progress| progress.nodes));
    assert!(reports.iter().all(|progress| (0.0..=1.0).contains(&progress.fraction)));
}

#[test]
fn threads_change_no_count_and_no_listing() {
    let mut solver = PuzzleSolver::with_settings(preset("scott"), settings(|settings| settings.threads = 3));
    assert_eq!((count(&mut solver, Which::All), listed(&solver, Which::Distinct).len()), (520, 65));
}

#[test]
fn samples_are_uniform_over_all_solutions() {
    let mut solver = PuzzleSolver::new(packing("box = [4, 4]\nset = { name = 'dominoes', count = 'any' }"));
    let mut times = BTreeMap::new();
    solver.sample(7200).unwrap().into_iter().for_each(|answer| *times.entry(answer.options).or_insert(0) += 1);
    assert!(times.len() == 36 && times.values().all(|times| (140..=260).contains(times)), "{:?}", times.values());
    assert_eq!(PuzzleSolver::new(Langford::new(41).unwrap()).sample(3), Ok(Vec::new()));
}

#[test]
fn samples_by_symmetry_are_uniform_though_some_solutions_are_symmetric() {
    let puzzle = packing("box = [3, 3]\n[pieces]\nO = '#'\nD = '##'\nI = '###'\nV = '##/#.'");
    assert!(!puzzle.fill_order().is_empty());
    let mirrored = packing("box = [3, 3]\n[pieces]\nO = '#'\nI = '###'\nU = '#.#/###'");
    for mut solver in [puzzle, mirrored].map(PuzzleSolver::new) {
        let (total, mut times) = (count(&mut solver, Which::All) as usize, BTreeMap::new());
        for answer in solver.sample(400 * total).unwrap() {
            *times.entry(answer.options).or_insert(0) += 1;
        }
        assert!(solver.stats().method.contains("case by case") && times.len() == total);
        assert!(times.values().all(|times| (320..=480).contains(times)), "{:?}", times.values());
    }
}
