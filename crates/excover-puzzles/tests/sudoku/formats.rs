//! Puzzles that come with their rules: links, killers, pencil marks and samurai.

use excover_puzzles::sudoku::{Alphabet, Entry, Reader, print};
use serde_json::{Value, json};

use super::*;

fn read(text: &str) -> Entry {
    Reader::new(text.as_bytes()).only().unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn refusal(text: &str) -> String {
    Reader::new(text.as_bytes()).find_map(Result::err).unwrap_or_else(|| panic!("accepted:\n{text}")).to_string()
}

/// A 4x4 puzzle of f-puzzles, with one given and further keys.
fn file(keys: Value) -> Value {
    let mut file = json!({"size": 4, "grid": vec![vec![json!({}); 4]; 4]});
    file["grid"][0][0] = json!({"value": 1, "given": true});
    keys.as_object().unwrap().iter().for_each(|(key, value)| file[key] = value.clone());
    file
}

fn link(file: &Value) -> String {
    format!("https://f-puzzles.com/?load={}", lz_str::compress_to_base64(file.to_string().as_str()))
}

fn own(keys: Value) -> Variant {
    (*read(&link(&file(keys))).variant.unwrap()).clone()
}

#[test]
fn a_link_is_read_however_it_was_passed_on() {
    let file = file(json!({"title": "Ünï 数独 🧩 ".repeat(30), "thermometer": [{"lines": [["R1C1", "R2C2"]]}]}));
    let (link, expected) = (link(&file), read(&file.to_string()));
    let packed = link.split_once("load=").unwrap().1;
    assert!(packed.contains('+') && packed.contains('/'));
    assert_eq!(expected.variant.as_ref().unwrap().constraints, [Constraint::new(Kind::Thermometer, [0, 5])]);
    for text in [
        link.clone(),
        packed.into(),
        format!("https://sudokupad.app/fpuzzles{packed}"),
        format!("https://sudokupad.app/fpuz{}?setting-nogrid=1", packed.replace('+', "%2B").replace('/', "%2F")),
        format!("https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{}", packed.replace('+', " ")),
        format!("\u{feff}7,\"{link}\",hard\r\n"),
        format!("[a puzzle]({link})"),
        format!("[\"{link}\"]"),
        format!("{file:#}"),
        format!("{:#}", json!([file])),
    ] {
        assert_eq!(read(&text), expected, "{text}");
    }
    assert!(refusal(&link[..link.len() - 20]).contains("cut short"));
    assert!(refusal("https://sudokupad.app/abc123xyz").contains("export an f-puzzles link"));
    assert!(link.parse::<Grid>().unwrap_err().to_string().contains("its own rules"));
}

#[test]
fn a_link_that_unpacks_to_too_much_is_refused() {
    assert!(refusal(&link(&file(json!({"title": "a".repeat(9 << 20)})))).contains("more than 8 MB"));
}

#[test]
fn an_unknown_rule_is_refused_by_name() {
    for (keys, name) in [
        (json!({"lockout": [{"lines": [["R1C1", "R1C2"]]}]}), "`lockout`"),
        (json!({"antiqueen": true}), "`antiqueen`"),
        (json!({"metadata": {"title": "t", "norowcol": true}}), "`metadata.norowcol`"),
        (json!({"killercage": [{"cells": ["R1C1"], "unique": false}]}), "`unique: false`"),
        (json!({"xv": [{"cells": ["R1C1", "R1C2"], "value": 5}]}), "neither X nor V"),
        (json!({"negative": ["thermometer"]}), "`negative thermometer`"),
        (json!({"xv": [{"cells": ["R1C1", "R1C2"], "value": "XV"}]}), "neither X nor V"),
        (json!({"killercage": [{"cells": ["R1C1", "R1C5"]}]}), "`killercage` 1: \"R1C5\" is no cell"),
    ] {
        assert!(refusal(&link(&file(keys))).contains(name), "{name}");
    }
    assert_eq!(own(json!({"title": "t", "lockout": [], "antiqueen": false})).constraints, []);
}

#[test]
fn drawings_that_no_rule_accounts_for_are_noted() {
    let line = json!({"lines": [["R1C1", "R1C2"]], "fromConstraint": "Renban"});
    assert_eq!(own(json!({"renban": [line], "line": [line]})).about.notes, [""; 0]);
    let notes = own(json!({"line": [line, line], "killercage": [{"cells": ["R1C1"], "value": "<3"}]})).about.notes;
    assert!(notes[0].contains("(2 lines, 1 non-numeric clue)"), "{notes:?}");
    let unfinished = own(
        json!({"xv": [{"cells": ["R1C1", "R1C2"]}], "sandwichsum": [{"cell": "R0C1"}], "killercage": [{"cells": []}]}),
    );
    assert!(unfinished.about.notes[0].contains("(2 empty marks)"));
    let mut played = file(json!({}));
    played["grid"][1][1] = json!({"value": 1, "c": "#FF0000"});
    let entry = read(&played.to_string());
    assert_eq!((entry.grid.clues(), entry.variant.unwrap().about.notes.len()), (1, 2));
}

#[test]
fn the_places_and_directions_of_f_puzzles_are_kept() {
    let variant = own(json!({
        "diagonal+": true,
        "littlekillersum": [{"cell": "R5C1", "direction": "UR", "value": "6"}],
        "arrow": [{"cells": ["R3C2", "R3C1"], "lines": [["R3C2", "R2C3", "R1C4"]]}],
        "sandwichsum": [{"cell": "R2C5", "value": "0"}],
        "xsum": [{"cell": "R0C3", "value": 5}],
    }));
    let expected = [
        Constraint::new(Kind::LittleKiller, [13, 10, 7]).with_values([6]),
        Constraint::new(Kind::Arrow, [6, 3]).with_partners([8, 9]),
        Constraint::new(Kind::Sandwich, [7, 6, 5, 4]).with_values([0]),
        Constraint::new(Kind::XSum, [2, 6, 10, 14]).with_values([5]),
    ];
    assert_eq!(
        (variant.rising_diagonal, variant.falling_diagonal, &variant.constraints[..]),
        (true, false, &expected[..])
    );
}

#[test]
fn regions_and_switches_survive_a_link() {
    for (variant, size) in variants() {
        let new = generate(solver(&variant, size), &Request::default(), 1).remove(0);
        let entry = read(&variant.to_link(&new.puzzle).unwrap());
        assert_eq!(
            Solver::new(entry.rules(&Variant::default()).unwrap()).unique_solution(&entry.grid),
            Ok(new.solution)
        );
    }
}

#[test]
fn a_killer_line_gives_its_cages() {
    let codes = |flags: &str, codes: &[usize]| {
        format!("2x2:{flags}:k:{}:", codes.iter().map(usize::to_string).collect::<Vec<_>>().join(":"))
    };
    let mut cells = [0; 16];
    (cells[0], cells[1], cells[11], cells[15]) = (3 * 256, 3 * 256, 7 * 256 + 11, 7 * 256 + 11);
    let variant = read(&codes("d", &cells)).variant.unwrap();
    assert_eq!((variant.diagonal, &variant.constraints[..]), (true, &[cage(3, &[0, 1]), cage(7, &[11, 15])][..]));
    assert!(refusal(&codes("", &cells[1..])).contains("15 cells"));
    assert!(refusal(&codes("w", &cells)).contains("the rule `w`"));
    cells[1] += 256;
    assert!(refusal(&codes("", &cells)).contains("r1c1 and r1c2 are in one cage, but have different sums"));
}

#[test]
fn pencil_marks_are_part_of_the_puzzle() {
    let mut solver = classic(9);
    let (solution, rules) = (solver.unique_solution(&grid(AI_ESCARGOT)).unwrap(), solver.rules());
    // The first row is solved, and looks like any row of givens.
    let marks: Vec<u32> =
        solution.givens().map(|own| 1 << (own.digit - 1) | u32::from(own.cell >= 9) << (own.cell * 7 % 9)).collect();
    let drawn = print::draw_candidates(rules, &marks, Alphabet::Digits);
    let plain: String = drawn.chars().filter(char::is_ascii).collect();
    let line = print::write_candidates(rules, &marks, Alphabet::Digits);
    for text in
        [&drawn, &plain.replace('\n', "\n----------\n"), &plain.replace('\n', "\r\n"), &line, &line.replace('.', "0")]
    {
        let entry = read(text);
        let rules = entry.rules(&Variant::default()).unwrap();
        let givens = entry.grid.cells().iter().map(|&digit| 1 << digit >> 1);
        let own = rules.pencil_marks(&Grid::empty(9).unwrap()).unwrap().into_iter().zip(givens);
        assert_eq!(
            own.map(|(marks, given)| if given == 0 { marks } else { given }).collect::<Vec<_>>(),
            marks,
            "{text}"
        );
    }
    assert!(refusal(&drawn.lines().take(7).collect::<Vec<_>>().join("\n")).contains("have 5 rows, and need 9"));
    assert!(refusal(&format!("9{}", &line[1..])).contains("where r1c1 can have only 1"));
}

#[test]
fn a_line_of_hodoku_has_placed_digits_and_deleted_candidates() {
    let entry = read(&format!(":0300:3:+1+6{}:213 413:314::", &AI_ESCARGOT[2..]));
    assert_eq!(entry.grid, grid(&format!("16{}", &AI_ESCARGOT[2..])));
    assert_eq!(
        entry.variant.unwrap().constraints,
        [Constraint::new(Kind::Candidates, [2]).with_values([1, 3, 5, 6, 7, 8, 9])]
    );
    assert_eq!(read(&format!(":0000:x:{AI_ESCARGOT}:::")).variant, None);
}

#[test]
fn cells_may_stand_in_a_link() {
    let zeros = AI_ESCARGOT.replace('.', "0");
    for text in [
        format!("https://a.example/play/{zeros}/"),
        format!("http://a.example/s.htm?n=4&bd={AI_ESCARGOT}&x=1"),
        format!("https://a.example/#{zeros}"),
    ] {
        assert_eq!((read(&text).grid, read(&text).variant), (grid(AI_ESCARGOT), None), "{text}");
    }
    assert!(refusal(&format!("https://a.example/{}", &zeros[1..])).contains("80 cells"));
    assert!(read(&format!("https://a.example/jigsaw?bd={zeros}")).variant.unwrap().about.notes[0].contains("`jigsaw`"));
}

#[test]
fn a_samurai_is_21_rows_with_or_without_its_gaps() {
    let samurai = Variant { samurai: true, ..Variant::default() };
    let puzzle =
        generate(solver(&samurai, 21), &Request { clues: Some(200..=200), ..Request::default() }, 1).remove(0).puzzle;
    let drawn = print::draw(&samurai.rules(21).unwrap(), &puzzle, Alphabet::Digits, |_, symbol| symbol).unwrap();
    let (line, rows) = (puzzle.to_string(), |text: &str| {
        text.as_bytes().chunks(21).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n")
    });
    let without_gaps: String = drawn.chars().filter(char::is_ascii).collect();
    for text in
        [&line, &rows(&line), &rows(&line.replace('.', "0")), &drawn, &without_gaps, &without_gaps.replace(' ', "")]
    {
        let entry = read(text);
        assert_eq!((&entry.grid, entry.variant.as_deref()), (&puzzle, Some(&samurai)), "{text}");
        assert_eq!(Reader::new(text.as_bytes()).with_size(Some(21)).only().unwrap().grid, puzzle);
    }
    assert_eq!(read(&format!("A{}", &line[1..])).variant, None);
}

#[test]
fn the_first_puzzle_of_a_line_counts_and_no_link_is_passed_over() {
    let link = link(&file(json!({"antiking": true})));
    let beside = read(&format!("puzzle,source\n{AI_ESCARGOT},{link}\n"));
    assert_eq!((beside.grid, beside.variant.unwrap().about.notes.len()), (grid(AI_ESCARGOT), 1));
    for text in
        [format!("{AI_ESCARGOT} {}", "123456789".repeat(81)), format!("https://www.f-puzzles.com/\n{AI_ESCARGOT}")]
    {
        assert_eq!(grid(&text), grid(AI_ESCARGOT));
    }
    assert!(
        refusal(&format!("One,{link}\nTwo,https://sudokupad.app/abc123\n"))
            .starts_with("line 2: this link is a short one")
    );
}

#[test]
fn a_link_states_its_present_rules_below_the_words_of_its_setter() {
    let (mut variant, blank) =
        (own(json!({"ruleset": "Have fun.", "whispers": [{"lines": [["R1C1", "R1C2"]]}]})), Grid::empty(4).unwrap());
    variant = (*read(&variant.to_link(&blank).unwrap()).variant.unwrap()).clone();
    assert_eq!(variant.about.text, "Have fun.");
    variant.anti_king = true;
    let written = variant.to_f_puzzles(&blank).unwrap();
    assert!(
        ["Have fun.", "differ by at least 2.", "touch at a corner"].iter().all(|words| written.contains(words)),
        "{written}"
    );
}
