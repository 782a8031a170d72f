//! Checking a solution against the definition. This shares no code with the engines.

use std::collections::HashSet;

use crate::problem::printable;
use crate::{Bounds, ColorId, ItemId, OptionId, Problem};

/// A way in which some options fail to be a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Violation {
    /// The problem has no such option.
    Unknown(OptionId),
    /// The option is listed twice.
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
    let mut seen = HashSet::new();
    let mut users: Vec<Vec<(OptionId, Option<ColorId>)>> = vec![Vec::new(); problem.item_count()];
    for &option in options {
        if option.index() >= problem.option_count() {
            violations.push(Violation::Unknown(option));
        } else if !seen.insert(option) {
            violations.push(Violation::Repeated(option));
        } else if !problem.uses(option).any(|used| problem.is_primary(used.item)) {
            violations.push(Violation::Idle(option));
        } else {
            problem.uses(option).for_each(|used| users[used.item.index()].push((option, used.color)));
        }
    }
    for (item, users) in problem.items().zip(&users) {
        if problem.is_primary(item) {
            let Bounds { min, max } = problem.bounds(item);
            if users.len() < min as usize || users.len() > max as usize {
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
            Self::Repeated(option) => format!("option {} is listed twice", option.number()),
            Self::Idle(option) => format!("option {} has no primary item", option.number()),
            Self::Clash(item, first, second) => {
                let (first, second) = (first.number(), second.number());
                format!("options {first} and {second} both use `{}` without agreeing on a colour", name(item))
            }
            Self::OutOfBounds(item, options) if options.is_empty() => format!("`{}` is not covered", name(item)),
            Self::OutOfBounds(item, options) => {
                let Bounds { min, max } = problem.bounds(*item);
                let limit = match options.len() < min as usize {
                    true => format!("needs at least {min}"),
                    false => format!("takes at most {max}"),
                };
                let numbers: Vec<_> = options.iter().map(|option| option.number().to_string()).collect();
                let noun = if options.len() == 1 { "option" } else { "options" };
                format!("`{}` is covered by {noun} {}, but {limit}", name(item), numbers.join(", "))
            }
        }
    }
}
