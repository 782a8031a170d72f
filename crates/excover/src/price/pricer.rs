//! What the search asks of a pricer, and how the pricer answers.

use super::master::{Column, Selection};
use super::rules::Rules;
use crate::{Bounds, Control};

/// Makes the options that the search asks for.
pub trait Pricer: Sync {
    /// Working space. Each thread has its own, and keeps it from call to call.
    type Scratch: Default + Send;

    /// Looks for the options of one group that have the least [value](Request::value), and [offers](Request::offer) the
    /// best one, or several good ones.
    fn price(&self, request: &mut Request<'_>, scratch: &mut Self::Scratch) -> Priced;

    /// No option's cost is larger in size than this. The search keeps a cost times the scale below 2^59.
    fn largest_cost(&self) -> i64 {
        1 << 29
    }

    /// A test that an option must pass to be part of a solution of this remainder. A pricer that uses the
    /// [`Remainder`] to leave options out gives the same test here, so that the search drops those it already has.
    fn filter(&self, _remainder: &Remainder) -> impl Fn(&Column) -> bool {
        |_| true
    }

    /// A heuristic of the caller's own, which the search calls now and then, and less often while it finds nothing. It
    /// may return a solution, which the search checks against the bounds of the items and groups.
    fn improve(&self, hint: &mut Hint<'_>, _scratch: &mut Self::Scratch) -> Option<Selection> {
        hint.ticks = 0;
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

/// What is left of the problem at a node of the search, once the options that it has taken are set aside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remainder {
    /// For each item, how often it is still to be covered.
    pub items: Vec<Bounds>,
    /// For each group, how many options it is still to give.
    pub groups: Vec<Bounds>,
    /// If there is a solution to beat: the most that the other options and the penalties may cost.
    pub budget: Option<i64>,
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
    /// An option must not cover an item more often than this allows.
    pub remainder: &'a Remainder,
    /// Whether a bound is needed. If not, a heuristic will do, and the search asks again if that finds nothing.
    pub is_exact: bool,
    /// A pricer that may take more than a few milliseconds checks this.
    pub control: &'a Control,
    pub(super) cutoff: i64,
    pub(super) rules: &'a Rules,
    /// The best offers with their values, and how many of them are wanted.
    pub(super) offers: Vec<(i64, Column)>,
    pub(super) wanted: usize,
    pub(super) ticks: u64,
}

impl Request<'_> {
    /// An option's cost times the scale, less what its amounts earn.
    pub fn value(&self, column: &Column) -> i64 {
        let value = column.value(self.scale, self.prices);
        value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// Only options whose value is below this are of use. It may fall with each offer.
    pub fn cutoff(&self) -> i64 {
        self.cutoff
    }

    /// Hands over an option, and returns whether it was of use.
    ///
    /// The search also refuses an option that it has branched on. It does that only where features can't tell two
    /// options apart, or where a group gives several options. The pricer must then go on to the next best.
    ///
    /// # Panics
    ///
    /// If the option is of another group, or covers an item that does not exist.
    pub fn offer(&mut self, mut column: Column) -> bool {
        assert_eq!(column.group, self.group, "the pricer offered an option of another group");
        let value = self.value(&column);
        self.ticks += 200;
        column.normalize();
        if value >= self.cutoff || !self.rules.allows(&column) || self.rules.limit(&column).is_some() {
            return false;
        }
        self.offers.push((value, column));
        if self.offers.len() >= 2 * self.wanted {
            self.keep_best();
        }
        true
    }

    pub(super) fn keep_best(&mut self) {
        self.offers.sort_unstable();
        self.offers.dedup();
        if self.offers.len() > self.wanted {
            self.offers.truncate(self.wanted);
            self.cutoff = self.offers[self.wanted - 1].0;
        }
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
    /// The search ends at a solution that costs at most this, so the heuristic may too.
    pub target: i64,
    /// A seed that differs from call to call.
    pub seed: u64,
    /// About how many ticks the heuristic should take. It sets this to how many it took.
    pub ticks: u64,
    /// The heuristic checks this every few milliseconds.
    pub control: &'a Control,
}
