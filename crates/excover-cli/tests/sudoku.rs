//! `excover sudoku`, as a user runs it.

#[allow(dead_code, reason = "each test binary uses its own part of this")]
mod desk;
mod runner;

use std::io::{BufRead, BufReader, Write};
use std::process::Command;

use runner::{excover, spawn};
use serde_json::Value;

const PUZZLE: &str = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";
const SOLUTION: &str = "162857493534129678789643521475312986913586742628794135356478219241935867897261354";

fn sudoku(arguments: &str, input: &str) -> (i32, String, String) {
    excover("sudoku", &format!("sudoku {arguments}"), input)
}

#[track_caller]
fn answer(arguments: &str, input: &str) -> String {
    let (status, output, errors) = sudoku(arguments, input);
    assert_eq!((status, &errors[..]), (0, ""), "{arguments}");
    output
}

fn json(arguments: &str, input: &str) -> Value {
    serde_json::from_str(&answer(arguments, input)).unwrap()
}

#[test]
fn solve_says_unique_multiple_or_none_and_names_a_clash() {
    let clashing = format!("11{}", ".".repeat(79));
    let input = format!("{PUZZLE}\n{}\n{clashing}\n", ".".repeat(16));
    for engine in ["auto", "links", "bits"] {
        let (status, output, errors) = sudoku(&format!("solve --engine {engine}"), &format!("{PUZZLE}\n\n{clashing}"));
        assert_eq!((status, output), (1, format!("{SOLUTION}\nnone\n")));
        assert_eq!(errors, "<stdin>: line 3: the givens clash: r1c1 and r1c2 both hold 1, in row 1\n");
    }
    let lines = |arguments| sudoku(arguments, &input).1.lines().map(str::len).collect::<Vec<_>>();
    assert_eq!(lines("solve"), [81, 16 + " multiple".len(), "none".len()]);
    assert_eq!(lines("solve --first"), [81, 16, "none".len()]);
    assert_eq!(json(&format!("solve --json {PUZZLE}"), "")["solution"], SOLUTION);
}

#[test]
fn answers_keep_their_order_on_any_number_of_threads() {
    let new: Vec<Value> = answer("generate -n 300 --seed 0 --json --threads 3", "")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let column = |name: &str| new.iter().map(|new| format!("{}\n", new[name].as_str().unwrap())).collect::<String>();
    assert_eq!(answer("generate -n 300 --seed 0 --threads 1", ""), column("puzzle"));
    for threads in [1, 3] {
        assert_eq!(
            answer(&format!("solve --threads {threads}"), &column("puzzle").repeat(50)),
            column("solution").repeat(50)
        );
    }
}

