//! Making a part small: Binaryen's optimiser, and then compression.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use lzma_rust2::{LzmaOptions, LzmaWriter};

use crate::Outcome;
use crate::streams::{self, Mover, STREAMS, Stream};

/// What Rust's wasm32 target uses, and vectors.
const FEATURES: [&str; 6] =
    ["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue"];

/// `-O2` inlines the tiny functions that Rust leaves alone when it optimises for size, which speeds up counting. Larger
/// functions compress better apart, even if they have one caller. The lowest kilobyte is the far end of the stack.
///
/// An access's alignment is only a hint, which engines can't rely on. Giving all the same one saves some 5 kB. A second
/// round of `-O2` saves 0.6 kB.
const PASSES: [&str; 5] = ["-O2", "-O2", "--one-caller-inline-max-function-size=0", "--low-memory-unused", "--dealign"];

/// Optimises a module with the program `wasm_opt`, by way of the file `scratch`.
pub fn optimize(wasm: &[u8], wasm_opt: &OsStr, scratch: &Path) -> Outcome<Vec<u8>> {
    fs::write(scratch, wasm)?;
    let features = FEATURES.map(|feature| format!("--enable-{feature}"));
    if !Command::new(wasm_opt).args(features).args(PASSES).arg(scratch).arg("-o").arg(scratch).status()?.success() {
        return Err(format!("wasm-opt failed on {}", scratch.display()).into());
    }
    Ok(fs::read(scratch)?)
}

struct Splitter<'a> {
    module: &'a [u8],
    streams: [Vec<u8>; STREAMS],
}

impl Mover for Splitter<'_> {
    fn byte(&mut self, stream: Stream) -> Option<u8> {
        let &byte = self.module.split_off_first()?;
        self.streams[stream as usize].push(byte);
        Some(byte)
    }

    fn begin_function(&mut self) -> Option<()> {
        while *self.module.split_off_first()? >= 0x80 {}
        Some(())
    }
}

/// The file that [`streams::join`] turns back into the module.
fn into_streams(module: &[u8]) -> Outcome<Vec<u8>> {
    let mut splitter = Splitter { module, streams: Default::default() };
    let is_whole = streams::walk(&mut splitter).is_some();
    let lengths = splitter.streams.iter().flat_map(|stream| (stream.len() as u32).to_le_bytes());
    let file: Vec<u8> = lengths.chain(splitter.streams.concat()).collect();
    if !is_whole || streams::join(&file).as_deref() != Some(module) {
        return Err("a part has an instruction whose operands `streams.rs` does not know".into());
    }
    Ok(file)
}

/// A part as streams in the `.lzma` format, which is over a quarter smaller than gzip makes it. Many static hosts offer nothing better than
/// gzip, and some don't compress WebAssembly at all.
pub fn pack(wasm: &[u8]) -> Outcome<Vec<u8>> {
    let wasm = &into_streams(wasm)?;
    let mut options = LzmaOptions::with_preset(9);
    options.dict_size = wasm.len().next_power_of_two().max(4096) as u32;
    // Instructions are not aligned, so a byte's position says nothing about it.
    options.pb = 0;
    // One bit of the byte before is enough context for a literal. With the usual three, the parts are 0.5% larger.
    options.lc = 1;
    options.nice_len = LzmaOptions::NICE_LEN_MAX;
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(wasm.len() as u64))?;
    writer.write_all(wasm)?;
    Ok(writer.finish()?)
}
