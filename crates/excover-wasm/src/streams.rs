//! WebAssembly sorted into streams of like bytes, which LZMA packs a tenth smaller than the module as it stands.
//!
//! Opcodes repeat in long runs once the operands between them are taken out, and each kind of operand has its own
//! statistics. The file holds the length of each stream as four bytes, and then the streams.
//!
//! One walk over a module serves both directions, so they can't disagree. The loader joins the streams. The tool in
//! `bindgen` includes this file too, to split a module and to check that joining gives it back.

/// The kinds of byte.
#[derive(Clone, Copy)]
pub enum Stream {
    /// Sections other than the code.
    Section,
    /// The number of functions, and the types of their variables.
    Declaration,
    /// With the operands that nearly follow from them.
    Opcode,
    Read,
    Write,
    Offset,
    Integer,
    WideConstant,
    Callee,
    Label,
}

pub const STREAMS: usize = Stream::Label as usize + 1;

/// Moves a module into streams, or out of them. A method returns nothing if its source has ended.
pub trait Mover {
    /// Moves one byte.
    fn byte(&mut self, stream: Stream) -> Option<u8>;

    /// Passes the length that stands before a function. No stream has it, since the function's last `end` implies it.
    fn begin_function(&mut self) -> Option<()>;

    fn end_function(&mut self) {}

    fn bytes(&mut self, stream: Stream, count: usize) -> Option<()> {
        for _ in 0..count {
            self.byte(stream)?;
        }
        Some(())
    }

    /// Moves a number in the LEB128 form. The value is right for those of up to 32 bits without a sign.
    fn number(&mut self, stream: Stream) -> Option<usize> {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = self.byte(stream)?;
            value |= usize::from(byte & 0x7f).wrapping_shl(shift);
            if byte < 0x80 {
                return Some(value);
            }
            shift += 7;
        }
    }

    fn numbers(&mut self, stream: Stream, count: usize) -> Option<()> {
        for _ in 0..count {
            self.number(stream)?;
        }
        Some(())
    }
}

/// Moves a whole module.
pub fn walk(mover: &mut impl Mover) -> Option<()> {
    const HEADER_BYTES: usize = 8;
    const CODE_SECTION: u8 = 10;
    mover.bytes(Stream::Section, HEADER_BYTES)?;
    while let Some(section) = mover.byte(Stream::Section) {
        let length = mover.number(Stream::Section)?;
        if section != CODE_SECTION {
            mover.bytes(Stream::Section, length)?;
            continue;
        }
        for _ in 0..mover.number(Stream::Declaration)? {
            function(mover)?;
        }
    }
    Some(())
}

fn function(mover: &mut impl Mover) -> Option<()> {
    mover.begin_function()?;
    for _ in 0..mover.number(Stream::Declaration)? {
        mover.numbers(Stream::Declaration, 2)?;
    }
    let mut depth = 1;
    while depth > 0 {
        let opcode = mover.byte(Stream::Opcode)?;
        match opcode {
            // block, loop and if
            0x02..=0x04 => depth += 1,
            // end
            0x0b => depth -= 1,
            _ => {}
        }
        operands(mover, opcode)?;
    }
    mover.end_function();
    Some(())
}

fn operands(mover: &mut impl Mover, opcode: u8) -> Option<()> {
    match opcode {
        // The type of a block, or the index of a global variable, a table or a memory.
        0x02..=0x04 | 0x23..=0x26 | 0x3f | 0x40 | 0xd0 => mover.numbers(Stream::Opcode, 1),
        // br and br_if
        0x0c | 0x0d => mover.numbers(Stream::Label, 1),
        // br_table
        0x0e => {
            let targets = mover.number(Stream::Label)?;
            mover.numbers(Stream::Label, targets + 1)
        }
        // call and ref.func
        0x10 | 0xd2 => mover.numbers(Stream::Callee, 1),
        // call_indirect, and select with a type
        0x11 | 0x1c => mover.numbers(Stream::Opcode, 2),
        // local.get
        0x20 => mover.numbers(Stream::Read, 1),
        // local.set and local.tee
        0x21 | 0x22 => mover.numbers(Stream::Write, 1),
        0x28..=0x3e => memory_access(mover),
        // The constants i32, i64, f32 and f64.
        0x41 => mover.numbers(Stream::Integer, 1),
        0x42 => mover.numbers(Stream::WideConstant, 1),
        0x43 => mover.bytes(Stream::WideConstant, 4),
        0x44 => mover.bytes(Stream::WideConstant, 8),
        // Conversions, and work on a whole memory or table. To copy or to initialise takes two indices.
        0xfc => match mover.number(Stream::Opcode)? {
            0..=7 => Some(()),
            8 | 10 | 12 | 14 => mover.numbers(Stream::Opcode, 2),
            _ => mover.numbers(Stream::Opcode, 1),
        },
        0xfd => vector_operands(mover),
        _ => Some(()),
    }
}

/// The alignment and the offset of a load or a store.
fn memory_access(mover: &mut impl Mover) -> Option<()> {
    mover.number(Stream::Opcode)?;
    mover.numbers(Stream::Offset, 1)
}

fn vector_operands(mover: &mut impl Mover) -> Option<()> {
    match mover.number(Stream::Opcode)? {
        0..=11 | 92 | 93 => memory_access(mover),
        // v128.const and shuffle
        12 | 13 => mover.bytes(Stream::WideConstant, 16),
        // The number of a lane.
        21..=34 => mover.bytes(Stream::Opcode, 1),
        // Loading or storing one lane.
        84..=91 => {
            memory_access(mover)?;
            mover.bytes(Stream::Opcode, 1)
        }
        _ => Some(()),
    }
}

struct Joiner<'a> {
    streams: [&'a [u8]; STREAMS],
    module: Vec<u8>,
    function_start: usize,
}

impl Mover for Joiner<'_> {
    fn byte(&mut self, stream: Stream) -> Option<u8> {
        let &byte = self.streams[stream as usize].split_off_first()?;
        self.module.push(byte);
        Some(byte)
    }

    fn begin_function(&mut self) -> Option<()> {
        self.function_start = self.module.len();
        Some(())
    }

    fn end_function(&mut self) {
        let (mut length, mut place) = (self.module.len() - self.function_start, self.function_start);
        while length >= 0x80 {
            self.module.insert(place, length as u8 | 0x80);
            length >>= 7;
            place += 1;
        }
        self.module.insert(place, length as u8);
    }
}

/// The module whose streams a file holds, or nothing if the file is damaged.
pub fn join(file: &[u8]) -> Option<Vec<u8>> {
    let (lengths, mut rest) = file.split_at_checked(4 * STREAMS)?;
    let mut joiner = Joiner { streams: [&[]; STREAMS], module: Vec::with_capacity(file.len()), function_start: 0 };
    for (stream, &length) in joiner.streams.iter_mut().zip(lengths.as_chunks().0) {
        *stream = rest.split_off(..u32::from_le_bytes(length) as usize)?;
    }
    walk(&mut joiner)?;
    Some(joiner.module)
}
