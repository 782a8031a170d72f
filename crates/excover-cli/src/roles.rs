//! Each file has one role in a command, so that a slip in its flags can't write a result over the problem.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Input,
    Output,
    Checkpoint,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Checkpoint => "checkpoint",
        }
    }
}

static CLAIMS: Mutex<Vec<(PathBuf, Role)>> = Mutex::new(Vec::new());

/// Gives a file its role, unless it has another. Terminals and pipes hold nothing, and may have several.
pub fn claim(path: &Path, role: Role) -> Result<(), Failure> {
    if path == "-" || path.metadata().is_ok_and(|found| !found.is_file()) {
        return Ok(());
    }
    let real = real_path(path);
    let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, first)) = claims.iter().find(|(claimed, first)| *first != role && *claimed == real) {
        let (path, first, second) = (path.display(), first.name(), role.name());
        return Err(Failure::Usage(format!(
            "{path} is both the {first} and the {second}: each needs a file of its own"
        )));
    }
    claims.push((real, role));
    Ok(())
}

/// Where a file is or would be, with links followed.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let beside_others = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(beside_others).unwrap_or(path)
}
