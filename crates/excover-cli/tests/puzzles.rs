//! The puzzle commands other than Sudoku, as a user runs them.

#[allow(dead_code)]
mod desk;
mod runner;

use serde_json::{Value, json};

fn excover(arguments: &str, input: &str) -> (i32, String, String) {
    runner::excover("puzzles", arguments, input)
}

#[track_caller]
fn answer(arguments: &str, input: &str) -> String {
    let (status, output, errors) = excover(arguments, input);
    assert_eq!((status, &errors[..]), (0, ""), "{arguments}");
    output
}

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each puzzle with its arguments, and its total.
const PUZZLES: [(&str, &str, usize); 6] = [
    ("pack", "dominoes.toml", 36),
    ("queens", "6", 4),
    ("latin", "4 --reduced", 4),
    ("langford", "7", 52),
    ("insanity", "--threads 1", 8),
    ("matching", "petersen.txt", 6),
];

#[test]
fn every_puzzle_has_every_verb_and_they_agree() {
    for (puzzle, arguments, total) in PUZZLES {
        let run = |verb: &str| answer(&format!("{puzzle} {verb} {arguments}"), "");
        assert_eq!(run("count"), format!("{total}\n"));
        assert_eq!(objects(&run("count --json")), [json!({"count": total})]);
        let all = objects(&run("solve --all --json"));
        assert_eq!((all.len(), objects(&run("solve --limit 3 --json")).len()), (total, 3));
        let samples = run("sample -n 5 --seed 3 --json");
        assert!(objects(&samples).iter().all(|sample| all.contains(sample)));
        assert_eq!(samples, run("sample -n 5 --seed 3 --json"));
        assert!(run("estimate").contains("nodes"));
        assert!(run("solve --svg -").starts_with("<svg"));
        let exported = answer(format!("{puzzle} export {arguments}").trim_end_matches(" --threads 1"), "");
        let options = |solutions: &[Value]| {
            let mut options: Vec<String> = solutions.iter().map(|solution| solution["options"].to_string()).collect();
            options.sort();
            options
        };
        assert_eq!(options(&objects(&answer("solve --all --json", &exported))), options(&all));
    }
}

#[test]
fn distinct_counts_and_lists_classes_where_there_are_symmetries() {
    let puzzles =
        [("pack VERB dominoes.toml", 9), ("queens VERB 8", 12), ("langford VERB 7", 26), ("latin VERB 6", 12)];
    for (arguments, classes) in puzzles {
        let run = |verb| answer(&arguments.replace("VERB", verb), "");
        assert_eq!(run("count --distinct"), format!("{classes}\n"));
        assert_eq!(run("solve --all --distinct --json").lines().count(), classes);
    }
    assert_eq!(excover("matching count petersen.txt --distinct", "").0, 2);
}

#[test]
fn every_example_has_a_solution() {
    for name in ["challenge", "dominoes", "gaps", "hexagons", "ranges", "solid", "triangles"] {
        assert!(!answer(&format!("pack solve {name}.toml"), "").is_empty());
    }
    assert_eq!(answer("latin solve latin.txt", "").lines().count(), 5);
    assert_eq!(answer("insanity solve cubes.txt", "").lines().count(), 5);
}

#[test]
fn flags_fix_pieces_queens_and_the_date() {
    assert!(answer("pack solve --preset pentominoes --fixed UUX/UXXX/UUX", "").starts_with("UUX"));
    assert_eq!(answer("queens solve 4 --place 1,2", ""), ". Q . .\n. . . Q\nQ . . .\n. . Q .\n");
    assert_eq!(answer("pack count --preset calendar --date 10-06", ""), "7\n");
    assert_eq!(answer("pack solve --preset calendar", "").lines().count(), 7);
    assert_eq!(excover("pack count --preset soma --date 10-06", "").0, 2);
}

#[test]
fn no_solution_is_an_answer_to_count_and_a_no_to_solve() {
    let toml = "box = [8, 8]\nset = 'pentominoes'";
    let why = "no solution: the areas differ: the board has 64 cells and the pieces have 60\n";
    assert_eq!(excover("pack count", toml), (0, "0\n".into(), why.into()));
    assert_eq!(excover("pack solve", toml), (1, String::new(), why.into()));
    assert_eq!(excover("pack sample --seed 0", toml), (1, String::new(), why.into()));
}

#[test]
fn bad_input_is_shown_at_its_place() {
    let cases = [
        ("pack count", "box = [2, 2]\n[pieces]\na = '#x'", "<stdin>:3:7"),
        ("latin count", "1 2\n2 3", "<stdin>:2:3"),
        ("matching optimize", "a b 1\nc d dear", "<stdin>:2:5"),
        ("queens count 8 --place 9,1", "", "off the board"),
    ];
    for (arguments, input, place) in cases {
        let (status, output, errors) = excover(arguments, input);
        assert!(status == 2 && output.is_empty() && errors.contains(place), "{errors}");
    }
}

#[test]
fn a_stopped_count_prints_nothing() {
    for puzzle in ["pack count --preset pentominoes", "queens count 20", "langford count 24"] {
        let (status, output, errors) = excover(&format!("{puzzle} --node-limit 5000"), "");
        assert_eq!((status, &*output, &*errors), (3, "", "stopped: the node limit was reached\n"));
    }
}

