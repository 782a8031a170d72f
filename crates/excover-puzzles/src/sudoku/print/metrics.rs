//! How wide text is in Helvetica, and in Arial, which has the same widths.

/// The widths of `A` to `Z` and of `a` to `z` in thousandths of an em, regular and then bold.
#[rustfmt::skip]
const LETTERS: [[u16; 52]; 2] = [
    [
        667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833,
        722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611,
        556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833,
        556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500,
    ],
    [
        722, 722, 722, 722, 667, 611, 778, 722, 278, 556, 722, 611, 833,
        722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611,
        556, 611, 556, 611, 556, 333, 611, 611, 278, 278, 556, 278, 889,
        611, 611, 611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500,
    ],
];

/// The width of text in ems: exact for letters, figures and spaces, and an estimate for the rest.
pub(super) fn width(text: &str, bold: bool) -> f32 {
    let of = |mark: char| match mark {
        'A'..='Z' => LETTERS[usize::from(bold)][mark as usize - 'A' as usize],
        'a'..='z' => LETTERS[usize::from(bold)][mark as usize - 'a' as usize + 26],
        '0'..='9' => 556,
        ' ' | '.' | ',' => 278,
        '\0'..='\u{2e7f}' => 650,
        _ => 1000,
    };
    text.chars().map(|mark| f32::from(of(mark)) / 1000.0).sum()
}
