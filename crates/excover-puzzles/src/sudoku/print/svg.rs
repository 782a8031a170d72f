//! Marks as SVG.

use std::fmt::Write;

use super::marks::{Align, PageMark, Point};
use crate::draw::escape;

fn color(grey: f32) -> String {
    format!("#{0:02x}{0:02x}{0:02x}", (grey * 255.0).round() as u8)
}

pub(super) fn render((width, height): Point, marks: &[PageMark]) -> String {
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}pt\" height=\"{height:.0}pt\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n"
    );
    for mark in marks {
        // Writing to a string can't fail.
        let _ = match mark {
            PageMark::Shade { corner: (x, y), extent: (width, height), grey } => {
                let fill = color(*grey);
                writeln!(svg, r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" fill="{fill}"/>"#)
            }
            PageMark::Strokes { segments, width, grey, dash } => {
                let path: String =
                    segments.iter().map(|[a, b]| format!("M{:.2} {:.2}L{:.2} {:.2}", a.0, a.1, b.0, b.1)).collect();
                let style = if *dash > 0.0 {
                    format!(r#"stroke-dasharray="{dash:.2}""#)
                } else {
                    r#"stroke-linecap="square""#.into()
                };
                let stroke = color(*grey);
                writeln!(svg, r#"<path d="{path}" fill="none" stroke="{stroke}" stroke-width="{width:.2}" {style}/>"#)
            }
            PageMark::Text { at: (x, y), text, size, bold, grey, align } => {
                let anchor = match align {
                    Align::Left => "start",
                    Align::Center => "middle",
                    Align::Right => "end",
                };
                let (weight, fill, text) = (if *bold { "bold" } else { "normal" }, color(*grey), escape(text));
                let style =
                    format!(r#"font-size="{size:.2}" font-weight="{weight}" text-anchor="{anchor}" fill="{fill}""#);
                writeln!(svg, r#"<text x="{x:.2}" y="{y:.2}" {style}>{text}</text>"#)
            }
        };
    }
    svg + "</svg>\n"
}
