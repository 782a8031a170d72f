//! Packing files as people write them, and what is said of bad ones.

use excover_puzzles::Puzzle;
use excover_puzzles::pack::{Date, Packing, Preset, Spec};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::pack::packing;

#[test]
fn the_layout_of_a_picture_changes_nothing() {
    let with = |picture: &str| {
        packing(&format!("board = {picture}\nset = {{ name = 'dicubes', count = 'any' }}")).problem().clone()
    };
    let clean = with("'###/#.#|.##/###'");
    let typed = [
        "'''\n###\n#.#\n\n.##\n###\n'''",
        "'''\r\n###\r\n#.#\r\n\r\n\r\n.##\r\n###'''",
        "'''\n\n    ###  \n    #.#\n  \n    .##\n    ###\n\n  '''",
        "'''\n\t###/\n\t#.#|\n\t.##/\n\t###\n'''",
        "'# # # / # . # | . # # / # # #'",
        "'###./#.#|.##/###..'",
    ];
    for picture in typed {
        assert_eq!(with(picture), clean, "{picture}");
    }
}

#[test]
fn a_date_takes_its_month_and_day_off_the_board() {
    let with = |keys: &str| packing(&format!("{keys}\nset = {{ name = 'dominoes', count = 'any' }}")).problem().clone();
    let drawn = with("board = '#######/###.###/#######/#.#####'");
    assert_eq!(with("box = [4, 7]\ndate = '10-09'"), drawn);
    assert_eq!(with("box = [4, 7]\ndate = '2026-10-9'"), drawn);
}

#[test]
fn errors_point_at_their_cause() {
    let cases = [
        ("box = [2, 2]\npieces.a = '#x'", (2, 14), "`x` can't be in this picture"),
        ("\u{feff}board = '''\r\n##\r\n#é\r\n'''\r\nset = 'dominoes'", (3, 2), "`é` can't be"),
        ("board = '''\n ##\n##\n'''\nset = 'dominoes'", (2, 1), "may be a gap or mere layout"),
        ("board = '##//##'\nset = 'dominoes'", (1, 13), "nothing stands before"),
        ("board = '# #/# #'\nset = 'dihexes'", (1, 14), "off the grid"),
        ("board = '^^'\nset = 'diamonds'", (1, 11), "take turns"),
        ("board = '^v|^v'\nset = 'diamonds'", (1, 13), "only cubes have layers"),
        ("board = '^v'\npieces.a = '^v'", (1, 10), "grid = \"triangular\""),
        ("box = [2]\nset = 'dominoes'", (1, 7), "a box is [rows, columns]"),
        ("box = [2, -2]", (1, 11), "invalid value"),
        ("box = [9999999999, 9999999999, 0]\nset = 'dominoes'", (1, 7), "at most 100000 cells"),
        ("box = [300, 300]\nset = 'hexominoes'", (1, 1), "too large"),
        ("box = [2, 2]\nboard = '#'\nset = 'dominoes'", (2, 9), "not both"),
        ("set = 'dominoes'", (1, 1), "there is no board"),
        ("box = [2, 2]", (1, 1), "there are no pieces"),
        ("box = [2, 2]\nset = 'pentagons'", (2, 7), "unknown set `pentagons`"),
        ("box = [2, 2]\nset = ['dominoes', 'diamonds']", (2, 7), "another grid"),
        ("box = [2, 2]\nflip = false", (2, 1), "unknown field `flip`"),
        ("[pieces]\na = '#'\nbox = [2, 2]", (3, 7), "other keys go above [pieces]"),
        ("box = [2, 2]\npieces.a = '..'", (2, 12), "has no cells"),
        ("box = [2, 2]\npieces.a = { shape = '#', count = [3, 2] }", (2, 35), "a range goes up"),
        ("box = [2, 2]\npieces.a = { shape = '#', count = -1 }", (2, 35), "a count is a number"),
        ("box = [2, 2]\npieces.a = { shape = '#', count = 'all' }", (2, 35), "the only word"),
        ("box = [7, 7]\ndate = '02-30'", (2, 8), "a day of the year"),
        ("box = [3, 7]\ndate = '10-08'", (2, 8), "leaves row 4, column 1 open"),
        ("box = [7, 7]\ndate = '10-08'\nset = 'dihexes'", (2, 8), "only with a board of squares"),
        ("version = 2", (1, 11), "version 2"),
        ("box = [2, 3]\nset = 'trominoes'\nfixed = '.AAA'", (3, 13), "outside the board"),
        ("box = [2, 3]\nset = 'trominoes'\nfixed = '.AA'", (3, 11), "no piece can lie"),
        ("box = [2, 3]\nset = 'trominoes'\nfixed = 'LLL'", (3, 10), "the shape of `I`, not of `L`"),
        ("box = [2, 3]\nset = 'trominoes'\nfixed = 'AAA/BBB'", (3, 14), "fixed more often"),
        ("box = [2, 3]\nset = 'dihexes'\nfixed = 'A A'", (3, 9), "draw the whole board"),
    ];
    for (toml, place, message) in cases {
        let error = Packing::read(toml).unwrap_err();
        assert!(error.message.contains(message) && (error.line, error.column) == place, "{toml}\n{error}");
    }
}

#[test]
fn a_spec_reads_back_from_its_file() {
    let odd = "board = '#?'\nset = ['dominoes', { name = 'trominoes', count = [2, 'ANY'] }]\npieces.'a \"b' = '#'";
    for spec in Preset::ALL.iter().map(|preset| preset.spec(Date::default())).chain([Spec::read(odd).unwrap()]) {
        assert_eq!(Spec::read(&spec.to_toml()), Ok(Spec { version: Some(1), ..spec }));
    }
}

#[test]
fn any_names_can_be_exported() {
    let puzzle =
        packing("box = [1, 15]\n[pieces]\nr1c1 = '#'\n'a b' = '##'\n'a:b' = '###'\n'' = '####'\n'#|' = '#####'");
    let mut text = Vec::new();
    excover::format::write_dlx(puzzle.problem(), &mut text).unwrap();
    let problem: excover::Problem = String::from_utf8(text).unwrap().parse().unwrap();
    assert_eq!(excover::Solver::new(&problem).count(), Ok(120u32.into()));
}

#[test]
fn random_pictures_never_panic() {
    let (mut rng, mut accepted) = (ChaCha8Rng::seed_from_u64(1), 0);
    let signs: Vec<char> = "##########...?? ^v//|\n\nAé\t".chars().collect();
    for _ in 0..6000 {
        let mut picture =
            || (0..rng.random_range(0..7)).map(|_| signs[rng.random_range(0..signs.len())]).collect::<String>();
        let (board, piece, fixed) = (picture(), picture(), picture());
        let grid = ["square", "hex", "triangular"][rng.random_range(0..3)];
        let fixed = if rng.random_bool(0.3) { format!("fixed = '''{fixed}'''") } else { String::new() };
        match Packing::read(&format!("grid = '{grid}'\nboard = '''{board}'''\n{fixed}\npieces.a = '''{piece}'''")) {
            Ok(puzzle) => accepted += usize::from(crate::counts(puzzle).1 > 0),
            Err(error) => assert!(error.source_line.get(error.span).is_some()),
        }
    }
    assert!(accepted > 10);
}
