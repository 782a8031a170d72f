//! `excover optimize`, `explain` and `convert`, tables and the SAT engine, as a user runs them.

mod desk;

use std::collections::HashSet;

use desk::{Desk, check_page};
use serde_json::{Value, json};

/// Covering the 1,080 lines of a space of 81 points with the fewest points. A cover is easy, and a proof is not.
fn hard_cover() -> String {
    let third = |a: u32, b: u32| [1, 3, 9, 27].map(|unit| (6 - a / unit % 3 - b / unit % 3) % 3 * unit).iter().sum();
    let pairs = (0..81).flat_map(|a| (a + 1..81).map(move |b| [a, b, third(a, b)]));
    let lines: Vec<[u32; 3]> = pairs.filter(|line| line[1] < line[2]).collect();
    let through =
        |point| (0..lines.len()).filter(|&at| lines[at].contains(&point)).map(|at| format!("l{at} ")).collect();
    let header: String = (0..lines.len()).map(|at| format!("1:|l{at} ")).collect();
    [header]
        .into_iter()
        .chain((0..81).map(|point| -> String { through(point) }).map(|own| own + "|1"))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn the_worked_example_prints_what_the_docs_show() {
    check_page("scheduling.md");
    check_page("optimize.md");
}

#[test]
fn an_optimisation_starts_from_the_solutions_in_a_file() {
    let desk = Desk::new();
    for start in ["start.txt", "start.csv"] {
        assert_eq!(desk.run(&format!("optimize examples/week.csv --maximize --output {start}")).0, 0);
        let greatest = desk.json("optimize examples/week.csv --maximize").1["cost"].clone();
        for flags in ["--threads 1".into(), format!("--checkpoint {start}.saved")] {
            let command = format!("optimize examples/week.csv --start {start} {flags}");
            let (status, answer) = desk.json(&format!("{command} --time-limit 0"));
            assert_eq!((status, &answer["cost"]), (3, &greatest), "{command}");
            assert_eq!(desk.json(&command).1["cost"], json!(625), "{command}");
        }
    }
    assert_eq!(desk.run("optimize examples/week.csv --maximize --best 3 --json --output three.json").0, 0);
    let lines =
        |flags: &str| desk.run(&format!("optimize examples/week.csv --start three.json {flags}")).1.lines().count();
    assert_eq!([lines("--best 20"), lines("--best 20 --time-limit 0")], [14, 3]);
}

#[test]
fn a_ranking_is_read_back_with_its_repeats_misses_and_odd_names() {
    let odd = r#"{"primary":[{"name":"a","min":3,"max":3,"under":5}],"options":[
        {"name":"x),option,name, 2 (y; z","items":["a"],"cost":1,"repeats":2},{"name":"y (2 times)","items":["a"],"cost":2}]}"#;
    let desk = Desk::with("odd.json", odd);
    for problem in ["odd.json", "examples/week.csv", "examples/cutting-stock.dlx"] {
        let (_, ranking, _) = desk.run(&format!("optimize {problem} --best 6 --threads 1"));
        assert_eq!(ranking.lines().count(), 6, "{problem}");
        assert_eq!(desk.run(&format!("optimize {problem} --best 6 --threads 1 --output best.txt")).0, 0);
        assert_eq!(desk.run(&format!("verify {problem} best.txt")).0, 0, "{problem}");
        let (_, again, _) = desk.run(&format!("optimize {problem} --best 6 --start best.txt --time-limit 0"));
        assert_eq!(again.lines().collect::<HashSet<_>>(), ranking.lines().collect(), "{problem}");
    }
    for (line, status, why) in [
        ("cost 1: 1 (plank300 post step) (2 times)", 1, "is not covered"),
        ("cost 1: 1 (plank300 rail brace)", 2, "option 1 of this problem is `plank300 post step`"),
        ("cost 1: 1 (plank300 post step) (twice)", 2, "has the form"),
        ("cost 1: 1 (plank300 post step); 2 (plank300 rail brace)", 2, "may follow a semicolon"),
        ("cost 1: plank300", 2, "has the form"),
    ] {
        let (code, output, errors) = Desk::with("best.txt", line).run("verify examples/cutting-stock.dlx best.txt");
        assert!(code == status && (output.clone() + &errors).contains(why), "{output}{errors}");
    }
}

