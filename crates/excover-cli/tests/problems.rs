//! The verbs for a problem in a file, as a user runs them.

mod runner;
#[cfg(unix)]
#[path = "runner/signals.rs"]
mod signals;

use std::fs;
use std::io::{BufRead, BufReader, Write};

use runner::{excover, spawn};
use serde_json::{Value, json};
use tempfile::TempDir;

/// The standard output of a command that must answer, and say nothing else.
fn answer(arguments: &str, input: &str) -> String {
    let (status, out, err) = excover("", arguments, input);
    assert_eq!((status, &*err), (0, ""), "{arguments}");
    out
}

/// The standard error of a command that must end with this status, and print no result.
fn failure(status: i32, arguments: &str, input: &str) -> String {
    let (ended, out, err) = excover("", arguments, input);
    assert_eq!((ended, &*out), (status, ""), "{arguments}: {err}");
    err
}

fn object(arguments: &str, input: &str) -> Value {
    serde_json::from_str(&answer(arguments, input)).unwrap()
}

/// Items with two options each, and so 2^items solutions.
fn pairs(items: usize) -> String {
    let names: Vec<String> = (0..items).map(|item| format!("i{item}")).collect();
    names.join(" ") + &names.iter().map(|name| format!("\n{name}\n{name}")).collect::<String>()
}

fn queens(size: usize) -> String {
    answer(&format!("queens export {size}"), "")
}

#[test]
fn solve_prints_the_options_by_number_and_by_name_or_items() {
    assert_eq!(answer("solve toy.dlx", ""), "1: c e\n4: a d f\n5: b g\n");
    assert_eq!(answer("solve toy.dlx --json", ""), "{\"options\":[1,4,5]}\n");
    assert_eq!(answer("solve problem.json --take early", ""), "2: early\n3: late\n");
    assert_eq!(object("solve matrix.txt --format matrix --json", "")["options"], json!([2, 4, 6]));
}

#[test]
fn a_listing_has_each_solution_once_and_obeys_its_limit() {
    let mut lines: Vec<String> = answer("solve --all --json", &pairs(5)).lines().map(String::from).collect();
    lines.sort();
    lines.dedup();
    assert_eq!(lines.len(), 32);
    assert_eq!(answer("solve --limit 7 --json", &pairs(5)).lines().count(), 7);
    assert_eq!(answer("solve --all", &pairs(2)).split("\n\n").count(), 4);
}

#[test]
fn counts_are_bare_exact_and_answers_even_when_zero() {
    assert_eq!(answer("count", &pairs(100)), "1267650600228229401496703205376\n");
    assert_eq!(answer("count - --json", &pairs(3)), "{\"count\":8}\n");
    assert_eq!(answer("count --take 1 --ban 3", &pairs(3)), "2\n");
    assert_eq!(answer("count", "a b\na"), "0\n");
}

#[test]
fn no_solution_has_status_1_and_names_an_item_with_no_option() {
    assert!(failure(1, "solve", "a b\na").contains("no option covers `b`"));
    assert!(failure(1, "solve --all --json --ban 4 toy.dlx", "").contains("no solution with the options taken"));
    assert!(failure(1, "sample", "a b\na").contains("no solution"));
}

#[test]
fn unique_says_none_one_or_several() {
    assert_eq!(answer("solve --unique toy.dlx", ""), "one\n");
    assert_eq!(answer("solve --unique", &pairs(100)), "several\n");
    let (status, out, _) = excover("", "solve --unique", "a b\na");
    assert_eq!((status, &*out), (1, "none\n"));
}

