//! Running the command in a folder of its own, and checking the manual against it.

use std::process::{Command, Output};
use std::{env, fs, path};

use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A folder to work in, with a copy of the examples.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        for folder in ["examples", "examples/puzzles", "examples/recipes", "examples/schedules", "examples/sudoku"] {
            let copies = desk.0.path().join(folder);
            fs::create_dir(&copies).unwrap();
            for entry in fs::read_dir(format!("{ROOT}/{folder}")).unwrap().flatten() {
                if entry.path().is_file() {
                    fs::copy(entry.path(), copies.join(entry.file_name())).unwrap();
                }
            }
        }
        desk
    }

    pub fn with(name: &str, text: &str) -> Self {
        let desk = Self::new();
        fs::write(desk.0.path().join(name), text).unwrap();
        desk
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_excover"));
        command.current_dir(self.0.path()).args(arguments.split(' '));
        command
    }

    /// The exit status, standard output and standard error.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        outcome(self.command(arguments).output().unwrap())
    }

    /// The same for a line of the shell, which can call VeriPB.
    pub fn shell(&self, line: &str) -> (i32, String, String) {
        let tools = path::absolute(format!("{ROOT}/target/tools/bin")).unwrap();
        let checker = tools.join("veripb").with_extension(env::consts::EXE_EXTENSION);
        assert!(checker.exists(), "VeriPB is missing: run scripts/install-veripb");
        let inherited = env::var_os("PATH").unwrap();
        let path = env::join_paths([tools].into_iter().chain(env::split_paths(&inherited))).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.0.path()).env("PATH", path).env("RUST_BACKTRACE", "0");
        let (status, out, err) = outcome(shell.output().unwrap());
        // VeriPB's first line has its version, which it takes from any git repository that it was built in.
        let lines = out.lines().filter(|line| !line.starts_with("Running VeriPB"));
        (status, lines.map(|line| format!("{line}\n")).collect(), err)
    }

    /// The exit status, and the one object that is printed.
    pub fn json(&self, arguments: &str) -> (i32, Value) {
        let (status, out, err) = self.run(&format!("{arguments} --json"));
        (status, serde_json::from_str(&out).unwrap_or_else(|_| panic!("{out}{err}")))
    }
}

pub fn outcome(output: Output) -> (i32, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// Runs each `$ excover`, `$ veripb`, `$ grep`, `$ tail` and `$ cat` in a page's console blocks, and compares what follows it.
pub fn check_page(page: &str) {
    let (desk, text, mut checked) = (Desk::new(), fs::read_to_string(format!("{ROOT}/docs/{page}")).unwrap(), 0);
    for block in text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0) {
        for step in block.split("\n$ ").skip(1) {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            let shown = match command.split_once(' ').unwrap() {
                ("cat", name) => desk.read(name),
                ("veripb" | "grep" | "tail", _) => Some(desk.shell(command)).map(|(_, out, err)| out + &err).unwrap(),
                (_, arguments) => Some(desk.run(arguments)).map(|(_, out, err)| out + &err).unwrap(),
            };
            assert_eq!(shown.trim_end(), expected.trim_end(), "{command}");
            checked += 1;
        }
    }
    assert!(checked > 2);
}
