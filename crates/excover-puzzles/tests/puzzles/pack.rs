//! Packings with published counts, the reasons for having none, and checking.

use excover_puzzles::pack::{Date, Packed, Packing, Preset, Spec};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};

use crate::{count, counts, listed, total};

pub fn packing(toml: &str) -> Packing {
    Packing::read(toml).unwrap()
}

pub fn preset(name: &str) -> Packing {
    Packing::new(Preset::named(name).unwrap().spec(Date::default())).unwrap()
}

fn distinct_pentominoes(size: &str) -> u64 {
    count(&mut PuzzleSolver::new(packing(&format!("box = {size}\nset = 'pentominoes'"))), Which::Distinct)
}

fn calendar(date: Date) -> u64 {
    total(Packing::new(Preset::CALENDAR.spec(date)).unwrap())
}

fn why_none(toml: &str) -> String {
    let mut solver = PuzzleSolver::new(packing(toml));
    assert_eq!(count(&mut solver, Which::All), 0);
    assert_eq!(solver.first(), Ok(None));
    solver.why_none().unwrap()
}

#[test]
fn flat_pentominoes_have_their_published_counts() {
    assert_eq!(["[6, 10]", "[5, 12]", "[4, 15]", "[3, 20]"].map(distinct_pentominoes), [2339, 1010, 368, 2]);
    assert_eq!(counts(preset("scott")), (520, 65));
}

#[test]
fn the_thinnest_solid_pentomino_box_has_its_published_count() {
    assert_eq!(distinct_pentominoes("[2, 3, 10]"), 12);
}

#[test]
#[ignore = "slow"]
fn solid_pentominoes_have_their_published_counts() {
    assert_eq!(["[3, 4, 5]", "[2, 5, 6]"].map(distinct_pentominoes), [3940, 264]);
}

#[test]
#[ignore = "slow"]
fn kanoodle_has_its_published_total() {
    assert_eq!(total(preset("kanoodle")), 371_020);
}

#[test]
#[ignore = "slow"]
fn the_calendar_has_its_published_total_over_the_year() {
    let dates: Vec<Date> = (1..=12).flat_map(|month| (1..=31).filter_map(move |day| Date::new(month, day))).collect();
    assert_eq!((dates.len(), dates.into_iter().map(calendar).sum::<u64>()), (366, 24_405));
}

#[test]
fn the_calendar_leaves_its_date_open() {
    assert_eq!(["01-25", "10-6", "2027-10-06"].map(|date| calendar(date.parse().unwrap())), [216, 7, 7]);
    for bad in ["02-30", "13-01", "00-10", "10/06", "06-10-27", ""] {
        assert!(bad.parse::<Date>().is_err(), "{bad}");
    }
}

#[test]
fn hexiamonds_have_their_published_count() {
    assert_eq!(counts(preset("hexiamonds")), (624, 156));
}

#[test]
fn mirror_twins_swap_in_soma() {
    assert_eq!(counts(preset("soma")), (11_520, 240));
    assert_eq!(listed(&PuzzleSolver::new(preset("soma")), Which::Distinct).len(), 240);
}

#[test]
fn every_preset_has_a_solution() {
    for known in Preset::ALL {
        assert!(PuzzleSolver::new(preset(known.name)).first().unwrap().is_some(), "{}", known.name);
    }
}

#[test]
fn classes_are_not_the_total_divided() {
    // OEIS A004003 and A224239.
    for (side, expected) in [(2, (2, 1)), (4, (36, 9)), (6, (6728, 930))] {
        for count in ["'any'", &(side * side / 2).to_string(), "[1, 50]"] {
            let toml = format!("box = [{side}, {side}]\nset = {{ name = 'dominoes', count = {count} }}");
            assert_eq!(counts(packing(&toml)), expected);
        }
    }
}

#[test]
fn a_first_class_comes_at_once_from_countless_solutions() {
    let solver = PuzzleSolver::new(packing("box = [20, 20]\nset = { name = 'dominoes', count = 'any' }"));
    assert_eq!(solver.solutions(Which::Distinct).take(100).map(Result::unwrap).count(), 100);
}

#[test]
fn pieces_of_one_shape_are_not_told_apart() {
    assert_eq!(counts(packing("box = [2, 3]\n[pieces]\na = '##'\nb = '#/#'\nc = '#|#'")), (3, 2));
}

#[test]
fn sets_have_all_their_pieces() {
    let sizes = [
        ("tetrominoes", 5),
        ("Hexominoes", 35),
        ("heptominoes", 108),
        ("one-sided pentominoes", 18),
        ("pentacubes", 29),
        ("pentahexes", 22),
        ("heptiamonds", 24),
        ("one-sided hexiamonds", 19),
    ];
    for (name, pieces) in sizes {
        let problem = packing(&format!("box = [0, 0]\nflips = false\nset = '{name}'")).problem().clone();
        assert_eq!(problem.item_count(), pieces + 1, "{name}");
    }
}

#[test]
fn the_plain_problem_has_every_placement_and_the_search_fewer() {
    let pentominoes = preset("pentominoes");
    assert_eq!((pentominoes.problem().item_count(), pentominoes.problem().option_count()), (72, 2056));
    let dead: Vec<String> =
        pentominoes.dead_options().iter().map(|&option| pentominoes.problem().describe(option).to_string()).collect();
    assert!(dead.contains(&"X r1c2 r2c1 r2c2 r2c3 r3c2".into()));
}

