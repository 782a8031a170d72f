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

fn of_level(level: Level) -> Request {
    Request { ratings: Some(level.ratings()), ..Request::default() }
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
        let request = Request { minimal: Some(true), ..of_level(level) };
        let new = generate(classic(size), &request, 1).remove(0);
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
        (classic(9), Request { clues: Some(40..=44), minimal: Some(true), ..hasty.clone() }, "let alone 40"),
        (classic(9), Request { clues: Some(78..=80), ..of_level(Level::Medium) }, "fewer than four blanks"),
        (
            classic(9),
            Request { ratings: Some("1.3".parse().unwrap()..="1.4".parse().unwrap()), ..hasty.clone() },
            "no technique",
        ),
        (classic(4), Request { clues: Some(15..=15), ..hasty.clone() }, "no more"),
        (solver(&impossible, 4), hasty.clone(), "no grid obeys"),
    ] {
        let error = error_of(solver, &request);
        assert!(matches!(&error, Error::Unmet(why) if why.contains(reason)), "{error}");
    }
}

#[test]
fn requests_with_one_seed_share_no_answer_grid() {
    let plain = Request::default;
    let mut requests = Level::ALL[..4].iter().map(|&level| of_level(level)).collect::<Vec<_>>();
    requests.extend([
        plain(),
        Request { symmetry: Symmetry::Rotate180, ..plain() },
        Request { symmetry: Symmetry::Mirror, ..plain() },
        Request { clues: Some(30..=30), ..plain() },
        Request { clues: Some(30..=31), ..plain() },
        Request { minimal: Some(true), ..of_level(Level::Medium) },
    ]);
    let puzzles = requests.iter().flat_map(|request| generate(classic(9), request, 20));
    assert_eq!(puzzles.map(|new| new.solution).collect::<HashSet<_>>().len(), 20 * requests.len());
}

#[test]
fn easy_and_medium_puzzles_have_the_clues_of_newspapers_under_every_symmetry() {
    for (level, clues) in [(Level::Easy, 36..=40), (Level::Medium, 30..=34)] {
        for (symmetry, minimal) in Symmetry::ALL.into_iter().zip([None, Some(false)].into_iter().cycle()) {
            for new in generate(classic(9), &Request { symmetry, minimal, ..of_level(level) }, 3) {
                assert!(clues.contains(&new.puzzle.clues()), "{}", new.puzzle);
                assert_eq!(classic(9).level(&new.puzzle), Ok(level));
            }
        }
    }
    let chosen = Request { clues: Some(28..=28), ..of_level(Level::Easy) };
    assert_eq!(generate(classic(9), &chosen, 1)[0].puzzle.clues(), 28);
}

#[test]
fn easy_puzzles_have_clues_to_spare_at_other_sizes_and_in_variants() {
    for (variant, size) in variants().into_iter().chain([(Variant::default(), 12)]) {
        let clues = |request: &Request| -> usize {
            generate(solver(&variant, size), request, 1).iter().map(|new| new.puzzle.clues()).sum()
        };
        let easy = generate(solver(&variant, size), &of_level(Level::Easy), 1).remove(0);
        assert_eq!(solver(&variant, size).level(&easy.puzzle), Ok(Level::Easy));
        assert!(easy.puzzle.clues() > clues(&Request::default()), "{variant:?}");
    }
    for size in [6, 12] {
        let medium = generate(classic(size), &of_level(Level::Medium), 1).remove(0);
        assert_eq!(classic(size).level(&medium.puzzle), Ok(Level::Medium));
    }
}

