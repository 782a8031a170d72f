//! Which part needs each byte of the data and each slot of the function table.
//!
//! Calls can be read from the code, but an address is just a number there. So this step follows the linker's
//! relocations, before `wasm-bindgen` rewrites the code. Addresses and slots stay the same through that.

use std::collections::HashMap;
use std::ops::Range;

use wasmparser::{RelocationType, SymbolInfo};

use crate::Outcome;
use crate::module::Module;
use crate::parts::{self, LOADER, PartId};

/// The parts of what is reached through pointers. What has no entry is never used.
pub struct Owners {
    pub slots: HashMap<usize, PartId>,
    /// By address.
    pub bytes: HashMap<usize, PartId>,
}

/// A constant or a static variable.
struct Datum {
    symbol: usize,
    address: usize,
    /// Where its bytes are in the file.
    bytes: Range<usize>,
}

/// The data that do not start as zeros, in the order of the file. Texts may overlap.
fn data_of(module: &Module) -> Vec<Datum> {
    let datum = |(symbol, info): (usize, &SymbolInfo)| {
        let SymbolInfo::Data { symbol: Some(place), .. } = info else { return None };
        let (segment, offset) = (module.segments.get(place.index as usize)?, place.offset as usize);
        let start = segment.bytes.start + offset;
        let bytes = start..start + place.size as usize;
        let is_inside = !bytes.is_empty() && bytes.end <= segment.bytes.end;
        is_inside.then_some(Datum { symbol, address: segment.address + offset, bytes })
    };
    let mut data: Vec<_> = module.symbols.iter().enumerate().filter_map(datum).collect();
    data.sort_by_key(|datum| (datum.bytes.start, datum.bytes.end));
    data
}

/// Whether the datum is a `core::panic::Location`: the name of a source file, its length, a line and a column.
fn is_location(module: &Module, datum: &Datum) -> bool {
    let ([name, length, _, _], []) = module.file[datum.bytes.clone()].as_chunks() else { return false };
    let end = u32::from_le_bytes(*name) as usize + u32::from_le_bytes(*length) as usize;
    module.segments.iter().any(|segment| {
        let name_with_zero =
            end.checked_sub(segment.address).and_then(|end| module.file[segment.bytes.clone()].get(..=end));
        name_with_zero.is_some_and(|bytes| bytes.ends_with(b".rs\0"))
    })
}

/// Returns the module with null for the places of panics in the source, which nothing shows, and the owners of the rest.
pub fn follow(file: &[u8]) -> Outcome<(Vec<u8>, Owners)> {
    let module = Module::read(file)?;
    if module.relocations.is_empty() {
        return Err("the module must be linked with --emit-relocs".into());
    }
    // The graph has a node for each function, then one for a pointer to each function, and then one for each symbol.
    let functions = module.functions.len();
    let (pointer_node, symbol_node) = (|function| functions + function, |symbol| 2 * functions + symbol);
    let mut edges = vec![Vec::new(); symbol_node(module.symbols.len())];
    (0..functions).for_each(|function| edges[pointer_node(function)].push(function));

    let data = data_of(&module);
    let mut locations = vec![false; module.symbols.len()];
    data.iter().for_each(|datum| locations[datum.symbol] = is_location(&module, datum));
    let bodies = module.functions.iter().enumerate();
    let bodies = bodies.filter_map(|(index, function)| Some((function.body.as_ref()?.range(), index)));
    let users = bodies.chain(data.iter().map(|datum| (datum.bytes.clone(), symbol_node(datum.symbol))));

    let mut relocations = module.relocations.clone();
    relocations.sort_by_key(|&(place, _)| place);
    let mut patched = file.to_vec();
    for (bytes, user) in users {
        let first = relocations.partition_point(|&(place, _)| place < bytes.start);
        for &(place, entry) in relocations[first..].iter().take_while(|&&(place, _)| place < bytes.end) {
            use RelocationType::*;
            let symbol = entry.index as usize;
            match (entry.ty, module.symbols.get(symbol)) {
                (FunctionIndexLeb, Some(&SymbolInfo::Func { index, .. })) => {
                    let callee = index as usize;
                    edges[user].extend(module.functions[callee].follows_callers().then_some(callee));
                }
                (TableIndexSleb | TableIndexI32, Some(&SymbolInfo::Func { index, .. })) => {
                    edges[user].push(pointer_node(index as usize));
                }
                // This is zero, padded to the five bytes that the linker leaves for an address.
                (MemoryAddrSleb, _) if locations[symbol] => {
                    patched[place..][..5].copy_from_slice(b"\x80\x80\x80\x80\0")
                }
                (MemoryAddrLeb | MemoryAddrSleb | MemoryAddrI32, _) => edges[user].push(symbol_node(symbol)),
                (TypeIndexLeb | GlobalIndexLeb | TableNumberLeb, _) => {}
                (other, _) => return Err(format!("a relocation of the kind {other:?} can't be followed").into()),
            }
        }
    }

    let owners = parts::assign(&edges, module.entry_points());
    let slots = module.slots.iter().filter_map(|&(slot, function)| Some((slot, owners[pointer_node(function)]?)));
    let mut bytes = HashMap::new();
    for datum in &data {
        let Some(part) = owners[symbol_node(datum.symbol)] else { continue };
        for address in datum.address..datum.address + datum.bytes.len() {
            // The end that two texts of different parts share goes to the loader.
            bytes
                .entry(address)
                .and_modify(|owner| *owner = if *owner == part { part } else { LOADER })
                .or_insert(part);
        }
    }
    Ok((patched, Owners { slots: slots.collect(), bytes }))
}
