//! A variant and its givens as a TOML file.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use toml::Spanned;

use super::Variant;
use crate::sudoku::{Entry, Error, Grid};

impl Variant {
    /// Reads a variant from TOML, with the puzzle under `givens` if there is one.
    #[inline(never)]
    pub fn from_toml(text: &str) -> Result<(Self, Option<Entry>), Error> {
        if text.trim().is_empty() {
            return Err(Error::Rules("the file is empty".into()));
        }
        if text.len() as u64 > Self::MAX_BYTES {
            return Err(Error::Rules(format!("a file of rules has at most {} MB", Self::MAX_BYTES >> 20)));
        }
        let at = |start: usize, why: &str| {
            Error::Rules(format!("line {}: {why}", 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count()))
        };
        let file: BTreeMap<Spanned<String>, Json> =
            toml::from_str(text).map_err(|error| at(error.span().map_or(0, |span| span.start), error.message()))?;
        let fields = file.iter().map(|(key, value)| (key.get_ref().clone(), value.clone())).collect();
        Self::read_fields(&fields).map_err(|fault| {
            match file.keys().find(|key| Some(key.get_ref()) == fault.key.as_ref()) {
                Some(key) => at(key.span().start, &fault.error.to_string()),
                None => fault.error,
            }
        })
    }

    /// The TOML file of a puzzle under this variant.
    pub fn to_toml(&self, givens: &Grid) -> String {
        let lines = self.to_fields(Some(givens)).into_iter().map(|(key, value)| match value {
            Json::Array(list) => format!(
                "{key} = [\n{}]\n",
                list.iter().map(|entry| format!("    {},\n", inline(entry))).collect::<String>()
            ),
            other => format!("{key} = {}\n", inline(&other)),
        });
        lines.collect()
    }
}

fn inline(value: &Json) -> String {
    match value {
        Json::String(text) => toml::Value::from(text.as_str()).to_string(),
        Json::Array(list) => format!("[{}]", list.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Json::Object(table) => {
            // The cells are the longest part, so they come last.
            let (cells, others): (Vec<_>, Vec<_>) = table.iter().partition(|(key, _)| *key == "cells");
            let parts: Vec<_> =
                others.into_iter().chain(cells).map(|(key, value)| format!("{key} = {}", inline(value))).collect();
            format!("{{ {} }}", parts.join(", "))
        }
        other => other.to_string(),
    }
}
