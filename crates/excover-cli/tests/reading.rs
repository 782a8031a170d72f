//! Files that can be read two ways, and the flags that settle them.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// The exit status and all output of `excover`, run beside a file with this name and these bytes.
fn excover(arguments: &str, name: &str, bytes: &[u8]) -> (i32, String) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_excover"));
    let output = command.current_dir(&folder).args(arguments.split(' ')).arg(name).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn each_refusal_names_the_flag_that_gives_the_right_answer() {
    let cases: [(&str, &str, &[u8], &str, &str); 11] = [
        ("optimize", "t.tsv", b"option\tcost\ta\nA\t1.200\tx\nB\t900\tx\n", "--decimal comma", "2: B\ncost 900"),
        ("optimize", "t.csv", b"option;cost;a\nZo\xeb;1,50;x\n", "--encoding windows-1252", "1: Zoë\ncost 1.5"),
        ("solve", "t.csv", b"n\0,\0a\0\n\0B\0,\0x\0", "--encoding utf-16le", "1: B"),
        ("count --format matrix", "t.txt", b"x 0 x\n0 1 0\n1 0 1\n", "--header yes", "1"),
        ("matching optimize", "t.csv", b"A;B;1.200\nC;D;1.200\nA;C;900\nB;D;900\n", "--decimal comma", "cost 1800"),
        ("matching count", "t.csv", b"Mentor,Mentee\nA,B\nB,C\nC,D\nD,A\n", "--header yes", "2"),
        ("matching solve", "t.csv", b"from,to\nZo\xeb,Jos\xe9\n", "--encoding windows-1252", "Zoë José"),
        ("latin count", "t.csv", b"A,B\n1,\n,\n", "--header yes", "1"),
        (
            "sudoku solve",
            "t.csv",
            b"by,puzzle\nZo\xeb,1.....2..3.....4\n",
            "--encoding windows-1252",
            "1243342143122134",
        ),
        ("pack count", "t.toml", b"box = [1, 2]\npieces.\"\xe9\" = '##'\n", "--encoding windows-1252", "1"),
        ("insanity count", "t.csv", b"gr\xfcn,a,a,a,a,a\n", "--encoding windows-1252", "5"),
    ];
    for (verb, name, bytes, flag, answer) in cases {
        let (status, said) = excover(verb, name, bytes);
        assert!(status == 2 && said.contains(flag), "{verb}: {said}");
        let (status, said) = excover(&format!("{verb} {flag}"), name, bytes);
        assert!(status == 0 && said.contains(answer), "{verb} {flag}: {said}");
    }
}

#[test]
fn bytes_that_are_not_in_the_named_encoding_are_refused() {
    let (status, said) = excover("count --encoding shift_jis", "t.csv", b"option,a\nb\x81,x\n");
    assert!(status == 2 && said.contains("not Shift_JIS text") && said.contains("t.csv:2"), "{said}");
    let marked = excover("solve --encoding windows-1252", "t.csv", "\u{feff}option,a\nZoë,x\n".as_bytes());
    assert_eq!(marked, (0, "1: Zoë\n".into()));
}

#[test]
fn every_reader_calls_a_workbook_or_an_archive_what_it_is() {
    for verb in
        ["count", "matching count --encoding latin1", "latin count", "insanity count", "pack count", "sudoku solve"]
    {
        for (bytes, kind) in
            [(&b"PK\x03\x04\x14\0xl/workbook.xml"[..], " workbook"), (b"\x1f\x8b\x08\0", "a gzip file")]
        {
            let (status, said) = excover(verb, "week", bytes);
            assert!(status == 2 && said.contains(kind), "{verb}: {said}");
        }
    }
}

#[test]
fn a_list_in_any_file_is_read_by_its_rules() {
    let list = b"Person,Day,Cost\nIda,Mon,3\nOla,Mon,2\n";
    assert!(matches!(excover("optimize", "t.csv", list), (2, said) if said.contains("--each Day=1")));
    assert!(excover("optimize --each Day --total 1", "t.txt", list).1.contains("2: Ola     Mon  2\ncost 2, optimal"));
    assert!(matches!(excover("count --each Day=0-5", "t.csv", list), (2, said) if said.contains("`0:5`")));
}

#[test]
fn a_number_that_is_also_a_name_needs_a_spelling() {
    let table = b"id,cost,a,b\n3,5,x,\n1,1,x,\n2,2,,x\n";
    assert!(matches!(excover("optimize --ban 1", "t.csv", table), (2, said) if said.contains("ambiguous")));
    assert!(excover("optimize --ban name:1", "t.csv", table).1.contains("cost 7, optimal"));
    assert!(excover("optimize --ban number:1", "t.csv", table).1.contains("cost 3, optimal"));
}

#[test]
fn an_empty_cost_is_refused_by_the_verbs_that_need_costs() {
    let files: [(&str, &str, &[u8]); 3] = [
        ("", "t.csv", b"option,cost,a,b\nblank,,x,x\npriced,5,x,x\n"),
        ("", "t.json", br#"{"primary":["a"],"options":[{"items":["a"],"cost":null},{"items":["a"],"cost":5}]}"#),
        ("matching ", "t.csv", b"from,to,cost\nA,B,\nC,D,0\nA,C,2\nB,D,3\n"),
    ];
    for (puzzle, name, bytes) in files {
        let run = |verb: &str| excover(&format!("{puzzle}{verb}"), name, bytes);
        let write = if puzzle.is_empty() { "convert" } else { "export" };
        for verb in ["optimize", "optimize --maximize", "optimize --checkpoint c", "WRITE --to dlx", "WRITE --to lp"] {
            let (status, said) = run(&verb.replace("WRITE", write));
            assert!(status == 2 && said.contains("--empty-cost") && said.contains(&format!("{name}:")), "{said}");
        }
        assert_eq!(run("count"), (0, "2\n".into()));
        assert_eq!(run("optimize --fewest").0, 0);
        assert!(run(&format!("{write} --to json")).1.contains("null"));
        assert!(run("optimize --empty-cost 9").1.contains("cost 5, optimal"));
        assert!(run("optimize --empty-cost 0").1.contains("cost 0, optimal"));
    }
}

#[test]
fn a_file_past_its_limit_is_refused_by_its_size() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("huge.toml");
    // It is sparse, so it takes no room.
    fs::File::create(&path).unwrap().set_len(9 << 30).unwrap();
    for verb in ["count", "pack count", "latin count", "insanity count", "matching count", "sudoku solve"] {
        let output = Command::new(env!("CARGO_BIN_EXE_excover")).args(verb.split(' ')).arg(&path).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{verb}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("larger than the limit"), "{verb}");
    }
}

#[test]
fn a_problem_and_its_roster_each_have_their_own_encoding() {
    let problem = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    fs::write(&problem, b"option,a\nZo\xeb,x\n").unwrap();
    let verify = |flags: &str, roster: &[u8]| {
        excover(&format!("verify --encoding windows-1252{flags} {}", problem.path().display()), "r.csv", roster)
    };
    assert_eq!(verify("", "option,name\n1,Zoë\n".as_bytes()), (0, "valid\n".into()));
    let (saved_again, flag) = (b"option,name\n1,Zo\xeb\n", " --solution-encoding windows-1252");
    assert!(matches!(verify("", saved_again), (2, said) if said.contains(flag.trim())));
    assert_eq!(verify(flag, saved_again), (0, "valid\n".into()));
}
