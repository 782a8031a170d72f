//! Unpacking the Base64 form of lz-string.
//!
//! The library that packs has no limit on what it unpacks, and a link of 100 kB can stand for gigabytes.

use crate::sudoku::Variant;

const DAMAGED: &str = "the link is damaged, perhaps cut short";

/// The text that was packed, of at most [`Variant::MAX_BYTES`] characters. The forms of Base64 for links are read too.
pub(in crate::sudoku) fn unpack(packed: &str) -> Result<String, String> {
    let sextet = |mark: u8| match mark {
        b'A'..=b'Z' => Some(mark - b'A'),
        b'a'..=b'z' => Some(mark - b'a' + 26),
        b'0'..=b'9' => Some(mark - b'0' + 52),
        b'+' | b' ' => Some(62),
        b'/' | b'-' => Some(63),
        _ => None,
    };
    let mut bits =
        packed.bytes().map_while(sextet).flat_map(|sextet| (0..6).rev().map(move |bit| usize::from(sextet >> bit & 1)));
    let mut read = |width: u32| (0..width).try_fold(0, |number, bit| Some(number | bits.next()? << bit)).ok_or(DAMAGED);

    // Codes 0 and 1 come before a new character of 8 or 16 bits, and 2 is the end. Each further code is a phrase: a span
    // of the text so far.
    let (mut text, mut phrases) = (Vec::<u16>::new(), vec![0..0; 3]);
    loop {
        let start = text.len();
        // The packer has made one phrase that can be completed only with the next character.
        let code = read(if start == 0 { 2 } else { (phrases.len() - 1).ilog2() + 1 })?;
        match code {
            0 | 1 => {
                text.push(read(8 << code)? as u16);
                phrases.insert(phrases.len() - usize::from(start > 0), start..start + 1);
            }
            2 => return Ok(String::from_utf16_lossy(&text)),
            _ => phrases.get(code).ok_or(DAMAGED)?.clone().for_each(|place| text.push(text[place])),
        }
        if text.len() as u64 > Variant::MAX_BYTES {
            return Err(format!("the link holds more than {} MB", Variant::MAX_BYTES >> 20));
        }
        phrases.push(start..text.len() + 1);
    }
}
