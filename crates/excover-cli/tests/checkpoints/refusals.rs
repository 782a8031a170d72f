//! Files that don't belong, and disks that are full.

use crate::{Folder, sorted};

/// With this, writing a file past so many blocks of 512 bytes fails, as on a full disk.
fn disk_of(blocks: u32) -> String {
    format!("trap '' XFSZ; ulimit -f {blocks}")
}

fn stopped(arguments: &str) -> Folder {
    let folder = Folder::with_queens(&[8, 10]);
    assert_eq!(folder.run(&format!("{arguments} --node-limit 5000")).status, Some(3));
    folder
}

#[test]
fn a_checkpoint_of_another_problem_or_question_is_refused_and_untouched() {
    let folder = stopped("count q10.dlx --checkpoint c");
    let before = folder.read("c");
    for (arguments, why) in [
        ("count q8.dlx", "another problem"),
        ("count q10.dlx --take 3", "another problem"),
        ("count q10.dlx --at-least-once", "another problem"),
        ("queens count 10", "another problem"),
        ("solve q10.dlx", "another question"),
        ("optimize q10.dlx", "another question"),
        ("solve q10.dlx --all -o all", "is for another"),
        ("solve q10.dlx --all -o ./c", "a file of its own"),
    ] {
        folder.refuses(&format!("{arguments} --checkpoint c"), why);
    }
    assert_eq!((folder.read("c"), folder.names(".").len()), (before, 3));
}

#[test]
fn a_puzzle_is_not_resumed_by_another_method() {
    let folder = stopped("queens count 12 --checkpoint c");
    let before = folder.read("c");
    folder.refuses("queens count 12 --method cover --checkpoint c", "another method");
    folder.refuses("queens count 12 --distinct --checkpoint c", "is for another");
    assert_eq!(folder.read("c"), before);
}

#[test]
fn a_damaged_checkpoint_is_refused_and_untouched() {
    let folder = stopped("count q10.dlx --checkpoint c");
    let good = folder.read("c");
    let flipped = |place: usize| {
        let mut bytes = good.clone().into_bytes();
        bytes[place] ^= 1;
        (String::from_utf8(bytes).unwrap(), "the checkpoint c")
    };
    let named = [
        (String::new(), "it is empty"),
        (good[..good.len() / 2].into(), "cut short"),
        (good.replace("\"count\":\"0\"", "\"count\":\"1\""), "checksum"),
        (good.replace("\"version\":2", "\"version\":3"), "later release"),
        (good.repeat(2), "damaged"),
        (folder.read("q10.dlx"), "not an excover checkpoint"),
    ];
    for (bad, why) in named.into_iter().chain((0..good.len()).step_by(good.len() / 25).map(flipped)) {
        folder.write("c", &bad);
        folder.refuses("count q10.dlx --checkpoint c", why);
        assert_eq!(folder.read("c"), bad);
    }
    folder.refuses("count q10.dlx --checkpoint .", "not a plain file");
    folder.refuses("count q10.dlx --checkpoint nowhere/c", "can't be read or written");
    folder.write("c", &format!("\u{feff}{}", good.replace('\n', "\r\n")));
    assert_eq!(folder.answer("count q10.dlx --checkpoint c"), "724");
}

#[test]
fn a_checkpoint_is_held_while_it_is_replaced_and_free_after_a_crash() {
    let folder = Folder::with_queens(&[20]);
    let mut running = folder.start("count q20.dlx --threads 1 --checkpoint c --checkpoint-every 0");
    folder.watch("c", 2, &mut running);
    for _ in 0..10 {
        folder.refuses("count q20.dlx --checkpoint c --node-limit 1", "in use by a running process");
    }
    assert_eq!(running.signal("KILL").status, None);
    assert_eq!(folder.run("count q20.dlx --checkpoint c --node-limit 1").status, Some(3));
}

#[test]
fn a_full_disk_keeps_the_last_good_checkpoint() {
    let folder = stopped("count q10.dlx --checkpoint c");
    let before = folder.read("c");
    let full = |more: &str| folder.start_after(&disk_of(0), &format!("count q10.dlx --checkpoint c {more}")).wait();
    let (limited, whole) = (full("--node-limit 1000"), full("--checkpoint-every 0"));
    assert!(limited.status == Some(2) && limited.err.contains("as it was last saved"), "{limited:?}");
    assert!(whole.status == Some(0) && whole.out == "724\n" && whole.err.contains("warning"), "{whole:?}");
    assert_eq!((folder.read("c"), folder.names(".").len()), (before, 3));
    assert_eq!(folder.answer("count q10.dlx --checkpoint c"), "724");
}

#[test]
fn a_listing_that_fills_the_disk_goes_on_when_there_is_room() {
    let arguments = "solve q10.dlx --all -o all --checkpoint c --checkpoint-every 0";
    let folder = stopped(arguments);
    let ended = folder.start_after(&disk_of(150), arguments).wait();
    assert!(ended.status == Some(2) && ended.err.contains("can't write the output"), "{ended:?}");
    folder.answer(arguments);
    assert!(sorted(&folder.read("all"), "\n\n") == sorted(&folder.answer("solve q10.dlx --all"), "\n\n"));
}

#[test]
fn an_output_that_is_not_the_listings_own_is_refused_and_untouched() {
    let folder = stopped("solve q10.dlx --all -o all --checkpoint c");
    let part = folder.part("all", "c");
    let (own, before) = (folder.read(&part), folder.read("c"));
    for other in [own[..own.len() - 1].to_string(), own.replace('1', "2").repeat(2)] {
        folder.write(&part, &other);
        folder.refuses("solve q10.dlx --all -o all --checkpoint c", "does not hold");
        assert!(folder.read(&part) == other);
    }
    folder.refuses("solve q10.dlx --all -o lost --checkpoint c", "does not hold");
    folder.refuses("solve q10.dlx --all -o all --json --checkpoint c", "another question");
    folder.refuses("solve q10.dlx --all --checkpoint c", "another question");
    assert_eq!((folder.read("c"), folder.path("lost").exists()), (before, false));
}
