//! Sizes of paper, and lengths as printers write them.

use std::str::FromStr;

use crate::Invalid;

/// The points in each unit of length.
const UNITS: [(&str, f32); 6] =
    [("mm", 72.0 / 25.4), ("cm", 72.0 / 2.54), ("inch", 72.0), ("in", 72.0), ("\"", 72.0), ("pt", 1.0)];

/// A size of paper, in points of 1/72 inch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paper {
    /// The width.
    pub width: f32,
    /// The height.
    pub height: f32,
}

impl Paper {
    /// 210 by 297 mm.
    pub const A4: Self = Self { width: 595.28, height: 841.89 };
    /// 148 by 210 mm.
    pub const A5: Self = Self { width: 419.53, height: 595.28 };
    /// 8.5 by 11 inches.
    pub const LETTER: Self = Self { width: 612.0, height: 792.0 };
    /// 6 by 9 inches, the commonest size of a paperback that is printed on demand.
    pub const TRADE: Self = Self { width: 432.0, height: 648.0 };

    /// Refuses paper that is too small to print on, or that PDF readers would not take.
    pub fn check(self) -> Result<(), Invalid> {
        let fits = [self.width, self.height].iter().all(|side| (216.0..=14_400.0).contains(side));
        if fits { Ok(()) } else { Err(Invalid("the sides of the paper must be from 3 to 200 inches".into())) }
    }
}

impl Default for Paper {
    fn default() -> Self {
        Self::A4
    }
}

impl FromStr for Paper {
    type Err = Invalid;

    /// Reads `a4`, `a5`, `letter` or `6x9`, or a width and a height with their unit, such as `8x10in` or `170x240mm`.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        let plain = text.to_lowercase().replace(' ', "");
        let custom = || {
            let (width, height) = plain.split_once(['x', '×'])?;
            let (unit, _) = UNITS.iter().find(|(unit, _)| height.ends_with(unit))?;
            let width = parse_length(width).or_else(|_| parse_length(&format!("{width}{unit}")));
            Some(Self { width: width.ok()?, height: parse_length(height).ok()? })
        };
        match &plain[..] {
            "a4" => Ok(Self::A4),
            "a5" => Ok(Self::A5),
            "letter" => Ok(Self::LETTER),
            "6x9" => Ok(Self::TRADE),
            _ => custom().ok_or_else(|| {
                Invalid(format!(
                    "`{text}` is no paper: choose a4, a5, letter or 6x9, or give a size such as 8x10in or 170x240mm"
                ))
            }),
        }
    }
}

/// Reads a length such as `10mm`, `1.5cm`, `0.375in` or `18pt`, and gives it in points.
pub fn parse_length(text: &str) -> Result<f32, Invalid> {
    let plain = text.to_lowercase().replace(' ', "").replace(',', ".");
    let length = UNITS.iter().find_map(|(unit, points)| Some(plain.strip_suffix(unit)?.parse::<f32>().ok()? * points));
    let length = length.or((plain == "0").then_some(0.0)).filter(|length| length.is_finite() && *length >= 0.0);
    length.ok_or_else(|| Invalid(format!("`{text}` is no length: give a number and a unit, such as 10mm or 0.375in")))
}