#[test]
fn the_text_of_a_solution_fixes_it() {
    let many = packing("box = [12, 14]\nset = { name = 'dominoes', count = 'any' }");
    for original in ["soma", "scott", "hexiamonds", "tetrahexes"].map(preset).into_iter().chain([many]) {
        let first = PuzzleSolver::new(original.clone()).first().unwrap().unwrap().solution;
        let text = original.draw(&first).text();
        let fixed = Packing::new(Spec { fixed: Some(text.clone()), ..original.spec().clone() }).expect(&text);
        assert_eq!(fixed.start().pieces.len(), first.pieces.len());
        assert_eq!(counts(fixed), (1, 1));
    }
}

#[test]
fn a_fixed_piece_keeps_its_name_beside_others_of_its_shape() {
    let puzzle = packing("box = [2, 3]\nfixed = 'LL/L'\npieces.L = '##/#.'\npieces.J = '##/#.'");
    let first = PuzzleSolver::new(puzzle.clone()).first().unwrap().unwrap().solution;
    assert_eq!(puzzle.draw(&first).text(), "LLJ\nLJJ\n");
}

#[test]
fn plain_reasons_are_given() {
    let any_dominoes = "set = { name = 'dominoes', count = 'any' }";
    let cases = [
        (format!("board = '...'\n{any_dominoes}"), "the board is empty"),
        ("box = [8, 8]\nset = 'pentominoes'".into(), "the areas differ: the board has 64 cells and the pieces have 60"),
        (
            format!("box = [99, 99]\n{any_dominoes}"),
            "the areas differ: no choice of pieces adds up to the board's 9801 cells",
        ),
        ("box = [2, 30]\nset = 'pentominoes'".into(), "the piece `F` fits nowhere"),
        (format!("board = '###./...#'\n{any_dominoes}"), "no piece can cover the cell at row 2, column 4"),
        (format!("board = '###.###'\n{any_dominoes}"), "region of 3 cells at row 1, column 1"),
        (
            format!("board = '.###/####/####/###.'\n{any_dominoes}"),
            "chessboard parity: the board has 6 black and 8 white",
        ),
        ("box = [4, 5]\nset = 'tetrominoes'".into(), "chessboard parity"),
        ("box = [10, 10]\npieces.T = { shape = '###/.#.', count = 'any' }".into(), "chessboard parity"),
        (
            "box = [6, 6]\npieces.I = { shape = '####', count = 'any' }".into(),
            "with the cells numbered as below, no placement adds up to more than 0, but a solution would add up to at least",
        ),
        (
            "box = [6, 6]\npieces.L = { shape = '###/#..', count = 'any' }".into(),
            "with the cells numbered as below, every placement adds up to a multiple of 4, but a solution would add up to",
        ),
        (
            "board = '.##/##.'\nflips = false\npieces.Z = '##./.##'".into(),
            "fits nowhere; it is solvable with flips = true",
        ),
    ];
    for (toml, reason) in cases {
        let why = why_none(&toml);
        assert!(why.contains(reason), "{why}");
    }
}

#[test]
fn flips_are_only_advised_if_they_help() {
    assert!(!why_none("box = [4, 5]\nflips = false\nset = 'tetrominoes'").contains("flips"));
}

#[test]
fn a_spoilt_solution_is_refused() {
    let puzzle = packing(
        "box = [2, 4]\nfixed = 'x/x'\npieces.d = { shape = '##', count = [2, 3] }\npieces.o = { shape = '##/##', count = [0, 1] }",
    );
    let refusal = |pieces: &[(&str, &[[usize; 2]])]| {
        let placed = |&(name, cells): &(&str, &[[usize; 2]])| excover_puzzles::pack::Placed {
            colors: None,
            name: name.into(),
            cells: cells.iter().map(|&[row, column]| [1, row, column]).collect(),
            fixed: false,
        };
        puzzle
            .check(&Packed { pieces: pieces.iter().map(placed).collect() })
            .err()
            .map(|invalid| invalid.0)
            .unwrap_or_default()
    };
    let [one, two, three, four] = [1, 2, 3, 4].map(|column| [[1, column], [2, column]]);
    let square = [three, four].concat();
    assert_eq!(refusal(&[("d", &one), ("d", &two), ("o", &square)]), "");
    assert!(refusal(&[("d", &one), ("o", &square)]).contains("is empty"));
    assert!(refusal(&[("d", &one), ("d", &one)]).contains("covered twice"));
    assert!(refusal(&[("d", &[[1, 4], [1, 5]])]).contains("leaves the board"));
    assert!(refusal(&[("d", &one), ("d", &two), ("d", &square)]).contains("can't lie"));
    assert!(refusal(&[("d", &one), ("d", &two), ("d", &three), ("d", &four)]).contains("used 4 times"));
    assert!(refusal(&[("d", &[[1, 1], [1, 2]]), ("d", &[[2, 1], [2, 2]]), ("o", &square)]).contains("has moved"));
}
