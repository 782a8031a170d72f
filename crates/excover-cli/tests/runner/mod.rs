//! Running the command for its tests.

use std::io::Write;
use std::process::{Child, Command, Stdio};

/// Starts `excover` in a folder of the examples, with its arguments split at spaces.
pub fn spawn(folder: &str, arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_excover"));
    command.current_dir(format!("{}/../../examples/{folder}", env!("CARGO_MANIFEST_DIR")));
    command
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The exit status, standard output and standard error of `excover`.
pub fn excover(folder: &str, arguments: &str, input: &str) -> (i32, String, String) {
    let mut child = spawn(folder, arguments);
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The command may end before it has read everything.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code().unwrap(), text(&output.stdout), text(&output.stderr))
}
