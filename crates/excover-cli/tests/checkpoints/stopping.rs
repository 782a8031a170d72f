//! Which signals stop a run, and stopping one that has not begun to search.

use std::fs::File;
use std::io::Read;
use std::time::Duration;

use crate::{Folder, Running};

#[test]
fn an_ignored_signal_stays_ignored() {
    for (ignored, heeded) in [("HUP", "TERM"), ("INT", "TERM"), ("TERM", "HUP")] {
        let folder = Folder::with_queens(&[20]);
        let arguments = "count q20.dlx --threads 1 --checkpoint c --checkpoint-every 0";
        let mut running = folder.start_after(&format!("trap '' {ignored}"), arguments);
        folder.watch("c", 2, &mut running);
        running.send(ignored);
        // A run that had heeded it would save at most twice more, and end.
        folder.watch("c", 5, &mut running);
        assert!(running.child().try_wait().unwrap().is_none(), "{ignored}");
        let ended = running.signal(heeded);
        assert!(ended.status == Some(130) && ended.err.contains("saved in c"), "{ignored}: {ended:?}");
    }
}

/// Starts a command on a pipe that stays open and gives nothing, and returns once the command has opened it.
fn start_stalled(folder: &Folder, arguments: &str) -> (Running, File) {
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    let running = folder.start(arguments);
    (running, File::options().write(true).open(folder.path("pipe")).unwrap())
}

#[test]
fn the_time_limit_holds_while_the_input_stalls() {
    for verb in [
        "count",
        "optimize -o best",
        "solve --all -o all --checkpoint c",
        "convert --to lp",
        "run",
        "pack count",
        "pack export -o problem",
        "sudoku solve",
    ] {
        let folder = Folder::new();
        let (running, _pipe) = start_stalled(&folder, &format!("{verb} --time-limit 0.01 < pipe"));
        let ended = running.wait();
        assert_eq!((ended.status, &*ended.err), (Some(3), "stopped: the time limit was reached\n"), "{verb}");
        assert_eq!(folder.names("."), ["pipe"], "{verb}");
    }
}

#[test]
fn a_signal_holds_while_the_input_stalls() {
    let folder = Folder::new();
    let (running, _pipe) = start_stalled(&folder, "pack count pipe --checkpoint c");
    assert_eq!(running.signal("TERM").status, Some(130));
}

#[test]
fn the_time_limit_holds_while_a_large_puzzle_is_built() {
    let folder = Folder::new();
    folder.write("large.toml", "box = [4, 4, 4]\nset = { name = 'octacubes', count = [0, 1] }");
    for verb in ["count", "solve --all --distinct -o all --checkpoint c", "export -o problem"] {
        let ended = folder.run(&format!("pack {verb} large.toml --time-limit 0.01"));
        assert_eq!((ended.status, &*ended.out), (Some(3), ""), "{verb}: {ended:?}");
        assert!(!folder.path("all").exists() && !folder.path("problem").exists(), "{verb}");
    }
}

#[test]
fn the_time_limit_does_not_cut_off_a_result_whose_reader_is_slow() {
    let folder = Folder::with_queens(&[8]);
    // On a busy machine the search itself may meet a short limit, and prints nothing.
    for seconds in [0.25, 1.0, 4.0, 16.0] {
        let mut running = folder.start(&format!("sample q8.dlx -n 9000 --seed 1 --json --time-limit {seconds}"));
        if running.child().stdout.as_mut().unwrap().read(&mut [0]).unwrap() == 1 {
            // The result is larger than a pipe holds, so the command waits in the middle of it until past the limit.
            std::thread::sleep(Duration::from_secs_f64(seconds + 0.5));
            let ended = running.wait();
            return assert_eq!((ended.status, ended.out.lines().count()), (Some(0), 9000));
        }
    }
    panic!("the sample is never drawn");
}
