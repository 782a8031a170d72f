//! Pages of marks as PDF, with the glyphs that they use embedded. Greys are written as such, so that a book without
//! coloured lines needs black ink alone.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use pdf_writer::types::{CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use rustybuzz::ttf_parser::{GlyphId, name_id};
use subsetter::GlyphRemapper;

use super::fonts::{Font, Fonts, SetText};
use super::marks::{LineStyle, PageMark, Point};
use crate::Invalid;

const FONT_NAMES: [Name; 3] = [Name(b"F1"), Name(b"F2"), Name(b"F3")];
const IDENTITY: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The glyphs of a font that are used, numbered anew, and the text of each.
#[derive(Default)]
struct UsedGlyphs {
    numbers: GlyphRemapper,
    texts: BTreeMap<u16, String>,
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6)
}

fn round(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

/// The advance of a glyph in thousandths of an em.
fn advance(font: &Font, glyph: u16) -> f32 {
    f32::from(font.face.glyph_hor_advance(GlyphId(glyph)).unwrap_or(0)) * 1000.0 / font.face.units_per_em() as f32
}

/// The content of one page. Its y runs up.
struct Canvas<'a> {
    content: Content,
    height: f32,
    fonts: &'a Fonts<'a>,
    used: &'a mut [UsedGlyphs; 3],
}

impl Canvas<'_> {
    fn set_color(&mut self, color: u32, is_fill: bool) {
        let [_, red, green, blue] = color.to_be_bytes().map(|part| round(f32::from(part) / 255.0));
        match (red == green && green == blue, is_fill) {
            (true, true) => self.content.set_fill_gray(red),
            (true, false) => self.content.set_stroke_gray(red),
            (false, true) => self.content.set_fill_rgb(red, green, blue),
            (false, false) => self.content.set_stroke_rgb(red, green, blue),
        };
    }

    fn set_pen(&mut self, color: u32, width: f32, style: LineStyle) {
        self.set_color(color, false);
        let (cap, join, dash) = match style {
            LineStyle::Square => (LineCapStyle::ProjectingSquareCap, LineJoinStyle::MiterJoin, None),
            LineStyle::Round => (LineCapStyle::RoundCap, LineJoinStyle::RoundJoin, None),
            LineStyle::Dashed(dash) => (LineCapStyle::ButtCap, LineJoinStyle::RoundJoin, Some(dash)),
        };
        self.content.set_line_width(width).set_line_cap(cap).set_line_join(join).set_dash_pattern(dash, 0.0);
    }

    fn trace_panel(&mut self, (left, top): Point, (width, height): Point, radius: f32) {
        let bottom = self.height - top - height;
        if radius == 0.0 {
            self.content.rect(left, bottom, width, height);
            return;
        }
        // A quarter of a circle is a curve whose control points lie this far from the corner.
        let (near, right, top) = (radius * 0.4477, left + width, bottom + height);
        self.content.move_to(left + radius, bottom).line_to(right - radius, bottom);
        self.content
            .cubic_to(right - near, bottom, right, bottom + near, right, bottom + radius)
            .line_to(right, top - radius);
        self.content.cubic_to(right, top - near, right - near, top, right - radius, top).line_to(left + radius, top);
        self.content.cubic_to(left + near, top, left, top - near, left, top - radius).line_to(left, bottom + radius);
        self.content.cubic_to(left, bottom + near, left + near, bottom, left + radius, bottom).close_path();
    }

    fn trace_line(&mut self, points: &[Point]) {
        for (index, &(x, y)) in points.iter().enumerate() {
            let trace = if index == 0 { Content::move_to } else { Content::line_to };
            trace(&mut self.content, round(x), round(self.height - y));
        }
    }

    fn fill(&mut self, color: u32, outline: Option<(u32, f32)>, style: LineStyle, trace: impl FnOnce(&mut Self)) {
        self.set_color(color, true);
        outline.into_iter().for_each(|(color, width)| self.set_pen(color, width, style));
        trace(self);
        match outline {
            Some(_) => self.content.fill_nonzero_and_stroke(),
            None => self.content.fill_nonzero(),
        };
    }

    fn show(&mut self, set: &SetText, (left, baseline): Point, size: f32) {
        self.content.begin_text();
        for run in set.glyphs.chunk_by(|a, b| a.font == b.font && a.at.1 == b.at.1) {
            let (font, (mut x, y)) = (run[0].font, run[0].at);
            self.content.set_font(FONT_NAMES[font], round(size));
            self.content.set_text_matrix([
                1.0,
                0.0,
                0.0,
                1.0,
                round(left + x * size),
                round(self.height - baseline + y * size),
            ]);
            let mut shown = self.content.show_positioned();
            let mut items = shown.items();
            for glyph in run {
                let number = self.used[font].numbers.remap(glyph.id);
                if !glyph.text.is_empty() {
                    self.used[font].texts.entry(number).or_insert_with(|| glyph.text.clone());
                }
                let back = ((x - glyph.at.0) * 1000.0).round();
                if back != 0.0 {
                    items.adjust(back);
                }
                items.show(Str(&number.to_be_bytes()));
                x += (advance(&self.fonts.all[font], glyph.id) - back) / 1000.0;
            }
        }
        self.content.end_text();
    }

    fn draw(&mut self, mark: &PageMark) -> Result<(), Invalid> {
        match *mark {
            PageMark::Panel { corner, extent, radius, fill, outline } => {
                self.fill(fill, outline, LineStyle::Square, |canvas| canvas.trace_panel(corner, extent, radius));
            }
            PageMark::Polygons { ref polygons, fill, outline } => {
                self.fill(fill, outline, LineStyle::Round, |canvas| {
                    for polygon in polygons {
                        canvas.trace_line(polygon);
                        canvas.content.close_path();
                    }
                })
            }
            PageMark::Lines { ref lines, .. } if lines.is_empty() => {}
            PageMark::Lines { ref lines, width, color, style } => {
                self.set_pen(color, width, style);
                lines.iter().for_each(|line| self.trace_line(line));
                self.content.stroke();
            }
            PageMark::Text { at, ref text, size, face, color, align } => {
                let set = self.fonts.set(text, face)?;
                self.set_color(color, true);
                self.show(&set, (at.0 - align.share() * size * set.width, at.1), size);
            }
        }
        Ok(())
    }
}