#[test]
fn a_program_that_writes_a_puzzle_gets_its_answer_at_once() {
    let mut child = spawn("sudoku", "sudoku solve");
    let (mut input, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for _ in 0..2 {
        input.write_all(format!("{PUZZLE}\n\n").as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), SOLUTION);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_input_names_its_line_after_the_answers_before_it() {
    let (status, output, errors) = sudoku("solve", &format!("{PUZZLE}\n{}\n{PUZZLE}\n", &PUZZLE[1..]));
    assert_eq!((status, output), (2, format!("{SOLUTION}\n")));
    assert!(errors.contains("line 2: 80 cells"), "{errors}");
    let blanks = "................\n".repeat(16);
    assert!(sudoku("count", &blanks).2.contains("--size 4 or --size 16"));
    assert_eq!(answer("count --size 4", &blanks), "288\n".repeat(16));
    assert!(sudoku("solve NO-SUCH-FILE-OF-PUZZLES.TXT", "").2.contains("can't read"));
}

#[test]
fn a_limit_stops_a_count_with_nothing_printed() {
    let empty = ".".repeat(81);
    assert_eq!(answer("count --limit 1000", &empty), "1000\n");
    for limit in ["--time-limit 0.05", "--node-limit 1000"] {
        let (status, output, _) = sudoku(&format!("count {limit}"), &empty);
        assert_eq!((status, &output[..]), (3, ""));
    }
}

#[test]
fn the_examples_rate_as_they_say() {
    let (_, stated) = include_str!("../../../examples/sudoku/classic.txt").split_once('\n').unwrap();
    assert_eq!(answer("rate classic.txt", ""), stated);
    let report = json("rate killer.toml --json", "");
    assert!(report["nodes"].as_u64() > Some(0) && report["techniques"].to_string().contains("Cage sum"));
    let (status, output, _) = sudoku("rate", "1...............");
    assert_eq!((status, &output[..]), (1, "1............... multiple\n"));
}

#[test]
fn hints_lead_to_the_solution() {
    let path = answer("hint --all jigsaw.toml", "");
    assert_eq!(path.matches(" is ").count(), 60);
    assert_eq!(answer("hint jigsaw.toml", "").trim(), &path.lines().next().unwrap()[4..]);
    assert!(json("hint jigsaw.toml --json", "")["steps"][0]["placement"]["digit"].is_u64());
    assert_eq!(answer("hint", SOLUTION), "solved\n");
}

#[test]
fn generate_obeys_rules_from_a_file_and_explains_a_refusal() {
    let puzzles = answer("generate -n 2 --seed 0 --rules jigsaw.toml --difficulty hard --symmetry rotate180", "");
    assert_eq!(answer("rate --rules jigsaw.toml", &puzzles).matches(" hard\n").count(), 2);
    let (status, output, errors) = sudoku("generate --clues 16 --seed 0", "");
    assert_eq!((status, &output[..], &errors[..]), (1, "", "a unique 9x9 puzzle has at least 17 clues\n"));
}

#[test]
fn generate_draws_a_seed_that_repeats_its_run() {
    let (status, puzzles, note) = sudoku("generate -n 2", "");
    let seed = note.split(' ').nth(1).unwrap();
    assert_eq!((status, &puzzles), (0, &answer(&format!("generate -n 2 --seed {seed}"), "")));
    assert_ne!(puzzles, sudoku("generate -n 2", "").1);
}

#[test]
fn easy_puzzles_have_spare_clues_unless_told_otherwise() {
    let clues = |flags: &str| json(&format!("generate --seed 1 --json --difficulty {flags}"), "")["clues"].as_u64();
    assert!(matches!(clues("easy"), Some(36..=40)));
    assert!(matches!(clues("easy --no-minimal"), Some(36..=40)));
    assert!(matches!(clues("medium"), Some(30..=34)));
    assert!(matches!(clues("easy --minimal"), Some(17..30)));
    assert_eq!(clues("easy --clues 45"), Some(45));
}

#[test]
fn generate_prints_nothing_if_there_are_too_few_puzzles() {
    for (flags, reason) in [("--size 4 -n 100000", "only 85632 puzzles"), ("-n 3 --rules killer.toml", "only one")] {
        let (status, output, errors) = sudoku(&format!("generate --seed 0 {flags}"), "");
        assert_eq!((status, &output[..]), (1, ""));
        assert!(errors.contains(reason), "{errors}");
        assert_eq!(sudoku(&format!("generate --time-limit 0 {flags}"), "").0, 3);
    }
}

#[test]
fn a_clash_that_taller_boxes_would_not_have_says_so() {
    let puzzle = answer("generate --seed 0 --box 3x2 --clues 30", "");
    assert!(sudoku("solve", &puzzle).2.ends_with("; with --box 3x2 they don't\n"));
}

#[test]
fn dedup_keeps_the_first_of_each_kind() {
    let least = answer("canon", PUZZLE);
    assert!(least.trim() < PUZZLE);
    assert_eq!(answer("dedup", &format!("{PUZZLE}\n{least}{SOLUTION}\n{PUZZLE}")), format!("{PUZZLE}\n{SOLUTION}\n"));
    assert_eq!(sudoku("dedup --diagonal", PUZZLE).0, 2);
}

#[test]
fn an_exported_problem_has_the_puzzles_solutions() {
    assert_eq!(excover("sudoku", "count", &answer("export", &".".repeat(16))).1, "288\n");
    assert_eq!(excover("sudoku", "count", &answer("export killer.toml", "")).1, "1\n");
    assert_eq!(sudoku("export classic.txt", "").0, 2);
}

#[test]
fn print_writes_svg_or_pdf_and_leaves_no_file_after_a_refusal() {
    assert!(answer("print killer.toml", "").contains("stroke-dasharray"));
    assert!(answer("print classic.txt --format pdf", "").starts_with("%PDF-"));
    let folder = tempfile::tempdir().unwrap();
    let print = |input: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_excover"));
        command
            .current_dir(folder.path())
            .args(["sudoku", "print", input, "-o", "book.pdf"])
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!((print("1..............."), folder.path().read_dir().unwrap().count()), (Some(1), 0));
    assert_eq!(print(PUZZLE), Some(0));
    assert!(std::fs::read(folder.path().join("book.pdf")).unwrap().starts_with(b"%PDF-"));
}

#[test]
fn the_page_on_variants_shows_what_the_commands_print() {
    desk::check_page("sudoku-variants.md");
}

#[test]
fn every_solution_is_listed_and_its_digits_are_the_candidates() {
    let (status, output, _) = sudoku("solve --all", "12343412........\n11..............\n1.....2..3.....4\n");
    let lengths: Vec<_> = output.lines().map(str::len).collect();
    assert_eq!((status, lengths), (1, vec![16, 16, 16, 16, 0, "none".len(), 0, 16]));
    assert_eq!(answer("solve --all --limit 3 --json", &".".repeat(81)).lines().count(), 3);
    assert_eq!(json("candidates --json", "12343412........")["count"], 8 + 16);
    let loose = format!(".{}", &PUZZLE[1..]);
    assert_eq!(answer("count", &answer("candidates", &loose)), answer("count", &loose));
    assert_eq!(answer("count", &answer("candidates --line", &loose)), answer("count", &loose));
}

#[test]
fn new_killers_keep_their_rules_through_every_command() {
    let links = answer("generate --killer --jigsaw --size 6 --difficulty medium -n 3 --seed 1", "");
    let mixed = format!("{links}{PUZZLE}\n");
    let solutions = answer("solve --threads 2", &mixed);
    assert_eq!(solutions.lines().map(str::len).collect::<Vec<_>>(), [36, 36, 36, 81]);
    for arguments in ["convert --to json", "convert", "rate"] {
        assert_eq!(answer("solve", &answer(arguments, &mixed)), solutions, "{arguments}");
    }
    let first = links.lines().next().unwrap();
    assert_eq!(answer(&format!("count --engine links {first}"), ""), "1\n");
    assert_eq!(answer("count --anti-knight --anti-king", first), "0\n");
    assert!(sudoku("solve --size 9", first).2.contains("line 1: the puzzle has its own rows and columns"));
}

#[test]
fn drawings_without_a_rule_are_noted_beside_the_answer() {
    let mut file = json("convert --to json", PUZZLE);
    file["circle"] = serde_json::json!([{"cells": ["R1C1"]}]);
    let (status, output, errors) = sudoku("solve", &file.to_string());
    assert_eq!((status, output.trim()), (0, SOLUTION));
    assert!(errors.starts_with("<stdin>: line 1: no rule accounts for some drawings (1 circle)"), "{errors}");
    assert!(sudoku("solve --json", &file.to_string()).1.contains("\"notes\":[\"no rule"));
}

#[test]
fn a_book_has_a_page_for_each_level_and_its_answers() {
    let desk = desk::Desk::new();
    assert_eq!(
        desk.run("sudoku book 3:easy 1:medium 1:hard:killer --paper 6x9 --gutter 6mm --seed 1 -o book.pdf").0,
        0
    );
    assert_eq!(desk.shell("grep -a -c MediaBox book.pdf").1.trim(), "5");
    let (status, _, errors) = desk.run("sudoku book 500:extreme --title 数独 -o book.pdf");
    assert!(status == 2 && errors.contains("give a font file"), "{errors}");
}
