//! Writing the parts of a module.
//!
//! The loader defines the memory, the tables and the global variables, and the other parts import them. Whatever one part
//! takes from another it imports from the module with the empty name, which the package fills with all their exports.

use std::collections::{BTreeSet, HashMap};
use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType, ExportKind, ExportSection,
    FunctionSection, GlobalSection, ImportSection, Instruction, MemorySection, TableSection, TypeSection,
};
use wasmparser::{ExternalKind, Operator};

use crate::Outcome;
use crate::addresses::Owners;
use crate::module::{Function, Module};
use crate::parts::{self, LOADER, PARTS, PartId};

/// A function of at most so many bytes is copied into each part that calls it. An import would be no smaller, and
/// browsers don't inline calls between modules.
const MOST_COPIED: usize = 64;
/// A segment of data goes on across at most so many unused bytes, as zeros. That costs less than a new segment.
const LONGEST_GAP: usize = 256;

/// The functions of one part, by their indices in the whole module.
struct Contents {
    imported: Vec<usize>,
    defined: Vec<usize>,
}

fn callees(module: &Module, function: &Function) -> Outcome<Vec<usize>> {
    let Some(body) = &function.body else { return Ok(Vec::new()) };
    let mut callees = Vec::new();
    for operator in body.get_operators_reader()? {
        if let Operator::Call { function_index } | Operator::ReturnCall { function_index } = operator? {
            callees.push(function_index as usize);
        }
    }
    callees.retain(|&callee| !module.functions[callee].panics());
    Ok(callees)
}

/// The file of each part.
pub fn split(module: &Module, owners: &Owners) -> Outcome<Vec<Vec<u8>>> {
    let calls = module.functions.iter().map(|function| callees(module, function)).collect::<Outcome<Vec<_>>>()?;
    let mut edges = calls.clone();
    edges.iter_mut().for_each(|callees| callees.retain(|&callee| module.functions[callee].follows_callers()));
    let mut roots = module.entry_points();
    roots.extend(module.slots.iter().filter_map(|(slot, function)| Some((*function, *owners.slots.get(slot)?))));
    let homes = parts::assign(&edges, roots.clone());

    // A part has what it uses and what later parts import from it, so the last part is settled first.
    let mut shared = BTreeSet::new();
    let mut contents = Vec::new();
    for part in (0..PARTS.len()).rev() {
        let mut wanted: Vec<usize> = roots.iter().filter(|root| root.1 == part).map(|root| root.0).collect();
        wanted.extend(shared.iter().filter(|&&function| homes[function] == Some(part)));
        let mut uses = HashMap::<usize, usize>::new();
        let (mut imported, mut defined) = (Vec::new(), Vec::new());
        while let Some(index) = wanted.pop() {
            *uses.entry(index).or_default() += 1;
            if uses[&index] > 1 {
                continue;
            }
            let function = &module.functions[index];
            let is_copied = |size| size <= MOST_COPIED && function.follows_callers();
            if function.body.as_ref().is_some_and(|body| homes[index] == Some(part) || is_copied(body.range().len())) {
                defined.push(index);
                wanted.extend(&calls[index]);
            } else {
                imported.push(index);
            }
        }
        shared.extend(imported.iter().filter(|&&function| function >= module.imports.len()));
        // The first 128 functions have an index of one byte.
        imported.sort_by_key(|function| std::cmp::Reverse(uses[function]));
        // By name the copies of a generic function lie together, which compresses better.
        defined.sort_by_key(|&function| &module.functions[function].name);
        contents.push(Contents { imported, defined });
    }

    let shared: Vec<usize> = shared.into_iter().collect();
    let write = |(part, contents): (PartId, Contents)| {
        let indices = contents.imported.iter().chain(&contents.defined).copied().zip(0..).collect();
        Writer { module, owners, homes: &homes, shared: &shared, part, indices }.write(&contents)
    };
    contents.into_iter().rev().enumerate().map(write).collect()
}

struct Writer<'a> {
    module: &'a Module<'a>,
    owners: &'a Owners,
    homes: &'a [Option<PartId>],
    /// The functions that some part imports from another, ascending. Their places here are their names.
    shared: &'a [usize],
    part: PartId,
    /// The index in this part of each function that it has.
    indices: HashMap<usize, u32>,
}

