//! Reading the set partitioning files of Beasley's OR-Library.
//!
//! A file is numbers with any white space between: how many items and options there are, and then for each option
//! its cost, its length and its items, from 1. The library says rows and columns.

use super::text::{Text, digits, to_name, words};
use super::{Diagnostic, Parsed};
use crate::{Cost, ItemId, ProblemBuilder};

struct Numbers<'a, I> {
    text: Text<'a>,
    words: I,
    last: &'a [u8],
}

impl<'a, I: Iterator<Item = &'a [u8]>> Numbers<'a, I> {
    fn word(&mut self, what: &str) -> Result<&'a [u8], Diagnostic> {
        self.last =
            self.words.next().ok_or_else(|| self.text.at(self.last, format!("the input ends before {what}")))?;
        Ok(self.last)
    }

    fn whole(&mut self, what: &str, least: usize, most: usize) -> Result<usize, Diagnostic> {
        let word = self.word(what)?;
        digits(word).filter(|number| (least..=most).contains(number)).ok_or_else(|| {
            self.text.at(word, format!("{what} is a whole number from {least} to {most}, not `{}`", to_name(word)))
        })
    }

    fn cost(&mut self) -> Result<Cost, Diagnostic> {
        let word = self.word("the cost of an option")?;
        match digits(word) {
            Some(whole) => Ok((whole as i64).into()),
            None => to_name(word).parse().map_err(|error| self.text.at(word, error)),
        }
    }
}

pub(super) fn read(text: Text<'_>) -> Result<Parsed, Diagnostic> {
    let mut numbers = Numbers { text, words: words(text.bytes), last: &text.bytes[..0] };
    let most = text.most_items();
    let items = numbers.whole("the number of items", 0, most)?;
    let options = numbers.whole("the number of options", 0, most)?;
    let mut builder = ProblemBuilder::new();
    (1..=items).for_each(|number| _ = builder.primary(number.to_string()));
    let (mut uses, mut places, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..options {
        let (cost, start) = (numbers.cost()?, numbers.last);
        places.clear();
        for _ in 0..numbers.whole("the length of an option", 0, items)? {
            uses.push(ItemId::new(numbers.whole("an item", 1, items)? - 1));
            places.push(numbers.last);
        }
        if uses.is_empty() && warnings.is_empty() {
            warnings.push(text.at(start, "this option has no item, so it is in no solution"));
        }
        let added = builder.option(uses.drain(..)).and_then(|option| builder.set_cost(option, cost));
        added.map_err(|error| text.at(error.place().map_or(start, |place| places[place]), error))?;
    }
    match numbers.words.next() {
        Some(extra) => Err(text.at(extra, format!("the file gives {options} as its number of options, but goes on"))),
        None => Ok(Parsed { problem: builder.build(), warnings, unknown_cost: None }),
    }
}
