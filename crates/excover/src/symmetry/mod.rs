//! Symmetries: finding them, and searching only one case of each kind.
//!
//! A *symmetry* permutes the options by renaming items, and the colours of each item. It keeps bounds and assumptions,
//! and when optimising costs. A group is kept as generators, since its order can have hundreds of digits.
//!
//! | Module | Job |
//! |---|---|
//! | `label` | It finds the generators of a problem's group, and canonical forms. |
//! | `split` | With a large group that was found: it splits a problem by the symmetries of what is left, and merges isomorphic subproblems. |
//! | `group` | It holds a problem's group, found or given, and computes with it. |
//! | `classes` | With any group: it reaches one solution of each class. |
//! | `cut` | With any group: it gives weighted cases that only take options, for kernels and samples. |
//! | `twins` | It drops options that repeat others, for a weight. |
//! | `invariant` | It makes the problem of the solutions that a group leaves unchanged. |

pub(crate) mod classes;
mod cut;
pub(crate) mod group;
mod invariant;
pub(crate) mod label;
mod orbits;
pub(crate) mod split;
pub(crate) mod twins;

pub use cut::{Cut, CutCase};
pub use group::{Cycles, Group, GroupError, Members, Point};
pub(crate) use invariant::Invariant;
use orbits::Orbits;

/// A group of up to this order is *small*: trying all of its members on a solution is quick, and its subproblems are
/// seldom isomorphic. That takes in the 48 symmetries of a cube.
pub(crate) const SMALL_ORDER: u32 = 64;
