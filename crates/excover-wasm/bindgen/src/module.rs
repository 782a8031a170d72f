//! A module's sections, in the forms that the other steps look things up in.

use std::ops::Range;

use wasmparser::{
    ConstExpr, DataKind, ElementItems, ElementKind, Export, FunctionBody, Global, Import, KnownCustom, Linking,
    MemoryType, Name, Operator, Parser, Payload, RelocationEntry, SymbolInfo, TableType, TypeRef, TypeSectionReader,
};

use crate::{Outcome, parts};

/// How the names of the functions begin that panic. On wasm32 a panic shows nothing and traps, so a call to one can be
/// a trap at once. That saves the code that prepares the message, and checks of bounds stay as they are.
const PANICS: [&str; 9] = [
    "core::panicking::",
    "core::option::unwrap_failed",
    "core::option::expect_failed",
    "core::result::unwrap_failed",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
    "core::cell::panic_already",
    "alloc::raw_vec::handle_error",
    "alloc::alloc::handle_alloc_error",
];

#[derive(Default)]
pub struct Function<'a> {
    pub name: String,
    pub signature: u32,
    /// An imported function has none.
    pub body: Option<FunctionBody<'a>>,
}

impl Function<'_> {
    pub fn panics(&self) -> bool {
        PANICS.iter().any(|start| self.name.starts_with(start))
    }

    /// Whether a call to it needs it to be loaded with the caller.
    pub fn follows_callers(&self) -> bool {
        !self.panics() && parts::of_function(&self.name).is_none()
    }
}

/// What the memory starts with.
pub struct Segment {
    pub address: usize,
    /// Where its bytes are in the file.
    pub bytes: Range<usize>,
}

#[derive(Default)]
pub struct Module<'a> {
    pub file: &'a [u8],
    pub types: Option<TypeSectionReader<'a>>,
    /// These are all functions.
    pub imports: Vec<Import<'a>>,
    pub functions: Vec<Function<'a>>,
    pub tables: Vec<TableType>,
    pub memories: Vec<MemoryType>,
    pub globals: Vec<Global<'a>>,
    pub exports: Vec<Export<'a>>,
    /// The filled slots of the first table, each with its function. A pointer to a function is the number of its slot.
    pub slots: Vec<(usize, usize)>,
    pub segments: Vec<Segment>,
    pub symbols: Vec<SymbolInfo<'a>>,
    /// The relocations of code and data, each with its place in the file.
    pub relocations: Vec<(usize, RelocationEntry)>,
}

fn constant(expression: &ConstExpr) -> Outcome<usize> {
    match expression.get_operators_reader().read()? {
        Operator::I32Const { value } => Ok(value as usize),
        _ => Err("a segment's offset is no constant".into()),
    }
}

impl<'a> Module<'a> {
    pub fn read(file: &'a [u8]) -> Outcome<Self> {
        let mut module = Self { file, ..Self::default() };
        let (mut section_starts, mut bodies) = (Vec::new(), 0);
        for payload in Parser::new(0).parse_all(file) {
            let payload = payload?;
            section_starts.extend(payload.as_section().map(|(_, range)| range.start));
            match payload {
                Payload::TypeSection(section) => module.types = Some(section),
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        let import = import?;
                        let TypeRef::Func(signature) = import.ty else { return Err("an import is no function".into()) };
                        module.functions.push(Function { signature, ..Function::default() });
                        module.imports.push(import);
                    }
                }
                Payload::FunctionSection(section) => {
                    for signature in section {
                        module.functions.push(Function { signature: signature?, ..Function::default() });
                    }
                }
                Payload::TableSection(section) => {
                    for table in section {
                        module.tables.push(table?.ty);
                    }
                }
                Payload::MemorySection(section) => module.memories = section.into_iter().collect::<Result<_, _>>()?,
                Payload::GlobalSection(section) => module.globals = section.into_iter().collect::<Result<_, _>>()?,
                Payload::ExportSection(section) => module.exports = section.into_iter().collect::<Result<_, _>>()?,
                Payload::ElementSection(section) => {
                    for element in section {
                        let element = element?;
                        let (ElementKind::Active { offset_expr, .. }, ElementItems::Functions(functions)) =
                            (element.kind, element.items)
                        else {
                            return Err("an element segment is no plain list of functions".into());
                        };
                        for (slot, function) in (constant(&offset_expr)?..).zip(functions) {
                            module.slots.push((slot, function? as usize));
                        }
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    module.functions[module.imports.len() + bodies].body = Some(body);
                    bodies += 1;
                }
                Payload::DataSection(section) => {
                    for data in section {
                        let data = data?;
                        let DataKind::Active { offset_expr, .. } = data.kind else {
                            return Err("a data segment has no address".into());
                        };
                        let bytes = data.range.end - data.data.len()..data.range.end;
                        module.segments.push(Segment { address: constant(&offset_expr)?, bytes });
                    }
                }
                Payload::StartSection { .. } => return Err("a module with a start function can't be split".into()),
                Payload::CustomSection(section) => module.read_custom(section.as_known(), &section_starts)?,
                _ => {}
            }
        }
        Ok(module)
    }

    fn read_custom(&mut self, section: KnownCustom<'a>, section_starts: &[usize]) -> Outcome {
        match section {
            KnownCustom::Name(subsections) => {
                for subsection in subsections {
                    let Name::Function(names) = subsection? else { continue };
                    for naming in names {
                        let naming = naming?;
                        let name = rustc_demangle::demangle(naming.name);
                        self.functions[naming.index as usize].name = format!("{name:#}");
                    }
                }
            }
            KnownCustom::Linking(linking) => {
                for subsection in linking.subsections() {
                    let Linking::SymbolTable(symbols) = subsection? else { continue };
                    self.symbols = symbols.into_iter().collect::<Result<_, _>>()?;
                }
            }
            KnownCustom::Reloc(relocations) => {
                let start = section_starts[relocations.section_index() as usize];
                for entry in relocations.entries() {
                    let entry = entry?;
                    self.relocations.push((start + entry.offset as usize, entry));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The functions that are called from outside the parts that follow calls, each with its part.
    pub fn entry_points(&self) -> Vec<(usize, parts::PartId)> {
        let exported = self.exports.iter().filter(|export| export.kind == wasmparser::ExternalKind::Func);
        let placed = self.functions.iter().enumerate();
        let placed = placed.filter_map(|(index, function)| Some((index, parts::of_function(&function.name)?)));
        exported.map(|export| (export.index as usize, parts::of_export(export.name))).chain(placed).collect()
    }
}
