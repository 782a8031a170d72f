//! `excover-bindgen MODULE FOLDER WASM_OPT` writes the JavaScript glue of a module, as `wasm-bindgen` does, and splits the module
//! into [`parts`] that are loaded when they are needed. The lock file keeps this tool at the version of
//! `wasm-bindgen` that the module was built with, so there is none to install.
//!
//! The module must be linked with `--emit-relocs`, since only its relocations say which numbers are addresses.

mod addresses;
mod module;
mod parts;
mod shrink;
mod split;
#[path = "../../src/streams.rs"]
mod streams;

use std::fs;
use std::path::Path;

use wasm_bindgen_cli_support::Bindgen;

use crate::module::Module;
use crate::parts::LOADER;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, folder, wasm_opt] = &arguments[..] else {
        return Err("usage: excover-bindgen MODULE FOLDER WASM_OPT".into());
    };
    let folder = Path::new(folder);
    let (linked, owners) = addresses::follow(&fs::read(input)?)?;

    let mut bindgen = Bindgen::new();
    bindgen.bundler(true)?.input_bytes("excover", linked).demangle(false).typescript(true).generate(folder)?;
    let bound = fs::read(folder.join("excover_bg.wasm"))?;
    for unused in ["excover.js", "excover_bg.wasm", "excover_bg.wasm.d.ts"] {
        fs::remove_file(folder.join(unused))?;
    }
    // The types describe the classes, which are in the glue.
    fs::rename(folder.join("excover.d.ts"), folder.join("excover_bg.d.ts"))?;

    for (part, wasm) in split::split(&Module::read(&bound)?, &owners)?.into_iter().enumerate() {
        let file = folder.join(parts::file_name(part));
        let wasm = shrink::optimize(&wasm, wasm_opt, &file)?;
        fs::write(file, if part == LOADER { wasm } else { shrink::pack(&wasm)? })?;
    }
    let (script, types) = parts::manifest();
    fs::write(folder.join("parts.js"), script)?;
    Ok(fs::write(folder.join("parts.d.ts"), types)?)
}
