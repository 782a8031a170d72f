//! The `excover` command.

fn main() -> std::process::ExitCode {
    excover_cli::run(std::env::args_os()).into()
}