/// Writes the used glyphs of a font, as the font with the reference `id`.
fn embed(pdf: &mut Pdf, next: &mut Ref, id: Ref, font: &Font, used: &UsedGlyphs) -> Result<(), Invalid> {
    let subset = subsetter::subset(font.data, 0, &used.numbers)
        .map_err(|error| Invalid(format!("the font can't be embedded: {error}")))?;
    let (face, [glyphs, descriptor, file, texts]) = (&font.face, std::array::from_fn(|_| next.bump()));
    let is_true_type = face.tables().glyf.is_some();
    // The name of a subset starts with six capitals that tell it from other subsets of the font.
    let tag = rustc_hash::FxBuildHasher.hash_one(&subset).to_le_bytes().map(|byte| char::from(b'A' + byte % 26));
    let own_name = face
        .names()
        .into_iter()
        .filter(|name| name.name_id == name_id::POST_SCRIPT_NAME)
        .find_map(|name| name.to_string());
    let name = format!("{}+{}", String::from_iter(&tag[..6]), own_name.as_deref().unwrap_or("Font"));
    let name = Name(name.as_bytes());
    pdf.type0_font(id)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(glyphs)
        .to_unicode(texts);

    let mut cid = pdf.cid_font(glyphs);
    cid.subtype(if is_true_type { CidFontType::Type2 } else { CidFontType::Type0 });
    cid.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
    cid.widths().consecutive(0, used.numbers.remapped_gids().map(|glyph| advance(font, glyph)));
    if is_true_type {
        cid.cid_to_gid_map_predefined(Name(b"Identity"));
    }
    cid.finish();

    let (scaled, bounds) =
        (|units: i16| f32::from(units) * 1000.0 / face.units_per_em() as f32, face.global_bounding_box());
    let mut described = pdf.font_descriptor(descriptor);
    described.name(name).flags(FontFlags::SYMBOLIC).italic_angle(face.italic_angle()).stem_v(80.0);
    described.bbox(Rect::new(scaled(bounds.x_min), scaled(bounds.y_min), scaled(bounds.x_max), scaled(bounds.y_max)));
    described.ascent(scaled(face.ascender())).descent(scaled(face.descender()));
    described.cap_height(scaled(face.capital_height().unwrap_or(face.ascender())));
    described.pair(Name(if is_true_type { b"FontFile2" } else { b"FontFile3" }), file);
    described.finish();

    // Of a font with CFF outlines, a PDF holds just that table.
    let outlines = rustybuzz::ttf_parser::RawFace::parse(&subset, 0)
        .ok()
        .and_then(|raw| raw.table(rustybuzz::ttf_parser::Tag::from_bytes(b"CFF ")));
    let packed = compressed(outlines.filter(|_| !is_true_type).unwrap_or(&subset));
    let mut stream = pdf.stream(file, &packed);
    stream.filter(Filter::FlateDecode);
    match is_true_type {
        true => stream.pair(Name(b"Length1"), subset.len() as i32),
        false => stream.pair(Name(b"Subtype"), Name(b"CIDFontType0C")),
    };
    stream.finish();

    let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
    used.texts.iter().for_each(|(&number, text)| map.pair_with_multiple(number, text.chars()));
    pdf.cmap(texts, &map.finish());
    Ok(())
}

pub(crate) fn render<'a>(
    title: &str,
    (width, height): Point,
    fonts: &'a Fonts<'a>,
    pages: impl Iterator<Item = Result<Vec<PageMark>, Invalid>>,
) -> Result<Vec<u8>, Invalid> {
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, info, resources] = std::array::from_fn(|_| next.bump());
    pdf.catalog(catalog).pages(tree);
    pdf.document_info(info).title(TextStr(title)).producer(TextStr("excover"));
    let (mut kids, mut used) = (Vec::new(), <[UsedGlyphs; 3]>::default());
    for marks in pages {
        let (id, stream, paper) = (next.bump(), next.bump(), Rect::new(0.0, 0.0, width, height));
        pdf.page(id).parent(tree).media_box(paper).trim_box(paper).contents(stream).pair(Name(b"Resources"), resources);
        let mut canvas = Canvas { content: Content::new(), height, fonts, used: &mut used };
        marks?.iter().try_for_each(|mark| canvas.draw(mark))?;
        pdf.stream(stream, &compressed(&canvas.content.finish())).filter(Filter::FlateDecode);
        kids.push(id);
    }
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    let mut embedded = Vec::new();
    for ((font, used), name) in
        fonts.all.iter().zip(&used).zip(FONT_NAMES).filter(|((_, used), _)| used.numbers.num_gids() > 1)
    {
        let id = next.bump();
        embed(&mut pdf, &mut next, id, font, used)?;
        embedded.push((name, id));
    }
    pdf.indirect(resources).dict().insert(Name(b"Font")).dict().pairs(embedded);
    Ok(pdf.finish())
}
