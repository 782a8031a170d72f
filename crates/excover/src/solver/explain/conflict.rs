//! A reason why there is no solution, and how to say it.

use crate::arithmetic::join_names;
use crate::problem::printable;
use crate::{Argument, Bounds, ItemId, Problem, Stop};

/// Primary items whose demands can't all be met, even if every other item's `min` is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The items, ascending. If it is `minimal`, the rest can be met without the demand of any one. There are none if
    /// the assumptions contradict each other.
    pub items: Vec<ItemId>,
    /// The other items whose upper bounds are to blame, ascending: the conflict stays if all the rest have none.
    pub contested: Vec<ItemId>,
    /// What ended the work early, if anything did. Then some of `items` may not be needed.
    pub stopped: Option<Stop>,
    /// Whether all `items` are known to be needed. That is so unless the work was `stopped`, or there is an `argument`
    /// and leaving out items would have taken long.
    pub minimal: bool,
    /// An argument by arithmetic that there is no solution, if one was found. If possible, it uses only the
    /// demands of `items`.
    pub argument: Option<Argument>,
    /// Whether every option of the items has a contested one.
    pub(super) unavoidable: bool,
    /// How many options the items have in all.
    pub(super) options: usize,
    /// How many times those options could cover the first of the items.
    pub(super) supply: u64,
    /// Whether options were taken or banned.
    pub(super) assumed: bool,
}

/// As in `a (2 times), b and c`, or `a and b (2 times each)`. Semicolons part names that have commas.
fn list(items: &[ItemId], problem: &Problem, conjunction: &str, remark: impl Fn(Bounds) -> Option<String>) -> String {
    let remarks: Vec<_> = items.iter().map(|&item| remark(problem.bounds(item))).collect();
    let shared = remarks.first().and_then(Option::as_ref);
    let shared = shared.filter(|_| items.len() > 1 && remarks.iter().all(|own| *own == remarks[0]));
    let entry = |(&item, remark): (&ItemId, &Option<String>)| match (printable(problem.item_name(item)), remark) {
        (name, Some(remark)) if shared.is_none() => format!("{name} ({remark})"),
        (name, _) => name.into_owned(),
    };
    let names = join_names(items.iter().zip(&remarks).map(entry).collect(), conjunction);
    names + &shared.map_or_else(String::new, |remark| format!(" ({remark} each)"))
}

impl Conflict {
    /// A sentence in the problem's own names, such as `mon, tue and wed can't all be covered: each needs ann or bob`.
    /// If the argument has made a minimal conflict needless, these are the words of the argument.
    pub fn describe(&self, problem: &Problem) -> String {
        if let Some(argument) = self.argument.as_ref().filter(|_| !self.minimal && self.stopped.is_none()) {
            return argument.describe(problem);
        }
        let has_amounts = problem.has_amounts();
        let demand = |Bounds { min, max }| match min {
            _ if has_amounts && min < max && max != Bounds::UNLIMITED => Some(format!("{min} to {max} times")),
            1 => None,
            _ => Some(format!("{min} times")),
        };
        let supply = |Bounds { max, .. }| (max != 1).then(|| format!("at most {max} times"));
        let supplies = |conjunction| list(&self.contested, problem, conjunction, supply);
        let (verdict, each, all) = match self.items.len() {
            0 if self.contested.is_empty() => return "the options taken and banned contradict each other".into(),
            0 => return format!("the options taken compete for {}", supplies("and")),
            1 => ("can't be covered", "it", "its"),
            2 => ("can't both be covered", "each", "their"),
            _ => ("can't all be covered", "each", "their"),
        };
        let reason = match self.items[..] {
            [_] if self.options == 0 => "no option covers it".into(),
            [only] if self.supply < problem.bounds(only).min.into() => match self.options {
                options if options as u64 != self.supply => format!("its options add up to only {}", self.supply),
                1 => "it has only 1 option".into(),
                options => format!("it has only {options} options"),
            },
            [_] if self.contested.is_empty() && has_amounts => "no choice of its options adds up to that".into(),
            _ if self.contested.is_empty() => format!("{all} options overlap"),
            _ if self.unavoidable => format!("{each} needs {}", supplies("or")),
            _ => format!("{all} options compete for {}", supplies("and")),
        };
        let condition = if self.assumed { " with the options taken and banned" } else { "" };
        format!("{} {verdict}{condition}: {reason}", list(&self.items, problem, "and", demand))
    }
}
