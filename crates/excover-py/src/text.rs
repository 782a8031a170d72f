//! Files as text, and the keywords that say how to read them.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use excover::format::{ReadOptions, not_text};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible, input};
use crate::run::choose;

/// The keywords `decimal`, `header` and `empty_cost`.
pub type ReadKeywords = (Option<String>, Option<bool>, Option<String>);

/// A file's bytes as the command reads them: without a byte order mark, and translated to UTF-8 if there is one.
/// Workbooks and archives are refused.
#[pyfunction]
pub fn decode(data: &[u8]) -> PyResult<Vec<u8>> {
    if let Some(why) = not_text(data) {
        return Err(Failure::Format(why.into(), None, None).into());
    }
    let mut text = Vec::with_capacity(data.len() + 1);
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(data).read_to_end(&mut text)?;
    Ok(text)
}

/// Whether the bytes are those of an .xlsx or .ods file.
#[pyfunction]
pub fn is_workbook(data: &[u8]) -> bool {
    excover::format::table::is_workbook(data)
}

pub fn read_options((decimal, header, empty_cost): ReadKeywords) -> Fallible<ReadOptions> {
    let cost = |text: String| text.parse().map_err(|error| input(format!("empty_cost: {error}, not {text}")));
    let mut options = ReadOptions::default();
    options.decimal = decimal.map(|given| choose("decimal", &given)).transpose()?;
    options.header = header;
    options.empty_cost = empty_cost.map(cost).transpose()?;
    Ok(options)
}

/// A flag of the command as a keyword argument.
pub fn keyword(flag: &str, value: &str) -> String {
    match (flag, value) {
        ("header", "yes") => "header=True".into(),
        ("header", _) => "header=False".into(),
        ("empty-cost", _) => format!("empty_cost={value}"),
        ("each", _) => {
            let rule = |rule: &str| match rule.rsplit_once('=').filter(|(_, times)| *times == "1") {
                Some((column, _)) => format!("{column:?}: 1"),
                None => rule.split_once('=').map_or_else(String::new, |(column, rest)| format!("{column:?}: {rest:?}")),
            };
            format!("each={{{}}}", value.lines().map(rule).collect::<Vec<_>>().join(", "))
        }
        ("split", _) => format!("split={:?}", value.lines().collect::<Vec<_>>()),
        ("bounds-sheet", _) => format!("bounds_sheet={value:?}"),
        _ => format!("{flag}=\"{value}\""),
    }
}