/// The puzzles of a request, counted by trying every pattern of clues on every solved grid.
fn count_by_brute_force(variant: &Variant, request: &Request, grids: &[&Grid]) -> u64 {
    let orbits = request.symmetry.orbits(4);
    let (mut rater, mut count) = (solver(variant, 4), 0);
    for (grid, pattern) in grids.iter().flat_map(|&grid| (0..1 << orbits.len()).map(move |pattern| (grid, pattern))) {
        let puzzle = |pattern: usize| {
            let mut puzzle = grid.clone();
            let hidden = (0..orbits.len()).filter(|orbit| pattern >> orbit & 1 == 0);
            hidden.flat_map(|orbit| &orbits[orbit]).for_each(|&cell| puzzle.set(cell, 0));
            puzzle
        };
        let is_unique = |pattern: usize| oracle::count(variant, &puzzle(pattern), 2) == 1;
        let mut smaller = (0..orbits.len()).map(|orbit| pattern & !(1 << orbit)).filter(|&less| less != pattern);
        let fits = match &request.clues {
            Some(clues) => clues.contains(&puzzle(pattern).clues()) && is_unique(pattern),
            None => is_unique(pattern) && !smaller.any(is_unique),
        };
        let is_rated = |ratings: &std::ops::RangeInclusive<Rating>| {
            ratings.contains(&rater.rate(&puzzle(pattern)).unwrap().rating)
        };
        count += u64::from(fits && request.ratings.as_ref().is_none_or(is_rated));
    }
    count
}

#[test]
fn a_request_for_one_puzzle_more_than_there_are_is_refused_before_the_first() {
    let plain = Variant::default;
    let caged = Variant { constraints: vec![cage(3, &[0, 1]), cage(4, &[10])], ..plain() };
    let all: HashSet<_> = generate(classic(4), &Request::default(), 3000).into_iter().map(|new| new.solution).collect();
    assert_eq!(all.len(), 288);
    for variant in [plain(), Variant { diagonal: true, ..plain() }, caged] {
        let grids: Vec<_> = all.iter().filter(|grid| oracle::solves(&variant, grid, grid)).collect();
        for request in [
            Request { symmetry: Symmetry::Rotate180, ..Request::default() },
            Request { symmetry: Symmetry::Rotate90, clues: Some(12..=12), ..Request::default() },
            Request { symmetry: Symmetry::Mirror, minimal: Some(true), ..of_level(Level::Easy) },
        ] {
            let count = count_by_brute_force(&variant, &request, &grids);
            let ask = |count| Generator::new(solver(&variant, 4), &Request { count, ..request.clone() });
            assert!(ask(count).is_ok());
            let error = ask(count + 1).err().unwrap().to_string();
            assert!(error.contains(&format!(" {count} puzzles")), "{error}, but there are {count}");
        }
    }
    let error = Generator::new(classic(4), &Request { count: 100_000, ..Request::default() }).err();
    assert_eq!(error, Some(Error::Unmet("there are only 85632 puzzles of this kind".into())));
}

#[test]
fn rules_with_one_solution_have_one_minimal_puzzle() {
    let (killer, _) = Variant::from_toml(include_str!("../../../../examples/sudoku/killer.toml")).unwrap();
    let three = Request { count: 3, ..Request::default() };
    for minimal in [None, Some(false)] {
        let error = Generator::new(solver(&killer, 9), &Request { minimal, ..three.clone() }).err().unwrap();
        assert!(error.to_string().starts_with("there is only one puzzle of this kind: the rules have one solution"));
    }
    assert_eq!(generate(solver(&killer, 9), &Request { clues: Some(5..=5), ..three }, 3).len(), 3);

    // A stream that was given no count finds out when its attempts fail.
    let hasty = Request { patience: 30_000_000, ..Request::default() };
    assert!(error_of(solver(&killer, 9), &hasty).to_string().starts_with("there is only one puzzle"));
}

#[test]
fn an_easy_variant_may_need_more_than_minimal_clues() {
    let diagonal = solver(&Variant { diagonal: true, ..Variant::default() }, 9);
    let request = Request { minimal: Some(true), patience: 1_000_000, ..of_level(Level::Easy) };
    assert!(matches!(error_of(diagonal.clone(), &request), Error::UnmetIfMinimal(_)));
    let new = generate(diagonal.clone(), &Request { minimal: Some(false), ..request }, 1).remove(0);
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
