//! The sheets of `.xlsx` and `.ods` files, as text that the readers of tables take.

use excover::format::table::Workbook;
use wasm_bindgen::prelude::*;

use crate::reply::{Reply, json};

/// The names of the sheets that are visible and have cells.
#[wasm_bindgen]
pub fn workbook_sheet_names(file: &[u8]) -> Reply<String> {
    Ok(json(&Workbook::open(file)?.sheet_names()?))
}

/// The name and the text of the sheet with this name, or else of the only one.
#[wasm_bindgen]
pub fn workbook_sheet(file: &[u8], name: Option<String>) -> Reply<String> {
    let sheet = Workbook::open(file)?.sheet(name.as_deref())?;
    Ok(json(&(sheet.name(), String::from_utf8_lossy(sheet.text()))))
}