#[test]
fn a_picture_replaces_a_file_only_if_there_is_a_solution() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("queens.svg");
    let solve = |size| excover(&format!("queens solve {size} --all --svg {}", file.display()), "").0;
    assert_eq!(solve(4), 0);
    let sheet = std::fs::read_to_string(&file).unwrap();
    assert_eq!(sheet.matches(">Q<").count(), 8);
    assert_eq!((solve(3), std::fs::read_to_string(&file).unwrap()), (1, sheet));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn optimize_finds_the_cheapest_the_dearest_and_the_runners_up() {
    let run = |flags: &str| answer(&format!("matching optimize partners.csv{flags}"), "");
    assert_eq!(run(""), "Ann Cem 2.5\nBob Eli 3\nDia Fay 3.5\ncost 9, optimal\n");
    assert!(run(" --maximize").ends_with("cost 11.5, optimal\n"));
    assert_eq!(
        run(" --best 2").lines().map(|line| line.split(':').next().unwrap()).collect::<Vec<_>>(),
        ["cost 9", "cost 9.5"]
    );
    let pairs = [["Ann", "Cem"], ["Bob", "Eli"], ["Dia", "Fay"]];
    let best = json!({"status": "optimal", "cost": 9, "bound": 9, "options": [2, 5, 8], "pairs": pairs});
    assert_eq!(objects(&run(" --json")), [best]);
}

#[test]
fn optimize_says_why_there_is_no_matching_and_has_one_when_stopped() {
    let (status, output, errors) = excover("matching optimize --json", "a b 1\nb c 2");
    assert_eq!((status, &objects(&output)[0]["status"]), (1, &json!("infeasible")));
    assert!(errors.contains("is odd"), "{errors}");
    let (status, output, _) = excover("matching optimize partners.csv --json --node-limit 0", "");
    let stopped = &objects(&output)[0];
    assert_eq!((status, &stopped["status"], stopped["pairs"].as_array().unwrap().len()), (3, &json!("stopped"), 3));
}

#[test]
fn the_page_on_packing_is_true() {
    desk::check_page("packing.md");
}

#[test]
fn a_packing_goes_to_burrtools_and_back() {
    let desk = desk::Desk::new();
    assert_eq!(desk.run("pack export --preset soma -o soma.xmpuzzle").0, 0);
    let (status, output, notes) = desk.run("pack count soma.xmpuzzle --distinct");
    assert_eq!((status, &output[..]), (0, "240\n"));
    assert!(notes.contains("does not test whether they come apart"), "{notes}");
    assert_eq!(desk.run("pack export soma.xmpuzzle -o soma.toml").0, 0);
    assert_eq!(desk.run("pack count soma.toml --rotations-only").1, "480\n");
    assert!(desk.run("pack export soma.xmpuzzle --limit 5 -o five.xmpuzzle").2.contains("more assemblies than the 5"));
    for wrong in ["soma.xmpuzzle --problem 2", "soma.toml --problem 1", "soma.xmpuzzle --date 01-01"] {
        assert_eq!(desk.run(&format!("pack count {wrong}")).0, 2, "{wrong}");
    }
}

#[test]
fn a_packing_has_costs_only_for_a_goal() {
    let best = objects(&answer("pack optimize most-cells.toml --json", "")).remove(0);
    assert_eq!(
        (&best["status"], &best["cost"], best["pieces"].as_array().unwrap().len()),
        (&json!("optimal"), &json!(20), 5)
    );
    let priced = "box = [1, 4]\n[pieces]\na = { shape = '#', count = 'any', cost = 0.5 }\nb = { shape = '###', count = 'any', cost = 2 }";
    assert!(answer("pack optimize --goal least-cost", priced).ends_with("cost 2, optimal\n"));
    assert!(answer("pack optimize --goal fewest-pieces", priced).ends_with("cost 2, optimal\n"));
    assert!(answer("pack optimize --goal most-pieces", priced).ends_with("cost 4, optimal\n"));
    let exported = excover("pack export most-cells.toml --goal most-cells", "").1;
    assert_eq!(objects(&answer("optimize --json", &exported))[0]["cost"], json!(-20));
    assert!(!answer("pack export weekdays.toml --to toml", "").contains("date"));
    assert!(!answer("pack export dominoes.toml", "").contains('|'));
    assert!(excover("pack optimize", "box = [3, 3]\nset = 'dominoes'").2.contains("holes = \"any\""));
}

#[test]
fn cards_are_printed_and_have_one_solution() {
    let card = objects(&answer("pack generate --preset soma --seed 1 --json", "")).remove(0);
    let toml = format!("fixed = {}\n{}", card["fixed"], answer("pack export --preset soma --to toml", ""));
    assert_eq!(answer("pack count", &toml), "1\n");
    let printed = answer("pack generate --preset soma --seed 1", "");
    let mut count = std::process::Command::new(env!("CARGO_BIN_EXE_excover"));
    assert_eq!(count.args(["pack", "count", "--preset", "soma", "--fixed", &printed]).output().unwrap().stdout, b"1\n");
    let desk = desk::Desk::new();
    for (name, start) in [("cards.pdf", "%PDF"), ("cards.svg", "<svg"), ("cards.txt", "No. 1")] {
        assert_eq!(desk.run(&format!("pack generate --preset soma -n 2 -o {name}")).0, 0);
        assert!(std::fs::read(desk.0.path().join(name)).unwrap().starts_with(start.as_bytes()), "{name}");
    }
}
