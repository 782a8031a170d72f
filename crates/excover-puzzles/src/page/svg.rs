//! Marks as SVG.

use std::fmt::Write;

use super::marks::{Align, Face, LineStyle, PageMark, Point};
use crate::draw::escape;

/// A picture of some marks, on white if it `has_paper`.
pub(crate) fn render((width, height): Point, has_paper: bool, marks: &[PageMark]) -> String {
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}pt\" height=\"{height:.0}pt\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n"
    );
    if has_paper {
        svg += "<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n";
    }
    write_marks(&mut svg, marks);
    svg + "</svg>\n"
}

/// The data of a path along some lines, each of which ends with `close`.
pub(crate) fn path(lines: &[Vec<Point>], close: &str) -> String {
    let mut path = String::new();
    for line in lines {
        for (index, &(x, y)) in line.iter().enumerate() {
            let [x, y] = [x, y].map(|coordinate| (f64::from(coordinate) * 100.0).round() / 100.0);
            let _ = write!(path, "{}{x} {y}", if index == 0 { 'M' } else { 'L' });
        }
        path += close;
    }
    path
}

fn stroke(outline: Option<(u32, f32)>) -> String {
    outline.map(|(color, width)| format!(r##" stroke="#{color:06x}" stroke-width="{width:.2}""##)).unwrap_or_default()
}

/// Adds an element for each mark.
pub(crate) fn write_marks(svg: &mut String, marks: &[PageMark]) {
    for mark in marks {
        // Writing to a string can't fail.
        let _ = match mark {
            PageMark::Panel { corner: (x, y), extent: (width, height), radius, fill, outline } => {
                let place =
                    format!(r#"x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" rx="{radius:.2}""#);
                writeln!(svg, r##"<rect {place} fill="#{fill:06x}"{}/>"##, stroke(*outline))
            }
            PageMark::Polygons { polygons, fill, outline } => {
                let (path, stroke) = (path(polygons, "Z"), stroke(*outline));
                writeln!(svg, r##"<path d="{path}" fill="#{fill:06x}"{stroke} stroke-linejoin="round"/>"##)
            }
            PageMark::Lines { lines, width, color, style } => {
                let path = path(lines, "");
                let style = match style {
                    LineStyle::Square => r#"stroke-linecap="square""#.into(),
                    LineStyle::Round => r#"stroke-linecap="round" stroke-linejoin="round""#.into(),
                    LineStyle::Dashed(dash) => format!(r#"stroke-dasharray="{dash:.2}" stroke-linejoin="round""#),
                };
                writeln!(
                    svg,
                    r##"<path d="{path}" fill="none" stroke="#{color:06x}" stroke-width="{width:.2}" {style}/>"##
                )
            }
            PageMark::Text { at: (x, y), text, size, face, color, align } => {
                let anchor = match align {
                    Align::Left => "start",
                    Align::Center => "middle",
                    Align::Right => "end",
                };
                let (weight, text) = (if *face == Face::Regular { "normal" } else { "bold" }, escape(text));
                let style = format!(
                    r##"font-size="{size:.2}" font-weight="{weight}" text-anchor="{anchor}" fill="#{color:06x}""##
                );
                writeln!(svg, r#"<text x="{x:.2}" y="{y:.2}" {style}>{text}</text>"#)
            }
        };
    }
}
