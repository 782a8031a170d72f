//! Drawings.

use excover_puzzles::sudoku::print::{self, Exhibit};
use excover_puzzles::sudoku::{Alphabet, Level, Rules};

use super::*;

fn exhibit(rules: &Rules, solved: bool) -> Exhibit<'_> {
    let puzzle = grid(AI_ESCARGOT);
    let solution = solved.then(|| classic(9).unique_solution(&puzzle).unwrap());
    Exhibit { rules, puzzle, solution, level: Some(Level::Extreme), alphabet: Alphabet::Digits }
}

#[test]
fn text_has_lines_round_the_boxes() {
    let drawn =
        print::draw(&Rules::classic(4).unwrap(), &grid("1.....2..3.....4"), Alphabet::Digits, |_, symbol| symbol);
    let lines = [
        "┌─────┬─────┐",
        "│ 1 . │ . . │",
        "│ . . │ 2 . │",
        "├─────┼─────┤",
        "│ . 3 │ . . │",
        "│ . . │ . 4 │",
        "└─────┴─────┘",
    ];
    assert_eq!(drawn.unwrap().lines().collect::<Vec<_>>(), lines);
}

#[test]
fn svg_has_every_digit_and_keeps_a_title_as_text() {
    let rules = Rules::classic(9).unwrap();
    let digits =
        |solved| print::svg(&[exhibit(&rules, solved)], None).unwrap().matches("text-anchor=\"middle\"").count();
    assert_eq!([false, true].map(digits), [23, 81]);
    let svg = print::svg(&[exhibit(&rules, false)], Some("<script>&\u{1}数独")).unwrap();
    assert!(svg.contains(">&lt;script&gt;&amp; 数独</text>") && svg.contains(">EXTREME<"));
}

#[test]
fn a_large_puzzle_names_its_symbols() {
    for (size, alphabet, symbols) in [
        (10, Alphabet::Digits, "1 to 9 and A"),
        (16, Alphabet::FromZero, "0 to 9 and A to F"),
        (16, Alphabet::Letters, "A to P"),
        (25, Alphabet::Numbers, "1 to 25"),
    ] {
        let (rules, puzzle) = (&Rules::classic(size).unwrap(), Grid::empty(size).unwrap());
        let svg = print::svg(&[Exhibit { rules, puzzle, solution: None, level: None, alphabet }], None).unwrap();
        assert!(svg.contains(&format!(">Fill every row, column and box with {symbols}, once each.<")), "{symbols}");
    }
}

#[cfg(feature = "pdf")]
#[test]
fn a_booklet_has_its_answers_at_the_back() {
    let rules = Rules::classic(9).unwrap();
    let pages = |count: usize, per_page, solved| {
        let pdf = print::Booklet { per_page, ..Default::default() }.pdf(&vec![exhibit(&rules, solved); count]).unwrap();
        String::from_utf8_lossy(&pdf).matches("/MediaBox").count()
    };
    assert_eq!([pages(13, None, true), pages(13, Some(4), true), pages(13, Some(4), false)], [3 + 2, 4 + 2, 4]);
    let titled =
        |title: &str| print::Booklet { title: Some(title.into()), ..Default::default() }.pdf(&[exhibit(&rules, true)]);
    assert!(titled("Rätsel (n° 1) \\").is_ok());
    assert!(titled("数独").unwrap_err().to_string().contains("font has no `数`"));
}
