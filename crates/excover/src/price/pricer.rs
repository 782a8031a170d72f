//! What the search asks of a pricer, and how the pricer answers.

use super::master::{Column, Selection};
use crate::Control;

/// Makes the options that the search asks for.
pub trait Pricer: Sync {
    /// Working space. Each thread has its own, and keeps it from call to call.
    type Scratch: Default + Send;

    /// Looks for the options of one group that have the least [value](Request::value), and [offers](Request::offer) the
    /// best one, or several good ones.
    fn price(&self, request: &mut Request<'_>, scratch: &mut Self::Scratch) -> Priced;

    /// A heuristic of the caller's own, which the search calls now and then, and less often while it finds nothing. It
    /// may return a solution, which the search checks against the bounds of the items and groups.
    fn improve(&self, _hint: &mut Hint<'_>, _scratch: &mut Self::Scratch) -> Option<Selection> {
        None
    }
}

/// What a pricer has proved about the options that a [`Request`] allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priced {
    /// No option has a value below this. An exact pricer gives the least value, or the cutoff if that is less.
    AtLeast(i64),
    /// There is no such option, whatever the prices.
    NoOption,
    /// Nothing is proved, because a heuristic was used or the control stopped the work.
    Unknown,
}

/// One call for options. The search owns the prices and the rules, and collects what is offered.
pub struct Request<'a> {
    /// The group whose options are wanted.
    pub group: usize,
    /// What a unit of cost is worth. It is zero while the search only looks for a way to keep the hard bounds.
    pub scale: i64,
    /// For each item, what covering it once earns. None is larger in size than 2^40.
    pub prices: &'a [i64],
    /// An option must have all of these features.
    pub required: &'a [u32],
    /// An option must have none of these features.
    pub forbidden: &'a [u32],
    /// Whether a bound is needed. If not, a heuristic will do, and the search asks again if that finds nothing.
    pub is_exact: bool,
    /// A pricer that may take more than a few milliseconds checks this.
    pub control: &'a Control,
    pub(super) cutoff: i64,
    pub(super) offers: Vec<Column>,
    pub(super) ticks: u64,
}

impl Request<'_> {
    /// An option's cost times the scale, less what its amounts earn.
    pub fn value(&self, column: &Column) -> i64 {
        let earned: i64 = column.amounts.iter().map(|&(item, amount)| self.prices[item] * i64::from(amount)).sum();
        column.cost * self.scale - earned
    }

    /// Only options whose value is below this are of use. It may fall with each offer.
    pub fn cutoff(&self) -> i64 {
        self.cutoff
    }

    /// Hands over an option. One that is of no use, or that breaks the request's rules, is dropped.
    pub fn offer(&mut self, column: Column) {
        self.offers.push(column);
    }

    /// Counts work, at about 3e9 ticks a second. The search shares out its time by ticks.
    pub fn spend(&mut self, ticks: u64) {
        self.ticks += ticks;
    }
}

/// What the search knows that a heuristic may start from.
pub struct Hint<'a> {
    /// The best solution so far.
    pub best: Option<&'a Selection>,
    /// The options of the latest relaxed solution, with their fractions. It is empty at the first call.
    pub relaxed: &'a [(&'a Column, f64)],
    /// A seed that differs from call to call.
    pub seed: u64,
    /// About how many ticks the heuristic should take. It sets this to how many it took.
    pub ticks: u64,
    /// The heuristic checks this every few milliseconds.
    pub control: &'a Control,
}
