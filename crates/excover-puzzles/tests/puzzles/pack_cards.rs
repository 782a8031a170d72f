//! Challenge cards.

use excover_puzzles::pack::cards::{self, CardError, Cards, Difficulty};
use excover_puzzles::pack::{Packing, Spec};
use excover_puzzles::{Puzzle, PuzzleSolver};

use crate::pack::{packing, preset};
use crate::{settings, total};

#[test]
fn a_card_has_one_solution_and_the_difficulty_that_was_asked_for() {
    let holes = packing("box = [4, 6]\nholes = 4\nset = 'tetrominoes'");
    let cases = [
        (preset("kanoodle"), Some(Difficulty::Easy)),
        (preset("kanoodle-pyramid"), Some(Difficulty::Medium)),
        (preset("hexiamonds"), Some(Difficulty::Hard)),
        (preset("soma"), None),
        (holes, None),
        (
            packing("box = [2, 5]\ntell_apart = true\n[pieces]\n'one, two' = { shape = '##', count = 4 }\nB = '##'"),
            None,
        ),
        (
            packing(
                "box = [2, 3]\ncolors = 'k'\n[pieces]\nA = { shape = '##', colors = 'kw' }\nB = { shape = '##', count = 2 }",
            ),
            None,
        ),
    ];
    for (puzzle, difficulty) in cases {
        let solver = PuzzleSolver::with_settings(puzzle.clone(), settings(|settings| settings.seed = 7));
        let mut generator = Cards::new(&solver, difficulty);
        let made = [generator.next_card().unwrap(), generator.next_card().unwrap()];
        assert_ne!(made[0].fixed, made[1].fixed);
        assert_eq!(Cards::new(&solver, difficulty).next_card().unwrap(), made[0]);
        for card in &made {
            assert!(difficulty.is_none_or(|wanted| wanted == card.difficulty));
            assert!(3 * card.given().pieces.len() <= 2 * card.pieces.len(), "{}", card.fixed);
            let challenge = Packing::new(Spec { fixed: Some(card.fixed.clone()), ..puzzle.spec().clone() }).unwrap();
            assert_eq!(challenge.check(&card.solution()), Ok(()));
            assert_eq!(total(challenge), 1, "{}", card.fixed);
        }
        assert_eq!(cards::svg(&puzzle, &made, false).unwrap().matches(" to place</text>").count(), 2);
    }
}

#[test]
fn forced_pieces_are_no_wrong_placements() {
    let solver = PuzzleSolver::new(packing("board = '###/##.'\npieces.P = '###/##.'"));
    let card = Cards::new(&solver, None).next_card().unwrap();
    assert_eq!((card.wrong_placements, card.given().pieces.len()), (0, 0));
}

#[test]
fn it_is_said_why_there_is_no_card() {
    let card =
        |toml: &str, difficulty| Cards::new(&PuzzleSolver::new(packing(toml)), difficulty).next_card().unwrap_err();
    assert!(matches!(card("box = [4, 5]\nset = 'tetrominoes'", None), CardError::NoSolution));
    let too_small = card("box = [2, 3]\npieces.L = { shape = '##/#.', count = 2 }", Some(Difficulty::Hard));
    assert!(too_small.to_string().ends_with("the hardest was easy"), "{too_small}");
}