#[test]
fn verify_accepts_what_solve_prints_and_says_what_is_wrong_with_anything_else() {
    for form in ["solve --all colors.dlx", "solve --all --json colors.dlx"] {
        assert_eq!(answer("verify colors.dlx", &answer(form, "")), "valid: all 3 solutions\n");
    }
    let (status, out, _) = excover("", "verify toy.dlx", r#"{"options":[1,4]}"#);
    assert!(status == 1 && out.starts_with("invalid") && out.contains("`b`"), "{out}");
    assert!(failure(2, "verify toy.dlx", r#"{"options":[7]}"#).contains("option 7"));
}

#[test]
fn a_stopped_run_has_status_3_and_claims_nothing() {
    for arguments in ["count --engine links --node-limit 1000", "count --engine links --time-limit 0"] {
        assert!(!failure(3, arguments, &pairs(60)).contains("no solution"));
    }
    assert!(!failure(3, "solve --engine links --node-limit 2", &queens(12)).contains("no solution"));
}

#[test]
fn an_error_shows_its_place_and_a_fix() {
    let err = failure(2, "count", "apple pear\napple\n\npaer");
    assert!(err.contains("<stdin>:4:1") && err.contains("^^^^") && err.contains("`pear`"), "{err}");
    assert!(failure(2, "count matrix.txt", "").contains("--format matrix"));
    assert!(failure(2, "count", "").contains("no items"));
    assert!(failure(2, "count missing.dlx", "").contains("can't read missing.dlx"));
    assert!(failure(2, "count toy.dlx --take 9", "").contains("--take"));
    assert!(failure(2, "estimate toy.dlx --engine sat", "").contains("no search tree"));
}

#[test]
fn converting_there_and_back_keeps_the_problem() {
    let text = "1:2|a b | x\na x:red |2.5\na b x:red\nb |-1\n";
    assert_eq!(answer("convert --format json --to dlx", &answer("convert --to json", text)), text);
    let spaced = r#"{"primary":["a b"],"options":[["a b"]]}"#;
    assert!(failure(2, "convert --format json --to dlx", spaced).contains("`a b`"));
}

#[test]
fn an_output_file_is_replaced_only_by_a_result() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("out.txt");
    let arguments = format!("solve --output {}", path.display());
    fs::write(&path, "old").unwrap();
    failure(1, &arguments, "a b\na");
    failure(2, &arguments, "a b\nc");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    answer(&arguments, "a\na");
    assert_eq!(fs::read_to_string(&path).unwrap(), "1: a\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_input_is_never_written_over() {
    let folder = TempDir::new().unwrap();
    let (path, sudoku) = (folder.path().join("in"), ".".repeat(81));
    let at = folder.path().display();
    for (text, verb) in [
        ("a\na", "solve"),
        ("a\na", &format!("solve --all --checkpoint {at}/saved")),
        ("a\na", "optimize"),
        ("a\na", "sample"),
        ("a\na", "zdd"),
        ("a\na", "convert --to cnf"),
        ("a b", "matching solve"),
        (&sudoku, "sudoku export"),
    ] {
        fs::write(&path, text).unwrap();
        let said = failure(2, &format!("{verb} {at}/in --output {at}/./in"), "");
        assert!(said.contains("both the input and the output"), "{verb}: {said}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text, "{verb}");
    }
}

#[test]
fn the_estimate_of_an_even_tree_is_exact() {
    let estimate = object("estimate --json", &pairs(10));
    assert_eq!((&estimate["nodes"], &estimate["solutions"]), (&json!(2047.0), &json!(1024.0)));
    assert!(answer("estimate", &pairs(40)).starts_with("nodes      2.20e12 ± 0\n"));
}

#[test]
fn samples_frequencies_and_diagrams_cover_more_solutions_than_can_be_listed() {
    let samples = |seed: u32| answer(&format!("sample -n 3 --json --seed {seed}"), &pairs(100));
    assert!(samples(1).lines().count() == 3 && samples(1) == samples(1) && samples(1) != samples(2));
    let analysis = object("analyze --json --ban 1", &pairs(50));
    assert_eq!((&analysis["always"], &analysis["never"]), (&json!([2]), &json!([1])));
    assert_eq!(analysis["frequencies"][2], json!(1u64 << 48));
    assert_eq!(answer("zdd", &pairs(100)).lines().count(), 201);
}

#[test]
fn the_trace_and_the_statistics_go_to_standard_error() {
    let (_, out, err) = excover("", "count toy.dlx --trace --stats", "");
    assert_eq!(out, "1\n");
    assert!(err.starts_with("choose a, which has 2 options\n") && err.contains("solution: options 1, 4, 5"), "{err}");
    assert_eq!(2 * err.matches("uncover ").count(), err.matches("cover ").count(), "{err}");
    assert!(err.contains("engine:   links") && err.contains("nodes:    6\n"), "{err}");
}

/// A listing with no end, once it is under way.
fn endless_listing() -> (std::process::Child, BufReader<std::process::ChildStdout>) {
    #[cfg(unix)]
    signals::heed_signals();
    let mut child = spawn("", "solve --all --json");
    child.stdin.take().unwrap().write_all(pairs(100).as_bytes()).unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    assert!(out.read_line(&mut String::new()).unwrap() > 0);
    (child, out)
}

#[test]
fn a_closed_pipe_ends_a_listing_quietly() {
    let (child, out) = endless_listing();
    drop(out);
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &*ended.stderr), (Some(0), &b""[..]));
}

#[test]
#[cfg(unix)]
fn ctrl_c_has_status_130() {
    let (mut child, mut out) = endless_listing();
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    std::io::copy(&mut out, &mut std::io::sink()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn completions_and_the_manual_know_every_verb() {
    for text in [answer("completions bash", ""), answer("man", "")] {
        assert!(["solve", "estimate", "optimize", "sudoku", "pack"].iter().all(|verb| text.contains(verb)));
    }
}
