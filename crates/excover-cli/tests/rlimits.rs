//! Under `ulimit -v` and `ulimit -d`, the command ends with an answer or with status 3, and never aborts.
#![cfg(target_os = "linux")]

use std::fmt::Write;
use std::process::Command;

/// The exit status and standard output of `excover` on a problem, under a limit such as `-v 400000`.
fn limited(limit: &str, arguments: &str, problem: &str) -> (Option<i32>, String) {
    let file = tempfile::Builder::new().suffix(".dlx").tempfile().unwrap();
    std::fs::write(&file, problem).unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh", env!("CARGO_BIN_EXE_excover")])
        .args(arguments.split(' '))
        .arg(file.path())
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    // That would be the last resort, and not a method that keeps within its budget.
    assert!(!errors.contains("allocat"), "{arguments} under {limit}: {errors}");
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

fn dominoes(side: usize) -> String {
    let mut text = (0..side * side).map(|cell| format!("c{cell} ")).collect::<String>() + "\n";
    for cell in 0..side * side {
        let neighbors = [(cell % side + 1 < side, cell + 1), (cell / side + 1 < side, cell + side)];
        for (_, other) in neighbors.into_iter().filter(|&(is_inside, _)| is_inside) {
            writeln!(text, "c{cell} c{other}").unwrap();
        }
    }
    text
}

#[test]
fn a_diagram_that_outgrows_a_limit_is_status_3() {
    for (limit, flags) in [("-v 250000", ""), ("-d 100000", ""), ("-v 250000", " --memory 8G --threads 64")] {
        assert_eq!(limited(limit, &format!("zdd{flags}"), &dominoes(18)), (Some(3), String::new()), "{limit}{flags}");
    }
}

#[test]
fn a_count_is_answered_within_a_limit() {
    for (limit, flags) in [("-v 250000", ""), ("-d 60000", " --memory 8G --threads 64")] {
        let answer = limited(limit, &format!("count{flags}"), &dominoes(14));
        assert_eq!(answer, (Some(0), "112202208776036178000000\n".into()), "{limit}{flags}");
    }
}

#[test]
fn a_search_25_000_levels_deep_keeps_within_a_limit() {
    let problem = format!("25000|a\n{}", "a\n".repeat(50_000));
    assert_eq!(limited("-v 250000", "count --node-limit 2000000", &problem), (Some(3), String::new()));
    let (status, solution) = limited("-v 250000", "solve --json", &problem);
    assert_eq!((status, solution.split(',').count()), (Some(0), 25_000));
}

#[test]
fn threads_that_only_wait_leave_the_addresses_to_the_search() {
    for limit in ["-v 150000", "-v 200000"] {
        assert_eq!(limited(limit, "zdd --time-limit 600", &dominoes(18)), (Some(3), String::new()), "{limit}");
    }
}

#[test]
fn a_problem_that_is_itself_too_large_is_status_3_and_leaves_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let command = "ulimit -d 20000 && exec \"$0\" latin sample 128 -o square.txt";
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", command, env!("CARGO_BIN_EXE_excover")]).current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stderr).contains("refused to allocate"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
