//! Arguments by arithmetic that a problem has no solution, or that an option is in none.
//!
//! Give each item a whole number as its *weight*, and let an option weigh what its items do together. The options of a
//! solution then weigh as much as the items that they cover. That is impossible in two cases:
//!
//! | Argument | The options | The items, within their bounds |
//! |---|---|---|
//! | A count | weigh at most zero | weigh more than zero |
//! | A residue | weigh multiples of a modulus | weigh no multiple of it |
//!
//! Weights are proposed by comparing classes of items, by elimination modulo prime powers, by a flow, or by the linear
//! relaxation. Each proposal is checked in integers against all options before it counts.

mod argument;
mod assignment;
mod classes;
mod elimination;
mod order;
mod refuter;
mod rule_out;
mod simplify;
mod sums;
mod system;
mod wording;

pub use argument::Argument;
pub(crate) use refuter::{Refutation, Refuter, Verdict};
pub(crate) use rule_out::ruled_out;
pub(crate) use sums::Sums;
pub(crate) use system::{FREE, System};
pub(crate) use wording::join_names;
