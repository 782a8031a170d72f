//! The fonts of a PDF, and text as their glyphs. The built-in font is DejaVu Sans Condensed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use rustybuzz::ttf_parser::Permissions;
use rustybuzz::{Direction, UnicodeBuffer};
use unicode_bidi::ParagraphBidiInfo;

use super::marks::Face;
use crate::Invalid;

/// The indices of the fonts.
const REGULAR: usize = 0;
const BOLD: usize = 1;
const GIVEN: usize = 2;

pub(crate) struct Font<'a> {
    pub data: &'a [u8],
    pub face: rustybuzz::Face<'a>,
}

/// A glyph in its place. Lengths are in ems, and y runs up.
pub(crate) struct Glyph {
    pub font: usize,
    pub id: u16,
    pub at: (f32, f32),
    /// The characters that it stands for. Where several glyphs stand for the same, only the first has them.
    pub text: String,
}

/// A text as glyphs from left to right.
#[derive(Default)]
pub(crate) struct SetText {
    pub glyphs: Vec<Glyph>,
    pub width: f32,
}

pub(crate) struct Fonts<'a> {
    pub all: Vec<Font<'a>>,
    /// The texts that were set. A book has the same digits and rules on every page.
    known: RefCell<[HashMap<String, Rc<SetText>>; 3]>,
}

impl<'a> Fonts<'a> {
    /// The built-in fonts, and one that is given. Of a collection, the first font is taken.
    pub fn new(given: Option<&'a [u8]>) -> Result<Self, Invalid> {
        let refuse = |why: &str| Invalid(format!("the font {why}"));
        let open = |data: &'a [u8]| {
            let face = rustybuzz::Face::from_slice(data, 0).ok_or_else(|| refuse("is no TrueType or OpenType file"))?;
            if face.tables().glyf.is_none() && face.tables().cff.is_none() {
                return Err(refuse("has no TrueType or CFF outlines, which a PDF needs"));
            }
            if face.permissions() == Some(Permissions::Restricted) {
                return Err(refuse("says that it may not be embedded"));
            }
            Ok(Font { data, face })
        };
        let files = [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()].into_iter().chain(given);
        Ok(Self { all: files.map(open).collect::<Result<_, _>>()?, known: RefCell::default() })
    }

    /// The width of a text in ems, or 0 if it can't be set.
    pub fn width(&self, text: &str, face: Face) -> f32 {
        self.set(text, face).map_or(0.0, |set| set.width)
    }

    pub fn set(&self, text: &str, face: Face) -> Result<Rc<SetText>, Invalid> {
        if let Some(set) = self.known.borrow()[face as usize].get(text) {
            return Ok(set.clone());
        }
        let preferred = match face {
            Face::Regular => [REGULAR, GIVEN],
            Face::Bold => [BOLD, GIVEN],
            Face::Heading => [GIVEN, BOLD],
        };
        let (mut set, directions) = (SetText::default(), ParagraphBidiInfo::new(text, None));
        let (levels, runs) = if text.is_empty() { Default::default() } else { directions.visual_runs(0..text.len()) };
        for run in runs {
            let (is_backwards, mut parts) = (levels[run.start].is_rtl(), self.split_by_font(text, run, preferred)?);
            if is_backwards {
                parts.reverse();
            }
            parts.into_iter().for_each(|(font, part)| self.shape(font, &text[part], is_backwards, &mut set));
        }
        Ok(self.known.borrow_mut()[face as usize].entry(text.into()).or_insert(set.into()).clone())
    }

    /// The parts of a run of text, each with the first of the `preferred` fonts that has its characters.
    fn split_by_font(
        &self,
        text: &str,
        run: Range<usize>,
        preferred: [usize; 2],
    ) -> Result<Vec<(usize, Range<usize>)>, Invalid> {
        let mut parts: Vec<(usize, Range<usize>)> = Vec::new();
        for (start, mark) in text[run.clone()].char_indices().map(|(at, mark)| (run.start + at, mark)) {
            let has = |&font: &usize| {
                !mark.is_control() && self.all.get(font).is_some_and(|font| font.face.glyph_index(mark).is_some())
            };
            let font = preferred.into_iter().find(has).ok_or_else(|| {
                Invalid(format!("the PDF's font has no `{}`: give a font file that has", mark.escape_debug()))
            })?;
            match parts.last_mut() {
                Some((last, part)) if *last == font => part.end = start + mark.len_utf8(),
                _ => parts.push((font, start..start + mark.len_utf8())),
            }
        }
        Ok(parts)
    }

    /// Adds the glyphs of a text that has one font and one direction.
    fn shape(&self, font: usize, text: &str, is_backwards: bool, set: &mut SetText) {
        let (face, mut buffer) = (&self.all[font].face, UnicodeBuffer::new());
        buffer.push_str(text);
        buffer.set_direction(if is_backwards { Direction::RightToLeft } else { Direction::LeftToRight });
        let shaped = rustybuzz::shape(face, &[], buffer);
        let ems = |units: i32| units as f32 / face.units_per_em() as f32;
        let mut starts: Vec<_> =
            shaped.glyph_infos().iter().map(|info| info.cluster as usize).chain([text.len()]).collect();
        starts.sort_unstable();
        let mut last_start = None;
        for (info, position) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let start = info.cluster as usize;
            let end = if last_start.replace(start) == Some(start) {
                start
            } else {
                starts[starts.partition_point(|&other| other <= start)]
            };
            let at = (set.width + ems(position.x_offset), ems(position.y_offset));
            set.glyphs.push(Glyph { font, id: info.glyph_id as u16, at, text: text[start..end].into() });
            set.width += ems(position.x_advance);
        }
    }
}
