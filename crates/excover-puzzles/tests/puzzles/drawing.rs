//! Text and SVG.

use excover_puzzles::draw::{Drawing, Sheet};
use excover_puzzles::insanity::Insanity;
use excover_puzzles::matching::Matching;
use excover_puzzles::{Puzzle, PuzzleSolver};

use crate::pack::{packing, preset};

fn first(puzzle: impl Puzzle) -> Drawing {
    let solver = PuzzleSolver::new(puzzle);
    solver.puzzle().draw(&solver.first().unwrap().unwrap().solution)
}

#[test]
fn text_shows_holes_gaps_and_layers() {
    assert_eq!(first(packing("board = '###/#.?'\npieces.L = '###/#..'")).text(), "LLL\nL.?\n");
    assert_eq!(first(packing("board = '##/#.|#./..'\npieces.P = '##/#.|#./..'")).text(), "PP   P.\nP.   ..\n");
    assert_eq!(first(packing("grid = 'hex'\nboard = ' # #/#'\npieces.C = '# #/   #'")).text(), " C C\nC\n");
}

#[test]
fn every_grid_is_coloured() {
    for name in ["scott", "soma", "hexiamonds", "tetrahexes"] {
        let drawing = first(preset(name));
        assert!(drawing.colored_text().contains("\x1b[38;5;") && !drawing.text().contains('\x1b'));
        assert_eq!(drawing.colored_text().lines().count(), drawing.text().lines().count());
    }
}

#[test]
fn a_sheet_has_each_picture_with_each_piece_labelled() {
    let mut sheet = Sheet::new();
    (0..5).for_each(|_| sheet.add(&first(preset("scott"))));
    let svg = sheet.svg();
    assert_eq!(
        (svg.matches("<g ").count(), svg.matches(">W</text>").count(), svg.matches("<text").count()),
        (5, 5, 65)
    );
}

#[test]
fn names_stay_text() {
    let name = "<b>&\x1b[2J";
    let graph = first(Matching::new([(name, "x", None)]).unwrap());
    for drawing in [graph, first(Insanity::new(&[[name; 6]]).unwrap())] {
        let svg = drawing.svg();
        assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>") && !svg.contains('\x1b'));
        assert!(!drawing.text().contains('\x1b') && !drawing.colored_text().contains("\x1b[2J"));
    }
}
