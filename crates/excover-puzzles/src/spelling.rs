//! Names that look the same but are written with other characters. A file that was pasted together has such names, and
//! to tell them apart would give an answer that nobody can understand.

use std::borrow::Cow;

/// The name with its accents composed, full-width letters as ordinary ones, and spaces for no-break spaces and the
/// like. Without the feature `accents`, the accents stay as they are.
pub fn as_seen(name: &str) -> Cow<'_, str> {
    /// From `！` to `～`, these are the ASCII characters in order.
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let plain = |character| match character {
        '！'..='～' => char::from((character as u32 - FULL_WIDTH_OFFSET) as u8),
        _ if character.is_whitespace() && !character.is_ascii() => ' ',
        _ => character,
    };
    if name.is_ascii() {
        return name.into();
    }
    let characters = name.chars().map(plain);
    #[cfg(feature = "accents")]
    let characters = unicode_normalization::UnicodeNormalization::nfc(characters);
    characters.collect()
}
