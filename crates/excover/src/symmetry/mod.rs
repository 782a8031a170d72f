//! Symmetries: finding them, and searching only one case of each kind.
//!
//! A *symmetry* permutes the options by renaming items, and the colours of each item. It keeps bounds, amounts, repeats and
//! assumptions, and when optimising costs. A group is kept as generators, since its order can have hundreds of digits.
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
pub(crate) mod split;
pub(crate) mod twins;

use crate::orbits::Orbits;
pub use cut::{Cut, CutCase};
pub use group::{Cycles, Group, GroupError, Members, Point};

use crate::reduce::Propagator;

/// A group of up to this order is *small*: trying all of its members on a solution is quick, and its subproblems are
/// seldom isomorphic. That takes in the 48 symmetries of a cube.
pub(crate) const SMALL_ORDER: u32 = 64;

/// About how many children a search has if it branches on an item that needs options. It is exact without amounts.
fn ways_to_go_on(state: &Propagator, item: u32) -> u32 {
    let (size, need) = (u64::from(state.size(item)), u64::from(state.need(item)));
    let options_needed = (need * size).div_ceil(state.supply(item).max(1));
    (size + 1).saturating_sub(options_needed) as u32
}