#[test]
fn a_start_that_is_no_solution_or_breaks_the_assumptions_is_refused() {
    let roster = "3\n4\n5\n8\n9\n10\n";
    for (start, flags, why) in [
        ("3\n4\n5\n8\n9\n", "--fewest", "start.txt: the start is no solution: `Thu` is not covered"),
        (&format!("{roster}\n3\n"), "--best 2", "start.txt, solution 2: the start is no solution: "),
        (roster, "--ban 4", "start.txt: the start has option 4, which is banned"),
        (roster, "--take 1 --checkpoint saved", "start.txt: the start lacks option 1, which must be taken"),
    ] {
        let desk = Desk::with("start.txt", start);
        let (status, output, errors) = desk.run(&format!("optimize examples/week.csv --start start.txt {flags}"));
        assert!((status, &*output) == (2, "") && errors.contains(why), "{errors}");
    }
}

#[test]
fn the_examples_have_their_optima() {
    let desk = Desk::new();
    let cases = [
        ("roster.csv", json!(31)),
        ("roster-excel.csv", json!(18.7)),
        ("exam-timetable.dlx", json!(375)),
        ("cutting-stock.dlx", json!(77.1)),
        ("cutting-stock.dlx --fewest", json!(9)),
        ("week.csv --take 11", json!(630)),
    ];
    for (arguments, cost) in cases {
        let (status, answer) = desk.json(&format!("optimize examples/{arguments}"));
        assert_eq!(
            (status, &answer["status"], &answer["cost"], &answer["bound"]),
            (0, &json!("optimal"), &cost, &cost)
        );
    }
}

#[test]
fn the_best_come_in_order_one_a_line() {
    let desk = Desk::with("p.txt", "2 4\n1.5 1 1\n-2 1 2\n4 2 1 2\n3 1 1\n");
    let costs = |flags: &str| {
        let (_, out, _) = desk.run(&format!("optimize p.txt --format orlib --json {flags}"));
        json!(out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["cost"].clone()).collect::<Vec<_>>())
    };
    assert_eq!(costs("--best 9"), json!([-0.5, 1, 4]));
    assert_eq!(costs("--best 2 --maximize"), json!([4, 1]));
    assert_eq!(costs("--best 2 --fewest"), json!([1, 2]));
}

#[test]
fn greedy_stops_at_the_first_cover_and_claims_no_proof() {
    let desk = Desk::with("p.dlx", "a b c d e f g h\na b c d |4\ne f g h |4\na b e f |3\nc g |3\nd h |3");
    let (status, greedy) = desk.json("optimize p.dlx --at-least-once --greedy");
    assert_eq!((status, &greedy["status"], &greedy["cost"]), (0, &json!("stopped"), &json!(9)));
    assert_eq!(desk.json("optimize p.dlx --at-least-once").1["cost"], 8);
    assert_eq!(desk.run("optimize p.dlx --greedy").0, 2);
}

#[test]
fn an_impossible_problem_points_to_explain_and_leaves_an_old_file_alone() {
    let desk = Desk::with("old.csv", "last week");
    for verb in ["solve", "optimize --output old.csv"] {
        let (status, out, err) = desk.run(&format!("{verb} examples/short-staffed.dlx"));
        assert!(status == 1 && out.is_empty() && err.contains("`excover explain`"), "{err}");
        assert_eq!(desk.read("old.csv"), "last week");
    }
    let infeasible = json!({"status": "infeasible", "cost": null, "bound": null, "options": null});
    assert_eq!(desk.json("optimize examples/short-staffed.dlx"), (1, infeasible));
    let (status, conflict) = desk.json("explain examples/short-staffed.dlx");
    assert_eq!((status, &conflict["items"], &conflict["minimal"]), (1, &json!(["mon", "tue", "wed"]), &json!(true)));
    assert_eq!(desk.json("explain examples/toy.dlx"), (0, json!({"options": [1, 4, 5]})));
}

#[test]
fn a_stopped_explanation_says_that_it_may_not_be_minimal() {
    let desk = Desk::new();
    let run = |limit| desk.run(&format!("explain examples/short-staffed.dlx --node-limit {limit}"));
    let (status, out, err) = (0..50).map(run).find(|(_, out, _)| !out.is_empty()).unwrap();
    assert!(status == 3 && out.contains("can't all be covered") && err.contains("may not be minimal"), "{out}{err}");
}

