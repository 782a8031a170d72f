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
fn a_labelled_calendar_opens_its_month_day_and_weekday() {
    let open = |labels: &str, keys: &str, date: &str| -> Result<Vec<String>, String> {
        let days: Vec<String> = (1..=31).map(|day| day.to_string()).collect();
        let spec = Spec::read(&format!("labels = '{labels} / {}'\n{keys}\nset = 'dominoes'", days.join(" "))).unwrap();
        let spec = spec.on_date(Some(date.parse().unwrap()), || unreachable!()).map_err(|error| error.0)?;
        let labels = Packing::new(spec).map_err(|error| error.message)?.layout().labels;
        Ok(labels.into_iter().filter(|label| label.open).map(|label| label.text).collect())
    };
    let english = "JAN feb March Apr. May Jun Jul Aug Sept Oct Nov Dec";
    assert_eq!(open(english, "", "09-03").unwrap(), ["Sept", "3"]);
    let week = format!("{english} / . Su Mo Tues We Thu Fri Saturday #");
    assert_eq!(open(&week, "", "2028-02-29").unwrap(), ["feb", "Tues", "29"]);
    assert!(open(&week, "", "02-29").unwrap_err().contains("give the year too, as in 2032-02-29"));
    assert!(open(&week, "", "2027-02-29").unwrap_err().contains("no 29 February"));
    let german = "Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez / Mo Di Mi Do Fr Sa So";
    let months = "months = ['Jan', 'Feb', 'Mär', 'Apr', 'Mai', 'Jun', 'Jul', 'Aug', 'Sep', 'Okt', 'Nov', 'Dez']";
    assert!(open(german, months, "2030-03-31").unwrap_err().contains("`weekdays`"));
    let both = format!("{months}\nweekdays = ['Mo', 'Di', 'Mi', 'Do', 'Fr', 'Sa', 'So']");
    assert_eq!(open(german, &both, "2030-03-31").unwrap(), ["Mär", "So", "31"]);
    assert!(
        open(&format!("{english} / lun ter mer jeu ven sam dim"), "", "2030-03-31")
            .unwrap_err()
            .contains("seven labels")
    );
    assert!(open("you may", "", "01-01").unwrap_err().contains("only a calendar"));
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
        ("board = '^v|^v'\nset = 'diamonds'", (1, 13), "have only one"),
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
        ("box = [7, 7]\ndate = '10-08'\nset = 'dihexes'", (2, 8), "needs `labels`"),
        ("box = [2, 2]\nwrap = 'both'", (2, 8), "wraps round its"),
        ("box = [2, 2]\nwrap = 'rows'\nset = 'dihexes'", (2, 8), "only a board of squares or cubes"),
        ("box = [2, 2]\nholes = [2, 1]", (2, 9), "a range goes up"),
        ("box = [2, 2]\ncolors = 'abc'", (2, 13), "outside the board"),
        ("box = [2, 2]\npieces.a = { shape = '#', colors = '.r' }", (2, 38), "outside the piece"),
        ("box = [2, 2]\nmatches = { red = 'r' }", (2, 19), "one letter"),
        ("box = [2, 2]\ngoal = 'least cost'\npieces.a = '#'", (3, 12), "has no `cost`"),
        ("box = [2, 2]\nmatches.K = 'w'\nset = 'dominoes'", (2, 13), "no piece has the colour `K`"),
        ("box = [2, 2]\n[pieces]\nwrap = 'rows'", (3, 9), "move it above [pieces]"),
        ("box = [1, 2]\nset = 'dominoes'\nfixed = \"aa\\na: Z\"", (3, 9), "names `Z`"),
        ("grid = 'rhombic'\nboard = '#'", (2, 10), "off the grid"),
        ("box = [2, 2]\nlabels = 'a b/c'", (2, 15), "1 labels for 2 cells"),
        ("labels = 'a b'\nopen = 'c'", (2, 8), "no cell has the label `c`"),
        ("labels = 'Jan Feb Mär 1'\ndate = '01-01'", (1, 10), "no label is March"),
        ("box = [1, 2]\nfixed = 'aa'\npieces.a = { shape = '##', colors = 'rb' }", (2, 10), "in several ways"),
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
    let rich = "box = [2, 2]\nwrap = ['Rows', 'column']\nholes = 'any'\ncolours = 'rb'\nmatches = { r = 'rb' }\nopen = [1, 'x']\n\
                date = 2030-01-02\ngoal = 'fewest pieces'\ntell_apart = true\nset = { name = 'dominoes', cost = 3, flips = false }\n\
                pieces.a = { shape = '#', cost = 0.1, rotations = false, colors = 'r' }";
    let presets = Preset::ALL.iter().map(|preset| preset.spec(Date::default()));
    for spec in presets.chain([odd, rich].map(|toml| Spec::read(toml).unwrap())) {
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
        let grid = ["square", "hex", "triangular", "prisms", "spheres", "tetra-octa"][rng.random_range(0..6)];
        let key = ["fixed", "colors", "labels", "wrap = 'columns'\nfixed"][rng.random_range(0..4)];
        let fixed = if rng.random_bool(0.3) { format!("{key} = '''{fixed}'''") } else { String::new() };
        match Packing::read(&format!("grid = '{grid}'\nboard = '''{board}'''\n{fixed}\npieces.a = '''{piece}'''")) {
            Ok(puzzle) => accepted += usize::from(crate::counts(puzzle).1 > 0),
            Err(error) => assert!(error.source_line.get(error.span).is_some()),
        }
    }
    assert!(accepted > 10);
}
