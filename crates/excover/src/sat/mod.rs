//! Problems as propositional formulas, and CaDiCaL to solve them.

pub(crate) mod encoding;
#[cfg(feature = "sat")]
mod oracle;

#[cfg(feature = "sat")]
pub(crate) use oracle::{Answer, BYTES_PER_LITERAL, Oracle};
