//! `excover roster`, `timetable` and `cut`, as a user runs them.

mod desk;

use std::fs;

use desk::{Desk, check_page};
use serde_json::json;

const EXAMS: &str = "examples/schedules/enrolments.csv";
const CHAIN: &str = "Student,Exam\nIda,Art\nIda,Latin\nBen,Latin\nBen,Maths\n";

/// A desk with a small file of each kind, and the arguments that name each.
fn three_schedules() -> (Desk, [(&'static str, &'static str); 3]) {
    let desk = Desk::with("exams.csv", CHAIN);
    let rules = "shifts = { D = 8 }\ncover = { exactly = { D = 1 } }\nrun = { of = 'work', max = 2 }\n";
    for (name, text) in [
        ("week.csv", "Name,Mon,Tue,Wed\nAnn,off,,\nBob,,D?,\n"),
        ("week.toml", rules),
        ("order.csv", "Label,Width,Quantity\n<b>,4,2\n=1+1,3,2\n"),
    ] {
        fs::write(desk.0.path().join(name), text).unwrap();
    }
    (desk, [("roster", "week.csv"), ("timetable", "exams.csv --slots 3"), ("cut", "order.csv --stock 7")])
}

#[test]
fn the_guides_print_what_the_command_does() {
    check_page("timetables.md");
    check_page("cutting.md");
}

