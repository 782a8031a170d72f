//! Values of the rules' TOML with their places, so that each mistake can be pointed at.

use std::ops::Range;

use excover::Cost;
use excover::format::{Diagnostic, Text};
use excover::internal::suggest;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::folded;
use crate::roster::words::listed;

/// Parses a TOML text into its table.
pub fn parse(text: Text<'_>) -> Result<Spanned<DeValue<'_>>, Diagnostic> {
    let table = DeTable::parse(text.to_str()?).map_err(|error| {
        let diagnostic = text.at_range(error.span().unwrap_or_default(), error.message());
        match error.message().contains("duplicate key") && diagnostic.source_line.trim_start().starts_with('[') {
            true => {
                diagnostic.with_help("to have several rules of a kind, head each with double brackets, as in [[cover]]")
            }
            false => diagnostic,
        }
    })?;
    Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

/// A value, with the key that it stands under.
#[derive(Clone)]
pub struct Value<'a> {
    text: Text<'a>,
    pub key: &'a str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn root(text: Text<'a>, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text, key: "", key_span: 0..0, value }
    }

    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        self.text.at_range(self.value.span(), message.as_ref())
    }

    pub fn key_error(&self, message: impl AsRef<str>) -> Diagnostic {
        self.text.at_range(self.key_span.clone(), message.as_ref())
    }

    /// The line that it starts on, from 1.
    pub fn line(&self) -> usize {
        self.error("").line
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// The entries of a table, in the order of the text.
    pub fn entries(&self) -> Result<Vec<Self>, Diagnostic> {
        let table = self.value.get_ref().as_table().ok_or_else(|| {
            self.error(format!("`{}` should be a table", self.key))
                .with_help(format!("write [{}] on a line above its keys", self.key))
        })?;
        let entry = |(key, value): (&'a Spanned<std::borrow::Cow<str>>, _)| Self {
            text: self.text,
            key: key.get_ref(),
            key_span: key.span(),
            value,
        };
        let mut entries: Vec<Self> = table.iter().map(entry).collect();
        entries.sort_by_key(|entry| entry.key_span.start);
        Ok(entries)
    }

    /// A table that may have these keys and no others.
    pub fn fields(&self, keys: &[&str]) -> Result<Fields<'a>, Diagnostic> {
        let entries = self.entries()?;
        match entries.iter().find(|entry| !keys.contains(&entry.key)) {
            None => Ok(Fields { table: self.clone(), entries }),
            Some(entry) => {
                let all = || format!("the keys here are {}", listed(keys.iter().map(|key| format!("`{key}`")), "and"));
                let help = suggest(entry.key, keys.iter().map(|&key| key.into())).unwrap_or_else(all);
                Err(entry.key_error(format!("unknown key `{}`", entry.key)).with_help(help))
            }
        }
    }

    /// The elements of an array, or else the value itself.
    pub fn list(&self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(array) => array.iter().map(|value| Self { value, ..self.clone() }).collect(),
            None => vec![self.clone()],
        }
    }

    /// A string, or a number or a date as it is written.
    pub fn word(&self) -> Result<String, Diagnostic> {
        match self.value.get_ref() {
            DeValue::String(word) => Ok(word.trim().into()),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Float(number) => Ok(number.to_string()),
            DeValue::Datetime(date) => Ok(date.to_string()),
            other => Err(self.error(format!("`{}` can't be this {}", self.key, other.type_str()))),
        }
    }

    /// Whether it is one of these words, and which.
    pub fn one_of(&self, words: &[&str]) -> Result<usize, Diagnostic> {
        let word = folded(&self.word()?);
        let all = || listed(words.iter().map(|word| format!("\"{word}\"")), "or");
        words.iter().position(|known| *known == word).ok_or_else(|| self.error(format!("`{}` is {}", self.key, all())))
    }

    pub fn flag(&self) -> Result<bool, Diagnostic> {
        self.value
            .get_ref()
            .as_bool()
            .ok_or_else(|| self.error(format!("`{}` is true or false, without quotes", self.key)))
    }

    pub fn whole(&self, most: u32) -> Result<u32, Diagnostic> {
        let number = self.word()?.parse::<Cost>().ok().and_then(|number| u32::try_from(number.units(0)?).ok());
        number
            .filter(|&number| number <= most)
            .ok_or_else(|| self.error(format!("`{}` is a whole number from 0 to {most}", self.key)))
    }
}

/// A table whose keys are all known.
pub struct Fields<'a> {
    pub table: Value<'a>,
    pub entries: Vec<Value<'a>>,
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&Value<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// The value of a key that must be there. `example` is such a value.
    pub fn require(&self, key: &str, example: &str) -> Result<&Value<'a>, Diagnostic> {
        self.get(key).ok_or_else(|| {
            self.table.error(format!("`{key}` is missing")).with_help(format!("add a line such as {key} = {example}"))
        })
    }
}
