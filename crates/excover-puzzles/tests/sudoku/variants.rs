//! Other sizes and rules, and the exact cover problem that serves them all.

use excover::Engine;
use excover_puzzles::sudoku::{Alphabet, Rules};
use rand::Rng;

use super::*;

#[test]
fn every_variant_counts_as_brute_force_does() {
    let mut random = random(2);
    for (variant, size) in variants() {
        let mut solvers =
            [Engine::Auto, Engine::Links, Engine::Bits].map(|engine| solver(&variant, size).with_engine(engine));
        let cells = size * size;
        for new in
            generate(solver(&variant, size), &Request { clues: Some(cells - 1..=cells), ..Request::default() }, 8)
        {
            let mut puzzle = sample(&new.solution, random.random_range(cells / 4..cells / 3), &mut random);
            if random.random_ratio(1, 4) {
                puzzle.set(random.random_range(0..cells), 1);
            }
            let expected = oracle::count(&variant, &puzzle, 20);
            for solver in &mut solvers {
                assert_eq!(solver.count(&puzzle, Some(20)).unwrap(), expected.into(), "{variant:?} {puzzle}");
                let solution = solver.first_solution(&puzzle).unwrap();
                assert_eq!(solution.is_some_and(|solution| oracle::solves(&variant, &puzzle, &solution)), expected > 0);
            }
            if expected < 20 {
                let problem = solvers[0].rules().problem(&puzzle).unwrap();
                assert_eq!(excover::Solver::new(&problem).count().unwrap(), expected.into());
            }
        }
    }
}

#[test]
fn a_toml_file_gives_rules_and_givens() {
    let text = r#"
        box = "2x2"
        anti-king = true
        givens = """
            1 . | . .
            . . | . .
            . . | . .
            . . | . 4"""
        cages = [{ sum = 3, cells = "r1c1 R1C2" }, { sum = 7, cells = ["r4c3", "r4c4"] }]
    "#;
    let (variant, givens) = Variant::from_toml(text).unwrap();
    assert_eq!((variant.size, variant.anti_king, variant.diagonal), (Some(4), true, false));
    assert_eq!(variant.constraints, [cage(3, &[0, 1]), cage(7, &[14, 15])]);
    assert_eq!(givens.unwrap().grid.to_string(), "1..............4");
}

#[test]
fn senseless_rules_are_refused_with_the_reason() {
    for (text, reason) in [
        ("size = 7", "7x7 grid has no boxes"),
        ("size = 26", "from 4 to 25"),
        ("size = 9\nbox = '2x3'", "boxes of 2x3 don't fit"),
        ("\ndiagonals = true", "line 2: unknown field `diagonals`"),
        ("", "empty"),
        ("version = 2", "version 2"),
        ("regions = 'AABB AABB CCDD CCD'", "label 15 cells"),
        ("regions = 'AABB AABB CCDD CCDA'", "region `A` has 5 cells"),
        ("cages = [{ sum = 2, cells = 'r1c1 r1c2' }]", "between 3 and 17, never 2"),
        ("cages = [{ sum = 5, cells = 'r1c1 r1c10' }]", "`r1c10` is no cell"),
        (
            "cages = [{ sum = 1, cells = 'r1c1' }, { sum = 5, cells = 'r1c1 r2c1' }]",
            "cage 2: r1c1 is in a cage already",
        ),
        ("\n\nthermometers = ['r1c1-r2c3']", "line 3: thermometer 1: `r1c1-r2c3` runs along no row"),
        ("thermometers = ['r1c1', 'r1c2']", "thermometer 1: it has 1 cell,"),
        ("sandwiches = [{ sum = 5, cells = 'r1c1-r1c8' }]", "sandwich 1: it has 8 cells, and needs 9"),
        ("sandwiches = ['r1c1-r1c9']", "it needs a `sum`"),
        ("little-killers = [{ sum = 5, cells = 'r2c2 r3c3' }]", "from edge to edge"),
        ("white-dots = ['r1c1 r2c2']", "must share a side"),
        ("quadruples = [{ digits = [1, 10], cells = 'r1c1 r1c2 r2c1 r2c2' }]", "10 is no digit"),
        ("arrows = [{ total = 4, cells = 'r1c1 r1c2' }]", "unknown field `total`"),
        ("samurai = true\nodd = 'r1c10'", "r1c10 is in none of the grids"),
        ("samurai = true\nx-sums = [{ sum = 5, cells = 'r7c7-r7c15' }]", "would stand in another grid"),
        ("grids = 'r1c1 r5c5'", "grid 2 starts within a box"),
        ("grids = 'r1c1 r19c19'", "must fit in 25 rows"),
        ("size = 9\ngivens = '12345678'", "in `givens`, line 1"),
    ] {
        let error = Variant::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn digits_that_leave_a_line_no_way_clash() {
    let rules =
        Variant { constraints: vec![Constraint::new(Kind::Thermometer, 0..4)], ..Variant::default() }.rules(9).unwrap();
    let clashes = |start: &str| rules.clashes(&grid(&format!("{start:.<81}"))).unwrap();
    assert_eq!((clashes("3.5"), clashes("3.4")[0].cells()), (vec![], &[0, 2][..]));
    assert_eq!(clashes("3.4")[0].explain(&rules, Alphabet::Digits), "the thermometer from r1c1 to r1c4 can't be met");
}

#[test]
fn a_clash_names_the_rule_it_breaks() {
    let constraints = vec![cage(5, &[79, 80])];
    let rules: Rules =
        Variant { anti_knight: true, anti_king: true, constraints, ..Variant::default() }.rules(9).unwrap();
    let mut puzzle = Grid::empty(9).unwrap();
    [(2, 1), (13, 1), (29, 2), (39, 2), (80, 7)].into_iter().for_each(|(cell, digit)| puzzle.set(cell, digit));
    let clashes: Vec<_> =
        rules.clashes(&puzzle).unwrap().iter().map(|clash| clash.explain(&rules, Alphabet::Digits)).collect();
    assert_eq!(
        clashes,
        [
            "r1c3 and r2c5 both hold 1, a knight's move apart",
            "r4c3 and r5c4 both hold 2, a king's move apart",
            "the givens in the cage r9c8 r9c9 add up to 7, but its sum is 5",
        ]
    );
}
