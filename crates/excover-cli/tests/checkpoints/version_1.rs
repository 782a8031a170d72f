//! Files in version 1 of the format, which every later release must go on from. They are never to be made again.

use std::collections::HashSet;
use std::fs;

use excover::{Advance, Question, Solver};
use serde_json::Value;

use crate::{Folder, sorted};

fn fixtures() -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/checkpoints/version-1")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
    }
    folder
}

fn resumed(folder: &Folder, name: &str, arguments: &str) -> String {
    let ended = folder.run(&format!("{arguments} --checkpoint {name}.checkpoint"));
    assert!(ended.status == Some(0) && ended.err.contains("resuming"), "{name}: {}", ended.err);
    ended.out.trim().into()
}

#[test]
fn counts_are_finished() {
    let folder = fixtures();
    for (name, arguments, count) in [
        ("tree", "count queens.dlx --ban 1", "88"),
        ("memo", "count queens.dlx", "92"),
        ("sweep", "count mixed.dlx", "1171842"),
        ("product", "count boards.dlx", "26695"),
        ("finished", "count queens.dlx --node-limit 0", "92"),
        ("jobs", "queens count 10 --distinct", "92"),
        ("rows", "queens count 8 --method backtrack", "92"),
        ("sum", "latin count 6", "812851200"),
        ("cycles", "latin count 7 --reduced", "16942080"),
    ] {
        assert_eq!(resumed(&folder, name, arguments), count, "{name}");
    }
}

#[test]
fn listings_are_finished() {
    let folder = fixtures();
    resumed(&folder, "listing", "solve queens.dlx --all --json -o listing.jsonl");
    assert_eq!(
        sorted(&folder.read("listing.jsonl"), "\n"),
        sorted(&folder.answer("solve queens.dlx --all --json"), "\n")
    );

    resumed(&folder, "classes", "queens solve 8 --all --distinct --json -o classes.jsonl");
    assert_eq!(folder.read("classes.jsonl").lines().count(), 12);

    let saved: Value = serde_json::from_str(&folder.read("diagram.checkpoint")).unwrap();
    let rest = resumed(&folder, "diagram", "solve mixed.dlx --all --json --take 1,40");
    let before = saved["body"]["work"]["solutions"].as_u64().unwrap() as usize;
    assert_eq!(before + rest.lines().collect::<HashSet<_>>().len(), 115_562);
}

#[test]
fn a_listing_that_was_begun_in_its_file_leaves_that_alone_until_it_is_whole() {
    let folder = fixtures();
    // As after a crash, which leaves more in the file than the checkpoint knows of.
    let begun = folder.read("table.csv") + "99,cut sho";
    folder.write("table.csv", &begun);
    let arguments = "solve queens.dlx --all -o table.csv";
    assert_eq!(folder.run(&format!("{arguments} --checkpoint table.checkpoint --node-limit 100")).status, Some(3));
    assert_eq!(folder.read("table.csv"), begun);
    resumed(&folder, "table", arguments);
    assert_eq!(folder.answer("verify queens.dlx table.csv"), "valid: all 92 solutions");
    assert!(!folder.names(".").iter().any(|name| name.contains("partial")));
}

#[test]
fn a_listing_that_was_begun_under_a_name_that_is_now_refused_keeps_it() {
    let folder = fixtures();
    let arguments = "queens solve 6 --all --json -o whole.csv";
    folder.refuses(&format!("{arguments} --checkpoint unbegun.checkpoint"), "not a table");
    fs::rename(folder.path("whole.jsonl"), folder.path("whole.csv")).unwrap();
    resumed(&folder, "whole", arguments);
    assert_eq!(folder.read("whole.csv").lines().count(), 4);
}

#[test]
fn a_listing_that_had_written_nothing_or_everything_is_finished() {
    let folder = fixtures();
    resumed(&folder, "unbegun", "queens solve 6 --all --json -o unbegun.jsonl");
    assert_eq!(folder.read("unbegun.jsonl").lines().count(), 4);
    let whole = folder.read("whole.jsonl");
    resumed(&folder, "whole", "queens solve 6 --all --json -o whole.jsonl");
    assert_eq!((whole.lines().count(), folder.read("whole.jsonl")), (4, whole));
}

#[test]
fn the_first_solution_and_the_optimum_are_found() {
    let folder = fixtures();
    folder.write("solution", &resumed(&folder, "first", "solve queens.dlx"));
    folder.answer("verify queens.dlx solution");
    let best = resumed(&folder, "optimum", "optimize costs.dlx --best 3 --json");
    let costs: Vec<_> = best.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["cost"].clone()).collect();
    assert_eq!(costs, [36, 40, 43]);
}

#[test]
fn a_job_is_run_and_merged_with_an_old_result() {
    let folder = fixtures();
    folder.answer("run part-2.job -o part-2.result");
    assert_eq!(folder.answer("merge part-1.result part-2.result"), "92");
}

#[test]
fn a_bookmark_that_a_program_stored_by_itself_is_gone_on_from() {
    let folder = fixtures();
    let saved: Value = serde_json::from_str(&folder.read("listing.checkpoint")).unwrap();
    let bookmark = serde_json::from_value(saved["body"]["work"]["search"].clone()).unwrap();
    let mut solver = Solver::new(&folder.read("queens.dlx").parse().unwrap());
    solver.resume(Question::List, &bookmark).unwrap();
    let mut solutions = saved["body"]["work"]["solutions"].as_u64().unwrap();
    loop {
        match solver.advance(u64::MAX).unwrap() {
            Advance::Finished(_) => break,
            step => solutions += u64::from(step != Advance::Paused),
        }
    }
    assert_eq!(solutions, 92);
}
