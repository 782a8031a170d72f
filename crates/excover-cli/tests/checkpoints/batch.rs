//! `split`, `run` and `merge`.

use crate::Folder;

/// Splits a problem into the folder `name`, and runs each job into a file of that name and its number.
fn split_and_run(folder: &Folder, problem: &str, parts: usize, name: &str) {
    assert_eq!(folder.answer(&format!("split {problem} --parts {parts} --out {name}")), "");
    for (job, part) in folder.names(name).iter().zip(1..) {
        folder.answer(&format!("run {name}/{job} > {name}{part}"));
    }
}

#[test]
fn jobs_need_nothing_else_and_add_up_to_the_count() {
    let folder = Folder::with_queens(&[10]);
    folder.answer("split q10.dlx --ban 1 --parts 12 --out deep/jobs");
    std::fs::remove_file(folder.path("q10.dlx")).unwrap();
    assert_eq!(folder.names("deep/jobs"), (1..=12).map(|part| format!("part-{part:02}.job")).collect::<Vec<_>>());
    for job in folder.names("deep/jobs") {
        folder.answer(&format!("run deep/jobs/{job} >> results"));
    }
    assert_eq!(folder.answer("merge results"), "660");
    assert_eq!(folder.answer("merge --json < results"), r#"{"count":660}"#);
}

#[test]
fn there_are_as_many_jobs_as_asked_for_however_small_the_count() {
    let folder = Folder::with_queens(&[2, 4]);
    split_and_run(&folder, "q2.dlx", 9, "a");
    split_and_run(&folder, "q4.dlx --method sweep", 3, "b");
    assert_eq!([folder.answer("merge a?"), folder.answer("merge b?")], ["0", "2"]);
}

#[test]
fn merging_refuses_a_missing_repeated_unfinished_or_foreign_part() {
    let folder = Folder::with_queens(&[9, 8]);
    for (problem, parts, name) in [("q9.dlx", 5, "a"), ("q9.dlx --seed 1", 5, "b"), ("q8.dlx", 5, "c")] {
        split_and_run(&folder, problem, parts, name);
    }
    assert_eq!(folder.run("run a/part-5.job --node-limit 1 > stopped").status, Some(3));
    folder.write("changed", &folder.read("a5").replace("\"count\":\"", "\"count\":\"1"));
    folder.refuses("merge a2", "missing 4 of 5 parts: 1,3-5");
    for (last, why) in [
        ("a5 a2", "part 2 is repeated"),
        ("stopped", "unfinished"),
        ("b5", "another split"),
        ("c5", "another problem"),
        ("changed", "damaged"),
        ("a/part-5.job", "not an excover result, but a job"),
        ("nothing", "can't read nothing"),
    ] {
        folder.refuses(&format!("merge a[1-4] {last}"), why);
    }
    assert_eq!(folder.answer("merge a5 a[1-4]"), "352");
}

#[test]
fn a_split_is_the_same_each_time_and_is_never_mixed_with_another() {
    let folder = Folder::with_queens(&[9]);
    folder.answer("split q9.dlx --parts 3 --out a --threads 2");
    folder.answer("split q9.dlx --parts 3 --out b");
    assert_eq!(folder.read("a/part-2.job"), folder.read("b/part-2.job"));
    folder.refuses("split q9.dlx --parts 2 --out a", "not empty");
    folder.refuses("split q9.dlx --parts 0 --out c", "--parts");
    folder.refuses("run q9.dlx", "not an excover job");
}

#[test]
fn a_job_takes_a_checkpoint_of_its_own() {
    let folder = Folder::with_queens(&[10]);
    split_and_run(&folder, "q10.dlx", 2, "a");
    assert!(folder.in_steps("run a/part-1.job -o result --checkpoint c", 500).1 > 2);
    assert_eq!(folder.read("result"), folder.read("a1"));
    folder.refuses("run a/part-2.job --checkpoint c", "part 1 of 2");
}

#[test]
fn every_puzzle_is_split() {
    let folder = Folder::new();
    folder.write("edges", "a b\nb c\nc d\nd a\n");
    folder.write("grid", &".".repeat(16));
    let puzzles = [
        ("queens", "11 --distinct", "341"),
        ("pack", "--preset soma --distinct", "240"),
        ("latin", "7 --reduced", "16942080"),
        ("langford", "8", "300"),
        ("insanity", "--distinct", "1"),
        ("matching", "edges", "2"),
        ("sudoku", "grid", "288"),
    ];
    for (puzzle, arguments, count) in puzzles {
        folder.answer(&format!("{puzzle} split {arguments} --parts 3 --out {puzzle}"));
        for job in folder.names(puzzle) {
            folder.answer(&format!("run {puzzle}/{job} --checkpoint {puzzle}-{job} >> {puzzle}.results"));
        }
        assert_eq!(folder.answer(&format!("merge {puzzle}.results")), count, "{puzzle}");
    }
}
