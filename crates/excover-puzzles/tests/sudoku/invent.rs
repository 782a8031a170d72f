//! New cages and regions, patterns, techniques on request, and books.

use std::collections::BTreeSet;

use excover::Engine;
use excover_puzzles::sudoku::{Book, Error, Level, Technique, canonical};

use super::*;

fn make(variant: &Variant, request: &Request, count: usize) -> Vec<Generated> {
    generate(Solver::new(request.starting_rules(variant).unwrap()), request, count)
}

/// Whether the cells hang together by their sides.
fn is_connected(cells: &[usize], size: usize) -> bool {
    let touch = |a: usize, b: usize| (a / size).abs_diff(b / size) + (a % size).abs_diff(b % size) == 1;
    let mut reached = vec![cells[0]];
    while let Some(&next) =
        cells.iter().find(|&&cell| !reached.contains(&cell) && reached.iter().any(|&own| touch(own, cell)))
    {
        reached.push(next);
    }
    reached.len() == cells.len()
}

#[test]
fn new_killers_and_jigsaws_have_one_solution_and_connected_parts() {
    for (size, killer, jigsaw) in
        [(9, true, false), (9, false, true), (6, true, true), (7, false, true), (4, true, false)]
    {
        let (variant, request) =
            (Variant { size: Some(size), ..Variant::default() }, Request { killer, jigsaw, ..Request::default() });
        let puzzles = make(&variant, &request, 3);
        assert_eq!(
            puzzles,
            generate(Solver::new(request.starting_rules(&variant).unwrap()).with_threads(3), &request, 3)
        );
        for new in puzzles {
            let own = new.variant.unwrap();
            let mut by_cover = solver(&own, size).with_engine(Engine::Links);
            assert_eq!(by_cover.unique_solution(&new.puzzle).as_ref(), Ok(&new.solution));
            assert!(own.is_solved_by(&new.solution));
            assert_eq!((new.puzzle.clues() == 0, own.regions.is_some()), (killer, jigsaw));
            assert_eq!(
                own.constraints.iter().map(|cage| cage.cells.len()).sum::<usize>(),
                if killer { size * size } else { 0 }
            );
            let regions = by_cover.rules().houses()[..size].iter().map(|&house| by_cover.rules().cells_of(house));
            assert!(
                regions
                    .chain(own.constraints.iter().map(|cage| &cage.cells[..]))
                    .all(|cells| is_connected(cells, size))
            );
        }
    }
}

#[test]
fn a_pattern_gets_digits() {
    let pattern = Request::parse_pattern(&"xx..x..xx\nx...x...x\n...x.x...\n".repeat(3)).unwrap();
    for new in make(&Variant::default(), &Request { pattern: Some(pattern.clone()), ..Request::default() }, 2) {
        assert!(new.puzzle.cells().iter().map(|&digit| digit != 0).eq(pattern.iter().copied()));
        assert_eq!(oracle::count(&Variant::default(), &new.puzzle, 2), 1);
    }
    assert_eq!(
        Request::parse_pattern("# a comment\n#..#\n....\n.##.\n...."),
        Request::parse_pattern("# . . #\n. . . .\n. # # .\n. . . .")
    );
    let few = Request {
        pattern: Some(Request::parse_pattern(&format!("{}{}", "x".repeat(16), ".".repeat(65))).unwrap()),
        ..Request::default()
    };
    assert!(Generator::new(classic(9), &few).err().unwrap().to_string().contains("at least 17 clues"));
}

#[test]
fn a_technique_that_is_asked_for_is_the_hardest() {
    for name in ["x-wing", "Naked Triple", "xy_wing"] {
        let technique: Technique = name.parse().unwrap();
        let new = make(&Variant::default(), &Request { needs: Some(technique), ..Request::default() }, 1).remove(0);
        assert_eq!(classic(9).rate(&new.puzzle).unwrap().techniques.into_keys().last(), Some(technique));
    }
    let too_easy =
        Request { needs: Some(Technique::XWing), ratings: Some(Level::Easy.ratings()), ..Request::default() };
    assert!(Generator::new(classic(9), &too_easy).err().unwrap().to_string().contains("at least 3.2"));
}

#[test]
fn a_book_is_graded_and_has_no_two_alike() {
    let book = |sections: &[&str]| {
        Book { sections: sections.iter().map(|text| text.parse().unwrap()).collect(), ..Book::default() }
            .compose(&classic(9))
    };
    let puzzles =
        book(&["10 easy 4x4", "3:medium", "3:medium", "Hard Killer 2", "1=easy+killer", "1 hard jigsaw diagonal 6x6"])
            .unwrap();
    let levels: Vec<_> =
        puzzles.iter().map(|new| Solver::new(new.rules.clone()).rate(&new.puzzle).unwrap().rating.level()).collect();
    assert_eq!(
        levels,
        [&[Level::Easy; 10][..], &[Level::Medium; 6], &[Level::Hard, Level::Hard, Level::Easy, Level::Hard]].concat()
    );
    assert_eq!(puzzles.iter().map(|new| &new.solution).collect::<BTreeSet<_>>().len(), 20);
    assert_eq!(
        puzzles.iter().filter_map(|new| canonical(&new.rules, &new.puzzle).ok()).collect::<BTreeSet<_>>().len(),
        16
    );
    // Of the 288 solved grids of 4x4, 48 have both diagonals.
    assert!(matches!(book(&["49 4x4 diagonal"]), Err(Error::Unmet(why)) if why.starts_with("section 1")));
    assert!(
        ["easy", "2 3 easy", "2 eazy"].iter().all(|text| text.parse::<excover_puzzles::sudoku::Section>().is_err())
    );
}
