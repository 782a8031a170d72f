//! Unpacking the other parts of the module, which are stored as [`streams`] in the `.lzma` format.

use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

use crate::streams;

/// The WebAssembly in the file of a part, or nothing if the file is damaged.
#[wasm_bindgen]
pub fn unpack(file: &[u8]) -> Option<Vec<u8>> {
    const MOST_KILOBYTES: u32 = 16 << 10;
    let mut sorted = Vec::new();
    LzmaReader::new_mem_limit(file, MOST_KILOBYTES, None).ok()?.read_to_end(&mut sorted).ok()?;
    streams::join(&sorted)
}
