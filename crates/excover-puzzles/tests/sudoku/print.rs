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

#[cfg(feature = "pdf")]
#[test]
fn a_booklet_embeds_its_fonts_and_starts_a_page_for_each_level_and_each_kind() {
    let (rules, other) =
        (Rules::classic(9).unwrap(), Variant { anti_king: true, ..Variant::default() }.rules(9).unwrap());
    let of = |rules, level| Exhibit { level: Some(level), ..exhibit(rules, false) };
    let exhibits = [of(&rules, Level::Easy), of(&rules, Level::Hard), of(&other, Level::Hard)];
    let pdf = |page_per_level| {
        let (title, paper) = (Some("Судоку سودوكو".into()), "6x9".parse().unwrap());
        let pdf = print::Booklet { title, paper, page_per_level, ..Default::default() }.pdf(&exhibits).unwrap();
        String::from_utf8_lossy(&pdf).into_owned()
    };
    assert_eq!([false, true].map(|by_level| pdf(by_level).matches("/MediaBox [0 0 432 648]").count()), [2, 3]);
    assert_eq!(
        ["/Type0", "/FontFile2", "/ToUnicode", "/Type1"].map(|key| pdf(true).matches(key).count()),
        [2, 2, 2, 0]
    );
    let error = print::Booklet { font: Some(b"no font".into()), ..Default::default() }.check().unwrap_err();
    assert!(error.to_string().contains("no TrueType or OpenType file"));
}

#[cfg(feature = "pdf")]
#[test]
fn paper_has_a_name_or_a_unit() {
    for text in ["6x9", "6x9in", "6 x 9\"", "152,4mm x 22.86cm", "432X648pt"] {
        let paper: print::Paper = text.parse().unwrap();
        assert_eq!((paper.width.round(), paper.height.round()), (432.0, 648.0), "{text}");
    }
    assert!(["15x21", "b5", "x9in", "-6x9in", "nanxinfmm"].iter().all(|text| text.parse::<print::Paper>().is_err()));
}