impl Writer<'_> {
    fn write(&mut self, contents: &Contents) -> Outcome<Vec<u8>> {
        let module = self.module;
        let mut types = TypeSection::new();
        self.parse_type_section(&mut types, module.types.clone().ok_or("the module has no types")?)?;
        let (mut imports, mut exports) = self.functions_at_the_border(contents);

        let (mut tables, mut memories, mut globals) = (TableSection::new(), MemorySection::new(), GlobalSection::new());
        let is_loader = self.part == LOADER;
        let mut share = |letter: char, index: u32, kind: ExportKind, entity: EntityType| {
            if is_loader {
                exports.export(&format!("{letter}{index}"), kind, index);
            } else {
                imports.import("", &format!("{letter}{index}"), entity);
            }
        };
        for (&table, index) in module.tables.iter().zip(0..) {
            tables.table(self.table_type(table)?);
            share('t', index, ExportKind::Table, self.table_type(table)?.into());
        }
        for (&memory, index) in module.memories.iter().zip(0..) {
            memories.memory(self.memory_type(memory)?);
            share('m', index, ExportKind::Memory, self.memory_type(memory)?.into());
        }
        for (global, index) in module.globals.iter().zip(0..) {
            self.parse_global(&mut globals, global.clone())?;
            share('g', index, ExportKind::Global, self.global_type(global.ty)?.into());
        }

        let (mut signatures, mut code) = (FunctionSection::new(), CodeSection::new());
        for function in contents.defined.iter().map(|&index| &module.functions[index]) {
            signatures.function(function.signature);
            self.parse_function_body(&mut code, function.body.clone().expect("a defined function has a body"))?;
        }

        let mut file = wasm_encoder::Module::new();
        file.section(&types).section(&imports).section(&signatures);
        if is_loader {
            file.section(&tables).section(&memories).section(&globals);
        }
        file.section(&exports).section(&self.elements()).section(&code).section(&self.data());
        Ok(file.finish())
    }

    /// The functions that it imports, and all that it exports to JavaScript or as functions to other parts.
    fn functions_at_the_border(&self, contents: &Contents) -> (ImportSection, ExportSection) {
        let (mut imports, mut exports) = (ImportSection::new(), ExportSection::new());
        for &function in &contents.imported {
            let signature = EntityType::Function(self.module.functions[function].signature);
            match self.shared.binary_search(&function) {
                Ok(number) => imports.import("", &number.to_string(), signature),
                Err(_) => imports.import("glue", self.module.imports[function].name, signature),
            };
        }
        for export in self.module.exports.iter().filter(|export| parts::of_export(export.name) == self.part) {
            let is_function = export.kind == ExternalKind::Func;
            let index = if is_function { self.indices[&(export.index as usize)] } else { export.index };
            exports.export(export.name, export.kind.into(), index);
        }
        for (number, function) in self.shared.iter().enumerate() {
            if self.homes[*function] == Some(self.part) {
                exports.export(&number.to_string(), ExportKind::Func, self.indices[function]);
            }
        }
        (imports, exports)
    }

    /// The slots of the function table that it fills.
    fn elements(&self) -> ElementSection {
        let mut slots = self.module.slots.clone();
        slots.retain(|(slot, _)| self.owners.slots.get(slot) == Some(&self.part));
        let mut elements = ElementSection::new();
        for run in slots.chunk_by(|one, next| one.0 + 1 == next.0) {
            let functions = run.iter().map(|(_, function)| self.indices[function]).collect();
            elements.active(None, &ConstExpr::i32_const(run[0].0 as i32), Elements::Functions(functions));
        }
        elements
    }

    /// The memory that it fills. It writes no byte of another part, which may be in use by then.
    fn data(&self) -> DataSection {
        let mut data = DataSection::new();
        for segment in &self.module.segments {
            let bytes = (segment.address..).zip(&self.module.file[segment.bytes.clone()]);
            let used = bytes.filter_map(|(address, &byte)| Some((address, byte, *self.owners.bytes.get(&address)?)));
            let used: Vec<(usize, u8, PartId)> = used.collect();
            let runs = used.chunk_by(|one, next| one.2 == next.2 && next.0 - one.0 <= LONGEST_GAP);
            for run in runs.filter(|run| run[0].2 == self.part) {
                let (start, end) = (run[0].0, run[run.len() - 1].0 + 1);
                let mut contents = vec![0; end - start];
                run.iter().for_each(|&(address, byte, _)| contents[address - start] = byte);
                data.active(0, &ConstExpr::i32_const(start as i32), contents);
            }
        }
        data
    }
}

impl Reencode for Writer<'_> {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, reencode::Error> {
        Ok(self.indices[&(index as usize)])
    }

    fn instruction<'a>(&mut self, operator: Operator<'a>) -> Result<Instruction<'a>, reencode::Error> {
        match operator {
            Operator::Call { function_index } if self.module.functions[function_index as usize].panics() => {
                Ok(Instruction::Unreachable)
            }
            other => reencode::utils::instruction(self, other),
        }
    }
}
