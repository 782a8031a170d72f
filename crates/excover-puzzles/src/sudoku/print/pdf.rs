//! Pages of marks as PDF, set in Helvetica, which every reader and printer has.

use encoding_rs::WINDOWS_1252;
use pdf_writer::types::LineCapStyle;
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::marks::{Align, PageMark, Point};
use super::metrics;
use crate::sudoku::Error;

const FONTS: [Name; 2] = [Name(b"Helvetica"), Name(b"Helvetica-Bold")];

fn content(height: f32, marks: &[PageMark]) -> Result<Vec<u8>, Error> {
    let mut page = Content::new();
    let round = |value: f32| (value * 100.0).round() / 100.0;
    for mark in marks {
        match mark {
            PageMark::Shade { corner, extent, grey } => {
                page.set_fill_gray(*grey)
                    .rect(corner.0, height - corner.1 - extent.1, extent.0, extent.1)
                    .fill_nonzero();
            }
            PageMark::Strokes { segments, width, grey, dash } => {
                let cap = if *dash > 0.0 { LineCapStyle::ButtCap } else { LineCapStyle::ProjectingSquareCap };
                page.set_stroke_gray(*grey).set_line_width(*width).set_line_cap(cap);
                page.set_dash_pattern((*dash > 0.0).then_some(*dash), 0.0);
                for [from, to] in segments {
                    page.move_to(round(from.0), round(height - from.1)).line_to(round(to.0), round(height - to.1));
                }
                page.stroke();
            }
            PageMark::Text { at, text, size, bold, grey, align } => {
                let lacks = |mark: &char| mark.is_control() || WINDOWS_1252.encode(mark.encode_utf8(&mut [0; 4])).2;
                if let Some(mark) = text.chars().find(lacks) {
                    let mark = mark.escape_debug();
                    return Err(Error::Request(format!("the PDF's font has no `{mark}`; SVG takes any script")));
                }
                let share = match align {
                    Align::Left => 0.0,
                    Align::Center => 0.5,
                    Align::Right => 1.0,
                };
                let x = at.0 - share * size * metrics::width(text, *bold);
                page.set_fill_gray(*grey).begin_text().set_font(FONTS[usize::from(*bold)], round(*size));
                page.next_line(round(x), round(height - at.1)).show(Str(&WINDOWS_1252.encode(text).0)).end_text();
            }
        }
    }
    Ok(miniz_oxide::deflate::compress_to_vec_zlib(&page.finish(), 6))
}

pub(super) fn render(
    title: &str,
    (width, height): Point,
    pages: impl Iterator<Item = Vec<PageMark>>,
) -> Result<Vec<u8>, Error> {
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, info, regular, bold] = std::array::from_fn(|_| next.bump());
    pdf.catalog(catalog).pages(tree);
    pdf.document_info(info).title(TextStr(title)).producer(TextStr("excover"));
    for (id, name) in [regular, bold].into_iter().zip(FONTS) {
        pdf.type1_font(id).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    let mut kids = Vec::new();
    for marks in pages {
        let (id, stream) = (next.bump(), next.bump());
        let mut page = pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(stream);
        page.resources().fonts().pair(FONTS[0], regular).pair(FONTS[1], bold);
        page.finish();
        pdf.stream(stream, &content(height, &marks)?).filter(pdf_writer::Filter::FlateDecode);
        kids.push(id);
    }
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    Ok(pdf.finish())
}
