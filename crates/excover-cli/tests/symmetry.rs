//! `excover symmetry`, `--distinct`, `--group` and `--invariant`, as a user runs them.

mod desk;

use std::fs;

use desk::{Desk, check_page};
use serde_json::json;

const TRIPLES: &str = "examples/triples-13.dlx";
const CYCLIC: &str = "--group examples/turn-13.txt --invariant";

fn answer(desk: &Desk, arguments: &str) -> String {
    let (status, out, err) = desk.run(arguments);
    assert_eq!(status, 0, "{arguments}: {err}");
    out
}

#[test]
fn the_page_shows_what_is_printed() {
    check_page("symmetry.md");
}

#[test]
fn printed_generators_are_a_group_file_for_the_same_group() {
    let desk = Desk::with("twins.dlx", "a b(1) | x\na x:red\na x:blue\nb(1)\nb(1) |5");
    for (problem, order) in [(TRIPLES, 6_227_020_800u64), ("twins.dlx", 4), ("examples/colors.dlx", 1)] {
        let generators = answer(&desk, &format!("symmetry {problem} --generators"));
        fs::write(desk.0.path().join("group.txt"), generators).unwrap();
        let found = desk.json(&format!("symmetry {problem}"));
        assert_eq!(found.1["order"], json!(order));
        assert_eq!(desk.json(&format!("symmetry {problem} --group group.txt")), found);
    }
    assert_eq!(desk.json("symmetry twins.dlx --costs --empty-cost 0").1["order"], json!(2));
}

#[test]
fn classes_and_invariant_solutions_are_verified_in_every_form() {
    let desk = Desk::new();
    for (flags, file) in [("--distinct", "a.txt"), ("--distinct --json", "b.jsonl"), ("--distinct", "c.csv")] {
        answer(&desk, &format!("solve {TRIPLES} --all {flags} --output {file}"));
        assert!(desk.read(file).contains("stabili"), "{file}");
        assert!(answer(&desk, &format!("verify {TRIPLES} {file}")).contains('2'));
    }
    for verb in ["solve --all", "sample -n 3", "optimize --fewest"] {
        answer(&desk, &format!("{verb} {TRIPLES} {CYCLIC} --output cyclic.txt"));
        answer(&desk, &format!("verify {TRIPLES} cyclic.txt"));
    }
}

#[test]
fn jobs_keep_the_group_and_the_scope() {
    let desk = Desk::new();
    for (folder, flags, count) in [("a", "--symmetry on", 1_197_504_000), ("b", "--distinct", 2), ("c", CYCLIC, 4)] {
        answer(&desk, &format!("split {TRIPLES} {flags} --parts 3 --out {folder}"));
        let results: String = (1..=3).map(|part| answer(&desk, &format!("run {folder}/part-{part}.job"))).collect();
        fs::write(desk.0.path().join("results"), results).unwrap();
        assert_eq!(answer(&desk, "merge results"), format!("{count}\n"));
    }
}

#[test]
fn a_listing_of_classes_goes_on_from_its_checkpoint() {
    let desk = Desk::new();
    let listing = format!("solve {TRIPLES} --all --distinct --threads 1");
    let step = format!("{listing} --checkpoint saved --output classes.txt --node-limit 20");
    let stops = (0..10_000).take_while(|_| desk.run(&step).0 == 3).count();
    assert!(stops > 1);
    assert_eq!(desk.read("classes.txt"), answer(&desk, &listing));
    assert_eq!(desk.run(&format!("solve {TRIPLES} --all --checkpoint saved --output classes.txt")).0, 2);
}

#[test]
fn a_bad_group_is_refused_with_its_place_and_the_reason() {
    let cases = [
        ("(a b c d)\n(a b)", "", "group.txt:2:1"),
        ("(a b)", "", "it takes the option `b c` to `a c`, which is none"),
        ("(a e)", "", "there is no item `e`"),
        ("(a b c d)", " --take 1", "not taken or banned alike"),
        ("(a b c d)", " --distinct --invariant", "cannot be used with"),
    ];
    for (text, flags, words) in cases {
        let (status, out, err) =
            Desk::with("group.txt", text).run(&format!("count examples/ring.dlx --group group.txt{flags}"));
        assert!(status == 2 && out.is_empty() && err.contains(words), "{text}: {err}");
    }
}