#[test]
fn a_limit_prints_the_best_so_far_and_the_gap() {
    let desk = Desk::with("p.dlx", &hard_cover());
    let (status, answer) = desk.json("optimize p.dlx --time-limit 0.3");
    assert_eq!((status, &answer["status"]), (3, &json!("stopped")));
    // The least cover has 61 points.
    assert!(answer["bound"].as_u64().unwrap() < 61 && answer["cost"].as_u64().unwrap() >= 61);
    let (status, _, err) = desk.run("optimize p.dlx --node-limit 2 --output best.txt");
    assert!(status == 3 && err.contains(", gap "), "{err}");
    assert_eq!(desk.run("verify p.dlx best.txt").0, 0);
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_so_far() {
    use std::fs;
    use std::process::{Command, Stdio};
    let desk = Desk::with("p.dlx", &hard_cover());
    let child = desk.command("optimize p.dlx -o best.txt").stderr(Stdio::piped()).spawn().unwrap();
    // The output's temporary file appears once the problem is read.
    while fs::read_dir(desk.0.path()).unwrap().count() < 3 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let (status, _, err) = desk::outcome(child.wait_with_output().unwrap());
    assert!(status == 130 && err.contains(", gap "), "{err}");
    assert_eq!(desk.run("verify p.dlx best.txt").0, 0);
}

#[test]
fn a_bad_cell_is_refused_with_its_row_and_column() {
    let (status, out, err) = Desk::with("T.TSV", "name\tMon\tTue\nAda\tx\t\nBen\t\tyes\n").run("count T.TSV");
    assert!(status == 2 && out.is_empty() && err.contains("row 3 (`Ben`), column C (`Tue`)"), "{err}");
    assert!(err.contains("T.TSV:3:"), "{err}");
}

#[cfg(feature = "sat")]
#[test]
fn the_sat_page_shows_what_is_printed() {
    check_page("sat.md");
}

#[cfg(feature = "sat")]
#[test]
fn every_verb_works_on_sat_or_says_why_not() {
    let desk = Desk::new();
    for verb in [
        "count",
        "solve --unique --take 11 --take 1 --take 3 --take 9",
        "sample --seed 0",
        "analyze",
        "zdd",
        "optimize",
    ] {
        let arguments = format!("{verb} examples/week.csv");
        let on_sat = desk.run(&format!("{arguments} --engine sat"));
        assert!(on_sat.0 == 0 && on_sat == desk.run(&arguments), "{verb}: {on_sat:?}");
    }
    assert_eq!(desk.json("explain examples/short-staffed.dlx --engine sat").1["items"], json!(["mon", "tue", "wed"]));
    for verb in ["solve --trace", "count --method memo"] {
        let (status, _, err) = desk.run(&format!("{verb} examples/week.csv --engine sat"));
        assert!(status == 2 && err.contains("engine"), "{verb}: {err}");
    }
    let (status, out, _) = Desk::with("p.dlx", &hard_cover()).run("count p.dlx --engine sat --time-limit 0.2");
    assert_eq!((status, &*out), (3, ""));
}

/// The tests in `checkpoints` need Unix. This much holds on every system.
#[test]
fn a_checkpoint_is_saved_again_and_again() {
    let desk = Desk::new();
    assert_eq!(desk.run("queens export 9 -o q.dlx").0, 0);
    let listing = "solve q.dlx --all --json --engine links --threads 1 --checkpoint c -o all.jsonl";
    for nodes in [500, 1000] {
        let (status, _, err) = desk.run(&format!("{listing} --node-limit {nodes}"));
        assert!(status == 3 && !err.contains("can't"), "{err}");
    }
    let (status, _, err) = desk.run(listing);
    assert!(status == 0 && err.contains("resuming") && !err.contains("can't"), "{err}");
    assert_eq!(desk.read("all.jsonl").lines().count(), 352);
}

#[test]
fn a_result_may_go_to_the_null_device() {
    let device = if cfg!(windows) { "NUL" } else { "/dev/null" };
    assert_eq!(Desk::new().run(&format!("solve examples/toy.dlx -o {device}")), (0, String::new(), String::new()));
}
