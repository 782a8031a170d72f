//! What all stored work has in common: one line of JSON with its kind, its version and a checksum.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Fingerprint, migration};

const VERSION: u64 = 2;

/// Why stored work can't be used. Each message goes after the name of the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It can't be read or written.
    #[error("can't be read or written: {0}")]
    Io(#[from] std::io::Error),
    /// A running process has it.
    #[error("is in use by a running process")]
    Held,
    /// It is not of the kind wanted, which comes first, and may be of the second.
    #[error("is not an excover {}{}", .0, .1.as_ref().map_or_else(String::new, |found| format!(", but a {found}")))]
    WrongKind(&'static str, Option<String>),
    /// It was cut short or changed.
    #[error("is damaged: {0}")]
    Damaged(String),
    /// A later release wrote it, in this version of the format.
    #[error("has version {0} of the format, which needs a later release of excover")]
    TooNew(u64),
    /// It is about another problem.
    #[error("is for another problem, or for other assumptions")]
    OtherProblem,
    /// It is for the first of these questions, and not the second.
    #[error("is for another question: `{}`, and not `{}`", crate::problem::printable(.0), .1)]
    OtherQuestion(String, String),
}

#[derive(Deserialize)]
struct Envelope<'a> {
    excover: String,
    version: u64,
    #[serde(default)]
    sha256: Fingerprint,
    #[serde(borrow)]
    body: Option<&'a RawValue>,
}

/// The line, with its line break.
pub(super) fn seal(kind: &str, body: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(body).expect("stored work has no maps and no fallible parts");
    let head =
        format!(r#"{{"excover":"{kind}","version":{VERSION},"sha256":"{}","body":"#, Fingerprint::of_bytes(&bytes));
    bytes.splice(0..0, head.bytes());
    bytes.extend(b"}\n");
    bytes
}

pub(super) fn unseal<T: DeserializeOwned>(kind: &'static str, bytes: &[u8]) -> Result<T, FileError> {
    parse(&body(kind, bytes)?)
}

/// The body in the current version of the format, once its checksum is found right.
pub(super) fn body<'a>(kind: &'static str, bytes: &'a [u8]) -> Result<Cow<'a, RawValue>, FileError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    let envelope: Envelope<'_> = serde_json::from_slice(bytes).map_err(|error| match error {
        _ if bytes.is_empty() => FileError::Damaged("it is empty".into()),
        _ if !br#"{"excover":"#.iter().zip(bytes).all(|(own, given)| own == given) => FileError::WrongKind(kind, None),
        _ if error.is_eof() => FileError::Damaged("it is cut short".into()),
        _ => FileError::Damaged(error.to_string()),
    })?;
    match envelope.body {
        _ if envelope.excover != kind => {
            Err(FileError::WrongKind(kind, Some(crate::problem::printable(&envelope.excover).into())))
        }
        _ if envelope.version > VERSION => Err(FileError::TooNew(envelope.version)),
        _ if envelope.version == 0 => Err(FileError::Damaged("there is no version 0".into())),
        Some(body) if Fingerprint::of_bytes(body.get().as_bytes()) == envelope.sha256 => match envelope.version {
            VERSION => Ok(Cow::Borrowed(body)),
            _ => migration::from_version_1(kind, parse(body)?).map(Cow::Owned),
        },
        _ => Err(FileError::Damaged("its checksum is wrong".into())),
    }
}

pub(super) fn parse<T: DeserializeOwned>(raw: &RawValue) -> Result<T, FileError> {
    serde_json::from_str(raw.get()).map_err(|error| FileError::Damaged(error.to_string()))
}
