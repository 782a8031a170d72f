//! An argument in words, with the problem's own names.

use std::collections::BTreeMap;

use super::argument::{Argument, Figures};
use super::system::Balance;
use crate::problem::printable;
use crate::{ItemId, Problem};

/// A list names all of its items if it has at most this many, and otherwise the first `NAMED_OF_MANY`.
const MOST_NAMED: usize = 8;
const NAMED_OF_MANY: usize = 4;
/// The most different weights that are spelt out.
const MOST_WEIGHTS: usize = 7;

/// As in `a, b and c`. Semicolons part names that have commas.
pub(crate) fn join_names(mut names: Vec<String>, conjunction: &str) -> String {
    let separator = if names.iter().any(|name| name.contains(',')) { "; " } else { ", " };
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} {conjunction} {last}", names.join(separator)) }
}

/// As in `a, b and c`, or `37 items (a, b, c, d and 33 more)`.
fn list(items: &[ItemId], problem: &Problem) -> String {
    let names = |items: &[ItemId]| -> Vec<String> {
        items.iter().map(|&item| printable(problem.item_name(item)).into_owned()).collect()
    };
    if items.len() <= MOST_NAMED {
        return join_names(names(items), "and");
    }
    let mut first = names(&items[..NAMED_OF_MANY]);
    first.push(format!("{} more", items.len() - NAMED_OF_MANY));
    format!("these {} items ({})", items.len(), join_names(first, "and"))
}

fn times(number: i128) -> String {
    match number {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{number} times"),
    }
}

fn options(number: usize) -> String {
    format!("{number} option{}", if number == 1 { "" } else { "s" })
}

/// The items of each weight, from the lowest weight up.
fn by_weight(weights: &[(ItemId, i64)]) -> Vec<(i64, Vec<ItemId>)> {
    let mut groups: BTreeMap<i64, Vec<ItemId>> = BTreeMap::new();
    weights.iter().for_each(|&(item, weight)| groups.entry(weight).or_default().push(item));
    groups.into_iter().collect()
}

struct Wording<'a> {
    problem: &'a Problem,
    groups: Vec<(i64, Vec<ItemId>)>,
    /// The words for "every option" and "must be covered", which differ if options were taken or banned.
    every_option: &'static str,
    must_be_covered: &'static str,
}

impl Wording<'_> {
    fn list(&self, items: &[ItemId]) -> String {
        list(items, self.problem)
    }

    fn give_weights(&self) -> String {
        let (shown, rest) = self.groups.split_at(self.groups.len().min(MOST_WEIGHTS));
        let mut parts: Vec<String> =
            shown.iter().map(|(weight, items)| format!("weight {weight} to {}", self.list(items))).collect();
        let others: usize = rest.iter().map(|(_, items)| items.len()).sum();
        parts.extend((others > 0).then(|| format!("greater weights to {others} more")));
        format!("give {}", parts.join("; "))
    }

    fn count(&self, Balance { needed, available, excess, heavy_options }: Balance) -> String {
        let Self { every_option, must_be_covered, .. } = self;
        let demand = |weight: i64, items: &[ItemId]| {
            let in_all = if items.len() > 1 { " in all" } else { "" };
            format!("{} {must_be_covered} {}{in_all}", self.list(items), times(needed / i128::from(weight)))
        };
        match &self.groups[..] {
            [(1, needy)] if excess == 0 => format!("{}, and no option can do that", demand(1, needy)),
            [(1, needy)] => format!("{}, but all options together do that only {}", demand(1, needy), times(excess)),
            [(price @ ..0, limited), (gain @ 1.., needy)] if excess == 0 || (*price, *gain) == (-1, 1) => {
                let rate = match (*gain, -price) {
                    (1, 1) => String::new(),
                    (gain, 1) => times(gain.into()) + " ",
                    (gain, price) => format!("{gain}/{price} times "),
                };
                let (limited, limit) = (self.list(limited), times(available / i128::from(-price)));
                let exceptions = match heavy_options {
                    0 => String::new(),
                    _ => format!(", apart from {} that can make up for {excess}", options(heavy_options)),
                };
                let rule = format!("{every_option} covers at least {rate}as many of {limited}");
                format!("{}, but {rule}, which can be covered only {limit}{exceptions}", demand(*gain, needy))
            }
            _ => {
                let rule = match heavy_options {
                    0 => format!("{every_option} weighs at most 0"),
                    _ => format!("only {} can weigh more than 0, and {excess} in all", options(heavy_options)),
                };
                let least = format!("{needed} - {available} = {}", needed - available);
                format!("{}. Then {rule}, but the items to be covered weigh at least {least}", self.give_weights())
            }
        }
    }

    fn residue(&self, modulus: u32, least: i128, most: i128) -> String {
        let Self { every_option, must_be_covered, .. } = self;
        if let [(1, items)] = &self.groups[..] {
            let number = if modulus == 2 { "an even number".into() } else { format!("a multiple of {modulus}") };
            let total = if least == most { times(least) } else { format!("{least} to {most} times") };
            let items = self.list(items);
            return format!("{every_option} covers {number} of {items}, but they {must_be_covered} {total} in all");
        }
        let total = match least == most {
            true => format!("the items to be covered weigh {least}, which leaves {}", least % i128::from(modulus)),
            false => "within their bounds the items to be covered can't".into(),
        };
        format!("{}. Then {every_option} weighs a multiple of {modulus}, but {total}", self.give_weights())
    }

    /// What a count without slack settles.
    fn tightness(&self, tight: &[(ItemId, i64)], ruled_out: usize) -> String {
        let side = |(sign, bound): (i64, &str)| {
            let items: Vec<ItemId> = tight.iter().filter(|own| own.1.signum() == sign).map(|own| own.0).collect();
            (!items.is_empty()).then(|| format!("{} covered as {bound} as allowed", self.list(&items)))
        };
        let mut parts: Vec<String> = [(1, "seldom"), (-1, "often")].into_iter().filter_map(side).collect();
        parts.extend((ruled_out > 0).then(|| format!("{} left out", options(ruled_out))));
        format!("the numbers add up only with {}", parts.join(", and "))
    }
}

impl Argument {
    /// A sentence or two in the problem's own names, such as `every option covers an even number of a, b and c, but
    /// they must be covered 3 times in all`. Long lists of items are cut short.
    pub fn describe(&self, problem: &Problem) -> String {
        let (every_option, must_be_covered) = match self.assumed {
            true => ("every option that is left", "must still be covered"),
            false => ("every option", "must be covered"),
        };
        let wording = Wording { problem, groups: by_weight(&self.weights), every_option, must_be_covered };
        match self.figures {
            Figures::Count(balance) => wording.count(balance),
            Figures::Residue { least, most, ruled_out } => {
                let residue = wording.residue(self.modulus.unwrap_or(1), least, most);
                match &self.tight[..] {
                    [] => residue,
                    tight => format!("{}. Now {residue}", wording.tightness(tight, ruled_out)),
                }
            }
        }
    }
}
