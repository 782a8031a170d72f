//! Files as text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use pyo3::prelude::*;

/// A file's bytes as the command reads them: without a byte order mark, and translated to UTF-8 if there is one.
#[pyfunction]
pub fn decode(data: &[u8]) -> PyResult<Vec<u8>> {
    let mut text = Vec::with_capacity(data.len() + 1);
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(data).read_to_end(&mut text)?;
    Ok(text)
}
