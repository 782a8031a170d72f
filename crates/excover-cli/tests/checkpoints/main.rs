//! Checkpoints and batch jobs as a user meets them: real files, real signals and real crashes.
#![cfg(unix)]

mod batch;
mod crashes;
mod parts;
mod refusals;
#[path = "../runner/signals.rs"]
mod signals;
mod stopping;
mod version_1;

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// A folder to run `excover` in.
struct Folder(TempDir);

#[derive(Debug)]
struct Ended {
    /// `None` if it was killed.
    status: Option<i32>,
    out: String,
    err: String,
}

/// A process that does not outlive its test.
struct Running(Option<Child>);

impl Running {
    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    fn wait(mut self) -> Ended {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ended { status: output.status.code(), out, err }
    }

    fn send(&mut self, name: &str) {
        let command = format!("kill -{name} {}", self.child().id());
        Command::new("sh").args(["-c", &command]).status().unwrap();
    }

    fn signal(mut self, name: &str) -> Ended {
        self.send(name);
        self.wait()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder in which `qN.dlx` is the problem of N queens, for each of these sizes.
    fn with_queens(sizes: &[usize]) -> Self {
        let folder = Self::new();
        for size in sizes {
            folder.answer(&format!("queens export {size} -o q{size}.dlx"));
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The name of the part of `output`, which has no extension, by what its checkpoint says.
    fn part(&self, output: &str, checkpoint: &str) -> String {
        let saved: serde_json::Value = serde_json::from_str(&self.read(checkpoint)).unwrap();
        format!("{output}.partial-{:08x}", saved["body"]["work"]["part"].as_u64().unwrap())
    }

    /// Waits until something is written to a file whose name begins with `prefix`.
    fn wait_for_text(&self, prefix: &str, running: &mut Running) {
        while !self.names(".").iter().any(|name| name.starts_with(prefix) && !self.read(name).is_empty()) {
            assert!(running.child().try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Starts `excover` in place of a shell that has first run `setup`.
    fn start_after(&self, setup: &str, arguments: &str) -> Running {
        signals::heed_signals();
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{setup}\nexec \"$0\" {arguments}"), env!("CARGO_BIN_EXE_excover")]);
        command.current_dir(&self.0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Running(Some(command.spawn().unwrap()))
    }

    fn start(&self, arguments: &str) -> Running {
        self.start_after("", arguments)
    }

    fn run(&self, arguments: &str) -> Ended {
        self.start(arguments).wait()
    }

    #[track_caller]
    fn answer(&self, arguments: &str) -> String {
        let ended = self.run(arguments);
        assert_eq!(ended.status, Some(0), "{arguments}: {ended:?}");
        ended.out.trim().into()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, why: &str) {
        let ended = self.run(arguments);
        assert!(ended.status == Some(2) && ended.out.is_empty() && ended.err.contains(why), "{arguments}: {ended:?}");
    }

    /// Waits until a file has changed so many times, or the process has ended.
    fn watch(&self, name: &str, changes: usize, running: &mut Running) {
        let (began, mut seen) = (Instant::now(), self.read(name));
        for _ in 0..changes {
            while self.read(name) == seen && running.child().try_wait().unwrap().is_none() {
                assert!(began.elapsed() < Duration::from_secs(300), "{name} does not change");
                std::thread::sleep(Duration::from_millis(1));
            }
            seen = self.read(name);
        }
    }

    /// Repeats a command with a growing node limit until it is answered. Returns all that it printed, and how often it ran.
    #[track_caller]
    fn in_steps(&self, arguments: &str, nodes: u64) -> (String, u64) {
        let mut printed = String::new();
        for run in 1..200 {
            let ended = self.run(&format!("{arguments} --node-limit {} --threads {}", nodes * run, 1 + run % 3));
            printed += &ended.out;
            if ended.status == Some(0) {
                return (printed, run);
            }
            assert_eq!(ended.status, Some(3), "{arguments}: {ended:?}");
        }
        panic!("{arguments} gets nowhere");
    }
}

/// The pieces of a text between separators, sorted.
fn sorted<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut pieces: Vec<_> = text.trim_end().split(separator).collect();
    pieces.sort_unstable();
    pieces
}
