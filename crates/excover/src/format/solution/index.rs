//! Finding an option by what a person calls it.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::format::names::suggest;
use crate::problem::printable;
use crate::{OptionId, Problem};

type Lookup = HashMap<String, Vec<OptionId>>;

/// Finds options by number, name or items.
#[derive(Debug)]
pub struct OptionIndex<'a> {
    pub(super) problem: &'a Problem,
    by_name: OnceCell<Lookup>,
    by_items: OnceCell<Lookup>,
}

impl<'a> OptionIndex<'a> {
    /// An index of this problem's options.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, by_name: OnceCell::new(), by_items: OnceCell::new() }
    }

    /// The one option that `text` means: a number from 1, a name, or the option's items in any order. Where one option
    /// is named as another is numbered, `number:1` and `name:1` say which is meant.
    pub fn find(&self, text: &str) -> Result<OptionId, String> {
        let (text, named) = (text.trim(), self.named(text));
        if is_number(text) {
            return match (self.numbered(text), named) {
                (numbered, []) => numbered,
                (Ok(option), _) if named == [option] => Ok(option),
                (Ok(option), _) => Err(format!(
                    "`{text}` is ambiguous: write `number:{text}` for option {}, which is `{}`, or `name:{text}` for \
                     the option named `{text}`",
                    option.number(),
                    self.problem.describe(option)
                )),
                (Err(_), _) => only(text, named),
            };
        }
        match text.split_once(':') {
            Some(("number", number)) if named.is_empty() && is_number(number) => self.numbered(number),
            Some(("name", name)) if named.is_empty() && !self.named(name).is_empty() => only(name, self.named(name)),
            _ => only(text, self.matching(text)?),
        }
    }

    /// The option that `text` means, or else those that its parts between commas mean.
    pub fn find_all(&self, text: &str) -> Result<Vec<OptionId>, String> {
        let parts = || text.split(',').map(|part| self.find(part)).collect::<Result<Vec<_>, _>>();
        if text.contains(',') && text.split(',').all(|part| is_number(part.trim())) {
            return match (self.named(text), parts()) {
                ([], parts) => parts,
                (named, Err(_)) => Ok(vec![only(text, named)?]),
                (_, Ok(_)) => Err(format!(
                    "`{text}` is ambiguous: write `number:{text}` for the options with these numbers, or `name:{text}` \
                     for the option named `{text}`"
                )),
            };
        }
        match self.find(text) {
            // If no part means an option either, the whole text is the more likely mistake.
            Err(_)
                if self.named_or_with_items(text).is_none() && text.split(',').any(|part| self.find(part).is_ok()) =>
            {
                parts()
            }
            found => Ok(vec![found?]),
        }
    }

    pub(super) fn numbered(&self, digits: &str) -> Result<OptionId, String> {
        let count = self.problem.option_count();
        let number = digits.parse().ok().filter(|number| (1..=count).contains(number));
        number
            .map(|number: usize| OptionId::new(number - 1))
            .ok_or_else(|| format!("there is no option {digits}: the problem has {count}, numbered from 1"))
    }

    /// The options with this name.
    pub(super) fn named(&self, name: &str) -> &[OptionId] {
        let by_name = self.by_name.get_or_init(|| self.lookup(|option| self.problem.option_name(option).map(name_key)));
        by_name.get(&name_key(name)).map_or(&[], Vec::as_slice)
    }

    /// The options with this name, or else with these items. There is at least one.
    pub(super) fn matching(&self, text: &str) -> Result<&[OptionId], String> {
        self.named_or_with_items(text).ok_or_else(|| {
            let known = self.problem.options().map(|option| self.problem.describe(option).to_string());
            let hint = suggest(text, known).map_or_else(String::new, |hint| format!("; {hint}"));
            format!("no option has the name or the items `{}`{hint}", printable(text))
        })
    }

    /// As `matching`, but without the error message, whose search for a near name is slow.
    pub(super) fn named_or_with_items(&self, text: &str) -> Option<&[OptionId]> {
        match self.named(text) {
            [] => {
                let key = |option| Some(items_key(&self.problem.describe_items(option).to_string()));
                self.by_items.get_or_init(|| self.lookup(key)).get(&items_key(text)).map(Vec::as_slice)
            }
            named => Some(named),
        }
    }

    fn lookup(&self, key: impl Fn(OptionId) -> Option<String>) -> Lookup {
        let mut lookup = Lookup::new();
        for option in self.problem.options() {
            if let Some(key) = key(option) {
                lookup.entry(key).or_default().push(option);
            }
        }
        lookup
    }
}

/// The one option that was `found` for `text`.
fn only(text: &str, found: &[OptionId]) -> Result<OptionId, String> {
    match found {
        [first, second, ..] => {
            let (text, first, second) = (printable(text), first.number(), second.number());
            Err(format!("`{text}` could be option {first} or {second}: give its number, as in `number:{first}`"))
        }
        _ => Ok(found[0]),
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The name as it is printed, with a plain space for each no-break space, since the two look alike.
pub(super) fn name_key(name: &str) -> String {
    printable(name.trim()).replace('\u{a0}', " ")
}

fn items_key(items: &str) -> String {
    let mut words: Vec<_> = items.split_whitespace().collect();
    words.sort_unstable();
    words.join(" ")
}
