//! `excover-bindgen MODULE FOLDER` does what `wasm-bindgen --target web` does, and makes the result compress better.
//! The lock file keeps it at the version that the module was built with, so there is no tool to install.

mod order;

use std::error::Error;
use std::fs;
use std::path::Path;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: excover-bindgen MODULE FOLDER".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.web(true)?.input_path(module).out_name("excover").typescript(true).omit_default_module_path(true);
    bindgen.generate(folder)?;
    let bound = Path::new(folder).join("excover_bg.wasm");
    Ok(fs::write(&bound, order::by_name(&fs::read(&bound)?)?)?)
}
