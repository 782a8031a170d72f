//! Reading and writing problems and solutions.

mod common;

use common::*;
use excover::format::{self, Diagnostic, Format, OptionIndex, ReadOptions, SolutionWriter, WriteError};
use excover::{Bounds, Cost, OptionId, Problem, ProblemBuilder, Solver};
use rand::Rng;
use rand::seq::IndexedRandom;

fn read(text: impl AsRef<[u8]>, format: Format) -> Problem {
    format::read(text.as_ref(), format).unwrap().problem
}

fn error(text: &str, format: Format) -> Diagnostic {
    format::read(text.as_bytes(), format).unwrap_err()
}

fn count(text: impl AsRef<[u8]>) -> u32 {
    Solver::new(&read(text, Format::Dlx)).count().unwrap().try_into().unwrap()
}

fn dlx(problem: &Problem) -> Result<String, WriteError> {
    let mut text = Vec::new();
    format::write_dlx(problem, &mut text).map(|()| String::from_utf8(text).unwrap())
}

fn json(problem: &Problem) -> String {
    let mut text = Vec::new();
    format::write_json(problem, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn knuths_spellings_mean_what_they_mean_to_him() {
    assert_eq!(
        dlx(&read("2|a :2|b 2:3|c 1:|d # |x\n# a x:: |3 |4\nb x:|", Format::Dlx)).unwrap(),
        "2|a 0:2|b 2:3|c 1:|d # | x\n# a x:: |7\nb x:|\n"
    );
    assert_eq!(count("  | a comment\n\na b |\n a\n\tb\n| a b\n"), 1);
    assert_eq!(count("0:2|a\na\na\na"), 7);
    // Two Latin-1 colours are different bytes, though neither is UTF-8.
    assert_eq!(count(b"a b | x\na x:\xe9\nb x:\xe8\nb x:\xe9\n"), 1);
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let clean = "a b | x\na x:grün\nb x:grün |-1.50\n";
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{}", clean.trim()),
        clean.replace(' ', " \t "),
    ] {
        assert_eq!(read(&saved, Format::Dlx), read(clean, Format::Dlx), "{saved:?}");
    }
}

#[test]
fn an_error_says_where_why_and_what_to_do() {
    let cases = [
        ("", Format::Dlx, (1, 1), "no items", "first line"),
        ("apple pear\n\nspät\u{e9} peer", Format::Dlx, (3, 1), "unknown item", "first line"),
        ("äpfel pear\näpfel peer", Format::Dlx, (2, 7), "unknown item `peer`", "did you mean `pear`"),
        ("Mon\nmon", Format::Dlx, (2, 1), "unknown item", "`Mon`"),
        ("a b\nb a b", Format::Dlx, (2, 5), "twice", ""),
        ("a a", Format::Dlx, (1, 3), "twice", ""),
        ("a | b | c", Format::Dlx, (1, 7), "second `|`", "one `|`"),
        ("3:2|a", Format::Dlx, (1, 1), "exceeds", ""),
        ("99999999999|a", Format::Dlx, (1, 1), "at most", ""),
        ("a b| c", Format::Dlx, (1, 3), "not a bound", "space"),
        ("a | 2|b", Format::Dlx, (1, 5), "secondary", ""),
        ("a\na:red", Format::Dlx, (2, 1), "primary", ""),
        ("a | x\na x:", Format::Dlx, (2, 3), "colour is missing", ""),
        ("a\na | why", Format::Dlx, (2, 3), "a cost is a number", "comment"),
        ("a\na |1e99", Format::Dlx, (2, 3), "38 digits", ""),
        ("a\na |1e30\na |1e-30", Format::Dlx, (3, 1), "38 digits", ""),
        ("1 0 1\n0 1 0", Format::Dlx, (1, 5), "twice", "--format matrix"),
        ("101\n010", Format::Dlx, (2, 1), "unknown", "--format matrix"),
        ("{\"primary\": []}", Format::Dlx, (1, 1), "name", "--format json"),
        ("left,right\nleft", Format::Dlx, (2, 1), "unknown", "spaces"),
        ("My puzzle\nleft right\nleft", Format::Dlx, (2, 1), "unknown", "title"),
        ("left\n# note\nleft", Format::Dlx, (2, 1), "unknown", "comment"),
        ("1 0\n1 2", Format::Matrix, (2, 3), "0 or 1", ""),
        ("1 0\n1", Format::Matrix, (2, 1), "1 cells", "every column"),
        ("1,,1\n0,1,", Format::Matrix, (1, 2), "empty", "every column"),
        ("1 x\n0 1", Format::Matrix, (1, 3), "0 or 1", ""),
        ("x 0 x\n0 1 0", Format::Matrix, (1, 1), "0 or 1", "--header yes"),
        ("Title\nx x x\n0 1 0", Format::Matrix, (2, 1), "0 or 1", "--header yes"),
        ("x0x\n010", Format::Matrix, (1, 1), "0 or 1", "--header yes"),
        ("True,False\n0,1", Format::Matrix, (1, 1), "0 or 1", "--header yes"),
        ("2 3\na b\na\nb", Format::Dlx, (1, 1), "3 as the number of options, but the file has 2", ""),
        ("3 2\na b\na\nb", Format::Dlx, (1, 1), "3 as the number of items", ""),
        ("2 2\na b\na\nc", Format::Dlx, (4, 1), "unknown item `c`", ""),
        ("p ec 2\ns 1 3", Format::Dlx, (2, 5), "from 1 to 2", ""),
        ("p ec 2\ns 1\n2", Format::Dlx, (3, 1), "starts with `s`", ""),
        ("p ec 2 2\ns 1", Format::Dlx, (1, 1), "number of options", ""),
        ("p ec 999999999\ns 1", Format::Dlx, (1, 1), "at most", ""),
        ("// a b\n// a\nb", Format::Dlx, (1, 1), "may be a comment", "`1|//`"),
        ("{\"primary\": [\"pear\"],\n \"options\": [[\"peer\"]]}", Format::Json, (2, 15), "unknown item", "`pear`"),
        ("{\"primary\": [],\n \"options\": [{\"item\": []}]}", Format::Json, (2, 20), "unknown field `item`", ""),
        ("{\"primary\": [{\"name\": 1, \"min\": -1}], \"options\": []}", Format::Json, (1, 33), "-1", ""),
        (
            r#"{"primary":[],"secondary":["x"],"options":[{"colors":{"x":1,"x":2}}]}"#,
            Format::Json,
            (1, 61),
            "twice",
            "",
        ),
        ("{\"primary\": [", Format::Json, (1, 13), "EOF", ""),
    ];
    for (text, format, place, message, help) in cases {
        let error = error(text, format);
        let helps = error.help.as_deref().unwrap_or("").contains(help);
        assert!((error.line, error.column) == place && error.message.contains(message) && helps, "{text:?}: {error}");
    }
}

#[test]
fn slash_comments_and_the_layouts_of_counting_papers_are_read() {
    let clean = read("1 2 3\n1 2\n3\n2 3\n", Format::Dlx);
    for text in [
        "// A title\n//\n1 2 3\n  // a note: |\n1 2\n3\n//2\n2 3",
        "// 1 2 3\n1 2 3\n1 2\n3\n2 3",
        "3 3\n1 2 3\n1 2\n3\n2 3",
        "// counts\r\n3 3\r\n1 2 3\r\n1 2\r\n3\r\n2 3\r\n",
        "c n = 3, m = 3\np ec 3\ns 1 2\nc\ns 3\n\ns 2 3\n",
        "p ec 3 3\ns 1 2\ns 3\ns 2 3",
        "3 3\n2 1 2\n1 3\n2 2 3",
    ] {
        assert_eq!(read(text, Format::Dlx), clean, "{text:?}");
    }
}

#[test]
fn names_that_look_like_those_layouts_keep_their_meaning() {
    assert_eq!(count("2 3\n2\n3\n2 3"), 2);
    assert_eq!(count("c s p ec 3\np ec 3\ns c"), 1);
    assert_eq!(count("a //\n// a\na\n//"), 2);
    let problem = read("//x a b\n//x a\nb\na", Format::Dlx);
    assert_eq!((problem.item_count(), &read(dlx(&problem).unwrap(), Format::Dlx)), (3, &problem));
}

#[test]
fn a_number_that_is_another_options_name_is_ambiguous() {
    let problem = read("id,a\n3,x\n2,x\n1,x\n9,x\n\"1,2\",x", Format::Csv);
    let numbers = |text| {
        let found = OptionIndex::new(&problem).find_all(text);
        found.map(|found| found.iter().map(|option| option.number()).collect::<Vec<_>>())
    };
    for text in ["1", "2,1"] {
        let message = numbers(text).unwrap_err();
        assert!(message.contains("ambiguous") && message.contains("`number:1`") && message.contains("`name:1`"));
    }
    let cases: [(_, &[usize]); 6] =
        [("number:1", &[1]), ("name:1", &[3]), ("2", &[2]), ("9", &[4]), ("name:3,4", &[1, 4]), ("name:1,2", &[5])];
    for (text, expected) in cases {
        assert_eq!(numbers(text).unwrap(), expected, "{text}");
    }
}

#[test]
fn options_with_no_primary_item_warn_once_and_keep_their_numbers() {
    let parsed = format::read(b"a | x\nx\nx\na", Format::Dlx).unwrap();
    assert_eq!(parsed.warnings.iter().map(|warning| warning.line).collect::<Vec<_>>(), [2]);
    assert_eq!(listed(&mut Solver::new(&parsed.problem)), [[OptionId::new(2)]]);
}

#[test]
fn a_matrix_reads_the_same_however_it_was_printed() {
    let clean = read("1 0 1\n0 1 0\n", Format::Matrix);
    for text in [
        "101\r\n010",
        "1,0,1\n,,\n0,1,0",
        "[[1. 0. 1.]\n [0. 1. 0.]]",
        "[[1, 0, 1], [0, 1, 0]]",
        "array([[1, 0, 1],\n       [0, 1, 0]])",
        "A = [1 0 1; 0 1 0];",
        "A=[101\n010]",
        "1E+00,0e0,1\n0,1,0",
        "{{1,0,1},{0,1,0}}",
        "[1;0;1]\n[0;1;0]",
        "My matrix\n\nA;B;C\n1;0;1\n0;1;0",
        "# note\n1.0e+00\t0.0\t1\n0\t1\t0",
    ] {
        assert_eq!(read(text, Format::Matrix), clean, "{text:?}");
    }
    let mut options = ReadOptions::default();
    options.header = Some(true);
    for text in ["0,1,2\n1,0,1\n0,1,0", "# a,b,c\n1,0,1\n0,1,0", "# my own matrix\nx 0 x\n1 0 1\n0 1 0"] {
        assert_eq!(format::read_with(text.as_bytes(), Format::Matrix, options).unwrap().problem, clean, "{text:?}");
    }
    assert_eq!(read("[[1], [1]]", Format::Matrix).option_count(), 2);
    assert!(format::read("✓,,✓\n1,0,1".as_bytes(), Format::Matrix).is_err());
}

#[test]
fn what_is_written_reads_back_with_the_same_solutions() {
    for seed in 0..300 {
        let problem = random_problem(&mut rng(seed));
        let expected = brute_force(&problem, &[]);
        assert_eq!(brute_force(&read(json(&problem), Format::Json), &[]), expected, "seed {seed}");
        match dlx(&problem) {
            Ok(text) => assert_eq!(brute_force(&read(text, Format::Dlx), &[]), expected, "seed {seed}"),
            Err(_) => assert!(problem.items().all(|item| !problem.is_primary(item)), "seed {seed}"),
        }
    }
}

#[test]
fn names_that_dlx_text_cannot_hold_are_refused_there_and_kept_in_json() {
    for name in ["two words", "a:b", "2|a", "|", "", "line\nbreak", "\u{feff}a"] {
        let mut builder = ProblemBuilder::new();
        let item = builder.bounded(name, Bounds::at_least(1)).unwrap();
        let option = builder.option([item]).unwrap();
        builder.set_name(option, name);
        builder.set_cost(option, "12345678901234567890.000000001".parse().unwrap()).unwrap();
        let problem = builder.build();
        assert!(matches!(dlx(&problem), Err(WriteError::Unwritable(_))), "{name:?}");
        assert_eq!(read(json(&problem), Format::Json), problem, "{name:?}");
    }
}

#[test]
fn costs_are_exact() {
    let cost = |text: &str| text.parse::<Cost>().unwrap();
    for (text, shown) in [
        ("4.50", "4.5"),
        ("-0.05", "-0.05"),
        ("+.5", "0.5"),
        ("1e3", "1000"),
        ("25e-1", "2.5"),
        ("-0", "0"),
        ("18446744073709551615", "18446744073709551615"),
    ] {
        assert_eq!(cost(text).to_string(), shown);
    }
    assert!(cost("-2") < cost("0.1") && cost("0.1") < cost("0.11"));
    assert!(["", ".", "-", "1,5", "nan", "1e", "--1"].iter().all(|text| text.parse::<Cost>().is_err()));
}

#[test]
fn solutions_read_back_in_either_form() {
    for seed in 0..200 {
        let problem = random_problem(&mut rng(seed));
        let solutions = brute_force(&problem, &[]);
        for mut writer in [SolutionWriter::text(&problem), SolutionWriter::json(&problem)] {
            let (mut text, mut read_back) = (Vec::new(), Vec::new());
            solutions.iter().for_each(|solution| writer.write(solution, &mut text).unwrap());
            let result = format::read_solutions(&problem, &text, |solution| read_back.push(solution.to_vec()));
            assert_eq!((result.is_ok(), &read_back), (!solutions.is_empty(), &solutions), "seed {seed}");
        }
    }
}

#[test]
fn options_are_found_by_number_name_or_items() {
    let problem = read(
        r#"{"primary":["a","b"],"options":[["a","b"],{"name":"Ada, early","items":["a"]},["b"],["b"]]}"#,
        Format::Json,
    );
    let numbers = |text| {
        OptionIndex::new(&problem)
            .find_all(text)
            .map(|found| found.iter().map(|option| option.number()).collect::<Vec<_>>())
    };
    assert_eq!([numbers("b a"), numbers("Ada, early"), numbers("4, 1")], [Ok(vec![1]), Ok(vec![2]), Ok(vec![4, 1])]);
    assert!(numbers("b").unwrap_err().contains("3 or 4") && numbers("0").is_err() && numbers("5").is_err());
    assert!(numbers("Ada, erly").unwrap_err().contains("`Ada, erly`; did you mean"));
}

#[test]
fn mangled_text_never_panics_and_what_is_accepted_survives_a_round_trip() {
    let pieces = [
        " ", "\n", "\r", "|", ":", "a", "b", "x", "0", "1", "2", ".", "-", "e", "#", "é", "\u{feff}", "\"", ",", "[",
        "]", "{", "}",
    ];
    for seed in 0..20_000 {
        let rng = &mut rng(seed);
        let (format, sample) = [
            (Format::Dlx, "2|a b | x\na x:1 |2\nb a\n"),
            (Format::Matrix, "1 0\n0 1\n"),
            (Format::Json, r#"{"primary":["a"],"options":[{"items":["a"],"cost":1}]}"#),
        ][seed as usize % 3];
        let mut text = sample.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..5) {
            let at = rng.random_range(0..text.len());
            text.splice(at..at + rng.random_range(0..2), pieces.choose(rng).unwrap().bytes());
        }
        match format::read(&text, format) {
            Ok(parsed) => assert_eq!(json(&read(json(&parsed.problem), Format::Json)), json(&parsed.problem)),
            Err(error) => assert!(error.source_line.get(error.span.clone()).is_some(), "{error:?}"),
        }
    }
}

#[test]
fn a_json_bound_is_any_spelling_of_a_whole_number() {
    let text = |min: &str| format!(r#"{{"primary": [{{"name": "a", "min": {min}, "max": 3.0}}], "options": [["a"]]}}"#);
    for min in ["2", "2.0", "2e0"] {
        assert_eq!(dlx(&read(text(min), Format::Json)).unwrap(), "2:3|a\na\n");
    }
    for min in ["1.5", "-1", "1e10"] {
        assert!(error(&text(min), Format::Json).message.contains("not a whole number"), "{min}");
    }
}
