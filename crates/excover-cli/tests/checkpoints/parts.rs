//! A file is replaced only by a whole result, and holds what its name says.

use std::fs;

use crate::{Folder, sorted};

const OLD: &str = "an earlier result";

#[test]
fn a_stopped_listing_leaves_the_file_and_takes_a_name_that_no_part_has() {
    for (verb, file, parts) in [
        ("solve q10.dlx --all -o", "all.csv", ["all.partial.csv", "all.partial-2.csv"]),
        ("solve q10.dlx --limit 700 -o", "all", ["all.partial", "all.partial-2"]),
        ("queens solve 10 --all --json -o", "all.jsonl", ["all.partial.jsonl", "all.partial-2.jsonl"]),
        ("queens solve 10 --all --svg", "all.svg", ["all.partial.svg", "all.partial-2.svg"]),
    ] {
        let folder = Folder::with_queens(&[10]);
        let stop = |nodes, part: &str| {
            let ended = folder.run(&format!("{verb} {file} --threads 1 --node-limit {nodes}"));
            assert!(ended.status == Some(3) && ended.err.contains(&format!("is in {part} ")), "{verb}: {}", ended.err);
            folder.read(part)
        };
        let first = stop(1000, parts[0]);
        assert!(!first.is_empty() && !folder.path(file).exists(), "{verb}");
        folder.write(file, OLD);
        assert!(stop(3000, parts[1]).len() > first.len(), "{verb}");
        assert_eq!((folder.read(file), folder.read(parts[0])), (OLD.into(), first), "{verb}");
        folder.answer(&format!("{verb} {file}"));
        assert!(folder.read(file).len() > folder.read(parts[1]).len(), "{verb}");
        assert_eq!(folder.names(".").len(), 4, "{verb}");
    }
}

#[test]
fn an_interrupted_listing_keeps_its_part() {
    let folder = Folder::with_queens(&[20]);
    folder.write("all", OLD);
    let mut running = folder.start("solve q20.dlx --all --threads 1 -o all");
    folder.wait_for_text(".excover", &mut running);
    assert_eq!(running.signal("TERM").status, Some(130));
    assert_eq!(folder.read("all"), OLD);
    assert!(folder.answer("verify q20.dlx all.partial").starts_with("valid"));
}

#[test]
fn no_solution_replaces_no_file() {
    let folder = Folder::with_queens(&[3]);
    folder.write("old", OLD);
    for verb in [
        "solve q3.dlx --all",
        "sample q3.dlx",
        "queens solve 3",
        "queens sample 3",
        "solve q3.dlx --all --checkpoint c",
        "solve q3.dlx --all --checkpoint c",
        "queens solve 3 --all --checkpoint d",
    ] {
        assert_eq!((folder.run(&format!("{verb} -o old")).status, folder.read("old")), (Some(1), OLD.into()), "{verb}");
    }
    assert_eq!(folder.names("."), ["c", "d", "old", "q3.dlx"]);
}

#[test]
fn a_stopped_optimum_makes_a_file_but_replaces_none() {
    let edges = (0..14).flat_map(|a| (0..a).map(move |b| format!("v{a} v{b} {}\n", (a * a * b + b * b) % 23)));
    let edges: String = edges.collect();
    for verb in ["matching optimize edges", "optimize edges.dlx"] {
        let folder = Folder::new();
        folder.write("edges", &edges);
        folder.answer("matching export edges -o edges.dlx");
        let stop = || folder.run(&format!("{verb} --best 5000 --node-limit 100 --threads 1 -o best"));
        assert_eq!(stop().status, Some(3), "{verb}");
        let best_so_far = folder.read("best");
        folder.write("best", OLD);
        let ended = stop();
        assert!(ended.status == Some(3) && ended.err.contains("is in best.partial "), "{verb}: {ended:?}");
        assert!(!best_so_far.is_empty(), "{verb}");
        assert_eq!((folder.read("best"), folder.read("best.partial")), (OLD.into(), best_so_far), "{verb}");
    }
}

#[test]
fn listings_with_two_checkpoints_harm_neither_the_file_nor_each_other() {
    for verb in ["solve q10.dlx --all --json", "queens solve 10 --all --json"] {
        let folder = Folder::with_queens(&[10]);
        folder.write("all", OLD);
        for checkpoint in ["right", "mistyped"] {
            let ended = folder.run(&format!("{verb} -o all --checkpoint {checkpoint} --node-limit 2000"));
            let part = folder.part("all", checkpoint);
            assert!(ended.status == Some(3) && ended.err.contains(&format!("is in {part} ")), "{ended:?}");
            assert_eq!(folder.read("all"), OLD);
        }
        let whole = folder.answer(verb);
        for checkpoint in ["right", "mistyped"] {
            folder.answer(&format!("{verb} -o all --checkpoint {checkpoint}"));
            assert!(sorted(&folder.read("all"), "\n") == sorted(&whole, "\n"), "{verb}");
        }
        assert_eq!(folder.names("."), ["all", "mistyped", "q10.dlx", "right"]);
    }
}

