//! Runs that are killed, interrupted or stopped, and then resumed.

use std::time::Duration;

use crate::{Folder, sorted};

/// Kills a command again and again, each time some way past a checkpoint, and then lets it finish.
fn with_crashes(folder: &Folder, arguments: &str) -> String {
    let arguments = format!("{arguments} --checkpoint c --checkpoint-every 0.002");
    for crash in 0..6 {
        let mut running = folder.start(&format!("{arguments} --threads {}", 1 + crash % 3));
        // Some are killed as they start.
        folder.watch("c", [1, 1, 0, 2][crash % 4], &mut running);
        std::thread::sleep(Duration::from_micros(1700 * crash as u64));
        running.child().kill().unwrap();
        let status = running.wait().status;
        assert!(status.is_none() || status == Some(0) && crash > 0, "{arguments}: {status:?}");
    }
    folder.answer(&arguments)
}

#[test]
fn a_count_is_exact_after_crashes_and_is_then_given_again() {
    for (arguments, count) in [("count q13.dlx", "73712"), ("queens count 15 --distinct", "285053")] {
        let folder = Folder::with_queens(&[13]);
        assert_eq!(with_crashes(&folder, arguments), count);
        assert_eq!(folder.answer(&format!("{arguments} --checkpoint c --node-limit 0")), count);
        assert_eq!(folder.names("."), ["c", "q13.dlx"]);
    }
}

#[test]
fn a_listing_holds_each_solution_once_after_crashes() {
    for (arguments, separator) in [("solve q12.dlx --all", "\n\n"), ("queens solve 12 --all --json", "\n")] {
        let folder = Folder::with_queens(&[12]);
        with_crashes(&folder, &format!("{arguments} -o all"));
        let listed = folder.read("all");
        assert!(sorted(&listed, separator) == sorted(&folder.answer(arguments), separator), "{arguments}");
        folder.answer(&format!("{arguments} -o all --checkpoint c"));
        assert!(folder.read("all") == listed);
    }
}

#[test]
fn a_signal_saves_what_was_done() {
    for signal in ["TERM", "INT", "HUP"] {
        let folder = Folder::with_queens(&[20]);
        let mut running = folder.start("solve q20.dlx --all --json -o all --checkpoint c");
        folder.wait_for_text("all.partial", &mut running);
        let ended = running.signal(signal);
        assert!(ended.status == Some(130) && ended.err.contains("saved in c"), "{ended:?}");
        let saved: serde_json::Value = serde_json::from_str(&folder.read("c")).unwrap();
        assert_eq!(saved["body"]["work"]["solutions"], folder.read(&folder.part("all", "c")).lines().count());
    }
}

#[test]
fn every_kind_of_count_goes_on_after_a_limit() {
    for (arguments, nodes, count) in [
        ("count q10.dlx --ban 1", 500, "660"),
        ("count q10.dlx --method memo", 1000, "724"),
        ("count q8.dlx --method sweep", 200, "92"),
        ("queens count 11", 500, "2680"),
        ("queens count 8 --method backtrack", 11, "92"),
        ("queens count 9 --method cover --distinct", 50, "46"),
        ("latin count 6", 100, "812851200"),
        ("langford count 8", 100, "300"),
    ] {
        let (printed, runs) = Folder::with_queens(&[8, 10]).in_steps(&format!("{arguments} --checkpoint c"), nodes);
        assert_eq!((printed.trim(), runs > 2), (count, true), "{arguments}");
    }
}

#[test]
fn every_kind_of_listing_goes_on_after_a_limit() {
    for (arguments, nodes) in [
        ("solve q8.dlx --all --json", 20),
        ("queens solve 6 --all --json --method backtrack", 1),
        ("queens solve 6 --all --json --method bitwise", 1),
        ("queens solve 8 --all --json --method backtrack --distinct --memory 0", 30),
        ("langford solve 8 --all --json --distinct --memory 0", 40),
    ] {
        let folder = Folder::with_queens(&[8]);
        let (printed, runs) = folder.in_steps(&format!("{arguments} --checkpoint c"), nodes);
        assert_eq!((sorted(&printed, "\n"), runs > 2), (sorted(&folder.answer(arguments), "\n"), true), "{arguments}");
    }
}

#[test]
fn classes_that_are_remembered_stay_listed_once() {
    let folder = Folder::new();
    let (printed, _) = folder.in_steps("queens solve 9 --all --distinct --json --checkpoint c", 40);
    assert_eq!(printed.lines().count(), 46);
}

#[test]
fn a_resumed_spreadsheet_has_one_heading_and_counts_on() {
    let folder = Folder::with_queens(&[8]);
    folder.in_steps("solve q8.dlx --all -o all.csv --checkpoint c", 50);
    let sheet = folder.read("all.csv");
    let numbers: Vec<_> =
        sheet.lines().skip(1).map(|row| row.split(',').next().unwrap().parse::<u32>().unwrap()).collect();
    assert_eq!((1..=92).flat_map(|number| [number; 8]).collect::<Vec<u32>>(), numbers);
}

#[test]
fn the_first_solution_and_the_optimum_go_on_after_a_limit() {
    let folder = Folder::with_queens(&[9, 12]);
    let (printed, runs) = folder.in_steps("solve q12.dlx --branching first --checkpoint first", 10);
    folder.write("solution", &printed);
    folder.answer("verify q12.dlx solution");
    assert!(runs > 2);

    let queens = folder.read("q9.dlx");
    let priced = |(place, line): (usize, &str)| match line.starts_with('|') || line.contains(" | ") {
        true => format!("{line}\n"),
        false => format!("{line} |{}\n", place * place * place % 37),
    };
    folder.write("costs.dlx", &queens.lines().enumerate().map(priced).collect::<String>());
    let edges = (0..14).flat_map(|a| (0..a).map(move |b| format!("v{a} v{b} {}\n", (a * a * b + b * b) % 23)));
    folder.write("edges", &edges.collect::<String>());
    for (name, arguments) in
        [("a", "optimize costs.dlx --best 5 --json"), ("b", "matching optimize edges --best 5 --json")]
    {
        let costs = |text: &str| -> Vec<_> {
            let lines = text.lines().rev().take(5).map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
            lines.map(|found| (found["status"].clone(), found["cost"].clone())).collect()
        };
        let (printed, runs) = folder.in_steps(&format!("{arguments} --checkpoint {name}"), 4);
        let expected = costs(&folder.answer(arguments));
        assert_eq!((costs(&printed), runs > 1), (expected.clone(), true), "{arguments}");
        assert_eq!(costs(&folder.answer(&format!("{arguments} --checkpoint {name} --node-limit 0"))), expected);
    }
}
