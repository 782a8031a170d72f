//! Checking a solution against the definition. This shares no code with the engines.

use std::collections::HashMap;

use crate::problem::printable;
use crate::{Bounds, ColorId, ItemId, OptionId, Problem};

/// A way in which some options fail to be a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Violation {
    /// The problem has no such option.
    Unknown(OptionId),
    /// The option is listed more often than it may be taken.
    Repeated(OptionId),
    /// The option has no primary item.
    Idle(OptionId),
    /// A primary item is covered by these options, which are too few or too many.
    OutOfBounds(ItemId, Vec<OptionId>),
    /// Two options use a secondary item without agreeing on a colour.
    Clash(ItemId, OptionId, OptionId),
}

/// Checks that `options` solve `problem`, and lists every violation if they don't.
///
/// ```
/// use excover::{OptionId, Problem, verify};
///
/// let problem: Problem = "a b\na\nb\na b".parse()?;
/// assert!(verify(&problem, &[OptionId::new(2)]).is_ok());
/// let violations = verify(&problem, &[OptionId::new(0)]).unwrap_err();
/// assert_eq!(violations[0].describe(&problem), "`b` is not covered");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify(problem: &Problem, options: &[OptionId]) -> Result<(), Vec<Violation>> {
    let mut violations = Vec::new();
    let mut times_seen: HashMap<OptionId, u32> = HashMap::new();
    let mut covered = vec![0u64; problem.item_count()];
    let mut users: Vec<Vec<(OptionId, Option<ColorId>)>> = vec![Vec::new(); problem.item_count()];
    for &option in options {
        let times = *times_seen.entry(option).and_modify(|times| *times += 1).or_insert(1);
        if option.index() >= problem.option_count() {
            violations.push(Violation::Unknown(option));
        } else if times > problem.repeats(option) {
            violations.extend((times == problem.repeats(option) + 1).then_some(Violation::Repeated(option)));
        } else if !problem.uses(option).any(|used| problem.is_primary(used.item)) {
            violations.push(Violation::Idle(option));
        } else {
            for (used, amount) in problem.uses(option).zip(problem.amounts(option)) {
                users[used.item.index()].push((option, used.color));
                covered[used.item.index()] += u64::from(amount);
            }
        }
    }
    for (item, users) in problem.items().zip(&users) {
        if problem.is_primary(item) {
            if !problem.bounds(item).allow(covered[item.index()]) {
                violations.push(Violation::OutOfBounds(item, users.iter().map(|&(option, _)| option).collect()));
            }
        } else if let [(first, color), rest @ ..] = &users[..]
            && let Some(&(other, _)) = rest.iter().find(|(_, theirs)| color.is_none() || theirs != color)
        {
            violations.push(Violation::Clash(item, *first, other));
        }
    }
    if violations.is_empty() { Ok(()) } else { Err(violations) }
}

impl Violation {
    /// A sentence in the problem's own names.
    pub fn describe(&self, problem: &Problem) -> String {
        let name = |item: &ItemId| printable(problem.item_name(*item));
        match self {
            Self::Unknown(option) => format!("there is no option {}", option.number()),
            Self::Repeated(option) => match problem.repeats(*option) {
                1 => format!("option {} is listed twice", option.number()),
                most => format!("option {} is listed more than {most} times", option.number()),
            },
            Self::Idle(option) => format!("option {} has no primary item", option.number()),
            Self::Clash(item, first, second) if first == second => {
                format!("option {} is taken twice, and gives `{}` no colour", first.number(), name(item))
            }
            Self::Clash(item, first, second) => {
                let (first, second) = (first.number(), second.number());
                format!("options {first} and {second} both use `{}` without agreeing on a colour", name(item))
            }
            Self::OutOfBounds(item, options) if options.is_empty() => format!("`{}` is not covered", name(item)),
            Self::OutOfBounds(item, options) => {
                let Bounds { min, max } = problem.bounds(*item);
                let uses = options.iter().flat_map(|&option| problem.uses(option).zip(problem.amounts(option)));
                let covered: u64 =
                    uses.filter(|(used, _)| used.item == *item).map(|(_, amount)| u64::from(amount)).sum();
                let limit = match covered < min.into() {
                    true => format!("needs at least {min}"),
                    false => format!("takes at most {max}"),
                };
                let mut numbers: Vec<_> = options.iter().map(|option| option.number().to_string()).collect();
                numbers.dedup();
                let noun = if numbers.len() == 1 { "option" } else { "options" };
                let times = if covered == numbers.len() as u64 { String::new() } else { format!(" {covered} times") };
                format!("`{}` is covered{times} by {noun} {}, but {limit}", name(item), numbers.join(", "))
            }
        }
    }
}