#[test]
fn json_starts_with_the_status_the_cost_and_the_bound() {
    let (desk, schedules) = three_schedules();
    for ((command, input), cost) in schedules.into_iter().zip([0, 16, 2]) {
        let (status, out, err) = desk.run(&format!("{command} optimize {input} --json"));
        assert_eq!((status, &*err), (0, ""));
        assert!(out.starts_with(&format!(r#"{{"status":"optimal","cost":{cost},"bound":{cost},""#)), "{out}");
    }
    let (_, fewest) = desk.json("timetable optimize exams.csv --only Latin=2");
    assert_eq!((&fewest["cost"], &fewest["slots"]), (&json!(2), &json!({"Art": 1, "Latin": 2, "Maths": 1})));
}

#[test]
fn every_saved_solution_is_verified_at_its_cost() {
    let (desk, schedules) = three_schedules();
    for (command, input) in schedules {
        let cost = desk.json(&format!("{command} optimize {input}")).1["cost"].clone();
        for file in ["best.csv", "best.tsv", "best.xlsx", "best.json"] {
            let written = desk.run(&format!("{command} optimize {input} -o {file}"));
            assert_eq!(written, (0, String::new(), format!("cost {cost}, optimal\n")));
            let (status, audit) = desk.json(&format!("{command} verify {input} {file}"));
            assert_eq!((status, &audit["valid"], &audit["cost"]), (0, &json!(true), &cost), "{command} {file}");
        }
    }
}

#[test]
fn the_verbs_of_puzzles_agree_on_the_solutions() {
    let (desk, schedules) = three_schedules();
    for (command, input) in schedules {
        let count = desk.run(&format!("{command} count {input}")).1;
        assert_eq!(desk.run(&format!("{command} solve {input} --all --json -o all.json")).0, 0);
        assert_eq!(format!("{}\n", desk.read("all.json").lines().count()), count);
        assert_eq!(desk.run(&format!("{command} verify {input} all.json")).0, 0);
        assert_eq!(desk.run(&format!("{command} export {input} --to json -o problem.json")).0, 0);
        assert_eq!(desk.run("count problem.json").1, count);
        for verb in ["sample --seed 1", "estimate", "explain", "solve"] {
            let (status, out, err) = desk.run(&format!("{command} {verb} {input}"));
            assert!(status == 0 && !out.is_empty(), "{command} {verb}: {err}");
        }
    }
    assert_eq!(desk.run("timetable count exams.csv --slots 3").1, "12\n");
    fs::write(desk.0.path().join("names.csv"), "Student,Exam\nIda,Art: part 1\n").unwrap();
    assert_eq!(desk.run("timetable export names.csv --slots 1").1, "Art__part_1\nArt__part_1\n");
}

#[test]
fn labels_stay_text_in_pictures_and_tables() {
    let (desk, _) = three_schedules();
    assert_eq!(desk.run("cut optimize order.csv --stock 7 -o plan.csv --svg plan.svg").0, 0);
    let (table, picture) = (desk.read("plan.csv"), desk.read("plan.svg"));
    assert!(table.contains("'=1+1"), "{table}");
    assert!(picture.starts_with("<svg") && picture.contains("&lt;b&gt;") && !picture.contains("<b>"));
    assert_eq!(desk.run("cut optimize order.csv --stock 7 --svg -").1, picture);
    fs::write(desk.0.path().join("thin.csv"), "Width,Quantity\n9000,1\n12,3\n").unwrap();
    assert!(desk.run("cut solve thin.csv --stock 9100 --svg -").1.contains(">3 × 12<"));
}

#[test]
fn no_solution_has_status_1_and_a_reason_and_leaves_the_old_file() {
    let (desk, _) = three_schedules();
    fs::write(desk.0.path().join("old.csv"), "old").unwrap();
    let (status, out, err) = desk.run("timetable optimize exams.csv --slots 1 -o old.csv");
    assert_eq!((status, &*out, &*desk.read("old.csv")), (1, "", "old"));
    assert!(err.starts_with("no solution: These 2 exams are all sat by"), "{err}");
    let nothing = json!({"status": "infeasible", "cost": null, "bound": null});
    assert_eq!(desk.json("cut optimize order.csv --stock 3"), (1, nothing));
    let (status, reason) = desk.json("timetable explain exams.csv --seats 1");
    assert_eq!((status, reason), (1, json!({"message": "Latin has 2 students, and a slot has only 1 seat."})));
}

#[test]
fn an_edited_timetable_is_refused_with_its_faults() {
    let (desk, _) = three_schedules();
    fs::write(desk.0.path().join("edited.csv"), "Exam;Slot\nart;1\nLatin;1\n").unwrap();
    let expected = "Maths has no slot\nArt and Latin are both in slot 1, and Ida sits both\nnot valid\n";
    assert_eq!(desk.run("timetable verify exams.csv edited.csv"), (1, expected.into(), String::new()));
}

#[test]
fn a_stopped_run_has_status_3_and_a_valid_timetable() {
    let desk = Desk::new();
    let (status, _, err) = desk.run(&format!("timetable optimize {EXAMS} --slots 9 --node-limit 100 -o so-far.csv"));
    assert!(status == 3 && err.contains(", bound ") && err.contains("node limit"), "{err}");
    assert_eq!(desk.run(&format!("timetable verify {EXAMS} --slots 9 so-far.csv")).0, 0);
}

#[test]
fn init_writes_a_pair_that_has_a_roster_and_replaces_nothing() {
    let desk = Desk::new();
    for sheet in ["ward.csv", "unit.xlsx"] {
        assert_eq!(desk.run(&format!("roster init {sheet}")).0, 0);
        assert_eq!(desk.run(&format!("roster solve {sheet}")).0, 0);
    }
    fs::write(desk.0.path().join("mine.toml"), "mine").unwrap();
    assert_eq!(desk.run("roster init mine.csv").0, 2);
    assert!(desk.read("mine.toml") == "mine" && !desk.0.path().join("mine.csv").exists());
}

#[test]
fn bad_usage_says_what_to_do_and_writes_over_no_input() {
    let (desk, _) = three_schedules();
    for (arguments, advice) in [
        ("cut solve order.csv", "--stock 6000"),
        ("roster solve exams.csv", "--rules FILE"),
        ("timetable solve order.csv", "--student"),
        ("timetable count exams.csv", "number of slots"),
        ("timetable solve exams.csv --only Lattin=1", "did you mean `Latin`"),
        ("timetable solve exams.csv -o exams.csv", "both the input and the output"),
        ("timetable solve exams.csv --slots 2 --all -o all.csv", "a table holds the one solution"),
        ("timetable solve exams.csv -o plan.pdf", "not a PDF"),
    ] {
        let (status, _, err) = desk.run(arguments);
        assert!(status == 2 && err.contains(advice), "{arguments}: {err}");
    }
    assert_eq!(desk.read("exams.csv"), CHAIN);
}
