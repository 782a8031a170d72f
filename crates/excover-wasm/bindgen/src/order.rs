//! Putting a module's functions in the order of their names.
//!
//! gzip finds repeats only within 32 KB. By name, the many copies of a generic function lie together, and the module
//! compresses some 3% better.

use std::collections::HashMap;
use std::convert::Infallible;
use std::error::Error;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload, TypeRef,
};

type Outcome<T = ()> = Result<T, reencode::Error>;

struct Order {
    /// The functions that the module defines, by their old place among those.
    defined: Vec<usize>,
    /// For each old index the new one. Imports come first, and stay.
    indices: Vec<u32>,
}

/// The same module with its functions in order, and without their names.
pub fn by_name(wasm: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let (mut imported, mut defined, mut names) = (0, Vec::new(), HashMap::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(section) => defined.extend(0..section.count() as usize),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(parts) = section.as_known() else { continue };
                for part in parts {
                    let Name::Function(functions) = part? else { continue };
                    names.extend(functions.into_iter().flatten().map(|naming| (naming.index as usize, naming.name)));
                }
            }
            _ => {}
        }
    }
    defined.sort_by_key(|old| names.get(&(imported + old)));
    let mut indices: Vec<u32> = (0..(imported + defined.len()) as u32).collect();
    defined.iter().enumerate().for_each(|(new, old)| indices[imported + old] = (imported + new) as u32);

    let mut module = Module::new();
    Order { defined, indices }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Outcome<u32> {
        Ok(self.indices[old as usize])
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, old: FunctionSectionReader<'_>) -> Outcome {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.defined.iter().for_each(|&old| _ = new.function(types[old]));
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader<'_>) -> Outcome {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.defined.clone().into_iter().try_for_each(|old| self.parse_function_body(new, bodies[old].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader<'_>) -> Outcome {
        Ok(())
    }
}
