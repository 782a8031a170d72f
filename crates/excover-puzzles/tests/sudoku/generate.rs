//! What generated puzzles promise.

use std::collections::HashSet;

use excover::{Engine, Vectors};
use excover_puzzles::sudoku::{Error, Level, Rating, Symmetry};

use super::*;

fn assert_unique_and_minimal(variant: &Variant, new: &Generated, symmetry: Symmetry) {
    let mut links = solver(variant, new.puzzle.size()).with_engine(Engine::Links);
    assert!(oracle::solves(variant, &new.puzzle, &new.solution));
    assert_eq!(links.solve(&new.puzzle).unwrap().solutions, 1);
    for orbit in symmetry.orbits(new.puzzle.size()) {
        let given = orbit.iter().filter(|&&cell| new.puzzle.cells()[cell] != 0).count();
        assert!(given == 0 || given == orbit.len());
        let mut smaller = new.puzzle.clone();
        orbit.iter().for_each(|&cell| smaller.set(cell, 0));
        assert!(given == 0 || links.solve(&smaller).unwrap().solutions == 2, "{} can lose {orbit:?}", new.puzzle);
    }
}

fn error_of(solver: Solver, request: &Request) -> Error {
    Generator::new(solver, request).and_then(|generator| generator.collect::<Result<Vec<_>, _>>()).unwrap_err()
}

#[test]
fn puzzles_are_unique_and_minimal_under_every_symmetry() {
    for symmetry in Symmetry::ALL {
        for new in generate(classic(9), &Request { symmetry, ..Request::default() }, 6) {
            assert_unique_and_minimal(&Variant::default(), &new, symmetry);
        }
    }
}

#[test]
fn orbits_are_what_their_names_say() {
    let of_second_cell = |symmetry: Symmetry| symmetry.orbits(4).into_iter().find(|orbit| orbit.contains(&1)).unwrap();
    let expected: [&[usize]; 8] =
        [&[1], &[1, 14], &[1, 7, 8, 14], &[1, 2], &[1, 13], &[1, 4], &[1, 11], &[1, 2, 4, 7, 8, 11, 13, 14]];
    assert_eq!(Symmetry::ALL.map(of_second_cell), expected);
}

#[test]
fn puzzles_of_every_variant_are_unique_and_minimal() {
    for (variant, size) in variants() {
        for new in generate(solver(&variant, size), &Request { seed: 9, ..Request::default() }, 1) {
            assert_unique_and_minimal(&variant, &new, Symmetry::None);
        }
    }
}

#[test]
fn large_puzzles_are_unique() {
    for size in [10, 12, 16] {
        let new = generate(classic(size), &Request::default(), 1).remove(0);
        assert!(oracle::solves(&Variant::default(), &new.puzzle, &new.solution));
        assert_eq!(classic(size).with_engine(Engine::Links).solve(&new.puzzle).unwrap().solutions, 1);
        assert!(new.puzzle.clues() < size * size / 2);
    }
}

#[test]
fn the_stream_depends_on_the_seed_alone() {
    for (size, count) in [(9, 400), (6, 40), (16, 2)] {
        let stream = |seed, threads, vectors| -> Vec<_> {
            let generator = Generator::new(
                classic(size).with_vectors(vectors).with_threads(threads),
                &Request { seed, ..Request::default() },
            );
            generator.unwrap().take(count).map(Result::unwrap).collect()
        };
        assert_eq!(stream(1, 1, Vectors::Avx512), stream(1, 3, Vectors::Portable));
        assert_ne!(stream(1, 1, Vectors::Avx512), stream(2, 1, Vectors::Avx512));
    }
}

#[test]
fn no_puzzle_comes_twice() {
    let puzzles = generate(classic(4), &Request::default(), 3000);
    assert_eq!(puzzles.iter().map(|new| &new.puzzle).collect::<HashSet<_>>().len(), 3000);
    assert_eq!(puzzles.iter().map(|new| &new.solution).collect::<HashSet<_>>().len(), 288);
}

#[test]
fn puzzles_have_the_level_asked_for() {
    let small = Level::ALL.map(|level| (9, level));
    for (size, level) in small.into_iter().chain([(16, Level::Easy), (12, Level::Hard)]) {
        let new =
            generate(classic(size), &Request { ratings: Some(level.ratings()), ..Request::default() }, 1).remove(0);
        let rating = classic(size).rate(&new.puzzle).unwrap().rating;
        assert_eq!((rating.level(), new.rating), (level, Some(rating)));
        assert_eq!(classic(size).level(&new.puzzle), Ok(level));
        if size == 9 {
            assert_unique_and_minimal(&Variant::default(), &new, Symmetry::None);
        }
    }
}

#[test]
fn puzzles_have_the_clues_asked_for_and_stay_minimal_if_they_can() {
    for clues in [22..=23, 24..=30, 36..=40, 80..=81] {
        for new in generate(classic(9), &Request { clues: Some(clues.clone()), ..Request::default() }, 4) {
            assert!(clues.contains(&new.puzzle.clues()));
            assert_eq!(oracle::count(&Variant::default(), &new.puzzle, 2), 1);
            if *clues.start() < 30 {
                assert_unique_and_minimal(&Variant::default(), &new, Symmetry::None);
            }
        }
    }
}

#[test]
fn a_request_that_cannot_be_met_ends_with_the_reason() {
    let hasty = Request { patience: 5_000_000, ..Request::default() };
    let impossible = Variant { diagonal: true, anti_king: true, ..Variant::default() };
    for (solver, request, reason) in [
        (classic(9), Request { clues: Some(0..=16), ..hasty.clone() }, "at least 17 clues"),
        (classic(9), Request { clues: Some(17..=17), ..hasty.clone() }, "no new puzzle"),
        (classic(9), Request { clues: Some(26..=27), symmetry: Symmetry::Rotate90, ..hasty.clone() }, "no pattern"),
        (classic(4), Request { ratings: Some(Level::Extreme.ratings()), ..hasty.clone() }, "no new puzzle"),
        (classic(4), Request { clues: Some(15..=15), ..hasty.clone() }, "no more"),
        (solver(&impossible, 4), hasty.clone(), "no grid obeys"),
    ] {
        let error = error_of(solver, &request);
        assert!(matches!(&error, Error::Unmet(why) if why.contains(reason)), "{error}");
    }
}

#[test]
fn an_easy_variant_may_need_more_than_minimal_clues() {
    let diagonal = solver(&Variant { diagonal: true, ..Variant::default() }, 9);
    let request = Request { ratings: Some(Level::Easy.ratings()), patience: 1_000_000, ..Request::default() };
    assert!(matches!(error_of(diagonal.clone(), &request), Error::UnmetIfMinimal(_)));
    let new = generate(diagonal.clone(), &Request { minimal: false, ..request }, 1).remove(0);
    assert_eq!(diagonal.clone().level(&new.puzzle), Ok(Level::Easy));
}

#[test]
fn ranges_are_read_as_people_write_them() {
    let tenths =
        |text| Request::parse_difficulty(text).map(|range| (range.start().tenths(), range.end().tenths())).ok();
    assert_eq!(["Hard", "4.2", "3-4.5", "3.0..4.5"].map(tenths), [(25, 49), (42, 42), (30, 45), (30, 45)].map(Some));
    assert_eq!(["medium-hard", "7.5-", "-2"].map(tenths), [(15, 49), (75, Rating::MAX.tenths()), (0, 20)].map(Some));
    assert_eq!(["", "-", "5-4", "tricky", "13"].map(tenths), [None; 5]);
    assert_eq!(Request::parse_clues("22-26"), Ok(22..=26));
}
