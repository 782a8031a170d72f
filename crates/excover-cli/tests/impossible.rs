//! The guide to problems without a solution is true of the command.

#[allow(dead_code, reason = "each test binary uses its own part of this")]
mod desk;

#[test]
fn the_guide_prints_what_the_command_does() {
    desk::check_page("impossible.md");
}
