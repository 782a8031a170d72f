//! `--proof` and `--to opb`, checked by VeriPB.

#[allow(dead_code, reason = "each test binary uses its own part of this")]
mod desk;

use std::fs;

use desk::Desk;

/// Exports a problem and answers a question about it. Returns the exit status, the output and the checker's verdict.
fn proved(desk: &Desk, export: &str, question: &str) -> (i32, String, String) {
    assert_eq!(desk.run(&format!("{export} --to opb --output a.opb")).0, 0);
    let (status, out, _) = desk.run(&format!("{question} --proof a.pbp"));
    (status, out, verdict(desk, "a.pbp"))
}

fn verdict(desk: &Desk, proof: &str) -> String {
    let (status, out, err) = desk.shell(&format!("veripb --force-checked-deletion --hide-warnings a.opb {proof}"));
    assert_eq!(status, 0, "{err}");
    out.trim_end().trim_start_matches("s VERIFIED ").into()
}

/// The number of solutions that the proof shows to be all.
fn listed(desk: &Desk) -> Option<usize> {
    let proof = desk.read("a.pbp");
    proof.contains("\ne >= 1 :").then(|| proof.matches("\nsolx").count())
}

fn names(desk: &Desk) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(&desk.0).unwrap().map(|own| own.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_guide_prints_what_the_command_and_the_checker_do() {
    desk::check_page("proofs.md");
}

#[test]
fn each_verb_answers_as_it_does_without_a_proof() {
    let desk = Desk::new();
    for (problem, verb, solutions) in [
        ("examples/toy.dlx", "solve --unique", Some(1)),
        ("examples/toy.dlx", "solve", None),
        ("examples/colors.dlx", "solve --unique", None),
        ("examples/colors.dlx", "count", Some(3)),
        ("examples/colors.dlx --take 2 --ban 3", "solve --all", Some(1)),
        ("examples/seats.dlx --take 3 --take 3", "count", Some(5)),
        ("examples/short-staffed.dlx", "solve", Some(0)),
    ] {
        let (status, out, _) = proved(&desk, &format!("convert {problem}"), &format!("{verb} {problem}"));
        let plain = desk.run(&format!("{verb} {problem}"));
        assert_eq!((status, out, listed(&desk)), (plain.0, plain.1, solutions), "{verb} {problem}");
    }
}

#[test]
fn an_optimum_is_proved_for_each_objective() {
    let desk = Desk::with("a.dlx", "a b\na |1\nb |1.5\na b |4\n");
    for (flags, bound) in [("a.dlx", 25), ("a.dlx --maximize", -40), ("a.dlx --fewest", 1), ("a.dlx --ban 1", 40)] {
        let (status, _, verdict) = proved(&desk, &format!("convert {flags}"), &format!("optimize {flags}"));
        assert_eq!((status, verdict), (0, format!("BOUNDS {bound} <= obj <= {bound}")));
    }
}

#[test]
fn puzzles_and_sudoku_are_proved_against_their_exports() {
    let desk = Desk::with("edges.csv", "from,to,weight\na,b,1\nb,c,2\nc,d,7\nd,a,3\n");
    let sudoku = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";
    for (kind, verb, puzzle, solutions) in [
        ("langford", "solve", "10", 0),
        ("latin", "count", "3", 12),
        ("pack", "count", "--preset soma", 11_520),
        ("sudoku", "solve", sudoku, 1),
        ("sudoku", "count", "................", 288),
        ("matching", "solve --all", "edges.csv", 2),
    ] {
        let (status, out, _) = proved(&desk, &format!("{kind} export {puzzle}"), &format!("{kind} {verb} {puzzle}"));
        let plain = desk.run(&format!("{kind} {verb} {puzzle}"));
        assert_eq!((status, out.len(), listed(&desk)), (plain.0, plain.1.len(), Some(solutions)), "{kind}");
    }
    assert_eq!(
        desk.run(&format!("sudoku solve {sudoku} --proof a.pbp")).1,
        desk.run(&format!("sudoku solve {sudoku}")).1
    );
    assert_eq!(proved(&desk, "matching export edges.csv", "matching optimize edges.csv").2, "BOUNDS 5 <= obj <= 5");
}

#[test]
fn a_stopped_count_leaves_an_old_proof_and_nothing_else() {
    let desk = Desk::with("a.pbp", "old");
    let (status, _, err) = desk.run("queens count 14 --proof a.pbp --node-limit 50000");
    assert_eq!((status, desk.read("a.pbp"), names(&desk)), (3, "old".into(), vec!["a.pbp".into(), "examples".into()]));
    assert!(err.contains("there is no proof for a.pbp"), "{err}");
}

#[test]
fn a_stopped_optimisation_proves_its_bound_and_replaces_no_file() {
    let desk = Desk::new();
    let board = desk.run("pack export --preset pentominoes").1;
    let lines = board.lines().filter(|line| !line.starts_with('|')).enumerate();
    let priced = lines.map(
        |(place, line)| if place == 0 { format!("{line}\n") } else { format!("{line} |{}\n", place * 7919 % 101) },
    );
    fs::write(desk.0.path().join("a.dlx"), priced.collect::<String>()).unwrap();
    let question = "optimize a.dlx --threads 1 --node-limit 3000 --json";
    let (status, out, checked) = proved(&desk, "convert a.dlx", question);
    let answer: serde_json::Value = serde_json::from_str(&out).unwrap();
    let cost = answer["cost"].as_u64().map_or("INF".into(), |cost| cost.to_string());
    assert_eq!((status, &checked), (3, &format!("BOUNDS {} <= obj <= {cost}", answer["bound"])));
    assert!(desk.run(&format!("{question} --proof a.pbp")).2.contains("a.partial.pbp"));
    assert_eq!(verdict(&desk, "a.partial.pbp"), checked);
}

#[test]
fn the_statistics_say_which_methods_sit_out() {
    assert!(Desk::new().run("count examples/toy.dlx --proof a.pbp --stats").2.contains("keep no reasons sit out"));
}

#[test]
fn what_has_no_proof_is_refused_and_leaves_no_file() {
    let desk = Desk::new();
    for (arguments, why) in [
        ("count examples/toy.dlx --proof a.pbp --checkpoint saved", "one run"),
        ("solve examples/toy.dlx --all --proof a.pbp --checkpoint saved", "one run"),
        ("count examples/toy.dlx --proof a.pbp --method sweep", "keeps no reasons"),
        ("count examples/toy.dlx --proof a.pbp --distinct", "classes"),
        ("queens count 6 --proof a.pbp --distinct", "classes"),
        ("optimize examples/week.csv --proof a.pbp --best 2", "one best cost"),
        ("solve examples/toy.dlx --proof examples/toy.dlx", "both the input and the proof"),
        ("solve examples/toy.dlx --proof a.txt --output a.txt", "each needs a file of its own"),
        ("solve examples/toy.dlx --proof -", "needs a file or a pipe"),
        ("solve examples/toy.dlx --proof a.pbp.gz", "does not compress"),
        ("solve examples/toy.dlx --proof a.opb", "holds the problem"),
        ("convert examples/toy.dlx --to lp --take 1", "only --to opb"),
    ] {
        let (status, _, err) = desk.run(arguments);
        assert!(status == 2 && err.contains(why), "{arguments}: {err}");
    }
    assert_eq!(names(&desk), ["examples"]);
}
