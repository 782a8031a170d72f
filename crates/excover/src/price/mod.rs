//! Branch and price, for problems that have far too many options to list.
//!
//! A [`Master`] has the items, and groups of options. A [`Pricer`] makes the options that given prices favour, and a
//! [`Search`] finds the cheapest solution with them. Here a sum of 13 is paid in coins of 1, 4 and 6:
//!
//! ```
//! use excover::price::{Column, Demand, Master, Priced, Pricer, Request, Search};
//! use excover::{Bounds, Control};
//!
//! struct Coins;
//!
//! impl Pricer for Coins {
//!     type Scratch = ();
//!
//!     fn price(&self, request: &mut Request<'_>, _: &mut ()) -> Priced {
//!         for coin in [1, 4, 6] {
//!             request.offer(Column { group: 0, cost: 1, amounts: vec![(0, coin)], features: Vec::new() });
//!         }
//!         Priced::AtLeast(request.cutoff())
//!     }
//! }
//!
//! let mut master = Master::new();
//! master.item(Demand::hard(Bounds::exactly(13)));
//! master.group(Bounds::at_least(0));
//! assert_eq!(Search::new(&master, &Coins).run(&Control::new()).cost, Some(3));
//! ```
//!
//! The simplex method only proposes prices. Every bound is added up in integers from what the pricer has proved, and
//! every solution is checked against the master. The guide `docs/pricing.md` says what a pricer must allow for.

mod bound;
mod branching;
mod caller;
mod context;
mod generation;
mod heuristics;
mod master;
mod pricer;
mod pricing;
mod restricted;
mod rules;
mod search;
mod shortage;
#[cfg(test)]
mod tests;
mod tree;

pub use master::{Column, Demand, Master, Selection};
pub use pricer::{Hint, Priced, Pricer, Remainder, Request};
pub use search::{Outcome, Search};
pub use shortage::Shortage;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/pricing.md")]
struct Guide;
