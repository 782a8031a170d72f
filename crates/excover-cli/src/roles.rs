//! Each file has one role in a command, so that a slip in its flags can't write a result over the problem.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::is_same_file;

use crate::failure::Failure;
use crate::output::target_of;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    Output,
    Picture,
    Checkpoint,
    Proof,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Picture => "picture",
            Self::Checkpoint => "checkpoint",
            Self::Proof => "proof",
        }
    }
}

static CLAIMS: Mutex<BTreeMap<Role, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());

/// Gives a file its role, unless it has another, under this name or by a hard or symbolic link. Terminals and pipes hold
/// nothing, and may have several.
pub fn claim(path: &Path, role: Role) -> Result<(), Failure> {
    if path == "-" || path.metadata().is_ok_and(|found| !found.is_file()) {
        return Ok(());
    }
    let real = real_path(path);
    // Files that don't exist yet can only be compared by name.
    let is_same = |claimed: &PathBuf| *claimed == real || is_same_file(claimed, &real).unwrap_or(false);
    let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((first, _)) = claims.iter().find(|(first, paths)| **first != role && paths.iter().any(is_same)) {
        let (path, first, second) = (path.display(), first.name(), role.name());
        return Err(Failure::Usage(format!(
            "{path} is both the {first} and the {second}: each needs a file of its own"
        )));
    }
    claims.entry(role).or_default().push(real);
    Ok(())
}

/// Where a file is or would be, with links followed.
fn real_path(path: &Path) -> PathBuf {
    let path = target_of(path).and_then(std::path::absolute).unwrap_or_else(|_| path.into());
    let beside_others = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(beside_others).unwrap_or(path)
}
