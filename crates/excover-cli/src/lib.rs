//! The `excover` command.