#[test]
fn a_listing_that_crashed_before_its_renaming_is_put_in_place() {
    let folder = Folder::with_queens(&[8]);
    let arguments = "solve q8.dlx --all -o all --checkpoint c";
    folder.answer(arguments);
    let whole = folder.read("all");
    fs::rename(folder.path("all"), folder.path(&folder.part("all", "c"))).unwrap();
    folder.write("all", OLD);
    folder.answer(arguments);
    assert_eq!((folder.read("all"), folder.names(".").len()), (whole, 3));
}

#[test]
fn a_part_that_another_process_writes_to_is_not_saved_as_a_listing() {
    use std::io::Write;
    let folder = Folder::with_queens(&[20]);
    let mut running = folder.start("solve q20.dlx --all --threads 1 -o all --checkpoint c");
    folder.wait_for_text("all.partial", &mut running);
    fs::File::options().append(true).open(folder.path(&folder.part("all", "c"))).unwrap().write_all(b"!").unwrap();
    let ended = running.signal("TERM");
    assert!(ended.status == Some(2) && ended.err.contains("another process has changed"), "{ended:?}");
}

#[test]
fn a_link_to_a_file_is_that_file() {
    let folder = Folder::with_queens(&[4]);
    let problem = folder.read("q4.dlx");
    fs::hard_link(folder.path("q4.dlx"), folder.path("hard")).unwrap();
    std::os::unix::fs::symlink("hard", folder.path("soft")).unwrap();
    for (arguments, roles) in [
        ("solve q4.dlx -o hard", "input and the output"),
        ("solve q4.dlx -o soft", "input and the output"),
        ("solve q4.dlx --all -o hard --checkpoint c", "input and the output"),
        ("solve -o hard < q4.dlx", "input and the output"),
        ("count q4.dlx --checkpoint hard", "input and the checkpoint"),
        ("count --checkpoint hard < q4.dlx", "input and the checkpoint"),
        ("queens solve 4 -o new --svg ./new", "output and the picture"),
    ] {
        folder.refuses(arguments, &format!("both the {roles}"));
    }
    assert_eq!((folder.read("hard"), folder.names(".").len()), (problem, 3));
}

#[test]
fn text_never_goes_into_a_file_that_is_named_as_something_else() {
    let folder = Folder::with_queens(&[4]);
    folder.write("edges", "a b 1");
    folder.write("sudoku", &".".repeat(81));
    folder.answer("split q4.dlx --parts 1 --out jobs");
    let tables = ["solve q4.dlx", "solve q4.dlx --all --checkpoint c", "sample q4.dlx", "optimize q4.dlx"];
    let others = [
        "solve q4.dlx --json",
        "solve q4.dlx --unique",
        "zdd q4.dlx",
        "convert q4.dlx --to dlx",
        "run jobs/part-1.job",
        "queens solve 4 --all --checkpoint c",
        "queens sample 4",
        "queens export 4",
        "matching optimize edges",
        "sudoku export sudoku",
    ];
    for verb in tables.iter().chain(&others) {
        for name in ["x.XLS", "x.ods", "x.Zip", "x.csv.gz"] {
            folder.refuses(&format!("{verb} -o {name}"), ".csv ");
        }
    }
    for verb in others {
        folder.refuses(&format!("{verb} -o x.CSV"), "not a table");
        folder.refuses(&format!("{verb} -o x.xlsx"), "not a workbook");
    }
    folder.refuses("solve q4.dlx --all --checkpoint c -o x.xlsx", "name a .csv file");
    folder.refuses("solve q4.dlx -o x.pdf", "not a PDF");
    folder.refuses("queens solve 4 -o x.svg", "--svg");
    folder.refuses("queens solve 4 --svg x.png", "name a .svg file");
    assert_eq!(folder.names("."), ["edges", "jobs", "q4.dlx", "sudoku"]);
}

#[test]
fn a_sample_is_a_table_in_a_csv_file() {
    let folder = Folder::with_queens(&[4]);
    folder.answer("sample q4.dlx --take 2 -o sample.csv");
    folder.answer("solve q4.dlx --take 2 -o solve.csv");
    assert_eq!(folder.read("sample.csv"), folder.read("solve.csv"));
}

#[test]
fn a_link_to_a_file_that_is_yet_to_be_made_stays_a_link() {
    for flags in ["", "--checkpoint c"] {
        let folder = Folder::with_queens(&[6]);
        fs::create_dir(folder.path("store")).unwrap();
        std::os::unix::fs::symlink("store/all", folder.path("link")).unwrap();
        folder.refuses("solve q6.dlx --all -o link --checkpoint store/all", "is both");
        folder.answer(&format!("solve q6.dlx --all --json -o link {flags}"));
        assert!(folder.path("link").is_symlink());
        assert_eq!(folder.read("store/all").lines().count(), 4);
    }
}

#[test]
fn an_output_that_the_shell_has_opened_is_added_to() {
    let folder = Folder::with_queens(&[6]);
    folder.write("log", "earlier\n");
    folder.answer("solve q6.dlx --all --json -o /dev/fd/1 >> log");
    assert!(folder.read("log").starts_with("earlier\n{") && folder.read("log").lines().count() == 5);
}
